"""The parts of a Plotly chart, from the specification that the reader's browser gets."""

import json
import pkgutil
import re
from functools import cache
from typing import Any

from onrecord.results.plot import Part
from onrecord.runtime.converters import specification
from onrecord.runtime.converters.fingerprint import short_hash

LAYOUT_STYLE = re.compile(
    r"""width | height | autosize | margin\.\w+ | (paper|plot)_bgcolor | bar(group)?gap
    | ((title|legend|legend\.title|[xy]axis\d*\.title)\.)?font\.\w+
    | (title|legend)\.([xy](anchor)? | orientation | bgcolor | border\w+ | tracegroupgap)
    | [xy]axis\d*\.(
        showgrid | grid\w+ | zeroline\w* | showline | line\w+ | mirror | automargin
        | ticks | nticks | dtick | tick(len|width|color|angle|font\.\w+))""",
    re.VERBOSE,
)
LOOKS = {
    "marker.color": "colour",
    "line.color": "colour",
    "fillcolor": "colour",
    "opacity": "alpha",
    "marker.opacity": "alpha",
    "marker.size": "size",
    "marker.symbol": "marker",
    "marker.line.color": "edge",
    "line.dash": "dash",
    "line.width": "width",
    "marker.line.width": "width",
    "textfont.size": "font size",
}
POINTS = ("scatter", "scattergl", "bar")
TEMPLATES = ("plotly", "plotly_white", "plotly_dark", "simple_white", "ggplot2", "seaborn", "none")


def of(spec: dict[str, Any], counts: list[int]) -> tuple[Part, ...]:
    """A chart's parts. `counts` has how many points each of its traces has."""
    layout = dict(spec["layout"])
    # An author's own template may hold anything, such as annotations.
    if any(layout.get("template") == _template(name) for name in TEMPLATES):
        layout.pop("template", None)
    layout = specification.without(layout, LAYOUT_STYLE)
    has_logs = '"log"' in json.dumps(layout)
    parts = []
    for trace, count in zip(json.loads(json.dumps(spec["data"])), counts, strict=True):
        trace.pop("uid", None)  # which is random in a FigureWidget
        looks, kind = specification.take_looks(trace, LOOKS), trace.get("type", "scatter")
        is_listed = trace.get("showlegend", True) and layout.get("showlegend", True)
        parts.append(
            specification.fingerprint(trace, has_logs).part(
                "",
                kind,
                looks,
                is_one_mark=count == 1,
                named=short_hash(str(trace["name"])) if is_listed and trace.get("name") else "",
                points=count if kind in POINTS else 0,
            )
        )
    if title := layout.pop("title", None):
        words = (str(title["text"]),) if "text" in title else ()
        parts.append(specification.fingerprint(title, False).part("", "title", words=words))
    # One more trace can restack or regroup the others, so their number is not a mere addition.
    rest = spec | {"layout": layout, "data": len(spec["data"])}
    return (*parts, specification.fingerprint(rest, has_logs).part("", "specification"))


@cache
def _template(name: str) -> Any:
    """A template as Plotly ships it, whatever a script has done to `plotly.io.templates`."""
    if name == "none":
        return {"data": {"scatter": [{"type": "scatter"}]}}
    return json.loads(pkgutil.get_data("plotly", f"package_data/templates/{name}.json") or "{}")
