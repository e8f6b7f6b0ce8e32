"""A page as its reader sees it: sentences and the computed spans in them, tables and figures."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from onrecord.record import snapshot
from onrecord.record.model import BLANK
from onrecord.record.quantities import NUMERAL
from onrecord.support import tree
from onrecord.support.patterns import lazy
from onrecord.support.tree import Element, Node, Text

SENTENCE_END = lazy(r"(?<=[.?!])(?<!\b[A-Za-z]\.)(?<!\bvs\.)(?<!\bal\.)[”’)\]]*\s+(?=[A-Z“(]|$)")
WORD = lazy(r"[^\W\d_]+")
NOT_READ = ("anchor", "cell", "download", "footnote-ref", "footnote-backref", "label")
WORDS_BEFORE, WORDS_AFTER = 9, 6


@dataclass(eq=False)
class Region:
    """The words of a claim, or those that an `if` lets through."""

    is_claim: bool
    name: str
    sources: str
    elements: list[Element]
    pieces: list["Piece"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join("".join(each.text for each in self.pieces).split())

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(word for each in self.pieces for word in each.words)

    @property
    def sentence(self) -> "Sentence":
        return self.pieces[0].sentence


@dataclass(eq=False)
class Piece:
    """Typed words, a typed numeral, a computed number or text, or a label such as "Table 1"."""

    kind: str  # words, typed, number, text or label
    text: str
    regions: tuple[Region, ...] = ()
    element: Element | None = None
    sentence: "Sentence" = field(init=False, repr=False)
    position: int = 0

    @property
    def is_computed(self) -> bool:
        return self.kind in ("number", "text")

    @cached_property
    def words(self) -> tuple[str, ...]:
        """With {} for a span."""
        return (
            tuple(WORD.findall(self.text.casefold()))
            if self.kind in ("words", "label")
            else ("{}",)
        )

    def attribute(self, name: str) -> str:
        return self.element.attributes.get(name, "") if self.element else ""

    @property
    def name(self) -> str:
        name = self.attribute("data-key")
        return self.attribute("title") if name.startswith("quoted ") else name

    @property
    def exact(self) -> float | None:
        return float(value) if (value := self.attribute("value")) and len(value) < 300 else None

    @property
    def after(self) -> str:
        later = self.sentence.pieces[self.position + 1 : self.position + 2]
        return later[0].text if later and later[0].kind == "words" else ""

    @property
    def whole(self) -> Element | None:
        """The estimate that it is part of, or else itself."""
        above = self.element.ancestors() if self.kind == "number" and self.element else ()
        return next((each for each in above if each.has_class("estimate")), self.element)

    @property
    def in_branch(self) -> bool:
        return any(not each.is_claim for each in self.regions)


class Sentence:
    def __init__(self, pieces: list[Piece], paragraph: int, part: str) -> None:
        self.pieces, self.paragraph, self.part = pieces, paragraph, part
        for position, each in enumerate(pieces):
            each.sentence, each.position = self, position
        self.spans = [each for each in pieces if each.kind not in ("words", "label")]
        self.text = " ".join("".join(each.text for each in pieces).split())
        # Tables and figures are numbered again when one is added, and it still reads the same.
        labelled = any(each.kind == "label" for each in pieces)
        self.reading = (
            " ".join("".join("§" if each.kind == "label" else each.text for each in pieces).split())
            if labelled
            else self.text
        )
        if self.spans and self.spans[0].name.startswith("output("):
            self.reading = f"{self.spans[0].name} {self.text}"

    @cached_property
    def template(self) -> tuple[str, ...]:
        return tuple(word for each in self.pieces for word in each.words)

    @cached_property
    def skeleton(self) -> tuple[str, ...]:
        """Its template without the words that an `if` lets through."""
        return tuple(word for each in self.pieces if not each.in_branch for word in each.words)

    @cached_property
    def subjects(self) -> tuple[str, ...]:
        """Its computed words, which in a loop say what it is about."""
        return tuple(each.text for each in self.spans if each.kind == "text" and not each.in_branch)

    def beside(self, pieces: list[Piece]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The two words before some of its pieces, and the two after."""
        earlier, later = self.pieces[: pieces[0].position], self.pieces[pieces[-1].position + 1 :]
        before, after = (
            [word for each in part for word in each.words] for part in (earlier[-4:], later[:4])
        )
        return tuple(before[-2:]), tuple(after[:2])

    def phrase(self, first: Piece, last: Piece) -> str:
        """The words that tell a reader which value is meant."""
        end = last.position + 1 if last.sentence is self else len(self.pieces)
        before, after = (
            re.sub(r"[ \n]+", " ", "".join(each.text for each in part)).split(" ")
            for part in (self.pieces[: first.position][-30:], self.pieces[end : end + 30])
        )
        room = WORDS_AFTER + max(0, WORDS_BEFORE - len(before))
        start = "… " * (len(before) > WORDS_BEFORE) + " ".join(before[-WORDS_BEFORE:])
        phrase = f"{start}{BLANK}{' '.join(after[:room])}{' …' * (len(after) > room)}".strip()
        return phrase if self.part == "body" else f"{self.part.capitalize()}: {phrase}"


