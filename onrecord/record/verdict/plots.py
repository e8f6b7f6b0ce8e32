"""Whether two plots show the same marks, whatever their style, their size and their limits."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from onrecord.record.verdict.numbers import NUMERAL
from onrecord.results.plot import Axis, Layer, Mark, Plot, decode

TOLERANCE = 0.01  # of an axis
FAR = 1e9  # in steps of that, so that what has no place is near only its like


class Difference(NamedTuple):
    """How a plot has changed."""

    how: str = ""  # in words, or nothing if all that it showed is still there
    is_edit: bool = True  # something only went
    has_more: bool = False  # a layer came


def difference(was: str, is_now: str) -> Difference:
    """From an old plot to a new one."""
    old, new = decode(was), decode(is_now)
    lost, came = _unmatched(old, new)
    if (lost and came) or _names_moved(old, new):
        return Difference("its marks moved", is_edit=False)
    before, now = (Counter(NUMERAL.findall("\n".join(plot.words))) for plot in (old, new))
    if (went := set(before) - set(now)) and (instead := now - before):
        how = f"a number in its words went from {min(went)} to {min(instead)}"
        return Difference(how, is_edit=False)
    return Difference("a layer was removed" if lost else "", has_more=bool(came))


def _unmatched(old: Plot, new: Plot) -> tuple[list[Layer], list[Layer]]:
    """The layers that went and those that came, apart from any that only the limits hide."""
    spare = [each for each in new.layers if each.kind == "marks"]
    old_names, new_names = (
        {name for each in plot.layers for name in (each.panel, each.label)} for plot in (old, new)
    )

    def may_be_renamed(was: str, now: str) -> bool:
        """A name may be reworded, but not given to another layer."""
        return was == now or not (was and now) or (was not in new_names and now not in old_names)

    lost = []
    for layer in (each for each in old.layers if each.kind == "marks"):
        alike = [
            each
            for each in spare
            if may_be_renamed(layer.panel, each.panel) and may_be_renamed(layer.label, each.label)
        ]
        # Those that are exactly the same are tried first, which is nearly always enough.
        alike.sort(key=lambda each: each.marks != layer.marks)
        if same := next((each for each in alike if _same_marks(layer, each)), None):
            spare.remove(same)
        elif _in_view(layer, new):
            lost.append(layer)
    return lost, [each for each in spare if not lost or _in_view(each, old)]


def _names_moved(old: Plot, new: Plot) -> bool:
    """Whether words that pointed at one mark now point at another."""
    names = [each for each in old.layers if each.kind == "name"]
    places = [each.marks for each in names]
    pointing = defaultdict(list)
    for each in new.layers:
        pointing[each.kind, each.panel, each.label].append(each)
    for name in names:
        now = pointing[name.kind, name.panel, name.label]
        has_stayed = any(_same_marks(name, each) for each in now)
        if not has_stayed and any(each.marks in places for each in now):
            return True
    return False


def _in_view(layer: Layer, plot: Plot) -> bool:
    """Whether any of a layer would show on the like panel of another plot."""
    panel = (each for each in plot.layers if each.panel == layer.panel)
    alike = [each for each in panel if len(each.axes) == len(layer.axes)]
    return not alike or any(_placed(layer, each.axes, _window(each)) for each in alike)


def _window(layer: Layer) -> tuple[Axis, ...]:
    """The limits past which nothing is known of a layer. Most have none."""
    return layer.axes if layer.is_cropped else ()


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
    return lambda place: place + shifts[min(shifts, key=lambda at: abs(at - place))]


def _placed(layer: Layer, onto: tuple[Axis, ...], within: tuple[Axis, ...]) -> set[Mark]:
    """A layer's marks on other axes, where categories may be in another order, if in view."""
    movers = list(map(_mover, layer.axes, onto))
    marks = set(layer.marks)
    if any(each is not float for each in movers):
        marks = {
            tuple(None if x is None else move(x) for x, move in zip(mark, movers, strict=True))
            for mark in marks
        }
    for n, (own, axis) in enumerate(zip(layer.axes[:2], within, strict=False)):
        if own != axis and not (own.categories and axis.categories):
            margin = (axis.high - axis.low) * TOLERANCE
            marks = {
                each
                for each in marks
                if (x := each[n]) is None or axis.low - margin <= x <= axis.high + margin
            }
    return marks


def _same_marks(old: Layer, new: Layer) -> bool:
    if len(old.axes) != len(new.axes):
        return False
    if bool(old.axes[0].categories) != bool(new.axes[0].categories) and (
        old.axes[1].categories or new.axes[1].categories
    ):
        turned = tuple((y, x, *rest) for x, y, *rest in new.marks)  # bars laid on their side
        new = new._replace(axes=(new.axes[1], new.axes[0], *new.axes[2:]), marks=turned)
    before = _placed(old, new.axes, _window(new))
    everything = _placed(old, new.axes, ())
    back = _placed(new, old.axes, _window(old))
    now = _placed(old._replace(marks=tuple(back)), new.axes, ())
    reach = list(map(_reach, old.axes, new.axes))
    return (
        bool(before)
        and _all_near(before, set(new.marks), reach)
        and _all_near(now, everything, reach)
    )


def _reach(old: Axis, new: Axis) -> float:
    """How far a mark may move. Rounding to the drawing's precision may take up half of it."""
    lengths = (each.high - each.low for each in (old, new) if each.is_log == new.is_log)
    return TOLERANCE * max(*lengths, 1e-12)


def _all_near(marks: set[Mark], others: set[Mark], reach: list[float]) -> bool:
    if not (unmatched := marks - others):
        return True

    def scaled(mark: Mark) -> list[float]:
        return list(map(_in_steps, mark, reach))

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
