"""A column of cells as the numbers, dates, flags or names that it holds."""

import datetime
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from onrecord.tabular.grid import ABSENT, NUMBER, Column

# For each type that may be asked for, the dtype kinds that already are that type.
KINDS = {None: "iufbM", str: "", float: "iuf", int: "iu", bool: "b", datetime.date: "M"}


class CellError(Exception):
    """A cell cannot be converted. Its arguments are the cell's position and what is wrong."""


def _refuse(cells: np.ndarray, problem: str) -> None:
    if cells.any():
        raise CellError(int(cells.argmax()), problem)


def convert(column: Column, kind: Any, literal: bool, file_mark: str | None) -> Any:
    """Convert a column to `kind`, or else to what its cells all are.

    If `literal`, text is never a number.
    """
    if isinstance(column.cells, pd.Series):
        saved = column.cells.infer_objects()
        types = set(map(type, column.cells.dropna())) if column.cells.dtype == object else set()
        # Whole numbers with gaps have become floats, in which long ids run together.
        if saved.dtype.kind in KINDS[kind] and not (types == {int} and saved.hasnans):
            return saved.astype(float).array if kind is float else saved.array
        if kind is None and literal and not types & {int, float, bool}:
            return saved.array
    if kind is datetime.date:
        return _dates(column)
    if kind in (int, float) or (kind is None and _holds_amounts(column)):
        words = column.text.filter(column.words).unique().to_pylist()
        fix = "Correct it, skip= its row, or in columns= give the column the type str"
        if len(words) < 6:
            fix += f". If it means no value, say missing={words}"
        _refuse(column.words, f"is not a number. {fix}")
        return _numbers(column, kind, _decimal_mark(column, file_mark))
    flags = kind is None and column.words.any() and column.matches(f"true|false|{ABSENT}").all()
    return _flags(column) if kind is bool or flags else _names(column)


def _names(column: Column) -> Any:
    names = pd.array(pc.if_else(column.filled, column.text, None), dtype="str")
    if pc.all(pc.string_is_ascii(column.text)).as_py():
        return names
    return pd.Series(names).str.normalize("NFC").array


def _holds_amounts(column: Column) -> bool:
    # 007 is an identifier.
    if not column.numeric.any() or pc.any(pc.match_substring_regex(column.text, r"^0\d+$")).as_py():
        return not column.filled.any()
    if not column.words.any():
        return True
    numbers, words = (column.text.filter(mask) for mask in (column.numeric, column.words))
    return len(numbers) >= len(words) or len(numbers.unique()) > len(words.unique())


def _decimal_mark(column: Column, file_mark: str | None) -> str:
    if not column.marks:
        problem = "has a decimal comma, and others have a point. Use one of the two"
        _refuse(column.numeric & ~column.matches(NUMBER["."]), problem)
    if len(column.marks) == 1 or not column.uses(".,"):
        return column.marks[0]
    problem = 'has a decimal mark or a thousands mark: say decimal="." or decimal=","'
    _refuse(column.numeric & column.matches(".*[.,].*") & (not file_mark), problem)
    return str(file_mark)


def _numbers(column: Column, kind: Any, mark: str) -> Any:
    floats = column.floats(mark)
    if column.plain is None and (percent := column.matches(".*%")).any():
        problem = "has no % sign, and others have one. Write them all the same way"
        _refuse(column.numeric & ~percent & (floats != 0), problem)
    if kind is int:
        broken = ~np.isfinite(floats) | (floats != floats.round())
        _refuse(broken, "is not a whole number. In columns= give the column the type float")
    elif kind is float or column.uses(f"{mark}eEiI%"):
        return floats
    if not (long := np.abs(floats) >= 2**53).any():
        return floats.astype(np.int64) if column.numeric.all() else floats
    # A float cannot tell these from their neighbours.
    if column.uses(f"{mark}eE−") or (np.abs(floats) >= 2**63).any():
        _refuse(long & (kind is int), "is too long for an int. In columns= make its type str")
        return _names(column)
    digits = (re.sub(r"[^-\d]", "", text) for text in column.text.to_pylist())
    whole = [int(text) if text.strip("-") else None for text in digits]
    return pd.array(whole, dtype="int64" if column.numeric.all() else "Int64")


def _flags(column: Column) -> Any:
    true, absent = column.matches("true|yes|1"), column.matches(ABSENT)
    known = true | absent | column.matches("false|no|0")
    _refuse(~known, "is neither true nor false. Correct it, or name it in missing=")
    return pd.arrays.BooleanArray(true, absent) if absent.any() else true


def _dates(column: Column) -> Any:
    codes, texts = column.distinct[0], column.distinct[1].to_pylist()
    parts = [re.match(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b", text) for text in texts]
    day_first, month_first = (any(int(match[i]) > 12 for match in parts if match) for i in (1, 2))
    if day_first == month_first:
        doubtful = np.array([bool(match and int(match[1]) != int(match[2])) for match in parts])
        _refuse(doubtful[codes], "could have its day or its month first. Write it as 2027-01-31")
    dates = [pd.NaT] * len(texts)
    for i, text in enumerate(texts):
        if re.search(r"\d{4}\D|\D\d{4}", text):  # pandas would make a date of "May" or "2024"
            dates[i] = pd.to_datetime(text, errors="coerce", dayfirst=bool(day_first and parts[i]))
    unread = pd.isna(dates)[codes] & ~column.matches(ABSENT)
    _refuse(unread, "is not a date. Write it as 2027-01-31, or name it in missing=")
    zones = {date.utcoffset() for date in dates if date is not pd.NaT}
    local = np.array([date is not pd.NaT and date.tzinfo is None for date in dates])[codes]
    _refuse(local & (len(zones) > 1), "has no time zone, and others have one. Add it, like +01:00")
    return pd.to_datetime(dates, utc=len(zones) > 1).array[codes]
