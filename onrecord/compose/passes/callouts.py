"""Callouts, as GitHub writes them: a quotation that starts with [!NOTE]."""

import re

from onrecord.compose.markdown.parsed import Document
from onrecord.support.tree import Element, Text

KINDS = ("note", "tip", "important", "warning", "caution")
SIGN = re.compile(r"\[!(\w+)\] *")


def mark(document: Document) -> None:
    """Any words after the sign on its line are the title."""
    for quote in document.body.find("blockquote"):
        first = next((each for each in quote.children if isinstance(each, Element)), None)
        start = first.children[0] if first and first.tag == "p" and first.children else None
        if not (first and isinstance(start, Text) and (sign := SIGN.match(start.words))):
            continue
        if (kind := sign[1].lower()) not in KINDS:
            fix = f"Use one of {', '.join(f'[!{each.upper()}]' for each in KINDS)}."
            document.fault(start, f"there is no callout {sign[0].strip()}", fix)
        start.words = start.words[sign.end() :]
        _part_title(first, default=kind.capitalize())
        quote.tag, quote.attributes = "div", {"class": f"callout {kind}", "role": "note"}


def _part_title(paragraph: Element, default: str) -> None:
    """Make a paragraph's first line a title above the rest."""
    nodes = paragraph.children
    end = next((n for n, each in enumerate(nodes, 1) if each.words.endswith("\n")), len(nodes))
    title = Element("p", {"class": "title"}, *nodes[:end])
    if not title.text():
        title.append(default)
    paragraph.children = nodes[end:]
    paragraph.replace(title, *([paragraph] if paragraph.children else []))
