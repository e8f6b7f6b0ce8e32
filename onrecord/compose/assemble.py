"""From the Markdown that Jinja gave to finished HTML."""

import html as entities
import re
from collections import Counter
from collections.abc import Iterator

from onrecord.compose import markup, tokens
from onrecord.compose.blocks import Blocks
from onrecord.compose.citations import KEY, Citations
from onrecord.compose.ledger import Ledger, Slot
from onrecord.compose.model import BLANK, TEXT, Heading, Link
from onrecord.compose.scan import scan
from onrecord.faults import UsageError

AT_SIGNS = re.compile(
    rf"""(?=[]\[<h@])(?: \]\([^()\s]*\) | </?[A-Za-z][^<>]*> | https?://\S+   # these are left alone
    | \[(?P<cited>(?:[^][@]*[\s;])?-?@(?!tbl-|fig-)\w[^][]*)\](?![(\[])
    | (?<![\w\\/])@(?:(?P<block>(?:tbl|fig)-\w+(?:-\w+)*)|(?P<key>{KEY})))""",
    re.X,
)
FOOTNOTE = re.compile(r"\[\^([^][\n]*)\](:?)")
BLOCK_EDGE = re.compile(
    rf"(</?(?:p|li|h\d|t[dh]|small|blockquote|div)\b[^<>]*>|{tokens.OPEN_BLOCK}\d+{tokens.END_OF_NUMBER}|{tokens.CLOSE_BLOCK})"
)
HEADING = re.compile(r"<h([1-6])([^<>]*)>(.*?)</h\1>", re.S)
TAG_OR_SLOT = re.compile(rf"<[^<>{tokens.SLOT}]*{tokens.SLOT}[^<>]*>|{tokens.SLOTS.pattern}")
ADDRESS = re.compile(r"""<(\w+)\b[^<>]*?\s(href|src|poster)=(?:"([^"]*)"|'([^']*)')""")
WORDS_BEFORE, WORDS_AFTER = 9, 6


