"""An article's HTML, with its links and its marks made right for the page that shows it."""

from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from onrecord.publish import links
from onrecord.publish.html import marks
from onrecord.publish.model import Article
from onrecord.read.model import address
from onrecord.support import addresses, tree
from onrecord.support.cache import Cache


class Embedding(NamedTuple):
    """A page of the site, or the feed."""

    root: str  # which leads from it to the top of the site
    here: str | None  # its own address. The feed has none
    cache: Cache

    def show(self, html: str, article: Article) -> Markup:
        """Some of an article's HTML. Templates call this."""
        if self.here is not None:
            return Markup(self._for_a_page(html, article))
        if html is not article.page.body.html:
            return Markup(self._for_the_feed(html, article))
        # The feed is made again at any edit.
        name, key = f"{article.note.slug}.feed", (article.key, self.root)
        return Markup(self.cache.get(name, key, lambda: self._for_the_feed(html, article)))

    def _for_a_page(self, html: str, article: Article) -> str:
        targets = links.from_page(article, self.root, self.here)
        if not (targets or article.is_marked):
            return html
        selectors = [addresses.SELECTOR, *([marks.SELECTOR] if article.is_marked else [])]
        page = tree.parse(html, only=", ".join(selectors))
        _relink(page, targets)
        if article.is_marked:
            marks.mark(page, article, self._link_to)
        return page.inner_html()

    def _link_to(self, slug: str) -> str:
        return "" if self.here == address(slug) else self.root + quote(address(slug)) or "./"

    def _for_the_feed(self, html: str, article: Article) -> str:
        page = tree.parse(html, only=f"{addresses.SELECTOR}, .chart, tbody.long")
        _relink(page, links.from_page(article, self.root, None))
        _for_feed_readers(page, self.root + quote(article.note.address))
        return page.inner_html()


def _relink(page: tree.Element, targets: dict[str, str]) -> None:
    for element in page.find():
        addresses.change(element, lambda target: targets.get(target, target))


def _for_feed_readers(page: tree.Element, home: str) -> None:
    """A long table has no rows here, since parsing left them out. Its CSV is linked beside it."""
    for element in page.find():
        is_for_pages = element.has_class("download") and element.parent.has_class("chart")
        if is_for_pages or element.has_class("anchor") or element.tag == tree.COMMENT:
            element.replace()
        elif element.tag == "a" and (
            element.has_class("download") or element.attributes.get("href", "")[:1] == "#"
        ):
            element.attributes["href"] = home + element.attributes["href"]
        elif element.has_class("chart") and "data-name" in element.attributes:  # they drop SVG
            picture = {"src": f"{home}{element.attributes['id']}.svg"}
            element.children[0].replace(
                tree.Element("img", picture | {"alt": element.attributes.get("data-alt", "")})
            )
