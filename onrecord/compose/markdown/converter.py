"""Runs Python-Markdown on a text, with our blocks and the extensions that the text needs."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.blockparser import BlockParser
from markdown.blockprocessors import BlockProcessor

from onrecord.compose.markdown.attributes import Attributes
from onrecord.compose.markdown.inline import GitHubInline
from onrecord.compose.markdown.typography import Typography

# An address that is not already a link's target, an autolink or an attribute's value.
BARE_ADDRESS = re.compile(r"""http(?<![(<"]http)s?://|www\.|@(?<=\w@)[\w-]+\.""")
# Each extension's module, the sign that a text needs it, and its settings. To import them all
# would add a quarter to the time of a build in which only prose has changed.
EXTENSIONS: dict[str, tuple[re.Pattern[str], dict[str, Any]]] = {
    "pymdownx.tilde": (re.compile("~~"), {"subscript": False, "smart_delete": False}),
    "pymdownx.magiclink": (BARE_ADDRESS, {}),
    "pymdownx.tasklist": (re.compile(r"\[[ xX]\] "), {}),
    "markdown.extensions.tables": (re.compile(r"\|"), {}),
}
# Adds a text's blocks to the root of Python-Markdown's tree.
AddBlocks = Callable[[Markdown, Element], None]


class GitHubBlocks(Extension):
    """Gives Python-Markdown the blocks of a text, in place of those that it would find.

    Its own parser splits a text at empty lines and forgets their numbers. So the blocks come from
    `pending`, which has the same lines, each with its place in the source.
    """

    pending: AddBlocks | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        """Register our block processor, ahead of every built-in one."""
        # `Outline` has GitHub's rules for tabs and for HTML, so their work would be thrown away.
        md.preprocessors.deregister("normalize_whitespace")
        md.preprocessors.deregister("html_block")
        md.parser.blockprocessors.register(_WholeText(md.parser, self), "github", 200)


class _WholeText(BlockProcessor):
    """Takes the whole text at once. It then stands aside, so that a table can be handed back."""

    def __init__(self, parser: BlockParser, extension: GitHubBlocks) -> None:
        super().__init__(parser)
        self._extension = extension

    def test(self, parent: Element, block: str) -> bool:
        return self._extension.pending is not None

    def run(self, parent: Element, blocks: list[str]) -> None:
        add_blocks, self._extension.pending = self._extension.pending, None
        assert add_blocks is not None
        blocks.clear()
        add_blocks(self.parser.md, parent)


def convert(text: str, add_blocks: AddBlocks) -> str:
    """Convert a text to HTML. `add_blocks` makes its blocks, and Python-Markdown does the rest."""
    needed = tuple(module for module, (sign, _) in EXTENSIONS.items() if sign.search(text))
    md, blocks = _markdown_with(needed)
    blocks.pending = add_blocks
    return md.reset().convert(text)


@cache
def _markdown_with(modules: tuple[str, ...]) -> tuple[Markdown, GitHubBlocks]:
    # Given names, Python-Markdown would first read the entry points of every installed package.
    loaded = [import_module(module).makeExtension(**EXTENSIONS[module][1]) for module in modules]
    blocks = GitHubBlocks()
    extensions = [*loaded, blocks, GitHubInline(), Attributes(), Typography()]
    return Markdown(extensions=extensions, output_format="html"), blocks
