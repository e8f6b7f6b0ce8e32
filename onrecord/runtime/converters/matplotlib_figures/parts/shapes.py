"""What each of matplotlib's artists was given to draw.

A class that has no reader here, as any of another library's, is recorded as it draws itself.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import collections, contour, image, lines, patches, quiver, text
from matplotlib.transforms import IdentityTransform

from onrecord.runtime.converters.fingerprint import Fingerprint, floats
from onrecord.runtime.converters.matplotlib_figures.parts import looks, places, recorder, ticks
from onrecord.runtime.converters.matplotlib_figures.parts.places import Frame

# The classes that are understood completely, so that their looks may be only style.
PATCHES = (
    *(patches.Rectangle, patches.Polygon, patches.PathPatch, patches.StepPatch, patches.Wedge),
    *(patches.Circle, patches.Ellipse, patches.RegularPolygon, patches.FancyArrow),
)
COLLECTIONS = (
    *(collections.PathCollection, collections.LineCollection, collections.EventCollection),
    *(collections.PolyCollection, collections.FillBetweenPolyCollection),
    *(collections.PatchCollection, collections.QuadMesh),
)
UNEVEN_IMAGES = (image.PcolorImage, image.NonUniformImage)
TEXTS = (text.Text, text.Annotation)
UNDERSTOOD = {lines.Line2D, image.AxesImage, *PATCHES, *COLLECTIONS, *TEXTS}
NEAR = 0.05  # of an axis. A small marker further out of view than this cannot show.


class Shape(NamedTuple):
    """What a reader found, beside what it added to the fingerprint."""

    kind: str
    looks: looks.Looks
    is_one_mark: bool = False
    points: int = 0
    words: tuple[str, ...] = ()


def is_matplotlibs(artist: Any) -> bool:
    """Whether an artist is of matplotlib's own, and draws as its class does."""
    home = type(artist).__module__.partition(".")[0]
    return home in ("matplotlib", "mpl_toolkits") and "draw" not in vars(artist)


def read(artist: Any, frame: Frame | None, made: Fingerprint) -> Shape:
    """Read an artist. One inside a box has no `frame`, and is read in the box's own terms."""
    reader = _reader(artist) if is_matplotlibs(artist) else None
    if reader is None:
        recorder.record(artist, frame.figure if frame else artist.figure, made)
        if frame:
            frame.add_limits(made)
        return Shape("other", {})
    if frame:
        _add_clipping(artist, frame, made)
        return reader(artist, frame, made, artist.get_transform())
    return reader(artist, Frame(artist.figure), made, None)


def read_bars(bars: Sequence[Any], is_horizontal: bool, frame: Frame, made: Fingerprint) -> Shape:
    """Read a set of rectangles. Along an axis of names, a width that they all share is style."""
    boxes = floats([bar.get_bbox().get_points() for bar in bars])
    across = int(is_horizontal)
    widths = boxes[:, 1, across] - boxes[:, 0, across]
    axis = frame.axes.yaxis if is_horizontal else frame.axes.xaxis
    if ticks.has_categories(axis) and np.allclose(widths, widths[0], rtol=1e-9, atol=0):
        boxes[:, :, across] = boxes[:, :, across].mean(axis=1, keepdims=True)
    made.facts(is_horizontal)
    frame.add(made, frame.axes.transData, boxes)
    for bar in bars:
        _add_clipping(bar, frame, made)
    return Shape("bars", looks.of_patches(bars, made), len(bars) == 1, len(bars))


def read_words(label: Any, made: Fingerprint, kind: str) -> Shape:
    """Read text whose place is up to the layout, such as a title."""
    words = str(label.get_text()) if places.is_on_show(label) else ""
    made.facts(words)
    if not words.strip():
        return Shape(kind, {})
    return Shape(kind, looks.of_texts([label], made), True, words=(words,))


def add_anchor(artist: Any, frame: Frame, made: Fingerprint, place: Any, system: Any) -> None:
    """Add a place that is given as an annotation's is."""
    transform = places.system_named(artist, system)
    if transform is None:
        made.facts(system if isinstance(system, str) else type(system).__name__)
    frame.add(made, transform, places.in_numbers(artist, place), reach=1)


def _reader(artist: Any) -> Callable[[Any, Frame, Fingerprint, Any], Shape] | None:
    kind = type(artist)
    if kind is lines.Line2D:
        return _line
    if kind in TEXTS:
        return _text
    if kind in PATCHES:
        return _patch
    if kind in (image.AxesImage, image.BboxImage, image.FigureImage, *UNEVEN_IMAGES):
        return _image
    return _collection if isinstance(artist, collections.Collection) else None


def _add_clipping(artist: Any, frame: Frame, made: Fingerprint) -> None:
    """Add any outline that an artist is cut to, other than its panel's."""
    if not (artist.get_clip_on() and frame.is_flat):
        return
    box, outline = artist.get_clip_box(), artist.get_clip_path()
    if box is not None and np.abs(box.get_points() - frame.axes.bbox.get_points()).max() > 0.01:
        frame.add(made, IdentityTransform(), box.get_points())
    if outline is not None:
        frame.add(made, IdentityTransform(), outline.get_fully_transformed_path().vertices)


def _reach(artist: Any, diameter: float) -> float | None:
    """How far out of view a marker may still show, on an axis at least an inch long."""
    return NEAR + diameter / 2 / 72 if artist.get_clip_on() else None


