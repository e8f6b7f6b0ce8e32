"""Results as Jinja sees them: ordinary values that also know their own path.

The path follows a value through loops, macros and sorting, and becomes its key in the record.
A value without one was typed by the author.
"""

import datetime
import json
import math
from collections.abc import Callable
from typing import Any

from onrecord.compose.document import numerals
from onrecord.compose.formats import Style
from onrecord.support.faults import UsageError


class Traced:
    path: str

    def at(self, path: str) -> Any:
        """The same value under another path."""
        return named(self, path)


class Number(float, Traced):
    # Set by the `round` filter, so that showing it to other digits is not a change.
    rounding: "Formatted | None" = None


class Integer(int, Traced):
    pass


class Flag(int, Traced):
    def __str__(self) -> str:
        return str(bool(self))


class Text(str, Traced):
    pass


class Day(datetime.date, Traced):
    pass


class Moment(datetime.datetime, Traced):
    pass


class Nothing(Traced):
    def __bool__(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return other is None or isinstance(other, Nothing)

    def __hash__(self) -> int:
        return hash(None)

    def __str__(self) -> str:
        raise UsageError(f"{self.path} is None", "Make the script report a value.")


class Position(int):
    """`loop.index` and its kin, which mark a list's items and are neither typed nor a result."""


class Typed:
    """A number that the author typed among results. Picking it out does not make it one."""

    def __abs__(self) -> Any:
        return as_typed(super().__abs__())  # type: ignore[misc]


TYPED = {kind: type(kind.__name__, (Typed, kind), {}) for kind in (int, float, str)}


def as_typed(value: Any) -> Any:
    has_number = type(value) in TYPED and (not isinstance(value, str) or numerals.find(value))
    return TYPED[type(value)](value) if has_number else value


class Items(list[Any], Traced):
    def at(self, path: str) -> Any:
        return named([repath(each, f"{path}[{i}]") for i, each in enumerate(self)], path)


class Figure(Traced):
    def __init__(self, svg: str, path: str) -> None:
        self.svg, self.path = svg, path

    def at(self, path: str) -> Any:
        return Figure(self.svg, path)


class Estimate(Traced):
    PARTS = ("value", "low", "high")

    def __init__(self, value: float, low: float, high: float, path: str) -> None:
        self.path = path
        self.value, self.low, self.high = (
            named(float(number), f"{path}.{part}")
            for number, part in zip((value, low, high), self.PARTS, strict=True)
        )

    def at(self, path: str) -> Any:
        return Estimate(self.value, self.low, self.high, path)

    def _map(self, change: Callable[[float], float], other: object = 0) -> "Estimate":
        if not isinstance(other, int | float):
            fix = "Compute it in the script, or use the estimates' .value."
            raise UsageError(f"the interval of {self.path} cannot be combined with another", fix)
        low, high = sorted((change(self.low), change(self.high)))
        return Estimate(change(self.value), low, high, "")

    def __add__(self, other: float) -> "Estimate":
        return self._map(lambda x: x + other, other)

    def __sub__(self, other: float) -> "Estimate":
        return self._map(lambda x: x - other, other)

    def __rsub__(self, other: float) -> "Estimate":
        return self._map(lambda x: other - x, other)

    def __mul__(self, other: float) -> "Estimate":
        return self._map(lambda x: x * other, other)

    def __truediv__(self, other: float) -> "Estimate":
        return self._map(lambda x: x / other, other)

    def __neg__(self) -> "Estimate":
        return self._map(lambda x: -x)

    def __lt__(self, other: object) -> bool:
        fix = f"Name its part: {self.path}.value, .low or .high."
        raise UsageError(f"{self.path} is an Estimate, which is not one number", fix)

    __radd__, __rmul__ = __add__, __mul__
    __gt__ = __le__ = __ge__ = __lt__

    def __str__(self) -> str:
        return Formatted(self, Style())


class Formatted(str, Traced):
    """A result after number filters. It is text, but keeps the number for the record."""

    source: Number | Integer | Flag | Estimate
    style: Style

    def __new__(cls, source: Number | Integer | Flag | Estimate, style: Style) -> "Formatted":
        numbers = parts(source)
        for each in numbers:
            require_finite(each)
        texts = map((style.fitted(numbers) if len(numbers) > 1 else style).text, numbers)
        self = super().__new__(cls, arrange(list(texts), style))
        self.source, self.style, self.path = source, style, f"{source.path} | {style}"
        return self

    def at(self, path: str) -> Any:
        return Formatted(repath(self.source, path), self.style)


def parts(source: Any) -> list[Any]:
    return [source.value, source.low, source.high] if isinstance(source, Estimate) else [source]


def arrange(texts: list[str], style: Style, interval: str = "[{}, {}]") -> str:
    """One number, or an estimate's three."""
    if len(texts) == 1:
        return texts[0]
    ends = interval.format(*texts[1:])
    return ends if style.interval else f"{texts[0]} {ends}"


class Prose(str):
    """Values joined with `~` or `join`. Each is still shown, and recorded, as itself."""

    pieces: tuple[Any, ...]

    def __new__(cls, *pieces: Any) -> "Prose":
        self = super().__new__(cls, "".join(map(_as_words, pieces)))
        self.pieces = pieces
        return self


def _as_words(piece: Any) -> str:
    return Formatted(piece, Style()) if isinstance(piece, Number) else str(piece)


def named(value: Any, path: str) -> Any:
    traced: Any
    if value is None or isinstance(value, Nothing):
        traced = Nothing()
    elif isinstance(value, float):
        traced = Number(value)
    elif isinstance(value, int):
        traced = Flag(value) if isinstance(value, bool | Flag) else Integer(value)
    elif isinstance(value, str):
        traced = Text(value)
    elif isinstance(value, datetime.date):
        traced = (Moment if isinstance(value, datetime.datetime) else Day).fromisoformat(
            value.isoformat()
        )
    elif isinstance(value, list):
        traced = Items(value)
    else:
        return value
    traced.path = path
    return traced


def adopt(value: Any, path: str) -> Any:
    """Give a path to something computed from results. What has one already keeps it."""
    if isinstance(value, Estimate) and not value.path:  # from arithmetic on another
        return value.at(f"({path})")
    # Arithmetic on a date gives a Day too, but one without a path.
    if isinstance(value, Prose | Typed) or (isinstance(value, Traced) and hasattr(value, "path")):
        return value
    if isinstance(value, tuple):
        return _each(adopt, value, f"({path})")
    if isinstance(value, datetime.timedelta):
        return {"days": named(value.days, f"({path}).days")}
    if hasattr(value, "__iter__") and not isinstance(value, str | dict):
        return named([adopt(each, f"({path})[{i}]") for i, each in enumerate(value)], f"({path})")
    return named(value, path)


def repath(value: Any, path: str) -> Any:
    if isinstance(value, Traced):
        return value.at(path)
    return _each(repath, value, path) if isinstance(value, tuple) else adopt(value, path)


def _each(change: Callable[[Any, str], Any], members: tuple[Any, ...], path: str) -> Any:
    rebuild = getattr(type(members), "_make", tuple)  # `groupby` gives named tuples
    return rebuild(change(each, f"{path}[{i}]") for i, each in enumerate(members))


def quote(constant: object) -> str:
    return json.dumps(constant, ensure_ascii=False, default=str)


def is_missing(value: object) -> bool:
    return isinstance(value, Nothing) or (isinstance(value, float) and not math.isfinite(value))


def require_finite(value: object) -> None:
    if isinstance(value, Number) and is_missing(value):
        raise UsageError(
            f"{value.path} is {float(value)}", "Make the script report a finite number."
        )
