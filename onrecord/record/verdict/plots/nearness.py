"""Whether one layer's rounded marks lie near another's, though their axes differ."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import product

from onrecord.results.plot import Axis, Layer, Mark

TOLERANCE = 0.01  # of an axis
FAR = 1e9  # in steps of that, so that what has no place is near only its like


def is_within(layer: Layer, other: Layer) -> bool:
    """Whether all of a layer's marks are among another's, to the digits that both were given."""
    digits = (min(a.digits, b.digits) for a, b in zip(layer.axes, other.axes, strict=True))
    steps = [1.01 * 10.0**-places for places in digits]
    return all_near(placed(layer, other.axes, ()), set(other.marks), steps)


def _mover(own: Axis, other: Axis) -> Callable[[float], float]:
    """From a place on one axis to the same on another. It is `float` where the two are alike."""
    if own.is_log and not other.is_log:
        return lambda place: 10**place
    if other.is_log and not own.is_log:
        return lambda place: math.log10(place) if place > 0 else -math.inf
    theirs = {label: at for at, label in other.categories}
    ours = {label for _, label in own.categories}
    taken = {at for at, label in other.categories if label in ours}
    shifts = {}
    for at, label in own.categories:
        # A category whose place another has taken is nowhere. Any other has only been reworded.
        shifts[at] = theirs.get(label, math.nan if at in taken else at) - at
    if not any(shifts.values()):
        return float
    return lambda place: place + shifts[own.category(place)[0]]


def placed(layer: Layer, onto: tuple[Axis, ...], within: tuple[Axis, ...]) -> set[Mark]:
    """A layer's marks on other axes, where categories may be in another order, if in view."""
    movers = list(map(_mover, layer.axes, onto, strict=False))
    marks = set(layer.marks)
    if any(move is not float for move in movers):
        marks = {
            tuple(None if x is None else move(x) for x, move in zip(mark, movers, strict=True))
            for mark in marks
        }
    for n, (own, axis) in enumerate(zip(layer.axes[:2], within, strict=False)):
        if own != axis and not (own.categories and axis.categories):
            margin = (axis.high - axis.low) * TOLERANCE
            marks = {
                mark
                for mark in marks
                if (x := mark[n]) is None or axis.low - margin <= x <= axis.high + margin
            }
    return marks


def reach(old: Axis, new: Axis) -> float:
    """How far a mark may move. Rounding to the drawing's precision may take up half of it."""
    lengths = (axis.high - axis.low for axis in (old, new) if axis.is_log == new.is_log)
    return TOLERANCE * max(*lengths, 1e-12)


def all_near(marks: set[Mark], others: set[Mark], steps: list[float]) -> bool:
    """Whether each mark has one of the others within a step of it, along every axis."""
    if not (unmatched := marks - others):
        return True

    def scaled(mark: Mark) -> list[float]:
        return list(map(_in_steps, mark, steps, strict=False))

    cells = defaultdict(list)
    for point in map(scaled, others):
        cells[point[0] // 1, point[1] // 1].append(point)
    return all(
        any(
            all(abs(a - b) <= 1 for a, b in zip(point, other, strict=True))
            for across, down in product((0, -1, 1), repeat=2)
            for other in cells.get((point[0] // 1 + across, point[1] // 1 + down), ())
        )
        for point in map(scaled, unmatched)
    )


def _in_steps(place: float | None, step: float) -> float:
    if place is None:
        return FAR
    return -FAR if math.isnan(place) or abs(place) > 1e300 else place / step
