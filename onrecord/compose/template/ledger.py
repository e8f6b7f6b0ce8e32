"""The one place through which everything that a note prints passes.

It formats a result, and marks it with its name and where it came from.
"""

import datetime
import re
from collections.abc import Collection
from typing import Any

from jinja2 import Undefined

from onrecord.compose.markdown.lines import LEAVE
from onrecord.compose.numbers.formats import Style
from onrecord.compose.stash import MARK, RESERVED, Stash
from onrecord.compose.stashed import Region, Shown
from onrecord.compose.template.expressions import ANY_NOTE, CAPTURED, Expression
from onrecord.compose.template.results import TableView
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
    is_number,
    parts,
)
from onrecord.document import nodes
from onrecord.results.model import FigureResult, Script, Styled
from onrecord.support.faults import UsageError

NOT_PROSE: dict[type, str] = {
    TableView: "Show it with table(…), or name a row and a column.",
    Styled: "Show it with table(…).",
    FigureResult: "Show it with figure(…).",
    list: 'Loop over it, or use | join(", ").',
    dict: "Name one of its fields.",
}
UNFORMATTED = Style()
FORMATS = re.compile(r'" % |\bformat\(|\| string')


class Ledger:
    """Formats the results that one page prints, and tags each with its source."""

    def __init__(self, stash: Stash) -> None:
        self.stash = stash
        self.script: Script | None = None
        self.results: Collection[str] = ()
        self.last_quoted = ""  # SLUG/NAME of the latest result of another note to be read
        self.branches: set[str] = set()  # the conditions that held
        self._loops: list[str] = []  # what those that are running go over
        self._operands: dict[str, Any] = {}

    def sources(self, expression: Expression) -> tuple[str, ...]:
        """The results that an expression comes from. With none, it is typed."""
        found = {name for name in expression.sources if name in self.results or "/" in name}
        if ANY_NOTE in expression.sources:
            found.add(self.last_quoted or ANY_NOTE)
        return tuple(sorted(found))

    def show(self, value: Any, expression: Expression) -> str:
        """Markdown for a value: the author's own text as it is, and a token for a result."""
        try:
            if isinstance(value, Undefined):
                value._fail_with_undefined_error()
            if isinstance(value, Prose):
                return self._show_pieces(value, expression)
            sources = self.sources(expression)
            if isinstance(value, Markdown) and sources and not RESERVED.search(value):
                value = as_typed(
                    str(value)
                )  # one of several macros or blocks, with no result in it
            if isinstance(value, Markdown) or (
                CAPTURED in expression.sources and type(value) is str and RESERVED.search(value)
            ):
                return value
            if isinstance(value, Typed) and isinstance(value, str) and sources:  # data picked it
                start = self._enter(nodes.Value(name=expression.name, sources=sources))
                return start + value + self.leave()
            if isinstance(value, str | int | float) and (isinstance(value, Typed) or not sources):
                return str(value)
            return self._token(self.value(value, expression.name, sources))
        except UsageError as error:
            self.stash.fault(expression.line, error.cause.replace(IT, expression.name), error.fix)
            return ""

    def _show_pieces(self, prose: Prose, expression: Expression) -> str:
        """Markdown for text that was put together from pieces, each shown as a value of its own.

        What `join` puts together is like a loop: the data decides how many pieces there are.
        """
        is_joined = not prose.pieces or any(own is None for _, own in prose.pieces)
        if is_joined:
            self.start_loop(expression)
            self.turn(expression, has_any=bool(prose.pieces), is_wrapped=False)
        text = "".join(self.show(piece, own or expression) for piece, own in prose.pieces)
        if is_joined:
            self.end_loop()
        return text

    @property
    def loop(self) -> str:
        """What the running loops go over, as a result's `loop` has it."""
        return " > ".join(self._loops)

    def _token(self, shown: Shown) -> str:
        for value in (shown.node, *shown.node.find()) if self._loops else ():
            if isinstance(value, nodes.Result):
                value.loop = self.loop
        return self.stash.token(shown)

    def value(
        self, value: Any, name: str, sources: tuple[str, ...] = (), style: Style = UNFORMATTED
    ) -> Shown:
        """Make the node for one result, under this name."""
        if isinstance(value, Rounded):
            value = value.shown
        elif is_number(value) or isinstance(value, Estimate):
            value = Formatted(value, style)
        if isinstance(value, Formatted):
            return Shown(_number(value, name, sources), str(value))
        if value is None or (FORMATS.search(name) and re.search(r"\b(nan|inf)\b", str(value))):
            raise UsageError(f"{IT} is {value}", "Make the script report a value.")
        if isinstance(value, str | bool | datetime.date):
            return Shown(nodes.Value(name=name, sources=sources).holding(str(value)), str(value))
        fixes = (fix for kind, fix in NOT_PROSE.items() if isinstance(value, kind))
        raise UsageError(
            f"{IT} is not one value, so prose cannot show it", next(fixes, "Show a result or text.")
        )

    def rank(self, number: int, expression: Expression) -> str:
        """Keep a list item's number beside it, unseen, since the browser draws that."""
        rank = nodes.Rank(name=expression.name, is_number=True, exact=number)
        return self._token(Shown(rank, "")) if self.sources(expression) else ""

    def _enter(self, wrapper: nodes.Result | None) -> str:
        if wrapper:
            wrapper.loop = self.loop
        return self.stash.token(Region(wrapper), MARK)

    def leave(self, _: object = None) -> str:
        """End the words of the latest claim or `if`."""
        return self.stash.token(LEAVE, MARK)

    def start_loop(self, expression: Expression) -> str:
        """Note that a loop over this has begun."""
        self._loops.append(expression.name)
        return ""

    def end_loop(self, _: object = None) -> str:
        """Note that the innermost loop has ended."""
        self._loops.pop()
        return ""

    def turn(self, expression: Expression, has_any: bool, is_wrapped: bool) -> str:
        """Note a turn of a loop, or that it has none. Both are conditions, as an `if`'s are."""
        name = f"for {self.loop}" if has_any else f"not (for {self.loop})"
        if is_wrapped:
            return self.branch(expression._replace(name=name), True)
        if self.sources(expression):
            self.branches.add(name)
        return ""

    def branch(self, expression: Expression, prints: bool) -> str:
        """Start the words that an `if` lets through. `prints` is whether either branch has any."""
        if not (sources := self.sources(expression)):
            return self._enter(None)
        if prints:
            self.branches.add(expression.name)
        return self._enter(nodes.Branch(name=expression.name, sources=sources))

    def tap(self, value: Any, name: str) -> Any:
        """Note an operand, so that a false claim can show its values."""
        self._operands[name] = value
        return value

    def claim(self, test: Any, expression: Expression, words: str) -> str:
        """Start a claim's words. One that does not hold is a fault."""
        operands, self._operands = self._operands, {}
        shown = (
            f"where {name} = {value}"
            for name, value in operands.items()
            if isinstance(value, str | int | float | Estimate)
        )
        detail = "\n".join([f"claim: {expression.name}", *shown])
        if isinstance(test, Undefined):
            test._fail_with_undefined_error()
        if not (sources := self.sources(expression)):
            raise UsageError(f'the claim "{words}" uses no result', "Test a result of the script.")
        if any(is_missing(operand) and operand != operand for operand in operands.values()):
            cause = f'the claim "{words}" rests on a NaN'
            self.stash.fault(expression.line, cause, "Make the script report a number.", detail)
        elif not test:
            fix = "Change the words and the expression so that both say what the data shows."
            self.stash.fault(expression.line, f'the claim "{words}" is false', fix, detail)
        return self._enter(nodes.Claim(name=expression.name, sources=sources))


def _number(value: Formatted, name: str, sources: tuple[str, ...]) -> nodes.Construct:
    """The node for a number, or for an estimate with its interval."""
    ends = (".value", ".low", ".high") if isinstance(value.source, Estimate) else ("",)
    middle, *interval = (
        nodes.Value(
            name=name + end,
            sources=sources,
            is_number=True,
            exact=number + 0,
            format=value.style.spelled if value.is_asked else "",
            is_in_words=value.style.words,
        ).holding(text)
        for end, text, number in zip(ends, value.texts, parts(value.source), strict=True)
    )
    if not interval:
        return middle
    brackets = nodes.Interval().holding("[", interval[0], ", ", interval[1], "]")
    return nodes.Estimate().holding(*(() if value.style.interval else (middle, " ")), brackets)
