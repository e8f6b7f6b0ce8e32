"""The files that bring a record and its folder up to date."""

from onrecord.document.html.record import figure_files
from onrecord.record.model import correction_name, folder_of, record_path, version_name
from onrecord.record.storage import file_format
from onrecord.record.storage.disk import Writes
from onrecord.record.storage.stored_record import StoredRecord

OURS = (".yaml", ".json", ".svg", ".inputs")  # any other file in a record's folder is left alone


def of(
    stored: StoredRecord, drawn: dict[str, str], beside: dict[str, str], text: str | None
) -> Writes:
    """List the writes for a record, its corrections first. Without its `text`, only those.

    `drawn` are the files for the present page's figures, and those `beside` go with its `text`.
    """
    folder, path = folder_of(stored.slug), record_path(stored.slug)
    on_disk = stored.files_by_slug[stored.slug].record.get(path)
    wanted = _folder(stored, drawn, text or on_disk or "")
    if text is not None:
        wanted |= {name: None if name in stored.paths else line for name, line in beside.items()}
    writes: Writes = {}
    for name, content in wanted.items():
        if content or stored.paths[name] != f"{folder}/{name}":  # as when its note was renamed
            writes[f"{folder}/{name}"] = content or stored.file(name)
    if text is None:
        return writes if stored.unwritten else {}
    if text != on_disk:
        writes[path] = text
    kept = {path, *(f"{folder}/{name}" for name in wanted)}
    present = (file for files in stored.files_by_slug.values() for file in files.paths)
    return writes | {file: None for file in present if file not in kept and file.endswith(OURS)}


def _folder(stored: StoredRecord, drawn: dict[str, str], record: str) -> dict[str, str | None]:
    """Each file that the folder must hold, by its name. One that is stored already has no text."""
    versions = [version_name(correction) for correction in stored.corrections if correction.kept]
    if stored.series.settings.excerpt:  # a note's zip holds no earlier versions
        versions = [name for name in versions if name in stored.paths or name in stored.unwritten]
    wanted: dict[str, str | None] = {}
    for figure in sorted(_figures(stored, record, versions)):
        for name in (f"{figure}.json", f"{figure}.svg"):
            wanted[name] = None if name in stored.paths else drawn.get(name) or stored.file(name)
    for name in versions:
        wanted[name] = None if _is_stored(stored, name) else stored.file(name)
    for correction in stored.corrections:
        name = correction_name(correction)
        wanted[name] = None if _is_stored(stored, name) else file_format.dump_correction(correction)
    return wanted


def _is_stored(stored: StoredRecord, name: str) -> bool:
    return name in stored.paths and name not in stored.unwritten


def _figures(stored: StoredRecord, record: str, versions: list[str]) -> set[str]:
    """The figures of a record and its earlier versions. Most often no version need be read."""
    figures = set(figure_files(record))
    pictures = {name.removesuffix(".svg") for name in stored.paths if name.endswith(".svg")}
    has_others = bool(pictures - figures)
    for name in versions:
        if has_others or not _is_stored(stored, name):
            figures.update(figure_files(stored.file(name)))
    return figures
