"""Makes an element of each block, whose text Python-Markdown then converts."""

import re
from collections.abc import Iterable
from html import escape
from itertools import accumulate, count, groupby
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.util import AtomicString

from onrecord.compose.markdown import foreign, spans
from onrecord.compose.markdown.blocks import CODE, Block
from onrecord.compose.stash import Line, Origin, Stash
from onrecord.support import limits

DEFINITION = re.compile(
    r"""\[((?:[^][\\]|\\.)+)\]:\s*(<[^<>\n]*>|\S+)(?:\s+("[^"]*"|'[^']*'|\([^()]*\)))? *(?:\n|$)"""
)
HANDLE_DEFINITION = re.compile(r"(\[@[^][\n]+\]):\s+\S*[/#]")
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


class ElementBuilder:
    """Builds the elements of one page's texts, and marks each with the lines that it came from.

    It lasts for the page, since a caption may use a link that the body defines.
    """

    def __init__(self, stash: Stash) -> None:
        self.stash = stash
        self._md: Markdown  # the one that is converting the present text
        self._tokens: dict[spans.Span, str] = {}
        self._links: dict[str, tuple[str, str]] = {}  # the target and the title for each label
        self._handles: list[str] = []
        self._footnotes: list[Element] = []  # those that were written in their sentences
        self._footnote_names = (f"inline-{number}" for number in count(1))

    def find_handles(self, body: str) -> None:
        """Note each `[@name]` that the body defines as a link, and so is no citation."""
        self._handles = HANDLE_DEFINITION.findall(body.lower())

    def build(self, blocks: list[Block], md: Markdown, root: Element) -> None:
        """Add these blocks to the tree that `md` is converting, and give it the page's links."""
        self._md, self._footnotes = md, []
        self._add_blocks(blocks, root)
        root.extend(self._footnotes)
        md.references.update(self._links)

    def origin(self, lines: list[Line], role: str = "", label: str = "") -> str:
        """A token that says where these lines are in the source."""
        return self.stash.token(Origin([line.place for line in lines], role, label))

    def _protect(self, text: str, pattern: re.Pattern[str] = spans.IN_MARKDOWN) -> str:
        """Put a token in place of each span that Markdown must leave alone."""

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

    def _add_blocks(self, blocks: list[Block], parent: Element, tight: bool = False) -> None:
        """Add blocks in order. Neighbouring items that have the same bullet make one list."""
        for bullet, group in groupby(blocks, lambda block: block.kind == "item" and block.sign):
            if bullet:
                self._add_list(list(group), parent)
            else:
                for block in group:
                    self._add_block(block, parent, tight)

    def _add_list(self, items: list[Block], parent: Element) -> None:
        start = {"start": str(int(items[0].label))} if items[0].label not in ("", "1") else {}
        element = SubElement(parent, "ol" if items[0].label else "ul", start)
        later = [*items[1:], *(child for item in items for child in item.children[1:])]
        is_tight = not any(block.after_gap for block in later)
        for item in items:
            self._add_blocks(item.children, SubElement(element, "li"), is_tight)

    def _add_block(self, block: Block, parent: Element, tight: bool) -> None:
        def add(tag: str, lines: list[Line], role: str = "") -> Element:
            origin = self.origin(lines or [Line("", block.place)], role, block.label)
            return SubElement(parent, tag, {ORIGIN: origin})

        text = "\n".join(line.text for line in block.lines)
        if block.kind == "quote":
            self._add_blocks(block.children, add("blockquote", []))
        elif block.kind == "footnote":
            self._add_blocks(block.children, add("div", [], "footnote"))
        elif block.kind in CODE:
            self._refuse(foreign.in_fence(block.label), [Line("", block.place)])
            code = SubElement(add("pre", block.lines, "code"), "code")
            code.text = self._verbatim(escape(text.rstrip()))
        elif block.kind == "html":
            # Python-Markdown drops the <p> around stashed HTML that starts with a comment.
            html = f"<!--{self.origin(block.lines)}-->{self._protect(text, spans.IN_HTML)}"
            SubElement(parent, "p").text = self._verbatim(html)
        elif block.kind == "rule":
            add("hr", [])
        elif block.kind == "table":
            self._add_table(block, parent)
        elif len(text) > limits.PARAGRAPH_CHARACTERS:  # Python-Markdown's time would be quadratic
            cause = f"a paragraph is over the limit of {limits.PARAGRAPH_CHARACTERS:,} characters"
            self.stash.fault(block.place.line, cause, "Split it with blank lines.")
        elif lines := self._take_definitions(block):
            role = "tight" if block.kind == "inline" or (tight and not block.label) else ""
            element = add(f"h{block.label}" if block.label else "p", lines, role)
            text = self._protect("\n".join(line.text.lstrip(" \t") for line in lines))
            self._refuse(foreign.in_prose(text), lines)
            element.text = self._take_footnotes(text, lines).strip(" \t")
            if block.kind == "paragraph" and (role := _make_figure(element, parent)):
                element.set(ORIGIN, self.origin(lines, role))

    def _verbatim(self, html: str) -> AtomicString:
        """A placeholder that will come out as this HTML."""
        return AtomicString(self._md.htmlStash.store(html))

    def _refuse(self, found: Iterable[foreign.Found], lines: list[Line]) -> None:
        for offset, cause, fix in found:
            self.stash.fault(lines[offset].place.line, cause, fix)

    def _take_footnotes(self, text: str, lines: list[Line]) -> str:
        """Make a footnote of each `^[…]`, and give the text with a call in its place."""
        while match := INLINE_FOOTNOTE.search(text):
            start = match.start()
            if (end := _closing_bracket(text, start + 1)) is None:
                break
            name, own_lines = next(self._footnote_names), lines[text.count("\n", 0, start) :]
            footnote = Element("div", {ORIGIN: self.origin(own_lines, "footnote", name)})
            words = self._protect(text[start + 2 : end])
            SubElement(footnote, "p", {ORIGIN: self.origin(own_lines)}).text = words
            self._footnotes.append(footnote)
            text = text[:start] + self._protect(f"[^{name}]") + text[end + 1 :]
        return text

    def _take_definitions(self, block: Block) -> list[Line]:
        """Keep the links that a paragraph starts by defining, and give the rest of its lines."""
        lines = block.lines
        while block.kind == "paragraph" and lines and lines[0].text.lstrip().startswith("["):
            if not (match := DEFINITION.match("\n".join(line.text.strip() for line in lines[:4]))):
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
        # Python-Markdown's tables extension makes the cells. It would take an indent for code.
        self._md.parser.parseBlocks(parsed := Element("div"), [text.lstrip(" ")])
        if (table := parsed.find("table")) is None:
            cause = "this table's line of dashes has another number of columns than its headings"
            self.stash.fault(block.lines[1].place.line, cause, "Give each heading its dashes.")
            return
        parent.append(table)
        headings, _dashes, *body = block.lines
        for row, line in zip(table.iter("tr"), [headings, *body], strict=False):
            row.set(ORIGIN, self.origin([line]))


def _closing_bracket(text: str, opening: int) -> int | None:
    """The position of the bracket that closes the one at `opening`, if any does."""
    depths = accumulate({"[": 1, "]": -1}.get(character, 0) for character in text[opening:])
    return next((position for position, depth in enumerate(depths, opening) if not depth), None)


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
    if above is not None and above.tag == "table" and (caption := TABLE_CAPTION.fullmatch(text)):
        paragraph.text = None
        paragraph.tag, paragraph.attrib["id"] = "figure", caption["id"] or "tbl-"
        SubElement(paragraph, "figcaption").text = caption["words"]
        parent.remove(above)
        paragraph.append(above)
        return "captioned"
    return ""
