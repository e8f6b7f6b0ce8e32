"""Telling a number in another format from another number."""

import re
from contextlib import suppress
from decimal import Decimal

from onrecord.compose.numbers import formats
from onrecord.support.faults import UsageError

NUMERAL = re.compile(r"[-−+]?\d+(?:,\d{3})*(?:\.\d+)?(?:[eE][-+]?\d{1,3}| × 10[⁻⁰¹²³⁴-⁹]{1,4})?%?")
LONG_DECIMAL = re.compile(r"\d+\.\d{11,}")
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",%")


def would_read(exact: object, spelled: str, text: str, is_fitted: bool) -> bool:
    """Whether a new, unrounded number in an old format gives the old text.

    One that `is_fitted` took its digits from its neighbours, so those of the text are tried too.
    """
    if not (spelled and isinstance(exact, int | float)) or exact - exact != 0:
        return False
    with suppress(UsageError):
        style = formats.parse(spelled)
        digits = len(text.rstrip("%").partition(".")[2])
        styles = [style, style._replace(digits=digits)] if is_fitted else [style]
        return any(tried.text(exact) == text for tried in styles)
    return False


def steady(text: str) -> str:
    """Drop the last digits of long floats, which differ from one processor to the next."""
    return LONG_DECIMAL.sub(lambda match: f"{float(match[0]):.10g}", text)


def value_of(numeral: str) -> Decimal:
    """The quantity that a numeral shows, to its own digits."""
    value = Decimal(numeral.translate(PLAIN).replace(" × 10", "e"))
    return value.scaleb(-2) if numeral.endswith("%") else value


def may_be_restyled(old: str, new: str) -> bool:
    """Whether two texts could be one thing, in another case or to other digits.

    That never lets a build pass. It only means that a change of value is not certain.
    """
    olds, news = NUMERAL.findall(old), NUMERAL.findall(new)
    if NUMERAL.sub("0", old).casefold() != NUMERAL.sub("0", new).casefold():
        return False
    return all(
        _round_alike(value_of(was), value_of(now)) for was, now in zip(olds, news, strict=True)
    )


def _round_alike(one: Decimal, other: Decimal) -> bool:
    coarser = max(int(number.as_tuple().exponent) for number in (one, other))
    return abs(one - other) <= Decimal("0.5").scaleb(coarser)
