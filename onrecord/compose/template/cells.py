"""`code` and `output`: a script's cells as they ran, and what they showed."""

import json
import re

from onrecord.compose.passes import tables
from onrecord.compose.passes.code import code_of
from onrecord.compose.stashed import Exhibit
from onrecord.compose.template import written
from onrecord.document import nodes
from onrecord.results.model import (
    SCRIPT,
    FigureResult,
    Refusal,
    Script,
    ScriptCell,
    Styled,
    Written,
)
from onrecord.support import svg
from onrecord.support.faults import UsageError, nearest


def source_of(name: str) -> str:
    """What a page calls a cell, among the results that something comes from."""
    return SCRIPT + "-".join(re.findall(r"\w+", name))


def _cell(script: Script | None, name: str) -> ScriptCell:
    cells = script.cells if script else []
    found = [cell for cell in cells if cell.name == name]
    if len(found) > 1:
        raise UsageError(f"the script has two cells called '{name}'", "Rename one.")
    if not found:
        start = f"Start one with the line `# %% {name}`."
        fix = nearest(name, [cell.name for cell in cells]) if cells else start
        raise UsageError(f"the script has no cell '{name}'", fix)
    return found[0]


def code(script: Script | None, name: str, fold: bool) -> Exhibit:
    """Show a cell's source, or with no name, the whole script's."""
    if script is None:
        raise UsageError("code() needs the note's script", "Write one, or delete its frozen.json.")
    lines = script.source.split("\n")
    if name:
        cell = _cell(script, name)
        lines = lines[cell.first - 1 : cell.last]
    listing = code_of("\n".join(lines).strip("\n"), "python")
    listing.is_cell, listing.is_folded = True, fold
    return Exhibit(listing)


def output(script: Script | None, name: str, id: str, caption: str, alt: str) -> list[Exhibit]:
    """Show a cell's output. The id, caption and alt go to its first figure, or else table."""
    shown = _cell(script, name).outputs
    if shown is None:
        raise UsageError(f"the output of '{name}' was not kept", "Type the cell's name in quotes.")
    if refused := next((item for item in shown if isinstance(item, Refusal)), None):
        raise UsageError(f"the output of '{name}' cannot be shown", refused.cause)
    styled = [item for item in shown if isinstance(item, Styled)]
    figures = [item for item in shown if isinstance(item, FigureResult)]
    first = next(iter(styled if id.startswith("tbl-") else [*figures, *styled]), None)
    if first is None and (id or caption):
        raise UsageError(f"'{name}' shows no table or figure to take a caption", "Remove it.")
    key, sources = f"output({json.dumps(name, ensure_ascii=False)})", (source_of(name),)
    made = []
    for number, item in enumerate(shown, 1):
        if isinstance(item, str):
            made.append(Exhibit(printed(item, key, sources)))
            continue
        if isinstance(item, Written):
            made += map(Exhibit, written.blocks(item.markdown, key, sources, printed))
            continue
        exhibit = Exhibit(
            node=node_of(item, key if item is first else f"{key}[{number}]", sources),
            kind="fig" if isinstance(item, FigureResult) else "tbl",
            id=f"{source_of(name)[1:]}-{number}-out",
            alt=(item is first and alt) or f"The output of the cell {name}",
            is_numbered=False,
        )
        if item is first and (id or caption):
            described = alt if caption else exhibit.alt
            exhibit = exhibit._replace(id=id, caption=caption, alt=described, is_numbered=True)
        made.append(exhibit)
    return made


def node_of(result: FigureResult | Styled, name: str, sources: tuple[str, ...]) -> nodes.Result:
    """The node for what another library drew or laid out."""
    made: nodes.Result
    if isinstance(result, Styled):
        made = tables.styled(result.html)
    else:
        made = nodes.Figure(**vars(result), is_wide=svg.is_wide(result.svg))
    made.name, made.sources = name, sources
    return made


def printed(text: str, key: str, sources: tuple[str, ...]) -> nodes.Printed:
    """Make a value of each printed line. One with no words in it is known by its place."""
    block = nodes.Printed(name=key, sources=sources)
    for number, line in enumerate(text.split("\n"), 1):
        name = key if re.search("[A-Za-z]{2}", line) else f"{key}[{number}]"
        if number > 1:
            block.append("\n")
        if line:
            block.append(nodes.Value(name=name, sources=sources).holding(line))
    return block
