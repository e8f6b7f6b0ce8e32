"""An Altair chart: what the browser draws, a still picture, and what it plots."""

import copy
import json
import re
from typing import Any

import pandas as pd

from onrecord.results.model import FigureResult
from onrecord.runtime.converters import altair_parts, altair_unlabelled
from onrecord.runtime.converters.chart_data import (
    HiddenRowsError,
    Plotted,
    strings,
    to_figure,
    to_plot,
)
from onrecord.runtime.converters.vega import (
    engine,
    expressions,
    facets,
    hidden_rows,
    other_hosts,
    settling,
    sheets,
    still,
    times,
)
from onrecord.runtime.converters.vega.engine import Spec

TITLES = ("title-text", "title-subtitle", "axis-title", "legend-title")
CONTAINER = {"width": 480, "height": 300}  # the still picture of a chart that fills its container
BY_CHANCE = {"sample", "ci0", "ci1", "random", "sampleNormal", "sampleLogNormal", "sampleUniform"}


def convert(chart: Any, is_public: bool = False) -> FigureResult:
    """Convert an Altair chart to a figure."""
    import altair

    # The limit is on what is published, which may be a few totals of very many rows.
    with altair.data_transformers.enable("default", max_rows=None):
        return from_json(chart.to_dict(), is_public)


def from_json(spec: Spec, is_public: bool = False) -> FigureResult:
    """Convert a Vega-Lite specification to a figure that holds only what its reader can see.

    If it `is_public`, what cannot be left out is published, and does not stop it.
    """
    spec = copy.deepcopy(spec)
    is_cropped = '"clip": true' in json.dumps(spec | {"datasets": {}})
    is_cropped &= ("bind", "scales") not in strings(spec)
    spec.setdefault("config", {}).setdefault("mark", {}).setdefault("tooltip", True)
    if _can_zoom(spec):
        spec["params"] = [{"name": "zoom", "select": "interval", "bind": "scales"}]
    numbered = copy.deepcopy(spec)
    if not is_public:
        altair_unlabelled.number(numbered)
    whole = _compiled(numbered)
    published = copy.deepcopy(whole)
    facets.hoist(published)
    uses = settling.settle(published)
    other_hosts.check_images(published)
    if not is_public:
        hidden_rows.check(published, uses)
    picture = still.of(published)
    fields = {step for use in uses.values() for path in use.shown for step in path}
    spec = _with_used_fields(spec, fields)
    if not _has_chance(whole) and not still.is_same(picture, as_given := still.of(whole)):
        if not is_public:
            cause = "The chart's transforms cannot be done before it is published"
            raise HiddenRowsError(cause, "Do them in pandas, and chart the result")
        published, picture = _compiled(spec), as_given
    drawn = engine.scene(published)
    if is_cropped and not is_public:
        hidden_rows.check_cropping(drawn)
    words, plotted, count = list[str](), [], 0
    for mark, _ in engine.drawn_marks(drawn):
        if mark["role"] in TITLES:
            words += [str(item.get("text", "")) for item in mark["items"]]
        elif mark["role"] == "mark":
            plotted.append(Plotted("", _described(mark["items"])))
            count += len(mark["items"])
    parts = altair_parts.of(spec, words, count)
    plot = to_plot(words, plotted, parts, sheets.of(published))
    return to_figure(picture, plot, "vega", published)


def _compiled(spec: Spec) -> Spec:
    """The Vega for a chart. `usermeta` tells charts.js whether it is to fill the page's width."""
    try:
        import vl_convert
    except ImportError:
        cause = "An Altair chart needs vl-convert-python. Pin it in requirements.txt."
        raise ImportError(cause) from None
    fills = spec.get("width") == "container"
    sized: Spec = copy.deepcopy(spec | {"datasets": {}})
    for view in expressions.objects(sized):
        view |= {side: size for side, size in CONTAINER.items() if view.get(side) == "container"}
    if fills:
        sized["autosize"] = {"type": "fit-x", "contains": "padding"}
    made: Spec = vl_convert.vegalite_to_vega(sized | {"datasets": spec.get("datasets", {})})
    made |= {"usermeta": {"fills": fills}, "data": made.get("data", [])}
    other_hosts.check_data(made)
    times.use_utc(made)
    return made


def _has_chance(spec: Spec) -> bool:
    """Whether a chart draws lots, so that no two drawings of it are the same."""
    steps = [
        piece for piece in expressions.objects(spec) if piece.keys() & {"type", "signal", "test"}
    ]
    kinds = {text for key, text in strings(steps) if key in ("type", "ops")}
    return bool(BY_CHANCE & (kinds | expressions.names(steps)))


def _can_zoom(spec: dict[str, Any]) -> bool:
    """Whether to add zooming: for one layer on two continuous axes, with no interaction yet."""
    channels = [spec.get("encoding", {}).get(side, {}) for side in "xy"]
    is_continuous = all(channel.get("type") in ("quantitative", "temporal") for channel in channels)
    is_summed = any("bin" in channel or "aggregate" in channel for channel in channels)
    return "mark" in spec and "params" not in spec and is_continuous and not is_summed


def _with_used_fields(spec: dict[str, Any], drawn: set[str]) -> dict[str, Any]:
    """A chart's specification with only the fields that it names, or that are `drawn`.

    Altair embeds the whole DataFrame, under a name that is a hash of it.
    """
    spec = dict(spec)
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
        return (
            shows_all or field in drawn or any(re.search(pattern, setting) for setting in settings)
        )

    text, kept = json.dumps(spec), {}
    for number, (name, rows) in enumerate(datasets.items()):
        if isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
            used = set(filter(is_used, {field for row in rows for field in row}))
            rows = [{field: value for field, value in row.items() if field in used} for row in rows]
        text = text.replace(json.dumps(name), f'"data-{number}"')
        kept[f"data-{number}"] = rows
    return dict(json.loads(text), datasets=kept)


def _described(items: list[dict[str, Any]]) -> dict[str, Any]:
    """The values that some marks stand for, by column, or else where they are.

    Vega describes each mark, after any aggregating, as "x: 1; y: 2". Records that have no parts
    are compared by this.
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
