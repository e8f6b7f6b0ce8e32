"""Reducing what one part of a figure was given to draw to hashes, from which it cannot be read."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np

from onrecord.results.checksum import Checksum, digest
from onrecord.results.plot import Part

SUMS = 4  # with fewer, two small changes might cancel in all of them
# A checksum's unit is this many powers of ten below the span: at most a tenth of a pixel in 1,000.
FINENESS = 4
BLOCK = 4096  # numbers are summed this many at a time


def floats(values: Any) -> Any:
    """An array as floats, with NaN for what is masked."""
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(float), np.nan)
    return np.asarray(values, dtype=float)


@lru_cache(maxsize=4096)
def short_hash(text: str) -> str:
    """A hash for a look or a name, of which a figure has few."""
    return digest(text.encode(errors="replace"), 8)


def as_look(amount: float) -> str:
    """A size or the like as text, without the digits that rounding could change."""
    return f"{amount * 1.0000137:.4g}"  # the factor moves round numbers off the edges of rounding


class Fingerprint:
    """Collects the facts and the numbers of one part."""

    def __init__(self) -> None:
        self._facts: list[object] = []
        self._checksums: list[str] = []

    def facts(self, *facts: object) -> None:
        """Add what must stay exactly the same: plain text, whole numbers, and lists of them."""
        self._facts += facts

    def flags(self, flags: Any) -> None:
        """Add which of some marks have a property."""
        self.facts(np.flatnonzero(flags).tolist())

    def numbers(self, values: Any, span: float = 0) -> None:
        """Add floats, in order. Their `span` on the drawing says how small a change is rounding.

        Without one, it is their own range.
        """
        values = floats(values).ravel()
        self.facts(len(values))
        if not (is_finite := np.isfinite(values)).all():
            self.flags(~is_finite)
            values = values[is_finite]
        if not len(values):
            return
        values = values.clip(-1e290, 1e290)  # so that no sum overflows
        exponent = math.floor(math.log10(max(span or _range(values), 1e-290))) - FINENESS
        sums = sum(np.einsum("i,ij->j", block, weights) for block, weights in _blocks(values))
        unit = 10.0**exponent
        last_digits = (round(math.fmod(total, unit * 1e9) / unit) for total in np.ravel(sums))
        self._checksums.append(Checksum(exponent, tuple(last_digits)).encode())

    def part(self, panel: str, kind: str, looks: dict[str, str] | None = None, **more: Any) -> Part:
        """Make the part, with its `looks` and any other fields."""
        hashed = tuple((name, short_hash(look)) for name, look in sorted((looks or {}).items()))
        facts = digest(ascii(self._facts).encode())
        return Part(panel, kind, facts, tuple(self._checksums), hashed, **more)


def _range(values: Any) -> float:
    """How far apart some numbers are, or their size if only rounding parts them."""
    low, high = float(values.min()), float(values.max())
    size = max(-low, high)
    return high - low if high - low > size * 1e-10 else size or 1


def _blocks(values: Any) -> Iterator[tuple[Any, Any]]:
    """The numbers in blocks, each with its weights."""
    yield values[:BLOCK], _first_weights()[: len(values)]
    if len(values) > BLOCK:
        stream = np.random.RandomState(1)
        for start in range(BLOCK, len(values), BLOCK):
            block = values[start : start + BLOCK]
            yield block, _weights(stream, len(block))


@cache
def _first_weights() -> Any:
    return _weights(np.random.RandomState(0), BLOCK)


def _weights(stream: np.random.RandomState, count: int) -> Any:
    """Weights from 1 to 3 in size. NumPy promises never to change RandomState's numbers."""
    drawn = stream.uniform(-2, 2, (count, SUMS))
    return drawn + np.sign(drawn)
