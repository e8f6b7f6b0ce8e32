"""onrecord against MkDocs with markdown-exec, and Quarto. docs/speed.md has the method.

python -m tests.benchmark.peers [--quarto COMMAND] [--large]
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from onrecord.run.environment import script_environment
from tests.benchmark import corpus
from tests.benchmark.timing import append, measure, median, ours, remove, row
from tests.browser import chromium
from tests.series import BUILD, REPOSITORY

PEERS = ["mkdocs==1.6.1", "markdown-exec", "ipykernel", "nbclient"]


def install_peers(folder, packages=PEERS, pins="-r"):
    """Install the other generators with our own pins, so that all three run the same pandas."""
    if not (folder / "bin/mkdocs").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        pip = [folder / "bin/python", "-m", "pip", "install", "-q"]
        subprocess.run([*pip, pins, REPOSITORY / "requirements.txt", *packages], check=True)


def use_a_series_own_generator():
    """Have the timings use a new series' generator, with its own .venv.

    The tests' packages would slow every script: statsmodels loads polars.
    """
    home = Path(tempfile.gettempdir(), "onrecord-benchmark-generator")
    subprocess.run(
        [*BUILD, "upgrade" if home.exists() else "init", home], check=True, capture_output=True
    )
    subprocess.run(
        [os.path.realpath(sys.executable), "-S", "build.py"],
        cwd=home,
        check=True,
        capture_output=True,
    )
    BUILD[:] = str(home / ".venv/bin/python"), str(home / "build.py")


def prepared(scratch, count):
    series = corpus.for_onrecord(scratch / f"onrecord{count}", count)
    ours(series)
    series.commit()
    return series


def cold(series, repeats):
    """Time a build as in a fresh clone: the records are there, the cache and the site are not."""
    return median(repeats, lambda: remove(series.root, ".onrecord", "site"), lambda: ours(series))


def agree(series, count, page):
    for i in range(count):
        theirs = corpus.shown_values(page(i).read_text("utf-8"))
        assert corpus.shown_values(series.read(f"site/n{i}/index.html")) == theirs, i


def compare(case, our_time, peer, their_time):
    row(case, f"{our_time:.3f} s", f"{peer} {their_time:.2f} s", f"{their_time / our_time:.1f}×")


def reloads(series, repeats):
    """Seconds from saving a note, and a script, until an open page shows the edit."""
    sources = {name: series.read(name) for name in ("content/n1.md", "analysis/n1/run.py")}
    series.replace("content/n1.md", corpus.MARK, corpus.MARK + " {{ stamp }}")
    append(series.root / "analysis/n1/run.py", "report(stamp='run0.')\n")
    edits = {
        "prose": lambda i: append(series.root / "content/n1.md", f" edit{i}.") or f"edit{i}.",
        "script": lambda i: (
            series.replace("analysis/n1/run.py", f"run{i}.", f"run{i + 1}.") or f"run{i + 1}."
        ),
    }
    times = {name: [] for name in edits}
    with series.start("serve", "--port", "0") as server, sync_playwright() as playwright:
        try:
            page = playwright.chromium.launch(
                executable_path=chromium.find(playwright), args=chromium.QUIET
            ).new_page()
            page.goto(server.stdout.readline().split()[2] + "n1/")
            for name, edit in edits.items():
                for i in range(repeats):
                    time.sleep(1.5)
                    started = time.perf_counter()
                    page.wait_for_function(
                        "text => document.body.textContent.includes(text)", arg=edit(i), polling=2
                    )
                    times[name].append(time.perf_counter() - started)
        finally:
            server.terminate()
    for name, text in sources.items():
        series.write(name, text)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def nudge(path):
    """Move one cell, and so every result, but by too little to need a correction."""
    header, first, rest = path.read_text().split("\n", 2)
    path.write_text(f"{header}\n{first}1\n{rest}")


def deploy(series, scratch, edit):
    """Time a build from a new checkout that has the last deploy's cache, and no site."""
    remove(scratch, "checkout", "cache")
    ours(series)
    shutil.copytree(series.root / ".onrecord", scratch / "cache")
    edit()
    ours(series)
    series.commit()
    checkout = series.clone(scratch / "checkout")
    (scratch / "cache").rename(checkout.root / ".onrecord")
    return ours(checkout, "--locked")[0]


def mkdocs_build(peers, root):
    environment = os.environ | {"MPLBACKEND": "agg"}
    return measure([peers / "bin/mkdocs", "build", "-q"], root, env=environment)[0]


def forks_alone(root):
    program = Path(__file__).with_name("forks_alone.py")
    return measure([BUILD[0], program, "scripts"], root, env=script_environment(()))[0]


