"""The check that no result was typed by hand."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate

from onrecord.compose.markdown.parsed import Document
from onrecord.compose.model import Alarm, Value
from onrecord.compose.numbers import matching, numerals
from onrecord.compose.stash import TOKENS
from onrecord.support.tree import Element, Node, Text

NOT_PROSE = ("pre", "code", "kbd", "samp", "script", "style", "math")
FIX = (
    "Report it from the script and show it with {{ name }}, as `adopt SLUG` tries to. If it is not "
    'a result, write {{ literal("…") }} or add the phrase to `literals`; if it is someone else\'s, '
    '{{ quoted("…", source="…") }}.'
)
Found = Iterator[tuple[Node, Alarm]]


def check(
    document: Document,
    patterns: Iterable[Element],
    literals: tuple[str, ...],
    results: list[matching.Number],
    warning: bool,
) -> tuple[Alarm, ...]:
    """`patterns` are typed texts that are not on the page as such."""
    described = [each for each in document.in_attributes if each.tag in ("alt", "title")]
    elements = (document.title, document.summary, document.body, *described, *patterns)
    found = [alarm for each in elements for alarm in _in_words(each, literals, results)]
    for formula in document.spans("maths"):
        text = TOKENS.sub(numerals.HIDDEN, formula.words)
        found += [(formula, alarm) for _, alarm in _alarms(text, literals, results, in_maths=True)]
    _report(document, found, warning)
    return tuple(alarm._replace(line=document.line(node)) for node, alarm in found)


def _report(document: Document, found: list[tuple[Node, Alarm]], warning: bool) -> None:
    """A typed table gets one fault, and the long advice is given once."""
    tables: set[Element] = set()
    hint, told = FIX, set[tuple[int, str]]()
    for node, alarm in sorted(found, key=lambda each: document.line(each[0])):
        table = next((each for each in node.ancestors() if each.tag == "table"), None)
        if table in tables or (place := (document.line(node), alarm.quote)) in told:
            continue
        told.add(place)
        if table:
            tables.add(table)
            fix = "Report it from the script and show it with table(…), or use `adopt SLUG`."
            document.fault(node, f'a typed number, in a typed table: "{alarm.quote}"', fix, warning)
        elif alarm.written:
            fix = f"Write {alarm.written}, or if that is chance, add the phrase to `literals`."
            document.fault(node, f'a typed number that is a result: "{alarm.quote}"', fix, warning)
        else:
            document.fault(node, f'a typed number: "{alarm.quote}"', hint, warning)
            hint = ""


def _in_words(element: Element, literals: tuple[str, ...], results: list[matching.Number]) -> Found:
    nodes = element.walk()
    codes = (each for each in nodes if isinstance(each, Element) and each.tag in NOT_PROSE)
    hidden = {id(node) for each in codes for node in each.walk()}
    pieces = [numerals.HIDDEN if id(node) in hidden else _masked(node) for node in nodes]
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


def _masked(node: Node) -> str:
    if not isinstance(node, Text):
        return "\n\n" if node.words else ""
    if isinstance(node.stands_for, Value) and node.stands_for.kind == "words":
        return numerals.COMPUTED_WORD
    return numerals.HIDDEN if node.stands_for else node.words
