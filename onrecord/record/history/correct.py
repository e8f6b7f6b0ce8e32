"""Adding a correction to a note's record, and to the records of the pages that quote it."""

import datetime
import re
from functools import partial

from onrecord.compose.model import quoted_notes
from onrecord.record.history import telling
from onrecord.record.history.notices import Finding
from onrecord.record.history.page_review import PageReview
from onrecord.record.history.stops import describe
from onrecord.record.model import ADDITION, PLACEHOLDER, Correction, Request
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest


def correct(own: PageReview, others: list[PageReview], request: Request) -> list[PageReview]:
    """Add a correction to each review that it concerns, and give those. The note's own is last."""
    if mistake := _mistake(own, own.untold, request):
        raise SeriesError(Fault(f"content/{request.slug}.md", *mistake))
    share = partial(_share_of, request.slug)
    touched = [review for review in others if any(map(share, review.untold))]
    if request.kind == "update" and not (touched or request.withhold or _has_news(own)):
        return []
    for review in (*touched, own) if request.kind == "edit" else ():
        _refuse_as_edit(review, [found for found in review.untold if review is own or share(found)])
    asked = request.slug, request.date, request.kind, request.reason, request.withhold
    earlier = [correction.id for correction in own.stored.corrections]
    correction = Correction(
        id=digest(asked, earlier, [finding.change for finding in own.untold])[:8],
        date=request.date,
        kind=request.kind,
        reason=request.reason,
        made=request.made or datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds"),
        withheld=request.withhold,
    )
    for review in touched:
        telling.tell(review, for_another_page(correction, request.slug), share)
    telling.tell(own, correction)
    return [*touched, own]


def for_another_page(correction: Correction, slug: str) -> Correction:
    """The copy of a note's correction for a page that quotes it, which is not itself retracted."""
    kind = "correction" if correction.kind == "retraction" else correction.kind
    reason = _from_afar(correction.reason, slug)
    return correction._replace(kind=kind, reason=reason, own=False, copy="", joins=())


def _has_news(review: PageReview) -> bool:
    """Whether an update would have anything to tell, or an addition to give its reason to."""
    waiting = review.loose.corrections if review.loose else [telling.open_correction(review.stored)]
    has_no_reason = any(one and one.kind == ADDITION for one in waiting)
    return bool(review.untold) or review.has_additions or has_no_reason


def _refuse_as_edit(review: PageReview, findings: list[Finding]) -> None:
    if changed := [finding for finding in findings if not finding.is_edit]:
        cause = "an edit cannot change a published value"
        fix = "Readers must see a changed value. Use --kind correction, update or clarification."
        detail = "\n".join(describe(finding.change) for finding in changed[:20])
        raise SeriesError(Fault(f"content/{review.slug}.md", cause, fix, detail))


def _share_of(slug: str, finding: Finding) -> Finding | None:
    """The part of a finding that a note's correction accounts for, if any."""
    return finding.as_from(slug) if slug in quoted_notes(finding.sources) else None


def _mistake(
    review: PageReview, findings: list[Finding], request: Request
) -> tuple[str, str] | None:
    """The cause and the fix, if this correction is not to be made."""
    waiting = telling.open_correction(review.stored)
    earlier = [
        one for one in review.stored.corrections if one is not waiting or one.kind != ADDITION
    ]
    date, later = request.date, "Give a later --date."
    kinds = {request.kind, *(correction.kind for correction in earlier)}
    if request.reason.lower().strip(" .…") in (PLACEHOLDER, "why"):
        return "the reason is still the placeholder", "Tell your readers, in your own words."
    if not review.current and "retraction" not in kinds:
        return "the note is no longer published", "Use --kind retraction."
    if date < min(record.date for record in (review.record, *review.stored.records)):
        return f"{date} is before the note was published", later
    latest = max(earlier, key=lambda correction: correction.date, default=None)
    if latest and date < latest.date:
        return f"{date} is before the {latest.kind} of {latest.date}, which it follows", later
    same = [one for one in earlier if (one.kind, one.reason) == (request.kind, request.reason)]
    if same and request.kind != "update" and not (findings or request.withhold):
        cause = f"this {request.kind} was recorded on {same[0].date}, and nothing has changed since"
        return cause, "There is nothing more to do but commit it."
    return None


def _from_afar(reason: str, slug: str) -> str:
    """The reason for another page, from which its links into the note must still lead there."""
    reason = re.sub(r"(?<!\w)@(tbl-\w+(?:-\w+)*)", r"[the table](#\1)", reason)
    reason = re.sub(r"(?<!\w)@(fig-\w+(?:-\w+)*)", r"[the figure](#\1)", reason)
    return reason.replace("](#", f"]({slug}.md#").replace("](plan.md", f"](/{slug}/plan/")
