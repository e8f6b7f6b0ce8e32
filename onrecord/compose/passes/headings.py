"""Headings' levels and ids."""

import re
from html import escape
from itertools import count

from onrecord.compose.markdown.parsed import Document
from onrecord.compose.model import Heading, Value
from onrecord.compose.passes.footnotes import is_footnote
from onrecord.compose.stash import TOKENS
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text


def anchor(document: Document) -> tuple[Heading, ...]:
    """Give each heading its level, its id and its link, and list them."""
    headings = document.body.find(*tree.HEADINGS)
    taken = {each.attributes.get("id") for each in document.body.find()}
    shift = any(each.tag == "h1" for each in headings)  # the title is the page's only h1
    listed = []
    for heading in headings:
        if "id" not in heading.attributes:
            words = "".join(map(_lasting, heading.walk(is_footnote)))
            stem = slug_of(words).lstrip("_") or "section"
            names = (f"{stem}-{number}" if number else stem for number in count())
            heading.attributes["id"] = next(name for name in names if name not in taken)
            taken.add(heading.attributes["id"])
        level, name = min(6, int(heading.tag[1]) + shift), heading.attributes["id"]
        listed.append(Heading(level, name, heading.text(is_footnote), _listed(heading)))
        link = {"class": "anchor", "href": f"#{name}", "aria-label": "Link to this section"}
        heading.tag = f"h{level}"
        heading.append(Element("a", link))
    return tuple(listed)


def slug_of(words: str) -> str:
    """A heading's words as they are spelled in its id."""
    return "-".join(re.sub(r"[^\w\s-]", "", words.lower()).split())


def names(document: Document) -> dict[str, str]:
    """What `@sec-ID` calls each section."""
    named = (each for each in document.body.find(*tree.HEADINGS) if "id" in each.attributes)
    return {each.attributes["id"]: each.text(is_footnote) for each in named}


def _listed(heading: Element) -> str:
    """Its words and its maths, for the contents."""
    texts = (each for each in heading.walk(is_footnote) if isinstance(each, Text))
    pieces = (each.html or "" if _is_maths(each) else escape(each.words) for each in texts)
    return "".join(pieces).strip()


def _is_maths(node: Node) -> bool:
    return getattr(getattr(node, "stands_for", None), "kind", "") == "maths"


def _lasting(node: Node) -> str:
    """A number stays out of an id, so that a correction breaks no link."""
    value = getattr(node, "stands_for", None)
    is_number = isinstance(value, Value) and value.kind in ("number", "words")
    typed = TOKENS.sub("", value.source) if value and _is_maths(node) else node.words
    return "" if is_number else typed
