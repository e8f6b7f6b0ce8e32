"""What a verdict is given, and what it says."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from onrecord.document.nodes import Construct
from onrecord.record.verdict.sentences import Result, Sentence

Spot = tuple[Construct, str]  # a node of the new page that changed, with what stood in its place


class Edits(NamedTuple):
    """Which of a page's inputs have changed since its record. The defaults are for "not known"."""

    note: bool = True
    code: bool = True
    data: bool = False

    @property
    def are_the_authors(self) -> bool:
        """Whether what differs must come from the note or its code, since the data is the same."""
        return (self.note or self.code) and not self.data

    @property
    def are_only_data(self) -> bool:
        """Whether data files changed, and nothing else."""
        return self.data and not (self.note or self.code)


class Outcome(NamedTuple):
    """How one result compares with another."""

    is_same: bool
    is_certain: bool = False  # that more happened than an edit
    detail: Any = None  # how an exhibit differs
    spots: Sequence[Spot] = ()
    kept: Sequence[tuple[Construct, Construct]] = ()  # the parts that stayed, old and new
    has_more: bool = False


class Difference(NamedTuple):
    """Something that readers would see change. What only went or came has one side.

    Both sentences are given only where it is certain that one stands for the other.
    """

    before: Sentence | None
    after: Sentence | None
    old: Result | None = None  # neither is given where only typed words differ
    new: Result | None = None
    outcome: Outcome = Outcome(False)


class Verdict:
    """All that differs between two pages, what stayed, and how much came."""

    def __init__(self) -> None:
        self.differences: list[Difference] = []
        self.kept: list[tuple[Construct, Construct]] = []  # old and new
        self.partners: dict[Result, Result] = {}  # for each old result that stayed, the new one
        self.unplaced: tuple[list[Sentence], list[Sentence]] = [], []  # reworded, gone or new
        self.flipped: list[str] = []  # conditions that came out the other way
        self.settled: list[tuple[Any, Any]] = []  # figures whose record is to keep the old marks
        self.came: list[Result] = []  # new results, which stand for no old one
        self.grown: list[Difference] = []  # exhibits that stayed, and show more
        self.added = 0  # those two, and any that were there before but not on record

    def keep(self, old: Result, new: Result, outcome: Outcome) -> None:
        """Note that a new result stands for an old one."""
        self.partners[old] = new
        self.kept += [(old.node, new.node), *outcome.kept]
        if outcome.has_more:
            self.added += 1
            self.grown.append(Difference(None, None, old, new, outcome))
        if getattr(outcome.detail, "keeps_old", False):
            self.settled.append((old.node, new.node))

    def differ(self, difference: Difference) -> None:
        """Note a difference, and the parts of its exhibit that stayed."""
        self.differences.append(difference)
        self.kept += difference.outcome.kept
