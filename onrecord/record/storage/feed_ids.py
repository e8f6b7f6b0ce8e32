"""The ids of a page and of its corrections in the feed. Once published, one never changes."""

import hashlib
from urllib.parse import quote

from onrecord.read.model import SERIES, Note, Series, address
from onrecord.support.files import digest


def for_new_page(series: Series, note: Note, siblings: list[str]) -> str:
    """The id for a page that has had no record. `siblings` are the ids of the other records.

    The series' own page was in the feed before it had a record, with an id like its notes'.
    """
    import uuid

    if note.slug == SERIES and not all(other.startswith("urn:uuid:") for other in siblings):
        return by_address(series, SERIES)
    seed = series.page.title.text, series.page.author, note.slug, note.date.isoformat()
    return uuid.uuid5(uuid.NAMESPACE_URL, digest(seed)).urn


def by_address(series: Series, slug: str, correction: str = "") -> str:
    """The id that a page, or a correction on it, had before records kept ids."""
    path = quote(address(slug)) + (correction and f"#correction-{correction}")
    if url := series.settings.url:
        return f"{url.rstrip('/')}/{path}"
    seed = repr(((series.page.author, path),))
    return f"urn:onrecord:{hashlib.sha256(seed.encode()).hexdigest()[:32]}"
