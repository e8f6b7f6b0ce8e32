"""A page as its reader sees it: sentences and the computed spans in them, tables and figures."""

import re

from onrecord.record import snapshot
from onrecord.record.verdict.quantities import NUMERAL
from onrecord.record.verdict.sentences import Piece, Region, Sentence
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[A-Za-z]\.)(?<!\bvs\.)(?<!\bal\.)[”’)\]]*\s+(?=[A-Z“(]|$)"
)
DIGIT = re.compile(r"\d")
NOT_READ = ("anchor", "cell", "download", "footnote-ref", "footnote-backref", "label")


class View:
    """Read from the tree of a page or of a record."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.paragraphs: list[list[Sentence]] = []
        self.regions: list[Region] = []
        self.tables: list[Element] = []
        self.figures = snapshot.charts(root)
        self._run: list[Piece] = []
        for name in snapshot.PARTS:
            self._part = name
            self._read(snapshot.part(root, name), (), False)
        self.regions = [
            each
            for each in self.regions
            if each.pieces and (each.is_claim or set(each.words) - {"and", "or"})
        ]
        self.sentences = [each for paragraph in self.paragraphs for each in paragraph]
        self.spans = [each for sentence in self.sentences for each in sentence.spans]

    def _read(self, node: Node, regions: tuple[Region, ...], is_code: bool) -> None:
        if isinstance(node, Text):
            tex = (node.stands_for or {}).get("alttext") if node.html else None
            return self._type(tex or node.words, regions, is_code)
        assert isinstance(node, Element)
        if not _is_read(node):
            return
        attributes, key = node.attributes, node.attributes.get("data-key", "")
        if "data-shows" in attributes:
            self._apart(tree.parse(attributes["data-shows"]).children)
        elif description := attributes.get("data-alt", attributes.get("alt")):
            self._apart([Text(description)])
        if node.tag == "table":
            self.tables.append(node)
        elif node.has_class("reference") or node.has_class("citation"):
            self._add(Piece("label", node.text(), regions))
        elif node.has_class("aside"):
            self._apart(node.children)
        elif key and not key.startswith("claim "):
            text = attributes.get("data-rank") or node.text()
            self._add(Piece("number" if node.tag == "data" else "text", text, regions, node))
            if key.startswith("output("):  # each printed line stands alone
                self._end_paragraph()
        else:
            self._read_inside(node, regions, is_code)

    def _read_inside(self, element: Element, regions: tuple[Region, ...], is_code: bool) -> None:
        if (key := element.attributes.get("data-key", "")) or "data-if" in element.attributes:
            regions += (self._region(element, key),)
        if is_block := element.tag in tree.BLOCKS:
            self._end_paragraph()
        elif element.tag == "br":
            self._add(Piece("words", " ", regions))
        for child in element.children:
            self._read(child, regions, is_code or element.tag in ("pre", "code"))
        if is_block:
            self._end_paragraph()

    def _apart(self, nodes: list[Node]) -> None:
        """Read a paragraph that interrupts another."""
        run, self._run = self._run, []
        for node in nodes:
            self._read(node, (), False)
        self._end_paragraph()
        self._run = run

    def _region(self, element: Element, key: str) -> Region:
        name = key.removeprefix("claim ") or element.attributes["data-if"]
        earlier = (each for each in reversed(self.regions) if each.name == name)
        if "data-continued" not in element.attributes or not (region := next(earlier, None)):
            self.regions.append(
                region := Region(bool(key), name, element.attributes.get("data-from", ""), [])
            )
        region.elements.append(element)
        return region

    def _type(self, text: str, regions: tuple[Region, ...], is_code: bool) -> None:
        """Add typed text. Outside code, each numeral in it is a span."""
        start = 0
        if not is_code and DIGIT.search(text):
            for match in NUMERAL.finditer(text):
                self._add(Piece("words", text[start : match.start()], regions))
                self._add(Piece("typed", match[0], regions))
                start = match.end()
        self._add(Piece("words", text[start:], regions))

    def _add(self, piece: Piece) -> None:
        last = self._run[-1] if self._run else None
        if last and last.kind == piece.kind == "words" and last.regions == piece.regions:
            last.text += piece.text
        elif piece.text or piece.element:
            self._run.append(piece)

    def _end_paragraph(self) -> None:
        if not self._run:
            return
        groups, self._run = _by_sentence(self._run), []
        sentences = [Sentence(each, len(self.paragraphs), self._part) for each in groups]
        if sentences := [each for each in sentences if each.text or each.spans]:
            self.paragraphs.append(sentences)
        for piece in (each for sentence in sentences for each in sentence.pieces):
            for region in piece.regions:
                region.pieces.append(piece)


def _is_read(element: Element) -> bool:
    is_footnotes_number = element.tag == "b" and element.parent.has_class("aside")
    is_ours = "class" in element.attributes and any(map(element.has_class, NOT_READ))
    return not (element.tag in ("script", "style") or is_ours or is_footnotes_number)


def _by_sentence(pieces: list[Piece]) -> list[list[Piece]]:
    """A paragraph's pieces, with typed words cut where a sentence ends."""
    groups: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.kind != "words":
            groups[-1].append(piece)
            continue
        start = 0
        for end in SENTENCE_END.finditer(piece.text):
            groups[-1].append(Piece("words", piece.text[start : end.end()], piece.regions))
            groups.append([])
            start = end.end()
        if rest := piece.text[start:]:
            groups[-1].append(Piece("words", rest, piece.regions))
    return groups
