"""Wording a verdict for readers. A notice quotes only what was published."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from onrecord.compose.model import quoted_notes
from onrecord.document import nodes
from onrecord.record.model import BLANK, Change, Fact, Record, opposite
from onrecord.record.verdict import numbers, printed, tables
from onrecord.record.verdict.model import Difference, Spot, Verdict
from onrecord.record.verdict.sentences import NUMERAL, Result, Sentence, Words

# The order in which changes are told: the conclusion first.
CLAIMS, FRONT, PROSE, EXHIBITS, TYPED = range(5)
MOST_PRINTED_LINES = 30
Pair = tuple[Sentence | None, Sentence | None]


class Finding(NamedTuple):
    """One line of a notice, with what the record needs to know of it."""

    change: Change
    tier: int
    is_edit: bool  # it is not certain that more happened
    size: float = 0  # within a tier, the larger is told first
    sources: frozenset[str] = frozenset()
    is_by_itself: bool = False  # the same expressions now show something else
    spots: tuple[Spot, ...] = ()
    quoted: Mapping[Fact, set[str]] = {}  # the other notes that each fact comes from

    def as_from(self, slug: str) -> Finding:
        """With only the facts that another note's correction accounts for."""
        facts = tuple(fact for fact in self.change.facts if slug in self.quoted.get(fact, ()))
        return self._replace(change=self.change._replace(facts=facts))


def findings(verdict: Verdict, old: Record, new: Record) -> list[Finding]:
    """Word all that differs between two records, the gravest first."""
    found = [
        finding
        for pair, differences in _by_sentence(verdict).items()
        for finding in _of_sentence(pair, differences)
    ]
    for difference in filter(is_of_exhibit, verdict.differences):
        found += of_exhibit(difference)
    found += _of_conditions(verdict)
    if old.date != new.date:
        change = Change("date", f"The note's date: {BLANK}", old.date, new.date, "date")
        found.append(Finding(change, TYPED, is_edit=True))
    if old.plan and not new.plan:
        found.append(Finding(Change("plan", "The plan was removed", name="plan"), TYPED, True))
    return sorted(found, key=lambda finding: (finding.tier, finding.is_edit, -finding.size))


def quote(sentence: Sentence) -> str:
    """A sentence as it was published, in plain text."""
    text = ""
    for is_maths, run in groupby(_shown(sentence), lambda piece: piece[0]):
        words = "".join(words for _, words in run)
        text += _as_text(words) if is_maths else words
    return " ".join(text.split())


def quote_all(paragraph: Sentence) -> list[str]:
    """A paragraph's text, and the lines of any output that it stands for."""
    outputs = (hole.node for hole in paragraph.holes if isinstance(hole.node, nodes.Printed))
    lines = [line.text() for output in outputs for line in output.all(nodes.Value)]
    return list(filter(None, [quote(paragraph), *lines]))


def _shown(sentence: Sentence) -> Iterator[tuple[bool, str]]:
    """Each piece's text, with whether it is in a formula."""
    in_maths = False
    for piece in sentence.pieces:
        if isinstance(piece, Words):
            yield piece.kind == "maths", piece.text
            in_maths = piece.kind == "maths" and not re.search(
                r"(?<!\\)\$\Z", piece.text[not in_maths :]
            )
        elif piece.kind == "value":
            yield in_maths, re.sub(r"([%$&#_{}])", r"\\\1", piece.text) if in_maths else piece.text


def _as_text(tex: str) -> str:
    from onrecord.compose.passes.references import as_text

    # A command takes the space after it, which a sign should have on both sides.
    return re.sub(r"(?<=\S)([=<>≤≥≈+−]) ", r" \1 ", as_text(tex))


def is_of_exhibit(difference: Difference) -> bool:
    """Whether it is not in a sentence."""
    result = difference.old or difference.new
    return bool(result and result.kind == "exhibit")


