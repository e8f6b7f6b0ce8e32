"""`correct --withhold`: one correction, on every page whose history holds the secret."""

from typing import NamedTuple

from onrecord.record.history import correct, telling
from onrecord.record.history.page_review import PageReview
from onrecord.record.history.withholding import departed
from onrecord.record.history.withholding.redaction import Redaction
from onrecord.record.history.withholding.secret import Secret, all_words
from onrecord.record.model import Request
from onrecord.support.faults import Fault, SeriesError


class Withholding(NamedTuple):
    """What one command has withheld."""

    secret: Secret
    removed: list[str]  # a line for each thing that was taken out of a version
    still_shown: dict[str, str]  # slug -> a text of the secret that its present page has


def withhold(
    own: PageReview, others: list[PageReview], request: Request
) -> tuple[list[PageReview], Withholding]:
    """Make the correction and redact the records. Gives the reviews that changed, its own last."""
    secret, slug = departed.find(own, request.texts), request.slug
    if found := secret.in_any_case.search(request.reason):
        cause = f"the reason holds “{found[0]}”, which is to be withheld"
        raise SeriesError(Fault(f"content/{slug}.md", cause, "Give a reason without it."))
    touched = correct.correct(own, others, request)
    made = own.stored.corrections[-1]._replace(kind=request.kind, reason=request.reason)
    for review in others:
        was_withheld = review.loose and any(one.withheld for one in review.loose.corrections)
        if review not in touched and (was_withheld or _holds(review, secret, slug)):
            if not review.untold:
                telling.tell(review, correct.for_another_page(made, slug))
            touched.insert(0, review)
    removed, still_shown = [], {}
    for review in touched:
        if review.untold:
            cause = "this page holds the withheld text, and has other changes of its own"
            fix = f"Run `correct {review.slug}` for those first. That will publish nothing yet."
            raise SeriesError(Fault(f"content/{review.slug}.md", cause, fix))
        removed += _redact(review, Redaction(review.stored, secret, slug))
    for review in (own, *others):
        if found := secret.exactly.search(
            all_words(review.present.document, review.present.text_of)
        ):
            still_shown[review.slug] = found[0]
    return touched, Withholding(secret, removed, still_shown)


def _holds(review: PageReview, secret: Secret, source: str) -> bool:
    """Whether a page's history or its record holds the secret."""
    stored = review.stored
    redaction = Redaction(stored, secret, source)
    versions = [stored.before(correction) for correction in stored.corrections if correction.kept]
    return any(redaction.correction(one) != one for one in stored.corrections) or any(
        redaction.record(record) != record for record in (*versions, *stored.records)
    )


def _redact(review: PageReview, redaction: Redaction) -> list[str]:
    """Redact all of a page's history, and list what went from each version."""
    stored, lines = review.stored, []
    review.record = review.record._replace(title=redaction.words(review.record.title))
    review.drops_mark = redaction.is_in_mark
    for position, correction in enumerate(list(stored.corrections)):
        if correction.kept:
            before = stored.before(correction)
            if (redacted := redaction.record(before)) != before:
                stored.keep_copy(correction, redacted)
        lines += [f"{review.slug}, version {position + 1}: {what}" for what in redaction.removed]
        redaction.removed.clear()
        correction = stored.corrections[position]
        if (told := redaction.correction(correction)) != correction:
            stored.rewrite(position, told)
        if position < len(stored.corrections) - 1:  # the last is this command's own
            lines += [
                f"{review.slug}, version {position + 2}: {what}" for what in redaction.removed
            ]
        redaction.removed.clear()
    return list(dict.fromkeys(lines))
