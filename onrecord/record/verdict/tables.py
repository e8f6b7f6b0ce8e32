"""Comparing computed tables. A cell is known by all its labels, and is compared whole."""

from collections import Counter
from collections.abc import Container, Hashable, Iterable
from itertools import zip_longest
from typing import Any, NamedTuple

from onrecord.document import grid, nodes
from onrecord.record.verdict import numbers, printed
from onrecord.record.verdict.model import Edits, Outcome, Spot

MOST_MARKS = 100  # past this many changed cells, the table's label is marked in their place
SAMPLED_ROWS = 200
Texts = tuple[str | None, str | None]  # a cell's old and its new, or None where it has none


class Changed(NamedTuple):
    """A cell that shows something else."""

    place: str  # its labels and its headings
    old: grid.Place
    new: grid.Place


class Detail:
    """How a table differs."""

    def __init__(self) -> None:
        self.total = 0  # of its old cells
        self.changed: list[Changed] = []
        self.went: list[str] = []  # cells whose labels are gone
        self.came: list[str] = []
        self.labels: tuple[list[str], list[str]] = (
            [],
            [],
        )  # the rows and columns that went, and came
        self.remarks: list[str] = []  # anything else, such as "its highlight moved"
        self.headings: list[str] = []  # and its changed rows, for the page of changes
        self.rows: list[list[Texts]] = []


def content(frame: nodes.Result) -> str:
    """Text that is the same for two tables only if they show the same."""
    columns = [column.texts for rows in frame.all(nodes.LongRows) for column in rows.columns]
    shown = frame.text(lambda node: node.tag == "figcaption" or isinstance(node, nodes.LongRows))
    return f"{shown} {hash(tuple(map(tuple, columns)))}"


def compare(old: nodes.Result, new: nodes.Result, edits: Edits) -> Outcome:
    """Compare all that stands under two captions, which may be several tables with their notes."""
    detail, kept, has_more = Detail(), list[tuple[nodes.Construct, nodes.Construct]](), False
    for before, now in zip_longest(old.all(nodes.Table), new.all(nodes.Table)):
        if before is None:
            has_more = True
        elif not _are_long_and_equal(before, now):
            comparison = _Comparison(_Keyed(before), _Keyed(now or nodes.Table()), edits, detail)
            kept += comparison.kept
            has_more |= comparison.has_more
    notes = [
        frame.text(lambda node: node.tag in ("figcaption", "tr", "tbody")) for frame in (old, new)
    ]
    if notes[0] != notes[1]:
        detail.remarks.append("its title or its notes changed")
    labels = nodes.label_of(old), nodes.label_of(new)
    if not (detail.changed or detail.went or detail.remarks):
        kept += [(labels[0] or old, labels[1] or new)]
        return Outcome(True, kept=kept, has_more=has_more)
    spots: list[Spot] = [(cell.new.cell, cell.old.text) for cell in detail.changed if cell.new.cell]
    if labels[1] and not 0 < len(spots) <= MOST_MARKS:
        spots = [(labels[1], "")]
    is_certain = (
        any(not numbers.may_be_restyled(cell.old.text, cell.new.text) for cell in detail.changed)
        or "its highlight moved" in detail.remarks
        or printed.numbers_changed(*notes)
        or _is_replaced(detail.went, detail.came)
    )
    return Outcome(False, is_certain, detail, spots, kept, has_more)


def _are_long_and_equal(old: nodes.Table, new: nodes.Table | None) -> bool:
    """Which spares making a grid of many thousand cells at each edit."""
    before, now = grid.long_rows(old), new and grid.long_rows(new)
    if not (new and before and now) or grid.of(old, 0).headings != grid.of(new, 0).headings:
        return False
    texts = [[column.texts for column in rows.columns] for rows in (before, now)]
    return texts[0] == texts[1] and before.highlighted == now.highlighted


def _is_replaced(went: list[str], came: list[str]) -> bool:
    """Whether a cell went whose like did not come, as it would in a table that was transposed."""
    lost, gained = set(went) - set(came), set(came) - set(went)
    if len(lost) * len(gained) > 10_000:
        return True
    return bool(gained) and not all(
        any(numbers.may_be_restyled(text, other) for other in (*gained, *came[:1000]))
        for text in lost
    )


def _with_turns(labels: Iterable[Hashable]) -> list[tuple[Hashable, int]]:
    """Each label with its turn among equal ones."""
    seen, keys = Counter[Hashable](), []
    for label in labels:
        keys.append((label, seen[label]))
        seen[label] += 1
    return keys


