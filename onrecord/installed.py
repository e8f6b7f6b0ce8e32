"""The installed packages. build.py asks this before any of them can be imported."""

import os
import re
import sys


def canonical(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()


def packages() -> dict[str, str]:
    """The installed versions, from folder names: importlib.metadata takes 100 times as long."""
    found = {}
    for folder in reversed(sys.path):
        if os.path.isdir(folder):
            for name in sorted(os.listdir(folder)):
                if match := re.fullmatch(r"([^-]+)-([^-]+).*\.(?:dist|egg)-info", name):
                    found[canonical(match[1])] = match[2]
    return found
