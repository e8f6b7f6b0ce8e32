"""Where the table is in a text file or a sheet: its separator, and the row of its header."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice

SEPARATORS = ",;\t|"
SAMPLE_ROWS = 60
PREAMBLE_ROWS = 20


class TableError(ValueError):
    """A table cannot be read without guessing."""


def fold(name: object) -> str:
    """A column's name without its case and spacing."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", str(name))).casefold()


def sample(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
    try:
        return list(islice(reader, SAMPLE_ROWS))
    except csv.Error:
        return []


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> int:
    """The first row with the wanted names; or else the first that is no title or preamble."""
    names = set(map(fold, wanted))
    for position, row in enumerate(rows if names else ()):
        if names <= set(map(fold, row)):
            return position
    counts = [_filled(row) for row in rows]
    # A preamble is narrower than the table, and an empty row sets it off from a row of names.
    for position in range(2, min(len(rows), PREAMBLE_ROWS)):
        worded = not any(re.fullmatch(r"[-+.,\d\s]*\d\s*", cell) for cell in rows[position])
        if not counts[position - 1] and counts[position] > max(counts[:position]) and worded:
            return position
    for position, row in enumerate(rows):
        # A title is a cell on its own. pandas saves a Series with one name too, in second place.
        titled = counts[position] == 1 < max(counts) and not (len(row) == 2 and row[1].strip())
        if counts[position] and not titled:
            return position
    return 0


def _splits_evenly(rows: list[list[str]]) -> bool:
    widths = Counter(len(row) for row in rows if _filled(row))
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))
    return width > 1 and count * 2 >= widths.total()


def find_separator(text: str, wanted: Sequence[str], name: str) -> str:
    if told := re.match(r'"?sep=(.)"?\n', text):  # Excel's way of saying it
        return told[1]
    head = text[:200_000]
    samples = {each: sample(head, each) for each in SEPARATORS if each in head}
    names = set(map(fold, wanted))
    for each, rows in samples.items():
        if names and any(len(row) > 1 and names <= set(map(fold, row)) for row in rows):
            return each
    # With decimal commas, a comma splits every row but the header, so "1" would be a column's name.
    fitting = [
        each
        for each, rows in samples.items()
        if _splits_evenly(rows)
        and not (
            each == ","
            and re.search(r"\d,\d", ",".join(rows[find_header(rows, ())]))
            and find_header(rows, ())
        )
    ]
    if len(fitting) < 2:
        return (
            fitting[0]
            if fitting
            else next((each for each in samples if each in head.partition("\n")[0]), "\t")
        )
    from clevercsv import Detector

    dialect = Detector().detect("\n".join(head.split("\n")[:SAMPLE_ROWS]), delimiters=fitting)
    if dialect is None or dialect.delimiter not in fitting:
        options = " or ".join(map(repr, fitting))
        raise TableError(f"{name}: the separator could be {options}. Say which with separator=.")
    return str(dialect.delimiter)
