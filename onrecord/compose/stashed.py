"""What a token can stand for, between Jinja and the passes."""

from typing import NamedTuple

from onrecord.document.nodes import Column, Result
from onrecord.support.tree import Element


class Literal(NamedTuple):
    """Words that are not read as Markdown, and whose numbers are no results."""

    text: str


class Shown(NamedTuple):
    """A value or an estimate. A macro may print one token twice, so each use copies its node."""

    node: Element
    text: str


class Region:
    """Words that results decide. Each run of them is put in a copy of `wrapper`, if it has one."""

    def __init__(self, wrapper: Result | None) -> None:
        self.wrapper = wrapper


class LaidColumn(NamedTuple):
    """A column of a computed table."""

    heading: str  # Markdown
    column: Column
    values: list[Element]  # one for each cell, unless the table is long or these are labels
    format: str = ""  # that was asked for
    is_typed: bool = False  # the note gives its heading
    source: str = ""  # the script's name for it, if the note spells that beside a heading


class Layout(NamedTuple):
    """A computed table, whose headings have yet to be converted."""

    columns: list[LaidColumn]
    highlighted: list[bool]
    is_long: bool


class Exhibit(NamedTuple):
    """A block that a function gives: a table, a figure, code, output or the place for notices."""

    node: Element  # without its caption. Each use copies it
    kind: str = ""  # tbl or fig, if it can have a number
    id: str = ""
    caption: str = ""  # Markdown, as `alt` is
    alt: str = ""
    is_numbered: bool = True
    layout: Layout | None = None
