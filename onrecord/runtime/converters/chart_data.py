"""What Altair's and Plotly's charts have in common: a specification, and columns of values."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from onrecord.results.model import FigureResult
from onrecord.results.plot import Axis, Layer, Part, Plot, Sheet
from onrecord.support import limits

ELSEWHERE = "The chart would load {} from another host. Give it a DataFrame, or use matplotlib."


class HiddenRowsError(ValueError):
    """A chart would publish data that it does not show."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(
            f"{cause}, so it would publish data that readers cannot see. {fix}. "
            "If its rows are public, wrap the chart in onrecord.public_rows(…)."
        )


class Plotted(NamedTuple):
    """One layer's values, by what each is called."""

    name: str
    columns: dict[str, Any]


def strings(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each string in some JSON, with the name of its field."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from strings(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from strings(item, name)


def to_plot(
    words: list[str], plotted: list[Plotted], parts: tuple[Part, ...], sheets: tuple[Sheet, ...]
) -> Plot:
    """What a chart plots. `plotted` is rounded, to word a notice by."""
    layers = tuple(_layer(layer) for layer in plotted if layer.columns)
    return Plot(tuple(words), layers, parts, sheets)


def to_figure(svg: str, plot: Plot, library: str, spec: Any) -> FigureResult:
    """Make the result for a chart, unless it is over the limit of size.

    `svg` is its still picture, and `library` draws `spec` in the browser.
    """
    made = FigureResult(svg, plot.encode(), library, json.dumps(spec))
    if len(made.svg) + len(made.spec) > limits.FIGURE_BYTES:
        megabytes = limits.FIGURE_BYTES / 1e6
        raise ValueError(f"The chart is over the limit of {megabytes:.0f} MB. Draw less.")
    return made


def _layer(plotted: Plotted) -> Layer:
    frame = pd.DataFrame(plotted.columns).dropna()
    if len(plotted.columns) == 1:  # as of a histogram, where it matters how many there are of each
        frame = frame.sort_values(list(plotted.columns)).assign(rank=range(len(frame)))
    axes, places = [], []
    for title, column in frame.items():
        axis, numbers = _axis(str(title), column)
        axes.append(axis)
        places.append(np.round(np.asarray(numbers, float), axis.digits).tolist())
    marks = sorted(set(zip(*places, strict=True)))
    return Layer("", plotted.name, "marks", tuple(axes), tuple(marks))


def _axis(title: str, column: pd.Series) -> tuple[Axis, Any]:
    """An axis for a column, and each value's place on it.

    What is not all numbers is taken as categories.
    """
    is_numeric = column.dtype.kind in "iuf"
    numbers = pd.to_numeric(column if is_numeric else column.astype(str), errors="coerce")
    if len(column) and np.isfinite(numbers).all():
        low, high = float(numbers.min()), float(numbers.max())
        return Axis(low, high if high > low else low + (abs(low) or 1), title).rounded(), numbers
    codes, labels = pd.factorize(column.astype(str), sort=True)
    categories = tuple((float(code), label) for code, label in enumerate(labels))
    return Axis(0, 1, title, categories=categories), codes
