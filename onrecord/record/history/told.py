"""Knowing a change that a correction has told of, though its sentence may since have changed."""

import re

from onrecord.record.model import Correction, Fact


class Told:
    """What one correction told of, by each thing's name and by how it read before."""

    def __init__(self, correction: Correction) -> None:
        self._ends: dict[tuple[str, str | None], set[str | None]] = {}
        for fact in (fact for change in correction.changes for fact in change.all_facts):
            for key in _keys(fact):
                self._ends.setdefault(key, set()).add(fact.new)

    def has(self, fact: Fact, may_end_elsewhere: bool) -> bool:
        """Whether it told of this change, or if that may be, of one that it was part of."""
        ends = {end for key in _keys(fact) for end in self._ends.get(key, ())}
        return bool(ends) if may_end_elsewhere else fact.new in ends


def _keys(fact: Fact) -> list[tuple[str, str | None]]:
    """An estimate's numbers, and the lines of some output, go by the name of the whole."""
    name = re.sub(r"\.(value|low|high)$|(?<=\))\[\d+\]$", "", fact.name)
    return [("name", name)] * bool(name) + [("old", fact.old)] * (fact.old is not None)
