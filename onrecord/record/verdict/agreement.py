"""Whether a new result shows what an old one did."""

from collections.abc import Callable
from functools import cache

from onrecord.document import nodes
from onrecord.record.verdict import numbers, plots, printed, tables
from onrecord.record.verdict.model import Edits, Outcome, Spot
from onrecord.record.verdict.sentences import Result

SAME = Outcome(True)


class Judge:
    """Compares results, two at a time. `marks` gives what a figure plots, by its `file`."""

    def __init__(self, edits: Edits, marks: Callable[[str], str]) -> None:
        self.edits, self._marks = edits, marks
        self._exhibits = cache(self._compare_exhibits)

    def compare(self, old: Result, new: Result) -> Outcome:
        """Set two results of one kind side by side, whatever their names."""
        if old.kind == "exhibit":
            return self._exhibits(old.node, new.node)
        if old.reading == new.reading or (old.kind == "branch" and old.name == new.name):
            return SAME  # while its condition stands, a branch's words are prose
        if not (isinstance(old.node, nodes.Value) and isinstance(new.node, nodes.Value)):
            return Outcome(False, spots=[(new.node, old.node.text())])
        if old.signs == new.signs and self._is_reformatted(old.node, new.node):
            return SAME
        # Only a known format says exactly what its digits meant, and only of its own expression.
        is_exact = old.node.format and (old.name, old.signs) == (new.name, new.signs)
        is_in_doubt = not is_exact and numbers.may_be_restyled(old.reading, new.reading)
        is_certain = old.text != new.text and not is_in_doubt
        return Outcome(False, is_certain, spots=[(new.node, old.reading)])

    def _is_reformatted(self, old: nodes.Value, new: nodes.Value) -> bool:
        if not old.is_number:
            return numbers.steady(old.text()) == numbers.steady(new.text())
        is_asked = self.edits.note and new.format not in (old.format, "")
        is_fitted = isinstance(getattr(old, "parent", None), nodes.Estimate | nodes.Interval)
        return is_asked and numbers.would_read(new.exact, old.format, old.text(), is_fitted)

    def _compare_exhibits(self, old: nodes.Result, new: nodes.Result) -> Outcome:
        if type(old) is not type(new):
            return Outcome(False)
        if isinstance(old, nodes.Printed) and isinstance(new, nodes.Printed):
            return printed.compare(old, new, self.edits)
        if isinstance(old, nodes.Drawn) and isinstance(new, nodes.Drawn):
            return self._compare_drawings(old, new)
        return tables.compare(old, new, self.edits)

    def _compare_drawings(self, old: nodes.Drawn, new: nodes.Drawn) -> Outcome:
        labels = [nodes.label_of(node) or node for node in (old, new)]
        if old.file == new.file:
            return Outcome(True, kept=[(labels[0], labels[1])])
        may_restyle = self.edits.code or not self.edits.data
        found = plots.difference(self._marks(old.file), self._marks(new.file), may_restyle)
        if not found.how:
            return Outcome(True, False, found, (), [(labels[0], labels[1])], found.has_more)
        spots: list[Spot] = [(labels[1], "")]
        return Outcome(False, self.edits.data, found, spots)
