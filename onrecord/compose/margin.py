"""Footnotes as notes in the margin, beside the words that call them."""

from xml.etree.ElementTree import Element, SubElement

from markdown.treeprocessors import Treeprocessor

from onrecord.compose.tokens import OPEN_BLOCK


class MarginNotes(Treeprocessor):
    """One stays at the foot if it is more than paragraphs, or is called from a table or heading."""

    def run(self, root: Element) -> None:
        foot = root.find("div[@class='footnote']")
        if foot is None or (notes := foot.find("ol")) is None:
            return
        movable = {}
        for number, note in enumerate(notes, 1):
            note.set("value", str(number))
            if all(child.tag == "p" for child in note) and OPEN_BLOCK not in "".join(
                note.itertext()
            ):
                movable[f"#{note.get('id')}"] = note
        for block in [
            each
            for top in root
            if top is not foot
            for each in top.iter()
            if each.tag in ("p", "li")
        ]:
            if any(
                OPEN_BLOCK in (text or "") for text in (block.text, *(each.tail for each in block))
            ):
                continue
            for call in block.findall("sup"):
                link = call.find("a")
                if (
                    link is not None
                    and (called := movable.pop(link.get("href", ""), None)) is not None
                ):
                    aside = _aside(called)
                    aside.tail, call.tail = call.tail, None
                    block.insert(list(block).index(call) + 1, aside)
                    notes.remove(called)
        if len(notes) == 0:
            root.remove(foot)


def _aside(note: Element) -> Element:
    aside = Element("small", {"class": "aside", "id": note.get("id", ""), "role": "note"})
    SubElement(aside, "b").text = f" {note.get('value')} "
    for paragraph in note:
        for back in paragraph.findall("a[@class='footnote-backref']"):
            paragraph.remove(back)
        paragraph.tag, paragraph.tail = "span", " "
        aside.append(paragraph)
    return aside
