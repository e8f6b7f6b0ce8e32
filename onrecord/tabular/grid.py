"""A file's cells, by row and column, before any is given a type. Arrow holds them, for speed."""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Rows = Sequence[int | str]  # each is a row's line, or the text of one of its cells
HEAD = 60  # the header is among this many rows
# Missing in a column of numbers. In a column of names, NA and None are names.
ABSENT = r"|na|#?n/a|nan|null|none|[-–—.]"
GROUPS = {".": "[, '’]", ",": "[. '’]"}  # the thousands marks that go with each decimal mark
NUMBER = {
    mark: rf"[-+]?((\d+|[1-9]\d?\d?({group}\d\d)*({group}\d\d\d)+)([{mark}]\d*)?|[{mark}]\d+)"
    r"(e[-+]?\d\d?\d?| ?%)?|[-+]?inf(inity)?"
    for mark, group in GROUPS.items()
}
EITHER = "|".join(NUMBER.values())


def _as_text(cell: object) -> str:
    if isinstance(cell, list | dict):
        return json.dumps(cell, default=str)
    return "" if pd.isna(cell) is True else str(cell)


def _tidy(text: str) -> str:
    """A cell's text with plain digits, spaces and minus signs. A footnote's ¹ stays as it is."""
    marked = any(unicodedata.category(character) == "No" for character in text)
    return text if marked else unicodedata.normalize("NFKC", text).replace("−", "-")


@dataclass(eq=False)
class Column:
    """One column's cells, with what has been worked out about them."""

    cells: pa.Array | pd.Series  # a Series if the format saves each cell's type

    @cached_property
    def text(self) -> pa.Array:
        """Each cell as trimmed text."""
        cells = self.cells
        if isinstance(cells, pd.Series):
            uniform = cells.dtype.kind in "iufbM" or cells.dtype == "str"
            cells = pa.table([cells if uniform else cells.map(_as_text)], [""])[0]
            cells = cells.cast(pa.string()).fill_null("").combine_chunks()
        trimmed = pc.utf8_trim_whitespace(cells)
        return cells if trimmed.equals(cells) else trimmed  # most need no second copy

    @cached_property
    def filled(self) -> np.ndarray:
        """Which cells are not empty."""
        return np.asarray(pc.binary_length(self.text)) > 0

    @cached_property
    def distinct(self) -> tuple[np.ndarray, pa.Array]:
        """Each cell's place in a list of the different texts, and that list, tidied."""
        encoded = self.text.dictionary_encode()
        texts = [text if text.isascii() else _tidy(text) for text in encoded.dictionary.to_pylist()]
        return np.asarray(encoded.indices), pa.array(texts, pa.string())

    def part(self, rows: slice | np.ndarray) -> Column:
        """The cells at these positions."""
        if isinstance(self.cells, pd.Series):
            return Column(self.cells.iloc[rows])
        return Column(self.cells[rows] if isinstance(rows, slice) else self.cells.take(rows))

    def equals(self, text: str) -> np.ndarray:
        """Which cells are exactly this text."""
        return np.asarray(pc.equal(self.text, text))

    def matches(self, pattern: str) -> np.ndarray:
        """Which cells are `pattern` from end to end, in either case."""
        codes, texts = self.distinct
        return np.asarray(pc.match_substring_regex(texts, f"(?is)^(?:{pattern})$").take(codes))

    @cached_property
    def plain(self) -> np.ndarray | None:
        """The cells as floats, if all are written as a program writes them, or else None.

        That spares the patterns.
        """
        with suppress(pa.ArrowInvalid):
            self.text[:1].filter(self.filled[:1]).cast(pa.float64())  # fails sooner
            text = self.text if self.filled.all() else pc.if_else(self.filled, self.text, None)
            return np.array(text.cast(pa.float64()))
        return None

    @cached_property
    def numeric(self) -> np.ndarray:
        """Which cells are numbers, with either decimal mark."""
        return self.matches(EITHER) if self.plain is None else ~np.isnan(self.plain)

    @cached_property
    def words(self) -> np.ndarray:
        """Which cells are neither numbers nor missing."""
        return np.asarray(~self.numeric & (self.plain is None and ~self.matches(ABSENT)))

    def uses(self, characters: str) -> bool:
        """Whether any of its numbers has one of these characters."""
        joined = bytes(self.text.filter(self.numeric).buffers()[2])
        return any(byte in joined for byte in characters.encode())

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks with which all its numbers can be read."""
        if self.plain is not None:
            # In most columns, the first few are enough to rule out the comma.
            start = self.text[:20].filter(self.numeric[:20]).to_pylist()
            if not all(re.fullmatch(NUMBER[","], text, re.I) for text in start):
                return ["."]
        if not self.uses(".,"):
            return list(NUMBER)
        saved = self.cells if isinstance(self.cells, pd.Series) else ()
        marks = "." if any(isinstance(cell, float) and cell % 1 > 0 for cell in saved) else ".,"
        return [mark for mark in marks if self.matches(NUMBER[mark])[self.numeric].all()]

    def floats(self, mark: str) -> np.ndarray:
        """The numbers, read with this decimal mark. Any other cell is NaN."""
        if mark == "." and self.plain is not None:
            return self.plain
        codes, texts = self.distinct
        bare = (re.sub(GROUPS[mark], "", text) for text in texts.to_pylist())
        written = np.array([text.replace(mark, ".").replace("%", "e-2") for text in bare], object)
        return np.where(self.numeric, written[codes], "nan").astype(float)


class TableError(ValueError):
    """A table cannot be read without guessing."""


@dataclass(frozen=True)
class Grid:
    """A file's columns, and the line at which each row starts."""

    path: str
    columns: list[Column]
    lines: np.ndarray
    widths: np.ndarray  # how many fields each row has
    separator: str | None = None
    names: list[str] | None = None  # None until the header is found

    def head(self) -> list[tuple[str, ...]]:
        """The first rows, as text."""
        starts = (column.part(slice(HEAD)) for column in self.columns)
        return list(zip(*(column.text.to_pylist() for column in starts), strict=True))

    def take(self, rows: np.ndarray) -> Grid:
        """The grid with only the rows that are true in this mask."""
        if not (kept := np.flatnonzero(rows)).size:
            raise TableError(f"{self.path}: the table has no rows. Check the file, and skip=.")
        if rows.all():
            return self
        is_one_run = kept[-1] - kept[0] + 1 == len(kept)  # which needs no copy
        part = slice(kept[0], kept[-1] + 1) if is_one_run else kept
        columns = [column.part(part) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[part], widths=self.widths[part])

    def select(self, rows: Rows) -> np.ndarray:
        """Which rows are among these, by their lines or by the text of a cell."""
        if not rows:
            return np.zeros(len(self.lines), bool)
        found = np.isin(self.lines, [row for row in rows if not isinstance(row, str)])
        for text in (row for row in rows if isinstance(row, str)):
            found |= np.any([column.equals(text) for column in self.columns], axis=0)
        return found

    def refuse(self, rows: np.ndarray, problem: str, fix: str = "", label: str = "") -> None:
        """Stop at the first of these rows, if there are any, and say how to leave them all out."""
        if lines := self.lines[rows].tolist():
            listed: Sequence[int | str] = [label] if label else lines[:50]
            if not label and len(lines) > 3 and (np.diff(np.flatnonzero(rows)) == 1).all():
                listed = range(lines[0], lines[-1] + 1)
            fix = fix or f"If it is data, say keep={listed}."
            leave = "" if rows.all() else f" To leave it out, say skip={listed}."
            raise TableError(f"{self.path}:{lines[0]}: {problem}. {fix}{leave}")
