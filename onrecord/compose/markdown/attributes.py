"""A Python-Markdown extension for attributes in braces, as in `## Method {#how}`.

The built-in `attr_list` takes any words in braces for attributes, and would drop `{win, tie}` from
a heading. Here each must be `#id`, `.class` or `name=value`.
"""

import re
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor

ATTRIBUTES = r"""(?P<attributes>(?:(?:[#.][\w-]|[\w-]+=)(?:"[^"]*"|[^\s{}",])*+ *)+)"""
AFTER_INLINE = re.compile(rf"\{{:? *{ATTRIBUTES}\}}")
# A block's list must start with an id or a class, since `{k=v}` and `{.5}` may well be its words.
OF_BLOCK = rf"\{{:? *(?=[#.][^\W\d]){ATTRIBUTES}\}} *$"
AT_END_OF_LINE = re.compile(rf" {OF_BLOCK}")
ON_LAST_LINE = re.compile(rf"\n{OF_BLOCK}")
ONE_LINE_BLOCKS = ("h1", "h2", "h3", "h4", "h5", "h6", "td", "th")
ATTRIBUTE = re.compile(r"""([#.]|[\w-]+=)(?:"([^"]*)"|'([^']*)'|(\S*))""")


class Attributes(Extension):
    """Lets an author give an element an id, classes and other attributes."""

    def extendMarkdown(self, md: Markdown) -> None:
        """Register the step that moves attributes onto their elements.

        It runs once links and images are elements, and before quotation marks are curled.
        """
        md.treeprocessors.register(_MoveAttributes(md), "attributes", 8)


class _MoveAttributes(Treeprocessor):
    """Moves each list of attributes out of the text and onto its element."""

    def run(self, root: Element) -> None:
        for element in root.iter():
            if self.md.is_block_level(element.tag):
                _take_from_end(element)
            elif element.tail and (match := AFTER_INLINE.match(element.tail)):
                _assign(element, match["attributes"])
                element.tail = element.tail[match.end() :]


def _take_from_end(block: Element) -> None:
    last = block[-1] if len(block) and block[-1].tail else None
    text = (block.text if last is None else last.tail) or ""
    pattern = AT_END_OF_LINE if block.tag in ONE_LINE_BLOCKS else ON_LAST_LINE
    if not (match := pattern.search(text)):
        return
    _assign(block, match["attributes"])
    words = text[: match.start()]
    if block.tag.startswith("h"):
        words = words.rstrip("#").rstrip()  # as in `## Method ## {#how}`
    if last is None:
        block.text = words
    else:
        last.tail = words


def _assign(element: Element, attributes: str) -> None:
    for sign, *spellings in ATTRIBUTE.findall(attributes):
        value = "".join(spellings)
        if sign == ".":
            element.set("class", f"{element.get('class', '')} {value}".lstrip())
        else:
            element.set("id" if sign == "#" else sign.removesuffix("="), value)
