"""A Plotly chart: what the browser draws, and what it plots."""

import copy
import json
import re
from html import escape
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

from onrecord.results.model import FigureResult
from onrecord.results.plot import Sheet
from onrecord.runtime.converters import plotly_parts
from onrecord.runtime.converters.chart_data import (
    ELSEWHERE,
    HiddenRowsError,
    Plotted,
    strings,
    to_figure,
    to_plot,
)
from onrecord.runtime.converters.plotly_traces import histograms, sheets, summaries, unshown
from onrecord.runtime.converters.plotly_traces.arrays import Trace, at, listed

# The properties of a trace that hold data.
PLOTTED = (
    *("x", "y", "z", "labels", "values", "r", "theta", "open", "high", "low", "close"),
    *("error_x.array", "error_y.array", "error_x.arrayminus", "error_y.arrayminus"),
    *("marker.color", "marker.size", "link.value", "text"),
)
MAPS = re.compile("geo|(?<!heat)(?<!tree)map$|mapbox|choropleth")
# A whole label between dollars, or TeX's own signs between them. "$5 to $10" is neither.
TEX = re.compile(r"\s*\$[^$]*[^$\s][^$]*\$\s*\Z|.*\$[^$]*(\\[A-Za-z]|[_^]\{)[^$]*\$", re.DOTALL)
LABELS = ("text", "name", "ticktext", "x", "y", "labels", "label", "values")
RESTYLED = ("x", "y", "z", "type", "labels", "values", "boxpoints", "points", "quartilemethod")
HEADING = "An interactive chart, which needs JavaScript. It plots:"
LISTED_ROWS, WIDEST_CELL = 24, 24
CHARACTER_WIDTH, LINE_HEIGHT = 7.3, 16  # in pixels, of the still picture's type


def convert(chart: Any, is_public: bool = False) -> FigureResult:
    """Convert a Plotly chart to a figure."""
    return from_json(json.loads(chart.to_json()), is_public)


def from_json(spec: dict[str, Any], is_public: bool = False) -> FigureResult:
    """Convert a Plotly chart's JSON to a figure that holds only what its reader can see.

    If it `is_public`, the rows behind its histograms, boxes and the like are published.
    """
    frames = {"frames": spec["frames"]} if spec.get("frames") else {}
    spec = copy.deepcopy({"data": spec.get("data", []), "layout": spec.get("layout", {}), **frames})
    _check(spec)
    published = copy.deepcopy(spec)
    _keep_what_shows(published, is_public)
    for trace in spec["data"]:
        if not any("customdata" in text for _, text in strings([trace, frames, _controls(spec)])):
            trace.pop("customdata", None)  # which no tooltip shows, so it is not compared
    plotted = [Plotted(trace.get("name", ""), _columns(trace)) for trace in published["data"]]
    titles = [text for name, text in strings(spec["layout"] | {"template": {}}) if name == "text"]
    counts = [max(map(len, _columns(trace).values()), default=0) for trace in spec["data"]]
    tables = sheets.of(published)
    plot = to_plot(titles, plotted, plotly_parts.of(spec, counts), tables)
    return to_figure(_listing(tables), plot, "plotly", published)


def _controls(spec: dict[str, Any]) -> list[Any]:
    return [*spec["layout"].get("updatemenus", ()), *spec["layout"].get("sliders", ())]


def _check(spec: dict[str, Any]) -> None:
    """Stop for what a page cannot show: anything from another host, and TeX."""
    layout = spec["layout"] | {"template": at(spec["layout"], "template.layout")}
    for key, text in strings([spec["data"], spec.get("frames"), layout]):
        name = key.rpartition(".")[2]
        if name == "type" and MAPS.search(text):
            raise ValueError(ELSEWHERE.format("its map"))
        if name == "source" and _is_elsewhere(text):
            raise ValueError(ELSEWHERE.format("an image"))
        if name in LABELS and "$" in text and TEX.match(text):
            raise ValueError(
                f"The chart's label {text[:60]} is TeX, which cannot be set in a Plotly chart. "
                "Write it with Unicode, <sub> and <sup>, or use matplotlib."
            )


def _is_elsewhere(address: str) -> bool:
    parts = urlsplit(address.strip().replace("\\", "/"))
    return parts.scheme != "data" and bool(parts.scheme or parts.netloc or parts.path[:2] == "//")


