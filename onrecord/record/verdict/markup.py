"""What a script's HTML shows besides its words: marks, links, pictures, drawings and colours."""

import re
from collections.abc import Callable, Iterator

from onrecord.document import nodes, wording
from onrecord.record.verdict import numbers
from onrecord.support import tree
from onrecord.support.tree import Element

EMPHASIS = ("b", "strong", "i", "em", "mark", "u", "s", "del", "ins")
# A drawing's ids start with the id of its table, which changes with the table's number.
ID_PREFIX = re.compile(r"(?<=#)[\w-]+-(?=d\d)")
STANDS_OUT = re.compile("color|background|font-")
Extra = tuple[str, str]  # what a notice calls it, and all that it shows
Look = tuple[str, ...]


def extras(element: Element | None, skip: Callable[[Element], bool] | None = None) -> list[Extra]:
    """All that an element shows and its words do not say, in order."""
    return list(_extras(element, skip)) if element else []


def _extras(element: Element, skip: Callable[[Element], bool] | None) -> Iterator[Extra]:
    given = element.attributes
    if element.tag in (*wording.DRAWINGS, "input"):
        yield "a picture" if element.tag == "img" else "a drawing", _spelled(element)
        return
    if isinstance(element, nodes.Mark):
        yield "a footnote mark", element.text()
    if "href" in given:
        yield "a link", given["href"]
    if "title" in given:
        yield "a tooltip", " ".join(given["title"].split())
    if "style" in given and not isinstance(element, nodes.Cell) and _is_a_bar(element):
        yield "a drawing", numbers.steady(given["style"])
    for child in element.children:
        if isinstance(child, Element) and not (skip and skip(child)):
            yield from _extras(child, skip)


def _is_a_bar(element: Element) -> bool:
    """Whether a box may say something by its size or its colour alone."""
    style = element.attributes["style"]
    return not element.text() or ("background" in style and bool(re.search("width|height", style)))


def _spelled(drawing: Element) -> str:
    parts = []
    for element in (drawing, *drawing.find()):
        given = sorted(pair for pair in element.attributes.items() if pair[0] != "id")
        parts.append(f"{element.tag} {given} {len(element.find())} {element.text()}")
    return numbers.steady(ID_PREFIX.sub("", "\n".join(parts)))


def what_differs(olds: list[Extra], news: list[Extra]) -> list[str]:
    """What to call each kind of extra that is not as it was."""
    kinds = dict.fromkeys(kind for kind, _ in (*olds, *news)) if olds != news else {}
    return [
        kind
        for kind in kinds
        if [extra for extra in olds if extra[0] == kind] != [new for new in news if new[0] == kind]
    ]


def look(cell: nodes.Cell | None) -> Look:
    """How a cell stands out: by its own style, and by that of what it holds."""
    parts = (cell, *cell.find()) if cell else ()
    styles = (part.attributes.get("style", "").split(";") for part in parts)
    tags = (part.tag for part in parts if part.tag in EMPHASIS)
    return tuple(filter(None, (*(declared for style in styles for declared in style), *tags)))


def is_only_fuller(old: nodes.Cell | None, new: nodes.Cell | None, has_new_data: bool) -> bool:
    """Whether a cell's look has only gained what an early record may have left out.

    With new data, it may be that which makes a plain cell stand out.
    """
    was, now = (
        bool(cell and STANDS_OUT.search(cell.attributes.get("style", ""))) for cell in (old, new)
    )
    return {*look(old)} <= {*look(new)} and not (has_new_data and now and not was)


def setting(frame: Element, skip: Callable[[Element], bool]) -> list[tuple[str, str, int]]:
    """How some words are set: each element's tag and attributes, and how many words precede it."""
    found, count = [], 0
    for node in frame.walk(lambda element: skip(element) or element.tag in wording.DRAWINGS):
        if not isinstance(node, Element):
            count += len(node.words.split())
        elif node.tag != "table":
            given = sorted(pair for pair in node.attributes.items() if pair[0] != "id")
            tag = "heading" if node.tag in tree.HEADINGS else node.tag  # the note sets its level
            found.append((f"{tag} {len(node.text().split())}", numbers.steady(str(given)), count))
    return found
