"""What a reader would see change between a record and a page. docs/corrections.md has the rules."""

from collections.abc import Callable

from onrecord.document.html import reader
from onrecord.record.model import BLANK, Change, Record
from onrecord.record.verdict import figures, prose, tables
from onrecord.record.verdict.findings import TYPED, Comparison, Finding
from onrecord.record.verdict.view import View
from onrecord.results.plot import Plot


def compare(old: Record, new: Record, view: View, plots: Callable[[str], Plot]) -> Comparison:
    """Find all that differs between a record and the `view` of a new page."""
    result, before = Comparison(), View(reader.read(old.page))
    prose.compare(before, view, (old.silent, new.silent), result)
    tables.compare(before.tables, view.tables, result)
    figures.compare(before.figures, view.figures, plots, result)
    if old.date != new.date:
        change = Change("date", f"The note's date: {BLANK}", old.date, new.date, "date")
        result.findings.append(Finding(change, TYPED, is_edit=True))
    if old.plan and not new.plan:
        change = Change("plan", "The plan was removed", name="plan")
        result.findings.append(Finding(change, TYPED, is_edit=True))
    if new.plan and not old.plan:
        result.added += 1
    return result
