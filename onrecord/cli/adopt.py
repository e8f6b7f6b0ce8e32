"""`adopt`: putting a script's results in place of the numbers that were typed."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from onrecord.compose import matching
from onrecord.compose.matching import Number, Typed
from onrecord.compose.model import Alarm
from onrecord.compose.page import Composer
from onrecord.compose.template.shield import typed_parts
from onrecord.pipeline import Pipeline
from onrecord.read import frontmatter
from onrecord.read.model import Note, Series
from onrecord.read.series import find_note, read_series
from onrecord.results.model import SCRIPT, Script, Styled, decode
from onrecord.support import tree
from onrecord.support.faults import SeriesError
from onrecord.support.files import read_text, write_whole

NEAR = 0.1  # of its size


class _Known(NamedTuple):
    results: list[Number]
    variables: list[Number]  # which the script has, and does not report
    printed: list[Number]


def adopt(
    steps: Pipeline, slug: str, as_literals: bool, tidy: Callable[[str, Script], str] | None = None
) -> None:
    """Print what was done and what is left. `tidy` edits the note once the script has run."""
    series, faults = read_series(steps.root, steps.cache)
    note = find_note(series, faults, slug)
    (finished,) = steps.runner.run([note._replace(outputs=("*",), freeze=False)], False)
    if finished.run is None:
        raise SeriesError(*finished.faults)
    results = decode(finished.run.results)
    known = _known(results)
    text = read_text(steps.root, note.source)
    if tidy and SCRIPT in results:
        note, _ = frontmatter.parse(text := tidy(text, results[SCRIPT]), slug, note.source)
    left = _alarms(series, note, finished.run.results)
    lines, adopted = _rewrite(text, note, left, known)
    if variables := sorted(
        {each.expression for each in adopted.values() if each in known.variables}
    ):
        _report(steps.root / note.script, variables)
    for alarm in left:
        done = adopted.get(alarm)
        said = (
            f"is now {alarm.typed.written(done)}"
            if done and alarm.typed
            else _nearest(alarm.typed, known)
        )
        print(f'{note.source}:{alarm.line}: "{alarm.quote}" {said}')
    rest = [each for each in left if each not in adopted]
    text = "\n".join(lines)
    write_whole(
        steps.root / note.source,
        (_with_literals(text, note, rest) if as_literals else text).encode(),
    )
    marked = (
        "are now `literals`"
        if as_literals
        else f"are left. `adopt {slug} --literals` marks them as no results"
    )
    print(f"Typed numbers: {len(adopted)} are now results, and {len(rest)} {marked}.")


def _alarms(series: Series, note: Note, results: str) -> tuple[Alarm, ...]:
    """From its typed words alone if its Jinja fails, as where it quotes another note."""
    composer = Composer(note._replace(numbers=""), series.page.literals, series.references)
    return tuple(sorted(composer.compose("", results, {}).alarms, key=lambda each: each.line))


def _known(results: dict[str, object]) -> _Known:
    script = results.get(SCRIPT)
    reported = matching.numbers(results, with_cells=True)
    if not isinstance(script, Script):
        return _Known(reported, [], [])
    values = {each.value for each in reported}
    own = {name: e for name, e in script.variables if name not in results and e not in values}
    printed = [
        Number(f'the output of "{cell.name}"', float(found))
        for cell in script.cells
        for each in cell.outputs or ()
        for text in [tree.parse(each.html).text() if isinstance(each, Styled) else each]
        for found in (
            re.findall(r"(?<![\w.])-?\d+\.?\d*(?:e[-+]?\d\d?)?\b", text)
            if isinstance(text, str)
            else ()
        )
    ]
    return _Known(reported, matching.numbers(own), printed)


def _rewrite(
    text: str, note: Note, alarms: tuple[Alarm, ...], known: _Known
) -> tuple[list[str], dict[Alarm, Number]]:
    """Only where a line has the numeral just as often as the check found it there."""
    lines, open_to_edit = text.split("\n"), typed_parts(text).split("\n")
    alike: dict[tuple[int, Typed], list[Alarm]] = defaultdict(list)
    for alarm in alarms:
        if alarm.typed and alarm.typed.significant > 1 and alarm.line >= note.body.line:
            alike[alarm.line, alarm.typed].append(alarm)
    adopted: dict[Alarm, Number] = {}
    edits = []
    for (line, typed), group in alike.items():
        # A round number is too easily some variable's by chance.
        is_round = len(re.sub(r"\D", "", typed.text).strip("0")) < 2
        same = [e for e in known.results if typed.is_of(e)]
        same = same or [
            e
            for e in known.variables
            if typed.is_of(e) and not is_round and (typed.value % 1 or typed.value == e.value)
        ]
        pattern = rf"(?<![\w.,−]){re.escape(typed.text)}(?![.,]?\d)"
        places = [each.span() for each in re.finditer(pattern, open_to_edit[line - 1])]
        if len(same) == 1 and len(places) == len(group):
            adopted |= dict.fromkeys(group, same[0])
            edits += [(line - 1, *each, typed.written(same[0])) for each in places]
    for line, start, end, written in sorted(edits, reverse=True):
        is_first = lines[line][:start].endswith(("$", "{")) and "$" in lines[line][end:]
        lines[line] = (
            lines[line][:start] + "{}" * is_first + " " * is_first + written + lines[line][end:]
        )
    return lines, adopted


def _nearest(typed: Typed | None, known: _Known) -> str:
    everything = [each for group in known for each in group]
    if not typed or typed.significant < 2 or not everything:
        return "is typed"
    if same := list(dict.fromkeys(each.expression for each in everything if typed.is_of(each))):
        return f"agrees with {' and '.join(same[:2])}{' and more' * (len(same) > 2)}"
    best = min(everything, key=typed.distance)
    verdict = (
        "is NEAR but not" if typed.distance(best) < NEAR else "matches nothing; the nearest is"
    )
    return f"{verdict} {best.value:.6g}, from {best.expression}"


def _report(script: Path, names: list[str]) -> None:
    arguments = ", ".join(f"{name}={name}" for name in names)
    lines = f"\n\n# %%\nimport onrecord\n\nonrecord.report({arguments})\n"
    source = script.read_bytes().rstrip()
    write_whole(
        script, source + (lines if b"# %%" in source else lines.replace("# %%\n", "")).encode()
    )


def _with_literals(text: str, note: Note, alarms: list[Alarm]) -> str:
    phrases = dict.fromkeys([*note.literals, *(each.phrase for each in alarms)])
    listed = "".join(f"  - {json.dumps(each, ensure_ascii=False)}\n" for each in phrases)
    return frontmatter.with_field(text, "literals", f"\n{listed}") if alarms else text
