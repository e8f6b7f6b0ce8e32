"""A chart's still picture, for print, the feed and readers without JavaScript."""

from onrecord.runtime.converters.vega.engine import Spec
from onrecord.support import svg

NARROWEST = 0.55  # of its own width. Below that it scrolls.
PHONE = 320


def of(spec: Spec) -> str:
    """Draw a chart as SVG. Its class, `marks`, is how charts.css finds its colours."""
    import vl_convert

    drawing: str = vl_convert.vega_to_svg(spec, allowed_base_urls=[])
    width = svg.width(drawing)
    least = max(width * NARROWEST, min(width, PHONE) * 0.8)
    style = f'<svg style="max-width:{width * 1.3:.0f}px;min-width:{least:.0f}px" '
    return drawing.replace("<svg ", style, 1)
