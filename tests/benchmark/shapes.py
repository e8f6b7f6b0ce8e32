"""Every command, and series of unusual shapes. docs/speed.md has the method.

python -m tests.benchmark.shapes [NAME …]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from analysis import favouritism
from tests.benchmark import corpus
from tests.benchmark.peers import reloads, use_a_series_own_generator
from tests.benchmark.timing import append, ours, remove, row
from tests.series import REPOSITORY, Series


def builds(name, series):
    """Time the first build, one with nothing changed, and one after a prose edit."""
    timed = [ours(series), ours(series)]
    append(series.root / "content/a.md", "\nMore.\n")
    timed.append(ours(series))
    seconds, megabytes = zip(*timed, strict=True)
    row(name, *(f"{taken:.2f} s" for taken in seconds), f"{max(megabytes):.0f} MB")


def once(name, timed):
    row(name, f"{timed[0]:.2f} s", "", "", "")


def commands(series):
    for folder in ("content", "analysis"):
        shutil.copytree(REPOSITORY / folder, series.root / folder, dirs_exist_ok=True)
    once("the shipped series, cold", ours(series))
    for command in (
        "build",
        "check",
        "run mt-bench",
        "--locked",
        "diff",
        "correct mt-bench --reason Timing.",
        "adopt mt-bench",
        "pin mt-bench",
        "template note.html",
        "new a",
        "init x",
        "upgrade x",
        "--help",
    ):
        once(f"`{command.partition(' --r')[0]}`", ours(series, *command.split()))


def formulas(series):
    series.note(
        "\n\n".join(rf"$$\sum_{{i=1}}^{{{n}}} \frac{{x_i}}{{\sqrt{{\beta}}}}$$" for n in range(200))
    )
    builds("200 formulas", series)


def notebook(series):
    kinds = ["print(d.x.mean())", "d.describe()", "d.head()", "d.y.sum()", "d.x.plot()"]
    cells = ["import pandas as pd; d = pd.read_csv('d.csv')", *kinds * 60]
    series.write("d.csv", corpus.csv(0, 100))
    series.write("a.qmd", "".join(f"Words.\n\n```{{python}}\n{cell}\n```\n\n" for cell in cells))
    once("`import` of 300 cells, 60 with figures", ours(series, "import", "a.qmd"))
    series.replace("content/a.md", "draft: true", "")
    builds("that notebook", series)


def long_preview(series):
    for words in (1200, 20_000):
        corpus.for_onrecord(series.root, 2)
        series.replace("content/n1.md", "Values:", corpus.prose(9, words - 1200) + "\n\nValues:")
        ours(series)
        seconds = reloads(series, 5)["prose"]
        row(f"`serve`, a {words:,}-word note", "", "", f"{seconds:.3f} s", "")


def long_notes(series):
    for words in (20_000, 200_000):
        text = (
            corpus.prose(0, words)
            .replace(" judge ", " GPT-4 in 2023 ")
            .replace(" bias ", " {{ x | fixed(2) }} ")
        )
        series.note(text.replace(" sample ", " `code` $x$ "), f"report(x=0.5, words={words})")
        builds(f"a {words:,}-word note", series)


def long_tables(series):
    for rows in (5_000, 50_000):
        remove(series.root, "content")
        series.series()
        series.note(
            "{{ table(t, digits=3) }}",
            f"report(t=pd.DataFrame(np.random.default_rng(0).normal(size=({rows}, 5))).rename('r{{}}'.format))",
        )
        builds(f"a {rows:,}-row table", series)


def scatter(series):
    series.note(
        "{{ figure(chart) }}",
        "plt.scatter(*np.random.default_rng(0).normal(size=(2, 200_000)), s=2); report(chart=plt.gcf())",
    )
    builds("a 200,000-point scatter plot", series)


def big_data(series):
    header, _, rows = corpus.csv(0, 40_000).partition("\n")
    with series.write("analysis/a/d.csv", f"{header}\n").open("a") as file:
        while file.tell() < 1e9:
            file.write(rows)
    series.note(
        "{{ x }}",
        "report(x=read_table('d.csv').y.mean())",
        front="data: [{path: d.csv, credit: Simulated, license: CC0}]",
    )
    builds("a 1 GB data file, listed", series)


def corrections(series):
    series.note("{{ x }}", "report(x=0)")
    ours(series)
    for number in range(1, 500):
        series.note(f"{{{{ x + {number} }}}}")
        series.correct("--kind", "update", reason=f"Reason *{number}*.")
    remove(series.root, ".onrecord", "site")
    builds("500 versions", series)


def history(series):
    series.write("analysis/a/plan.md", "A plan.")
    series.commit()
    series.write("analysis/a/d.csv", corpus.csv(0, 100))
    series.note("{{ table(t) }}", "report(t=read_table('d.csv'))")
    series.correct()
    series.commit()
    record = series.read("content/a.record.yaml")
    stream = []
    for number in range(5000):
        text = record.replace('title: "', f'title: "{number}').encode()
        start = b"from refs/heads/main^0\n" * (number == 0)
        stream.append(
            b"commit refs/heads/main\ncommitter T <t@example.org> 0 +0000\ndata 0\n" + start
        )
        stream.append(b"M 100644 inline content/a.record.yaml\ndata %d\n%s\n" % (len(text), text))
    subprocess.run(
        ["git", "fast-import", "--quiet"], input=b"".join(stream), cwd=series.root, check=True
    )
    remove(series.root, ".onrecord", "site")
    builds("5,000 commits, each of the record", series)
    series.commit()
    once("the same, after one more commit", ours(series))


def ratings(series):
    shutil.copytree(REPOSITORY / "analysis", series.root / "analysis")
    for models, prompts in ((5, 2000), (50, 20)):
        chance = np.random.default_rng(0)
        planted = pd.DataFrame(
            chance.normal(size=(models, 3)), columns=["generosity", "quality", "favouritism"]
        )
        simulated = favouritism.simulate(planted, prompts, chance)
        series.write("analysis/self-preference/data/ratings.csv", simulated.to_csv(index=False))
        once(
            f"`run self-preference`, 50,000 ratings by {models} models",
            ours(series, "run", "self-preference"),
        )


if __name__ == "__main__":
    use_a_series_own_generator()
    row("case", "first", "nothing changed", "prose edit", "generator's memory")
    row(*["---"] * 5)
    for shape in (
        commands,
        formulas,
        notebook,
        long_preview,
        long_notes,
        long_tables,
        scatter,
        big_data,
        corrections,
        history,
        ratings,
    ):
        if shape.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                shape(Series(Path(folder)))
