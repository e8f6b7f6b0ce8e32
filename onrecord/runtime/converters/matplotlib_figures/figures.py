"""A matplotlib figure as SVG that takes the page's type, and where that is safe, its colours."""

import io
import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.transforms import Bbox

from onrecord.runtime.converters.matplotlib_figures import legibility, unseen
from onrecord.support import limits

STYLE = Path(__file__).with_name("page.mplstyle")
# Past this many marks, a layer is smaller and quicker to show as pixels.
MOST_MARKS = 2000
RASTER_DPI = 200
SETTINGS: Any = {"svg.hashsalt": "onrecord", "svg.image_inline": True, "svg.fonttype": "none"}
PALETTE = {
    "#1f1f1f": "ink",
    "#666660": "muted",
    "#dcdcd2": "rule",
    "#004276": "link",
    "#b84a00": "highlight",
    "#2f7a5b": "green",
    "#7a4a9e": "violet",
    "#8a5a00": "notice",
    "#000000": "ink",
    "#ffffff": "paper",
}
SVG = "{http://www.w3.org/2000/svg}"
POINTS_PER_REM, SMALLEST_PIXELS = 10.5, 8.5  # at its largest, and of its text at its smallest
Style = dict[str, str]


def to_svg(figure: Any, name: str) -> str:
    """Draw a figure as SVG. `name` is for the error if it is too large."""
    _rasterise_crowds(figure)
    unseen.hide_words(figure)
    legibility.mend_ticks(figure)
    inks = {label: label.get_color() for axes in figure.axes for label in axes.texts}
    needs_panel = legibility.mend_labels(figure) or legibility.has_own_ground(figure)
    drawing, box, text_size = _draw(figure)
    for label, ink in inks.items():  # which were mended depends on the fonts, so is not on record
        label.set_color(ink)
    root = ElementTree.fromstring(drawing)
    root.remove(root[0])  # a style for `*`, which would reach the whole page
    styles = {element: _tidy(element) for element in root.iter()}
    is_themed = not needs_panel and all(map(_can_be_themed, styles.items()))
    for element, style in styles.items():
        for part in ("fill", "stroke"):
            if is_themed and (variable := PALETTE.get(style.get(part, ""))):
                style[part] = f"var(--{variable},{style[part]})"
        if style:
            element.set("style", ";".join(map(":".join, style.items())))
    top = figure.get_figheight() * 72 - box.y1
    panel = f"fill:#000;background:{legibility.panel_colour(figure)}"
    root.attrib = {
        "xmlns": SVG[1:-1],
        "viewBox": f"{box.x0:.1f} {top:.1f} {box.width:.1f} {box.height:.1f}",
        "font-family": "sans-serif",
        "style": f"max-width:{box.width / POINTS_PER_REM:.1f}rem;"
        f"min-width:{box.width * min(SMALLEST_PIXELS / text_size, 1.3):.0f}px;"
        f"stroke-linejoin:round;{'fill:var(--ink,#000)' if is_themed else panel}",
    }
    svg = ElementTree.tostring(root, encoding="unicode")
    if len(svg) > limits.FIGURE_BYTES:
        raise ValueError(
            f"'{name}' is {len(svg) / 1e6:.1f} MB as SVG, and the limit is "
            f"{limits.FIGURE_BYTES / 1e6:.0f} MB. Draw fewer things, or pass rasterized=True."
        )
    return svg


def _tidy(element: ElementTree.Element) -> Style:
    """Drop what the page has no use for, and give its style."""
    element.tag, attributes = element.tag.removeprefix(SVG), element.attrib
    element.tail, element.text = None, element.text if element.tag in ("text", "tspan") else None
    if element.tag == "g":
        attributes.pop("id", None)
    if "d" in attributes:
        attributes["d"] = " ".join(attributes["d"].split())
    if target := attributes.pop("{http://www.w3.org/1999/xlink}href", None):
        attributes["href"] = target
    parts = (
        declaration.partition(":")
        for declaration in attributes.get("style", "").split(";")
        if declaration
    )
    style = {name.strip(): value.strip() for name, _, value in parts}
    if style.get("font-family", "").endswith("sans-serif"):
        del style["font-family"]
    return style


def _can_be_themed(styled: tuple[ElementTree.Element, Style]) -> bool:
    """Whether an element can take the page's colours, light or dark.

    Pixels cannot be recoloured, and a colour of the script's own must suit both schemes.
    """
    element, style = styled
    own = {style.get("fill", ""), style.get("stroke", "")} - {"", "none", *PALETTE}
    is_text = element.tag in ("text", "tspan")
    return element.tag != "image" and all(
        colour[0] == "#" and legibility.suits_the_dark(colour, is_text) for colour in own
    )


def _rasterise_crowds(figure: Any) -> None:
    for axes in figure.axes:
        for layer in axes.collections:
            if _mark_count(layer) > MOST_MARKS:
                layer.set_rasterized(True)
        for line in axes.lines:
            has_markers = str(line.get_marker()) not in ("None", "none", "")
            if has_markers and len(line.get_xdata()) > MOST_MARKS:
                line.set_rasterized(True)


def _mark_count(layer: Any) -> int:
    if hasattr(layer, "get_coordinates"):  # a mesh, whose paths are slow to make
        return int(layer.get_coordinates().size // 2)
    return max(len(layer.get_offsets()), len(layer.get_paths()))


class _Renderer(RendererSVG):
    """An SVG renderer that notes where text lands, so that no label is cut off.

    `bbox_inches="tight"` would do the same by laying the whole figure out a second time.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.corners: list[tuple[float, float]] = []
        self.text_sizes: list[float] = []
        self._sizes: dict[tuple[str, int, Any], Any] = {}

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        if (key := (s, hash(prop), ismath)) not in self._sizes:
            self._sizes[key] = super().get_text_width_height_descent(s, prop, ismath)
        return self._sizes[key]

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if unseen.is_unseen(gc, prop, mtext, self):
            return
        super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        self.text_sizes.append(prop.get_size_in_points())
        if gc.get_clip_rectangle() is None:
            width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            self.corners += [
                (x + along * cos - up * sin, self.height - y + along * sin + up * cos)
                for along in (0, width)
                for up in (-descent, height - descent)
            ]


def _draw(figure: Any) -> tuple[str, Bbox, float]:
    """Draw a figure. Give the SVG, the box in points that holds it all, and its usual text size."""
    out = io.StringIO()
    width, height = figure.get_size_inches()
    dpi, figure.dpi = figure.dpi, 72
    unset = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    try:
        # A style that the script chose may have reset these.
        with mpl.rc_context(SETTINGS):
            svg = _Renderer(width * 72, height * 72, out, image_dpi=RASTER_DPI, metadata=unset)
            renderer = MixedModeRenderer(figure, width, height, RASTER_DPI, svg)
            figure.draw(renderer)
            renderer.finalize()
        drawn = [axes.bbox for axes in figure.axes if axes.get_visible()] or [figure.bbox]
        extras = [*figure.legends, *figure.artists, *figure.lines, *figure.patches, *figure.images]
        extras += [axes.get_legend() for axes in figure.axes if axes.get_legend()]
        drawn += [artist.get_window_extent(renderer) for artist in extras]
        box = Bbox.union(drawn)
        box.update_from_data_xy(np.reshape(svg.corners, (-1, 2)), ignore=False)
        return out.getvalue(), box.padded(5), float(np.median(svg.text_sizes or [20]))
    finally:
        figure.dpi = dpi
