"""Comparing two pages' sentences: their values, their claims and their branches."""

from collections.abc import Collection

from onrecord.record.verdict.branches import Branches
from onrecord.record.verdict.findings import Comparison
from onrecord.record.verdict.tally import Tally
from onrecord.record.verdict.values import Values
from onrecord.record.verdict.view import View


def compare(
    old: View, new: View, silent: tuple[Collection[str], Collection[str]], result: Comparison
) -> None:
    """`silent` are each page's conditions that held and gave no words."""
    tally = Tally(old, new, result)
    values = Values(tally)
    unmatched = values.match()
    Branches(tally, *silent).compare()
    # Only now is it known whether anything came in their place.
    values.report_gone(unmatched)
    result.added += len(tally.spare_values) + len(tally.spare_regions)
