"""Boxes and pies with their figures worked out, and the refusal of other summaries of rows."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from onrecord.runtime.converters.chart_data import HiddenRowsError
from onrecord.runtime.converters.plotly_traces.arrays import Trace, at, is_number, listed

UNSOLVED = {
    "violin": "Draw a box, or show every row with points='all'",
    "histogram2d": "Count with numpy.histogram2d, and draw a heatmap",
    "histogram2dcontour": "Count with numpy.histogram2d, and draw a contour",
}
PIES = ("pie", "funnelarea")
OF_EACH_POINT = ("text", "hovertext", "customdata")


def hides_rows(trace: Trace) -> bool:
    """Whether a trace draws a summary of rows that it does not draw."""
    kind, has_rows = trace.get("type"), "x" in trace or "y" in trace
    if kind in PIES:
        labels = list(map(str, listed(trace.get("labels")) or ()))
        return len(set(labels)) < len(labels)
    if kind in ("box", "violin"):
        usual = "all" if "q1" in trace else "outliers"
        points = trace.get("boxpoints", trace.get("points", usual))
        return has_rows and points != "all" and ("q1" not in trace or bool(_samples(trace)))
    return has_rows and (kind == "histogram" or kind in UNSOLVED)


def work_out(trace: Trace) -> None:
    """Put in place of a trace's rows what it draws of them, or stop."""
    kind = trace["type"]
    if kind in PIES:
        _add_slices(trace)
    elif kind == "box" and "q1" not in trace:
        _summarise_boxes(trace)
    else:
        fix = UNSOLVED.get(kind, "Give it only the points that it shows")
        raise HiddenRowsError(f"A {kind} trace is worked out in the browser", fix)


def _samples(trace: Trace) -> list[Any]:
    given = (one for side in "xy" for one in listed(trace.get(side)) or ())
    return [one for one in given if isinstance(one, list)]


def _add_slices(trace: Trace) -> None:
    labels, rows = listed(trace["labels"]) or [], defaultdict(list)
    values = listed(trace.get("values")) or [1] * len(labels)
    for number, (label, value) in enumerate(zip(labels, values, strict=False)):
        if value is not None:
            rows[label].append(number)
    trace["labels"] = list(rows)
    trace["values"] = [math.fsum(float(values[row]) for row in own) for own in rows.values()]
    for path in (*OF_EACH_POINT, "ids", "pull", "marker.colors"):
        if given := listed(at(trace, path)):
            holder = trace["marker"] if "." in path else trace
            # Plotly takes these from a slice's first row.
            firsts = (given[own[0]] if own[0] < len(given) else None for own in rows.values())
            holder[path.rpartition(".")[2]] = list(firsts)


def _summarise_boxes(trace: Trace) -> None:
    usual = "h" if "y" not in trace else "v"
    side, across = "xy" if trace.get("orientation", usual) == "h" else "yx"
    values, places = listed(trace.get(side)) or [], listed(trace.get(across))
    is_nested = any(isinstance(one, list) for one in places or ())
    if is_nested or not all(is_number(value) or value is None for value in values):
        raise HiddenRowsError(
            "A box of dates, of texts or on two levels is worked out in the browser",
            "Give go.Box its q1, median and q3",
        )
    rows = defaultdict(list)
    for number, value in enumerate(values[: len(places or values)]):
        if value is not None and (not places or places[number] is not None):
            rows[places[number] if places else None].append(number)
    points = trace.get(
        "boxpoints", "suspectedoutliers" if at(trace, "marker.outliercolor") else "outliers"
    )
    boxes = [_box(np.sort([values[row] for row in own]), trace, points) for own in rows.values()]
    outliers = [
        [row for row in own if not box["lowerfence"] <= values[row] <= box["upperfence"]]
        for own, box in zip(rows.values(), boxes, strict=True)
    ]
    for key in (side, *OF_EACH_POINT):
        if given := listed(trace.get(key)):
            # Plotly draws nothing if the first list is empty.
            trace[key] = [[given[row] for row in own] or [None] for own in outliers]
    for key in ("ids", "selectedpoints"):
        trace.pop(key, None)
    trace |= {key: [box[key] for box in boxes] for key in (boxes[0] if boxes else ())}
    trace |= {"boxpoints": points, "orientation": "v" if side == "y" else "h"}
    if places:
        trace[across] = list(rows)
    elif (name := trace.get(f"{across}0", trace.get("name"))) is not None:
        trace[across] = [name]


def _box(values: Any, trace: Trace, points: Any) -> dict[str, float]:
    """One box's figures, from its sorted values, by the rules of plotly.js."""
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75], method="hazen")
    method, half = trace.get("quartilemethod", "linear"), len(values) // 2
    if len(values) % 2 and half and method != "linear":
        extra = method == "inclusive"
        q1, q3 = np.median(values[: half + extra]), np.median(values[half + 1 - extra :])
    reach = 1.5 * (q3 - q1) + 1e-9 * np.ptp(values) / len(values) if points else math.inf
    near = values[(values >= q1 - reach) & (values <= q3 + reach)]
    box = {"q1": q1, "median": median, "q3": q3}
    box |= {"lowerfence": min(q1, near[0]), "upperfence": max(q3, near[-1])}
    if trace.get("boxmean") or trace.get("sizemode") == "sd":
        box["mean"] = values.mean()
    if trace.get("boxmean") == "sd" or trace.get("sizemode") == "sd":
        box["sd"] = values.std() * trace.get("sdmultiple", 1)
    if trace.get("notched"):
        box["notchspan"] = 1.57 * (q3 - q1) / math.sqrt(len(values))
    return {name: float(value) for name, value in box.items()}
