"""HTML as a tree that can be walked and changed. lexbor parses it, as a browser would."""

from collections.abc import Callable, Iterator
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
    parent: "Element"
    words: str
    place: Any = None  # where in a note's source it comes from

    def ancestors(self) -> Iterator["Element"]:
        node = self
        while hasattr(node, "parent"):
            yield (node := node.parent)

    def inside(self, *tags: str) -> bool:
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
    def __init__(self, tag: str, attributes: dict[str, str] | None = None, *children: Node | str):
        self.tag, self.attributes = tag, attributes or {}
        self.children = self.adopt(children)
        self.words = " " if tag in BLOCKS else ""

    def adopt(self, nodes: Any, place: Any = None) -> list[Node]:
        adopted = [Text(each) if isinstance(each, str) else each for each in nodes]
        for each in adopted:
            each.parent, each.place = self, each.place or place
        return adopted

    def append(self, *nodes: Node | str) -> None:
        self.children += self.adopt(nodes, self.place)

    def has_class(self, name: str) -> bool:
        return name in self.attributes.get("class", "").split()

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
        elements = (each for each in self.walk() if isinstance(each, Element))
        return [each for each in elements if each.tag in tags or not tags]

    def standing_for(self, kind: type) -> list[Text]:
        texts = (each for each in self.walk() if isinstance(each, Text))
        return [each for each in texts if isinstance(each.stands_for, kind)]

    def text(self, skip: Callable[["Element"], bool] | None = None) -> str:
        """Its words on one line."""
        return " ".join("".join(each.words for each in self.walk(skip)).split())

    def inner_html(self) -> str:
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

    def quoted(value: str) -> str:
        reads_better = '"' in value and "'" not in value
        return f"'{escape(value, quote=False)}'" if reads_better else f'"{escape(value)}"'

    return "".join(
        [f"<{tag}", *(f" {name}={quoted(each)}" for name, each in attributes.items()), ">"]
    )


def parse(html: str, only: str = "", finished: str = "") -> Element:
    """Two CSS selectors save time, by leaving as finished HTML what a pass has no use for.

    That is all but the `only` elements and those that hold them, or else the `finished` ones.
    """
    from selectolax.lexbor import LexborHTMLParser

    # The rows of a long table are plain text, and may be many times the rest.
    first, *rest = html.split(LONG_ROWS) if only or finished else [html]
    held = [each.partition("</tbody>") for each in rest]
    html = first + "".join(f"{LONG_ROWS}<!--{n}-->{end}{e}" for n, (_, end, e) in enumerate(held))

    def whole(text: str) -> str:
        for number, (rows, _, _) in enumerate(held if LONG_ROWS in text else ()):
            text = text.replace(f"{LONG_ROWS}<!--{number}-->", LONG_ROWS + rows)
        return text

    document = LexborHTMLParser(f"<!doctype html><body>{html}")
    wanted, left = set(), {each.mem_id for each in document.css(finished)} if finished else ()
    for match in document.css(only) if only else ():
        while match.parent and match.mem_id not in wanted:
            wanted.add(match.mem_id)
            match = match.parent

    def convert(node: Any) -> Node:
        if node.is_text_node:
            return Text(node.text_content)
        if not node.is_element_node:
            return Element(COMMENT, {"text": node.comment_content or ""})
        if (only and node.mem_id not in wanted) or (left and node.mem_id in left):
            return Text("", whole(node.html), node.attributes if left else None)
        attributes = {name: value or "" for name, value in node.attributes.items()}
        return Element(node.tag, attributes, *map(convert, node.iter(include_text=True)))

    assert document.body
    return Element(FRAGMENT, {}, *map(convert, document.body.iter(include_text=True)))
