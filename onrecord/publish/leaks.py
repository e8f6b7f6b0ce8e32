"""Searching all that a build would publish or store for text that is being withheld."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from html import unescape
from pathlib import Path
from typing import NamedTuple

from onrecord.publish.catalogue import Catalogue
from onrecord.publish.outputs import content
from onrecord.record.history.withholding.command import Withholding
from onrecord.record.history.withholding.departed import SAY_WHICH
from onrecord.record.history.withholding.secret import Secret, svg_words
from onrecord.support import kit
from onrecord.support.faults import Fault
from onrecord.support.files import walk
from onrecord.support.probes import FROZEN

UNPACKERS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
}
# What is drawn or spoken in these cannot be searched.
MEDIA = re.compile(r"\.(png|jpe?g|gif|webp|avif|pdf|mp[34]|webm|ogg|wav|mov)\Z", re.I)
ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}")
TAG = re.compile(r"<[^<>]*>")
SHORTEST_IN_BYTES = 5  # a shorter text turns up in any large file that is not text


class Search(NamedTuple):
    """What a search found."""

    faults: list[Fault]  # a place where the text still stands
    doubts: list[str]  # what its author must look at


def search(withholding: Withholding, site: Catalogue) -> Search:
    """Search the author's files, and if they are clean, the pages and what is made from them.

    A zip, the feed and the search index hold nothing that is not in one of those.
    """
    secret, root, faults, doubts = withholding.secret, site.series.root, [], []
    sources = _sources(site)
    for path in sources:
        texts = list(_texts(path, (root / path).read_bytes()))
        if fault := _found_in(path, texts, secret):
            faults.append(fault)
        elif any(secret.in_any_case.search(text) for text, is_text in texts if is_text):
            doubts.append(f"{path} has it with other capitals.")
    for slug, text in withholding.still_shown.items() if not faults else ():
        faults.append(_fault(f"content/{slug}.md", f"its page still shows “{text}”"))
    for path, output in site.outputs.items() if not faults else ():
        if path.endswith((".csv", ".json", ".svg")) and not path.startswith(("assets/", "search/")):
            texts = list(_texts(path, content(output))) if "results.json" not in path else []
            faults += filter(None, [_found_in(f"site/{path}", texts, secret)])
    kept = (f"site/{path}" for path in site.outputs if "/versions/" in path)
    if media := [path for path in (*sources, *kept) if MEDIA.search(path)]:
        doubts.append(f"What these show cannot be searched: {', '.join(media)}.")
    if numbers := sorted({text for _, text in secret.numbers}):
        doubts.append(f"These are too short to search for in other files: {', '.join(numbers)}.")
    return Search(faults, doubts)


def _sources(site: Catalogue) -> list[str]:
    """The author's files that are published, in the site or in a zip, or stored by a build."""
    root = site.series.root
    folders = ["content/static"] + ["templates"] * (root != kit.HOME)  # not the built-in ones
    paths = [f"{folder}/{name}" for folder in folders for name in walk(root / folder)]
    for article in site.articles.values():
        note, run = article.note, article.run
        paths += [note.source] * note.source.endswith(".md")
        paths += [f"{note.folder}/plan.md", f"{note.folder}/{FROZEN}", note.requirements]
        paths += [f"content/{name}" for name in article.attached]
        paths += [*run.code, *run.listed] if run else ()
    return [path for path in dict.fromkeys(paths) if (root / path).is_file()]


def _found_in(path: str, texts: list[tuple[str, bool]], secret: Secret) -> Fault | None:
    if found := secret.exactly.search(path):
        return _fault(path, f"its name holds “{found[0]}”")
    for position, (text, is_text) in enumerate(texts):
        for found in secret.exactly.finditer(text):
            if is_text or len(found[0]) >= SHORTEST_IN_BYTES:
                line = text.count("\n", 0, found.start()) + 1
                is_the_files_own = is_text and not position and not path.endswith(".svg")
                return _fault(
                    f"{path}:{line}" if is_the_files_own else path, f"this still holds “{found[0]}”"
                )
    return None


def _fault(place: str, cause: str) -> Fault:
    fix = f"Take it out, and run this again. {SAY_WHICH}"
    return Fault(place, f"{cause}, so nothing was withheld", fix)


def _texts(path: str, data: bytes) -> Iterator[tuple[str, bool]]:
    """Each way of reading a file, and all that is packed in it, with whether that is plain text."""
    if path.endswith(".svg"):
        yield "\n".join(svg_words(data.decode(errors="replace"))), True
        return
    is_text = b"\0" not in data
    text = data.decode(errors="replace")
    yield text, is_text
    if is_text:
        unescaped = ESCAPE.sub(lambda found: chr(int(found[0][2:], 16)), unescape(text))
        yield from (
            (other, True)
            for other in (unescaped, TAG.sub("", unescaped), data.decode("cp1252", "replace"))
        )
        return
    yield from ((data.decode(coding, "replace"), True) for coding in ("utf-16-le", "utf-16-be"))
    for name, inner in _packed(path, data):
        yield name, True
        yield from _texts(name, inner)


def _packed(path: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """The files in a zip, a workbook or a compressed file, and a columnar table as CSV."""
    with suppress(OSError, EOFError, ValueError, zipfile.BadZipFile, lzma.LZMAError):
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                yield from ((name, archive.read(name)) for name in archive.namelist())
        elif data.startswith((b"PAR1", b"ARROW1")):
            import pandas as pd

            read = pd.read_parquet if data.startswith(b"PAR1") else pd.read_feather
            yield "", read(io.BytesIO(data)).to_csv().encode()
        for start, unpack in UNPACKERS.items():
            if data.startswith(start):
                yield Path(path).stem, unpack(data)
