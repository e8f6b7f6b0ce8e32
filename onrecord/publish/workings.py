"""What a reader checks a note by: its code, line by line, and its data's first rows."""

import csv
import hashlib
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from onrecord.support.faults import Fault, SeriesError

ROWS, COLUMNS, CHARACTERS = 6, 30, 80
SAMPLE_BYTES, LARGEST_READ_WHOLE = 200_000, 5_000_000


class CodeLine(NamedTuple):
    html: str
    anchors: list[str]  # of the results that it reports


def address(path: str) -> str:
    """Where a file of code is shown, from the top of the site."""
    return f"code/{path}.html"


def lines(root: Path, path: str, sha: str, reported: list[tuple[str, int]]) -> list[CodeLine]:
    """A file of code, highlighted, if it is still as it ran."""
    from importlib.util import decode_source

    from onrecord.compose.document.code import highlighted

    if hashlib.sha256(source := (root / path).read_bytes()).hexdigest() != sha:
        raise SeriesError(Fault(path, "the file changed during the build", "Build again."))
    anchors = defaultdict(list)
    for name, line in dict(reported).items():
        anchors[line].append(f"r-{name}")
    html = highlighted(decode_source(source), "python") or ""
    return [CodeLine(each, anchors[n]) for n, each in enumerate(html.split("\n")[:-1], 1)]


def first_rows(path: Path) -> list[list[str]]:
    """With the headings. Empty for what is not a table."""
    rows: list[list[object]] = []
    with suppress(OSError, ValueError, csv.Error):
        if path.suffix.lower() in (".csv", ".tsv"):
            with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
                sample = file.readlines(SAMPLE_BYTES)
            delimiter = max(",;\t|", key="".join(sample[:1]).count)
            rows = list(map(list, islice(csv.reader(sample, delimiter=delimiter), ROWS)))
        elif (
            path.suffix.lower() in (".xlsx", ".parquet", ".jsonl")
            and path.stat().st_size < LARGEST_READ_WHOLE
        ):
            from onrecord.tabular.table import read_table

            frame = read_table(path).head(ROWS - 1)
            rows = [list(frame.columns), *frame.to_numpy(object, na_value="").tolist()]
    shown = ([str(cell) for cell in row[:COLUMNS]] for row in rows)
    return [[e[:CHARACTERS] + "…" * (len(e) > CHARACTERS) for e in row] for row in shown]
