"""The files that a page embeds, such as its pictures. Its record keeps a copy of each."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from onrecord.compose.model import ComposedNote
from onrecord.run.model import Run
from onrecord.support.cache import Cache
from onrecord.support.faults import SeriesError
from onrecord.support.files import digest, is_lfs_pointer, lfs_fault, stamp, unix_sha256


class Embedded(NamedTuple):
    """A file of content/ that the browser fetches with a page."""

    path: str
    stem: str  # of its copy's name. It follows its marks if it has any, and else its bytes
    marks: str = ""  # what it shows, if a script wrote it, as onrecord.results.plot encodes that

    @property
    def suffix(self) -> str:
        """The end of its copy's name, by which a host knows its type."""
        found = re.search(r"\.[a-z0-9]+\Z", self.path.lower())
        return found[0] if found else ".bin"


def on(current: ComposedNote, root: Path, runs: Iterable[Run], cache: Cache) -> dict[str, Embedded]:
    """Each file that a page embeds, by its address as it was typed."""
    targets = (link.target for link in current.page.links if link.embedded)
    paths = {target: path for target in targets if (path := _file_at(target, root))}
    if not paths:
        return {}
    written: dict[str, str] = {}
    for run in runs:
        written |= dict.fromkeys(run.wrote, "") | _saved_figures(run)
    return cache.get(
        f"{current.note.slug}.pictures",
        [(target, path, stamp(root / path), written.get(path)) for target, path in paths.items()],
        lambda: {target: _read(root, path, written.get(path)) for target, path in paths.items()},
    )


def places_of(target: str) -> list[str]:
    """The paths in the series that an address may lead to, the likelier first."""
    if urlsplit(target)[:2] != ("", ""):
        return []
    path = posixpath.normpath(unquote(urlsplit(target).path))
    from_top = path.removeprefix("../").lstrip("/")
    candidates = f"content/{path}", f"content/static/{from_top}"
    return [name for name in candidates if "/../" not in name and "//" not in name]


def _file_at(target: str, root: Path) -> str:
    return next((path for path in places_of(target) if (root / path).is_file()), "")


def _saved_figures(run: Run) -> dict[str, str]:
    """What each figure that a script saved plots, by its file. That holds on any machine."""
    if '"pictures": [[' not in run.results:  # which spares decoding them all
        return {}
    from onrecord.results.model import SCRIPT, decode

    return dict(decode(run.results)[SCRIPT].pictures)


def _read(root: Path, path: str, marks: str | None) -> Embedded:
    """`marks` are None unless a script wrote the file, and empty unless it saved a figure there."""
    if is_lfs_pointer(root / path):
        raise SeriesError(lfs_fault(path, "this"))
    if marks is None:
        return Embedded(path, unix_sha256(root / path)[:12])
    from onrecord.results import plot

    marks = marks or plot.of_file((root / path).read_bytes())
    return Embedded(path, digest(marks)[:12], marks)
