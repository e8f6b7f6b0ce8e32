"""The generator as a set of files, and a hash of it with all that it runs on."""

import os
import sys
from functools import cache
from pathlib import Path

from onrecord.support.cache import Cache
from onrecord.support.files import digest, sha256, walk
from onrecord.support.installed import distributions

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel, a note's zip and a new series keep the repository's top-level files in onrecord/kit/.
HOME = PACKAGE / "kit" if (PACKAGE / "kit").is_dir() else PACKAGE.parent
# What `init` gives a new series, for its author to change.
PROJECT_FILES = ("requirements.txt", ".gitattributes", ".gitignore", ".github/workflows/pages.yml")
ARCHIVE = "onrecord.zip"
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
    return {name: HOME / name for name in ("build.py", "LICENSE", "requirements.txt", *templates)}


def files() -> dict[str, Path]:
    """What a series needs to build where onrecord is not installed, by its place there."""
    return {
        "build.py": HOME / "build.py",
        **{f"onrecord/{name}": PACKAGE / name for name in _sources()},
        **{f"onrecord/kit/{name}": path for name, path in carried().items()},
    }


@cache
def source_digest() -> str:
    """A hash of the generator's source."""
    return digest([(name, sha256(f"{PACKAGE}/{name}")) for name in _sources()])


def archive() -> bytes:
    """The generator as the one file that a series carries. Its build.py unpacks it."""
    import io
    import zipfile

    members = files() | {f"onrecord/kit/{name}": HOME / name for name in PROJECT_FILES}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
        for name, path in members.items():
            packed.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def installs() -> list[tuple[str, str, int]]:
    """Each package's version and metadata folder, and when that was written."""
    found = distributions(sys.path).values()
    return sorted((version, path, os.stat(path).st_mtime_ns) for version, path in found)


def fingerprint(memo: Cache) -> str:
    """A hash of Python, onrecord and the files of every package, but not of where they are."""
    installed = installs()

    def contents() -> str:
        return digest(sorted(_package_digest(path) for _, path, _ in installed))

    system = (
        sys.platform,
        sys.implementation.cache_tag,
        getattr(sys.implementation, "_multiarch", ""),
    )
    return digest(sys.version, system, source_digest(), memo.get("_packages", installed, contents))


def _package_digest(folder: str) -> tuple[str, str]:
    """Identify a package's files by the hashes that its installer wrote down.

    The files that the installer made itself are left out.
    """
    if not os.path.isfile(record := f"{folder}/RECORD"):
        return os.path.basename(folder), str(os.stat(folder).st_mtime_ns)
    hashed = [
        line for line in Path(record).read_text("utf-8", "replace").splitlines() if "=" in line
    ]
    own = (line for line in hashed if not line.startswith("..") and "-info/" not in line)
    return os.path.basename(folder), digest(sorted(own))
