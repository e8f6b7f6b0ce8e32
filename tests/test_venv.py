"""How build.py gets the pinned packages. The packages here are dummies, and so is the generator."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

import build
from onrecord.support import installed
from tests.processes import needs_linux
from tests.series import REPOSITORY, cases

CLI = """
import dummy, json, sys
def main(**_):
    print(json.dumps({"dummy": dummy.version, "prefix": sys.prefix, "base": sys.base_prefix}))
"""
INSTALLING = "Installing the pinned packages"


def dummy_files(version):
    info = f"dummy-{version}.dist-info"
    files = {
        "dummy.py": f"version = {version!r}",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: dummy\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    return files | {f"{info}/RECORD": "".join(f"{name},,\n" for name in (*files, f"{info}/RECORD"))}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


class Project:
    def __init__(self, folder):
        self.root, self.wheels = folder.resolve() / "project", folder / "wheels"
        self.python = self.root / os.path.relpath(build.PYTHON, build.HERE)
        copied = ("build.py", "onrecord/support/installed.py", "onrecord/support/lock.py")
        write(self.root, {name: (REPOSITORY / name).read_text("utf-8") for name in copied})
        write(self.root, {"onrecord/__init__.py": "", "onrecord/cli.py": CLI})
        self.wheels.mkdir()
        for version in ("1.0", "2.0"):
            with zipfile.ZipFile(self.wheels / f"dummy-{version}-py3-none-any.whl", "w") as wheel:
                for name, text in dummy_files(version).items():
                    wheel.writestr(name, text)

    def pin(self, text):
        write(self.root, {"requirements.txt": text})

    def start(self, *command, **variables):
        pip = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": self.wheels.as_uri()}
        return subprocess.Popen(
            command,
            cwd=self.root,
            env=os.environ | pip | {"PIP_CONFIG_FILE": os.devnull} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def build(self, python=sys.executable, **variables):
        """Run build.py. Give what the generator ran with, and whether it installed anything."""
        process = self.start(python, "build.py", **variables)
        out, err = process.communicate(timeout=300)
        assert process.returncode == 0, err
        return json.loads(out) | {"installed": INSTALLING in err}

    def fail(self, python=sys.executable):
        process = self.start(python, "build.py")
        err = process.communicate(timeout=300)[1]
        assert (process.returncode, "Traceback" in err) == (1, False), err
        return err


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def other_python(tmp_path):
    """This Python, installed a second time."""
    python = tmp_path.resolve() / "other/bin/python"
    python.parent.mkdir(parents=True)
    shutil.copy(sys._base_executable, python)
    for name in {"lib", sys.platlibdir}:
        (tmp_path / "other" / name).symlink_to(Path(sys.base_prefix, name))
    return python


def test_the_pins_are_used_where_other_versions_are_installed(project, tmp_path):
    write(tmp_path / "own", dummy_files("2.0"))
    own = {"PYTHONPATH": str(tmp_path / "own")}
    project.pin("dummy==2.0\n")
    assert project.build(**own)["dummy"] == "2.0"
    assert not (project.root / ".venv").exists()

    venv.create(tmp_path / "reader")
    python = tmp_path / "reader" / project.python.relative_to(project.root / ".venv")
    (packages,) = (tmp_path / "reader").rglob("site-packages")
    write(packages, dummy_files("2.0"))
    project.pin("dummy==1.0\n")
    first, second = project.build(python), project.build(python)
    assert (first["dummy"], first["installed"]) == ("1.0", True)
    assert (second["dummy"], second["installed"]) == ("1.0", False)

    project.start(project.python, "-m", "pip", "install", "dummy==2.0").communicate()
    repaired = project.build(project.python)
    assert (repaired["dummy"], repaired["installed"]) == ("1.0", True)


@needs_linux
def test_a_second_try_with_another_python_uses_that_python(project, other_python):
    project.pin("dummy==3.0\n")
    assert "Could not set up .venv" in project.fail(other_python)
    project.pin("dummy==1.0\n")
    assert project.build()["base"] == sys.base_prefix


@needs_linux
def test_a_venv_is_kept_while_it_works_and_remade_once_its_python_is_gone(project, other_python):
    project.pin("dummy==1.0\n")
    project.build(other_python)
    project.pin("dummy==2.0\n")
    kept = project.build()
    assert (kept["dummy"], kept["base"]) == ("2.0", str(other_python.parent.parent))
    other_python.unlink()
    assert project.build()["base"] == sys.base_prefix


def test_two_first_builds_install_once_and_a_mistyped_pin_costs_nothing(project):
    project.pin("dummy==1.0\n")
    builds = [project.start(sys.executable, "build.py") for _ in range(2)]
    errors = "".join(process.communicate(timeout=300)[1] for process in builds)
    assert ([process.returncode for process in builds], errors.count(INSTALLING)) == ([0, 0], 1), (
        errors
    )
    project.pin("dummy==1.0\nmistyped==1\n")
    assert "mistyped" in project.fail()
    project.pin("dummy==1.0\n")
    assert not project.build()["installed"]


def test_a_failure_on_a_newer_python_says_which_ones_work(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 99, 0))
    advice = build.advice()
    monkeypatch.undo()
    assert "with Python {}.{},".format(*build.NEWEST) in advice
    assert "C compiler" in advice


@cases(
    ("requirements", "is_met"),
    {
        "comments and spelling": ("# a comment\n\nMy_Dummy==2.0  # another", True),
        "hash": ("my-dummy==2.0 \\\n    --hash=sha256:00", True),
        "other version": ("my-dummy==1.0", False),
        "any version": ("my-dummy", True),
        "in range": ("my-dummy >= 1.5, <3", True),
        "out of range": ("my-dummy>2", False),
        "wildcard": ("my-dummy==2.*", True),
        "local version": ("local==1.0", True),
        "other local version": ("local==1.0+gpu", False),
        "absent": ("absent", False),
        "absent, not for this Python": ("absent==1 ; python_version < '3'", True),
        "absent, for this Python": ("absent==1 ; python_version > '3'", False),
        "split, met": (
            "my-dummy==1.0 ; python_version < '3'\nmy-dummy==2.0 ; python_version > '3'",
            True,
        ),
        "split, unmet": (
            "my-dummy==2.0 ; python_version < '3'\nmy-dummy==1.0 ; python_version > '3'",
            False,
        ),
        "bad marker": ("my-dummy==1.0 ; nonsense", False),
        "extras": ("my-dummy[more]==2.0", False),
        "address": ("my-dummy @ file:///dummy.whl", False),
        "another file": ("-r more.txt", False),
    },
)
def test_what_counts_as_having_the_pins(monkeypatch, requirements, is_met):
    monkeypatch.setattr(installed, "packages", lambda: {"my-dummy": "2.0", "local": "1.0+cpu"})
    assert installed.satisfies(requirements) is is_met
