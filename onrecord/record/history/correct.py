"""Adding a correction to a note's record, and to the records of the pages that quote it."""

import datetime
import re

from onrecord.compose.model import quoted_notes
from onrecord.record.history import withholding
from onrecord.record.history.notices import Finding
from onrecord.record.history.page_review import PageReview
from onrecord.record.history.stops import describe
from onrecord.record.model import PLACEHOLDER, Correction, Request, version_name
from onrecord.record.storage import file_format
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest


def correct(own: PageReview, quoting: list[PageReview], request: Request) -> list[PageReview]:
    """Add a correction to each review that it concerns, and give those. The note's own is last."""
    findings, before = own.uncorrected_changes()
    if mistake := _mistake(own, findings, request):
        raise SeriesError(Fault(f"content/{request.slug}.md", *mistake))
    touched = []
    for review in quoting:
        theirs = review.uncorrected_changes()[0]
        if quoted := [
            found.as_from(request.slug) for found in theirs if _is_from(found, request.slug)
        ]:
            touched.append((review, quoted))
    has_news = any(found.added for found in own.comparisons if found.old is before)
    if request.kind == "update" and not (findings or has_news or touched):
        return []
    asked = request.slug, request.date, request.kind, request.reason, request.withhold
    correction = Correction(
        id=digest(asked, len(own.stored.corrections))[:8],
        date=request.date,
        kind=request.kind,
        reason=request.reason,
        made=request.made or datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds"),
        withheld=request.withhold,
    )
    elsewhere = correction._replace(
        # A page that quotes a retracted note is corrected, not retracted.
        kind="correction" if request.kind == "retraction" else request.kind,
        reason=_from_afar(request.reason, request.slug),
        own=False,
    )
    for review, quoted in touched:
        _add(review, quoted, elsewhere)
    _add(own, findings, correction)
    return [*(review for review, _ in touched), own]


def _add(review: PageReview, findings: list[Finding], correction: Correction) -> None:
    """Give a page its copy of a correction, with the version that this replaces."""
    if correction.kind == "edit" and (changed := [each for each in findings if not each.is_edit]):
        cause = "an edit cannot change a published value"
        fix = "Readers must see a changed value. Use --kind correction, update or clarification."
        detail = "\n".join(describe(each.change) for each in changed[:20])
        raise SeriesError(Fault(f"content/{review.slug}.md", cause, fix, detail))
    stored, before = review.stored, review.uncorrected_changes()[1]
    changes = tuple(dict.fromkeys(each.change for each in findings))
    correction = correction._replace(
        title=review.record.title,
        replaces=len(stored.corrections) + 1,
        kept=bool(before and before.page and before.is_copy),
        changes=() if correction.withheld else changes,
    )
    stored.rewrite(len(stored.corrections), correction)
    if before and correction.kept:
        stored.unwritten[version_name(correction)] = file_format.dump_record(before)
    if correction.withheld:
        withholding.withhold(review, findings)


def _is_from(finding: Finding, slug: str) -> bool:
    return slug in quoted_notes(finding.sources)


def _mistake(
    review: PageReview, findings: list[Finding], request: Request
) -> tuple[str, str] | None:
    """The cause and the fix, if this correction is not to be made."""
    earlier, date, later = review.stored.corrections, request.date, "Give a later --date."
    kinds = {request.kind, *(each.kind for each in earlier)}
    if request.reason.lower().strip(" .…") in (PLACEHOLDER, "why"):
        return "the reason is still the placeholder", "Tell your readers, in your own words."
    if not review.current and "retraction" not in kinds:
        return "the note is no longer published", "Use --kind retraction."
    if date < min(each.date for each in (review.record, *review.stored.records)):
        return f"{date} is before the note was published", later
    latest = max(earlier, key=lambda each: each.date, default=None)
    if latest and date < latest.date:
        return f"{date} is before the {latest.kind} of {latest.date}, which it follows", later
    same = [each for each in earlier if (each.kind, each.reason) == (request.kind, request.reason)]
    if same and request.kind != "update" and not findings:
        cause = f"this {request.kind} was recorded on {same[0].date}, and nothing has changed since"
        return cause, "There is nothing more to do but commit it."
    return None


def _from_afar(reason: str, slug: str) -> str:
    """The reason for another page, from which its links into the note must still lead there."""
    reason = re.sub(r"(?<!\w)@(tbl-\w+(?:-\w+)*)", r"[the table](#\1)", reason)
    reason = re.sub(r"(?<!\w)@(fig-\w+(?:-\w+)*)", r"[the figure](#\1)", reason)
    return reason.replace("](#", f"]({slug}.md#").replace("](plan.md", f"](/{slug}/plan/")
