"""Writing site/, so that a failure at any moment leaves only whole files.

Changed files are first made in a staging folder, and only then moved into place one by one.
"""

import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from onrecord.publish.model import Output
from onrecord.support.cache import Cache
from onrecord.support.files import stamp, write_whole

# In site/ itself, so that our files are still known as ours when the cache is deleted.
MANIFEST = ".onrecord-files"
MANY = 200  # files, which repay a second process
BATCHES = 101


class Staging:
    """The changed files of one build, from when they are made until they are in place."""

    def __init__(self, root: Path, cache: Cache) -> None:
        self.site, self.cache = root / "site", cache
        self.folder = cache.folder.with_name("staging")
        self.folder.parent.mkdir(exist_ok=True)
        if self.site.is_dir() and self.site.stat().st_dev != self.folder.parent.stat().st_dev:
            self.folder = self.site / ".staging"  # a file cannot be moved between file systems
        self._in_place: dict[str, tuple[str, tuple[int, ...]]] = cache.load("_site") or {}
        self._staged: dict[str, str] = {}

    def stage(self, outputs: dict[str, Output]) -> None:
        """Make each file that is not in site/ already, as it should be."""
        due = [
            path
            for path, output in outputs.items()
            if self._in_place.get(path) != (output.key, stamp(f"{self.site}/{path}"))
        ]
        self._staged = {path: f"{self.folder}/{number}" for number, path in enumerate(due)}
        if not due:
            return
        from concurrent.futures import ThreadPoolExecutor

        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

        def make(paths: list[str]) -> None:
            for path in paths:
                with open(self._staged[path], "w+b") as out:
                    outputs[path].write(out)

        if len(due) > MANY and sys.platform == "linux" and threading.active_count() == 1:
            return _on_two_cores(make, due)
        # Compressing releases the interpreter, so zips and pictures are made beside the pages.
        compressed = [path for path in due if path.endswith((".zip", ".png"))]
        with ThreadPoolExecutor(1) as thread:
            beside = thread.submit(make, compressed)
            make(sorted(set(due) - set(compressed)))
            beside.result()

    @property
    def sizes(self) -> dict[str, int]:
        """The size of each of the site's files, in bytes."""
        return {path: was[0] for path, (_, was) in self._in_place.items() if was}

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
            self._in_place.pop(name, None)
            with suppress(OSError):
                (self.site / name).unlink()
                os.removedirs((self.site / name).parent)  # stops at the first that is not empty
        moves = self._staged
        for folder in {os.path.dirname(path) for path in moves}:
            os.makedirs(f"{self.site}/{folder}", exist_ok=True)
        # Pages go last, so that none links to a file that is not there yet.
        for path in sorted(moves, key=lambda path: (path.endswith(".html"), path == "index.html")):
            os.replace(moves[path], f"{self.site}/{path}")
            self._in_place[path] = outputs[path].key, stamp(f"{self.site}/{path}")
        list_files(set(outputs))
        if moves or stale:
            self.cache.store("_site", {path: self._in_place[path] for path in outputs})
        return len(moves) + len(stale)


def _on_two_cores(make: Callable[[list[str]], None], paths: list[str]) -> None:
    """Make files in two processes, each of which takes the next batch that is left.

    If the other one fails, this one makes those batches too, and so meets the error itself.
    """
    # The parts of the search index share their work, so they stay together.
    search = [path for path in paths if path.startswith("search/")]
    rest = [path for path in paths if not path.startswith("search/")]
    batches = [search, *(rest[start::BATCHES] for start in range(BATCHES))]
    queue, filler = os.pipe()
    os.write(filler, bytes(range(len(batches))))
    os.close(filler)
    made_here = set()

    def work() -> None:
        while number := os.read(queue, 1):
            make(batches[number[0]])
            made_here.add(number[0])

    if (other := os.fork()) == 0:
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    try:
        work()
    finally:
        os.read(queue, len(batches))  # after an error, the other need not go on
        os.close(queue)
        _, status = os.waitpid(other, 0)
    if status:
        make([path for n, batch in enumerate(batches) if n not in made_here for path in batch])


@contextmanager
def staging(root: Path, cache: Cache) -> Iterator[Staging]:
    """A place to make files in, which is gone afterwards."""
    area = Staging(root, cache)
    try:
        yield area
    finally:
        shutil.rmtree(area.folder, ignore_errors=True)
