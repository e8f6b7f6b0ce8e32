"""Opening a record of any format. No other module knows that there is more than one."""

from onrecord.compose.model import Page
from onrecord.read.model import Series
from onrecord.record.model import Correction, Record, slug_of
from onrecord.record.storage import feed_ids, file_format


def open_record(
    text: str, path: str, series: Series | None = None, page: Page | None = None
) -> tuple[Record, tuple[Correction, ...]]:
    """Give a record as if this release had written it, with any corrections that its file holds.

    Format 1 kept neither ids nor a page. With the `series` it gets its ids, and with the note's
    present `page` it gets a page that differs from that one just where its values do.
    """
    if file_format.format_of(text) != 1:
        return file_format.load_record(text, path), ()
    from onrecord.record.storage.format1 import reading, rebuilding

    with file_format.naming_damage(path):
        record, corrections, entries = reading.load(text)
    if page:
        record = rebuilding.with_page(record, entries, corrections, page)
    if series:
        slug = slug_of(path)
        record = record._replace(id=feed_ids.by_address(series, slug))
        corrections = tuple(
            correction._replace(feed=feed_ids.by_address(series, slug, correction.id))
            for correction in corrections
        )
    return record, corrections
