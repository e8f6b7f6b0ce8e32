"""A note's zip: a series of that one note, which runs where onrecord has never been."""

import json
import os
from functools import partial
from typing import BinaryIO

from onrecord.compose import comments
from onrecord.compose.model import quoted_version
from onrecord.publish.downloads.pins import Pins
from onrecord.publish.model import Article, Output, Site
from onrecord.read.model import Note
from onrecord.record.model import (
    CheckedRecord,
    correction_name,
    folder_of,
    record_path,
    version_name,
)
from onrecord.record.series_check import SeriesCheck
from onrecord.record.storage import file_format
from onrecord.support import installed, kit
from onrecord.support.cache import Cache
from onrecord.support.files import digest, read_text, sha256

README = """\
# {title}

This is one note of the series "{series}", with its script, its data and the generator. With Python
3.14 or later, this command installs the pinned packages into `.venv`, runs the analysis, and says
whether every published number comes out the same:

    python build.py check

It runs the Python in analysis/, so read that first. `python build.py` writes the page to site/.
"""


class Bundler:
    """Makes the zips of one build."""

    def __init__(
        self, records: SeriesCheck, site: Site, articles: dict[str, Article], cache: Cache
    ) -> None:
        self.records, series = records, records.series
        self.series, self.site, self.articles, self.cache = series, site, articles, cache
        self._pins = Pins(series.root)
        self._kit = digest([sha256(path) for path in kit.carried().values()])
        self._key = digest(
            self._kit, site, series.page.literals, series.references_key, self._pins.required
        )

    def output(self, slug: str) -> Output:
        """A note's zip, as a file of the site."""
        members = self.members(slug)
        key = self._key + "".join(self._own_pins(self.series.notes[member]) for member in members)
        return Output(digest(key), partial(self._write, members), tuple(members))

    def _own_pins(self, note: Note) -> str:
        """A note's own pins, without any that has a path or an address, which may be private."""
        if not os.path.isfile(f"{self.series.root}/{note.requirements}"):
            return ""
        lines = installed.requirement_lines(read_text(self.series.root, note.requirements))
        return "".join(f"{line}\n" for line in lines if installed.names(line)) or "\n"

    def members(self, slug: str) -> list[str]:
        """The slugs of the notes in a zip: this one, then every other that has to run for it to."""
        runnable = self.series.notes
        members = [slug]
        for member in members:
            quotes = runnable[member].quotes
            for quoted in runnable if quotes is None else quotes:
                if quoted in runnable and not runnable[quoted].draft and quoted not in members:
                    members.append(quoted)
        return members

    def lacks(self, slug: str) -> list[str]:
        """The titles of the notes that this one quotes and that its zip may not reproduce."""
        quoted = (self.articles.get(member) for member in self.members(slug)[1:])
        return [
            article.page.title.text
            for article in quoted
            if article and article.run and (article.run.unpublished or article.run.obstacles)
        ]

    def _write(self, members: list[str], out: BinaryIO) -> None:
        from onrecord.publish.downloads import archive

        articles = [self.articles[slug] for slug in members]
        texts = {
            "README.md": README.format(title=articles[0].page.title.text, series=self.site.title)
        }
        files: dict[str, str] = {}
        imported: dict[str, str] = {}
        for article in articles:
            texts |= self._texts(article)
            texts |= self._quoted_versions(article)
            files |= _files(article)
            if article.run and article.note.requirements not in texts:
                imported |= article.run.pins
        texts["content/series.md"] = self._series(" ".join(texts.values()))
        texts["requirements.txt"] = self._pins.text(imported)
        if cited := sorted({key for article in articles for key in _cited(article)}):
            entries = (self.series.references[key].bibtex for key in cited)
            texts["content/references.bib"] = "\n".join(entries)
        generator = self.cache.get("_generator", self._kit, archive.generator)
        archive.write(out, generator, texts, self.series.root, files)

    def _texts(self, article: Article) -> dict[str, str]:
        """The files that are written for the zip, and its empty folders."""
        note = article.note
        texts = {
            f"content/{note.slug}.md": comments.from_front_matter(note.front)
            + comments.from_body(note.body.text)
        }
        if article.plan:
            texts[f"{note.folder}/plan.md"] = self.records.checks.plan(note.slug)
        if article.record:
            texts |= self._record(note.slug, article.record)
        if article.run:
            if own := self._own_pins(note):
                texts[note.requirements] = own
            texts |= {f"{folder}/": "" for folder in article.run.folders}
        return texts

    def _record(self, slug: str, checked: CheckedRecord) -> dict[str, str]:
        """A record's files: with its corrections and its figures, but not its earlier versions."""
        from onrecord.record.storage import figure_files

        text = self.records.text(slug)
        names = sorted(figure_files.of_figures(text))
        texts = {name: self.records.file(slug, name) for name in names}
        texts |= {
            correction_name(correction): file_format.dump_correction(correction)
            for correction in checked.corrections
        }
        return {record_path(slug): text} | {
            f"{folder_of(slug)}/{name}": content for name, content in texts.items()
        }

    def _quoted_versions(self, article: Article) -> dict[str, str]:
        """The copies of the earlier versions that a note quotes."""
        texts = {}
        for slug, number in filter(None, map(quoted_version, article.page.sources)):
            checked = self.records.checked.get(slug)
            for correction in checked.corrections[number - 1 : number] if checked else ():
                name = version_name(correction)
                texts[f"{folder_of(slug)}/{name}"] = self.records.file(slug, name)
        return texts

    def _series(self, text: str) -> str:
        """The zip's series.md. It has only these notes' literals: another may give a draft away."""
        literals = self.series.page.literals
        words = " ".join(text.lower().split()) if literals else ""
        front = {
            "title": "A note to reproduce",
            "author": self.site.author,
            "language": self.site.settings.language,
            "license": self.site.settings.license,
            "literals": [
                phrase for phrase in literals if " ".join(phrase.lower().split()) in words
            ],
            "excerpt": True,
        }
        lines = (
            f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in front.items()
        )
        return f"---\n{''.join(lines)}---\n"


def _files(article: Article) -> dict[str, str]:
    """The files that are copied, each with the hash that it must still have, if that matters."""
    files = {f"content/{name}": "" for name in article.attached}
    if article.run:
        files |= article.run.code | article.run.listed
    return files


def _cited(article: Article) -> list[str]:
    in_plan = article.plan.references if article.plan else ()
    return [key for key, _ in (*article.references, *in_plan)]
