"""Finding the parts of a note that are not prose: code, maths, comments and Jinja."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from onrecord.compose.tokens import SLOT

WITHIN_PARAGRAPH = r"\n(?![ \t>]*\n)"
PARTS = re.compile(
    rf"""(?=[\n`$\\{{<])(?:
      \n(?P<fence>[ \t>]*(?P<bar>`{{3,}}(?=[^`\n]*$)|~{{3,}}).*)
    | \n[ \t]*\n(?P<indented>(?:(?:[ ]{{4}}|\t)[ \t]*\S.*\n?)+)
    | (?P<container>\n(?=[ ]{{0,3}}(?:[-*+]\s|\d+[.)]\s|\[\^[^]\n]*\]:|<\w)))
    | (?P<paragraph>\n(?=[ \t]*\n(?![-*+]\s|\d+[.)]\s|\{{%)\S))
    | (?P<code>(?P<ticks>`+)(?!`)
        (?:[^`\n]++|{WITHIN_PARAGRAPH}|(?!(?P=ticks)(?!`))`++)+?(?P=ticks)(?!`)
        | <(?P<element>pre|code|script|style)\b(?s:.*?)(?:</(?P=element)>|\Z))
    | (?P<maths>\$\$(?:[^$\\\n]|\\[\s\S]|{WITHIN_PARAGRAPH})+\$\$
        | (?<!\w)\$(?![\s$]|\{{\{{)                        # not a price: $5 to $10, ${{{{ a }}}}
          (?:[^$\\\n`{SLOT}]|\\.|{WITHIN_PARAGRAPH})+(?<!\s)\$(?![\d{SLOT}]|\{{\{{))
    | (?P<escaped>\\[\\`$]|`+)
    | (?P<comment><!--(?s:.*?)(?:-->|\Z))
    | (?P<id>\{{\#[^\s{{}}\#][^{{}}\n]*(?<!\#)\}})
    | (?P<remark>\{{\#(?s:.*?)(?:\#\}}|\Z))
    | (?P<raw>\{{%-?\s*raw\s*-?%\}})
    | (?P<jinja>\{{[{{%])
    )""",
    re.X | re.M,
)
IN_TAG = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|%\}|[{}]""", re.S)
END_RAW = re.compile(r"\{%-?\s*endraw\s*-?%\}")


class Part(NamedTuple):
    kind: str  # code, unclosed, maths, escaped, comment, id, remark or jinja
    start: int
    end: int


def scan(text: str, jinja: bool = True) -> Iterator[Part]:
    padded = f"\n\n{text}"
    position = raw_until = 0
    in_container = False  # in a list item or a footnote, an indented block is not code
    while match := PARTS.search(padded, position):
        kind = next(name for name in PARTS.groupindex if match[name] is not None)
        start, position = match.span(kind)
        if kind in ("container", "paragraph"):
            in_container = kind == "container"
            continue
        if kind == "fence":
            closing = re.compile(rf"^[ \t>]*{match['bar']}[ \t]*$", re.M).search(padded, position)
            kind, position = ("code", closing.end()) if closing else ("unclosed", len(padded))
        elif kind == "indented" and in_container:
            position = start - 1
            continue
        elif kind == "indented":
            kind, position = "code", position - match[0].endswith("\n")
        elif kind in ("jinja", "remark", "raw") and (not jinja or start < raw_until):
            position = start + 2
            continue
        elif kind == "raw":
            ending = END_RAW.search(padded, position)
            kind, raw_until = "jinja", ending.start() if ending else len(padded)
        elif kind == "jinja":
            position = _tag_end(padded, start)
        yield Part(kind, start - 2, position - 2)


def _tag_end(text: str, start: int) -> int:
    """A tag can hold strings and dicts, so the first `}}` need not end it."""
    depth = 0
    for match in IN_TAG.finditer(text, start):
        depth += {"{": 1, "}": -1, "%}": -1}.get(match[0], 0)
        if depth == 0:
            return match.end()
    return len(text)
