"""Whether two pieces of text show the same quantity."""

import re
from typing import NamedTuple

from onrecord.compose.numbers.formats import SCALES, TENS, UNITS

NUMERAL = re.compile(
    r"(?:(?<![\w)\]%])[-−+])?(?:\d+(?:,\d{3})*(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"(?:[eE][-+]?\d+| × 10[⁻⁰¹²³⁴-⁹]+)?%?"
)
LONG_DECIMAL = re.compile(r"\d+\.\d{11,}")
PER_HUNDRED = re.compile(r"\s?%|\s(?:per ?cent|percentage|points?|pp)\b")
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",%")
WORDS = dict(zip([*UNITS, *TENS], [*range(20), *range(20, 100, 10)], strict=True))


class Quantity(NamedTuple):
    """A number as it is shown."""

    value: float
    step: float  # of its last digit
    per: int = 1  # or 100


def read(text: str, after: str = "") -> Quantity | None:
    """`after` is the typed text that follows, which may hold its percent sign."""
    per = 100 if text.endswith(("%", " percent")) or PER_HUNDRED.match(after) else 1
    if not NUMERAL.fullmatch(text):
        number = _in_words(text.lower().removesuffix(" percent"))
        return None if number is None else Quantity(float(number), 1, per)
    digits, _, power = text.translate(PLAIN).replace(" × 10", "e").lower().partition("e")
    if len(digits) > 15 or abs(int(power or 0)) > 300:
        return None  # more than a float holds, so only the text can be compared
    step = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
    return Quantity(float(f"{digits}e{power or 0}"), step, per)


def _in_words(text: str) -> int | None:
    scales = {name: size for size, name in SCALES}
    total = part = 0
    for word in re.split("[ -]", text.removeprefix("minus ")):
        if word in WORDS:
            part += WORDS[word]
        elif word == "hundred":
            part *= 100
        elif word in scales:
            total, part = total + part * scales[word], 0
        else:
            return None
    return -(total + part) if text.startswith("minus ") else total + part


def is_same(
    old: str, new: str, exact: float | None = None, afters: tuple[str, str] = ("", "")
) -> bool:
    """The same, to other digits or as a percentage. `exact` is the unrounded new value."""
    before, now = read(old, afters[0]), read(new, afters[1])
    if old.casefold() == new.casefold():
        # A typed percent sign changes the quantity. A word such as "points" may only name its unit.
        has_word = any(PER_HUNDRED.match(each) and "%" not in each[:2] for each in afters)
        return not (before and now) or before.per == now.per or has_word
    if LONG_DECIMAL.search(old) and _shortened(old) == _shortened(new):
        return True
    if now and old.startswith("< ") and (bound := read(old[2:])):
        return now.value < bound.value
    return bool(before and now and _rounds_alike(before, now, exact))


def _rounds_alike(old: Quantity, new: Quantity, exact: float | None) -> bool:
    value, step = new.value, max(old.step / old.per, new.step / new.per)
    # The text shows whether the unrounded value is a share or already in hundreds.
    candidates = () if exact is None else (exact, exact * 100)
    if precise := [each for each in candidates if abs(each - new.value) <= new.step * 0.51]:
        value, step = precise[0], old.step / old.per
    return abs(value / new.per - old.value / old.per) <= step * 0.5000001


def _shortened(text: str) -> str:
    """The last digits of a printed float differ from one processor to the next."""
    return LONG_DECIMAL.sub(lambda match: f"{float(match[0]):.10g}", text)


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
