"""Tables, and what figures plot, as CSV."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

from onrecord.results import plot


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    """Write rows as a file that a spreadsheet opens safely."""

    def field(cell: Any) -> str:
        # A spreadsheet would run text that starts like a formula.
        if isinstance(cell, str) and re.match(
            r"(?![-+][\d.,]+%?(?: \[[-+\d.,% ]+\])?\Z)(\s*[-=+@]|[\t\r])", cell
        ):
            return f"'{cell}"
        return "" if cell is None or cell != cell else str(cell)

    out = io.StringIO()
    csv.writer(out).writerows(
        [cell if type(cell) is float and cell == cell else field(cell) for cell in row]
        for row in rows
    )
    return "\ufeff" + out.getvalue()  # without the mark, Excel misreads UTF-8


def plotted(marks: str) -> str:
    """Write a figure's values as one table, with a column for each axis' name."""
    drawn = plot.decode(marks)
    layers: list[plot.Layer] = []
    for layer in drawn.layers:
        if layer.kind == "values":
            layers.pop()
        if layer.kind != "name" and layer.marks:
            layers.append(layer)
    sheets = drawn.sheets or list(map(_sheet, layers))
    named = [_distinct(sheet.columns) for sheet in sheets]
    heading = list(dict.fromkeys(name for names in named for name in names))
    rows: list[Sequence[object]] = [["panel", "layer", *heading]]
    turns = Counter[str]()
    for sheet, names in zip(sheets, named, strict=True):
        turns[sheet.panel] += 1
        for row in sheet.rows:
            cells = dict(zip(names, row, strict=True))
            rows.append([sheet.panel, sheet.label or turns[sheet.panel], *map(cells.get, heading)])
    return as_csv(rows)


def _distinct(names: Sequence[str]) -> list[str]:
    """Some columns' names, with a number after any that is taken."""
    seen, made = Counter(["panel", "layer"]), []
    for name in names:
        seen[name] += 1
        made.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return made


def _sheet(layer: plot.Layer) -> plot.Sheet:
    """A layer's values, to the precision drawn. An axis that all its marks span has none."""
    titles = [axis.title or name for axis, name in zip(layer.axes, cycle("xyz"))]
    used = [at for at in range(len(titles)) if any(mark[at] is not None for mark in layer.marks)]
    rows = (tuple(_read_off(layer.axes[at], mark[at]) for at in used) for mark in layer.marks)
    return plot.Sheet(layer.panel, layer.label, tuple(titles[at] for at in used), tuple(rows))


def _read_off(axis: plot.Axis, place: float | None) -> str | float | None:
    if place is None:
        return None
    if axis.is_time:
        time = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=round(place * 86400))
        return time.isoformat(" ").removesuffix(" 00:00:00")
    at, label = axis.category(place) if axis.categories else (place, "")
    if label and abs(at - place) < 0.5:
        return label
    return float(f"{10**place:.3g}") if axis.is_log else place
