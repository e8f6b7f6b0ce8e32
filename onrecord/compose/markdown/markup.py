"""Lines of Markdown to HTML: an element for each block, whose text `inline` then converts."""

import re
from collections.abc import Iterable
from html import escape
from itertools import accumulate, count, groupby
from xml.etree.ElementTree import Element, SubElement

from markdown.util import AtomicString

from onrecord.compose.markdown import foreign, inline, spans
from onrecord.compose.markdown.blocks import CODE, Block, Outline
from onrecord.compose.stash import Line, Origin, Place, Stash
from onrecord.support import limits
from onrecord.support.faults import UsageError

DEFINITION = re.compile(
    r"""\[((?:[^][\\]|\\.)+)\]:\s*(<[^<>\n]*>|\S+)(?:\s+("[^"]*"|'[^']*'|\([^()]*\)))? *(?:\n|$)"""
)
ESCAPE = re.compile(r"\\(?=[^\w\s])")
INLINE_FOOTNOTE = re.compile(r"\^(?<![\\\[]\^)\[")
IN_CODE = re.compile(r"`[^`]*`")
PICTURE = re.compile(
    r"""!\[(?P<alt>.*)\]\((?P<target>\S+?)(?: +"(?P<title>.*)")?\)"""
    r"""\{#(?P<id>fig-[\w-]+)(?P<more>.*)\}""",
    re.S,
)
TABLE_CAPTION = re.compile(
    r"(?:Table)?: +(?P<words>.*?)\s*(?:\{#(?P<id>tbl-[\w-]+)[^{}]*\})?", re.S
)
ORIGIN = "data-origin"  # holds the token of a block's Origin


