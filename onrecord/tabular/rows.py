"""Rows that are not data: notes, further headers, broken rows and totals."""

import re

import numpy as np

from onrecord.tabular.column import ABSENT
from onrecord.tabular.grid import Grid
from onrecord.tabular.header import DIGITS

NOTE = r"((data )?sources?|(foot)?notes?|quellen?|fuente|fonte)( ?\d* ?:.*)?|(©|\*|#\s|___).*"
SURVEY_HEADER = re.compile(r"(Open-Ended )?Response")
TOTAL = r"(grand |sub-?)?(total[set]?|totaal|summe|(ins)?gesamt|合计|合計):?"
# These are ordinary names too, so the numbers must agree.
PERHAPS_TOTAL = r"(.*\b)?(total|sum|all|overall|both|world|average|mean)\b.*"


def data_rows(grid: Grid, keep: list[int | str]) -> Grid:
    """Without empty rows, and without notes below the table if they say that they are notes."""
    counts = np.sum([column.filled for column in grid.columns], axis=0)
    # A note has one cell, or two in a wide table, and the footer is the run of them at the end.
    sparse = ~grid.select(keep) & (counts <= (2 if counts.max() > 3 else counts.max() > 1))
    dropped = counts == 0
    if (sparse & ~dropped).any():
        first = next(column for column in grid.columns if column.filled.any())
        footer = np.logical_and.accumulate(sparse[::-1])[::-1]
        noted = sparse & first.matches(NOTE)
        apart = np.append(False, dropped[:-1]) | (counts == 1) & first.matches(r".*(: |( .*){4}).*")
        likely = np.logical_or.accumulate(footer & apart & first.words)
        dropped |= np.logical_or.accumulate(footer & noted)
        grid.refuse((noted | likely) & ~dropped, "this row looks like a note")
    grid, names = grid.take(~dropped), grid.names or []
    if len(grid.lines):
        grid.refuse(_headers(grid, names) & ~grid.select(keep), "this row looks like a header")
        uneven = grid.widths < len(np.trim_zeros(list(map(len, names)), "b"))
        uneven |= np.any([column.filled for column in grid.columns[len(names) :]], axis=0)
        sizes = f"{grid.widths[uneven.argmax()]} fields, and the header has {len(names)}"
        fix = f"Give both the same number, and quote any cell that holds {grid.separator!r}."
        grid.refuse(uneven, f"this row has {sizes}", fix)
    return grid


def _headers(grid: Grid, names: list[str]) -> np.ndarray:
    """The header again, or first rows with words where the rest have numbers or dates."""
    found = np.full(len(grid.lines), len(names) > 1)
    for name, column in zip(names, grid.columns, strict=False):
        found &= found.any() and column.equals(name)
    rows = grid.head()
    depth = min(3, len(rows) - 1)
    below = [set(cells) - {""} for cells in zip(*rows[depth:], strict=True)]
    digits = [i for i, cells in enumerate(below) if cells and all(map(DIGITS.fullmatch, cells))]
    for position, row in enumerate(rows[:depth]):
        above = [row[i] for i in digits if not re.fullmatch(ABSENT, row[i], re.I)]
        # One word in a labelled row is more likely a bad cell.
        worded = len(above) > bool(row[0]) and not any(map(DIGITS.fullmatch, above))
        if not worded and (row[0] or not any(map(SURVEY_HEADER.fullmatch, row))):
            break
        found[position] = True
    return found


def refuse_totals(grid: Grid, mark: str, keep: list[int | str]) -> None:
    free = ~grid.select(keep)
    labels = [column for column in grid.columns if column.words.any()]
    numbers = [each for each in grid.columns if labels and each.numeric.sum() > 2 and each.marks]
    amounts = [each.floats(mark if mark in each.marks else each.marks[0]) for each in numbers]
    amounts = [np.where(np.isfinite(each), each, 0) for each in amounts]
    for column in labels if len(free) > 2 else ():
        named = free & column.matches(f"{TOTAL}|{PERHAPS_TOTAL}")
        for label in column.text.filter(named).unique()[:20].to_pylist():
            rows = named & column.equals(label)
            if re.fullmatch(TOTAL, label, re.I) or any(_adds_up(x, rows, label) for x in amounts):
                grid.refuse(rows, f"this row is a total ('{label}')", label=label)
    # Under any other name, the agreement must be too close for chance: 1, 2, 3 is not.
    for row in {int(np.abs(each).argmax()) for each in amounts}:
        rows = np.arange(len(free)) == row
        adding = [each for each in amounts if _adds_up(each, rows, "")]
        digits = {f"{abs(each[row]):g}".replace(".", "").strip("0") for each in adding}
        many_parts = any(np.count_nonzero(each) > 3 for each in adding)
        if len("".join(digits)) + many_parts * (2 if rows[-1] else 1) >= 3:
            grid.refuse(rows & free, "this row is a total: it is the sum of the others")


def _adds_up(amounts: np.ndarray, rows: np.ndarray, label: str) -> bool:
    total, parts = amounts[rows].sum(), amounts[~rows]
    if not total or np.count_nonzero(parts) < 2 * rows.sum():
        return False
    expected = parts.mean() if re.search("average|mean", label, re.I) else parts.sum()
    return bool(abs(total - expected) <= abs(total) / 1000)
