"""A composed page: its document, and what the later steps ask of it most often."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from onrecord.document.packed import Packed
from onrecord.read.model import Note
from onrecord.run.model import Run
from onrecord.support.faults import Fault

if TYPE_CHECKING:
    from onrecord.document.nodes import Document


class Alarm(NamedTuple):
    """A number that was typed, and may be a result."""

    quote: str  # with the words around it
    phrase: str  # that would exempt it
    typed: Any  # as onrecord.compose.numbers.matching reads it, if it can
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
    """One part of a page, as a tree that a template can show, and as plain text."""

    html: Packed = Packed()
    text: str = ""


class Download(NamedTuple):
    """A table or a figure that readers can take away."""

    stem: str  # of its files' names
    kind: str  # table, image, figure, or chart if the browser draws it
    key: str  # changes with its content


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
    downloads: tuple[Download, ...] = ()
    references: tuple[tuple[str, str], ...] = ()  # citation key, HTML
    faults: tuple[Fault, ...] = ()
    alarms: tuple[Alarm, ...] = ()
    libraries: tuple[str, ...] = ()  # that draw its charts in the browser
    reported: tuple[tuple[str, int], ...] = ()  # the script's line for each source

    @property
    def parts(self) -> tuple[Words, Words, Words]:
        """Its title, its summary and its body."""
        return self.title, self.summary, self.body

    def document(self) -> Document:
        """Give a copy of all that it holds, which is the caller's to change."""
        from onrecord.document.nodes import Document
        from onrecord.support import tree

        listed = tree.Element(tree.FRAGMENT)
        for key, html in self.references:
            listed.append(tree.Element("li", {"id": f"ref-{key}"}, *tree.parse(html).children))
        return Document(
            self.title.html.open(), self.summary.html.open(), self.body.html.open(), listed
        )


class ComposedNote(NamedTuple):
    """A note that composed without an error."""

    note: Note
    page: Page
    run: Run | None  # the series' own page has none


class Past(Protocol):
    """The notes' versions, which a page may quote."""

    def key(self, slug: str) -> str:
        """A hash that changes with any of a note's versions."""

    def document(self, slug: str, number: int) -> Document:
        """One version of a note, as it was shown."""


def quoted_notes(sources: Iterable[str]) -> set[str]:
    """The slugs of the other notes that some results come from. Those are named SLUG/NAME."""
    return {source.partition("/")[0] for source in sources if "/" in source}


def quoted_version(source: str) -> tuple[str, int] | None:
    """The slug and the version that a result is quoted from, if its source is SLUG/vN/NAME."""
    parts = source.split("/")
    return (parts[0], int(parts[1][1:])) if len(parts) == 3 and parts[1][1:].isdecimal() else None
