"""What the build says when the record stops it."""

from collections.abc import Collection

from onrecord.compose.model import ComposedNote, quoted_notes
from onrecord.record.model import BLANK, PLACEHOLDER, Change, CheckedRecord, Pending, record_path
from onrecord.record.storage.published import Committed
from onrecord.support.faults import Fault

MOST_LINES = 25


def describe(change: Change, old: str = "{}", new: str = "{}") -> str:
    """A change on one line. `old` and `new` set off its two texts."""
    texts = [
        form.format(each if each else "(nothing)")
        for form, each in ((old, change.old), (new, change.new))
        if each is not None
    ]
    if change.kind in ("claim", "words"):
        texts = [f'"{each}"' for each in texts]
    line = (change.where or BLANK).replace(BLANK, " → ".join(texts), 1)
    if change.kind in ("table", "figure", "plan"):
        return line
    if change.new is None:
        return f"{'Claim withdrawn' if change.kind == 'claim' else 'Removed'}: {line}"
    return f"Claim: {line}" if change.kind == "claim" else line


def changed(
    current: ComposedNote, checked: CheckedRecord, program: str, stopped: Collection[str]
) -> Fault:
    """For a page that needs a correction. `stopped` are the slugs of all such pages."""
    note, pending = current.note, checked.pending
    lines = list(dict.fromkeys(describe(each.change) for each in pending))
    count = len(lines)
    if count > MOST_LINES:
        lines[MOST_LINES:] = [f"… and {count - MOST_LINES} more"]
    printed_at = dict(current.page.lines)
    places = (printed_at[each.change.name] for each in pending if each.change.name in printed_at)
    # One command corrects a note and the pages that quote it.
    causes = {_quoted_from(each, stopped) or note.slug for each in pending}
    slug = note.slug if note.slug in causes else min(causes)
    fix = f'Tell your readers:\n  {program} correct {slug} --reason "{PLACEHOLDER}"\n'
    if all(each.is_edit for each in pending):
        fix += "Add --kind edit if nothing was wrong, and the note's history is notice enough.\n"
    cause = f"{count} published thing{' differs' if count == 1 else 's differ'} from the record"
    if checked.differs_from_branch:
        cause += " on the publishing branch"
    place = f"{note.source}:{next(places, note.body.line)}"
    return Fault(place, cause, fix + _unseen(note.slug, program), "\n".join(lines))


def _quoted_from(pending: Pending, slugs: Collection[str]) -> str | None:
    """The first of these notes from whose results a change comes."""
    quoted = quoted_notes(pending.sources.split())
    return next((slug for slug in slugs if slug in quoted), None)


def _unseen(slug: str, program: str) -> str:
    advice = "Or if nobody has seen this, go back to the published record, or to none:"
    return f"{advice}\n  {program} reset {slug}"


def vanished(slug: str, program: str, is_draft: bool) -> Fault:
    """For a published note that is gone."""
    cause = f"the published note '{slug}' " + (
        "is a draft again" if is_draft else "has been deleted or renamed"
    )
    fix = (
        f"Restore it. If it was renamed, put `aliases: [{slug}]` in the new file. Or retract it:\n"
        f'  {program} correct {slug} --kind retraction --reason "why"\n'
    )
    return Fault(f"content/{slug}.md", cause, fix + _unseen(slug, program))


def missing(slug: str, commit: str, has_note: bool) -> Fault:
    """For a record that git has and the disk lacks."""
    path = record_path(slug)
    fix = f"Restore it:\n  git checkout {commit[:12]} -- {path}"
    if not has_note:
        fix += f"\nThen retract the note, or put `aliases: [{slug}]` in it if it was renamed."
    return Fault(path, "the publishing branch has had this record, but it is missing", fix)


def lost(first: Committed) -> Fault:
    """For a published correction that is gone or altered."""
    cause = f"the record has lost or altered its {first.title}"
    fix = "Only its reason may change. If you are behind the publishing branch, pull. Or else:\n"
    return Fault(first.path, cause, f"{fix}  git checkout {first.commit[:12]} -- {first.path}")
