"""Making a safe tree of a script's HTML, which shows what a browser would show of it."""

import re
from typing import NamedTuple

from onrecord.document import nodes
from onrecord.runtime.converters.characters import UNPRINTABLE
from onrecord.runtime.converters.markup import allowed, css, drawings, hidden
from onrecord.runtime.converters.markup.css import Style
from onrecord.support import limits, tree
from onrecord.support.tree import Element, Node, Text

TAG = re.compile(r"<(?=/?([A-Za-z][^\s/>]*))")
CLASS_STYLES = {
    **{f"gt_{side}": {"text-align": side} for side in ("left", "center", "right")},
    **{f"gt_indent_{level}": {"text-indent": f"{level * 0.6:g}em"} for level in range(1, 6)},
}
ATTRIBUTE_STYLES = {"bgcolor": "background-color", "color": "color", "align": "text-align"}
# By the classes of their cells, the rows that sum up others.
TOTALS = {"group": r"\bgt_summary_row\b", "grand": r"\b(gt_grand_summary_row|foot\d+_data)\b"}
WHITE = re.compile(r"white|#[d-f]{3}|#([d-f]\w){3}", re.I)
DEEPEST = 100  # elements inside one another


class _Around(NamedTuple):
    """What an element takes from those above it."""

    variables: Style
    emphasis: Style  # of its table, its group and its row. It goes on each cell
    keeps_spaces: bool = False
    depth: int = 0


def parse(html: str) -> Element:
    """The tree of some HTML, with its styles on its elements. A token such as <unk> is text."""

    has_drawings = re.search("<(svg|math)", html, re.I)

    def opening(match: re.Match[str]) -> str:
        name = match[1].lower()
        is_element = name in allowed.KNOWN or re.fullmatch(r"[a-z]+([-:]\w+)+", name)
        is_drawn = name in allowed.SVG or name in allowed.MATHML or re.match("fe[a-z]{4}", name)
        return "<" if is_element or (has_drawings and is_drawn) else "&lt;"

    root = tree.parse(css.inlined(TAG.sub(opening, UNPRINTABLE.sub("\ufffd", html))))
    if len(root.find("td")) > limits.STYLED_CELLS:
        raise ValueError(f"The table is over the limit of {limits.STYLED_CELLS:,} cells.")
    return root


class Cleaned:
    """The safe tree for a parsed one. `cells` has the new cell for each old one."""

    def __init__(self, source: Element) -> None:
        allowed.refuse_what_loads(source)
        self.cells: dict[Element, Element] = {}
        self._hidden: set[Element] = set()
        self.root = Element(tree.FRAGMENT, {}, *self._inside(source, _Around({}, {})))
        if source.find("script") and not (self.root.text() or self.root.find("img", "svg")):
            raise ValueError(f"Only a script would draw it. {allowed.INSTEAD}")

    def _inside(self, source: Element, around: _Around) -> list[Node]:
        return [made for child in source.children for made in self._cleaned(child, around)]

    def _cleaned(self, node: Node, around: _Around) -> list[Node]:
        if not isinstance(node, Element):
            spaced = node.words if around.keeps_spaces else re.sub(r"[ \t\r\n\f]+", " ", node.words)
            return [Text(spaced)]
        if node.tag in allowed.UNSEEN:
            return []
        if around.depth > DEEPEST:
            raise ValueError(f"Its elements are nested more than {DEEPEST} deep. Close its tags.")
        style, variables = _style_of(node, around.variables)
        tag = allowed.RENAMED.get(node.tag, node.tag)
        is_hidden = hidden.is_hidden(node, style)
        if is_hidden and tag not in ("td", "th", "tr"):
            return []
        if tag in ("svg", "math"):
            return [drawings.cleaned(node, variables)]
        is_task = node.attributes.get("type") == "checkbox" and "disabled" in node.attributes
        if tag not in allowed.HTML and not (tag == "input" and is_task):
            raise allowed.refusal(tag)
        made = nodes.markup(tag, _attributes(node, tag))
        if tag in ("td", "th"):
            style = around.emphasis | style
        emphasis = allowed.styles(style, allowed.EMPHASIS) if tag in allowed.TABLE_PARTS else {}
        within = _Around(
            variables,
            around.emphasis | emphasis if tag in allowed.TABLE_PARTS else {},
            around.keeps_spaces or tag == "pre" or style.get("white-space", "").startswith("pre"),
            around.depth + 1,
        )
        if is_hidden:
            self._hidden.add(made)
            made.attributes.pop("title", None)
        if tag in allowed.TABLE_PARTS or not (is_hidden or hidden.is_unreadable(node, style)):
            before, after = (_generated(style.get(side, "")) for side in ("before", "after"))
            made.append(*before, *self._inside(node, within), *after)
        if tag in ("td", "th"):
            style = {} if is_hidden else style
            return [self._cell(node, made, _fill_behind(made, style, variables) | style)]
        return self._finished(node, made, style)

    def _cell(self, source: Element, cell: Element, style: Style) -> Element:
        _set_style(cell, allowed.styles(style, allowed.CELL_STYLES))
        if not (cell.text() or cell.find("img", "svg", "math")):
            cell.tag = "td"
        for tooltip in (span for span in source.find("span") if span.has_class("pd-t")):
            given = css.parse(tooltip.attributes.get("style", ""))
            if cell.children and (words := _generated(given.get("after", ""))):
                cell.attributes["title"] = words[0]
        self.cells[source] = cell
        return cell

    def _finished(self, source: Element, made: Element, style: Style) -> list[Node]:
        """What stands for an element that is no cell: itself, or only its children."""
        if made.tag == "table":
            hidden.close_up(made, self._hidden, _hidden_columns(source))
        elif made.tag == "tr":
            cells = (cell for cell in source.children if isinstance(cell, Element))
            classes = " ".join(cell.attributes.get("class", "") for cell in cells)
            if kinds := [kind for kind, sign in TOTALS.items() if re.search(sign, classes)]:
                made.attributes["class"] = kinds[0]
        elif source.has_class("gt_footnote_marks"):
            return [nodes.Mark(attributes={"class": "note-mark"}).holding(*made.children)]
        elif (
            made.tag == "div" and made.find("table") and not allowed.styles(style, allowed.EMPHASIS)
        ):
            # A library's box around its table, which has one of ours.
            return [*made.children] if _holds_only_blocks(made) else [made]
        elif made.tag not in allowed.TABLE_PARTS:
            _set_style(made, allowed.styles(style, allowed.STYLES))
        is_bare = made.tag in ("span", "a") and not made.attributes
        return made.children if is_bare else [made]


