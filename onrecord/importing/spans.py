"""What is inside a paragraph of Pandoc's or Jupyter's Markdown: maths, links, shortcodes."""

import base64
import re
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

from onrecord.compose.markdown import spans
from onrecord.compose.passes import exhibits
from onrecord.compose.passes.headings import slug_of
from onrecord.importing.draft import Draft
from onrecord.importing.source import Part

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
ATTACHABLE = ".png .jpg .jpeg .gif .svg .webp .avif .pdf .csv .txt .mp4".split()


class Spans:
    """Converts one run of prose, which starts `offset` lines into its part."""

    def __init__(self, draft: Draft, ids: set[str], part: Part, offset: int) -> None:
        self._draft, self._ids, self._part, self._offset = draft, ids, part, offset

    def convert(self, text: str) -> str:
        """Convert some prose to our Markdown."""
        return PIECES.sub(self._piece, text)

    def _piece(self, match: re.Match[str]) -> str:
        text = match[0]
        lines = self._offset + match.string.count("\n", 0, match.start())
        remark = partial(self._draft.remark, lines=lines)
        match match.lastgroup:
            case "code" if computed := INLINE_CODE.fullmatch(text):
                return self._computed(computed[1])
            case "display" | "inline" | "maths" as kind:
                return _maths(text, kind)
            case "link":
                return self._link(match, remark)
            case "element":
                return self._element(text, remark)
            case "reference" if text[1].lower() + text[2:] not in self._ids:
                remark(f"{text} refers to nothing that could be converted")
                return f"the {exhibits.KINDS[match['named'].lower()].lower()}"
            case "shortcode":
                remark(f"{text[:50]} was dropped")
                return ""
            case "jinja":
                return f"{{{{ '{text}' }}}}"
            case "span":
                return match["inner"]
        return text

    def _computed(self, expression: str) -> str:
        name = f"inline_{len(self._draft.script) + 1}"
        self._draft.add_cell(name, f"import onrecord\n\nonrecord.report({name}=({expression}))")
        return f"{{{{ {name} }}}}"

    def _link(self, match: re.Match[str], remark: Callable[[str], None]) -> str:
        words, given = self.convert(match["words"]), match["target"]
        if (target := self._target(given.strip("<>"), bool(match["bang"]))) is not None:
            return f"{match['bang']}[{words}]({target}{match['title'] or ''})"
        if "//" in given:
            remark(f"an image on another host is now a link: {given[:60]}")
            return f"[{words or 'Image'}]({given})"
        remark(f"the link to {given[:60]} leads nowhere here, and was dropped")
        return words

    def _element(self, tag: str, remark: Callable[[str], None]) -> str:
        if not (address := ADDRESS.search(tag)):
            return tag
        given, is_link = address[2] or address[3] or "", tag.startswith(("<a ", "<a\n"))
        is_script, is_remote = "<script" in tag, "//" in given
        if (target := self._target(given, not is_link)) and not is_script:
            return tag.replace(address[0], f'{address[1]}="{target}"')
        remark(f"{given[:60]} cannot be loaded, and is {'a link' if is_remote else 'gone'}")
        if is_link:
            return "<a>"
        return f'<a href="{given}">{given}</a>' if is_remote and not is_script else ""

    def _target(self, target: str, is_embedded: bool) -> str | None:
        """Where a link or an image now leads, if it can lead anywhere."""
        name = unquote(target.removeprefix("attachment:"))
        if target.startswith("attachment:") and (held := self._part.attachments.get(name)):
            return self._draft.attach(name, base64.b64decode(next(iter(held.values()))))
        if target.startswith("data:"):
            return target if is_embedded else None
        if re.match(r"https?://|mailto:|//", target):
            return None if is_embedded else target
        if target.startswith("#"):
            spellings = target[1:], slug_of(name[1:])
            return next((f"#{spelling}" for spelling in spellings if spelling in self._ids), None)
        file = self._draft.source.parent / unquote(re.split("[?#]", target)[0]).lstrip("/")
        is_there = len(target) < 250 and file.suffix.lower() in ATTACHABLE and file.is_file()
        return self._draft.attach(file.name, file) if is_there else None


def _maths(text: str, kind: str) -> str:
    text = re.sub(r"\{\{ ", "{ { ", re.sub(r"\n\s*\n", "\n", text))
    if kind == "maths" or text.startswith("$$"):
        return text
    inner = re.sub(r"^(\\+[(\[]|\$)|(\\+[])]|\$)$", "", text).strip()
    is_displayed = kind == "display" or "\n" in text or "\\begin" in inner
    return f"$${inner}$$" if is_displayed else f"${inner}$"
