"""The files that a note lists under `data`: present, and fetched and verified where pinned."""

from onrecord.faults import Fault, SeriesError
from onrecord.read.model import DataFile, Note
from onrecord.run.probes import Disk

DOWNLOAD_SECONDS = 60


def secure(note: Note, disk: Disk) -> None:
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
        elif file.sha256 and (found := disk.probe("content", file.path)) != file.sha256:
            fix = "Restore the file (with a url, delete it to fetch it again), or update sha256."
            faults.append(
                Fault(place, f"{file.path} does not match its sha256: it has {found}", fix)
            )
    if faults:
        raise SeriesError(*faults)


def _fetch(file: DataFile, place: str, disk: Disk) -> list[Fault]:
    import pooch

    path = disk.root / file.path
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            file.url,
            f"sha256:{file.sha256}",
            fname=path.name,
            path=path.parent,
            downloader=pooch.HTTPDownloader(timeout=DOWNLOAD_SECONDS),
        )
    except OSError as error:  # requests' errors are of this kind too
        fix = f"Check the address and the connection, or put the file at {file.path} yourself."
        return [Fault(place, f"could not fetch {file.url}", fix, str(error))]
    except ValueError as error:
        fix = "The download was discarded. If the new content is right, update sha256."
        return [Fault(place, f"{file.url} does not match its sha256", fix, str(error))]
    return []
