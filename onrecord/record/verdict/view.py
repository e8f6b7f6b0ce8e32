"""A page as its reader sees it: sentences and the computed spans in them, tables and figures."""

import re

from onrecord.document import nodes
from onrecord.record.verdict.quantities import NUMERAL
from onrecord.record.verdict.sentences import Piece, Region, Sentence
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[A-Za-z]\.)(?<!\bvs\.)(?<!\bal\.)[”’)\]]*\s+(?=[A-Z“(]|$)"
)
DIGIT = re.compile(r"\d")


class View:
    """Read from the tree of a page or of a record."""

    def __init__(self, document: nodes.Document) -> None:
        self.document = document
        self.paragraphs: list[list[Sentence]] = []
        self.regions: list[Region] = []
        self.tables: list[nodes.Table] = []
        self.figures = document.all(nodes.Figure)
        self._run: list[Piece] = []
        for self._part, part in document.parts.items():
            self._read(part, (), False)
            self._end_paragraph()
        self.regions = [
            each
            for each in self.regions
            if each.pieces and (each.is_claim or set(each.words) - {"and", "or"})
        ]
        self.sentences = [each for paragraph in self.paragraphs for each in paragraph]
        self.spans = [each for sentence in self.sentences for each in sentence.spans]

    def _read(self, node: Node, regions: tuple[Region, ...], is_code: bool) -> None:
        if isinstance(node, Text):
            return self._type(node.words, regions, is_code)
        assert isinstance(node, Element)
        if not _is_read(node):
            return
        if isinstance(node, nodes.Construct) and node.in_attributes:
            self._apart([each for value in node.in_attributes for each in (value, Text(" "))])
        elif description := getattr(node, "alt", node.attributes.get("alt")):
            self._apart([Text(description)])
        if isinstance(node, nodes.Table):
            self.tables.append(node)
        elif isinstance(node, nodes.Reference | nodes.Citation):
            self._add(Piece("label", node.text(), regions))
        elif isinstance(node, nodes.Formula):
            self._type(" ".join(node.tex.split()), regions, is_code)
        elif isinstance(node, nodes.Footnote) and node.tag == "small":
            self._apart(node.children)
        elif isinstance(node, nodes.Value):
            self._add(
                Piece("number" if node.is_number else "text", nodes.shown(node), regions, node)
            )
            if isinstance(getattr(node, "parent", None), nodes.Printed):  # each line stands alone
                self._end_paragraph()
        else:
            self._read_inside(node, regions, is_code)

    def _read_inside(self, element: Element, regions: tuple[Region, ...], is_code: bool) -> None:
        if isinstance(element, nodes.Claim | nodes.Branch):
            regions += (self._region(element),)
        if is_block := element.tag in tree.BLOCKS:
            self._end_paragraph()
        elif element.tag == "br":
            self._add(Piece("words", " ", regions))
        for child in element.children:
            self._read(child, regions, is_code or element.tag in ("pre", "code"))
        if is_block:
            self._end_paragraph()

    def _apart(self, children: list[Node]) -> None:
        """Read a paragraph that interrupts another."""
        run, self._run = self._run, []
        for node in children:
            self._read(node, (), False)
        self._end_paragraph()
        self._run = run

    def _region(self, element: nodes.Result) -> Region:
        earlier = (each for each in reversed(self.regions) if each.name == element.name)
        if not element.is_continued or not (region := next(earlier, None)):
            region = Region(
                isinstance(element, nodes.Claim), element.name, " ".join(element.sources), []
            )
            self.regions.append(region)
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
    is_ours = isinstance(element, nodes.Label | nodes.FootnoteCall | nodes.Code)
    return not (is_ours or element.tag in ("script", "style"))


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
