"""A page's record."""

from typing import NamedTuple

KINDS = ("correction", "clarification", "update", "retraction", "edit")


class Entry(NamedTuple):
    key: str
    format: str
    text: str
    where: str


class Change(NamedTuple):
    """Old to new. Something withdrawn has no `new`, and what came in its place has no `old`."""

    key: str
    format: str
    old: str | None
    new: str | None
    where: str


class Correction(NamedTuple):
    id: str
    date: str
    kind: str
    reason: str
    changes: tuple[Change, ...]


class Request(NamedTuple):
    """The correction that an author asks for."""

    slug: str
    date: str
    kind: str
    reason: str


class Record(NamedTuple):
    # The title and date let a retracted note keep its page after its file is deleted.
    title: str = ""
    date: str = ""
    corrections: tuple[Correction, ...] = ()
    entries: tuple[Entry, ...] = ()

    @property
    def retracted(self) -> bool:
        return any(each.kind == "retraction" for each in self.corrections)


class Difference(NamedTuple):
    changed: tuple[Change, ...] = ()
    gone: tuple[Change, ...] = ()
    came: tuple[Change, ...] = ()  # only where something of the same sort is gone
    renamed: tuple[tuple[str, str], ...] = ()

    @property
    def stops(self) -> tuple[Change, ...]:
        return self.changed + self.gone


class CheckedRecord(NamedTuple):
    """A page's record as this build would leave it."""

    record: Record  # without its entries, which the page itself has
    text: str
    difference: Difference = Difference()
    behind: bool = False  # the file lacks something that is shown, not just its present wording


def record_path(slug: str) -> str:
    return f"content/{slug}.record.yaml"
