"""The second rule: in reworded text, each old result must still be there.

It must have the same name and the same value, as many times, and in the same order. A name that is
new to the page may stand for any that reads the same, unless that one now shows something else.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import accumulate, islice

from onrecord.record.model import opposite
from onrecord.record.verdict import moves
from onrecord.record.verdict.agreement import Judge
from onrecord.record.verdict.model import Difference, Outcome, Verdict
from onrecord.record.verdict.reading import Reading
from onrecord.record.verdict.sentences import Result, Sentence

MOST_TRIED = 30  # results that read otherwise, for one that is only in another format
CERTAIN = Outcome(False, is_certain=True)


def give_subjects(old: Reading, new: Reading) -> None:
    """Tell each result in a loop which turn it is of, by the first value that the turn printed."""
    common = {was.node.name for was in old.results} & {now.node.name for now in new.results}
    for page in (old, new):
        openers: dict[str, Hashable] = {}
        subjects: dict[str, str] = {}
        for result in (result for result in page.results if result.loop):
            if result.kind == "value" and result.node.name in common:
                result.opens_turn = openers.setdefault(result.loop, result.name) == result.name
            if result.opens_turn:
                subjects[result.loop] = result.text
            result.subject = tuple(
                subjects.get(loop, "")
                for loop in _loops_around(result)
                if loop != result.loop or not result.opens_turn
            )


def _loops_around(result: Result) -> Iterator[str]:
    return accumulate(result.loop.split(" > "), lambda outer, inner: f"{outer} > {inner}")


class _Index:
    """Some new results, by what an old one would look for."""

    def __init__(self, results: list[Result], rule: ByName) -> None:
        self.results, self._rule = results, rule
        self._places: dict[Hashable, list[int]] = defaultdict(list)
        for place, result in enumerate(results):
            is_new = result.name not in rule.old_names
            for key in (_key(result), *[result.kind] * is_new):
                self._places[key].append(place)
                self._places[key, result.reading].append(place)

    def first_like(self, old: Result, start: int) -> int | None:
        """The first place from `start` that has a result which may stand for this one."""
        rule = self._rule
        may_be_renamed = old.kind != "claim" and not (old.loop and old.name in rule.new_names)
        may_be_renamed &= old.name not in rule.changed_names
        keys = [_key(old), *[old.kind] * may_be_renamed]
        found = [next(self._after((key, old.reading), start), None) for key in keys]
        if old.kind != "value" or found == [None] * len(keys):
            found += [
                place for key in keys for place in islice(self._after(key, start), MOST_TRIED)
            ]
        places = sorted({place for place in found if place is not None})
        return next(
            (place for place in places if rule.judge.compare(old, self.results[place]).is_same),
            None,
        )

    def _after(self, key: Hashable, start: int) -> Iterator[int]:
        places = self._places.get(key, [])
        return (places[n] for n in range(bisect_left(places, start), len(places)))

    def in_order(self, olds: list[Result]) -> Iterator[tuple[Result, Result]]:
        """Pair each old result with the first that may stand for it after the one before's."""
        start = 0
        for old in olds:
            if (place := self.first_like(old, start)) is not None:
                yield old, self.results[place]
                start = place + 1


def _key(result: Result) -> Hashable:
    return result.name, result.subject


def _listed(result: Result) -> Hashable:
    """What a loop prints at each turn. The two branches of one `if` are one thing."""
    name = result.node.name
    return result.kind, result.loop, min(name, opposite(name)) if result.kind == "branch" else name


def _with_lists_apart(pairs: Iterable[tuple[Result, Result]]) -> Iterator[tuple[Result, Result]]:
    """Leave out the pairs by which one sentence's list would stand for the lists of two."""
    sources: dict[Hashable, Sentence] = {}
    for old, new in pairs:
        place = new.sentence, _listed(new)
        if not (old.loop and new.loop) or sources.setdefault(place, old.sentence) is old.sentence:
            yield old, new


