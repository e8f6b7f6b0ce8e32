"""Blocks of code, coloured."""

import re
from functools import cache
from html import escape
from typing import Any

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.document.nodes import Code, Value

TITLE = re.compile(r"""\b(?:title|filename)=(?:["']([^"']*)["']|([^\s}]+))""")


def highlight(parsed: ParsedNote) -> None:
    """Make Code of each fenced block that names its language."""
    for block in parsed.body.find("pre"):
        block.attributes["tabindex"] = "0"
    for block, info in parsed.fences.items():
        has_values = bool(block.all(Value))
        if has_values and not info:
            cause = "Markdown reads this as code, but Jinja has filled it in"
            parsed.fault(block, cause, "Indent it less, or put it between lines of ```.")
        if info and not has_values:
            language = info.replace(",", " ").strip("{.} ").partition(" ")[0]
            code = code_of("".join(node.words for node in block.walk()), language)
            if title := TITLE.search(info):
                code.title = title[1] or title[2]
            block.replace(code)


def code_of(source: str, language: str) -> Code:
    """The node for some source, which is left plain in a language that Pygments lacks."""
    code = Code(coloured=highlighted(source, language) or escape(source, quote=False))
    code.words += source
    return code


def highlighted(source: str, language: str) -> str | None:
    """Colour some source as HTML, or give None for a language that Pygments lacks."""
    import pygments

    lexer = _lexer(language)
    return str(pygments.highlight(source, lexer, _formatter())) if lexer else None


@cache
def _lexer(language: str) -> Any:
    from pygments import lexers, util

    try:
        return lexers.get_lexer_by_name(language, stripnl=False)
    except util.ClassNotFound:
        return None


@cache
def _formatter() -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(nowrap=True)
