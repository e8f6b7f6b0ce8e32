"""Where a page's links and images lead, checked against what is published."""

import posixpath
import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote

from onrecord.compose.model import Link, Page
from onrecord.publish.model import Article
from onrecord.read.model import SERIES, Note, Series, address
from onrecord.record.model import Correction, correction_name, folder_of
from onrecord.record.series_check import SeriesCheck
from onrecord.support.faults import Fault, UsageError, nearest

SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):|//")
PRIVATE = re.compile(r"(^|/)\.|\.(md|bib|record\.yaml)$", re.I)


class _Text(NamedTuple):
    """A note, its plan, or the reason for one of its corrections."""

    source: str
    page: Page
    is_settled: bool = False  # a reason cannot be held to what its note has since become


class Resolver(NamedTuple):
    """Resolves and checks links, knowing all that one may lead to."""

    records: SeriesCheck
    published: Collection[str]  # the site's files
    ids: dict[str, Collection[str]]  # for each page that composed, by its address
    content: Collection[str]  # the files in content/, which are published only if linked
    attachments: set[str]  # those of them that are

    @property
    def series(self) -> Series:
        """The series whose links these are."""
        return self.records.series

    def check(self, article: Article) -> tuple[Article, list[Fault]]:
        """The article with its links resolved, and the faults in them or in its other texts."""
        note, texts = article.note, self._texts(article)
        faults = [fault for text in texts[1:] for fault in text.page.faults]
        resolved, attached = {}, set()
        for source, page, is_settled in texts:
            for link in page.links:
                if _needs_no_resolving(link, page, article):
                    continue
                try:
                    if not _is_external(link):
                        resolved[link.target], attach = self._resolve(link, note.address)
                        if attach:
                            attached.add(attach)
                        self._refuse_drafts(note, resolved[link.target])
                except UsageError as error:
                    if is_settled:
                        resolved[link.target] = self._in_a_version(link, note.slug)
                    elif not self.series.settings.excerpt:
                        faults.append(Fault(f"{source}:{link.line}", error.cause, error.fix))
        self.attachments.update(attached)
        linked = article._replace(links=tuple(resolved.items()), attached=tuple(sorted(attached)))
        return linked, faults

    def _texts(self, article: Article) -> list[_Text]:
        """All of an article that may hold links, its page first."""
        note = article.note
        texts = [_Text(note.source, article.page)]
        for position, notice in enumerate(article.notices):
            is_being_made = position == 0 and note.slug in self.records.corrected
            source = f"{folder_of(note.slug)}/{correction_name(notice.correction)}"
            texts.append(_Text(source, notice.reason, is_settled=not is_being_made))
        if article.plan:
            texts.append(_Text(f"{note.folder}/plan.md", article.plan))
        return texts

    def _refuse_drafts(self, note: Note, path: str) -> None:
        """Refuse a link to a draft, which the preview has and the site will not."""
        other = self.series.notes.get(unquote(path.partition("/")[0]))
        if other and other.draft and not note.draft and other.slug not in self.records.checked:
            cause = f"the link leads to {other.slug}.md, which is a draft"
            raise UsageError(cause, "Publish it, or remove the link.")

    def _in_a_version(self, link: Link, slug: str) -> str:
        """The latest version that had what a link leads to, or else the note itself."""
        path, _, fragment = link.target.partition("#")
        slug = (
            path.removesuffix(".md") if path.removesuffix(".md") in self.records.checked else slug
        )
        corrections = self.records.checked[slug].corrections if slug in self.records.checked else ()
        for number, correction in reversed(list(enumerate(corrections, 1))):
            if (
                correction.kept
                and not self.series.settings.excerpt
                and fragment in self._ids_before(slug, correction)
            ):
                return f"{quote(slug)}/v{number}/#{fragment}"
        return quote(address(slug))

    def _ids_before(self, slug: str, correction: Correction) -> set[str]:
        """The ids on the version that a correction replaced."""
        from onrecord.document.nodes import ids_of
        from onrecord.record.history.versions import replaced_by

        _, document = replaced_by(correction, partial(self.records.file, slug))
        return {name for part in document for node in part.find() for name in ids_of(node)}

    def if_published(self, home: str, root: str, target: str) -> str | None:
        """Where a link in an earlier version leads, if anywhere. It publishes nothing."""
        with suppress(UsageError):
            if _is_external(link := Link(target, 0, embedded=target.startswith("data:"))):
                return target
            path, attach = self._resolve(link._replace(target=target.partition("#")[0]), home)
            is_there = not attach or attach in self.attachments
            return root + path + "".join(target.partition("#")[1:]) if is_there else None
        return None

    def _resolve(self, link: Link, home: str) -> tuple[str, str | None]:
        """A link's path from the top of the site, and the file of content/ to publish for it."""
        path, _, fragment = link.target.partition("#")
        path, _, query = path.partition("?")
        path, attach = unquote(path), None
        local = posixpath.normpath(path)
        if not path:
            found = home
        elif path.lower().endswith(".md") and local not in self.published:
            found = self._note(local, home)
        elif local in self.content and local.startswith("static/"):
            found = local.removeprefix("static/")
        elif local in self.content and not PRIVATE.search(local):
            if local in self.published:
                raise UsageError(f"the site has its own {local}", f"Rename content/{local}.")
            found = attach = local
        else:
            found = self._in_site(path, home)
        ids = self.ids.get(found)
        if (
            fragment
            and ids is not None
            and unquote(fragment) not in ids
            and not fragment.startswith("_")
        ):
            raise UsageError(
                f"the link {link.target} leads to no heading",
                nearest(unquote(fragment), sorted(ids)),
            )
        return quote(found) + (query and f"?{query}") + (fragment and f"#{fragment}"), attach

    def _note(self, path: str, home: str) -> str:
        slug = path[:-3].removeprefix("/").removeprefix("../content/")
        if path == "plan.md" and f"{home}plan/index.html" in self.published:
            return f"{home}plan/"
        if f"{address(slug)}index.html" in self.published or slug in self.series.unreadable:
            return address(slug)
        if slug in self.series.notes:
            raise UsageError(
                f"the link leads to {path}, which is a draft", "Publish it, or remove the link."
            )
        raise UsageError(
            f"there is no note {path}",
            nearest(path, [f"{known}.md" for known in (SERIES, *self.series.notes)]),
        )

    def _in_site(self, path: str, home: str) -> str:
        for base in (home, ""):
            found = posixpath.normpath(posixpath.join(base, path)).lstrip("/")
            folder = "" if found in (".", "") else f"{found}/"
            if found in self.published:
                return found.removesuffix("index.html")
            if f"{folder}index.html" in self.published or found in self.series.unreadable:
                return folder
        known = [name for name in self.content if not PRIVATE.search(name)]
        fix = "Give a file's path from content/, or link to a note as SLUG.md. "
        raise UsageError(
            f"there is no file or page {path}", fix + (nearest(path, known) if known else "")
        )


