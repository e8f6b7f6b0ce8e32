"""A converter for each kind of object that a script may report."""

import datetime
import numbers
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from onrecord.results.model import Dictionary, Estimate, Fields, FigureResult, Label, TableResult
from onrecord.runtime.converters import libraries, styled
from onrecord.runtime.converters.characters import UNPRINTABLE
from onrecord.runtime.converters.fits import coefficients
from onrecord.support import limits

YEARS = range(1800, 2200)


@singledispatch
def convert(value: Any, name: str) -> Any:
    """Convert a reported object to a result.

    Objects of libraries that may not be loaded are told apart here, and the rest by their type.
    """
    if made := libraries.chart_of(value) or styled.of(value):
        return made
    if (fitted := coefficients(value)) is not None:
        count = getattr(value, "nobs", None)
        observations = int(float(count)) if isinstance(count, numbers.Real) else None
        return replace(_table(fitted, name), observations=observations or 0)
    if hasattr(drawn := libraries.figure_of(value) or value, "get_figure"):
        from onrecord.runtime.converters.matplotlib_figures.figures import to_svg
        from onrecord.runtime.converters.matplotlib_figures.marks import plotted

        figure = drawn.get_figure(root=True)
        return FigureResult(to_svg(figure, name), plotted(figure).encode())
    if (frame := libraries.frame_of(value)) is not None:
        return convert(frame, name)
    if (fields := libraries.fields_of(value)) is not None:
        return _fields(value, fields, name)
    home = libraries.home(value)
    library = "" if home in ("builtins", "__main__") else f" from {home}"
    raise TypeError(
        f"'{name}' holds a {type(value).__name__}{library}, which no note can show. Report a "
        "number, text, a date, a list or dict, an Estimate, a table, a fitted model or a figure."
    )


def _fields(value: Any, fields: dict[str, Any], name: str) -> Fields:
    items = []
    for key, field in fields.items():
        try:
            items.append((key, convert(field, f"{name}.{key}")))
        except TypeError:
            if libraries.home(value) != "scipy":  # whose results also hold functions and the like
                raise
    return Fields(items, len(value) if isinstance(value, tuple) else len(items))


def _register(kinds: Any, converter: Any) -> None:
    convert.register(kinds, lambda value, _: converter(value))


_register(type(None) | type(pd.NA) | type(pd.NaT), lambda _: None)
_register(bool | np.bool_, bool)
_register(int | np.integer | numbers.Integral, int)
_register(float | numbers.Real | Decimal, float)
_register(np.float32 | np.float16, lambda value: float(str(value)))  # 2.675, not 2.67499995
_register(str, lambda text: UNPRINTABLE.sub("\ufffd", text))
_register(pd.Period | pd.Interval, str)
_register(np.datetime64, lambda value: convert(pd.Timestamp(value), ""))
_register(Estimate | datetime.date, lambda value: value)


@convert.register(datetime.timedelta | np.timedelta64)
def _duration(value: Any, name: str) -> None:
    raise TypeError(f"'{name}' is a length of time. Report it as a number of days or seconds.")


def _list(values: Any, name: str) -> Any:
    if hasattr(values, "_asdict"):
        return _fields(values, values._asdict(), name)
    if getattr(values, "ndim", 1) == 0:
        return convert(values[()], name)
    return [convert(value, name) for value in values]


for kind in (list, tuple, range, np.ndarray, pd.Index, pd.api.extensions.ExtensionArray):
    convert.register(kind, _list)


@convert.register(Mapping)
def _dictionary(mapping: Mapping[Any, Any], name: str) -> Dictionary:
    return Dictionary([(_label(key, name), convert(value, name)) for key, value in mapping.items()])


@convert.register(pd.Series)
def _series(series: pd.Series, name: str) -> Any:
    return _table(series.to_frame("value" if series.name is None else series.name), name, True)


@convert.register(pd.DataFrame)
def _table(frame: pd.DataFrame, name: str, series: bool = False) -> TableResult:
    if frame.size > limits.TABLE_CELLS:
        raise ValueError(
            f"'{name}' has {frame.size:,} cells, and the limit is {limits.TABLE_CELLS:,}. "
            "Report a summary, and list the whole file under `data`."
        )
    columns = [str(_label(column, name)) for column in frame.columns]
    if len(set(columns)) < len(columns):
        twice = next(column for column in columns if columns.count(column) > 1)
        raise ValueError(f"'{name}' has two columns called '{twice}'. Rename one.")
    cells = [_list(column.array, name) for _, column in frame.items()]
    index = frame.index
    labels = index if index.nlevels > 1 else zip(index)
    return TableResult(
        columns=columns,
        rows=[[column[row] for column in cells] for row in range(len(index))],
        index=[[_label(level, name) for level in levels] for levels in labels],
        index_names=[None if title is None else str(title) for title in index.names],
        labelled=_is_labelled(index, series),
        series=series,
    )


def _label(key: Any, name: str) -> Label:
    """Convert a dict's key or a row's label to text or a number."""
    if isinstance(key, tuple):
        return " ".join(str(_label(part, name)) for part in key if part != "")
    if isinstance(label := convert(key, name), datetime.date):
        return label.isoformat().removesuffix("T00:00:00")
    if label is None or label != label:
        return "–"
    return label if isinstance(label, Label) else str(key)


def _is_labelled(index: pd.Index, series: bool) -> bool:
    """Whether an index names its rows.

    Unnamed whole numbers mostly just count the rows, even after sorting or filtering.
    """
    if index.name is not None or not pd.api.types.is_integer_dtype(index.dtype):
        return True
    if sorted(index) == list(range(len(index))):
        return False
    return series or all(label in YEARS for label in index)
