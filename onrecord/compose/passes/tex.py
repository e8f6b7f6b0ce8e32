"""TeX as people write it, put in the terms that math-core knows."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from onrecord.support.faults import UsageError

TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+\*?|\\\\(?:\*?\[[-\d. ]+\w\w\])?|\\.|%.*|.|\n"
)
COMMANDS = {
    **dict.fromkeys((r"\mbox", r"\hbox"), r"\text"),
    r"\pmb": r"\boldsymbol",
    "’": "'",
    **dict.fromkeys((r"\mathbbm", r"\mathds"), r"\mathbb"),
    **dict.fromkeys((r"\newline", r"\cr"), "\\\\"),
    **dict.fromkeys((r"\smash", r"\hfill", r"\allowbreak", r"\nobreak", r"\ensuremath"), ""),
    **dict.fromkeys((r"\large", r"\Large", r"\small", r"\normalsize", r"\footnotesize"), ""),
}
# Each with the name that math-core has for it, and the argument that this needs.
ENVIRONMENTS = {
    "split": ("aligned", ""),
    "alignedat": ("aligned", ""),
    "smallmatrix": ("subarray", "{c}"),
    **dict.fromkeys(("alignat", "flalign", "eqnarray"), ("align", "")),
}
NUMBERED = ("equation", "align", "gather", "multline")
TEXTS = re.compile(r"\\(text(?:rm|bf|it|tt|sf|normal)?|emph)")
BREAK = "\\\\"


@dataclass
class Group:
    """A part of a formula that is in braces, or if it has a `name`, in that environment."""

    name: str
    items: list[Item]


Item = str | Group
Numbering = Callable[[str, str], str]  # from a label and a tag, either may be empty, to a number


def parse(tex: str) -> list[Item]:
    """Parse a formula into its commands, characters and groups."""
    if re.search(r"\d%", tex):
        raise UsageError("in maths, % hides the rest of the line", "Write \\%.")
    opened = [Group("", [])]
    for token in TOKEN.findall(tex):
        name = token.partition("{")[2][:-1]
        if token == "{" or token.startswith(r"\begin"):
            opened[-1].items.append(group := Group(name, []))
            opened.append(group)
        elif token == "}" or (name and token.startswith(r"\end")):
            if len(opened) == 1 or opened.pop().name != name:
                raise UsageError(
                    f"the maths has a {token} that closes nothing", "Check its braces."
                )
        elif token[0] != "%":
            opened[-1].items.append(BREAK if token[:2] == BREAK else COMMANDS.get(token, token))
    if len(opened) > 1:
        cause = f"the maths never closes its {opened[-1].name or 'brace'}"
        raise UsageError(cause, "Check its braces. For a dollar sign, write \\$.")
    return opened[0].items


def write(items: list[Item]) -> str:
    """Write a parsed formula as TeX that math-core takes."""
    return "".join(_written(list(items)))


def _pop_argument(items: list[Item]) -> str:
    """Remove a command's next argument from `items`, and give it as TeX."""
    while items and items[0] in (" ", "\n"):
        items.pop(0)
    taken = items.pop(0) if items else ""
    return write(taken.items) if isinstance(taken, Group) and not taken.name else write([taken])


def _written(items: list[Item]) -> Iterator[str]:
    while items:
        item = items.pop(0)
        if isinstance(item, Group):
            yield _environment(item) if item.name else f"{{{write(item.items)}}}"
        elif item == r"\substack":
            yield rf"\begin{{subarray}}{{c}}{_pop_argument(items)}\end{{subarray}}"
        elif item.startswith(r"\DeclareMathOperator"):
            star = "*" if item.endswith("*") else ""
            yield rf"\def{_pop_argument(items)}{{\operatorname{star}{{{_pop_argument(items)}}}}}"
        elif re.fullmatch(r"\\(re)?newcommand\*?", item):  # math-core has its own \R and the like
            name = _pop_argument(items)
            yield rf"\providecommand{{{name}}}{{}}\renewcommand{{{name}}}"
        elif item == r"\mathop" and r"\limits" in items[1:3]:
            items.remove(r"\limits")
            yield rf"\operatorname*{{{_pop_argument(items)}}}"
        elif TEXTS.fullmatch(item) and items and isinstance(items[0], Group):
            yield _text(item, _pop_argument(items))
        else:
            yield item


