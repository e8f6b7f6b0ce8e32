"""Random work by two authors on real git, judged by a reader who has only the deployed sites.

ONRECORD_HISTORIES=40 runs more histories.
"""

import os
import random
import re
from itertools import pairwise

import pytest

from tests.series import words
from tests.versions.authors import Team, slug_in

ACTS = {
    "edit": 2,
    "add": 3,
    "redraw": 1,
    "correct": 3,
    "update": 2,
    "withhold": 1,
    "reset": 1,
    "rename": 1,
    "commit": 2,
    "sync": 1,
    "publish": 5,
}
STEPS = 24
GAVE = re.compile(r"The (\w+) gave (\w+) today")


def results_on(site, address):
    """What a page shows in each place, its pictures included."""
    paragraphs = site.body(address).findall("p")
    found = dict(GAVE.findall(" ".join(map(words, paragraphs))))
    for picture in site.body(address).iter("img"):
        drawing = site.read(os.path.normpath(f"site/{address}/{picture.get('src')}"))
        found[picture.get("alt")] = re.search(r"<text>(\d+)", drawing)[1]
    return found


def versions_of(site, slug):
    """The results of each version, the first first."""
    count = 1 + len(list(site.root.glob(f"site/{slug}/v*/changes")))
    present = results_on(site, "" if slug == "series" else slug)
    return [*(results_on(site, f"{slug}/v{number}") for number in range(1, count)), present]


def told_in(site, address):
    """What a notice says that each item was and is, and how many pictures changed."""
    was, now, pictures = {}, {}, 0
    for line in site.page(address).iterfind(".//ul[@class='changes']/li"):
        pictures += words(line).startswith("A picture")
        for part in map(words, line.findall("span")):
            side = was if part.startswith(("Was:", "Withdrawn:")) else now
            side.update(GAVE.findall(part))
    return {name: (was.get(name), now.get(name)) for name in was | now}, pictures


def check_page(site, slug, seen, withheld):
    def public(results):
        return {name: value for name, value in results.items() if value not in withheld}

    versions = versions_of(site, slug)
    assert list(map(public, seen)) == versions[: len(seen)]
    for number, (old, new) in enumerate(pairwise(versions), 2):
        differences = {
            name: (old.get(name), new.get(name))
            for name in old | new
            if old.get(name) != new.get(name)
        }
        items = {name: pair for name, pair in differences.items() if not name.startswith("Plan")}
        assert told_in(site, f"{slug}/v{number}/changes") == (items, len(differences) - len(items))
    return versions


@pytest.mark.parametrize("seed", range(int(os.environ.get("ONRECORD_HISTORIES", 2))))
def test_every_deploy_keeps_each_version_and_tells_each_difference(tmp_path, seed):
    chance = random.Random(seed)
    team = Team(tmp_path, chance)
    first = team.deploy()
    seen = {"note": versions_of(first, "a"), "series": versions_of(first, "series")}
    acts = chance.choices(list(ACTS), list(ACTS.values()), k=STEPS)
    steps = [(chance.choice(team.authors), act) for act in acts]
    for author, act in steps + [(author, "publish") for author in team.authors]:
        print(f"author {author.number}: {act}")
        if not (site := getattr(author, act)()):
            continue
        for page, slug in (("note", slug_in(site)), ("series", "series")):
            seen[page] = check_page(site, slug, seen[page], team.withheld)
        everything = site.published() + b"".join(site.records().values())
        assert not [text for text in team.withheld if text.encode() in everything]
        author.series.build()
        assert author.series.site() == site.site()
    assert len(seen["note"]) > 1
