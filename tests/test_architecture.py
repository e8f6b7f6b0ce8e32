"""Imports go in one direction. pyproject.toml has the layers."""

import shutil
import subprocess
import sys

import pytest

from tests.series import REPOSITORY

LINT = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"


@pytest.mark.parametrize(
    "added",
    ["", "import onrecord.publish.site", "def f():\n    from ..publish import site"],
    ids=["nothing", "at the top", "in a function"],
)
def test_only_a_backward_import_breaks_the_layers(tmp_path, added):
    shutil.copytree(REPOSITORY / "onrecord", tmp_path / "onrecord")
    shutil.copy(REPOSITORY / "pyproject.toml", tmp_path)
    with (tmp_path / "onrecord/read/series.py").open("a") as file:
        file.write(added)
    done = subprocess.run([sys.executable, "-Xutf8", "-c", LINT], cwd=tmp_path, capture_output=True)
    assert done.returncode == bool(added), done.stdout.decode()
    assert (b"onrecord.read.series -> onrecord.publish" in done.stdout) == bool(added)
