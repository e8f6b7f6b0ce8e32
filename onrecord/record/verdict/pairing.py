"""Which sentence and which paragraph of a new page stand for each of the old one's."""

from collections import Counter, defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cached_property

from onrecord.record.verdict.sentences import Sentence
from onrecord.record.verdict.view import View

MOST_WEIGHED = 2500  # pairs of sentences with one template; past that they pair off in order
SIMILAR_WORDS = 0.8
SHARED_OF_SHORTER, SHARED_OF_BOTH = 0.6, 0.15


class Pairing:
    """`partners` has the new sentence for each old one. The `unchanged` read the same."""

    def __init__(self, old: View, new: View) -> None:
        self.old, self.new = old, new
        self.partners: dict[Sentence, Sentence] = {}
        self._taken: set[Sentence] = set()
        self._pair(lambda each: (each.part, each.reading))
        self._pair(lambda each: each.reading)
        self.unchanged = set(self.partners)
        self._pair(lambda each: each.subjects and (each.skeleton, each.subjects))
        self._pair(lambda each: each.spans and each.template)
        self._pair(lambda each: set(each.skeleton) - {"{}"} and each.skeleton)
        self._pair_typos()

    def _unpaired(self) -> tuple[list[Sentence], list[Sentence]]:
        olds = [each for each in self.old.sentences if each not in self.partners]
        return olds, [each for each in self.new.sentences if each not in self._taken]

    def _pair(self, key: Callable[[Sentence], object]) -> None:
        groups: dict[object, tuple[list[Sentence], list[Sentence]]] = defaultdict(lambda: ([], []))
        for side, sentences in enumerate(self._unpaired()):
            for each in sentences:
                if found := key(each):
                    groups[found][side].append(each)
        for olds, news in groups.values():
            pairs = list(zip(olds, news, strict=False))
            if 1 < len(olds) * len(news) <= MOST_WEIGHED:
                pairs = sorted(
                    ((a, b) for a in olds for b in news), key=self._likeness, reverse=True
                )
            for old, new in pairs:
                # Values with no words between them are the same sentence only by their names.
                has_words = set(old.template) != {"{}"} or old.reading == new.reading
                if has_words or _names(old) & _names(new):
                    self._join(old, new)

    def _likeness(self, pair: tuple[Sentence, Sentence]) -> tuple[int, int, int]:
        spans = list(zip(pair[0].spans, pair[1].spans, strict=False))
        same_text = sum(2 if a.kind == "text" else 1 for a, b in spans if a.text == b.text)
        return (
            same_text,
            sum(a.name == b.name for a, b in spans),
            -abs(pair[0].paragraph - pair[1].paragraph),
        )

    def _join(self, old: Sentence, new: Sentence) -> None:
        if old not in self.partners and new not in self._taken:
            self.partners[old] = new
            self._taken.add(new)

    def _pair_typos(self) -> None:
        olds, news = ([each for each in side if each.spans] for side in self._unpaired())
        by_length = defaultdict(list)
        for each in news:
            by_length[len(each.template), len(each.spans)].append(each)
        for old in olds:
            for new in by_length[len(old.template), len(old.spans)][:50]:
                differing = [
                    pair
                    for pair in zip(old.template, new.template, strict=True)
                    if pair[0] != pair[1]
                ]
                if len(differing) == 1 and _is_typo(*differing[0]):
                    self._join(old, new)

    def paragraphs_of(self, old: int) -> set[int]:
        """The new paragraphs that an old one became: by its sentences, its words or its place."""
        old_words, new_words = self._words
        paired = (each for each in self.old.paragraphs[old] if each in self.partners)
        found = {self.partners[each].paragraph for each in paired}
        found |= {new for new in self._edited if _are_similar(old_words[old], new_words[new])}
        return found or self._in_place.get(old, set())

    @cached_property
    def _edited(self) -> set[int]:
        kept = {self.partners[each] for each in self.unchanged}
        return {each.paragraph for each in self.new.sentences if each not in kept}

    @cached_property
    def _words(self) -> tuple[list[set[str]], ...]:
        return tuple(
            [
                {word for each in paragraph for word in each.template} - {"{}"}
                for paragraph in view.paragraphs
            ]
            for view in (self.old, self.new)
        )

    @cached_property
    def _in_place(self) -> dict[int, set[int]]:
        olds, news = (
            [" ".join(each.reading for each in paragraph) for paragraph in view.paragraphs]
            for view in (self.old, self.new)
        )
        steps = SequenceMatcher(None, olds, news, autojunk=False).get_opcodes()
        return {
            old: set(range(c, d))
            for step, a, b, c, d in steps
            if step == "replace"
            for old in range(a, b)
        }


def _names(sentence: Sentence) -> set[str]:
    return {each.name for each in sentence.spans}


def _is_typo(one: str, other: str) -> bool:
    return (
        Counter(one) == Counter(other) or SequenceMatcher(None, one, other).ratio() >= SIMILAR_WORDS
    )


def _are_similar(one: set[str], other: set[str]) -> bool:
    """Of two paragraphs' words. One may have been split, or joined with another."""
    shared = len(one & other)
    of_the_shorter = shared / (min(len(one), len(other)) or 1)
    return of_the_shorter >= SHARED_OF_SHORTER and shared / len(one | other) >= SHARED_OF_BOTH
