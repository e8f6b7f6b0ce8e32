"""Headings' levels and ids."""

import re
from itertools import count

from onrecord.compose.document.footnotes import is_footnote
from onrecord.compose.document.parsed import Document
from onrecord.compose.model import Heading, Value
from onrecord.support import tree
from onrecord.support.tree import Element, Node


def anchor(document: Document) -> tuple[Heading, ...]:
    headings = document.body.find(*tree.HEADINGS)
    taken = {each.attributes.get("id") for each in document.body.find()}
    shift = any(each.tag == "h1" for each in headings)  # the title is the page's only h1
    listed = []
    for heading in headings:
        if "id" not in heading.attributes:
            words = "".join(map(_lasting, heading.walk(is_footnote))).lower()
            stem = "-".join(re.sub(r"[^\w\s-]", "", words).split()).lstrip("_") or "section"
            names = (f"{stem}-{number}" if number else stem for number in count())
            heading.attributes["id"] = next(name for name in names if name not in taken)
            taken.add(heading.attributes["id"])
        level, name = min(6, int(heading.tag[1]) + shift), heading.attributes["id"]
        listed.append(Heading(level, name, heading.text(is_footnote)))
        link = {"class": "anchor", "href": f"#{name}", "aria-label": "Link to this section"}
        heading.tag = f"h{level}"
        heading.append(Element("a", link))
    return tuple(listed)


def _lasting(node: Node) -> str:
    """A number stays out of an id, so that a correction breaks no link."""
    value = getattr(node, "stands_for", None)
    is_number = isinstance(value, Value) and value.kind in ("number", "words")
    return "" if is_number else node.words
