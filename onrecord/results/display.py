"""Results for a terminal, and for other programs."""

import datetime
import math
from typing import Any

from onrecord.results.model import Dictionary, Estimate, Fields, FigureResult, Styled, TableResult


def as_json(result: Any) -> Any:
    """A result as ordinary JSON: a table is a list of rows, and a NaN or an infinity is null."""
    match result:
        case float() if not math.isfinite(result):
            return None
        case list():
            return [as_json(item) for item in result]
        case Estimate():
            return {part: as_json(number) for part, number in vars(result).items()}
        case datetime.date():
            return result.isoformat().removesuffix("T00:00:00")
        case Styled():
            return {"table": "html"}
        case Dictionary() | Fields():
            return {str(key): as_json(value) for key, value in result.items}
        case TableResult():
            header, *rows = _grid(result)
            return [dict(zip(header, as_json(row), strict=True)) for row in rows]
    return {"figure": "svg"} if isinstance(result, FigureResult) else result


def as_text(name: str, result: Any) -> str:
    """A result as `run` prints it."""
    if isinstance(result, TableResult):
        rows = [[_short(cell) for cell in row] for row in _grid(result)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows)
        return "\n    ".join([f"{name} =", *lines])
    if isinstance(result, Dictionary | Fields) and result.items:
        return "\n".join(as_text(f"{name}.{key}", value) for key, value in result.items)
    return f"{name} = {_short(result)}"


def _grid(table: TableResult) -> list[list[Any]]:
    if not table.labelled:
        return [table.columns, *table.rows]
    names = [
        name if name and name not in table.columns else f"index{level or ''}"
        for level, name in enumerate(table.index_names)
    ]
    rows = zip(table.index, table.rows, strict=True)
    return [names + table.columns, *(label + row for label, row in rows)]


def _short(result: Any) -> str:
    match result:
        case float():
            return f"{result:.6g}"
        case list():
            return f"[{', '.join(map(_short, result))}]"
        case Estimate():
            return f"{result.value:.6g} [{result.low:.6g}, {result.high:.6g}]"
    return "(a figure)" if isinstance(result, FigureResult) else str(as_json(result))
