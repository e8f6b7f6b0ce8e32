"""The check that no result was typed by hand."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.model import Alarm
from onrecord.compose.numbers import matching, numerals
from onrecord.compose.passes import callouts
from onrecord.compose.stash import TOKENS
from onrecord.document.nodes import Captioned, Cell, Estimate, Label, Value
from onrecord.support.tree import Element, Node, Text

NOT_PROSE = ("pre", "code", "kbd", "samp", "script", "style", "math")
FIX = (
    "Report it from the script and show it with {{ name }}, as `adopt SLUG` tries to. If it is not "
    'a result, write {{ literal("…") }} or add the phrase to `literals`; if it is someone else\'s, '
    '{{ quoted("…", source="…") }}.'
)
QUOTATION = re.compile(r"“(?:(?!\n\n)[^“”])*”|„(?:(?!\n\n)[^„“])*“|«[^«»\n]*»|‘[^‘\n]*?’(?!\w)")
Found = Iterator[tuple[Node, Alarm]]


class _Results:
    """The numbers among a script's results."""

    def __init__(self, named: dict[str, Any]) -> None:
        self._named, self.single = named, matching.numbers(named)

    @cached_property
    def with_cells(self) -> list[matching.Number]:
        return matching.numbers(self._named, with_cells=True)

    def in_a_quotation(self, typed: matching.Typed) -> list[matching.Number]:
        """Those that a quoted numeral equals. A single digit is in some cell by chance."""
        among = self.with_cells if typed.significant > 1 else self.single
        return [
            number
            for number in among
            if typed.distance(number) < 0.5 and typed.is_surely(number) and typed.is_of(number)
        ]


def check(
    parsed: ParsedNote,
    patterns: Iterable[Element],
    literals: tuple[str, ...],
    named: dict[str, Any],
    warning: bool,
) -> tuple[Alarm, ...]:
    """Report each typed number. `patterns` are typed texts that are not on the page as such."""
    results = _Results(named)
    elements = (parsed.title, parsed.summary, parsed.body, *parsed.descriptions, *patterns)
    found = [alarm for element in elements for alarm in _in_words(element, literals, results)]
    for formula in parsed.spans("maths"):
        text = TOKENS.sub(numerals.HIDDEN, formula.words)
        found += [(formula, alarm) for _, alarm in _alarms(text, literals, results, None)]
    _report(parsed, found, warning)
    return tuple(alarm._replace(line=parsed.line(node)) for node, alarm in found)


def _report(parsed: ParsedNote, found: list[tuple[Node, Alarm]], warning: bool) -> None:
    """Make faults of alarms. A typed table gets one, and the long advice is given once."""
    tables: set[Element] = set()
    hint, reported = FIX, set[tuple[int, str]]()
    for node, alarm in sorted(found, key=lambda pair: parsed.line(pair[0])):
        table = next((above for above in node.ancestors() if above.tag == "table"), None)
        if table in tables or (place := (parsed.line(node), alarm.quote)) in reported:
            continue
        reported.add(place)
        if table:
            tables.add(table)
            fix = "Report it from the script and show it with table(…), or use `adopt SLUG`."
            parsed.fault(node, f'a typed number, in a typed table: "{alarm.quote}"', fix, warning)
        elif alarm.written:
            fix = f"Write {alarm.written}, or if that is chance, add the phrase to `literals`."
            parsed.fault(node, f'a typed number that is a result: "{alarm.quote}"', fix, warning)
        else:
            parsed.fault(node, f'a typed number: "{alarm.quote}"', hint, warning)
            hint = ""


def _in_words(element: Element, literals: tuple[str, ...], results: _Results) -> Found:
    nodes, pieces = zip(*_masked(element), strict=True)
    ends = list(accumulate(map(len, pieces)))
    text = "".join(pieces)
    edges = [edge for found in QUOTATION.finditer(text) for edge in found.span()]

    def is_quoted(start: int) -> bool:
        is_set_off = any(map(callouts.is_quotation, nodes[bisect(ends, start)].ancestors()))
        return is_set_off or bisect(edges, start) % 2 == 1

    for start, alarm in _alarms(text, literals, results, is_quoted):
        yield nodes[bisect(ends, start)], alarm


def _alarms(
    text: str, literals: tuple[str, ...], results: _Results, is_quoted: Callable[[int], bool] | None
) -> Iterator[tuple[int, Alarm]]:
    """`is_quoted` says whether a place is in a quotation. Maths has none."""
    text = numerals.without(text, literals)
    plain = set(numerals.find(text)) if is_quoted else set()
    for start, end in sorted(
        {*plain, *(numerals.could_be_results(text) if results.single else ())}
    ):
        typed = matching.read(text, start, end)
        same = list(filter(typed.is_of, results.single)) if typed and typed.significant > 1 else []
        exact = list(filter(typed.is_surely, same)) if typed else []
        is_alarm = (start, end) in plain
        if is_alarm and is_quoted and is_quoted(start):
            exact = exact or (results.in_a_quotation(typed) if typed else [])
            is_alarm, same = bool(same), same or exact
        if is_alarm or exact:
            written = typed.written((exact or same)[0]) if typed and same else ""
            phrase = numerals.phrase(text, start, end)
            yield start, Alarm(numerals.quote(text, start, end), phrase, typed, written)


def _masked(element: Element) -> list[tuple[Node, str]]:
    """Each node with its typed words, or with a mask for what was not typed as prose."""
    found: list[tuple[Node, str]] = [(element, "\n\n" if element.words else "")]
    is_styled = isinstance(element, Captioned) and element.kind == "styled"
    for node in element.children[:1] if is_styled else element.children:  # its caption is first
        if isinstance(node, Text):
            found.append((node, numerals.HIDDEN if node.stands_for else node.words))
        elif isinstance(node, Value) and node.is_in_words:
            found.append((node, numerals.COMPUTED_WORD))
        elif isinstance(node, Value | Estimate | Label):
            found.append((node, numerals.HIDDEN))
        elif isinstance(node, Element):
            is_hidden = node.tag in NOT_PROSE or (isinstance(node, Cell) and node.unrounded)
            mask = ("\n\n" if node.words else "") + numerals.HIDDEN
            found += [(node, mask)] if is_hidden else _masked(node)
    return found
