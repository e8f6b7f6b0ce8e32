"""Doing a chart's transforms now, but for those that wait on what its reader does."""

import json
from typing import Any

from onrecord.runtime.converters.vega import engine, expressions, pruning, rows
from onrecord.runtime.converters.vega.engine import Spec

# What an expression can ask of the drawing or of the browser.
OF_THE_VIEW = {
    *("width", "height", "padding", "parent", "item", "event", "now", "containerSize"),
    *("scale", "invert", "domain", "range", "bandwidth", "copy", "geoArea", "geoBounds"),
    *("geoCentroid", "geoScale", "screen", "windowSize"),
}
PROJECTED = ("geojson", "geopoint", "geoshape")
DISCRETE = ("band", "point", "ordinal")
WORKED_OUT = "worked out"  # starts the name of a field that is added here


class _Fixed:
    """The signals and the datasets of a chart that no reader can change."""

    def __init__(self, spec: Spec) -> None:
        signals = [
            signal
            for group in (spec, *engine.marks_in(spec))
            for signal in group.get("signals", ())
        ]
        self.moving = OF_THE_VIEW | {
            signal["name"] for signal in signals if signal.keys() - {"name", "value"}
        }
        self.datasets: set[str] = set()

    def holds(self, piece: Spec) -> bool:
        """Whether a transform or an expression always gives the same."""
        return (
            piece.get("type") not in PROJECTED
            and not expressions.names(piece) & self.moving
            and expressions.datasets(piece) <= self.datasets
        )


def settle(spec: Spec) -> dict[str, pruning.Use]:
    """Give each dataset that is read its own finished rows, and say how each is read."""
    fixed = _Fixed(spec)
    _work_out_encodings(spec, fixed)
    done: list[Spec] = []
    waiting: dict[str, list[Spec]] = {}
    for dataset in spec["data"]:
        name = dataset["name"]
        if "on" in dataset or name.endswith("_store"):  # which holds what the reader has selected
            done.append(dataset)
            continue
        earlier = waiting.get(dataset.get("source", ""), [])
        steps = [engine.without_signal(step) for step in earlier if step["type"] != "geojson"]
        now, waiting[name] = _split([*steps, *dataset.get("transform", ())], fixed)
        done.append(dataset | {"transform": now})
        if not waiting[name]:
            fixed.datasets.add(name)
    constants = [one for one in spec.get("signals", ()) if one["name"] not in fixed.moving]
    finished = {"data": done, "signals": constants}
    spec["data"] = [
        {"name": name, "values": [], "transform": waiting[name]}
        if (name := dataset["name"]) in waiting
        else dataset
        for dataset in spec["data"]
    ]
    _fix_domains([one for one in spec.get("scales", ()) if _has_fixed_domain(one, fixed)], finished)
    uses = pruning.prune(spec)
    _fix_signals(spec, finished)
    found = rows.read(finished, {name: use.shown | use.unshown for name, use in uses.items()})
    for dataset in spec["data"]:
        dataset |= {"values": found[dataset["name"]]} if dataset["name"] in found else {}
    return uses


def _fix_domains(scales: list[Spec], finished: Spec) -> None:
    bare = [{key: scale[key] for key in ("name", "type", "domain")} for scale in scales]
    finished = finished | {"scales": bare}
    domains = [f"domain({json.dumps(scale['name'])})" for scale in scales]
    for scale, domain, values in zip(
        scales, domains, engine.evaluate(finished, domains), strict=True
    ):
        if {} in values:  # dates
            times = (f"{domain}[{at}] && time({domain}[{at}])" for at in range(len(values)))
            (values,) = engine.evaluate(finished, [f"[{', '.join(times)}]"])
        # JSON cannot tell a row that lacks the field from one that has null.
        if None not in values or engine.evaluate(finished, [f"indexof({domain}, null)"]) != [-1]:
            scale["domain"] = values


def _fix_signals(spec: Spec, finished: Spec) -> None:
    """Keep what finished transforms tell the rest of the chart: their bins and their extents."""
    read = expressions.names(spec)
    steps = [step for dataset in finished["data"] for step in dataset.get("transform", ())]
    kinds = {step["signal"]: step["type"] for step in steps if step.get("signal") in read}
    asked = [
        f"[{name}.start, {name}.stop, {name}.step]" if kind == "bin" else name
        for name, kind in kinds.items()
    ]
    for (name, kind), value in zip(kinds.items(), engine.evaluate(finished, asked), strict=True):
        value = dict(zip(("start", "stop", "step"), value, strict=True)) if kind == "bin" else value
        spec["signals"] = [{"name": name, "value": value}, *spec.get("signals", ())]


def _split(steps: list[Spec], fixed: _Fixed) -> tuple[list[Spec], list[Spec]]:
    """Part some transforms into those that can be done now, and those that must wait."""
    now: list[Spec] = []
    later: list[Spec] = []
    for step in steps:
        if fixed.holds(engine.without_signal(step)) and all(
            _may_pass(step, other) for other in later
        ):
            now.append(step)
        else:
            later.append(step)
            fixed.moving |= {step["signal"]} if "signal" in step else set()
    return now, later


def _may_pass(step: Spec, waiting: Spec) -> bool:
    """Whether a transform gives the same if it is done before one that stands ahead of it."""
    by_row = ("filter", "formula", "timeunit")
    if step["type"] not in (*by_row, "lookup") or waiting["type"] not in (*by_row, "geopoint"):
        return False
    return not any(
        path[:1] in ((), *((name,) for name in _written(writer)))
        for reader, writer in ((step, waiting), (waiting, step))
        for path in expressions.fields(reader)
        if _written(writer)
    )


def _written(step: Spec) -> list[str]:
    written = step.get("as") or step.get("values") or []
    return [written] if isinstance(written, str) else list(written)


def _has_fixed_domain(scale: Spec, fixed: _Fixed) -> bool:
    """Whether a scale lists categories, whose order may come from a field that is not shown."""
    domain = {"domain": scale.get("domain")}
    return (
        scale.get("type") in DISCRETE and bool(expressions.datasets(domain)) and fixed.holds(domain)
    )


def _work_out_encodings(spec: Spec, fixed: _Fixed) -> None:
    """Make a field of each condition and each image's address, in place of the fields it reads."""
    datasets = {dataset["name"]: dataset for dataset in spec["data"]}
    origins, count = engine.origins(spec), 0
    for mark in engine.marks_in(spec):
        origin = origins.get(mark.get("from", {}).get("data"))
        if origin is None or mark["type"] == "group":
            continue
        for channel, rules in mark.get("encode", {}).get("update", {}).items():
            rule: Any
            for rule in rules if isinstance(rules, list) else [rules]:
                is_shown = channel in ("tooltip", "description")
                for key in ("test",) if is_shown else ("test", "signal"):
                    piece = {"expr": rule.get(key, "")}
                    is_needed = key == "test" or channel not in ("text", "x", "y", "x2", "y2")
                    if is_needed and expressions.fields(piece) and fixed.holds(piece):
                        name = f"{WORKED_OUT} {(count := count + 1)}"
                        reading = f"!!({rule[key]})" if key == "test" else rule[key]
                        step = {"type": "formula", "expr": reading, "as": name}
                        datasets[origin].setdefault("transform", []).append(step)
                        rule[key] = f'datum["{name}"]'
