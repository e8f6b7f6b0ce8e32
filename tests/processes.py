"""Watching processes that a test has started."""

import contextlib
import os
import sys
import time
from pathlib import Path

import pytest

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs Linux or macOS")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def survivors(root):
    """Processes that work in a series' folder, or were given it as their TMPDIR. Linux only."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            inside = os.readlink(process / "cwd").startswith(str(root))
            if inside or f"TMPDIR={root}\0".encode() in (process / "environ").read_bytes():
                found.append(process.name)
    return found
