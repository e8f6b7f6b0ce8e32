"""Markdown to HTML."""

import re
from functools import cache
from importlib import import_module
from typing import Any
from xml.etree.ElementTree import Element

import markdown
from markdown.treeprocessors import Treeprocessor

from onrecord import limits
from onrecord.compose.lists import GitHubBlocks
from onrecord.compose.margin import MarginNotes
from onrecord.faults import UsageError

# Each extension costs time for every run of text, so a note gets those that it has a sign of.
SIGNS = {
    "pymdownx.superfences": r"```|~~~",
    "pymdownx.tilde": r"~~",
    "pymdownx.magiclink": r"(?<![(<\"])https?://",
    "footnotes": r"\[\^",
    "tables": r"\|",
    "attr_list": r"\{",
    "md_in_html": r"markdown=",
    "smarty": r"['\"]|--|\.\.\.",
}
SETTINGS: dict[str, dict[str, Any]] = {
    "footnotes": {"USE_DEFINITION_ORDER": False, "SEPARATOR": "-", "BACKLINK_TEXT": "↩\ufe0e"},
    "pymdownx.tilde": {"subscript": False},
    "pymdownx.highlight": {"css_class": "code"},
}


class _ParagraphLimit(Treeprocessor):
    """Python-Markdown's time grows with the square of a paragraph's length."""

    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.tag != "code" and len(element.text or "") > limits.PARAGRAPH_CHARACTERS:
                cause = (
                    f"a paragraph is over the limit of {limits.PARAGRAPH_CHARACTERS:,} characters"
                )
                raise UsageError(cause, "Split it with blank lines.")


@cache
def _converter(extensions: tuple[str, ...], inline: bool) -> markdown.Markdown:
    # By module path: looking a short name up scans every installed package.
    modules = {
        name if "." in name else f"markdown.extensions.{name}": SETTINGS.get(name, {})
        for name in extensions
    }
    converter = markdown.Markdown(
        extensions=[_load(name, config) for name, config in modules.items()], output_format="html"
    )
    if inline:
        blocks = converter.parser.blockprocessors
        for name in (
            "indent",
            "code",
            "hashheader",
            "setextheader",
            "hr",
            "olist",
            "ulist",
            "quote",
            "reference",
        ):
            blocks.deregister(name)
        converter.preprocessors.deregister("html_block")
    else:
        converter.preprocessors.register(GitHubBlocks(converter), "github_blocks", 15)
        converter.treeprocessors.register(_ParagraphLimit(converter), "paragraph_limit", 25)
    if "footnotes" in extensions:
        converter.treeprocessors.register(MarginNotes(converter), "margin", 12)
    return converter


def _load(module: str, config: dict[str, Any]) -> Any:
    return import_module(module).makeExtension(**config)


def to_html(text: str) -> str:
    extensions = [name for name, sign in SIGNS.items() if re.search(sign, text)]
    if "pymdownx.superfences" in extensions:
        extensions.insert(0, "pymdownx.highlight")
    converter = _converter(("sane_lists", "pymdownx.saneheaders", *extensions), False)
    try:
        return converter.reset().convert(text)
    except (AttributeError, RecursionError):  # as for a footnote that is never called
        fix = "Check that each footnote is called, and that nothing is nested very deeply."
        _converter.cache_clear()
        raise UsageError("the Markdown cannot be converted", fix) from None


def inline_html(text: str) -> str:
    """For a title or a column's heading, where "1. " or "#" is only text."""
    text = " ".join(text.split())
    if not re.search(r"""[*_`\[<>&\\'"]|--|\.\.\.""", text):
        return text
    return (
        _converter(("smarty",), True).reset().convert(text).removeprefix("<p>").removesuffix("</p>")
    )
