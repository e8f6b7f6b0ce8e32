"""What is in tables and boxes, such as plotnine's legends. Their layout follows the fonts."""

from typing import Any

from matplotlib import offsetbox, text

from onrecord.runtime.converters.fingerprint import Fingerprint
from onrecord.runtime.converters.matplotlib_figures.parts import looks, shapes
from onrecord.runtime.converters.matplotlib_figures.parts.places import Frame
from onrecord.runtime.converters.matplotlib_figures.parts.shapes import Shape

DRAWINGS = (offsetbox.DrawingArea, offsetbox.AuxTransformBox)


def is_box(artist: Any) -> bool:
    """Whether an artist only lays out its children."""
    return isinstance(artist, offsetbox.OffsetBox) and (
        shapes.is_matplotlibs(artist) or _is_plotnines(artist)
    )


def has_drawing(artist: Any) -> bool:
    """Whether an artist is a box with more than words in it."""
    return is_box(artist) and bool(artist.findobj(lambda child: isinstance(child, DRAWINGS)))


def read(box: Any, frame: Frame, made: Fingerprint) -> Shape:
    """Read a box, or an annotation that holds one."""
    if isinstance(box, offsetbox.AnnotationBbox):
        shapes.add_anchor(box, frame, made, box.xy, box.xycoords)
        shapes.add_anchor(box, frame, made, box.xybox, box.boxcoords)
        # It may be out of view, so its words are not for quoting.
        _add_contents(box.offsetbox, frame, made)
        return Shape("box", {})
    return Shape("box", {}, words=tuple(_add_contents(box, frame, made)))


def read_table(table: Any, made: Fingerprint) -> Shape:
    """Read a table's cells, with their words and their colours."""
    words: list[str] = []
    for (row, column), cell in sorted(table.get_celld().items()):
        if cell.get_visible():
            made.facts(int(row), int(column), sorted(looks.of_patches([cell], made).items()))
            words += _add_words(cell.get_text(), made)
    return Shape("table", {}, words=tuple(words))


def _is_plotnines(artist: Any) -> bool:
    return type(artist).__module__.startswith("plotnine._mpl")


def _add_words(label: Any, made: Fingerprint) -> tuple[str, ...]:
    shape = shapes.read_words(label, made, "text")
    made.facts([shape.looks.get(name) for name in ("colour", "alpha", "font")])
    return shape.words


def _add_contents(box: Any, frame: Frame, made: Fingerprint) -> list[str]:
    """Add all that is in a box, and give its words."""
    words: list[str] = []
    if isinstance(box, offsetbox.OffsetImage):
        made.numbers([box.get_zoom()])
    for child in box.get_children():
        if not child.get_visible():
            continue
        if is_box(child):
            words += _add_contents(child, frame, made)
        elif type(child) is text.Text:
            words += _add_words(child, made)
            if isinstance(box, DRAWINGS):
                made.numbers(child.get_unitless_position())
        elif _is_plotnines(child):  # a key's rectangle, which shrinks each time it is drawn
            made.facts(sorted(looks.of_patches([child], made).items()))
        elif child is not getattr(box, "patch", None):
            made.facts(sorted(shapes.read(child, None, made).looks.items()))
    return words
