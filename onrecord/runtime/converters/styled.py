"""A table that another library has laid out, and any other HTML that a script shows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from typing import TYPE_CHECKING, Any

from onrecord.results.model import Styled
from onrecord.runtime.converters.libraries import home

if TYPE_CHECKING:
    from onrecord.support.tree import Element

Values = Mapping["Element", Any]  # what the cells of some parsed HTML were formatted from
ELLIPSES = ("...", "…")


def of(value: Any) -> Styled | None:
    """Convert a table that its library has laid out. Anything else gives None."""
    kind = home(value), type(value).__name__
    if kind == ("pandas", "Styler"):
        from onrecord.runtime.converters.markup import stylers

        return _styled(*stylers.parse(value), value.columns.names)
    if kind == ("great_tables", "GT"):
        return _great_table(value)
    if kind == ("statsmodels", "SimpleTable"):
        return _simple_tables([value], [])
    return _summary(value) if kind == ("statsmodels", "Summary") else None


def from_html(html: str) -> Styled:
    """Make HTML safe to show. A ValueError names whatever in it cannot be shown."""
    return _styled(_parse(html), {})


def of_frame(html: str, frame: Any) -> Styled:
    """Convert the HTML that a notebook shows of a frame, given the frame as pandas has it."""
    root = _parse(html)
    return _styled(root, dict(_frame_values(root, frame)), frame.columns.names)


def _parse(html: str) -> Element:
    from onrecord.runtime.converters.markup import cleaning

    return cleaning.parse(html)


def _styled(root: Element, values: Values, levels: Sequence[Any] = ()) -> Styled:
    """`levels` name the rows of headings. They stand over the labels, but do not head them."""
    from onrecord.runtime.converters.markup import cleaning, unrounded

    cleaned = cleaning.Cleaned(root)
    for source, value in values.items():
        if (cell := cleaned.cells.get(source)) and cell.children:
            if any("nanoplot" in svg.attributes.get("class", "") for svg in source.find("svg")):
                unrounded.attach_plotted(cell, value)
            else:
                unrounded.attach(cell, value)
    for row, name in zip(cleaned.root.find("tr"), levels, strict=False):
        for first in row.find("th")[:1]:
            if name is not None and first.text() == str(name) and row.inside("thead"):
                first.attributes["scope"] = "row"
    return Styled(cleaned.root.inner_html().strip())


def _data_cells(table: Element) -> list[list[Element]]:
    """The cells of each row of a table's body, without its labels."""
    rows = (row for body in table.find("tbody")[:1] for row in body.children)
    cells = (getattr(row, "children", ()) for row in rows)
    found = ([cell for cell in row if getattr(cell, "tag", "") == "td"] for row in cells)
    return list(filter(None, found))


def _frame_values(table: Element, frame: Any) -> Iterator[tuple[Element, Any]]:
    """Each cell of a frame's HTML with its value. A large frame shows only its two ends."""

    def positions(are_gaps: list[bool], count: int) -> Iterator[tuple[int, int]]:
        shown = len(are_gaps)
        if shown == count and not any(are_gaps):
            yield from enumerate(range(count))
        elif are_gaps.count(True) == 1:
            gap = are_gaps.index(True)
            yield from ((n, n if n < gap else count - shown + n) for n in range(shown) if n != gap)

    if not (rows := _data_cells(table)):
        return
    down = [all(cell.text() in ELLIPSES for cell in row) for row in rows]
    across = [all(cell.text() in ELLIPSES for cell in cells) for cells in zip(*rows, strict=False)]
    for column, source_column in positions(across, frame.shape[1]):
        values = frame.iloc[:, source_column].array
        for row, source_row in positions(down, len(frame)):
            yield rows[row][column], values[source_row]


def _great_table(table: Any) -> Styled:
    if hasattr(table, "opt_interactive"):  # the page has its own way to sort and filter
        table = table.opt_interactive(active=False)
    root, values = _parse(table.as_raw_html()), dict["Element", Any]()
    # great_tables has no public way to its data. If this one goes, cells are kept as they read.
    with suppress(AttributeError, ImportError):
        from great_tables._tbl_data import _get_cell

        names = [column.var for column in table._boxhead._get_default_columns()]
        order = [row for row, _ in table._stub.group_indices_map()]
        rows = [
            cells
            for cells in _data_cells(root)
            if "summary_row" not in cells[0].attributes.get("class", "")
        ]
        if [len(cells) for cells in rows] == [len(names)] * len(order):
            for cells, row in zip(rows, order, strict=True):
                for cell, name in zip(cells, names, strict=True):
                    values[cell] = _get_cell(table._tbl_data, row, name)
    return _styled(root, values)


def _summary(summary: Any) -> Styled:
    tables, notes = summary.tables, summary.extra_txt or ""
    if not hasattr(summary, "settings"):
        return _simple_tables(tables, [], notes)
    from statsmodels.iolib import summary2

    laid_out = summary2._simple_tables(tables, summary.settings)
    return _simple_tables(laid_out, tables, " ".join(notes))


def _simple_tables(tables: list[Any], frames: list[Any], notes: str = "") -> Styled:
    """Convert statsmodels' SimpleTables. Those of `summary2` were each made of a frame."""
    below = f"<p>{escape(notes)}</p>" if notes else ""
    root, values = _parse("".join(map(_simple, tables)) + below), dict["Element", Any]()
    for table, source in zip(root.find("table"), tables, strict=False):
        rows = (row for row in source if not _is_heading(row) and any(_texts(row)))
        for cells, row in zip(_body_rows(table), rows, strict=False):
            values |= {cell: datum.data for cell, datum in zip(cells, row, strict=False)}
    for table, frame in zip(root.find("table"), frames, strict=False):
        values |= _frame_values(table, frame)
    return _styled(root, values)


def _body_rows(table: Element) -> list[list[Element]]:
    return [row.find("td", "th") for row in table.find("tr") if not row.inside("thead")]


def _simple(table: Any) -> str:
    """One of statsmodels' SimpleTables as HTML."""
    title = f"<caption>{escape(table.title)}</caption>" if table.title else ""
    return f"<table>{title}{''.join(map(_simple_row, table))}</table>"


def _is_heading(row: Any) -> bool:
    return any(cell.datatype == "header" for cell in row)


def _texts(row: Any) -> list[str]:
    """What a row of a SimpleTable says, without the day and the time of the run."""
    texts = [cell.data if isinstance(cell.data, str) else cell.format(0, "txt") for cell in row]
    texts = [text.strip() for text in texts]
    for position, text in enumerate(texts):
        if text in ("Date:", "Time:"):
            texts[position : position + 2] = "", ""
    return texts


def _simple_row(row: Any) -> str:
    texts = _texts(row)
    tags = ("th" if cell.datatype in ("header", "stub") else "td" for cell in row)
    cells = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in zip(tags, texts, strict=True))
    if _is_heading(row):
        return f"<thead><tr>{cells}</thead>"
    return f"<tr>{cells}" if any(texts) else ""
