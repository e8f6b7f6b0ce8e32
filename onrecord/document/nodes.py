"""All that a page can hold, besides plain markup.

A document is a tree of `support.tree` nodes. Paragraphs, lists and emphasis are plain Elements in
it, and everything with a meaning of ours is one of these types. A node's `attributes` are plain
HTML, such as its id, its address or what its author gave it. They never say what the node is.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self, dataclass_transform

from onrecord.support import tree
from onrecord.support.tree import Element, Node

HOLE = "□"  # where a value stands in a formula's TeX
PLAIN_TAGS = {
    *tree.HEADINGS,
    *"a blockquote br code del em figcaption hr li ol p pre strong tbody tfoot thead ul".split(),
}


class Was(NamedTuple):
    """What a node showed before a correction changed it."""

    correction: str  # its id
    text: str


class Flag(NamedTuple):
    """A mark beside a node, which leads the reader to a notice."""

    label: str
    address: str


@dataclass_transform(eq_default=False, kw_only_default=True)
class _WithFields(Element):
    """Lets each type below list its fields as a dataclass would, which is slow to import."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields.pop("tag", self.tag), fields.pop("attributes", None))
        vars(self).update(fields)


class Construct(_WithFields):
    """Anything that is more than plain markup. Its `tag` is the element that it is most like."""

    tag: str = "span"
    attributes: dict[str, str] = {}  # noqa: RUF012 (each node gets its own)
    in_attributes: Sequence[Element] = ()  # the values that those show
    was: Was | None = None
    flag: Flag | None = None

    def holding(self, *children: Node | str) -> Self:
        """Give it these children, and give it back."""
        self.append(*children)
        return self


class Result(Construct):
    """Anything that a script decides."""

    name: str = ""  # the expression, as the note spells it
    sources: tuple[str, ...] = ()  # the results that it comes from; another note's as SLUG/NAME
    loop: str = ""  # what the loops around it go over, outermost first, joined by " > "
    is_continued: bool = False  # its words began in an earlier node, as in another paragraph


class Value(Result):
    """A computed number, or computed words."""

    is_number: bool = False
    exact: float | None = None  # unrounded. A record never has it
    format: str = ""  # of a number: the filters that were asked for, or "auto"
    is_in_words: bool = False  # as "three" is


class Rank(Value):
    """The computed number of a list's item. The browser draws it, so it has no words."""


class Quotation(Value):
    """Somebody else's figure."""

    credit: str


class Estimate(Construct):
    """A value with its Interval, or that alone."""


class Interval(Construct):
    """The two ends of an estimate, in their brackets."""


class Claim(Result):
    """Words that stand only while their expression is true."""


class Branch(Result):
    """Words that a condition lets through."""


class Printed(Result):
    """What a script's cell printed. Each line is a Value."""

    tag: str = "pre"


class Transcript(Construct):
    """What a model said, as evidence. Its children are Turns."""

    tag: str = "div"
    is_side_by_side: bool = False  # they are alternatives, and not a conversation


class Turn(Construct):
    """A paragraph that says who speaks, if anybody is named, and then Printed or a Transcript."""

    tag: str = "div"


class Drawn(Result):
    """A figure or a picture. It is on the record by what it plots."""

    svg: str = ""
    marks: str = ""  # what it plots, as onrecord.results.plot encodes it
    file: str = ""  # in a record, the name of the files that hold those two


class Figure(Drawn):
    """A chart that a script drew. Its child is its caption."""

    tag: str = "figure"
    alt: str = ""
    is_wide: bool = False
    library: str = ""  # vega or plotly, which draws `spec` in the browser
    spec: str = ""
    is_image: bool = False  # it came ready drawn, so what it plots is not known


class Picture(Drawn):
    """An image from a file. It is a result, and has a `file`, only if a script wrote it."""

    tag: str = "img"


class Captioned(Result):
    """Tables or a picture, with a caption. It has a `name` only if a script made them."""

    tag: str = "figure"
    kind: str  # table (laid out by us), styled (by a library), captioned (typed) or picture
    has_colours: bool = False  # of its own, which need a light page behind them


class Label(Construct):
    """The start of a caption, such as "Table 2."."""


class Table(Construct):
    """Rows of cells, whoever made them. onrecord.document.grid reads them as a grid."""

    tag: str = "table"
    title: str = ""  # what a screen reader calls it
    file: str = ""  # the stem of its CSV, if it has one


class Row(Construct):
    """A row of a table."""

    tag: str = "tr"
    is_highlighted: bool = False


