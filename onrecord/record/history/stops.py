"""What the build says when the record stops it."""

from collections.abc import Callable, Collection

from onrecord.compose.model import ComposedNote, quoted_notes
from onrecord.record.history import marking
from onrecord.record.model import BLANK, PLACEHOLDER, Change, CheckedRecord, Pending, record_path
from onrecord.record.storage.commits import Committed
from onrecord.support.faults import Fault

MOST_LINES = 25


def describe(
    change: Change, old: str = "{}", new: str = "{}", escape: Callable[[str], str] = str
) -> str:
    """Tell a change on one line. `old` and `new` set off what went and what came."""

    def both(went: str | None, came: str | None) -> str:
        sides = ((form, text) for form, text in ((old, went), (new, came)) if text is not None)
        return " → ".join(form.format(escape(text or "(nothing)")) for form, text in sides)

    if not change.is_sentence:
        return both(change.old, change.new).join(map(escape, change.where.split(BLANK, 1)))
    heading = "Claim: " * (change.kind == "conclusion") + escape(
        change.where and f"{change.where}: "
    )
    if change.old is None or change.new is None:
        verb = "Removed" if change.new is None else "Added"
        return f"{verb}: {heading}{both(change.old, change.new)}"
    line = ""
    for same, went, came in marking.runs(change.old, change.new):
        line += escape(same)
        if (changed := went + came).strip():
            line += " " * changed[0].isspace() + both(went.strip(), came.strip())
            line += " " * changed[-1].isspace()
        else:
            line += came
    return "Moved: " * (change.old == change.new) + heading + line


def changed(
    current: ComposedNote, checked: CheckedRecord, program: str, stopped: Collection[str]
) -> Fault:
    """The fault for a page that needs a correction. `stopped` are all the pages with a fault."""
    note, pending = current.note, checked.pending
    lines = list(dict.fromkeys(describe(item.change) for item in pending))
    count = len(lines)
    if count > MOST_LINES:
        lines[MOST_LINES:] = [f"… and {count - MOST_LINES} more"]
    printed_at = dict(current.page.lines)
    places = (printed_at[item.change.name] for item in pending if item.change.name in printed_at)
    # One command corrects a note and the pages that quote it.
    causes = {_quoted_from(item, stopped) or note.slug for item in pending}
    slug = note.slug if note.slug in causes else min(causes)
    fix = f'Tell your readers:\n  {program} correct {slug} --reason "{PLACEHOLDER}"\n'
    if checked.has_only_new_data:
        fix += (
            "Only data files have changed. Add --kind update if the old numbers were right then.\n"
        )
    if all(item.is_edit for item in pending):
        fix += "Add --kind edit if nothing was wrong, and the note's history is notice enough.\n"
    cause = f"{count} published thing{' differs' if count == 1 else 's differ'} from the record"
    if checked.differs_from_branch:
        cause += " on the publishing branch"
    place = f"{note.source}:{next(places, note.body.line)}"
    return Fault(place, cause, fix + _unseen(note.slug, program), "\n".join(lines))


def _quoted_from(pending: Pending, stopped: Collection[str]) -> str | None:
    """The other note whose results changed, if that is why this page did."""
    quoted = sorted(quoted_notes(pending.sources))
    is_only_quoted = pending.is_by_itself and all("/" in source for source in pending.sources)
    return next(
        (slug for slug in quoted if slug in stopped),
        quoted[0] if quoted and is_only_quoted else None,
    )


def _unseen(slug: str, program: str) -> str:
    advice = "Or if nobody has seen this, go back to the published record, or to none:"
    return f"{advice}\n  {program} reset {slug}"


def vanished(slug: str, program: str, is_draft: bool) -> Fault:
    """The fault for a published note that is gone."""
    cause = f"the published note '{slug}' " + (
        "is a draft again" if is_draft else "has been deleted or renamed"
    )
    fix = (
        f"Restore it. If it was renamed, put `aliases: [{slug}]` in the new file. Or retract it:\n"
        f'  {program} correct {slug} --kind retraction --reason "why"\n'
    )
    return Fault(f"content/{slug}.md", cause, fix + _unseen(slug, program))


def missing(slug: str, commit: str, has_note: bool, program: str) -> Fault:
    """The fault for a record that git has and the disk lacks."""
    path = record_path(slug)
    fix = f"Restore it:\n  git checkout {commit[:12]} -- {path}"
    if not has_note:
        fix += f"\nThen retract the note, or put `aliases: [{slug}]` in it if it was renamed."
        fix += "\nOr if it was only tried on a branch, and readers never saw it:"
        fix += f"\n  {program} reset {slug} --unseen"
    return Fault(path, "the publishing branch has had this record, but it is missing", fix)


def lost(first: Committed) -> Fault:
    """The fault for a published correction that is gone or altered."""
    cause = f"the record has lost or altered its {first.title}"
    fix = "Only its reason may change. If you are behind the publishing branch, pull. Or else:\n"
    return Fault(first.path, cause, f"{fix}  git checkout {first.commit[:12]} -- {first.path}")
