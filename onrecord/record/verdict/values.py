"""Finding each number or computed word of an old page on the new one."""

import re
from collections import defaultdict
from functools import cached_property

from onrecord.record.model import BLANK, Change
from onrecord.record.verdict import quantities
from onrecord.record.verdict.findings import TYPED, Finding, tier_of
from onrecord.record.verdict.sentences import Piece, Sentence
from onrecord.record.verdict.tally import Tally


class Values:
    """A value is looked for in its own sentence, by its name, by its neighbours and by itself."""

    def __init__(self, tally: Tally) -> None:
        self.tally, self.result = tally, tally.result
        self._findings: dict[object, Finding] = {}  # by the old value, or its whole estimate

    def match(self) -> list[Piece]:
        """Give the old page's computed values for which nothing was found."""
        left = []
        for old in self.tally.old.sentences:
            left += self._in_sentence(old, self.tally.pairing.partners.get(old))
        for finds in (self._by_name, self._by_name_alone, self._by_neighbours, self._by_value):
            left = [each for each in left if not finds(each)]
        return left

    def report_gone(self, values: list[Piece]) -> None:
        """One was replaced if anything new stands near it, and was else only removed."""
        for each in values:
            successor = next(iter(self.tally.values_near(each.sentence)), None)
            self._changed(each, successor, is_edit=not self.tally.something_came(each.sentence))

    def _in_sentence(self, old: Sentence, new: Sentence | None) -> list[Piece]:
        """Compare two sentences span by span, and give the computed spans that are left."""
        if new and old in self.tally.pairing.unchanged:
            self._keep_all(old, new)
            return []
        olds, news = old.spans, new.spans if new else []
        if new and (len(olds) != len(news) or _branches(old) != _branches(new)):
            olds, news = ([each for each in side if not each.in_branch] for side in (olds, news))
        if len(olds) != len(news):
            olds = news = []
        for before, now in zip(olds, news, strict=True):
            if _agree(before, now):
                self._keep(before, now)
            else:
                self._changed(before, now, is_edit=not (before.is_computed or now.is_computed))
        return [each for each in old.spans if each.is_computed and each not in olds]

    def _keep_all(self, old: Sentence, new: Sentence) -> None:
        """Two sentences that read the same may yet be divided into spans in different ways."""
        for span in new.spans:
            self.tally.spare_values.pop(span, None)
        partners = new.spans
        if len(old.spans) != len(new.spans):
            by_text = {each.text: each for each in new.spans}
            partners = [by_text.get(each.text, each) for each in old.spans]
        for before, now in zip(old.spans, partners, strict=True):
            self._keep(before, now)

    @cached_property
    def _new_by_name(self) -> dict[str, list[Piece]]:
        named = defaultdict(list)
        for span in self.tally.new.spans:
            if span.is_computed:
                named[span.name].append(span)
        return named

    @cached_property
    def _old_names(self) -> set[str]:
        return {each.name for each in self.tally.old.spans}

    def _namesakes(self, span: Piece) -> list[Piece]:
        """In a loop one name has many values, and the computed words beside each say which."""
        found, subject = self._new_by_name.get(span.name, []), _subject(span)
        has_many_values = len({each.exact or each.text for each in found}) > 1
        may_be_looped = has_many_values or "." in span.name or "[" in span.name
        if subject and may_be_looped and any(map(_subject, found)):
            same = [each for each in found if _subject(each) == subject]
            return same if same or len(found) > 1 else found
        return found

    def _by_name(self, span: Piece) -> bool:
        """The same value under the same name, anywhere."""
        if equal := [each for each in self._namesakes(span) if _agree(span, each)]:
            spare = (each for each in equal if each in self.tally.spare_values)
            self._keep(span, next(spare, equal[0]))
        return bool(equal)

    def _by_name_alone(self, span: Piece) -> bool:
        """Another value under the same name."""
        found = self._namesakes(span)
        others = [each for each in found if each in self.tally.spare_values]
        if not others and len(found) == 1 and not self._had_other_values(span):
            others = found
        if others:
            self._changed(span, others[0])
        return bool(others)

    def _had_other_values(self, span: Piece) -> bool:
        namesakes = (each for each in self.tally.old.spans if each.name == span.name)
        return not all(_agree(span, each) for each in namesakes)

    def _by_neighbours(self, span: Piece) -> bool:
        """A value nearby, with the same words before it or after it."""

        def shared(other: Piece) -> int:
            sides = zip(span.sentence.beside([span]), other.sentence.beside([other]), strict=True)
            return sum(ours == theirs and bool(set(ours) - {"{}"}) for ours, theirs in sides)

        if found := list(filter(shared, self.tally.values_near(span.sentence))):
            best = max(found, key=lambda each: (shared(each), _agree(span, each)))
            if _agree(span, best):
                self._keep(span, best)
            else:
                self._changed(span, best)
        return bool(found)

    def _by_value(self, span: Piece) -> bool:
        """The same value nearby, under a name that is new."""
        for each in self.tally.values_near(span.sentence):
            if each.name not in self._old_names and _agree(span, each):
                self._keep(span, each)
                return True
        return False

    def _keep(self, old: Piece, new: Piece) -> None:
        self.tally.spare_values.pop(new, None)
        if old.element and new.element:
            self.result.kept.append((old.element, new.element))

    def _changed(self, old: Piece, new: Piece | None, is_edit: bool = False) -> None:
        """An estimate and its interval make one finding."""
        if not (finding := self._findings.get(old.whole or old)):
            finding = self._findings[old.whole or old] = _finding(old, new, is_edit)
            self.result.findings.append(finding)
        finding.is_edit &= is_edit
        if new is None:
            return
        finding.size = max(finding.size, quantities.size(old.text, new.text))
        self.tally.spare_values.pop(new, None)
        if not old.is_computed or (not is_edit and new.name != old.name):
            self.tally.replacing.add(new.sentence.paragraph)
        if new.element:
            finding.spots.append((new.element, old.text))


