"""A record's HTML as a document again.

A record escapes every attribute of an author's that is like one of ours. Release 0.2 did not, so a
node is ours only if its whole shape is, and no type that hides its contents is given one that holds
a value.
"""

from collections.abc import Iterator
from urllib.parse import unquote

from onrecord.document import nodes
from onrecord.document.html import tables
from onrecord.document.html.record import OWN, write
from onrecord.document.html.writer import CLAIM
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

HOLDS_A_VALUE = ":has(data, span[data-key], span[data-if])"
# These stay as they were written.
FINISHED = "math[alttext], :is(wbr, wbr + .long) + math, span.long > math, .code > pre > code"
ROWS = "data-rows"


def read(stored: str) -> nodes.Document:
    """The document of a record's page."""
    reader = _Reader()
    root = _parse(reader.set_rows_aside(stored.replace("\n", "")))
    parts = {
        node.attributes.get("data-part"): node
        for node in root.children
        if isinstance(node, Element)
    }
    found = (parts.get(name, Element("div")) for name in nodes.Document._fields)
    return nodes.Document(*(Element(tree.FRAGMENT, {}, *reader.inside(part)) for part in found))


def as_stored(document: nodes.Document) -> nodes.Document:
    """A document as it will be when its record is opened."""
    return read(write(document))


def _parse(html: str) -> Element:
    return tree.parse(html, finished=f":is({FINISHED}):not({HOLDS_A_VALUE})")


