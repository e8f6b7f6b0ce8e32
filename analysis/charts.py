"""The series' one kind of chart: estimates as dots with their intervals."""

import math
from collections.abc import Mapping

from matplotlib.axes import Axes

from onrecord import Estimate

PLAIN, HIGHLIGHT, QUIET = "C0", "C1", "C2"


def dots(
    axes: Axes, estimates: Mapping[str, Estimate], highlight: str | None = None, scale: float = 1
) -> None:
    """One row for each estimate, the first at the top, against a line at zero."""
    axes.axvline(0, color=QUIET, linewidth=0.8)
    for row, (name, each) in enumerate(estimates.items()):
        colour = HIGHLIGHT if name == highlight else PLAIN
        axes.plot([each.low * scale, each.high * scale], [row, row], color=colour)
        axes.plot(each.value * scale, row, "o", color=colour)
    # A dollar sign in a name would start matplotlib's maths.
    axes.set_yticks(range(len(estimates)), list(estimates), parse_math=False)
    axes.set_ylim(len(estimates) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def ranked_dots(axes: Axes, estimates: Mapping[str, Estimate], highlight: str | None) -> None:
    """The same, with each estimate's rank above it."""
    known = [name for name, each in estimates.items() if not math.isnan(each.value)]
    order = sorted(known, key=lambda name: -estimates[name].value)
    dots(axes, estimates, highlight)
    for rank, name in enumerate(order, 1):
        place = estimates[name].value, list(estimates).index(name)
        side = 1 if place[0] > 0 else -1  # away from the line at zero
        axes.annotate(
            f"#{rank}",
            place,
            (2 * side, 5),
            textcoords="offset points",
            color=QUIET,
            ha="left" if side > 0 else "right",
        )
    axes.margins(x=0.3)
