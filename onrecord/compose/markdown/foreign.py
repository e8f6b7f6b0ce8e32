"""Finds other tools' syntax, which would otherwise be published as it was typed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

CALLOUT = "For a callout, start a quotation with > [!NOTE]. For anything else, use HTML."
CELL = (
    'Put the code in run.py under `# %% name`, and write {{ code("name") }} here, or use `import`.'
)
# Each pattern, with what to write instead.
IN_PROSE = {
    r"(?m)^:{3,}.*": CALLOUT,
    r"(?m)^(?:!!!|\?\?\?\+?) \w+": CALLOUT,
    r'(?m)^=== ".*"': "There are no tabs. Use a heading for each.",
    r"\\\((?=.*?[\\^_=].*?\\\))|\\\[(?=[^]]*?[\\^_=][^]]*?\\\])": "Write maths as $…$ or $$…$$.",
    r"\\cite[tp]?(?=[{[])|\{cite(?::\w+)?\}": "Cite as [@key] or @key.",
    r"\{(?:ref|numref|eq|doc)\}(?=\w)": "Refer as @fig-ID, @tbl-ID, @eq-ID or @sec-ID.",
    r"\]\{\.[\w-]+[^{}]*\}": 'Use HTML, such as <span class="…">.',
}
IN_FENCE = {
    r"\{(?:python|r|julia|ojs|code-cell)\b.*": CELL,
    r"\{(?:note|tip|warning|important|caution|admonition|figure|math)\}.*": CALLOUT,
    r"\{=html\}": "Write the HTML without the fence.",
}


class Found(NamedTuple):
    """A use of another tool's syntax, and what to tell the author."""

    offset: int  # in lines, from the first of the block
    cause: str
    fix: str


def in_prose(text: str) -> Iterator[Found]:
    """Find other tools' syntax in a paragraph, whose code and maths are already tokens."""
    for pattern, fix in IN_PROSE.items():
        if match := re.search(pattern, text):
            yield Found(text.count("\n", 0, match.start()), _cause(match[0]), fix)


def in_fence(label: str) -> Iterator[Found]:
    """Find other tools' syntax in the words that follow an opening fence."""
    for pattern, fix in IN_FENCE.items():
        if re.fullmatch(pattern, label):
            yield Found(0, _cause(f"```{label}"), fix)


def _cause(typed: str) -> str:
    return f"{typed.strip()[:40]} is another tool's syntax"
