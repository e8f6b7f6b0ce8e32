"""Adding a correction to a note's record, and to the records of the pages that quote it."""

import datetime
import re

from onrecord.record import store, withholding
from onrecord.record.findings import Finding
from onrecord.record.model import PLACEHOLDER, Correction, Request, correction_name, version_name
from onrecord.record.review import Review
from onrecord.record.stops import describe
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest


def correct(own: Review, quoting: list[Review], request: Request) -> list[Review]:
    """Add it to each review that it concerns, and give those. The note's own is last."""
    findings, before = own.untold()
    _refuse_mistakes(own, findings, request)
    has_news = any(result.added for old, result in own.comparisons if old is before)
    touched = [
        (review, found)
        for review in quoting
        if (found := [each for each in review.untold()[0] if _is_from(each, request.slug)])
    ]
    if request.kind == "update" and not (findings or has_news or touched):
        return []
    identifier = digest(request[:5], len(own.corrections))[:8]
    made = request.made or datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
    for review, found in (*touched, (own, findings)):
        if request.kind == "edit" and (changed := [each for each in found if not each.is_edit]):
            fix = (
                "Readers must see a changed value. Use --kind correction, update or clarification."
            )
            detail = "\n".join(describe(each.change) for each in changed[:20])
            raise SeriesError(
                Fault(
                    f"content/{review.slug}.md",
                    "an edit cannot change a published value",
                    fix,
                    detail,
                )
            )
        before = review.untold()[1]
        correction = Correction(
            id=identifier,
            date=request.date,
            # A page that quotes a retracted note is corrected, not retracted.
            kind="correction"
            if request.kind == "retraction" and review is not own
            else request.kind,
            reason=request.reason if review is own else _from_afar(request.reason, request.slug),
            title=review.record.title,
            replaces=len(review.corrections) + 1,
            made=made,
            own=review is own,
            kept=bool(before and before.page),
            withheld=request.withhold,
            changes=() if request.withhold else tuple(dict.fromkeys(each.change for each in found)),
        )
        review.corrections.append(correction)
        review.extra[correction_name(correction)] = store.dump_correction(correction)
        if before and correction.kept:
            review.extra[version_name(correction)] = store.dump_record(before)
        if request.withhold:
            withholding.withhold(review, found)
    return [*(review for review, _ in touched), own]


def _is_from(finding: Finding, slug: str) -> bool:
    return any(each.startswith(f"{slug}/") for each in finding.sources.split())


def _refuse_mistakes(review: Review, findings: list[Finding], request: Request) -> None:
    def refuse(cause: str, fix: str) -> None:
        raise SeriesError(Fault(f"content/{request.slug}.md", cause, fix))

    latest = max(review.corrections, key=lambda each: each.date, default=None)
    if request.reason.lower().strip(" .…") in (PLACEHOLDER, "why"):
        refuse("the reason is still the placeholder", "Tell your readers, in your own words.")
    if (
        review.page is None
        and request.kind != "retraction"
        and not any(each.kind == "retraction" for each in review.corrections)
    ):
        refuse("the note is no longer published", "Use --kind retraction.")
    if request.date < min(each.date for each in (review.record, *review.records)):
        refuse(f"{request.date} is before the note was published", "Give a later --date.")
    if latest and request.date < latest.date:
        refuse(
            f"{request.date} is before the {latest.kind} of {latest.date}, which it follows",
            "Give a later --date.",
        )
    repeats = (each for each in review.corrections if (each.kind, each.reason) == request[2:4])
    if request.kind != "update" and not findings and (same := next(repeats, None)):
        refuse(
            f"this {same.kind} was recorded on {same.date}, and nothing has changed since",
            "There is nothing more to do but commit it.",
        )


def _from_afar(reason: str, slug: str) -> str:
    """The reason for another page, from which its links into the note must still lead there."""
    reason = re.sub(r"(?<!\w)@(tbl-\w+(?:-\w+)*)", r"[the table](#\1)", reason)
    reason = re.sub(r"(?<!\w)@(fig-\w+(?:-\w+)*)", r"[the figure](#\1)", reason)
    return reason.replace("](#", f"]({slug}.md#").replace("](plan.md", f"](/{slug}/plan/")
