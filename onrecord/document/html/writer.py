"""How each type of node is spelled. A page, a feed and a record each change a little of this."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from onrecord.document import nodes
from onrecord.document.html import tables
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

CLAIM = "claim "  # before the expression, in a claim's `data-key`
Attributes = dict[str, str]


def value_in_maths(value: nodes.Value | None, text: str) -> str:
    """The MathML for some text in a formula, with its name if it is computed."""
    tag = "mn" if value and value.is_number and not value.is_in_words else "mtext"
    return f"{tree.start_tag(tag, {'data-key': value.name} if value else {})}{escape(text)}</{tag}>"


def is_like_ours(attribute: str) -> bool:
    """Whether an attribute is of the sort by which our own nodes are known."""
    return attribute in ("class", "alttext") or attribute.startswith("data-")


class Writer:
    """Writes a tree as HTML. `_spellings` says which function writes each type of node."""

    def __init__(self) -> None:
        self._spellings: dict[type, Callable[[Any], str]] = {
            Text: self.text,
            Element: self.plain,
            nodes.AuthorHtml: self.plain,
            nodes.Picture: self.plain,
            nodes.Value: self.value,
            nodes.Rank: self.rank,
            nodes.Quotation: self.quotation,
            nodes.Estimate: lambda node: self.element(node, {"class": "estimate"}),
            nodes.Interval: lambda node: self.element(node, {"class": "interval"}),
            nodes.Claim: lambda node: self.result(node, {"data-key": CLAIM + node.name}),
            nodes.Branch: lambda node: self.result(node, {"data-if": node.name}),
            nodes.Printed: self.printed,
            nodes.Transcript: self.transcript,
            nodes.Turn: self.turn,
            nodes.Figure: self.figure,
            nodes.Captioned: self.captioned,
            nodes.Label: lambda node: self.element(node, {"class": "label"}, tag="b"),
            nodes.Table: self.table,
            nodes.Row: lambda node: self.element(node, _class("highlight", node.is_highlighted)),
            nodes.Cell: lambda node: self.element(node, _class("number", node.is_number)),
            nodes.LongRows: tables.long_rows,
            nodes.Formula: self.formula,
            nodes.Code: self.code,
            nodes.Citation: lambda node: self.element(node, {"class": "citation"}),
            nodes.Reference: lambda node: self.element(node, {"class": "reference"}),
            nodes.FootnoteCall: self.footnote_call,
            nodes.Footnote: self.footnote,
            nodes.Endnotes: self.endnotes,
            nodes.Callout: self.callout,
            nodes.Notices: self.notices,
        }

    def write(self, children: Iterable[Node]) -> str:
        """The HTML of some nodes."""
        return "".join([self._spellings[type(node)](node) for node in children])

    def inside(self, element: Element) -> str:
        """The HTML of an element's children."""
        is_raw = element.tag in ("script", "style")
        return element.inner_html() if is_raw else self.write(element.children)

    def tag(self, name: str, attributes: Attributes, inner: str) -> str:
        """An element around some finished HTML."""
        start = tree.start_tag(name, attributes)
        return start if name in tree.VOID else f"{start}{inner}</{name}>"

    def element(
        self, node: Element, ours: Attributes, inner: str | None = None, tag: str = ""
    ) -> str:
        """A node's own element. `ours` are the attributes that say what it is."""
        attributes = self.attributes(node, ours)
        return self.tag(tag or node.tag, attributes, self.inside(node) if inner is None else inner)

    def attributes(self, node: Element, ours: Attributes) -> Attributes:
        """Merge our attributes with a node's own, so that an author's are never taken for ours."""
        raise NotImplementedError

    def text(self, node: Text) -> str:
        """Write a run of words as HTML."""
        return tree.to_html(node)

    def plain(self, node: Element) -> str:
        """Write markup that has no meaning of ours."""
        return self.element(node, {})

    def result(self, node: nodes.Result, ours: Attributes, tag: str = "") -> str:
        """Write words that a script decides, with where they come from."""
        if node.sources:
            ours["data-from"] = " ".join(node.sources)
        if node.is_continued:
            ours["data-continued"] = ""
        return self.element(node, ours, tag=tag)

    def value(self, node: nodes.Value) -> str:
        """Write a computed value with its name. A number is a `data` element."""
        name = f"({node.name})" if node.name.startswith(CLAIM) else node.name
        exact = {} if node.exact is None else {"value": repr(node.exact)}
        return self.result(node, {"data-key": name, **exact}, "data" if node.is_number else "span")

    def rank(self, node: nodes.Rank) -> str:
        """Write a list item's computed number, as an empty element: the browser draws that."""
        number = nodes.shown(node)
        return self.result(
            node, {"data-key": node.name, "data-rank": number, "value": number}, "data"
        )

    def quotation(self, node: nodes.Quotation) -> str:
        """Write somebody else's figure, whose credit shows on hover."""
        ours = {"class": "quoted", "title": f"Quoted from {node.credit}", "data-key": node.name}
        return self.element(node, ours)

    def printed(self, node: nodes.Printed) -> str:
        """Write what a cell printed. It can be reached by keyboard, since it may scroll."""
        lines = self.tag("samp", {}, self.inside(node))
        return self.element(node, {"class": "output", "tabindex": "0"}, lines)

    def transcript(self, node: nodes.Transcript) -> str:
        """Write some turns, one below the other or side by side."""
        return self.element(node, {"class": "transcript" + " side" * node.is_side_by_side})

    def turn(self, node: nodes.Turn) -> str:
        """Write one turn of a transcript."""
        return self.element(node, {"class": "turn", "dir": "auto"})

    def figure(self, node: nodes.Figure) -> str:
        """Write a figure, with its drawing before its caption."""
        ours = {"class": "chart wide" if node.is_wide else "chart", "id": node.attributes["id"]}
        return self.element(node, ours | _origin(node) | self.about(node), self.drawing(node))

    def about(self, figure: nodes.Figure) -> Attributes:
        """More attributes for a figure."""
        return {}

    def drawing(self, figure: nodes.Figure) -> str:
        """All that is inside a figure."""
        return self.inside(figure)

    def captioned(self, node: nodes.Captioned) -> str:
        """Write a table or a picture with its caption. Its kind is its class."""
        kind = f"{node.kind} on-light" if node.has_colours else node.kind
        identifier = {"id": node.attributes["id"]} if "id" in node.attributes else {}
        return self.element(node, {"class": kind, **identifier, **_origin(node)})

    def table(self, node: nodes.Table) -> str:
        """Write a table in a box that scrolls, with the link to its download."""
        box = self.tag("div", tables.box(node), self.element(node, {})) + self.download(node)
        is_framed = isinstance(node.parent, nodes.Captioned) and node.parent.kind == "table"
        return box if is_framed else self.tag("div", {"class": "table"}, box)

    def download(self, table: nodes.Table) -> str:
        """The link to a table's CSV."""
        return ""

    def formula(self, node: nodes.Formula) -> str:
        """Write a formula as MathML.

        A displayed one has its number beside it, and an empty element for each label.
        """
        maths = "<wbr>".join(
            f'<span class="long">{mathml}</span>' if may_scroll else mathml
            for mathml, may_scroll in node.pieces
        ).replace("\n", "&#10;")
        if not node.is_displayed:
            return self.element(node, {}, maths) if node.in_attributes else maths
        inner = "".join(self.tag("span", {"id": label}, "") for label in node.labels)
        inner += self.tag("span", {"class": "maths", "tabindex": "0"}, maths)
        if node.number:
            inner += self.tag("span", {"class": "label"}, escape(f"({node.number})"))
        return self.element(node, {"class": "equation"}, inner)

    def code(self, node: nodes.Code) -> str:
        """Write a block of code. A cell of the script has a box of its own around it."""
        title = node.title and self.tag("p", {"class": "title"}, escape(node.title, quote=False))
        block = self.element(
            node, {"tabindex": "0"}, f"<code>{self.verbatim(node.coloured)}</code>"
        )
        box = self.tag("div", {"class": "code"}, title + block)
        if node.is_folded:
            return self.tag("details", {"class": "cell"}, self.tag("summary", {}, "Code") + box)
        return self.tag("div", {"class": "cell"}, box) if node.is_cell else box

    def verbatim(self, html: str) -> str:
        """Write finished HTML whose line breaks matter."""
        return html

    def footnote_call(self, node: nodes.FootnoteCall) -> str:
        """Write the raised link to a footnote. The way back leads to its `sup`."""
        link = {"class": "footnote-ref", "href": node.attributes["href"]}
        return self.tag(
            "sup", {"id": node.attributes["id"]}, self.tag("a", link, self.inside(node))
        )

    def footnote(self, node: nodes.Footnote) -> str:
        """Write a footnote, for the margin or for the foot of the page.

        In the margin it is inside a paragraph, and so cannot hold one.
        """
        if isinstance(node.parent, nodes.Endnotes):
            return self._endnote(node)
        inner = self.tag("b", {}, f" {node.number} ")
        inner += "".join(
            f"{self.element(paragraph, {}, tag='span')} " for paragraph in node.find("p")
        )
        return self.element(
            node, {"class": "aside", "id": node.attributes["id"], "role": "note"}, inner
        )

    def _endnote(self, node: nodes.Footnote) -> str:
        title = f"Jump back to footnote {node.number} in the text"
        link = {"class": "footnote-backref", "href": f"#fnref-{node.name}", "title": title}
        back = "\xa0" + self.tag("a", link, "↩\ufe0e")
        before, end, after = self.inside(node).rpartition("</p>")
        inner = before + back + end + after if end else after + back
        return self.element(
            node, {"id": node.attributes["id"], "value": str(node.number)}, inner, "li"
        )

    def endnotes(self, node: nodes.Endnotes) -> str:
        """Write the footnotes at the foot of the page, as a list below a rule."""
        listed = self.tag("hr", {}, "") + self.tag("ol", {}, self.inside(node))
        return self.element(node, {"class": "footnote"}, listed)

    def callout(self, node: nodes.Callout) -> str:
        """Write a callout, with its first paragraph set as its title."""
        title, *rest = node.children
        assert isinstance(title, Element)
        inner = self.element(title, {"class": "title"}) + self.write(rest)
        return self.element(node, {"class": f"callout {node.kind}", "role": "note"}, inner)

    def notices(self, node: nodes.Notices) -> str:
        """Write the place for the corrections: nothing here, since only a page has one."""
        return ""


def _class(name: str, applies: bool) -> Attributes:
    return {"class": name} if applies else {}


def _origin(node: nodes.Result) -> Attributes:
    return {"data-name": node.name, "data-from": " ".join(node.sources)} if node.name else {}
