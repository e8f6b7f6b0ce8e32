"""Making a page for a record in format 1, which kept only values under their names.

The present page stands in for all that format 1 did not keep. Wherever an entry says that readers
saw something else, that is put back, and so the ordinary comparison finds just those changes.
"""

import re
from collections import defaultdict
from contextlib import suppress

from onrecord.compose.model import Page
from onrecord.compose.numbers import formats
from onrecord.document import grid, nodes
from onrecord.document.html import record as record_html
from onrecord.document.nodes import Branch, Cell, Claim, Construct, Document, Value
from onrecord.record.model import BLANK, ERRORS, Correction, Record, opposite, silent_conditions
from onrecord.record.storage import figure_files
from onrecord.record.storage.format1.reading import Entry
from onrecord.support import tree
from onrecord.support.faults import UsageError
from onrecord.support.tree import Element

MOST_SEARCHED = 5000  # values, for one that has another name and another format
NUMERAL = re.compile(r"[-−+]?\d[\d,]*(?:\.\d+)?%?")


def with_page(
    record: Record, entries: list[Entry], corrections: tuple[Correction, ...], present: Page
) -> Record:
    """Give a record the page that its readers saw, as far as its entries say."""
    page = _Rebuilt(present)
    for entry in entries:
        page.put_back(entry)
    for correction in corrections:
        _leave_marks(page.document, correction)
    silent = silent_conditions(page.held, page.document)
    return record._replace(page=record_html.write(page.document), silent=silent)


def _normal_name(name: str) -> str:
    """A name without what varies in its spelling, so that two can be compared.

    Format 1 spelled `a.b` as `a["b"]` at times, and set its brackets in another way.
    """
    return re.sub(r"""\| (round|fixed)\(\d+\)|[][()."'\s]""", "", name)


def _in_format(value: Value, entry: Entry) -> str:
    """How a value would read in an entry's format."""
    if value.exact is not None:
        with suppress(UsageError):
            return formats.parse(entry.format).text(value.exact)
    return nodes.shown(value)


def _shows(value: Value, entry: Entry) -> bool:
    return entry.text.casefold() in (
        nodes.shown(value).casefold(),
        _in_format(value, entry).casefold(),
    )


class _Rebuilt:
    """The present page, which is changed entry by entry. `held` are the conditions that held."""

    def __init__(self, present: Page) -> None:
        self.document, self.held = present.document(), list(present.branches)
        figure_files.name_all(self.document)
        self._words = " ".join(part.text() for part in self.document.parts.values())
        self._values = self.document.all(Value)
        self._values += [
            value
            for node in self.document.all(Construct)
            for shown in node.in_attributes
            for value in Element("span", {}, shown).all(Value)
        ]
        self._by_name: dict[str, list[Value]] = defaultdict(list)
        for value in self._values:
            self._by_name[_normal_name(value.name)].append(value)
        grids = map(grid.of, self.document.all(nodes.Table))
        cells = {place.text for table in grids for line in table.body for place in line.places}
        self._texts = {*map(nodes.shown, self._values), *cells, *NUMERAL.findall(" ".join(cells))}
        self._claims = {
            text
            for claim in self.document.all(Claim)
            for text in (_normal_name(f"claim {claim.name}"), claim.text())
        }

    def put_back(self, entry: Entry) -> None:
        """Make the page show an entry, if it does not."""
        if entry.format == "if":
            self._put_back_branch(entry)
        elif entry.format != "claim":
            self._put_back_value(entry)
        elif not {_normal_name(entry.key), entry.text} & self._claims:
            self._append(entry, Claim(name=entry.key.removeprefix("claim ")), entry.text)

    def _put_back_branch(self, entry: Entry) -> None:
        condition = entry.key.removeprefix("if ")
        held = condition if entry.text == "true" else opposite(condition)
        now = {_normal_name(name): name for name in self.held}
        if _normal_name(held) in now or not (other := now.get(_normal_name(opposite(held)))):
            return
        self.held[self.held.index(other)] = held = opposite(other)
        spoken = [branch for branch in self.document.all(Branch) if branch.name == other]
        if entry.where and spoken:
            spoken.pop(0).replace(Branch(name=held, sources=_sources(entry)).holding(entry.where))
        elif entry.where:
            self._append(entry._replace(where=""), Branch(name=held), entry.where)
        for branch in spoken:
            branch.replace()

    def _put_back_value(self, entry: Entry) -> None:
        if namesakes := self._by_name.get(_normal_name(entry.key)):
            if not any(_shows(value, entry) for value in namesakes):
                alike = (value for value in namesakes if _in_format(value, entry) == value.text())
                changed = next(alike, namesakes[0])
                changed.children, changed.format = changed.adopt([entry.text]), ""
            return
        # Words picked by the data, and text with markup, were kept as they were typed.
        is_in_words = entry.format in ("text", "quoted") and entry.text in self._words
        renamed = (_shows(value, entry) for value in self._values[:MOST_SEARCHED])
        if not (entry.text in self._texts or is_in_words or any(renamed)):
            is_number = entry.format not in ("text", "quoted")
            self._append(entry, Value(name=entry.key, is_number=is_number), entry.text)

    def _append(self, entry: Entry, result: nodes.Result, text: str) -> None:
        """Add a paragraph for something that the present page has lost."""
        result.sources = _sources(entry)
        phrase = entry.where if BLANK in entry.where or not entry.where else f"{entry.where}: "
        before, _, after = phrase.partition(BLANK)
        self.document.body.append(Element("p", {}, before, result.holding(text), after))


def _sources(entry: Entry) -> tuple[str, ...]:
    return tuple(f"{slug}/" for slug in re.findall(r'notes\["([^"]+)"\]', entry.key))


def _leave_marks(document: Document, correction: Correction) -> None:
    """Mark what a correction changed, where the words around it still say which that is."""
    markable = [
        node
        for node in document.all(Construct)
        if isinstance(node, Cell | Claim | Branch)
        or (isinstance(node, Value) and not node.inside("td"))
    ]
    for change in correction.changes:
        words = set(change.where.split())
        if same := [node for node in markable if node.text() == change.new]:
            best = max(same, key=lambda node: len(words & set(_context(node).split())))
            best.was = (
                nodes.Was(correction.id, change.old or "") if correction.kind in ERRORS else None
            )


def _context(node: Element) -> str:
    blocks = (above for above in node.ancestors() if above.tag in tree.BLOCKS)
    return next(blocks, node.parent).text()
