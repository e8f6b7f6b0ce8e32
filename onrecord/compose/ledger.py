"""The one place through which every shown value passes.

It formats the value, escapes it, marks where it came from, and writes it down for the record.
"""

import datetime
from typing import Any, NamedTuple

from jinja2 import Undefined

from onrecord.compose import tokens, typed
from onrecord.compose.formats import Style
from onrecord.compose.model import BLANK, TEXT, Shown
from onrecord.compose.results import Fields, Table
from onrecord.compose.values import (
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
from onrecord.faults import Fault, UsageError
from onrecord.read.model import Note

ENDS = ("", " (lower end of the interval)", " (upper end of the interval)")
NOT_PROSE = {
    Table: "Show it with table(…), or name a row and a column.",
    Figure: "Show it with figure(…).",
    Items: 'Loop over it, or use | join(", ").',
    Fields: "Name one of its fields.",
}


class Slot(NamedTuple):
    """Finished HTML. An entry's `where` lacks its start until the words around it are known."""

    html: str
    text: str
    shown: tuple[Shown, ...] = ()


class Ledger:
    def __init__(self, note: Note, literals: tuple[str, ...]) -> None:
        self.note, self.literals = note, literals
        self.slots: list[Slot] = []
        self.shown: list[Shown] = []
        self.faults: list[Fault] = []
        self._values: dict[str, object] = {}

    def fault(
        self, line: int, cause: str, fix: str, detail: str = "", warning: bool = False
    ) -> None:
        self.faults.append(Fault(f"{self.note.source}:{line}", cause, fix, detail, warning))

    def line_of(self, snippet: str) -> int:
        """Where the author wrote this, for faults that are found after Jinja has run."""
        for passage in (self.note.body, self.note.title, self.note.summary):
            if (found := passage.text.find(snippet)) >= 0:
                return passage.line + passage.text.count("\n", 0, found)
        return self.note.body.line

    def check_typed(self, text: str, line: int) -> None:
        fix = (
            "Report it from the script and show it with {{ name }}. If it is not a result, write "
            '{{ literal("…") }} or add the phrase to `literals`; if it is someone else\'s, '
            '{{ quoted("…", source="…") }}.'
        )
        for above, phrase in typed.find(text, self.literals):
            self.fault(line + above, f'a typed number: "{phrase}"', fix, warning=self.note.draft)

    def token(self, slot: Slot) -> str:
        self.slots.append(slot)
        return f"{tokens.SLOT}{len(self.slots) - 1}{tokens.SLOT}"

    def show(self, value: Any, line: int) -> str:
        """Markdown for a value: the author's own text as it is, and a token for a result."""
        try:
            if isinstance(value, Undefined):
                value._fail_with_undefined_error()
            if isinstance(value, Prose):
                return "".join(self.show(piece, line) for piece in value.pieces)
            if isinstance(value, Traced):
                return self.token(self.slot(value, line))
            if not isinstance(value, str | int | float):
                what = "None" if value is None else f"a {type(value).__name__}"
                raise UsageError(
                    f"this is {what}, which prose cannot show", "Show a result or text."
                )
        except UsageError as error:
            self.fault(line, error.cause, error.fix)
            return ""
        if not isinstance(value, Position):
            self.check_typed(str(value), line)
        return str(value)

    def slot(self, value: Traced, line: int, style: Style = Style()) -> Slot:  # noqa: B008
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

    def text(self, path: str, text: str, line: int) -> Slot:
        key = self.key(path, text)
        html = f'<span data-key="{tokens.escape(key)}">{tokens.escape(text)}</span>'
        return Slot(html, text, (Shown(key, TEXT, text, "", text, line),))

    def _numbers(self, source: Any, style: Style, line: int) -> Slot:
        numbers = parts(source)
        whole = Formatted(source, style)  # which refuses a NaN
        style = style.fitted(numbers) if len(numbers) > 1 else style
        shown, html = [], []
        for number, end in zip(numbers, ENDS, strict=False):
            value = int(number) if isinstance(number, int) else float(number)
            key = self.key(number.path, value)
            text = style.text(value) if len(numbers) > 1 else str(whole)
            shown.append(Shown(key, str(style), text, end, value, line))
            html.append(
                f'<data value="{value!r}" data-key="{tokens.escape(key)}">'
                f"{tokens.escape(text)}</data>"
            )
        markup = arrange(html, style, '<span class="interval">[{}, {}]</span>')
        return Slot(markup, str(whole), tuple(shown[style.interval :]))

    def key(self, path: str, value: object) -> str:
        """The path, numbered where one expression has stood for several values."""
        key, count = path, 1
        while self._values.setdefault(key, value) != value:
            count += 1
            key = f"{path} #{count}"
        return key

    def keep(self, slot: Slot, where: str) -> None:
        """Write down a slot that did reach the page."""
        before, blank, after = where.partition(BLANK)
        for key, form, text, end, value, line in slot.shown:
            self.shown.append(Shown(key, form, text, f"{before}{blank}{end}{after}", value, line))

    def as_text(self, markup: str) -> str:
        """Some HTML as plain text, with its values in place."""
        text = tokens.plain(tokens.MARKERS.sub("", markup))
        return tokens.SLOTS.sub(lambda match: self.slots[int(match[1])].text, text)
