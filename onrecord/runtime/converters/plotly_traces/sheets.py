"""The values that a chart's traces plot, under the names that its reader sees, for its CSV."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from onrecord.results.plot import Sheet
from onrecord.runtime.converters.plotly_traces.arrays import Trace, at, axis_of, listed
from onrecord.runtime.converters.plotly_traces.histograms import BINS

PLOTTED = (
    *("x", "y", "z", "a", "b", "c", "u", "v", "w", "r", "theta", "labels", "parents", "values"),
    *("open", "high", "low", "close", "base", "value", "intensity"),
    *("lowerfence", "q1", "median", "q3", "upperfence", "mean", "sd"),
    *("error_x.array", "error_y.array", "error_x.arrayminus", "error_y.arrayminus"),
    *("marker.color", "marker.size", "text", "hovertext"),
)
# Plotly Express writes a tooltip as lines of "name=%{property}".
NAMED = re.compile(r"(?:^|<br>)([^<>=]+)=%\{([\w.\[\]]+)")
IN_TOOLTIPS = {"labels": "label", "parents": "parent", "values": "value"}
TAG = re.compile(r"</?(?:b|i|em|br|sub|sup|span|a)\b[^>]*>")
MIDNIGHT = re.compile(r"(?<=^\d{4}-\d\d-\d\d)T00:00:00(\.0+)?$")
Columns = list[tuple[str, list[Any]]]


def of(spec: dict[str, Any]) -> tuple[Sheet, ...]:
    """A sheet for each trace, or in an animation for each trace of each frame."""
    layout, found = spec["layout"], []
    panels = list(dict.fromkeys(map(_place, spec["data"])))
    for frame in spec.get("frames") or [{"data": spec["data"]}]:
        for number, trace in zip(
            frame.get("traces", range(len(spec["data"]))), frame.get("data", ()), strict=False
        ):
            base = spec["data"][number]
            whole, turn = base | trace, panels.index(_place(base)) + 1
            panel = (_panel(whole, layout) or str(turn)) if len(panels) > 1 else ""
            panel = ", ".join(filter(None, (panel, str(frame.get("name", "")))))
            for columns in filter(None, _tables(whole, layout)):
                names, values = zip(*columns, strict=True)
                rows = tuple(tuple(map(_cell, row)) for row in zip_longest(*values))
                label = _words(whole.get("name", "")).strip()
                found.append(Sheet(_words(panel), label, tuple(map(_words, names)), rows))
    return tuple(sheet for sheet in found if sheet.rows)


def _place(trace: Trace) -> str:
    return str(
        [
            trace.get("xaxis", "x"),
            trace.get("yaxis", "y"),
            *map(trace.get, ("scene", "subplot", "domain")),
        ]
    )


def _panel(trace: Trace, layout: dict[str, Any]) -> str:
    """The headings above a trace's panel and to its right."""
    own = trace.get("domain") or at(layout, f"{trace.get('scene', trace.get('subplot'))}.domain")
    across, up = (
        own.get(side, [0, 1]) if own else axis_of(trace, side, layout).get("domain", [0, 1])
        for side in "xy"
    )
    above, beside = [], []
    for note in layout.get("annotations", ()):
        if note.get("xref") == note.get("yref") == "paper" and {"x", "y", "text"} <= note.keys():
            if note.get("textangle") == 90 and abs(note["y"] - sum(up) / 2) < 0.01:
                beside.append(note["text"])
            elif abs(note["x"] - sum(across) / 2) < 0.01 and note["y"] > up[1] - 0.01:
                above.append((note["y"], note["text"]))
    return ", ".join([*(text for _, text in sorted(above)[:1]), *beside[:1]])


