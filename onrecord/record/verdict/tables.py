"""Comparing tables, cell by cell, as they are shown."""

from typing import NamedTuple

from onrecord.document import nodes
from onrecord.record.model import BLANK, Change
from onrecord.record.verdict import quantities
from onrecord.record.verdict.alignment import Alignment
from onrecord.record.verdict.findings import EXHIBITS, Comparison, Finding, is_authors_id, pair_off
from onrecord.record.verdict.grids import SAMPLED_ROWS, Cell, Row, Table
from onrecord.support.tree import Element

MOST_MARKS = 100  # past this many changed cells, the table's label is marked in their place
LEAST_SHARED = 0.4  # of a table's cells, for another to be like it

Texts = tuple[str | None, str | None]  # a cell's old and its new, or None where it has none


class Detail(NamedTuple):
    """A table's changed rows, for the page of changes."""

    headings: list[str]
    rows: list[list[Texts]]


class _Changed(NamedTuple):
    place: str  # its row's label and its heading
    old: Cell
    new: Cell


def compare(olds: list[nodes.Table], news: list[nodes.Table], result: Comparison) -> None:
    """Add a finding for each table that changed or went."""
    old, new = ([Table(each, n) for n, each in enumerate(side, 1)] for side in (olds, news))
    for before, now in pair_off(old, new, _likeness):
        if before and now and before.is_same(now):
            _keep_label(before, now, result)
        elif before:
            _Difference(before, now, result).report()
        elif now and (now.is_computed or _has_computed(now.rows)):
            result.added += 1


def _has_computed(rows: list[Row]) -> bool:
    return any(cell.is_computed for row in rows for cell in row.cells)


def _keep_label(old: Table, new: Table, result: Comparison) -> None:
    if old.label_element and new.label_element:
        result.kept.append((old.label_element, new.label_element))


def _likeness(old: Table, new: Table) -> tuple[float, ...]:
    if old.is_same(new):
        shared = 1.0
    else:
        shared = (old.contents & new.contents).total() / (old.contents.total() or 1)
    return (
        bool(old.caption) and old.caption == new.caption,
        is_authors_id(old.anchor) and old.anchor == new.anchor,
        round(shared, 2) if shared > LEAST_SHARED else 0,
        old.headings == new.headings,
        old.name == new.name,
        old.anchor == new.anchor,
    )


class _Difference:
    """Between a table and the one that stands for it, if any does."""

    def __init__(self, old: Table, new: Table | None, result: Comparison) -> None:
        self.old, self.new, self.result = old, new or Table(nodes.Table(), 0), result
        self.is_gone, self.shown = new is None, new or old
        self.aligned = aligned = Alignment(old, self.new)
        self.changed: list[_Changed] = []
        self.removed = 0  # computed cells
        self.detail = Detail(old.headings, [])
        for position in range(len(old.rows)):
            self._compare_row(position)
        for position in aligned.new_rows:
            cells = self._cells(self.new.rows[position])
            self.detail.rows.append([(None, each.text if each else "") for each in cells])
        lost_rows = len(aligned.rows) < len(old.rows)
        lost_columns = len(aligned.columns) < len(old.headings)
        came_instead = (lost_rows and aligned.new_rows) or (lost_columns and aligned.new_columns)
        self.is_replaced = bool(self.removed and came_instead)

    def _cells(self, new: Row | None) -> list[Cell | None]:
        """A new row's cells, in the old table's columns."""
        columns = self.aligned.columns
        positions = range(len(self.old.headings))
        return [new.cells[columns[n]] if new and n in columns else None for n in positions]

    def _compare_row(self, position: int) -> None:
        aligned, count = self.aligned, len(self.changed) + self.removed
        partner = self.new.rows[aligned.rows[position]] if position in aligned.rows else None
        pairs = zip(self.old.rows[position].cells, self._cells(partner), strict=False)
        texts: list[Texts] = []
        for n, (old, new) in enumerate(pairs):
            is_value = bool(old.shown) and (n in aligned.value_columns or not aligned.value_columns)
            if new is None or (is_value and not new.shown and new.text != old.text):
                self.removed += is_value and old.is_computed
                texts.append((old.text, None))
            elif is_value and not old.agrees(new):
                place = ", ".join(
                    filter(None, (aligned.old_labels[position], self.old.headings[n]))
                )
                self.changed.append(_Changed(place, old, new))
                texts.append((old.text, new.text))
            else:
                self.result.kept.append((old.element, new.element))
                texts.append((new.text, new.text))
        if len(self.changed) + self.removed > count:
            self.detail.rows.append(texts)

    def _highlight(self) -> str:
        """What became of it: "moved", "was removed" or nothing."""
        rows = self.aligned.rows
        was = {rows[n] for n, row in enumerate(self.old.rows) if row.is_highlighted and n in rows}
        now = {n for n, row in enumerate(self.new.rows) if row.is_highlighted}
        if was <= now:
            return ""
        return "moved" if now - was else "was removed"

    def report(self) -> None:
        if _has_computed(self.new.rows[:SAMPLED_ROWS]):
            self.result.added += len(self.aligned.new_rows) + len(self.aligned.new_columns)
        if not self.changed:
            _keep_label(self.old, self.shown, self.result)
        highlight = self._highlight()
        if not (self.changed or self.removed or highlight):
            return
        total = len(self.old.rows) * (len(self.aligned.value_columns) or 1)
        moved_a_value = any(old.is_computed or new.is_computed for _, old, new in self.changed)
        finding = Finding(
            self._change(total, highlight),
            EXHIBITS,
            size=len(self.changed) / (total or 1),
            is_edit=not (self.is_replaced or highlight == "moved" or moved_a_value),
            sources=" ".join(_sources(self.old) | _sources(self.shown)),
            spots=self._spots(),
            detail=self.detail,
        )
        self.result.findings.append(finding)

    def _change(self, total: int, highlight: str) -> Change:
        parts = []
        if self.changed:
            parts.append(f"{len(self.changed):,} of {total:,} cells")
        if self.removed:
            parts.append(f"{self.removed:,} cells {'replaced' if self.is_replaced else 'removed'}")
        if highlight:
            parts.append(f"its highlight {highlight}")
        where = f"{self.shown.label}: {'removed' if self.is_gone else '; '.join(parts)}"
        anchor = f"{self.shown.anchor}-gone" if self.is_gone else self.shown.anchor
        if not self.changed:
            return Change("table", where, name=self.old.name, anchor=anchor)
        largest = max(
            self.changed, key=lambda each: quantities.size(each.old.shown, each.new.shown)
        )
        example = f"{largest.place}: {BLANK}" if largest.place else BLANK
        where += f" (most of all {example})" if len(self.changed) > 1 else f" ({example})"
        return Change("table", where, largest.old.text, largest.new.text, self.old.name, anchor)

    def _spots(self) -> list[tuple[Element, str]]:
        can_mark_cells = 0 < len(self.changed) <= MOST_MARKS and not self.new.finished
        if not can_mark_cells and self.new.label_element:
            return [(self.new.label_element, "")]
        return [(new.element, old.text) for _, old, new in self.changed]


def _sources(table: Table) -> set[str]:
    results = [table.frame] if table.frame else []
    return {
        source for each in (*results, *table.element.all(nodes.Result)) for source in each.sources
    }
