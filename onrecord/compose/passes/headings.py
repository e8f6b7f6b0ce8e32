"""Headings' levels and ids."""

import re
from itertools import count

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.model import Heading
from onrecord.document.html.page import for_contents
from onrecord.document.nodes import Estimate, Formula, Value, ids_of, is_footnote
from onrecord.support import tree
from onrecord.support.tree import Element


def anchor(parsed: ParsedNote) -> tuple[Heading, ...]:
    """Give each heading its level and its id, and list them."""
    headings = parsed.body.find(*tree.HEADINGS)
    taken = {name for element in parsed.body.find() for name in ids_of(element)}
    shift = any(heading.tag == "h1" for heading in headings)  # the title is the page's only h1
    listed = []
    for heading in headings:
        if "id" not in heading.attributes:
            stem = slug_of(_words_for_id(heading)).lstrip("_") or "section"
            names = (f"{stem}-{number}" if number else stem for number in count())
            heading.attributes["id"] = next(name for name in names if name not in taken)
            taken.add(heading.attributes["id"])
        level, name = min(6, int(heading.tag[1]) + shift), heading.attributes["id"]
        listed.append(Heading(level, name, heading.text(is_footnote), for_contents(heading)))
        heading.tag = f"h{level}"
    return tuple(listed)


def slug_of(words: str) -> str:
    """A heading's words as they are spelled in its id."""
    return "-".join(re.sub(r"[^\w\s-]", "", words.lower()).split())


def names(parsed: ParsedNote) -> dict[str, str]:
    """What `@sec-ID` calls each section."""
    named = (heading for heading in parsed.body.find(*tree.HEADINGS) if "id" in heading.attributes)
    return {heading.attributes["id"]: heading.text(is_footnote) for heading in named}


def _is_left_out_of_id(element: Element) -> bool:
    """Whether it is a footnote or a number. A correction of a number must break no link."""
    is_number = isinstance(element, Estimate) or (isinstance(element, Value) and element.is_number)
    return is_number or is_footnote(element)


def _words_for_id(heading: Element) -> str:
    kept = heading.walk(_is_left_out_of_id)
    return "".join(node.tex if isinstance(node, Formula) else node.words for node in kept)
