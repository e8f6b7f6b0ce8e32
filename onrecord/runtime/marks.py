"""What a matplotlib figure plots, read from its artists once it is drawn."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib import collections, colors, container, patches, text

from onrecord.results.plot import Axis, Layer, Mark, Plot

MOST_PIXELS = 150  # along each side of an image
# An artist's points in data coordinates, perhaps with a value for each, and their colours.
Points = tuple[Any, Any]


def plotted(figure: Any) -> Plot:
    """A figure's words and its layers of marks."""
    panels = [each for top in figure.axes for each in (top, *top.child_axes) if each.get_visible()]
    legends = [*figure.legends, *filter(None, (each.get_legend() for each in panels))]
    texts = [*figure.texts, *(each for part in figure.subfigs for each in part.texts)]
    texts += [each for legend in legends for each in (legend.get_title(), *legend.get_texts())]
    words = []
    for axes in panels:
        texts += [
            *axes.texts,
            *(cell.get_text() for table in axes.tables for cell in table.get_celld().values()),
        ]
        words += [_title(axes), axes.get_xlabel(), axes.get_ylabel()]
    words += [each.get_text() for each in texts if each.get_visible()]
    layers = (
        each
        for axes in panels
        if not hasattr(axes, "_colorbar")
        for each in _layers(axes, _key(legends))
    )
    return Plot(tuple(filter(None, words)), tuple(layers))


def _title(axes: Any) -> str:
    return " ".join(filter(None, map(axes.get_title, ("left", "center", "right"))))


def _hex(colour: Any) -> str:
    return str(colors.to_hex(colour))


def _colour(artist: Any) -> Any:
    """One colour or several, as rows of RGBA."""
    for getter in ("get_facecolor", "get_color", "get_edgecolor"):
        with suppress(AttributeError, ValueError):
            if (rows := colors.to_rgba_array(getattr(artist, getter)())).size and rows[:, 3].any():
                return rows
    return np.zeros((1, 4))


def _key(legends: list[Any]) -> dict[str, str]:
    """The legend's words for each colour that has only one entry."""
    entries: dict[str, set[str]] = {}
    for legend in legends:
        for handle, words in zip(legend.legend_handles, legend.get_texts(), strict=False):
            if handle is not None and (rows := _colour(handle))[0, 3]:
                entries.setdefault(_hex(rows[0]), set()).add(words.get_text())
    return {colour: min(labels) for colour, labels in entries.items() if len(labels) == 1}


def _axis(axis: Any) -> Axis:
    low, high = sorted(map(float, axis.get_view_interval()))
    if is_log := axis.get_scale() == "log":
        low, high = np.log10([low, high]).tolist()
    ticks = np.asarray(axis.get_majorticklocs(), float)
    labels = axis.get_major_formatter().format_ticks(list(ticks)) if len(ticks) < 500 else []
    is_time = "Date" in type(axis.get_converter()).__name__
    # Ticks one apart, whose words are not just their places.
    named = (
        not is_log
        and not is_time
        and type(axis.get_major_locator()).__name__ in ("FixedLocator", "StrCategoryLocator")
    )
    named = (
        named
        and np.allclose(np.abs(np.diff(ticks)), 1)
        and labels != [f"{each:g}".replace("-", "−") for each in ticks]
    )
    categories = tuple(
        (float(at), str(label)) for at, label in zip(ticks, labels, strict=False) if named and label
    )
    made = Axis(low, high, axis.get_label_text(), is_log, categories, is_time)
    return made._replace(low=round(low, made.digits), high=round(high, made.digits))


def _layers(axes: Any, key: dict[str, str]) -> Iterator[Layer]:
    plane, title = (_axis(axes.xaxis), _axis(axes.yaxis)), _title(axes)
    shown = set(key.values()) | {
        each.get_text() for each in (axes.get_legend().get_texts() if axes.get_legend() else ())
    }
    for artist, (points, rows), more in _artists(axes):
        labels = [str(artist.get_label())] * len(points)
        if labels[:1] and labels[0] not in shown and not isinstance(artist, patches.Wedge):
            names = (
                {tuple(row): key.get(_hex(row), "") for row in np.unique(rows, axis=0)[:200]}
                if key
                else {}
            )
            each_own = len(rows) == len(points) and names
            labels = (
                [names.get(tuple(row), "") for row in rows]
                if each_own
                else [names.get(tuple(rows[0]), "")] * len(points)
            )
        for label in dict.fromkeys(labels):
            own = points[np.array(labels) == label] if len(set(labels)) > 1 else points
            space = (
                (Axis(0, 1, "Share"), Axis(0, 1))
                if isinstance(artist, patches.Wedge)
                else (*plane, *more)
            )
            name = "" if label.startswith("_") else label
            if (layer := Layer(title, name, "marks", space, *_rounded(own, space))).marks:
                yield layer
    for words in axes.texts:
        is_pinned = isinstance(words, text.Annotation) and words.xycoords == "data"
        if is_pinned and words.get_visible() and words.get_text():
            at = np.array(
                [[words.convert_xunits(words.xy[0]), words.convert_yunits(words.xy[1])]], float
            )
            yield Layer(title, words.get_text(), "name", plane, *_rounded(at, plane))


