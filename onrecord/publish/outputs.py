"""Making an Output, and reading one."""

import io
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from onrecord.publish.model import Output
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import is_lfs_pointer, lfs_fault, stamp


def made_by(make: Callable[[], str | bytes], key: str, articles: tuple[str, ...]) -> Output:
    """An Output whose content a function gives."""

    def write(out: BinaryIO) -> None:
        out.write(made.encode() if isinstance(made := make(), str) else made)

    return Output(key, write, articles)


def copy_of(path: str | Path) -> Output:
    """An Output that publishes a file as it is."""

    def write(out: BinaryIO) -> None:
        if is_lfs_pointer(path):
            raise SeriesError(lfs_fault(os.path.relpath(path), "this"))
        with open(path, "rb") as file:
            shutil.copyfileobj(file, out)

    return Output(str(stamp(path)), write)


def content(output: Output) -> bytes:
    """Make an Output in memory, and give its bytes."""
    output.write(buffer := io.BytesIO())
    return buffer.getvalue()


def require_unchanged(name: str, as_it_ran: str, now: str) -> None:
    """Stop the build unless a file has the hash that it had when its script ran."""
    if now != as_it_ran:
        raise SeriesError(Fault(name, "the file changed during the build", "Build again."))
