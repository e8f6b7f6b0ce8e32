"""A script's results as a note reads them."""

import datetime
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from onrecord.compose.template.values import Estimate, is_number
from onrecord.compose.template.versions import Version
from onrecord.document.nodes import Document
from onrecord.results import model
from onrecord.results.display import as_json
from onrecord.support.faults import UsageError

VERSION_METHOD = "version()"  # as a call of `version` is spelled, since a result may have that name


def for_jinja(result: Any) -> Any:
    """A result in the form that a note reads."""
    match result:
        case list():
            return list(map(for_jinja, result))
        case model.Estimate():
            return Estimate(result.value, result.low, result.high)
        case model.Dictionary():
            return {key: for_jinja(value) for key, value in result.items}
        case model.Fields():
            return Fields(result)
        case model.TableResult():
            return TableView(result)
    return result


class Fields(list[Any]):
    """A named tuple or the like, which a note reads by name or by position."""

    def __init__(self, plain: model.Fields) -> None:
        self._named = {name: for_jinja(value) for name, value in plain.items}
        super().__init__(list(self._named.values())[: plain.counted])

    def __getitem__(self, key: Any) -> Any:
        return self._named[key] if isinstance(key, str) else super().__getitem__(key)

    def items(self) -> Any:
        """Every field with its name, whether or not a loop reads it."""
        return self._named.items()


class Quoted(Mapping[str, Any]):
    """Another note's results. `tell` hears of each that is read, and `past` gives a version."""

    def __init__(
        self, results: str, tell: Callable[[str], None], past: Callable[[int], Document] | None
    ) -> None:
        self._encoded, self._tell, self._past = results, tell, past
        self._versions: dict[int, Version] = {}

    def _version(self, number: object = None) -> Version:
        if not (self._past and isinstance(number, int)):
            raise UsageError("version() needs a version's number", "Write it as in version(3).")
        if number not in self._versions:
            self._versions[number] = Version(self._past(number), number, self._tell)
        return self._versions[number]

    @cached_property
    def _results(self) -> dict[str, Any]:
        named = model.decode(self._encoded).items()
        return {name: for_jinja(result) for name, result in named if name != model.SCRIPT}

    def __getitem__(self, name: str) -> Any:
        if name == VERSION_METHOD:
            return self._version
        result = self._results[name]
        self._tell(name)
        return result

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)


class Row(dict[str, Any]):
    """A table's row, which also answers to `label`, `name` and the index's own names."""

    labels: tuple[Any, ...]
    table: TableView

    @property
    def label(self) -> Any:
        """What the row is called."""
        return self.table.label(self.labels)

    def __missing__(self, key: Any) -> Any:
        if is_number(key):  # columns are named by text
            return self[str(key)]
        if key in self.table.index_names:
            return self.labels[self.table.index_names.index(key)]
        if key in ("label", "name"):
            return self.label
        raise KeyError(key)


class TableView:
    """A table as a note reads it: by row label, then column.

    A loop gives its rows, or a Series' values.
    """

    def __init__(self, plain: model.TableResult) -> None:
        self.plain = plain
        self.index_names = plain.index_names if plain.labelled else []

    @cached_property
    def labels(self) -> list[tuple[Any, ...]]:
        """Each row's labels.

        They are the index, or where that only counts, as few columns as tell the rows apart.
        """
        if self.plain.labelled or self.plain.series:
            return list(map(tuple, self.plain.index))
        columns = list(zip(*self.plain.rows, strict=True))
        kinds = (str | datetime.date | None, int)
        naming = [
            column
            for kind in kinds
            for column in columns
            if all(isinstance(cell, kind) for cell in column)
        ]
        labels = list(map(tuple, self.plain.index))
        for count in range(1, len(naming) + 1):
            labels = [tuple(map(as_json, cells)) for cells in zip(*naming[:count], strict=True)]
            if len(set(labels)) == len(labels):
                break
        return labels

    @cached_property
    def _positions(self) -> dict[tuple[Any, ...], int]:
        labelled = [*enumerate(self.plain.index), *enumerate(self.labels)]
        return {tuple(labels): position for position, labels in reversed(labelled)}

    def label(self, labels: tuple[Any, ...]) -> Any:
        """What a row with these labels is called."""
        return labels[0] if len(labels) == 1 else ", ".join(map(str, labels))

    def _entry(self, position: int) -> Any:
        row = Row(zip(self.plain.columns, map(for_jinja, self.plain.rows[position]), strict=True))
        row.labels, row.table = self.labels[position], self
        return row[self.plain.columns[0]] if self.plain.series else row

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return list(self)[key]
        key = key if isinstance(key, tuple) else (key,)
        if key in self._positions:
            return self._entry(self._positions[key])
        # With several index levels, `table[a][b]` is `table[a, b]`.
        if below := [labels[len(key)] for labels in self.labels if labels[: len(key)] == key]:
            return {label: self[(*key, label)] for label in below}
        raise KeyError(key)

    def __iter__(self) -> Iterator[Any]:
        return map(self._entry, range(len(self)))

    def __reversed__(self) -> Iterator[Any]:
        return iter(list(self)[::-1])

    def __len__(self) -> int:
        return len(self.plain.rows)

    def __contains__(self, key: object) -> bool:
        return (key if isinstance(key, tuple) else (key,)) in self._positions

    def keys(self) -> list[Any]:
        """What each row is called."""
        return list(map(self.label, self.labels))

    def values(self) -> list[Any]:
        """The table's rows, or a Series' values."""
        return list(self)

    def items(self) -> list[tuple[Any, Any]]:
        """Each row with what it is called."""
        return list(zip(self.keys(), self, strict=True))
