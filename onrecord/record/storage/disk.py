"""The records' files in content/."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from onrecord.record.model import folder_of, record_path
from onrecord.support.files import read_text, write_whole

UNSEEN = "Git has this, but readers never saw it. Keep this file.\n"
# In the order in which they are to be done. None deletes a file.
Writes = dict[str, str | bytes | None]


class RecordFiles(NamedTuple):
    """All that is stored under one slug, each by its path."""

    record: dict[str, str]
    corrections: dict[str, str]
    others: tuple[str, ...]

    @property
    def paths(self) -> tuple[str, ...]:
        """The paths of all its files."""
        return (*self.record, *self.corrections, *self.others)


def slugs(root: Path) -> dict[str, list[str]]:
    """The slugs that have anything stored, each with the names in its folder."""
    found: dict[str, list[str]] = defaultdict(list)
    for name in sorted(os.listdir(root / "content")):
        slug, is_ours, rest = name.rpartition(".record")
        if is_ours and rest in ("", ".yaml") and not name.startswith("."):
            listed = [] if rest else os.listdir(f"{root}/{folder_of(slug)}")
            found[slug] += sorted(file for file in listed if not file.startswith("."))
    return found


def unseen(root: Path) -> set[str]:
    """The ids of all that an author has declared unseen."""
    names = os.listdir(root / "content")
    return {name.split(".")[-2] for name in names if name.endswith(".unseen")}


def read(root: Path, slug: str, names: list[str]) -> RecordFiles:
    """A slug's record and corrections. Its other files are only listed."""
    paths = [f"{folder_of(slug)}/{name}" for name in names]
    corrections = {
        path: read_text(root, path) for path in paths if path.endswith(".correction.yaml")
    }
    record = {}
    with suppress(FileNotFoundError):
        record[record_path(slug)] = read_text(root, record_path(slug))
    return RecordFiles(
        record, corrections, tuple(path for path in paths if path not in corrections)
    )


def _is_written_in_another_case(root: Path, path: str, writes: Writes) -> bool:
    """Whether a file that is to be deleted is also being written, under a name in another case.

    Where the file system ignores case, a note's new record may be the very file of its old.
    """
    alike = (
        root / other for other, text in writes.items() if text and other.lower() == path.lower()
    )
    return (root / path).exists() and any(map((root / path).samefile, alike))


def write(root: Path, writes: Writes) -> None:
    """Write and delete files. Deleting is last, so that a kill at any moment loses nothing."""
    for path, text in sorted(writes.items(), key=lambda item: item[1] is None):
        if text is not None:
            write_whole(root / path, text.encode() if isinstance(text, str) else text)
        elif not _is_written_in_another_case(root, path, writes):
            (root / path).unlink(missing_ok=True)
            with suppress(OSError):
                (root / path).parent.rmdir()  # if that was the last of an old slug's