def anchors(articles: list[Article], broken: set[str]) -> dict[str, Collection[str]]:
    """The ids on each page that a link may lead to, by its address."""
    return {
        article.note.address: article.page.ids
        | {f"correction-{notice.correction.id}" for notice in article.notices}
        | {f"ref-{key}" for key, _ in article.references}
        for article in articles
        if article.note.slug not in broken
    }


def _needs_no_resolving(link: Link, page: Page, article: Article) -> bool:
    """Whether a link needs no resolving: within a plan, or to a reason's own footnote."""
    is_own = page is article.plan or (page is not article.page and "#fn" in link.target)
    return is_own and unquote(link.target[1:]) in page.ids


def _is_external(link: Link) -> bool:
    if not (match := SCHEME.match(link.target.strip())):
        return False
    scheme = (match[1] or "https").lower()
    if link.embedded and scheme != "data":
        fix = "Pages ask nothing of other hosts. Save the file in content/ and link to it there."
        raise UsageError(f"{link.target} would be loaded from another host", fix)
    if (
        scheme in ("javascript", "vbscript", "file")
        or len(scheme) == 1
        or (scheme == "data" and not link.embedded)
    ):
        raise UsageError(
            f"readers cannot follow the link {link.target}",
            "Link to a web address, a note or a file in content/.",
        )
    return True


def from_page(article: Article, root: str, here: str | None) -> dict[str, str]:
    """Where an article's links must point from the page at `here`, if not as they are written."""
    pointed = {}
    for target, path in article.links:
        is_within = here is not None and path.startswith(quote(here)) and (here or path[:1] == "#")
        pointed[target] = (
            path.removeprefix(quote(here or "")) if is_within else root + path
        ) or "./"
    return {target: new for target, new in pointed.items() if new != target}
