"""The environment of a note that has a requirements.txt of its own."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from onrecord.read.model import Note
from onrecord.support import installed, kit
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest, read_text
from onrecord.support.lock import exclusively

FOLDER = ".onrecord/environments"
# What `report` and `read_table` need. pip picks versions of the first that suit the note's pins.
FLEXIBLE = ("matplotlib", "pandas", "pyarrow")
LOCKED = ("clevercsv", "openpyxl", "selectolax", "webencodings")
PIP_INSTALL = ("-I", "-m", "pip", "install", "-q", "--disable-pip-version-check", "--no-compile")


class Environment(NamedTuple):
    """Where a script runs."""

    python: str
    folders: tuple[str, ...]  # in which its packages are


def of(root: Path, note: Note) -> Environment:
    """The environment in which a note's script runs.

    One for a note's own pins is made on first use, and shared by the notes with the same pins.
    """
    if not (root / note.requirements).is_file():
        return Environment(sys.executable, tuple(sys.path))
    pins = sorted(installed.requirement_lines(read_text(root, note.requirements)))
    named = installed.names("\n".join(pins))
    lock = installed.requirement_lines(read_text(kit.HOME, "requirements.txt"))
    pins += [line for line in lock if installed.names(line) & {*LOCKED} - named]
    pins += [name for name in FLEXIBLE if name not in named]
    home = root / FOLDER / digest(pins, sys.version, sys.base_prefix)[:12]
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python = os.path.join(paths["scripts"], "python.exe" if os.name == "nt" else "python")
    with exclusively(home.with_name(f"{home.name}-lock"), lambda _: None):
        if not ((home / "pins.txt").exists() and os.path.exists(python)):
            print(f"Installing the packages of {note.requirements}, once.", file=sys.stderr)
            _install(home, python, pins, note)
    return Environment(python, (paths["purelib"],))


def _install(home: Path, python: str, pins: list[str], note: Note) -> None:
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True)
    (wanted := home / "wanted.txt").write_text("\n".join(pins), "utf-8")
    make = [sys.executable, "-m", "venv", str(home)]
    for command in (make, [python, *PIP_INSTALL, "-r", str(wanted)]):
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            fix = "Check its pins, and that they have releases for this Python."
            cause = "these packages could not be installed"
            raise SeriesError(Fault(note.requirements, cause, fix, done.stderr[-2000:]))
    wanted.rename(home / "pins.txt")
