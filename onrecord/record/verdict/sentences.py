"""A page's text as the verdict sees it: typed words, with results among them."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from onrecord.document import nodes

SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[A-Za-z]\.)(?<!\bvs\.)(?<!\bal\.)[”’)\]]*\s+(?=[A-Z“(]|$)"
)
NUMERAL = r"\d+(?:[.,]\d+)*"
# Punctuation is no part of typed words, unless a result decides them. Symbols always are.
WORD = re.compile(rf"""{NUMERAL}|[^\W\d]+|[^\w\s.,;:!?()"'‘’“”]""")
EXACT_WORD = re.compile(rf"{NUMERAL}|[^\W\d]+|\S")
SIGN = re.compile(r"(?:^|[\s(\[])([-−+])[$€£]?\Z")


class Words(NamedTuple):
    """Some typed text."""

    text: str
    kind: str = "prose"  # or code, maths, or label: a citation, or a reference such as "Table 1"
    regions: tuple[nodes.Claim | nodes.Branch, ...] = ()  # that it is within


class Result:
    """One thing that a script decides. A claim or a branch stands at the start of its words."""

    def __init__(self, kind: str, node: nodes.Result, text: str, loop: str) -> None:
        self.kind = kind  # value, claim, branch or exhibit
        self.node, self.text, self.loop = node, text, loop
        self.signs = "", ""  # a sign typed before a value, and a percent sign after it
        self.subject: tuple[str, ...] = ()  # in loops, the first value of each turn that it is in
        self.opens_turn = False  # it is such a value
        self.paragraph: Sentence

    @cached_property
    def sentence(self) -> Sentence:
        """The one that it stands in."""
        return next(sentence for sentence in self.paragraph.sentences if self in sentence.pieces)

    @property
    def is_number(self) -> bool:
        """Whether it is a value, and not one of words."""
        return isinstance(self.node, nodes.Value) and self.node.is_number

    @property
    def is_hole(self) -> bool:
        """Whether it takes a place among the typed words."""
        return self.kind in ("value", "exhibit")

    @property
    def reading(self) -> str:
        """Its text, with the typed signs that change what that says."""
        return self.signs[0] + self.text + self.signs[1]

    @property
    def name(self) -> tuple[str, str, str]:
        """What the note's source calls it."""
        return self.kind, self.node.name, self.loop


Piece = Words | Result


class Sentence:
    """A sentence, or a whole paragraph. `headings` are the templates of those that it is under."""

    def __init__(self, pieces: list[Piece], headings: tuple[object, ...], where: str) -> None:
        self.pieces, self.headings = pieces, headings
        self.where = where  # its part or its cell, for a notice
        self.section = ""  # the words of its heading
        self.has_like = False  # another on its page has the same typed words
        self.holes = [piece for piece in pieces if isinstance(piece, Result) and piece.is_hole]

    @cached_property
    def typed(self) -> tuple[object, ...]:
        """Just what was typed, with a hole for each value. It is quicker than a template."""
        return tuple(
            ("" if piece.kind == "label" else piece.text)
            if isinstance(piece, Words)
            else _hole(piece)
            for piece in self.pieces
            if isinstance(piece, Words) or piece.is_hole
        )

    @cached_property
    def template(self) -> tuple[object, ...]:
        """Its typed words, whatever their case or punctuation, with a hole for each value."""
        return tuple(token for piece in self.pieces for token in _tokens(piece))

    @cached_property
    def words(self) -> frozenset[str]:
        """The typed words that it has."""
        return frozenset(token for token in self.template if isinstance(token, str))

    @property
    def exhibits(self) -> list[Result]:
        """Those of its holes that are no values."""
        return [hole for hole in self.holes if hole.kind == "exhibit"]

    @property
    def loops(self) -> frozenset[str]:
        """Those that printed any of its results."""
        return frozenset(piece.loop for piece in self.pieces if isinstance(piece, Result))

    @property
    def has_regions(self) -> bool:
        """Whether any of its words are a claim's or a branch's."""
        return any(isinstance(piece, Words) and piece.regions for piece in self.pieces)

    @cached_property
    def skeleton(self) -> tuple[object, ...]:
        """Its template without the words of its claims and branches."""
        bare = (piece for piece in self.pieces if isinstance(piece, Result) or not piece.regions)
        return tuple(token for piece in bare for token in _tokens(piece))

    @cached_property
    def reading(self) -> str:
        """What a reader reads, but for labels: a table's number changes when one is added."""
        shown = (piece.text for piece in self.pieces if _is_read(piece) and piece.kind != "label")
        return " ".join("".join(shown).split())

    @cached_property
    def results(self) -> list[Result]:
        """Its holes, the branches that start in it, and its share of each claim, in order."""
        found: list[Result] = []
        claims: dict[nodes.Result, Result] = {}
        for piece in self.pieces:
            if isinstance(piece, Result):
                found.append(piece)
                continue
            for claim in (region for region in piece.regions if isinstance(region, nodes.Claim)):
                if claim not in claims and (said := WORD.findall(piece.text.casefold())):
                    claims[claim] = Result("claim", claim, " ".join(said), "")
                    found.append(claims[claim])
                elif claim in claims and piece.kind != "label":
                    claims[claim].text = " ".join(
                        [claims[claim].text, *WORD.findall(piece.text.casefold())]
                    )
        for result in claims.values():
            result.sentence = self
        return found

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Those of a paragraph."""
        groups: list[list[Piece]] = [[]]
        for piece in self.pieces:
            start = 0
            if isinstance(piece, Words) and piece.kind == "prose":
                for end in SENTENCE_END.finditer(piece.text):
                    groups[-1].append(piece._replace(text=piece.text[start : end.end()]))
                    groups.append([])
                    start = end.end()
                piece = piece._replace(text=piece.text[start:])
            groups[-1].append(piece)
        made = [Sentence(group, self.headings, self.where) for group in groups]
        for sentence in made:
            sentence.section = self.section
            for piece in sentence.pieces:
                if isinstance(piece, Result):
                    piece.sentence = sentence
        return [sentence for sentence in made if sentence.results or sentence.reading]

    def take_signs(self) -> None:
        """Give each value the signs that are typed beside it."""
        pieces = [piece for piece in self.pieces if isinstance(piece, Words) or piece.is_hole]
        for position, piece in enumerate(pieces):
            if isinstance(piece, Result) and piece.kind == "value":
                before, after = _typed_at(pieces, position - 1), _typed_at(pieces, position + 1)
                # Straight after another value, a hyphen is a range.
                sign = SIGN.search(before[-3:] if position < 2 else f"x{before}"[-3:])
                is_percent = after[:3].lstrip("\\ \xa0").startswith("%")
                piece.signs = sign[1].replace("-", "−") if sign else "", "%" * is_percent


def _typed_at(pieces: list[Piece], position: int) -> str:
    piece = pieces[position] if 0 <= position < len(pieces) else None
    return piece.text if isinstance(piece, Words) else ""


def _is_read(piece: Piece) -> bool:
    return isinstance(piece, Words) or piece.kind == "value"


def _hole(result: Result) -> type:
    return type(result.node) if result.kind == "exhibit" else nodes.Value


def _tokens(piece: Piece) -> Iterator[object]:
    if isinstance(piece, Result):
        if piece.is_hole:
            yield _hole(piece)
    elif piece.kind == "maths" or (piece.regions and piece.kind != "label"):
        yield from EXACT_WORD.findall(piece.text)
    elif piece.kind != "label":
        yield from WORD.findall(piece.text.casefold())
