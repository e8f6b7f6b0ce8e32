"""Reading, hashing and writing files."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import webencodings

from onrecord.support.faults import Fault, SeriesError

_to_json = json.JSONEncoder(check_circular=False).encode
LFS_POINTER = b"version https://git-lfs.github.com/spec/"


def digest(*parts: object) -> str:
    """A hash of text, numbers and lists or dicts of them. Anything else needs a key of its own."""
    return hashlib.sha256(_to_json(parts).encode()).hexdigest()[:32]


def sha256(path: str | Path) -> str:
    """The SHA-256 of a file's bytes."""
    with open(path, "rb", buffering=0) as file:
        is_small = os.fstat(file.fileno()).st_size < 1 << 20  # file_digest clears a large buffer
        hashed = hashlib.sha256(file.read()) if is_small else hashlib.file_digest(file, "sha256")
    return hashed.hexdigest()


def unix_chunks(path: str | Path) -> Iterator[bytes]:
    """A file's bytes, with CRLF as LF."""
    with open(path, "rb") as file:
        while chunk := file.read(1 << 20) + file.readline(1 << 20):
            yield chunk.replace(b"\r\n", b"\n")


def unix_sha256(path: str | Path) -> str:
    """The SHA-256 of a file with CRLF as LF, which a checkout on Windows leaves the same."""
    hashed = hashlib.sha256()
    for chunk in unix_chunks(path):
        hashed.update(chunk)
    return hashed.hexdigest()


def is_lfs_pointer(path: str | Path) -> bool:
    """Whether this is the stub that git leaves where it has not fetched a large file."""
    if not (os.path.isfile(path) and len(LFS_POINTER) < os.path.getsize(path) < 1024):
        return False
    with open(path, "rb") as file:
        return file.read(len(LFS_POINTER)) == LFS_POINTER


def lfs_fault(place: str, name: str) -> Fault:
    """The fault for a Git LFS pointer that stands in place of a file."""
    cause = f"{name} is a Git LFS pointer, not the file itself"
    return Fault(place, cause, "Install Git LFS, then run `git lfs pull`.")


def stamp(path: str | Path) -> tuple[int, ...]:
    """A value that changes whenever a file is written, even if its time is then set back."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def last_written(stamped: tuple[int, ...]) -> int:
    """When a file with this stamp last changed, in nanoseconds."""
    _, modified, changed, _ = stamped
    return max(modified, changed)


def decode(data: bytes, place: str, encoding: str = "utf-8") -> str:
    """Decode bytes to text with Unix line ends. A byte-order mark overrides the encoding."""
    try:
        text: str = webencodings.decode(data, encoding, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"the file's encoding is not {error.encoding.upper()}"
        raise SeriesError(Fault(f"{place}:{line}", cause, "Save it as UTF-8.")) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(root: Path, name: str) -> str:
    """Read a file of the series as text, with Unix line ends."""
    with open(os.path.join(root, name), "rb") as file:
        return decode(file.read(), name)


def write_whole(path: str | Path, data: bytes, durable: bool = True) -> None:
    """Write a file atomically: if the process or the disk gives out, it is the old or the new."""
    folder, name = os.path.split(path)
    if folder and not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    partial = os.path.join(folder, f".{name}.{os.getpid()}.partial")
    try:
        with open(partial, "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(partial, path)
    except BaseException:
        with suppress(FileNotFoundError):
            os.unlink(partial)
        raise


def sweep_partials(folder: Path) -> None:
    """Delete what `write_whole` left when it was killed. Only for whoever holds the lock."""
    for partial in folder.glob(".*.partial"):
        partial.unlink(missing_ok=True)


def walk(
    folder: str | Path, follow_links: bool = False, skip: str = "__pycache__"
) -> Iterator[str]:
    """The files below a folder, sorted, as relative paths with forward slashes."""
    if os.path.isdir(folder):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.is_file():
                if entry.name != ".DS_Store":
                    yield entry.name
            elif entry.is_symlink() and (not follow_links or _leads_back(entry.path)):
                continue
            elif entry.is_dir() and not entry.name.endswith(skip):
                yield from (f"{entry.name}/{name}" for name in walk(entry.path, follow_links, skip))


def _leads_back(link: str) -> bool:
    return os.path.realpath(link) in map(os.path.realpath, Path(link).parents)
