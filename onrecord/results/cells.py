"""A script's cells, as Jupytext marks them: a line `# %% name` starts one."""

import re
from typing import NamedTuple

MARK = re.compile(r"# ?%%(?: +(?P<name>[^[\n]*?))??(?: *\[\w+\].*| +[\w.-]+=.*)?\s*")


class Cell(NamedTuple):
    name: str
    first: int  # the line after its mark
    last: int


def find(source: str, statements: list[tuple[int, int]]) -> list[Cell]:
    """A mark between the first and the last line of a statement, as in a string, is none."""
    lines = source.split("\n")
    marks = [
        (match["name"] or "", number)
        for number, line in enumerate(lines, 1)
        if (match := MARK.fullmatch(line)) and not any(a < number <= b for a, b in statements)
    ]
    ends = [number - 1 for _, number in marks] + [len(lines)]
    starts = zip([("", 0), *marks], ends, strict=True)
    return [Cell(name, number + 1, end) for (name, number), end in starts]
