"""Naming the paths that a script uses, and telling which are worth watching."""

import os
import site
import sysconfig
from pathlib import PurePath

from onrecord.support.kit import PACKAGE


def installed_folders() -> tuple[str, ...]:
    """Where files change only with Python, a package or the system, and need no watching."""
    paths = sysconfig.get_paths()
    folders = [paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages(), str(PACKAGE)]
    folders += ["/proc", "/sys", "/usr/share/zoneinfo", "/usr/share/fonts"]
    folders += filter(os.path.isabs, (sysconfig.get_config_var("TZPATH") or "").split(os.pathsep))
    return tuple(
        {os.path.join(form(folder), "") for folder in folders for form in (str, os.path.realpath)}
    )


def as_named(path: str) -> tuple[str, list[str]]:
    """An absolute path without `..` and with its links kept, and those that had to be resolved.

    A link that is pointed elsewhere then shows as new content. Only `link/..` is resolved, since
    tidying that away would name another file than the one that is opened.
    """
    if ".." not in path:
        return os.path.normpath(path), []
    full, resolved = "", []
    for part in PurePath(path).parts:
        if part == ".." and os.path.islink(full):
            resolved.append(full)
            full = os.path.realpath(full)
        full = os.path.dirname(full) if part == ".." else os.path.join(full, part)
    return full, resolved


def is_device(path: str) -> bool:
    """Whether a path names a device, and no file."""
    return path.startswith(("/dev/", "\\\\.\\")) and not path.startswith("/dev/shm/")