class _Keyed:
    """A table's grid, with the key by which each row and each column is known."""

    def __init__(self, table: nodes.Table) -> None:
        self.grid, self.long = grid.of(table), grid.long_rows(table)
        self.headings, self.body = self.grid.headings, self.grid.body
        self.label_count = self._count_labels()
        labels, group = [], ""
        for line in self.body:
            group = line.places[0].text if _is_group(line) else group
            labels.append((group, *(place.text for place in line.places[: self.label_count])))
        self.rows = _with_turns(labels)
        # Columns of labels are known by their place.
        self.columns = _with_turns([*range(self.label_count), *self.headings[self.label_count :]])

    def _count_labels(self) -> int:
        """Its columns of row headers, or else its first column, if that is not of numbers."""
        lines = [line for line in self.body[:SAMPLED_ROWS] if not _is_group(line)]
        headers = (
            next((n for n, place in enumerate(line.places) if not place.is_header), 0)
            for line in lines
        )
        if count := min(headers, default=0):
            return count
        first = lines[0].places[0].cell if lines and self.grid.width > 1 else None
        is_text = (
            self.long.columns[0].kind == "text" if self.long else first and not first.is_number
        )
        return int(bool(is_text) and self.grid.width > 1)

    def names_apart_from(self, rows: Container[int], columns: Container[int]) -> list[str]:
        """What its other rows and columns are called."""
        names = [" ".join(headings) for n, headings in enumerate(self.headings) if n not in columns]
        others = (line for n, line in enumerate(self.body) if n not in rows)
        names += [
            " ".join(place.text for place in line.places[: self.label_count]) for line in others
        ]
        return [f"“{name}”" for name in names if name]

    @property
    def has_numbers(self) -> bool:
        cells = (
            place.text
            for line in self.body[:SAMPLED_ROWS]
            for place in line.places[self.label_count :]
        )
        return any(map(numbers.NUMERAL.match, cells))

    def heading_cell(self, column: int) -> nodes.Cell:
        cell = self.grid.head[-1].places[column].cell if self.grid.head else None
        return cell or nodes.Cell()

    def unrounded(self, row: int, column: int) -> list[Any]:
        if self.long:
            return [part[row] for part in self.long.columns[column].unrounded]
        cell = self.body[row].places[column].cell
        return list(cell.unrounded) if cell else []


def _is_group(line: grid.Line) -> bool:
    """Whether a row is one cell, which names the rows below it."""
    first, last = line.places[0].cell, line.places[-1].cell
    return len(line.places) > 1 and first is not None and first is last


