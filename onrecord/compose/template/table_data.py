"""Whatever a note gives to `table`, in one form."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from onrecord.compose.template.results import Fields, Row, TableView, for_jinja
from onrecord.compose.template.values import Estimate
from onrecord.support.faults import UsageError


class TableData(NamedTuple):
    """Any kind of table, by its columns."""

    names: list[Any]  # what `rows` and `highlight` call each row
    labels: list[tuple[Any, list[Any]]]  # the columns of labels, with their names
    columns: dict[Any, list[Any]]
    is_series: bool = False


def gather(source: Any, wants_index: bool) -> TableData:
    """Turn whatever a note gave to `table` into a TableData.

    `wants_index` asks for a table's index even where that only counts its rows.
    """
    if isinstance(source, TableView):
        return _from_table(source, wants_index)
    if isinstance(source, Fields):
        source = dict(source.items())
    if isinstance(source, Mapping) and not isinstance(source, Row):
        if source and all(map(_is_model, source.values())):
            return _side_by_side(source)
        rows = [
            value if isinstance(value, Mapping) else {"value": value} for value in source.values()
        ]
        return TableData(list(source), [(None, list(source))], _columns(rows))
    if hasattr(source, "__iter__") and not isinstance(source, str | Row):
        rows = list(source)
        if all(isinstance(row, Mapping) for row in rows):
            return _from_rows(rows)
    fix = "Give it a DataFrame, a Series, a fitted model, a dict or a list of rows."
    raise UsageError("table() needs a table", fix)


def _from_table(table: TableView, wants_index: bool) -> TableData:
    plain = table.plain
    levels = table.index_names or ([None] if wants_index else [])
    labels = [
        (name, [row_labels[level] for row_labels in plain.index])
        for level, name in enumerate(levels)
    ]
    cells = list(zip(*plain.rows, strict=True)) or [()] * len(plain.columns)
    columns = {
        name: [cell if type(cell) is float else for_jinja(cell) for cell in column]
        for name, column in zip(plain.columns, cells, strict=True)
    }
    return TableData(table.keys(), labels, columns, plain.series)


def _from_rows(rows: list[Any]) -> TableData:
    """Make a table of a list of rows.

    A table's own rows keep their labels, as after `sort` or `selectattr`.
    """
    if not rows or not all(isinstance(row, Row) for row in rows):
        return TableData(
            [f"row {number}" for number in range(1, len(rows) + 1)], [], _columns(rows)
        )
    levels = enumerate(rows[0].table.index_names)
    labels = [(name, [row.labels[level] for row in rows]) for level, name in levels]
    return TableData([row.label for row in rows], labels, _columns(rows))


def _is_model(result: Any) -> bool:
    return isinstance(result, TableView) and result.plain.observations is not None


def _side_by_side(models: Mapping[Any, TableView]) -> TableData:
    terms = list(dict.fromkeys(row.label for model in models.values() for row in model))
    columns = {}
    for name, model in models.items():
        found = {row.label: Estimate(row["estimate"], row["low"], row["high"]) for row in model}
        columns[name] = [*map(found.get, terms), model.plain.observations or None]
    return TableData([*terms, "N"], [("term", [*terms, "N"])], columns)


def _columns(rows: list[Any]) -> dict[Any, list[Any]]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}
