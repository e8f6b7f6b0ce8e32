"""Finds what Markdown must leave alone in a block: code, maths, citations and footnotes' calls."""

import re
from typing import NamedTuple

from onrecord.compose.stash import WORD

# A span may go on in the next line, unless that is empty or starts another block.
NEXT_LINE = r"\n(?![ \t>]*(?:\n|(?:[-*+]|1[.)]|\#+)[ ]|\||```))"
CODE = rf"""(?P<code>(?<!`)(?P<ticks>`++)
    (?:[^`\n]++|{NEXT_LINE}|(?!(?P=ticks)(?!`))`++)+?(?P=ticks)(?!`))"""
RAW_CODE = r"(?P<raw><(?P<element>pre|code|kbd|samp|script|style)\b(?s:.*?)</(?P=element)>)"
ENVIRONMENT = r"(?:equation|align|alignat|gather|multline|eqnarray|flalign)\*?"
MATHS = rf"""(?P<maths>\$\$(?:[^$\\\n]|\\[\s\S]|\$(?!\$)|\n(?![ \t>]*\n))+\$\$
      (?:[ ]*\{{\#eq-[\w-]+\}})?
    | \\begin\{{(?P<environment>{ENVIRONMENT})\}}(?:.|\n(?![ \t>]*\n))+?\\end\{{(?P=environment)\}}
    | (?<!\w)\$(?![\s${WORD}]|\{{\{{)                  # not a price: $5 to $10, ${{{{ a }}}}
      (?:[^$\\\n`]|\\.|{NEXT_LINE})+(?<!\s)\$(?![\d{WORD}]|\{{\{{))"""
# Escapes, links' targets, tags and addresses are passed over, so that nothing in them starts one.
PASSED_OVER = r"\\[^\n{] | \]\([^(){}\s]*\) | </?[A-Za-z][^<>{}`$\n]*> | https?://[^\s<{`]+"
KEY = r"(?:\w(?:[\w:./+-]*\w)?|\{[^\s{}]+\})"
NUMBERED = "(?:tbl|fig|eq|sec)-"
REFERENCES = rf"""(?P<footnote>\[\^[^][\n]+\])
    | (?<!\^)(?P<citations>\[(?:[^][@]*[\s;])?-?@(?!{NUMBERED})[\w{{][^][]*\](?![(\[]))
    | (?<![\w/])(?:(?P<reference>@(?i:{NUMBERED})\w+(?:-\w+)*|\\(?:eq)?ref\{{[^{{}}]+\}})
                  |(?P<citation>@{KEY}))"""


def pattern(*kinds: str, first: str = "") -> re.Pattern[str]:
    """Compile a pattern that finds these kinds of span. A match's `lastgroup` is its kind.

    `first` has any more characters that they may start with. Looking ahead for the first character
    makes a search several times as quick.
    """
    return re.compile(rf"(?=[]\[<`$\\@h{first}])(?:{'|'.join([*kinds, PASSED_OVER])})", re.X)


IN_MARKDOWN = pattern(CODE, RAW_CODE, MATHS, REFERENCES)
IN_HTML = pattern(RAW_CODE, MATHS, REFERENCES)


class Span(NamedTuple):
    """A piece of a block, such as a formula, that is kept from Markdown as it was typed."""

    kind: str  # the name of its group in the patterns above
    source: str
