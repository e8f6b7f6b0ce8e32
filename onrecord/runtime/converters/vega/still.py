"""A chart's still picture, for print, the feed and readers without JavaScript."""

import re

from onrecord.runtime.converters.vega.engine import Spec
from onrecord.support import svg

NARROWEST = 0.55  # of its own width. Below that it scrolls.
PHONE = 320
GROUNDS = ("white", "#fff", "#ffffff", "transparent", None)
BLACKS = ("black", "#000", "#000000")  # which charts.css turns to the page's ink
INK = re.compile(r' stroke="([^"]+)"|<text[^>]* fill="([^"]+)"')
FAINTEST = 1.8  # of contrast
COUNTED = re.compile(r"(clip|gradient_)\d+")  # the ids that Vega numbers


def of(spec: Spec) -> str:
    """Draw a chart as SVG."""
    import vl_convert

    drawing: str = vl_convert.vega_to_svg(spec, allowed_base_urls=[])
    width = svg.width(drawing)
    least = max(width * NARROWEST, min(width, PHONE) * 0.8)
    style = f'<svg style="max-width:{width * 1.3:.0f}px;min-width:{least:.0f}px" '
    if _can_be_themed(spec, drawing):
        drawing = drawing.replace('class="marks"', 'class="marks themed"', 1)
    return drawing.replace("<svg ", style, 1)


def _can_be_themed(spec: Spec, drawing: str) -> bool:
    """Whether charts.css may give a chart the page's colours: its own would show in the dark."""
    from matplotlib import colors

    from onrecord.runtime.converters.matplotlib_figures import legibility

    inks = {"".join(found) for found in INK.findall(drawing)} - set(BLACKS)
    return spec.get("background") in GROUNDS and all(
        legibility.contrast(ink, legibility.DARK_PAPER) >= FAINTEST
        for ink in inks - {"none"}
        if colors.is_color_like(ink)
    )


def is_same(one: str, other: str) -> bool:
    """Whether two pictures draw and describe the same."""
    return COUNTED.sub("", one) == COUNTED.sub("", other)