def _line(line: Any, frame: Frame, made: Fingerprint, transform: Any) -> Shape:
    points, is_joined = line.get_xydata(), looks.is_joined(line)
    reach = None if is_joined else _reach(line, line.get_markersize())
    count, is_data = frame.add(made, transform, points, reach)
    if is_joined:
        made.facts(line.get_drawstyle())
    if (every := line.get_markevery()) is not None:
        made.facts(str(every) if isinstance(every, slice) else np.asarray(every).tolist())
    kind = ("line" if is_data else "rule") if is_joined else "points"
    style = looks.of_line(line, made) if len(points) else {}
    return Shape(kind, style, len(points) == 1 + is_joined, count if is_data else 0)


def _text(label: Any, frame: Frame, made: Fingerprint, transform: Any) -> Shape:
    shape = read_words(label, made, "text")
    if type(label) is text.Text:
        if shape.words:
            frame.add(made, transform, label.get_unitless_position())
    elif places.is_on_show(label):
        add_anchor(label, frame, made, label.xy, label.xycoords)
        arrow = label.arrow_patch
        if arrow or not str(label.anncoords).startswith("offset"):
            add_anchor(label, frame, made, label.xyann, label.anncoords)
        if arrow:
            made.facts(type(arrow.get_arrowstyle()).__name__)
            style = {f"arrow {name}": it for name, it in looks.of_patches([arrow], made).items()}
            return shape._replace(looks=shape.looks | style, is_one_mark=True)
    return shape


def _patch(patch: Any, frame: Frame, made: Fingerprint, transform: Any) -> Shape:
    if type(patch) is patches.Rectangle and not (patch.get_width() or patch.get_height()):
        return Shape("shape", {})  # which seaborn adds only to make a legend from
    if type(patch) is patches.Wedge:  # how many curves make its arc turns on rounding
        made.numbers([patch.theta1, patch.theta2], 360)
        made.numbers([(patch.width or patch.r) / (patch.r or 1)], 1)
        points = floats(patch.center) + np.array([[-1], [1]]) * patch.r
    else:
        points = patch.get_patch_transform().transform(_vertices([patch.get_path()], made))
    frame.add(made, None if transform is None else patch.get_data_transform(), points)
    return Shape("shape", looks.of_patches([patch], made), True)


def _image(picture: Any, frame: Frame, made: Fingerprint, transform: Any) -> Shape:
    made.facts(picture.origin)
    if type(picture) is image.AxesImage:
        frame.add(made, transform, np.reshape(picture.get_extent(), (2, 2)).T)
    elif type(picture) in UNEVEN_IMAGES:
        made.numbers(picture._Ax)
        made.numbers(picture._Ay)
        frame.add_limits(made)
    elif type(picture) is image.FigureImage:
        made.numbers([picture.ox, picture.oy], 1000)
    elif transform is not None:
        frame.add(made, IdentityTransform(), picture.get_window_extent().get_points())
    return Shape("image", looks.of_shades(picture, made))


def _collection(collection: Any, frame: Frame, made: Fingerprint, transform: Any) -> Shape:
    offsets, by_offset = collection.get_offsets(), collection.get_offset_transform()
    has_offsets = type(by_offset) is not IdentityTransform or bool(np.any(offsets))
    by_offset = None if transform is None else by_offset
    is_plain = transform is None or type(transform) is IdentityTransform
    if isinstance(collection, collections.PathCollection) and has_offsets and is_plain:
        diameter = np.sqrt(np.nanmax(floats(collection.get_sizes()), initial=0))
        count, is_data = frame.add(made, by_offset, offsets, _reach(collection, diameter))
        style = looks.of_collection(collection, made, has_markers=True) if len(offsets) else {}
        return Shape("points", style, len(offsets) == 1, count if is_data else 0)
    if has_offsets:
        frame.add(made, by_offset, offsets)
    if isinstance(collection, quiver.Quiver):  # whose outlines follow the layout
        made.numbers([collection.U, collection.V])
        made.flags(collection.Umask)
        made.facts(collection.pivot, isinstance(collection.angles, str) and collection.angles)
        made.numbers([] if isinstance(collection.angles, str) else collection.angles)
    elif isinstance(collection, collections.EllipseCollection):
        for sizes in (collection.get_widths(), collection.get_heights(), collection.get_angles()):
            made.numbers(sizes)
    else:
        frame.add(made, None if has_offsets else transform, _outlines(collection, made))
    style = looks.of_collection(collection, made, has_markers=False)
    if isinstance(collection, collections.QuadMesh):
        return Shape("mesh", style)
    is_lines = isinstance(collection, collections.LineCollection)
    is_one = len(collection.get_paths()) == 1 and len(collection.get_paths()[0].vertices) <= 6
    return Shape("segments" if is_lines else "areas", style, is_one)


def _outlines(collection: Any, made: Fingerprint) -> Any:
    if isinstance(collection, collections.QuadMesh):  # whose paths are slow to make
        return collection.get_coordinates()
    if isinstance(collection, contour.ContourSet):
        made.numbers(collection.levels)
        made.facts(list(collection.hatches))
        # Labels cut gaps as wide as their font in the paths, so these are traced again.
        if collection.labelTexts and not collection.filled:
            trace = vars(collection)["_contour_generator"].create_contour
            traced = [line for level in collection.levels for line in trace(level)[0]]
            return np.concatenate([np.zeros((0, 2)), *traced])
    return _vertices(collection.get_paths(), made)


def _vertices(paths: Sequence[Any], made: Fingerprint) -> Any:
    """The vertices of some paths. How they are joined goes to `made`."""
    kept = [np.zeros((0, 2))]
    for path in paths:
        vertices, codes = places.spelled_out(path)
        kept.append(vertices)
        made.facts(codes)
    return np.concatenate(kept)
