"""What a reader calls a figure's panels and axes, for its CSV."""

from collections import Counter
from typing import Any


def title(axes: Any) -> str:
    """A panel's own titles."""
    if not hasattr(axes, "get_title"):  # a secondary axis
        return ""
    titles = (axes._left_title, axes.title, axes._right_title)
    return " ".join(
        words.get_text() for words in titles if words.get_visible() and words.get_text()
    )


def label(axis: Any) -> str:
    """An axis' own label, if it is drawn."""
    is_drawn = axis.get_visible() and axis.label.get_visible()
    return (
        str(axis.get_label_text())
        if is_drawn and (axis.axes.axison or axis.axes.name == "3d")
        else ""
    )


def of_axis(axis: Any) -> str:
    """An axis' label, or else that of an axis that it shares, or the whole figure's."""
    side, figure = "x" if axis is axis.axes.xaxis else "y", axis.axes.figure
    sharing = getattr(axis.axes, f"get_shared_{side}_axes")().get_siblings(axis.axes)
    # seaborn hides the labels of a grid's inner panels, and the outer show the same.
    drawn = {label(getattr(axes, f"{side}axis")) for axes in figure.axes}
    if (own := str(axis.get_label_text())) and own in drawn:
        return own
    labels = {label(getattr(axes, f"{side}axis")) for axes in sharing} - {""}
    if label(axis) or len(labels) == 1:
        return label(axis) or labels.pop()
    theme = getattr(getattr(figure.get_layout_engine(), "plot", None), "theme", None)  # plotnine's
    whole = getattr(getattr(theme, "targets", None), f"axis_title_{side}", None)
    whole = whole or getattr(figure, f"_sup{side}label")
    return str(whole.get_text()) if whole and whole.get_visible() else ""


def of_panels(panels: list[Any]) -> dict[Any, str]:
    """Each panel's headings. One that they do not set apart from the others is numbered."""
    # Twin axes are one panel.
    firsts = {
        axes: min(set(axes._twinned_axes.get_siblings(axes)) & set(panels), key=panels.index)
        for axes in panels
    }
    headings = dict.fromkeys((firsts[axes] for axes in panels if axes.has_data()), "")
    for axes in panels:
        if firsts[axes] in headings:
            headings[firsts[axes]] = headings[firsts[axes]] or title(axes) or _strips(axes)
    counts = Counter(headings.values())
    for number, (axes, words) in enumerate(headings.items(), 1):
        if len(headings) > 1 and (not words or counts[words] > 1):
            headings[axes] = f"{words} ({number})" if words else str(number)
    return {axes: headings.get(firsts[axes], title(axes)) for axes in panels}


def _strips(axes: Any) -> str:
    """The words in plotnine's strips over a panel's column and beside its row."""
    own, found = axes.get_subplotspec(), []
    for strip in axes.figure.artists:
        if own and (info := getattr(strip, "draw_info", None)):
            spec = info.ax.get_subplotspec()
            is_grid = any(
                getattr(getattr(other, "draw_info", None), "position", "") == "right"
                for other in axes.figure.artists
            )
            span = "rowspan" if info.position == "right" else "colspan"
            if info.ax is axes or (is_grid and getattr(spec, span) == getattr(own, span)):
                found.append(strip.get_text())
    return ", ".join(found)
