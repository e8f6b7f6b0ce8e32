"""Two authors of one note, with their clones, a remote, and a host that deploys its main branch."""

import itertools
import re
import shutil
import subprocess

from tests.series import Series

SCRIPT = """\
from pathlib import Path
from onrecord import report

d = {path.name: path.read_text() for path in sorted(Path("data").iterdir())}
numbers = {name: int(text) for name, text in d.items() if text.isdecimal()}
report(d=d | numbers, total=numbers["apples"] + numbers["dunes"])
"""
# Each author has items of their own, so that git loses no edit. The total depends on both.
ITEMS = [["apples", "badgers", "cobalt", "kestrels"], ["dunes", "embers", "fjords", "lichen"]]
WITNESSES = [["granite", "herons"], ["iodine", "juniper"]]
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>'


def sentence(name):
    return f"The {name} gave {{{{ d.{name} }}}} today."


def gap(name):
    return f"Nothing yet on {name}."


class Team:
    """Starts the series, and publishes its first version."""

    def __init__(self, folder, chance):
        self.folder, self.chance, self.numbers = folder, chance, itertools.count(20_000, 37)
        self.withheld = set()
        first = Series(folder / "first")
        paragraphs = ["The total gave {{ total }} today."]
        for number, (items, witnesses) in enumerate(zip(ITEMS, WITNESSES, strict=True)):
            for name in items:
                first.write(f"analysis/a/data/{name}", str(next(self.numbers)))
                paragraphs.append(sentence(name) if name in items[:2] else gap(name))
            for name in witnesses:
                first.write(f"analysis/a/data/{name}", f"Mx{name[::-1]}")
                paragraphs.append(sentence(name))
            first.write(f"content/p{number}.svg", PICTURE.format(next(self.numbers)))
            paragraphs += [f"![Plan {'ab'[number]}](p{number}.svg)", f"Remark {'ab'[number]}: so."]
        first.note("\n\n".join(paragraphs))
        first.write("analysis/a/run.py", SCRIPT)
        first.series('The apples gave {{ notes["a"].d.apples }} today.')
        first.build()
        first.commit()
        self.remote = folder / "remote.git"
        first.git("clone", "--bare", ".", str(self.remote))
        self.authors = [Author(self, number) for number in range(2)]

    def clone(self, name):
        series = Series(self.folder / name)
        shutil.rmtree(series.root)
        subprocess.run(["git", "clone", "-q", self.remote, series.root], check=True)
        return series

    def deploy(self):
        """Build a fresh clone as a host would. Gives it, unless the build stopped."""
        host = self.clone("host")
        return None if host.call("--locked").status else host


def slug_in(series):
    return "b" if (series.root / "content/b.md").exists() else "a"


class Author:
    def __init__(self, team, number):
        self.team, self.number, self.chance = team, number, team.chance
        self.series, self.count = team.clone(f"author-{number}"), 0
        self.unpublished = set()  # the texts that this author has withheld

    @property
    def slug(self):
        return slug_in(self.series)

    def having(self, form, names):
        text = self.series.read(f"content/{self.slug}.md")
        return [name for name in names[self.number] if form(name) in text]

    def reason(self):
        self.count += 1
        return f"Reason {self.count} of author {self.number}."

    def edit(self):
        self.series.replace(
            f"content/{self.slug}.md",
            f"Remark {'ab'[self.number]}:",
            f"Remark {'ab'[self.number]}: and",
        )
        self.series.build()

    def add(self):
        for name in self.having(gap, ITEMS)[:1]:
            self.series.replace(f"content/{self.slug}.md", gap(name), sentence(name))
        self.series.build()

    def redraw(self):
        self.series.write(f"content/p{self.number}.svg", PICTURE.format(next(self.team.numbers)))
        self.series.build()

    def correct(self, kind="correction"):
        name = self.chance.choice(self.having(sentence, ITEMS))
        self.series.write(f"analysis/{self.slug}/data/{name}", str(next(self.team.numbers)))
        assert self.series.call().status
        self.series.correct("--kind", kind, slug=self.slug, reason=self.reason())

    def update(self):
        self.correct("update")

    def withhold(self):
        for name in self.having(sentence, WITNESSES)[:1]:
            self.series.replace(f"content/{self.slug}.md", sentence(name), gap(name))
            self.series.correct("--withhold", slug=self.slug, reason="A name was private.")
            self.unpublished.add(f"Mx{name[::-1]}")

    def reset(self):
        self.series.build("reset", self.slug)
        self.series.build()

    def rename(self):
        if self.number == 0 and self.slug == "a":
            for old in ("content/a.md", "analysis/a"):
                (self.series.root / old).rename(self.series.root / old.replace("/a", "/b"))
            self.series.replace("content/b.md", "\ndate:", "\naliases: [a]\ndate:")
            self.series.replace("content/series.md", '["a"]', '["b"]')
            self.series.build()

    def commit(self):
        self.series.commit()

    def take_in(self, how):
        """Bring in the publishing branch, without building."""
        self.commit()
        self.series.git("fetch")
        merge(self.series, how, "origin/main", self.chance)

    def sync(self):
        self.take_in(self.chance.choice(["merge", "rebase"]))
        self.build_after_merging()

    def build_after_merging(self):
        """No reason is asked for twice. Only a withholding must look again, at what has come."""
        if "--withhold` again" in self.series.call().err:
            texts = [word for text in self.unpublished for word in ("--text", text)]
            texts = self.chance.choice([texts, ["--withhold"]])
            self.series.correct(*texts, slug=self.slug, reason="A name was private.")
        self.series.build()

    def publish(self):
        """Get this author's work onto the publishing branch, and give the site that is deployed."""
        how = self.chance.choice(["merge", "rebase", "host merge", "host squash"])
        if how.startswith("host"):
            self.commit()
            self.series.git("push", "--force", "origin", "HEAD:work")
            host = self.team.clone("host")
            merge(host, how.removeprefix("host "), "origin/work", self.chance)
            host.git("push")
            self.series.git("fetch")
            self.series.git("reset", "--hard", "origin/main")
        else:
            self.take_in(how)
            if self.chance.random() < 0.5:
                self.build_after_merging()
            self.push()
        if not (deployed := self.team.deploy()):
            self.build_after_merging()
            self.push()
            deployed = self.team.clone("host")
            deployed.build("--locked")
        self.team.withheld |= self.unpublished
        self.unpublished = set()
        return deployed

    def push(self):
        self.commit()
        self.series.git("push", "origin", "HEAD:main")


def merge(series, how, other, chance):
    """Merge as people do: with either side of a conflict, or with its markers left in the record."""
    side = chance.choice([["-Xours"], ["-Xtheirs"], []])
    command = {
        "merge": ["merge", "--no-edit"],
        "squash": ["merge", "--squash"],
        "rebase": ["rebase"],
    }[how]
    settings = [
        "-c",
        "core.editor=true",
        "-c",
        f"merge.directoryRenames={chance.choice(['true', 'false'])}",
    ]
    arguments = [*command, *side, other]
    while arguments:
        try:
            series.git(*settings, *arguments)
            break
        except subprocess.CalledProcessError as error:
            conflicts = series.git("diff", "--name-only", "--diff-filter=U").split()
            assert conflicts, error.stderr
            assert all(re.search(r"\.record[./]", path) for path in conflicts), conflicts
            series.git("add", "-A")
            arguments = ["rebase", "--continue"] if how == "rebase" else None
    series.commit()
