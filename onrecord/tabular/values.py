"""A column of cells as the numbers, dates, flags or names that it holds."""

import datetime
import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc  # type: ignore[import-untyped]

from onrecord.tabular.column import ABSENT, NUMBER, Column

# For each type that may be asked for, the dtype kinds that already are that type.
KINDS = {None: "iufbM", str: "", float: "iuf", int: "iu", bool: "b", datetime.date: "M"}
DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b")


class CellError(Exception):
    """Holds the position of a cell, and what is wrong with it."""


def _refuse(cells: np.ndarray, problem: str) -> None:
    if cells.any():
        raise CellError(int(cells.argmax()), problem)


def convert(column: Column, kind: Any, literal: bool, file_mark: str | None) -> Any:
    """As `kind`, or else as what the cells all are. If `literal`, text is never a number."""
    types = set()
    if isinstance(column.cells, pd.Series):
        saved, types = column.cells.infer_objects(), set(map(type, column.cells.dropna()))
        # Whole numbers with gaps have become floats, in which long ids run together.
        if saved.dtype.kind in KINDS[kind] and not (types == {int} and saved.hasnans):
            return saved.astype(float).array if kind is float else saved.array
        if kind is None and literal and not types & {int, float, bool}:
            return saved.array
    if kind is datetime.date:
        return _dates(column)
    if kind in (int, float) or (kind is None and _holds_amounts(column)):
        words = column.text.filter(column.words).unique().to_pylist()
        fix = f"If it means that there is no value, say missing={words}. " * (len(words) < 6)
        _refuse(column.words, f"is not a number. {fix}Or in columns= give the column the type str")
        return _numbers(column, kind, "." if float in types else _decimal_mark(column, file_mark))
    flags = kind is None and column.words.any() and column.matches(f"true|false|{ABSENT}").all()
    return _flags(column) if kind is bool or flags else _names(column)


def _names(column: Column) -> Any:
    names = pd.Series(pc.if_else(column.filled, column.text, None), dtype="str")
    return (names if names.str.isascii().all() else names.str.normalize("NFC")).array


def _holds_amounts(column: Column) -> bool:
    if not column.numeric.any():
        return not column.filled.any()
    if pc.any(pc.match_substring_regex(column.text, r"^0\d+$")).as_py():
        return False  # 007 is an identifier
    if column.numeric.sum() >= column.words.sum():
        return True
    codes, _ = column.distinct
    return len(set(codes[column.numeric])) > len(set(codes[column.words]))


def _decimal_mark(column: Column, file_mark: str | None) -> str:
    if not column.marks:
        problem = "has a decimal comma, and others have a point. Use one of the two"
        _refuse(column.numeric & ~column.matches(NUMBER["."]), problem)
    if len(column.marks) > 1 and column.uses(".,"):
        if file_mark:
            return file_mark
        problem = 'has a decimal mark or a thousands mark: say decimal="." or decimal=","'
        _refuse(column.numeric & column.matches(".*[.,].*"), problem)
    return column.marks[0]


def _numbers(column: Column, kind: Any, mark: str) -> Any:
    floats = column.floats(mark)
    if column.plain is None and (percent := column.matches(".*%")).any():
        problem = "has no % sign, and others have one. Write them all the same way"
        _refuse(column.numeric & ~percent & (floats != 0), problem)
    if kind is int:
        problem = "is not a whole number. In columns= give the column the type float"
        _refuse(~np.isfinite(floats) | (floats != floats.round()), problem)
    elif kind is float or column.uses(f"{mark}eEiI%"):
        return floats
    if not (np.abs(floats) >= 2**53).any():
        return floats.astype(np.int64) if column.numeric.all() else floats
    # A float cannot tell these from their neighbours.
    whole = [None if each == "nan" else int(Decimal(each)) for each in column.digits(mark)]
    too_long = np.array([abs(each or 0) >= 2**63 for each in whole])
    if kind is None and too_long.any():
        return _names(column)
    _refuse(too_long, "is too long for an int. In columns= give the column the type str")
    return pd.array(whole, dtype="int64" if column.numeric.all() else "Int64")


def _flags(column: Column) -> Any:
    true, absent = column.matches("true|yes|1"), column.matches(ABSENT)
    problem = "is neither true nor false. Correct it, or name it in missing="
    _refuse(~(true | absent | column.matches("false|no|0")), problem)
    return pd.arrays.BooleanArray(true, absent) if absent.any() else true


def _dates(column: Column) -> Any:
    codes, texts = column.distinct[0], column.distinct[1].to_pylist()
    parts = [DAY_AND_MONTH.match(text) for text in texts]
    day_first, month_first = (any(int(each[i]) > 12 for each in parts if each) for i in (1, 2))
    if day_first == month_first:
        doubtful = np.array([bool(each and int(each[1]) != int(each[2])) for each in parts])
        _refuse(doubtful[codes], "could have its day or its month first. Write it as 2027-01-31")
    dates = [
        pd.to_datetime(text, errors="coerce", dayfirst=bool(day_first and part))
        if re.search(r"\d{4}\D|\D\d{4}", text)
        else pd.NaT
        for text, part in zip(texts, parts, strict=True)
    ]
    known = pd.notna(dates)[codes]
    problem = "is not a date. Write it as 2027-01-31, or name it in missing="
    _refuse(~known & ~column.matches(ABSENT), problem)
    zones = {date.utcoffset() for date in dates if date is not pd.NaT}
    if len(zones) > 1:
        local = np.array([date.tzinfo is None for date in dates])[codes]
        _refuse(known & local, "has no time zone, and others have one. Add it, as in +01:00")
    return pd.to_datetime(dates, utc=len(zones) > 1).array[codes]
