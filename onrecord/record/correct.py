"""Adding a correction to a note's record, and to the records of the pages that quote it."""

import re

from onrecord.compose.model import Page
from onrecord.read.model import Series
from onrecord.record import compare, files, store
from onrecord.record.model import Change, Correction, Record
from onrecord.record.stops import describe, quoted_slug
from onrecord.support.faults import Fault, SeriesError, nearest
from onrecord.support.files import digest


def correct(
    series: Series, pages: dict[str, Page], slug: str, date: str, kind: str, reason: str
) -> dict[str, str]:
    """The new text of each record that the correction touches."""
    texts, unreadable = files.read_records(series.root)
    if unreadable:
        raise SeriesError(*(fault for each in unreadable.values() for fault in each))
    source = f"content/{slug}.md"
    notes = series.page_and_notes
    if slug not in pages and slug not in texts:
        if slug in notes:
            raise SeriesError(
                Fault(source, "a draft has no readers to correct it for", "Just edit it.")
            )
        raise SeriesError(Fault(source, f"there is no note '{slug}'", nearest(slug, pages)))
    if slug not in pages and kind != "retraction" and not files.combined(texts, (slug,)).retracted:
        raise SeriesError(
            Fault(source, "the note is no longer published", "Use --kind retraction.")
        )

    touched: dict[str, tuple[Record, tuple[Change, ...]]] = {}
    for name, page in pages.items():
        note = notes[name]
        if name != slug and note.quotes is not None and slug not in note.quotes:
            continue
        record = files.combined(
            texts, (name, *note.aliases), store.spell(now := compare.entries(page.shown))
        )
        record = record._replace(title=page.title.text, date=note.date.date().isoformat())
        difference = compare.compare(record, page.shown)
        changed, gone, came = (
            tuple(each for each in changes if name == slug or quoted_slug(each.key, [slug]))
            for changes in difference[:3]
        )
        if kind == "edit" and changed:
            fix = (
                "Readers must see a changed value. Use --kind correction, update or clarification."
            )
            raise SeriesError(
                Fault(
                    note.source,
                    "an edit cannot change a published value",
                    fix,
                    "\n".join(map(describe, changed)),
                )
            )
        if name == slug or changed or gone:
            changes = changed + gone + (came if gone else ())
            keys = {each.key for each in changes}
            entries = [each for each in record.entries if each.key not in keys]
            entries += [each for each in now if each.key in keys]
            touched[name] = record._replace(entries=tuple(entries)), changes
    if slug not in pages:
        touched[slug] = files.combined(texts, (slug,)), ()

    identifier = digest(slug, date, kind, reason, sorted(touched.items()))[:8]
    corrected = {}
    for name, (record, changes) in touched.items():
        # A page that quotes a retracted note is corrected, not retracted.
        own_kind = "correction" if kind == "retraction" and name != slug else kind
        correction = Correction(
            identifier,
            date,
            own_kind,
            reason if name == slug else _from_afar(reason, slug),
            changes,
        )
        corrected[name] = store.dump(record._replace(corrections=(*record.corrections, correction)))
    return corrected


def _from_afar(reason: str, slug: str) -> str:
    """The reason for another page, from which its links into the note must still lead there."""
    reason = re.sub(r"(?<!\w)@(tbl-\w+(?:-\w+)*)", r"[the table](#\1)", reason)
    reason = re.sub(r"(?<!\w)@(fig-\w+(?:-\w+)*)", r"[the figure](#\1)", reason)
    return reason.replace("](#", f"]({slug}.md#").replace("](plan.md", f"](/{slug}/plan/")
