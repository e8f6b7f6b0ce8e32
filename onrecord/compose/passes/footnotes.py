"""Footnotes, numbered as they are called, and set in the margin beside the words that call them."""

from collections import Counter

from onrecord.compose.markdown.parsed import Document
from onrecord.support import tree
from onrecord.support.tree import Element, Text


def place(document: Document) -> None:
    """Put each footnote beside its call, or else at the foot."""
    notes: dict[str, Element] = {}
    for note in document.body.find("div"):
        if name := note.attributes.get("data-footnote"):
            if notes.setdefault(name, note) is not note:
                document.fault(note, f"the footnote [^{name}] is written twice", "Rename one.")
            note.replace()
    numbers: dict[str, int] = {}
    times: Counter[str] = Counter()
    foot, calls = Element("ol"), document.spans("footnote")
    for call in calls:  # to which those inside a footnote are added
        if (name := call.words[2:-1]) not in notes:
            document.fault(call, f"the footnote [^{name}] has no text", f"Add a line: [^{name}]: …")
            continue
        number, times[name] = numbers.setdefault(name, len(numbers) + 1), times[name] + 1
        link = Element("a", {"class": "footnote-ref", "href": f"#fn-{name}"}, str(number))
        again = times[name] if times[name] > 1 else ""
        call.replace(mark := Element("sup", {"id": f"fnref{again}-{name}"}, link))
        if not again:
            calls += document.spans("footnote", within=notes[name])
            if _fits_the_margin(notes[name], mark, document):
                mark.replace(mark, _aside(notes[name], name, number))
            else:
                foot.append(_item(notes[name], name, number))
    for name in notes.keys() - numbers:
        document.fault(
            notes[name], f"the footnote [^{name}] is never called", "Call it, or delete it."
        )
    if foot.children:
        document.body.append(Element("div", {"class": "footnote"}, Element("hr"), foot))


def _fits_the_margin(note: Element, mark: Element, document: Document) -> bool:
    blocks = {each.tag for each in note.find(*tree.BLOCKS)}
    above = {each.tag for each in mark.ancestors()}
    crowded = above & {*tree.HEADINGS, "table", "figure", "small", "a", "summary"}
    return blocks <= {"p"} and document.body in mark.ancestors() and not crowded


def _aside(note: Element, name: str, number: int) -> Element:
    attributes = {"class": "aside", "id": f"fn-{name}", "role": "note"}
    aside = Element("small", attributes, Element("b", {}, f" {number} "))
    for paragraph in note.find("p"):
        aside.append(Element("span", {}, *paragraph.children), " ")
    return aside


def _item(note: Element, name: str, number: int) -> Element:
    title = f"Jump back to footnote {number} in the text"
    back = {"class": "footnote-backref", "href": f"#fnref-{name}", "title": title}
    item = Element("li", {"id": f"fn-{name}", "value": str(number)}, *note.children)
    (note.find("p") or [item])[-1].append(Text("\xa0"), Element("a", back, "↩\ufe0e"))
    return item


def is_footnote(element: Element) -> bool:
    """A footnote and its mark are no part of the words around them."""
    return element.has_class("aside") or element.attributes.get("id", "").startswith("fnref")
