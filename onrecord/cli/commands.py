"""The commands that work on a series' notes and records."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from onrecord.pipeline import CACHE, Built, Pipeline, Purpose
from onrecord.publish import hosts
from onrecord.publish.site import staging
from onrecord.read.model import SERIES
from onrecord.read.series import SERIES_SOURCE, find_note, read_series, require_series, script_slugs
from onrecord.record.model import Request, folder_of, record_path
from onrecord.record.series_check import SeriesCheck
from onrecord.record.storage import disk, published
from onrecord.support import git
from onrecord.support.faults import Fault, SeriesError, counted, nearest, stop_on_errors
from onrecord.support.files import sweep_partials
from onrecord.support.lock import exclusively

UNSTEADY = (
    "If neither the script nor its data has changed, the script may not be deterministic: keep the "
    "clock and the system's randomness out of it. Other package versions can also be the cause."
)
WITHHELD = (
    "It is in no page, download or record. git's history still has it, and so may your host's and "
    "your readers' copies."
)
MOST_LISTED = 40


def say(message: str) -> None:
    """Tell the author something that is not the command's result."""
    print(message, file=sys.stderr, flush=True)


@contextmanager
def pipeline(root: Path, program: str, purpose: Purpose, fresh: bool = False) -> Iterator[Pipeline]:
    """Give the pipeline for a command, and end its scripts when the command ends."""
    require_series(root)
    steps = Pipeline(root, program, say, purpose, fresh)
    try:
        yield steps
    finally:
        steps.runner.close()


def _pass_or_stop(faults: list[Fault]) -> None:
    stop_on_errors(faults)
    for warning in faults:
        say(f"{warning}\n")


def _publish(steps: Pipeline, built: Built) -> None:
    composed, outputs, records = built.composed, built.site.outputs, built.records
    written = [] if steps.purpose == "locked" else list(records.writes)
    with staging(steps.root, steps.cache) as area:
        area.stage(outputs)
        disk.write(steps.root, records.all_writes(written))
        changed = area.commit(outputs)
    _pass_or_stop(hosts.warnings(area.sizes))
    for folder in ("content", "site", *map(folder_of, written)):
        sweep_partials(steps.root / folder)
    steps.cache.sweep({*composed.pages, *records.checked})
    if written:
        listed = ", ".join(map(record_path, written))
        names = listed if len(written) < 4 else counted(len(written), "record")
        say(f"Updated {names}: commit content/.")
    drafts = len(composed.pages) - len(composed.published)
    left_out = f"; {counted(drafts, 'draft')} left out" if drafts else ""
    print(
        f"Built site/ with {counted(len(composed.published) - 1, 'note')} "
        f"({counted(changed, 'file')} changed{left_out})."
    )


def build(root: Path, program: str, fresh: bool, url: str | None, is_locked: bool) -> None:
    """Write the site, and unless it is locked, the records."""
    purpose: Purpose = "locked" if is_locked else "build"
    with pipeline(root, program, purpose, fresh) as steps, exclusively(root / CACHE, say):
        built = steps.build(url)
        behind = _outdated_record_faults(built.records, program) if is_locked else []
        _pass_or_stop(built.faults + built.records.pending + behind)
        _publish(steps, built)


def correct(root: Path, program: str, request: Request, url: str | None = None) -> None:
    """Record a correction, and build."""
    with pipeline(root, program, "build") as steps, exclusively(root / CACHE, say):
        built = steps.build(url, request)
        records = built.records
        # Other notes may need corrections of their own, and each must be able to go first.
        waiting = records.pending + records.vanished
        _pass_or_stop([fault for fault in built.faults if fault not in waiting])
        withheld = _search_for_withheld(built) if request.withhold else ""
        names = ", ".join(f"{folder_of(slug)}/" for slug in records.corrected)
        recorded = f"Recorded the {request.kind} of {request.date} in {names}."
        if not records.corrected:
            recorded = "Nothing has changed, so no update was recorded."
        if waiting:
            disk.write(root, records.all_writes(records.corrected))
            is_still_there = ", and so still has the withheld text" * request.withhold
            say(f"{recorded}{withheld} The site is not built yet{is_still_there}:\n")
            raise SeriesError(*waiting)
        _publish(steps, built)
        print(recorded + (withheld and f"{withheld}{WITHHELD}"))


def _search_for_withheld(built: Built) -> str:
    """Stop if withheld text would still be published. Or else say what was taken out."""
    from onrecord.publish import leaks

    withholding = built.records.withholding
    assert withholding
    faults, doubts = leaks.search(withholding, built.site)
    stop_on_errors(faults)
    lines = []
    for heading, items in (
        ("Withheld:", [f"“{text}”" for text in withholding.secret.texts]),
        ("Taken out:", withholding.removed),
        ("Look at these yourself:", doubts),
    ):
        more = [f"… and {len(items) - MOST_LISTED} more"] * (len(items) > MOST_LISTED)
        lines += ["\n  ".join([heading, *items[:MOST_LISTED], *more])] * bool(items)
    return "\n".join(["", *lines, ""])


