"""The steps from a file to a DataFrame: load it, find the table, check its rows, type it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from onrecord.support.faults import nearest
from onrecord.tabular import values
from onrecord.tabular.grid import Column, Grid, Rows, TableError
from onrecord.tabular.layout import below_header, data_rows, fold
from onrecord.tabular.sources import load
from onrecord.tabular.totals import refuse_totals


def read_table(
    path: str | Path,
    columns: Sequence[str] | Mapping[str, type | None] | None = None,
    *,
    unique: Sequence[str] = (),
    missing: Sequence[str | float] = (),
    skip: Rows = (),
    keep: Rows = (),
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, JSON Lines or parquet file. docs/reading-tables.md has the rules."""
    if any(isinstance(option, str | int) for option in (columns, unique, missing, skip, keep)):
        raise TableError(f"{path}: columns, unique, missing, skip and keep each take a list.")
    kinds = dict(columns) if isinstance(columns, Mapping) else dict.fromkeys(columns or ())
    if not set(kinds.values()) <= set(values.KINDS):
        raise TableError(f"{path}: a column's type is str, float, int, bool or datetime.date.")
    if decimal not in (None, ".", ",") or len((separator or ",").encode()) > 1:
        raise TableError(f'{path}: decimal is "." or ",", and separator is one ASCII character.')

    grid = load(Path(path), list(kinds), separator, encoding, sheet)
    literal = grid.names is not None  # JSON and parquet say what is a name, a number and a text
    marks = [str(value) for value in missing]
    if literal:
        grid = grid.take(~grid.select(skip))
    else:
        grid = below_header(grid, list(kinds), skip, keep)
        grid = data_rows(grid.take(~grid.select(skip)), marks, keep)
    if marks:
        grid = replace(grid, columns=[_blank_missing(marks, column) for column in grid.columns])

    mark = decimal or _decimal_mark(grid)
    refuse_totals(grid, mark or ".", keep)
    typed = {}
    for name, column in _chosen_columns(grid, list(kinds)):
        try:
            typed[name] = values.convert(column, kinds.get(name), literal, mark)
        except values.CellError as error:
            row, problem = error.args
            cell = f"'{column.text[row]}'" if column.filled[row] else "a missing value"
            cause = f"in the column '{name}', {cell} {problem}"
            raise TableError(f"{path}:{grid.lines[row]}: {cause}.") from None
    table = pd.DataFrame(typed, copy=False)
    if unique:
        _refuse_duplicates(grid, table, list(unique))
    return table


def _refuse_duplicates(grid: Grid, table: pd.DataFrame, unique: list[str]) -> None:
    if (repeats := np.asarray(table.duplicated(unique))).any():
        groups = np.asarray(table.groupby(unique, dropna=False).ngroup())
        same = grid.lines[groups == groups[repeats][0]][0]
        problem = f"this row is a duplicate of row {same} in {', '.join(unique)}"
        grid.refuse(repeats, problem, "Correct it, or add a column that differs to unique=.")


def _blank_missing(marks: list[str], column: Column) -> Column:
    # A program that writes -99 in one column writes -99.0 in another.
    found = column.matches("(?-i:" + "|".join(map(re.escape, marks)) + r")([.,]0+)?")
    if isinstance(column.cells, pd.Series):
        return Column(column.cells.astype(object).mask(found)) if found.any() else column
    return Column(pc.if_else(found, "", column.cells))


def _decimal_mark(grid: Grid) -> str | None:
    """What 1,234 and 1.234 mean, if the file's other numbers say."""
    numeric = [column for column in grid.columns if column.numeric.sum() > column.words.sum()]
    sure = {column.marks[0] for column in numeric if len(column.marks) == 1}
    if not sure and (grid.separator == "," or grid.path.endswith((".jsonl", ".ndjson"))):
        return None if any(column.uses(",") for column in numeric) else "."
    return sure.pop() if len(sure) == 1 else None


def _chosen_columns(grid: Grid, wanted: list[str]) -> Iterator[tuple[str, Column]]:
    pairs = enumerate(zip(grid.names or (), grid.columns, strict=False), 1)
    used = [(name, i, column) for i, (name, column) in pairs if name or column.filled.any()]
    names = [name or f"column {i}" for name, i, _ in used]
    fix = "list the ones you need in columns=, or skip= the lines above the real header"
    # Row labels often have no name. Further right, a gap means that the header was not found.
    for (before, _, _), (name, i, _) in pairwise(used):
        if before and not name and not wanted:
            raise TableError(f"{grid.path}: column {i} has no name in the header. Name it, {fix}.")
    for name in wanted or names:
        found = [i for i, header in enumerate(names) if header == name]
        found = found or [i for i, header in enumerate(names) if fold(header) == fold(name)]
        if not found:
            raise TableError(f"{grid.path}: the column '{name}' is missing. {nearest(name, names)}")
        if len(found) > 1:
            raise TableError(f"{grid.path}: two columns are called '{name}'. Rename one, {fix}.")
        yield name, used[found[0]][2]
