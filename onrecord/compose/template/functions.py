"""The functions that a note may call. Each is given the line of its call first."""

import re
from html import escape
from typing import Any

from onrecord.compose.model import QUOTED, Exhibit, Shown, Value
from onrecord.compose.stash import RESERVED
from onrecord.compose.template import tables
from onrecord.compose.template.ledger import Ledger
from onrecord.compose.template.naming import is_result
from onrecord.compose.template.values import Figure, quote
from onrecord.support.faults import UsageError


class Functions:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.stash = ledger, ledger.stash

    def table(
        self, line: int, data: Any, id: str = "", caption: Any = "", *more: Any, **options: Any
    ) -> str:
        try:
            grid = tables.lay_out(self.ledger, line, data, *more, **options)
            return self._exhibit(line, Exhibit("tbl", id, caption, grid))
        except UsageError as error:
            self.stash.fault(line, error.cause, error.fix)
            return ""

    def figure(self, line: int, chart: Any, id: str = "", caption: Any = "", alt: Any = "") -> str:
        if not isinstance(chart, Figure):
            str(chart)  # an unknown name says so here
            fix = "Give it a matplotlib Figure that the script reports."
            raise UsageError("figure() needs a figure", fix)
        return self._exhibit(line, Exhibit("fig", id, caption, chart.svg, alt))

    def corrections(self, line: int) -> str:
        return self._exhibit(line, Exhibit("notices"))

    def _exhibit(self, line: int, exhibit: Exhibit) -> str:
        name = str(exhibit.id).removeprefix(f"{exhibit.kind}-")
        if RESERVED.search(name) or not re.fullmatch(r"(\w+(-\w+)*)?", name):
            raise UsageError(f"'{name}' cannot be an id", "Use letters, digits and hyphens.")
        caption, alt = (self.ledger.show(each, line) for each in (exhibit.caption, exhibit.alt))
        return self.stash.token(exhibit._replace(id=name, caption=caption, alt=alt))

    def literal(self, line: int, text: Any) -> Any:
        if is_result(text) or RESERVED.search(str(text)):  # or already a token
            return text
        return self.stash.token(Value(escape(str(text)), str(text)))

    def quoted(self, line: int, text: Any, source: str = "") -> str:
        if is_result(text) or not str(source).strip():
            fix = 'Write quoted("+3.47", source="who, and where").'
            raise UsageError("quoted() takes a typed figure and its source", fix)
        text, key = str(text), f"quoted {quote(str(text))}"
        html = (
            f'<span class="quoted" title="Quoted from {escape(source)}" '
            f'data-key="{escape(key)}">{escape(text)}</span>'
        )
        return self.stash.token(
            Value(html, text, (Shown(key, QUOTED, text, "", str(source), line),))
        )
