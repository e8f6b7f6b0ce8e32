"""Comparing computed tables. A cell is known by all its labels, and is compared whole."""

from itertools import chain, zip_longest
from typing import NamedTuple

from onrecord.document import grid, nodes
from onrecord.record.verdict import around_tables, markup, numbers
from onrecord.record.verdict.model import Edits, Outcome, Spot
from onrecord.record.verdict.table_keys import Keyed, same_keys, same_rows

MOST_MARKS = 100  # past this many changed cells, the table's label is marked in their place
Texts = tuple[str | None, str | None]  # a cell's old and its new, or None where it has none


class Changed(NamedTuple):
    """A cell that shows something else."""

    place: str  # its labels and its headings
    old: grid.Place
    new: grid.Place


class Excerpt(NamedTuple):
    """The rows of one table that differ, for the page of changes."""

    headings: list[str]
    rows: list[list[Texts]]
    label_count: int = 1  # of its first columns, which say what a row is about


class Detail:
    """How a table differs."""

    def __init__(self) -> None:
        self.total = 0  # of its old cells
        self.changed: list[Changed] = []
        self.went: list[str] = []  # cells whose labels are gone
        self.came: list[str] = []
        self.labels: tuple[list[str], list[str]] = [], []  # of rows and columns: gone, and new
        self.remarks: list[str] = []  # anything else, such as "its highlight moved"
        self.excerpts: list[Excerpt] = []
        self.reworded: tuple[str, str] | None = None  # the one line around it that changed


def content(frame: nodes.Result) -> str:
    """Text that is the same for two tables only if they show the same."""
    columns = [column.texts for rows in frame.all(nodes.LongRows) for column in rows.columns]
    shown = frame.text(lambda node: node.tag == "figcaption" or isinstance(node, nodes.LongRows))
    extras = markup.extras(frame, around_tables.is_caption) if _is_foreign(frame) else []
    return f"{shown} {hash((*map(tuple, columns), *extras))}"


def _is_foreign(frame: nodes.Result) -> bool:
    return isinstance(frame, nodes.Captioned) and frame.is_foreign


