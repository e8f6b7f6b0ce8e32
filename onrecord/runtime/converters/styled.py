"""A table that another library has laid out, with its spanners, formats, notes and colours."""

import copy
import re
from html import escape
from itertools import product
from typing import Any

from onrecord.results.model import Styled
from onrecord.runtime.converters.characters import UNPRINTABLE
from onrecord.runtime.converters.libraries import home
from onrecord.support import limits, tree
from onrecord.support.tree import Element, Node, Text

KEPT = set("table caption thead tbody tfoot tr th td b strong i em sub sup br code p".split())
UNSEEN = ("style", "script", "template", "colgroup", tree.COMMENT)
SPANS = ("colspan", "rowspan")
STYLES = ("color", "background-color", "background", "font-weight", "font-style", "text-align")
SAFE_VALUE = re.compile(r"(?:[\w\s#%.,-]|(?:rgba?|hsla?|linear-gradient)\(|\))+")
HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
# A Styler's rules are not nested, and each is for some cells' ids.
RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
ALIGNED = {"gt_right": "right", "gt_center": "center", "gt_left": "left"}


def of(value: Any) -> Styled | None:
    """Convert a table that its library has laid out. Anything else gives None."""
    kind = home(value), type(value).__name__
    if kind == ("pandas", "Styler"):
        return from_html(_escaped(value).to_html())
    if kind == ("great_tables", "GT"):
        return from_html(value.as_raw_html())
    if kind == ("statsmodels", "SimpleTable"):
        return from_html(_simple(value))
    return _summary(value) if kind == ("statsmodels", "Summary") else None


def words(shown: Any) -> str:
    """The text of an object of IPython's, such as Markdown or HTML."""
    if type(shown).__name__ != "HTML":
        return str(shown.data)
    return tree.parse(shown.data).text(lambda element: element.tag in UNSEEN)


def _escaped(styler: Any) -> Any:
    """A copy of a Styler that escapes the text that its formats do not touch.

    A Styler takes text for HTML.
    """

    def escaping(shown: Any) -> Any:
        return lambda cell: (
            escape(cell) if isinstance(cell, str) and shown(cell) == cell else shown(cell)
        )

    styler = copy.deepcopy(styler)
    rows, columns = map(range, styler.data.shape)
    for formats, places in (
        (styler._display_funcs, product(rows, columns)),
        (styler._display_funcs_index, product(rows, range(styler.index.nlevels))),
        (styler._display_funcs_columns, product(range(styler.columns.nlevels), columns)),
    ):
        formats |= {place: escaping(formats[place]) for place in places}
    return styler


def _summary(summary: Any) -> Styled:
    tables, notes = summary.tables, summary.extra_txt or ""
    if hasattr(summary, "settings"):  # of summary2()
        from statsmodels.iolib.summary2 import _simple_tables

        tables, notes = _simple_tables(tables, summary.settings), " ".join(notes)
    below = f"<p>{escape(notes)}</p>" if notes else ""
    return from_html("".join(map(_simple, tables)) + below)


def _simple(table: Any) -> str:
    """One of statsmodels' SimpleTables as HTML."""
    title = f"<caption>{escape(table.title)}</caption>" if table.title else ""
    return f"<table>{title}{''.join(map(_simple_row, table))}</table>"


def _simple_row(row: Any) -> str:
    """A row of a SimpleTable as HTML, without the day and the time of the run."""
    texts = [cell.data if isinstance(cell.data, str) else cell.format(0, "txt") for cell in row]
    texts = [text.strip() for text in texts]
    for position, text in enumerate(texts):
        if text in ("Date:", "Time:"):
            texts[position : position + 2] = "", ""
    tags = ("th" if cell.datatype in ("header", "stub") else "td" for cell in row)
    cells = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in zip(tags, texts, strict=True))
    if any(cell.datatype == "header" for cell in row):
        return f"<thead><tr>{cells}</thead>"
    return f"<tr>{cells}" if any(texts) else ""


def from_html(html: str) -> Styled:
    """Make a library's HTML safe to show, keeping only the tags and styles that a table needs."""
    root = tree.parse(UNPRINTABLE.sub("\ufffd", html))
    if len(root.find("td")) > limits.STYLED_CELLS:
        raise ValueError(f"The table is over the limit of {limits.STYLED_CELLS:,} cells.")
    by_id: dict[str, str] = {}
    sheet = "".join(element.inner_html() for element in root.find("style"))
    for selectors, style in RULE.findall(sheet):
        for selector in map(str.strip, selectors.split(",")):
            by_id[selector] = f"{by_id.get(selector, '')};{style}"
    return Styled("".join(map(tree.to_html, _cleaned(root, by_id))).strip())


def _cleaned(node: Node, by_id: dict[str, str]) -> list[Node]:
    if not isinstance(node, Element):
        return [Text(re.sub(r"\s+", " ", node.words))]
    given = node.attributes
    classes = given.get("class", "").split()
    aligned = [f"text-align:{ALIGNED[name]}" for name in classes if name in ALIGNED]
    style = ";".join([*aligned, by_id.get(f"#{given.get('id')}", ""), given.get("style", "")])
    if node.tag in UNSEEN or HIDDEN.search(style):
        return []
    children = [cleaned for child in node.children for cleaned in _cleaned(child, by_id)]
    if node.tag not in KEPT:
        return children
    attributes = {name: given[name] for name in SPANS if given.get(name, "1") != "1"}
    if node.tag in ("td", "th", "tr") and (safe := _safe_style(style)):
        attributes["style"] = safe
    tag = "td" if node.tag == "th" and not node.text() else node.tag
    return [Element(tag, attributes, *children)]


def _safe_style(style: str) -> str:
    kept = {}
    for declaration in style.replace("!important", "").split(";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        if name in STYLES and SAFE_VALUE.fullmatch(value):
            kept[name] = value
    return ";".join(map(":".join, kept.items()))
