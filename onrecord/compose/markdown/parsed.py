"""A note as one tree, in which each node knows its place in the source and no token is left."""

from collections.abc import Iterator

from onrecord.compose.markdown.lines import to_lines
from onrecord.compose.markdown.markup import ORIGIN, Markup
from onrecord.compose.markdown.spans import Span
from onrecord.compose.stash import BRACE, MARKS, RESERVED, TOKENS, Line, Origin, Place, Stash
from onrecord.compose.stashed import Shown
from onrecord.document import nodes
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

CODE = ("pre", "code", "kbd", "samp", "script", "style")
NO_ORIGIN = Origin([])


class ParsedNote:
    """A note's title, summary and body, while the passes make a document of them."""

    def __init__(self, stash: Stash, title: list[Line], summary: list[Line], body: list[Line]):
        self.stash, self._markup = stash, Markup(stash)
        self.fences: dict[Element, str] = {}  # each block of code, with the words after its fence
        self.descriptions: list[Element] = []  # the nodes of each `alt` and `title`
        self._place, self._next_places = Place(1), iter(list[Place]())
        # The body is first, for the links that it defines.
        self.body = self._parse(self._markup.render_body(body))
        self.title = self._parse(self._markup.render_inline(title))
        self.summary = self._parse(self._markup.render_inline(summary))
        self.root = Element(tree.FRAGMENT, {}, self.title, self.summary, self.body)

    def inline(self, text: str, place: Place) -> list[Node]:
        """Convert a little more Markdown, such as a caption."""
        lines = to_lines(" ".join(text.split()), place, self.stash)
        return self._parse(self._markup.render_inline(lines)).children

    def as_attribute(self, name: str, words: list[Node], place: Place) -> tuple[str, list[Element]]:
        """Give some nodes' words for an attribute, and the values among them, for the record."""
        holder = Element(name, {}, *words)
        holder.place = place
        if name in ("alt", "title"):
            self.descriptions.append(holder)
        is_recorded = name != "id"
        values = (node for node in words if isinstance(node, nodes.Value | nodes.Estimate))
        return holder.text(), [tree.copy(node) for node in values if is_recorded]

    def line(self, node: Node) -> int:
        """The line of the source that a node comes from."""
        places = (above.place for above in (node, *node.ancestors()) if above.place)
        return int(next(places, self._place).line)

    def fault(self, node: Node, cause: str, fix: str, warning: bool = False) -> None:
        """Report a fault at a node's line."""
        self.stash.fault(self.line(node), cause, fix, warning=warning)

    def spans(self, *kinds: str, within: Element | None = None) -> list[Text]:
        """The nodes that stand for these kinds of span, such as maths."""
        if not any(isinstance(thing, Span) and thing.kind in kinds for thing in self.stash.things):
            return []
        found = (within or self.root).standing_for(Span)
        return [node for node in found if node.stands_for.kind in kinds]

    def _parse(self, html: str) -> Element:
        fragment = Element(tree.FRAGMENT)
        fragment.place = self._place
        fragment.children = fragment.adopt(self._inside(tree.parse(html), is_code=False))
        return fragment

    def _next_line(self, count: int = 1) -> None:
        for _ in range(count):
            self._place = next(self._next_places, self._place)

    def _inside(self, source: Element, is_code: bool) -> list[Node]:
        children: list[Node] = []
        for child in source.children:
            if isinstance(child, Text):
                children += self._split(child.words, is_code)
            elif isinstance(child, Element):
                children += self._resolve(child, is_code or child.tag in CODE)
        return children

    def _resolve(self, source: Element, is_code: bool) -> list[Node]:
        """The node for an element of Markdown's HTML, or only its children if it is no more."""
        origin = self._enter(source)
        if source.tag == tree.COMMENT or origin.role == "tight":
            return self._inside(source, is_code)
        attributes, values, place = source.attributes, list[Element](), self._place
        attributes.pop("markdown", None)
        for name, text in attributes.items():
            if name in ("alt", "title") or RESERVED.search(text):
                words = list(self._split(text, is_code=True))
                attributes[name], shown = self.as_attribute(name, words, place)
                values += shown
        made: Element
        if origin.role == "footnote":
            made = nodes.Footnote(tag="div", name=origin.label)
        elif origin.role in ("picture", "captioned"):
            made = nodes.Captioned(kind=origin.role, attributes=attributes)
        else:
            made = nodes.markup(source.tag, attributes, values)
        if origin.role == "code":
            self.fences[made] = origin.label
        made.place = place
        made.children = made.adopt(self._inside(source, is_code))
        return [made]

    def _enter(self, source: Element) -> Origin:
        """Take a block's Origin, and go to its first line."""
        token = source.attributes.pop("text" if source.tag == tree.COMMENT else ORIGIN, "")
        match = TOKENS.fullmatch(token)
        if not (match and isinstance(origin := self.stash.thing(match[1]), Origin)):
            return NO_ORIGIN
        self._next_places = iter(origin.places)
        self._next_line()
        return origin

    def _split(self, text: str, is_code: bool) -> Iterator[Node]:
        """A node for each token, and for each line's worth of the words between them."""
        has_reserved = RESERVED.search(text)
        for position, piece in enumerate(TOKENS.split(text) if has_reserved else [text]):
            if position % 2:
                yield from self._nodes_for(self.stash.thing(piece))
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

    def _nodes_for(self, thing: object) -> Iterator[Node]:
        if isinstance(thing, Place):
            self._place = thing
        elif isinstance(thing, Shown):
            value = tree.copy(thing.node)
            for node in (value, *value.walk()):
                node.place = self._place
            yield value
        elif isinstance(thing, Element):
            thing.place = self._place
            yield thing
        elif isinstance(thing, Span) and thing.kind == "raw":
            yield from self._parse(thing.source).children
        elif isinstance(thing, Span) and thing.kind == "code":
            words = thing.source.strip("`").replace("\n", " ")
            words = words[1:-1] if words[0] == words[-1] == " " and words.strip() else words
            yield from self._resolve(Element("code", {}, words), is_code=True)
            self._next_line(thing.source.count("\n"))
        else:
            words = thing.source if isinstance(thing, Span) else getattr(thing, "text", "")
            node = Text(MARKS.sub("", words).replace(BRACE, "{"), None, thing)
            node.place = self._place
            yield node
            if isinstance(thing, Span):
                self._next_line(words.count("\n"))
