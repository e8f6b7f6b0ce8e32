"""Comparing tables. A cell is known by its row's labels and its heading, as they are shown."""

from collections import defaultdict
from typing import NamedTuple

from onrecord.record import quantities
from onrecord.record.findings import EXHIBITS, Comparison, Finding, pair_off
from onrecord.record.grids import Cell, Row, Table
from onrecord.record.model import BLANK, Change
from onrecord.record.quantities import NUMERAL
from onrecord.support.tree import Element

MOST_MARKS = 100  # past this many changed cells, the table's label is marked in their place


class Detail(NamedTuple):
    """A table's changed rows. Each cell is its old and its new text, or None where it has none."""

    headings: list[str]
    rows: list[list[tuple[str | None, str | None]]]


def compare(olds: list[Element], news: list[Element], result: Comparison) -> None:
    """Add a finding for each table that changed or went."""
    old, new = ([Table(each, n) for n, each in enumerate(side, 1)] for side in (olds, news))
    for before, now in pair_off(old, new, _likeness):
        if before and now and before.is_same(now):
            result.kept += (
                [(before.label_element, now.label_element)]
                if before.label_element and now.label_element
                else []
            )
        elif before:
            _Matching(before, now or Table(Element("table"), 0), result).report(is_gone=now is None)
        else:
            result.added += bool(
                now and (now.is_computed or any(c.is_computed for r in now.rows for c in r.cells))
            )


def _likeness(old: Table, new: Table) -> tuple[float, ...]:
    same_id = old.anchor == new.anchor and not old.anchor.rpartition("-")[2].isdecimal()
    if old.is_same(new):
        shared = 1.0
    else:
        ours, theirs = old.contents, new.contents
        shared = (ours & theirs).total() / (ours.total() or 1)
    same_frame = old.headings == new.headings
    return (
        bool(old.caption) and old.caption == new.caption,
        same_id,
        round(shared, 2) * (shared > 0.4),
        same_frame,
        old.name == new.name,
        old.anchor == new.anchor,
    )


def _may_be_reworded(old: str, new: str, olds: set[str], news: set[str]) -> bool:
    """A label or a heading must keep its own numbers, and may not take another's words."""
    return old not in news and new not in olds and NUMERAL.findall(old) == NUMERAL.findall(new)


