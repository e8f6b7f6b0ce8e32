"""Tables, and what figures plot, as CSV."""

import csv
import datetime
import io
import re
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
    """Write a figure's values, to the precision drawn."""
    rows: list[Sequence[object]] = []
    heading: list[str] = []
    layers = (layer for layer in plot.decode(marks).layers if layer.kind == "marks")
    for number, layer in enumerate(layers, 1):
        titles = (axis.title or name for axis, name in zip(layer.axes, cycle("xyz")))
        if (wanted := ["panel", "layer", *titles]) != heading:
            rows.append(heading := wanted)
        name = layer.label or number
        rows += [
            [layer.panel, name, *map(_read_off, layer.axes, mark, strict=False)]
            for mark in layer.marks
        ]
    return as_csv(rows)


def _read_off(axis: plot.Axis, place: float | None) -> object:
    if place is None:
        return None
    if axis.is_time:
        time = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=round(place * 86400))
        return time.isoformat(" ").removesuffix(" 00:00:00")
    at, label = axis.category(place) if axis.categories else (place, "")
    if label and abs(at - place) < 0.5:
        return label
    return float(f"{10**place:.3g}") if axis.is_log else place
