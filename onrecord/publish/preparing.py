"""The part of publishing that needs no results, for while the first scripts are starting."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from onrecord.publish import workings
from onrecord.publish.catalogue import template_files
from onrecord.read.model import Note
from onrecord.support.cache import Cache
from onrecord.support.faults import SeriesError
from onrecord.support.files import sha256

SLOW_TO_IMPORT = (
    *("selectolax.lexbor", "yaml", "onrecord.record.review"),
    *("onrecord.publish.archive", "onrecord.publish.cards"),
)


def steps(root: Path, cache: Cache, notes: list[Note]) -> Iterator[object]:
    """Each step only fills a cache, so any number may be taken. A fault is left for later."""
    import jinja2

    from onrecord.publish import render

    yield from map(import_module, SLOW_TO_IMPORT)
    templates = template_files(root)
    environment = render.environment(templates, cache)
    for name in templates:
        if name.endswith((".html", ".xml")):
            with suppress(jinja2.TemplateError, SeriesError, OSError, RecursionError):
                yield environment.get_template(name)
    for note in notes:
        with suppress(SeriesError, OSError, SyntaxError, ValueError):
            sha = sha256(root / note.script)
            yield workings.highlighted_lines(root, note.script, sha, note.slug, cache)
