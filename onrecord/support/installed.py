"""The installed packages against the required ones. build.py asks before any can be imported."""

import os
import re
import sys
from collections.abc import Iterable

# A requirement by name. An option, a path or an address does not match.
REQUIREMENT = re.compile(
    r"(?P<name>[A-Za-z0-9][\w.-]*)\s*(?P<extras>\[[\w, -]*\]|)\s*"
    r"(?P<versions>[=<>~!][\w.*+=<>~!, -]*?|)\s*(?:;\s*|$)(?P<marker>.*)"
)


def canonical(package: str) -> str:
    """A package's name as PEP 503 spells it."""
    return re.sub(r"[-_.]+", "-", package).lower()


def distributions(folders: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Each package's version and metadata folder. importlib.metadata takes 100 times as long."""
    found = {}
    for folder in reversed(list(folders)):
        if os.path.isdir(folder):
            for name in sorted(os.listdir(folder)):
                if match := re.fullmatch(r"([^-]+)-([^-]+).*\.(?:dist|egg)-info", name):
                    found[canonical(match[1])] = match[2], os.path.join(folder, name)
    return found


def metadata(folder: str, name: str) -> str:
    """A file of a package's metadata folder, or nothing if it is not there."""
    if not os.path.isfile(path := os.path.join(folder, name)):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def packages() -> dict[str, str]:
    """The version of each installed package."""
    return {name: version for name, (version, _) in distributions(sys.path).items()}


def requirement_lines(text: str) -> list[str]:
    """The lines of a requirements file, without comments and hashes."""
    bare = re.sub(r"(?m)(^|\s)(#.*|--hash[= ]\S+)", "", re.sub(r"\\\r?\n", " ", text))
    return [line.strip() for line in bare.splitlines() if line.strip()]


def names(requirements: str) -> set[str]:
    """The packages that a requirements file names."""
    matches = map(REQUIREMENT.fullmatch, requirement_lines(requirements))
    return {canonical(match["name"]) for match in matches if match}


def satisfies(requirements: str) -> bool:
    """Whether this Python has all of a requirements file. What only pip can judge is a no."""
    have = packages()
    undecided = []
    for line in requirement_lines(requirements):
        if not (match := REQUIREMENT.fullmatch(line)) or match["extras"]:
            return False
        version = have.get(canonical(match["name"]))
        if version and match["versions"] in (f"=={version}", f"=={version.partition('+')[0]}"):
            continue
        # Most environments fail on a plain pin, which spares them the import of packaging.
        if not match["marker"] and re.fullmatch(r"==[^*]+", match["versions"]):
            return False
        undecided.append((line, version))
    return all(_is_met(line, version) for line, version in undecided)


def _is_met(line: str, version: str | None) -> bool:
    try:
        from packaging.requirements import Requirement

        wanted = Requirement(line)
        if wanted.marker and not wanted.marker.evaluate():
            return True
        return version is not None and wanted.specifier.contains(version, prereleases=True)
    except ImportError, ValueError:
        return False
