"""A page's record and its corrections. docs/record-format.md describes their files."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from onrecord.document.packed import Packed

if TYPE_CHECKING:
    from onrecord.document.nodes import Document

KINDS = ("correction", "clarification", "update", "retraction", "edit")
ADDITION = "addition"  # the kind of a version that a build makes by itself
ERRORS = ("correction", "clarification", "retraction")  # which get a notice, and leave marks
PLACEHOLDER = "what changed and why"
# Stands for a value in the phrase around it.
BLANK = "___"


class Record(NamedTuple):
    """What readers are shown of one page."""

    title: str = ""
    date: str = ""
    id: str = ""  # in the feed, for good
    version: int = 1
    aliases: tuple[str, ...] = ()
    silent: tuple[str, ...] = ()  # the conditions that held and gave no words
    made_with: tuple[str, ...] = ()  # the packages that made its numbers, as pins
    data: Mapping[str, str] = {}  # each listed data file -> its SHA-256
    files: Mapping[str, str] = {}  # the address of each file that it embeds -> its copy's name
    plan: str = ""
    page: str = ""  # as onrecord.document.html.record writes it
    is_copy: bool = True  # or else its page was only worked out, and is no version to show
    is_early: bool = False  # from a release that kept no `files`, and let merges share a number


class Fact(NamedTuple):
    """One thing that changed within a sentence."""

    name: str
    old: str | None
    new: str | None


class Change(NamedTuple):
    """One line of a notice. Something withdrawn has no `new`, and something added has no `old`."""

    # A sentence or a conclusion is quoted whole, and `where` is its part of the page. In any other
    # kind, such as a table or a figure, `where` has a BLANK for the two texts.
    kind: str
    where: str
    old: str | None = None
    new: str | None = None
    name: str = ""
    anchor: str = ""  # a table's or a figure's id on the page of changes
    facts: tuple[Fact, ...] = ()
    is_addition: bool = False  # nothing changed: a result came, or a picture came or went

    @property
    def is_sentence(self) -> bool:
        """Whether `old` and `new` are whole sentences."""
        return self.kind in ("sentence", "conclusion")

    @property
    def all_facts(self) -> tuple[Fact, ...]:
        """Its `facts`, or if it has none, itself as one."""
        return self.facts or (Fact(self.name, self.old, self.new),)


class Correction(NamedTuple):
    """A dated notice of some changes. Its `kind` may also be an update, an edit or the like."""

    id: str
    date: str
    kind: str
    reason: str
    title: str = ""  # the note's, once it was made
    replaces: int = 0  # the number of the version before its own
    made: str = ""  # the time, which orders those of one day
    own: bool = True  # or else it was made for a note that this page quotes
    kept: bool = True  # whether there is a copy of the version that it replaced
    withheld: bool = False
    changes: tuple[Change, ...] = ()
    feed: str = ""  # its id in the feed, if that does not follow from its note's
    copy: str = ""  # a hash of the copy of the version that it replaced
    joins: tuple[str, ...] = ()  # the ids of the unpublished ones that it takes the place of
    is_early: bool = False  # as a Record may be


class Request(NamedTuple):
    """The correction that an author asks for."""

    slug: str
    date: str
    kind: str
    reason: str
    withhold: bool = False
    made: str = ""  # the time, if it is not now
    texts: tuple[str, ...] = ()  # to withhold, if not all that has left the page


class Pending(NamedTuple):
    """A change that no correction has told of."""

    change: Change
    is_edit: bool  # it is not certain that more happened, so `--kind edit` will do
    sources: frozenset[str] = frozenset()
    is_by_itself: bool = False  # the same expressions now show something else


class CheckedRecord(NamedTuple):
    """A page's record as this build would leave it."""

    key: str  # changes with all the rest
    record: Record  # without its page
    corrections: tuple[Correction, ...] = ()  # oldest first
    pending: tuple[Pending, ...] = ()
    has_only_new_data: bool = False  # its data files have changed, and not its text or its code
    is_behind: bool = False  # the file lacks something computed, and not just some typed words
    differs_from_branch: bool = False
    marked: tuple[Packed, ...] = ()  # the title, summary and body, if corrections have marked any


def record_path(slug: str) -> str:
    """Where a page's record is, from the series' root."""
    return f"content/{slug}.record.yaml"


def slug_of(path: str) -> str:
    """The page whose record is at this path."""
    return path.removeprefix("content/").removesuffix(".record.yaml")


def folder_of(slug: str) -> str:
    """Where a page's corrections, earlier versions and figures are."""
    return f"content/{slug}.record"


def unseen_path(slug: str, identifier: str) -> str:
    """The file which declares that readers never saw a record or a correction that git has."""
    return f"content/{slug}.{identifier}.unseen"


def correction_name(correction: Correction) -> str:
    """The name of a correction's file in its record's folder."""
    return f"{correction.id}.correction.yaml"


def version_name(correction: Correction) -> str:
    """The name of the copy of the version that a correction replaced."""
    return f"{correction.id}.before.yaml"


def opposite(condition: str) -> str:
    """The condition of an `if`'s other branch."""
    negated = condition.startswith("not (") and condition.endswith(")")
    return condition[5:-1] if negated else f"not ({condition})"


def silent_conditions(held: Iterable[str], document: Document) -> tuple[str, ...]:
    """Those of the conditions that held which gave a page no words."""
    from onrecord.document.nodes import Branch

    spoken = {branch.name for branch in document.all(Branch)}
    return tuple(condition for condition in held if condition not in spoken)
