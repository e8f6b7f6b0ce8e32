"""Where each of matplotlib's artists has put its marks, in the coordinates of the data."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from matplotlib import collections, colors, container, patches

from onrecord.results.plot import Axis
from onrecord.runtime.converters.fingerprint import floats
from onrecord.runtime.converters.matplotlib_figures.parts.places import ends_in

MOST_PIXELS = 150  # along each side of an image
NO_COLOUR = np.zeros((1, 4))


class Drawn(NamedTuple):
    """What one artist, or one set of bars, has drawn."""

    artist: Any
    points: Any  # rows of x and y, and of a value if colour stands for one
    colours: Any  # rows of RGBA: one for all the points, or one for each
    colour_axis: tuple[Axis, ...] = ()


def of(axes: Any) -> Iterator[Drawn]:
    """What each visible artist of a panel has drawn."""
    done: set[Any] = set()
    for group in axes.containers:
        if isinstance(group, container.ErrorbarContainer):
            done.update(group.lines[1])  # its caps are style
        elif isinstance(group, container.BarContainer):
            bars = [bar for bar in group if bar.get_visible() and hasattr(bar, "get_xy")]
            if bars:
                done.update(bars)
                yield _bars(group, bars)
    for artist in (*axes.lines, *axes.collections, *axes.patches, *axes.images):
        if artist not in done and artist.get_visible():
            yield _drawn(axes, artist)


def colours(artist: Any) -> Any:
    """An artist's colour or colours, as rows of RGBA."""
    for getter in ("get_facecolor", "get_color", "get_edgecolor"):
        with suppress(AttributeError, ValueError):
            if (rows := colors.to_rgba_array(getattr(artist, getter)())).size and rows[:, 3].any():
                return rows
    return NO_COLOUR


def _drawn(axes: Any, artist: Any) -> Drawn:
    points = _points(axes, artist)
    values = artist.get_array() if hasattr(artist, "get_array") else None
    if values is None:
        return Drawn(artist, points, colours(artist))
    if points.shape[1] == 2 and np.size(values) == len(points) > 0:
        points = np.column_stack([points, floats(values).ravel()])
    if points.shape[1] == 2 or not np.isfinite(shades := points[:, 2]).any():
        return Drawn(artist, points[:, :2], NO_COLOUR)
    bar = getattr(artist, "colorbar", None)
    title = (bar and (bar.ax.get_ylabel() or bar.ax.get_xlabel() or bar.ax.get_title())) or "Colour"
    scale = Axis(float(np.nanmin(shades)), float(np.nanmax(shades)), title)
    return Drawn(artist, points, NO_COLOUR, (scale.rounded(),))


def _bars(group: Any, bars: list[Any]) -> Drawn:
    """A set of bars as points: the middle of each far end, and of each near end not at zero."""
    is_horizontal = group.orientation == "horizontal"
    boxes = np.array([[*bar.get_xy(), bar.get_width(), bar.get_height()] for bar in bars], float)
    across, start, width, length = boxes[:, [1, 0, 3, 2]].T if is_horizontal else boxes.T
    middle, raised = across + width / 2, start != 0
    ends = np.column_stack([[*middle, *middle[raised]], [*(start + length), *start[raised]]])
    fills = np.array([colours(bar)[0] for bar in bars])
    points = ends[:, ::-1] if is_horizontal else ends
    return Drawn(group, points, np.concatenate([fills, fills[raised]]))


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
        return _cells(_pixel_centres(artist), artist.get_array())
    offsets = _in_data(axes, artist.get_offset_transform(), artist.get_offsets())
    return offsets if len(offsets) else _outline(axes, artist.get_transform(), artist.get_paths())


def _in_data(axes: Any, transform: Any, points: Any) -> Any:
    """Convert points to the data's coordinates.

    A coordinate that is not the data's, as along a line at zero, becomes infinity.
    """
    points = floats(points).reshape(-1, 2)
    is_data = ends_in(transform, axes.transData)
    if not any(is_data):
        return points[:0]
    if transform is not axes.transData and len(points):
        points = axes.transData.inverted().transform(transform.transform(points))
    return np.where(is_data, points, np.inf)


def _outline(axes: Any, transform: Any, paths: Any) -> Any:
    vertices = [
        path.vertices if path.codes is None else path.vertices[path.codes != path.CLOSEPOLY]
        for path in paths
    ]
    return _in_data(axes, transform, np.concatenate([np.zeros((0, 2)), *vertices]))


def _pixel_centres(image: Any) -> Any:
    left, right, bottom, top = image.get_extent()
    rows, columns = image.get_array().shape[:2]
    first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
    across = left + (right - left) * (np.arange(columns) + 0.5) / columns
    down = first + (last - first) * (np.arange(rows) + 0.5) / rows
    return np.stack(np.meshgrid(across, down), axis=-1)


def _cells(centres: Any, values: Any) -> Any:
    """A grid's cells, each with its value, or the mean of its channels. A large one is thinned."""
    shades, (rows, columns, _) = floats(values), centres.shape
    if shades.size % (rows * columns) == 0:
        shades = shades.reshape(rows, columns, -1).mean(axis=2)
    else:
        shades = np.full((rows, columns), np.nan)
    down, across = (math.ceil(size / MOST_PIXELS) for size in (rows, columns))
    return np.dstack([centres, shades])[::down, ::across].reshape(-1, 3)
