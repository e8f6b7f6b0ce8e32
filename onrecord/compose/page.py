"""Composing one page: Jinja, then Markdown, then the passes over its tree."""

import re
from collections.abc import Iterator
from functools import partial
from html import unescape
from itertools import groupby
from typing import Any

from onrecord.compose.markdown.markup import as_lines
from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.model import Alarm, Download, Page, Past, Words
from onrecord.compose.numbers import typed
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
from onrecord.compose.stashed import Exhibit, Literal, Shown
from onrecord.compose.template.cells import source_of
from onrecord.compose.template.environment import Notes, Templates
from onrecord.compose.template.results import Quoted, for_jinja
from onrecord.document import nodes
from onrecord.document.packed import pack
from onrecord.read.model import Note, Passage, Reference
from onrecord.results.model import SCRIPT, Script, decode
from onrecord.support.files import digest
from onrecord.support.tree import Element, Node, Text

CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
LONGEST_CALL = 60  # lines
NUMERIC_REFERENCE = re.compile(r"&#(?:\d{1,8}|[xX][\da-fA-F]{1,8});?")


class Composer:
    """Makes the Page of one note, once."""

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

    def compose(
        self, key: str, results: str | None, others: dict[str, str], past: Past | None = None
    ) -> Page:
        """Fill the note in. Without results, as when its script failed, it gives only faults."""
        templates, names, own = self._templates, None, decode(results or "{}")
        script = templates.ledger.script = own.pop(SCRIPT, None)
        if results is not None:
            notes = {
                slug: Quoted(
                    encoded,
                    partial(self._note_quoted, slug),
                    partial(past.document, slug) if past else None,
                )
                for slug, encoded in others.items()
            }
            names = {"notes": Notes(notes)} | {
                name: for_jinja(result) for name, result in own.items()
            }
        self._report_unfilled({*own, *(["notes"] if others else [])})
        parsed = ParsedNote(
            self._stash, *(templates.render(template, names) for template in self._compiled)
        )
        numbered = exhibits.place(parsed)
        alarms = () if self.note.numbers == "typed" else self._typed_numbers(parsed, own)
        if not templates.is_whole:
            return Page(key, faults=self._stash.sorted_faults(), alarms=alarms)
        page, ledger = _finish(key, parsed, numbered, self.references), templates.ledger
        sources = frozenset(
            source for expression in templates.expressions for source in ledger.sources(expression)
        )
        printed = (thing.node for thing in self._stash.things if isinstance(thing, Shown | Exhibit))
        has_results = any(isinstance(node, nodes.Result) for node in printed)
        return page._replace(
            shown=bool(sources) or has_results,
            alarms=alarms,
            reported=tuple(_script_lines(script, sources)) if script else (),
            sources=sources | self._quoted,
            branches=tuple(sorted(ledger.branches)),
            lines=tuple(
                {
                    expression.name: expression.line for expression in templates.expressions[::-1]
                }.items()
            ),
        )

    def _report_unfilled(self, results: set[str]) -> None:
        """Report each tag that names a result, and would be published as it was typed."""
        for name, text, line, is_in_maths in self._stash.unfilled:
            if name in results and is_in_maths:
                inner = text[2:-2].strip()
                fix = f"For the result, write {{{{ {inner} }}}}. For TeX, write {{{inner}}}."
                self._stash.fault(line, f"{text} would be set as TeX, and not filled in", fix)
            elif name in results:
                fix = "To show the result, use <pre>…</pre> or transcript(…) in place of the fence."
                cause = f"{text} is in a block of code, and so is shown as it was typed"
                self._stash.fault(line, cause, fix, warning=True)

    def _typed_numbers(self, parsed: ParsedNote, results: dict[str, Any]) -> tuple[Alarm, ...]:
        patterns = []
        for text, line in self._templates.patterns:
            patterns.append(paragraph := Element("p"))
            paragraph.children = paragraph.adopt([text], Place(line))
        return typed.check(parsed, patterns, self.literals, results, self.note.draft)

    def _note_quoted(self, slug: str, name: str) -> None:
        self._templates.ledger.last_quoted = f"{slug}/{name}"
        self._quoted.add(f"{slug}/{name}")