class _Matching:
    """Which column and which row of the new table stands for each of the old one's."""

    def __init__(self, old: Table, new: Table, result: Comparison) -> None:
        self.old, self.new, self.result = old, new, result
        self.columns: dict[int, int] = {}
        self.rows: dict[int, int] = {}
        for position, heading in enumerate(old.headings):
            same = (
                n
                for n, each in enumerate(new.headings)
                if each == heading and n not in self.columns.values()
            )
            self.columns |= {position: found} if (found := next(same, None)) is not None else {}
        spare = [n for n in new.label_columns if n not in self.columns.values()]
        self.columns |= dict(
            zip([n for n in old.label_columns if n not in self.columns], spare, strict=False)
        )
        labels = [n for n in old.label_columns if n in self.columns]
        self.labels = [
            [", ".join(row.cells[n].text for n in columns) for row in table.rows]
            for table, columns in ((old, labels), (new, [self.columns[n] for n in labels]))
        ]
        self.values = [n for n in range(len(old.headings)) if n not in labels]
        self._match_rows()
        self._match_reworded_columns()
        self._match_reworded_rows()

    def _pairs(self, old: Row, new: Row) -> list[tuple[int, Cell, Cell]]:
        return [
            (n, old.cells[n], new.cells[self.columns[n]]) for n in self.values if n in self.columns
        ]

    def _agree(self, old: Row, new: Row) -> bool:
        return all(a.agrees(b) for _, a, b in self._pairs(old, new))

    def _match_rows(self) -> None:
        groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, labels in enumerate(self.labels):
            for position, label in enumerate(labels):
                groups[label][side].append(position)
        for olds, news in groups.values():
            if len(olds) + len(news) > 2:  # rows with one label pair off by their cells first
                self._match_by_cells(olds, news)
            taken = {self.rows.get(each) for each in olds}
            self.rows |= dict(
                zip(
                    [n for n in olds if n not in self.rows],
                    [n for n in news if n not in taken],
                    strict=False,
                )
            )

    def _match_by_cells(self, olds: list[int], news: list[int], reworded: bool = False) -> None:
        shared = [n for n in self.values if n in self.columns]
        by_text = defaultdict(list)
        for each in news:
            by_text[tuple(self.new.rows[each].cells[self.columns[n]].shown for n in shared)].append(
                each
            )
        spare, labels = dict.fromkeys(news), [set(each) for each in self.labels] if reworded else []
        for old in olds:
            row = self.old.rows[old]
            candidates = by_text[tuple(row.cells[n].shown for n in shared)] or (
                news if len(news) < 200 else []
            )
            for new in candidates:
                allowed = not reworded or _may_be_reworded(
                    self.labels[0][old], self.labels[1][new], *labels
                )
                if new in spare and allowed and self._agree(row, self.new.rows[new]):
                    self.rows[old] = new
                    del spare[new]
                    break

    def _match_reworded_columns(self) -> None:
        old, new = self.old, self.new
        rows = self.rows or dict(enumerate(range(min(len(old.rows), len(new.rows)))))
        for before in (n for n in self.values if n not in self.columns):
            for now in (n for n in range(len(new.headings)) if n not in self.columns.values()):
                allowed = _may_be_reworded(
                    old.headings[before], new.headings[now], set(old.headings), set(new.headings)
                )
                if allowed and all(
                    old.rows[a].cells[before].agrees(new.rows[b].cells[now])
                    for a, b in rows.items()
                ):
                    self.columns[before] = now
                    break

    def _match_reworded_rows(self) -> None:
        taken = set(self.rows.values())
        olds = [n for n in range(len(self.old.rows)) if n not in self.rows]
        if any(n in self.columns for n in self.values) or not self.old.is_computed:
            self._match_by_cells(
                olds, [n for n in range(len(self.new.rows)) if n not in taken], True
            )

    def report(self, is_gone: bool) -> None:
        old, new, result = self.old, self.new, self.result
        changed: list[tuple[str, Cell, Cell]] = []
        gone: list[Cell] = []
        detail = Detail(old.headings, [])
        for position, row in enumerate(old.rows):
            now = new.rows[self.rows[position]] if position in self.rows else None
            cells = [
                now.cells[self.columns[n]] if now and n in self.columns else None
                for n in range(len(old.headings))
            ]
            count = len(changed) + len(gone)
            shown: list[tuple[str | None, str | None]] = []
            for n, (before, after) in enumerate(zip(row.cells, cells, strict=False)):
                is_value = (n in self.values or not self.values) and bool(before.shown)
                if after is None or (is_value and not after.shown and after.text != before.text):
                    gone += [before] if is_value and before.is_computed else []
                    shown.append((before.text, None))
                elif is_value and not before.agrees(after):
                    changed.append(
                        (
                            ", ".join(filter(None, (self.labels[0][position], old.headings[n]))),
                            before,
                            after,
                        )
                    )
                    shown.append((before.text, after.text))
                else:
                    result.kept.append((before.element, after.element))
                    shown.append((after.text, after.text))
            detail.rows.extend([shown] if len(changed) + len(gone) > count else [])
        came = sorted(set(range(len(new.rows))) - set(self.rows.values()))
        detail.rows.extend(
            [
                (None, new.rows[row].cells[self.columns[n]].text if n in self.columns else "")
                for n in range(len(old.headings))
            ]
            for row in came
        )
        new_columns = len(new.headings) - len(set(self.columns.values()))
        result.added += (len(came) + new_columns) * any(
            each.is_computed for row in new.rows[:200] for each in row.cells
        )
        replaced = (len(self.rows) < len(old.rows) and came) or (
            len(self.columns) < len(old.headings) and new_columns
        )
        self._tell(changed, gone, detail, is_gone, bool(gone and replaced))

    def _tell(
        self,
        changed: list[tuple[str, Cell, Cell]],
        gone: list[Cell],
        detail: Detail,
        is_gone: bool,
        replaced: bool,
    ) -> None:
        old, shown = self.old, self.old if is_gone else self.new
        lit = [n for n, row in enumerate(old.rows) if row.is_highlighted and n in self.rows]
        dimmed = [n for n in lit if not self.new.rows[self.rows[n]].is_highlighted]
        relit = [
            n
            for n, row in enumerate(self.new.rows)
            if row.is_highlighted and n not in map(self.rows.get, lit)
        ]
        if old.label_element and shown.label_element and not changed:
            self.result.kept.append((old.label_element, shown.label_element))
        if not (changed or gone or dimmed):
            return
        total, before, now = len(old.rows) * (len(self.values) or 1), None, None
        parts = [f"{len(changed):,} of {total:,} cells"] * bool(changed) + [
            f"{len(gone):,} cells {'replaced' if replaced else 'removed'}"
        ] * bool(gone)
        parts += ["its highlight moved" if relit else "its highlight was removed"] * bool(dimmed)
        where = f"{shown.label}: {'removed' if is_gone else '; '.join(parts)}"
        if changed:
            place, *cells = max(
                changed, key=lambda each: quantities.size(each[1].shown, each[2].shown)
            )
            before, now = (each.text for each in cells)
            where += f" ({'most of all ' * (len(changed) > 1)}{place}{': ' * bool(place)}{BLANK})"
        spots = [(after.element, was.text) for _, was, after in changed]
        if (
            (len(spots) > MOST_MARKS or self.new.finished or not spots)
            and shown.label_element
            and not is_gone
        ):
            spots = [(shown.label_element, "")]
        is_edit = not (
            replaced
            or (dimmed and relit)
            or any(a.is_computed or b.is_computed for _, a, b in changed)
        )
        origins = (
            e for each in (old, shown) for e in (each.frame, *each.frame.find("data", "span"))
        )
        sources = " ".join({each.attributes.get("data-from", "") for each in origins})
        change = Change("table", where, before, now, old.name, shown.anchor + "-gone" * is_gone)
        self.result.findings.append(
            Finding(change, EXHIBITS, len(changed) / (total or 1), is_edit, sources, spots, detail)
        )
