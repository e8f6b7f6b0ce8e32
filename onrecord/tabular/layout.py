"""Finding the table in a grid: its header, and which rows below that are data."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from onrecord.tabular.grid import ABSENT, Grid, Rows, TableError

DIGITS = re.compile(r"[-+−.$£€]?\d[-+−\d.,:/% TZe]*")  # a number, a date or a time
NOTE = r"((data )?sources?|(foot)?notes?|quellen?|fuente|fonte) ?\d* ?:.*|(©|___).*"
PERHAPS_NOTE = r"sources?|(foot)?notes?|\*.*|#\s.*"


def fold(name: object) -> str:
    """A column's name without its case and spacing."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", str(name))).casefold()


def has_names(row: Iterable[object], wanted: list[str]) -> bool:
    """Whether a row holds all of these names, in any case."""
    return set(map(fold, wanted)) <= set(map(fold, row))


def below_header(grid: Grid, wanted: list[str], skip: Rows, keep: Rows) -> Grid:
    """Find the header, past any preamble, and give the rows below it under its names."""
    # Only by line: a row called Total often comes with a column called Total.
    grid = grid.take(~grid.select([row for row in skip if not isinstance(row, str)]))
    rows = grid.head()
    top = next((i for i, row in enumerate(rows) if wanted and has_names(row, wanted)), None)
    if top is None:
        top = _after_preamble(rows)
        if _is_data(rows[top], rows[top + 1 :]) and (line := grid.lines[top]) not in keep:
            fix = f"Add a row of names above it. If it is the header, say keep=[{line}]."
            raise TableError(f"{grid.path}:{line}: this looks like data, with no header. {fix}")
    names = [unicodedata.normalize("NFC", name) for name in rows[top][: grid.widths[top]]]
    body = np.arange(len(grid.lines)) > top
    if top + 1 < len(rows) and not "".join(rows[top + 1]).strip("-–—=: "):
        body[top + 1] = False  # a rule under the header
    return replace(grid.take(body), names=names)


def _after_preamble(rows: list[tuple[str, ...]]) -> int:
    counts = [sum(map(bool, row)) for row in rows]
    # A preamble is narrower than the table, and an empty row sets it off from a row of names.
    for i in range(2, len(rows)):
        narrower = not counts[i - 1] and max(counts[:i]) < counts[i] > max(counts) / 2
        if narrower and not _is_data(rows[i], rows[i + 1 :]):
            return i
    for i, row in enumerate(rows):
        # A title is a cell on its own. pandas saves a Series with one name too, in second place.
        title = counts[i] == 1 < max(counts) and not (len(row) == 2 and row[1])
        setting = counts[i] == 2 < max(counts) - 1 and row[0] and row[1]  # such as: Unit, tonnes
        if counts[i] and not title and not setting:
            return i
    return 0


def _is_data(row: tuple[str, ...], below: list[tuple[str, ...]]) -> bool:
    """Whether a row is like those below it. Years or dates may name columns of other numbers."""
    repeated = 0
    for name, *cells in zip(row, *(other for other in below if other[:2] != row[:2]), strict=True):
        if DIGITS.fullmatch(name):
            shapes = [_shape(cell) for cell in cells if cell]
            if shapes.count(_shape(name)) > len(shapes) / 2:
                return True
        repeated += bool(name) and name in cells
    return repeated >= max(1, sum(map(bool, row)) / 2)


def _shape(cell: str) -> tuple[bool, ...]:
    digits, year, date = DIGITS.pattern, r"(1[89]|20)\d\d", r".*\d[-/:].*"
    return tuple(bool(re.fullmatch(pattern, cell)) for pattern in (digits, year, date))


def data_rows(grid: Grid, missing: list[str], keep: Rows) -> Grid:
    """Drop the empty rows, and the notes below the table if they say that they are notes."""
    counts = np.array([column.filled for column in grid.columns]).sum(axis=0, dtype=np.int32)
    grid = grid.take((counts > 0) & ~_note_rows(grid, counts, keep))
    grid.refuse(_header_rows(grid, missing) & ~grid.select(keep), "this row looks like a header")
    _refuse_uneven(grid)
    return grid


def _note_rows(grid: Grid, counts: np.ndarray, keep: Rows) -> np.ndarray:
    """Which rows surely are notes. It stops at one that may be. `counts` are of filled cells."""
    not_kept, empty, widest = ~grid.select(keep), counts == 0, counts.max()
    first = next((column for column in grid.columns if column.filled.any()), grid.columns[0])
    if not first.words.any():
        return np.zeros(len(counts), bool)
    # A note has one cell, or two in a wide table, and the footer is the run of them at the end.
    sparse = not_kept & (counts <= (2 if widest > 3 else int(widest > 1)))
    is_last = grid.lines == grid.lines[~empty][-1]
    noted = not_kept & first.matches(NOTE) & (sparse | is_last)
    if not sparse.any() and not noted.any():
        return np.zeros(len(counts), bool)
    footer = np.logical_and.accumulate(sparse[::-1])[::-1]
    sentence = (counts == 1) & first.matches(r".*(: |( .*){4}).*")
    after_a_gap = np.append(False, empty[:-1])
    unlike_the_rest = widest > 3 and (sparse == footer)[~empty].all()
    apart = footer & first.words & (sentence | after_a_gap | unlike_the_rest)
    likely = np.logical_or.accumulate(apart) | (sparse & first.matches(PERHAPS_NOTE))
    sure: np.ndarray = np.logical_or.accumulate(footer & noted)
    grid.refuse((noted | likely) & ~sure & ~empty, "this row looks like a note")
    return sure


def _refuse_uneven(grid: Grid) -> None:
    names = grid.names or []
    uneven = grid.widths < len(np.trim_zeros(list(map(len, names)), "b"))
    uneven |= np.any([column.filled for column in grid.columns[len(names) :]], axis=0)
    sizes = f"{grid.widths[uneven.argmax()]} fields, and the header has {len(names)}"
    fix = f"Give both the same number, and quote any cell that holds {grid.separator!r}."
    grid.refuse(uneven, f"this row has {sizes}", fix)


def _header_rows(grid: Grid, missing: list[str]) -> np.ndarray:
    """Which rows look like a header.

    Those are the header's start again, or first rows with words where the rest have numbers or
    dates.
    """
    named = [pair for pair in zip(grid.names or (), grid.columns, strict=False) if pair[0]][:2]
    found = np.full(len(grid.lines), len(named) > 1)
    found &= np.all([column.equals(name) for name, column in named], axis=0)
    absent = "|".join([ABSENT, *map(re.escape, missing)])
    rows, depth = grid.head(), min(3, len(grid.lines) - 1)
    below = [set(cells) - {""} for cells in zip(*rows[depth:], strict=True)]
    digits = [i for i, cells in enumerate(below) if cells and all(map(DIGITS.fullmatch, cells))]
    for position, row in enumerate(rows[:depth]):
        above = [row[i] for i in digits if not re.fullmatch(absent, row[i], re.I)]
        # One word in a labelled row is more likely a bad cell.
        worded = len(above) > bool(row[0]) and not any(map(DIGITS.fullmatch, above))
        if not worded and (row[0] or not {"Response", "Open-Ended Response"} & set(row)):
            break
        found[position] = True
    return found