def _by_sentence(verdict: Verdict) -> dict[Pair, list[Difference]]:
    """Gather the differences in the text, so that each sentence is told once."""
    differences = [found for found in verdict.differences if not is_of_exhibit(found)]
    partners: dict[Sentence | None, Sentence | None] = {
        found.before: found.after for found in differences if found.before and found.after
    }
    went = {
        found.before: None for found in differences if found.before and found.before not in partners
    }
    for before in went:  # it still stands where the rest of its results do
        homes = {
            verdict.partners[old].sentence for old in before.results if old in verdict.partners
        }
        if len(homes) == 1:
            partners[before] = homes.pop()
    # Or it has the same words around a claim or a branch, and no other sentence has.
    alike: dict[object, tuple[list[Sentence], list[Sentence]]] = defaultdict(lambda: ([], []))
    for side, sentences in enumerate(verdict.unplaced):
        for sentence in sentences:
            alike[sentence.headings, sentence.skeleton][side].append(sentence)
    for olds, news in alike.values():
        if len(olds) == len(news) == 1 and (olds[0].has_regions or news[0].has_regions):
            partners.setdefault(olds[0], news[0])
    earlier = {after: before for before, after in partners.items()}
    gathered: dict[Pair, list[Difference]] = defaultdict(list)
    for found in differences:
        was = found.before or earlier.get(found.after)
        gathered[was, found.after or partners.get(was)].append(found)
    return gathered


def _of_sentence(pair: Pair, differences: list[Difference]) -> Iterator[Finding]:
    before, after = pair
    shown = after or before
    assert shown
    old, new = (quote(sentence) if sentence else None for sentence in pair)
    results = [result for found in differences for result in (found.old, found.new) if result]
    facts = tuple(fact for found in differences for fact in _facts(found))
    if before and after and old == new and any(fact.old != fact.new for fact in facts):
        old, new = before.reading, after.reading  # only its TeX shows it, as in a new command
    is_claim = any(result.kind == "claim" for result in results)
    # Words that stand under several headings need theirs.
    where = shown.where or (
        shown.section if shown.has_like and shown.section == (before or shown).section else ""
    )
    if before and after and before.where != after.where:  # a typed table's row has another label
        where, old, new = "", _with_where(before), _with_where(after)
    change = Change(
        "conclusion" if is_claim else "sentence", where, old, new, facts[0].name, facts=facts
    )
    front = shown.where in ("Title", "Summary")
    tier = CLAIMS if is_claim else TYPED if not results else FRONT if front else PROSE
    quoted = {
        fact: quoted_notes(_sources([found])) for found in differences for fact in _facts(found)
    }
    yield _finding(
        change, tier, differences, max(_size(fact.old, fact.new) for fact in facts)
    )._replace(quoted=quoted)


def _with_where(sentence: Sentence) -> str:
    return ": ".join(filter(None, (sentence.where, quote(sentence))))


def _sources(differences: list[Difference]) -> frozenset[str]:
    results = (result for found in differences for result in (found.old, found.new) if result)
    return frozenset(source for result in results for source in result.node.sources)


def _finding(change: Change, tier: int, differences: list[Difference], size: float = 0) -> Finding:
    return Finding(
        change=change,
        tier=tier,
        is_edit=not any(found.outcome.is_certain for found in differences),
        size=size,
        sources=_sources(differences),
        is_by_itself=all(
            found.old and found.new and found.old.name == found.new.name for found in differences
        ),
        spots=tuple(spot for found in differences for spot in found.outcome.spots),
    )


def _facts(found: Difference) -> list[Fact]:
    """What changed within a sentence, by which a later build knows that it has been told."""
    if result := found.old or found.new:
        return [
            Fact(
                result.node.name,
                *(_text(side) if side else None for side in (found.old, found.new)),
            )
        ]
    old, new = (quote(sentence) if sentence else None for sentence in (found.before, found.after))
    numerals = zip(re.findall(NUMERAL, old or ""), re.findall(NUMERAL, new or ""), strict=False)
    return [Fact("", was, now) for was, now in numerals if was != now] or [Fact("", old, new)]


def _text(result: Result) -> str:
    return result.node.text() if result.kind == "claim" else result.text


def _size(old: str | None, new: str | None) -> float:
    """How large a change is, from 0 to 2 for a change of sign or of words."""
    before, now = (numbers.NUMERAL.search(text or "") for text in (old, new))
    if not (before and now):
        return 2
    was, is_now = numbers.value_of(before[0]), numbers.value_of(now[0])
    return float(abs(was - is_now) / (max(abs(was), abs(is_now)) or 1))


