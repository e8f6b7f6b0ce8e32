"""The first rule: the same typed words, as often as before, must show the same results in order."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from onrecord.record.verdict.agreement import Judge
from onrecord.record.verdict.model import Difference, Outcome, Verdict
from onrecord.record.verdict.reading import Reading
from onrecord.record.verdict.sentences import NUMERAL, Result, Sentence, Words

Sentences = list[Sentence]


def compare(
    old: Reading, new: Reading, judge: Judge, verdict: Verdict
) -> tuple[Sentences, Sentences]:
    """Compare all that has the same words on both pages, and give the sentences that are left."""
    places = _Places(old.paragraphs, new.paragraphs, judge, verdict)
    places.keep_if_all_reads_alike()
    places.keep_whole_paragraphs()
    places.compare_sentences()
    places.compare_typed_numerals()
    verdict.unplaced = places.olds, places.news
    return places.olds, places.news


class _Places:
    """Pairs off two pages. `olds` and `news` are what is not yet paired."""

    def __init__(self, olds: Sentences, news: Sentences, judge: Judge, verdict: Verdict) -> None:
        self.olds, self.news, self.judge, self.verdict = olds, news, judge, verdict
        # Like words from two loops are in two places. A loop may have been renamed, though.
        before, now = (
            frozenset[str]().union(*(part.loops for part in side)) for side in (olds, news)
        )
        self._loops = (before & now) - {""}

    def _groups(self, key: Callable[[Sentence], Hashable]) -> Iterator[tuple[Sentences, Sentences]]:
        """Those that have one key, where both pages have as many. No key matches nothing."""
        groups: dict[Hashable, tuple[Sentences, Sentences]] = defaultdict(lambda: ([], []))
        for side, sentences in enumerate((self.olds, self.news)):
            for sentence in sentences:
                if found := key(sentence):
                    groups[found, self._loops and sentence.loops & self._loops][side].append(
                        sentence
                    )
        return (pair for pair in groups.values() if len(pair[0]) == len(pair[1]))

    def _remove(self, paired: set[Sentence]) -> None:
        self.olds = [sentence for sentence in self.olds if sentence not in paired]
        self.news = [sentence for sentence in self.news if sentence not in paired]

    def keep_whole_paragraphs(self) -> None:
        """Most are as they were. Any in doubt is taken sentence by sentence."""
        paired = set()
        for olds, news in self._groups(lambda paragraph: (paragraph.headings, paragraph.typed)):
            pairs = list(zip(olds, news, strict=True))
            holes = (pair for old, new in pairs for pair in zip(old.holes, new.holes, strict=True))
            is_same = all(self.judge.compare(*pair).is_same for pair in holes)
            if is_same and not any(map(_are_of_other_turns, olds, news, strict=False)):
                paired |= {*olds, *news}
                for old, new in pairs:
                    self._compare(old, new)
        self._remove(paired)
        self.olds = [sentence for paragraph in self.olds for sentence in paragraph.sentences]
        self.news = [sentence for paragraph in self.news for sentence in paragraph.sentences]

    def compare_sentences(self) -> None:
        """Under the same headings; anywhere, if it has no like; and last, by how it reads."""
        for side in (self.olds, self.news):
            counts = Counter(sentence.template for sentence in side)
            for sentence in side:
                sentence.has_like = counts[sentence.template] > 1
        self._compare_groups(lambda sentence: (sentence.headings, sentence.template))
        counts = Counter(sentence.template for sentence in (*self.olds, *self.news))
        self._compare_groups(
            lambda sentence: counts[sentence.template] == 2 and sentence.words and sentence.template
        )
        shared = {old.template for old in self.olds} & {new.template for new in self.news}
        groups = self._groups(lambda sentence: sentence.template not in shared and sentence.reading)
        self._remove(
            {sentence for olds, news in groups for sentence in self._if_read_alike(olds, news)}
        )

    def keep_if_all_reads_alike(self) -> None:
        """A page may read as it did, however its words are now parted into typed and computed."""
        self._remove(self._if_read_alike(self.olds, self.news))

    def _if_read_alike(self, olds: Sentences, news: Sentences) -> set[Sentence]:
        """Pair off two runs of text if they read the same, and give them. Exhibits are compared."""
        if len(olds) != len(news) or not all(map(_read_alike, olds, news, strict=False)):
            return set()
        for old, new in zip(olds, news, strict=True):
            self.verdict.added += len(new.exhibits) - len(old.exhibits)
            self._compare_results(old, new, zip(old.exhibits, new.exhibits, strict=False))
            self._keep_marks(old, new)
        return {*olds, *news}

    def _compare_groups(self, key: Callable[[Sentence], Hashable]) -> None:
        paired = set()
        for olds, news in self._groups(key):
            if any(map(_are_of_other_turns, olds, news, strict=False)):
                continue  # which the rule by name stops for, and can tell apart
            paired |= {*olds, *news}
            # Like sentences that were typed, and each kept its results, may just have been moved.
            is_moved = len(olds) > 1 and _identities(olds) == _identities(news)
            is_moved &= not any(hole.loop for hole in olds[0].holes)
            for old, new in zip(olds, news, strict=True):
                self._compare(old, new, is_moved)
        self._remove(paired)

    def _compare(self, before: Sentence, after: Sentence, is_moved: bool = False) -> None:
        self._compare_results(before, after, zip(before.holes, after.holes, strict=True), is_moved)
        if before.has_regions:
            self._keep_marks(before, after)

    def _compare_results(
        self,
        before: Sentence,
        after: Sentence,
        pairs: Iterable[tuple[Result, Result]],
        is_moved: bool = False,
    ) -> None:
        for old, new in pairs:
            if (outcome := self.judge.compare(old, new)).is_same:
                self.verdict.keep(old, new, outcome)
            else:
                outcome = outcome._replace(is_certain=outcome.is_certain and not is_moved)
                self.verdict.differ(Difference(before, after, old, new, outcome))

    def _keep_marks(self, before: Sentence, after: Sentence) -> None:
        """Pair the results of two sentences that read the same, for the marks that they carry."""
        spare = defaultdict(list)
        for new in reversed(after.results):
            spare[new.kind, new.text].append(new.node)
        for old in before.results:
            if twins := spare[old.kind, old.text]:
                self.verdict.kept.append((old.node, twins.pop()))

    def compare_typed_numerals(self) -> None:
        """A typed numeral may not change in otherwise the same words. Its results go on by name."""
        for olds, news in self._groups(_without_numerals):
            for old, new in zip(olds, news, strict=True):
                if _numerals(old) != _numerals(new):
                    self.verdict.differ(Difference(old, new, outcome=Outcome(False)))


def _read_alike(old: Sentence, new: Sentence) -> bool:
    return old.reading == new.reading and len(old.exhibits) in (0, len(new.exhibits))


def _are_of_other_turns(old: Sentence, new: Sentence) -> bool:
    """Whether a loop printed two like sentences about different things."""
    pairs = zip(old.holes or old.results, new.holes or new.results, strict=False)
    return any(
        was.subject != now.subject
        or (was.opens_turn and not was.is_number and was.text != now.text)
        for was, now in pairs
        if was.loop and now.loop and was.node.name == now.node.name
    )


def _identities(sentences: Sentences) -> Counter[Hashable]:
    return Counter(
        tuple((hole.name, hole.reading) for hole in sentence.holes) for sentence in sentences
    )


def _numerals(sentence: Sentence) -> list[str]:
    typed = (
        piece
        for piece in sentence.pieces
        if isinstance(piece, Words) and piece.kind in ("prose", "maths")
    )
    return [numeral for words in typed for numeral in re.findall(rf"[-−]?{NUMERAL}", words.text)]


def _without_numerals(sentence: Sentence) -> Hashable:
    tokens = (token for token in sentence.template if token not in ("-", "−"))
    return tuple(
        0 if isinstance(token, str) and token[0].isdecimal() else token for token in tokens
    )
