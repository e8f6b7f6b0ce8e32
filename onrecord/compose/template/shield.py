"""Hiding code, maths and comments from Jinja, with every line left where it is."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from onrecord.compose.markdown import spans
from onrecord.compose.markdown.blocks import CODE, Outline
from onrecord.compose.stash import BRACE, Line, Place, Stash, Unfilled
from onrecord.compose.stashed import Literal
from onrecord.read.model import Passage
from onrecord.support.faults import UsageError

JINJA = r"""(?P<comment><!--(?s:.*?)(?:-->|\Z))
    | (?P<id>\{\#[^\s{}\#][^{}\n]*(?<!\#)\})
    | (?P<remark>\{\#(?s:.*?)(?:\#\}|\Z))
    | (?P<verbatim>\{%[-+]?\s*raw\s*[-+]?%\}(?s:.*?)\{%[-+]?\s*endraw\s*[-+]?%\})
    | (?P<tag>\{[{%])
    | (?P<end>\n)"""
IN_MARKDOWN = spans.pattern(spans.CODE, spans.RAW_CODE, spans.MATHS, JINJA, first="{\n")
IN_HTML = spans.pattern(spans.RAW_CODE, spans.MATHS, JINJA, first="{\n")
IN_TAG = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|%\}|[{}]""", re.S)
OPENING = re.compile(r"\{(?=[{%#]|\Z)")
SPACED_TAG = re.compile(r"""(\{\{ +[-+\w(\['"][^{}\\\n]*? \}\})""")
LIKE_A_TAG = re.compile(r"\{\{[-+\s]*(?P<name>[^\W\d]\w*)(?:\s*[-+*/.|\[][^{}\\\n]*)?\s*\}\}")
STATEMENT = re.compile(r"[ \t>]*(?=\{%|\{#[\s-]|<!--)")


def shield(passage: Passage, stash: Stash) -> tuple[str, str]:
    """Give a passage as source that is safe for Jinja, and as Markdown without its Jinja."""
    source, bare, line = [], [], passage.line
    for kind, part in _with_inner_tags(_parts(passage.text + "\n")):
        breaks = "\n" * part.count("\n")
        if kind == "comment" and "-->" not in part:
            stash.fault(line, "this comment is never closed", "End it with -->.")
        if kind in ("maths", "code") and "{{" in part:
            for tag in LIKE_A_TAG.finditer(part):
                at = line + part.count("\n", 0, tag.start())
                stash.unfilled.append(Unfilled(tag["name"], tag[0], at, kind == "maths"))
        if kind in ("comment", "remark", "tag"):
            source.append(f"{{#{breaks}#}}" if kind == "comment" else part)
            bare.append((stash.token(Literal("…")) if part[:2] == "{{" else "") + breaks)
        else:
            source.append(part if kind in ("prose", "verbatim") else OPENING.sub(BRACE, part))
            bare.append(part)
        line += len(breaks)
    return "".join(source).removesuffix("\n"), "".join(bare).removesuffix("\n")


def typed_parts(text: str) -> str:
    """A note's text with all but its prose and maths blanked, and every place kept."""
    parts = _with_inner_tags(_parts(text + "\n"))
    kept = "".join(
        part if kind in ("prose", "maths") else _blank(part) for kind, part in _aligned(text, parts)
    )
    return re.sub(r"\]\([^()]*\)|<[^<>]*>|https?://\S+", lambda match: _blank(match[0]), kept)


def _blank(text: str) -> str:
    return re.sub(".", " ", text)


def _aligned(text: str, parts: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Lay the parts over the text: those that stand in it as they were, and the gaps between."""
    position = 0
    for kind, part in parts:
        if (start := text.find(part if kind != "end" else "\0", position)) >= 0 and part:
            yield "", text[position:start]
            yield kind, part
            position = start + len(part)
    yield "", text[position:]


def _with_inner_tags(parts: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Split the Jinja tags out of maths and <pre>.

    There, a tag has spaces inside its braces, and TeX's `{{a}}` has none.
    """
    for kind, part in parts:
        takes_tags = kind == "maths" or (kind == "raw" and part.startswith("<pre"))
        if not takes_tags:
            yield kind, part
            continue
        for position, piece in enumerate(SPACED_TAG.split(part)):
            yield "tag" if position % 2 else kind, piece


def comments(text: str) -> list[tuple[int, int]]:
    """Where each comment of a note starts and ends, whether it is HTML's or Jinja's."""
    places: list[tuple[str, int, int]] = []
    deque(_parts(text + "\n", places), maxlen=0)
    return [(start, stop) for kind, start, stop in places if kind in ("comment", "remark")]


def _parts(
    text: str, places: list[tuple[str, int, int]] | None = None
) -> Iterator[tuple[str, str]]:
    """Split all of a text into parts, in order, each with its kind.

    The kind, the start and the end of each span are also added to `places`.
    """
    places = [] if places is None else places
    outline, position = Outline(), 0
    while position < len(text):
        line = text[position : text.index("\n", position)]
        if (alone := STATEMENT.match(text, position)) and not outline.is_code(line):
            kind, start, stop = _next_span(text, alone.end(), IN_HTML)
            # Alone on its line, it takes the line with it, so that loops make tight lists.
            if kind in ("tag", "remark", "comment") and text[stop : stop + 1] == "\n":
                places.append((kind, start, stop))
                part = re.sub(r"(?=[-+]?[%#]\}\Z)|(?<=-->)\Z", "\n", text[start:stop], count=1)
                if kind == "comment" and not outline.leaf:  # as on GitHub, it parts two lists
                    yield "prose", f"{alone[0]}<!---->"
                    part = part[:-1]
                    stop -= 1
                yield kind, part
                position = stop + 1
                continue
        leaf = kind = ""
        with suppress(UsageError):  # which Markdown will report
            leaf = outline.add(Line(line, Place(0)))
        if leaf in CODE:
            yield "code", f"{line}\n"
            position += len(line) + 1
        elif not any(map(line.__contains__, "{`<$\\")):  # as with most lines
            yield "prose", f"{line}\n"
            position, kind = position + len(line) + 1, "end"
        while leaf not in CODE and kind != "end" and position < len(text):
            kind, start, stop = _next_span(
                text, position, IN_HTML if leaf == "html" else IN_MARKDOWN
            )
            places.append((kind, start, stop))
            yield "prose", text[position:start]
            yield kind, text[start : (position := stop)]
            if kind in ("comment", "raw") and outline.leaf and outline.leaf.sign:
                outline.leaf = None  # the lines that were passed over have ended it


def _next_span(text: str, position: int, pattern: re.Pattern[str]) -> tuple[str, int, int]:
    match = next((found for found in pattern.finditer(text, position) if found.lastgroup), None)
    if match is None:
        return "end", len(text), len(text)
    start, stop = match.span()
    return str(match.lastgroup), start, _tag_end(text, start) if match.lastgroup == "tag" else stop


def _tag_end(text: str, start: int) -> int:
    """Find where a tag ends. It can hold strings and dicts, so the first `}}` need not end it."""
    depth = 0
    for match in IN_TAG.finditer(text, start):
        depth += {"{": 1, "}": -1, "%}": -1}.get(match[0], 0)
        if depth == 0:
            return match.end()
    return len(text)
