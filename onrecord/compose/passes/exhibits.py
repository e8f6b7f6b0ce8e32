"""Tables and figures: their places in the text, their numbers, and references to them."""

from collections import Counter
from typing import NamedTuple

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.passes import styled, tables
from onrecord.compose.stashed import Exhibit
from onrecord.document.nodes import Captioned, Figure, Label, Reference
from onrecord.support import tree
from onrecord.support.faults import nearest
from onrecord.support.tree import Element, Node, Text

NAMES = {"tbl": "Table", "fig": "Figure"}
KINDS = NAMES | {"eq": "Equation", "sec": "Section"}
HOLD_NO_BLOCKS = (*tree.HEADINGS, "a", "em", "strong", "td", "th", "pre", "code")


class _Number(NamedTuple):
    """What an exhibit is called."""

    anchor: str
    name: str  # such as "Table 2"
    element: Element  # the start of its caption


class _Numbering:
    """Counts a page's tables and its figures."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def next(self, kind: str, own_id: str) -> _Number:
        self._counts[kind] += 1
        anchor = f"{kind}-{own_id or self._counts[kind]}"
        self.names[anchor] = name = f"{NAMES[kind]}\xa0{self._counts[kind]}"
        return _Number(anchor, name, Label().holding(f"{name}."))


def place(parsed: ParsedNote) -> dict[str, str]:
    """Put each exhibit in place of its token, and give their names by their ids."""
    numbering = _Numbering()
    for node in parsed.root.walk():
        if isinstance(node, Text):
            if isinstance(node.stands_for, Exhibit):
                _place(parsed, node, numbering)
        elif isinstance(node, Captioned):
            _number_typed(node, numbering)
    for node in parsed.root.standing_for(Exhibit):
        parsed.fault(node, "a table or figure cannot stand inside another", "Show it on its own.")
    return numbering.names


def _number_typed(frame: Captioned, numbering: _Numbering) -> None:
    """Number an image or a table that was given its caption in Markdown."""
    kind, _, own_id = frame.attributes.get("id", "").partition("-")
    for caption in frame.find("figcaption")[: kind in NAMES]:
        label = numbering.next(kind, own_id)
        frame.attributes["id"] = label.anchor
        caption.children[:0] = caption.adopt([label.element, " "])


def _place(parsed: ParsedNote, token: Text, numbering: _Numbering) -> None:
    exhibit: Exhibit = token.stands_for
    if parsed.body not in token.ancestors() or token.inside(*HOLD_NO_BLOCKS):
        cause = "a table or figure cannot stand in a heading, a title, a link, a cell or emphasis"
        parsed.fault(token, cause, "Give it a line of its own in the body.")
    _lift(token, made := tree.copy(exhibit.node))
    if not exhibit.kind:
        return
    is_markup = isinstance(made, Captioned) and made.kind == "markup"
    kind = "fig" if is_markup else exhibit.kind
    anchor, name, caption = f"{kind}-{exhibit.id}", "the table", Element("figcaption")
    if exhibit.is_numbered:
        anchor, name, label = numbering.next(kind, exhibit.id)
        caption.append(label, " ", *parsed.inline(exhibit.caption, token.place))
    made.attributes["id"] = anchor
    made.children[:0] = made.adopt([caption])
    if isinstance(made, Figure):
        words = parsed.inline(exhibit.alt, token.place)
        made.alt, made.in_attributes = parsed.as_attribute("alt", words, token.place)
    elif isinstance(made, Captioned) and made.is_foreign:
        styled.settle(made)
    elif exhibit.layout:
        made.append(table := tables.computed(parsed, exhibit.layout, token.place))
        table.title, table.file = name, anchor
        caption.attributes["id"] = table.attributes["aria-labelledby"] = f"{anchor}-caption"


def _lift(node: Text, block: Element) -> None:
    """Put a block in a token's place. It cannot stand in a paragraph, so that is parted."""
    paragraph = node.parent
    if paragraph.tag != "p":
        return node.replace(block)
    position, block.place = paragraph.children.index(node), node.place
    halves = paragraph.children[:position], paragraph.children[position + 1 :]
    before, after = (
        [Element("p", {}, *half)] if any(map(_is_visible, half)) else [] for half in halves
    )
    paragraph.replace(*before, block, *after)


def _is_visible(node: Node) -> bool:
    return not isinstance(node, Text) or bool(node.words.strip() or node.stands_for)


def refer(parsed: ParsedNote, names: dict[str, str], is_note: bool) -> None:
    """Link each `@fig-ID` and its like. In a plan or a reason, it may point into the note."""
    for node in parsed.spans("reference"):
        command, _, label = node.words.rstrip("}").partition("{")
        target = label or node.words[1].lower() + node.words[2:]
        kind = None if is_note else KINDS.get(target.partition("-")[0])
        name = names.get(target, kind and f"the {kind.lower()}")
        if name and label:  # TeX's \ref and \eqref give only the number
            name = ("(%s)" if "eq" in command else "%s") % name.partition("\xa0")[2]
        if name:
            node.replace(Reference(target=target, attributes={"href": f"#{target}"}).holding(name))
        elif all(fault.warning for fault in parsed.stash.faults):  # else one may be the cause
            fix = nearest(target, names) if names else 'Give table() or figure() an id="…".'
            parsed.fault(node, f"{node.words} refers to nothing", fix)
