"""Making Tables: of a computed layout, and naming all others."""

from collections import Counter

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.stash import Place
from onrecord.compose.stashed import LaidColumn, Layout
from onrecord.document import nodes, sheets
from onrecord.document.nodes import Captioned, Cell, LongRows, Row, Table
from onrecord.support import tree
from onrecord.support.tree import Element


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


def name_the_rest(parsed: ParsedNote, has_downloads: bool) -> None:
    """Give a title, and a CSV, to each table that we did not lay out."""
    turns = Counter[str]()
    for count, (table, stem) in enumerate(sheets.stems(parsed.body), 1):
        frames = (node for node in table.ancestors() if isinstance(node, Captioned))
        label = next(filter(None, map(nodes.label_of, frames)), None)
        if not table.title:
            name = label.children[0].words.rstrip(".") if label else f"Unnumbered table {count}"
            turns[name] += 1
            table.title = name if turns[name] == 1 else f"{name}, part {turns[name]}"
            table.file = stem if has_downloads else ""
            for cell in table.find("th"):
                cell.tag = "th" if cell.children else "td"
