"""The generator as a set of files, and a hash of it with all that it runs on."""

import os
import sys
from functools import cache
from pathlib import Path

from onrecord.support.files import digest, sha256, walk
from onrecord.support.installed import packages

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel, a note's zip and a new series keep the repository's top-level files in onrecord/kit/.
HOME = PACKAGE / "kit" if (PACKAGE / "kit").is_dir() else PACKAGE.parent
# These matter to a new series only. They stay out of a zip, since an author may have added private
# paths to them.
PROJECT_FILES = ("requirements.txt", ".gitattributes", ".gitignore", ".github/workflows/pages.yml")
SOURCE_SUFFIXES = (".py", ".typed", ".js", ".md", ".txt", ".mplstyle")


def _sources() -> list[str]:
    return [
        name
        for name in walk(PACKAGE)
        if name.endswith(SOURCE_SUFFIXES) and not name.startswith("kit/")
    ]


def carried() -> dict[str, Path]:
    """The generator's files from outside its package."""
    templates = (f"templates/{name}" for name in walk(HOME / "templates") if "/." not in f"/{name}")
    return {name: HOME / name for name in ("build.py", *templates)}


def files() -> dict[str, Path]:
    """What a series needs to build where onrecord is not installed, by its place there."""
    return {
        "build.py": HOME / "build.py",
        **{f"onrecord/{name}": PACKAGE / name for name in _sources()},
        **{f"onrecord/kit/{name}": path for name, path in carried().items()},
    }


@cache
def source_digest() -> str:
    return digest([(name, sha256(f"{PACKAGE}/{name}")) for name in _sources()])


def fingerprint() -> str:
    """Changes with Python, onrecord, or any package that is installed, even at the same version."""
    sites = [
        folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder)
    ]
    installs = [
        (entry.name, entry.stat().st_mtime_ns)
        for folder in sites
        for entry in os.scandir(folder)
        if entry.name.endswith("-info")
    ]
    return digest(
        sys.version, sys.prefix, source_digest(), sorted(packages().items()), sorted(installs)
    )
