"""A script's cells, as Jupytext marks them: a line `# %% name` starts one."""

import re
from typing import NamedTuple

MARK = re.compile(r"# ?%%(?: +(?P<name>[^[\n]*?))??(?: *\[\w+\].*| +[\w.-]+=.*)?\s*")


class CellLines(NamedTuple):
    """Where a cell is in its script. One without a name is never shown."""

    name: str
    first: int  # the line after its mark
    last: int


def find(source: str, statements: list[tuple[int, int]]) -> list[CellLines]:
    """Find a script's cells. `statements` are the first and last lines of its statements.

    A mark inside a statement, as in a string, starts no cell.
    """
    lines = source.split("\n")
    cells = [CellLines("", 1, len(lines))]
    for number, line in enumerate(lines, 1):
        mark = MARK.fullmatch(line)
        if mark and not any(first < number <= last for first, last in statements):
            cells[-1] = cells[-1]._replace(last=number - 1)
            cells.append(CellLines(mark["name"] or "", number + 1, len(lines)))
    return cells
