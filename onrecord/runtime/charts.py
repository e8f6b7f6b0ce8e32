"""Altair's and Plotly's charts: what the browser draws, a still picture, and what they plot."""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from onrecord.results.model import Figure
from onrecord.results.plot import Axis, Layer, Plot
from onrecord.support import limits

ELSEWHERE = "The chart would load {} from another host. Give it a DataFrame, or use matplotlib."
TITLES = ("title-text", "title-subtitle", "axis-title", "legend-title")
PLOTTED: tuple[str, ...] = (
    "x",
    "y",
    "z",
    "labels",
    "values",
    "r",
    "theta",
    "open",
    "high",
    "low",
    "close",
)
PLOTTED += ("error_x.array", "error_y.array", "error_x.arrayminus", "error_y.arrayminus")
PLOTTED += ("marker.color", "marker.size", "link.value", "text")
LISTED_ROWS = 24
Columns = dict[str, Any]


def from_altair(chart: Any) -> Figure:
    """With only the fields that it uses."""
    try:
        import vl_convert
    except ImportError:
        cause = "An Altair chart needs vl-convert-python. Pin it in requirements.txt."
        raise ImportError(cause) from None
    spec = _with_used_fields(chart.to_dict())
    if any(name == "url" for name, _ in _strings(spec | {"datasets": {}})):
        raise ValueError(ELSEWHERE.format("data or images"))
    spec.setdefault("config", {}).setdefault("mark", {}).setdefault("tooltip", True)
    scales = [spec.get("encoding", {}).get(each, {}) for each in "xy"]
    if (
        "params" not in spec
        and "mark" in spec
        and all(
            e.get("type") in ("quantitative", "temporal") and not {"bin", "aggregate"} & {*e}
            for e in scales
        )
    ):
        spec["params"] = [{"name": "zoom", "select": "interval", "bind": "scales"}]
    marks = list(_scene(vl_convert.vegalite_to_scenegraph(spec)["scenegraph"]))
    texts = (e.get("text", "") for each in marks if each["role"] in TITLES for e in each["items"])
    plotted = [("", _described(each["items"])) for each in marks if each["role"] == "mark"]
    svg = vl_convert.vegalite_to_svg(spec)
    width = float(svg.partition('viewBox="')[2].split()[2])
    style = f'<svg style="max-width:{width * 1.3:.0f}px;min-width:{width * 0.8:.0f}px" '
    return _figure(svg.replace("<svg ", style, 1), list(map(str, texts)), plotted, "vega", spec)


