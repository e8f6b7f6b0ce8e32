"""How an artist's marks look. What they all share may be style, and what varies is data."""

from collections.abc import Sequence
from copy import copy
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import colors, markers

from onrecord.runtime.converters.fingerprint import Fingerprint, as_look, floats

Looks = dict[str, str]
NONE = "none"


def of_line(line: Any, made: Fingerprint) -> Looks:
    """The looks of a Line2D, with or without its line and its markers."""
    alpha, has_line = line.get_alpha(), is_joined(line)
    stroke = colors.to_rgba_array(line.get_color(), alpha)
    looks = {"dash": NONE, "marker": NONE}
    if has_line:
        # No public method gives a pattern of the script's own.
        looks["dash"] = _dash(line._unscaled_dash_pattern)
        looks |= _shared(made, "width", [line.get_linewidth()])
    if str(line.get_marker()) in ("None", "none", "", " ") or not line.get_markersize():
        return looks | _paints(made, stroke, stroke[:0])
    face = colors.to_rgba_array(line.get_markerfacecolor(), alpha)
    edge = colors.to_rgba_array(line.get_markeredgecolor(), alpha)
    marker = line._marker  # get_marker() would lose its rotation and how it is filled
    if isinstance(name := marker.get_marker(), str) and name.startswith("$"):
        made.facts(name)  # its outline would depend on the fonts
    else:
        looks |= _marker(made, [marker.get_path().transformed(marker.get_transform())])
    looks |= _shared(made, "size", [line.get_markersize() ** 2])
    if has_line:
        fill = "same" if np.array_equal(face, stroke) else _hex(face)
        return looks | _paints(made, stroke, edge) | {"fill": fill}
    return looks | _paints(made, face, edge)


def is_joined(line: Any) -> bool:
    """Whether a Line2D joins its points."""
    has_stroke = line.get_linestyle() != "None" and line.get_linewidth() > 0
    return bool(has_stroke and len(line.get_xydata()) != 1)


def of_patches(patches: Sequence[Any], made: Fingerprint) -> Looks:
    """The looks of one patch, or of a set of bars."""
    faces = np.array([patch.get_facecolor() for patch in patches])
    edges = np.array([patch.get_edgecolor() for patch in patches])
    return (
        _paints(made, faces, edges)
        | _shared(made, "width", [patch.get_linewidth() for patch in patches])
        | _shared_words(made, "hatch", [patch.get_hatch() or NONE for patch in patches])
        | _shared_words(made, "outline", [_dash(patch._unscaled_dash_pattern) for patch in patches])
    )


def of_collection(collection: Any, made: Fingerprint, has_markers: bool) -> Looks:
    """The looks of a collection. If it `has_markers`, its paths are their shapes."""
    given = collection
    if getattr(collection, "_depthshade", False):  # how 3D points fade differs between versions
        given = copy(collection)
        given._depthshade = False
    faces = floats(given.get_facecolor()).reshape(-1, 4)
    edges = floats(given.get_edgecolor()).reshape(-1, 4)
    looks = _shared(made, "width", collection.get_linewidth())
    if collection.get_array() is None:
        looks |= _paints(made, faces, edges)
    else:
        looks |= of_shades(collection, made)
        # The values colour the faces or the edges. Whichever they do not may vary by itself.
        is_mapped = collection._face_is_mapped, collection._edge_is_mapped
        if not is_mapped[0]:
            looks |= _paints(made, faces, edges[:0])
        elif not is_mapped[1] and not np.array_equal(faces, edges):
            looks |= _shared_colour(made, "edge", edges)
    if hasattr(collection, "get_sizes"):
        looks |= _shared(made, "size", collection.get_sizes())
    # get_linestyle() gives these scaled by the width.
    dashes = [_dash(pattern) for pattern in collection._us_linestyles]
    if has_markers:
        looks |= _marker(made, collection.get_paths()) | {"dash": NONE}
    is_filled = has_markers or len(faces) > 0
    looks |= _shared_words(made, "outline" if is_filled else "dash", dashes)
    return looks | {"hatch": collection.get_hatch() or NONE}


