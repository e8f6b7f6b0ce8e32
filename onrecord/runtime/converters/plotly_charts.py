"""A Plotly chart: what the browser draws, and what it plots."""

import json
import re
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from onrecord.results.model import FigureResult
from onrecord.runtime.converters import plotly_parts
from onrecord.runtime.converters.chart_data import ELSEWHERE, Plotted, strings, to_figure, to_plot

# The properties of a trace that hold data.
PLOTTED = (
    *("x", "y", "z", "labels", "values", "r", "theta", "open", "high", "low", "close"),
    *("error_x.array", "error_y.array", "error_x.arrayminus", "error_y.arrayminus"),
    *("marker.color", "marker.size", "link.value", "text"),
)
MAPS = re.compile("geo|(?<!heat)(?<!tree)map$|mapbox|choropleth")
LISTED_ROWS = 24
CHARACTER_WIDTH, LINE_HEIGHT = 7.3, 16  # in pixels, of the still picture's type


def convert(chart: Any) -> FigureResult:
    """Convert a Plotly chart to a figure, with a list of its values for a still picture."""
    spec = json.loads(chart.to_json())
    if any(MAPS.search(trace.type) for trace in chart.data):
        raise ValueError(ELSEWHERE.format("its map"))
    if any(name == "source" and "//" in text[:9] for name, text in strings(spec["layout"])):
        raise ValueError(ELSEWHERE.format("an image"))
    for trace in spec["data"]:
        if not any("customdata" in text for _, text in strings(trace)):
            trace.pop("customdata", None)  # which no tooltip shows
    plotted = [Plotted(trace.name or "", _columns(trace)) for trace in chart.data]
    titles = [text for name, text in strings(spec["layout"] | {"template": {}}) if name == "text"]
    counts = [max(map(len, columns.values()), default=0) for _, columns in plotted]
    plot = to_plot(titles, plotted, plotly_parts.of(spec, counts))
    return to_figure(_listing(plotted), plot, "plotly", spec)


def _columns(trace: Any) -> dict[str, Any]:
    given = {name: trace[name] for name in PLOTTED if name in trace}
    given = {
        name: values for name, values in given.items() if isinstance(values, tuple | np.ndarray)
    }
    for number, dimension in enumerate(getattr(trace, "dimensions", ())):
        given[dimension.label or f"column {number}"] = dimension.values
    if np.ndim(grid := given.get("z", ())) == 2:
        height, width = np.shape(grid)
        across = np.ravel(given.get("x", range(width)))[:width]
        down = np.ravel(given.get("y", range(height)))[:height]
        given = dict(zip("xyz", map(np.ravel, (*np.meshgrid(across, down), grid)), strict=True))
    elif np.ndim(grid) == 3:  # an image's channels
        del given["z"]
    return {name: pd.Series(list(values)) for name, values in given.items()}


def _listing(plotted: list[Plotted]) -> str:
    """An SVG that lists what a chart plots, as its still picture.

    Plotly draws only in a browser.
    """
    lines = []
    for name, columns in plotted:
        if name:
            lines.append(name)
        most = max(LISTED_ROWS // len(plotted), 2)
        lines += pd.DataFrame(columns).to_string(index=False, max_rows=most).split("\n")
    width = CHARACTER_WIDTH * max(map(len, lines), default=0) + 16
    height = LINE_HEIGHT * len(lines) + 12
    spaced = (escape(line).replace(" ", "\N{NO-BREAK SPACE}") for line in lines)
    texts = (
        f'<text x="8" y="{18 + LINE_HEIGHT * number}">{line}</text>'
        for number, line in enumerate(spaced)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height}" '
        f'style="max-width:{width * 1.2:.0f}px;font:12px monospace;fill:var(--ink,#000)">'
        f"{''.join(texts)}</svg>"
    )
