"""onrecord against MkDocs with markdown-exec, and Quarto. docs/speed.md has the method.

python -m tests.benchmark.peers [--quarto COMMAND] [--large]
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmark import corpus
from tests.benchmark.timing import append, measure, median, ours, remove, row
from tests.browser import chromium
from tests.series import REPOSITORY

PEERS = ["mkdocs==1.6.1", "markdown-exec", "ipykernel", "nbclient"]


def install_peers(folder):
    """With our own pins, so that all three run the same pandas."""
    if not (folder / "bin/mkdocs").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        pip = [folder / "bin/python", "-m", "pip", "install", "-q"]
        subprocess.run([*pip, "-r", REPOSITORY / "requirements.txt", *PEERS], check=True)


def prepared(scratch, count):
    series = corpus.for_onrecord(scratch / f"onrecord{count}", count)
    ours(series)
    series.commit()
    return series


def cold(series, repeats):
    """As in a fresh clone: the records are there, the cache and the site are not."""
    return median(repeats, lambda: remove(series.root, ".onrecord", "site"), lambda: ours(series))


def agree(series, count, page):
    for i in range(count):
        theirs = corpus.shown_values(page(i).read_text("utf-8"))
        assert corpus.shown_values(series.read(f"site/n{i}/index.html")) == theirs, i


def compare(case, our_time, peer, their_time):
    row(case, f"{our_time:.3f} s", f"{peer} {their_time:.2f} s", f"{their_time / our_time:.1f}×")


def reloads(series, repeats):
    """Seconds from saving a note, and a script, until an open page shows the edit."""
    series.replace("content/n1.md", corpus.MARK, corpus.MARK + " {{ stamp }}")
    append(series.root / "analysis/n1/run.py", "report(stamp='s0.')\n")
    edits = {
        "prose": lambda i: append(series.root / "content/n1.md", f" p{i}.") or f"p{i}.",
        "script": lambda i: (
            series.replace("analysis/n1/run.py", f"s{i}.", f"s{i + 1}.") or f"s{i + 1}."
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
    return {name: statistics.median(each) for name, each in times.items()}


def nudge(path):
    """Move one cell, and so every result, but by too little to need a correction."""
    header, first, rest = path.read_text().split("\n", 2)
    path.write_text(f"{header}\n{first}1\n{rest}")


def against_mkdocs(scratch, peers, repeats):
    for count in (2, 100):
        series, root = prepared(scratch, count), scratch / f"mkdocs{count}"
        corpus.for_mkdocs(root, count)

        def mkdocs(root=root):
            return measure(
                [peers / "bin/mkdocs", "build", "-q"], root, env=os.environ | {"MPLBACKEND": "agg"}
            )

        mkdocs()
        agree(series, count, lambda i, root=root: root / f"site/n{i}/index.html")
        # By turns, so that a busy spell slows both. MkDocs runs everything, whatever changed.
        pairs = [(cold(series, 1), mkdocs()[0]) for _ in range(repeats)]
        our_time, their_time = map(statistics.median, zip(*pairs, strict=True))
        compare(f"{count} notes, cold", our_time, "MkDocs", their_time)
    edits = {
        "nothing changed": lambda: None,
        "one prose edit": lambda: append(series.root / "content/n1.md", " More."),
        "one CSV changed": lambda: nudge(series.root / "analysis/n1/data.csv"),
    }
    for case, edit in edits.items():
        compare(
            f"100 notes, {case}", median(repeats, edit, lambda: ours(series)), "MkDocs", their_time
        )
    for case, seconds in reloads(series, repeats).items():
        compare(f"100 notes, `serve`, {case} edit", seconds, "MkDocs", their_time)
    return our_time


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
    peers = Path(tempfile.gettempdir(), "onrecord-benchmark-peers")
    install_peers(peers)
    row("case", "onrecord", "peer", "ratio")
    row(*["---"] * 4)
    with tempfile.TemporaryDirectory() as folder:
        hundred = against_mkdocs(Path(folder), peers, given.repeats)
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
