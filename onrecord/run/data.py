"""The files that a note lists under `data`: present, and fetched and verified where pinned."""

import hashlib

from onrecord.read.model import DataFile, Note
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import is_lfs_pointer, lfs_fault, unix_chunks
from onrecord.support.probes import Disk

DOWNLOAD_SECONDS = 60
RETRIES = 2


def secure(note: Note, disk: Disk) -> None:
    """Fetch the listed files that are missing, and verify those that are pinned."""
    faults = []
    for file in note.data:
        place, path = f"{note.source}:{file.line}", disk.root / file.path
        if file.url and not path.exists():
            faults += _fetch(file, place, disk)
        elif path.is_dir():
            faults.append(Fault(place, f"{file.path} is a folder", "List each file in it."))
        elif not path.exists():
            fix = f"Give its path from {note.folder}/, or take it out of `data`."
            faults.append(Fault(place, f"the data file {file.path} does not exist", fix))
        elif is_lfs_pointer(path):
            faults.append(lfs_fault(place, file.path))
        elif file.sha256 and not _matches(file, disk):
            found = disk.probe("content", file.path)
            fix = "Restore the file (with a url, delete it to fetch it again), or update sha256."
            faults.append(
                Fault(place, f"{file.path} does not match its sha256: it has {found}", fix)
            )
    if faults:
        raise SeriesError(*faults)


def _matches(file: DataFile, disk: Disk) -> bool:
    """Whether a data file has its pinned hash, with either kind of line end.

    git may have changed a text file's line ends, either way, and that changes no data.
    """
    if disk.probe("content", file.path) == file.sha256:
        return True
    unix, windows = hashlib.sha256(), hashlib.sha256()
    for chunk in unix_chunks(disk.root / file.path):
        if b"\0" in chunk:
            return False
        unix.update(chunk)
        windows.update(chunk.replace(b"\n", b"\r\n"))
    return file.sha256 in (unix.hexdigest(), windows.hexdigest())


def _fetch(file: DataFile, place: str, disk: Disk) -> list[Fault]:
    import pooch

    path = disk.root / file.path
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.Pooch(
            path.parent,
            base_url="",
            registry={path.name: f"sha256:{file.sha256}"},
            urls={path.name: file.url},
            retry_if_failed=RETRIES,
        ).fetch(path.name, downloader=pooch.HTTPDownloader(timeout=DOWNLOAD_SECONDS))
    except OSError as error:  # requests' errors are of this kind too
        fix = f"Check the address and the connection, or put the file at {file.path} yourself."
        return [Fault(place, f"could not fetch {file.url}", fix, str(error))]
    except ValueError as error:
        fix = "The download was discarded. If the new content is right, update sha256."
        return [Fault(place, f"{file.url} does not match its sha256", fix, str(error))]
    return []
