"""The files that an import will write, and what it has to tell."""

import re
from pathlib import Path


class Draft:
    """The files and remarks of an import, which are filled in part by part."""

    def __init__(self, source: Path, slug: str) -> None:
        self.source, self.slug = source, slug
        self.files: dict[str, bytes | Path] = {}  # by their paths from the series' root
        self.remarks: list[str] = []
        self.place = ""  # of the part in hand
        self.script: list[str] = []
        self._names: set[str] = set()

    def remark(self, text: str, lines: int = 0) -> None:
        """Note something to tell the author. `lines` is how far into the part in hand it is."""
        start, _, line = self.place.rpartition(":")
        place = f"{start}:{int(line) + lines}" if line.isdecimal() else self.place
        self.remarks.append(f"{place}: {text}")

    def add_cell(self, label: str, code: str) -> str:
        """Add code to the script, and give the name of its cell."""
        stem = "-".join(re.findall(r"\w+", label)) or f"cell-{len(self.script) + 1}"
        name = stem if stem not in self._names else f"{stem}-{len(self.script) + 1}"
        self._names.add(name)
        self.script.append(f"# %% {name}\n{code}\n")
        return name

    def attach(self, name: str, content: bytes | Path) -> str:
        """Add a file for the note to link to, and give its path from content/."""
        name = re.sub(r"[^\w.-]+", "-", name).lstrip(".")
        while self.files.setdefault(f"content/{self.slug}/{name}", content) != content:
            name = f"x{name}"
        return f"{self.slug}/{name}"