class _Comparison:
    """Sets one table beside another, and adds what differs to `detail`."""

    def __init__(self, old: _Keyed, new: _Keyed, edits: Edits, detail: Detail) -> None:
        self.old, self.new, self.edits, self.detail = old, new, edits, detail
        self.kept: list[tuple[nodes.Construct, nodes.Construct]] = []
        self.rows, self.columns = (
            _same_keys(old.rows, new.rows),
            _same_keys(old.columns, new.columns),
        )
        self._match_retitled_columns()
        new_rows = sorted(set(range(len(new.rows))) - set(self.rows.values()))
        self.new_columns = sorted(set(range(len(new.columns))) - set(self.columns.values()))
        self.has_more = bool(new_rows or self.new_columns)
        for labels, table, rows, columns in (
            (detail.labels[0], old, self.rows, self.columns),
            (detail.labels[1], new, set(self.rows.values()), set(self.columns.values())),
        ):
            labels += table.names_apart_from(rows, columns)
        shown_rows = len(detail.rows)
        for row in range(len(old.rows)):
            self._compare_row(row)
        for row in new_rows:
            detail.came += [place.text for place in new.body[row].places[new.label_count :]]
            detail.rows.append([(None, place.text if place else "") for place in self._placed(row)])
        if len(detail.rows) > shown_rows or not detail.headings:
            del detail.rows[:shown_rows]
            detail.headings = [" ".join(old.headings[n]) for n in range(len(old.columns))]
            detail.headings += [" ".join(new.headings[n]) for n in self.new_columns]
        self._compare_layout()

    def _match_retitled_columns(self) -> None:
        """A heading that the note gives is prose, and may be reworded if its cells stay."""
        taken = set(self.columns.values())
        spare = [
            n
            for n in range(len(self.new.columns))
            if n not in taken and self.new.heading_cell(n).is_typed
        ]
        for old in (n for n in range(len(self.old.columns)) if n not in self.columns):
            for new in spare:
                if self.rows and all(
                    self._agree(row, old, now, new) for row, now in self.rows.items()
                ):
                    self.columns[old] = new
                    spare.remove(new)
                    break

    def _placed(self, row: int | None) -> list[grid.Place | None]:
        """A new row's cells under the old columns, and then under those that came."""
        columns = [*map(self.columns.get, range(len(self.old.columns))), *self.new_columns]
        return [None if row is None or n is None else self.new.body[row].places[n] for n in columns]

    def _compare_row(self, row: int) -> None:
        detail, now, line = self.detail, self.rows.get(row), self.old.body[row]
        count, placed = len(detail.changed) + len(detail.went), self._placed(now)
        labels = [place.text for place in line.places[: self.old.label_count]]
        for column, (old, new) in enumerate(zip(line.places, placed, strict=False)):
            if column < len(labels) and (now is None or new):
                continue
            detail.total += 1
            if now is None or new is None:
                detail.went.append(old.text)
            elif not self._agree(row, column, now, self.columns[column]):
                place = ", ".join(filter(None, (*labels, " ".join(self.old.headings[column]))))
                detail.changed.append(Changed(place, old, new))
            elif old.cell and new.cell:
                self.kept.append((old.cell, new.cell))
        added = [place.text for place in placed[len(line.places) :] if place]
        detail.came += added
        if added or len(detail.changed) + len(detail.went) > count:
            olds = [*(place.text for place in line.places), *[None] * len(self.new_columns)]
            detail.rows.append(
                [(old, new and new.text) for old, new in zip(olds, placed, strict=True)]
            )

    def _agree(self, row: int, column: int, new_row: int, new_column: int) -> bool:
        old, new = self.old.body[row].places[column], self.new.body[new_row].places[new_column]
        if old.text == new.text:
            looks = (place.cell and place.cell.attributes.get("style") for place in (old, new))
            return self.edits.are_the_authors or len(set(looks)) == 1
        spelled = self.old.heading_cell(column).format
        if not self.edits.note or self.new.heading_cell(new_column).format in (spelled, ""):
            return numbers.steady(old.text) == numbers.steady(new.text)
        # A number, an interval, or both. The new cell may show more of an estimate, but not less.
        olds, news = numbers.NUMERAL.findall(old.text), numbers.NUMERAL.findall(new.text)
        exact = self.new.unrounded(new_row, new_column)
        parts = exact[1:] if len(olds) == 2 else exact[: len(olds)]
        is_whole = len(news) in (len(olds), 3) and len(olds) == len(parts) > 0
        if len(olds) < 2:
            olds, parts, is_whole = [old.text], exact[:1], bool(exact) and len(news) != 2
        return is_whole and all(
            numbers.would_read(part, spelled, text, True)
            for part, text in zip(parts, olds, strict=True)
        )

    def _compare_layout(self) -> None:
        """Its order, the headings of its labels, and its highlight."""
        old, new, remarks = self.old, self.new, self.detail.remarks
        for name, keys, places in (
            ("rows", new.rows, self.rows),
            ("columns", new.columns, self.columns),
        ):
            order = [places[position] for position in sorted(places)]
            # An author may sort a table if every cell can still be told by its labels. In one
            # without numbers, the order may be the finding.
            may_sort = (
                self.edits.are_the_authors and new.has_numbers and not any(turn for _, turn in keys)
            )
            if order != sorted(order) and not may_sort:
                remarks.append(f"its {name} changed places")
        for column in range(min(old.label_count, new.label_count)):
            if (
                old.headings[column] not in ((), new.headings[column])
                and not new.heading_cell(column).is_typed
            ):
                remarks.append("a heading changed")
        if not old.rows and len(self.columns) < len(old.columns):
            remarks.append("a heading changed")
        was = {now for row, now in self.rows.items() if old.body[row].is_highlighted}
        now = {row for row, line in enumerate(new.body) if line.is_highlighted}
        if was - now:
            remarks.append("its highlight moved" if now - was else "its highlight was removed")


def _same_keys(
    olds: list[tuple[Hashable, int]], news: list[tuple[Hashable, int]]
) -> dict[int, int]:
    """For each old position whose key is still there, the new one."""
    places = {key: position for position, key in enumerate(news)}
    return {position: places[key] for position, key in enumerate(olds) if key in places}
