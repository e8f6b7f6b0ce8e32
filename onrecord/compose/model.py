"""A composed page, and what its tokens stand for."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from onrecord.read.model import Note
from onrecord.run.model import Run
from onrecord.support.faults import Fault

NOTICES = "<!--corrections-->"


class Value(NamedTuple):
    """Finished HTML."""

    html: str
    text: str
    kind: str = "typed"  # or, if it is computed: number, words (a number in words) or text


class Region:
    """Words that results decide, and the attributes of the span that says so."""

    def __init__(self, attributes: dict[str, str]) -> None:
        self.attributes = attributes


class GridColumn(NamedTuple):
    """A column of a computed table, as it is shown and as it was computed."""

    heading: str  # Markdown
    kind: str  # label, number or text
    html: list[str]
    texts: list[str]
    unrounded: list[list[Any]]  # one column, or three for estimates


class Grid(NamedTuple):
    """A computed table."""

    columns: list[GridColumn]
    highlighted: list[bool]
    is_long: bool  # its cells are plain text, without their names and unrounded values
    origin: dict[str, str]  # the attributes that say where it came from


class Drawing(NamedTuple):
    """What another library drew or laid out, and where it came from."""

    figure: Any  # a Figure or a Styled, as onrecord.results.model has them
    origin: dict[str, str]


class Listing(NamedTuple):
    """A cell's source."""

    source: str
    is_folded: bool


class Exhibit(NamedTuple):
    """A table, a figure or the place for corrections. Its words are Markdown."""

    kind: str  # tbl, fig, code, printed or notices
    id: str = ""
    caption: str = ""
    content: Any = None  # a Grid, a Drawing, a Listing, or printed text and its HTML
    alt: str = ""
    is_numbered: bool = True


class Alarm(NamedTuple):
    """A typed number."""

    quote: str  # with the words around it
    phrase: str  # that would exempt it
    typed: Any  # as onrecord.compose.matching reads it, if it can
    written: str  # the expression for the result that it equals, if any
    line: int = 0


class Link(NamedTuple):
    """An address as it was typed, at its line of the source."""

    target: str
    line: int
    embedded: bool  # the browser fetches it with the page


class Heading(NamedTuple):
    """A section, for the contents."""

    level: int
    id: str
    text: str
    html: str


class Words(NamedTuple):
    """One part of a page."""

    html: str = ""
    text: str = ""


class Page(NamedTuple):
    """A composed note. It is all that the later steps know of what the note says."""

    key: str  # a hash of all that it was made from
    title: Words = Words()
    summary: Words = Words()
    body: Words = Words()
    shown: bool = False  # whether anything on it is computed
    sources: frozenset[str] = frozenset()  # the results that it shows; another note's as SLUG/NAME
    branches: tuple[str, ...] = ()  # the conditions that held, whether or not they gave words
    lines: tuple[tuple[str, int], ...] = ()  # where each name is first printed
    headings: tuple[Heading, ...] = ()
    ids: frozenset[str] = frozenset()
    links: tuple[Link, ...] = ()
    downloads: tuple[tuple[str, str], ...] = ()  # tables and figures, by path from the page
    marks: tuple[tuple[str, str], ...] = ()  # each figure's id, and what it plots, as JSON
    references: tuple[tuple[str, str], ...] = ()  # citation key, HTML
    faults: tuple[Fault, ...] = ()
    alarms: tuple[Alarm, ...] = ()
    libraries: tuple[str, ...] = ()  # that draw its charts in the browser
    reported: tuple[tuple[str, int], ...] = ()  # the script's line for each source

    @property
    def parts(self) -> tuple[Words, Words, Words]:
        """Its title, its summary and its body."""
        return self.title, self.summary, self.body


class ComposedNote(NamedTuple):
    """A note that composed without an error."""

    note: Note
    page: Page
    run: Run | None  # the series' own page has none


def quoted_notes(sources: Iterable[str]) -> set[str]:
    """The other notes among some sources. One of theirs is named SLUG/NAME."""
    return {each.partition("/")[0] for each in sources if "/" in each}
