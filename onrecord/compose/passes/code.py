"""Blocks of code, highlighted."""

import re
from functools import cache
from typing import Any

from onrecord.compose.markdown.parsed import Document
from onrecord.compose.model import Exhibit, Value
from onrecord.support.tree import Element, Text

TITLE = re.compile(r"""\b(?:title|filename)=(?:["']([^"']*)["']|([^\s}]+))""")


def highlight(document: Document) -> None:
    """Colour each fenced block that names its language."""
    for block in document.body.find("pre"):
        block.attributes["tabindex"] = "0"
        info = block.attributes.pop("data-code", None)
        if info == "" and any(
            each.stands_for.kind != "typed" for each in block.standing_for(Value)
        ):
            cause = "Markdown reads this as code, but Jinja has filled it in"
            document.fault(block, cause, "Indent it less, or put it between lines of ```.")
        if info and not block.standing_for(Value):
            (code,) = block.find("code")
            source = "".join(each.words for each in code.walk())
            language = info.replace(",", " ").strip("{.} ").partition(" ")[0]
            code.children = code.adopt([Text(source, highlighted(source, language))])
            block.replace(box := Element("div", {"class": "code"}))
            if title := TITLE.search(info):
                box.append(Element("p", {"class": "title"}, title[1] or title[2]))
            box.append(block)


def of_cell(exhibit: Exhibit) -> Element:
    """A cell's source, or what it printed."""
    if exhibit.kind == "printed":
        text, html = exhibit.content
        return Element("pre", {"class": "output"}, Element("samp", {}, Text(text, html)))
    source, is_folded = exhibit.content
    block = Element("pre", {"data-code": "python"}, Element("code", {}, source))
    folded = Element("details", {"class": "cell"}, Element("summary", {}, "Code"), block)
    return folded if is_folded else Element("div", {"class": "cell"}, block)


def highlighted(source: str, language: str) -> str | None:
    """Source as HTML, or None for a language that Pygments lacks."""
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
