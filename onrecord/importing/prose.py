"""Pandoc's and Jupyter's Markdown as ours."""

import base64
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from onrecord.compose.document import callouts, exhibits, spans
from onrecord.compose.document.blocks import CODE, Outline
from onrecord.compose.document.headings import slug_of
from onrecord.compose.stash import Line, Place
from onrecord.importing.draft import Draft
from onrecord.importing.source import Part

DIVISION = re.compile(r"\s*:{3,}\s*(.*?)\s*:*\s*")
# Jupyter also takes maths that has spaces or empty lines inside its dollars.
LOOSE_MATHS = r"""(?P<display>\$\$(?s:.+?)\$\$(?:[ ]*\{\#eq-[\w-]+\})?
      |\\\\?\[(?=[^]]*[\\^_=])(?s:.+?)\\\\?\])
    | (?P<inline>\\\\?\((?s:.+?)\\\\?\)|\$\s(?=[^$\n]*[\\^_=])[^$\n]+\$
      |\$(?=[^$\n]*[\\^_=])[^\s$\d][^$\n]*\s\$|\$\n(?:[^$\n]+\n)+\$)"""
LINK = r"""(?P<link>(?P<bang>!?)\[(?P<words>(?:[^][]|\[[^][]*\])*)\]\(\s*
      (?P<target>(?:[^()\s]|\([^()]*\)|[ ](?!["']))*)(?P<title>\s+["'][^\n]*?["'])?\s*\))
    | (?P<element><(?:img|iframe|script|video|audio|link|a)\b[^<>]*>
      (?:\s*</(?:iframe|script|video)>)?)
    | (?P<shortcode>\{\{<.*?>\}\}) | (?P<jinja>\{[{%]|\{\#(?![\w-]+[^{}\n]*\}))
    | (?<![\w/])(?P<reference>@(?P<named>[Ff]ig|[Tt]bl|[Ee]q|[Ss]ec)-\w+(?:-\w+)*)
    | (?P<span>\[(?P<inner>[^][]*)\]\{[.s][^{}]*\})"""
PIECES = re.compile("|".join([r"\\\$", spans.CODE, LOOSE_MATHS, spans.MATHS, LINK]), re.X)
INLINE_CODE = re.compile(r"`\{python\}\s+(.+)`", re.S)
ADDRESS = re.compile(r"""\b(src|href)\s*=\s*(?:["']([^"']*)["']|([^\s>]+))""")
PICTURES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".svg",
    ".webp",
    ".avif",
    ".pdf",
    ".csv",
    ".txt",
    ".mp4",
)


