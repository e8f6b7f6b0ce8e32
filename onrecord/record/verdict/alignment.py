"""Which column and which row of a new table stands for each of an old one's."""

from collections import defaultdict

from onrecord.record.verdict.grids import Row, Table
from onrecord.record.verdict.quantities import NUMERAL

MOST_TRIED = 200  # rows, against each of which one that has no exact twin is compared


class Alignment:
    """A cell is known by its row's labels and its heading. Either may have been reworded."""

    def __init__(self, old: Table, new: Table) -> None:
        self.old, self.new = old, new
        self.columns: dict[int, int] = {}  # old position -> new position
        self.rows: dict[int, int] = {}
        self._match_columns()
        labelling = [n for n in old.label_columns if n in self.columns]
        self.old_labels = _labels(old, labelling)
        self.new_labels = _labels(new, [self.columns[n] for n in labelling])
        self.value_columns = [n for n in range(len(old.headings)) if n not in labelling]
        self._match_rows()
        self._match_reworded_columns()
        self._match_reworded_rows()

    @property
    def new_columns(self) -> list[int]:
        """Those of the new table that stand for none of the old."""
        return sorted(set(range(len(self.new.headings))) - set(self.columns.values()))

    @property
    def new_rows(self) -> list[int]:
        """Likewise."""
        return sorted(set(range(len(self.new.rows))) - set(self.rows.values()))

    def _match_columns(self) -> None:
        old, new = self.old, self.new
        for position, heading in enumerate(old.headings):
            if same := [n for n in self.new_columns if new.headings[n] == heading]:
                self.columns[position] = same[0]
        unmatched = [n for n in old.label_columns if n not in self.columns]
        spare = [n for n in new.label_columns if n not in self.columns.values()]
        self.columns.update(zip(unmatched, spare, strict=False))

    def _match_rows(self) -> None:
        groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, labels in enumerate((self.old_labels, self.new_labels)):
            for position, label in enumerate(labels):
                groups[label][side].append(position)
        for olds, news in groups.values():
            if len(olds) + len(news) > 2:  # rows with one label pair off by their cells first
                self._match_by_cells(olds, news)
            taken = {self.rows.get(each) for each in olds}
            unmatched = [n for n in olds if n not in self.rows]
            self.rows.update(zip(unmatched, (n for n in news if n not in taken), strict=False))

    def _match_by_cells(self, olds: list[int], news: list[int], reworded: bool = False) -> None:
        shared = [n for n in self.value_columns if n in self.columns]
        twins = defaultdict(list)
        for new in news:
            cells = self.new.rows[new].cells
            twins[tuple(cells[self.columns[n]].shown for n in shared)].append(new)
        spare, others = set(news), news if len(news) < MOST_TRIED else []
        labels = (set(self.old_labels), set(self.new_labels)) if reworded else None
        for old in olds:
            row = self.old.rows[old]
            for new in twins[tuple(row.cells[n].shown for n in shared)] or others:
                if labels and not _may_be_reworded(
                    self.old_labels[old], self.new_labels[new], *labels
                ):
                    continue
                if new in spare and self._agree(row, self.new.rows[new], shared):
                    self.rows[old] = new
                    spare.remove(new)
                    break

    def _agree(self, old: Row, new: Row, columns: list[int]) -> bool:
        return all(old.cells[n].agrees(new.cells[self.columns[n]]) for n in columns)

    def _match_reworded_columns(self) -> None:
        old, new = self.old, self.new
        # Where no label matched, the rows are taken in their order.
        pairs = [(old.rows[before], new.rows[now]) for before, now in self.rows.items()]
        pairs = pairs or list(zip(old.rows, new.rows, strict=False))
        headings = set(old.headings), set(new.headings)
        for before in [n for n in self.value_columns if n not in self.columns]:
            for now in self.new_columns:
                agree = (was.cells[before].agrees(row.cells[now]) for was, row in pairs)
                if _may_be_reworded(old.headings[before], new.headings[now], *headings) and all(
                    agree
                ):
                    self.columns[before] = now
                    break

    def _match_reworded_rows(self) -> None:
        if any(n in self.columns for n in self.value_columns) or not self.old.is_computed:
            unmatched = [n for n in range(len(self.old.rows)) if n not in self.rows]
            self._match_by_cells(unmatched, self.new_rows, reworded=True)


def _labels(table: Table, columns: list[int]) -> list[str]:
    return [", ".join(row.cells[n].text for n in columns) for row in table.rows]


def _may_be_reworded(old: str, new: str, olds: set[str], news: set[str]) -> bool:
    """A label or a heading must keep its own numbers, and may not take another's words."""
    return old not in news and new not in olds and NUMERAL.findall(old) == NUMERAL.findall(new)
