"""Hashes by which a figure is compared without being stored.

A `digest` is exact. A `Checksum` is for floats, which two machines may round differently: it is
the last digits of a few weighted sums, so rounding moves it by at most one, and any larger change
of any number moves it further. Both are written in letters, so that a search for a number never
finds it in a hash.
"""

import hashlib
from typing import NamedTuple

DIGITS = 5  # that are kept of each sum
MOST_SHIFT = 2  # between two checksums' exponents, past which they share too few digits
TO_LETTERS, TO_DIGITS = (
    str.maketrans("0123456789", "ghijklmnop"),
    str.maketrans("ghijklmnop", "0123456789"),
)


def digest(data: bytes, length: int = 20) -> str:
    """A hash of some bytes."""
    return hashlib.sha256(data).hexdigest()[:length].translate(TO_LETTERS)


class Checksum(NamedTuple):
    """Some weighted sums of the same numbers, in units of ten to the `exponent`."""

    exponent: int
    sums: tuple[int, ...]

    def encode(self) -> str:
        """The checksum as one word."""
        kept = (f"{total % 10**DIGITS:0{DIGITS}}" for total in self.sums)
        return f"{self.exponent}:{''.join(kept)}".translate(TO_LETTERS)


def agree(one: str, other: str) -> bool:
    """Whether two encoded checksums are of the same numbers, but for rounding."""
    if one == other:
        return True
    fine, coarse = sorted(map(_decode, (one, other)))
    if (shift := coarse.exponent - fine.exponent) > MOST_SHIFT:
        return False
    step, modulus = 10**shift, 10**DIGITS
    gaps = (a - b * step for a, b in zip(fine.sums, coarse.sums, strict=True))
    return all(min(gap % modulus, -gap % modulus) <= step for gap in gaps)


def _decode(word: str) -> Checksum:
    exponent, kept = word.translate(TO_DIGITS).split(":")
    starts = range(0, len(kept), DIGITS)
    return Checksum(int(exponent), tuple(int(kept[start : start + DIGITS]) for start in starts))