def _keep_what_shows(spec: dict[str, Any], is_public: bool) -> None:
    layout, frames = spec["layout"], spec.get("frames", [])
    switched = _keys(_controls(spec))
    if "visible" not in switched and not frames:
        for trace in spec["data"]:
            if trace.get("visible") is False:  # Its place stays, to keep the others' colours.
                for key in trace.keys() - {"type", "visible"}:
                    del trace[key]
    framed = [
        (trace, spec["data"][number] if number < len(spec["data"]) else {})
        for frame in frames
        for number, trace in zip(
            frame.get("traces", range(len(frame.get("data", ())))),
            frame.get("data", ()),
            strict=False,
        )
    ]
    if not is_public:
        traces = [*spec["data"], *(base | trace for trace, base in framed)]
        is_restyled = any(key in RESTYLED or "bin" in key or "hist" in key for key in switched)
        if any(trace.get("transforms") for trace in traces) or (
            any(map(summaries.hides_rows, traces)) and (frames or is_restyled)
        ):
            raise HiddenRowsError(
                "The chart sums up or filters its rows in the browser",
                "Do that in pandas, and chart the result",
            )
        for trace in traces:
            unshown.check_labels(trace, layout)
        histograms.to_bars(spec["data"], layout)
        for trace in filter(summaries.hides_rows, spec["data"]):
            summaries.work_out(trace)
    ids: dict[str, str] = {}
    for trace, base in framed:
        unshown.drop(trace, layout, ids, base)
    for trace in spec["data"]:
        unshown.drop(trace, layout, ids)
    if not any("%{meta" in text for _, text in strings(spec)):
        layout.pop("meta", None)


def _keys(piece: Any) -> set[str]:
    """The properties that some controls set."""
    found = set()
    for control in piece:
        for choice in (*control.get("buttons", ()), *control.get("steps", ())):
            if choice.get("method") not in ("animate", "relayout", "skip"):
                for change in (*choice.get("args", ())[:1], *choice.get("args2", ())[:1]):
                    found |= {change} if isinstance(change, str) else set(change or ())
    return found


def _columns(trace: Trace) -> dict[str, Any]:
    """A trace's values by their properties. Records that have no parts are compared by these."""
    given: dict[str, Any] = {name: listed(at(trace, name)) for name in PLOTTED}
    given = {name: values for name, values in given.items() if values is not None}
    for number, dimension in enumerate(trace.get("dimensions", ())):
        given[dimension.get("label") or f"column {number}"] = listed(dimension.get("values")) or []
    if np.ndim(grid := np.array(given.get("z", ()), object)) == 2:
        height, width = np.shape(grid)
        across = np.resize(given.get("x", range(width)), width)
        down = np.resize(given.get("y", range(height)), height)
        given = dict(zip("xyz", map(np.ravel, (*np.meshgrid(across, down), grid)), strict=True))
    elif np.ndim(grid) == 3:  # an image's channels
        del given["z"]
    return {name: pd.Series(list(values)) for name, values in given.items()}


def _listing(tables: tuple[Sheet, ...]) -> str:
    """An SVG that says that this is a chart and lists what it plots, as its still picture.

    Plotly draws only in a browser.
    """
    lines = [HEADING, ""]
    for table in tables[: LISTED_ROWS // 2]:
        lines += [name] if (name := ", ".join(filter(None, table[:2]))) else []
        frame = pd.DataFrame(table.rows, columns=table.columns)
        most = max(LISTED_ROWS // len(tables), 2)
        lines += frame.to_string(index=False, max_rows=most, max_colwidth=WIDEST_CELL).split("\n")
    lines += ["…"] if len(tables) > LISTED_ROWS // 2 else []
    width = CHARACTER_WIDTH * max(map(len, lines), default=0) + 16
    height = LINE_HEIGHT * len(lines) + 12
    spaced = (escape(line).replace(" ", "\N{NO-BREAK SPACE}") for line in lines)
    texts = (
        f'<text x="8" y="{18 + LINE_HEIGHT * number}">{line}</text>'
        for number, line in enumerate(spaced)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height}" '
        f'class="listing" '
        f'style="max-width:{width * 1.2:.0f}px;font:12px monospace;fill:var(--ink,#000)">'
        f"{''.join(texts)}</svg>"
    )
