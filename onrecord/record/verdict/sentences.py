"""A sentence as the record reads it: typed words, with values, claims and branches among them."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from onrecord.document.nodes import Estimate, Quotation, Value
from onrecord.record.model import BLANK
from onrecord.support.tree import Element

WORD = re.compile(r"[^\W\d_]+")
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
        """Its words on one line."""
        return " ".join("".join(each.text for each in self.pieces).split())

    @cached_property
    def words(self) -> tuple[str, ...]:
        """As `Piece.words` gives them."""
        return tuple(word for each in self.pieces for word in each.words)

    @property
    def sentence(self) -> "Sentence":
        """The one in which it starts."""
        return self.pieces[0].sentence


@dataclass(eq=False)
class Piece:
    """Typed words, a typed numeral, a computed number or text, or a label such as "Table 1"."""

    kind: str  # words, typed, number, text or label
    text: str
    regions: tuple[Region, ...] = ()
    element: Value | None = None
    sentence: "Sentence" = field(init=False, repr=False)
    position: int = 0

    @property
    def is_computed(self) -> bool:
        """Whether a result gave it."""
        return self.kind in ("number", "text")

    @cached_property
    def words(self) -> tuple[str, ...]:
        """With {} for a span."""
        return (
            tuple(WORD.findall(self.text.casefold()))
            if self.kind in ("words", "label")
            else ("{}",)
        )

    @property
    def sources(self) -> tuple[str, ...]:
        """The results that it comes from."""
        return self.element.sources if self.element else ()

    @property
    def name(self) -> str:
        """The expression that printed it, or for a quoted figure, its source."""
        if isinstance(self.element, Quotation):
            return f"Quoted from {self.element.credit}"
        return self.element.name if self.element else ""

    @property
    def exact(self) -> float | None:
        """Its unrounded value, which only a new page has."""
        exact = self.element.exact if self.element else None
        return None if exact is None or abs(exact) > 1e300 else float(exact)

    @property
    def after(self) -> str:
        """The typed words that follow it, which may give its unit."""
        later = self.sentence.pieces[self.position + 1 : self.position + 2]
        return later[0].text if later and later[0].kind == "words" else ""

    @property
    def whole(self) -> Element | None:
        """The estimate that it is part of, or else itself."""
        above = self.element.ancestors() if self.kind == "number" and self.element else ()
        return next((each for each in above if isinstance(each, Estimate)), self.element)

    @property
    def in_branch(self) -> bool:
        """Whether an `if` lets it through."""
        return any(not each.is_claim for each in self.regions)


class Sentence:
    """Its `spans` are the pieces that are values, and its `reading` is what a reader reads."""

    def __init__(self, pieces: list[Piece], paragraph: int, part: str) -> None:
        self.pieces, self.paragraph, self.part = pieces, paragraph, part
        for position, each in enumerate(pieces):
            each.sentence, each.position = self, position
        self.spans = [each for each in pieces if each.kind not in ("words", "label")]
        self.text = " ".join("".join(each.text for each in pieces).split())
        # Tables and figures are numbered again when one is added, and it still reads the same.
        unnumbered = ("§" if each.kind == "label" else each.text for each in pieces)
        self.reading = " ".join("".join(unnumbered).split())
        if self.spans and self.spans[0].name.startswith("output("):
            self.reading = f"{self.spans[0].name} {self.text}"

    @cached_property
    def template(self) -> tuple[str, ...]:
        """Its words, with {} for each span."""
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
        if len(before) > WORDS_BEFORE:
            before[:-WORDS_BEFORE] = ["…"]
        if len(after) > room:
            after[room:] = ["…"]
        phrase = f"{' '.join(before)}{BLANK}{' '.join(after)}".strip()
        return phrase if self.part == "body" else f"{self.part.capitalize()}: {phrase}"
