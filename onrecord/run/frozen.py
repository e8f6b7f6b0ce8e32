"""Results that are committed with the hashes of their inputs, for `freeze: true`."""

import hashlib
import json
import os
from typing import Any

from onrecord.faults import Fault, SeriesError
from onrecord.files import digest, write_whole
from onrecord.read.model import Note
from onrecord.run.model import Outcome
from onrecord.run.probes import ABSENT, FROZEN, Disk

FORMAT = 1


def _hash(disk: Disk, path: str) -> str:
    """Blind to CRLF, so that a checkout on Windows does not ask for an analysis it cannot run."""
    if not (disk.root / path).is_file():
        return ABSENT
    hashed = hashlib.sha256()
    with open(disk.root / path, "rb") as file:
        while chunk := file.read(1 << 20) + file.readline(1 << 20):
            hashed.update(chunk.replace(b"\r\n", b"\n"))
    return hashed.hexdigest()


def _members(disk: Disk, way: str, path: str) -> list[str]:
    if way == "names":
        return disk.expand(path)
    names = os.listdir(disk.root / path) if (disk.root / path).is_dir() else []
    return [f"{path}/{name}" for name in sorted(names) if name not in ("__pycache__", FROZEN)]


def _variables(note: Note) -> dict[str, str]:
    # Slow to hash, since the file is committed and a variable may be a password.
    return {
        name: hashlib.pbkdf2_hmac("sha256", os.fsencode(value), os.fsencode(name), 100_000).hex()
        for name in note.env
        if (value := os.environ.get(name)) is not None
    }


def load(note: Note, disk: Disk) -> tuple[Outcome | None, str]:
    """The frozen outcome, or else why it cannot be used. An absent input is no reason."""
    name = f"{note.folder}/{FROZEN}"
    if not (disk.root / name).exists():
        return None, "it has no frozen results"
    try:
        saved = json.loads((disk.root / name).read_bytes())
        if saved["format"] != FORMAT:
            raise ValueError(f"its format is {saved['format']}")
        if reason := _change(saved, note, disk):
            return None, reason
        results = json.dumps(saved["results"])
        code, data, packages = tuple(saved["code"]), tuple(saved["data"]), saved["packages"]
        seen = {("content", path): "" for path in saved["inputs"]}
        return Outcome(
            results,
            digest(results),
            seen,
            code,
            data,
            (),
            saved["unseen"],
            "",
            packages,
            "",
            saved["date"],
        ), ""
    except (ValueError, KeyError, TypeError) as error:
        fix = "Restore it from git, or delete it to run the analysis again."
        raise SeriesError(Fault(name, f"the frozen results cannot be read: {error}", fix)) from None


def _change(saved: dict[str, Any], note: Note, disk: Disk) -> str:
    for path, was in saved["inputs"].items():
        if _hash(disk, path) not in (was, ABSENT):
            return f"{path} changed"
    for way, path, members in saved["folders"]:
        if new := set(_members(disk, way, path)) - set(members):
            return f"{min(new)} is new"
    if saved["named"] != list(note.inputs or ()) or _variables(note).items() - saved["env"].items():
        return "its `inputs` or `env` changed"
    return ""


def save(note: Note, outcome: Outcome, disk: Disk) -> None:
    looked_for = [path for (_, path), sight in outcome.seen.items() if sight == ABSENT]
    inputs = {
        *outcome.code,
        *outcome.data,
        *(path for path in looked_for if not os.path.isabs(path)),
    }
    folders = [
        [way, path, _members(disk, way, path)]
        for way, path in sorted(outcome.seen)
        # The note's whole folder counts only where the script's own reads may be incomplete.
        if way == "listing" or (way == "names" and (path != note.folder or outcome.unseen))
    ]
    inputs |= {member for way, _, members in folders if way == "names" for member in members}
    saved = {
        "format": FORMAT,
        "date": outcome.date,
        "inputs": {path: _hash(disk, path) for path in sorted(inputs - set(outcome.wrote))},
        "folders": folders,
        "named": list(note.inputs or ()),
        "env": _variables(note),
        "code": outcome.code,
        "data": outcome.data,
        "unseen": outcome.unseen,
        "packages": outcome.packages,
        "results": json.loads(outcome.results),
    }
    write_whole(disk.root / note.folder / FROZEN, json.dumps(saved, indent=1).encode() + b"\n")
