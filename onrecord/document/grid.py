"""A table as a grid, in which a merged cell stands in each place that it covers."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from onrecord.document.nodes import Cell, FootnoteCall, LongRows, Row, Table
from onrecord.support.tree import Element

MOST_SPANNED = 1000  # as in browsers


class Place(NamedTuple):
    """What one place of a grid shows. In a long table, it has no `cell`."""

    text: str
    is_header: bool = False
    cell: Cell | None = None


class Line(NamedTuple):
    """One row of a grid."""

    places: list[Place]
    is_highlighted: bool = False


class Grid(NamedTuple):
    """A table's rows of headings and its other rows, all of one width."""

    head: list[Line]
    body: list[Line]

    @property
    def width(self) -> int:
        """How many columns it has."""
        return max((len(line.places) for line in (*self.head[:1], *self.body[:1])), default=0)

    @property
    def headings(self) -> list[tuple[str, ...]]:
        """For each column, the headings that span it and then its own."""
        return [
            tuple(dict.fromkeys(filter(None, (line.places[column].text for line in self.head))))
            for column in range(self.width)
        ]


def of(table: Table, most_long_rows: int | None = None) -> Grid:
    """Read a table's grid. Of a long table, the first rows may be enough."""
    rows = _rows(table)
    head = [row for row in rows if row.parent.tag == "thead"] or [
        row for row in rows[:1] if not row.find("td")
    ]
    in_head = set(head)
    grid = Grid(list(_spread(head)), list(_spread([row for row in rows if row not in in_head])))
    width = max((len(line.places) for line in (*grid.head, *grid.body)), default=0)
    for line in (*grid.head, *grid.body):
        line.places.extend([Place("")] * (width - len(line.places)))
    if long := long_rows(table):
        grid.body.extend(islice(_long_lines(long), most_long_rows))
    return grid


def long_rows(table: Table) -> LongRows | None:
    """The rows of a table that is too long to have a node for each cell."""
    return next((node for node in table.children if isinstance(node, LongRows)), None)


def unrounded(table: Table) -> list[tuple[Any, ...]]:
    """A table's rows for other programs, with three columns for one that holds estimates."""
    grid, long, columns = of(table, 0), long_rows(table), []
    for number, headings in enumerate(grid.headings):
        parts = long.columns[number].unrounded if long else _parts(grid, number)
        for suffix, values in zip(("", " low", " high"), parts, strict=False):
            columns.append([" ".join(headings) + suffix, *values] if grid.head else values)
    return list(zip(*columns, strict=True))


def as_shown(table: Table) -> list[list[str]]:
    """A table's rows as they read, under one row of headings, with a minus that programs know."""
    grid = of(table)
    headings = [[" ".join(words) for words in grid.headings]] * bool(grid.head)
    rows = ([place.text.replace("−", "-") for place in line.places] for line in grid.body)
    return [*headings, *rows]


def _parts(grid: Grid, column: int) -> list[list[Any]]:
    places = (line.places[column] for line in grid.body)
    values = [(place.cell and place.cell.unrounded) or (place.text,) for place in places]
    return [list(part) for part in zip(*values, strict=True)] or [[]]


def _rows(group: Element) -> list[Row]:
    """The rows of one table, without those of any table in its cells."""
    rows: list[Row] = []
    for node in group.children:
        if isinstance(node, Row):
            rows.append(node)
        elif isinstance(node, Element) and node.tag in ("thead", "tbody", "tfoot"):
            rows += _rows(node)
    return rows


def _spread(rows: list[Row]) -> Iterator[Line]:
    above: dict[int, tuple[int, Place]] = {}  # by column: for how many more rows a cell goes on
    for row in rows:
        places: list[Place] = []
        waiting = [node for node in reversed(row.children) if isinstance(node, Cell)]
        while waiting or above.get(len(places), (0,))[0]:
            rows_left, place = above.get(len(places), (0, None))
            across = 1
            if not (rows_left and place):
                cell = waiting.pop()
                text = cell.text(lambda node: isinstance(node, FootnoteCall))
                place = Place(text, cell.tag == "th", cell)
                across, rows_left = _span(cell, "colspan"), _span(cell, "rowspan")
            for _ in range(across):
                above[len(places)] = rows_left - 1, place
                places.append(place)
        yield Line(places, row.is_highlighted)


def _span(cell: Cell, name: str) -> int:
    value = cell.attributes.get(name, "")
    return min(max(int(value), 1), MOST_SPANNED) if value.isdecimal() else 1


def _long_lines(rows: LongRows) -> Iterator[Line]:
    are_labels = [column.kind == "label" for column in rows.columns]
    texts = zip(*(column.texts for column in rows.columns), strict=True)
    for row, is_highlighted in zip(texts, rows.highlighted, strict=True):
        yield Line(list(map(Place, row, are_labels, strict=False)), is_highlighted)
