"""The requirements.txt of a note's zip."""

import re
import sys
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from onrecord.support import installed, kit
from onrecord.support.files import read_text

OLDEST_PYTHON = (3, 14, 0)
# The lock has these for scripts alone: statsmodels, and what only that requires.
FOR_SCRIPTS = set("statsmodels scipy patsy formulaic interface-meta narwhals wrapt".split())


class _Line(NamedTuple):
    extras: str = ""
    versions: str = ""
    marker: str = ""

    def only_if(self, *conditions: str) -> _Line:
        parts = [condition for condition in (self.marker, *conditions) if condition]
        grouped = (f"({part})" if len(parts) > 1 and " or " in part else part for part in parts)
        return self._replace(marker=" and ".join(grouped))


def _by_name(requirements: str) -> dict[str, list[_Line]]:
    """Parse requirements into lines by package.

    One with a path or an address is left behind, since that may be private.
    """
    found: dict[str, list[_Line]] = {}
    for text in installed.requirement_lines(requirements):
        if match := installed.REQUIREMENT.fullmatch(text):
            versions = re.sub(r"\+[\w.]+|\s", "", match["versions"])
            line = _Line(match["extras"], versions, match["marker"])
            found.setdefault(installed.canonical(match["name"]), []).append(line)
    return found


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def _oldest_python(folder: str) -> str | None:
    """The oldest Python that an installed package runs on, if that rules out one of ours."""
    match = re.search(
        r"(?m)^Requires-Python:.*?[>~]= *(\d+(?:\.\d+)*)", installed.metadata(folder, "METADATA")
    )
    return match[1] if match and _numbers(match[1]) > OLDEST_PYTHON else None


def _is_built_per_python(folder: str) -> bool:
    return bool(re.search(r"(?m)^Tag: cp\d+-cp", installed.metadata(folder, "WHEEL")))


def _repinned(used: str, lines: list[_Line], oldest: str | None, per_python: bool) -> list[_Line]:
    """Put the version that was used in place of each line's, on the Pythons that can have it."""
    pin = f"=={used}"
    is_locked = any(line.versions == pin for line in lines)
    result = []
    for line in lines:
        # A compiled release older than the lock's may have no wheels for later Pythons.
        is_behind = (
            per_python
            and line.versions.startswith("==")
            and _numbers(used) < _numbers(line.versions)
        )
        too_old = f"python_full_version < '{oldest}'"
        if line.versions == pin or (is_locked and is_behind) or line.marker == too_old:
            result.append(line)
            continue
        can, cannot = [], []
        if oldest:
            can.append(f"python_full_version >= '{oldest}'")
            cannot.append(too_old)
        if is_behind:
            ours = "{}.{}".format(*sys.version_info)
            can.append(f"python_version <= '{ours}'")
            cannot.append(f"python_version > '{ours}'")
        result.append(line._replace(versions=pin).only_if(*can))
        result += [line.only_if(condition) for condition in cannot]
    return result


class Pins:
    """Writes each zip's requirements.txt, from the generator's requirements and the series' own.

    Where both name a package, the series' win.
    """

    def __init__(self, root: Path) -> None:
        folders = [folder for folder in (kit.HOME, root) if (folder / "requirements.txt").is_file()]
        self._texts = [read_text(folder, "requirements.txt") for folder in folders]
        self.required = "\n".join(self._texts)
        self._closures: dict[frozenset[str], set[str]] = {}
        self._written: dict[tuple[str, str | None], str] = {}

    @cached_property
    def _lines(self) -> dict[str, list[_Line]]:
        return {name: lines for text in self._texts for name, lines in _by_name(text).items()}

    @cached_property
    def _installed(self) -> dict[str, tuple[str, str]]:
        return installed.distributions(sys.path)

    def text(self, imported: dict[str, str]) -> str:
        """The requirements.txt for a note that imported these packages.

        It pins the versions that were really used, and the lock's where a Python cannot have those.
        """
        names = sorted(self._needed(frozenset(imported)) - {"onrecord"})
        keys = [(name, imported.get(name)) for name in names]
        self._written |= {key: self._package(*key) for key in keys if key not in self._written}
        return "".join(self._written[key] for key in keys)

    def _needed(self, imported: frozenset[str]) -> set[str]:
        """The packages to pin.

        They are the generator's, the note's, and those of the series' that they require.
        """
        if imported not in self._closures:
            found = list(imported - self._generator_packages)
            for name in found:
                about = installed.metadata(self._installed.get(name, ("", ""))[1], "METADATA")
                required = re.findall(r"(?m)^Requires-Dist: ([\w.-]+)(?!.*\bextra\b)", about)
                found += {*map(installed.canonical, required)} & {*self._lines} - {*found}
            self._closures[imported] = {*self._generator_packages, *found}
        return self._closures[imported]

    @cached_property
    def _generator_packages(self) -> set[str]:
        return installed.names(read_text(kit.HOME, "requirements.txt")) - FOR_SCRIPTS

    def _package(self, name: str, imported: str | None) -> str:
        lines = self._lines.get(name, [_Line()])
        present, folder = self._installed.get(name, (None, ""))
        used = (imported or present or "").partition("+")[0]
        # A frozen run may have used a version that is gone, and its metadata with it.
        is_present = present is not None and imported in (None, present)
        is_locked = [line.versions == f"=={used}" for line in lines]
        if not used:
            lines = [line for line in lines if line.marker]  # for another system or Python
        elif is_present and not all(is_locked):
            lines = _repinned(used, lines, _oldest_python(folder), _is_built_per_python(folder))
        elif not any(is_locked):
            lines = _repinned(used, lines, None, False)
        return "".join(
            f"{name}{extras}{versions}{f' ; {marker}' if marker else ''}\n"
            for extras, versions, marker in lines
        )
