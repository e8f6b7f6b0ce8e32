"""Giving a cell the value that it was formatted from, where it shows that value."""

import json
import math
import numbers
import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from onrecord.document import wording
from onrecord.support.tree import Element

ATTRIBUTE = "data-unrounded"  # of a cell, as JSON
SHOWN = re.compile(
    r"(?P<before>[^\d<>≤≥]*?)(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?)"
    r"(?:(?: ?[eE]| ?× ?10)(?P<power>[-+]?\d{1,3}))?(?P<after>[^\d<>≤≥+]*)"
)
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
# The powers of ten that a sign after a number stands for.
SCALES = {"%": -2, "‰": -3, "K": 3, "k": 3, "M": 6, "B": 9, "G": 9, "T": 12}
PLOTTED = re.compile(r"[-+\d.,;\seE]+|")


def attach(cell: Element, value: Any) -> None:
    """Note a cell's value, if the cell shows no less than that value rounded.

    A format may mask a value, as "<5" does a small count. Then the value must stay unpublished.
    """
    text = wording.words(cell)
    if value is None or (pd.api.types.is_scalar(value) and pd.isna(value)):
        found = "null" if text in ("NaN", "nan", "None", "<NA>", "NaT", "null") else ""
    elif isinstance(value, str):
        found = json.dumps(value) if text == f'"{value}"' else ""  # as polars shows text
    else:
        number = _plain(value)
        found = json.dumps(number) if number is not None and is_shown_as(number, text) else ""
    if found:
        cell.attributes[ATTRIBUTE] = found


def attach_plotted(cell: Element, value: Any) -> None:
    """Note the values that a cell's nanoplot draws."""
    if isinstance(value, list | tuple | np.ndarray):
        value = " ".join(
            "NA" if (number := _plain(item)) is None else str(number) for item in value
        )
    elif not (isinstance(value, str) and PLOTTED.fullmatch(value.replace("NA", ""))):
        value = _plain(value)
    if value is not None:
        cell.attributes[ATTRIBUTE] = json.dumps(value)


def _plain(value: Any) -> int | float | None:
    """A finite number as one of Python's own, or else None."""
    if isinstance(value, bool | np.timedelta64) or not isinstance(value, numbers.Real | Decimal):
        return None
    if isinstance(value, numbers.Integral):
        return int(value)
    number = float(str(value)) if isinstance(value, np.floating) else float(value)
    return number if math.isfinite(number) else None


def is_shown_as(number: float, text: str) -> bool:
    """Whether a text is this number, rounded, with either decimal mark and any unit."""
    if not (shown := SHOWN.fullmatch(text.translate(PLAIN))):
        return False
    is_negative = bool(re.search("[-(]", shown["before"]))
    exact = Decimal(str(-number if is_negative else number))
    scales = {0, SCALES.get(shown["after"].strip()[:1], 0), -2 * ("%" in shown["before"])}
    for mark in ".,":
        whole, _, fraction = shown["digits"].partition(mark)
        groups = re.split(r"\D", whole)
        if re.search(r"\D", fraction) or any(len(group) not in (2, 3) for group in groups[1:]):
            continue
        if len(groups) > 1 and len(groups[-1]) != 3:
            continue
        for scale in scales:
            power = int(shown["power"] or 0) + scale - len(fraction)
            rounded = Decimal(f"{''.join(groups)}{fraction}e{power}")
            if abs(exact - rounded) <= Decimal(f"0.500001e{power}"):
                return True
    return False
