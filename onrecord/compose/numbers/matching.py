"""Which of a script's results a typed number is, and how to write that."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from onrecord.compose.numbers import formats
from onrecord.results.model import SCRIPT, Dictionary, Estimate, Fields, TableResult

TYPED = re.compile(r"(?P<sign>[-−+]?)(?P<digits>\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?P<percent>\s?%)?")


class Number(NamedTuple):
    """A result, by the expression that a note would write for it."""

    expression: str
    value: float


class Typed(NamedTuple):
    """A numeral as it was typed, with its sign and its percent sign."""

    text: str
    value: float
    style: str  # the filters that would show a result so

    @property
    def significant(self) -> int:
        """How many significant digits it has."""
        return len(re.sub(r"\D", "", self.text).lstrip("0"))

    def is_of(self, number: Number) -> bool:
        """Whether a result, shown in this numeral's style, would read the same."""
        shown = formats.parse(self.style).text(number.value)
        typed = re.sub(r"(?<!\d)\.", "0.", self.text.replace("-", formats.MINUS).replace(" ", ""))
        return shown == typed

    def is_surely(self, number: Number) -> bool:
        """Whether a match that `is_of` found is more than an accident of rounding.

        Many a year or a setting is some result, once rounded.
        """
        return bool(self.value % 1) or number.value == self.value

    def written(self, number: Number) -> str:
        """The Jinja that shows a result in this numeral's style."""
        is_plain = self.style == "fixed(0)" and isinstance(number.value, int)
        return f"{{{{ {number.expression}{'' if is_plain else f' | {self.style}'} }}}}"

    def distance(self, number: Number) -> float:
        """How far a result is from it, as a share of the larger."""
        return abs(number.value - self.value) / (max(abs(number.value), abs(self.value)) or 1)


def read(text: str, start: int, end: int) -> Typed | None:
    """Parse the numeral between these places, or give None if no number format writes it so.

    A hyphen after a word or a digit is no sign.
    """
    for signs in (".", "-−+"):
        if start and text[start - 1] in signs and not text[max(0, start - 2) : start - 1].isalnum():
            start -= 1
    if not (match := TYPED.match(text, start)) or match.end("digits") != end:
        return None
    sign, digits, percent = match.group("sign", "digits", "percent")
    if (places := len(digits.partition(".")[2])) > formats.MOST_DIGITS:
        return None
    style = f"{'percent' if percent else 'fixed'}({places})"
    if sign == "+":
        style += " | signed"
    if "," in digits:
        style += " | commas"
    value = Decimal(digits.replace(",", "")).scaleb(-2 if percent else 0)
    return Typed(match[0], float(-value if sign in ("-", "−") else value), style)


def numbers(results: dict[str, Any], with_cells: bool = False) -> list[Number]:
    """List the numbers among a script's results, and if asked, those in tables and lists too."""
    named = ((name, result) for name, result in results.items() if name != SCRIPT)
    return [found for name, result in named for found in _within(name, result, with_cells)]


def _within(path: str, result: Any, with_cells: bool) -> Iterator[Number]:
    parts: list[tuple[Any, Any]] = []
    match result:
        case bool():
            pass
        case int() | float() if math.isfinite(result):
            yield Number(path, result)
        case Estimate():
            parts = list(vars(result).items())
        case Dictionary() | Fields():
            parts = result.items
        case list() if with_cells:
            parts = list(enumerate(result))
        case TableResult() if with_cells:
            for labels, row in zip(result.index, result.rows, strict=True):
                label = ", ".join(json.dumps(level, ensure_ascii=False) for level in labels)
                named = Dictionary(list(zip(result.columns, row, strict=True)))
                yield from _within(f"{path}[{label}]", row[0] if result.series else named, True)
    for key, part in parts:
        step = f".{key}" if str(key).isidentifier() else f"[{json.dumps(key, ensure_ascii=False)}]"
        yield from _within(path + step, part, with_cells)
