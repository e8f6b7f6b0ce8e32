"""Which character parts the cells of a file such as a CSV. This needs no pandas."""

import re

CANDIDATES = ",;\t|"
SAMPLE_CHARACTERS, SAMPLE_LINES = 20_000, 60
QUOTED_CELL = re.compile(r'(?<![^,;|\s])("[^"]*")+')
DECIMAL_COMMA = r"[-+\d.]+,\d+"


def stated(text: str) -> tuple[str | None, str]:
    """The separator that Excel's first line `sep=;` names, and the text with that line empty."""
    if match := re.match(r'"?sep=(.)"?\n', text):
        return match[1], text[match.end() - 1 :]
    return None, text


def first_lines(text: str) -> list[str]:
    """The start of a file without its quoted cells, so that each line is one row."""
    start = text[:SAMPLE_CHARACTERS]
    return (QUOTED_CELL.sub("x", start) if '"' in start else start).split("\n")


def likely(lines: list[str]) -> list[str]:
    """The separator of these lines, or several if they fit equally well."""
    sample = [line for line in lines if line.strip()][:SAMPLE_LINES] or [""]
    counts = {mark: sum(mark in line for line in sample) for mark in CANDIDATES}
    enough = max(max(counts.values()) / 2, len(sample) / 5)
    common = [mark for mark, count in counts.items() if count >= enough]
    if not common or all(re.fullmatch(rf"[^,;\t|]*|{DECIMAL_COMMA}", line) for line in sample):
        return ["," if re.fullmatch(DECIMAL_COMMA, sample[0]) else "\t"]  # a tab gives one column
    if len(common) == 1:
        return common
    from clevercsv import Detector  # slow to import, and most files have one candidate

    rows = "\n".join(line for line in sample if any(mark in line for mark in common))
    dialect = Detector().detect(rows, delimiters=common)
    return [dialect.delimiter] if dialect and dialect.delimiter in common else common
