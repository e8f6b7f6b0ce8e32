"""The ids of a page and of its corrections in the feed. Once published, one never changes."""

import hashlib
from urllib.parse import quote

from onrecord.compose.model import ComposedNote
from onrecord.read.model import SERIES, Series, address
from onrecord.record.model import Correction
from onrecord.record.storage import file_format
from onrecord.support.files import digest, read_text


def for_new_page(series: Series, current: ComposedNote) -> str:
    """For a page that has had no record."""
    import uuid

    note = current.note
    # Release 0.1 kept no record of the series' own page unless that showed a result.
    if note.slug == SERIES and _has_format_1(series):
        return for_old_page(series, SERIES)
    seed = series.page.title.text, series.page.author, note.slug, note.date.isoformat()
    return uuid.uuid5(uuid.NAMESPACE_URL, digest(seed)).urn


def for_old_page(series: Series, slug: str) -> str:
    """The id that release 0.1 gave a page, which feed readers still hold."""
    return _first_release_id(series, quote(address(slug)))


def for_correction(series: Series, slug: str, correction: Correction) -> str:
    """The id that release 0.1 gave a correction, likewise."""
    return _first_release_id(series, f"{quote(address(slug))}#correction-{correction.id}")


def _first_release_id(series: Series, path: str) -> str:
    if url := series.settings.url:
        return f"{url.rstrip('/')}/{path}"
    seed = repr(((series.page.author, path),))
    return f"urn:onrecord:{hashlib.sha256(seed.encode()).hexdigest()[:32]}"


def _has_format_1(series: Series) -> bool:
    names = (f"content/{each.name}" for each in series.root.glob("content/*.record.yaml"))
    return any(file_format.format_of(read_text(series.root, name)) == 1 for name in names)