def _tables(trace: Trace, layout: dict[str, Any]) -> Iterator[Columns]:
    kind = trace.get("type")
    said = {path: name for name, path in NAMED.findall(str(trace.get("hovertemplate", "")))}
    said |= {trace[BINS]: said["customdata"]} if BINS in trace and "customdata" in said else {}
    given = {path: values for path in PLOTTED if (values := listed(at(trace, path)))}

    def name(path: str) -> str:
        return _title(trace, path, layout) or said.get(IN_TOOLTIPS.get(path, path), path)

    if kind == "table":
        cells, heads = (listed(at(trace, f"{part}.values")) or [] for part in ("cells", "header"))
        pairs = enumerate(zip_longest(heads, cells), 1)
        yield [(str(_cell(head) or number), column or []) for number, (head, column) in pairs]
    elif kind == "sankey":
        labels = dict(enumerate(listed(at(trace, "node.label")) or ()))
        ends = [(end, listed(at(trace, f"link.{end}")) or []) for end in ("source", "target")]
        named = [(end, [labels.get(node, node) for node in nodes]) for end, nodes in ends]
        yield [*named, ("value", listed(at(trace, "link.value")) or [])]
    elif kind == "indicator":
        numbers = ((path, at(trace, path)) for path in ("value", "delta.reference"))
        yield [(path, [number]) for path, number in numbers if number is not None]
    elif "dimensions" in trace:
        axes = enumerate(trace["dimensions"], 1)
        yield [
            (one.get("label", str(number)), listed(one.get("values")) or []) for number, one in axes
        ]
    elif kind != "image" and isinstance(given.get("z", [0])[0], list):
        yield list(zip(map(name, "xyz"), _cells(trace, given), strict=True))
    elif kind == "box" and "q1" in given:
        side, across = "xy" if trace.get("orientation") == "h" else "yx"
        points = given.pop(side, [])
        figures = [path for path in given if path not in ("text", "hovertext")]
        yield [
            (name(path) if path == across else f"{path} of {name(side)}", given[path])
            for path in figures
        ]
        places = zip(given.get(across, range(len(points))), points, strict=False)
        outliers = [(place, point) for place, own in places for point in own if point is not None]
        yield list(
            zip((name(across), name(side)), map(list, zip(*outliers, strict=True)), strict=False)
        )
    elif kind != "image":
        yield _points(trace, given, said, name)


def _points(trace: Trace, given: dict[str, Any], said: dict[str, str], name: Any) -> Columns:
    if any(isinstance(one, str) for one in given.get("marker.color", ())):
        del given["marker.color"]  # the colours themselves
    if trace.get("type", "scatter") in ("scatter", "scattergl", "bar"):
        for side, other in ("xy", "yx"):
            if side not in given and other in given:
                given = {side: _counted(trace, side, len(given[other]))} | given
    if BINS in trace and "customdata" in trace:
        given[trace[BINS]] = trace["customdata"]
    columns = {name(path): values for path, values in given.items()}
    if len(columns) < len(given):  # two axes with one title
        columns = {f"{name(path)} ({path})": values for path, values in given.items()}
    custom = listed(trace.get("customdata")) or []
    for path, title in said.items():
        if match := re.fullmatch(r"customdata\[(\d+)\]", path):
            columns.setdefault(title, [row[int(match[1])] for row in custom])
    return list(columns.items())


def _counted(trace: Trace, side: str, count: int) -> list[Any]:
    """The places along an axis for which a trace gives none."""
    start, step = trace.get(f"{side}0", 0), trace.get(f"d{side}", 1)
    if isinstance(start, str):
        start, step = 0, 1
    return [start + step * number for number in range(count)]


def _cells(trace: Trace, given: dict[str, Any]) -> list[list[Any]]:
    """A grid as three columns."""
    grid = given["z"]
    if trace.get("transpose"):
        grid = list(zip_longest(*grid))
    across, down = _counted(trace, "x", max(map(len, grid))), _counted(trace, "y", len(grid))
    given = {"x": across, "y": down} | given

    def place(side: str, row: int, column: int, count: int) -> Any:
        places = given[side]
        number = column if side == "x" else row
        if isinstance(places[0], list):
            return (
                places[row][column] if len(places) == len(grid) else [one[number] for one in places]
            )
        if len(places) == count + 1:  # the edges of the cells
            return f"{places[number]} – {places[number + 1]}"
        return places[number] if number < len(places) else None

    cells = [
        (place("x", row, column, len(line)), place("y", row, column, len(grid)), value)
        for row, line in enumerate(grid)
        for column, value in enumerate(line)
    ]
    return [[cell[number] for cell in cells] for number in range(3)]


def _title(trace: Trace, path: str, layout: dict[str, Any]) -> str:
    """The title of the axis or the colour bar that a property is read off."""
    places = [
        f"{trace.get('scene', 'scene')}.{path}axis",
        f"{trace.get('subplot', 'ternary')}.{path}axis",
    ]
    holders = [at(layout, place) for place in places]
    if path in ("x", "y"):
        own = axis_of(trace, path, layout)
        shared = own.get("matches", trace.get(f"{path}axis", path))
        holders += [own, axis_of({f"{path}axis": shared}, path, layout)]
        holders += [one for one in layout.values() if at(one, "matches") == shared]
    elif path in ("z", "marker.color"):
        owner = trace if path == "z" else trace["marker"]
        holders += [owner.get("colorbar"), at(layout, f"{owner.get('coloraxis')}.colorbar")]
    return str(next(filter(None, (at(holder, "title.text") for holder in holders)), ""))


def _words(text: Any) -> str:
    return TAG.sub(lambda tag: " " if tag[0].startswith("<br") else "", str(text))


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return ", ".join(str(_cell(item)) for item in value)
    if isinstance(value, str):
        return MIDNIGHT.sub("", _words(value))
    return float(f"{value:.12g}") if isinstance(value, float) else value
