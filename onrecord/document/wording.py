"""What a cell says, as one line of text that cannot be taken for another number."""

from collections.abc import Callable, Iterator

from onrecord.document.nodes import FootnoteCall, Mark
from onrecord.support import tree
from onrecord.support.tree import Element

DRAWINGS = ("svg", "img", "math", "meter", "progress")
RAISED = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
Skip = Callable[[Element], bool]


def is_mark(element: Element) -> bool:
    """Whether it leads to a note, and so is no part of the words beside it."""
    return isinstance(element, Mark | FootnoteCall)


def words(element: Element, skip: Skip = is_mark) -> str:
    """An element's words, without its drawings. A break is a space, and a power stays raised."""
    return " ".join("".join(_pieces(element, skip)).split())


def lines(element: Element, skip: Skip = is_mark) -> list[str]:
    """The same words, with a line for each block."""
    found = (" ".join(line.split()) for line in "".join(_pieces(element, skip, "\0")).split("\0"))
    return list(filter(None, found))


def _pieces(element: Element, skip: Skip, gap: str = " ") -> Iterator[str]:
    for node in element.children:
        if not isinstance(node, Element):
            yield node.words.replace("\n", gap) if gap != " " and node.inside("pre") else node.words
        elif skip(node) or node.tag in DRAWINGS:
            continue
        elif node.tag == "sup" and not isinstance(node, Mark):
            text = words(node, skip)
            yield (
                f"^{text}" if any(map(str.isalpha, text)) or "." in text else text.translate(RAISED)
            )
        else:
            edge = gap * (node.tag in tree.BLOCKS or node.tag == "br")
            yield from (edge, node.words, *_pieces(node, skip, gap), edge)


def description(element: Element) -> str:
    """What the drawings in an element are called, for where it has no words."""
    found = []
    for drawing in element.find(*DRAWINGS):
        titles = (title.text() for title in drawing.find("title") if title.parent is drawing)
        given = drawing.attributes.get("alt") or drawing.attributes.get("aria-label")
        written = (text.text() for text in drawing.find("text"))
        found.append(given or "".join(titles) or " ".join(written))
    return ", ".join(filter(None, found))
