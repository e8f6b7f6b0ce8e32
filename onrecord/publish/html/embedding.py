"""An article's HTML, with its links and its marks made right for the page that shows it."""

from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from onrecord.document.html.page import FeedWriter, PageWriter
from onrecord.document.packed import Packed
from onrecord.publish import links
from onrecord.publish.html import marks
from onrecord.publish.model import Article
from onrecord.read.model import address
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
        if self.here is None:
            return FeedWriter(self.root + quote(article.note.address)).inside(root)
        if article.is_marked:
            marks.flag(root, article, self._link_to)
        return PageWriter().inside(root)

    def _link_to(self, slug: str) -> str:
        return "" if self.here == address(slug) else self.root + quote(address(slug)) or "./"
