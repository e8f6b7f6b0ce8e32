"""What a reader checks a note by: its code, line by line, and its data's first rows."""

import csv
import hashlib
import io
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import webencodings

from onrecord.publish.outputs import require_unchanged
from onrecord.support.cache import Cache
from onrecord.support.files import digest
from onrecord.tabular import separators

ROWS, COLUMNS, CHARACTERS = 6, 30, 80
SAMPLE_BYTES, LARGEST_READ_WHOLE = 50_000, 5_000_000


class CodeLine(NamedTuple):
    """A line on a page of code."""

    html: str
    anchors: list[str]  # of the results that it reports


def address(path: str) -> str:
    """Where a file of code is shown, from the top of the site."""
    return f"code/{path}.html"


def highlighted_lines(root: Path, path: str, sha: str, slug: str | None, cache: Cache) -> list[str]:
    """A file of code as HTML, if it is still as it ran. `slug` is given for a note's own script."""

    def highlight() -> list[str]:
        from importlib.util import decode_source

        from onrecord.compose.passes.code import highlighted

        source = (root / path).read_bytes()
        require_unchanged(path, sha, hashlib.sha256(source).hexdigest())
        return (highlighted(decode_source(source), "python") or "").split("\n")[:-1]

    return cache.get(f"{slug}.code" if slug else f"_code-{digest(path)[:12]}", sha, highlight)


def with_anchors(lines: list[str], reported: tuple[tuple[str, int], ...]) -> list[CodeLine]:
    """Give each line of code the anchors of the results that it reports.

    `reported` gives the line at which each result is.
    """
    anchors = defaultdict(list)
    for name, line in dict(reported).items():
        anchors[line].append(f"r-{name}")
    return [CodeLine(html, anchors[number]) for number, html in enumerate(lines, 1)]


def first_rows(path: Path) -> list[list[str]]:
    """The first rows of a data file, with its headings. Empty for what is not a table."""
    rows: list[list[str]] = []
    suffix = path.suffix.lower()
    with suppress(OSError, ValueError, csv.Error):
        if suffix in (".csv", ".tsv"):
            rows = _delimited(path)
        elif suffix in (".xlsx", ".parquet", ".jsonl") and path.stat().st_size < LARGEST_READ_WHOLE:
            rows = _read_whole(path)
    return [[_shortened(cell) for cell in row[:COLUMNS]] for row in rows]


def _delimited(path: Path) -> list[list[str]]:
    """The first rows of a CSV or TSV as the file has them, parted as `read_table` would."""
    with open(path, "rb") as file:
        sample = file.read(SAMPLE_BYTES)
    text = io.StringIO(webencodings.decode(sample, "utf-8")[0], newline=None).read()
    separator, text = separators.stated(text)
    separator = separator or separators.likely(separators.first_lines(text))[0]
    rows = list(islice(filter(None, csv.reader(io.StringIO(text), delimiter=separator)), ROWS + 1))
    return rows[:-1] if len(sample) == SAMPLE_BYTES else rows[:ROWS]  # the last may be cut short


def _read_whole(path: Path) -> list[list[str]]:
    from onrecord.tabular.table import read_table

    frame = read_table(path).head(ROWS - 1)
    rows = [frame.columns, *frame.to_numpy(object, na_value="")]
    return [list(map(str, row)) for row in rows]


def _shortened(cell: str) -> str:
    return f"{cell[:CHARACTERS]}…" if len(cell) > CHARACTERS else cell
