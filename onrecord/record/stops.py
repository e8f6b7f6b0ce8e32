"""What the build says when the record stops it."""

from collections.abc import Collection
from typing import NamedTuple

from onrecord.compose.model import BRANCH, CLAIM, Page
from onrecord.read.model import Note
from onrecord.record.model import Change, Correction, Difference, record_path
from onrecord.support.faults import Fault

MOST_LINES = 40


def quoted_slug(key: str, slugs: Collection[str]) -> str | None:
    """The note whose result a key names, if it is another note's."""
    return next((slug for slug in slugs if f'notes["{slug}"]' in key), None)


def describe(change: Change) -> str:
    if change.format == CLAIM:
        return f'"{change.old or change.new}" ({change.key})'
    if change.old is None or change.new is None:
        return f"{change.key} = {change.old or change.new}"
    old, new = (
        f'"{each}"' if change.format == BRANCH else each for each in (change.old, change.new)
    )
    return f"{change.key}: {old} → {new}" + (f"    in: {change.where}" if change.where else "")


class Stops(NamedTuple):
    program: str  # how the author calls onrecord
    committed: Collection[str]  # the slugs whose records git has

    def _way_back(self, slug: str) -> str:
        path = record_path(slug)
        if slug in self.committed:
            return (
                "If no reader has seen what the record says, go back to the committed one:\n"
                f"  git checkout HEAD -- {path}"
            )
        return (
            "If no reader has seen this page, delete its record, which was never committed:\n"
            f"  rm {path}"
        )

    def difference(self, note: Note, page: Page, difference: Difference, correct: str) -> Fault:
        lines = [f"changed  {describe(each)}" for each in difference.changed]
        lines += [f"gone     {describe(each)}" for each in difference.gone]
        lines += [f"new      {describe(each)}" for each in difference.came]
        if len(lines) > MOST_LINES:
            lines[MOST_LINES:] = [f"… and {len(lines) - MOST_LINES} more"]
        keys = {each.key for each in (*difference.changed, *difference.came)}
        line = min((each.line for each in page.shown if each.key in keys), default=note.body.line)
        fix = "Tell your readers:\n"
        fix += f'  {self.program} correct {correct} --reason "what changed and why"\n'
        if not difference.changed:
            fix += (
                "Add --kind edit if nothing was wrong, and the note's history is notice enough.\n"
            )
        count = len(difference.stops)
        cause = f"{count} published value{' differs' if count == 1 else 's differ'} from the record"
        return Fault(
            f"{note.source}:{line}", cause, fix + self._way_back(note.slug), "\n".join(lines)
        )

    def vanished(self, slug: str, draft: bool) -> Fault:
        cause = f"the published note '{slug}' " + (
            "is a draft again" if draft else "has been deleted or renamed"
        )
        fix = (
            f"Restore it. If it was renamed, put `aliases: [{slug}]` in the new file. "
            "Or retract it:\n"
            f'  {self.program} correct {slug} --kind retraction --reason "why"\n'
        )
        return Fault(
            f"content/{slug}.md",
            cause,
            fix + ("" if slug in self.committed else self._way_back(slug)),
        )

    def missing(self, slug: str, commit: str, has_note: bool) -> Fault:
        path = record_path(slug)
        fix = f"Restore it:\n  git checkout {commit[:12]} -- {path}"
        if not has_note:
            fix += f"\nThen retract the note, or put `aliases: [{slug}]` in it if it was renamed."
        return Fault(path, "git has this record, but it is missing", fix)

    def lost(self, slug: str, commit: str, correction: Correction) -> Fault:
        path = record_path(slug)
        cause = f"the record has lost or altered its {correction.kind} of {correction.date}"
        fix = (
            f"Only its reason may change. Copy back the lines with id {correction.id} from:\n"
            f"  git show {commit[:12]}:./{path}"
        )
        return Fault(path, cause, f"{fix}\n{self._way_back(slug)}")
