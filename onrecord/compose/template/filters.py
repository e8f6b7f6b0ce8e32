"""The number filters, and Jinja's own where they would lose a path or round wrongly."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from jinja2 import Environment, Undefined, pass_environment
from jinja2.filters import do_capitalize, do_round, make_attrgetter

from onrecord.compose import formats
from onrecord.compose.formats import Style
from onrecord.compose.template.values import (
    Estimate,
    Flag,
    Formatted,
    Integer,
    Nothing,
    Number,
    Prose,
    Traced,
    as_typed,
    is_missing,
    named,
)
from onrecord.support.faults import UsageError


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
        if isinstance(source, Number | Integer | Flag | Estimate):
            return Formatted(source, style)
        if isinstance(source, int | float):
            return as_typed(style.text(source))  # typed, and so caught when it is shown
        what = source.path if isinstance(source, Traced) else repr(source)
        kind = "None" if isinstance(source, Nothing) else "not a number"
        raise UsageError(f"{what} is {kind}, so `{name}` cannot format it", "Give it a number.")
    except UsageError as error:
        return Faulty(error=error)


def _round(value: Any, precision: int = 0, method: Any = "common") -> Any:
    if not isinstance(value, int | float) or is_missing(value):
        return _number_filter("fixed", value, precision)
    if method != "common":
        result = do_round(value, precision, method)
        return (
            named(result, f"{value.path} | round({precision}, {method!r})")
            if isinstance(value, Traced)
            else as_typed(result)
        )
    result = formats.rounded(value, precision)
    if not isinstance(value, Number | Integer):
        return as_typed(result)
    number = named(result, f"{value.path} | round({precision})")
    if precision >= 0:
        number.rounding = Formatted(value, Style(digits=precision))
    return number


def _capitalize(value: Any) -> str:
    if isinstance(value, Formatted):
        return Formatted(value.source, value.style.then("capitalize"))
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
    pieces = [piece for item in items for piece in (d, item)][1:]
    if last is not None and len(items) > 1:
        pieces[-2] = last
    return Prose(*pieces)


FILTERS: dict[str, Callable[..., Any]] = {
    **{name: partial(_number_filter, name) for name in formats.FILTERS},
    "round": _round,
    "capitalize": _capitalize,
    "join": _join,
}
TESTS: dict[str, Callable[..., Any]] = {
    "none": lambda value: value is None or isinstance(value, Nothing),
    "boolean": lambda value: isinstance(value, bool | Flag),
    "true": lambda value: isinstance(value, bool | Flag) and bool(value),
    "false": lambda value: isinstance(value, bool | Flag) and not value,
    "missing": is_missing,
}
