"""Telling which row and which column of one table is which in another."""

import operator
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable
from typing import Any

from onrecord.document import grid, nodes, wording
from onrecord.record.verdict import numbers

SAMPLED_ROWS = 200
Key = tuple[Any, int]  # a row's or a column's labels, and its turn among equal ones


def _with_turns(labels: Iterable[Hashable]) -> list[Key]:
    """Each label with its turn among equal ones."""
    seen, keys = Counter[Hashable](), []
    for label in labels:
        keys.append((label, seen[label]))
        seen[label] += 1
    return keys


class Keyed:
    """A table's grid, with the key by which each row and each column is known.

    `with_marks` reads a footnote's mark as part of the words beside it, as an early record does.
    """

    def __init__(self, table: nodes.Table, with_marks: bool = False) -> None:
        self.grid, self.long = grid.of(table), grid.long_rows(table)
        for line in (*self.grid.head, *self.grid.body) if with_marks else ():
            line.places[:] = map(_with_marks, line.places)
        self.grid.head[:] = grid.without_titles([line for line in self.grid.head if line.places])
        self.headings, self.body = self.grid.headings, self.grid.body
        self.label_count = self._count_labels()
        labels, group = [], ""
        for line in self.body:
            group = line.places[0].text if grid.is_group(line) else group
            labels.append((group, *(place.text for place in line.places[: self.label_count])))
        self.rows = _with_turns(labels)
        # Columns of labels are known by their place.
        self.columns = _with_turns([*range(self.label_count), *self.headings[self.label_count :]])

    def _count_labels(self) -> int:
        """Its columns of row headers, or else its first column, if that is not of numbers."""
        lines = [line for line in self.body[:SAMPLED_ROWS] if not grid.is_group(line)]
        headers = (
            next((n for n, place in enumerate(line.places) if not place.is_header), 0)
            for line in lines
        )
        if count := min(headers, default=0):
            return count
        first = lines[0].places[0].cell if lines and self.grid.width > 1 else None
        is_text = (
            self.long.columns[0].kind == "text" if self.long else first and not first.is_number
        )
        return int(bool(is_text) and self.grid.width > 1)

    def names_apart_from(self, rows: Container[int], columns: Container[int]) -> list[str]:
        """What its other rows and columns are called."""
        names = [" ".join(headings) for n, headings in enumerate(self.headings) if n not in columns]
        others = (labels for n, (labels, _) in enumerate(self.rows) if n not in rows)
        names += [" ".join(dict.fromkeys(filter(None, labels))) for labels in others]
        return [f"“{name}”" for name in names if name]

    def texts(self, row: int) -> tuple[str, ...]:
        """All that a row shows."""
        return tuple(place.text for place in self.body[row].places)

    @property
    def has_numbers(self) -> bool:
        """Whether any cell but a label shows one."""
        cells = (
            place.text
            for line in self.body[:SAMPLED_ROWS]
            for place in line.places[self.label_count :]
        )
        return any(map(numbers.NUMERAL.match, cells))

    def heading_cell(self, column: int) -> nodes.Cell:
        """A column's own heading, which says how the note asked for it."""
        cell = self.grid.head[-1].places[column].cell if self.grid.head else None
        return cell or nodes.Cell()

    def unrounded(self, row: int, column: int) -> list[Any]:
        """A computed cell's value, or its estimate's three."""
        if self.long:
            return [part[row] for part in self.long.columns[column].unrounded]
        cell = self.body[row].places[column].cell
        return list(cell.unrounded) if cell else []


def _with_marks(place: grid.Place) -> grid.Place:
    """A number is left without: with its mark, it was another number."""
    if not place.cell or (place.cell.is_number and not place.is_header):
        return place
    if any(title.parent.tag == "svg" for title in place.cell.find("title")):  # an icon's name
        return place._replace(text=place.cell.text())
    return place._replace(text=wording.words(place.cell, lambda _: False))


def same_keys(olds: list[Key], news: list[Key]) -> dict[int, int]:
    """For each old position whose key is still there, the new one."""
    places = {key: position for position, key in enumerate(news)}
    return {position: places[key] for position, key in enumerate(olds) if key in places}


def same_rows(old: Keyed, new: Keyed) -> tuple[dict[int, int], bool]:
    """Pair rows by their keys, and say whether some had to be paired by what they show.

    That is so where a row came or went among others with the same labels. Their turns have then
    shifted, and a notice that went by turn would give one row's cells to another.
    """
    rows, has_shifted = same_keys(old.rows, new.rows), False
    alike: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, table in enumerate((old, new)):
        for row, (labels, _) in enumerate(table.rows):
            alike[labels][side].append(row)
    for olds, news in (pair for pair in alike.values() if len(pair[0]) != len(pair[1])):
        before, now = list(map(old.texts, olds)), list(map(new.texts, news))
        by_text = same_keys(_with_turns(before), _with_turns(now))
        if len(by_text) > sum(map(operator.eq, before, now, strict=False)):
            for row in olds:
                rows.pop(row, None)
            rows |= {olds[was]: news[is_now] for was, is_now in by_text.items()}
            has_shifted = True
    return rows, has_shifted
