"""A composed page."""

from typing import NamedTuple

from onrecord.faults import Fault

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

    def __repr__(self) -> str:
        return f"Page({self.key})"
