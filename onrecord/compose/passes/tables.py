"""Making Tables: of a computed layout, of another library's HTML, and of those that were typed."""

import re

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.stash import Place
from onrecord.compose.stashed import LaidColumn, Layout
from onrecord.document import nodes
from onrecord.document.nodes import Captioned, Cell, LongRows, Row, Table
from onrecord.support import tree
from onrecord.support.tree import Element, Node

NUMBER = re.compile(r"[-−+$€£]?[\d.,]+(?:e[-+]?\d+|%)?|NaN|nan|\.\.\.|…")


def computed(parsed: ParsedNote, layout: Layout, place: Place) -> Table:
    """The table for a layout, with its headings converted."""
    head = Row()
    for heading, column, _, spelled, is_typed, source in layout.columns:
        words, is_number = parsed.inline(heading, place), column.kind == "number"
        cell = Cell(tag="th", attributes={"scope": "col"}, is_number=is_number) if words else Cell()
        cell.format, cell.is_typed, cell.source = spelled if is_number else "", is_typed, source
        head.append(cell.holding(*words))
    body: Element
    if layout.is_long:
        columns = [laid.column for laid in layout.columns]
        body = LongRows(columns=columns, highlighted=layout.highlighted)
        searched = (column.texts for column in columns if column.kind != "number")
        body.words = f" {' '.join(map(' '.join, searched))} "
    else:
        body = Element("tbody")
        for number, is_highlighted in enumerate(layout.highlighted):
            cells = (_cell(laid, number) for laid in layout.columns)
            body.append(Row(is_highlighted=is_highlighted).holding(*cells), "\n")
    return Table().holding(Element("thead", {}, head), "\n", body)


def _cell(laid: LaidColumn, row: int) -> Cell:
    kind, texts, parts = laid.column
    unrounded = tuple(part[row] for part in parts)
    if kind == "label":
        return Cell(tag="th", attributes={"scope": "row"}, unrounded=unrounded).holding(texts[row])
    return Cell(is_number=kind == "number", unrounded=unrounded).holding(
        tree.copy(laid.values[row])
    )


def styled(html: str) -> Captioned:
    """The node for tables that another library has laid out."""
    has_colours = bool(re.search(r'[";](color|background[\w-]*):', html))
    frame = Captioned(kind="styled", has_colours=has_colours)
    frame.append(*map(_as_markup, tree.parse(html).children))
    for cell in frame.all(Cell):
        cell.is_number = cell.tag == "td" and bool(NUMBER.fullmatch(cell.text()))
    for table in frame.all(Table):
        _align_headings(table)
    return frame


def _as_markup(node: Node) -> Node:
    if not isinstance(node, Element):
        return node
    made = nodes.markup(node.tag, node.attributes)
    made.append(*map(_as_markup, node.children))
    return made


def _align_headings(table: Table) -> None:
    rows = table.all(Row)
    for row in (row for row in rows if row.inside("thead")):
        for heading, cell in zip(row.all(Cell)[::-1], rows[-1].all(Cell)[::-1], strict=False):
            heading.is_number |= cell.is_number


def name_the_rest(parsed: ParsedNote, has_downloads: bool) -> None:
    """Give a title, and a CSV, to each table that we did not lay out."""
    for count, table in enumerate(parsed.body.all(Table), 1):
        if not table.title:
            table.title = f"Unnumbered table {count}"
            table.file = f"table-{count}" if has_downloads else ""
            for cell in table.find("th"):
                cell.tag = "th" if cell.children else "td"
