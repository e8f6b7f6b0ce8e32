"""The functions that a note may call. Each is first given the Expression of its first argument."""

import re
from typing import Any

from onrecord.compose.stash import RESERVED
from onrecord.compose.stashed import Exhibit, Literal, Shown
from onrecord.compose.template import cells, tables, transcripts
from onrecord.compose.template.expressions import Expression
from onrecord.compose.template.ledger import Ledger
from onrecord.compose.template.values import IT, Markdown, Typed
from onrecord.document import nodes
from onrecord.results.model import FigureResult, Styled
from onrecord.support.faults import UsageError


class Functions:
    """What a note calls to show things. Each gives a token.

    docs/writing.md and docs/cells.md describe their arguments.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.stash = ledger, ledger.stash

    def table(
        self,
        expression: Expression,
        data: Any,
        id: str = "",
        caption: Any = "",
        *more: Any,
        **options: Any,
    ) -> str:
        """Show a result as a numbered table."""
        if isinstance(data, Styled):
            if more or options:
                raise UsageError(
                    "this table is laid out already", "Give it only an id and a caption."
                )
            return self._exhibit(
                expression, Exhibit(self._drawn(expression, data), "tbl", id, caption)
            )
        try:
            layout = tables.lay_out(self.ledger, expression, data, *more, **options)
            frame = nodes.Captioned(
                kind="table", name=expression.name, sources=self.ledger.sources(expression)
            )
            return self._exhibit(expression, Exhibit(frame, "tbl", id, caption, layout=layout))
        except UsageError as error:
            self.stash.fault(
                expression.line, error.cause.replace(IT, f"a cell of {expression.name}"), error.fix
            )
            return Markdown()

    def figure(
        self, expression: Expression, chart: Any, id: str = "", caption: Any = "", alt: Any = ""
    ) -> str:
        """Show a result as a numbered figure."""
        if not isinstance(chart, FigureResult):
            str(chart)  # an unknown name says so here
            raise UsageError("figure() needs a figure", "Give it a figure that the script reports.")
        return self._exhibit(
            expression, Exhibit(self._drawn(expression, chart), "fig", id, caption, alt)
        )

    def _drawn(self, expression: Expression, result: FigureResult | Styled) -> nodes.Result:
        return cells.node_of(result, expression.name, self.ledger.sources(expression))

    def code(self, expression: Expression, name: str = "", fold: bool = False) -> str:
        """Show a cell's source, or the whole script's."""
        return self._token(cells.code(self.ledger.script, str(name), bool(fold)))

    def output(
        self, expression: Expression, name: str, id: str = "", caption: Any = "", alt: Any = ""
    ) -> str:
        """Show what a cell showed."""
        shown = cells.output(self.ledger.script, str(name), str(id), caption, alt)
        return Markdown("".join(self._exhibit(expression, exhibit) for exhibit in shown))

    def transcript(self, expression: Expression, said: Any) -> str:
        """Show what a model said."""
        made = transcripts.of(said, expression.name, self.ledger.sources(expression))
        for result in made.all(nodes.Result):
            result.loop = self.ledger.loop
        return self._exhibit(expression, Exhibit(made))

    def corrections(self, expression: Expression) -> str:
        """Mark the place for the note's notices."""
        return self._exhibit(expression, Exhibit(nodes.Notices()))

    def _exhibit(self, expression: Expression, exhibit: Exhibit) -> str:
        name = str(exhibit.id).removeprefix(f"{exhibit.kind}-")
        if RESERVED.search(name) or not re.fullmatch(r"(\w+(-\w+)*)?", name):
            raise UsageError(f"'{name}' cannot be an id", "Use letters, digits and hyphens.")
        typed = expression._replace(sources=frozenset())
        caption, alt = (
            self.ledger.show(words, typed if isinstance(words, Typed) or not words else expression)
            for words in (exhibit.caption, exhibit.alt)
        )
        if isinstance(exhibit.node, nodes.Result):
            exhibit.node.loop = self.ledger.loop
        return self._token(exhibit._replace(id=name, caption=caption, alt=alt))

    def literal(self, expression: Expression, text: Any) -> Any:
        """Show typed text whose numbers are no results."""
        if isinstance(text, Markdown) or (
            self.ledger.sources(expression) and not isinstance(text, Typed)
        ):
            return text
        return self._token(Literal(str(text)))

    def quoted(self, expression: Expression, text: Any, source: str = "") -> str:
        """Show somebody else's figure, with its source."""
        if (self.ledger.sources(expression) and not isinstance(text, Typed)) or not str(
            source
        ).strip():
            fix = 'Write quoted("+3.47", source="who, and where").'
            raise UsageError("quoted() takes a typed figure and its source", fix)
        quotation = nodes.Quotation(name=f'quoted "{text}"', credit=str(source))
        return self._token(Shown(quotation.holding(str(text)), str(text)))

    def _token(self, thing: object) -> str:
        return Markdown(self.stash.token(thing))
