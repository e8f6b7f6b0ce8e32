"""The verdict's one guess: that a reworded sentence is plainly an old one, which may have moved.

It excuses a change of order, and nothing else.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from onrecord.record.verdict.sentences import Sentence

LEAST_SHARED = 0.5  # of the shorter sentence's words
MOST_WITH_A_WORD = 50  # sentences. A commoner word tells none of them apart


def plainly_the_same(
    olds: list[Sentence], news: list[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Each pair that shares much of its words, and more than either does with any other."""
    forward, backward = _likest(olds, news), _likest(news, olds)
    for old, new in forward.items():
        shared = len(old.words & new.words)
        if backward.get(new) is old and shared >= LEAST_SHARED * min(
            len(old.words), len(new.words)
        ):
            yield old, new


def _likest(sentences: list[Sentence], others: list[Sentence]) -> dict[Sentence, Sentence]:
    """For each sentence, the other that shares most words with it, unless there is a tie."""
    having = defaultdict(list)
    for other in others:
        for word in other.words:
            having[word].append(other)
    likest = {}
    for sentence in sentences:
        lists = (having[word] for word in sentence.words if len(having[word]) <= MOST_WITH_A_WORD)
        best = Counter(other for listed in lists for other in listed).most_common(2)
        if len(best) == 1 or (best and best[0][1] > best[1][1]):
            likest[sentence] = best[0][0]
    return likest
