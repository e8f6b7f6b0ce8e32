"""Comparing with a figure that has no parts, as earlier releases wrote to records and frozen.json.

Only its words and its rounded marks are known, so this is those releases' own rule: marks may move
by 1% of an axis, and words may change but for their numbers.
"""

import re
from collections import Counter, defaultdict

from onrecord.record.verdict.plots import wording
from onrecord.record.verdict.plots.nearness import all_near, placed, reach
from onrecord.results.plot import Axis, Layer, Plot

NUMERAL = re.compile(
    r"(?:(?<![\w)\]%])[-−+])?(?:\d+(?:,\d{3})*(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"(?:[eE][-+]?\d+| × 10[⁻⁰¹²³⁴-⁹]+)?%?"
)


def compare(old: Plot, new: Plot) -> tuple[str, bool]:
    """Say how a figure has changed, if it has, and whether it has gained a layer."""
    lost, came = ([], []) if old.layers == new.layers else _unmatched(old, new)
    if (lost and came) or _names_moved(old, new):
        return wording.REDRAWN, False
    before, now = (Counter(NUMERAL.findall("\n".join(plot.words))) for plot in (old, new))
    if set(before) - set(now) and now - before:
        return "a number in its words changed", False
    return wording.LAYER_REMOVED if lost else "", bool(came)


def _unmatched(old: Plot, new: Plot) -> tuple[list[Layer], list[Layer]]:
    """The layers that went and those that came, apart from any that only the limits hide."""
    spare = [layer for layer in new.layers if layer.kind == "marks"]
    old_names, new_names = (
        {name for layer in plot.layers for name in (layer.panel, layer.label)}
        for plot in (old, new)
    )

    def may_be_renamed(was: str, now: str) -> bool:
        """A name may be reworded, but not given to another layer."""
        return was == now or not (was and now) or (was not in new_names and now not in old_names)

    lost = []
    for layer in (layer for layer in old.layers if layer.kind == "marks"):
        alike = [
            other
            for other in spare
            if may_be_renamed(layer.panel, other.panel) and may_be_renamed(layer.label, other.label)
        ]
        # Those that are exactly the same are tried first, which is nearly always enough.
        alike.sort(key=lambda other: other.marks != layer.marks)
        if same := next((other for other in alike if _same_marks(layer, other)), None):
            spare.remove(same)
        elif _in_view(layer, new):
            lost.append(layer)
    return lost, [layer for layer in spare if not lost or _in_view(layer, old)]


def _names_moved(old: Plot, new: Plot) -> bool:
    """Whether words that pointed at one mark now point at another."""
    names = [layer for layer in old.layers if layer.kind == "name"]
    places = {name.marks for name in names}
    pointing = defaultdict(list)
    for layer in new.layers:
        pointing[layer.kind, layer.panel, layer.label].append(layer)
    for name in names:
        now = pointing[name.kind, name.panel, name.label]
        has_stayed = name in now or any(_same_marks(name, other) for other in now)
        if not has_stayed and any(other.marks in places for other in now):
            return True
    return False


def _in_view(layer: Layer, plot: Plot) -> bool:
    """Whether any of a layer would show on the like panel of another plot."""
    panel = (other for other in plot.layers if other.panel == layer.panel)
    alike = [other for other in panel if len(other.axes) == len(layer.axes)]
    return not alike or any(placed(layer, other.axes, _window(other)) for other in alike)


def _window(layer: Layer) -> tuple[Axis, ...]:
    """The limits past which nothing is known of a layer. Most have none."""
    return layer.axes if layer.is_cropped else ()


def _same_marks(old: Layer, new: Layer) -> bool:
    if len(old.axes) != len(new.axes):
        return False
    if bool(old.axes[0].categories) != bool(new.axes[0].categories) and (
        old.axes[1].categories or new.axes[1].categories
    ):
        turned = tuple((y, x, *rest) for x, y, *rest in new.marks)  # bars laid on their side
        new = new._replace(axes=(new.axes[1], new.axes[0], *new.axes[2:]), marks=turned)
    before = placed(old, new.axes, _window(new))
    everything = placed(old, new.axes, ())
    back = placed(new, old.axes, _window(old))
    now = placed(old._replace(marks=tuple(back)), new.axes, ())
    steps = list(map(reach, old.axes, new.axes, strict=False))
    return (
        bool(before)
        and all_near(before, set(new.marks), steps)
        and all_near(now, everything, steps)
    )
