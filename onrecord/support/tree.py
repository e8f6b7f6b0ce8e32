"""HTML as a tree that can be walked and changed. lexbor parses it, as a browser would."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import Any

VOID = set("area base br col embed hr img input link meta source track wbr".split())
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = {
    *HEADINGS,
    *"address article aside blockquote caption dd details div dl dt figcaption figure".split(),
    *"footer header hr li nav ol p pre section summary table tbody td tfoot th thead tr ul".split(),
}
COMMENT, FRAGMENT = "-comment", "-fragment"


class Node:
    """An element or a run of text."""

    parent: Element
    words: str
    place: Any = None  # where in a note's source it comes from

    def ancestors(self) -> Iterator[Element]:
        """The elements above it, from its parent up."""
        node = self
        while hasattr(node, "parent"):
            yield (node := node.parent)

    def inside(self, *tags: str) -> bool:
        """Whether any element above it has one of these tags."""
        return any(element.tag in tags for element in self.ancestors())

    def replace(self, *nodes: Node | str) -> None:
        """Put these in its place, or with none, remove it. It may itself be one of them."""
        parent, position = self.parent, self.parent.children.index(self)
        parent.children[position : position + 1] = parent.adopt(nodes, self.place)


class Text(Node):
    """Words. `html` is written in their place, and `stands_for` is what a token was made for."""

    def __init__(self, words: str, html: str | None = None, stands_for: Any = None) -> None:
        self.words, self.html, self.stands_for = words, html, stands_for


class Element(Node):
    """A tag with its attributes and children. A string among those becomes Text."""

    def __init__(self, tag: str, attributes: dict[str, str] | None = None, *children: Node | str):
        self.tag, self.attributes = tag, attributes or {}
        self.children = self.adopt(children) if children else []
        self.words = " " if tag in BLOCKS else ""

    def adopt(self, nodes: Iterable[Node | str], place: Any = None) -> list[Node]:
        """Make itself the parent of these, without yet listing them as its children."""
        adopted = [Text(node) if isinstance(node, str) else node for node in nodes]
        for node in adopted:
            node.parent, node.place = self, node.place or place
        return adopted

    def append(self, *nodes: Node | str) -> None:
        """Add children at the end."""
        self.children += self.adopt(nodes, self.place)

    def has_class(self, name: str) -> bool:
        """Whether this is among its classes."""
        classes = self.attributes.get("class", "")
        return name in classes and name in classes.split()

    def walk(self, skip: Callable[[Element], bool] | None = None) -> list[Node]:
        """All that is below it, in reading order, but for the elements to skip."""
        found, waiting = [], self.children[::-1]
        while waiting:
            if not isinstance(node := waiting.pop(), Element):
                found.append(node)
            elif not (skip and skip(node)):
                found.append(node)
                waiting += node.children[::-1]
        return found

    def find(self, *tags: str) -> list[Element]:
        """The elements below it with these tags, or with none given, all."""
        found: list[Element] = []
        self._collect(found)
        return [element for element in found if element.tag in tags] if tags else found

    def _collect(self, found: list[Element]) -> None:
        for child in self.children:
            if isinstance(child, Element):
                found.append(child)
                below = child.children
                if len(below) != 1 or isinstance(below[0], Element):  # most hold only words
                    child._collect(found)

    def all[T](self, kind: type[T]) -> list[T]:
        """The elements below it that are of one class."""
        return [element for element in self.find() if isinstance(element, kind)]

    def standing_for(self, kind: type) -> list[Text]:
        """The texts below it that stand for a thing of this kind."""
        texts = (node for node in self.walk() if isinstance(node, Text))
        return [node for node in texts if isinstance(node.stands_for, kind)]

    def text(self, skip: Callable[[Element], bool] | None = None) -> str:
        """Its words on one line."""
        return " ".join("".join(node.words for node in self.walk(skip)).split())

    def inner_html(self) -> str:
        """Its children as HTML."""
        if self.tag in ("script", "style"):
            return "".join(node.words for node in self.children if isinstance(node, Text))
        return "".join(map(to_html, self.children))


def is_block(node: Node) -> bool:
    """Whether a node is a block or holds one, and so cannot be part of a run of words."""
    return isinstance(node, Element) and (node.tag in BLOCKS or bool(node.find(*BLOCKS)))


def to_html(node: Node) -> str:
    """Write a node and all below it as HTML."""
    if isinstance(node, Text):
        return escape(node.words, quote=False) if node.html is None else node.html
    assert isinstance(node, Element)
    if node.tag == COMMENT:
        return f"<!--{node.attributes['text']}-->"
    ending = "" if node.tag in VOID else f"{node.inner_html()}</{node.tag}>"
    return start_tag(node.tag, node.attributes) + ending


def start_tag(tag: str, attributes: dict[str, str]) -> str:
    """The tag that opens an element, with its attributes escaped."""
    if not attributes:
        return f"<{tag}>"
    written = "".join([f" {name}={_quoted(value)}" for name, value in attributes.items()])
    return f"<{tag}{written}>"


def _quoted(value: str) -> str:
    reads_better = '"' in value and "'" not in value
    return f"'{escape(value, quote=False)}'" if reads_better else f'"{escape(value)}"'


def copy[N: "Node"](node: N) -> N:
    """Copy a node and all below it. The copy has no parent."""
    made = object.__new__(type(node))
    vars(made).update(vars(node))
    vars(made).pop("parent", None)
    if isinstance(made, Element):
        made.attributes, made.children = dict(made.attributes), made.adopt(map(copy, made.children))
    return made


def parse(html: str, finished: str = "") -> Element:
    """The tree of some HTML.

    An element that the CSS selector `finished` matches stays as it is written: it becomes a Text,
    which `stands_for` its attributes.
    """
    from selectolax.lexbor import LexborHTMLParser

    document = LexborHTMLParser(f"<!doctype html><body>{html}")
    kept = {match.mem_id for match in document.css(finished)} if finished else set()
    root = _element(document.body, FRAGMENT, kept)
    root.attributes = {}
    return root


def _element(source: Any, tag: str, finished: set[int]) -> Element:
    attributes = source.attributes
    if None in attributes.values():
        attributes = {name: value or "" for name, value in attributes.items()}
    made, child = Element(tag, attributes), source.first_child
    while child is not None:
        node: Node
        if child.is_text_node:
            node = Text(child.text_content)
        elif not child.is_element_node:
            node = Element(COMMENT, {"text": child.comment_content or ""})
        elif finished and child.mem_id in finished:
            node = Text(child.text(), child.html, child.attributes)
        else:
            node = _element(child, child.tag, finished)
        node.parent = made
        made.children.append(node)
        child = child.next
    return made
