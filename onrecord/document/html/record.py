"""A document as its record keeps it: whole, but without what readers do not see."""

import re
from html import escape

from onrecord.document import nodes
from onrecord.document.html.writer import Attributes, Writer, is_like_ours
from onrecord.support import tree
from onrecord.support.tree import Element, Text

OWN = "own-"  # before the name of an author's attribute that is like one of ours
WHOLE = "data-whole"  # of a library's table, which was kept with its marks, links and drawings
GROUPS = ("table", "thead", "tbody", "tfoot", "tr", "ul", "ol", "blockquote", "figure")
SENTENCE_END = re.compile(r"([.?!])(?= [A-Z“])")
FIGURE_FILE = re.compile(r'<(?:(figure)|img) [^<>]*? data-file="(\w+)"')


def write(document: nodes.Document) -> str:
    """Write a document as the HTML that its record keeps.

    Each sentence and each value has a line, so that a diff reads as the page does.
    """
    writer = _RecordWriter()
    html = "".join(
        writer.tag("div", {"data-part": name}, writer.inside(part))
        for name, part in document._asdict().items()
    )
    # An editor may trim the end of a line, so a space goes to the start of the next.
    kept, spaces = [], ""
    for line in filter(None, html.split("\n")):
        if words := line.rstrip(" "):
            kept.append(spaces + words)
            spaces = ""
        spaces += line[len(words) :]
    return "\n".join(kept) + spaces


def drawn_files(stored: str) -> list[tuple[str, str]]:
    """Whether each drawing in a record is a figure, and its `file`, without reading the rest."""
    return FIGURE_FILE.findall(stored)


class _RecordWriter(Writer):
    """Writes a record's HTML. Its line breaks mean nothing, so one that matters is an entity."""

    def tag(self, name: str, attributes: Attributes, inner: str) -> str:
        html = tree.start_tag(name, attributes).replace("\n", "&#10;")
        if name not in tree.VOID:
            html += f"{inner}\n</tr>" if name == "tr" else f"{inner}</{name}>"
        stands_alone = "data-key" in attributes or (
            name in tree.BLOCKS and name not in ("td", "th")
        )
        return f"\n{html}\n" if stands_alone else html

    def attributes(self, node: Element, ours: Attributes) -> Attributes:
        own = {
            OWN + name if is_like_ours(name) or name.startswith(OWN) else name: value
            for name, value in node.attributes.items()
        }
        written = own | ours if isinstance(node, nodes.Cell) else ours | own
        if isinstance(node, nodes.Value):
            written.pop("value", None)  # readers are not shown it
        if isinstance(node, nodes.Picture) and node.file:
            written["data-file"] = node.file
        if isinstance(node, nodes.Captioned) and node.kind == "styled" and not node.is_flattened:
            written[WHOLE] = ""
        for name in ("format", "loop", "source"):  # which only the verdict needs
            if text := getattr(node, name, ""):
                written[f"data-{name}"] = text
        if isinstance(node, nodes.Construct):
            if node.in_attributes:
                shown = (self.write([value]).replace("\n", "") for value in node.in_attributes)
                written["data-shows"] = " ".join(shown)
            if node.was:
                written["data-was"] = " ".join(node.was).strip()
        return written

    def element(
        self, node: Element, ours: Attributes, inner: str | None = None, tag: str = ""
    ) -> str:
        if isinstance(node, nodes.Value | nodes.Estimate) and _is_in_computed_cell(node):
            return self.inside(node)  # a cell is known by its row and its column
        return super().element(node, ours, inner, tag)

    def text(self, node: Text) -> str:
        words = escape(node.words, quote=False)
        if "\n" in words and node.inside("pre"):
            return self.verbatim(words)
        if ("  " in words or "\t" in words) and node.inside("pre"):
            return words
        words = re.sub("[ \n\t\r]{2,}|[\n\t\r]", " ", words)
        if words == " " and node.parent.tag in GROUPS:
            return ""
        return SENTENCE_END.sub("\\1\n", words)

    def verbatim(self, html: str) -> str:
        return html.replace("\n", "&#10;\n")

    def plain(self, node: Element) -> str:
        if node.tag == "style":
            return self.element(node, {}).replace("\n", " ")
        return "" if node.tag == "script" else self.element(node, {})

    def about(self, figure: nodes.Figure) -> Attributes:
        return {"data-alt": figure.alt, "data-file": figure.file}


def _is_in_computed_cell(node: Element) -> bool:
    cells = (above for above in node.ancestors() if isinstance(above, nodes.Cell))
    return any(cell.unrounded for cell in cells)
