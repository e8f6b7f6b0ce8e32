"""Finds the blocks of a text by GitHub's rules: which lines are code, and how the others nest.

Python-Markdown's own rules for lists, fences and HTML differ from GitHub's, and it forgets line
numbers, so `converter.GitHubBlocks` gives it these instead. The scanner that hides code from Jinja
uses the same `Outline`, so the two cannot disagree.
"""

import re

from markdown.util import BLOCK_LEVEL_ELEMENTS

from onrecord.compose.stash import Line, Place
from onrecord.support import limits
from onrecord.support.faults import UsageError

MARKERS = re.compile(r"(?:[ \t>]|[-*+](?=\s)|\d+[.)](?=\s))*")
QUOTE = re.compile(r" {0,3}> ?")
ITEM = re.compile(r" {0,3}(?P<number>\d{1,9})?(?P<sign>(?(number)[.)]|[-*+]))(?P<gap> +|$)")
FOOTNOTE = re.compile(r" {0,3}\[\^([^][\n]+)\]: *")
FENCE = re.compile(r"( {0,3})(`{3,}(?=[^`]*$)|~{3,})(.*)")
HEADING = re.compile(r" {0,3}(#{1,6})(?=\s|$)(.*?)(?:\s#+)?\s*$")
UNDERLINE = re.compile(r" {0,3}(=+|-+)\s*$")
RULE = re.compile(r" {0,3}([-*_])(?:\s*\1){2,}\s*$")
TABLE_RULE = re.compile(r" {0,3}(?=.*[|:])\|? *:?-+:? *(?:\| *:?-+:? *)*\|?\s*$")
PIPES = re.compile(r"(?<!\\)\|")
VERBATIM = "pre|script|style|textarea"
BLOCK_TAGS = "|".join({*BLOCK_LEVEL_ELEMENTS} - {"video", "math", "canvas", "object", "output"})
ATTRIBUTE = r"""\s+[\w:.-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>`]+))?"""
# How a block of HTML starts, and what ends it if an empty line does not.
HTML = (
    (re.compile(rf" {{0,3}}<(?:{VERBATIM})(?=[\s>]|$)", re.I), rf"(?i)</(?:{VERBATIM})>"),
    (re.compile(r" {0,3}<!--"), "-->"),
    (re.compile(rf" {{0,3}}</?(?:{BLOCK_TAGS}|center)(?=[\s>]|/>|$)", re.I), ""),
)
TAG = rf"</?[A-Za-z][A-Za-z0-9-]*(?:{ATTRIBUTE})*\s*/?>"
LONE_TAG = re.compile(rf" {{0,3}}{TAG}\s*$")
CODE = ("fence", "indented")


class Block:
    """A block of Markdown: a container, such as a quotation, has children, and a leaf has lines.

    `sign` is an item's bullet, a fence's bar or what ends some HTML. `label` is an item's number,
    a footnote's name, a fence's language or a heading's level.
    """

    def __init__(self, kind: str, sign: str = "", label: str = "", indent: int = 0) -> None:
        self.kind, self.sign, self.label, self.indent = kind, sign, label, indent
        self.children: list[Block] = []
        self.lines: list[Line] = []
        self.place, self.after_gap = Place(1), False


