"""Marking what differs between two wordings of a sentence."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

# A number with its sign, a word, a space, or any other one character.
TOKEN = re.compile(r"(?:(?<![\w)%])[-−+])?\d+(?:[.,]\d+)*%?(?!\w)|\w+(?:[-’']\w+)*|\s+|.")
MOST_ALIGNED = 600  # tokens, past which the time would grow with their square
MOST_WORDS = 40  # that are quoted in a row where nothing changed


class Run(NamedTuple):
    """Words that stayed, and then those that went and came in one place."""

    same: str
    old: str
    new: str


def runs(old: str, new: str, is_whole: bool = False) -> list[Run]:
    """Part two wordings into runs. Unless `is_whole`, a long stretch that stayed is cut short."""
    olds, news = TOKEN.findall(old), TOKEN.findall(new)
    made: list[Run] = []
    same = ""
    for is_equal, went, came in _steps(olds, news):
        if is_equal:
            same += went
        elif made and _joins(same, came):
            last = made.pop()
            made.append(Run(last.same, last.old + same + went, last.new + same + came))
            same = ""
        else:
            made.append(Run(same, went, came))
            same = ""
    made += [Run(same, "", "")] * bool(same)
    return made if is_whole else [run._replace(same=_clipped(run.same)) for run in made]


def _joins(between: str, came: str) -> bool:
    """Whether two changes are one: only a space parts them, or the punctuation of an interval."""
    return between.isspace() or (between in (" [", ", ") and bool(re.match(r"[-−+]?\d", came)))


def _steps(olds: list[str], news: list[str]) -> list[tuple[bool, str, str]]:
    if len(olds) + len(news) > 2 * MOST_ALIGNED and len(olds) == len(news):
        return [(old == new, old, new) for old, new in zip(olds, news, strict=True)]
    matcher = SequenceMatcher(None, olds, news, autojunk=len(news) > MOST_ALIGNED)
    return [
        (step == "equal", "".join(olds[a:b]), "".join(news[c:d]))
        for step, a, b, c, d in matcher.get_opcodes()
    ]


def _clipped(text: str) -> str:
    words = text.split(" ")
    half = MOST_WORDS // 2
    return text if len(words) <= MOST_WORDS else " ".join([*words[:half], "…", *words[-half:]])