class Assembler:
    def __init__(self, ledger: Ledger, blocks: Blocks, citations: Citations) -> None:
        self.ledger, self.blocks, self.citations = ledger, blocks, citations
        self.headings: list[Heading] = []
        self.links: dict[str, Link] = {}

    def prepare(self, text: str) -> str:
        """Replace maths, citations and cross-references with tokens, everywhere but in code."""
        pieces, prose, position = [], [], 0
        for kind, start, end in [*scan(text, jinja=False), ("end", len(text), len(text))]:
            before, part, position = text[position:start], text[start:end], end
            prose.append(before)
            if kind == "maths":
                part = self._maths(part)
            elif part == "\\$":
                part = "$"
            pieces += [
                AT_SIGNS.sub(self._at_sign, before) if "@" in before else before,
                "" if kind == "comment" else part,
            ]
        self._check_footnotes("".join(prose))
        return "".join(pieces)

    def _maths(self, source: str) -> str:
        from onrecord.compose.maths import to_mathml

        try:
            return self.ledger.token(Slot(to_mathml(source), source.strip("$")))
        except UsageError as error:
            self.ledger.fault(self.ledger.line_of(source), error.cause, error.fix)
            return ""

    def _at_sign(self, match: re.Match[str]) -> str:
        if match["cited"]:
            return self.citations.in_brackets(match["cited"])
        if match["block"]:
            return self.blocks.refer(match["block"])
        return self.citations.in_text(match["key"]) if match["key"] else match[0]

    def _check_footnotes(self, prose: str) -> None:
        called: set[str] = set()
        defined: set[str] = set()
        for match in FOOTNOTE.finditer(prose):
            starts_line = not prose[prose.rfind("\n", 0, match.start()) + 1 : match.start()].strip(
                " >"
            )
            if match[2] and starts_line and match[1] in defined:
                self.ledger.fault(
                    self.ledger.line_of(match[0]),
                    f"the footnote {match[0]} is written twice",
                    "Rename one.",
                )
            (defined if match[2] and starts_line else called).add(match[1])
        for name in sorted(called ^ defined):
            cause, fix = (
                ("has no text", f"Add a line: [^{name}]: …")
                if name in called
                else ("is never called", "Call it, or delete it.")
            )
            self.ledger.fault(
                self.ledger.line_of(f"[^{name}]"), f"the footnote [^{name}] {cause}", fix
            )

    def anchor_headings(self, html: str) -> str:
        taken = set(re.findall(r' id="([^"]*)"', html))
        repeats: Counter[str] = Counter()
        shift = "<h1" in html  # the title is the page's only h1

        def stable(match: re.Match[str]) -> str:
            """A number stays out of an id, so that a correction breaks no link."""
            slot = self.ledger.slots[int(match[1])]
            return slot.text if all(each.format == TEXT for each in slot.shown) else ""

        def anchored(match: re.Match[str]) -> str:
            level, attributes, inner = min(6, int(match[1]) + shift), match[2], match[3]
            words = tokens.without_superscripts(inner)
            if given := re.search(r' id="([^"]*)"', attributes):
                anchor = given[1]
            else:
                stem = tokens.SLOTS.sub(stable, tokens.plain(words)).lower()
                anchor = stem = (
                    "-".join(re.sub(rf"[^\w\s-]|{tokens.SLOT}", "", stem).split()) or "section"
                )
                while anchor in taken:
                    repeats[stem] += 1
                    anchor = f"{stem}-{repeats[stem]}"
                taken.add(anchor)
                attributes += f' id="{anchor}"'
            self.headings.append(
                Heading(level, entities.unescape(anchor), self.ledger.as_text(words))
            )
            link = f'<a class="anchor" href="#{anchor}" aria-label="Link to this section"></a>'
            return f"<h{level}{attributes}>{inner}{link}</h{level}>"

        return HEADING.sub(anchored, html)

    def fill(self, html: str, place: str = "") -> str:
        """Put each value in place of its token, and write it down with the words around it."""
        for run in BLOCK_EDGE.split(html):
            if tokens.SLOT in run:
                for slot, phrase in self._phrases(run):
                    self.ledger.keep(slot, f"{place}{phrase}")

        def filled(match: re.Match[str]) -> str:
            if match[1]:
                return self.ledger.slots[int(match[1])].html
            return tokens.SLOTS.sub(
                lambda inner: tokens.escape(self.ledger.slots[int(inner[1])].text), match[0]
            )

        html = TAG_OR_SLOT.sub(filled, html)
        self._note_links(html)
        return html

    def fill_inline(self, text: str) -> str:
        return self.fill(markup.inline_html(self.prepare(text)))

    def _phrases(self, run: str) -> Iterator[tuple[Slot, str]]:
        in_tags = [tag for tag in tokens.TAGS.findall(run) if tokens.SLOT in tag]
        for number in tokens.SLOTS.findall("".join(in_tags)):
            yield self.ledger.slots[int(number)], "A link or an image's description"
        pieces = tokens.SLOTS.split(tokens.plain(tokens.without_superscripts(run)))
        slots = [self.ledger.slots[int(number)] for number in pieces[1::2]]
        pieces[1::2] = [slot.text for slot in slots]
        for count, slot in enumerate(slots):
            if slot.shown:
                at = 2 * count + 1
                before = re.split(
                    r"(?<=[\w)\]%]{2}[.?!]) (?=[A-Z]|$)",
                    "".join(pieces[max(0, at - 20) : at])[-200:],
                )[-1].split(" ")
                after = re.split(r"(?<=[.?!]) (?=[A-Z])", "".join(pieces[at + 1 : at + 20])[:200])[
                    0
                ].split(" ")
                start = "… " * (len(before) > WORDS_BEFORE) + " ".join(before[-WORDS_BEFORE:])
                room = WORDS_AFTER + max(0, WORDS_BEFORE - len(before))
                end = " ".join(after[:room]) + " …" * (len(after) > room)
                yield slot, f"{start}{BLANK}{end}"

    def _note_links(self, html: str) -> None:
        for tag, attribute, double, single in ADDRESS.findall(html):
            target = entities.unescape(double or single)
            embedded = attribute != "href" or tag == "link"
            if target not in self.links or embedded:
                line = self.ledger.line_of(
                    f"({target}" if f"({target}" in self.ledger.note.body.text else target
                )
                self.links[target] = Link(target, line, embedded)
