"""A composed page."""

from typing import Any, NamedTuple

from onrecord.support.faults import Fault

# The formats of entries that are not numbers.
TEXT, CLAIM, BRANCH, QUOTED = "text", "claim", "if", "quoted"
# Stands for the value in the phrase around it.
BLANK = "___"
NOTICES = "<!--corrections-->"


class Shown(NamedTuple):
    """One thing that readers see and that the record keeps."""

    key: str
    format: str
    text: str
    where: str  # words that tell a reader which value this is
    value: float | str | bool | None
    line: int


class Value(NamedTuple):
    """Finished HTML. The `where` of what it shows lacks its start until its sentence is known."""

    html: str
    text: str
    shown: tuple[Shown, ...] = ()


class Claim(NamedTuple):
    key: str
    line: int


class GridColumn(NamedTuple):
    heading: str  # Markdown
    kind: str  # label, number or text
    cells: list[Value]
    unrounded: list[list[Any]]  # an estimate has three parts


class Grid(NamedTuple):
    columns: list[GridColumn]
    row_names: list[str]
    highlighted: list[bool]


class Exhibit(NamedTuple):
    """A table, a figure or the place for corrections. Its words are Markdown."""

    kind: str  # tbl, fig or notices
    id: str = ""
    caption: str = ""
    content: Any = None  # a Grid, or SVG
    alt: str = ""


class Link(NamedTuple):
    target: str
    line: int
    embedded: bool  # the browser fetches it with the page


class Heading(NamedTuple):
    level: int
    id: str
    text: str


class Words(NamedTuple):
    html: str = ""
    text: str = ""


class Page(NamedTuple):
    key: str  # a hash of all that it was made from
    title: Words = Words()
    summary: Words = Words()
    body: Words = Words()
    shown: tuple[Shown, ...] = ()
    headings: tuple[Heading, ...] = ()
    ids: frozenset[str] = frozenset()
    links: tuple[Link, ...] = ()
    downloads: tuple[tuple[str, str], ...] = ()  # tables and figures, by path from the page
    references: tuple[tuple[str, str], ...] = ()  # citation key, HTML
    faults: tuple[Fault, ...] = ()
