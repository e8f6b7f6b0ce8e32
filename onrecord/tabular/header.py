"""Finding the header, and the table below it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from onrecord.tabular.grid import Grid, TableError

DIGITS = re.compile(r"[-+−.$£€]?\d[-+−\d.,:/% TZe]*")  # a number, a date or a time
YEAR = re.compile(r"(1[89]|20)\d\d")


def fold(name: object) -> str:
    """A column's name without its case and spacing."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", str(name))).casefold()


def has_names(row: Iterable[object], wanted: list[str]) -> bool:
    return set(map(fold, wanted)) <= set(map(fold, row))


def below_header(grid: Grid, wanted: list[str], keep: list[int | str]) -> Grid:
    rows = grid.head()
    top = next((i for i, row in enumerate(rows) if wanted and has_names(row, wanted)), None)
    if top is None:
        top = _after_preamble(rows)
        if _is_data(rows[top], rows[top + 1 :]) and (line := grid.lines[top]) not in keep:
            raise TableError(
                f"{grid.path}:{line}: this row looks like data, so the table has no header. "
                f"Add a row of names above it. If it is the header, say keep=[{line}]."
            )
    names = [unicodedata.normalize("NFC", name) for name in rows[top]]
    body = np.arange(len(grid.lines)) > top
    if top + 1 < len(rows) and not "".join(rows[top + 1]).strip("-–—=: "):
        body[top + 1] = False  # a rule under the header
    return replace(grid.take(body), names=names[: grid.widths[top]])


def _after_preamble(rows: list[tuple[str, ...]]) -> int:
    counts = [sum(map(bool, row)) for row in rows]
    widest = max(counts)
    # A preamble is narrower than the table, and an empty row sets it off from a row of names.
    for i in range(2, len(rows)):
        narrower = not counts[i - 1] and max(counts[:i]) < counts[i] > widest / 2
        if narrower and not _is_data(rows[i], rows[i + 1 :]):
            return i
    for i, row in enumerate(rows):
        # A title is a cell on its own. pandas saves a Series with one name too, in second place.
        title = counts[i] == 1 < widest and not (len(row) == 2 and row[1])
        setting = counts[i] == 2 < widest - 1 and row[0] and row[1]  # such as: Unit, tonnes
        if counts[i] and not title and not setting:
            return i
    return 0


def _is_data(row: tuple[str, ...], below: list[tuple[str, ...]]) -> bool:
    """Whether a row is like those below it. Years or dates may name columns of other numbers."""

    def shape(cell: str) -> str:
        if not DIGITS.fullmatch(cell):
            return "word"
        return "year" if YEAR.fullmatch(cell) else "date" if re.search(r"\d[-/:]", cell) else "0"

    others = [each for each in below if each != row]
    repeated = 0
    for i, name in enumerate(row):
        cells = [each[i] for each in others if each[i]]
        repeated += name in cells
        if shape(name) != "word" and [*map(shape, cells)].count(shape(name)) > len(cells) / 2:
            return True
    return repeated > 0 and repeated >= sum(map(bool, row)) / 2
