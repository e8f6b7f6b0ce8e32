"""What a comparison of two pages finds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from onrecord.record.model import Change
from onrecord.support.tree import Element

T = TypeVar("T")
# The order in which changes are told: the conclusion first.
CLAIMS, FRONT, PROSE, EXHIBITS, TYPED = range(5)


@dataclass(eq=False)
class Finding:
    """One change. Within a tier, the larger `size` is told first."""

    change: Change
    tier: int
    size: float = 0
    is_edit: bool = False  # nothing false took its place
    sources: str = ""
    # Each element of the new page that changed, with what stood in its place.
    spots: list[tuple[Element, str]] = field(default_factory=list)
    detail: Any = None  # for the page of changes: a table's rows, or a figure's two elements


@dataclass
class Comparison:
    """What changed, what stayed and how much came."""

    findings: list[Finding] = field(default_factory=list)
    kept: list[tuple[Element, Element]] = field(default_factory=list)  # old and new
    added: int = 0  # computed things that are new

    def ranked(self) -> list[Finding]:
        """The findings, gravest first."""
        return sorted(self.findings, key=lambda each: (each.tier, each.is_edit, -each.size))


def tier_of(part: str) -> int:
    """For a change in the title, the summary or the body."""
    return PROSE if part == "body" else FRONT


def pair_off(
    olds: list[T], news: list[T], likeness: Callable[[T, T], tuple[float, ...]]
) -> list[tuple[T | None, T | None]]:
    """The most alike first. What is like nothing is paired with None."""
    scored = [
        (likeness(old, new), -abs(a - b), a, b)
        for a, old in enumerate(olds)
        for b, new in enumerate(news)
    ]
    partners: dict[int, int] = {}
    for score, _, a, b in sorted(scored, reverse=True):
        if any(score) and a not in partners and b not in partners.values():
            partners[a] = b
    paired = [(old, news[partners[a]] if a in partners else None) for a, old in enumerate(olds)]
    return [*paired, *((None, new) for b, new in enumerate(news) if b not in partners.values())]


def is_authors_id(anchor: str) -> bool:
    """Whether a table's or a figure's id was given to it, and is not just its number."""
    return not anchor.rpartition("-")[2].isdecimal()
