"""A series as its author wrote it."""

import datetime
from pathlib import Path
from typing import NamedTuple

from onrecord.support.faults import Fault

SERIES = "series"


class Passage(NamedTuple):
    """Some of a file's text, and the line on which it starts."""

    text: str
    line: int


class DataFile(NamedTuple):
    """A file that a note lists under `data`, and so publishes."""

    path: str  # from the series' root
    line: int
    credit: str
    license: str
    source: str = ""
    changes: str = ""
    url: str = ""
    sha256: str = ""


class Note(NamedTuple):
    """A note, or the series' own page."""

    slug: str
    source: str
    digest: str
    title: Passage
    body: Passage
    front: str = ""  # the text above the body, as written
    summary: Passage = Passage("", 1)
    date: datetime.datetime = datetime.datetime.min
    author: tuple[str, ...] = ()
    draft: bool = False
    literals: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    data: tuple[DataFile, ...] = ()
    inputs: tuple[str, ...] | None = None
    env: tuple[str, ...] = ()
    freeze: bool = False
    timeout: int | None = None
    preregistration: str = ""
    # The notes whose results it reads; None where only running its Jinja would tell.
    quotes: tuple[str, ...] | None = ()
    outputs: tuple[str, ...] | None = ()  # the cells whose output it shows, likewise
    offset: datetime.timedelta = datetime.timedelta()  # of its date, from UTC
    numbers: str = ""  # "typed" for an old post
    tags: tuple[str, ...] = ()
    page: bool = False  # undated, and linked from the header

    @property
    def folder(self) -> str:
        """Where its analysis is, from the series' root."""
        return f"analysis/{self.slug}"

    @property
    def script(self) -> str:
        """Where its script is, if it has one."""
        return f"{self.folder}/run.py"

    @property
    def requirements(self) -> str:
        """Where its own pins are, if it has any."""
        return f"{self.folder}/requirements.txt"

    @property
    def address(self) -> str:
        """Where its page is, from the top of the site."""
        return address(self.slug)


def address(slug: str) -> str:
    """Where a page is, from the top of the site."""
    return "" if slug == SERIES else f"{slug}/"


class Settings(NamedTuple):
    """What only series.md sets."""

    url: str = ""
    repository: str = ""
    language: str = "en"
    license: str = ""
    branch: str = ""
    order: str = "oldest"
    # One note cut out of a larger series, as in its zip: links to the rest cannot be checked.
    excerpt: bool = False


class Reference(NamedTuple):
    """An entry of a BibTeX file. One with a `fault` cannot be cited."""

    key: str
    kind: str
    fields: dict[str, str]  # in TeX
    place: str
    fault: Fault | None = None

    @property
    def bibtex(self) -> str:
        """The entry as BibTeX, with only the fields that are published."""
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in self.fields.items())
        return f"@{self.kind}{{{self.key},\n{body}}}\n"


class Series(NamedTuple):
    """All that was read from content/."""

    root: Path
    page: Note
    settings: Settings
    notes: dict[str, Note]  # oldest first
    references: dict[str, Reference]
    # Notes that exist but could not be read, so that nothing else is blamed for their absence.
    unreadable: frozenset[str]
    references_key: str = ""  # changes with them

    @property
    def page_and_notes(self) -> dict[str, Note]:
        """The series' own page and then its notes, by slug."""
        return {SERIES: self.page} | self.notes