def _text(command: str, words: str) -> str:
    """Write a command such as `\\text`, whose words may hold maths.

    math-core takes no maths inside text, so the two are set side by side.
    """
    words = re.sub(r"(\\[%&$#_{}]) ", r"\1{} ", words)  # or the space is lost
    parts = enumerate(re.split(r"(?<!\\)\$", words))
    pieces = [f"{{{part}}}" if position % 2 else f"{command}{{{part}}}" for position, part in parts]
    return pieces[0] if len(pieces) == 1 else f"{{{''.join(pieces)}}}"


def _environment(group: Group) -> str:
    plain, items = group.name.rstrip("*"), list(group.items)
    name, argument = ENVIRONMENTS.get(plain, (plain, ""))
    if plain in ("alignat", "alignedat"):
        _pop_argument(items)
    if plain == "eqnarray":  # a & = & b
        rows = [write(row).rpartition("&") for row in _rows(items)]
        joined = (left + (tab if "&" not in left else "") + right for left, tab, right in rows)
        items = [BREAK.join(joined)]
    if name in NUMBERED or group.name.endswith("*"):  # the numbers are ours, given as tags
        name += "*"
    return rf"\begin{{{name}}}{argument}{write(items)}\end{{{name}}}"


def _rows(items: list[Item]) -> list[list[Item]]:
    groups = groupby(items, lambda item: item == BREAK)
    rows = [list(row) for is_break, row in groups if not is_break]
    return [row for row in rows if write(row).strip()]


def _without_marks(items: list[Item], marks: dict[str, str]) -> list[Item]:
    """Move the label, the tag and any refusal of a number to `marks`."""
    kept: list[Item] = []
    items = list(items)
    while items:
        item = items.pop(0)
        if item in (r"\label", r"\tag", r"\tag*"):
            marks[str(item).strip("\\*")] = _pop_argument(items).replace("$", "")
        elif item in (r"\nonumber", r"\notag"):
            marks["none"] = ""
        elif isinstance(item, Group):
            kept.append(Group(item.name, _without_marks(item.items, marks)))
        else:
            kept.append(item)
    return kept


def numbered(items: list[Item], label: str, numbering: Numbering) -> tuple[list[Item], str]:
    """Number a displayed formula. Give it with its rows' numbers as tags, and its own number."""
    seen = [item for item in items if item not in (" ", "\n")]
    outer = seen[0] if len(seen) == 1 and isinstance(seen[0], Group) else Group("", [])
    plain = outer.name.rstrip("*")
    kind, is_unstarred = ENVIRONMENTS.get(plain, (plain,))[0], not outer.name.endswith("*")
    if kind in ("align", "gather") and not label:
        tagged: list[Item] = []
        for row in _rows(outer.items):
            tagged += _without_marks(row, marks := dict[str, str]())
            if "tag" in marks or (is_unstarred and "none" not in marks):
                number = numbering(marks.get("label", ""), marks.get("tag", ""))
                tagged.append(rf"\tag{{{number}}}")
            tagged.append(BREAK)
        return [Group(outer.name, tagged[:-1])], ""
    items = _without_marks(outer.items if kind == "equation" else items, marks := {})
    if BREAK in items:
        items = [Group("aligned" if "&" in items else "gathered", items)]
    is_counted = (
        label or marks.keys() - {"none"} or (kind in NUMBERED and is_unstarred and not marks)
    )
    label = label or marks.get("label", "")
    return items, numbering(label, marks.get("tag", "")) if is_counted else ""
