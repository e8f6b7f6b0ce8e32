"""Composing one page: Jinja, then Markdown, then the passes over its tree."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from onrecord.compose.markdown.markup import as_lines
from onrecord.compose.markdown.parsed import Document
from onrecord.compose.model import Alarm, Page, Value, Words
from onrecord.compose.numbers import matching, typed
from onrecord.compose.passes import (
    callouts,
    citations,
    code,
    exhibits,
    footnotes,
    headings,
    links,
    regions,
    tables,
)
from onrecord.compose.stash import RESERVED, Place, Stash
from onrecord.compose.template.cells import source_of
from onrecord.compose.template.environment import Notes, Templates
from onrecord.compose.template.results import Quoted, for_jinja
from onrecord.read.model import Note, Passage, Reference
from onrecord.results.model import SCRIPT, Script, decode
from onrecord.support.tree import Element

CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
LONGEST_CALL = 60  # lines
COMPUTED = ("text", "printed", "fig", "tbl")


class Composer:
    """Makes one page, once. Compiling needs no results, so it can be done while a script runs."""

    def __init__(
        self, note: Note, literals: tuple[str, ...], references: dict[str, Reference]
    ) -> None:
        self.note, self.literals, self.references = note, (*literals, *note.literals), references
        self._stash = Stash(note.source)
        self._quoted: set[str] = set()
        self._templates = Templates(self._stash, note.script)
        self._compiled = [
            self._templates.compile(Passage(_clean(passage.text, self._stash), passage.line))
            for passage in (note.title, note.summary, note.body)
        ]

    def compose(self, key: str, results: str | None, others: dict[str, str]) -> Page:
        """Without results, as when its script failed, the page has only the faults of its text."""
        templates, names, own = self._templates, None, decode(results or "{}")
        script = templates.ledger.script = own.pop(SCRIPT, None)
        if results is not None:
            notes = {
                slug: Quoted(each, partial(self._quoting, slug)) for slug, each in others.items()
            }
            names = {"notes": Notes(notes)} | {name: for_jinja(each) for name, each in own.items()}
        document = Document(
            self._stash, *(templates.render(each, names) for each in self._compiled)
        )
        numbered = exhibits.place(document)
        alarms = () if self.note.numbers == "typed" else self._typed_numbers(document, own)
        if not templates.is_whole:
            return Page(key, faults=self._stash.sorted_faults(), alarms=alarms)
        page, ledger = _finish(key, document, numbered, self.references), templates.ledger
        sources = frozenset(
            each for site in templates.sites for each in ledger.sources(site).split()
        )
        kinds = {getattr(each, "kind", "") for each in self._stash.things}
        return page._replace(
            shown=bool(sources or kinds.intersection(COMPUTED)),
            alarms=alarms,
            reported=tuple(_reported(script, sources)) if script else (),
            sources=sources | self._quoted,
            branches=tuple(sorted(ledger.branches)),
            lines=tuple({site.name: site.line for site in templates.sites[::-1]}.items()),
        )

    def _typed_numbers(self, document: Document, results: dict[str, Any]) -> tuple[Alarm, ...]:
        patterns = []
        for text, line in self._templates.patterns:
            patterns.append(paragraph := Element("p"))
            paragraph.children = paragraph.adopt([text], Place(line))
        singles = matching.numbers(results)
        return typed.check(document, patterns, self.literals, singles, self.note.draft)

    def _quoting(self, slug: str, name: str) -> None:
        self._templates.ledger.last_quoted = f"{slug}/{name}"
        self._quoted.add(f"{slug}/{name}")


def _reported(script: Script, shown: frozenset[str]) -> Iterator[tuple[str, int]]:
    """A name that neither the script nor the page spells is not for readers."""
    lines = script.source.split("\n")
    for name, first in script.reported:
        later = enumerate(lines[first - 1 : first + LONGEST_CALL], first)
        own = (n for n, line in later if re.search(rf"\b{re.escape(name)} ?=", line))
        if (line := next(own, 0)) or name in shown:
            yield name, line or first
    yield from ((source_of(each.name), each.first - 1) for each in script.cells)


def compose_plain(
    key: str, source: str, passage: Passage, references: dict[str, Reference]
) -> Page:
    """Markdown that shows no results and may hold numbers: a plan, or a correction's reason."""
    stash = Stash(source)
    lines = as_lines(_clean(passage.text, stash), Place(passage.line))
    return _finish(key, Document(stash, [], [], lines), None, references)


def _clean(text: str, stash: Stash) -> str:
    """Without control characters, and without any that would be taken for part of a token."""
    return RESERVED.sub(
        lambda match: stash.token(Value(match[0], match[0])), CONTROL.sub(" ", text)
    )


def _equations(document: Document) -> dict[str, str]:
    if not document.spans("maths"):
        return {}
    from onrecord.compose.passes import maths

    return maths.typeset(document)


def _finish(
    key: str,
    document: Document,
    numbered: dict[str, str] | None,
    references: dict[str, Reference],
) -> Page:
    cited = citations.cite(document, references)
    names = (numbered or {}) | _equations(document) | headings.names(document)
    exhibits.refer(document, names, is_note=numbered is not None)
    callouts.mark(document)
    regions.mark(document)
    footnotes.place(document)
    code.highlight(document)
    tables.offer(document, has_downloads=numbered is not None)
    sections = headings.anchor(document)
    ids = links.ids(document) | {f"ref-{key}" for key, _ in cited}
    for box in document.body.find("input"):
        box.attributes.setdefault("aria-label", "Done" if "checked" in box.attributes else "To do")
    title, summary, body = (
        Words(each.inner_html(), each.text(lambda element: element.tag in ("script", "style")))
        for each in (document.title, document.summary, document.body)
    )
    return Page(
        key=key,
        title=title,
        summary=summary,
        body=body,
        marks=tuple(document.marks.items()),
        libraries=tuple(sorted(document.libraries)),
        headings=sections,
        ids=ids,
        links=links.gather(document),
        downloads=tuple(document.downloads.items()),
        references=cited,
        faults=document.stash.sorted_faults(),
    )
