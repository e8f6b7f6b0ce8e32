"""Other tools' syntax, which would otherwise be published as it was typed."""

import re
from collections.abc import Iterator

CALLOUT = "For a callout, start a quotation with > [!NOTE]. For anything else, use HTML."
CELL = (
    'Put the code in run.py under `# %% name`, and write {{ code("name") }} here, or use `import`.'
)
IN_PROSE = {
    r"(?m)^:{3,}.*": CALLOUT,
    r"(?m)^(?:!!!|\?\?\?\+?) \w+": CALLOUT,
    r'(?m)^=== ".*"': "There are no tabs. Use a heading for each.",
    r"\\\((?=.*?[\\^_=].*?\\\))|\\\[(?=[^]]*?[\\^_=][^]]*?\\\])": "Write maths as $…$ or $$…$$.",
    r"\\cite[tp]?(?=[{[])|\{cite(?::\w+)?\}": "Cite as [@key] or @key.",
    r"\{(?:ref|numref|eq|doc)\}(?=\w)": "Refer as @fig-ID, @tbl-ID, @eq-ID or @sec-ID.",
    r"\]\{\.[\w-]+[^{}]*\}": 'Use HTML, such as <span class="…">.',
}
# Each of those has one of these.
SIGNS = (":::", "!!!", "???", "===", "\\", "{")
IN_FENCE = {
    r"\{(?:python|r|julia|ojs|code-cell)\b.*": CELL,
    r"\{(?:note|tip|warning|important|caution|admonition|figure|math)\}.*": CALLOUT,
    r"\{=html\}": "Write the HTML without the fence.",
}


def in_prose(text: str) -> Iterator[tuple[int, str, str]]:
    """The line from the first, the cause and the fix of each. Code and maths are already tokens."""
    if not any(map(text.__contains__, SIGNS)):
        return
    for pattern, fix in IN_PROSE.items():
        if match := re.search(pattern, text):
            yield text.count("\n", 0, match.start()), _cause(match[0]), fix


def in_fence(label: str) -> Iterator[tuple[int, str, str]]:
    """As `in_prose`, for the words that follow a fence."""
    for pattern, fix in IN_FENCE.items():
        if re.fullmatch(pattern, label):
            yield 0, _cause(f"```{label}"), fix


def _cause(typed: str) -> str:
    return f"{typed.strip()[:40]} is another tool's syntax"
