"""A Python-Markdown extension that reads links, escapes, tags and line breaks as GitHub does."""

from string import punctuation

from markdown import Extension, Markdown
from markdown.inlinepatterns import (
    HtmlInlineProcessor,
    ImageReferenceInlineProcessor,
    ReferenceInlineProcessor,
    ShortReferenceInlineProcessor,
    SubstituteTagInlineProcessor,
)

from onrecord.compose.markdown.blocks import TAG

LINK_START = r"(?<!!)\["
IMAGE_START = r"!\["
INNERMOST_LINK_START = rf"{LINK_START}(?=[^][]*\])"  # `[[a]]` is a link in brackets
LINE_BREAK = r"(?:\\| {2,})\n"
TAG_OR_COMMENT = rf"({TAG}|<!--.*?-->)"  # `<model_name>` is no tag


class GitHubInline(Extension):
    """Replaces the inline patterns in which Python-Markdown differs from GitHub."""

    def extendMarkdown(self, md: Markdown) -> None:
        """Register our patterns, each under the name and priority of the one that it replaces."""
        md.ESCAPED_CHARS.extend(punctuation)
        patterns = md.inlinePatterns
        patterns.deregister("backtick")  # a span of code is already a token
        patterns.register(_LinkByLabel(LINK_START, md), "reference", 170)
        patterns.register(_ImageByLabel(IMAGE_START, md), "image_reference", 140)
        patterns.register(
            ShortReferenceInlineProcessor(INNERMOST_LINK_START, md), "short_reference", 130
        )
        patterns.register(SubstituteTagInlineProcessor(LINE_BREAK, "br"), "linebreak", 100)
        patterns.register(HtmlInlineProcessor(TAG_OR_COMMENT, md), "html", 90)


class _LinkByLabel(ReferenceInlineProcessor):
    """Reads `[words][label]`, with no space between: `[a] [b]` is two links."""

    def evalId(self, data: str, index: int, text: str) -> tuple[str | None, int, bool]:
        if not data.startswith("[", index):
            return None, index, False
        return super().evalId(data, index, text)


class _ImageByLabel(_LinkByLabel, ImageReferenceInlineProcessor):
    """Reads `![words][label]`, with no space between."""
