"""Tables as HTML, in a box that scrolls, and as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from onrecord.compose.markdown.parsed import Document
from onrecord.compose.model import Drawing, Grid
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

LONG_LABEL, PAGE_WIDTH = 18, 140  # in characters
SAMPLED = 200  # rows
NUMBER = re.compile(r"[-−+$€£]?[\d.,]+(?:e[-+]?\d+|%)?|NaN|nan|\.\.\.|…")
CELLS = {
    "label": '<th scope="row">{}</th>',
    "number": '<td class="number">{}</td>',
    "text": "<td>{}</td>",
}
LONG_CELLS = CELLS | {"number": "<td>{}</td>", "text": '<td class="words">{}</td>'}


def computed(document: Document, node: Text, caption: Element, anchor: str, name: str) -> Element:
    """Its rows may be many, and stay one node."""
    grid: Grid = node.stands_for.content
    head = Element("tr")
    for column in grid.columns:
        words = document.inline(column.heading, node.place)
        number = {"class": "number"} if column.kind == "number" else {}
        head.append(Element("th", {"scope": "col", **number}, *words) if words else Element("td"))
    forms = LONG_CELLS if grid.is_long else CELLS
    cells = [map(forms[each.kind].format, each.html) for each in grid.columns]
    starts = ('<tr class="highlight">' if each else "<tr>" for each in grid.highlighted)
    rows = "</tr>\n".join([*map("".join, zip(starts, *cells, strict=True)), ""])
    searched = (each.texts for each in grid.columns if each.kind != "number" or not grid.is_long)
    text = " ".join(map(" ".join, searched))
    start = tree.LONG_ROWS if grid.is_long else "<tbody>"
    body = Text(f" {text} ", f"{start}{rows}</tbody>", grid)
    headed = zip(head.find("th", "td"), grid.columns, strict=True)
    sample = ([cell.text(), *column.texts[:SAMPLED]] for cell, column in headed)
    caption.attributes["id"] = f"{anchor}-caption"
    label = {"aria-labelledby": f"{anchor}-caption"}
    table = Element("table", label, Element("thead", {}, head), "\n", body)
    return Element(
        "figure",
        {"class": "table", "id": anchor, **grid.origin},
        caption,
        *_boxed(table, anchor, name, sample),
    )


def styled(drawing: Drawing, caption: Element, anchor: str) -> Element:
    """One with colours of its own keeps a light page behind it."""
    table, origin = drawing
    content = tree.parse(table.html)
    for each in content.walk():
        if isinstance(each, Text):
            each.stands_for = table  # so that it is not taken for typed
        elif isinstance(each, Element) and each.tag == "td" and NUMBER.fullmatch(each.text()):
            each.attributes["class"] = "number"
    for each in content.find("table"):
        _align_headings(each)
    has_colours = re.search(r'[";](color|background[\w-]*):', table.html)
    kind = "styled on-light" if has_colours else "styled"
    return Element("figure", {"class": kind, "id": anchor, **origin}, caption, *content.children)


def _align_headings(table: Element) -> None:
    rows = [each.find("th", "td") for each in table.find("tr")]
    for row in rows[: len([each for each in table.find("tr") if each.inside("thead")])]:
        for heading, cell in zip(row[::-1], rows[-1][::-1], strict=False):
            if cell.has_class("number"):
                heading.attributes["class"] = "number"


def offer(document: Document, has_downloads: bool) -> None:
    """Box the tables that were typed, and write every table's CSV."""
    for count, table in enumerate(document.body.find("table"), 1):
        rows: Iterable[Iterable[Any]] = [
            [cell.text() for cell in row.find("th", "td")] for row in table.find("tr")
        ]
        if grids := table.standing_for(Grid):
            anchor = table.parent.parent.attributes["id"]
            rows = _unrounded(grids[0].stands_for, *rows)
        else:
            anchor = f"table-{count}"
            for cell in table.find("th"):
                cell.tag = "th" if cell.children else "td"
            table.replace(box := Element("div", {"class": "table"}))
            boxed = _boxed(table, anchor, f"Unnumbered table {count}", zip(*rows, strict=False))
            box.append(*(boxed if has_downloads else boxed[:1]))
        document.downloads[f"{anchor}.csv"] = as_csv(rows)


def _boxed(table: Element, anchor: str, name: str, columns: Iterable[Sequence[str]]) -> list[Node]:
    """Each column is its heading and its cells. Print needs to know how wide they come."""
    widths = [
        (max(map(len, [*heading.split(), ""])), max(map(len, ["", *cells])))
        for heading, *cells in columns
    ]
    width = sum(max(heading, min(cell, LONG_LABEL)) + 2 for heading, cell in widths)
    kinds = {"long-labels": widths and widths[0][1] > LONG_LABEL, "landscape": width > PAGE_WIDTH}
    box = {"class": " ".join(["scroll", *filter(kinds.get, kinds)]), "style": f"--width:{width}"}
    box |= {"role": "region", "tabindex": "0", "aria-label": name}
    link = f'<a class="download" href="{anchor}.csv" download aria-label="{name} as CSV">CSV</a>'
    return [Element("div", box, table), Text("", link)]


def _unrounded(grid: Grid, headings: Any) -> Iterable[Iterable[Any]]:
    """With three columns for an estimate."""
    columns = [
        [heading + suffix, *cells]
        for column, heading in zip(grid.columns, headings, strict=True)
        for suffix, cells in zip(("", " low", " high"), column.unrounded, strict=False)
    ]
    return zip(*columns, strict=True)


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    """Rows as a file that a spreadsheet opens safely."""

    def field(cell: Any) -> str:
        # A spreadsheet would run text that starts like a formula.
        if isinstance(cell, str) and re.match(r"(?![-+][\d.]+%?\Z)(\s*[-=+@]|[\t\r])", cell):
            return f"'{cell}"
        return "" if cell is None or cell != cell else str(cell)

    out = io.StringIO()
    csv.writer(out).writerows(
        [cell if type(cell) is float and cell == cell else field(cell) for cell in row]
        for row in rows
    )
    return "\ufeff" + out.getvalue()  # without the mark, Excel misreads UTF-8
