"""The part of a build that needs no results, for while the first scripts are starting."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from onrecord.compose.series import Composed
from onrecord.publish.catalogue import template_files
from onrecord.publish.html import workings
from onrecord.read.model import Note, Passage
from onrecord.support.cache import Cache
from onrecord.support.faults import SeriesError
from onrecord.support.files import sha256

SLOW_TO_IMPORT = (
    "yaml",
    "onrecord.record.history.page_review",
    "onrecord.publish.downloads.archive",
)
REHEARSAL = Passage("## A heading\n\nIt's *only* to load what most pages use.", 1)


def steps(composed: Composed, cache: Cache, url: str | None, notes: list[Note]) -> Iterator[object]:
    """Each step only fills a cache, so any number may be taken. A fault is left for later."""
    yield from composed.prepare(notes)
    import jinja2

    from onrecord.compose.page import compose_plain
    from onrecord.publish.html import cards, render

    yield compose_plain("", "", REHEARSAL, {})
    yield from map(import_module, SLOW_TO_IMPORT)
    series = composed.series
    root, templates = series.root, template_files(series.root)
    environment = render.environment(templates, cache)
    for name in templates:
        if name.endswith((".html", ".xml")):
            with suppress(jinja2.TemplateError, SeriesError, OSError, RecursionError):
                yield environment.get_template(name)
    for note in notes:
        with suppress(SeriesError, OSError, SyntaxError, ValueError):
            sha = sha256(root / note.script)
            yield workings.highlighted_lines(root, note.script, sha, note.slug, cache)
    if url or series.settings.url:
        for note in notes:  # most titles are shown just as they are typed
            author = ", ".join(note.author or series.page.author)
            with suppress(OSError):
                yield cards.card(templates, note.title.text, series.page.title.text, author)
