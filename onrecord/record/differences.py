"""What readers would see change since some commit, for a terminal or a pull request."""

import re
from collections.abc import Iterator

from onrecord.record import stops
from onrecord.record.check import RecordCheck
from onrecord.record.files import Shelf
from onrecord.record.model import Change, record_path
from onrecord.record.published import Published
from onrecord.record.review import Review

MOST_LINES = 50


def describe(records: RecordCheck, since: Published, as_markdown: bool) -> str:
    """Against the records on disk where there is no commit. The gravest change comes first."""
    sections = sorted(_sections(records, since), key=lambda each: each[0])
    lines = []
    for _, slug, title, changes, remark in sections:
        told = [
            _as_markdown(each) if as_markdown else stops.describe(each)
            for each in changes[:MOST_LINES]
        ]
        told += [f"… and {len(changes) - MOST_LINES} more"] * (len(changes) > MOST_LINES) + [
            remark
        ] * bool(remark)
        lines += [f"### {_escaped(title)} (`{slug}`)", ""] if as_markdown else [f"{slug}: {title}"]
        lines += [*(f"{'-' if as_markdown else ' '} {each}" for each in told), ""]
    return "\n".join(lines).strip() or "Readers would see no published number change."


def _sections(
    records: RecordCheck, since: Published
) -> Iterator[tuple[int, str, str, list[Change], str]]:
    series, seen = records.series, set()
    for slug, page in records.pages.items():
        shelves = records.shelves(slug)
        if since.commit:
            texts = {each: (record_path(each), since.read(record_path(each))) for each in shelves}
            shelves = {
                each: Shelf({path: text} if text else {}, {}, ())
                for each, (path, text) in texts.items()
            }
        seen |= {record_path(each) for each in shelves}
        review = Review(
            series, slug, series.page_and_notes[slug], page, records.plan(slug), shelves, since
        )
        if not review.records:
            yield from [(8, slug, page.title.text, [], "A new page.")] * (
                page.shown or slug in series.notes
            )
            continue
        result = review.against(review.records[0])
        findings = result.ranked()
        if findings or result.added:
            added = f"{result.added} addition{'s' * (result.added > 1)}." * bool(result.added)
            yield (
                findings[0].tier if findings else 9,
                slug,
                page.title.text,
                list(dict.fromkeys(each.change for each in findings)),
                added,
            )
    for path in since.files:
        slug = path.removeprefix("content/").removesuffix(".record.yaml")
        if (
            path == record_path(slug)
            and path not in seen
            and "data-part" in (since.read(path) or "")
        ):
            yield (
                0,
                slug,
                "",
                [],
                "It has a fault, and was not compared."
                if slug in records.composed.broken
                else "The page is gone.",
            )


def _escaped(text: str) -> str:
    return re.sub(r"(?=[\\`*_<>[\]~$&@#|])", r"\\", text)


def _as_markdown(change: Change) -> str:
    old, new = (each and _escaped(each) for each in (change.old, change.new))
    where = "___".join(map(_escaped, change.where.split("___")))
    return stops.describe(change._replace(where=where, old=old, new=new), "~~{}~~", "**{}**")
