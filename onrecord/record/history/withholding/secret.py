"""What is to be withheld, and how it is recognised."""

import re
from collections.abc import Callable, Collection, Iterator

from onrecord.document import nodes
from onrecord.results import plot
from onrecord.support import tree
from onrecord.support.tree import Element

LEAST_DIGITS = 4  # a shorter number stands in too many places to be searched for
WORDED_FIELDS = ("name", "alt", "credit", "loop", "tex", "title", "source", "key", "words")
Shown = tuple[str, str]  # a result's name, and what it or one of its cells showed


class Secret:
    """Some texts, the short numbers that some results showed, and the stems of some drawings.

    `public` is the text of the present page. It may have one of the texts in another case.
    """

    def __init__(
        self,
        texts: Collection[str],
        numbers: Collection[Shown] = (),
        drawings: Collection[str] = (),
        public: str = "",
    ) -> None:
        self.texts = sorted(set(texts), key=lambda text: (-len(text), text))
        self.numbers, self.drawings = set(numbers), set(drawings)
        patterns = list(map(pattern_for, self.texts))
        self.exactly = re.compile("|".join(patterns) or "(?!)")
        loose = (one if re.search(one, public, re.I) else f"(?i:{one})" for one in patterns)
        self.in_any_case = re.compile("|".join(loose) or "(?!)")

    def __bool__(self) -> bool:
        return bool(self.texts or self.numbers or self.drawings)

    def is_in(self, text: str | None) -> bool:
        """Whether some text holds any of its texts."""
        return bool(text and self.in_any_case.search(text))


def pattern_for(text: str) -> str:
    """Match a text as whole words, however its spaces, quotes and thousands are written."""
    spellings = {" ": r"(?:[\s_-]|%20)+", "'": "['’]", "’": "['’]", "−": "[-−]", "-": "[-−]"}
    is_number = not has_letters(text)
    spellings |= {",": ",?"} if is_number else {}
    body = "".join(spellings.get(sign) or re.escape(sign) for sign in " ".join(text.split()))
    # Scripts from this point of Unicode on put no spaces between their words.
    start, end = (sign.isalnum() and sign < "\u0e00" for sign in (text[0], text[-1]))
    body = r"(?<![^\W_])" * start + body + r"(?![^\W_])" * end
    return rf"(?<!\d\.){body}(?!\.\d*[1-9])" if is_number else body


def has_letters(text: str) -> bool:
    """Whether it is more than a number."""
    return any(map(str.isalpha, text))


def can_be_searched_for(text: str) -> bool:
    """Whether finding a text somewhere would mean anything."""
    return (has_letters(text) and (len(text) > 1 or not text.isascii())) or sum(
        map(str.isdecimal, text)
    ) >= LEAST_DIGITS


def said_beside(element: Element) -> Iterator[str]:
    """The words that an element holds apart from its children: in attributes, TeX or code."""
    yield from (text for name, text in element.attributes.items() if name != "style")
    yield from (text for name in WORDED_FIELDS if (text := getattr(element, name, "")))
    yield from (value.text() for value in getattr(element, "in_attributes", ()))
    if isinstance(element, nodes.LongRows):
        yield from (text for column in element.columns for text in column.texts)


def drawn_words(drawn: nodes.Drawn, read: Callable[[str], str]) -> list[str]:
    """The words in a figure, or in a picture that a script saved. `read` gives a record's file."""
    if not drawn.file:
        return []
    marks = plot.decode(read(f"{drawn.file}.json"))
    axes = [axis for layer in marks.layers for axis in layer.axes]
    words = [
        *marks.words,
        *(word for part in marks.parts for word in part.words),
        *(name for layer in marks.layers for name in (layer.label, layer.panel)),
        *(name for axis in axes for name in (axis.title, *dict(axis.categories).values())),
    ]
    if isinstance(drawn, nodes.Figure):
        words += svg_words(read(f"{drawn.file}.svg"))
    return list(dict.fromkeys(filter(None, words)))


def svg_words(svg: str) -> list[str]:
    """The words of a drawing: those that it shows, and those for screen readers."""
    elements = tree.parse(svg).find()
    texts = [node.text() for node in elements if node.tag in ("text", "title", "desc")]
    return texts + [label for node in elements if (label := node.attributes.get("aria-label"))]


def all_words(document: nodes.Document, read: Callable[[str], str]) -> str:
    """Every word that a page holds, in its drawings and its attributes too."""
    elements = [element for part in document for element in part.find()]
    return "\n".join(
        [
            *(part.text() for part in document),
            *(text for element in elements for text in said_beside(element)),
            *(word for drawn in document.all(nodes.Drawn) for word in drawn_words(drawn, read)),
        ]
    )
