"""A page's record and its corrections. docs/record-format.md describes their files."""

import re
from typing import NamedTuple

KINDS = ("correction", "clarification", "update", "retraction", "edit")
ERRORS = ("correction", "clarification", "retraction")  # which get a notice, and leave marks
PLACEHOLDER = "what changed and why"
# Stands for a value in the phrase around it.
BLANK = "___"
# The line of a record that names a figure's two files.
FIGURE_FILE = re.compile(r'^ *<figure [^\n]*? data-file="(\w+)"', re.M)


class Entry(NamedTuple):
    """What format 1 kept of a shown value."""

    key: str
    format: str
    text: str
    where: str


class Record(NamedTuple):
    """What readers are shown of one page."""

    title: str = ""
    date: str = ""
    id: str = ""  # in the feed, for good
    version: int = 1
    aliases: tuple[str, ...] = ()
    silent: tuple[str, ...] = ()  # the conditions that held and gave no words
    made_with: tuple[str, ...] = ()  # the packages that made its numbers, as pins
    plan: str = ""
    page: str = ""  # HTML
    entries: tuple[Entry, ...] | None = None  # in place of the page, in format 1


class Change(NamedTuple):
    """One line of a notice. Something withdrawn has no `new`, and something added has no `old`."""

    kind: str  # claim, words, value, typed, table, figure, date or plan
    where: str
    old: str | None = None
    new: str | None = None
    name: str = ""
    anchor: str = ""  # a table's or a figure's id on the page of changes


class Correction(NamedTuple):
    """A dated notice of some changes. Its `kind` may also be an update, an edit or the like."""

    id: str
    date: str
    kind: str
    reason: str
    title: str = ""  # the note's, once it was made
    replaces: int = 0  # the version that its author had
    made: str = ""  # the time, which orders those of one day
    own: bool = True  # or else it was made for a note that this page quotes
    kept: bool = True  # whether there is a copy of the version that it replaced
    withheld: bool = False
    changes: tuple[Change, ...] = ()
    feed: str = ""  # the id that release 0.1 gave it


class Request(NamedTuple):
    """The correction that an author asks for."""

    slug: str
    date: str
    kind: str
    reason: str
    withhold: bool = False
    made: str = ""  # the time, if it is not now


class Pending(NamedTuple):
    """A change that no correction has told of."""

    change: Change
    is_edit: bool  # nothing false took its place, so `--kind edit` will do
    sources: str = ""


class CheckedRecord(NamedTuple):
    """A page's record as this build would leave it."""

    key: str  # changes with all the rest
    record: Record  # without its page
    corrections: tuple[Correction, ...] = ()  # oldest first
    pending: tuple[Pending, ...] = ()
    is_behind: bool = False  # the file lacks something computed, and not just some typed words
    differs_from_branch: bool = False
    marked: tuple[str, ...] = ()  # the title, summary and body, if corrections have marked any


def record_path(slug: str) -> str:
    """Where a page's record is, from the series' root."""
    return f"content/{slug}.record.yaml"


def folder_of(slug: str) -> str:
    """Where its corrections, earlier versions and figures are."""
    return f"content/{slug}.record"


def correction_name(correction: Correction) -> str:
    """The name of a correction's file in its record's folder."""
    return f"{correction.id}.correction.yaml"


def version_name(correction: Correction) -> str:
    """The name of the record that a correction replaced."""
    return f"{correction.id}.before.yaml"