class Outline:
    """Builds the tree of a text's blocks, as it is given the text line by line."""

    def __init__(self) -> None:
        self.root = Block("root")
        self.leaf: Block | None = None  # the one that the next line may continue
        self._open = [self.root]  # the containers that the next line may stay in
        self._after_gap = False

    def add(self, line: Line) -> str:
        """Take the next line, and say what kind of leaf it is part of."""
        text = MARKERS.sub(lambda markers: markers[0].expandtabs(4), line.text, 1)
        depth, text = self._enter(text)
        leaf, matched = self.leaf, depth == len(self._open)
        if leaf and matched and self._continues(leaf, text, line):
            self._after_gap = leaf.kind == "indented" and not text.strip()
            return leaf.kind
        paragraph = leaf if leaf and leaf.kind == "paragraph" else None
        while found := _container(text, interrupts=bool(paragraph and matched)):
            self._attach(found[0], depth, line.place)
            self._open.append(found[0])
            text, depth, paragraph = found[1], depth + 1, None
            if depth > limits.NESTING:
                cause = f"lists or quotes are nested more than {limits.NESTING} deep"
                raise UsageError(cause, "Flatten them.")
        if not text.strip():
            del self._open[depth:]
            self._after_gap = not line.text.strip(" \t>")
            self.leaf = None
            return ""
        if paragraph and matched and self._underlines(paragraph, text, line):
            return "paragraph"
        in_table = matched and self.leaf and self.leaf.kind == "table"
        block, text = _leaf(text, interrupts=bool(paragraph))
        if leaf and block.kind == "paragraph" and (paragraph or in_table):
            block = leaf
        else:
            self._attach(block, depth, line.place)
            self.leaf = block if block.kind not in ("heading", "rule") else None
        if block.kind != "fence":
            self._extend(block, text, line)
        return block.kind

    def is_code(self, text: str) -> bool:
        """Whether a line would be code if it came next."""
        depth, text = self._enter(text.expandtabs(4))
        kind = self.leaf.kind if self.leaf else ""
        if kind in ("fence", "html") and depth == len(self._open):
            return kind == "fence"
        return text.startswith("    ") and kind != "paragraph"

    def _enter(self, text: str) -> tuple[int, str]:
        """How many of the open containers a line stays in, and its text inside those."""
        for depth, block in enumerate(self._open[1:], 1):
            if block.kind == "quote" and (mark := QUOTE.match(text)):
                text = text[mark.end() :]
            elif block.kind != "quote" and not text[: block.indent].strip(" "):
                text = text[block.indent :]
            else:
                return depth, text
        return len(self._open), text

    def _attach(self, block: Block, depth: int, place: Place) -> None:
        """Close the containers deeper than `depth`, and add a block to the innermost left."""
        del self._open[depth:]
        self._open[-1].children.append(block)
        block.place, block.after_gap = place, self._after_gap
        self.leaf, self._after_gap = None, False

    def _extend(self, leaf: Block, text: str, line: Line) -> None:
        """Add a line to a leaf, and close the leaf if it is HTML that ends there."""
        leaf.lines.append(Line(text, line.place))
        # `markdown="1"` is how Python-Markdown's users ask for what an empty line does on GitHub.
        if leaf.kind == "html" and re.search(leaf.sign or r"\smarkdown=[^<>]*>\s*$", text):
            self.leaf = None

    def _continues(self, leaf: Block, text: str, line: Line) -> bool:
        """Whether a line belongs to a leaf whatever it looks like. If so, it is added."""
        if leaf.kind == "fence":
            if re.fullmatch(rf" {{0,3}}{leaf.sign}+\s*", text):
                self.leaf = None
                return True
            margin = min(leaf.indent, len(text) - len(text.lstrip(" ")))
            text = text[margin:] if margin or len(self._open) > 1 else line.text
        elif leaf.kind == "indented" and not text[:4].strip():
            text = text[4:]
        elif leaf.kind == "html":
            if not (leaf.sign or text.strip()):
                return False
        elif not (leaf.kind == "paragraph" and text.strip() and _is_in_maths(leaf)):
            return False
        self._extend(leaf, text, line)
        return True

    def _underlines(self, paragraph: Block, text: str, line: Line) -> bool:
        """Whether a line makes a heading of the paragraph above, or a table of its last line."""
        if underline := UNDERLINE.match(text):
            paragraph.kind, paragraph.label = "heading", "1" if "=" in underline[1] else "2"
            self.leaf = None
        elif TABLE_RULE.match(text) and PIPES.search(paragraph.lines[-1].text):
            head = paragraph.lines.pop()
            self._attach(table := Block("table"), len(self._open), head.place)
            table.lines, self.leaf = [head, Line(text, line.place)], table
        else:
            return False
        return True


def _is_in_maths(paragraph: Block) -> bool:
    """Whether a paragraph has an open `$$`. A formula's line may start with -, and is no list."""
    if "$$" in (last := paragraph.lines[-1].text) and "`" not in last and last.count("$$") % 2:
        opens = last.lstrip().startswith("$$") or last.rstrip().endswith(" $$")
        paragraph.sign = "$$" if opens and not paragraph.sign else ""
    return bool(paragraph.sign)


def _container(text: str, interrupts: bool) -> tuple[Block, str] | None:
    """The container that starts here, if one does, and the text inside it."""
    if match := QUOTE.match(text):
        return Block("quote"), text[match.end() :]
    if match := FOOTNOTE.match(text):
        return Block("footnote", label=match[1], indent=4), text[match.end() :]
    if not (match := ITEM.match(text)) or RULE.match(text):
        return None
    is_empty = not text[match.end() :].strip()
    if interrupts and (is_empty or match["number"] not in (None, "1")):
        return None  # a sentence that happens to wrap before "1999. "
    indent = match.start("gap") + 1 if is_empty or len(match["gap"]) > 4 else match.end()
    return Block("item", match["sign"], match["number"] or "", indent), text[indent:]


def _leaf(text: str, interrupts: bool) -> tuple[Block, str]:
    """The leaf that starts here, and its text. `interrupts` says that a paragraph is open."""
    if text.startswith("    "):
        return (Block("paragraph"), text) if interrupts else (Block("indented"), text[4:])
    if match := FENCE.match(text):
        return Block("fence", match[2], match[3].strip(), len(match[1])), ""
    if match := HEADING.match(text):
        return Block("heading", label=str(len(match[1]))), match[2]
    if RULE.match(text):
        return Block("rule"), ""
    if "<" in text[:4]:
        for start, end in HTML:
            if start.match(text):
                return Block("html", end), text
        if not interrupts and LONE_TAG.match(text):
            return Block("html"), text
    return Block("paragraph"), text
