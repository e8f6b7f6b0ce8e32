"""Comparing the claims of two pages, and the words that each `if` lets through."""

from collections.abc import Collection

from onrecord.record.model import Change, opposite
from onrecord.record.verdict.findings import CLAIMS, TYPED, Finding, tier_of
from onrecord.record.verdict.sentences import Region
from onrecord.record.verdict.tally import Tally

SIZE = 3  # larger than any change of a number, so that words are told first


class Branches:
    """`was_silent` and `is_silent` are each page's conditions that held and gave no words."""

    def __init__(self, tally: Tally, was_silent: Collection[str], is_silent: Collection[str]):
        self.tally, self.pairing, self.result = tally, tally.pairing, tally.result
        self.was_silent, self.is_silent = was_silent, is_silent

    def compare(self) -> None:
        """Add a finding for each that changed, went, or came from a condition that flipped."""
        for region in [each for each in self.tally.old.regions if not self._is_kept(each)]:
            if region.is_claim:
                self._claim_went(region)
            else:
                self._branch_went(region)
        self._branches_that_came()

    def _candidates(self, old: Region) -> list[Region]:
        """In a loop, only those about the same subject."""
        found = [each for each in self.tally.spare_regions if each.is_claim == old.is_claim]
        subjects = old.sentence.subjects
        if subjects and any(each.subjects == subjects for each in self.tally.new.sentences):
            return [each for each in found if each.sentence.subjects == subjects]
        return found

    def _is_kept(self, old: Region) -> bool:
        sentences = {each.sentence for each in old.pieces}
        partners = {self.pairing.partners.get(each) for each in sentences}
        if reads_the_same := sentences <= self.pairing.unchanged:
            in_place = (each for each in self.tally.spare_regions if each.sentence in partners)
            found = (each for each in in_place if each.words == old.words)
        else:
            found = (
                each for each in self._candidates(old) if self._stands_for(each, old, partners)
            )
        if new := next(found, None):
            del self.tally.spare_regions[new]
            self.result.kept.append((old.elements[-1], new.elements[-1]))
        return reads_the_same or new is not None

    def _stands_for(self, new: Region, old: Region, partners: Collection[object]) -> bool:
        """A branch may be reworded and a claim may not. Either may get a new condition."""
        if new.name == old.name:
            return new.words == old.words or not old.is_claim
        if new.words != old.words:
            return False
        if new.sentence in partners:
            return True
        is_near = new in self.tally.regions_near(old.sentence)
        return is_near and _words_before(new) == _words_before(old)

    def _claim_went(self, claim: Region) -> None:
        if reworded := [each for each in self._candidates(claim) if each.name == claim.name]:
            return self._report(claim, reworded[0], is_edit=True)
        successor = next(iter(self.tally.regions_near(claim.sentence)), None)
        self._report(claim, successor, is_edit=not self.tally.something_came(claim.sentence))

    def _branch_went(self, branch: Region) -> None:
        tally, other = self.tally, opposite(branch.name)
        old_names = {each.name for each in tally.old.regions}
        came = [each for each in self._candidates(branch) if each.name == other]
        came += [each for each in tally.regions_near(branch.sentence) if each.name not in old_names]
        # In a loop, its sentence may have lost it while another still has it.
        holds_elsewhere = any(each.name == branch.name for each in tally.new.regions)
        has_flipped = holds_elsewhere and branch.sentence in self.pairing.partners
        if came or has_flipped or other in self.is_silent:
            return self._report(branch, next(iter(came), None), is_edit=False)
        paragraphs = tally.paragraphs_of(branch.sentence.paragraph)
        text = " ".join(each.text for n in paragraphs for each in tally.new.paragraphs[n])
        if branch.text not in text:
            self._report(branch, None, is_edit=not tally.something_came(branch.sentence))

    def _branches_that_came(self) -> None:
        """Words such as "not", from a condition that gave none before."""
        unchanged = {self.pairing.partners[each] for each in self.pairing.unchanged}
        changed = set(self.pairing.partners.values()) - unchanged
        for each in list(self.tally.spare_regions):
            was_silent = not each.is_claim and opposite(each.name) in self.was_silent
            has_flipped = each.sentence in changed or opposite(each.name) not in self.is_silent
            if each.sentence in unchanged:
                del self.tally.spare_regions[each]
            elif was_silent and has_flipped:
                self._report(None, each, is_edit=False)

    def _report(self, old: Region | None, new: Region | None, is_edit: bool) -> None:
        first, shown = old or new, new or old
        assert first and shown
        before, where = (
            old.text if old else "",
            shown.sentence.phrase(shown.pieces[0], shown.pieces[-1]),
        )
        # What is withdrawn has no new text. A branch that flipped to silence has an empty one.
        nothing = None if is_edit or shown.is_claim else ""
        kind = "claim" if shown.is_claim else "words"
        change = Change(kind, where, before, new.text if new else nothing, first.name)
        tier = CLAIMS if shown.is_claim else tier_of(shown.sentence.part)
        finding = Finding(change, tier, SIZE, is_edit, f"{first.sources} {shown.sources}")
        self.result.findings.append(finding)
        if new:
            del self.tally.spare_regions[new]
            finding.spots.append((new.elements[-1], before))
            if is_edit:
                finding.tier = TYPED  # it was only reworded
            else:
                self.tally.replacing.add(new.sentence.paragraph)


def _words_before(region: Region) -> tuple[str, ...]:
    return region.sentence.beside(region.pieces[:1])[0]
