"""A matplotlib figure as SVG that takes the page's type and colours."""

import io
import math
import re
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import QuadMesh
from matplotlib.transforms import Bbox

from onrecord.support import limits

STYLE = Path(__file__).with_name("page.mplstyle")
# Past this many marks, a layer is smaller and quicker to show as pixels.
MOST_MARKS = 2000
RASTER_DPI = 200
PALETTE = {
    "#1f1f1f": "ink",
    "#666660": "muted",
    "#dcdcd2": "rule",
    "#004276": "link",
    "#b84a00": "highlight",
    "#2f7a5b": "green",
    "#7a4a9e": "violet",
    "#8a5a00": "notice",
}
BLACK_AND_WHITE = {"#000000": "ink", "#ffffff": "paper"}


def to_svg(figure: Any, name: str) -> str:
    _rasterise_crowds(figure)
    # Text on a heat map is black or white to suit its cell, whatever the reader's scheme.
    on_colour = any(
        axes.images or any(isinstance(each, QuadMesh) for each in axes.collections)
        for axes in figure.axes
    )
    colours = PALETTE if on_colour else PALETTE | BLACK_AND_WHITE

    def themed(match: re.Match[str]) -> str:
        variable = colours.get(match[2])
        return f"{match[1]}:var(--{variable},{match[2]})" if variable else match[0]

    def restyled(match: re.Match[str]) -> str:
        style = re.sub(r"(fill|stroke): (#[0-9a-f]{6})", themed, match[0])
        return re.sub(r"font-family: 'DejaVu Sans', [^;\"]*;? ?", "", style)

    drawing, box = _draw(figure)
    drawing = drawing[drawing.index("</defs>") + len("</defs>") :]  # past the global `*{…}` style
    drawing = re.sub(r' style="[^"]*"', restyled, drawing)
    drawing = re.sub(r'<g id="[^"]*">', "<g>", drawing)
    drawing = re.sub(r' d="[^"]*"', lambda match: " ".join(["", *match[0].split()]), drawing)
    drawing = re.sub(r">\n\s*<", "><", drawing).strip()
    top = figure.get_figheight() * 72 - box.y1
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="{box.x0:.1f} {top:.1f} {box.width:.1f} {box.height:.1f}" '
        f'font-family="sans-serif" style="max-width:{box.width / 10.5:.1f}rem;'
        f'stroke-linejoin:round;fill:{"#000" if on_colour else "var(--ink,#000)"}">{drawing}'
    )
    if len(svg) > limits.FIGURE_BYTES:
        raise ValueError(
            f"'{name}' is {len(svg) / 1e6:.1f} MB as SVG, and the limit is "
            f"{limits.FIGURE_BYTES / 1e6:.0f} MB. Draw fewer things, or pass rasterized=True."
        )
    return svg


def _rasterise_crowds(figure: Any) -> None:
    for axes in figure.axes:
        for layer in axes.collections:
            if _marks(layer) > MOST_MARKS:
                layer.set_rasterized(True)
        for line in axes.lines:
            if line.get_marker() not in ("None", "none", "") and len(line.get_xdata()) > MOST_MARKS:
                line.set_rasterized(True)


def _marks(layer: Any) -> int:
    if hasattr(layer, "get_coordinates"):  # a mesh, whose paths are slow to make
        return int(layer.get_coordinates().size // 2)
    return max(len(layer.get_offsets()), len(layer.get_paths()))


class _Renderer(RendererSVG):
    """Notes where text lands, so that no label is cut off.

    `bbox_inches="tight"` would do the same by laying the whole figure out a second time.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.corners: list[tuple[float, float]] = []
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
        super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        if gc.get_clip_rectangle() is None:
            width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            self.corners += [
                (x + along * cos - up * sin, self.height - y + along * sin + up * cos)
                for along in (0, width)
                for up in (-descent, height - descent)
            ]


def _draw(figure: Any) -> tuple[str, Bbox]:
    """The SVG, and the box in points that holds all of it."""
    out = io.StringIO()
    width, height = figure.get_size_inches()
    dpi, figure.dpi = figure.dpi, 72
    unset = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    try:
        # A style that the script chose may have reset these.
        with mpl.rc_context({"svg.hashsalt": "onrecord", "svg.image_inline": True}):
            svg = _Renderer(width * 72, height * 72, out, image_dpi=RASTER_DPI, metadata=unset)
            renderer = MixedModeRenderer(figure, width, height, RASTER_DPI, svg)
            figure.draw(renderer)
            renderer.finalize()
        drawn = [axes.bbox for axes in figure.axes if axes.get_visible()] or [figure.bbox]
        extras = [*figure.legends, *figure.artists, *figure.lines, *figure.patches, *figure.images]
        extras += [axes.get_legend() for axes in figure.axes if axes.get_legend()]
        drawn += [each.get_window_extent(renderer) for each in extras]
        box = Bbox.union(drawn)
        box.update_from_data_xy(np.reshape(svg.corners, (-1, 2)), ignore=False)
        return out.getvalue(), box.padded(5)
    finally:
        figure.dpi = dpi
