"""Converts lines of Markdown to HTML, by Python-Markdown with GitHub's rules for blocks."""

import re
from functools import partial
from xml.etree.ElementTree import Element

from markdown import Markdown

from onrecord.compose.markdown.blocks import Block, Outline
from onrecord.compose.markdown.converter import convert
from onrecord.compose.markdown.elements import ORIGIN, ElementBuilder
from onrecord.compose.stash import Line, Place, Stash
from onrecord.support.faults import UsageError

__all__ = ["ORIGIN", "Markup", "as_lines"]

INLINE_MARKUP = re.compile(r"""[*_`\[<>&\\'"$@~\n]|--|\.\.\.|://""")


class Markup:
    """Converts the texts of one page. Each block of the HTML says where its lines came from."""

    def __init__(self, stash: Stash) -> None:
        self.stash = stash
        self._builder = ElementBuilder(stash)

    def render_body(self, lines: list[Line]) -> str:
        """Convert a note's body to HTML."""
        text = "\n".join(line.text for line in lines)
        self._builder.find_handles(text)
        return convert(text, partial(self._add_body, lines))

    def render_inline(self, lines: list[Line]) -> str:
        """Convert a title or a caption to HTML. In these, "1. " or "#" is only text."""
        text = "\n".join(line.text for line in lines)
        if not INLINE_MARKUP.search(text):
            return f"<!--{self._builder.origin(lines)}-->{text.strip()}"
        leaf = Block("inline")
        leaf.lines = lines
        return convert(text, partial(self._builder.build, [leaf]))

    def _add_body(self, lines: list[Line], md: Markdown, root: Element) -> None:
        outline = Outline()
        try:
            for line in lines:
                outline.add(line)
        except UsageError as error:
            self.stash.fault(line.place.line, error.cause, error.fix)
            return
        if outline.leaf and (outline.leaf.kind == "fence" or outline.leaf.sign == "-->"):
            cause, fix = "this code block or comment is never closed", outline.leaf.sign
            self.stash.fault(outline.leaf.place.line, cause, f"End it with {fix}.")
        self._builder.build(outline.root.children, md, root)


def as_lines(text: str, place: Place) -> list[Line]:
    """Split a text that starts at this place into lines, each with its own place."""
    lines = enumerate(text.split("\n"), place.line)
    return [Line(line, Place(number, place.within)) for number, line in lines]
