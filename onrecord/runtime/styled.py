"""A table that another library has laid out, with its spanners, formats, notes and colours."""

import copy
import re
from html import escape
from itertools import product
from typing import Any

from onrecord.results.model import Styled
from onrecord.runtime.converters import UNPRINTABLE
from onrecord.runtime.libraries import home
from onrecord.support import limits, tree
from onrecord.support.tree import Element, Node, Text

KEPT = set("table caption thead tbody tfoot tr th td b strong i em sub sup br code p".split())
UNSEEN = ("style", "script", "template", "colgroup", tree.COMMENT)
STYLES = ("color", "background-color", "background", "font-weight", "font-style", "text-align")
SAFE_VALUE = re.compile(r"(?:[\w\s#%.,-]|(?:rgba?|hsla?|linear-gradient)\(|\))+")
HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
# A Styler's rules are not nested, and each is for some cells' ids.
RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
ALIGNED = {"gt_right": "right", "gt_center": "center", "gt_left": "left"}


def of(value: Any) -> Styled | None:
    """The table, if it is one that its library has laid out."""
    kind = home(value), type(value).__name__
    if kind == ("pandas", "Styler"):
        return from_html(_escaped(value).to_html())
    if kind == ("great_tables", "GT"):
        return from_html(value.as_raw_html())
    if kind == ("statsmodels", "SimpleTable"):
        return from_html(_simple(value))
    return _summary(value) if kind == ("statsmodels", "Summary") else None


def words(shown: Any) -> str:
    """Of IPython's Markdown, HTML and the like."""
    return (
        tree.parse(shown.data).text(lambda e: e.tag in UNSEEN)
        if type(shown).__name__ == "HTML"
        else str(shown.data)
    )


def _escaped(styler: Any) -> Any:
    """A Styler takes text for HTML. What its formats do not touch should stay text."""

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
    return from_html("".join(map(_simple, tables)) + f"<p>{escape(notes)}</p>" * bool(notes))


def _simple(table: Any) -> str:
    """Without the day and the time of the run."""
    rows = []
    for row in table:
        texts = [
            cell.format(0, "txt").strip() if not isinstance(cell.data, str) else cell.data.strip()
            for cell in row
        ]
        for position in (n for n, each in enumerate(texts) if each in ("Date:", "Time:")):
            texts[position : position + 2] = "", ""
        tags = ("th" if cell.datatype in ("header", "stub") else "td" for cell in row)
        cells = "".join(f"<{tag}>{escape(e)}</{tag}>" for tag, e in zip(tags, texts, strict=True))
        is_head = any(cell.datatype == "header" for cell in row)
        rows.append(f"<thead><tr>{cells}</thead>" if is_head else f"<tr>{cells}" * any(texts))
    title = f"<caption>{escape(table.title)}</caption>" if table.title else ""
    return f"<table>{title}{''.join(rows)}</table>"


def from_html(html: str) -> Styled:
    """Only the tags and the styles that a table needs are kept."""
    root = tree.parse(UNPRINTABLE.sub("\ufffd", html))
    if len(root.find("td")) > limits.STYLED_CELLS:
        raise ValueError(f"The table is over the limit of {limits.STYLED_CELLS:,} cells.")
    by_id: dict[str, str] = {}
    for selectors, style in RULE.findall("".join(e.inner_html() for e in root.find("style"))):
        for each in map(str.strip, selectors.split(",")):
            by_id[each] = f"{by_id.get(each, '')};{style}"
    return Styled("".join(map(tree.to_html, _cleaned(root, by_id))).strip())


def _cleaned(node: Node, by_id: dict[str, str]) -> list[Node]:
    if not isinstance(node, Element):
        return [Text(re.sub(r"\s+", " ", node.words))]
    given = node.attributes
    aligned = [f"text-align:{ALIGNED[e]}" for e in given.get("class", "").split() if e in ALIGNED]
    style = ";".join([*aligned, by_id.get(f"#{given.get('id')}", ""), given.get("style", "")])
    if node.tag in UNSEEN or HIDDEN.search(style):
        return []
    children = [each for child in node.children for each in _cleaned(child, by_id)]
    if node.tag not in KEPT:
        return children
    parts = (
        map(str.strip, each.replace("!important", "").partition(":")) for each in style.split(";")
    )
    kept = {name: e for name, _, e in parts if name in STYLES and SAFE_VALUE.fullmatch(e)}
    attributes = {n: given[n] for n in ("colspan", "rowspan") if given.get(n, "1") != "1"}
    attributes |= (
        {"style": ";".join(map(":".join, kept.items()))}
        if kept and node.tag in ("td", "th", "tr")
        else {}
    )
    tag = "td" if node.tag == "th" and not node.text() else node.tag
    return [Element(tag, attributes, *children)]
