"""Going through a figure, so that every artist is either a part or known to be only style."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import axes as mpl_axes
from matplotlib import axis as mpl_axis
from matplotlib import colors, container, legend, offsetbox, patches, quiver, spines, table, text
from matplotlib.figure import FigureBase

from onrecord.results.plot import Part
from onrecord.runtime.converters.fingerprint import Fingerprint
from onrecord.runtime.converters.matplotlib_figures.parts import (
    boxes,
    legends,
    looks,
    places,
    recorder,
    shapes,
    ticks,
)
from onrecord.runtime.converters.matplotlib_figures.parts.legends import Labelled
from onrecord.runtime.converters.matplotlib_figures.parts.places import Frame
from onrecord.runtime.converters.matplotlib_figures.parts.shapes import Shape

PANEL: Any = mpl_axes.Axes.__base__  # from which a secondary axis comes too


def parts_of(figure: Any) -> tuple[Part, ...]:
    """The parts of a figure that has been drawn."""
    panels = list(_panels(figure))
    with places.standard_layout(panels), np.errstate(all="ignore"):
        walk = _Walk(figure, panels)
        found = list(walk.figure(figure, "figure"))
        for axes in panels:
            found += walk.panel(axes)
    return legends.with_names(found)


def _panels(holder: Any) -> Iterator[Any]:
    # mpl_toolkits' host axes draw their parasites, but do not list them as children.
    for child in (*holder.get_children(), *getattr(holder, "parasites", ())):
        if isinstance(child, PANEL | FigureBase) and child.get_visible():
            if isinstance(child, PANEL):
                yield child
            yield from _panels(child)


def _names(panels: list[Any]) -> dict[Any, str]:
    """Name each panel by its cell in the grid, and its turn among those in that cell."""
    names, turns = {}, Counter[str]()
    for axes in panels:
        cell = "free"
        if hasattr(axes, "_colorbar"):
            cell = "colour bar"
        elif spec := axes.get_subplotspec():
            spec = spec.get_topmost_subplotspec()
            cell = f"{spec.rowspan.start},{spec.colspan.start}"
        turns[cell] += 1
        names[axes] = f"{cell} #{turns[cell]}"
    return names


class _Walk:
    """The reading of one figure."""

    def __init__(self, figure: Any, panels: list[Any]) -> None:
        self._names = _names(panels)
        # plotnine places its titles by their size, and draws its grounds as plain rectangles.
        self._is_plotnine = type(figure.get_layout_engine()).__module__.startswith("plotnine")
        # A legend that is not matplotlib's ties looks to names in a way that cannot be read.
        self._has_unknown_key = any(map(boxes.has_drawing, figure.artists))

    def figure(self, figure: Any, name: str) -> Iterator[Labelled]:
        """The parts that are in no panel."""
        yield Labelled(Fingerprint().part(name, "panel"))
        frame = Frame(figure)
        titles = {"title": figure._suptitle, "x": figure._supxlabel, "y": figure._supylabel}
        yield from _titles(titles, name)
        for child in figure.get_children():
            if child is figure.patch or child in titles.values() or isinstance(child, PANEL):
                continue
            if not child.get_visible() or (self._is_plotnine and type(child) is patches.Rectangle):
                continue
            if isinstance(child, FigureBase):
                yield from self.figure(child, f"{name} {figure.subfigs.index(child)}")
            elif self._is_plotnine and isinstance(child, text.Text):
                strip = getattr(child, "draw_info", None)  # which names one panel
                yield from _titles({"title": child}, self._names[strip.ax] if strip else name)
            else:
                yield from self._artist(child, frame, name, is_exact=True)

    def panel(self, axes: Any) -> Iterator[Labelled]:
        """The parts of one panel."""
        name, frame = self._names[axes], Frame(axes.figure, axes)
        is_plain = type(axes) is mpl_axes.Axes and axes in axes.figure.axes
        is_exact = self._has_unknown_key or not is_plain
        yield Labelled(_panel(frame, name))
        titles = {"title": axes.title, "left": axes._left_title, "right": axes._right_title}
        done = {axes.patch, *titles.values(), *_colour_bar(axes), *_caps(axes)}
        for axis in axes._axis_map.values():
            yield Labelled(ticks.part_of(axis, name))
            if axis.get_visible() and (axes.axison or axes.name == "3d"):
                titles[axis.axis_name] = axis.label
        yield from _titles(titles, name)
        for group in axes.containers:
            if bars := _bars(group, frame):
                made, is_horizontal = Fingerprint(), group.orientation == "horizontal"
                shape = shapes.read_bars(bars, is_horizontal, frame, made)
                yield Labelled(_part(shape, made, name, is_exact), str(group.get_label()))
                done.update(bars)
        for collection in axes.collections:  # a contour's labels go wherever their font fits
            done.update(labels := getattr(collection, "labelTexts", []))
            said = {label.get_text(): label for label in labels}
            for words in sorted(said):
                yield from _titles({"level": said[words]}, name)
        for child in axes.get_children():
            is_style = type(child) is spines.Spine or isinstance(child, mpl_axis.Axis | PANEL)
            if child not in done and not is_style and child.get_visible():
                yield from self._artist(child, frame, name, is_exact)

    def _artist(self, artist: Any, frame: Frame, name: str, is_exact: bool) -> Iterator[Labelled]:
        made = Fingerprint()
        if type(artist) is legend.Legend:
            yield from legends.parts_of(artist, name)
            return
        if type(artist) is table.Table:
            shape = boxes.read_table(artist, made)
        elif type(artist) is quiver.QuiverKey:
            made.numbers([artist.U])
            shape = shapes.read_words(artist.text, made, "text")
        elif boxes.is_box(artist) or type(artist) is offsetbox.AnnotationBbox:
            shape = boxes.read(artist, frame, made)
        else:
            shape = shapes.read(artist, frame, made)
        is_exact = (is_exact and shape.kind != "text") or type(artist) not in shapes.UNDERSTOOD
        yield Labelled(_part(shape, made, name, is_exact), str(artist.get_label()))


def _part(shape: Shape, made: Fingerprint, panel: str, is_exact: bool) -> Part:
    """Make a part. If it `is_exact`, no look of it is taken for style."""
    if is_exact:
        made.facts(sorted(shape.looks.items()))
    kind, style, is_one_mark, points, words = shape
    return made.part(panel, kind, style, is_one_mark=is_one_mark, points=points, words=words)


def _titles(titles: dict[str, Any], panel: str) -> Iterator[Labelled]:
    for role, label in titles.items():
        if label is not None and label.get_text():
            made = Fingerprint()
            shape = shapes.read_words(label, made, "title")
            # Whether a title is on the left or in the middle is style, and so is its type.
            place = panel if role in ("title", "left", "right") else f"{panel} {role}"
            shape = shape._replace(looks={"colour": shape.looks.get("colour", "")})
            if shape.words:
                yield Labelled(_part(shape, made, place, is_exact=False))


def _panel(frame: Frame, name: str) -> Part:
    """The part for a panel itself: what sort it is, and where, unless a layout places it."""
    axes, made = frame.axes, Fingerprint()
    made.facts(axes.name)
    if bar := getattr(axes, "_colorbar", None):
        made.facts(bar.extend)
        made.numbers(bar._boundaries)
        frame.add_limits(made)
        return made.part(name, "panel", looks.of_colour_map(bar.cmap, made))
    if type(axes) is not mpl_axes.Axes:
        frame.add_limits(made)
    if not shapes.is_matplotlibs(axes):
        recorder.record(axes, axes.figure, made)
    if (bounds := getattr(axes.get_axes_locator(), "_bounds", None)) is not None:  # an inset
        made.numbers(bounds)
    elif axes in axes.figure.axes and not (axes.get_subplotspec() or axes.get_axes_locator()):
        made.numbers(axes.get_position(original=True).get_points(), 1)
    is_filled = axes.axison and axes.get_frame_on() and axes.patch.get_visible()
    ground = {"ground": colors.to_hex(axes.get_facecolor(), True)} if is_filled else {}
    return made.part(name, "panel", ground, is_one_mark=True)


def _colour_bar(axes: Any) -> list[Any]:
    """The artists with which a colour bar draws what its panel's part says."""
    bar = getattr(axes, "_colorbar", None)
    return [bar.solids, bar.dividers, *bar.solids_patches, *bar._extend_patches] if bar else []


def _caps(axes: Any) -> list[Any]:
    """The plain caps of error bars, which are style. An arrow for a cap says that it is a limit."""
    groups = (group for group in axes.containers if type(group) is container.ErrorbarContainer)
    return [cap for group in groups for cap in group.lines[1] if cap.get_marker() in ("_", "|")]


def _bars(group: Any, frame: Frame) -> list[Any]:
    """The bars of a container that are drawn, if all are plain rectangles among the data."""
    if type(group) is not container.BarContainer or not frame.is_flat:
        return []
    bars = [bar for bar in group if bar.axes is frame.axes and bar.get_visible()]
    are_plain = all(
        type(bar) is patches.Rectangle
        and shapes.is_matplotlibs(bar)
        and not bar.get_angle()
        and bar.get_data_transform() is frame.axes.transData
        for bar in bars
    )
    return bars if are_plain else []
