"""An article's HTML, with its links and its marks made right for the page that shows it."""

from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from onrecord.compose.model import quoted_version
from onrecord.document.html.page import FeedWriter, PageWriter
from onrecord.document.packed import Packed
from onrecord.publish import links
from onrecord.publish.html import marks
from onrecord.publish.model import Article
from onrecord.support import addresses
from onrecord.support.cache import Cache


class Embedding(NamedTuple):
    """The place where articles are shown: a page of the site, or the feed."""

    root: str  # which leads from it to the top of the site
    here: str | None  # its own address. The feed has none
    cache: Cache

    def show(self, part: Packed, article: Article) -> Markup:
        """Write a part of an article, such as its body. Templates call this."""
        if self.here is None and part is article.page.body.html:  # the feed is made at any edit
            name, key = f"{article.note.slug}.feed", (article.key, self.root)
            return Markup(self.cache.get(name, key, lambda: self._write(part, article)))
        return Markup(self._write(part, article))

    def _write(self, part: Packed, article: Article) -> str:
        root = part.open()
        if targets := links.from_page(article, self.root, self.here):
            for element in root.find():
                addresses.change(element, lambda target: targets.get(target, target))
        if article.is_marked and self.here is not None:
            marks.flag(root, article, self._way_to)
        if any(map(quoted_version, article.page.sources)):
            marks.link_quotes(root, self._way_to)
        if self.here is None:
            return FeedWriter(self.root + quote(article.note.address)).inside(root)
        return PageWriter().inside(root)

    def _way_to(self, target: str) -> str:
        path, sign, fragment = target.partition("#")
        is_here = fragment and self.here is not None and path == quote(self.here)
        return ("" if is_here else self.root + path or "./") + sign + fragment
