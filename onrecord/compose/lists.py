"""Lists and tables as people write them on GitHub, re-spaced as Python-Markdown needs them.

Python-Markdown wants four spaces for each level, and a blank line before a list or a table.
"""

import re
from typing import NamedTuple

from markdown.preprocessors import Preprocessor

from onrecord import limits
from onrecord.faults import UsageError

ITEM = re.compile(r"([-*+]|\d{1,9}[.)]) +(?=\S)")
RULE = re.compile(r"([-*_])(?: *\1){2,} *$")
FOOTNOTE = re.compile(r"\[\^[^]]*\]:")
TABLE_RULE = re.compile(r" *\|? *:?-+:? *(?:\| *:?-+:? *)+\|? *$")


class _Container(NamedTuple):
    indent: int
    content: int  # the column at which its text starts
    kind: str


class GitHubBlocks(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return respace(lines)


def respace(lines: list[str], quotes: int = 0) -> list[str]:
    out: list[str] = []
    open_: list[_Container] = []
    list_depth: int | None = None  # the depth of the item that began this run of lines, if one did
    position = 0

    def separate() -> None:
        if out and out[-1]:
            out.append("")

    while position < len(lines):
        line = lines[position]
        position += 1
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        fresh = not out or not out[-1]
        if not text:
            out.append("")
            continue
        if len(open_) + quotes > limits.NESTING:
            raise UsageError(
                f"lists or quotes are nested more than {limits.NESTING} deep", "Flatten them."
            )
        item = None if RULE.match(text) else ITEM.match(text)
        if item and not (open_ or fresh) and item[1][0].isdigit() and item[1][:-1] != "1":
            item = None  # a sentence that happens to wrap before "1999. "
        footnote = indent < 4 and FOOTNOTE.match(text)
        kind = (
            "footnote" if footnote else "" if not item else "ol" if item[1][0].isdigit() else "ul"
        )
        sibling = None
        if fresh or kind or text[0] in "#>":
            while open_ and indent < open_[-1].indent + 2:
                sibling = open_.pop()
        extra = indent - (open_[-1].content if open_ else 0)
        margin = "    " * len(open_)
        if extra >= 4 and not (item and open_ and not fresh):  # code, or a wrapped line
            out.append(margin + " " * extra + text)
        elif item:
            if list_depth is None or list_depth > len(open_) or (sibling and sibling.kind != kind):
                separate()
            if not out or not out[-1]:
                list_depth = len(open_)
            out.append(f"{margin}{item[1].replace(')', '.')} {text[item.end() :]}")
            open_.append(_Container(indent, indent + item.end(), kind))
            continue
        elif text[0] == ">":
            start = position - 1
            while position < len(lines) and lines[position].lstrip(" ").startswith(">"):
                position += 1
            inner = [each.lstrip(" ")[1:].removeprefix(" ") for each in lines[start:position]]
            separate()
            out += [f"{margin}> {each}" for each in respace(inner, quotes + 1)]
            fresh = True
        else:
            if "|" in text and position < len(lines) and TABLE_RULE.match(lines[position]):
                separate()
                fresh = True
            out.append(margin + text)
            if footnote:
                open_.append(_Container(indent, 4, kind))
        if fresh or not open_:
            list_depth = None
    return out
