"""Making a page's next version: for a correction, for additions, or again after a merge."""

import datetime
from collections.abc import Callable

from onrecord.record.history import additions, joining
from onrecord.record.history.notices import Finding
from onrecord.record.history.page_review import PageReview
from onrecord.record.history.present import Comparison
from onrecord.record.history.told import Told
from onrecord.record.model import ADDITION, Change, Correction, folder_of
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest


def catch_up(review: PageReview) -> None:
    """Make the version that needs no reason from its author, if one is due."""
    stored, loose = review.stored, review.loose
    if loose and loose.must_be_withheld_again:
        cause = "a merge has brought in a version that was not searched for the withheld text"
        fix = f"Run `correct {review.slug} --withhold` again, with the same reason and texts."
        raise SeriesError(Fault(folder_of(review.slug), cause, fix))
    if review.untold:
        return
    if loose:
        comparison = review.comparisons[0]
        _make(review, loose.corrections, None, comparison, comparison.findings)
    elif review.has_additions and (stored.on_branch or not stored.published.repository):
        _add_quietly(review)


def _add_quietly(review: PageReview) -> None:
    stored, today = review.stored, datetime.date.today().isoformat()
    if not stored.published.repository and not stored.corrections and review.record.date >= today:
        return  # the first version is today's
    addition = Correction("", max(today, review.record.date), ADDITION, "")
    if last := open_correction(stored):
        before = stored.before(last)
        # Its other lines stay, and a withheld text would make all around it look new.
        comparison = review.comparisons[0] if last.withheld else review.against(before)
        told = tuple(line for line in last.changes if last.withheld or not line.is_addition)
        came = [
            found for found in comparison.findings if found.change.old is None and found.change.new
        ]
        _make(review, [last], addition, comparison._replace(old=before), came, told)
    else:
        _make(review, [], addition, _as_readers_have_it(review), [])


def open_correction(stored: StoredRecord) -> Correction | None:
    """The last correction, if more may yet join it. Without git, that is so on its own day."""
    last = stored.corrections[-1] if stored.corrections else None
    if not last or not last.kept or stored.is_final(last):
        return None
    is_today = last.date == datetime.date.today().isoformat()
    return last if stored.published.repository or is_today else None


def tell(
    review: PageReview,
    correction: Correction,
    share: Callable[[Finding], Finding | None] | None = None,
) -> None:
    """Make the version for an author's correction.

    On a page that only quotes the note, `share` gives the part of each finding that it explains.
    """
    stored, untold = review.stored, review.untold
    replaced, comparison = list[Correction](), _as_readers_have_it(review)
    if review.loose:
        replaced = review.loose.corrections
    elif (last := open_correction(stored)) and last.kind == ADDITION:
        whole = review.against(stored.before(last), is_to_be_told=True)
        if _facts(untold) <= _facts(whole.findings):  # or else what was added has itself changed
            replaced, comparison = [last], whole
    findings = (comparison.findings or untold) if comparison and (untold or replaced) else []
    review.untold = []
    if share:
        review.untold = [found for found in untold if share(found) != found]
        if review.untold:
            reasons = Told(replaced)
            parts = (
                found if reasons.gives_a_reason_for(found) else share(found) for found in findings
            )
            findings = list(filter(None, parts))
    _make(review, replaced, correction, comparison, findings)


def _as_readers_have_it(review: PageReview) -> Comparison | None:
    """The page against the version that the next will replace. The branch's copy comes first."""
    on_branch, first = review.stored.on_branch, next(iter(review.comparisons), None)
    if first and not review.loose and on_branch and on_branch is not first.old:
        is_latest = on_branch.version >= review.stored.version
        return review.against(on_branch, is_to_be_told=True) if is_latest else first
    return first


def _facts(findings: list[Finding]) -> set[tuple[str | None, ...]]:
    return {fact[1:] for finding in findings for fact in finding.change.all_facts}


def _lines(findings: list[Finding]) -> tuple[Change, ...]:
    return tuple(finding.change for finding in findings)


def _make(
    review: PageReview,
    replaced: list[Correction],
    new: Correction | None,
    comparison: Comparison | None,
    findings: list[Finding],
    told: tuple[Change, ...] = (),
) -> None:
    """Store one correction in place of the `replaced`, with the version that it follows."""
    stored, before = review.stored, comparison.old if comparison else None
    stored.remove(replaced)
    added = comparison.additions if comparison else []
    correction = joining.joined([*replaced, *([new] if new else [])], stored.corrections)
    correction = correction._replace(
        title=review.record.title,
        replaces=stored.version,
        copy="",
        kept=bool(before and before.page and before.is_copy),
        changes=tuple(dict.fromkeys([*told, *_lines(findings), *added])),
    )
    if correction.kind == ADDITION:
        correction = correction._replace(reason=additions.reason_for(added), made=correction.date)
    correction = _with_id(correction, replaced, new)
    review.mark_as_told(findings, correction)
    if correction.kind == ADDITION and not correction.changes:  # so there is no version to make
        stored.unseen += [name for name in correction.joins if _is_committed(stored, name)]
        return
    stored.rewrite(len(stored.corrections), correction)
    if before and correction.kept:
        stored.keep_copy(correction, before)


def _with_id(
    correction: Correction, replaced: list[Correction], new: Correction | None
) -> Correction:
    """A correction's file never changes, so one that says anything else has another id."""
    bare = correction._replace(id="", joins=())
    if len(replaced) == 1 and not new and bare == replaced[0]._replace(id="", copy="", joins=()):
        return replaced[0]
    identifier = new.id if new and new.id else digest(correction)[:8]
    joins = tuple(name for name in correction.joins if name != identifier)
    return correction._replace(id=identifier, joins=joins)


def _is_committed(stored: StoredRecord, identifier: str) -> bool:
    repository, name = stored.published.repository, f"{identifier}.correction.yaml"
    paths = (f":(literal){folder_of(slug)}/{name}" for slug in stored.files_by_slug)
    return bool(
        repository and repository.ask("rev-list", "-1", "--full-history", "HEAD", "--", *paths)
    )
