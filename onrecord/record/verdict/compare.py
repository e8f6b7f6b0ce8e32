"""The verdict. A page passes only where it can be shown that nothing changed.

docs/corrections.md has the rules. Nothing here words a notice.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from onrecord.document import nodes
from onrecord.document.html.reader import as_stored
from onrecord.record.verdict import by_name, by_place, numbers
from onrecord.record.verdict.agreement import Judge
from onrecord.record.verdict.model import Difference, Edits, Verdict
from onrecord.record.verdict.reading import Reading
from onrecord.support.tree import Element


class Side(NamedTuple):
    """One of the two pages, with the conditions that held on it and gave no words."""

    document: nodes.Document
    silent: Collection[str]

    @property
    def held(self) -> set[str]:
        """All the conditions that held."""
        return {*self.silent, *(branch.name for branch in self.document.all(nodes.Branch))}


def compare(old: Side, new: Side, edits: Edits, marks: Callable[[str], str]) -> Verdict:
    """Find all that differs. `marks` gives what a figure plots, by its `file`."""
    verdict, judge, before = Verdict(), Judge(edits, marks), Reading(old.document)
    # A record may not say which loop printed what.
    after = Reading(new.document, has_loops=any(result.loop for result in before.results))
    verdict.flipped = _flipped(old.held, new.held)
    by_name.give_subjects(before, after)
    olds, news = by_place.compare(before, after, judge, verdict)
    by_name.ByName(before, after, judge, verdict).compare(olds, news, old.silent)
    _require_order_within_loops(before, after, verdict)
    _require_list_numbers(old.document, new.document, verdict)
    if not edits.note and not verdict.differences:
        _require_every_sentence(before, after, new.document, verdict)
    if edits.are_only_data:  # so none of it was an edit
        verdict.differences = [
            found._replace(outcome=found.outcome._replace(is_certain=True))
            for found in verdict.differences
        ]
    return verdict


def _flipped(olds: set[str], news: set[str]) -> list[str]:
    """The conditions that hold now, and only came out the other way before."""
    went, came = olds - news, news - olds
    were_negated = {name for name in came if f"not ({name})" in went}
    return sorted(were_negated | (came & {f"not ({name})" for name in went}))


def _require_order_within_loops(old: Reading, new: Reading, verdict: Verdict) -> None:
    """An author can move a sentence, but only the data can change the order of a loop's turns."""
    places = {result: place for place, result in enumerate(new.results)}
    latest: dict[object, int] = {}
    for result in old.results if not verdict.differences else ():
        if result.loop and (partner := verdict.partners.get(result)) in places:
            if places[partner] < latest.get(result.name, 0):
                verdict.differ(Difference(result.sentence, partner.sentence, result, partner))
            latest[result.name] = places[partner]


def _require_list_numbers(old: nodes.Document, new: nodes.Document, verdict: Verdict) -> None:
    """The browser numbers a list, so one more item at its top changes every rank."""
    if verdict.differences or not (were := _list_numbers(old)):
        return
    are = _list_numbers(new)
    for was, now in verdict.partners.items():
        if was.node in were and now.node in are and were[was.node] != are[now.node]:
            verdict.differ(Difference(was.sentence, now.sentence, was, now))


def _list_numbers(document: nodes.Document) -> dict[nodes.Result, int]:
    """For what a loop printed in a numbered list, the number of its item."""
    return {
        result: number
        for listed in document.body.find("ol")
        for number, item in enumerate(node for node in listed.children if isinstance(node, Element))
        for result in item.all(nodes.Result)
        if result.loop and not isinstance(item, nodes.Footnote)
    }


def _require_every_sentence(
    old: Reading, new: Reading, document: nodes.Document, verdict: Verdict
) -> None:
    """In a note that nobody edited, nothing was reworded or moved. Sentences may only be added."""
    if [paragraph.typed for paragraph in old.paragraphs] == [
        paragraph.typed for paragraph in new.paragraphs
    ]:
        return
    rest = iter(
        numbers.steady(sentence.reading) for sentence in Reading(as_stored(document)).sentences
    )
    lost = (sentence for sentence in old.sentences if numbers.steady(sentence.reading) not in rest)
    if sentence := next(lost, None):
        verdict.differ(Difference(sentence, None))
