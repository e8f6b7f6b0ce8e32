"""Taking what should never have been public out of every earlier version and notice.

Nobody has said which words those are, and an earlier version may hold others like them. So only
what the page still shows in some form is left.
"""

from onrecord.document import grid, nodes
from onrecord.document.html import reader
from onrecord.document.html import record as record_html
from onrecord.record.history.notices import Finding
from onrecord.record.history.page_review import PageReview
from onrecord.record.model import BLANK, Change, Record, version_name
from onrecord.record.storage import file_format
from onrecord.record.verdict.reading import Reading
from onrecord.record.verdict.sentences import Sentence
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

# What may hold an author's words, or an address: a node's attributes, and its fields.
WORDED, WORDED_FIELDS = {"href", "src", "alt", "title", "id"}, ("name", "alt", "credit", "loop")


def withhold(review: PageReview, findings: list[Finding]) -> None:
    """Take these findings' old text out of every version and correction."""
    review.is_withholding = True
    stored = review.stored
    public = _Public(
        review.present.document,
        {fact.name for finding in findings for fact in finding.change.all_facts},
    )
    present_title = review.record.title if review.current else "A withheld note"
    for position, each in enumerate(stored.corrections):
        title = each.title if public.has_words(each.title) else present_title
        changes = tuple(filter(public.may_tell, each.changes))
        stored.rewrite(position, each._replace(title=title, changes=changes))
        if each.kept:
            name = version_name(each)
            record = file_format.load_record(stored.file(name), name)
            stored.unwritten[name] = file_format.dump_record(_redacted(record, public, review.plan))


def _redacted(record: Record, public: "_Public", present_plan: str) -> Record:
    document = reader.read(record.page)
    for part in document:
        public.redact_part(part)
    return record._replace(
        title=document.title.text(),
        page=record_html.write(document),
        plan=record.plan if record.plan == present_plan else "",
        silent=(),
    )


class _Public:
    """What the present page shows. Under a name that is `withdrawn`, no other value is public."""

    def __init__(self, document: nodes.Document, withdrawn: set[str]) -> None:
        self.withdrawn, sentences = withdrawn, Reading(document).sentences
        self.readings = {sentence.reading for sentence in sentences}
        self.templates = {sentence.template for sentence in sentences}
        self.words = {word for part in document for word in part.text().split()}
        self.names = {
            value.name for value in document.all(nodes.Value) if value.is_number
        } - withdrawn
        self.tables = document.all(nodes.Table)
        self.figures = {"", *(drawn.file for drawn in document.all(nodes.Drawn))}
        self.attributes = {
            item for part in document for node in part.find() for item in _said(node)
        }

    def has_words(self, text: str) -> bool:
        ours = ("…", "Title:", "Summary:")
        return all(word in self.words or word in ours or BLANK in word for word in text.split())

    def may_tell(self, change: Change) -> bool:
        """Whether a line of a notice has only numbers of public names, among public words."""
        names = [fact.name for fact in change.all_facts]
        if not all(
            name and any(public.startswith(name) for public in self.names) for name in names
        ):
            return False
        texts = [
            change.where,
            *((change.old or "", change.new or "") if change.is_sentence else ()),
        ]
        for number in (text for fact in change.facts for text in fact[1:] if text):
            texts = [text.replace(number, BLANK) for text in texts]
        return change.kind in ("value", "sentence") and all(map(self.has_words, texts))

    def redact_part(self, part: Element) -> None:
        self._redact_words(part)
        for node in part.find():
            self._redact_attributes(node)

    def redact(self, element: Element) -> None:
        for node in list(element.children):
            if isinstance(node, Element):
                self._redact_words(node)

    def _redact_words(self, element: Element) -> None:
        if isinstance(element, nodes.Drawn) and element.file not in self.figures:
            element.replace(_withheld("p" if element.tag == "figure" else "span"))
        elif element.tag != "table" and element.find(*tree.BLOCKS):
            for node in element.children:
                if isinstance(node, Text) and not self.has_words(node.words):
                    node.replace(_withheld("span"))
            self.redact(element)
        elif self._is_public(element):
            return
        elif element.tag in (tree.FRAGMENT, "li", "figcaption"):
            element.children = element.adopt([_withheld("span")])
        else:
            element.replace(_withheld("p" if element.tag in tree.BLOCKS else "span"))

    def _redact_attributes(self, element: Element) -> None:
        if isinstance(element, nodes.Construct):
            element.was = None
        for name, _ in _said(element) - self.attributes:
            if name == "values":
                vars(element)["in_attributes"] = ()
            elif name.startswith("."):
                setattr(element, name[1:], "")
            elif name != "id" or not isinstance(
                element, nodes.Figure | nodes.Footnote | nodes.FootnoteCall
            ):
                del element.attributes[name]

    def _is_public(self, element: Element) -> bool:
        if isinstance(element, nodes.Table):
            return self._is_public_table(element)
        if isinstance(element, nodes.Printed):
            return self.has_words(element.text())
        if any(picture.file not in self.figures for picture in element.all(nodes.Picture)):
            return False
        nothing, body = Element(tree.FRAGMENT), Element(tree.FRAGMENT, {}, tree.copy(element))
        copy = nodes.Document(nothing, nothing, body, nothing)
        return all(map(self._is_public_sentence, Reading(copy).sentences))

    def _is_public_sentence(self, sentence: Sentence) -> bool:
        if sentence.reading in self.readings:
            return True
        return sentence.template in self.templates and all(
            hole.node.name in self.names or hole.text in self.words for hole in sentence.holes
        )

    def _is_public_table(self, old: nodes.Table) -> bool:
        """Its numbers may differ from the present table's, but not its words."""
        name = _name(old)
        if name in self.withdrawn or any(
            value.name in self.withdrawn for value in old.all(nodes.Value)
        ):
            return False
        shown = {text for table in self.tables if _name(table) == name for text in _texts(table)}
        worded = {text for text in _texts(old) if any(map(str.isalpha, text))}
        return bool(shown) and worded <= shown


def _name(table: nodes.Table) -> str:
    """The result that a table shows, or for a typed one, its headings."""
    frame = table.parent
    return (isinstance(frame, nodes.Captioned) and frame.name) or str(grid.of(table, 0).headings)


def _said(element: Element) -> set[tuple[str, str]]:
    """The words that an element holds apart from its children, each with where it holds them."""
    said = {(name, element.attributes[name]) for name in WORDED & element.attributes.keys()}
    said |= {(f".{name}", text) for name in WORDED_FIELDS if (text := getattr(element, name, ""))}
    return said | {("values", value.text()) for value in getattr(element, "in_attributes", ())}


def _texts(table: nodes.Table) -> list[str]:
    return [place.text for lines in grid.of(table) for line in lines for place in line.places]


def _withheld(tag: str) -> Node:
    return Element(tag, {"class": "withheld"}, "Withheld.")
