"""A table as its reader sees it, whoever made its HTML."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from onrecord.document import grid, nodes
from onrecord.record.verdict import quantities
from onrecord.record.verdict.quantities import NUMERAL
from onrecord.support.tree import Element

SAMPLED_ROWS = 200
NO_CELL = Element("td")


class Cell(NamedTuple):
    """One cell. A merged one is in each place that it covers."""

    text: str
    shown: str  # what is on record: all of a computed cell, and else its spans and numerals
    is_computed: bool
    element: Element

    def agrees(self, new: "Cell") -> bool:
        """Whether the new cell shows the same quantities."""
        if self.shown == new.shown or self.text == new.text:
            return True
        exact = [value.exact for value in new.element.all(nodes.Value) if value.exact is not None]
        return quantities.are_same(self.shown, new.shown, exact)


class Row(NamedTuple):
    """One row, as wide as its table."""

    cells: list[Cell]
    labelled: int  # how many of its first cells are headers
    is_highlighted: bool


class Table:
    """`number` is its place among the page's tables. A long one's rows are read only if need be."""

    def __init__(self, element: nodes.Table, number: int) -> None:
        self.element = element
        frames = (each for each in element.ancestors() if isinstance(each, nodes.Captioned))
        self.frame = next((each for each in frames if each.name), None)
        self.is_computed, holder = bool(self.frame), self.frame or element
        self.anchor = self.frame.attributes.get("id", "") if self.frame else f"table-{number}"
        captions = holder.find("figcaption", "caption")
        self.caption = (
            captions[0].text(lambda each: isinstance(each, nodes.Label)) if captions else ""
        )
        self.label_element = nodes.label_of(holder)
        self.label = self.label_element.text().rstrip(".") if self.label_element else "A table"
        self.finished = grid.long_rows(element)
        self._short = grid.of(element, 0)

    @cached_property
    def name(self) -> str:
        """The result that it shows, or for a typed table, its headings."""
        return self.frame.name if self.frame else " | ".join(self.headings)

    @cached_property
    def head(self) -> list[Row]:
        """The rows of headings."""
        return list(map(self._row, self._short.head))

    @cached_property
    def headings(self) -> list[str]:
        """One for each column, with those that span it."""
        if self._short.head:
            return list(map(" ".join, self._short.headings))
        return [f"column {n + 1}" for n in range(self._short.width)]

    @cached_property
    def rows(self) -> list[Row]:
        """The rows below the headings."""
        return list(map(self._row, (grid.of(self.element) if self.finished else self._short).body))

    def _row(self, line: grid.Line) -> Row:
        labelled = next((n for n, each in enumerate(line.places) if not each.is_header), 1)
        return Row(list(map(self._cell, line.places)), labelled, line.is_highlighted)

    def _cell(self, place: grid.Place) -> Cell:
        text, element = place.text, place.cell or NO_CELL
        if self.is_computed:
            return Cell(text, text, True, element)
        spans = [each.text() for each in element.all(nodes.Result)]
        return Cell(text, " ".join(spans or NUMERAL.findall(text)), bool(spans), element)

    @cached_property
    def label_columns(self) -> list[int]:
        """Its row headers, or as few columns of words, then of integers, as tell rows apart."""
        if count := min((each.labelled for each in self.rows), default=0):
            return list(range(count))
        columns = [
            [row.cells[n].text for row in self.rows if n < len(row.cells)]
            for n in range(len(self.headings))
        ]
        worded = [n for n, texts in enumerate(columns) if any(map(_is_worded, texts))]
        whole = [n for n, texts in enumerate(columns[:-1]) if all(map(str.isdecimal, texts))]
        candidates = list(dict.fromkeys(worded + whole)) or ([0] if len(columns) > 1 else [])
        chosen: list[int] = []
        for n in candidates:
            chosen.append(n)
            if len({*zip(*(columns[each] for each in chosen), strict=False)}) >= len(self.rows):
                break
        return chosen

    def is_same(self, other: "Table") -> bool:
        """Without reading a long table's rows."""
        if not (self.finished and other.finished):
            return False
        ours, theirs = (
            ([each.texts for each in rows.columns], rows.highlighted)
            for rows in (self.finished, other.finished)
        )
        return self.headings == other.headings and ours == theirs

    @cached_property
    def contents(self) -> Counter[str]:
        """The texts of its headings and its first rows, by which it is known if it is moved."""
        texts = [cell.text for row in self.rows[:SAMPLED_ROWS] for cell in row.cells]
        return Counter(texts + self.headings)


def _is_worded(text: str) -> bool:
    """Whether it has a letter, or is a date or a range."""
    return bool(re.search(r"[^\W\d]|\d-\d", NUMERAL.sub("0", text)) or re.match(r"\d{4}-", text))