def compare(old: nodes.Result, new: nodes.Result, edits: Edits) -> Outcome:
    """Compare all that stands under two captions, which may be several tables with their notes."""
    detail, kept, has_more = Detail(), list[tuple[nodes.Construct, nodes.Construct]](), False
    is_flattened = isinstance(old, nodes.Captioned) and old.is_flattened
    for before, now in zip_longest(old.all(nodes.Table), new.all(nodes.Table)):
        if before is None:
            has_more = True
        elif not _are_long_and_equal(before, now):
            keyed = Keyed(before), Keyed(now or nodes.Table(), with_marks=is_flattened)
            comparison = _Comparison(*keyed, edits, detail)
            comparison.compare_looks(is_flattened)
            kept += comparison.kept
            has_more |= comparison.has_more
    around = around_tables.Difference()
    if _is_foreign(old) or _is_foreign(new):
        around = around_tables.compare(old, new, is_flattened)
    detail.remarks += around.remarks
    if around.lines:
        detail.excerpts.append(Excerpt(["Text"], [[pair] for pair in around.lines], 0))
        detail.reworded = around.reworded
    labels = nodes.label_of(old), nodes.label_of(new)
    if not (detail.changed or detail.went or detail.remarks):
        kept += [(labels[0] or old, labels[1] or new)]
        return Outcome(True, detail=detail, kept=kept, has_more=has_more)
    spots: list[Spot] = [(cell.new.cell, cell.old.text) for cell in detail.changed if cell.new.cell]
    if labels[1] and not 0 < len(spots) <= MOST_MARKS:
        spots = [(labels[1], "")]
    is_certain = (
        any(not numbers.may_be_restyled(cell.old.text, cell.new.text) for cell in detail.changed)
        or "its highlight moved" in detail.remarks
        or around.has_other_numbers
        or (edits.data and any(remark.startswith("a drawing") for remark in detail.remarks))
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


class _Comparison:
    """Sets one table beside another, and adds what differs to `detail`."""

    def __init__(self, old: Keyed, new: Keyed, edits: Edits, detail: Detail) -> None:
        self.old, self.new, self.edits, self.detail = old, new, edits, detail
        self.kept: list[tuple[nodes.Construct, nodes.Construct]] = []
        self.rows, has_shifted = same_rows(old, new)
        self.columns = same_keys(old.columns, new.columns)
        detail.remarks += ["rows that have no label of their own moved"] * has_shifted
        self._match_retitled_columns()
        new_rows = sorted(set(range(len(new.rows))) - set(self.rows.values()))
        self.new_columns = sorted(set(range(len(new.columns))) - set(self.columns.values()))
        self.has_more = bool(new_rows or self.new_columns)
        for labels, table, rows, columns in (
            (detail.labels[0], old, self.rows, self.columns),
            (detail.labels[1], new, set(self.rows.values()), set(self.columns.values())),
        ):
            labels += table.names_apart_from(rows, columns)
        headings = [*old.headings, *(new.headings[n] for n in self.new_columns)]
        self.excerpt = Excerpt([" ".join(heading) for heading in headings], [], old.label_count)
        for row in range(len(old.rows)):
            self._compare_row(row)
        for row in new_rows:
            detail.came += [place.text for place in new.body[row].places[new.label_count :]]
            self.excerpt.rows.append([(None, now.text if now else "") for now in self._placed(row)])
        detail.excerpts += [self.excerpt] * bool(self.excerpt.rows)
        self._compare_layout()

    def _match_retitled_columns(self) -> None:
        """A heading that the note gives is prose, and may be reworded.

        Its column is the script's of the same name, or if that is gone, one with the same cells.
        """
        old, new, taken = self.old, self.new, set(self.columns.values())
        typed = (n for n in range(len(new.columns)) if new.heading_cell(n).is_typed)
        spare = [column for column in typed if column not in taken]
        for before in (n for n in range(len(old.columns)) if n not in self.columns):
            name = old.heading_cell(before).source or " ".join(old.headings[before])
            namesakes = (now for now in spare if name and new.heading_cell(now).source == name)
            alike = (now for now in spare if self._have_same_cells(before, now))
            if (found := next(chain(namesakes, alike), None)) is not None:
                self.columns[before] = found
                spare.remove(found)

    def _have_same_cells(self, old: int, new: int) -> bool:
        agreed = (self._agree(row, old, now, new) for row, now in self.rows.items())
        return bool(self.rows) and all(agreed)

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
            self.excerpt.rows.append(
                [(old, new and new.text) for old, new in zip(olds, placed, strict=True)]
            )

    def _agree(self, row: int, column: int, new_row: int, new_column: int) -> bool:
        old, new = self.old.body[row].places[column], self.new.body[new_row].places[new_column]
        if old.text == new.text:
            return True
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
        """Its order, and the headings of its labels."""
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

    def compare_looks(self, is_flattened: bool) -> None:
        """An author may restyle a table, or add a highlight. Neither may move, nor follow data.

        What a record that `is_flattened` could not hold is not taken for new.
        """
        old, new, remarks = self.old, self.new, self.detail.remarks
        was = {now for row, now in self.rows.items() if old.body[row].is_highlighted}
        now = {row for row, line in enumerate(new.body) if line.is_highlighted}
        if was - now:
            remarks.append("its highlight moved" if now - was else "its highlight was removed")
        elif (now - was) & set(self.rows.values()) and not self.edits.are_the_authors:
            remarks.append("more of its rows are highlighted")
        cells = [
            (old.body[row].places[column].cell, new.body[below].places[right].cell)
            for row, below in (() if old.long else self.rows.items())
            for column, right in self.columns.items()
        ]
        for pair in () if is_flattened else cells:
            differing = markup.what_differs(*map(markup.extras, pair))
            remarks += [f"{kind} in it changed" for kind in differing]
        if is_flattened:
            cells = [pair for pair in cells if not markup.is_only_fuller(*pair, self.edits.data)]
        looks = {(markup.look(before), markup.look(after)) for before, after in cells}
        lost, gained = ({pair[side] for pair in looks if pair[0] != pair[1]} for side in (0, 1))
        if (lost & gained) - {()}:
            remarks.append("its emphasis moved")
        elif lost and not self.edits.are_the_authors:
            remarks.append("its emphasis changed")
