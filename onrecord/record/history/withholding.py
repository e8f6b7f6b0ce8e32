"""Taking what should never have been public out of every earlier version and notice.

Nobody has said which words those are, and an earlier version may hold others like them. So only
what the page still shows in some form is left.
"""

from onrecord.record import snapshot
from onrecord.record.history.page_review import Review
from onrecord.record.model import BLANK, Change, Record, version_name
from onrecord.record.storage import file_format
from onrecord.record.verdict.findings import Finding
from onrecord.record.verdict.grids import Table
from onrecord.record.verdict.sentences import Sentence
from onrecord.record.verdict.view import View
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

# The attributes that may hold an author's words, or an address.
WORDED = {"href", "src", "alt", "title", "id"} | {
    f"data-{name}" for name in ("alt", "shows", "name", "key", "if")
}


def withhold(review: Review, findings: list[Finding]) -> None:
    """Take these findings' old text out of every version and correction."""
    review.is_withholding = True
    stored = review.stored
    public = _Public(review.present.view, {each.change.name for each in findings})
    present_title = review.record.title if review.current else "A withheld note"
    for position, each in enumerate(stored.corrections):
        title = each.title if public.has_words(each.title) else present_title
        changes = tuple(filter(public.may_tell, each.changes))
        stored.rewrite(position, each._replace(title=title, changes=changes))
        if each.kept:
            name = version_name(each)
            record, _ = file_format.load_record(stored.file(name), name)
            stored.unwritten[name] = file_format.dump_record(_redacted(record, public, review.plan))


def _redacted(record: Record, public: "_Public", present_plan: str) -> Record:
    public.redact(root := snapshot.load(record.page))
    return record._replace(
        title=snapshot.part(root, "title").text(),
        page=snapshot.dump(root),
        plan=record.plan if record.plan == present_plan else "",
        silent=(),
    )


class _Public:
    """What the present page shows. Under a name that is `withdrawn`, no other value is public."""

    def __init__(self, view: View, withdrawn: set[str]) -> None:
        self.withdrawn = withdrawn
        self.readings = {each.reading for each in view.sentences}
        self.templates = {each.template for each in view.sentences}
        self.words = set(view.root.text().split())
        self.names = {each.name for each in view.spans if each.kind == "number"} - withdrawn
        self.tables = [Table(each, 0) for each in view.tables]
        self.figures = {each.attributes["data-file"] for each in view.figures}
        self.attributes = {item for each in view.root.find() for item in each.attributes.items()}

    def has_words(self, text: str) -> bool:
        ours = ("…", "Title:", "Summary:")
        return all(word in self.words or word in ours or BLANK in word for word in text.split())

    def may_tell(self, change: Change) -> bool:
        is_named = change.name and any(each.startswith(change.name) for each in self.names)
        return change.kind == "value" and bool(is_named) and self.has_words(change.where)

    def redact(self, element: Element) -> None:
        for node in list(element.children):
            if isinstance(node, Element):
                self._redact_words(node)
                for each in (node, *node.find()):
                    self._redact_attributes(each)

    def _redact_words(self, element: Element) -> None:
        attributes = element.attributes
        if "data-file" in attributes and attributes["data-file"] not in self.figures:
            element.replace(_withheld("p"))
        elif element.tag != "table" and element.find(*tree.BLOCKS):
            for node in element.children:
                if isinstance(node, Text) and not self.has_words(node.words):
                    node.replace(_withheld("span"))
            self.redact(element)
        elif self._is_public(element):
            return
        elif "data-part" in attributes or element.tag in ("li", "figcaption"):
            element.children = element.adopt([_withheld("span")])
        else:
            element.replace(_withheld("p" if element.tag in tree.BLOCKS else "span"))

    def _redact_attributes(self, element: Element) -> None:
        attributes = element.attributes
        attributes.pop("data-was", None)
        for name in WORDED & attributes.keys():
            is_figures_id = name == "id" and "data-file" in attributes
            if (name, attributes[name]) not in self.attributes and not is_figures_id:
                del attributes[name]

    def _is_public(self, element: Element) -> bool:
        if element.tag == "table":
            return self._is_public_table(Table(element, 0))
        copy = snapshot.load(f'<div data-part="body">{tree.to_html(element)}</div>')
        return all(map(self._is_public_sentence, View(copy).sentences))

    def _is_public_sentence(self, sentence: Sentence) -> bool:
        if sentence.reading in self.readings:
            return True
        return sentence.template in self.templates and all(
            span.name in self.names or span.text in self.words for span in sentence.spans
        )

    def _is_public_table(self, old: Table) -> bool:
        """Its numbers may differ from the present table's, but not its words."""
        if old.name in self.withdrawn:
            return False
        shown = {text for each in self.tables if each.name == old.name for text in _texts(each)}
        worded = {text for text in _texts(old) if any(map(str.isalpha, text))}
        return bool(shown) and worded <= shown


def _texts(table: Table) -> list[str]:
    return [cell.text for row in (*table.head, *table.rows) for cell in row.cells]


def _withheld(tag: str) -> Node:
    return Element(tag, {"class": "withheld"}, "Withheld.")
