"""A table as a grid, in which a merged cell stands in each place that it covers."""

from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from onrecord.document import wording
from onrecord.document.nodes import Cell, LongRows, Row, Table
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
    row: Row | None = None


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
    rows = rows_of(table)
    head = _head_of(rows)
    in_head = set(head)
    grid = Grid(list(spread(head)), list(spread([row for row in rows if row not in in_head])))
    width = max((len(line.places) for line in (*grid.head, *grid.body)), default=0)
    for line in (*grid.head, *grid.body):
        line.places.extend([Place("")] * (width - len(line.places)))
    if long := long_rows(table):
        grid.body.extend(islice(_long_lines(long), most_long_rows))
    return grid


def long_rows(table: Table) -> LongRows | None:
    """The rows of a table that is too long to have a node for each cell."""
    return next((node for node in table.children if isinstance(node, LongRows)), None)


def is_group(line: Line) -> bool:
    """Whether a row is one cell, which names the rows below it."""
    cells = [place.cell for place in line.places[:1] + line.places[-1:]]
    return len(line.places) > 1 and cells[0] is not None and cells[0] is cells[1]


def without_titles(head: list[Line]) -> list[Line]:
    """Some rows of headings without the title, which great_tables puts in cells above them."""
    return list(dropwhile(_is_title, head))


def _is_title(line: Line) -> bool:
    if not (is_group(line) or len(line.places) == 1):
        return False
    return bool(line.places[0].text) and not line.places[0].is_header


def _head_of(rows: list[Row]) -> list[Row]:
    """The rows of headings. Without a `thead`, they are the first that hold nothing else."""
    if head := [row for row in rows if row.parent.tag == "thead"]:
        return head
    for row in rows:
        cells = row.find("td", "th")
        is_data = any(cell.tag == "td" and (cell.text() or cell.find()) for cell in cells)
        is_last = row is rows[-1]
        if is_data or not row.find("th") or (head and (len(cells) == 1 or is_last)):
            break
        head.append(row)
    return head


def rows_of(group: Element) -> list[Row]:
    """The rows of one table, without those of any table in its cells."""
    rows: list[Row] = []
    for node in group.children:
        if isinstance(node, Row):
            rows.append(node)
        elif isinstance(node, Element) and node.tag in ("thead", "tbody", "tfoot"):
            rows += rows_of(node)
    return rows


def spread(rows: list[Row]) -> Iterator[Line]:
    """The places of some rows, which may differ in width."""
    above: dict[int, tuple[int, Place]] = {}  # by column: for how many more rows a cell goes on
    for row in rows:
        places: list[Place] = []
        waiting = [node for node in reversed(row.children) if isinstance(node, Cell)]
        while waiting or above.get(len(places), (0,))[0]:
            rows_left, place = above.get(len(places), (0, None))
            across = 1
            if not (rows_left and place):
                cell = waiting.pop()
                place = Place(wording.words(cell), cell.tag == "th", cell)
                across, rows_left = _span(cell, "colspan"), _span(cell, "rowspan")
            for _ in range(across):
                above[len(places)] = rows_left - 1, place
                places.append(place)
        yield Line(places, row.is_highlighted, row)


def _span(cell: Cell, name: str) -> int:
    value = cell.attributes.get(name, "")
    return min(max(int(value), 1), MOST_SPANNED) if value.isdecimal() else 1


def _long_lines(rows: LongRows) -> Iterator[Line]:
    are_labels = [column.kind == "label" for column in rows.columns]
    texts = zip(*(column.texts for column in rows.columns), strict=True)
    for row, is_highlighted in zip(texts, rows.highlighted, strict=True):
        yield Line(list(map(Place, row, are_labels, strict=False)), is_highlighted)