class _Reader:
    """Makes the nodes of one record."""

    def __init__(self) -> None:
        self._long_rows: list[nodes.LongRows] = []
        self._frame = ""  # the kind of the computed table that is being read

    def set_rows_aside(self, html: str) -> str:
        """Read each long table's rows, and leave only their number."""
        kept, *later = html.split(tables.LONG_START)
        for text in later:
            inner, end, rest = text.partition(tables.LONG_END)
            if rows := tables.read_long_rows(inner):
                kept += f'<tbody {ROWS}="{len(self._long_rows)}">{end}{rest}'
                self._long_rows.append(rows)
            else:
                kept += tables.LONG_START + text
        return kept

    def inside(self, element: Element) -> list[Node]:
        """The nodes for an element's children."""
        made: list[Node] = []
        for child in _with_formulas(element.children):
            is_markup = isinstance(child, Element) and not isinstance(child, nodes.Formula)
            made.append(self._node(child) if isinstance(child, Element) and is_markup else child)
        return made

    def _node(self, source: Element) -> Element:
        was, shows, spelled, loop, column = (
            source.attributes.pop(f"data-{name}", "")
            for name in ("was", "shows", "format", "loop", "source")
        )
        values = (
            [node for node in self.inside(_parse(shows)) if isinstance(node, Element)]
            if shows
            else []
        )
        made = self._ours(source) if source.attributes else None
        if made is None:
            made = nodes.markup(source.tag, _own(source), values)
            made.append(*self.inside(source))
        if isinstance(made, nodes.Picture) and "data-file" in source.attributes:
            made.file, made.name = made.attributes.pop("data-file"), made.attributes.get("src", "")
        if isinstance(made, nodes.Value | nodes.Cell):
            made.format = spelled
        if isinstance(made, nodes.Cell):
            made.source = column
        if isinstance(made, nodes.Result):
            made.loop = loop
        if isinstance(made, nodes.Construct):
            made.in_attributes = values or made.in_attributes
            correction, _, text = was.partition(" ")
            made.was = nodes.Was(correction, text) if was else made.was
        if values and isinstance(made, nodes.AuthorHtml) and not made.attributes:
            made = _with_values(made)
        return made

    def _as[C: nodes.Construct](self, made: C, source: Element, *kept: str) -> C:
        """Give a node of ours the source's children, and these of its attributes."""
        made.attributes = {name: value for name, value in _own(source).items() if name in kept}
        return made.holding(*self.inside(source))

    def _ours(self, source: Element) -> Element | None:
        given, children = source.attributes, [node for node in source.children if _is_seen(node)]
        only = children[0] if len(children) == 1 and isinstance(children[0], Element) else None
        is_words = all(isinstance(node, Text) for node in children)
        match source.tag, given.get("class", "").split():
            case "span" | "data", [] | ["quoted"] if {"data-key", "data-if"} & given.keys():
                return self._as(_result(source), source)
            case "span", ["estimate"]:
                return self._as(nodes.Estimate(), source)
            case "span", ["interval"]:
                return self._as(nodes.Interval(), source)
            case "span", ["equation"]:
                return _equation(source)
            case "a", ["citation"] if is_words and given.get("href", "").startswith("#ref-"):
                key = unquote(given["href"].removeprefix("#ref-"))
                return self._as(nodes.Citation(key=key), source, "href")
            case "a", ["reference"] if is_words and given.get("href", "").startswith("#"):
                return self._as(nodes.Reference(target=given["href"][1:]), source, "href")
            case "b", ["label"] if is_words and source.parent.tag == "figcaption":
                return self._as(nodes.Label(), source)
            case "sup", [] if only and only.has_class("footnote-ref") and "id" in given:
                attributes = {"id": given["id"], "href": only.attributes.get("href", "")}
                return nodes.FootnoteCall(attributes=attributes).holding(only.text())
            case "small", ["aside"] if given.get("id", "").startswith("fn-") and source.find("b"):
                return self._margin_note(source)
            case "div", ["footnote"] if _tags(children) == ["hr", "ol"]:
                return nodes.Endnotes().holding(*self._endnotes(source.find("ol")[0]))
            case "div", ["callout", kind] if _tags(children)[:1] == ["p"] and "role" in given:
                source.children = (
                    children[:1] + source.children[source.children.index(children[0]) + 1 :]
                )
                source.find("p")[0].attributes.pop("class", None)
                return self._as(nodes.Callout(kind=kind), source)
            case "pre", ["output"] if only and only.tag == "samp":
                return _named_by_its_lines(self._as(nodes.Printed(), only))
            case "div", ["transcript", *more] if children and source.find("samp"):
                return self._as(nodes.Transcript(is_side_by_side=bool(more)), source)
            case "div", ["turn"] if source.parent.has_class("transcript") and source.find("samp"):
                return self._as(nodes.Turn(), source)
            case "div" | "details", ["cell"] | ["code"]:
                return _code(source)
            case "figure", ["chart", *more] if {"data-name", "data-file", "id"} <= given.keys():
                figure = nodes.Figure(is_wide=bool(more), alt=given.get("data-alt", ""))
                figure.file, figure.name, figure.sources = given["data-file"], *_origin(source)
                return self._as(figure, source, "id")
            case "figure", [("table" | "styled" | "captioned" | "picture") as kind, *more]:
                return self._captioned(source, kind, bool(more))
            case "div", ["table"] if only and only.has_class("scroll"):
                return self._ours(only)
            case "div", ["scroll", *_] if only and only.tag == "table" and "role" in given:
                table = self._node(only)
                assert isinstance(table, nodes.Table)
                table.title = given.get("aria-label", "")
                return table
            case "tbody", [] if given.get(ROWS, "").isdecimal() and self._frame:
                return self._long_rows[int(given[ROWS])]
            case "tr", ["highlight"] if self._frame:
                return self._as(nodes.Row(is_highlighted=True), source)
            case "td" | "th", ["number"] if self._frame:
                del given["class"]
                return self._as(nodes.Cell(tag=source.tag, is_number=True), source, *given)
        return None

    def _captioned(self, source: Element, kind: str, has_colours: bool) -> Element:
        made = nodes.Captioned(kind=kind, has_colours=has_colours)
        made.name, made.sources = _origin(source)
        self._frame = kind if made.name else ""
        own = {name for name in _own(source) if name not in ("class", "data-name", "data-from")}
        self._as(made, source, *own)
        self._frame = ""
        return made

    def _margin_note(self, source: Element) -> Element:
        number, *paragraphs = (node for node in source.children if isinstance(node, Element))
        note = _footnote(source, number.text())
        return note.holding(*(Element("p", {}, *self.inside(span)) for span in paragraphs))

    def _endnotes(self, listed: Element) -> Iterator[Node]:
        for item in listed.children:
            if isinstance(item, Element):
                for link in [node for node in item.find("a") if node.has_class("footnote-backref")][
                    -1:
                ]:
                    before = link.parent.children[link.parent.children.index(link) - 1]
                    before.words = before.words.removesuffix("\xa0")
                    link.replace()
                note = _footnote(item, item.attributes.get("value", ""))
                note.tag = "li"
                yield note.holding(*self.inside(item))


def _own(source: Element) -> dict[str, str]:
    return {name.removeprefix(OWN): value for name, value in source.attributes.items()}


