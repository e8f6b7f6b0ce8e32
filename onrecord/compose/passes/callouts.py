"""Callouts, as GitHub writes them: a quotation that starts with [!NOTE]."""

import re

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.document.nodes import Callout
from onrecord.support.tree import Element, Text

KINDS = ("note", "tip", "important", "warning", "caution")
SIGN = re.compile(r"\[!(\w+)\] *")


def is_quotation(element: Element) -> bool:
    """Whether an element is a quotation that is set off, and is not to become a callout."""
    return element.tag == "blockquote" and not SIGN.match(element.text())


def mark(parsed: ParsedNote) -> None:
    """Make a Callout of each quotation that starts with a sign such as [!NOTE].

    Any words after the sign on its line are its title.
    """
    for quote in parsed.body.find("blockquote"):
        first = next((node for node in quote.children if isinstance(node, Element)), None)
        start = first.children[0] if first and first.tag == "p" and first.children else None
        if not (first and isinstance(start, Text) and (sign := SIGN.match(start.words))):
            continue
        if (kind := sign[1].lower()) not in KINDS:
            fix = f"Use one of {', '.join(f'[!{known.upper()}]' for known in KINDS)}."
            parsed.fault(start, f"there is no callout {sign[0].strip()}", fix)
        start.words = start.words[sign.end() :]
        title = _split_off_title(first, default=kind.capitalize())
        quote.replace(Callout(kind=kind).holding(*quote.children[quote.children.index(title) :]))


def _split_off_title(paragraph: Element, default: str) -> Element:
    """Make a paragraph's first line a title above the rest."""
    nodes = paragraph.children
    end = next((n for n, node in enumerate(nodes, 1) if node.words.endswith("\n")), len(nodes))
    title = Element("p", {}, *nodes[:end])
    if not title.text():
        title.append(default)
    paragraph.children = nodes[end:]
    paragraph.replace(title, *([paragraph] if paragraph.children else []))
    return title
