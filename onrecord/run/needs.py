"""What a script needs besides its code and data, if it is to run from its zip somewhere else."""

import os
import posixpath
import re
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePosixPath

from onrecord.read.model import Note
from onrecord.results.trace import NETWORK, Trace
from onrecord.run.code import Code
from onrecord.run.model import Needs
from onrecord.support.probes import Disk

SYSTEM = ("/etc", "/usr", "/bin", "/lib", "/private/etc", "/System", "/Library", "/dev/shm")
SETTINGS = re.compile(r"/\.?(matplotlib|fonts|fontconfig)/|/\.netrc$|\.(ttf|otf|ttc)$", re.I)
NAMES_THE_ROOT = "names the series' folder on its author's computer"
TIMES = re.compile(r"[mca]time|birthtime")


def is_system_path(path: str, code: Code, root: Path) -> bool:
    """Whether a library used a path for its own ends, as openpyxl does the table of MIME types."""
    if not os.path.isabs(path):
        # The environment may lie inside the series, and libraries look along the way to it.
        return path.split("/")[0] == ".onrecord" or any(
            environment.is_relative_to(root / path) or (root / path).is_relative_to(environment)
            for environment in _environments_inside(root)
        )
    homes = (*SYSTEM, sys.prefix, sys.base_prefix, os.environ.get("SYSTEMROOT", "/usr"))
    return bool(SETTINGS.search(path)) or any(
        Path(path).is_relative_to(home) and not re.search(rf"[\"']{re.escape(home)}", code.text)
        for home in homes
    )


@cache
def _environments_inside(root: Path) -> list[Path]:
    prefix = Path(sys.prefix)
    return [path for path in (prefix, prefix.resolve()) if path.is_relative_to(root)]


def examine(note: Note, trace: Trace, code: Code, disk: Disk) -> Needs:
    """Work out from a script's trace what it needs besides its code and data."""

    def paths(absolute: list[str]) -> set[str]:
        return {
            path
            for path in map(disk.relative, absolute)
            if not is_system_path(path, code, disk.root)
        }

    found, made = paths(trace.found), paths(trace.made)
    files = {path for path in found if not (disk.root / path).is_dir()}
    if trace.escapes:  # then it may have read anything beside it
        beside = set(disk.files(note.folder)) - paths(trace.wrote)
        files |= {path for path in beside if "/." not in path and not path.endswith(".md")}
    # A folder that it makes, or that holds its code, will be there in any case.
    present = {*made, *_parents([*code.files, *map(disk.relative, trace.read)])}
    written_into = paths(trace.written_into) - present - {disk.relative(tempfile.gettempdir())}
    inside = {path for path in (found - files - present) | written_into if not os.path.isabs(path)}
    named = {path for path in inside if all(map(code.names, _own_parts(path, present)))}
    obstacles = [
        *(["writes outside the series"] if any(map(os.path.isabs, written_into)) else []),
        *_obstacles(note, trace, code, disk),
    ]
    return Needs(
        found=tuple(sorted(files | (inside - named - _parents([*made, *files])))),
        folders=tuple(sorted(named)),
        obstacles=tuple(obstacles),
    )


def _parents(paths: Iterable[str]) -> set[str]:
    return {str(parent) for path in paths for parent in PurePosixPath(path).parents}


def _own_parts(folder: str, present: set[str]) -> list[str]:
    """The names in a folder's path that the zip would not show anyway."""
    above = {folder, *_parents([folder])} - present
    return [posixpath.basename(path) for path in above]


def _obstacles(note: Note, trace: Trace, code: Code, disk: Disk) -> Iterable[str]:
    """The reasons why a script may not run from its zip.

    Each finishes "The script …", for readers, and so names nothing private.
    """
    if NETWORK in trace.escapes:
        yield NETWORK
    if trace.programs:
        yield "runs another program"
    if TIMES.search(code.text) and any(aspect == "times" for aspect, _ in trace.seen):
        yield "asks when a file was changed"
    links = map(disk.relative, trace.links)
    if any(not (os.path.isabs(link) or is_system_path(link, code, disk.root)) for link in links):
        yield "asks where a link leads"
    from_home = f"~/{os.path.relpath(disk.root, Path.home())}" if os.name != "nt" else "\0"
    spellings = {str(disk.root), disk.root.as_posix(), repr(str(disk.root))[1:-1], from_home}
    if any(re.search(rf"[\"']{re.escape(spelling)}[\\/\"']", code.text) for spelling in spellings):
        yield NAMES_THE_ROOT
    if any(name in os.environ for name in note.env):
        yield "takes settings from its environment"
