"""Leaving out what a script's HTML hides, so that nothing beside it shifts."""

import re
from collections import Counter

from onrecord.document import grid, nodes
from onrecord.runtime.converters.markup.css import Style
from onrecord.support.tree import Element

NOTHING = re.compile(r"(0+\.?0*|\.0+)([a-z]*|%)")
CLEAR = re.compile(r"transparent|#\w{6}00|#\w{3}0|(rgb|hsl)a\(.*[,/] *0\.?0* *\)")


def is_hidden(element: Element, style: Style) -> bool:
    """Whether a browser would draw nothing of an element."""
    return (
        "hidden" in element.attributes
        or style.get("display", "").lower() == "none"
        or style.get("visibility", "").lower() in ("hidden", "collapse")
        or bool(NOTHING.fullmatch(style.get("opacity", "")))
    )


def is_unreadable(element: Element, style: Style) -> bool:
    """Whether an element holds only words, and those have no size or no colour."""
    return bool(
        (NOTHING.fullmatch(style.get("font-size", "")) or CLEAR.fullmatch(style.get("color", "")))
        and "text" not in style.get("background-clip", style.get("-webkit-background-clip", ""))
        and not any(inner.attributes.keys() & {"style", "src", "d"} for inner in element.find())
    )


def close_up(table: Element, hidden: set[Element], columns: set[int]) -> None:
    """Take out a table's hidden rows and columns. A hidden cell in any other stays, empty."""
    assert isinstance(table, nodes.Table)
    if not (columns or hidden.intersection(table.find("tr", "td", "th"))):
        return
    rows = grid.rows_of(table)
    _drop_covered_cells(rows, hidden)
    cells = [[place.cell for place in line.places] for line in grid.spread(rows)]
    shown = {number for number, row in enumerate(rows) if row not in hidden}
    unseen = columns | _hidden_columns([cells[number] for number in shown], hidden)
    # For each cell, the rows and the columns that it still covers.
    covers: dict[nodes.Cell, tuple[set[int], set[int]]] = {}
    for number, row in enumerate(rows):
        row.children = []
        for column, cell in enumerate(cells[number] if number in shown else ()):
            if cell and column not in unseen:
                if cell not in covers:
                    row.append(cell)
                down, across = covers.setdefault(cell, (set(), set()))
                down.add(number)
                across.add(column)
        if number not in shown or not any(cells[number]):
            row.replace()
    for cell, covered in covers.items():
        for name, places in zip(("rowspan", "colspan"), covered, strict=True):
            cell.attributes.pop(name, None)
            cell.attributes |= {name: str(len(places))} if len(places) > 1 else {}


def _hidden_columns(rows: list[list[nodes.Cell | None]], hidden: set[Element]) -> set[int]:
    """The columns in which a cell is hidden, and none shows but those that span others too."""
    with_hidden, with_shown = set(), set()
    for row in rows:
        widths = Counter(row)
        for column, cell in enumerate(row):
            if cell in hidden:
                with_hidden.add(column)
            elif cell and widths[cell] == 1 and (cell.text() or cell.find()):
                with_shown.add(column)
    return with_hidden - with_shown


def _drop_covered_cells(rows: list[nodes.Row], hidden: set[Element]) -> None:
    """Some tools hide the cells that a merged one covers. Those hold no place of their own."""

    def is_even() -> bool:
        return len({len(line.places) for line in grid.spread(rows)}) == 1

    if is_even():
        return
    were = [row.children for row in rows]
    for row in rows:
        row.children = [cell for cell in row.children if cell not in hidden]
    if not is_even():
        for row, children in zip(rows, were, strict=True):
            row.children = children
