"""What is published."""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple
from urllib.parse import quote

from onrecord.compose.model import Page
from onrecord.read.model import Note, Settings
from onrecord.record.model import ERRORS, Change, CheckedRecord, Correction
from onrecord.run.model import Run
from onrecord.support.files import digest

MOST_LISTED = 10  # versions, on a note's own page. Its history has a page of its own


class Output(NamedTuple):
    """A file of the site. It is made only if its key differs from that of the file in place."""

    key: str
    write: Callable[[BinaryIO], object]
    articles: tuple[str, ...] = ()  # those that it is made from, whose hashes complete the key


class Commit(NamedTuple):
    """A commit of the series."""

    id: str
    date: str


class Preregistration(NamedTuple):
    """What git shows of a plan. The order is before, after, together, or empty if not checked."""

    order: str = ""
    unchecked: str = ""  # why not
    plan: Commit | None = None
    data: Commit | None = None
    edits: tuple[tuple[Commit, bool], ...] = ()  # each with whether it came before the data
    uncommitted: bool = False


class Notice(NamedTuple):
    """A correction, with its reason composed."""

    correction: Correction
    reason: Page
    version: int  # the one that it made
    versions: str  # where its note's versions are, from the top of the site

    @property
    def changes(self) -> str:
        """The address of the page that shows what it changed."""
        return f"{self.versions}v{self.version}/changes/"

    @property
    def is_error(self) -> bool:
        """Whether something was wrong, so that it gets a notice on the page. Updates are quiet."""
        return self.correction.kind in ERRORS

    @property
    def before(self) -> str:
        """The address of the version that it replaced, if there is a copy."""
        return f"{self.versions}v{self.version - 1}/" if self.correction.kept else ""

    @property
    def lines(self) -> list[Change]:
        """Its changes. Each sentence is told, but a lone value only once, wherever it stood."""
        first: dict[object, Change] = {}
        for change in self.correction.changes:
            is_lone = change.name and not change.is_sentence and not change.anchor
            first.setdefault((change.name, change.old, change.new) if is_lone else change, change)
        return list(first.values())


class Article(NamedTuple):
    """A note, or the series' page, with all that is published about it."""

    note: Note
    page: Page
    run: Run | None
    notices: tuple[Notice, ...]  # newest first
    record: CheckedRecord | None
    plan: Page | None = None
    preregistration: Preregistration | None = None
    links: tuple[tuple[str, str], ...] = ()  # as written -> from the top of the site
    attached: tuple[str, ...] = ()  # the files in content/ that it links to
    # For each quoted note, or version of one as SLUG/vN, the correction that casts doubt on it.
    doubts: tuple[tuple[str, Correction, int], ...] = ()  # with the version that the notice made

    @property
    def key(self) -> str:
        """A hash that changes with anything in it."""
        pages = [self.page, self.plan, *(notice.reason for notice in self.notices)]
        return digest(
            [
                self.note.slug,
                self.note.digest,
                self.run and self.run.key,
                self.record and self.record.key,
            ],
            [page and page.key for page in pages],
            [self.preregistration, self.links, self.attached, self.doubts],
        )

    @property
    def title(self) -> str:
        """Its title, as lists and link previews give it."""
        return f"Retracted: {self.page.title.text}" if self.retraction else self.page.title.text

    @property
    def description(self) -> str:
        """Its summary, or the reason for its retraction."""
        retraction = self.retraction
        return f"Retracted: {retraction.reason.body.text}" if retraction else self.page.summary.text

    @property
    def is_marked(self) -> bool:
        """Whether a correction, of its own or of a note that it quotes, leaves marks on it."""
        return bool((self.record and self.record.marked) or self.doubts)

    @property
    def public_notices(self) -> list[Notice]:
        """All but edits, which are listed only in the history."""
        return [notice for notice in self.notices if notice.correction.kind != "edit"]

    @property
    def errors(self) -> list[Notice]:
        """The corrections that get a notice on the page."""
        return [notice for notice in self.notices if notice.is_error]

    @property
    def recent(self) -> tuple[Notice, ...]:
        """The notices that its own page lists under "History"."""
        return self.notices[:MOST_LISTED]

    @property
    def recent_errors(self) -> list[Notice]:
        """The corrections that its own page shows."""
        return self.errors[:MOST_LISTED]

    @property
    def history(self) -> str:
        """The address of the list of all its versions."""
        return f"{quote(self.note.slug)}/versions/"

    def address_of(self, notice: Notice) -> str:
        """Where a notice is read: on the note's page, or if it is too old, on its own."""
        near = (*self.recent, *self.recent_errors, self.retraction)
        if any(notice is one for one in near):
            return f"{quote(self.note.address)}#correction-{notice.correction.id}"
        return notice.changes

    @property
    def overtaken_until(self) -> int:
        """The last version whose results a later one has changed, so that its notice is stale."""
        changing = (
            notice
            for notice in self.public_notices
            if not all(change.is_addition for change in notice.correction.changes)
        )
        return next((notice.version - 1 for notice in changing), 0)

    @property
    def version(self) -> int:
        """The number of the present version. Each notice makes a new one."""
        return len(self.notices) + 1

    @property
    def lasting_address(self) -> str:
        """Where this version will always be found."""
        return f"{quote(self.note.slug)}/v{self.version}/"

    @property
    def retraction(self) -> Notice | None:
        """Its latest retraction, if it has one."""
        return next(
            (notice for notice in self.notices if notice.correction.kind == "retraction"), None
        )

    @property
    def updated(self) -> str:
        """The date of its latest public notice, or nothing."""
        return max((notice.correction.date for notice in self.public_notices), default="")

    @property
    def references(self) -> list[tuple[str, str]]:
        """The works that the note cites, and those that its corrections do."""
        pages = (self.page, *(notice.reason for notice in self.notices))
        return list({key: html for page in pages for key, html in page.references}.items())

    @property
    def has_script(self) -> bool:
        """Whether it has a script, as an essay does not."""
        return bool(self.run and self.run.digest)


class Site(NamedTuple):
    """What every page knows of the whole."""

    title: str
    author: tuple[str, ...]
    settings: Settings
    url: str  # empty, or ending in a slash
    icon: str
    templates: str  # a hash of them all
    pages: tuple[tuple[str, str], ...] = ()  # the address and title of each that the header links