class Prose:
    """Converts the prose of one post, whose divisions may run across its cells."""

    def __init__(self, draft: Draft, ids: set[str]) -> None:
        self._draft, self._ids = draft, ids
        self._open: list[str] = []  # each a callout, hidden or plain
        self._title_is_due = False

    @property
    def is_hidden(self) -> bool:
        return "hidden" in self._open

    def within(self, text: str) -> str:
        """Some lines, as they stand in the callouts that are open."""
        margin = "> " * self._open.count("callout")
        return (
            ""
            if self.is_hidden
            else "\n".join((margin + e).rstrip(" " * (not e)) for e in text.split("\n"))
        )

    def convert(self, part: Part) -> str:
        made: list[str] = []
        for offset, kind, text in _runs(part.text):
            if kind == "division":
                made += self._division(DIVISION.sub(r"\1", text), offset)
                continue
            if self._title_is_due and made and (heading := re.match(r"\s*#+ (.*)\n?", text)):
                made[-1], text = f"{made[-1]} {heading[1]}", text[heading.end() :]
            self._title_is_due = False
            if kind == "code":
                text = re.sub(r"^(\s*```+) ?\{\{?[.=]?(\w+)\}?(.*)\}", r"\1\2\3", text)
            elif not self.is_hidden:
                text = PIECES.sub(partial(self._piece, part, offset), text)
            made.append(self.within(text))
        return "\n".join(made).strip("\n")

    def _division(self, said: str, offset: int) -> list[str]:
        if not said:
            del self._open[-1:]
            return [self.within("")]
        callout = re.search(rf"callout(?:-({'|'.join(callouts.KINDS)}))?", said)
        is_hidden = re.search(
            r'\.hidden|content-hidden(?!.*unless-format="?html)(?!.*when-format="?(pdf|docx))|content-visible.*when-format="?(?!"?html)',
            said,
        )
        before = self.within("")
        self._open.append("hidden" if is_hidden else "callout" if callout else "plain")
        if not callout:
            self._draft.remark(
                f"the division {said[:40]} was {'left out' if is_hidden else 'unwrapped'}", offset
            )
            return [before]
        title = re.search(r'title="([^"]*)"', said)
        self._title_is_due = not title
        return [
            before,
            self.within(f"[!{(callout[1] or 'note').upper()}] {title[1] if title else ''}".strip()),
        ]

    def _piece(self, part: Part, offset: int, match: re.Match[str]) -> str:
        text, kind = match[0], match.lastgroup
        remark = partial(
            self._draft.remark, lines=offset + match.string.count("\n", 0, match.start())
        )
        if kind == "code" and (computed := INLINE_CODE.fullmatch(text)):
            name = f"inline_{len(self._draft.script) + 1}"
            self._draft.add_cell(
                name, f"import onrecord\n\nonrecord.report({name}=({computed[1]}))"
            )
            return f"{{{{ {name} }}}}"
        if kind in ("display", "inline", "maths"):
            return _maths(text, kind)
        if kind == "link":
            words = PIECES.sub(partial(self._piece, part, offset), match["words"])
            target = self._target(match["target"].strip("<>"), bool(match["bang"]), part)
            if target is None and (is_remote := "//" in match["target"]):
                remark(f"an image on another host is now a link: {match['target'][:60]}")
                return f"[{words or 'Image'}]({match['target']})"
            if target is None and not is_remote:
                remark(f"the link to {match['target'][:60]} leads nowhere here, and was dropped")
            return (
                words
                if target is None
                else f"{match['bang']}[{words}]({target}{match['title'] or ''})"
            )
        if kind == "element" and (address := ADDRESS.search(text)):
            given, is_link = address[2] or address[3] or "", text.startswith(("<a ", "<a\n"))
            if (target := self._target(given, not is_link, part)) and "<script" not in text:
                return text.replace(address[0], f'{address[1]}="{target}"')
            remark(f"{given[:60]} cannot be loaded, and is {'a link' if '//' in given else 'gone'}")
            return (
                "<a>"
                if is_link
                else f'<a href="{given}">{given}</a>' * ("//" in given and "<script" not in text)
            )
        if kind == "reference" and text[1].lower() + text[2:] not in self._ids:
            remark(f"{text} refers to nothing that could be converted")
            return f"the {exhibits.KINDS[match['named'].lower()].lower()}"
        if kind == "shortcode":
            remark(f"{text[:50]} was dropped")
            return ""
        return (
            f"{{{{ '{text}' }}}}" if kind == "jinja" else match["inner"] if kind == "span" else text
        )

    def _target(self, target: str, is_embedded: bool, part: Part) -> str | None:
        if target.startswith("attachment:") and (
            held := part.attachments.get(name := unquote(target[11:]))
        ):
            data = next(iter(held.values()))
            return self._draft.attach(name, base64.b64decode(data))
        if re.match(r"https?://|mailto:|//|data:", target):
            return None if is_embedded != target.startswith("data:") else target
        if target.startswith("#"):
            return next(
                (f"#{e}" for e in (target[1:], slug_of(unquote(target[1:]))) if e in self._ids),
                None,
            )
        file = self._draft.source.parent / unquote(re.split("[?#]", target)[0]).lstrip("/")
        is_there = len(target) < 250 and file.suffix.lower() in PICTURES and file.is_file()
        return self._draft.attach(file.name, file) if is_there else None


def _maths(text: str, kind: str) -> str:
    text = re.sub(r"\{\{ ", "{ { ", re.sub(r"\n\s*\n", "\n", text))
    if kind == "maths" or text.startswith("$$"):
        return text
    inner = re.sub(r"^(\\+[[(]|\$)|(\\+[])]|\$)$", "", text).strip()
    is_displayed = kind == "display" or "\n" in text or "\\begin" in inner
    return f"$${inner}$$" if is_displayed else f"${inner}$"


def _runs(text: str) -> Iterator[tuple[int, str, str]]:
    """Its prose, its code and its divisions' fences, each with the line on which it starts."""
    outline, start, kind, held = Outline(), 0, "", list[str]()
    for number, line in enumerate(text.split("\n")):
        is_code = outline.add(Line(line, Place(0))) in CODE
        now = "code" if is_code else "division" if DIVISION.fullmatch(line) else "prose"
        if held and (now != kind or now == "division"):
            yield start, kind, "\n".join(held)
            start, held = number, []
        kind = now
        held.append(line)
    closing = [outline.leaf.sign] if outline.leaf and outline.leaf.kind == "fence" else []
    yield start, kind, "\n".join(held + closing)
