"""Where marks are, in terms that neither a figure's size nor its fonts can change."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import text, transforms

from onrecord.runtime.converters.fingerprint import Fingerprint, floats

PANEL_INCHES = 4
SLACK = 1e-6  # of an axis. A mark on its very end is in view, however it was rounded.
LOG_OF_ZERO = -1000  # as matplotlib has it


@contextmanager
def standard_layout(panels: list[Any]) -> Iterator[None]:
    """For a while, lay the panels in a row and make them all one size.

    A layout engine sizes them by their text, so their true places differ between machines.
    """
    # set_position would also move a panel's twins, and take it out of the layout for good.
    boxes = [(axes._position, axes._position.get_points().copy()) for axes in panels]
    try:
        for number, axes in enumerate(panels):
            inches = np.array([[number, 0], [number + 1, 1]]) * PANEL_INCHES
            to_fraction = axes.figure.transSubfigure.inverted()
            axes._position.set_points(to_fraction.transform(inches * axes.figure.dpi))
        yield
    finally:
        for box, points in boxes:
            box.set_points(points)


class Frame:
    """The coordinates of one panel, or of a figure if it has no `axes`.

    Use it only in the standard layout.
    """

    def __init__(self, figure: Any, axes: Any = None) -> None:
        self.figure, self.axes = figure, axes
        self.is_flat = axes is not None and axes.name == "rectilinear"
        if self.is_flat:
            self._limits = np.sort(axes.transScale.transform(axes.viewLim.get_points()), axis=0).T

    def add_limits(self, made: Fingerprint) -> None:
        """Add the limits, without which a place on the drawing does not say what value it is."""
        for axes in [self.axes] if self.axes else self.figure.axes:
            for axis in axes._axis_map.values():
                made.numbers(axis.get_view_interval())

    def add(
        self, made: Fingerprint, transform: Any, points: Any, reach: float | None = None
    ) -> tuple[int, bool]:
        """Add some points. Give how many are in view, and whether they are in the data's terms.

        With a `reach`, in lengths of an axis, those that are further out of view are left out.
        """
        points = floats(points).reshape(-1, 2)
        if transform is None:  # inside a box, such as a legend's key
            made.numbers(points)
            return len(points), False
        systems = self._systems(transform)
        made.facts(systems)
        if "" in systems:
            made.numbers(points)
            made.numbers(transform.transform(points) / self.figure.dpi, PANEL_INCHES)
            self.add_limits(made)
            return len(points), False
        columns = self._columns(transform, points, systems)
        outside = np.zeros(len(points))
        for side, column in enumerate(columns):
            if systems[side] == "data":
                outside = np.fmax(outside, self._add_cropping(made, side, column))
        is_near = outside <= (np.inf if reach is None else reach)
        made.flags(outside[is_near] > SLACK)
        for side, column in enumerate(columns):
            span = np.ptp(self._limits[side]) if systems[side] == "data" else 1
            made.numbers(column[is_near], span)
        is_drawn = (outside <= SLACK) & np.isfinite(columns[0] + columns[1])
        return int(is_drawn.sum()), systems == ("data", "data")

    def _systems(self, transform: Any) -> tuple[str, ...]:
        """Whose coordinates x and y are given in, or nothing for any that is not known."""
        if self.is_flat and transform is self.axes.transData:
            return "data", "data"
        known = {"data": self.axes.transData} if self.is_flat else {}
        known |= {"panel": self.axes.transAxes} if self.axes else {}
        known |= {"figure": self.figure.transSubfigure}
        found = ["", ""]
        for name, system in known.items():
            for side, is_its in enumerate(ends_in(transform, system)):
                found[side] = found[side] or (name if is_its else "")
            if all(found):
                break
        return tuple(found)

    def _columns(self, transform: Any, points: Any, systems: tuple[str, ...]) -> list[Any]:
        """The points' x and y in their systems. The data's is after any scale, such as a log."""
        if self.is_flat and transform is self.axes.transData:
            return list(self.axes.transScale.transform(points).T)
        columns, pixels = [], transform.transform(points)
        for side, system in enumerate(systems):
            box = self.figure.bbox if system == "figure" else self.axes.bbox
            column = (pixels[:, side] - box.p0[side]) / box.size[side]
            if system == "data":
                start, end = self.axes.transScale.transform(self.axes.viewLim.get_points())[:, side]
                column = start + column * (end - start)
            columns.append(column)
        return columns

    def _add_cropping(self, made: Fingerprint, side: int, column: Any) -> Any:
        """Add each limit that hides something, and give how far out of view each value is."""
        low, high = self._limits[side]
        span = high - low or 1
        below, above = (low - column) / span, (column - high) / span
        below[np.isinf(column)] = above[np.isinf(column)] = 0  # which no limits could show
        if self.axes._axis_map["xy"[side]].get_scale() == "log":
            below[np.abs(column - LOG_OF_ZERO) < 1] = 0  # where bars start, whatever the limits
        for limit, beyond in ((low, below), (high, above)):
            if (beyond > SLACK).any():
                made.numbers([limit], span)
        return np.fmax(below, above)


def spelled_out(path: Any) -> tuple[Any, bytes]:
    """A path's vertices and codes, with a line back to the start wherever it says "close".

    The vertex of a "close" may hold anything, and whether a contour has one turns on rounding.
    """
    vertices, codes = path.vertices, path.codes
    if codes is None:
        return vertices, bytes([path.MOVETO] + [path.LINETO] * (len(vertices) - 1))
    turns, closes = np.arange(len(codes)), codes == path.CLOSEPOLY
    starts = np.maximum.accumulate(np.where(codes == path.MOVETO, turns, 0))
    codes = np.where(closes, path.LINETO, codes).astype(np.uint8)
    return vertices[np.where(closes, starts, turns)], codes.tobytes()


def ends_in(transform: Any, system: Any) -> tuple[bool, bool]:
    """Whether a transform's x and its y end in another."""
    # Before 3.11, matplotlib had only the misspelling.
    contains = getattr(transform, "contains_branch_separately", None)
    across, up = (contains or transform.contains_branch_seperately)(system)
    return bool(across), bool(up)