class ByName:
    """Applies the rule to the sentences of two pages that the first rule left."""

    def __init__(self, old: Reading, new: Reading, judge: Judge, verdict: Verdict) -> None:
        self.judge, self.verdict, self._pages = judge, verdict, (old, new)
        self.old_names, self.new_names = (
            {result.name for result in page.results} for page in (old, new)
        )
        were = {(result.name, result.text) for result in old.results}
        self.changed_names = {now.name for now in new.results if (now.name, now.text) not in were}
        self._partners: dict[Result, Result] = {}  # old -> new
        self._went: list[Result] = []
        self._came: dict[Result, None] = {}  # a dict, to keep their order

    def compare(
        self, olds: list[Sentence], news: list[Sentence], was_silent: Collection[str]
    ) -> None:
        """`was_silent` are the conditions that held on the old page, and gave no words."""
        olds, news = ([sentence for sentence in side if sentence.results] for side in (olds, news))
        for before, after in moves.plainly_the_same(olds, news):
            pairs = dict(_Index(after.results, self).in_order(before.results))
            if len(pairs) == len(before.results) and not any(old.loop for old in pairs):
                self._partners |= pairs
        taken = set(self._partners.values())
        self._went = [
            result for old in olds for result in old.results if result not in self._partners
        ]
        rest = [result for new in news for result in new.results if result not in taken]
        self._partners |= _with_lists_apart(_Index(rest, self).in_order(self._went))
        taken = set(self._partners.values())
        self._went = [result for result in self._went if result not in self._partners]
        self._came = dict.fromkeys(result for result in rest if result not in taken)
        for old, new in self._partners.items():
            self.verdict.keep(old, new, self.judge.compare(old, new))
        self._report_namesakes()
        self._report_intruders(was_silent)
        self._report_gone()
        self.verdict.added += len(self._came)
        self.verdict.came += self._came

    def _report_namesakes(self) -> None:
        """Those that are still there, but out of order, and then those that show something else."""
        for key in (lambda result: (_key(result), result.reading), _key):
            spare = defaultdict(list)
            for new in reversed(self._came):
                spare[key(new)].append(new)
            left = []
            for old in self._went:
                # A turn that opens with another value is another turn.
                is_other = key is _key and old.opens_turn and len(old.sentence.results) > 1
                if is_other or not spare[key(old)]:
                    left.append(old)
                    continue
                del self._came[new := spare[key(old)].pop()]
                outcome = self.judge.compare(old, new)
                if outcome.is_same:
                    self.verdict.keep(old, new, outcome)
                    outcome = Outcome(False, is_certain=bool(old.loop))  # only data moves a turn
                self.verdict.differ(Difference(old.sentence, new.sentence, old, new, outcome))
            self._went = left

    def _report_intruders(self, was_silent: Collection[str]) -> None:
        """Report what the data put into old text: one more of a list, or a word such as "not"."""
        old_sentences = {new.sentence: old.sentence for old, new in self._partners.items()}
        lists = {(new.sentence, _listed(new)) for new in self._partners.values() if new.loop}
        flipped = set(self.verdict.flipped)
        for new in [new for new in self._came if new.kind != "exhibit"]:
            has_spoken = new.kind == "branch" and opposite(new.node.name) in was_silent
            is_new_turn = (
                new.loop and new.node.name not in flipped and new.sentence not in old_sentences
            )
            is_first = f"for {new.loop}" in flipped  # of a list that was empty
            if (
                is_first
                or (new.sentence, _listed(new)) in lists
                or (has_spoken and not is_new_turn)
            ):
                del self._came[new]
                outcome = CERTAIN._replace(spots=[(new.node, "")])
                self.verdict.differ(
                    Difference(old_sentences.get(new.sentence), new.sentence, None, new, outcome)
                )

    def _shown(self, result: Result) -> Hashable:
        """Its name and its text. A loop that was renamed, as by sorting, is no part of that."""
        is_on_both = result.name in self.old_names and result.name in self.new_names
        return result.kind, result.node.name, result.loop * is_on_both, result.text

    def _report_gone(self) -> None:
        """It is more than an edit if one left the page altogether, and another came."""
        if not self._went:
            return
        old_page, new_page = (
            {self._shown(result) for sentence in page.sentences for result in sentence.results}
            for page in self._pages
        )
        said = [result for result in self._came if result.kind != "exhibit"]
        strangers = [new for new in said if self._shown(new) not in old_page]
        turned = {
            (opposite(new.node.name), new.subject): new for new in said if new.kind == "branch"
        }
        is_replaced, flipped = False, set(self.verdict.flipped)
        for old in self._went:
            has_flipped = old.kind == "branch" and (old.node.name, old.subject) in turned
            has_left = old.kind != "exhibit" and self._shown(old) not in new_page
            has_flipped |= bool({opposite(old.node.name), f"not (for {old.loop})"} & flipped)
            is_certain = has_flipped or (has_left and bool(strangers))
            is_replaced |= is_certain
            self.verdict.differ(
                Difference(old.sentence, None, old, None, Outcome(False, is_certain))
            )
        for new in dict.fromkeys([*strangers, *turned.values()]) if is_replaced else ():
            del self._came[new]
            outcome = Outcome(False, spots=[(new.node, "")])
            self.verdict.differ(Difference(None, new.sentence, None, new, outcome))
