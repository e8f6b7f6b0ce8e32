"""Whether two pieces of text show the same quantity."""

import re
from typing import NamedTuple

from onrecord.compose.formats import SCALES, TENS, UNITS
from onrecord.support.patterns import lazy

NUMERAL = lazy(
    r"(?:(?<![\w)\]%])[-−+])?(?:\d+(?:,\d{3})*(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"(?:[eE][-+]?\d+| × 10[⁻⁰¹²³⁴-⁹]+)?%?"
)
LONG_DECIMAL = lazy(r"\d+\.\d{11,}")
PER_HUNDRED = lazy(r"\s?%|\s(?:per ?cent|percentage|points?|pp)\b")
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",%")
WORDS = dict(zip([*UNITS, *TENS], [*range(20), *range(20, 100, 10)], strict=True))


class Quantity(NamedTuple):
    value: float
    step: float  # of its last digit
    per: int = 1  # or 100


def read(text: str, after: str = "") -> Quantity | None:
    """`after` is the typed text that follows, which may hold its percent sign."""
    per = 100 if text.endswith(("%", " percent")) or PER_HUNDRED.match(after) else 1
    if NUMERAL.fullmatch(text):
        digits, _, power = text.translate(PLAIN).replace(" × 10", "e").lower().partition("e")
        if len(digits) > 15 or abs(int(power or 0)) > 300:
            return None  # more than a float holds, so only the text can be compared
        step = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
        return Quantity(float(f"{digits}e{power or 0}"), step, per)
    total = part = 0
    words = re.split("[ -]", text.lower().removesuffix(" percent").removeprefix("minus "))
    for word in words:
        size = next((size for size, name in SCALES if name == word), 0)
        if not size and word not in WORDS:
            return None
        part = part * size if size else part + WORDS[word]
        total, part = (total + part, 0) if size > 100 else (total, part)
    return Quantity(float(total + part) * (-1 if text.lower().startswith("minus") else 1), 1, per)


def is_same(
    old: str, new: str, exact: float | None = None, afters: tuple[str, str] = ("", "")
) -> bool:
    """The same, to other digits or as a percentage. `exact` is the unrounded new value."""
    before, now = read(old, afters[0]), read(new, afters[1])
    if old.casefold() == new.casefold():
        return (
            not (before and now)
            or before.per == now.per
            or not all("%" in e[:2] or not PER_HUNDRED.match(e) for e in afters)
        )
    if LONG_DECIMAL.search(old) and LONG_DECIMAL.sub(_shortened, old) == LONG_DECIMAL.sub(
        _shortened, new
    ):
        return True
    if now and old.startswith("< ") and (bound := read(old[2:])):
        return now.value < bound.value
    if not (before and now):
        return False
    # The text shows whether the unrounded value is a share or already in hundreds.
    precise = (
        [e for e in (exact, exact * 100) if abs(e - now.value) <= now.step * 0.51]
        if exact is not None
        else []
    )
    steps = before.step / before.per, now.step / now.per
    gap = abs((precise[0] if precise else now.value) / now.per - before.value / before.per)
    return gap <= (steps[0] if precise else max(steps)) * 0.5000001


def _shortened(match: re.Match[str]) -> str:
    """The last digits of a printed float differ from one processor to the next."""
    return f"{float(match[0]):.10g}"


def are_same(old: str, new: str, exact: list[float]) -> bool:
    """As `is_same`, for a cell, which may hold an estimate and its interval or gain them."""
    if old == new or is_same(old, new, exact[0] if len(exact) == 1 else None):
        return True
    if re.search(r"[^\W_]", NUMERAL.sub("", old + " " + new)):
        return False
    olds, news = NUMERAL.findall(old), NUMERAL.findall(new)
    precise = exact if len(exact) == len(news) else [None] * len(news)
    starts = (0, len(news) - len(olds)) if 0 < len(olds) <= len(news) else ()
    return any(all(map(is_same, olds, news[start:], precise[start:])) for start in starts)


def size(old: str, new: str) -> float:
    """How large a change is, from 0 to 2 for a change of sign or of words."""
    before, now = (
        (read(match[0]) if (match := NUMERAL.search(each)) else read(each)) for each in (old, new)
    )
    if not (before and now):
        return 2
    a, b = before.value / before.per, now.value / now.per
    return abs(a - b) / (max(abs(a), abs(b)) or 1)
