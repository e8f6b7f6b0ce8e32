"""Little stops for nothing. An editor works over notes, and changes nothing that they found."""

import os
import random
import re
import shutil

import pytest

from onrecord.pipeline import Pipeline
from tests import trials
from tests.series import Series, cases

TRIALS = int(os.environ.get("ONRECORD_TRIALS", "40"))
# What an editor leaves alone: claims, branches, values, maths, links, citations and numerals.
FIXED = re.compile(
    r"(\{% claim.*?endclaim %\}|\{% if.*?endif %\}|\{\{.*?\}\}|\$.*?\$|\[.*?\](?:\(.*?\))?|`.*?`"
    r"|(?:\w+ ){0,2}[^\s{]*[@\d]\S*(?: \w+)?)"
)
FILLERS = "indeed really overall clearly also then here quite rather again simply now".split()
STYLE = """import matplotlib as mpl
mpl.rcParams.update({"font.size": 14, "lines.linewidth": 4, "axes.grid": True, "axes.xmargin": 0.2})
"""
FORMS = [
    "The {} judge erred in {{{{ {} }}}} cases.",
    "With {} prompts, we count {{{{ {} }}}} ties.",
    "It failed {{{{ {1} }}}} tests.",
    "Another {{{{ {1} }}}} were left out of the {0} round, and {{{{ zero }}}} were lost.",
]
TOPICS = (
    "maths coding writing roleplay science history trivia legal medical travel music poetry".split()
)


class Editor:
    """A note as blocks. One of prose is a list of sentences, and any other is its text."""

    def __init__(self, source, chance):
        self.front, _, body = source.partition("\n---\n")
        self.chance, self.blocks = chance, []
        for block in body.strip().split("\n\n"):
            is_prose = re.match(r"[A-Z]|\{% claim|\{\{ (?!table|figure|code|output|correc)", block)
            is_prose = is_prose and not re.search(r"\{% (set|for)", block)
            self.blocks.append(self.sentences(block) if is_prose else block)

    def sentences(self, block):
        pieces = FIXED.split(" ".join(block.split()))
        pieces[::2] = (re.sub(r"(?<=\.) (?=[A-Z]|$)", "\n", typed) for typed in pieces[::2])
        return [sentence for sentence in "".join(pieces).split("\n") if sentence.strip()]

    def reworded(self, sentence, share):
        def other(match):
            word, filler = match[0], self.chance.choice(FILLERS)
            choices = ["", filler, f"{filler} {word}", f"*{word}*", word[::-1]]
            return self.chance.choice(choices) if self.chance.random() < share else word

        pieces = FIXED.split(sentence)
        pieces[::2] = (re.sub(r"(?<= )[a-z]+(?= )", other, typed) for typed in pieces[::2])
        return "".join(pieces)

    def edit(self):
        chance, blocks = self.chance, self.blocks
        prose = [place for place, block in enumerate(blocks) if isinstance(block, list) and block]
        place, elsewhere = chance.choice(prose), chance.choice(prose)
        paragraph = blocks[place]
        at = chance.randrange(len(paragraph))
        match chance.choice(
            "reword reword rewrite add cut swap move split merge join shift heading".split()
        ):
            case "reword" | "rewrite" as how:
                paragraph[at] = self.reworded(paragraph[at], 0.25 if how == "reword" else 0.9)
            case "add":
                paragraph.insert(at, f"We {chance.choice(FILLERS)} come back to this.")
            case "cut" if not re.search(r"[{[]", paragraph[at]):
                del paragraph[at]
            case "swap":
                paragraph[at : at + 2] = paragraph[at : at + 2][::-1]
            case "move":
                blocks[elsewhere].append(paragraph.pop(at))
            case "split":
                blocks[place : place + 1] = paragraph[:at], paragraph[at:]
            case "merge" if place + 1 in prose:
                paragraph += blocks.pop(place + 1)
            case "join":
                paragraph[at : at + 2] = [
                    "; ".join(part.rstrip(". ") for part in paragraph[at : at + 2]) + "."
                ]
            case "shift":
                blocks.insert(elsewhere, blocks.pop(place))
            case _:
                headings = [n for n, block in enumerate(blocks) if str(block).startswith("## ")]
                heading = chance.choice(headings)
                blocks[heading] = blocks[heading].replace("## ", f"## {chance.choice(FILLERS)} ")

    def source(self):
        texts = (block if isinstance(block, str) else " ".join(block) for block in self.blocks)
        # A variable must be set before it is used.
        settings = [block for block in self.blocks if str(block).startswith("{% set")]
        rest = [text for text in texts if text not in settings]
        return f"{self.front}\nnumbers: typed\n---\n".replace(
            "numbers: typed\n" * 2, "numbers: typed\n"
        ) + "\n\n".join(settings + rest)


def full_of_equal_values():
    """Each section has sentences like another's, and there are only two values."""
    chance, blocks = random.Random(0), []
    names = {f"n_{topic}": chance.randrange(2) for topic in TOPICS}
    for start in range(0, len(TOPICS), 4):
        blocks.append(f"## On {TOPICS[start]}")
        sentences = [
            form.format(topic, f"n_{topic}")
            for form, topic in zip(FORMS, TOPICS[start:], strict=False)
        ]
        blocks += [" ".join(sentences[:2]), " ".join(sentences[2:]), "That is all there is to say."]
    return trials.FRONT + "\n\n".join(blocks), trials.results(zero=0, **names), {}


@pytest.fixture(scope="module")
def notes(shipped):
    composed = Pipeline(shipped.root, "", print, "diff", fresh=False).build().composed
    found = {
        slug: (shipped.read(f"content/{slug}.md"), run.results, composed.series.references)
        for slug, run in composed.runs.items()
    }
    return found | {"equal values": full_of_equal_values()}


@cases(
    ("slugs", "edits", "most"),
    {
        "up to three edits to a shipped note": (["mt-bench", "self-preference"], (1, 3), 0.01),
        "up to three edits among equal values": (["equal values"] * 4, (1, 3), 0.01),
        "ten edits to a shipped note": (["mt-bench", "self-preference"], (10, 10), 0.1),
    },
)
def test_harmless_edits_seldom_stop_and_an_edit_will_always_do(notes, slugs, edits, most):
    stopped = []
    for turn, slug in enumerate(slugs):
        source, *inputs = notes[slug]
        old = trials.page_of(Editor(source, None).source(), *inputs)
        for seed in range(TRIALS):
            editor = Editor(source, chance := random.Random(f"{turn} {seed}"))
            for _ in range(chance.randint(*edits)):
                editor.edit()
            found = trials.findings(old, trials.page_of(editor.source(), *inputs), True, False)
            assert all(finding.is_edit for finding in found), found
            stopped += [finding.change[:4] for finding in found[:1]]
    print(f"{len(stopped)} of {len(slugs) * TRIALS} stopped")
    assert len(stopped) <= most * len(slugs) * TRIALS, stopped


def test_restyling_the_figures_stops_nothing(shipped, tmp_path):
    copy = Series(tmp_path)
    shutil.copytree(shipped.root, tmp_path, dirs_exist_ok=True)
    before = copy.read("site/mt-bench/fig-gaps.svg")
    for slug in ("mt-bench", "self-preference"):
        copy.replace(
            f"analysis/{slug}/run.py",
            "import matplotlib.pyplot",
            f"{STYLE}import matplotlib.pyplot",
        )
        copy.replace(f"analysis/{slug}/run.py", "figsize=(", "figsize=(2 + ")
    copy.build()
    assert copy.read("site/mt-bench/fig-gaps.svg") != before
