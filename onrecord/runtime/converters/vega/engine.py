"""Running Vega itself, so that a transform gives here just what it would in a browser."""

from collections.abc import Iterator
from typing import Any

Spec = dict[str, Any]


def scene(spec: Spec) -> Spec:
    """All that a chart draws at first."""
    import vl_convert

    drawn: Spec = vl_convert.vega_to_scenegraph(spec, allowed_base_urls=[])["scenegraph"]
    return drawn


def drawn_marks(drawn: Spec, group: Spec | None = None) -> Iterator[tuple[Spec, Spec]]:
    """Each set of marks in a scene, with the group that holds it."""
    if "marktype" in drawn and "role" in drawn:
        yield drawn, group or {}
    for child in drawn.get("items", ()):
        yield from drawn_marks(child, group if "marktype" in drawn else drawn)


def evaluate(spec: Spec, expressions: list[str]) -> list[Any]:
    """The value of each expression, among a chart's data, signals and scales.

    No mark is drawn. An object or a date comes back as an empty object.
    """
    if not expressions:
        return []
    holders = [
        {"type": "rect", "encode": {"update": {"name": {"signal": f"[{expression}]"}}}}
        for expression in expressions
    ]
    wanted = ("data", "signals", "scales", "projections", "width", "height")
    probe = {key: spec[key] for key in wanted if key in spec} | {"marks": holders}
    marks = [mark for mark, _ in drawn_marks(scene(probe)) if mark["marktype"] == "rect"]
    items = [item for mark in marks for item in mark["items"] if "name" in item]
    if len(items) < len(expressions):
        raise ValueError("Vega cannot draw the chart. Check its transforms and its expressions.")
    return [item["name"][0] for item in items]


def without_signal(step: Spec) -> Spec:
    """A transform without the signal that it sets, which only one copy of it may do."""
    return {key: value for key, value in step.items() if key != "signal"}


def marks_in(group: Spec) -> Iterator[Spec]:
    """Each mark of a specification, with those inside its groups."""
    for mark in group.get("marks", ()):
        yield mark
        yield from marks_in(mark)


def origins(spec: Spec) -> dict[str, str]:
    """For each name that a mark can draw from, the chart's own dataset that gives its rows."""
    found = {dataset["name"]: dataset["name"] for dataset in spec.get("data", ())}
    for mark in marks_in(spec):
        source = mark.get("from", {})
        steps = [(source.get("facet", {}).get("name"), source.get("facet", {}).get("data"))]
        steps += [(inner["name"], inner.get("source")) for inner in mark.get("data", ())]
        for name, parent in (*steps, (mark.get("name"), source.get("data"))):
            if name and parent in found:
                found[name] = found[parent]
    return found
