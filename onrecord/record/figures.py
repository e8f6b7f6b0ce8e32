"""Comparing figures by their words and their plotted marks. Style, size and limits do not count."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import product

from onrecord.record.findings import EXHIBITS, Comparison, Finding, pair_off
from onrecord.record.model import Change
from onrecord.record.quantities import NUMERAL
from onrecord.results.plot import Axis, Layer, Mark, Plot
from onrecord.support.tree import Element

TOLERANCE = 0.01  # of an axis


def compare(
    olds: list[Element], news: list[Element], plots: Callable[[str], Plot], result: Comparison
) -> None:
    """`plots` gives what a figure plots, by the name of its file."""

    @cache
    def difference(old: str, new: str) -> tuple[str, bool, bool]:
        return ("", True, False) if old == new else _difference(plots(old), plots(new))

    def likeness(old: Element, new: Element) -> tuple[float, ...]:
        a, b = old.attributes, new.attributes
        same_id = a["id"] == b["id"] and not a["id"].rpartition("-")[2].isdecimal()
        same_caption = _caption(old) and _caption(old) == _caption(new)
        # Comparing every two figures' marks would be slow, so a renamed one is known by its place.
        return (
            bool(same_caption),
            same_id,
            a["data-file"] == b["data-file"],
            a["data-name"] == b["data-name"],
            a["id"] == b["id"],
        )

    for old, new in pair_off(olds, news, likeness):
        if old is None:
            result.added += 1
            continue
        how, is_edit, has_more = (
            difference(old.attributes["data-file"], new.attributes["data-file"])
            if new
            else ("removed", True, False)
        )
        result.added += has_more
        if how:
            shown = new or old
            change = Change(
                "figure",
                f"{_label(shown).text().rstrip('.')}: {how}",
                name=old.attributes["data-name"],
                anchor=shown.attributes["id"] + "-gone" * (not new),
            )
            sources = f"{old.attributes['data-from']} {shown.attributes['data-from']}"
            result.findings.append(
                Finding(
                    change,
                    EXHIBITS,
                    0,
                    is_edit,
                    sources,
                    [(_label(new), "")] if new else [],
                    (old, new),
                )
            )
        elif new:
            result.kept.append((_label(old), _label(new)))
            was, now = (each.attributes["data-file"] for each in (old, new))
            # Keeping the recorded marks stops a figure from creeping by small steps.
            if was != now and not has_more and plots(was).words == plots(now).words:
                new.attributes["data-file"] = was


def _label(figure: Element) -> Element:
    return next(
        (each for each in figure.find("b") if each.has_class("label")), Element("b", {}, "A figure")
    )


def _caption(figure: Element) -> str:
    return figure.text(lambda each: each.has_class("label"))


def _difference(old: Plot, new: Plot) -> tuple[str, bool, bool]:
    """How it changed, whether something only went, and whether a layer came."""
    spare = [each for each in new.layers if each.kind == "marks"]
    names = [{name for each in plot.layers for name in each[:2]} for plot in (old, new)]

    def is_named_alike(before: Layer, now: Layer) -> bool:
        """A name may be reworded, but not given to another layer."""
        return all(
            a == b or not a or not b or (a not in names[1] and b not in names[0])
            for a, b in zip(before[:2], now[:2], strict=True)
        )

    lost = []
    for layer in (each for each in old.layers if each.kind == "marks"):
        # Those that are exactly the same are tried first, which is nearly always enough.
        alike = sorted(
            (each for each in spare if is_named_alike(layer, each)),
            key=lambda each: each.marks != layer.marks,
        )
        if same := next((each for each in alike if _same_marks(layer, each)), None):
            spare.remove(same)
        elif _in_view(layer, new):
            lost.append(layer)
    spare = [each for each in spare if _in_view(each, old) or not lost]
    if (lost and (spare or _names_moved(old, new))) or _names_moved(old, new):
        return "its marks moved", False, False
    before, now = (
        Counter(each for text in plot.words for each in NUMERAL.findall(text))
        for plot in (old, new)
    )
    if (went := set(before) - set(now)) and (came := now - before):
        return f"a number in its words went from {min(went)} to {min(came)}", False, False
    return ("a layer was removed" if lost else "", True, bool(spare))


def _names_moved(old: Plot, new: Plot) -> bool:
    """Whether words that pointed at one mark now point at another."""
    pointing = defaultdict(list)
    for each in new.layers:
        pointing[each.kind, each.panel, each.label].append(each)
    places = [each.marks for each in old.layers if each.kind == "name"]
    return any(
        others
        and not any(_same_marks(layer, each) for each in others)
        and any(each.marks in places for each in others)
        for layer in old.layers
        if layer.kind == "name"
        for others in [pointing[layer.kind, layer.panel, layer.label]]
    )


def _in_view(layer: Layer, plot: Plot) -> bool:
    """Whether any of a layer would show on the like panel of another plot."""
    alike = [e for e in plot.layers if e.panel == layer.panel and len(e.axes) == len(layer.axes)]
    return not alike or any(_placed(layer, each.axes, _window(each)) for each in alike)


def _window(layer: Layer) -> tuple[Axis, ...]:
    """The limits past which nothing is known of a layer. Most have none."""
    return layer.axes if layer.is_cropped else ()


def _placed(layer: Layer, onto: tuple[Axis, ...], within: tuple[Axis, ...]) -> set[Mark]:
    """A layer's marks on other axes, where categories may be in another order, if in view."""

    def mover(own: Axis, other: Axis) -> Callable[[float], float]:
        if own.is_log != other.is_log:
            return (
                (lambda x: 10**x)
                if own.is_log
                else (lambda x: math.log10(x) if x > 0 else -math.inf)
            )
        theirs = {label: at for at, label in other.categories}
        ours = {label for _, label in own.categories}
        taken = {at for at, label in other.categories if label in ours}
        # A category whose place another has taken is nowhere, unless it has only been reworded.
        shifts = {
            at: theirs[label] - at if label in theirs else math.nan if at in taken else 0
            for at, label in own.categories
        }
        if not any(shifts.values()):
            return float
        return lambda x: x + shifts[min(shifts, key=lambda at: abs(at - x))]

    movers = list(map(mover, layer.axes, onto))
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
    # Rounding to the drawing's precision may take up half of it.
    reach = [
        TOLERANCE * max(b.high - b.low, (a.high - a.low) * (a.is_log == b.is_log), 1e-12)
        for a, b in zip(old.axes, new.axes, strict=True)
    ]
    return (
        bool(before)
        and _all_near(before, set(new.marks), reach)
        and _all_near(now, everything, reach)
    )


def _all_near(marks: set[Mark], others: set[Mark], reach: list[float]) -> bool:
    if not (unmatched := marks - others):
        return True

    def scaled(mark: Mark) -> list[float]:
        return [
            1e9 if x is None else -1e9 if x != x or abs(x) > 1e300 else x / step
            for x, step in zip(mark, reach, strict=True)
        ]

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