def reset(root: Path, slug: str, is_unseen: bool) -> None:
    """Put a note's record back as it was published, or declare that it never was."""
    from onrecord.record.history.reset import declare_unseen, reset

    with pipeline(root, "", "diff") as steps, exclusively(root / CACHE, say):
        series, _ = read_series(root, steps.cache)
        on_branch = published.find(git.find(root)[0], series.settings.branch, steps.cache)
        if is_unseen:
            disk.write(root, writes := declare_unseen(series, slug, on_branch))
            return print(f"Wrote {', '.join(writes)}: commit content/.")
        writes, was_published = reset(series, slug, on_branch)
        disk.write(root, writes)
    state = "as it was published" if was_published else "gone, since it was never published"
    print(f"{record_path(slug)} is {state}.")


def pin(root: Path, slug: str) -> None:
    """Write a note's own requirements.txt."""
    from onrecord.record.history import origins

    with pipeline(root, "", "diff") as steps:
        note = find_note(*read_series(root, steps.cache), slug)
    origins.pin(root, note)
    print(f"Wrote {note.requirements}. Build again, and commit it.")


def diff(root: Path, program: str, commit: str | None, as_markdown: bool) -> None:
    """Print what readers would see change."""
    from onrecord.record import differences

    with pipeline(root, program, "diff") as steps:
        composed, records, _, _ = steps.build()
    since, repository = records.published, records.repository
    if commit:
        if not repository or commit.startswith("-") or not repository.has_commit(commit):
            raise SeriesError(
                Fault(commit, "git has no such commit", "Give a branch, a tag or a commit's id.")
            )
        since = published.at(repository, commit)
    for fault in composed.faults:
        say(f"{fault}\n")
    print(differences.describe(records, since, as_markdown))


def _outdated_record_faults(records: SeriesCheck, program: str) -> list[Fault]:
    """A fault for each record that a build would have to write."""
    faults = []
    for slug, (note, page, _) in records.notes.items():
        paths = (records.series.root / record_path(name) for name in (slug, *note.aliases))
        exists, checked = any(path.exists() for path in paths), records.checked.get(slug)
        is_behind = checked and checked.is_behind and not checked.pending
        if is_behind or (not exists and (slug != SERIES or page.shown)):
            cause = "the record is behind the note" if exists else "the note has no record"
            fix = f"Run `{program}` and commit the record."
            faults.append(Fault(record_path(slug), cause, fix))
    return faults


def check(root: Path, program: str) -> None:
    """Run every script afresh, and fail unless the records hold."""
    with pipeline(root, program, "check", fresh=True) as steps:
        composed, records, _, faults = steps.build()
    faults += [fault._replace(fix=f"{UNSTEADY}\n{fault.fix}") for fault in records.pending]
    faults += _outdated_record_faults(records, program)
    try:
        _pass_or_stop(faults)
    except SeriesError as error:
        raise SeriesError(
            *error.faults, verdict="The published numbers were not reproduced."
        ) from None
    frozen = [
        slug for slug, run in composed.runs.items() if run.frozen and slug not in steps.runner.ran
    ]
    if frozen:
        print(f"Not run again, because their results are frozen: {', '.join(frozen)}.")
    print(
        f"Every published number came out the same, in {counted(len(composed.pages) - 1, 'note')}."
    )


def run(root: Path, program: str, slug: str, as_json: bool) -> None:
    """Run one script, and print its results."""
    from onrecord.results import display, model

    with pipeline(root, program, "check", fresh=True) as steps:
        series, faults = read_series(root, steps.cache)
        if slug in series.unreadable:
            raise SeriesError(*faults)
        note = series.notes.get(slug) or series.page._replace(slug=slug, source=SERIES_SOURCE)
        if not (root / note.script).is_file():
            known = sorted(script_slugs(root))
            raise SeriesError(Fault(note.script, "there is no such script", nearest(slug, known)))
        # This is for trying a script, on any data: nothing is held to a pin or a frozen result.
        remote = tuple(file for file in note.data if file.url and not (root / file.path).exists())
        (finished,) = steps.runner.run(
            [note._replace(data=remote, freeze=False, outputs=())], False
        )
    if finished.run is None:
        raise SeriesError(*finished.faults)
    sys.stderr.write(finished.output)
    results = model.decode(finished.run.results)
    del results[model.SCRIPT]
    if as_json:
        print(
            json.dumps(
                {name: display.as_json(result) for name, result in results.items()}, indent=1
            )
        )
    else:
        print("\n".join(display.as_text(name, result) for name, result in results.items()))
