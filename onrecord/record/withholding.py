"""Taking what should never have been public out of every earlier version and notice.

Nobody has said which words those are, and an earlier version may hold others like them. So only
what the page still shows in some form is left.
"""

from onrecord.record import snapshot, store
from onrecord.record.findings import Finding
from onrecord.record.grids import Table
from onrecord.record.model import BLANK, Change, correction_name, version_name
from onrecord.record.review import Review
from onrecord.record.view import View
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text


def withhold(review: Review, findings: list[Finding]) -> None:
    """Take these findings' old text out of every version and correction."""
    review.is_withholding = True
    public = _Public(review.view, {each.change.name for each in findings})
    for position, each in enumerate(review.corrections):
        title = (
            each.title
            if public.has_words(each.title)
            else review.record.title
            if review.page
            else "A withheld note"
        )
        changes = tuple(filter(public.may_tell, each.changes))
        review.corrections[position] = each = each._replace(title=title, changes=changes)
        review.extra[correction_name(each)] = store.dump_correction(each)
        if each.kept:
            record, _ = store.load_record(review.stored(version_name(each)), version_name(each))
            root = snapshot.load(record.page)
            public.redact(root)
            plan = record.plan if record.plan == review.plan else ""
            record = record._replace(
                title=snapshot.part(root, "title").text(),
                page=snapshot.dump(root),
                plan=plan,
                silent=(),
            )
            review.extra[version_name(each)] = store.dump_record(record)


class _Public:
    """What the present page shows. Under a name that is `withdrawn`, no other value is public."""

    def __init__(self, view: View, withdrawn: set[str]) -> None:
        self.withdrawn = withdrawn
        self.readings = {each.reading for each in view.sentences}
        self.templates = {each.template for each in view.sentences}
        self.words = set(view.root.text().split())
        self.names = {
            span.name for each in view.sentences for span in each.spans if span.kind == "number"
        } - withdrawn
        self.tables = [Table(each, 0) for each in view.tables]
        self.figures = {each.attributes["data-file"] for each in view.figures}
        self.attributes = {item for each in view.root.find() for item in each.attributes.items()}

    def has_words(self, text: str) -> bool:
        return all(
            word in self.words or word in ("…", "Title:", "Summary:") or BLANK in word
            for word in text.split()
        )

    def may_tell(self, change: Change) -> bool:
        return (
            change.kind == "value"
            and any(each.startswith(change.name) for each in self.names if change.name)
            and self.has_words(change.where)
        )

    def redact(self, element: Element) -> None:
        for node in list(element.children):
            if not isinstance(node, Element):
                continue
            is_leaf = not node.find(*tree.BLOCKS) or node.tag == "table"
            if "data-file" in node.attributes and node.attributes["data-file"] not in self.figures:
                node.replace(_withheld("p"))
            elif is_leaf and not self._is_public(node):
                is_kept = "data-part" in node.attributes or node.tag in ("li", "figcaption")
                node.children = node.adopt([_withheld("span")]) if is_kept else node.children
                node.replace(
                    node if is_kept else _withheld("p" if node.tag in tree.BLOCKS else "span")
                )
            elif not is_leaf:
                self._redact_loose_words(node)
                self.redact(node)
            for each in (node, *node.find()):
                each.attributes = {
                    name: value
                    for name, value in each.attributes.items()
                    if name != "data-was"
                    and (
                        name
                        not in (
                            "href",
                            "src",
                            "alt",
                            "title",
                            "data-alt",
                            "data-shows",
                            "data-name",
                            "data-key",
                            "data-if",
                            "id",
                        )
                        or (name, value) in self.attributes
                        or (name == "id" and "data-file" in each.attributes)
                    )
                }

    def _redact_loose_words(self, element: Element) -> None:
        for node in element.children:
            if isinstance(node, Text) and not self.has_words(node.words):
                node.replace(_withheld("span"))

    def _is_public(self, element: Element) -> bool:
        if element.tag == "table":
            old = Table(element, 0)
            words = {
                cell.text
                for each in self.tables
                if each.name == old.name not in self.withdrawn
                for row in (*each.head, *each.rows)
                for cell in row.cells
            }
            cells = [cell.text for row in (*old.head, *old.rows) for cell in row.cells]
            return bool(words) and all(
                text in words or not any(map(str.isalpha, text)) for text in cells
            )
        copy = snapshot.load(f'<div data-part="body">{tree.to_html(element)}</div>')
        return all(
            each.reading in self.readings
            or (
                each.template in self.templates
                and all(span.name in self.names or span.text in self.words for span in each.spans)
            )
            for each in View(copy).sentences
        )


def _withheld(tag: str) -> Node:
    return Element(tag, {"class": "withheld"}, "Withheld.")
