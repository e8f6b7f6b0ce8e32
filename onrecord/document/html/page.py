"""A document as readers get it: on its page, as an earlier version, or in the feed."""

from html import escape

from onrecord.document import nodes
from onrecord.document.html.writer import Attributes, Writer, is_like_ours
from onrecord.support import svg, tree
from onrecord.support.tree import Element, Text

NOTICES = "<!--corrections-->"  # at which a template parts the body
LONG_TURN, LINE_LENGTH = 20, 70  # past that many lines of this length, a turn starts folded


class PageWriter(Writer):
    """Writes a page of the site, with its downloads and the marks of its corrections."""

    def attributes(self, node: Element, ours: Attributes) -> Attributes:
        """Merge our attributes with an author's, which keep their names for the author's styles.

        Where any of theirs is like ours, `data-own` warns our scripts off.
        """
        own = node.attributes
        if not any(map(is_like_ours, own)):
            return ours | own
        classes = " ".join(filter(None, (ours.get("class"), own.get("class"))))
        return ours | own | ({"class": classes} if classes else {}) | {"data-own": ""}

    def element(
        self, node: Element, ours: Attributes, inner: str | None = None, tag: str = ""
    ) -> str:
        """Write a node with any flag: inside a cell or an exhibit, and after anything else."""
        if not (isinstance(node, nodes.Construct) and node.flag):
            return super().element(node, ours, inner, tag)
        label, address = node.flag
        link = {"class": "mark", "href": address, "title": label, "aria-label": label}
        mark, ours = self.tag("a", link, ""), ours | {"data-changed": label}
        inner = self.inside(node) if inner is None else inner
        if node.tag in ("td", "th", "figure"):
            return super().element(node, ours, inner + mark, tag)
        return super().element(node, ours, inner, tag) + ("" if node.inside("a") else mark)

    def plain(self, node: Element) -> str:
        """Write plain markup, and give a heading a link to itself."""
        if node.tag not in tree.HEADINGS or "id" not in node.attributes:
            return self.element(node, {})
        link = {"class": "anchor", "href": f"#{node.attributes['id']}"}
        anchor = self.tag("a", link | {"aria-label": "Link to this section"}, "")
        return self.element(node, {}, self.inside(node) + anchor)

    def turn(self, node: nodes.Turn) -> str:
        """Write a turn. A long one ends in a switch, which the style sheet folds it by."""
        said = (child for child in node.children if isinstance(child, nodes.Printed))
        text = "".join(part.words for child in said for part in child.walk())
        if sum(1 + len(line) // LINE_LENGTH for line in text.split("\n")) <= LONG_TURN:
            return super().turn(node)
        switch = '<details class="unfold"><summary>All of it</summary></details>'
        return self.element(node, {"class": "turn", "dir": "auto"}, self.inside(node) + switch)

    def drawing(self, figure: nodes.Figure) -> str:
        """Write a figure's drawing, its downloads and its caption.

        A live chart also gets the link that charts.js draws it from.
        """
        anchor, name = figure.attributes["id"], escape(_name(figure))
        values = (
            f' <a href="{anchor}.csv" download aria-label="The values of {name} as CSV">CSV</a>'
        )
        downloads = (
            f'<span class="download"><a class="enlarge" href="{anchor}.svg" '
            f'aria-label="Enlarge {name}">Enlarge</a>{"" if figure.is_image else values}</span>'
        )
        link = {"class": "download", "hidden": "", "href": f"{anchor}.json"}
        live = figure.library and self.tag("a", link | {"data-library": figure.library}, "")
        return inline_drawing(figure) + downloads + self.inside(figure) + live

    def download(self, table: nodes.Table) -> str:
        """The link to a table's CSV. A table in a plan or a reason has none."""
        return table.file and _csv_link(table, "")

    def notices(self, node: nodes.Notices) -> str:
        """Mark the place for the page's corrections, which the template fills."""
        return NOTICES


class VersionWriter(PageWriter):
    """Writes an earlier version. Only its tables have downloads, and no number leads to code."""

    def attributes(self, node: Element, ours: Attributes) -> Attributes:
        """A node's attributes, without those that would open the box of a number's source."""
        ours = {name: value for name, value in ours.items() if name not in ("data-key", "value")}
        return super().attributes(node, ours)

    def value(self, node: nodes.Value) -> str:
        """Write a value as plain words, since a `data` element would need its unrounded value."""
        return self.element(node, {})

    def rank(self, node: nodes.Rank) -> str:
        """Write nothing for a list item's number, since the browser draws it."""
        return ""

    def drawing(self, figure: nodes.Figure) -> str:
        """Write a figure's still picture and its caption, with no downloads."""
        return inline_drawing(figure) + self.inside(figure)


class FeedWriter(PageWriter):
    """Writes for feed readers, which run no scripts and drop SVG. `home` is the page's address."""

    def __init__(self, home: str) -> None:
        super().__init__()
        self._home = home
        self._spellings[nodes.LongRows] = lambda _: ""  # its CSV is linked beside it

    def tag(self, name: str, attributes: Attributes, inner: str) -> str:
        """Write an element, and make any link within the page lead to the page's address."""
        if name == "a" and attributes.get("href", "").startswith("#"):
            attributes = attributes | {"href": self._home + attributes["href"]}
        return super().tag(name, attributes, inner)

    def plain(self, node: Element) -> str:
        """Write plain markup, without the link to itself that a heading has on a page."""
        return self.element(node, {})

    def drawing(self, figure: nodes.Figure) -> str:
        """Write a figure as an image of its SVG file, with its caption."""
        picture = {"src": f"{self._home}{figure.attributes['id']}.svg", "alt": figure.alt}
        return self.tag("img", picture, "") + self.inside(figure)

    def download(self, table: nodes.Table) -> str:
        """The link to a table's CSV, by its whole address."""
        return table.file and _csv_link(table, self._home)

    def notices(self, node: nodes.Notices) -> str:
        """Write nothing for the corrections, since each is a feed entry of its own."""
        return ""


def inline_drawing(figure: nodes.Drawn, prefix: str = "") -> str:
    """A figure's SVG, described for screen readers. `prefix` sets it apart from its like."""
    alt = figure.alt if isinstance(figure, nodes.Figure) else figure.attributes.get("alt")
    caption = figure.text(lambda node: isinstance(node, nodes.Label))
    stem = prefix + figure.attributes.get("id", "")
    return svg.inline(figure.svg, stem, alt or caption or _name(figure))


def for_contents(heading: Element) -> str:
    """A heading's words and its maths, as the table of contents shows them."""
    writer = PageWriter()
    pieces = (
        escape(node.words) if isinstance(node, Text) else writer.write([node])
        for node in heading.walk(nodes.is_footnote)
        if isinstance(node, Text | nodes.Formula)
    )
    return "".join(pieces).strip()


def _name(figure: nodes.Drawn) -> str:
    label = nodes.label_of(figure)
    return label.children[0].words.rstrip(".") if label else "the figure"


def _csv_link(table: nodes.Table, home: str) -> str:
    address, name = escape(f"{home}{table.file}.csv"), escape(table.title)
    return f'<a class="download" href="{address}" download aria-label="{name} as CSV">CSV</a>'
