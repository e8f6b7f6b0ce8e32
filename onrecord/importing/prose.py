"""Pandoc's and Jupyter's Markdown as ours."""

import re
from collections.abc import Iterator

from onrecord.compose.markdown.blocks import CODE, Outline
from onrecord.compose.passes import callouts
from onrecord.compose.stash import Line, Place
from onrecord.importing.draft import Draft
from onrecord.importing.source import Part
from onrecord.importing.spans import Spans

DIVISION = re.compile(r"\s*:{3,}\s*(.*?)\s*:*\s*")
HIDDEN = re.compile(
    r"""\.hidden
    | content-hidden(?!.*unless-format="?html)(?!.*when-format="?(pdf|docx))
    | content-visible.*when-format="?(?!"?html)""",
    re.X,
)


class Prose:
    """Converts the prose of one post, whose divisions may run across its cells."""

    def __init__(self, draft: Draft, ids: set[str]) -> None:
        self._draft, self._ids = draft, ids
        self._open: list[str] = []  # each a callout, hidden or plain
        self._title_is_due = False

    @property
    def is_hidden(self) -> bool:
        """Whether a division that is open is not for the web."""
        return "hidden" in self._open

    def within(self, text: str) -> str:
        """Indent some lines to stand in the open callouts, or drop them in a hidden division."""
        if self.is_hidden:
            return ""
        margin = "> " * self._open.count("callout")
        return "\n".join(margin + line if line else margin.rstrip() for line in text.split("\n"))

    def convert(self, part: Part) -> str:
        """Convert one part to our Markdown."""
        converted: list[str] = []
        for offset, kind, text in _runs(part.text):
            if kind == "division":
                converted += self._division(DIVISION.sub(r"\1", text), offset)
                continue
            if self._title_is_due and converted and (heading := re.match(r"\s*#+ (.*)\n?", text)):
                converted[-1], text = f"{converted[-1]} {heading[1]}", text[heading.end() :]
            self._title_is_due = False
            if kind == "code":
                text = re.sub(r"^(\s*```+) ?\{\{?[.=]?(\w+)\}?(.*)\}", r"\1\2\3", text)
            elif not self.is_hidden:
                text = Spans(self._draft, self._ids, part, offset).convert(text)
            converted.append(self.within(text))
        return "\n".join(converted).strip("\n")

    def _division(self, attributes: str, offset: int) -> list[str]:
        if not attributes:
            del self._open[-1:]
            return [self.within("")]
        callout = re.search(rf"callout(?:-({'|'.join(callouts.KINDS)}))?", attributes)
        before = self.within("")
        if HIDDEN.search(attributes):
            self._open.append("hidden")
        else:
            self._open.append("callout" if callout else "plain")
        if not callout:
            fate = "left out" if self._open[-1] == "hidden" else "unwrapped"
            self._draft.remark(f"the division {attributes[:40]} was {fate}", offset)
            return [before]
        title = re.search(r'title="([^"]*)"', attributes)
        self._title_is_due = not title
        sign = f"[!{(callout[1] or 'note').upper()}] {title[1] if title else ''}"
        return [before, self.within(sign.strip())]


def _runs(text: str) -> Iterator[tuple[int, str, str]]:
    """Split a text into prose, code and divisions' fences, each with the line it starts on."""
    outline, start, kind, lines = Outline(), 0, "", list[str]()
    for number, line in enumerate(text.split("\n")):
        if outline.add(Line(line, Place(0))) in CODE:
            line_kind = "code"
        else:
            line_kind = "division" if DIVISION.fullmatch(line) else "prose"
        if lines and (line_kind != kind or line_kind == "division"):
            yield start, kind, "\n".join(lines)
            start, lines = number, []
        kind = line_kind
        lines.append(line)
    closing = [outline.leaf.sign] if outline.leaf and outline.leaf.kind == "fence" else []
    yield start, kind, "\n".join(lines + closing)
