"""Comparing a page with a record in format 1, by that format's rule: each value under its name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from onrecord.compose.numbers import formats
from onrecord.record.model import BLANK, Change, Correction, Entry
from onrecord.record.verdict.branches import opposite
from onrecord.record.verdict.findings import CLAIMS, PROSE, Comparison, Finding
from onrecord.record.verdict.grids import Table
from onrecord.record.verdict.quantities import NUMERAL, is_same
from onrecord.record.verdict.view import View
from onrecord.support.faults import UsageError
from onrecord.support.tree import Element

MOST_SEARCHED = 5000  # values, for one that has another name and another format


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
        _Shown(each.name, each.text, each.exact, each.element)
        for each in view.spans
        if each.element
    ]
    for table in view.tables:
        for cell in (each for row in Table(table, 0).rows for each in row.cells):
            named = [each for each in cell.element.find() if "data-key" in each.attributes]
            for each in named:
                exact = float(each.attributes["value"]) if "value" in each.attributes else None
                found.append(_Shown(each.attributes["data-key"], each.text(), exact, cell.element))
            if not named:
                texts = {cell.text, *NUMERAL.findall(cell.text)}
                found += [_Shown("", text, None, cell.element) for text in texts]
    return found


class _Page:
    """The new page, by the names that format 1 gave things. `taken` are conditions that held."""

    def __init__(self, view: View, taken: tuple[str, ...]) -> None:
        self._view, self._shown, self._words = view, _shown(view), view.root.text()
        self._texts = {each.text for each in self._shown}
        self._by_name: dict[str, list[_Shown]] = defaultdict(list)
        for each in self._shown:
            self._by_name[_plain(each.name)].append(each)
        keys = (each.attributes.get("data-key", "") for each in view.root.find("span"))
        self._claims = {_plain(key) for key in keys if key.startswith("claim ")}
        self._claims |= {each.text for each in view.regions}
        self._conditions = set(map(_plain, taken))

    def finding(self, entry: Entry) -> Finding | None:
        if entry.format == "claim":
            is_kept = _plain(entry.key) in self._claims or entry.text in self._claims
            return (
                None if is_kept else Finding(Change("claim", "", entry.text), CLAIMS, is_edit=True)
            )
        return self._flipped(entry) if entry.format == "if" else self._changed(entry)

    def _flipped(self, entry: Entry) -> Finding | None:
        condition = entry.key[len("if ") :]
        held = condition if entry.text == "true" else opposite(condition)
        other = _plain(opposite(held))
        if _plain(held) in self._conditions or other not in self._conditions:
            return None
        words = (each.text for each in self._view.regions if _plain(each.name) == other)
        return Finding(Change("words", "", entry.where, next(words, "")), PROSE)

    def _changed(self, entry: Entry) -> Finding | None:
        where = entry.where if BLANK in entry.where else f"{entry.where}: {BLANK}"
        if same := self._by_name.get(_plain(entry.key)):
            if any(each.shows(entry) for each in same):
                return None
            change = Change("value", where, entry.text, same[0].text, same[0].name)
            return Finding(change, PROSE, spots=[(same[0].element, entry.text)])
        # Words picked by the data, and text with markup, were kept as they were typed.
        is_in_words = entry.format in ("text", "quoted") and entry.text in self._words
        renamed = (each.shows(entry) for each in self._shown[:MOST_SEARCHED])
        if entry.text in self._texts or is_in_words or any(renamed):
            return None
        return Finding(Change("value", where, entry.text), PROSE, is_edit=True)


def compare(
    entries: Iterable[Entry], view: View, taken: tuple[str, ...], result: Comparison
) -> None:
    """Add a finding for each entry that the page no longer shows."""
    page = _Page(view, taken)
    for entry in entries:
        if finding := page.finding(entry):
            quoted = re.findall(r'notes\["([^"]+)"\]', entry.key)
            finding.sources = " ".join(f"{slug}/" for slug in quoted)
            result.findings.append(finding)


def spots(correction: Correction, view: View) -> list[tuple[Element, str]]:
    """The values and claims that a correction in format 1 changed, where their words still say."""
    # Each is an element, its text, and the words by which it is told from others with that text.
    phrases = [(each.element, each.text, each.sentence.text) for each in view.spans if each.element]
    phrases += [(each.elements[-1], each.text, "") for each in view.regions]
    for table in (Table(each, 0) for each in view.tables):
        if not table.finished:
            phrases += [
                (cell.element, cell.text, row.cells[0].text)
                for row in table.rows
                for cell in row.cells[1:]
            ]
    found = []
    for change in correction.changes:
        words = set(change.where.split())
        same = [
            (len(words & set(context.split())), element)
            for element, text, context in phrases
            if text == change.new
        ]
        if same:
            found.append((max(same, key=lambda each: each[0])[1], change.old or ""))
    return found
