"""Tables and figures: their places in the text, their numbers, and references to them."""

from collections import Counter
from typing import NamedTuple

from onrecord.compose.markdown.parsed import Document
from onrecord.compose.model import Exhibit, Grid
from onrecord.compose.passes import code, tables
from onrecord.support import svg, tree
from onrecord.support.faults import nearest
from onrecord.support.tree import Element, Node, Text

NAMES = {"tbl": "Table", "fig": "Figure"}
KINDS = NAMES | {"eq": "Equation", "sec": "Section"}
HOLD_NO_BLOCKS = (*tree.HEADINGS, "a", "em", "strong", "td", "th", "pre", "code")


class _Label(NamedTuple):
    """What an exhibit is called."""

    anchor: str
    name: str  # such as "Table 2"
    element: Element  # the start of its caption


class _Numbering:
    """Counts a page's tables and its figures."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def next(self, kind: str, own_id: str) -> _Label:
        self._counts[kind] += 1
        anchor = f"{kind}-{own_id or self._counts[kind]}"
        self.names[anchor] = name = f"{NAMES[kind]}\xa0{self._counts[kind]}"
        words = Text(f"{name}.", stands_for=name)  # so that it is not taken for typed
        return _Label(anchor, name, Element("b", {"class": "label"}, words))


def place(document: Document) -> dict[str, str]:
    """Put each exhibit in place of its token, and give their names by their ids."""
    numbering = _Numbering()
    for node in document.root.walk():
        if isinstance(node, Text):
            if isinstance(node.stands_for, Exhibit):
                _place(document, node, numbering)
        elif isinstance(node, Element) and node.attributes:
            _number_if_captioned(node, numbering)
    for node in document.root.standing_for(Exhibit):
        document.fault(node, "a table or figure cannot stand inside another", "Show it on its own.")
    return numbering.names


def _number_if_captioned(element: Element, numbering: _Numbering) -> None:
    """For an image or a table that was typed in Markdown."""
    kind, _, own_id = element.attributes.get("id", "").partition("-")
    if kind in NAMES and (element.has_class("picture") or element.has_class("captioned")):
        for caption in element.find("figcaption")[:1]:
            label = numbering.next(kind, own_id)
            element.attributes["id"] = label.anchor
            caption.children[:0] = caption.adopt([label.element, " "])


def _place(document: Document, node: Text, numbering: _Numbering) -> None:
    exhibit: Exhibit = node.stands_for
    if document.body not in node.ancestors() or node.inside(*HOLD_NO_BLOCKS):
        cause = "a table or figure cannot stand in a heading, a title, a link, a cell or emphasis"
        document.fault(node, cause, "Give it a line of its own in the body.")
    if exhibit.kind == "notices":
        return _lift(node, Element(tree.COMMENT, {"text": "corrections"}))
    if exhibit.kind not in NAMES:
        return _lift(node, code.of_cell(exhibit))
    anchor, name = f"{exhibit.kind}-{exhibit.id}", f"the {NAMES[exhibit.kind].lower()}"
    caption = Element("figcaption")
    if exhibit.is_numbered:
        anchor, name, label = numbering.next(exhibit.kind, exhibit.id)
        caption.append(label, " ", *document.inline(exhibit.caption, node.place))
    if exhibit.kind == "fig":
        _lift(node, _figure(document, node, caption, anchor, name))
    elif isinstance(exhibit.content, Grid):
        _lift(node, tables.computed(document, node, caption, anchor, name))
    else:
        _lift(node, tables.styled(exhibit.content, caption, anchor))


def _lift(node: Text, block: Element) -> None:
    """A block cannot stand in a paragraph, so the paragraph is parted around it."""
    paragraph = node.parent
    if paragraph.tag != "p":
        return node.replace(block)
    position, block.place = paragraph.children.index(node), node.place
    halves = paragraph.children[:position], paragraph.children[position + 1 :]
    before, after = (
        [Element("p", {}, *half)] if any(map(_is_seen, half)) else [] for half in halves
    )
    paragraph.replace(*before, block, *after)


def _is_seen(node: Node) -> bool:
    return not isinstance(node, Text) or bool(node.words.strip() or node.stands_for)


def _figure(document: Document, node: Text, caption: Element, anchor: str, name: str) -> Element:
    exhibit: Exhibit = node.stands_for
    figure, origin = exhibit.content
    classes = "chart wide" if svg.is_wide(figure.svg) else "chart"
    attributes = {"class": classes, "id": anchor, **origin}
    made = Element("figure", attributes)
    made.place = node.place
    document.set_attribute(made, "alt", document.inline(exhibit.alt, node.place))
    words = Element("p", {}, *document.inline(exhibit.caption, node.place)).text()
    attributes["data-alt"] = attributes.pop("alt")
    document.downloads[f"{anchor}.svg"], document.marks[anchor] = figure.svg, figure.marks
    made.append(
        Text(" ", svg.inline(figure.svg, anchor, attributes["data-alt"] or words or name), figure),
        Text(
            "",
            f'<span class="download"><a class="enlarge" href="{anchor}.svg" '
            f'aria-label="Enlarge {name}">Enlarge</a> <a href="{anchor}.csv" download '
            f'aria-label="The values of {name} as CSV">CSV</a></span>',
        ),
        caption,
    )
    if figure.library:
        document.libraries.add(figure.library)
        document.downloads[f"{anchor}.json"] = figure.spec
        link = {"class": "download", "hidden": "", "href": f"{anchor}.json"}
        made.append(Text("", tree.start_tag("a", link | {"data-library": figure.library}) + "</a>"))
    return made


def refer(document: Document, names: dict[str, str], is_note: bool) -> None:
    """Link each `@fig-ID` and its like. In a plan or a reason, it may point into the note."""
    for node in document.spans("reference"):
        command, _, label = node.words.rstrip("}").partition("{")
        target = label or node.words[1].lower() + node.words[2:]
        kind = None if is_note else KINDS.get(target.partition("-")[0])
        name = names.get(target, kind and f"the {kind.lower()}")
        if name and label:  # TeX's \ref and \eqref give only the number
            name = ("(%s)" if "eq" in command else "%s") % name.partition("\xa0")[2]
        if name:
            node.replace(Element("a", {"class": "reference", "href": f"#{target}"}, name))
        elif all(fault.warning for fault in document.stash.faults):  # else one may be the cause
            fix = nearest(target, names) if names else 'Give table() or figure() an id="…".'
            document.fault(node, f"{node.words} refers to nothing", fix)
