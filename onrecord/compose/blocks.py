"""Tables and figures: their places in the text, their numbers, and references to them."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from onrecord.compose import tables, tokens
from onrecord.compose.ledger import Ledger, Slot
from onrecord.compose.model import NOTICES
from onrecord.compose.tokens import CLOSE_BLOCK, END_OF_NUMBER, OPEN_BLOCK
from onrecord.compose.values import Figure
from onrecord.faults import UsageError, nearest

BLOCK = re.compile(f"{OPEN_BLOCK}(\\d+){END_OF_NUMBER}([^{OPEN_BLOCK}{CLOSE_BLOCK}]*){CLOSE_BLOCK}")
NAMES = {"tbl": "Table", "fig": "Figure"}
INLINE_ONLY = re.compile(
    r"<(h\d|a|em|strong|td|th|small)\b[^>]*>(?:(?!</\1>).)*?" + OPEN_BLOCK + r"(\d+)", re.S
)


class _Block(NamedTuple):
    kind: str  # tbl, fig, or notices
    line: int
    id: str = ""
    content: Any = None
    alt: str = ""


class Blocks:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.downloads: dict[str, str] = {}
        self._blocks: list[_Block] = []
        self._references: list[tuple[int, str]] = []
        self._counts = dict.fromkeys(NAMES, 0)
        self._names: dict[str, str] = {}
        self._placed: dict[int, tuple[str, str]] = {}

    def table(
        self,
        line: int,
        data: Any,
        id: str = "",
        caption: Any = "",
        columns: Any = None,
        digits: Any = None,
        index: Any = None,
        rows: Any = None,
        highlight: Any = None,
    ) -> str:
        try:
            grid = tables.lay_out(self.ledger, line, data, columns, digits, index, rows, highlight)
            return self._place(_Block("tbl", line, id, grid), caption)
        except UsageError as error:
            self.ledger.fault(line, error.cause, error.fix)
            return ""

    def figure(self, line: int, chart: Any, id: str = "", caption: Any = "", alt: Any = "") -> str:
        if not isinstance(chart, Figure):
            str(chart)  # an unknown name says so here
            raise UsageError(
                "figure() needs a figure", "Give it a matplotlib Figure that the script reports."
            )
        return self._place(_Block("fig", line, id, chart.svg, self.ledger.show(alt, line)), caption)

    def notices(self, line: int) -> str:
        return self._place(_Block("notices", line), "")

    def _place(self, block: _Block, caption: Any) -> str:
        """The caption stays in the text, to be read as Markdown with the rest."""
        if block.id and not re.fullmatch(r"\w+(-\w+)*", str(block.id).replace(tokens.SLOT, " ")):
            raise UsageError(f"'{block.id}' cannot be an id", "Use letters, digits and hyphens.")
        self._blocks.append(block._replace(id=str(block.id).removeprefix(f"{block.kind}-")))
        words = " ".join(self.ledger.show(caption, block.line).split())
        return f"{OPEN_BLOCK}{len(self._blocks) - 1}{END_OF_NUMBER}{words}{CLOSE_BLOCK}"

    def refer(self, target: str) -> str:
        """A token for `@tbl-ID` or `@fig-ID`, which is filled in once all are numbered."""
        self._references.append((len(self.ledger.slots), target))
        return self.ledger.token(Slot("", ""))

    def number(self, html: str) -> None:
        for match in INLINE_ONLY.finditer(html) if self._blocks else ():
            cause = "a table or figure cannot stand in a heading, a link, a cell or emphasis"
            self.ledger.fault(self._blocks[int(match[2])].line, cause, "Give it a line of its own.")
        for match in BLOCK.finditer(html):
            block = self._blocks[int(match[1])]
            if block.kind in NAMES:
                self._counts[block.kind] += 1
                count = self._counts[block.kind]
                anchor = f"{block.kind}-{block.id or count}"
                if anchor in self._names:
                    self.ledger.fault(
                        block.line, f"two things have the id '{anchor}'", "Give each its own."
                    )
                self._names[anchor] = f"{NAMES[block.kind]}\xa0{count}"
                self._placed[int(match[1])] = anchor, self._names[anchor]
        for position, target in self._references:
            if name := self._names.get(target):
                self.ledger.slots[position] = Slot(f'<a href="#{target}">{name}</a>', name)
            elif not self.ledger.note.slug:  # a reason or a plan, which can point into its note
                name = f"the {NAMES[target[:3]].lower()}"
                self.ledger.slots[position] = Slot(f'<a href="#{target}">{name}</a>', name)
            elif not self.ledger.faults:
                fix = (
                    nearest(target, self._names)
                    if self._names
                    else 'Give table() or figure() an id="…".'
                )
                self.ledger.fault(
                    self.ledger.line_of(f"@{target}"), f"@{target} refers to nothing", fix
                )

    def expand(self, html: str, fill: Callable[[str], str]) -> str:
        """Put each block in place of its marker. `fill` puts values in place of their tokens."""

        def lift(paragraph: re.Match[str]) -> str:
            if OPEN_BLOCK not in paragraph[0]:
                return paragraph[0]
            return re.sub(r"<p>\s*</p>", "", BLOCK.sub(r"</p>\g<0><p>", paragraph[0]))

        def render(match: re.Match[str]) -> str:
            block = self._blocks[int(match[1])]
            if block.kind not in NAMES:
                return NOTICES
            anchor, name = self._placed[int(match[1])]
            try:
                return (self._table if block.kind == "tbl" else self._figure)(
                    block, anchor, name, match[2], fill
                )
            except UsageError as error:
                self.ledger.fault(block.line, error.cause, error.fix)
                return ""

        html = re.sub(r"<p>.*?</p>", lift, html, flags=re.S) if self._blocks else html
        return BLOCK.sub(render, re.sub(r"<table>.*?</table>", self._typed_table, html, flags=re.S))

    def _table(
        self, block: _Block, anchor: str, name: str, caption: str, fill: Callable[[str], str]
    ) -> str:
        grid: tables.Grid = block.content
        heads = [fill(column.heading) for column in grid.columns]
        headings = [tokens.plain(head) for head in heads]
        title = re.split(r"(?<=\w\w)\.(?: |$)", tokens.plain(tokens.without_superscripts(caption)))[
            0
        ]
        head = "".join(
            f"""<th scope="col"{' class="number"' * column.is_numeric}>{html}</th>"""
            if html
            else "<td></td>"
            for column, html in zip(grid.columns, heads, strict=True)
        )
        rows = tables.body(self.ledger, block.line, grid, title or name, headings)
        table = (
            f'<table aria-labelledby="{anchor}-caption">'
            f"<thead><tr>{head}</tr></thead>\n<tbody>{rows}</tbody></table>"
        )
        return (
            f'<figure class="table" id="{anchor}">'
            f'<figcaption id="{anchor}-caption"><b>{name}.</b> {caption}</figcaption>'
            f"{self._boxed(table, anchor, name, tables.as_csv(grid, headings))}</figure>"
        )

    def _typed_table(self, match: re.Match[str]) -> str:
        rows = re.findall(r"<tr\b.*?</tr>", match[0], re.S)
        cells = [re.findall(r"<t[dh]\b.*?</t[dh]>", row, re.S) for row in rows]
        number = len(self.downloads) + 1
        csv = tables.write_csv([map(tokens.plain, row) for row in cells])
        table = re.sub(r"<th\b[^>]*></th>", "<td></td>", match[0])
        boxed = self._boxed(table, f"table-{number}", f"Unnumbered table {number}", csv)
        return f'<div class="table">{boxed}</div>'

    def _boxed(self, table: str, anchor: str, name: str, csv: str) -> str:
        box = f'<div class="scroll" role="region" tabindex="0" aria-label="{name}">{table}</div>'
        self.downloads[f"{anchor}.csv"] = csv
        if not self.ledger.note.slug:  # a reason or a plan has no downloads
            return box
        link = f'href="{anchor}.csv" download aria-label="{name} as CSV"'
        return f'{box}<a class="download" {link}>CSV</a>'

    def _figure(
        self, block: _Block, anchor: str, name: str, caption: str, fill: Callable[[str], str]
    ) -> str:
        self.downloads[f"{anchor}.svg"] = block.content
        alt = tokens.escape(tokens.plain(fill(block.alt) or caption) or name)
        # Ids are the page's, so two figures must not share any.
        svg = re.sub(
            r"<[^<>]*>",
            lambda tag: (
                re.sub(r'( id="|href="#|url\(#)', rf"\1{anchor}-", tag[0])
                if "#" in tag[0] or " id=" in tag[0]
                else tag[0]
            ),
            block.content,
        )
        svg = svg.replace("<svg ", f'<svg role="img" aria-label="{alt}" ', 1)
        caption = f"<figcaption><b>{name}.</b> {caption}</figcaption>"
        return f'<figure class="chart" id="{anchor}">{svg}{caption}</figure>'
