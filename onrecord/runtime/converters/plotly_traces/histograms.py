"""Histograms as the bars that Plotly would draw for them, so that their rows are not published."""

import math
import re
from collections import defaultdict
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from onrecord.runtime.converters.chart_data import HiddenRowsError
from onrecord.runtime.converters.plotly_traces.arrays import Trace, at, axis_of, is_number, listed

DATE = re.compile(r"\d{4}-\d\d")
TOTALS: dict[str, Any] = {"count": len, "sum": math.fsum, "avg": np.mean, "min": min, "max": max}
OWN = (
    *("histfunc", "histnorm", "cumulative", "bingroup", "customdata", "hovertext", "text", "ids"),
    *("xbins", "ybins", "nbinsx", "nbinsy", "autobinx", "autobiny", "selectedpoints"),
)
MOST_BINS = 100_000
BINS = "bins along"  # a key that Plotly passes over: the axis whose bins `customdata` names


class Bins(NamedTuple):
    """Equal bins, each of which has its lower edge and not its upper."""

    start: float
    size: float
    number: int


def to_bars(traces: list[Trace], layout: dict[str, Any]) -> None:
    """Make bars of each histogram. Those that Plotly gives the same bins have them here too."""
    groups = defaultdict(list)
    for number, trace in enumerate(traces):
        if trace.get("type") == "histogram":
            place = trace.get("xaxis", "x"), trace.get("yaxis", "y"), _side(trace)
            is_alone = layout.get("barmode") == "overlay"
            groups[trace.get("bingroup") or (number if is_alone else place)].append(trace)
    for group in groups.values():
        values = [one for trace in group for one in listed(trace.get(_side(trace))) or ()]
        present = [value for value in values if value is not None]
        axis, bins = axis_of(group[0], _side(group[0]), layout), None
        if (
            present
            and all(map(is_number, present))
            and axis.get("type") not in ("category", "date")
        ):
            bins = _bins(group, np.array(present, float), len(values))
            if at(layout, "template.layout.bargap") is None:
                layout.setdefault("bargap", 0)
        elif axis.get("type") != "category" and (
            axis.get("type") == "date"
            or any(not isinstance(one, str | bool) or DATE.match(str(one)) for one in present)
        ):
            raise _refusal("of dates, of mixed values or on two levels")
        for trace in group:
            _to_bars(trace, bins)


def _refusal(kind: str) -> HiddenRowsError:
    return HiddenRowsError(
        f"A histogram {kind} is counted in the browser", "Count in pandas, and draw bars"
    )


def _side(trace: Trace) -> str:
    """The axis along which a histogram has its bins."""
    usual = "h" if "y" in trace and "x" not in trace else "v"
    return "y" if trace.get("orientation", usual) == "h" else "x"


def _bins(group: list[Trace], values: Any, rows: int) -> Bins:
    """The bins that plotly.js picks, in its `axes.autoBin`, under any that the author has set."""
    given: dict[str, float] = {}
    for trace in group:
        for key, value in trace.get(f"{_side(trace)}bins", {}).items():
            if not is_number(value) or given.setdefault(key, value) != value:
                raise _refusal("whose traces have different bins")
    low, high = float(values.min()), float(values.max())
    wanted = max(trace.get(f"nbins{_side(trace)}", 0) for trace in group)
    size = given.get("size") or _round_size(
        (high - low) / wanted if wanted else _size(values, rows)
    )
    start = _shifted((math.ceil((low - (high - low) * 1e-4) / size) - 1) * size, size, values)
    end = given.get("end", start + (1 + math.floor((high - start) / size)) * size)
    start = given.get("start", start)
    if (number := math.ceil((end - start) / size - 1e-6)) > MOST_BINS:
        raise _refusal(f"of over {MOST_BINS:,} bins")
    return Bins(start, size, number)


def _size(values: Any, rows: int) -> float:
    gaps = np.diff(np.sort(values))
    span = float(np.ptp(values)) or 1
    least = min([span, *gaps[gaps > span / max(len(gaps), 1) / 10000]])
    unit = 10.0 ** math.floor(math.log(least) / math.log(10))
    finest = unit * max(step for step in (0.9, 1.9, 4.9, 9.9) if step <= max(least / unit, 0.9))
    return float(max(finest, 2 * values.std() / rows**0.4))