def of_shades(artist: Any, made: Fingerprint) -> Looks:
    """Add the values that an artist shows as colours, and give the looks that are left."""
    values, alpha = artist.get_array(), artist.get_alpha()
    made.facts(list(values.shape))
    made.numbers(values)
    looks = _shared(made, "alpha", 1 if alpha is None else alpha)
    if values.ndim == 3:  # colours already
        return looks
    made.numbers(artist.norm(values.ravel()), 1)
    return looks | of_colour_map(artist.get_cmap(), made)


def of_colour_map(colour_map: Any, made: Fingerprint) -> Looks:
    """One of matplotlib's colour maps is a look. One that the script made may follow the data."""
    if colour_map.name in mpl.colormaps and colour_map == mpl.colormaps[colour_map.name]:
        return {"colour map": colour_map.name}
    made.numbers(colour_map(np.r_[np.arange(-1, colour_map.N + 1)]), 100)
    made.numbers(colour_map(np.nan), 100)
    return {}


def of_texts(labels: Sequence[Any], made: Fingerprint) -> Looks:
    """The looks of some text, or of an axis' labels."""
    inks = np.array([colors.to_rgba(label.get_color(), label.get_alpha()) for label in labels])
    boxes = [label.get_bbox_patch() for label in labels]
    grounds = [colors.to_hex(box.get_facecolor(), True) if box else NONE for box in boxes]
    types = [f"{label.get_fontweight()} {label.get_fontstyle()}" for label in labels]
    return (
        _paints(made, inks, inks[:0])
        | _shared(made, "font size", [label.get_fontsize() for label in labels])
        | _shared(made, "angle", [label.get_rotation() for label in labels])
        | _shared_words(made, "font", types)
        | _shared_words(made, "fill", grounds)
    )


def _paints(made: Fingerprint, faces: Any, edges: Any) -> Looks:
    """The looks of rows of RGBA. Marks that are not filled are known by their edges' colour."""
    is_filled, is_edged = faces[:, 3].any(), edges[:, 3].any()
    if not (is_filled or is_edged):
        made.facts("unseen")
        return {}
    main = faces if is_filled else edges
    looks = _shared_colour(made, "colour", main[:, :3]) | _shared(made, "alpha", main[:, 3])
    if not (is_filled and is_edged):
        return looks | {"edge": NONE if is_filled else "only"}
    if np.array_equal(faces[:, :3], edges[:, :3]):
        return looks | {"edge": "same"}
    return looks | _shared_colour(made, "edge", edges)


def _shared_colour(made: Fingerprint, name: str, rows: Any) -> Looks:
    if (rows == rows[:1]).all():
        return {name: _hex(rows)}
    made.facts(name)
    made.numbers(rows, 1)
    return {}


def _hex(rows: Any) -> str:
    return bytes(round(channel * 255) for channel in rows[:1].ravel().tolist()).hex()


def _shared(made: Fingerprint, name: str, values: Any) -> Looks:
    values = floats(values).ravel()
    if len(values) < 2 or np.ptp(values) <= 1e-9 * abs(values[0]):
        return {name: as_look(values[0])} if len(values) else {}
    made.facts(name)
    made.numbers(values)
    return {}


def _shared_words(made: Fingerprint, name: str, values: list[str]) -> Looks:
    if len(set(values)) == 1:
        return {name: values[0]}
    made.facts(name, values)
    return {}


def _dash(pattern: tuple[float, Any]) -> str:
    return " ".join(f"{length:.3g}" for length in pattern[1]) if pattern[1] is not None else "solid"


def _marker(made: Fingerprint, paths: Sequence[Any]) -> Looks:
    """One of matplotlib's markers is a look. Any other shape may have been made from the data."""
    outlines = [_outline(path) for path in paths]
    if set(outlines) <= _standard_markers():
        return _shared_words(made, "marker", outlines)
    made.facts([len(path.vertices) for path in paths])
    made.numbers(np.concatenate([path.vertices for path in paths]))
    return {}


def _outline(path: Any) -> str:
    return str(np.rint(path.vertices * 997.3).astype(np.int64).ravel().tolist())


@cache
def _standard_markers() -> frozenset[str]:
    styles = map(markers.MarkerStyle, markers.MarkerStyle.markers)
    return frozenset(
        _outline(style.get_path().transformed(style.get_transform())) for style in styles
    )
