"""The files that bring a record and its folder up to date."""

from typing import TYPE_CHECKING

from onrecord.record import store
from onrecord.record.files import Writes
from onrecord.record.model import FIGURE_FILE, correction_name, folder_of, record_path, version_name

if TYPE_CHECKING:
    from onrecord.record.review import Review


def of(review: "Review", text: str | None) -> Writes:
    """Corrections come before the record that counts them. Without `text`, only those."""
    folder, own = folder_of(review.slug), review.shelves[review.slug]
    wanted: dict[str, str | None] = {}  # None for one that is to stay as it is
    versions = [version_name(each) for each in review.corrections if each.kept]
    versions = [
        each
        for each in versions
        if each in review.paths or each in review.extra or not review.series.settings.excerpt
    ]
    figures = {*FIGURE_FILE.findall(text or "".join(own.record.values()))}
    has_spare = any(name.endswith(".svg") and name[:-4] not in figures for name in review.paths)
    for name in versions:
        if name in review.extra or name not in review.paths or has_spare:
            figures |= {*FIGURE_FILE.findall(review.stored(name))}
    for name in (f"{each}.{kind}" for each in sorted(figures) for kind in ("json", "svg")):
        wanted[name] = (
            None if name in review.paths else review.drawn.get(name) or review.stored(name)
        )
    wanted |= {
        name: review.extra.get(name) or (None if name in review.paths else review.stored(name))
        for name in versions
    }
    for each in review.corrections:
        name = correction_name(each)
        wanted[name] = (
            store.dump_correction(each)
            if name in review.extra or name not in review.paths
            else None
        )
    writes: Writes = {
        f"{folder}/{name}": content or review.stored(name)
        for name, content in wanted.items()
        if content or review.paths[name] != f"{folder}/{name}"
    }
    if text is None:
        return writes if review.extra else {}
    writes |= (
        {record_path(review.slug): text} if own.record.get(record_path(review.slug)) != text else {}
    )
    kept = {record_path(review.slug), *(f"{folder}/{name}" for name in wanted)}
    stored = (path for each in review.shelves.values() for part in each for path in part)
    return writes | {
        path: None
        for path in stored
        if path not in kept and path.endswith((".yaml", ".json", ".svg"))
    }
