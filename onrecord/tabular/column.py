"""A column's cells, and which of them are numbers. Arrow holds them, for its speed."""

import json
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

# Missing in a column of numbers. In a column of names, NA and None are names.
ABSENT = r"|na|#?n/a|nan|null|none|[-–—.]"
GROUPS = {".": "[, '’]", ",": "[. '’]"}  # the thousands marks that go with each decimal mark
NUMBER = {
    mark: rf"[-+]?((\d+|[1-9]\d?\d?({group}\d\d)*({group}\d\d\d)+)([{mark}]\d*)?|[{mark}]\d+)"
    r"(e[-+]?\d\d?\d?| ?%)?|[-+]?inf(inity)?"
    for mark, group in GROUPS.items()
}


def _as_text(cell: object) -> str:
    if isinstance(cell, list | dict):
        return json.dumps(cell, default=str)
    text = "" if pd.isna(cell) is True else str(cell)
    return text.removesuffix(".0") if isinstance(cell, float) else text


def _tidy(text: str) -> str:
    """With plain digits, spaces and minus signs. A footnote's ¹ never becomes a digit."""
    marked = any(unicodedata.category(each) == "No" for each in text)
    return text if marked else unicodedata.normalize("NFKC", text).replace("−", "-")


@dataclass(eq=False)
class Column:
    cells: pa.Array | pd.Series  # a Series if the format saves each cell's type

    @cached_property
    def text(self) -> pa.Array:
        saved = isinstance(self.cells, pd.Series)
        cells = pa.array(map(_as_text, self.cells.tolist()), pa.string()) if saved else self.cells
        return pc.utf8_trim_whitespace(cells)

    @cached_property
    def filled(self) -> np.ndarray:
        return np.asarray(pc.binary_length(self.text)) > 0

    @cached_property
    def distinct(self) -> tuple[np.ndarray, pa.Array]:
        """Each cell's place in a list of the different texts, and that list, tidied."""
        encoded = self.text.dictionary_encode()
        texts = [each if each.isascii() else _tidy(each) for each in encoded.dictionary.to_pylist()]
        return np.asarray(encoded.indices), pa.array(texts, pa.string())

    def equals(self, text: str) -> np.ndarray:
        return np.asarray(pc.equal(self.text, text))

    def matches(self, pattern: str) -> np.ndarray:
        """Which cells are `pattern` from end to end, in either case."""
        codes, texts = self.distinct
        return np.array(pc.match_substring_regex(texts, f"(?is)^(?:{pattern})$"))[codes]

    @cached_property
    def plain(self) -> np.ndarray | None:
        """The floats, if all are written as a program writes them. That spares the patterns."""
        if isinstance(self.cells, pd.Series) and self.cells.dtype.kind in "iuf":
            return np.array(self.cells.astype(float))
        with suppress(pa.ArrowInvalid):
            self.text[:1].filter(self.filled[:1]).cast(pa.float64())  # fails sooner
            text = self.text if self.filled.all() else pc.if_else(self.filled, self.text, None)
            return np.array(text.cast(pa.float64()))
        return None

    @cached_property
    def numeric(self) -> np.ndarray:
        plain = self.plain
        return self.matches("|".join(NUMBER.values())) if plain is None else ~np.isnan(plain)

    @cached_property
    def words(self) -> np.ndarray:
        """The cells that are neither numbers nor missing."""
        return ~self.numeric & (self.plain is None and ~self.matches(ABSENT))

    def uses(self, characters: str) -> bool:
        """Whether any of its numbers has one of these characters."""
        joined = bytes(self.text.filter(self.numeric).buffers()[2])
        return any(each in joined for each in characters.encode())

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks with which all its numbers can be read."""
        start = Column(self.text[:20])
        if self.plain is not None and (start.numeric & ~start.matches(NUMBER[","])).any():
            return ["."]
        if not self.uses(".,"):
            return list(NUMBER)
        return [mark for mark in NUMBER if self.matches(NUMBER[mark])[self.numeric].all()]

    def digits(self, mark: str) -> np.ndarray:
        """Each number as Python would write it, and "nan" for the other cells."""
        codes, texts = self.distinct
        bare = (re.sub(GROUPS[mark], "", each) for each in texts.to_pylist())
        written = np.array([each.replace(mark, ".").replace("%", "e-2") for each in bare], object)
        return np.where(self.numeric, written[codes], "nan")

    def floats(self, mark: str) -> np.ndarray:
        plain = self.plain if mark == "." else None
        return self.digits(mark).astype(float) if plain is None else plain
