"""A page as one tree, in which each node knows its place in the source and no token is left."""

from collections.abc import Iterator

from onrecord.compose.markdown.lines import to_lines
from onrecord.compose.markdown.markup import ORIGIN, Markup
from onrecord.compose.markdown.spans import Span
from onrecord.compose.model import Value
from onrecord.compose.stash import BRACE, MARKS, RESERVED, TOKENS, Line, Place, Stash
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text


class Document:
    """A page's title, summary and body, and what the passes over them have gathered."""

    def __init__(self, stash: Stash, title: list[Line], summary: list[Line], body: list[Line]):
        self.stash, self._markup = stash, Markup(stash)
        self.downloads: dict[str, str] = {}
        self.marks: dict[str, str] = {}
        self.libraries: set[str] = set()
        self.in_attributes: list[Element] = []  # the nodes that each attribute's words came from
        self._place, self._later = Place(1), iter(list[Place]())
        self.body = self._parse(self._markup.render_body(body))
        self.title, self.summary = map(
            self._parse, map(self._markup.render_inline, (title, summary))
        )
        self.root = Element(tree.FRAGMENT, {}, self.title, self.summary, self.body)

    def inline(self, text: str, place: Place) -> list[Node]:
        """The nodes of a little more Markdown, such as a caption."""
        lines = to_lines(" ".join(text.split()), place, self.stash)
        return self._parse(self._markup.render_inline(lines)).children

    def set_attribute(self, element: Element, name: str, nodes: list[Node]) -> None:
        """Give an attribute the words of these nodes, and keep their values on record."""
        holder = Element(name, {}, *nodes)
        holder.parent, holder.place = element, element.place
        element.attributes[name] = holder.text()
        self.in_attributes.append(holder)
        values = [each.stands_for for each in holder.standing_for(Value)]
        if name != "id" and (computed := [each.html for each in values if each.kind != "typed"]):
            element.attributes["data-shows"] = " ".join(
                [element.attributes.get("data-shows", ""), *computed]
            ).strip()

    def line(self, node: Node) -> int:
        """The line of the source that a node comes from."""
        places = (each.place for each in (node, *node.ancestors()) if each.place)
        return int(next(places, self._place).line)

    def fault(self, node: Node, cause: str, fix: str, warning: bool = False) -> None:
        """Report a fault at a node's line."""
        self.stash.fault(self.line(node), cause, fix, warning=warning)

    def spans(self, *kinds: str, within: Element | None = None) -> list[Text]:
        """The nodes that stand for these kinds of span, such as maths."""
        if not any(isinstance(each, Span) and each.kind in kinds for each in self.stash.things):
            return []
        found = (within or self.root).standing_for(Span)
        return [each for each in found if each.stands_for.kind in kinds]

    def _parse(self, html: str) -> Element:
        fragment = tree.parse(html)
        self._resolve(fragment, is_code=False)
        return fragment

    def _next_line(self, count: int = 1) -> None:
        for _ in range(count):
            self._place = next(self._later, self._place)

    def _resolve(self, element: Element, is_code: bool) -> None:
        attributes = element.attributes
        attributes.pop("markdown", None)
        places = attributes.pop("text" if element.tag == tree.COMMENT else ORIGIN, "")
        if match := TOKENS.fullmatch(places):
            lines, role, label = self.stash.thing(match[1])
            self._later = iter(lines)
            if role in ("picture", "captioned"):
                attributes["class"] = role
            elif role:
                attributes[f"data-{role}"] = label
            self._next_line()
        element.place = self._place
        is_code = is_code or element.tag in ("pre", "code", "kbd", "samp", "script", "style")
        for name, value in list(attributes.items()):
            if name in ("alt", "title") or RESERVED.search(value):
                self.set_attribute(element, name, list(self._split(value, is_code=True)))
        children: list[Node] = []
        for child in element.children:
            if isinstance(child, Text):
                children += self._split(child.words, is_code)
            elif isinstance(child, Element):
                self._resolve(child, is_code)
                is_bare = "data-tight" in child.attributes or child.tag == tree.COMMENT
                children += child.children if is_bare else [child]
        element.children = element.adopt(children)

    def _split(self, text: str, is_code: bool) -> Iterator[Node]:
        """A node for each token, and for each line's worth of the words between them."""
        has_reserved = RESERVED.search(text)
        for position, piece in enumerate(TOKENS.split(text) if has_reserved else [text]):
            if position % 2:
                yield from self._stashed(self.stash.thing(piece))
                continue
            for words in piece.splitlines(keepends=True):
                node = Text(words.replace(BRACE, "{"))
                node.place = self._place
                if not is_code and BRACE in words:
                    cause = "Jinja left this alone as code or maths, but Markdown reads it as prose"
                    self.fault(node, cause, "Put empty lines around it, or close its backticks.")
                elif has_reserved and RESERVED.search(node.words):
                    self.fault(node, "a value was cut up by a filter", "Apply it to each value.")
                yield node
                if words.endswith("\n"):
                    self._next_line()

    def _stashed(self, thing: object) -> Iterator[Node]:
        if isinstance(thing, Place):
            self._place = thing
        elif isinstance(thing, Element):
            thing.place = self._place
            yield thing
        elif isinstance(thing, Span) and thing.kind == "raw":
            yield from self._parse(thing.source).children
        elif isinstance(thing, Span) and thing.kind == "code":
            words = thing.source.strip("`").replace("\n", " ")
            words = words[1:-1] if words[0] == words[-1] == " " and words.strip() else words
            self._resolve(code := Element("code", {}, words), is_code=True)
            yield code
            self._next_line(thing.source.count("\n"))
        else:
            words = thing.source if isinstance(thing, Span) else getattr(thing, "text", "")
            node = Text(
                MARKS.sub("", words).replace(BRACE, "{"), getattr(thing, "html", None), thing
            )
            node.place = self._place
            yield node
            if isinstance(thing, Span):
                self._next_line(words.count("\n"))
