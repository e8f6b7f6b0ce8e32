"""A result laid out as a table."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

from onrecord.compose import formats
from onrecord.compose.formats import Style
from onrecord.compose.model import Grid, GridColumn, Value
from onrecord.compose.template.ledger import Ledger
from onrecord.compose.template.results import Fields, Row, Table
from onrecord.compose.template.values import (
    Estimate,
    Integer,
    Nothing,
    Number,
    Traced,
    is_missing,
    named,
    parts,
)
from onrecord.support.faults import UsageError, nearest

DASH = "–"
P_VALUE = re.compile(r"p|[pP][-_ .]?val(ue)?s?|P>\|[tz]\|")
COUNTS = ("n", "count", "nobs", "size")
OPTIONS = ("heading", "format", "digits")


class Column(NamedTuple):
    heading: str  # Markdown
    cells: list[Any]
    style: Style
    is_label: bool = False
    formats_integers: bool = False  # the column has a format of its own, which holds for all cells

    @property
    def is_numeric(self) -> bool:
        present = [cell for cell in self.cells if not is_missing(cell)]
        return not self.is_label and all(
            isinstance(cell, Number | Integer | Estimate) for cell in present
        )


def _rows(data: Any) -> list[Any]:
    if isinstance(data, Table):
        return data.rows()
    if isinstance(data, Fields) and not isinstance(data, Row):
        return [each if isinstance(each, Fields) else {"value": each} for each in data.values()]
    if isinstance(data, list) and all(isinstance(each, Fields) for each in data):
        return list(data)
    str(data)  # an unknown name says so here
    raise UsageError(
        "table() needs a table",
        "Give it a DataFrame, a Series, a fitted model, a dict or a list of rows.",
    )


def _labels(data: Any, rows: list[Any]) -> tuple[list[Any], list[tuple[Any, list[Any]]]]:
    """What each row is called, and the columns of labels to show: their names and their cells."""
    if isinstance(data, Fields):
        return list(data), [(None, list(data))]
    if not rows or not all(isinstance(row, Row) for row in rows):
        return [f"row {number}" for number in range(1, len(rows) + 1)], []
    levels = enumerate(rows[0].table.index_names)
    return [row.label() for row in rows], [
        (name, [row.label(level) for row in rows]) for level, name in levels
    ]


def lay_out(
    ledger: Ledger,
    line: int,
    data: Any,
    columns: Any = None,
    digits: Any = None,
    index: Any = None,
    rows: Any = None,
    highlight: Any = None,
) -> Grid:
    every = _rows(data)
    names, labels = _labels(data, every)
    if index and not labels and isinstance(data, Table):  # asked for, though it seems only to count
        numbers = zip(every, data.plain.index, strict=True)
        labels = [(None, [named(number, f"{row.path}.index") for row, (number,) in numbers])]
    own = (name for row in every for name in getattr(row, "raw", row))
    available = data.columns if isinstance(data, Table) else list(dict.fromkeys(own))
    wanted = _specifications(columns, available, [name for name, _ in labels])
    order = range(len(every)) if rows is None else _positions(rows, names)
    marked = set() if highlight is None else set(_positions(highlight, names))

    laid: list[Column] = []
    for name, cells in labels if index is not False else ():
        typed = wanted.get(name, {}).get("heading")
        heading = _heading(
            ledger, line, index if isinstance(index, str) and not laid else typed, name
        )
        laid.append(Column(heading, [cells[i] for i in order], Style(), is_label=True))
    for name, options in wanted.items():
        if name in available:
            cells = [every[i].get(name) for i in order]
            if "digits" not in options and _holds_p_values(name, cells, available):
                options = {"format": "pvalue", **options}
            heading = _heading(ledger, line, options.get("heading"), name)
            style, is_own = _style(options, digits, cells), bool({"digits", "format"} & {*options})
            laid.append(Column(heading, cells, style, formats_integers=is_own))
    row_names = [DASH if is_missing(names[i]) else str(names[i]) for i in order]
    finished = [_finish(ledger, line, column, row_names) for column in laid]
    return Grid(finished, row_names, [i in marked for i in order])


def _finish(ledger: Ledger, line: int, column: Column, row_names: list[str]) -> GridColumn:
    cells = zip(column.cells, row_names, strict=True)
    values = [_cell(ledger, line, cell, column, name) for cell, name in cells]
    unrounded = [[] if isinstance(cell, Nothing) else parts(cell) for cell in column.cells]
    kind = "label" if column.is_label else "number" if column.is_numeric else "text"
    return GridColumn(column.heading, kind, values, unrounded)


def _holds_p_values(name: Any, cells: list[Any], beside: list[Any]) -> bool:
    numbers = [cell for cell in cells if not is_missing(cell)]
    if not P_VALUE.fullmatch(str(name)) or not all(
        isinstance(p, Number) and 0 <= p <= 1 for p in numbers
    ):
        return False
    # A bare "p" may be a share, whose zero is a true zero.
    return name != "p" or "se" in beside or all(numbers)


def _positions(wanted: Any, names: list[Any]) -> list[int]:
    places = {name: position for position, name in enumerate(names)}
    wanted = wanted if isinstance(wanted, list | tuple) else [wanted]
    for name in wanted:
        if name not in places:
            raise UsageError(f"the table has no row '{name}'", nearest(name, names))
    return [places[name] for name in wanted]


def _specifications(
    columns: Any, available: list[Any], index_names: list[Any]
) -> dict[Any, Mapping[str, Any]]:
    if not isinstance(columns, Mapping):
        columns = {name: {} for name in (available if columns is None else columns)}
    wanted = {
        name: each if isinstance(each, Mapping) else {"heading": each}
        for name, each in columns.items()
    }
    for name, options in wanted.items():
        if name not in available and name not in index_names:
            raise UsageError(f"the table has no column '{name}'", nearest(name, available))
        for option in options:
            if option not in OPTIONS:
                raise UsageError(f"a column has no option '{option}'", nearest(option, OPTIONS))
    return wanted


def _heading(ledger: Ledger, line: int, typed: Any, name: Any) -> str:
    if typed is not None:
        return ledger.show(typed, line)
    text = "" if name is None else str(name)
    return text and ledger.stash.token(Value(escape(text), text))


def _style(options: Mapping[str, Any], digits: Any, cells: list[Any]) -> Style:
    numbers = [each for cell in cells for each in parts(cell) if isinstance(each, Number | Integer)]
    style = formats.parse(options.get("format", "auto"))
    if "digits" in options:
        style = style.then("fixed", options["digits"])
    elif (
        style.digits is None
        and style.unit != "pvalue"
        and any(isinstance(each, Number) for each in numbers)
    ):
        style = style.then("fixed", digits)
    return style.fitted(numbers)


def _cell(ledger: Ledger, line: int, cell: Any, column: Column, row_name: str) -> Value:
    if not isinstance(cell, Traced):
        return Value(DASH, DASH)
    if isinstance(cell, Estimate) and any(map(is_missing, parts(cell))):
        cell = cell.value
    if is_missing(cell):
        infinite = isinstance(cell, float) and cell == cell
        return ledger.text(cell.path, ("∞" if cell > 0 else "−∞") if infinite else DASH, line)
    if column.is_label:  # a label is a name: 0.1234 and 0.1235 must stay apart
        return ledger.text(
            cell.path, f"{cell:.15g}" if isinstance(cell, float) else str(cell), line
        )
    style = column.style if isinstance(cell, Estimate) else column.style._replace(interval=False)
    # pandas has made a float of a count that shares its column with means, as in describe().
    counts = isinstance(cell, Number) and cell.is_integer() and row_name.lower() in COUNTS
    if (isinstance(cell, Integer) or counts) and not column.formats_integers:
        style = style._replace(digits=0)
    return ledger.value(cell, line, style)
