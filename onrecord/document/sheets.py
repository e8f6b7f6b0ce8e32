"""A table as a spreadsheet has it: one row of headings, and each value under its own."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from onrecord.document import grid, wording
from onrecord.document.grid import Line, Place
from onrecord.document.nodes import Captioned, Table
from onrecord.support.tree import Element

GROUP = "group"  # the heading of the column that stands for a table's group rows


class Sheet(NamedTuple):
    """A table's rows of values, without its title, its notes and the rows that name its groups."""

    headings: list[str]  # none if it has none
    lines: list[Line]
    groups: list[str]  # for each line, or none if it has no groups


def of(table: Table, most_long_rows: int | None = None) -> Sheet:
    """Read a table as a sheet."""
    cells = grid.of(table, most_long_rows)
    has_data = any(not place.is_header for line in cells.body[:50] for place in line.places)
    lines, groups, group = [], [], ""
    for line in cells.body:
        is_alone = line.row is not None and len(line.row.find("td", "th")) == 1
        if line.row and is_alone and line.row.parent.tag == "tfoot":
            continue
        is_lone_label = cells.width == 1 and has_data and line.places[0].is_header
        if grid.is_group(line) or is_lone_label:
            group = line.places[0].text
        else:
            lines.append(line)
            groups.append("" if line.row and line.row.total == "grand" else group)
    if not lines and cells.body:  # so those rows were all that it says
        lines, groups = cells.body, []
    return Sheet(_headings(cells, lines), lines, groups if any(groups) else [])


def _headings(cells: grid.Grid, lines: list[Line]) -> list[str]:
    head = grid.without_titles(cells.head)
    # Below its headings, polars has a row of types.
    head = [line for line in head if any(place.is_header for place in line.places)] or head
    if not head:
        return []
    columns = [list(column) for column in zip(*(line.places for line in head), strict=True)]
    # pandas gives the names of the labels a row of their own, below those of the columns' levels.
    count = label_count(lines[0]) if lines else 0
    if len(head) > 1 and not any(place.text for place in head[-1].places[count:]):
        columns[:count] = [column[-1:] for column in columns[:count]]
    return [" ".join(dict.fromkeys(filter(None, map(_heading, column)))) for column in columns]


def _heading(place: Place) -> str:
    names_its_row = place.cell and place.cell.attributes.get("scope") == "row"
    return "" if names_its_row else _text(place)


def label_count(line: Line) -> int:
    """How many of a row's first places are its labels."""
    return next((n for n, place in enumerate(line.places) if not place.is_header), 0)


def _text(place: Place) -> str:
    return place.text or (wording.description(place.cell) if place.cell else "")


def _for_programs(place: Place) -> str:
    return _text(place).replace("−", "-")


def unrounded(table: Table) -> list[tuple[Any, ...]]:
    """A table's rows for other programs, with three columns for one that holds estimates."""
    sheet, long, columns = of(table, 0), grid.long_rows(table), []
    if sheet.groups:
        columns.append([GROUP] * bool(sheet.headings) + sheet.groups)
    for number in range(len(sheet.headings or (sheet.lines[0].places if sheet.lines else ()))):
        parts = long.columns[number].unrounded if long else _parts(sheet, number)
        for suffix, values in zip(("", " low", " high"), parts, strict=False):
            columns.append([sheet.headings[number] + suffix, *values] if sheet.headings else values)
    return list(zip(*columns, strict=True))


def _parts(sheet: Sheet, column: int) -> list[list[Any]]:
    places = (line.places[column] for line in sheet.lines)
    values = [(place.cell and place.cell.unrounded) or (_for_programs(place),) for place in places]
    return [list(part) for part in zip(*values, strict=True)] or [[]]


def as_shown(table: Table) -> list[list[str]]:
    """A table's rows as they read, under one row of headings, with a minus that programs know."""
    sheet = of(table)
    rows = [list(map(_for_programs, line.places)) for line in sheet.lines]
    for row, group in zip(rows, sheet.groups, strict=False):
        row.insert(0, group)
    headings = [GROUP] * bool(sheet.groups) + sheet.headings
    return [headings, *rows] if sheet.headings else rows


def stems(body: Element) -> Iterator[tuple[Table, str]]:
    """Each table of a page with the stem of its CSV: its caption's id, where it has a caption."""
    tables = body.all(Table)
    frames = [
        next((node for node in table.ancestors() if isinstance(node, Captioned)), None)
        for table in tables
    ]
    anchors = [frame.attributes.get("id", "") if frame else "" for frame in frames]
    taken = set[str]()
    for count, (table, anchor) in enumerate(zip(tables, anchors, strict=True), 1):
        stem, turn = anchor if anchor.startswith("tbl-") else f"table-{count}", 1
        while stem in taken or (turn > 1 and stem in anchors):
            stem = f"{anchor}-{(turn := turn + 1)}"
        taken.add(stem)
        yield table, stem