def _script_lines(script: Script, shown: frozenset[str]) -> Iterator[tuple[str, int]]:
    """Each result and cell, with its line in the script.

    A result whose name neither the script nor the page spells is left out.
    """
    lines = script.source.split("\n")
    for name, first in script.reported:
        later = enumerate(lines[first - 1 : first + LONGEST_CALL], first)
        own = (n for n, line in later if re.search(rf"\b{re.escape(name)} ?=", line))
        if (line := next(own, 0)) or name in shown:
            yield name, line or first
    yield from ((source_of(cell.name), cell.first - 1) for cell in script.cells)


def compose_plain(
    key: str, source: str, passage: Passage, references: dict[str, Reference]
) -> Page:
    """Compose Markdown that has no Jinja and may hold numbers: a plan, or a reason."""
    stash = Stash(source)
    lines = as_lines(_clean(passage.text, stash), Place(passage.line))
    return _finish(key, ParsedNote(stash, [], [], lines), None, references)


def _clean(text: str, stash: Stash) -> str:
    """Take out control characters, and hide any that would be taken for part of a token."""
    text = NUMERIC_REFERENCE.sub(
        lambda match: sign if RESERVED.fullmatch(sign := unescape(match[0])) else match[0], text
    )
    return RESERVED.sub(lambda match: stash.token(Literal(match[0])), CONTROL.sub(" ", text))


def _equations(parsed: ParsedNote) -> dict[str, str]:
    if not parsed.spans("maths"):
        return {}
    from onrecord.compose.passes import maths

    return maths.typeset(parsed)


def _finish(
    key: str,
    parsed: ParsedNote,
    numbered: dict[str, str] | None,
    references: dict[str, Reference],
) -> Page:
    cited = citations.cite(parsed, references)
    names = (numbered or {}) | _equations(parsed) | headings.names(parsed)
    exhibits.refer(parsed, names, is_note=numbered is not None)
    callouts.mark(parsed)
    regions.mark(parsed)
    footnotes.place(parsed)
    code.highlight(parsed)
    tables.name_the_rest(parsed, has_downloads=numbered is not None)
    sections = headings.anchor(parsed)
    ids = links.ids(parsed) | {f"ref-{key}" for key, _ in cited}
    for box in parsed.body.find("input"):
        box.attributes.setdefault("aria-label", "Done" if "checked" in box.attributes else "To do")
    linked, downloads = links.gather(parsed), tuple(_downloads(key, parsed.body))
    libraries = {figure.library for figure in parsed.body.all(nodes.Figure)} - {""}
    return Page(
        key=key,
        title=_packed(parsed.title),
        summary=_packed(parsed.summary),
        body=_packed(parsed.body),
        libraries=tuple(sorted(libraries)),
        headings=sections,
        ids=ids,
        links=linked,
        downloads=downloads,
        references=cited,
        faults=parsed.stash.sorted_faults(),
    )


def _downloads(page_key: str, body: Element) -> Iterator[Download]:
    for node in body.find():
        if isinstance(node, nodes.Table) and node.file:
            yield Download(node.file, "table", page_key)
        elif isinstance(node, nodes.Figure):
            kind, key = (
                "chart" if node.library else "image" if node.is_image else "figure",
                digest(node.svg, node.marks, node.spec),
            )
            yield Download(node.attributes["id"], kind, key)


def _packed(part: Element) -> Words:
    """Pack a part for the later steps, without what only the passes needed."""
    del part.parent
    _tidy(part)
    return Words(pack(part), part.text(lambda element: element.tag in ("script", "style")))


def _tidy(element: Element) -> None:
    """Join each run of words in one node, and drop the places and the tokens' meanings."""
    children: list[Node] = []
    for is_text, group in groupby(element.children, lambda node: isinstance(node, Text)):
        run = list(group)
        children += [Text("".join(node.words for node in run))] if is_text else run
    element.place, element.children = None, element.adopt(children)
    for node in (*children, *getattr(element, "in_attributes", ())):
        if isinstance(node, Element):
            _tidy(node)
