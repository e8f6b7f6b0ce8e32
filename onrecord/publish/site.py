"""Writing site/, so that a failure at any moment leaves only whole files.

Changed files are first made in a staging folder, and only then moved into place one by one.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from onrecord.files import stamp, write_whole
from onrecord.memo import Memo
from onrecord.publish.model import Output

# In site/ itself, so that our files are still known as ours when the cache is deleted.
MANIFEST = ".onrecord-files"


class Staging:
    def __init__(self, root: Path, memo: Memo) -> None:
        self.site, self.memo = root / "site", memo
        self.folder = memo.folder.with_name("staging")
        self.folder.parent.mkdir(exist_ok=True)
        if self.site.is_dir() and self.site.stat().st_dev != self.folder.parent.stat().st_dev:
            self.folder = self.site / ".staging"  # a file cannot be moved between file systems
        self._in_place: dict[str, tuple[str, tuple[int, ...]]] = memo.load("_site") or {}
        self._staged: dict[str, tuple[str, str]] = {}

    def stage(self, outputs: dict[str, Output]) -> None:
        for path, (key, write, _) in outputs.items():
            staged = self._staged.get(path)
            if (staged and staged[0] == key) or self._in_place.get(path) == (
                key,
                stamp(f"{self.site}/{path}"),
            ):
                continue
            if not self._staged:
                shutil.rmtree(self.folder, ignore_errors=True)
                self.folder.mkdir(parents=True)
            file = staged[1] if staged else f"{self.folder}/{len(self._staged)}"
            self._staged[path] = "", file
            with open(file, "w+b") as out:
                write(out)
            self._staged[path] = key, file

    def commit(self, outputs: dict[str, Output]) -> int:
        """Make site/ hold these staged outputs, and none of ours besides. Say how many changed."""
        manifest = self.site / MANIFEST
        listed = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
        ours = {
            name
            for name in (*listed, *self._in_place)
            if not os.path.isabs(name) and ".." not in name.split("/")
        }

        def list_files(names: set[str]) -> None:
            nonlocal listed
            if listed != sorted(names):
                write_whole(manifest, "".join(f"{name}\n" for name in sorted(names)).encode())
                listed = sorted(names)

        list_files(ours | set(outputs))
        stale = ours - set(outputs)
        for name in stale:
            with suppress(OSError):
                (self.site / name).unlink()
                os.removedirs((self.site / name).parent)  # stops at the first that is not empty
        moves = {
            path: file
            for path, (key, file) in self._staged.items()
            if path in outputs and outputs[path].key == key
        }
        for folder in {os.path.dirname(path) for path in moves}:
            os.makedirs(f"{self.site}/{folder}", exist_ok=True)
        # Pages go last, so that none links to a file that is not there yet.
        for path in sorted(moves, key=lambda path: (path.endswith(".html"), path == "index.html")):
            os.replace(moves[path], f"{self.site}/{path}")
            self._in_place[path] = outputs[path].key, stamp(f"{self.site}/{path}")
        list_files(set(outputs))
        if moves or stale:
            self.memo.store("_site", {path: self._in_place[path] for path in outputs})
        return len(moves) + len(stale)


@contextmanager
def staging(root: Path, memo: Memo) -> Iterator[Staging]:
    area = Staging(root, memo)
    try:
        yield area
    finally:
        shutil.rmtree(area.folder, ignore_errors=True)
