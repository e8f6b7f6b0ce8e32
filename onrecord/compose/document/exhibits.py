"""Tables and figures: their places in the text, their numbers, and references to them."""

from collections import Counter

from onrecord.compose.document import tables
from onrecord.compose.document.parsed import Document
from onrecord.compose.model import Exhibit
from onrecord.support import svg, tree
from onrecord.support.faults import nearest
from onrecord.support.tree import Element, Node, Text

NAMES = {"tbl": "Table", "fig": "Figure"}


def place(document: Document) -> dict[str, str]:
    """Put each exhibit in place of its token, and give their names by their ids."""
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for node in document.root.standing_for(Exhibit):
        exhibit: Exhibit = node.stands_for
        if document.body not in node.ancestors() or node.inside(
            *tree.HEADINGS, "a", "em", "strong", "td", "th", "pre", "code"
        ):
            cause = (
                "a table or figure cannot stand in a heading, a title, a link, a cell or emphasis"
            )
            document.fault(node, cause, "Give it a line of its own in the body.")
        if exhibit.kind not in NAMES:
            _lift(node, Element(tree.COMMENT, {"text": "corrections"}))
            continue
        counts[exhibit.kind] += 1
        anchor = f"{exhibit.kind}-{exhibit.id or counts[exhibit.kind]}"
        names[anchor] = name = f"{NAMES[exhibit.kind]}\xa0{counts[exhibit.kind]}"
        words = document.inline(exhibit.caption, node.place)
        caption = Element(
            "figcaption",
            {},
            Element("b", {"class": "label"}, Text(f"{name}.", None, name)),
            " ",
            *words,
        )
        make = tables.computed if exhibit.kind == "tbl" else _figure
        _lift(node, make(document, node, caption, anchor, name))
    for node in document.root.standing_for(Exhibit):
        document.fault(node, "a table or figure cannot stand inside another", "Show it on its own.")
    return names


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
    attributes = {"class": "chart", "id": anchor, **origin}
    made = Element("figure", attributes)
    made.place = node.place
    document.set_attribute(made, "alt", document.inline(exhibit.alt, node.place))
    words = Element("p", {}, *document.inline(exhibit.caption, node.place)).text()
    attributes["data-alt"] = attributes.pop("alt")
    document.downloads[f"{anchor}.svg"], document.marks[anchor] = figure.svg, figure.marks
    made.append(
        Text(" ", svg.inline(figure.svg, anchor, attributes["data-alt"] or words or name), figure),
        caption,
    )
    return made


def refer(document: Document, names: dict[str, str] | None) -> None:
    """Link each `@tbl-ID` and `@fig-ID`. Without names, as in a plan, it points into the note."""
    for node in document.spans("reference"):
        target = node.words[1:]
        name = f"the {NAMES[target[:3]].lower()}" if names is None else names.get(target)
        if name:
            node.replace(Element("a", {"class": "reference", "href": f"#{target}"}, name))
        elif all(fault.warning for fault in document.stash.faults):  # else one may be the cause
            fix = nearest(target, names) if names else 'Give table() or figure() an id="…".'
            document.fault(node, f"@{target} refers to nothing", fix)
