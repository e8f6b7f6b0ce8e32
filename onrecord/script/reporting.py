"""`report`: a script's results, turned into plain data for the generator.

Numbers, text, booleans, None and lists are themselves. Every other result is an object with a
`type`: estimate, date, dict, table or figure.
"""

import datetime
import numbers
import re
import sys
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from onrecord import limits
from onrecord.script.estimate import Estimate
from onrecord.script.fits import coefficients

# Characters that no HTML or XML document may hold.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
YEARS = range(1800, 2200)

# The results so far. A process runs one script; it is None unless a build started that script.
collected: dict[str, Any] | None = None
_named: set[str] = set()


def report(**results: object) -> None:
    """Give results to the note, by name. Outside a build, print them."""
    for name, result in results.items():
        if name in _named:
            raise ValueError(f"'{name}' is reported twice. Give each result a name of its own.")
        _named.add(name)
        plain = plain_data(result, name)
        if collected is not None:
            collected[name] = plain
        else:
            from onrecord.script.display import as_text

            print(as_text(name, plain))


def plain_data(value: Any, name: str) -> Any:
    if type(value) in (float, int, bool, type(None)):
        return value
    if isinstance(value, str):
        return UNPRINTABLE.sub("\ufffd", value)
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, np.datetime64):
        return plain_data(pd.Timestamp(value), name)
    if isinstance(value, datetime.timedelta | np.timedelta64):
        raise TypeError(f"'{name}' is a length of time. Report it as a number of days or seconds.")
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, np.float32 | np.float16):
        return float(str(value))  # 2.675 as a float32 is 2.675, not 2.67499995
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, pd.Period | pd.Interval):
        return str(value)
    if isinstance(value, datetime.date):
        return {"type": "date", "iso": value.isoformat().removesuffix("T00:00:00")}
    if isinstance(value, Estimate):
        return {"type": "estimate", "value": value.value, "low": value.low, "high": value.high}
    if isinstance(value, pd.DataFrame):
        return _table(value, name)
    if isinstance(value, pd.Series):
        column = "value" if value.name is None else value.name
        return _table(value.to_frame(column), name, series=True)
    if isinstance(value, Mapping):
        items = [[_label(key, name), plain_data(each, name)] for key, each in value.items()]
        return {"type": "dict", "items": items}
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return plain_data(value[()], name)
    if isinstance(
        value, list | tuple | range | np.ndarray | pd.Index | pd.api.extensions.ExtensionArray
    ):
        return [plain_data(each, name) for each in value]
    if (fitted := coefficients(value)) is not None:
        return _table(fitted, name)
    if "matplotlib.figure" in sys.modules:
        from matplotlib.axes import Axes
        from matplotlib.figure import Figure

        from onrecord.script.figures import to_svg

        if isinstance(value, Figure | Axes):
            return {"type": "figure", "svg": to_svg(value.get_figure(root=True), name)}
    raise TypeError(
        f"'{name}' holds a {type(value).__name__}, which no note can show. Report a number, text, "
        "a date, a list or dict, an Estimate, a Series, a DataFrame, a fitted model or a Figure."
    )


def _label(key: Any, name: str) -> Any:
    """A dict key or a row's label: text or a number."""
    plain = plain_data(key, name)
    if isinstance(plain, dict):
        return plain.get("iso", str(key))
    if isinstance(plain, list):
        return " ".join(str(_label(part, name)) for part in key if part != "")
    return "–" if plain is None or plain != plain else plain


def _table(frame: pd.DataFrame, name: str, series: bool = False) -> dict[str, Any]:
    if frame.size > limits.TABLE_CELLS:
        raise ValueError(
            f"'{name}' has {frame.size:,} cells, and the limit is {limits.TABLE_CELLS:,}. "
            "Report a summary, and list the whole file under `data`."
        )
    columns = [str(_label(column, name)) for column in frame.columns]
    if len(set(columns)) < len(columns):
        twice = next(column for column in columns if columns.count(column) > 1)
        raise ValueError(f"'{name}' has two columns called '{twice}'. Rename one.")
    cells = [[plain_data(cell, name) for cell in column.array] for _, column in frame.items()]
    index = frame.index
    return {
        "type": "table",
        "columns": columns,
        "rows": [[column[row] for column in cells] for row in range(len(index))],
        "index_names": [None if each is None else str(each) for each in index.names],
        "index": [
            [_label(part, name) for part in (label if index.nlevels > 1 else [label])]
            for label in index
        ],
        "labelled": _is_labelled(index, series),
        "series": series,
    }


def _is_labelled(index: pd.Index, series: bool) -> bool:
    """Unnamed whole numbers mostly just count the rows, even after sorting or filtering."""
    if index.name is not None or not pd.api.types.is_integer_dtype(index.dtype):
        return True
    if sorted(index) == list(range(len(index))):
        return False
    return series or all(label in YEARS for label in index)
