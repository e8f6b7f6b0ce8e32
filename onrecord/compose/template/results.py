"""A script's results as a tree of dicts, tables and rows, whose leaves know their paths."""

import copy
import datetime
import math
from collections.abc import Iterator, Mapping
from typing import Any

from onrecord.compose.template.values import Estimate, Figure, Traced, named, quote
from onrecord.results import model
from onrecord.results.display import as_json


def trace(result: Any, path: str) -> Any:
    """A result as Jinja sees it."""
    match result:
        case list():
            return named([trace(each, f"{path}[{i}]") for i, each in enumerate(result)], path)
        case model.Estimate():
            return Estimate(result.value, result.low, result.high, path)
        case model.Figure():
            return Figure(result.svg, path)
        case model.Dictionary():
            return Fields(dict(result.items), path)
        case model.Table():
            return Table(result, path)
    return named(result, path)


def label(key: Any, path: str) -> Any:
    """A row's label or a dict's key, which is a result too."""
    return named(key, f"{path}.label")


def step(key: Any, dotted: bool = True) -> str:
    """How a path goes on to `key`. A key that the data chose stays in the path as its own name."""
    if isinstance(key, tuple):
        return f"[{', '.join(step(part, False)[1:-1] for part in key)}]"
    plain = (
        f".{key}" if dotted and isinstance(key, str) and key.isidentifier() else f"[{quote(key)}]"
    )
    if isinstance(key, Traced) and not key.path.endswith(
        (f"[{quote(key)}].label", f".{key}.label")
    ):
        return f"[{key.path}]"
    return plain


class Fields(Mapping[Any, Any], Traced):
    """A dict of results."""

    def __init__(self, raw: Mapping[Any, Any], path: str) -> None:
        self.raw, self.path = raw, path

    def at(self, path: str) -> Any:
        return Fields(self.raw, path)

    def __getitem__(self, key: Any) -> Any:
        return trace(self.raw[key], self.path + step(key))

    def __iter__(self) -> Iterator[Any]:
        return (label(key, self.path + step(key)) for key in self.raw)

    def __len__(self) -> int:
        return len(self.raw)


class Row(Fields):
    """A table's row, which also answers to `label`, `name` and the index's own names."""

    def __init__(
        self, raw: Mapping[Any, Any], path: str, labels: tuple[Any, ...], table: "Table"
    ) -> None:
        super().__init__(raw, path)
        self.labels, self.table = labels, table

    def at(self, path: str) -> Any:
        return Row(self.raw, path, self.labels, self.table)

    def label(self, level: int | None = None) -> Any:
        if len(self.labels) == 1:
            return label(self.labels[0], self.path)
        if level is None:
            return label(", ".join(map(str, self.labels)), self.path)
        return named(self.labels[level], f"{self.path}.label[{level}]")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | float) and not isinstance(
            key, Traced
        ):  # columns are named by text
            key = str(key)
        if key not in self.raw and key in self.table.index_names:
            return self.label(self.table.index_names.index(key))
        if key not in self.raw and key in ("label", "name"):
            return self.label()
        cell = super().__getitem__(key)
        return cell.at(self.path) if self.table.is_series else cell


class Table(Traced):
    """Read by row label, then column. A loop gives its rows, or a Series' values."""

    def __init__(self, plain: model.Table, path: str) -> None:
        self.plain, self.path, self.columns = plain, path, plain.columns
        self.labelled, self.is_series = plain.labelled, plain.series
        self.index_names = plain.index_names if plain.labelled else []
        self._labels = _labels(plain)
        self._positions: dict[tuple[Any, ...], int] = {}
        for position, each in (*enumerate(plain.index), *enumerate(self._labels)):
            self._positions.setdefault(tuple(each), position)

    def at(self, path: str) -> Any:
        moved = copy.copy(self)
        moved.path = path
        return moved

    def _row(self, position: int, key: tuple[Any, ...]) -> Row:
        labels = (self.plain.index if self.labelled else self._labels)[position]
        cells = dict(zip(self.columns, self.plain.rows[position], strict=True))
        return Row(cells, self.path + step(key), tuple(labels), self)

    def rows(self) -> list[Row]:
        return [self._row(position, key) for position, key in enumerate(self._labels)]

    def _entry(self, row: Row) -> Any:
        return row[self.columns[0]] if self.is_series else row

    def __getitem__(self, key: Any) -> Any:
        key = key if isinstance(key, tuple) else (key,)
        if key in self._positions:
            return self._entry(self._row(self._positions[key], key))
        rows = [row for row in self.rows() if row.labels[: len(key)] == key]
        if not rows:
            raise KeyError(key)
        return {row.label(len(key)): self._deeper(key, row) for row in rows}

    def _deeper(self, key: tuple[Any, ...], row: Row) -> Any:
        """With several index levels, `table[a][b]` is `table[a, b]`."""
        return self[(*key, row.labels[len(key)])]

    def __iter__(self) -> Iterator[Any]:
        return map(self._entry, self.rows())

    def __reversed__(self) -> Iterator[Any]:
        return iter(list(self)[::-1])

    def __len__(self) -> int:
        return len(self.plain.rows)

    def __contains__(self, key: object) -> bool:
        return (key if isinstance(key, tuple) else (key,)) in self._positions

    def keys(self) -> list[Any]:
        return [row.label() for row in self.rows()]

    def values(self) -> list[Any]:
        return list(self)

    def items(self) -> list[tuple[Any, Any]]:
        return list(zip(self.keys(), self, strict=True))


def _labels(plain: model.Table) -> list[tuple[Any, ...]]:
    """What tells the rows apart wherever they stand: the index, else the columns that name them."""
    if plain.labelled or plain.series:
        labels = [tuple(each) for each in plain.index]
    else:
        columns = [
            [as_json(cell) if isinstance(cell, datetime.date) else cell for cell in column]
            for column in zip(*plain.rows, strict=True)
        ]
        naming = [
            column for column in columns if all(isinstance(cell, str | None) for cell in column)
        ]
        naming += [column for column in columns if all(isinstance(cell, int) for cell in column)]
        naming += [
            [float(f"{cell:.6g}") for cell in column]
            for column in columns[:1]
            if all(isinstance(cell, float) and math.isfinite(cell) for cell in column)
        ]
        labels = [("row",)] * len(plain.rows)
        for count in range(1, len(naming) + 1):
            labels = list(zip(*naming[:count], strict=True))
            if len(set(labels)) == len(labels):
                break
    times: dict[tuple[Any, ...], int] = {}
    unique = []
    for each in labels:
        times[each] = times.get(each, 0) + 1
        unique.append(each if times[each] == 1 else (*each, f"#{times[each]}"))
    return unique
