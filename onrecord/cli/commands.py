"""The commands that work on a series: build, correct, check and run."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from onrecord.pipeline import CACHE, Built, Pipeline, Purpose
from onrecord.publish.site import staging
from onrecord.read.series import SERIES_SOURCE, read_series, require_series
from onrecord.record.files import write_records
from onrecord.record.model import Request, record_path
from onrecord.support.faults import Fault, SeriesError, nearest, stop_on_errors
from onrecord.support.files import sweep_partials
from onrecord.support.lock import exclusively

UNSTEADY = (
    "If neither the script nor its data has changed, the script may not be deterministic: seed its "
    "random numbers and keep the clock out of it. Other package versions can also be the cause."
)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@contextmanager
def pipeline(root: Path, program: str, purpose: Purpose, fresh: bool = False) -> Iterator[Pipeline]:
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


def _publish(steps: Pipeline, built: Built, corrected: str = "") -> None:
    composed, outputs, writes = built.composed, built.site.outputs, built.records.writes
    with staging(steps.root, steps.cache) as area:
        area.stage(outputs)
        write_records(steps.root, writes, last=corrected)
        changed = area.commit(outputs)
    for folder in ("content", "site"):
        sweep_partials(steps.root / folder)
    steps.cache.sweep({*composed.pages, *built.records.checked})
    if writes:
        names = (
            ", ".join(map(record_path, writes))
            if len(writes) < 4
            else _count(len(writes), "record")
        )
        say(f"Updated {names}: commit {'it' if len(writes) == 1 else 'them'}.")
    drafts = len(composed.pages) - len(composed.published)
    left_out = f"; {_count(drafts, 'draft')} left out" if drafts else ""
    print(
        f"Built site/ with {_count(len(composed.published) - 1, 'note')} "
        f"({_count(changed, 'file')} changed{left_out})."
    )


def build(root: Path, program: str, fresh: bool = False, url: str | None = None) -> None:
    with pipeline(root, program, "build", fresh) as steps, exclusively(root / CACHE, say):
        built = steps.build(url)
        _pass_or_stop(built.faults + built.records.pending)
        _publish(steps, built)


def correct(root: Path, program: str, request: Request, url: str | None = None) -> None:
    with pipeline(root, program, "build") as steps, exclusively(root / CACHE, say):
        built = steps.build(url, request)
        corrected, notes = built.records.corrected, built.composed.series.notes
        # Other notes may need corrections of their own, and each must be able to go first.
        waiting = built.records.pending + built.records.vanished
        _pass_or_stop([fault for fault in built.faults if fault not in waiting])
        names = ", ".join(map(record_path, corrected))
        recorded = f"Recorded the {request.kind} of {request.date} in {names}."
        if waiting:
            aliases = [
                alias for each in corrected if each in notes for alias in notes[each].aliases
            ]
            write_records(root, {**corrected, **dict.fromkeys(aliases)}, last=request.slug)
            say(f"{recorded} The site is not built yet:\n")
            raise SeriesError(*waiting)
        _publish(steps, built, request.slug)
        print(recorded)


def check(root: Path, program: str) -> None:
    with pipeline(root, program, "check", fresh=True) as steps:
        composed, records, _, faults = steps.build()
    faults += [fault._replace(fix=f"{UNSTEADY}\n{fault.fix}") for fault in records.pending]
    for slug, record in records.checked.items():
        if not record.difference.stops and slug in records.writes:
            exists = (root / record_path(slug)).exists()
            if record.behind or not exists:
                cause = "the record is behind the note" if exists else "the note has no record"
                faults.append(
                    Fault(record_path(slug), cause, f"Run `{program}` and commit the record.")
                )
    try:
        _pass_or_stop(faults)
    except SeriesError as error:
        raise SeriesError(
            *error.faults, verdict="The published numbers were not reproduced."
        ) from None
    count = sum(len({each.key for each in page.shown}) for page in composed.pages.values())
    frozen = [
        slug for slug, run in composed.runs.items() if run.frozen and slug not in steps.runner.ran
    ]
    if frozen:
        print(f"Not run again, because their results are frozen: {', '.join(frozen)}.")
    print(
        f"Every published number came out the same: {_count(count, 'value')} "
        f"in {_count(len(composed.pages) - 1, 'note')}."
    )


def run(root: Path, program: str, slug: str, as_json: bool) -> None:
    from onrecord.results import display, model

    with pipeline(root, program, "check", fresh=True) as steps:
        series, faults = read_series(root, steps.cache)
        if slug in series.unreadable:
            raise SeriesError(*faults)
        note = series.notes.get(slug) or series.page._replace(slug=slug, source=SERIES_SOURCE)
        if not (root / note.script).is_file():
            known = [path.parent.name for path in sorted(root.glob("analysis/*/run.py"))]
            raise SeriesError(Fault(note.script, "there is no such script", nearest(slug, known)))
        # This is for trying a script, on any data: nothing is held to a pin or a frozen result.
        remote = tuple(file for file in note.data if file.url and not (root / file.path).exists())
        (finished,) = steps.runner.run([note._replace(data=remote, freeze=False)], False)
    if finished.run is None:
        raise SeriesError(*finished.faults)
    sys.stderr.write(finished.output)
    results = model.decode(finished.run.results)
    if as_json:
        print(json.dumps({name: display.as_json(each) for name, each in results.items()}, indent=1))
    else:
        print("\n".join(display.as_text(name, each) for name, each in results.items()))
