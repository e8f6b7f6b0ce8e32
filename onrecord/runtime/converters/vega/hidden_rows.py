"""Finding what a chart would still publish, after all is cut that can be, and yet not show."""

import json
import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from onrecord.runtime.converters.chart_data import HiddenRowsError
from onrecord.runtime.converters.vega import engine, expressions
from onrecord.runtime.converters.vega.engine import Spec
from onrecord.runtime.converters.vega.pruning import Use

SUMMARIES = ("aggregate", "regression", "loess", "kde", "density", "quantile", "pivot", "sample")
MOST_SETTINGS = 120  # of a chart's controls, that are tried
ROW = "row number"
EDGE = re.compile(r"(_offsetted_rect)?_(start|end)$")  # of a bin or a period that is shown


def check(spec: Spec, uses: dict[str, Use]) -> None:
    """Stop unless a reader can bring each row and each field of a pruned chart into view."""
    groups = [spec, *engine.marks_in(spec)]
    signals = [signal for group in groups for signal in group.get("signals", ())]
    datasets = [dataset for dataset in spec["data"] if dataset["name"] in uses]
    for dataset in datasets:
        use = uses[dataset["name"]]
        if step := next((step for step in use.steps if step["type"] in SUMMARIES), None):
            raise HiddenRowsError(
                f"The chart's {step['type']} has to be done in the browser",
                "Work out each total in pandas, and chart those",
            )
    for dataset in datasets:
        use = uses[dataset["name"]]
        for name in sorted({path[0] for path in use.unshown - use.shown if path}):
            if () not in use.shown and not _is_seen(name, dataset, datasets, uses, signals):
                raise HiddenRowsError(
                    f"The chart sorts, selects or works with '{name}' but does not show it",
                    "Add it to the tooltip, or do that step in pandas",
                )
        _check_choices(dataset, signals)
        _check_filters(spec, dataset)


def check_cropping(drawn: Spec) -> None:
    """Stop if marks are clipped away whole. A line's point shows in the step to its neighbour."""
    for mark, group in engine.drawn_marks(drawn):
        if mark["role"] != "mark" or not (mark.get("clip") or group.get("clip")):
            continue
        if not (group.get("width") and group.get("height")) or mark["marktype"] in ("shape", "arc"):
            continue
        sides = [_sides_beyond(item, group) for item in mark["items"]]
        reach = mark["marktype"] in ("line", "area", "trail")
        for at in range(len(sides)):
            if set.intersection(*sides[max(at - reach, 0) : at + reach + 1]):
                raise HiddenRowsError(
                    "The chart clips some of its marks out of view", "Filter the DataFrame first"
                )


def _sides_beyond(item: Spec, group: Spec) -> set[str]:
    sides = set()
    for side, size in (("x", "width"), ("y", "height")):
        start = item.get(side) or 0
        ends = start, item.get(f"{side}2") or start + (item.get(size) or 0)
        if max(ends) < -1 or min(ends) > group[size] + 1:
            sides.add(f"{side} {max(ends) < -1}")
    return sides


def _values(dataset: Spec, name: str) -> set[str]:
    return {json.dumps(row[name]) for row in dataset["values"] if row.get(name) is not None}


def _is_seen(
    name: str, dataset: Spec, datasets: list[Spec], uses: dict[str, Use], signals: list[Spec]
) -> bool:
    """Whether a field's values are all on show elsewhere, or are a control's choices."""
    if name == "_vgsid_" or any(field == name for field, _, _ in _controls(signals)):
        return True
    if (start := EDGE.sub("", name)) != name and any(
        EDGE.sub("", path[0]) == start for path in uses[dataset["name"]].shown if path
    ):
        return True
    showing = (other for other in datasets if (name,) in uses[other["name"]].shown)
    return not _values(dataset, name).difference(*(_values(other, name) for other in showing))


def _controls(signals: list[Spec]) -> Iterator[tuple[str, str, Spec]]:
    """Each field that a control selects by, with its selection's store and the control."""
    by_name = {signal["name"]: signal for signal in signals}
    for name, signal in by_name.items():
        if name.endswith("_tuple_fields"):
            selection = name.removesuffix("_tuple_fields")
            for field in signal.get("value", ()):
                plain = "".join(one if one.isalnum() else "_" for one in field["field"])
                if control := by_name.get(f"{selection}_{plain}", {}).get("bind"):
                    yield expressions.path_of(field["field"])[0], f"{selection}_store", control


def _check_choices(dataset: Spec, signals: list[Spec]) -> None:
    """Stop if a list or a slider that filters the rows leaves some of them out."""
    filters = [step for step in dataset["transform"] if step["type"] == "filter"]
    for name, store, control in _controls(signals):
        if store not in expressions.datasets(filters) or None in control.get("options", ()):
            continue
        values = [row[name] for row in dataset["values"] if name in row]
        if "options" in control:
            is_whole = all(value in control["options"] for value in values)
        else:
            low, high = control.get("min", float("-inf")), control.get("max", float("inf"))
            numbers = (value for value in values if isinstance(value, int | float))
            is_whole = all(low <= number <= high for number in numbers)
        if not is_whole:
            raise HiddenRowsError(
                f"The chart's control for '{name}' does not offer all its values",
                "Filter the DataFrame first",
            )


def _check_filters(spec: Spec, dataset: Spec) -> None:
    """Stop unless each row gets through the filters under some setting of the controls."""

    def is_own(step: Spec) -> bool:
        """Whether a filter is the author's test of fields, and no selection or test of validity."""
        is_validity = step.get("expr", "").startswith(("isValid(datum[", "(isDate(datum["))
        return bool(expressions.fields(step)) and not (is_validity and "isFinite" in step["expr"])

    steps = [step for step in dataset["transform"] if step["type"] != "filter" or is_own(step)]
    if not any(step["type"] == "filter" for step in steps):
        return
    rows = [row | {ROW: number} for number, row in enumerate(dataset["values"])]
    steps = list(map(engine.without_signal, steps))
    data = [*spec["data"], {"name": ROW, "values": rows, "transform": steps}]
    read, unseen = expressions.names(steps), set(range(len(rows)))
    controls = [one for one in spec["signals"] if "bind" in one and one["name"] in read]
    for setting in islice(product(*map(_settings, controls)), MOST_SETTINGS):
        chosen = {one["name"]: value for one, value in zip(controls, setting, strict=True)}
        signals = [
            {"name": name, "value": chosen[name]} if (name := signal["name"]) in chosen else signal
            for signal in spec["signals"]
        ]
        asked = f"pluck(data('{ROW}'), '{ROW}')"
        unseen -= set(engine.evaluate(spec | {"data": data, "signals": signals}, [asked])[0])
        if not unseen:
            return
    raise HiddenRowsError(
        "The chart's filter leaves out rows that none of its controls brings back",
        "Filter the DataFrame first",
    )


def _settings(signal: Spec) -> list[Any]:
    """What a control can be set to, with the settings likeliest to show all first."""
    control = signal["bind"]
    if "options" in control:
        return [*control["options"], signal.get("value")]
    if control.get("input") == "checkbox":
        return [True, False]
    if control.get("input") != "range":
        return ["", signal.get("value")]
    low, high = control.get("min", 0), control.get("max", 100)
    step = control.get("step") or (high - low) / 100 or 1
    count = min(int((high - low) / step), MOST_SETTINGS)
    return [low, high, signal.get("value"), *(low + step * turn for turn in range(1, count))]
