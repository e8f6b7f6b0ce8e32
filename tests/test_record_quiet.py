"""An editor works over the shipped notes, and changes nothing that they found."""

import random
import re
import shutil

import pytest

from tests.series import Series

# What an editor leaves alone: claims, branches, values, maths, links, citations and numerals.
FIXED = re.compile(
    r"(\{% claim.*?endclaim %\}|\{% if.*?endif %\}|\{\{.*?\}\}|\$.*?\$|\[.*?\](?:\(.*?\))?"
    r"|(?:\w+ ){0,2}[^\s{]*[@\d]\S*(?: \w+)?)"
)
STYLE = """import matplotlib as mpl
mpl.rcParams.update({"font.size": 14, "lines.linewidth": 4, "axes.grid": True, "axes.xmargin": 0.2})
"""


@pytest.fixture
def copy(shipped, tmp_path):
    series = Series(tmp_path)
    shutil.copytree(shipped.root, tmp_path, dirs_exist_ok=True)
    return series


def sentences(paragraph, chance):
    """Each is perhaps reworded."""
    pieces = FIXED.split(" ".join(paragraph.split()))
    for position in range(0, len(pieces), 2):
        words = (
            chance.choice(["", "indeed", f"really {word}"])
            if word.isalpha() and word.islower() and chance.random() < 0.2
            else word
            for word in pieces[position].split(" ")
        )
        pieces[position] = re.sub(r"(?<=\.) (?=[A-Z]|$)", "\n", " ".join(words))
    return [each for each in "".join(pieces).split("\n") if each.strip()]


def edited(source, chance):
    front, _, body = source.partition("\n---\n")
    blocks, held = [], []
    for block in body.split("\n\n"):
        is_prose = re.match(r"[A-Z]|\{% claim|\{\{ (?!table|figure)", block)
        if not is_prose or re.search(r"\{% (set|for)", block):
            blocks.append(block)
            continue
        found, held = held + sentences(block, chance), []
        held += [found.pop()] if len(found) > 2 and chance.random() < 0.5 else []
        chance.shuffle(found)
        joints = (chance.choice([". ", ". ", "; ", ".\n\n"]) for _ in found)
        blocks.append(
            "".join(e.rstrip(". ") + joint for e, joint in zip(found, joints, strict=True))
        )
    return f"{front}\n---\n" + "\n\n".join(blocks + held)


@pytest.mark.parametrize("seed", range(4))
def test_rewording_splitting_merging_and_moving_stop_nothing(copy, seed):
    chance = random.Random(seed)
    for path in ("content/mt-bench.md", "content/self-preference.md"):
        before = copy.read(path)
        copy.write(path, edited(before, chance))
        assert copy.read(path) != before
    copy.build()


def test_restyling_the_figures_stops_nothing(copy):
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