def _finding(old: Piece, new: Piece | None, is_edit: bool) -> Finding:
    shown = new or old
    before, now = _whole_text(old), _whole_text(new) if new else None
    if new and before == now:  # only the percent sign beside it differs
        before, now = (
            f"{each.text}%" if "%" in each.after[:2] else each.text for each in (old, new)
        )
    is_typed = is_edit and not old.is_computed
    name = old.name if old.whole is old.element else re.sub(r"\.(value|low|high)$", "", old.name)
    change = Change("typed" if is_typed else "value", _phrase(shown), before, now, name)
    sources = " ".join((*old.sources, *shown.sources))
    tier = TYPED if is_typed else tier_of(shown.sentence.part)
    return Finding(change, tier, is_edit=is_edit, sources=sources)


def _phrase(span: Piece) -> str:
    """The words around a value, or around the whole estimate that it is part of."""
    sentence, whole = span.sentence, span.whole
    if whole is span.element:
        return sentence.phrase(span, span)
    parts = [each for each in sentence.pieces if each.whole is whole]
    return re.sub(rf"\[?{BLANK}\]", BLANK, sentence.phrase(parts[0], parts[-1]))


def _agree(old: Piece, new: Piece) -> bool:
    return quantities.is_same(old.text, new.text, new.exact, (old.after, new.after))


def _branches(sentence: Sentence) -> set[str]:
    regions = (region for span in sentence.spans for region in span.regions)
    return {each.name for each in regions if not each.is_claim}


def _subject(span: Piece) -> str:
    """The nearest computed words before a number, or else after it."""
    texts = [each for each in span.sentence.spans if each.kind == "text" and span.kind == "number"]
    earlier = [each for each in texts if each.position < span.position]
    return (earlier[-1:] or texts)[0].text if texts else ""


def _whole_text(span: Piece) -> str:
    return (span.whole.text() if span.whole else "") or span.text
