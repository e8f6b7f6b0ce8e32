"""An Altair chart: what the browser draws, a still picture, and what it plots."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from onrecord.results.model import FigureResult
from onrecord.runtime.converters import altair_parts
from onrecord.runtime.converters.chart_data import ELSEWHERE, Plotted, strings, to_figure, to_plot
from onrecord.support import svg

TITLES = ("title-text", "title-subtitle", "axis-title", "legend-title")


def convert(chart: Any) -> FigureResult:
    """Convert an Altair chart to a figure, with only the fields of its data that it uses."""
    try:
        import vl_convert
    except ImportError:
        cause = "An Altair chart needs vl-convert-python. Pin it in requirements.txt."
        raise ImportError(cause) from None
    spec = _with_used_fields(chart.to_dict())
    if any(name == "url" for name, _ in strings(spec | {"datasets": {}})):
        raise ValueError(ELSEWHERE.format("data or images"))
    spec.setdefault("config", {}).setdefault("mark", {}).setdefault("tooltip", True)
    if _can_zoom(spec):
        spec["params"] = [{"name": "zoom", "select": "interval", "bind": "scales"}]
    words, plotted = list[str](), []
    for mark in _marks(vl_convert.vegalite_to_scenegraph(spec)["scenegraph"]):
        if mark["role"] in TITLES:
            words += [str(item.get("text", "")) for item in mark["items"]]
        elif mark["role"] == "mark":
            plotted.append(Plotted("", _described(mark["items"])))
    still = vl_convert.vegalite_to_svg(spec)
    width = svg.width(still)
    style = f'<svg style="max-width:{width * 1.3:.0f}px;min-width:{width * 0.8:.0f}px" '
    plot = to_plot(words, plotted, altair_parts.of(spec, words))
    return to_figure(still.replace("<svg ", style, 1), plot, "vega", spec)


def _can_zoom(spec: dict[str, Any]) -> bool:
    """Whether to add zooming: for one layer on two continuous axes, with no interaction yet."""
    channels = [spec.get("encoding", {}).get(side, {}) for side in "xy"]
    is_continuous = all(channel.get("type") in ("quantitative", "temporal") for channel in channels)
    is_summed = any("bin" in channel or "aggregate" in channel for channel in channels)
    return "mark" in spec and "params" not in spec and is_continuous and not is_summed


def _with_used_fields(spec: dict[str, Any]) -> dict[str, Any]:
    """A chart's specification without the fields of its data that it does not use.

    Altair embeds the whole DataFrame, under a name that is a hash of it.
    """
    datasets = spec.pop("datasets", {})
    settings = {
        text.replace("\\", "")
        for name, text in strings(spec)
        if name not in ("title", "description")
    }
    shows_all = ("content", "data") in strings(spec)

    def is_used(field: str) -> bool:
        name = re.escape(field)
        pattern = rf"^{name}($|[.[])|datum(\.{name}\b|\[.{name}.\])"
        return shows_all or any(re.search(pattern, setting) for setting in settings)

    text, kept = json.dumps(spec), {}
    for number, (name, rows) in enumerate(datasets.items()):
        if isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
            used = set(filter(is_used, {field for row in rows for field in row}))
            rows = [{field: value for field, value in row.items() if field in used} for row in rows]
        text = text.replace(json.dumps(name), f'"data-{number}"')
        kept[f"data-{number}"] = rows
    return dict(json.loads(text), datasets=kept)


def _marks(scene: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "marktype" in scene and "role" in scene:
        yield scene
    for child in scene.get("items", ()):
        yield from _marks(child)


def _described(items: list[dict[str, Any]]) -> dict[str, Any]:
    """The values that some marks stand for, by column, for the chart's CSV.

    Vega describes each mark, after any aggregating, as "x: 1; y: 2".
    """
    rows = []
    for item in items:
        if description := item.get("description"):
            fields = (part.rpartition(": ") for part in description.split("; "))
            rows.append({name: value for name, _, value in fields})
        else:
            rows.append({side: item.get(side, 0) for side in "xy"})
    return {name: _unformatted(column) for name, column in pd.DataFrame(rows).items()}


def _unformatted(column: pd.Series) -> pd.Series:
    bare = column.astype(str).str.replace(r"(?<=\d),(?=\d{3})|%$", "", regex=True)
    return bare.str.replace("−", "-")