def _holds_only_blocks(box: Element) -> bool:
    """Whether nothing in a box would run into its neighbours, were the box taken away."""
    seen = [node for node in box.children if isinstance(node, Element) or node.words.strip()]
    return len([node for node in seen if getattr(node, "tag", "") not in tree.BLOCKS]) < 2


def _style_of(element: Element, variables: Style) -> tuple[Style, Style]:
    """An element's style, however it was given, and the variables that hold within it."""
    given, style = element.attributes, Style()
    for name in given.get("class", "").split():
        style |= CLASS_STYLES.get(name, {})
    style |= {ATTRIBUTE_STYLES[name]: given[name] for name in ATTRIBUTE_STYLES if name in given}
    own, variables = css.of(given.get("style", ""), variables)
    return style | own, variables


def _fill_behind(cell: Element, style: Style, variables: Style) -> Style:
    """A dark theme's fill, for a cell whose own white words could not be read without it."""
    inner = (css.parse(element.attributes.get("style", "")) for element in cell.find())
    if not any(WHITE.fullmatch(own.get("color", "")) for own in (style, *inner)):
        return {}
    if any(name.startswith("background") for name in style):
        return {}
    return css.of(f"background-color: var({css.THEME_FILL})", variables)[0]


def _set_style(element: Element, style: Style) -> None:
    if style:
        element.attributes["style"] = css.write(style)


def _attributes(source: Element, tag: str) -> dict[str, str]:
    given = source.attributes
    names = (*allowed.ATTRIBUTES.get(tag, ()), "title", "dir", "lang")
    kept = {name: given[name] for name in names if name in given}
    for span in ("colspan", "rowspan"):
        if kept.get(span) == "1":
            del kept[span]
    if tag == "a" and (address := allowed.link(given.get("href", ""))):
        kept["href"] = address
    if tag == "img":
        kept = {"src": allowed.embedded(given.get("src", "")), "alt": ""} | kept
    return kept


def _generated(content: str) -> list[str]:
    """The words that a style sheet puts before or after an element."""
    if content in ("", "none", "normal", '""', "''"):
        return []
    if not re.fullmatch(r"""("[^"]*"|'[^']*')""", content):
        raise ValueError(f"Its style sheet writes {content} on the page. Put that in the HTML.")
    return [re.sub(r"\\([0-9a-fA-F]{1,5}) ?", lambda code: chr(int(code[1], 16)), content[1:-1])]


def _hidden_columns(table: Element) -> set[int]:
    """The columns that a table's `col` elements hide."""
    groups = (node for node in table.children if getattr(node, "tag", "") == "colgroup")
    are_hidden: list[bool] = []
    for column in (col for group in groups if isinstance(group, Element) for col in group.find()):
        span, style = column.attributes.get("span", ""), column.attributes.get("style", "")
        count = min(int(span), 1000) if span.isdecimal() else 1
        are_hidden += [css.parse(style).get("visibility") == "collapse"] * count
    return {number for number, is_hidden in enumerate(are_hidden) if is_hidden}
