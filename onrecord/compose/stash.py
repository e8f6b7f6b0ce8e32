"""Tokens that carry things past Jinja and Markdown, so that neither reinterprets them."""

import re
from typing import Any, NamedTuple

from onrecord.support.faults import Fault

# A letter without case, so that Markdown treats a token as a word when it places quotes and
# emphasis. No living text uses it.
WORD = "\N{CYRILLIC LETTER MULTIOCULAR O}"
# Private-use characters. A mark is a token that takes no room, and BRACE hides a { from Jinja.
MARK, BRACE = "\uf8f0", "\uf8f1"
# A token's number is in other such letters, which no filter that works on digits will change.
DIGITS = "".join(map(chr, range(0xA000, 0xA00A)))
TOKENS = re.compile(f"[{WORD}{MARK}]([{DIGITS}]+)[{WORD}{MARK}]")
MARKS = re.compile(f"{MARK}([{DIGITS}]+){MARK}")
WRITE, READ = str.maketrans("0123456789", DIGITS), str.maketrans(DIGITS, "0123456789")
RESERVED = re.compile(f"[{WORD}{MARK}{BRACE}]")


class Place(NamedTuple):
    """Where some text comes from: its line of the source, and the Regions that it is within."""

    line: int
    within: tuple[Any, ...] = ()


class Line(NamedTuple):
    """A line of Markdown."""

    text: str
    place: Place


class Origin(NamedTuple):
    """What Markdown knew of a block, and HTML cannot say. An author cannot forge one."""

    places: list[Place]  # of its lines
    role: str = ""  # tight (it needs no paragraph), footnote, code, picture or captioned
    label: str = ""  # a footnote's name, or the words after a fence


class Unfilled(NamedTuple):
    """What looks like a tag, in maths or in a block of code, where it is left as it was typed."""

    name: str  # with which it starts
    text: str
    line: int
    is_in_maths: bool


class Stash:
    """What the tokens of one page stand for, and the faults found in making that page."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.things: list[Any] = []
        self.faults: list[Fault] = []
        self.unfilled: list[Unfilled] = []

    def token(self, thing: object, edge: str = WORD) -> str:
        """Keep a thing, and give the text that stands for it."""
        self.things.append(thing)
        return f"{edge}{str(len(self.things) - 1).translate(WRITE)}{edge}"

    def thing(self, number: str) -> Any:
        """What a token stands for, given the number that is between its edges."""
        position = int(number.translate(READ))
        return self.things[position] if position < len(self.things) else None

    def fault(
        self, line: int, cause: str, fix: str, detail: str = "", warning: bool = False
    ) -> None:
        """Report a fault at a line of this page's source."""
        self.faults.append(Fault(f"{self.source}:{line}", cause, fix, detail, warning))

    def sorted_faults(self) -> tuple[Fault, ...]:
        """The page's faults, each once, in the order of their lines."""
        return tuple(sorted(set(self.faults), key=lambda fault: (len(fault.place), fault)))
