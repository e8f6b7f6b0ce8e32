"""A Python-Markdown extension that curls quotation marks, and sets dashes and ellipses."""

import re
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions.smarty import SmartyExtension
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString

APOSTROPHE = re.compile(r"'(?<=[A-Za-z]')(?=[A-Za-z])")
STRAIGHT_MARKS = re.compile(r"""'|"|--|\.\.\.""")


class Typography(SmartyExtension):
    """Python-Markdown's `smarty`, with a shortcut for the text that needs little or nothing of it.

    It tries all its patterns on each run of text, which can nearly double the time to compose a
    long note.
    """

    def extendMarkdown(self, md: Markdown) -> None:
        """Register `smarty`, and the shortcut just before it."""
        super().extendMarkdown(md)
        md.treeprocessors.register(_CurlApostrophes(md), "apostrophes", 7)


class _CurlApostrophes(Treeprocessor):
    """Curls the apostrophes inside words, and marks as finished the text that needs no more."""

    def run(self, root: Element) -> None:
        for element in root.iter():
            element.text, element.tail = _curled(element.text), _curled(element.tail)


def _curled(text: str | None) -> str | None:
    if not text or isinstance(text, AtomicString):
        return text
    text = APOSTROPHE.sub("’", text)
    return text if STRAIGHT_MARKS.search(text) else AtomicString(text)
