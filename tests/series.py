"""A small series in a temporary folder, with the means to build it and to read it as a reader."""

import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path
from typing import NamedTuple

import html5lib
import pytest

from onrecord import cli

REPOSITORY = Path(__file__).resolve().parent.parent
BUILD = [sys.executable, str(REPOSITORY / "build.py")]
IMPORTS = (
    "import datetime, os, sys, numpy as np, pandas as pd, matplotlib.pyplot as plt; "
    "from pathlib import Path; from onrecord import Estimate, read_table, report\n"
)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def ran(self):
        return sorted(re.findall(r"\] ran (\S+)", self.err))


def cases(names, table):
    """Parametrize a test with a dict from each case's id to its arguments."""
    return pytest.mark.parametrize(names, table.values(), ids=table)


def words(element):
    return " ".join("".join(element.itertext()).replace("\xa0", " ").split())


class Series:
    def __init__(self, root, front=""):
        self.root = Path(root)
        self.series(front=front)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def series(self, body="", front=""):
        self.write("content/series.md", f"---\ntitle: Series\nauthor: Tests\n{front}\n---\n{body}")

    def script(self, code, slug="a"):
        """Write a note's script. The code starts on the second line."""
        self.write(f"analysis/{slug}/run.py", IMPORTS + textwrap.dedent(code).strip() + "\n")

    def note(self, body, script=None, slug="a", front="", title="A note", date="2026-07-10"):
        """Write a note. With at most one line of `front`, the body starts on the sixth line."""
        body = textwrap.dedent(body).strip("\n")
        self.write(
            f"content/{slug}.md", f"---\ntitle: {title}\ndate: {date}\n{front}\n---\n{body}\n"
        )
        if script is not None:
            self.script(script, slug)

    def call(self, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                status = cli.main(list(arguments), root=self.root)
            except SystemExit as stop:
                status = stop.code
        return Result(status, out.getvalue(), err.getvalue())

    def build(self, *arguments):
        result = self.call(*arguments)
        assert result.status == 0, result.err
        return result

    def fail(self, *arguments):
        """The errors of a command that must stop, and must leave the site and the records alone."""
        before = self.site(), self.records()
        result = self.call(*arguments)
        assert result.status == 1, result.err + result.out
        assert (self.site(), self.records()) == before
        return result.err

    def correct(self, *more, slug="a", reason="The data was wrong."):
        return self.build("correct", slug, "--reason", reason, *more)

    def start(self, *arguments, **options):
        """Start the real program, in a process of its own."""
        command = [*BUILD, "--root", str(self.root), *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, **pipes, **options)

    def process(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            out, err = process.communicate(timeout=120)
        return Result(process.returncode, out, err)

    def git(self, *arguments):
        who = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org"]
        environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        command = ["git", *who, *arguments]
        return subprocess.run(
            command, cwd=self.root, env=environment, check=True, capture_output=True, text=True
        ).stdout

    def commit(self, message="Work"):
        if not (self.root / ".git").exists():
            self.git("init", "-b", "main")
            for name in (".gitignore", ".gitattributes"):
                self.write(name, (REPOSITORY / name).read_bytes())
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD").strip()

    def clone(self, root, *options):
        clone = Series(root)
        shutil.rmtree(root)
        self.git("clone", *options, self.root.as_uri(), str(root))
        return clone

    def unpack(self, root, slug="a"):
        """Unpack a note's zip, and give the series as a reader has it."""
        reader = Series(root)
        shutil.unpack_archive(self.root / f"site/{slug}/{slug}.zip", root)
        return reader

    def site(self):
        folder = self.root / "site"
        files = (path for path in sorted(folder.rglob("*")) if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    def published(self):
        """Every name and byte that a reader can get, inside the zips too."""

        def unpacked(name, data):
            yield name.encode() + b"\n" + data
            if name.endswith(".zip"):
                archive = zipfile.ZipFile(io.BytesIO(data))
                for member in archive.namelist():
                    yield from unpacked(member, archive.read(member))

        return b"\n".join(piece for file in self.site().items() for piece in unpacked(*file))

    def records(self):
        folder = self.root / "content"
        paths = (*folder.glob("*.record.yaml"), *folder.glob("*.record/*"))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(paths)}

    def correction(self, slug="a"):
        """The path of a note's only correction."""
        (path,) = self.root.glob(f"content/{slug}.record/*.correction.yaml")
        return path.relative_to(self.root).as_posix()

    def page(self, address="a"):
        """Parse a built page, strictly, so that every test also checks that it is well-formed."""
        parser = html5lib.HTMLParser(strict=True, namespaceHTMLElements=False)
        return parser.parse(self.read(f"site/{address}/index.html"))

    def body(self, address="a"):
        divisions = self.page(address).iter("div")
        return next(
            division for division in divisions if "text" in division.get("class", "").split()
        )

    def text(self, address="a"):
        return words(self.body(address))

    def whole(self, address="a"):
        return words(self.page(address).find("body"))

    def rows(self, address="a"):
        return [[words(cell) for cell in row] for row in self.body(address).iter("tr")]

    def shows(self, body, script="report(x=1)", **more):
        """Write and build a note, and give its text."""
        self.note(body, script, **more)
        self.build()
        return self.text()
