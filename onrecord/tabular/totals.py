"""Rows that sum up the others, and that would be counted twice if they were read as data."""

import re
from typing import Any

import numpy as np

from onrecord.tabular.grid import Column, Grid, Rows

TOTAL = r"(grand |sub-?)?(total[set]?|totaal|summe|(ins)?gesamt|合计|合計):?"
# These are ordinary names too, so the numbers must agree.
PERHAPS_TOTAL = r"(.*\b)?(total|sum|all|overall|both|world)\b.*|average|mean|median"
MIDDLES: dict[str, Any] = {"average": np.mean, "mean": np.mean, "median": np.median}
MOST_LABELS = 20


def refuse_totals(grid: Grid, mark: str, keep: Rows) -> None:
    """Stop at a row that sums up the others. `mark` is the file's decimal mark."""
    not_kept = ~grid.select(keep)
    if len(not_kept) < 3 or not (
        labels := [column for column in grid.columns if column.words.any()]
    ):
        return
    numbers = (column for column in grid.columns if column.numeric.sum() > 2 and column.marks)
    amounts = [_amounts(column, mark) for column in numbers]
    for column in labels:
        named = not_kept & column.matches(f"{TOTAL}|{PERHAPS_TOTAL}")
        for label in column.text.filter(named).unique()[:MOST_LABELS].to_pylist():
            rows = named & column.equals(label)
            adds_up = (_adds_up(values, rows, label) for values in amounts)
            if re.fullmatch(TOTAL, label, re.I) or any(adds_up):
                grid.refuse(rows, f"this row is a total ('{label}')", label=label)
    for largest in {int(np.abs(values).argmax()) for values in amounts}:
        rows = np.arange(len(not_kept)) == largest
        if _is_beyond_chance([values for values in amounts if _adds_up(values, rows, "")], largest):
            grid.refuse(rows & not_kept, "this row is a total: it is the sum of the others")


def _amounts(column: Column, mark: str) -> np.ndarray:
    floats = column.floats(mark if mark in column.marks else column.marks[0])
    return floats if (finite := np.isfinite(floats)).all() else np.where(finite, floats, 0)


def _adds_up(amounts: np.ndarray, rows: np.ndarray, label: str) -> bool:
    total, parts = amounts[rows].sum(), amounts[~rows & (amounts != 0)]
    if not total or len(parts) < 2 * rows.sum():
        return False
    summary = MIDDLES.get(label.lower(), np.sum)
    return bool(abs(total - summary(parts)) <= abs(total) / 1000)


def _is_beyond_chance(agreeing: list[np.ndarray], row: int) -> bool:
    """Whether a row that is not called a total sums the others too well for chance.

    In 1, 2, 3 the last is the sum of the others by chance.
    """
    digits = {f"{abs(amounts[row]):g}".replace(".", "").strip("0") for amounts in agreeing}
    evidence = len("".join(digits))
    if any(np.count_nonzero(amounts) > 3 for amounts in agreeing):
        is_last = row == len(agreeing[0]) - 1
        evidence += 2 if is_last else 1
    return evidence >= 3
