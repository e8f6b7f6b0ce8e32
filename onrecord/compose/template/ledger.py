"""The one place through which every shown value passes.

It formats the value, escapes it, marks where it came from, and writes it down for the record.
"""

import datetime
from html import escape
from typing import Any

from jinja2 import Undefined

from onrecord.compose.formats import Style
from onrecord.compose.model import TEXT, Shown, Value
from onrecord.compose.stash import Stash
from onrecord.compose.template.results import Fields, Table
from onrecord.compose.template.values import (
    Estimate,
    Figure,
    Flag,
    Formatted,
    Integer,
    Items,
    Nothing,
    Number,
    Position,
    Prose,
    Text,
    Traced,
    arrange,
    parts,
)
from onrecord.support.faults import UsageError

ENDS = ("", " (lower end of the interval)", " (upper end of the interval)")
NOT_PROSE = {
    Table: "Show it with table(…), or name a row and a column.",
    Figure: "Show it with figure(…).",
    Items: 'Loop over it, or use | join(", ").',
    Fields: "Name one of its fields.",
}


class Ledger:
    def __init__(self, stash: Stash) -> None:
        self.stash = stash
        self.branches: list[Shown] = []
        self.counters: set[tuple[int, str]] = set()  # each `loop.index` that was printed, by line
        self._values: dict[str, object] = {}

    def show(self, value: Any, line: int) -> str:
        """Markdown for a value: the author's own text as it is, and a token for a result."""
        try:
            if isinstance(value, Undefined):
                value._fail_with_undefined_error()
            if isinstance(value, Prose):
                return "".join(self.show(piece, line) for piece in value.pieces)
            if isinstance(value, Traced):
                return self.stash.token(self.value(value, line))
            if not isinstance(value, str | int | float):
                what = "None" if value is None else f"a {type(value).__name__}"
                raise UsageError(
                    f"this is {what}, which prose cannot show", "Show a result or text."
                )
        except UsageError as error:
            self.stash.fault(line, error.cause, error.fix)
            return ""
        if isinstance(value, Position):
            self.counters.add((line, str(value)))
        return str(value)

    def value(self, value: Traced, line: int, style: Style = Style()) -> Value:  # noqa: B008
        if isinstance(value, Number) and value.rounding is not None:
            value = value.rounding
        if isinstance(value, Formatted):
            return self._numbers(value.source, value.style, line)
        if isinstance(value, Number | Integer | Estimate):
            return self._numbers(value, style, line)
        if isinstance(value, Text | Flag | datetime.date | Nothing):
            return self.text(value.path, str(value), line)
        fix = next(fix for kind, fix in NOT_PROSE.items() if isinstance(value, kind))
        raise UsageError(f"{value.path} is not one value, so prose cannot show it", fix)

    def text(self, path: str, text: str, line: int) -> Value:
        key = self.key(path, text)
        html = f'<span data-key="{escape(key)}">{escape(text)}</span>'
        return Value(html, text, (Shown(key, TEXT, text, "", text, line),))

    def _numbers(self, source: Any, style: Style, line: int) -> Value:
        numbers = parts(source)
        whole = Formatted(source, style)  # which refuses a NaN
        style = style.fitted(numbers) if len(numbers) > 1 else style
        shown, html = [], []
        for number, end in zip(numbers, ENDS, strict=False):
            value = int(number) if isinstance(number, int) else float(number)
            key = self.key(number.path, value)
            text = style.text(value) if len(numbers) > 1 else str(whole)
            shown.append(Shown(key, str(style), text, end, value, line))
            html.append(f'<data value="{value!r}" data-key="{escape(key)}">{escape(text)}</data>')
        markup = arrange(html, style, '<span class="interval">[{}, {}]</span>')
        return Value(markup, str(whole), tuple(shown[style.interval :]))

    def key(self, path: str, value: object) -> str:
        """The path, numbered where one expression has stood for several values."""
        key, count = path, 1
        while self._values.setdefault(key, value) != value:
            count += 1
            key = f"{path} #{count}"
        return key
