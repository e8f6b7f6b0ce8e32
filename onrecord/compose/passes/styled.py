"""Making nodes of another library's tables, and of any other HTML that a script showed."""

import json
import re
from collections.abc import Iterator

from onrecord.document import grid, nodes, sheets, wording
from onrecord.document.nodes import Captioned, Cell, Row, Table, Value
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

NUMBER = re.compile(r"[-−+$€£]?[\d.,]+(?:e[-+]?\d+|%)?|NaN|nan|\.\.\.|…")
PLAIN_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d{1,2})?")
COLOURS = re.compile(r'[";](color|background[\w-]*):|<(svg|img)\b')
REFERENCE = re.compile(r"(url\(#|\A#)(?=d\d)")


def frame_of(html: str) -> Captioned:
    """The node for HTML that was made safe in the script's process."""
    children = list(map(_as_node, tree.parse(html).children))
    frame = Captioned(kind="markup", has_colours=bool(COLOURS.search(html))).holding(*children)
    for cell in frame.all(Cell):
        cell.is_number = cell.tag == "td" and bool(NUMBER.fullmatch(cell.text(_is_beside_words)))
    for table in frame.all(Table):
        frame.kind = "styled"
        _align_headings(table)
    return frame


def _as_node(node: Node) -> Node:
    if not isinstance(node, Element):
        return node
    given = dict(node.attributes)
    kind, unrounded = given.pop("class", ""), given.pop("data-unrounded", "")
    made = nodes.Mark() if kind == "note-mark" else nodes.markup(node.tag, given)
    if isinstance(made, Row):
        made.total = kind
    elif isinstance(made, Cell) and unrounded:
        made.unrounded = (json.loads(unrounded),)
    made.append(*map(_as_node, node.children))
    return made


def _is_beside_words(node: Node) -> bool:
    return isinstance(node, Element) and (wording.is_mark(node) or node.tag in wording.DRAWINGS)


def _align_headings(table: Table) -> None:
    cells = grid.of(table)
    lines = (line for line in cells.body if not grid.is_group(line))
    numeric = {
        column
        for line in lines
        for column, place in enumerate(line.places)
        if place.cell and place.cell.is_number and place.text not in ("...", "…")
    }
    for line in grid.without_titles(cells.head):
        for column, place in enumerate(line.places):
            if place.cell and column in numeric:
                place.cell.is_number = True


def settle(frame: Captioned) -> None:
    """Name the numbers and the drawings' ids in a frame, which now has its name and its id."""
    for count, drawing in enumerate(frame.find("svg"), 1):
        if not drawing.inside("svg"):
            _prefix_ids(drawing, f"{frame.attributes['id']}-{count}-")
    for table in frame.all(Table):
        for cell, name in _named_cells(table, frame.name):
            _make_value(cell, name)


def _prefix_ids(drawing: Element, prefix: str) -> None:
    for element in (drawing, *drawing.find()):
        for name, value in element.attributes.items():
            if name == "id":
                element.attributes[name] = prefix + value
            elif name == "href" or "url(#" in value:
                element.attributes[name] = REFERENCE.sub(lambda start: start[0] + prefix, value)


def _named_cells(table: Table, name: str) -> Iterator[tuple[Cell, str]]:
    """Each cell that shows a number, with a name made of its row's labels and its heading."""
    sheet, done = sheets.of(table), set[Cell]()
    for row, line in enumerate(sheet.lines):
        labels = [place.text for place in line.places[: sheets.label_count(line)]]
        labels = list(filter(None, [*sheet.groups[row : row + 1], *(labels or [str(row)])]))
        beside = ""  # without headings, a value goes by the label before it
        for column, (text, is_header, cell) in enumerate(line.places):
            if is_header or not any(map(str.isdecimal, text)):
                beside = text or beside
            elif cell and cell not in done:
                done.add(cell)
                heading = sheet.headings[column] if sheet.headings else ""
                keys = [beside] if beside and not sheet.headings else labels
                step = (
                    f".{heading}" if heading.isidentifier() else heading and f"[{key_of(heading)}]"
                )
                yield cell, f"{name}[{', '.join(map(key_of, keys))}]{step}"


def key_of(label: str) -> str:
    """A row's label or a column's heading, as it stands in a cell's name."""
    return label if label.isdecimal() else json.dumps(label, ensure_ascii=False)


def _make_value(cell: Cell, name: str) -> None:
    """Put a cell's words in a Value, without the marks and the drawings on either side."""
    holder: Element = cell
    while True:
        said = [n for n, node in enumerate(holder.children) if _has_words(node)]
        inner = holder.children[said[0]]
        is_box = isinstance(inner, Element) and (inner.tag in tree.BLOCKS or _has_blocks(inner))
        if not (len(said) == 1 and is_box and isinstance(inner, Element)) or inner.tag == "table":
            break
        holder = inner
    run = slice(said[0], said[-1] + 1)
    if any(isinstance(node, Element) and _has_blocks(node) for node in holder.children[run]):
        return
    text = wording.words(cell).replace("−", "-")
    value = Value(name=name)
    if cell.unrounded and isinstance(cell.unrounded[0], int | float):
        value.exact = cell.unrounded[0]
    else:
        value.is_rounded = True
        if plain := PLAIN_NUMBER.fullmatch(text):
            value.exact = float(text) if any(plain.groups()) else int(text)
    value.is_number, cell.unrounded = value.exact is not None, cell.unrounded or (text,)
    holder.children[run] = holder.adopt([value.holding(*holder.children[run])])


def _has_words(node: Node) -> bool:
    if isinstance(node, Text):
        return bool(node.words.strip())
    return isinstance(node, Element) and not _is_beside_words(node) and bool(wording.words(node))


def _has_blocks(element: Element) -> bool:
    return element.tag in tree.BLOCKS or bool(element.find(*tree.BLOCKS))
