"""Comparing a page with a record in format 1, by that format's rule: each value under its name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from onrecord.compose import formats
from onrecord.record.findings import CLAIMS, PROSE, Comparison, Finding
from onrecord.record.grids import Table
from onrecord.record.model import BLANK, Change, Correction, Entry
from onrecord.record.prose import opposite
from onrecord.record.quantities import NUMERAL, is_same
from onrecord.record.view import View
from onrecord.support.faults import UsageError
from onrecord.support.tree import Element


class _Shown(NamedTuple):
    name: str
    text: str
    exact: float | None
    element: Element

    def shows(self, entry: Entry) -> bool:
        if self.exact is not None and self.text != entry.text:
            with suppress(UsageError):
                return formats.parse(entry.format).text(self.exact) == entry.text
        return is_same(entry.text, self.text)


def _plain(name: str) -> str:
    """Format 1 spelled `a.b` as `a["b"]` at times, and set its brackets in another way."""
    return re.sub(r"""\| (round|fixed)\(\d+\)|[][()."'\s]""", "", name)


def _shown(view: View) -> list[_Shown]:
    found = [
        _Shown(e.name, e.text, e.exact, e.element)
        for each in view.sentences
        for e in each.spans
        if e.element
    ]
    for table in (Table(each, 0) for each in view.tables):
        for cell in (each for row in table.rows for each in row.cells):
            marked = [each for each in cell.element.find() if "data-key" in each.attributes]
            for each in marked:
                exact = float(each.attributes["value"]) if "value" in each.attributes else None
                found.append(_Shown(each.attributes["data-key"], each.text(), exact, cell.element))
            texts = {cell.text, *NUMERAL.findall(cell.text)} if not marked else ()
            found += [_Shown("", text, None, cell.element) for text in texts]
    return found


def compare(
    entries: Iterable[Entry], view: View, taken: tuple[str, ...], result: Comparison
) -> None:
    """Add a finding for each entry that the page no longer shows."""
    shown = _shown(view)
    by_name, texts = defaultdict(list), {each.text for each in shown}
    for each in shown:
        by_name[_plain(each.name)].append(each)
    claims = [
        e for e in view.root.find("span") if e.attributes.get("data-key", "").startswith("claim ")
    ]
    claimed = {_plain(each.attributes["data-key"]) for each in claims} | {
        each.text for each in view.regions
    }
    conditions = set(map(_plain, taken))
    # Words picked by the data, and text with markup, were kept as they were typed.
    words = view.root.text()
    for entry in entries:
        key, same = _plain(entry.key), by_name.get(_plain(entry.key), [])
        where = entry.where if BLANK in entry.where else f"{entry.where}: {BLANK}"
        sources = " ".join(f"{slug}/" for slug in re.findall(r'notes\["([^"]+)"\]', entry.key))
        if entry.format == "claim":
            if key not in claimed and entry.text not in claimed:
                result.findings.append(
                    Finding(Change("claim", "", entry.text), CLAIMS, 0, True, sources)
                )
        elif entry.format == "if":
            held = entry.key[3:] if entry.text == "true" else opposite(entry.key[3:])
            if _plain(held) not in conditions and _plain(opposite(held)) in conditions:
                now = next(
                    (
                        each.text
                        for each in view.regions
                        if _plain(each.name) == _plain(opposite(held))
                    ),
                    "",
                )
                result.findings.append(
                    Finding(Change("words", "", entry.where, now), PROSE, 0, False, sources)
                )
        elif same and not any(each.shows(entry) for each in same):
            change = Change("value", where, entry.text, same[0].text, same[0].name)
            result.findings.append(
                Finding(change, PROSE, 0, False, sources, [(same[0].element, entry.text)])
            )
        elif not (
            same
            or entry.text in texts
            or (entry.format in ("text", "quoted") and entry.text in words)
            or any(each.shows(entry) for each in shown[:5000])
        ):
            change = Change("value", where, entry.text)
            result.findings.append(Finding(change, PROSE, 0, True, sources))


def spots(correction: Correction, view: View) -> list[tuple[Element, str]]:
    """The values and claims that a correction in format 1 changed, where their words still say."""
    found = []
    phrases = [
        (e.element, e.text, each.text) for each in view.sentences for e in each.spans if e.element
    ]
    phrases += [(each.elements[-1], each.text, "") for each in view.regions]
    for table in (Table(each, 0) for each in view.tables):
        rows = table.rows if not table.finished else []
        phrases += [
            (cell.element, cell.text, row.cells[0].text) for row in rows for cell in row.cells[1:]
        ]
    for change in correction.changes:
        words = set(change.where.split())
        same = [
            (len(words & set(context.split())), element)
            for element, text, context in phrases
            if text == change.new
        ]
        found += [(max(same, key=lambda each: each[0])[1], change.old or "")] if same else []
    return found