def _is_seen(node: Node) -> bool:
    return not isinstance(node, Text) or bool(node.words.strip() or node.html)


def _tags(children: list[Node]) -> list[str]:
    return [getattr(node, "tag", "") for node in children]


def _origin(source: Element) -> tuple[str, tuple[str, ...]]:
    return source.attributes.get("data-name", ""), tuple(
        source.attributes.get("data-from", "").split()
    )


def _result(source: Element) -> nodes.Result:
    given, key = source.attributes, source.attributes.get("data-key", "")
    made: nodes.Result
    if "data-if" in given:
        made = nodes.Branch(name=given["data-if"])
    elif key.startswith(CLAIM):
        made = nodes.Claim(name=key.removeprefix(CLAIM))
    elif given.get("data-rank", "").isdecimal():
        made = nodes.Rank(name=key, is_number=True, exact=int(given["data-rank"]))
    elif source.has_class("quoted"):
        made = nodes.Quotation(name=key, credit=given.get("title", "").removeprefix("Quoted from "))
    else:
        name = key[1:-1] if key.startswith(f"({CLAIM}") else key
        made = nodes.Value(name=name, is_number=source.tag == "data")
    made.sources, made.is_continued = _origin(source)[1], "data-continued" in given
    return made


def _named_by_its_lines(output: nodes.Printed) -> nodes.Printed:
    for line in output.all(nodes.Value)[:1]:
        output.name, output.sources = line.name.partition(")[")[0].rstrip(")") + ")", line.sources
    return output


def _footnote(source: Element, number: str) -> nodes.Footnote:
    anchor = source.attributes.get("id", "")
    made = nodes.Footnote(attributes={"id": anchor}, name=anchor.removeprefix("fn-"))
    made.number = int(number) if number.isdecimal() else 0
    return made


def _code(box: Element) -> nodes.Code | None:
    """A block of code, in the box of a cell or alone."""
    texts = [node for node in box.walk() if isinstance(node, Text) and node.html]
    shape = [node.tag for node in box.find() if node.tag not in ("summary", "p")]
    if len(texts) != 1 or shape != (["div", "pre"] if box.has_class("cell") else ["pre"]):
        return None
    coloured = (texts[0].html or "").removeprefix("<code>").removesuffix("</code>")
    code = nodes.Code(coloured=coloured, is_cell=box.has_class("cell"))
    code.is_folded, code.title = box.tag == "details", "".join(map(Element.text, box.find("p")))
    code.words = texts[0].words
    return code


def _piece(node: Node) -> tuple[nodes.Piece, dict[str, str]] | None:
    """A `math` element, perhaps in a box that scrolls, with its attributes."""
    if may_scroll := isinstance(node, Element) and node.has_class("long"):
        node = node.children[0] if isinstance(node, Element) and node.children else node
    if not (isinstance(node, Text) and (node.html or "").startswith("<math")):
        return None
    return nodes.Piece(node.html or "", may_scroll), node.stands_for


def _with_formulas(children: list[Node]) -> list[Node]:
    """Make one Formula of the pieces of each."""
    made: list[Node] = []
    for node in children:
        if not (found := _piece(node)):
            made.append(node)
        elif "alttext" in found[1]:
            made.append(formula := nodes.Formula(tex=found[1]["alttext"], pieces=[found[0]]))
            formula.words = formula.tex
        elif _tags(made[-1:]) == ["wbr"] and isinstance(begun := made[-2:][0], nodes.Formula):
            made.pop()
            begun.pieces.append(found[0])
        else:
            made.append(node)
    return made


def _with_values(holder: nodes.AuthorHtml) -> Element:
    """A formula that shows values is in an element that lists them."""
    if len(holder.children) != 1 or not isinstance(formula := holder.children[0], nodes.Formula):
        return holder
    formula.in_attributes = holder.in_attributes
    return formula


def _equation(box: Element) -> nodes.Formula | None:
    spans = box.find()
    inner = [
        node for span in spans if span.has_class("maths") for node in _with_formulas(span.children)
    ]
    if len(inner) != 1 or not isinstance(formula := inner[0], nodes.Formula):
        return None
    formula.is_displayed = True
    formula.labels = tuple(span.attributes["id"] for span in spans if "id" in span.attributes)
    formula.number = "".join(span.text()[1:-1] for span in spans if span.has_class("label"))
    return formula