class Cell(Construct):
    """A cell of a table. A label's tag is th, and its spans are among its attributes."""

    tag: str = "td"
    is_number: bool = False
    format: str = ""  # of a heading: the filters that were asked for its column
    is_typed: bool = False  # a heading that the note gives, and not the script
    source: str = ""  # of such a heading: the script's name for its column, if the note spells it
    unrounded: tuple[Any, ...] = ()  # of a computed one: its value, or an estimate's three


class Column(NamedTuple):
    """One column of LongRows."""

    kind: str  # label, number or text
    texts: list[str]
    unrounded: list[list[Any]]  # one list, or three for estimates


class LongRows(Construct):
    """The rows of a table that is too long to have a node for each cell."""

    tag: str = "tbody"
    columns: list[Column]
    highlighted: list[bool]


class Piece(NamedTuple):
    """Some of a formula. Browsers break none across lines, so a long one is set in several."""

    mathml: str
    may_scroll: bool = False


class Formula(Construct):
    """Maths. Its TeX has a HOLE for each value that is `in_attributes`."""

    tex: str
    pieces: list[Piece]
    is_displayed: bool = False
    number: str = ""
    labels: tuple[str, ...] = ()  # the ids by which it and its rows are referred to


class Code(Construct):
    """A block of code in some language. Its `words` are its source."""

    tag: str = "pre"
    coloured: str  # its source as Pygments' HTML
    title: str = ""
    is_cell: bool = False  # of the note's script
    is_folded: bool = False


class Citation(Construct):
    """A link to a cited work."""

    tag: str = "a"
    key: str


class Reference(Construct):
    """A link to a table, a figure, an equation or a section."""

    tag: str = "a"
    target: str  # its id


class FootnoteCall(Construct):
    """The raised number that leads to a footnote."""

    tag: str = "a"


class Footnote(Construct):
    """A footnote's paragraphs. It stands after its call, or else among the Endnotes."""

    tag: str = "small"
    name: str
    number: int = 0


class Endnotes(Construct):
    """The footnotes that do not fit the margin."""

    tag: str = "div"


class Callout(Construct):
    """A note or a warning that is set apart. Its first paragraph is its title."""

    tag: str = "div"
    kind: str


class Notices(Construct):
    """The place that the author chose for the page's corrections."""

    tag: str = "div"


class AuthorHtml(Construct):
    """An element that plain Markdown does not make. Whatever it says, it means nothing to us."""


class Document(NamedTuple):
    """A page. Each part is a tree, and `references` has a list item for each cited work."""

    title: Element
    summary: Element
    body: Element
    references: Element

    @property
    def parts(self) -> dict[str, Element]:
        """The parts that the author wrote, by name."""
        return {"title": self.title, "summary": self.summary, "body": self.body}

    def all[T](self, kind: type[T]) -> list[T]:
        """Its nodes of one type, in reading order."""
        return [node for part in self.parts.values() for node in part.all(kind)]


def markup(tag: str, attributes: dict[str, str], in_attributes: Sequence[Element] = ()) -> Element:
    """The node for an element that an author wrote, in Markdown or as HTML."""
    kinds: dict[str, type[Construct]] = {
        "table": Table,
        "tr": Row,
        "td": Cell,
        "th": Cell,
        "img": Picture,
    }
    is_plain = tag in PLAIN_TAGS and not (in_attributes or {"class", "style"} & attributes.keys())
    if is_plain:
        return Element(tag, attributes)
    return kinds.get(tag, AuthorHtml)(tag=tag, attributes=attributes, in_attributes=in_attributes)


def shown(value: Value) -> str:
    """What a reader sees of a value."""
    return str(value.exact) if isinstance(value, Rank) else value.text()


def label_of(exhibit: Element) -> Label | None:
    """The start of a table's or a figure's caption, if it is numbered."""
    return next(iter(exhibit.all(Label)), None)


def ids_of(element: Element) -> tuple[str, ...]:
    """The names by which a link can lead to an element."""
    if isinstance(element, Formula):
        return element.labels
    given = element.attributes
    name = given.get("id", given.get("name", "") if element.tag == "a" else "")
    return (name,) if name else ()


def is_footnote(element: Element) -> bool:
    """Whether it is a footnote or its call, which are no part of the words around them."""
    return isinstance(element, Footnote | FootnoteCall)


def filled_in(formula: Formula) -> str:
    """A formula's TeX with its values in their places."""
    values = [node.text() for node in formula.in_attributes]
    parts = formula.tex.split(HOLE)
    return "".join(
        part + value for part, value in zip(parts, [*values, *[""] * len(parts)], strict=False)
    )
