"""The values that Jinja works with. Results are plain; what the author typed is marked as such."""

import math
from collections.abc import Callable
from typing import Any

from onrecord.compose.numbers.formats import Style
from onrecord.results import model
from onrecord.support.faults import UsageError

# Stands in a fault for the expression that is at fault, which only its printer knows.
IT = "{it}"


class Typed:
    """Marks a constant that the author typed. Picked out from among results, it is still typed."""

    def __abs__(self) -> Any:
        return as_typed(super().__abs__())  # type: ignore[misc]


TYPED = {kind: type(kind.__name__, (Typed, kind), {}) for kind in (int, float, str)}


def as_typed(value: Any) -> Any:
    """Mark a constant of the template as typed by hand."""
    if type(value) in (list, tuple):
        return type(value)(map(as_typed, value))
    if type(value) is dict:
        return {as_typed(key): as_typed(item) for key, item in value.items()}
    return TYPED[type(value)](value) if type(value) in TYPED else value


class Markdown(str):
    """What a macro or a `set` block wrote. Its values are in it as tokens."""


class Estimate(model.Estimate):
    """An estimate as a note reads it, which can be scaled or shifted by a number."""

    def _map(self, change: Callable[[float], float], other: object = 0) -> Estimate:
        if not isinstance(other, int | float):
            fix = "Compute it in the script, or use the estimates' .value."
            raise UsageError("an interval cannot be combined with another", fix)
        return Estimate(change(self.value), *sorted((change(self.low), change(self.high))))

    def __add__(self, other: float) -> Estimate:
        return self._map(lambda x: x + other, other)

    def __sub__(self, other: float) -> Estimate:
        return self._map(lambda x: x - other, other)

    def __rsub__(self, other: float) -> Estimate:
        return self._map(lambda x: other - x, other)

    def __mul__(self, other: float) -> Estimate:
        return self._map(lambda x: x * other, other)

    def __truediv__(self, other: float) -> Estimate:
        return self._map(lambda x: x / other, other)

    def __neg__(self) -> Estimate:
        return self._map(lambda x: -x)

    def __lt__(self, other: object) -> bool:
        raise UsageError("an Estimate is not one number", "Name its .value, .low or .high.")

    __radd__, __rmul__ = __add__, __mul__
    __gt__ = __le__ = __ge__ = __lt__

    def __str__(self) -> str:
        return Formatted(self, Style())


class AsShown(float):
    """A number that is known only as an earlier version showed it."""

    texts: dict[Style, str]  # each way in which it was shown, the finest first
    doubt: float  # how far from this the unrounded number may be

    def text(self, style: Style) -> str:
        """Write it in a style that needs no digit which was not shown. With none, as it was."""
        style = style._replace(interval=False)
        if style == Style():
            return next(iter(self.texts.values()))
        if style in self.texts:
            return self.texts[style]
        if style.text(self - self.doubt) != style.text(self + self.doubt):
            cause = f"that version showed {IT} only as {self.text(Style())}"
            raise UsageError(cause, "Its other digits were not kept. Quote it without a filter.")
        return style.text(float(self))


class Formatted(str):
    """A result after number filters. It is text, but keeps the number."""

    source: float | Estimate
    style: Style
    texts: list[str]
    is_asked: bool  # the note gives its digits, and not the data

    def __new__(cls, source: float | Estimate, style: Style, is_asked: bool = True) -> Formatted:
        """Format a number or an estimate. One that is missing is an error."""
        numbers = parts(source)
        if missing := list(filter(is_missing, numbers)):
            raise UsageError(f"{IT} is {missing[0]}", "Make the script report a finite number.")
        fitted = style.fitted(numbers) if len(numbers) > 1 else style
        texts = [
            number.text(style) if isinstance(number, AsShown) else fitted.text(number)
            for number in numbers
        ]
        self = super().__new__(cls, arrange(texts, style))
        self.source, self.style, self.texts, self.is_asked = source, style, texts, is_asked
        return self


class Rounded(float):
    """What `round` gives: a number to compute with, which is shown to its digits."""

    shown: Formatted


class Prose(str):
    """Values joined with `~` or `join`. Each is still shown as itself, with its own Expression."""

    pieces: tuple[tuple[Any, Any], ...]

    def __new__(cls, *pieces: tuple[Any, Any]) -> Prose:
        """Join the pieces. Each is a value, with its Expression if it has one of its own."""
        self = super().__new__(cls, "".join(_as_words(value) for value, _ in pieces))
        self.pieces = pieces
        return self


def _as_words(value: Any) -> str:
    return Style().text(value) if type(value) is float and not is_missing(value) else str(value)


def parts(source: Any) -> list[Any]:
    """The numbers of a value: three for an estimate, and else one."""
    return [source.value, source.low, source.high] if isinstance(source, Estimate) else [source]


def arrange(texts: list[str], style: Style, interval: str = "[{}, {}]") -> str:
    """Lay out the text of one number, or of an estimate's three."""
    if len(texts) == 1:
        return texts[0]
    ends = interval.format(*texts[1:])
    return ends if style.interval else f"{texts[0]} {ends}"


def is_number(value: object) -> bool:
    """Whether a value is an int or a float, and not a boolean."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN or infinite."""
    return value is None or (isinstance(value, float) and not math.isfinite(value))
