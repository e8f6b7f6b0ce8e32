"""What a CSV lists for a layer whose marks are only ends, corners, pixels or a projection."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import collections, container, image, patches

from onrecord.results.plot import Axis, Layer
from onrecord.runtime.converters.fingerprint import floats
from onrecord.runtime.converters.matplotlib_figures import names


def of(axes: Any, artist: Any, layer: Layer, points: Any, is_whole: bool) -> Layer | None:
    """What a CSV should list in place of a layer's marks, or None if those are its values.

    `points` are those of the artist that the layer has, and all of them if it `is_whole`.
    """
    is_picture = isinstance(artist, image.AxesImage) and len(artist.get_shape()) == 3
    is_stand_in = type(artist) is patches.Rectangle and not (
        artist.get_width() or artist.get_height()
    )
    if is_picture or is_stand_in or axes.name == "3d":  # seaborn makes stand-ins for its legend
        return layer._replace(kind="values", marks=())
    return _of_bars(artist, layer, points, is_whole)


def in_space(axes: Any, panel: str, shown: set[str]) -> Iterator[Layer]:
    """The points in view of each line and scatter in three dimensions. A solid has none."""
    limits = {axis: axis.get_view_interval().tolist() for axis in axes._axis_map.values()}
    space = tuple(
        Axis(min(ends), max(ends), names.label(axis)).rounded() for axis, ends in limits.items()
    )
    for artist in (*axes.lines, *axes.collections):
        given = getattr(artist, "_offsets3d", getattr(artist, "_verts3d", None))
        if given is not None and artist.get_visible():
            pairs = zip(given, space, strict=True)
            rows = np.column_stack([floats(values).round(axis.digits) for values, axis in pairs])
            lows, highs = np.transpose([axis[:2] for axis in space])
            marks = (rows[((rows >= lows) & (rows <= highs)).all(axis=1)] + 0.0).tolist()
            label = artist.get_label() if artist.get_label() in shown else ""
            yield Layer(panel, label, "points", space, tuple(map(tuple, marks)))


def _of_bars(artist: Any, layer: Layer, points: Any, is_whole: bool) -> Layer | None:
    """The lengths of stacked bars, and of plotnine's."""
    boxes, side = _boxes(artist)
    if side is None or layer.is_cropped or len(layer.axes) > 2:
        return None
    along, across = layer.axes[side], layer.axes[1 - side]
    if along.is_log or along.is_time or along.categories or across.is_log:
        return None
    middles = boxes[:, :, 1 - side].mean(axis=1)
    starts, ends = boxes[:, 0, side], boxes[:, 1, side]
    if not is_whole:
        own = set(map(tuple, points[:, :: 1 if side else -1].round(9).tolist()))
        is_own = [tuple(tip) in own for tip in np.column_stack([middles, ends]).round(9).tolist()]
        middles, starts, ends = middles[is_own], starts[is_own], ends[is_own]
    columns = [middles.round(across.digits), (ends - starts).round(along.digits)]
    axes = [
        across._replace(title=across.title or "yx"[side]),
        along._replace(title=along.title or "xy"[side]),
    ]
    if starts.any():
        columns.append(starts.round(along.digits))
        axes.append(along._replace(title=f"{axes[1].title} starts at"))
    elif isinstance(artist, container.BarContainer):
        return None
    rows = np.column_stack(columns) + 0.0
    marks = tuple(map(tuple, rows[np.isfinite(rows).all(axis=1)].tolist()))
    return layer._replace(kind="values", axes=tuple(axes), marks=marks) if marks else None


def _boxes(artist: Any) -> tuple[Any, int | None]:
    """Each bar's near and far corner, and the axis along which the bars grow, if these are bars."""
    if isinstance(artist, container.BarContainer):
        bars = (bar for bar in artist if bar.get_visible() and hasattr(bar, "get_xy"))
        extents = [bar.get_bbox().get_points() for bar in bars]
        return np.array(extents, float), int(artist.orientation != "horizontal")
    if type(artist) is not collections.PolyCollection:
        return None, None
    outlines = [np.asarray(path.vertices) for path in artist.get_paths()]
    if not outlines or any(len(corners) != 5 for corners in outlines):
        return None, None
    corners = np.array(outlines, float)
    boxes = np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1)
    if not ((corners == boxes[:, :1]) | (corners == boxes[:, 1:])).all():
        return None, None
    for side in (1, 0):
        widths = np.ptp(boxes[:, :, 1 - side], axis=1)
        if np.allclose(widths, widths[0]) and (boxes[:, :, side] == 0).any():
            is_below = boxes[:, 1, side] <= 0
            boxes[is_below] = boxes[is_below, ::-1]
            return boxes, side
    return None, None