def system_named(artist: Any, name: Any) -> Any:
    """The transform for an annotation's coordinates, or None if they follow the layout."""
    if isinstance(name, tuple):
        across, up = (system_named(artist, side) for side in name)
        is_known = across is not None and up is not None
        return transforms.blended_transform_factory(across, up) if is_known else None
    if isinstance(name, transforms.Transform):
        return name
    if name in ("figure fraction", "subfigure fraction"):
        return artist.figure.transSubfigure
    if artist.axes and name in ("data", "axes fraction"):
        return artist.axes.transData if name == "data" else artist.axes.transAxes
    return None


def in_numbers(artist: Any, place: Any) -> list[float]:
    """Convert a place that may be a date or a category."""
    x, y = artist.convert_xunits(place[0]), artist.convert_yunits(place[1])
    return [float(np.ravel(floats(coordinate))[0]) for coordinate in (x, y)]


def is_on_show(label: Any) -> bool:
    """Whether a reader can see some text."""
    if not label.get_visible() or label.get_alpha() == 0:
        return False
    if label.axes is None:
        return True
    places = []
    if isinstance(label, text.Annotation):
        clips, system = label.get_annotation_clip(), system_named(label, label.xycoords)
        if system is not None and (clips or (clips is None and label.xycoords == "data")):
            places.append(system.transform(in_numbers(label, label.xy)))
    elif label.get_clip_on() and (label.get_clip_box() or label.get_clip_path()):
        places.append(label.get_transform().transform(label.get_unitless_position()))
    box = label.axes.bbox
    return all((np.abs((place - box.p0) / box.size - 0.5) <= 0.5 + SLACK).all() for place in places)
