"""A table as its reader sees it, whoever made its HTML."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from onrecord.record.verdict import quantities
from onrecord.record.verdict.quantities import NUMERAL
from onrecord.support import tree
from onrecord.support.tree import Element, Text

SAMPLED_ROWS = 200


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
        exact = [
            float(each.attributes["value"])
            for each in new.element.find("data")
            if "value" in each.attributes
        ]
        return quantities.are_same(self.shown, new.shown, exact)


class Row(NamedTuple):
    """One row, as wide as its table."""

    cells: list[Cell]
    labelled: int  # how many of its first cells are headers
    is_highlighted: bool


class Table:
    """`number` is its place among the page's tables. A long one's rows are read only if need be."""

    def __init__(self, element: Element, number: int) -> None:
        self.element = element
        self.frame = next(
            (each for each in element.ancestors() if "data-name" in each.attributes), element
        )
        self.is_computed = self.frame is not element
        self.anchor = self.frame.attributes.get("id", "") if self.is_computed else f"table-{number}"
        captions = self.frame.find("figcaption", "caption")
        self.caption = captions[0].text(lambda each: each.has_class("label")) if captions else ""
        self.label_element = label_of(self.frame)
        self.label = self.label_element.text().rstrip(".") if self.label_element else "A table"
        self.finished = [
            each.html for each in element.children if isinstance(each, Text) and each.html
        ]

    @cached_property
    def name(self) -> str:
        """The result that it shows, or for a typed table, its headings."""
        return self.frame.attributes.get("data-name") or " | ".join(self.headings)

    @cached_property
    def head(self) -> list[Row]:
        """The rows of headings."""
        rows = self.element.find("tr")
        heads = [each for each in rows if each.inside("thead")] or [
            each for each in rows[:1] if not each.find("td")
        ]
        return list(self._grid(heads))

    @cached_property
    def headings(self) -> list[str]:
        """One for each column, with those that span it."""
        columns = zip(*(row.cells for row in self.head), strict=False)
        found = [
            " ".join(dict.fromkeys(filter(None, (each.text for each in column))))
            for column in columns
        ]
        if found:
            return found
        width = max((len(each.cells) for each in self.rows), default=0)
        return [f"column {n + 1}" for n in range(width)]

    @cached_property
    def rows(self) -> list[Row]:
        """The rows below the headings."""
        rows = self.element.find("tr")[len(self.head) :]
        rows += [
            row for html in self.finished for row in tree.parse(f"<table>{html}</table>").find("tr")
        ]
        width = max((len(each.cells) for each in self.head), default=0)
        return [
            row._replace(cells=row.cells + [self._cell(Element("td"))] * (width - len(row.cells)))
            for row in self._grid(rows)
        ]

    def _grid(self, rows: list[Element]) -> Iterator[Row]:
        """With a merged cell in each place that it covers."""
        pending: dict[int, tuple[int, Cell]] = {}
        for row in rows:
            cells: list[Cell] = []
            waiting = [
                each
                for each in reversed(row.children)
                if isinstance(each, Element) and each.tag in ("td", "th")
            ]
            while waiting or pending.get(len(cells), (0,))[0]:
                left, above = pending.get(len(cells), (0, None))
                cell = above if left and above else self._cell(waiting.pop())
                across, down = (_span(cell.element, name) for name in ("colspan", "rowspan"))
                for _ in range(1 if left else across):
                    pending[len(cells)] = (left or down) - 1, cell
                    cells.append(cell)
            labelled = next((n for n, each in enumerate(cells) if each.element.tag != "th"), 1)
            yield Row(cells, labelled, row.has_class("highlight"))

    def _cell(self, element: Element) -> Cell:
        text = element.text(lambda each: each.has_class("footnote-ref"))
        if self.is_computed:
            return Cell(text, text, True, element)
        spans = [
            each.text() for each in element.find() if {"data-key", "data-if"} & set(each.attributes)
        ]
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
        texts = ["".join(each.finished).replace("\n", "") for each in (self, other)]
        return bool(self.finished) and self.headings == other.headings and texts[0] == texts[1]

    @cached_property
    def contents(self) -> Counter[str]:
        """The texts of its headings and its first rows, by which it is known if it is moved."""
        texts = [cell.text for row in self.rows[:SAMPLED_ROWS] for cell in row.cells]
        return Counter(texts + self.headings)


def label_of(exhibit: Element) -> Element | None:
    """The start of its caption, which gives its number."""
    return next((each for each in exhibit.find("b") if each.has_class("label")), None)


def _is_worded(text: str) -> bool:
    """Whether it has a letter, or is a date or a range."""
    return bool(re.search(r"[^\W\d]|\d-\d", NUMERAL.sub("0", text)) or re.match(r"\d{4}-", text))


def _span(cell: Element, name: str) -> int:
    value = cell.attributes.get(name, "")
    return min(max(int(value), 1), 1000) if value.isdecimal() else 1
