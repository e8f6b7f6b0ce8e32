"""`read_table`: a DataFrame from a file as people really save it. It refuses rather than guess."""

import datetime
import json
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onrecord.faults import nearest
from onrecord.script import cells, sources
from onrecord.script.delimited import delimited
from onrecord.script.dialect import TableError, fold

KINDS = (str, float, int, bool, datetime.date)
TOTAL = re.compile(r"\s*(grand )?(totals?|sum|summe|gesamt)\b", re.I)


def read_table(
    path: str | Path,
    columns: Sequence[str] | Mapping[str, type | None] | None = None,
    *,
    unique: Sequence[str] = (),
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, JSON Lines or parquet file. docs/data.md has the rules.

    `columns` names the columns to return, and as a dict gives their types. No two rows may agree
    in all the columns of `unique`.
    """
    path = Path(path)
    kinds = dict(columns) if isinstance(columns, Mapping) else dict.fromkeys(columns or ())
    if any(kind not in (None, *KINDS) for kind in kinds.values()) or decimal not in (
        None,
        ".",
        ",",
    ):
        raise TableError(
            'A column\'s type is str, float, int, bool or datetime.date, and decimal is "." or ",".'
        )
    raw = _load(path, kinds, decimal, separator, encoding, sheet)
    frame = _named(raw.frame, path, whole=not kinds)
    chosen = _choose(frame, list(kinds), path) if kinds else {name: name for name in frame.columns}

    @cache
    def file_mark() -> str | None:
        """What 1,234 and 1.234 mean, if the caller or the file's other numbers say."""
        if decimal:
            return decimal
        marks = [_marks(column) for _, column in frame.items()]
        sure = {mark for each in marks if len(each) == 1 for mark in each}
        if (
            not sure
            and raw.commas
            and not frame.map(lambda cell: bool(re.fullmatch(r"[-+\d.]+,\d+", str(cell)))).any(
                axis=None
            )
        ):
            return "."
        return sure.pop() if len(sure) == 1 else None

    typed = (
        {
            name: _typed(frame[found], kinds.get(name), raw.typed, file_mark, path)
            for name, found in chosen.items()
        }
        if len(frame)
        else {}
    )
    table = pd.DataFrame(typed, copy=False)
    if table.empty:
        raise TableError(f"{path}: the table has no rows below its header.")
    if unique and (repeats := table.duplicated(list(unique))).any():
        line = repeats.idxmax()
        same = (table[list(unique)] == table.loc[line, list(unique)]).all(axis=1).idxmax()
        raise TableError(
            f"{path}:{line}: this row is a duplicate of row {same} in {', '.join(unique)}. "
            "Keep one of them."
        )
    return table.reset_index(drop=True)


def _load(
    path: Path,
    kinds: dict[str, Any],
    decimal: str | None,
    separator: str | None,
    encoding: str,
    sheet: str | None,
) -> sources.Raw:
    if not path.is_file():
        raise TableError(f"{path}: there is no such file. Give its path from the script's folder.")
    match path.suffix.lower():
        case ".xlsx" | ".xlsm":
            return sources.spreadsheet(path, list(kinds), sheet)
        case ".jsonl" | ".ndjson":
            return sources.json_lines(path, encoding)
        case ".parquet":
            return sources.parquet(path)
        case ".xls" | ".ods" | ".numbers" | ".json" | ".gz" | ".zip":
            raise TableError(
                f"{path}: read_table reads CSV, TSV, .xlsx, .jsonl and .parquet. Save it as one."
            )
    texts = [name for name, kind in kinds.items() if kind is str]
    return delimited(path, list(kinds), texts, decimal, separator, encoding)


def _named(frame: pd.DataFrame, path: Path, whole: bool) -> pd.DataFrame:
    """Without empty rows and columns, and with a distinct name for each column."""
    names = [unicodedata.normalize("NFC", str(name)).strip() for name in frame.columns]
    missing = frame.isna().to_numpy()
    used = [i for i, name in enumerate(names) if name or not missing[:, i].all()]
    # pandas saves its index under no name. Elsewhere, a gap means that the header was not found.
    if whole and (unnamed := [i for i in used[1:] if not names[i]]):
        fix = "Name it, delete the rows above the header, or say which you need with columns=."
        raise TableError(f"{path}: column {unnamed[0] + 1} has no name in the header. {fix}")
    names = [names[i] or f"column {i + 1}" for i in used]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise TableError(f"{path}: two columns are called '{twice}'. Rename one.")
    empty = missing.all(axis=1)
    if len(frame):  # a rule under the header, or a row of units that names none
        empty[0] = all(
            gap or not str(cell).strip("-–—: ")
            for gap, cell in zip(missing[0], frame.iloc[0], strict=True)
        )
    if empty.any() or len(used) < frame.shape[1]:
        frame = frame.iloc[~empty, used]
    frame.columns = pd.Index(names)
    if len(frame) > 2:
        _refuse_total(frame, path)
    return frame


def _refuse_total(frame: pd.DataFrame, path: Path) -> None:
    last = frame.iloc[-1]
    for name, cell in last.items():
        if isinstance(cell, str) and TOTAL.match(cell) and (frame[name] == cell).sum() == 1:
            numbers = frame.apply(pd.to_numeric, errors="coerce")
            adds_up = np.isclose(numbers.iloc[:-1].sum(), numbers.iloc[-1], rtol=1e-3).any()
            if adds_up or TOTAL.fullmatch(cell.strip(" :")):
                raise TableError(
                    f"{path}:{frame.index[-1]}: the last row is a total ('{cell}'). Delete it."
                )


def _choose(frame: pd.DataFrame, wanted: list[str], path: Path) -> dict[str, str]:
    chosen = {}
    for name in wanted:
        found = (
            [name]
            if name in frame.columns
            else [each for each in frame.columns if fold(each) == fold(name)]
        )
        if not found:
            raise TableError(
                f"{path}: the column '{name}' is missing. {nearest(name, frame.columns)}"
            )
        if len(found) > 1:
            raise TableError(
                f"{path}: the column '{name}' could be '{found[0]}' or '{found[1]}'. Rename one."
            )
        chosen[name] = found[0]
    return chosen


def _marks(column: pd.Series) -> set[str]:
    if column.dtype.kind == "f":
        return {"."} if (column.dropna() % 1).any() else {".", ","}
    return cells.decimal_marks([each for each in column.dropna().unique() if isinstance(each, str)])


def _typed(
    column: pd.Series,
    kind: Any,
    trusted: bool,
    file_mark: Callable[[], str | None],
    path: Path,
) -> pd.Series:
    def fault(row: Any, problem: str) -> TableError:
        cell = "a missing value" if pd.isna(column[row]) else f"'{column[row]}'"
        return TableError(f"{path}:{row}: in the column '{column.name}', {cell} {problem}.")

    if column.dtype == object:
        column = column.infer_objects()
        if column.dtype == object and any(isinstance(cell, list | dict) for cell in column):
            trusted, column = True, column if kind is None else column.map(json.dumps)
    settled = {None: "iufbM", float: "iuf", int: "iuf", bool: "b", datetime.date: "M"}.get(kind, "")
    if column.dtype.kind not in settled and not (trusted and kind is None):
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        texts = [_as_text(each) for each in distinct]
        try:
            converted = cells.convert(texts, kind, file_mark)
        except cells.CellError as error:
            raise fault(
                column.index[np.argmax(codes == texts.index(error.value))], error.problem
            ) from None
        column = pd.Series(converted[codes], column.index, name=column.name)
    if kind is float:
        return column.astype(float)
    if kind is int and column.dtype.kind == "f":
        if (broken := column.isna() | (column % 1 != 0)).any():
            raise fault(
                broken.idxmax(), "is not a whole number. Fix it, or read the column as float"
            )
        return column.astype(int)
    return column


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):  # in a form that no rule for decimal commas can take for another
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else f"{cell:.17e}"
    return "" if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)