def slow_notes(scratch, peers):
    """Time thirty notes, each of which also computes for half a second."""
    corpus.for_mkdocs(root := scratch / "mkdocs-slow", 30, corpus.HALF_A_SECOND)
    series = corpus.for_onrecord(scratch / "slow", 30, corpus.HALF_A_SECOND)
    times = {"cold": ours(series)[0]}
    their_time = mkdocs_build(peers, root)
    times["forks alone"] = forks_alone(root)
    for case, seconds in times.items():
        compare(f"30 notes of half a second, {case}", seconds, "MkDocs", their_time)


def first_run(scratch):
    """Time installing and building two notes, with pip's downloads cached."""
    ours(series := corpus.for_onrecord(scratch / "first", 2), "init", scratch / "fresh")
    remove(scratch / "fresh", "content", "analysis")
    for name in ("content", "analysis"):
        shutil.copytree(series.root / name, scratch / "fresh" / name)
    bare = os.path.realpath(sys.executable)
    our_time = measure([bare, "-S", "build.py"], scratch / "fresh")[0]
    corpus.for_mkdocs(root := scratch / "mkdocs-first", 2)
    started = time.perf_counter()
    install_peers(scratch / "peers", [*PEERS[:2], "pandas", "statsmodels", "matplotlib"], "-c")
    mkdocs_build(scratch / "peers", root)
    compare("the first run, with installing", our_time, "MkDocs", time.perf_counter() - started)


def edit_loop(series, scratch):
    """Seconds for each case that starts from a built series."""
    edits = {
        "nothing changed": lambda: None,
        "one prose edit": lambda: append(series.root / "content/n1.md", " More."),
        "one CSV changed": lambda: nudge(series.root / "analysis/n1/data.csv"),
    }
    times = {case: median(3, edit, lambda: ours(series)) for case, edit in edits.items()}
    for case in ("one prose edit", "one CSV changed"):
        times[f"deploy after {case}"] = deploy(series, scratch, edits[case])
    for case, seconds in reloads(series, 3).items():
        times[f"`serve`, {case} edit"] = seconds
    return times


def against_mkdocs(scratch, peers, repeats):
    """Time onrecord and MkDocs in rounds, so that a busy spell slows both.

    MkDocs runs everything, whatever changed.
    """
    for count in (2, 100):
        series, root = prepared(scratch, count), scratch / f"mkdocs{count}"
        corpus.for_mkdocs(root, count)
        mkdocs_build(peers, root)
        agree(series, count, lambda i, root=root: root / f"site/n{i}/index.html")
        rounds, their_times = [], []
        for _ in range(repeats):
            rounds.append({"cold": cold(series, 1)})
            their_times.append(mkdocs_build(peers, root))
            if count > 2:
                rounds[-1]["forks alone"] = forks_alone(root)
                rounds[-1] |= edit_loop(series, scratch)
        medians = {
            case: statistics.median(timings[case] for timings in rounds) for case in rounds[0]
        }
        for case, seconds in medians.items():
            compare(f"{count} notes, {case}", seconds, "MkDocs", statistics.median(their_times))
    return medians["cold"]


def against_quarto(scratch, peers, repeats, command):
    series, root = prepared(scratch, 20), scratch / "quarto"
    corpus.for_quarto(root, 20)

    def quarto():
        return measure(
            [*shlex.split(command), "render"],
            root,
            env=os.environ | {"QUARTO_PYTHON": str(peers / "bin/python")},
        )[0]

    compare("20 notes, cold", cold(series, repeats), "Quarto", quarto())
    agree(series, 20, lambda i: root / f"_site/n{i}.html")
    compare(
        "20 notes, nothing changed",
        median(repeats, lambda: None, lambda: ours(series)),
        "Quarto",
        quarto(),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quarto", help="the command that runs Quarto; without it, Quarto is left out"
    )
    parser.add_argument("--large", action="store_true", help="also build 1,000 notes")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    install_peers(peers := Path(tempfile.gettempdir(), "onrecord-benchmark-peers"))
    use_a_series_own_generator()
    row("case", "onrecord", "peer", "ratio")
    row(*["---"] * 4)
    with tempfile.TemporaryDirectory() as folder:
        hundred = against_mkdocs(Path(folder), peers, given.repeats)
        slow_notes(Path(folder), peers)
        first_run(Path(folder))
        if given.quarto:
            against_quarto(Path(folder), peers, given.repeats, given.quarto)
        if given.large:
            series = prepared(Path(folder), 1000)
            remove(series.root, ".onrecord", "site")
            seconds, megabytes = ours(series)
            row(
                "1,000 notes, cold",
                f"{seconds:.1f} s, {megabytes:.0f} MB",
                "",
                f"{seconds / hundred:.1f}× the time of 100",
            )


if __name__ == "__main__":
    main()