def _round_size(rough: float) -> float:
    if not rough:
        return 1
    unit = 10.0 ** math.floor(math.log(rough) / math.log(10))
    return unit * next((step for step in (2, 5) if step > rough / unit), 10)


def _shifted(start: float, size: float, values: Any) -> float:
    """Move the bins by half, where many values would lie on their edges."""

    def on_edges(places: Any) -> Any:
        return np.fmod(1 + (places - start) * 100 / size, 100) < 2

    low = float(values.min())
    if (values % 1 == 0).all():
        if size < 1:
            return low - size / 2
        return start - 0.5 + (size if start - 0.5 + size < low else 0)
    is_crowded = on_edges(values).mean() > 0.3 or on_edges(np.array([low, values.max()])).any()
    if on_edges(values + size / 2).mean() < 0.1 and is_crowded:
        return start + (size if start + size / 2 < low else -size) / 2
    return start


def _to_bars(trace: Trace, bins: Bins | None) -> None:
    side = _side(trace)
    other = "y" if side == "x" else "x"
    rule = trace.get("cumulative", {})
    if rule.get("currentbin", "include") != "include" or (not bins and trace.get(f"{side}bins")):
        raise _refusal("with these settings")
    places, weights = listed(trace.get(side)) or [], listed(trace.get(other))
    total = trace.get("histfunc", "count") if weights else "count"
    held: dict[Any, list[Any]] = {number: [] for number in range(bins.number)} if bins else {}
    for place, weight in zip(places, weights or places, strict=False):
        if place is not None:
            key = math.floor((place - bins.start) / bins.size + 1e-9) if bins else place
            inside = held.get(key, []) if bins else held.setdefault(key, [])
            if total != "count" and weight is not None and not is_number(weight):
                raise _refusal("that adds up texts")
            inside += [weight] if total == "count" or weight is not None else []
    heights = [float(TOTALS[total](inside)) if inside else 0.0 for inside in held.values()]
    heights = _scaled(heights, trace, bins.size if bins else 1)
    filled = [number for number, height in enumerate(heights) if height] or [0]
    kept = slice(filled[0], filled[-1] + 1) if bins else slice(None)
    keys = list(held)[kept]
    for key in OWN:
        trace.pop(key, None)
    trace |= {"type": "bar", "orientation": "v" if side == "x" else "h", side: keys}
    trace[other] = [int(height) if height % 1 == 0 else height for height in heights[kept]]
    trace.setdefault("marker", {}).setdefault("line", {}).setdefault("width", 0)  # as a histogram
    if bins:
        _place(trace, side, [bins.start + key * bins.size for key in keys], bins.size, places)


def _scaled(heights: list[float], trace: Trace, size: float) -> list[float]:
    """A histogram's heights as shares, densities or running totals, if it asks for those."""
    norm, rule = trace.get("histnorm", ""), trace.get("cumulative", {})
    scale = (100 if norm == "percent" else 1) / (sum(heights) or 1) if norm[:1] == "p" else 1
    scale /= size if "density" in norm and not rule.get("enabled") else 1
    heights = [height * scale for height in heights]
    if not rule.get("enabled"):
        return heights
    step = -1 if rule.get("direction") == "decreasing" else 1
    return list(accumulate(heights[::step]))[::step]


def _place(trace: Trace, side: str, edges: list[float], size: float, values: list[Any]) -> None:
    """Put bars in the middles of their bins, and have a tooltip give the bin."""
    are_whole = all(value % 1 == 0 for value in values if value is not None) and size >= 1

    def name(edge: float) -> str:
        low, high = (
            float(f"{end:.12g}") + 0.0 for end in (round(edge, 14), round(edge + size, 14))
        )
        if are_whole:
            low, high = math.ceil(low), math.ceil(high) - 1
        return f"{low:.12g}" if low == high else f"{low:.12g} – {high:.12g}"

    trace[side] = [float(f"{edge + size / 2:.14g}") for edge in edges]
    trace |= {"customdata": list(map(name, edges)), BINS: side}
    if len(edges) == 1:
        trace["width"] = size
    if trace.get("hovertemplate") or trace.get("hoverinfo") not in ("skip", "none"):
        words = trace.get("hovertemplate") or "(%{x}, %{y})"
        trace["hovertemplate"] = re.sub(rf"%\{{{side}(:[^}}]*)?\}}", "%{customdata}", words)
