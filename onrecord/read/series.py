"""Finding a series' files and reading them."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from onrecord.read.model import SERIES, Note, Passage, Reference, Series, Settings
from onrecord.support import limits
from onrecord.support.cache import Cache
from onrecord.support.faults import Fault, SeriesError, nearest
from onrecord.support.files import digest, read_text, walk

SERIES_SOURCE = f"content/{SERIES}.md"
RESERVED = (SERIES, "assets", "corrections", "search")


def slug_problem(slug: str) -> str:
    """Why a name cannot be a note's, or nothing."""
    if slug.lower() in RESERVED:
        return f"'{slug}' is a name that the site uses itself"
    if not re.fullmatch(r"[^\W_](?:[\w.\u0300-\u036f-]*[\w\u0300-\u036f])?", slug):
        return f"'{slug}' cannot be an address, which takes only letters, digits, dots and hyphens"
    return ""


def _alias_problem(alias: str) -> str:
    """Why an alias cannot be used, or nothing. It may be a path: posts/2021-11-23-bootstrap."""
    first, *rest = alias.split("/")
    problems = (slug_problem(part) for part in rest if part not in RESERVED)
    return slug_problem(first) or next(filter(None, problems), "")


def require_series(root: Path) -> None:
    """Stop unless this is a series' folder."""
    if not (root / SERIES_SOURCE).is_file():
        fix = "Name the series' folder with --root, or start one with `init DIR`."
        raise SeriesError(Fault(SERIES_SOURCE, f"there is no such file in {root}", fix))


def script_slugs(root: Path) -> Iterator[str]:
    """The folders in analysis/ that have a script, whether or not each has its note."""
    return (script.parent.name for script in root.glob("analysis/*/run.py"))


def no_such_note(slug: str, known: Iterable[str]) -> SeriesError:
    """The error for a command that was given a slug that no note has."""
    cause = f"there is no note '{slug}'"
    return SeriesError(Fault(f"content/{slug}.md", cause, nearest(slug, known)))


def find_note(series: Series, faults: list[Fault], slug: str) -> Note:
    """The note that a command was given. `faults` are those from reading the series."""
    if slug in series.unreadable:
        raise SeriesError(*faults)
    if slug not in series.notes:
        raise no_such_note(slug, series.notes)
    return series.notes[slug]


def read_series(root: Path, cache: Cache) -> tuple[Series, list[Fault]]:
    """Read content/. Give the series, and the faults of any files that could not be read."""
    require_series(root)
    faults: list[Fault] = []
    notes: dict[str, Note] = {}
    bibliographies: dict[str, str] = {}
    unreadable = set()
    settings = Settings()
    for name in walk(root / "content", skip=".record"):
        slug, suffix = os.path.splitext(name)
        source = f"content/{name}"
        if name.startswith("static/") or re.search(r"(^|/)[._#~]", name):
            continue
        try:
            if suffix.lower() == ".bib":
                bibliographies[source] = read_text(root, source)
            elif suffix.lower() == ".md" and "/" in name:
                cause = "only the files directly in content/ are notes"
                faults.append(Fault(source, cause, "Move it there to publish it.", warning=True))
            elif suffix.lower() == ".md":
                notes[slug], found = _note(root, slug, source, cache)
                settings = found if slug == SERIES else settings
        except SeriesError as error:
            faults += error.faults
            unreadable.add(slug)
    page = notes.pop(SERIES, Note(SERIES, SERIES_SOURCE, "", Passage("", 1), Passage("", 1)))
    ordered = dict(sorted(notes.items(), key=lambda item: (item[1].date, item[0])))
    key = digest(bibliographies)
    references = cache.get("_references", key, partial(_references, bibliographies))
    series = Series(root, page, settings, ordered, references, frozenset(unreadable), key)
    return series, faults + _address_faults(ordered)


def _note(root: Path, slug: str, source: str, cache: Cache) -> tuple[Note, Settings]:
    if slug != SERIES and (problem := slug_problem(slug)):
        raise SeriesError(Fault(source, problem, "Rename the file."))
    if os.path.getsize(f"{root}/{source}") > limits.NOTE_BYTES:
        cause = f"the note is larger than the limit of {limits.NOTE_BYTES / 1e6:.0f} MB"
        raise SeriesError(
            Fault(source, cause, "Split it, or move its data to the analysis folder.")
        )
    text = read_text(root, source)

    def parse() -> tuple[Note, Settings]:
        from onrecord.read import frontmatter

        return frontmatter.parse(text, slug, source)

    return cache.get(f"{slug}.note", (source, text), parse)


def _references(texts: dict[str, str]) -> dict[str, Reference]:
    found: dict[str, Reference] = {}
    for source, text in texts.items():
        from onrecord.read import bibliography

        for key, reference in bibliography.parse(text, source).items():
            found[key] = (
                bibliography.merge_duplicate(found[key], reference) if key in found else reference
            )
    return found


def _address_faults(notes: dict[str, Note]) -> list[Fault]:
    faults = []
    owners: dict[str, Note] = {}
    claims = [(note.slug, note) for note in notes.values()]
    claims += [(alias, note) for note in notes.values() for alias in note.aliases]
    for slug, note in claims:
        # Some file systems ignore case, and would write both pages to one folder.
        if (other := owners.get(slug.lower())) and (other is not note or slug == note.slug):
            cause = f"the address '{slug}' already belongs to {other.source}"
            faults.append(Fault(note.source, cause, "Rename one, or take it out of `aliases`."))
        elif problem := _alias_problem(slug):
            faults.append(Fault(note.source, problem, "Take it out of `aliases`."))
        owners[slug.lower()] = note
    return faults