class Markup:
    """Converts the texts of one page. Each leaf of the HTML says which places its lines have."""

    def __init__(self, stash: Stash) -> None:
        self.stash = stash
        self._tokens: dict[spans.Span, str] = {}
        self._links: dict[str, tuple[str, str]] = {}
        self._handles: list[str] = []  # `[@name]` is no citation where it is defined as a link
        self._converter: inline.Converter
        self._footnotes: list[Element] = []  # those that were written in their sentences
        self._footnote_names = (f"inline-{number}" for number in count(1))

    def render_body(self, lines: list[Line]) -> str:
        """Convert a note's body to HTML."""
        outline = Outline()
        try:
            for line in lines:
                outline.add(line)
        except UsageError as error:
            self.stash.fault(line.place.line, error.cause, error.fix)
            return ""
        if outline.leaf and (outline.leaf.kind == "fence" or outline.leaf.sign == "-->"):
            cause, fix = "this code block or comment is never closed", outline.leaf.sign
            self.stash.fault(outline.leaf.place.line, cause, f"End it with {fix}.")
        text = "\n".join(line.text for line in lines)
        self._handles = re.findall(r"(\[@[^][\n]+\]):\s+\S*[/#]", text.lower())
        return self._convert(outline.root, text)

    def render_inline(self, lines: list[Line]) -> str:
        """Convert a title or a caption, where "1. " or "#" is only text."""
        root, leaf = Block("root"), Block("inline")
        root.children, leaf.lines = [leaf], lines
        text = "\n".join(line.text for line in lines)
        if not re.search(r"""[*_`\[<>&\\'"$@~\n]|--|\.\.\.|://""", text):
            return f"<!--{self._origin(lines)}-->{text.strip()}"
        return self._convert(root, text)

    def _convert(self, root: Block, text: str) -> str:
        self._converter = inline.converter_for(text)
        self._add_children(root, top := Element("div"))
        top.extend(self._footnotes)
        self._footnotes = []
        return self._converter.to_html(top, self._links)

    def _origin(self, lines: list[Line], role: str = "", label: str = "") -> str:
        return self.stash.token(Origin([line.place for line in lines], role, label))

    def _protect(self, text: str, pattern: re.Pattern[str] = spans.IN_MARKDOWN) -> str:
        if not spans.may_be_in(text):
            return text

        def token(match: re.Match[str]) -> str:
            if not match.lastgroup:
                return "$" if match[0] == "\\$" else match[0]
            if match.lastgroup == "citations" and match[0].lower() in self._handles:
                return match[0]
            # One token for one text, so that a link's label is the same where it is defined.
            if (span := spans.Span(match.lastgroup, match[0])) not in self._tokens:
                self._tokens[span] = self.stash.token(span)
            return self._tokens[span]

        return pattern.sub(token, text)

    def _add_children(self, block: Block, parent: Element, tight: bool = False) -> None:
        for sign, group in groupby(block.children, lambda each: each.kind == "item" and each.sign):
            if sign:
                self._add_list(list(group), parent)
            else:
                for child in group:
                    self._add(child, parent, tight)

    def _add_list(self, items: list[Block], parent: Element) -> None:
        start = {"start": str(int(items[0].label))} if items[0].label not in ("", "1") else {}
        element = SubElement(parent, "ol" if items[0].label else "ul", start)
        later = [*items[1:], *(child for item in items for child in item.children[1:])]
        is_tight = not any(each.after_gap for each in later)
        for item in items:
            self._add_children(item, SubElement(element, "li"), is_tight)

    def _add(self, block: Block, parent: Element, tight: bool) -> None:
        def add(tag: str, lines: list[Line], role: str = "") -> Element:
            origin = self._origin(lines or [Line("", block.place)], role, block.label)
            return SubElement(parent, tag, {ORIGIN: origin})

        text = "\n".join(line.text for line in block.lines)
        if block.kind == "quote":
            self._add_children(block, add("blockquote", []))
        elif block.kind == "footnote":
            self._add_children(block, add("div", [], "footnote"))
        elif block.kind in CODE:
            self._refuse(foreign.in_fence(block.label), [Line("", block.place)])
            code = SubElement(add("pre", block.lines, "code"), "code")
            code.text = self._converter.protect(escape(text.rstrip()))
        elif block.kind == "html":
            html = f"<!--{self._origin(block.lines)}-->{self._protect(text, spans.IN_HTML)}"
            SubElement(parent, "p").text = AtomicString(self._converter.protect(html))
        elif block.kind == "rule":
            add("hr", [])
        elif block.kind == "table":
            self._add_table(block, parent)
        elif len(text) > limits.PARAGRAPH_CHARACTERS:  # Python-Markdown's time would be quadratic
            cause = f"a paragraph is over the limit of {limits.PARAGRAPH_CHARACTERS:,} characters"
            self.stash.fault(block.place.line, cause, "Split it with blank lines.")
        elif lines := self._without_definitions(block):
            role = "tight" if block.kind == "inline" or (tight and not block.label) else ""
            element = add(f"h{block.label}" if block.label else "p", lines, role)
            text = self._protect("\n".join(each.text.lstrip(" \t") for each in lines))
            self._refuse(foreign.in_prose(text), lines)
            element.text = self._take_footnotes(text, lines).strip(" \t")
            if block.kind == "paragraph" and (role := _make_figure(element, parent)):
                element.set(ORIGIN, self._origin(lines, role))

    def _refuse(self, found: Iterable[tuple[int, str, str]], lines: list[Line]) -> None:
        for offset, cause, fix in found:
            self.stash.fault(lines[offset].place.line, cause, fix)

    def _take_footnotes(self, text: str, lines: list[Line]) -> str:
        """Put a call in place of each `^[…]`."""
        while match := INLINE_FOOTNOTE.search(text):
            start = match.start()
            depths = accumulate({"[": 1, "]": -1}.get(each, 0) for each in text[start + 1 :])
            if (end := next((n for n, depth in enumerate(depths, start + 1) if not depth), 0)) == 0:
                break
            name, own = next(self._footnote_names), lines[text.count("\n", 0, start) :]
            self._footnotes.append(
                note := Element("div", {ORIGIN: self._origin(own, "footnote", name)})
            )
            words = self._protect(text[start + 2 : end])
            SubElement(note, "p", {ORIGIN: self._origin(own)}).text = words
            text = text[:start] + self._protect(f"[^{name}]") + text[end + 1 :]
        return text

    def _without_definitions(self, block: Block) -> list[Line]:
        """A paragraph's lines after those that define links."""
        lines = block.lines
        while block.kind == "paragraph" and lines and lines[0].text.lstrip().startswith("["):
            if not (match := DEFINITION.match("\n".join(each.text.strip() for each in lines[:4]))):
                break
            label = " ".join(self._protect(f"[{match[1]}]")[1:-1].lower().split())
            target, title = match[2].strip("<>"), (match[3] or "")[1:-1]
            self._links.setdefault(label, (ESCAPE.sub("", target), ESCAPE.sub("", title)))
            lines = lines[match[0].rstrip("\n").count("\n") + 1 :]
        return lines

    def _add_table(self, block: Block, parent: Element) -> None:
        # In a table, a pipe is escaped even in code.
        rows = [
            IN_CODE.sub(lambda code: code[0].replace("\\|", "|"), row) for row, _ in block.lines
        ]
        text = self._take_footnotes("\n".join(map(self._protect, rows)), block.lines)
        tables = self._converter.tables
        if not tables.test(parent, text):
            cause = "this table's line of dashes has another number of columns than its headings"
            self.stash.fault(block.lines[1].place.line, cause, "Give each heading its dashes.")
            return
        tables.run(parent, [text])
        for row, line in zip(
            parent[-1].iter("tr"), [block.lines[0], *block.lines[2:]], strict=False
        ):
            row.set(ORIGIN, self._origin([line]))


def _make_figure(paragraph: Element, parent: Element) -> str:
    """Make a figure of an image with an id such as {#fig-map}, or of a table and its caption.

    Give its role, or nothing if the paragraph is neither.
    """
    text, above = paragraph.text or "", parent[-2] if len(parent) > 1 else None
    if picture := PICTURE.fullmatch(text):
        described = re.search(r'fig-alt="([^"]*)"', picture["more"])
        # Without a title, the words in its brackets are its caption and not its description.
        alt = picture["alt"] if picture["title"] else ""
        paragraph.text = f"![{described[1] if described else alt}]({picture['target']})"
        if width := re.search(r'\bwidth="?[\d%]+"?', picture["more"]):
            paragraph.text += f"{{{width[0]}}}"
        paragraph.tag, paragraph.attrib["id"] = "figure", picture["id"]
        SubElement(paragraph, "figcaption").text = picture["title"] or picture["alt"]
        return "picture"
    if above is not None and above.tag == "table" and (said := TABLE_CAPTION.fullmatch(text)):
        paragraph.text = None
        paragraph.tag, paragraph.attrib["id"] = "figure", said["id"] or "tbl-"
        SubElement(paragraph, "figcaption").text = said["words"]
        parent.remove(above)
        paragraph.append(above)
        return "captioned"
    return ""


def as_lines(text: str, place: Place) -> list[Line]:
    """Lines that follow one another in their file."""
    lines = enumerate(text.split("\n"), place.line)
    return [Line(each, Place(number, place.within)) for number, each in lines]
