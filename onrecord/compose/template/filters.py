"""The number filters, and Jinja's own where they would lose the number or round wrongly."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from jinja2 import Environment, Undefined, pass_environment
from jinja2.filters import do_capitalize, do_round, make_attrgetter

from onrecord.compose.numbers import formats
from onrecord.compose.numbers.formats import Style
from onrecord.compose.template.values import (
    IT,
    Estimate,
    Formatted,
    Markdown,
    Prose,
    Rounded,
    Typed,
    as_typed,
    is_missing,
)
from onrecord.support.faults import UsageError

NO_DIGITS = as_typed(0)


class Faulty(Undefined):
    """A value that is an error wherever it is used, so that one build can list every such place."""

    def __init__(
        self,
        hint: str | None = None,
        obj: Any = None,
        name: str | None = None,
        error: UsageError | None = None,
        **_: Any,
    ) -> None:
        super().__init__(hint, name=name)
        self.error = error or UsageError(hint or f"'{name}' is not defined", "Check its spelling.")

    def _fail_with_undefined_error(self, *args: Any, **kwargs: Any) -> Any:
        raise self.error

    __iter__ = __str__ = __len__ = __eq__ = __ne__ = __bool__ = __hash__ = __contains__ = (
        _fail_with_undefined_error
    )
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = (
        lambda self, *_: self
    )
    __neg__ = __abs__ = __add__
    __lt__ = __le__ = __gt__ = __ge__ = __call__ = __int__ = __float__ = _fail_with_undefined_error
    __mod__ = __rmod__ = __pow__ = __rpow__ = __floordiv__ = __rfloordiv__ = (
        _fail_with_undefined_error
    )


def _number_filter(name: str, value: Any, digits: object = None) -> Any:
    if isinstance(value, Undefined):
        return value
    try:
        source, style = (
            (value.source, value.style) if isinstance(value, Formatted) else (value, Style())
        )
        style = style.then(name, digits)
        if style.interval and not isinstance(source, Estimate):
            raise UsageError("`interval` needs an Estimate", "Report Estimate(value, low, high).")
        if not isinstance(source, int | float | Estimate):
            kind = "None" if source is None else "not a number"
            raise UsageError(f"{IT} is {kind}, so `{name}` cannot format it", "Give it a number.")
        is_asked = getattr(value, "is_asked", True) and isinstance(digits, Typed | None)
        formatted = Formatted(source, style, is_asked)
        return as_typed(str(formatted)) if isinstance(source, Typed) else formatted
    except UsageError as error:
        return Faulty(error=error)


def _round(value: Any, precision: int = NO_DIGITS, method: Any = "common") -> Any:
    if not isinstance(value, int | float) or is_missing(value):
        return _number_filter("fixed", value, precision)
    number = (
        formats.rounded(value, precision)
        if method == "common"
        else do_round(value, precision, method)
    )
    if isinstance(value, Typed):
        return as_typed(number)
    if method != "common" or precision < 0:
        return number
    rounded = Rounded(number)
    rounded.shown = Formatted(value, Style(digits=int(precision)), isinstance(precision, Typed))
    return rounded


def _capitalize(value: Any) -> str:
    if isinstance(value, Formatted):
        return Formatted(value.source, value.style.then("capitalize"), value.is_asked)
    return do_capitalize(value)


@pass_environment
def _join(
    environment: Environment,
    values: Iterable[Any],
    d: str = "",
    attribute: str | None = None,
    last: str | None = None,
) -> Prose:
    items = list(map(make_attrgetter(environment, attribute), values) if attribute else values)
    between, last = (
        Markdown(separator) if isinstance(separator, Typed) or not separator else separator
        for separator in (d, d if last is None else last)
    )
    pieces = [piece for item in items for piece in (between, item)][1:]
    if len(items) > 1:
        pieces[-2] = last
    return Prose(*((piece, None) for piece in pieces))


FILTERS: dict[str, Callable[..., Any]] = {
    **{name: partial(_number_filter, name) for name in formats.FILTERS},
    "round": _round,
    "capitalize": _capitalize,
    "join": _join,
}
TESTS: dict[str, Callable[..., Any]] = {"missing": is_missing}
