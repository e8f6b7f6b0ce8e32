"""A result laid out as a table."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

from onrecord.compose import formats
from onrecord.compose.formats import Style
from onrecord.compose.model import Grid, GridColumn, Value
from onrecord.compose.template.ledger import Ledger
from onrecord.compose.template.results import Fields, Row, Table, for_jinja
from onrecord.compose.template.sites import Site
from onrecord.compose.template.values import (
    Estimate,
    Formatted,
    Rounded,
    Typed,
    is_missing,
    is_number,
    parts,
)
from onrecord.support import limits
from onrecord.support.faults import UsageError, nearest
from onrecord.support.patterns import lazy

DASH = "–"
P_VALUE = lazy(r"p|[pP][-_ .]?val(ue)?s?|P>\|[tz]\|")
COUNTS = ("n", "count", "nobs", "size")
OPTIONS = ("heading", "format", "digits")


class Data(NamedTuple):
    """Any kind of table, by its columns."""

    names: list[Any]  # what `rows` and `highlight` call each row
    labels: list[tuple[Any, list[Any]]]  # the columns of labels, with their names
    columns: dict[Any, list[Any]]


def _data(data: Any, index: Any) -> Data:
    if isinstance(data, Table):
        plain = data.plain
        levels = data.index_names or [None] * bool(index)  # asked for, though it only counts
        cells = list(zip(*plain.rows, strict=True)) or [()] * len(plain.columns)
        return Data(
            data.keys(),
            [(name, [each[level] for each in plain.index]) for level, name in enumerate(levels)],
            {
                name: [each if type(each) is float else for_jinja(each) for each in column]
                for name, column in zip(plain.columns, cells, strict=True)
            },
        )
    data = dict(data.items()) if isinstance(data, Fields) else data
    if isinstance(data, Mapping) and not isinstance(data, Row):
        if data and all(
            isinstance(e, Table) and e.plain.observations is not None for e in data.values()
        ):
            return _side_by_side(data)
        rows = [each if isinstance(each, Mapping) else {"value": each} for each in data.values()]
        return Data(list(data), [(None, list(data))], _columns(rows))
    is_listed = hasattr(data, "__iter__") and not isinstance(data, str | Row)
    rows = list(data) if is_listed else []
    if not is_listed or not all(isinstance(each, Mapping) for each in rows):
        fix = "Give it a DataFrame, a Series, a fitted model, a dict or a list of rows."
        raise UsageError("table() needs a table", fix)
    if not rows or not all(isinstance(each, Row) for each in rows):
        return Data([f"row {number}" for number in range(1, len(rows) + 1)], [], _columns(rows))
    of_table: list[Any] = rows
    levels_ = enumerate(of_table[0].table.index_names)
    labels = [(name, [row.labels[level] for row in of_table]) for level, name in levels_]
    return Data([row.label for row in of_table], labels, _columns(rows))


def _side_by_side(models: Mapping[Any, Table]) -> Data:
    terms = list(dict.fromkeys(term for each in models.values() for term in each.keys()))  # noqa: SIM118
    columns = {}
    for name, model in models.items():
        found = {row.label: Estimate(row["estimate"], row["low"], row["high"]) for row in model}
        columns[name] = [*map(found.get, terms), model.plain.observations or None]
    return Data([*terms, "N"], [("term", [*terms, "N"])], columns)


def _columns(rows: list[Any]) -> dict[Any, list[Any]]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def lay_out(
    ledger: Ledger,
    site: Site,
    source: Any,
    columns: Any = None,
    digits: Any = None,
    index: Any = None,
    rows: Any = None,
    highlight: Any = None,
) -> Grid:
    """The rows and columns that a call of `table` asks for, formatted."""
    data = _data(source, index)
    wanted = _specifications(columns, list(data.columns), [name for name, _ in data.labels])
    order = range(len(data.names)) if rows is None else _positions(rows, data.names)
    marked = set() if highlight is None else set(_positions(highlight, data.names))
    labels = [
        (name, [_label(cells[i]) for i in order])
        for name, cells in data.labels
        if index is not False
    ]
    shown = [name for name in wanted if name in data.columns]
    is_long = len(order) * len(shown) > limits.MARKED_CELLS
    # A cell's name is spelled from the labels that are shown, or else from its row's place.
    keys = (
        []
        if is_long
        else [
            f"{site.name}[{', '.join(_key(cells[row]) for _, cells in labels) or row}]"
            for row in range(len(order))
        ]
    )
    counts = [row for row, i in enumerate(order) if str(data.names[i]).lower() in COUNTS]

    def heading(typed: Any, name: Any) -> str:
        if typed is not None:
            return ledger.show(
                typed, site._replace(sources=frozenset()) if isinstance(typed, Typed) else site
            )
        text = "" if name is None else str(name)
        return text and ledger.stash.token(Value(escape(text), text))

    laid: list[GridColumn] = []
    for name, texts in labels:
        typed = (
            index if isinstance(index, str) and not laid else wanted.get(name, {}).get("heading")
        )
        laid.append(
            GridColumn(heading(typed, name), "label", list(map(escape, texts)), texts, [texts])
        )
    for name in shown:
        options, cells = wanted[name], [data.columns[name][i] for i in order]
        if "digits" not in options and _holds_p_values(name, cells, list(data.columns)):
            options = {"format": "pvalue", **options}
        is_public = "heading" not in options or isinstance(name, Typed)
        step = name if is_public else options["heading"]
        step = (
            ""
            if getattr(getattr(source, "plain", None), "series", False)
            else f".{step}"
            if str(step).isidentifier()
            else f"[{_key(str(step))}]"
        )
        column = _column(ledger, cells, options, digits, [key + step for key in keys], counts)
        laid.append(column._replace(heading=heading(options.get("heading"), name)))
    return Grid(
        laid,
        [i in marked for i in order],
        is_long,
        {"data-name": site.name, "data-from": ledger.sources(site)},
    )


def _label(label: Any) -> str:
    """A label is a name: 0.1234 and 0.1235 must stay apart."""
    return (
        DASH if is_missing(label) else f"{label:.15g}" if isinstance(label, float) else str(label)
    )


def _key(label: str) -> str:
    return label if label.isdecimal() else json.dumps(label, ensure_ascii=False)


def _column(
    ledger: Ledger,
    cells: list[Any],
    options: Mapping[str, Any],
    digits: Any,
    keys: list[str],
    counts: list[int],
) -> GridColumn:
    kinds = set(map(type, cells))
    if any(issubclass(kind, Typed) for kind in kinds) and (
        typed := [e for e in cells if isinstance(e, Typed) and re.search(r"\d", str(e))]
    ):
        raise UsageError(f'a typed number: "{typed[0]}"', "Report it from the script.")
    plain = [getattr(each, "source", each) for each in cells] if Formatted in kinds else cells
    unrounded = [plain]
    if any(isinstance(each, Estimate) for each in plain):
        unrounded = [[[*parts(each), None, None][part] for each in plain] for part in range(3)]
    style = _style(
        options, digits, [each for part in unrounded for each in part if is_number(each)]
    )
    single, whole = style._replace(interval=False), style._replace(interval=False, digits=0)
    if {"digits", "format"} & {*options}:
        whole = single
    if kinds == {float} and not keys and not counts:
        texts = [_missing(each) if is_missing(each) else single.text(each) for each in cells]
        return GridColumn(
            "",
            "number",
            list(map(escape, texts)) if style.unit == "pvalue" else texts,
            texts,
            unrounded,
        )
    values = []
    for row, cell in enumerate(cells):
        if isinstance(cell, Estimate) and any(map(is_missing, parts(cell))):
            cell = cell.value
        # pandas makes a float of a count that shares its column with means, as in describe().
        is_count = isinstance(cell, int) or (
            row in counts and isinstance(cell, float) and cell.is_integer()
        )
        own = style if isinstance(cell, Estimate) else whole if is_count else single
        values.append(
            ledger.value(
                _missing(cell) if is_missing(cell) else cell, keys[row] if keys else "", style=own
            )
        )
    numeric = all(
        is_number(each) or isinstance(each, Estimate | Formatted | Rounded | None) for each in cells
    )
    html = [each.html if keys else escape(each.text) for each in values]
    return GridColumn(
        "", "number" if numeric else "text", html, [each.text for each in values], unrounded
    )


def _missing(cell: float | None) -> str:
    return DASH if cell is None or cell != cell else "∞" if cell > 0 else "−∞"


def _holds_p_values(name: Any, cells: list[Any], beside: list[Any]) -> bool:
    if not P_VALUE.fullmatch(str(name)):
        return False
    numbers = [cell for cell in cells if not is_missing(cell)]
    # A bare "p" may be a share, whose zero is a true zero.
    is_share = name == "p" and "se" not in beside and not all(numbers)
    return all(isinstance(p, float) and 0 <= p <= 1 for p in numbers) and not is_share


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


def _style(options: Mapping[str, Any], digits: Any, numbers: list[float]) -> Style:
    style = formats.parse(options.get("format", "auto"))
    if "digits" in options:
        style = style.then("fixed", options["digits"])
    elif (
        style.digits is None
        and style.unit != "pvalue"
        and any(isinstance(each, float) for each in numbers)
    ):
        style = style.then("fixed", digits)
    return style.fitted(numbers)
