"""Writing a zip that holds the generator and some files of a series."""

import hashlib
import io
import zipfile
from pathlib import Path
from typing import BinaryIO

from onrecord.publish.outputs import require_unchanged
from onrecord.support import installed, kit

# Compressing a larger file takes longer than the rest of a build.
MOST_COMPRESSED_BYTES = 50_000_000


def _member(name: str, size: int = 0) -> zipfile.ZipInfo:
    """Make the header of a file in a zip.

    It has no trace of the time or the machine, so that the same input gives the same bytes.
    """
    member = zipfile.ZipInfo(name)
    mode = 0o040755 if member.is_dir() else 0o100644
    member.create_system, member.external_attr, member.file_size = 3, mode << 16, size
    member.compress_type = (
        zipfile.ZIP_DEFLATED if size <= MOST_COMPRESSED_BYTES else zipfile.ZIP_STORED
    )
    member._compresslevel = 1  # type: ignore[attr-defined]
    return member


def generator() -> bytes:
    """The onrecord.zip that is in every note's zip."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, path in kit.files().items():
            data = path.read_bytes()
            if name == "onrecord/kit/requirements.txt":  # a path or an address may be private
                data = "\n".join(filter(installed.names, data.decode().splitlines())).encode()
            if not name.endswith(".woff2"):  # half the weight, and pages fall back without them
                archive.writestr(_member(name), data, compresslevel=6)
    return buffer.getvalue()


def write(
    out: BinaryIO, generator: bytes, texts: dict[str, str], root: Path, files: dict[str, str]
) -> None:
    """Write a note's zip: the generator, some texts, and some files of the series.

    `files` gives the SHA-256 that each must still have, where that matters.
    """
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(_member("build.py"), (kit.HOME / "build.py").read_bytes())
        archive.writestr(_member(kit.ARCHIVE), generator, zipfile.ZIP_STORED)
        for name, text in texts.items():
            archive.writestr(_member(name), text)
        for name, sha in sorted(files.items()):
            _add_file(archive, root, name, sha)


def _add_file(archive: zipfile.ZipFile, root: Path, name: str, sha: str) -> None:
    hashed = hashlib.sha256()
    with (
        open(root / name, "rb") as file,
        archive.open(_member(name, (root / name).stat().st_size), "w") as member,
    ):
        while chunk := file.read(1 << 18):
            hashed.update(chunk)
            member.write(chunk)
    if sha:
        require_unchanged(name, sha, hashed.hexdigest())
