"""Stand-ins that carry finished HTML past Jinja and Markdown, so that neither reinterprets it."""

import html
import re

# A letter without case, so that Markdown treats a value as a word when it places quotes and
# emphasis. No living text uses it.
SLOT = "\N{CYRILLIC LETTER MULTIOCULAR O}"
SLOTS = re.compile(f"{SLOT}(\\d+){SLOT}")
# Private-use characters: each opening one is followed by a number and then by END_OF_NUMBER.
OPEN_CLAIM, CLOSE_CLAIM, OPEN_BLOCK, CLOSE_BLOCK, END_OF_NUMBER, BRACE = map(
    chr, range(0xF8F0, 0xF8F6)
)
MARKERS = re.compile(f"[{OPEN_CLAIM}{OPEN_BLOCK}]\\d+{END_OF_NUMBER}|[{CLOSE_CLAIM}{CLOSE_BLOCK}]")
RESERVED = re.compile(f"[{SLOT}{OPEN_CLAIM}-{BRACE}]")
TAGS = re.compile(r"<[^<>]*>")


def disarm(text: str) -> str:
    return RESERVED.sub(lambda match: f"&#{ord(match[0])};", text)


def escape(text: str) -> str:
    escaped = html.escape(text)
    return escaped if escaped.isascii() else disarm(escaped)


def without_superscripts(markup: str) -> str:
    """Footnote marks are no part of a heading's or a caption's words."""
    return re.sub(r"<sup.*?</sup>", "", markup)


def plain(markup: str) -> str:
    """The text of some HTML, on one line."""
    return " ".join(html.unescape(TAGS.sub("", markup)).split())
