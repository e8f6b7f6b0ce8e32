"""Composing one page."""

import json
import re
from typing import Any

from onrecord.compose import markup, tokens
from onrecord.compose.assemble import Assembler
from onrecord.compose.blocks import Blocks
from onrecord.compose.citations import Citations
from onrecord.compose.claims import Claims
from onrecord.compose.ledger import Ledger, Slot
from onrecord.compose.model import QUOTED, Page, Shown, Words
from onrecord.compose.naming import Namer, is_result
from onrecord.compose.results import Fields, trace
from onrecord.compose.template import Notes, Templates
from onrecord.compose.values import quote
from onrecord.faults import UsageError
from onrecord.read.model import Note, Passage, Reference

CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
NOT_SEARCHED = re.compile(
    r'<svg.*?</svg>|<a class="download".*?</a>|<(script|style)\b.*?</\1>', re.S
)


class Composer:
    """Makes one page, once. Compiling needs no results, so it can be done while a script runs."""

    def __init__(
        self, note: Note, literals: tuple[str, ...], references: dict[str, Reference]
    ) -> None:
        self._writer = writer = _Writer(note, literals, references)
        self._templates = Templates(writer.ledger, writer.namer, writer.filters())
        self._compiled = [
            self._templates.compile(Passage(_clean(passage.text), passage.line))
            for passage in (note.title, note.summary, note.body)
        ]

    def compose(self, key: str, results: str | None, others: dict[str, str]) -> Page:
        """Without results, as when its script failed, the page has only the faults of its text."""
        if results is None:
            return self._writer.page(
                key, *(each if isinstance(each, str) else "" for each in self._compiled)
            )
        notes = {
            slug: Fields(json.loads(each), f"notes[{quote(slug)}]") for slug, each in others.items()
        }
        names = {"notes": Notes(notes)} | {
            name: trace(plain, name) for name, plain in json.loads(results).items()
        }
        return self._writer.page(
            key, *(self._templates.render(each, names) for each in self._compiled)
        )


def compose_plain(
    key: str, source: str, passage: Passage, references: dict[str, Reference]
) -> Page:
    """Markdown that shows no results and may hold numbers: a plan, or a correction's reason."""
    note = Note("", source, key, Passage("", 1), passage)
    return _Writer(note, (), references).page(key, "", "", _clean(passage.text))


def _clean(text: str) -> str:
    return tokens.disarm(CONTROL.sub(" ", text))


class _Writer:
    def __init__(
        self, note: Note, literals: tuple[str, ...], references: dict[str, Reference]
    ) -> None:
        self.ledger = Ledger(note, (*literals, *note.literals))
        self.namer = Namer()
        self.claims = Claims(self.ledger, self.namer)
        self.blocks = Blocks(self.ledger)
        self.citations = Citations(self.ledger, references)
        self.assembler = Assembler(self.ledger, self.blocks, self.citations)

    def filters(self) -> dict[str, Any]:
        return {
            "_table": self.blocks.table,
            "_figure": self.blocks.figure,
            "_corrections": self.blocks.notices,
            "_literal": self.literal,
            "_quoted": self.quoted,
            "_branch": self.claims.branch,
            "_mark": self.claims.mark,
            "_claim": self.claims.open,
            "_endclaim": self.claims.close,
        }

    def literal(self, line: int, text: Any) -> Any:
        typed = str(text)
        if is_result(text) or tokens.RESERVED.search(typed):  # or already a stand-in
            return text
        return self.ledger.token(Slot(tokens.escape(typed), typed))

    def quoted(self, line: int, text: Any, source: str = "") -> str:
        if is_result(text) or not str(source).strip():
            raise UsageError(
                "quoted() takes a typed figure and its source",
                'Write quoted("+3.47", source="who, and where").',
            )
        text, key = str(text), f"quoted {quote(str(text))}"
        html = (
            f'<span class="quoted" title="Quoted from {tokens.escape(source)}" '
            f'data-key="{tokens.escape(key)}">{tokens.escape(text)}</span>'
        )
        return self.ledger.token(
            Slot(html, text, (Shown(key, QUOTED, text, "", str(source), line),))
        )

    def page(self, key: str, title: str, summary: str, body: str) -> Page:
        ledger, assembler = self.ledger, self.assembler
        title, summary, body = (
            assembler.prepare(self.claims.tighten(each)) for each in (title, summary, body)
        )
        if tokens.OPEN_BLOCK in title + summary:
            ledger.fault(
                ledger.note.title.line,
                "a title or summary cannot hold a table or figure",
                "Move it to the body.",
            )
        try:
            body = markup.to_html(body)
        except UsageError as error:
            if all(fault.warning for fault in ledger.faults):  # else one of those is the cause
                ledger.fault(ledger.note.body.line, error.cause, error.fix)
            body = ""
        self.blocks.number(body)
        title = assembler.fill(self.claims.finish(markup.inline_html(title)), "Title: ")
        summary = assembler.fill(self.claims.finish(markup.inline_html(summary)), "Summary: ")
        body = assembler.fill(assembler.anchor_headings(self.claims.finish(body)))
        body = self.blocks.expand(body, assembler.fill_inline).replace(
            "<pre>", '<pre tabindex="0">'
        )
        if tokens.RESERVED.search(title + summary + body) and not ledger.faults:
            cause = "a table, a figure or a macro's text was cut up, or put inside another"
            ledger.fault(ledger.note.body.line, cause, "Show it whole, on a line of its own.")
        references = self.citations.listed()
        return Page(
            key=key,
            title=Words(title, tokens.plain(title)),
            summary=Words(summary, tokens.plain(summary)),
            body=Words(
                body,
                tokens.plain(re.sub(r"</(?:t[dh]|figcaption)>", " ", NOT_SEARCHED.sub(" ", body))),
            ),
            shown=tuple(ledger.shown),
            headings=tuple(assembler.headings),
            ids=self._ids(body) | {f"ref-{key}" for key, _ in references},
            links=tuple(assembler.links.values()),
            downloads=tuple(self.blocks.downloads.items()),
            references=references,
            faults=tuple(sorted(set(ledger.faults), key=lambda fault: (len(fault.place), fault))),
        )

    def _ids(self, body: str) -> frozenset[str]:
        ids: set[str] = set()
        for each in re.findall(r'<\w[^<>]*? id="([^"]*)"', body):
            if each in ids or each.startswith("_"):
                fix = "Choose another. Ids that start with _ are the site's own."
                self.ledger.fault(self.ledger.line_of(f"#{each}"), f"the id '{each}' is taken", fix)
            ids.add(tokens.plain(each))
        return frozenset(ids)