class View:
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
            self._type(tex or node.words, regions, is_code)
            return
        assert isinstance(node, Element)
        attributes, key = node.attributes, node.attributes.get("data-key", "")
        if (
            node.tag in ("script", "style")
            or any(map(node.has_class, NOT_READ))
            or (node.tag == "b" and node.parent.has_class("aside"))
        ):
            return
        if (
            described := attributes.get("data-alt", attributes.get("alt"))
            or "data-shows" in attributes
        ):
            self._apart(
                tree.parse(attributes["data-shows"])
                if "data-shows" in attributes
                else Element("p", {}, str(described))
            )
        if node.tag == "table":
            self.tables.append(node)
        elif node.has_class("reference") or node.has_class("citation"):
            self._add(Piece("label", node.text(), regions))
        elif node.has_class("aside"):
            self._apart(Element("p", {}), node)
        elif key and not key.startswith("claim "):
            text = attributes.get("data-rank") or node.text()
            self._add(Piece("number" if node.tag == "data" else "text", text, regions, node))
            self._end_paragraph(key.startswith("output("))  # each printed line stands alone
        else:
            if key or "data-if" in attributes:
                regions += (self._region(node, key),)
            self._end_paragraph(node.tag in tree.BLOCKS)
            self._type(" " * (node.tag == "br"), regions, False)
            for child in node.children:
                self._read(child, regions, is_code or node.tag in ("pre", "code"))
            self._end_paragraph(node.tag in tree.BLOCKS)

    def _apart(self, element: Element, within: Element | None = None) -> None:
        """Read a paragraph that interrupts another."""
        run, self._run = self._run, []
        for child in (within or element).children:
            self._read(child, (), False)
        self._end_paragraph(True)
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
        start = 0
        for match in () if is_code else NUMERAL.finditer(text):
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

    def _end_paragraph(self, ends: bool) -> None:
        if not ends or not self._run:
            return
        groups: list[list[Piece]] = [[]]
        for piece in self._run:
            cuts = (
                [each.end() for each in SENTENCE_END.finditer(piece.text)]
                if piece.kind == "words"
                else []
            )
            for start, end in zip([0, *cuts], [*cuts, None], strict=True):
                part = Piece("words", piece.text[start:end], piece.regions) if cuts else piece
                groups[-1] += [part] if part.text or part.element else []
                groups += [[]] if end else []
        self._run = []
        sentences = [Sentence(each, len(self.paragraphs), self._part) for each in groups]
        if sentences := [each for each in sentences if each.text or each.spans]:
            self.paragraphs.append(sentences)
        for piece in (each for sentence in sentences for each in sentence.pieces):
            for region in piece.regions:
                region.pieces.append(piece)
