"""`adopt`: putting a script's results in place of the numbers that were typed."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from onrecord.compose.model import Alarm
from onrecord.compose.numbers import matching
from onrecord.compose.numbers.matching import Number, Typed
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
PRINTED_NUMBER = re.compile(r"(?<![\w.])-?\d+\.?\d*(?:e[-+]?\d\d?)?\b")


class _Known(NamedTuple):
    results: list[Number]
    variables: list[Number]  # which the script has, and does not report
    printed: list[Number]


def adopt(
    steps: Pipeline, slug: str, as_literals: bool, tidy: Callable[[str, Script], str] | None = None
) -> None:
    """Put results in place of a note's typed numbers, and print what was done and what is left.

    `tidy` edits the note once the script has run.
    """
    series, faults = read_series(steps.root, steps.cache)
    note = find_note(series, faults, slug)
    (finished,) = steps.runner.run([note._replace(outputs=("*",), freeze=False)], False)
    if finished.run is None:
        raise SeriesError(*finished.faults)
    results, text = decode(finished.run.results), read_text(steps.root, note.source)
    if tidy and SCRIPT in results:
        note, _ = frontmatter.parse(text := tidy(text, results[SCRIPT]), slug, note.source)
    known, alarms = _known(results), _alarms(series, note, finished.run.results)
    text, adopted = _rewrite(text, note, alarms, known)
    if variables := {match.expression for match in adopted.values() if match in known.variables}:
        _append_report(steps.root / note.script, sorted(variables))
    for alarm in alarms:
        number = adopted.get(alarm)
        verdict = (
            f"is now {alarm.typed.written(number)}"
            if number
            else _nearest_verdict(alarm.typed, known)
        )
        print(f'{note.source}:{alarm.line}: "{alarm.quote}" {verdict}')
    rest = [alarm for alarm in alarms if alarm not in adopted]
    if as_literals:
        text, ending = _with_literals(text, note, rest), "are now `literals`"
    else:
        ending = f"are left. `adopt {slug} --literals` marks them as no results"
    write_whole(steps.root / note.source, text.encode())
    print(f"Typed numbers: {len(adopted)} are now results, and {len(rest)} {ending}.")


def _alarms(series: Series, note: Note, results: str) -> tuple[Alarm, ...]:
    """Find the note's typed numbers, in order of line.

    If its Jinja fails, as where it quotes another note, they come from its typed words alone.
    """
    composer = Composer(note._replace(numbers=""), series.page.literals, series.references)
    return tuple(sorted(composer.compose("", results, {}).alarms, key=lambda alarm: alarm.line))


def _known(results: dict[str, object]) -> _Known:
    script = results.get(SCRIPT)
    reported = matching.numbers(results, with_cells=True)
    if not isinstance(script, Script):
        return _Known(reported, [], [])
    values = {number.value for number in reported}
    unreported = {
        name: value
        for name, value in script.variables
        if name not in results and value not in values
    }
    printed = [
        Number(f'the output of "{cell.name}"', number)
        for cell in script.cells
        for output in cell.outputs or ()
        for number in _numbers_in(output)
    ]
    return _Known(reported, matching.numbers(unreported), printed)


def _numbers_in(output: object) -> list[float]:
    text = tree.parse(output.html).text() if isinstance(output, Styled) else output
    return list(map(float, PRINTED_NUMBER.findall(text))) if isinstance(text, str) else []


def _equal_to(typed: Typed, known: _Known) -> list[Number]:
    """The results that a typed number equals, or else the script's variables that it does.

    A round number is not matched with variables: it is too easily some variable's by chance.
    """
    is_round = len(re.sub(r"\D", "", typed.text).strip("0")) < 2
    if (results := list(filter(typed.is_of, known.results))) or is_round:
        return results
    return [
        variable
        for variable in known.variables
        if typed.is_of(variable) and typed.is_surely(variable)
    ]


def _rewrite(
    text: str, note: Note, alarms: tuple[Alarm, ...], known: _Known
) -> tuple[str, dict[Alarm, Number]]:
    """Replace each typed number that equals exactly one result. Give the text and the matches.

    A line is edited only if it has the numeral just as often as the check found it there.
    """
    lines, editable = text.split("\n"), typed_parts(text).split("\n")
    alike: dict[tuple[int, Typed], list[Alarm]] = defaultdict(list)
    for alarm in alarms:
        if alarm.typed and alarm.typed.significant > 1 and alarm.line >= note.body.line:
            alike[alarm.line, alarm.typed].append(alarm)
    adopted: dict[Alarm, Number] = {}
    edits = []
    for (line, typed), group in alike.items():
        same = _equal_to(typed, known)
        pattern = rf"(?<![\w.,−]){re.escape(typed.text)}(?![.,]?\d)"
        places = [match.span() for match in re.finditer(pattern, editable[line - 1])]
        if len(same) == 1 and len(places) == len(group):
            adopted |= dict.fromkeys(group, same[0])
            edits += [(line - 1, *span, typed.written(same[0])) for span in places]
    for line, start, end, written in sorted(edits, reverse=True):
        before, after = lines[line][:start], lines[line][end:]
        # In maths, a tag may not come straight after the dollar or a brace.
        gap = "{} " if before.endswith(("$", "{")) and "$" in after else ""
        lines[line] = before + gap + written + after
    return "\n".join(lines), adopted


def _nearest_verdict(typed: Typed | None, known: _Known) -> str:
    everything = [alarm for group in known for alarm in group]
    if not typed or typed.significant < 2 or not everything:
        return "is typed"
    if same := list(
        dict.fromkeys(number.expression for number in everything if typed.is_of(number))
    ):
        return f"agrees with {' and '.join(same[:2])}{' and more' if len(same) > 2 else ''}"
    best = min(everything, key=typed.distance)
    verdict = (
        "is NEAR but not" if typed.distance(best) < NEAR else "matches nothing; the nearest is"
    )
    return f"{verdict} {best.value:.6g}, from {best.expression}"


def _append_report(script: Path, names: list[str]) -> None:
    arguments = ", ".join(f"{name}={name}" for name in names)
    lines = f"\n\n# %%\nimport onrecord\n\nonrecord.report({arguments})\n"
    source = script.read_bytes().rstrip()
    write_whole(
        script, source + (lines if b"# %%" in source else lines.replace("# %%\n", "")).encode()
    )


def _with_literals(text: str, note: Note, alarms: list[Alarm]) -> str:
    phrases = dict.fromkeys([*note.literals, *(alarm.phrase for alarm in alarms)])
    listed = "".join(f"  - {json.dumps(phrase, ensure_ascii=False)}\n" for phrase in phrases)
    return frontmatter.with_field(text, "literals", f"\n{listed}") if alarms else text
