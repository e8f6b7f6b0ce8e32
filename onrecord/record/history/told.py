"""Knowing a change that a correction has told of, though its sentence may since have changed."""

import re
from collections.abc import Iterable

from onrecord.record.history.notices import Finding
from onrecord.record.model import Correction, Fact


class Told:
    """What some corrections told of, by each thing's name and by how it read before."""

    def __init__(self, corrections: Iterable[Correction]) -> None:
        self._ends: dict[tuple[str, str | None], set[str | None]] = {}
        self._are_edits, self._came = True, set[str]()
        for correction in corrections:
            changes = [change for change in correction.changes if not change.is_addition]
            self._are_edits &= correction.kind == "edit" or not changes
            self._came |= {change.name for change in correction.changes if change.is_addition}
            for fact in (fact for change in changes for fact in change.all_facts):
                for key in _keys(fact):
                    self._ends.setdefault(key, set()).add(fact.new)

    def gives_a_reason_for(self, finding: Finding) -> bool:
        """Whether each thing in a finding was told to have changed, to whatever value."""
        if finding.change.old is None and finding.change.new and finding.change.name in self._came:
            return True
        keys = (_keys(fact)[:1] for fact in finding.change.all_facts)
        is_named = all(key and key[0] in self._ends for key in keys)
        return is_named and (finding.is_edit or not self._are_edits)

    def has(self, finding: Finding) -> bool:
        """Whether this very change was told. Of a table or a figure, only an example is kept."""
        for fact in finding.change.all_facts:
            ends = {end for key in _keys(fact) for end in self._ends.get(key, ())}
            if not (ends if finding.change.anchor else fact.new in ends):
                return False
        return True


def _keys(fact: Fact) -> list[tuple[str, str | None]]:
    """An estimate's numbers, and the lines of some output, go by the name of the whole."""
    name = re.sub(r"\.(value|low|high)$|(?<=\))\[\d+\]$", "", fact.name)
    return [("name", name)] * bool(name) + [("old", fact.old)] * (fact.old is not None)