def _rounded(points: Any, space: tuple[Axis, ...]) -> tuple[tuple[Mark, ...], bool]:
    """Those in view, once each, and whether any is not. Infinity spans the panel."""
    points, is_cropped = np.array(points, float), False
    for column, axis in zip(points.T, space, strict=True):
        if axis.is_log:
            column[:] = np.log10(np.where(column > 0, column, np.nan))
        # How wide a box or a violin is drawn about its category is style.
        middle = (column.min() + column.max()) / 2 if len(column) > 1 else np.nan
        if any(abs(middle - at) < 1e-6 for at, _ in axis.categories) and np.ptp(column) <= 1:
            column[:] = middle
        column[:] = np.round(column, axis.digits) + 0.0
        hidden = np.isfinite(column) & ((column < axis.low) | (column > axis.high))
        column[hidden], is_cropped = np.nan, is_cropped or bool(hidden.any())
    kept = np.unique(points[~np.isnan(points).any(axis=1)], axis=0)
    marks = (tuple(None if each == np.inf else each for each in mark) for mark in kept.tolist())
    return tuple(marks), is_cropped


def _in_data(axes: Any, transform: Any, points: Any) -> Any:
    points = np.ma.filled(np.ma.array(points, dtype=float), np.nan).reshape(-1, 2)
    in_data = (
        getattr(transform, "contains_branch_separately", None)
        or transform.contains_branch_seperately
    )(axes.transData)  # so spelled before 3.11
    if transform is not axes.transData and any(in_data) and len(points):
        points = axes.transData.inverted().transform(transform.transform(points))
    return np.where(in_data, points, np.inf) if any(in_data) else points[:0]


def _outline(axes: Any, transform: Any, paths: Any) -> Any:
    vertices = [
        each.vertices if each.codes is None else each.vertices[each.codes != each.CLOSEPOLY]
        for each in paths
    ]
    return _in_data(axes, transform, np.concatenate([np.zeros((0, 2)), *vertices]))


def _artists(axes: Any) -> Iterator[tuple[Any, Points, tuple[Axis, ...]]]:
    done: set[Any] = set()
    for group in axes.containers:
        if isinstance(group, container.ErrorbarContainer):
            done |= set(group.lines[1])  # its caps are style
        elif isinstance(group, container.BarContainer) and (
            bars := [each for each in group if each.get_visible()]
        ):
            done |= set(bars)
            yield group, _bars(bars, group.orientation == "horizontal"), ()
    for artist in (*axes.lines, *axes.collections, *axes.patches, *axes.images):
        if artist not in done and artist.get_visible():
            values = artist.get_array() if hasattr(artist, "get_array") else None
            points = _points(axes, artist)
            more: tuple[Axis, ...] = ()
            if values is not None and points.shape[1] == 2 and np.size(values) == len(points) > 0:
                points = np.column_stack(
                    [points, np.ma.filled(np.ma.array(values, dtype=float), np.nan).ravel()]
                )
            if points.shape[1] == 3 and np.isfinite(points[:, 2]).any():
                colour = Axis(
                    float(np.nanmin(points[:, 2])), float(np.nanmax(points[:, 2])), "Colour"
                )
                more = (
                    colour._replace(
                        low=round(colour.low, colour.digits), high=round(colour.high, colour.digits)
                    ),
                )
            yield (
                artist,
                (
                    points[:, : 2 + len(more)],
                    _colour(artist) if values is None else np.zeros((1, 4)),
                ),
                more,
            )


def _bars(bars: list[Any], is_horizontal: bool) -> Points:
    """Each is the middle of its far end, and of its near end if that is not at zero."""
    boxes = np.array(
        [[each.get_x(), each.get_y(), each.get_width(), each.get_height()] for each in bars], float
    )
    across, start, width, length = boxes[:, [1, 0, 3, 2]].T if is_horizontal else boxes.T
    middle, raised = across + width / 2, start != 0
    ends = np.column_stack([[*middle, *middle[raised]], [*(start + length), *start[raised]]])
    rows = np.array([_colour(each)[0] for each in bars])
    return ends[:, ::-1] if is_horizontal else ends, np.concatenate([rows, rows[raised]])


def _points(axes: Any, artist: Any) -> Any:
    if hasattr(artist, "get_xydata"):
        return _in_data(axes, artist.get_transform(), artist.get_xydata())
    if isinstance(artist, patches.Wedge):
        return np.array([[(artist.theta2 - artist.theta1) / 360, np.inf]])
    if isinstance(artist, patches.Patch):
        return _outline(axes, artist.get_transform(), [artist.get_path()])
    if isinstance(artist, collections.QuadMesh):
        corners = np.asarray(artist.get_coordinates())
        return _cells((corners[:-1, :-1] + corners[1:, 1:]) / 2, artist.get_array())
    if hasattr(artist, "get_extent"):
        left, right, bottom, top = artist.get_extent()
        rows, columns = artist.get_array().shape[:2]
        first, last = (top, bottom) if artist.origin == "upper" else (bottom, top)
        places = (
            a + (b - a) * (np.arange(n) + 0.5) / n
            for a, b, n in ((left, right, columns), (first, last, rows))
        )
        return _cells(np.stack(np.meshgrid(*places), axis=-1), artist.get_array())
    offsets = _in_data(axes, artist.get_offset_transform(), artist.get_offsets())
    return offsets if len(offsets) else _outline(axes, artist.get_transform(), artist.get_paths())


def _cells(centres: Any, values: Any) -> Any:
    shades: Any = np.ma.filled(np.ma.array(values, dtype=float), np.nan)
    shades = (
        shades.reshape(*centres.shape[:2], -1).mean(axis=2)
        if shades.size % (centres.size // 2) == 0
        else centres[..., 0] * np.nan
    )
    down, across = (-(-size // MOST_PIXELS) for size in shades.shape)
    return np.dstack([centres, shades])[::down, ::across].reshape(-1, 3)
