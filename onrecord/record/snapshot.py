"""A finished page as the record keeps it: whole, but without what readers do not see."""

import re
from collections.abc import Mapping
from html import escape

from onrecord.compose.model import Page
from onrecord.support import tree
from onrecord.support.files import digest
from onrecord.support.tree import Element, Node, Text

PARTS = ("title", "summary", "body")
# These may be large, and stay as they are.
FINISHED = "tbody.long, .chart > svg, .chart > .drawing, math"
GROUPS = ("table", "thead", "tbody", "tfoot", "tr", "ul", "ol", "blockquote", "figure")
SENTENCE_END = re.compile(r"[.?!](?= [A-Z“])")
LOOK_AHEAD = 50_000  # characters of a record, in which a block is looked for


def of(page: Page) -> Element:
    """A page as one tree, with a part for its title, summary, body and references."""
    listed = "".join(f'<li id="ref-{escape(key)}">{html}</li>' for key, html in page.references)
    parts = zip((*PARTS, "references"), (*(each.html for each in page.parts), listed), strict=True)
    root = _parse("".join(f'<div data-part="{name}">{html}</div>' for name, html in parts))
    marks, pictures = dict(page.marks), dict(page.downloads)
    for figure in charts(root):
        name = figure.attributes["id"]
        figure.attributes["data-file"] = file_name(marks[name], pictures[f"{name}.svg"])
    return root


def file_name(marks: str, svg: str) -> str:
    """By what a figure plots, so that restyling it changes no file."""
    return digest(marks or svg)[:12]


def figure_files(page: Page) -> dict[str, str]:
    """What each figure plots and how it is drawn, by the names of their files in a record."""
    pictures, files = dict(page.downloads), dict[str, str]()
    for anchor, marks in page.marks:
        svg = pictures[f"{anchor}.svg"]
        name = file_name(marks, svg)
        files |= {f"{name}.json": f"{marks}\n", f"{name}.svg": svg}
    return files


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


def blocks(root: Element) -> dict[Node, str]:
    """Each thing at the top of the body, as it is stored."""
    return {each: _stored(each, {}) for each in part(root, "body").children}


def dump(root: Element, known: Mapping[Node, str] = {}) -> str:
    """A line for each sentence and each value, so that a diff reads as the page does.

    `known` are its `blocks`, where those are at hand.
    """
    lines = "".join(_stored(each, known) for each in root.children).split("\n")
    # An editor may trim the end of a line, so a space goes to the start of the next.
    kept, spaces = [], ""
    for line in filter(None, lines):
        if words := line.rstrip(" "):
            kept.append(spaces + words)
            spaces = ""
        spaces += line[len(words) :]
    return "\n".join(kept) + spaces


def edited(stored: str, root: Element, known: Mapping[Node, str]) -> tuple[str, Element]:
    """A record's page and a new one, each without the `blocks` that both have in one order."""
    old = stored.replace("\n", "")
    position = max(old.find('<div data-part="body">'), 0)
    left, changed = [old[:position]], list[Node]()
    after_a_cut = False
    for node, text in known.items():
        flat = text.replace("\n", "")
        is_block = isinstance(node, Element) and node.tag in tree.BLOCKS
        start = old.find(flat, position, position + len(flat) + LOOK_AHEAD) if is_block else -1
        if start >= 0:
            # A rule stands for what is cut, and keeps loose words apart.
            if (between := old[position:start]).strip() or not after_a_cut:
                left.append(f"{between}<hr>")
                changed.append(Element("hr"))
            position, after_a_cut = start + len(flat), True
        elif flat.strip() or not after_a_cut:
            changed.append(node)
            after_a_cut = False
    # The nodes are not adopted, since they stay part of the whole page.
    body, rest = Element("div", {"data-part": "body"}), Element(tree.FRAGMENT)
    body.children, rest.children = changed, [part(root, "title"), part(root, "summary"), body]
    return "".join([*left, old[position:]]), rest


def _stored(
    node: Node, known: Mapping[Node, str], is_verbatim: bool = False, in_exhibit: bool = False
) -> str:
    if isinstance(node, Text):
        return _stored_text(node, is_verbatim)
    assert isinstance(node, Element)
    if node.tag in (tree.COMMENT, "script") or any(map(node.has_class, ("download", "anchor"))):
        return ""
    if node.tag == "style":
        return tree.to_html(node).replace("\n", " ")
    within = is_verbatim or node.tag == "pre", in_exhibit or "data-name" in node.attributes
    inner = "".join([known.get(each) or _stored(each, known, *within) for each in node.children])
    is_value = "data-key" in node.attributes
    if in_exhibit and (is_value or node.has_class("estimate")) and node.inside("td"):
        return inner  # a cell is known by its row and its column
    html = _start_tag(node)
    if node.tag not in tree.VOID:
        html += f"{inner}\n</tr>" if node.tag == "tr" else f"{inner}</{node.tag}>"
    stands_alone = is_value or (node.tag in tree.BLOCKS and node.tag not in ("td", "th"))
    return f"\n{html}\n" if stands_alone else html


def _stored_text(node: Text, is_verbatim: bool) -> str:
    if node.html is not None:
        if node.parent.tag == "figure":  # a drawing, which is in a file of its own
            return ""
        return node.html.replace("\n", "&#10;").replace("</tr>&#10;", "</tr>\n")
    words = escape(node.words, quote=False)
    if is_verbatim:
        return words.replace("\n", "&#10;\n")
    words = words.replace("\n", " ").replace("\t", " ").replace("\r", " ")
    if "  " in words:
        words = re.sub("  +", " ", words)
    if words == " " and node.parent.tag in GROUPS:
        return ""
    return SENTENCE_END.sub(lambda match: f"{match[0]}\n", words)


def _start_tag(element: Element) -> str:
    """Without a number's unrounded value, which readers are not shown."""
    attributes = dict(element.attributes)
    if element.tag == "data":
        attributes.pop("value", None)
    if "data-shows" in attributes:
        attributes["data-shows"] = dump(tree.parse(attributes["data-shows"])).replace("\n", "")
    return tree.start_tag(element.tag, attributes).replace("\n", "&#10;")
