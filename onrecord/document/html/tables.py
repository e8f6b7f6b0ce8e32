"""A table's box as HTML, and a long table's rows to HTML and back."""

import re
from html import escape, unescape

from onrecord.document import grid, sheets
from onrecord.document.nodes import Column, LongRows, Table

LONG_LABEL, PAGE_WIDTH = 18, 140  # in characters
SAMPLED_ROWS = 200
MANY_ROWS = 40  # past which a table starts folded, and can be sorted and filtered
LONG_START, LONG_END = '<tbody class="long">', "</tbody>"
CELLS = {
    "label": '<th scope="row">{}</th>',
    "number": "<td>{}</td>",
    "text": '<td class="words">{}</td>',
}
ROW_STARTS = {False: "<tr>", True: '<tr class="highlight">'}


def box(table: Table) -> dict[str, str]:
    """The attributes of the box in which a table scrolls. Print needs to know how wide it is."""
    sample, widths = grid.of(table, SAMPLED_ROWS), []
    for column, headings in enumerate(sample.headings):
        longest_word = max(map(len, " ".join(headings).split()), default=0)
        cells = (len(line.places[column].text) for line in sample.body)
        widths.append((longest_word, max(cells, default=0)))
    width = sum(max(word, min(cell, LONG_LABEL)) + 2 for word, cell in widths)
    kinds = {"long-labels": widths and widths[0][1] > LONG_LABEL, "landscape": width > PAGE_WIDTH}
    kinds["many-rows"] = len(sample.body) > MANY_ROWS
    kinds["levels"] = _has_levels(sample)
    return {
        "class": " ".join(["scroll", *filter(kinds.get, kinds)]),
        "style": f"--width:{width}",
        "role": "region",
        "tabindex": "0",
        "aria-label": table.title,
    }


def _has_levels(sample: grid.Grid) -> bool:
    """Whether the first cell of each row is not all that must stay in view when it scrolls."""
    lines = [line for line in (*sample.head, *sample.body) if line.places]
    firsts = (line.places[0].cell for line in lines)
    return any(first and "rowspan" in first.attributes for first in firsts) or any(
        sheets.label_count(line) > 1 for line in sample.body
    )


def long_rows(rows: LongRows) -> str:
    """Write a long table's rows, each on a line."""
    cells = [map(CELLS[column.kind].format, _escaped(column.texts)) for column in rows.columns]
    lines = map("".join, zip(map(ROW_STARTS.__getitem__, rows.highlighted), *cells, strict=True))
    return LONG_START + "</tr>\n".join([*lines, LONG_END])


def _escaped(texts: list[str]) -> list[str]:
    if not re.search("[&<>\"'\n]", "".join(texts)):  # as with nearly all numbers
        return texts
    return [escape(text).replace("\n", "&#10;") for text in texts]


def read_long_rows(html: str) -> LongRows | None:
    """Read what `long_rows` wrote between its start and its end, if that is what this is.

    It is flat, and may be many times the rest of its page, so no HTML parser is asked.
    """
    starts = re.findall("<t[hd][^>]*>", html.partition("</tr>")[0])
    kinds = [kind for start in starts for kind, form in CELLS.items() if form.startswith(start)]
    cells = "".join(CELLS[kind].format("([^<]*)") for kind in kinds)
    rows = re.findall(f'<tr( class="highlight")?>{cells}</tr>', html) if kinds else []
    if not rows or len(rows) != html.count("<tr"):
        return None
    highlighted, *columns = zip(*rows, strict=True)
    texts = (list(map(unescape, column) if "&" in html else column) for column in columns)
    return LongRows(
        columns=[Column(kind, column, []) for kind, column in zip(kinds, texts, strict=True)],
        highlighted=list(map(bool, highlighted)),
    )
