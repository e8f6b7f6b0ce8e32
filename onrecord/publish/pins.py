"""The requirements.txt of a note's zip."""

import re
from functools import cached_property
from pathlib import Path

from onrecord import installed, kit
from onrecord.files import read_text

# A requirement by name. One with a path or an address does not match, and is left behind.
REQUIREMENT = re.compile(
    r"^([A-Za-z0-9][\w.-]*)(?:\[[\w,-]*\])? *(?:[=<>~!][^;#\n]*)?(;[^#\n]*)?(?:#.*)?$", re.M
)


class Pins:
    def __init__(self, root: Path) -> None:
        folders = [each for each in (kit.HOME, root) if (each / "requirements.txt").is_file()]
        self.required = "\n".join(read_text(each, "requirements.txt") for each in folders)

    @cached_property
    def _installed(self) -> dict[str, tuple[str, str]]:
        versions = installed.packages()
        markers = {
            installed.canonical(name): marker.strip()
            for name, marker in REQUIREMENT.findall(self.required)
        }
        return {
            name: (versions[name], marker) for name, marker in markers.items() if name in versions
        }

    def text(self, imported: dict[str, str]) -> str:
        """The versions that were really used."""
        pins = self._installed | {name: (version, "") for name, version in imported.items()}
        return "".join(
            f"{name}=={version.partition('+')[0]}{marker}\n"
            for name, (version, marker) in sorted(pins.items())
            if name != "onrecord"
        )
