"""`code` and `output`: a script's cells as they ran, and what they showed."""

import json
import re
from html import escape

from onrecord.compose.model import Drawing, Exhibit, Listing
from onrecord.results.model import SCRIPT, FigureResult, Refusal, Script, ScriptCell, Styled
from onrecord.support import tree
from onrecord.support.faults import UsageError, nearest


def source_of(name: str) -> str:
    """What a page calls a cell, among the results that something comes from."""
    return SCRIPT + "-".join(re.findall(r"\w+", name))


def _cell(script: Script | None, name: str) -> ScriptCell:
    cells = script.cells if script else []
    found = [each for each in cells if each.name == name]
    if len(found) > 1:
        raise UsageError(f"the script has two cells called '{name}'", "Rename one.")
    if not found:
        start = f"Start one with the line `# %% {name}`."
        fix = nearest(name, [each.name for each in cells]) if cells else start
        raise UsageError(f"the script has no cell '{name}'", fix)
    return found[0]


def code(script: Script | None, name: str, fold: bool) -> Exhibit:
    """A cell's source, or with no name, the whole script's."""
    if script is None:
        raise UsageError("code() needs the note's script", "Write one, or delete its frozen.json.")
    lines = script.source.split("\n")
    if name:
        cell = _cell(script, name)
        lines = lines[cell.first - 1 : cell.last]
    return Exhibit("code", content=Listing("\n".join(lines).strip("\n"), fold))


def output(script: Script | None, name: str, described: Exhibit) -> list[Exhibit]:
    """The id, the caption and the alt go to its first figure, or else its first table."""
    shown = _cell(script, name).outputs
    if shown is None:
        raise UsageError(f"the output of '{name}' was not kept", "Type the cell's name in quotes.")
    if refused := next((each for each in shown if isinstance(each, Refusal)), None):
        raise UsageError(f"the output of '{name}' cannot be shown", refused.cause)
    tables = [each for each in shown if isinstance(each, Styled)]
    figures = [each for each in shown if isinstance(each, FigureResult)]
    first = next(iter(tables if described.id.startswith("tbl-") else [*figures, *tables]), None)
    if first is None and (described.id or described.caption):
        raise UsageError(f"'{name}' shows no table or figure to take a caption", "Remove it.")
    key, stem = f"output({json.dumps(name, ensure_ascii=False)})", source_of(name)[1:]
    made = []
    for number, each in enumerate(shown, 1):
        if isinstance(each, str):
            made.append(Exhibit("printed", content=_printed(each, key, source_of(name))))
            continue
        own, named = (described, key) if each is first else (Exhibit(""), f"{key}[{number}]")
        is_numbered = bool(own.id or own.caption)
        made.append(
            own._replace(
                kind="fig" if isinstance(each, FigureResult) else "tbl",
                id=own.id if is_numbered else f"{stem}-{number}-out",
                content=Drawing(each, {"data-name": named, "data-from": source_of(name)}),
                alt=own.alt or ("" if own.caption else f"The output of the cell {name}"),
                is_numbered=is_numbered,
            )
        )
    return made


def _printed(text: str, key: str, source: str) -> tuple[str, str]:
    """Each line is a value. One with no words in it is known by its place."""
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        name = key if re.search("[A-Za-z]{2}", line) else f"{key}[{number}]"
        start = tree.start_tag("span", {"data-key": name, "data-from": source})
        lines.append(f"{start}{escape(line, quote=False)}</span>" if line else "")
    return text, "\n".join(lines)
