"""Comparing the values in two pages' sentences, and then their claims and branches."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache

from onrecord.record import quantities
from onrecord.record.findings import CLAIMS, FRONT, PROSE, TYPED, Comparison, Finding
from onrecord.record.model import BLANK, Change
from onrecord.record.pairing import Pairing
from onrecord.record.view import Piece, Region, Sentence, View


def opposite(condition: str) -> str:
    """The condition of the other branch."""
    negated = condition.startswith("not (") and condition.endswith(")")
    return condition[5:-1] if negated else f"not ({condition})"


def agree(old: Piece, new: Piece) -> bool:
    """Whether two spans show the same quantity."""
    return quantities.is_same(old.text, new.text, new.exact, (old.after, new.after))


class Prose:
    """`silent` are each page's conditions that held and gave no words."""

    def __init__(
        self,
        old: View,
        new: View,
        silent: tuple[Collection[str], Collection[str]],
        result: Comparison,
    ) -> None:
        self.old, self.new, self.silent, self.result = old, new, silent, result
        self.pairing = Pairing(old, new)
        self.paragraphs_of = cache(self.pairing.paragraphs_of)
        # What is computed on the new page, and has not yet been accounted for.
        self.spare = dict.fromkeys(e for each in new.sentences for e in each.spans if e.is_computed)
        self.spare_regions = dict.fromkeys(new.regions)
        self._told: dict[object, Finding] = {}

    def compare(self) -> None:
        spans = self._in_paired_sentences()
        for step in (self._by_name, self._by_name_alone, self._by_neighbours, self._by_value):
            spans = [each for each in spans if not step(each)]
        regions = [each for each in self.old.regions if not self._region_is_kept(each)]
        for region in regions:
            (self._claim_went if region.is_claim else self._branch_went)(region)
        self._branches_that_came()
        for each in spans:
            successor = next(iter(self._near(each.sentence, self.spare)), None)
            self._changed(each, successor, is_edit=not self._something_came(each.sentence))
        self.result.added += len(self.spare) + len(self.spare_regions)

    def _in_paired_sentences(self) -> list[Piece]:
        """Compare them span by span, and give the computed spans that are left."""
        left = []
        for old in self.old.sentences:
            olds, new = old.spans, self.pairing.partners.get(old)
            if new and old in self.pairing.unchanged:
                for span in new.spans:
                    self.spare.pop(span, None)
                by_text = {each.text: each for each in new.spans}
                pairs = zip(
                    olds,
                    new.spans
                    if len(olds) == len(new.spans)
                    else [by_text.get(e.text, e) for e in olds],
                    strict=True,
                )
                self.result.kept += [
                    (a.element, b.element) for a, b in pairs if a.element and b.element
                ]
                continue
            news = new.spans if new else []
            if new and (len(olds) != len(news) or _branches(old) != _branches(new)):
                olds, news = (
                    [each for each in side if not each.in_branch] for side in (olds, news)
                )
            olds = olds if len(olds) == len(news) else []
            for before, now in zip(olds, news, strict=False):
                is_typed = not before.is_computed and not now.is_computed
                self._keep(before, now) if agree(before, now) else self._changed(
                    before, now, is_typed
                )
            left += [each for each in old.spans if each.is_computed and each not in olds]
        self._named: dict[str, list[Piece]] = defaultdict(list)
        for span in (
            (e for each in self.new.sentences for e in each.spans if e.is_computed) if left else ()
        ):
            self._named[span.name].append(span)
        return left

    def _namesakes(self, span: Piece) -> list[Piece]:
        """In a loop one name has many values, and the computed words beside each say which."""
        found, subject = self._named.get(span.name, []), _subject(span)
        is_looped = (
            len({each.exact or each.text for each in found}) > 1
            or "." in span.name
            or "[" in span.name
        )
        if subject and is_looped and any(_subject(each) for each in found):
            same = [each for each in found if _subject(each) == subject]
            return same if same or len(found) > 1 else found
        return found

    def _by_name(self, span: Piece) -> bool:
        equal = [each for each in self._namesakes(span) if agree(span, each)]
        return (
            self._keep(span, next((each for each in equal if each in self.spare), equal[0]))
            if equal
            else False
        )

    def _by_name_alone(self, span: Piece) -> bool:
        found = self._namesakes(span)
        others = [each for each in found if each in self.spare] or found[
            : len(found) == 1 and not _is_repeated(span, self.old)
        ]
        return bool(others) and self._changed(span, others[0])

    def _by_neighbours(self, span: Piece) -> bool:
        def shared(other: Piece) -> int:
            pairs = zip(span.sentence.beside([span]), other.sentence.beside([other]), strict=True)
            return sum(a == b and bool(set(a) - {"{}"}) for a, b in pairs)

        found = [each for each in self._near(span.sentence, self.spare) if shared(each)]
        if not (
            best := max(found, key=lambda each: (shared(each), agree(span, each)), default=None)
        ):
            return False
        return self._keep(span, best) if agree(span, best) else self._changed(span, best)

    def _by_value(self, span: Piece) -> bool:
        old_names = {e.name for each in self.old.sentences for e in each.spans}
        found = (
            each for each in self._near(span.sentence, self.spare) if each.name not in old_names
        )
        return any(agree(span, each) and self._keep(span, each) for each in found)

    def _near(self, sentence: Sentence, things: Iterable[Piece]) -> list[Piece]:
        paragraphs = self.paragraphs_of(sentence.paragraph)
        return [each for each in things if each.sentence.paragraph in paragraphs]

    def _regions_near(self, sentence: Sentence, wanted: Callable[[Region], bool]) -> list[Region]:
        paragraphs = self.paragraphs_of(sentence.paragraph)
        return [
            each
            for each in self.spare_regions
            if each.sentence.paragraph in paragraphs and wanted(each)
        ]

    def _something_came(self, sentence: Sentence) -> bool:
        paragraphs = self.paragraphs_of(sentence.paragraph)
        successors = (each.sentence for each in self._told if isinstance(each, Piece | Region))
        return bool(
            self._near(sentence, self.spare) or self._regions_near(sentence, lambda _: True)
        ) or any(each.paragraph in paragraphs for each in successors)

    def _keep(self, old: Piece, new: Piece) -> bool:
        self.spare.pop(new, None)
        self.result.kept += [(old.element, new.element)] if old.element and new.element else []
        return True

    def _changed(self, old: Piece, new: Piece | None, is_edit: bool = False) -> bool:
        """An estimate and its interval make one finding."""
        shown = new or old
        if not (finding := self._told.get(old.whole or old)):
            parts = [
                each
                for each in shown.sentence.pieces
                if each is shown or (shown.whole and each.whole is shown.whole)
            ]
            where = shown.sentence.phrase(parts[0], parts[-1])
            if shown.whole is not shown.element:  # the interval's brackets are part of it
                where = re.sub(rf"\[?{BLANK}\]", BLANK, where)
            before, now = _whole_text(old), _whole_text(new) if new else None
            if before == now and new:  # only the percent sign beside it differs
                before, now = (each.text + "%" * ("%" in each.after[:2]) for each in (old, new))
            tier = (
                TYPED
                if not old.is_computed and is_edit
                else PROSE
                if shown.sentence.part == "body"
                else FRONT
            )
            change = Change(
                "typed" if tier == TYPED else "value",
                where,
                before,
                now,
                old.name.removesuffix(".value").removesuffix(".low").removesuffix(".high")
                if old.whole is not old.element
                else old.name,
            )
            finding = Finding(
                change,
                tier,
                0,
                is_edit,
                f"{old.attribute('data-from')} {shown.attribute('data-from')}",
            )
            self._told[old.whole or old] = finding
            self.result.findings.append(finding)
        finding.is_edit &= is_edit
        finding.size = max(finding.size, quantities.size(old.text, new.text) if new else 0)
        if new:
            self.spare.pop(new, None)
            self._told |= {new: finding} if not is_edit and new.name != old.name else {}
            finding.spots += [(new.element, old.text)] if new.element else []
        return True

    def _candidates(self, region: Region) -> list[Region]:
        """In a loop, only those about the same subject."""
        found = [each for each in self.spare_regions if each.is_claim == region.is_claim]
        subjects = region.sentence.subjects
        about_it = (
            any(each.subjects == subjects for each in self.new.sentences) if subjects else False
        )
        return [each for each in found if each.sentence.subjects == subjects] if about_it else found

    def _region_is_kept(self, region: Region) -> bool:
        sentences = {each.sentence for each in region.pieces}
        partners = {self.pairing.partners.get(each) for each in sentences}
        if sentences <= self.pairing.unchanged:
            found = [each for each in self.spare_regions if each.sentence in partners]
            same = next((each for each in found if each.words == region.words), None)
            return self._keep_region(region, same) if same else True
        beside = region.sentence.beside(region.pieces[:1])[0]
        for each in self._candidates(region):
            same_words = each.words == region.words
            same_place = each.sentence in partners or (
                each.sentence.beside(each.pieces[:1])[0] == beside
                and each in self._regions_near(region.sentence, lambda _: True)
            )
            if (
                (same_words or not region.is_claim)
                if each.name == region.name
                else (same_words and same_place)
            ):
                return self._keep_region(region, each)
        return False

    def _keep_region(self, old: Region, new: Region) -> bool:
        del self.spare_regions[new]
        self.result.kept.append((old.elements[-1], new.elements[-1]))
        return True

    def _tell(self, old: Region | None, new: Region | None, is_edit: bool) -> None:
        shown = new or old
        assert shown
        kind, before = "claim" if shown.is_claim else "words", old.text if old else ""
        where = shown.sentence.phrase(shown.pieces[0], shown.pieces[-1])
        now = new.text if new else None if is_edit or shown.is_claim else ""
        is_reworded = is_edit and new
        tier = (
            TYPED
            if is_reworded
            else CLAIMS
            if shown.is_claim
            else PROSE
            if shown.sentence.part == "body"
            else FRONT
        )
        change = Change(kind, where, before, now, (old or shown).name)
        spots = [(new.elements[-1], before)] if new else []
        finding = Finding(
            change, tier, 3, is_edit, f"{(old or shown).sources} {shown.sources}", spots
        )
        self.result.findings.append(finding)
        if new:
            del self.spare_regions[new]
            self._told |= {} if is_edit else {new: finding}

    def _claim_went(self, claim: Region) -> None:
        if same := [each for each in self._candidates(claim) if each.name == claim.name]:
            return self._tell(claim, same[0], is_edit=True)
        came = self._regions_near(claim.sentence, lambda each: True)
        self._tell(claim, came[0] if came else None, not self._something_came(claim.sentence))

    def _branch_went(self, branch: Region) -> None:
        flipped = [each for each in self._candidates(branch) if each.name == opposite(branch.name)]
        came = flipped or self._regions_near(
            branch.sentence, lambda each: each.name not in {e.name for e in self.old.regions}
        )
        if (
            came
            or opposite(branch.name) in self.silent[1]
            or (
                branch.sentence in self.pairing.partners
                and branch.name in {e.name for e in self.new.regions}
            )
        ):
            return self._tell(branch, came[0] if came else None, is_edit=False)
        texts = (
            each.text
            for index in self.paragraphs_of(branch.sentence.paragraph)
            for each in self.new.paragraphs[index]
        )
        if branch.text not in " ".join(texts):
            self._tell(branch, None, not self._something_came(branch.sentence))

    def _branches_that_came(self) -> None:
        """Words such as "not", from a condition that gave none before."""
        changed = {
            new for old, new in self.pairing.partners.items() if old not in self.pairing.unchanged
        }
        unchanged = {self.pairing.partners[each] for each in self.pairing.unchanged}
        for each in list(self.spare_regions):
            was_silent = not each.is_claim and opposite(each.name) in self.silent[0]
            has_flipped = each.sentence in changed or opposite(each.name) not in self.silent[1]
            if each.sentence in unchanged:
                del self.spare_regions[each]
            elif was_silent and has_flipped:
                self._tell(None, each, is_edit=False)


def _branches(sentence: Sentence) -> set[str]:
    return {
        region.name for each in sentence.spans for region in each.regions if not region.is_claim
    }


def _subject(span: Piece) -> str:
    """The nearest computed words before a number, or else after it."""
    texts = [each for each in span.sentence.spans if each.kind == "text" and span.kind == "number"]
    earlier = [each for each in texts if each.position < span.position]
    return (earlier[-1:] or texts)[0].text if texts else ""


def _is_repeated(span: Piece, view: View) -> bool:
    return any(
        e.name == span.name and not agree(span, e) for each in view.sentences for e in each.spans
    )


def _whole_text(span: Piece) -> str:
    return (span.whole.text() if span.whole else "") or span.text
