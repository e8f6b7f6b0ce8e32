"""A finished page as the record keeps it: whole, but without what readers do not see."""

import re
from html import escape

from onrecord.compose.model import Page
from onrecord.support import tree
from onrecord.support.files import digest
from onrecord.support.patterns import lazy
from onrecord.support.tree import Element, Node, Text

PARTS = ("title", "summary", "body")
# These may be large, and stay as they are.
FINISHED = "tbody.long, .chart > svg, .chart > .drawing, math"
GROUPS = ("table", "thead", "tbody", "tfoot", "tr", "ul", "ol", "blockquote", "figure")
SENTENCE_END = lazy(r"(?<=[.?!])(?= [A-Z“])")


def of(page: Page) -> Element:
    """A page as one tree, with a part for its title, summary, body and references."""
    listed = "".join(f'<li id="ref-{escape(key)}">{html}</li>' for key, html in page.references)
    parts = zip((*PARTS, "references"), (*(each.html for each in page[1:4]), listed), strict=True)
    root = _parse("".join(f'<div data-part="{name}">{html}</div>' for name, html in parts))
    marks, pictures = dict(page.marks), dict(page.downloads)
    for figure in charts(root):
        name = figure.attributes["id"]
        figure.attributes["data-file"] = file_name(marks[name], pictures[f"{name}.svg"])
    return root


def file_name(marks: str, svg: str) -> str:
    """By what a figure plots, so that restyling it changes no file."""
    return digest(marks or svg)[:12]


def load(stored: str) -> Element:
    """The tree of a record's page."""
    return _parse(stored.replace("\n", ""))


def _parse(html: str) -> Element:
    return tree.parse(html, finished=FINISHED)


def charts(root: Element) -> list[Element]:
    """The computed figures."""
    return [
        each
        for each in root.find("figure")
        if each.has_class("chart") and "data-name" in each.attributes
    ]


def part(root: Element, name: str) -> Element:
    """The title, the summary, the body or the references."""
    found = (each for each in root.children if isinstance(each, Element))
    return next(
        (each for each in found if each.attributes.get("data-part") == name), Element("div")
    )


def dump(root: Element) -> str:
    """A line for each sentence and each value, so that a diff reads as the page does."""
    lines = "".join(_stored(each, False, False) for each in root.children).split("\n")
    # An editor may trim the end of a line, so a space goes to the start of the next.
    kept, spaces = [], ""
    for line in filter(None, lines):
        words = line.rstrip(" ")
        kept += [spaces + words] * bool(words)
        spaces = line[len(words) :] if words else spaces + line
    return "\n".join(kept) + spaces


def _stored(node: Node, is_verbatim: bool, in_table: bool) -> str:
    if isinstance(node, Text):
        if node.html is not None:
            is_drawing = node.parent.tag == "figure"  # which is in a file of its own
            return (
                ""
                if is_drawing
                else node.html.replace("</tr>\n", "</tr>\0")
                .replace("\n", "&#10;")
                .replace("\0", "\n")
            )
        if is_verbatim:
            return escape(node.words, quote=False).replace("\n", "&#10;\n")
        words = escape(re.sub(r"[ \t\n\r]+", " ", node.words), quote=False)
        return "" if words == " " and node.parent.tag in GROUPS else SENTENCE_END.sub("\n", words)
    assert isinstance(node, Element)
    if (
        node.has_class("download")
        or node.has_class("anchor")
        or node.tag in (tree.COMMENT, "script")
    ):
        return ""
    if node.tag == "style":
        return tree.to_html(node).replace("\n", " ")
    is_verbatim, is_value = is_verbatim or node.tag == "pre", "data-key" in node.attributes
    in_cell = in_table and node.inside("td")
    inner = "".join(
        _stored(each, is_verbatim, in_table or "data-name" in node.attributes)
        for each in node.children
    )
    if in_cell and (is_value or node.has_class("estimate")):
        return inner
    attributes = {
        name: each
        for name, each in node.attributes.items()
        if name != "value" or node.tag != "data"
    }
    if "data-shows" in attributes:
        attributes["data-shows"] = dump(tree.parse(attributes["data-shows"])).replace("\n", "")
    start = tree.start_tag(node.tag, attributes).replace("\n", "&#10;")
    html = (
        start
        if node.tag in tree.VOID
        else f"{start}{inner}{chr(10) * (node.tag == 'tr')}</{node.tag}>"
    )
    stands_alone = is_value or (node.tag in tree.BLOCKS and node.tag not in ("td", "th"))
    return f"\n{html}\n" if stands_alone else html
