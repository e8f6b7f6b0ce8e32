"""A column of text as the numbers, dates or names that it holds."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

# Missing in a column of numbers. In a column of names, NA and None are names.
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."}
GROUPS = {".": "[, '’]", ",": "[. '’]"}
NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?%?|[-+]?inf(?:inity)?"
    )
    for mark, group in GROUPS.items()
}
DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b")
MOSTLY = 0.5


class CellError(Exception):
    """A fault in the first cell that holds `value`."""

    def __init__(self, value: str, problem: str) -> None:
        self.value, self.problem = value, problem


def _tidy(value: str) -> str:
    return unicodedata.normalize("NFKC", value).replace("\N{MINUS SIGN}", "-").strip().lower()


def decimal_marks(values: list[str]) -> set[str]:
    """The marks with which all of these read as numbers."""
    tidy = [each for each in map(_tidy, values) if each not in MISSING]
    return {mark for mark, number in NUMBERS.items() if all(map(number.fullmatch, tidy))}


def _number(tidy: str, mark: str) -> float | int:
    if tidy in MISSING:
        return np.nan
    digits = re.sub(GROUPS[mark], "", tidy).replace(mark, ".")
    if digits.endswith("%"):
        return float(f"{digits[:-1]}e-2") if "e" not in digits else float(digits[:-1]) / 100
    return int(digits) if digits.lstrip("+-").isdigit() else float(digits)


def convert(values: list[str], kind: Any, file_mark: Callable[[], str | None]) -> Any:
    """A column's distinct values, as `kind` if that is given, and else as what they all are."""
    tidy = list(map(_tidy, values))
    present = [
        (value, each) for value, each in zip(values, tidy, strict=True) if each not in MISSING
    ]
    if kind is datetime.date:
        return _dates(values, tidy)
    if kind is bool or (
        kind is None and present and {each for _, each in present} <= {"true", "false"}
    ):
        return _flags(values, tidy)
    # 007 and a twenty-digit number are identifiers.
    coded = kind is None and any(re.fullmatch(r"0\d+|\d{19,}", each) for each in tidy)
    if kind is not str and not coded and (present or kind):
        if marks := decimal_marks(values):
            return _numbers(values, tidy, marks, file_mark)
        odd = [
            value for value, each in present if not any(n.fullmatch(each) for n in NUMBERS.values())
        ]
        if not odd:
            value = next(value for value, each in present if not NUMBERS["."].fullmatch(each))
            raise CellError(
                value, "has a decimal comma, and others have a point. Use one of the two"
            )
        if kind or len(odd) < MOSTLY * len(present):
            raise CellError(odd[0], "is not a number. Fix it, or give the column the type str")
    return pd.array(
        [unicodedata.normalize("NFC", each).strip() or None for each in values], dtype="str"
    )


def _numbers(
    values: list[str], tidy: list[str], marks: set[str], file_mark: Callable[[], str | None]
) -> Any:
    mark = min(marks)
    doubtful = next((value for value in values if re.search("[.,]", value.strip(" ."))), None)
    if len(marks) > 1 and doubtful is not None:
        if (settled := file_mark()) is None:
            problem = 'has a decimal mark or a thousands mark: say decimal="." or decimal=","'
            raise CellError(doubtful, problem)
        mark = settled
    return np.array([_number(each, mark) for each in tidy])


def _flags(values: list[str], tidy: list[str]) -> Any:
    meanings = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
    for value, each in zip(values, tidy, strict=True):
        if each not in meanings and each not in MISSING:
            raise CellError(value, "is neither true nor false")
    flags = [meanings.get(each) for each in tidy]
    return pd.array(flags, dtype="boolean") if None in flags else np.array(flags)


def _dates(values: list[str], tidy: list[str]) -> Any:
    ordered = [(value, match) for value in values if (match := DAY_AND_MONTH.match(value.strip()))]
    day_first, month_first = (any(int(match[part]) > 12 for _, match in ordered) for part in (1, 2))
    if day_first == month_first and (
        doubtful := [value for value, m in ordered if int(m[1]) != int(m[2])]
    ):
        raise CellError(
            doubtful[0], "could have its day or its month first. Write dates as 2027-01-31"
        )
    dates = []
    for value, each in zip(values, tidy, strict=True):
        first = day_first and bool(DAY_AND_MONTH.match(each))
        whole = re.search(r"\d{4}", each) and re.search(r"\D", each)
        date = pd.to_datetime(value, errors="coerce", dayfirst=first) if whole else pd.NaT
        if date is pd.NaT and each not in MISSING:
            raise CellError(value, "is not a date. Write it as 2027-01-31")
        dates.append(date)
    return pd.DatetimeIndex(dates).array
