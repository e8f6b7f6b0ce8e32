"""The check that no result was typed by hand."""

from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate

from onrecord.compose.document import numerals
from onrecord.compose.document.parsed import Document
from onrecord.compose.model import Value
from onrecord.support.tree import Element, Node, Text

NOT_PROSE = ("pre", "code", "kbd", "samp", "script", "style", "math")
FIX = (
    "Report it from the script and show it with {{ name }}. If it is not a result, write "
    '{{ literal("…") }} or add the phrase to `literals`; if it is someone else\'s, '
    '{{ quoted("…", source="…") }}.'
)


def check(
    document: Document,
    patterns: Iterable[Element],
    literals: tuple[str, ...],
    warning: bool,
) -> None:
    """`patterns` are typed texts that are not on the page as such."""
    described = [each for each in document.in_attributes if each.tag in ("alt", "title")]
    for element in (document.title, document.summary, document.body, *described, *patterns):
        hidden = {id(node) for each in element.find(*NOT_PROSE) for node in each.walk()}
        nodes = element.walk()
        pieces = [numerals.HIDDEN if id(node) in hidden else _masked(node) for node in nodes]
        text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
        for start, end in numerals.find(text, literals):
            cause = f'a typed number: "{numerals.quote(text, start, end)}"'
            document.fault(nodes[bisect(ends, start)], cause, FIX, warning)


def _masked(node: Node) -> str:
    if not isinstance(node, Text):
        return "\n\n" if node.words else ""
    if isinstance(node.stands_for, Value) and node.stands_for.kind == "words":
        return numerals.COMPUTED_WORD
    return numerals.HIDDEN if node.stands_for else node.words