def title_of(exhibit: nodes.Result) -> str:
    """What a notice calls a table, a figure, a picture or some output."""
    frame = exhibit.parent if isinstance(exhibit, nodes.Picture) else exhibit
    if isinstance(frame, nodes.Result) and (label := nodes.label_of(frame)):
        return label.text().rstrip(".")
    kinds = {nodes.Figure: "A figure", nodes.Picture: "A picture", nodes.Printed: "Printed output"}
    return kinds.get(type(exhibit), "A table" if exhibit.find("table") else "Displayed output")


def anchor_of(found: Difference) -> str:
    """An exhibit's id on the page of changes."""
    result = found.new or found.old
    assert result
    anchor = result.node.attributes.get("id") or f"picture-{result.text}"
    return anchor if found.new else f"{anchor}-gone"


def of_exhibit(found: Difference) -> Iterator[Finding]:
    """Word a difference in a table, a figure, a picture or some output."""
    old, new, detail = found.old, found.new, found.outcome.detail
    assert old
    title, name = title_of((new or old).node), old.node.name
    if isinstance(old.node, nodes.Printed):
        lines = [line.text() for line in old.node.all(nodes.Value)]
        for change in of_printed(detail or [(line, line if new else None) for line in lines], name):
            yield _finding(change, EXHIBITS, [found])
        return
    kind = "figure" if isinstance(old.node, nodes.Drawn) else "table"
    change, size = Change(kind, "", name=name, anchor=anchor_of(found)), 0.0
    if isinstance(detail, tables.Detail):
        change, size = _of_table(change, detail), len(detail.changed) / (detail.total or 1)
    elif detail:
        change = change._replace(where=detail.how or "more is drawn in it")
    else:
        change = change._replace(where="moved" if new else "removed")
    yield _finding(change._replace(where=f"{title}: {change.where}"), EXHIBITS, [found], size)


def _of_table(change: Change, detail: tables.Detail) -> Change:
    parts = [f"{len(detail.changed):,} of {detail.total:,} cells"] * bool(detail.changed)
    labels = [", ".join(side[:3] + ["…"] * (len(side) > 3)) for side in detail.labels]
    if detail.went:
        cells = f"{len(detail.went):,} cell{'s' * (len(detail.went) > 1)}"
        parts.append(f"{cells} removed" + f", with {labels[0]}" * bool(labels[0]))
    if labels[1] or not (parts or detail.remarks):
        parts.append(f"{labels[1] or 'more was'} added")
    where = "; ".join([*parts, *dict.fromkeys(detail.remarks)])
    if not detail.changed and detail.reworded:
        old, new = detail.reworded
        return change._replace(where=f"{where} ({BLANK})", old=old, new=new)
    if not detail.changed:
        return change._replace(where=where)
    largest = max(detail.changed[:5000], key=lambda cell: _size(cell.old.text, cell.new.text))
    example = f"{largest.place}: {BLANK}" if largest.place else BLANK
    where += f" (such as {example})" if len(detail.changed) > 1 else f" ({example})"
    return change._replace(where=where, old=largest.old.text, new=largest.new.text)


def of_printed(pairs: list[printed.Pair], name: str) -> list[Change]:
    """Word the lines of some output that went and came."""
    changes = [
        Change("sentence", "Printed", old, new, name) for old, new in pairs[:MOST_PRINTED_LINES]
    ]
    if more := len(pairs[MOST_PRINTED_LINES:]):
        changes.append(Change("words", f"And {more:,} more printed lines", name=name))
    return changes


def _of_conditions(verdict: Verdict) -> Iterator[Finding]:
    """Word each condition that flipped where no sentence shows it, as in a link's address."""
    results = [
        result for found in verdict.differences for result in (found.old, found.new) if result
    ]
    told = {name for result in results for name in (result.node.name, f"for {result.loop}")}
    for name in verdict.flipped:
        if not {name, opposite(name), f"not ({name})"} & told:
            change = Change(
                "words", f"What is shown changed, since it now holds that: {name}", name=name
            )
            quoted = re.findall(r'notes(?:\.(\w+)|\["([^"]+)"\])', name)
            sources = frozenset(f"{''.join(slug)}/" for slug in quoted)
            yield Finding(change, PROSE, False, 2, sources, is_by_itself=True)
