"""How a number becomes text."""

import math
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import NamedTuple

from onrecord.support.faults import UsageError, nearest

EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
MINUS = "\N{MINUS SIGN}"
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
FILTERS = ("fixed", "signed", "percent", "points", "pvalue", "words", "commas", "interval")
MOST_DIGITS = 15
SIGNIFICANT = 12
NO_FLAGS = (False,) * 5  # the fields of a Style after its digits


class Style(NamedTuple):
    """How a number is to be shown, as a chain of number filters has set it."""

    unit: str = "fixed"  # or percent, points, pvalue
    digits: int | None = None
    signed: bool = False
    commas: bool = False
    words: bool = False
    capitalize: bool = False
    interval: bool = False  # an Estimate's interval without its value

    def then(self, name: str, digits: object = None) -> Style:
        """This style with one more filter applied."""
        if digits is not None and not (isinstance(digits, int) and 0 <= digits <= MOST_DIGITS):
            fix = f"Give a whole number from 0 to {MOST_DIGITS}, as in {name}(2)."
            raise UsageError(f"{name}({digits!r}) has no valid number of digits", fix)
        style = self if digits is None else self._replace(digits=int(digits))
        if name in ("percent", "points", "pvalue"):
            return style._replace(unit=name)
        return style if name == "fixed" else style._replace(**{name: True})  # type: ignore[arg-type]

    @property
    def spelled(self) -> str:
        """The filters that give a number this style, as `parse` reads them."""
        unit = self.unit if self.digits is None else f"{self.unit}({self.digits})"
        flags = [
            name for name in ("signed", "commas", "words", "capitalize") if getattr(self, name)
        ]
        return " | ".join([unit] * (unit != "fixed") + flags) or "auto"

    def text(self, value: float) -> str:
        """Write a number in this style."""
        is_plain = self.unit == "fixed" and self[2:] == NO_FLAGS
        if is_plain and type(value) is float and self.digits is not None:
            # Away from a tie, Python rounds as we do, and ten times as fast.
            scaled = abs(value) * 10.0**self.digits
            if 1 <= scaled < 1e8 and abs(scaled % 1 - 0.5) > 1e-3:
                return f"{value:.{self.digits}f}".replace("-", MINUS)
        shift = 2 if self.unit in ("percent", "points") else 0
        exact = _decimal(value, (self.digits or 0) + shift).scaleb(shift, EXACT)
        if self.unit == "pvalue":
            return _pvalue(exact, self.digits or 3)
        if self.words:
            text = _words(int(_round(exact, 0))) + (" percent" if self.unit == "percent" else "")
            return text.capitalize() if self.capitalize else text
        if self.digits is None and not isinstance(value, int) and _needs_exponent(exact):
            body = _scientific(exact.copy_abs(), 2)
        else:
            exact = _round(exact, _digits(exact) if self.digits is None else self.digits)
            body = format(exact.copy_abs(), ",f" if self.commas else "f")
        return self._sign(exact) + body + ("%" if self.unit == "percent" else "")

    def _sign(self, rounded: Decimal) -> str:
        if rounded < 0:
            return MINUS
        return "+" if self.signed and rounded > 0 else ""

    def fitted(self, values: Iterable[float]) -> Style:
        """This style with digits that suit all of these values, unless digits were asked for."""
        if self.digits is not None or self.unit == "pvalue" or self.words:
            return self
        scale = 1 if self.unit == "fixed" else 100
        exact = [_decimal(value * scale) for value in values if math.isfinite(value)]
        largest = max((number.copy_abs() for number in exact), default=Decimal(0))
        if _needs_exponent(largest):
            return self
        # Three significant digits for the largest, and a little more for the sake of the others.
        most = max(0, 2 - largest.adjusted()) + (1 if largest < 1 else 2)
        digits = min(most, max(map(_digits, exact), default=0))
        vanishes = any(number and not _round(number, digits) for number in exact)
        return self if vanishes else self._replace(digits=digits)


@cache
def parse(text: str) -> Style:
    """The style that filters such as `signed(2) | interval` spell."""
    style = Style()
    if text == "auto":
        return style
    for step in text.split("|"):
        match = re.fullmatch(r"\s*(\w+)\s*(?:\(\s*(\d*)\s*\))?\s*", step)
        if not match or match[1] not in (*FILTERS, "capitalize"):
            raise UsageError(f"'{step.strip()}' is not a number format", nearest(step, FILTERS))
        style = style.then(match[1], int(match[2]) if match[2] else None)
    return style


def rounded(value: float, digits: int) -> float:
    """Round a number as it would be shown: half away from zero."""
    return float(_round(_decimal(value, digits), digits))


def _decimal(value: float, places: int = 0) -> Decimal:
    """A number as a Decimal, without the floating-point noise that could tip a rounding.

    It keeps every digit that will be shown.
    """
    if isinstance(value, int):
        return Decimal(value)
    exact = Decimal(float.__repr__(value))
    kept = max(SIGNIFICANT, exact.adjusted() + 1 + places + SIGNIFICANT // 2)
    return Context(prec=kept).plus(exact)


def _needs_exponent(exact: Decimal) -> bool:
    return bool(exact) and not -5 < exact.adjusted() < 15


def _round(exact: Decimal, digits: int) -> Decimal:
    return EXACT.quantize(exact, Decimal(1).scaleb(-digits))


def _digits(exact: Decimal) -> int:
    """The places that three significant digits take, less any zeros at the end."""
    short = _round(exact, max(0, 2 - exact.adjusted())).normalize(EXACT)
    return max(0, -int(short.as_tuple().exponent))


def _scientific(exact: Decimal, places: int) -> str:
    short = Context(prec=places + 1, rounding=ROUND_HALF_UP).plus(exact)
    mantissa = _round(short.scaleb(-short.adjusted()), places)
    return f"{mantissa} × 10{str(short.adjusted()).translate(SUPERSCRIPT)}"


def _pvalue(exact: Decimal, digits: int) -> str:
    if not 0 <= exact <= 1:
        raise UsageError(f"{exact} is not a p-value", "Use `pvalue` on a number from 0 to 1.")
    smallest = Decimal(1).scaleb(-digits)
    if exact == 0:  # too small for the arithmetic that made it, but not zero
        return f"< {smallest:f}"
    return _scientific(exact, 1) if exact < smallest else f"{_round(exact, digits):f}"


def _words(number: int) -> str:
    if number < 0:
        return f"minus {_words(-number)}"
    if number < 20:
        return UNITS[number]
    if number < 100:
        return TENS[number // 10 - 2] + (f"-{UNITS[number % 10]}" if number % 10 else "")
    size, name = next(scale for scale in SCALES if number >= scale[0])
    count, rest = divmod(number, size)
    return f"{_words(count)} {name}" + (f" {_words(rest)}" if rest else "")
