"""What a matplotlib figure plots, read from its artists once it is drawn.

The words and layers that are made here are for its CSV and for notices. `parts/` has the rest.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import colors, patches, text

from onrecord.results.plot import Axis, Layer, Mark, Plot
from onrecord.runtime.converters.matplotlib_figures import artists, names, values
from onrecord.runtime.converters.matplotlib_figures.artists import Drawn
from onrecord.runtime.converters.matplotlib_figures.parts import places, ticks, walk

MOST_TICKS, MOST_COLOURS = 500, 200  # past which they name nothing
PIE = Axis(0, 1, "Share"), Axis(0, 1)

Key = dict[str, str]  # a legend's words, by colour


def plotted(figure: Any) -> Plot:
    """A figure's words, its layers of marks and its parts."""
    panels = [
        panel for top in figure.axes for panel in (top, *top.child_axes) if panel.get_visible()
    ]
    legends = [*figure.legends, *filter(None, (panel.get_legend() for panel in panels))]
    legends = [legend for legend in legends if legend.get_visible()]
    key, parts = _legend_key(legends), walk.parts_of(figure)
    shown = {words for part in parts for words in part.words}
    panel_names = names.of_panels([axes for axes in panels if not hasattr(axes, "_colorbar")])
    layers = [
        layer for axes, name in panel_names.items() for layer in _layers(axes, name, key, shown)
    ]
    return Plot(_words(figure, panels, legends), tuple(layers), parts)


def _words(figure: Any, panels: list[Any], legends: list[Any]) -> tuple[str, ...]:
    texts = [label for part in (figure, *figure.subfigs) for label in part.texts]
    texts += [label for legend in legends for label in (legend.get_title(), *legend.get_texts())]
    words = []
    for axes in panels:
        texts += axes.texts
        texts += [cell.get_text() for table in axes.tables for cell in table.get_celld().values()]
        words += [names.title(axes), names.label(axes.xaxis), names.label(axes.yaxis)]
    words += [label.get_text() for label in texts if places.is_on_show(label)]
    return tuple(filter(None, words))


def _legend_key(legends: list[Any]) -> Key:
    """The legends' words by colour, for each colour that has only one entry."""
    entries: dict[str, set[str]] = {}
    for legend in legends:
        for handle, words in zip(legend.legend_handles, legend.get_texts(), strict=False):
            if handle is not None and (colour := artists.colours(handle)[0])[3]:
                entries.setdefault(colors.to_hex(colour), set()).add(words.get_text())
    return {colour: min(labels) for colour, labels in entries.items() if len(labels) == 1}


def _axis(axis: Any, shown: set[str]) -> Axis:
    low, high = sorted(map(float, axis.get_view_interval()))
    if is_log := axis.get_scale() == "log":
        low, high = np.log10([low, high]).tolist()
    is_time = ticks.is_time(axis)
    categories = () if is_log or is_time else _categories(axis, shown)
    return Axis(low, high, names.of_axis(axis), is_log, categories, is_time).rounded()


def _categories(axis: Any, shown: set[str]) -> tuple[tuple[float, str], ...]:
    """An axis' categories: ticks set one apart, whose words are not just their places.

    One that is not `shown` anywhere in the figure keeps its place, but not its words.
    """
    if type(axis.get_major_locator()).__name__ not in ("FixedLocator", "StrCategoryLocator"):
        return ()
    spots = np.asarray(axis.get_majorticklocs(), float).tolist()
    if len(spots) >= MOST_TICKS or not np.allclose(np.abs(np.diff(spots)), 1):
        return ()
    labels = axis.get_major_formatter().format_ticks(spots)
    if labels == [f"{at:g}".replace("-", "−") for at in spots]:
        return ()
    named = ((at, str(label)) for at, label in zip(spots, labels, strict=False) if label)
    return tuple((at, label if label in shown else "") for at, label in named)


def _layers(axes: Any, title: str, key: Key, shown: set[str]) -> Iterator[Layer]:
    plane = _axis(axes.xaxis, shown), _axis(axes.yaxis, shown)
    legend = axes.get_legend()
    listed = {
        *key.values(),
        *(
            entry.get_text()
            for entry in (legend.get_texts() if legend and legend.get_visible() else ())
        ),
    }
    for drawn in artists.of(axes):
        space = PIE if isinstance(drawn.artist, patches.Wedge) else (*plane, *drawn.colour_axis)
        for label, points in _by_label(drawn, key, listed):
            marks, is_cropped = _rounded(points, space)
            if marks:
                name = label if label in shown and not label.startswith("_") else ""
                yield (layer := Layer(title, name, "marks", space, marks, is_cropped))
                is_whole = len(points) == len(drawn.points)
                if better := values.of(axes, drawn.artist, layer, points, is_whole):
                    yield better
    if axes.name == "3d":
        yield from values.in_space(axes, title, shown)
    for words in axes.texts:
        is_pinned = isinstance(words, text.Annotation) and words.xycoords == "data"
        if is_pinned and places.is_on_show(words) and words.get_text():
            place = words.convert_xunits(words.xy[0]), words.convert_yunits(words.xy[1])
            yield Layer(title, words.get_text(), "name", plane, *_rounded([place], plane))


def _by_label(drawn: Drawn, key: Key, listed: set[str]) -> Iterator[tuple[str, Any]]:
    """Group an artist's points by the words a reader knows them by: its label, or its colours'."""
    artist, points, colours, _ = drawn
    if not len(points):
        return
    if (own := str(artist.get_label())) in listed or isinstance(artist, patches.Wedge):
        yield own, points
    elif not key or len(colours) != len(points):
        yield key.get(colors.to_hex(colours[0]), ""), points
    else:
        distinct = np.unique(colours, axis=0)[:MOST_COLOURS]
        names = {tuple(colour): key.get(colors.to_hex(colour), "") for colour in distinct}
        labels = [names.get(tuple(colour), "") for colour in colours]
        for label in dict.fromkeys(labels):
            yield label, points[np.array(labels) == label]


def _rounded(points: Any, space: tuple[Axis, ...]) -> tuple[tuple[Mark, ...], bool]:
    """Round points to marks. Give those in view, once each, and whether any is out of view.

    Infinity spans the panel.
    """
    points, is_cropped = np.array(points, float), False
    for column, axis in zip(points.T, space, strict=True):
        if axis.is_log:
            column[:] = np.log10(np.where(column > 0, column, np.nan))
        # How wide a box or a violin is drawn about its category is style.
        middle = (column.min() + column.max()) / 2 if len(column) > 1 else np.nan
        if any(abs(middle - at) < 1e-6 for at, _ in axis.categories) and np.ptp(column) <= 1:
            column[:] = middle
        column[:] = np.round(column, axis.digits) + 0.0  # which leaves no negative zero
        hidden = np.isfinite(column) & ((column < axis.low) | (column > axis.high))
        column[hidden] = np.nan
        is_cropped |= bool(hidden.any())
    kept = np.unique(points[~np.isnan(points).any(axis=1)], axis=0)
    marks = (
        tuple(None if coordinate == np.inf else coordinate for coordinate in mark)
        for mark in kept.tolist()
    )
    return tuple(marks), is_cropped
