"""The verdict on a figure: every part must still be there, changed in nothing but style."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from onrecord.results import checksum
from onrecord.results.plot import Part

Pair = tuple[Part, Part]
# Looks that say how much, so that wherever they differ between parts they are data.
AMOUNTS = ("size", "alpha")
# Looks that are nearly always style, even where they set one mark apart.
WEIGHTS = ("width", "font size")
# Two series may differ in a look just to be told apart. More may be a scale that has no legend.
MOST_UNNAMED = 2


def additions(olds: Sequence[Part], news: Sequence[Part]) -> list[Part] | None:
    """The parts that a figure has gained, or None if it has changed in any other way."""
    pairs, lost, came = pair_off(olds, news)
    has_legend = any(part.named for part in olds)
    is_renamed = has_legend and any(old.named != new.named for old, new in pairs)
    if lost or is_renamed or not _is_restyle(pairs) or _extends([new for _, new in pairs], came):
        return None
    return came


def pair_off(
    olds: Sequence[Part], news: Sequence[Part]
) -> tuple[list[Pair], list[Part], list[Part]]:
    """Find each old part among the new of its panel and kind, in the same order.

    Give the pairs, the old parts from the first that was not found, and the new that are left.
    """
    waiting = defaultdict(list)
    for old in reversed(olds):
        waiting[_queue(old)].append(old)
    pairs, came = [], []
    for new in news:
        group = waiting[_queue(new)]
        if group and is_same(group[-1], new):
            pairs.append((group.pop(), new))
        else:
            came.append(new)
    return pairs, [old for group in waiting.values() for old in reversed(group)], came


def _queue(part: Part) -> tuple[str, ...]:
    """What the parts have in common that must keep their order.

    Different words need not: matplotlib's versions add a pie's labels in different orders.
    """
    return part.panel, part.kind, part.digest if part.kind == "text" else ""


def by_place(parts: Iterable[Part]) -> dict[tuple[str, str], list[Part]]:
    """Group parts by their panel and their kind."""
    groups = defaultdict(list)
    for part in parts:
        groups[part.panel, part.kind].append(part)
    return groups


def is_same(old: Part, new: Part) -> bool:
    """Whether two parts were given the same to draw, apart from their looks."""
    return (
        old.digest == new.digest
        and len(old.checksums) == len(new.checksums)
        and all(map(checksum.agree, old.checksums, new.checksums, strict=False))
    )


def _is_restyle(pairs: list[Pair]) -> bool:
    """Whether the looks that changed tell a reader nothing, among the parts of each kind."""
    changes = defaultdict(list)
    for old, new in pairs:
        looks = dict(new.looks)
        for name, was in old.looks:
            if name in looks:
                changes[old.kind, name].append((old, was, looks[name]))
    return all(_is_style(name, changed) for (_, name), changed in changes.items())


def _is_style(name: str, changed: list[tuple[Part, str, str]]) -> bool:
    """Whether one look, given for each part as it was and as it is, is the same or only style."""
    steps = {(was, now) for _, was, now in changed}
    if len(steps) == 1 or all(was == now for was, now in steps):
        return True
    before, after = ({step[side] for step in steps} for side in (0, 1))
    if name in AMOUNTS or before == after:  # the second is parts taking one another's looks
        return False
    if name in WEIGHTS:
        return max(len(before), len(after)) <= MOST_UNNAMED
    keeps_groups = len(steps) == len(before) == len(after)
    unnamed = [(part, was) for part, was, _ in changed if not part.named]
    series = {was for _, was in unnamed}
    marks = {was for part, was in unnamed if part.is_one_mark}
    return keeps_groups and len(series) <= MOST_UNNAMED and len(marks) <= 1


def _extends(kept: list[Part], came: list[Part]) -> bool:
    """Whether a new part is more of what was there, as when a loop draws one more point."""
    drawn = {(part.panel, part.kind, part.looks) for part in kept}
    singles = (part for part in kept if part.is_one_mark and part.kind != "rule")
    one_by_one = {(part.panel, part.kind) for part in singles}
    return any(
        (part.panel, part.kind, part.looks) in drawn
        or (part.is_one_mark and (part.panel, part.kind) in one_by_one)
        for part in came
    )
