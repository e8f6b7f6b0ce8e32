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
LONG_ROWS = '<tbody class="long">'
COMMENT, FRAGMENT = "-comment", "-fragment"


class Node:
    """An element or a run of text."""

    parent: "Element"
    words: str
    place: Any = None  # where in a note's source it comes from

    def ancestors(self) -> Iterator["Element"]:
        """Its parent, and so on up."""
        node = self
        while hasattr(node, "parent"):
            yield (node := node.parent)

    def inside(self, *tags: str) -> bool:
        """Whether any element above it has one of these tags."""
        return any(each.tag in tags for each in self.ancestors())

    def replace(self, *nodes: "Node | str") -> None:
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
        adopted = [Text(each) if isinstance(each, str) else each for each in nodes]
        for each in adopted:
            each.parent, each.place = self, each.place or place
        return adopted

    def append(self, *nodes: Node | str) -> None:
        """Add children at the end."""
        self.children += self.adopt(nodes, self.place)

    def has_class(self, name: str) -> bool:
        """Whether this is among its classes."""
        classes = self.attributes.get("class", "")
        return name in classes and name in classes.split()

    def walk(self, skip: Callable[["Element"], bool] | None = None) -> list[Node]:
        """All that is below it, in reading order, but for the elements to skip."""
        found, waiting = [], self.children[::-1]
        while waiting:
            if not isinstance(node := waiting.pop(), Element):
                found.append(node)
            elif not (skip and skip(node)):
                found.append(node)
                waiting += node.children[::-1]
        return found

    def find(self, *tags: str) -> list["Element"]:
        """The elements below it with these tags, or with none given, all."""
        found: list[Element] = []
        self._collect(found)
        return [each for each in found if each.tag in tags] if tags else found

    def _collect(self, found: list["Element"]) -> None:
        for child in self.children:
            if isinstance(child, Element):
                found.append(child)
                below = child.children
                if len(below) != 1 or isinstance(below[0], Element):  # most hold only words
                    child._collect(found)

    def standing_for(self, kind: type) -> list[Text]:
        """The texts below it that stand for a thing of this kind."""
        texts = (each for each in self.walk() if isinstance(each, Text))
        return [each for each in texts if isinstance(each.stands_for, kind)]

    def text(self, skip: Callable[["Element"], bool] | None = None) -> str:
        """Its words on one line."""
        return " ".join("".join(each.words for each in self.walk(skip)).split())

    def inner_html(self) -> str:
        """Its children as HTML."""
        if self.tag in ("script", "style"):
            return "".join(each.words for each in self.children if isinstance(each, Text))
        return "".join(map(to_html, self.children))


def to_html(node: Node) -> str:
    """A node and all below it."""
    if isinstance(node, Text):
        return escape(node.words, quote=False) if node.html is None else node.html
    assert isinstance(node, Element)
    if node.tag == COMMENT:
        return f"<!--{node.attributes['text']}-->"
    ending = "" if node.tag in VOID else f"{node.inner_html()}</{node.tag}>"
    return start_tag(node.tag, node.attributes) + ending


def start_tag(tag: str, attributes: dict[str, str]) -> str:
    """With its attributes escaped."""
    if not attributes:
        return f"<{tag}>"
    written = "".join([f" {name}={_quoted(value)}" for name, value in attributes.items()])
    return f"<{tag}{written}>"


def _quoted(value: str) -> str:
    reads_better = '"' in value and "'" not in value
    return f"'{escape(value, quote=False)}'" if reads_better else f'"{escape(value)}"'


class _Parsed:
    """lexbor's document, and the making of nodes from its own."""

    def __init__(self, html: str, finished: str, spares_rows: bool) -> None:
        from selectolax.lexbor import LexborHTMLParser

        # The rows of a long table are plain text, and may be many times the rest.
        start, *tables = html.split(LONG_ROWS) if spares_rows else [html]
        self._rows = []
        for number, table in enumerate(tables):
            rows, end, rest = table.partition("</tbody>")
            self._rows.append(rows)
            start += f"{LONG_ROWS}<!--{number}-->{end}{rest}"
        self.document = LexborHTMLParser(f"<!doctype html><body>{start}")
        self._finished = {each.mem_id for each in self.document.css(finished)} if finished else ()
        self._wanted: set[int] | None = None

    def keep_only(self, selector: str) -> None:
        self._wanted = set()
        for match in self.document.css(selector):
            while match.parent and match.mem_id not in self._wanted:
                self._wanted.add(match.mem_id)
                match = match.parent

    def _html(self, node: Any) -> str:
        html: str = node.html
        for number, rows in enumerate(self._rows if LONG_ROWS in html else ()):
            html = html.replace(f"{LONG_ROWS}<!--{number}-->", LONG_ROWS + rows)
        return html

    def element(self, source: Any, tag: str) -> Element:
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
            elif self._finished and child.mem_id in self._finished:
                node = Text("", self._html(child), child.attributes)
            elif self._wanted is not None and child.mem_id not in self._wanted:
                node = Text("", self._html(child))
            else:
                node = self.element(child, child.tag)
            node.parent = made
            made.children.append(node)
            child = child.next
        return made


def parse(html: str, only: str = "", finished: str = "") -> Element:
    """Two CSS selectors save time, by leaving as finished HTML what a pass has no use for.

    That is all but the `only` elements and those that hold them, or else the `finished` ones.
    """
    parsed = _Parsed(html, finished, spares_rows=bool(only or finished))
    if only:
        parsed.keep_only(only)
    root = parsed.element(parsed.document.body, FRAGMENT)
    root.attributes = {}
    return root


def select(html: str, selector: str, finished: str) -> list[Element]:
    """The elements that match, each as a tree of its own. That spares making the rest."""
    parsed = _Parsed(html, finished, spares_rows=True)
    return [parsed.element(each, each.tag or "") for each in parsed.document.css(selector)]
