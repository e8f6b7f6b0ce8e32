"""Results that are committed with the hashes of their inputs, for `freeze: true`."""

import hashlib
import json
import os
from typing import Any

from onrecord.read.model import Note
from onrecord.run.code import gather
from onrecord.run.model import Needs, Outcome
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest, is_lfs_pointer, unix_sha256, write_whole
from onrecord.support.probes import ABSENT, FROZEN, Disk

FORMAT = 1


def _hash(disk: Disk, path: str) -> str:
    """Hash an input of a frozen script.

    It is blind to CRLF, so that a checkout on Windows does not ask for an analysis it cannot run.
    """
    file = disk.root / path
    return unix_sha256(file) if file.is_file() and not is_lfs_pointer(file) else ABSENT


def _members(disk: Disk, aspect: str, path: str) -> list[str]:
    if aspect != "listing":
        return disk.expand(path) if aspect == "names" else disk.files(path)
    names = os.listdir(disk.root / path) if (disk.root / path).is_dir() else []
    return [f"{path}/{name}" for name in sorted(names) if name not in ("__pycache__", FROZEN)]


def _hashed_variables(note: Note) -> dict[str, str]:
    # Slow to hash, since the file is committed and a variable may be a password.
    return {
        name: hashlib.pbkdf2_hmac("sha256", os.fsencode(value), os.fsencode(name), 100_000).hex()
        for name in note.env
        if (value := os.environ.get(name)) is not None
    }


def load(note: Note, disk: Disk) -> tuple[Outcome | None, str]:
    """Read a note's frozen.json. Give its outcome, or else why that cannot be used."""
    name = f"{note.folder}/{FROZEN}"
    if not (disk.root / name).exists():
        return None, "it has no frozen results"
    try:
        saved = json.loads((disk.root / name).read_bytes())
        if saved["format"] != FORMAT:
            raise ValueError(f"its format is {saved['format']}")
        # A file from release 0.1 lacks these, and took every .py that was read for code.
        saved = {
            "listed": [file.path for file in note.data],
            "needs": [],
            "outputs": (),
            "pins": saved["packages"],
        } | saved
        if reason := _stale_reason(saved, note, disk):
            return None, reason
        present = [path for path in saved["code"] if (disk.root / path).is_file()]
        code = gather(disk.root, note.script, present).files
        results = json.dumps(saved["results"])
        return Outcome(
            results=results,
            digest=digest(results),
            code=code,
            data=tuple(sorted({*saved["data"], *saved["code"]} - {*code})),
            needs=Needs(*map(tuple, saved["needs"])),
            unseen=saved["unseen"] if note.inputs is None else "",
            packages=saved["packages"],
            pins=saved["pins"],
            date=saved["date"],
            outputs=saved["outputs"] and tuple(saved["outputs"]),
        ), ""
    except (ValueError, KeyError, TypeError) as error:
        fix = "Restore it from git, or delete it to run the analysis again."
        raise SeriesError(Fault(name, f"the frozen results cannot be read: {error}", fix)) from None


def _stale_reason(saved: dict[str, Any], note: Note, disk: Disk) -> str:
    for path, was in saved["inputs"].items():
        now = _hash(disk, path)
        if now != was and (now != ABSENT or path in saved["listed"]):
            return f"{path} changed"
    for aspect, path, members in saved["folders"]:
        if new := set(_members(disk, aspect, path)) - set(members):
            return f"{min(new)} is new"
    for files in _private_sets(saved):
        gone = [path for path in files if not (disk.root / path).exists()]
        if 0 < len(gone) < len(files):
            return f"{min(gone)} is gone"
    if (
        saved["named"] != list(note.inputs or ())
        or _hashed_variables(note).items() - saved["env"].items()
    ):
        return "its `inputs` or `env` changed"
    return ""


def _private_sets(saved: dict[str, Any]) -> list[set[str]]:
    """The unpublished files that the script got from each folder or glob.

    Where the site is deployed, all of a set may be absent. If only some are, the data has changed.
    """
    used = {*saved["data"], *Needs(*saved["needs"]).found} - {*saved["listed"]}
    sets: dict[str, set[str]] = {}
    for _, path, members in sorted(saved["folders"], key=lambda folder: folder[1]):
        # A glob through a tree of folders makes one set.
        top = next((parent for parent in sets if path.startswith(f"{parent}/")), path)
        sets.setdefault(top, set()).update(used.intersection(members))
    return list(sets.values())


def save(note: Note, outcome: Outcome, disk: Disk) -> None:
    """Write frozen.json."""
    looked_for = [
        path
        for (aspect, path), state in outcome.seen.items()
        if state == ABSENT and aspect != "link" and not os.path.isabs(path)
    ]
    inputs = {*outcome.code, *outcome.data, *looked_for}
    # The note's whole folder counts only where the script's own reads may be incomplete.
    complete = not outcome.unseen and note.inputs is None
    folders = [
        [aspect, path, _members(disk, aspect, path)]
        for aspect, path in sorted(outcome.seen)
        if aspect == "listing"
        or (aspect in ("names", "files") and not (complete and path == note.folder))
    ]
    inputs |= {
        member for aspect, _, members in folders if aspect != "listing" for member in members
    }
    saved = {
        "format": FORMAT,
        "date": outcome.date,
        "inputs": {path: _hash(disk, path) for path in sorted(inputs - set(outcome.wrote))},
        "folders": folders,
        "named": list(note.inputs or ()),
        "listed": [file.path for file in note.data],
        "env": _hashed_variables(note),
        "code": outcome.code,
        "data": outcome.data,
        "needs": outcome.needs,
        "unseen": outcome.unseen,
        "packages": outcome.packages,
        "pins": outcome.pins,
        "outputs": outcome.outputs,
        "results": json.loads(outcome.results),
    }
    write_whole(disk.root / note.folder / FROZEN, json.dumps(saved, indent=1).encode() + b"\n")
