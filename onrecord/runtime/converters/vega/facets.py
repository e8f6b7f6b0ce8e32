"""Moving the transforms that each panel would do to the chart's own data, to be done first."""

import json

from onrecord.runtime.converters.vega import engine, expressions
from onrecord.runtime.converters.vega.engine import Spec

GROUPED = (
    *("aggregate", "joinaggregate", "window", "stack", "impute", "pivot"),
    *("regression", "loess", "kde", "quantile"),
)
BY_ROW = ("filter", "formula", "bin", "timeunit", "fold", "flatten", "lookup", "identifier")


def hoist(spec: Spec) -> None:
    """Work out the data of all a chart's panels at once, and have each panel pick its rows."""
    for group in engine.marks_in(spec):
        _rename_datasets(group)
    for group in engine.marks_in(spec):
        facet = group.get("from", {}).get("facet")
        known = {dataset["name"] for dataset in spec["data"]}
        if facet and facet["data"] in known and group.get("data"):
            _hoist(spec, group, facet)


def _rename_datasets(group: Spec) -> None:
    """Set the names of a group's datasets apart from the chart's own, which they may repeat."""
    own = {inner["name"]: f"{group['name']} {inner['name']}" for inner in group.get("data", ())}
    inside = [group.get(key) for key in ("data", "marks", "scales")] if own else []
    for piece in expressions.objects(inside):
        for key in ("data", "source"):
            if isinstance(piece.get(key), str):
                piece[key] = own.get(piece[key], piece[key])
    for inner in group.get("data", ()):
        inner["name"] = own[inner["name"]]


def keys_of(facet: Spec) -> list[str]:
    """The fields that part a chart's rows into panels or lines."""
    keys = facet.get("groupby", [])
    return [keys] if isinstance(keys, str) else list(keys)


def _hoist(spec: Spec, group: Spec, facet: Spec) -> None:
    keys, moved = keys_of(facet), {facet["name"]: facet["data"]}
    names = (json.dumps(".".join(expressions.path_of(key))) for key in keys)
    # A panel's key is compared as text, as Vega does in making the panels.
    is_here = " && ".join(f"'' + datum[{name}] === '' + parent[{name}]" for name in names)
    for inner in group["data"]:
        steps = inner.get("transform", [])
        if inner.get("source") not in moved or any(
            step["type"] not in (*GROUPED, *BY_ROW) for step in steps
        ):
            continue
        steps = [
            step | {"groupby": list(dict.fromkeys([*step.get("groupby", ()), *keys]))}
            if step["type"] in GROUPED
            else step
            for step in steps
        ]
        name = moved[inner["name"]] = f"{inner['name']} of all"
        spec["data"].append({"name": name, "source": moved[inner["source"]], "transform": steps})
        inner |= {"source": name, "transform": [{"type": "filter", "expr": is_here or "true"}]}
    if facet["name"] not in expressions.datasets({**group, "from": {}}):
        _list_panels(spec, group, facet)


def _list_panels(spec: Spec, group: Spec, facet: Spec) -> None:
    """Make the panels from one row for each, now that they draw nothing from the rows."""
    summary = facet.get("aggregate", {})
    totals = {key: summary[key] for key in ("fields", "ops", "as") if key in summary}
    if totals:
        pairs = zip(totals["ops"], totals["fields"], strict=True)
        totals.setdefault("as", [f"{operation}_{field}" for operation, field in pairs])
        summary |= {"fields": totals["as"], "ops": ["max"] * len(totals["as"]), "as": totals["as"]}
    step = {"type": "aggregate", "groupby": keys_of(facet), **totals}
    name = f"{group['name']}_panels"
    spec["data"].append({"name": name, "source": facet["data"], "transform": [step]})
    facet["data"] = name
