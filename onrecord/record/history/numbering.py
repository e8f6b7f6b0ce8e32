"""Which corrections keep their numbers, and which must be told again against what readers have."""

from typing import NamedTuple

from onrecord.record.model import Correction, Record, folder_of
from onrecord.record.storage import copies
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.support.faults import Fault, SeriesError


class Loose(NamedTuple):
    """The last few corrections, which are unpublished and no longer lead to the record."""

    corrections: list[Correction]
    base: Record  # the version that they must follow
    is_merged: bool  # that is another than the one that their author had

    @property
    def must_be_withheld_again(self) -> bool:
        """Whether a merge has brought in what a withholding among them never searched."""
        return self.is_merged and any(correction.withheld for correction in self.corrections)


def find_loose(stored: StoredRecord) -> Loose | None:
    """Find the corrections that a merge or a `reset` has cut loose, and check the rest."""
    loose = _cut_loose(stored)
    if loose and loose.must_be_withheld_again:
        copies.take_the_branchs(stored)
    count = len(loose.corrections) if loose and loose.is_merged else 0
    copies.require_intact(stored, stored.corrections[: len(stored.corrections) - count])
    return loose


def _cut_loose(stored: StoredRecord) -> Loose | None:
    if not _has_every_correction(stored):
        return None
    final = sum(map(stored.is_final, stored.corrections))
    if not (unpublished := stored.corrections[final:]):
        return None
    on_branch = (
        stored.on_branch if stored.on_branch and stored.on_branch.version == final + 1 else None
    )
    numbers = enumerate(unpublished, final + 1)
    taken = next((one.replaces for number, one in numbers if one.replaces != number), 0)
    are_intact = all(copies.is_intact(stored, correction) for correction in unpublished)
    if on_branch and (taken or not are_intact or not _follows(stored, unpublished, on_branch)):
        return Loose(unpublished, on_branch, is_merged=True)
    if taken and (loose := stored.corrections[max(taken - 1, final) :])[0].kept:
        copies.require_intact(stored, loose[:1])
        return Loose(loose, stored.before(loose[0]), is_merged=True)
    last = unpublished[-1]
    if last.kept and not any(record.version == stored.version for record in stored.records):
        return Loose([last], stored.before(last), is_merged=False)
    return None


def _follows(stored: StoredRecord, corrections: list[Correction], record: Record) -> bool:
    """Whether some corrections start from a record. One that withholds has altered its copy."""
    if not corrections[0].kept or any(correction.withheld for correction in corrections):
        return True
    before = stored.before(corrections[0])
    return (before.page, before.files) == (record.page, record.files)


def _has_every_correction(stored: StoredRecord) -> bool:
    """Stop if a version has lost its correction. Where git has that, its own fault says more."""
    numbers = (one.replaces + 1 for one in stored.corrections if not one.is_early)
    recorded = (record.version for record in stored.records if not record.is_early)
    if max((*numbers, *recorded), default=0) <= stored.version:
        return True
    have = {name for one in stored.corrections for name in (one.id, *one.joins)}
    history = stored.published.history.corrections
    if any(slug in stored.files_by_slug and name not in have for slug, name in history):
        return False
    cause = "a correction is missing here, so the versions after it would change their numbers"
    fix = f"Restore it. Or if it was the last and nobody has seen it, run `reset {stored.slug}`."
    raise SeriesError(Fault(folder_of(stored.slug), cause, fix))
