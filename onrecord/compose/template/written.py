"""Markdown and maths that a script displayed. It is set as prose is, and all of it is a result."""

import re
from collections.abc import Callable
from itertools import groupby

from onrecord.compose.markdown.markup import as_lines
from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.stash import RESERVED, Place, Stash
from onrecord.document import nodes
from onrecord.support import tree
from onrecord.support.faults import UsageError
from onrecord.support.tree import Element, Node, Text

SAFE_TAGS = {
    *nodes.PLAIN_TAGS,
    *"b center dd div dl dt font i ins kbd mark s small span sub sup table td th tr u".split(),
}
KEPT_ATTRIBUTES = ("href", "start", "colspan", "rowspan")
STYLE = re.compile(r"(?:\s*(?:color|font-weight|font-style|text-align):[\w\s#]+;?)+")
NUMBERED = re.compile(r"(\\(?:begin|end)\{(?:equation|align|gather|multline|eqnarray))\}")
FIX = "In the script, display something else, or print it as text."
MakePrinted = Callable[[str, str, tuple[str, ...]], nodes.Printed]


def blocks(
    markdown: str, name: str, sources: tuple[str, ...], printed: MakePrinted
) -> list[Element]:
    """The blocks for some Markdown, with each run of words in them as a Value of this name."""
    stash = Stash("")
    unnumbered = NUMBERED.sub(r"\1*}", RESERVED.sub("\ufffd", markdown))  # as a notebook has them
    parsed = ParsedNote(stash, [], [], as_lines(unnumbered, Place(1)))
    if parsed.spans("maths"):
        from onrecord.compose.passes import maths

        maths.typeset(parsed)
    for fault in stash.faults:
        raise UsageError(f"the Markdown in {name} cannot be set: {fault.cause}", FIX)
    for element in parsed.body.find():
        _make_safe(element, name)
    for element in parsed.body.find("pre"):
        words = "".join(node.words for node in element.walk())
        element.replace(printed(words.strip("\n"), name, sources))
    for node in parsed.body.walk():
        node.place = None  # so that it takes that of the call
        if isinstance(node, Text):
            node.stands_for = None  # nor is a citation in it one of the note's
    _mark_as_results(parsed.body, name, sources)
    return [
        node if tree.is_block(node) else Element("p", {}, node)
        for node in parsed.body.children
        if isinstance(node, Element)
    ]


def _make_safe(element: Element, name: str) -> None:
    if isinstance(element, nodes.Formula):
        return
    if isinstance(element, nodes.Footnote) or element.tag not in SAFE_TAGS:
        what = "a footnote" if isinstance(element, nodes.Footnote) else f"<{element.tag}>"
        raise UsageError(f"the Markdown in {name} has {what}, which cannot be shown", FIX)
    element.attributes = {
        attribute: value
        for attribute, value in element.attributes.items()
        if attribute in KEPT_ATTRIBUTES or (attribute == "style" and STYLE.fullmatch(value))
    }


def _mark_as_results(element: Element, name: str, sources: tuple[str, ...]) -> None:
    children: list[Node] = []
    for is_block, group in groupby(element.children, tree.is_block):
        run = list(group)
        if not is_block and any(isinstance(node, Element) or node.words.strip() for node in run):
            run = [nodes.Value(name=name, sources=sources).holding(*run)]
        for block in run if is_block else ():
            if isinstance(block, Element) and not isinstance(block, nodes.Printed):
                _mark_as_results(block, name, sources)
        children += run
    element.children = element.adopt(children)
