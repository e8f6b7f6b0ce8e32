"""The check that no result was typed by hand."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.model import Alarm
from onrecord.compose.numbers import matching, numerals
from onrecord.compose.stash import TOKENS
from onrecord.document.nodes import Captioned, Cell, Estimate, Label, Value
from onrecord.support.tree import Element, Node, Text

NOT_PROSE = ("pre", "code", "kbd", "samp", "script", "style", "math")
FIX = (
    "Report it from the script and show it with {{ name }}, as `adopt SLUG` tries to. If it is not "
    'a result, write {{ literal("…") }} or add the phrase to `literals`; if it is someone else\'s, '
    '{{ quoted("…", source="…") }}.'
)
Found = Iterator[tuple[Node, Alarm]]


def check(
    parsed: ParsedNote,
    patterns: Iterable[Element],
    literals: tuple[str, ...],
    results: list[matching.Number],
    warning: bool,
) -> tuple[Alarm, ...]:
    """Report each typed number. `patterns` are typed texts that are not on the page as such."""
    elements = (parsed.title, parsed.summary, parsed.body, *parsed.descriptions, *patterns)
    found = [alarm for element in elements for alarm in _in_words(element, literals, results)]
    for formula in parsed.spans("maths"):
        text = TOKENS.sub(numerals.HIDDEN, formula.words)
        found += [(formula, alarm) for _, alarm in _alarms(text, literals, results, in_maths=True)]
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


def _in_words(element: Element, literals: tuple[str, ...], results: list[matching.Number]) -> Found:
    nodes, pieces = zip(*_masked(element), strict=True)
    ends = list(accumulate(map(len, pieces)))
    for start, alarm in _alarms("".join(pieces), literals, results):
        yield nodes[bisect(ends, start)], alarm


def _alarms(
    text: str, literals: tuple[str, ...], results: list[matching.Number], in_maths: bool = False
) -> Iterator[tuple[int, Alarm]]:
    text = numerals.without(text, literals)
    plain = set() if in_maths else set(numerals.find(text))
    for start, end in sorted({*plain, *(numerals.could_be_results(text) if results else ())}):
        typed = matching.read(text, start, end)
        same = list(filter(typed.is_of, results)) if typed and typed.significant > 1 else []
        exact = list(filter(typed.is_surely, same)) if typed else []
        if (start, end) in plain or exact:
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