def _strings(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each string in some JSON, with the name of its field."""
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else ((name, each) for each in value)
        yield from (found for key, each in pairs for found in _strings(each, key))
    elif isinstance(value, str):
        yield name, value


def _with_used_fields(spec: dict[str, Any]) -> dict[str, Any]:
    """Altair embeds the whole DataFrame, under a name that is a hash of it."""
    datasets = spec.pop("datasets", {})
    strings = {
        e.replace("\\", "") for name, e in _strings(spec) if name not in ("title", "description")
    }
    shows_all = ("content", "data") in _strings(spec)

    def is_used(field: str) -> bool:
        pattern = (
            rf"^{re.escape(field)}($|[.[])|datum(\.{re.escape(field)}\b|\[.{re.escape(field)}.\])"
        )
        return shows_all or any(re.search(pattern, each) for each in strings)

    text, kept = json.dumps(spec), {}
    for number, (name, rows) in enumerate(datasets.items()):
        if isinstance(rows, list) and all(isinstance(each, dict) for each in rows):
            used = set(filter(is_used, {field for row in rows for field in row}))
            rows = [{field: each for field, each in row.items() if field in used} for row in rows]
        text, kept[f"data-{number}"] = text.replace(json.dumps(name), f'"data-{number}"'), rows
    return dict(json.loads(text), datasets=kept)


def _scene(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from [node] if "marktype" in node and "role" in node else []
    yield from (found for each in node.get("items", ()) for found in _scene(each))


def _described(items: list[dict[str, Any]]) -> Columns:
    """Vega says what each mark stands for, after any aggregating, as "x: 1; y: 2"."""
    rows = [
        dict(part.rpartition(": ")[::2] for part in each["description"].split("; "))
        if each.get("description")
        else {side: each.get(side, 0) for side in "xy"}
        for each in items
    ]
    return {
        name: column.astype(str)
        .str.replace(r"(?<=\d),(?=\d{3})|%$", "", regex=True)
        .str.replace("−", "-")
        for name, column in pd.DataFrame(rows).items()
    }


def from_plotly(chart: Any) -> Figure:
    """With a list of its values for a still picture."""
    spec = json.loads(chart.to_json())
    plotted = []
    for trace, written in zip(chart.data, spec["data"], strict=True):
        if re.search(
            "geo|map$|mapbox|choropleth", trace.type.replace("heatmap", "").replace("treemap", "")
        ):
            raise ValueError(ELSEWHERE.format("its map"))
        if not any("customdata" in each for _, each in _strings(written)):
            written.pop("customdata", None)
        given = {
            n: trace[n] for n in PLOTTED if n in trace and isinstance(trace[n], tuple | np.ndarray)
        }
        given |= {
            e.label or f"column {n}": e.values
            for n, e in enumerate(getattr(trace, "dimensions", ()))
        }
        if np.ndim(grid := given.get("z", ())) == 2:
            across, down = (
                given.get(n, range(size))
                for n, size in zip("xy", np.shape(grid)[::-1], strict=True)
            )
            places = np.meshgrid(
                *(
                    np.ravel(e)[:size]
                    for e, size in zip((across, down), np.shape(grid)[::-1], strict=True)
                )
            )
            given = dict(zip("xyz", map(np.ravel, (*places, grid)), strict=True))
        plotted.append((trace.name or "", {n: pd.Series(list(e)) for n, e in given.items()}))
    if any(name == "source" and "//" in each[:9] for name, each in _strings(spec["layout"])):
        raise ValueError(ELSEWHERE.format("an image"))
    titles = [each for name, each in _strings(spec["layout"] | {"template": {}}) if name == "text"]
    return _figure(_listing(plotted), titles, plotted, "plotly", spec)


def _listing(plotted: list[tuple[str, Columns]]) -> str:
    """Plotly draws only in a browser, so its still picture is a list of what it plots."""
    lines = []
    for name, columns in plotted:
        most = max(LISTED_ROWS // len(plotted), 2)
        lines += [name] * bool(name) + pd.DataFrame(columns).to_string(
            index=False, max_rows=most
        ).split("\n")
    width, height = 7.3 * max(map(len, lines), default=0) + 16, 16 * len(lines) + 12
    texts = (
        f'<text x="8" y="{18 + 16 * n}">{escape(e).replace(" ", chr(160))}</text>'
        for n, e in enumerate(lines)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height}" '
        f'style="max-width:{width * 1.2:.0f}px;font:12px monospace;fill:var(--ink,#000)">'
        f"{''.join(texts)}</svg>"
    )


def _figure(
    svg: str, words: list[str], plotted: list[tuple[str, Columns]], library: str, spec: Any
) -> Figure:
    layers = tuple(_layer(name, columns) for name, columns in plotted if columns)
    made = Figure(svg, Plot(tuple(words), layers).encode(), library, json.dumps(spec))
    if len(made.svg) + len(made.spec) > limits.FIGURE_BYTES:
        raise ValueError(
            f"The chart is over the limit of {limits.FIGURE_BYTES / 1e6:.0f} MB. Draw less."
        )
    return made


def _layer(name: str, columns: Columns) -> Layer:
    frame = pd.DataFrame(columns).dropna()
    if len(columns) == 1:  # as of a histogram, where it matters how many there are of each
        frame = frame.sort_values(list(columns)).assign(rank=range(len(frame)))
    axes, places = [], []
    for title, column in frame.items():
        numbers = pd.to_numeric(
            column if column.dtype.kind in "iuf" else column.astype(str), errors="coerce"
        )
        if len(column) and np.isfinite(numbers).all():
            low, high = float(numbers.min()), float(numbers.max())
            axis = Axis(low, high if high > low else low + (abs(low) or 1), str(title))
            axis = axis._replace(
                low=round(axis.low, axis.digits), high=round(axis.high, axis.digits)
            )
        else:
            numbers, labels = pd.factorize(column.astype(str), sort=True)
            axis = Axis(
                0, 1, str(title), categories=tuple((float(n), e) for n, e in enumerate(labels))
            )
        axes.append(axis)
        places.append(np.round(np.asarray(numbers, float), axis.digits).tolist())
    return Layer("", name, "marks", tuple(axes), tuple(sorted(set(zip(*places, strict=True)))))
