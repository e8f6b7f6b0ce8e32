"""Parting a document into paragraphs of typed words and results. Nothing on it is skipped."""

from onrecord.document import grid, nodes
from onrecord.record.verdict import printed, tables
from onrecord.record.verdict.sentences import Piece, Result, Sentence, Words
from onrecord.support import tree
from onrecord.support.tree import Element, Node, Text

Regions = tuple[nodes.Claim | nodes.Branch, ...]
NOT_TEXT = (nodes.Label, nodes.FootnoteCall, nodes.Code, nodes.Notices)


class Reading:
    """A page's paragraphs. Footnotes and descriptions come last, wherever they stand.

    Without `has_loops`, results are read as if no loop had printed them.
    """

    def __init__(self, document: nodes.Document, has_loops: bool = True) -> None:
        self.paragraphs: list[Sentence] = []
        self.results: list[Result] = []  # but for claims, which belong to sentences
        self._has_loops = has_loops
        self._run: list[Piece] = []
        self._headings: dict[int, Sentence] = {}  # by level
        self._cell: tuple[tuple[object, ...], str] = (), ""  # of a typed table: its place and name
        self._aside: list[tuple[list[Node], dict[int, Sentence], str]] = []
        for name, part in document.parts.items():
            self._part = "" if name == "body" else name.capitalize()
            self._read_apart(part.children, ())
        for children, headings, part_name in self._aside:  # to which more may be added
            self._headings, self._part = headings, part_name
            self._read_apart(children, ())

    @property
    def sentences(self) -> list[Sentence]:
        """All of them, in order."""
        return [sentence for paragraph in self.paragraphs for sentence in paragraph.sentences]

    def _read(self, node: Node, regions: Regions, kind: str) -> None:
        if isinstance(node, Text):
            return self._type(Words(node.words, kind, regions))
        assert isinstance(node, Element)
        if isinstance(node, nodes.Construct) and not isinstance(node, nodes.Formula):
            self._set_aside(_described(node))
        match node:
            case nodes.Value():
                self._add("value", node, nodes.shown(node))
                if isinstance(node, nodes.Rank):
                    self._type(Words(". ", "label", regions))
            case nodes.Claim() | nodes.Branch():
                if isinstance(node, nodes.Branch) and not node.is_continued:
                    self._add("branch", node, node.text())
                self._read_all(node.children, (*regions, node), kind)
            case nodes.Formula():
                self._read_formula(node, regions)
            case nodes.Citation() | nodes.Reference():
                self._type(Words(node.text(), "label", regions))
            case nodes.Footnote():
                self._set_aside(node.children)
            case nodes.Picture():
                if node.file:
                    self._add("exhibit", node, node.file)
            case nodes.Printed() | nodes.Figure() | nodes.Captioned() if node.name:
                self._read_exhibit(node, regions)
            case nodes.Table():
                self._read_typed_table(node, regions)
            case _ if not (isinstance(node, NOT_TEXT) or node.tag in ("script", "style")):
                self._read_markup(node, regions, "code" if node.tag in ("pre", "code") else kind)

    def _read_all(self, children: list[Node], regions: Regions, kind: str = "prose") -> None:
        for child in children:
            self._read(child, regions, kind)

    def _read_apart(self, children: list[Node], regions: Regions, kind: str = "prose") -> None:
        self._end_paragraph()
        self._read_all(children, regions, kind)
        self._end_paragraph()

    def _read_markup(self, element: Element, regions: Regions, kind: str) -> None:
        if element.tag in tree.HEADINGS:
            self._end_paragraph()
            level, count = int(element.tag[1]), len(self.paragraphs)
            self._headings = {rank: above for rank, above in self._headings.items() if rank < level}
            self._read_apart(element.children, regions, kind)
            if len(self.paragraphs) > count:
                self._headings = self._headings | {level: self.paragraphs[-1]}
        elif element.tag in tree.BLOCKS:
            self._read_apart(element.children, regions, kind)
        elif element.tag == "br":
            self._type(Words(" ", kind, regions))
        else:
            self._read_all(element.children, regions, kind)

    def _read_formula(self, formula: nodes.Formula, regions: Regions) -> None:
        """Its values are holes in its TeX, and so in the sentence around it."""
        first, *later = " ".join(formula.tex.split()).split(nodes.HOLE)
        self._type(Words(f"${first}", "maths", regions))
        for position, tex in enumerate(later):
            self._read_all(list(formula.in_attributes[position : position + 1]), regions, "maths")
            self._type(Words(tex, "maths", regions))
        self._type(Words("$", "maths", regions))

    def _read_exhibit(self, exhibit: nodes.Result, regions: Regions) -> None:
        """It is a hole at the start of its caption. The note's own headings are text too."""
        self._end_paragraph()
        self._add("exhibit", exhibit, _content(exhibit))
        for caption in exhibit.children[:1]:
            if isinstance(caption, Element) and caption.tag == "figcaption":
                self._read_all(caption.children, regions)
        self._end_paragraph()
        for head in exhibit.find("thead"):
            for cell in (cell for cell in head.all(nodes.Cell) if cell.all(nodes.Value)):
                self._read_apart(cell.children, regions)

    def _read_typed_table(self, table: nodes.Table, regions: Regions) -> None:
        """Each cell is a paragraph, under its row's first cell and its column's headings."""
        for caption in table.find("caption"):
            self._read_apart(caption.children, regions)
        cells, around, done = grid.of(table), self._cell, set[nodes.Cell | None]([None])
        headings = cells.headings
        for count, line in enumerate((*cells.head, *cells.body)):
            columns = headings if count >= len(cells.head) else []
            label = line.places[0].cell if line.places else None
            row = label.text(lambda node: isinstance(node, nodes.Result)) if label else ""
            for number, place in enumerate(line.places):
                if place.cell and place.cell not in done:
                    done.add(place.cell)
                    column = columns[number] if columns else ()
                    names = (line.places[0].text if number and columns else "", *column)
                    self._cell = (row, column), ", ".join(filter(None, names))
                    self._set_aside(_described(place.cell))
                    self._read_apart(place.cell.children, regions)
        for part in table.all(nodes.Row):
            self._set_aside(_described(part))
        self._cell = around

    def _set_aside(self, children: list[Node]) -> None:
        if children:
            self._aside.append((children, self._headings, self._part))

    def _add(self, kind: str, node: nodes.Result, text: str) -> None:
        self._run.append(Result(kind, node, text, node.loop if self._has_loops else ""))

    def _type(self, words: Words) -> None:
        last = self._run[-1] if self._run else None
        if isinstance(last, Words) and last[1:] == words[1:]:
            self._run[-1] = words._replace(text=last.text + words.text)
        elif last or words.text.strip():
            self._run.append(words)

    def _end_paragraph(self) -> None:
        if not self._run:
            return
        # A record keeps no line breaks, nor runs of spaces.
        pieces = [_spaced(piece) if isinstance(piece, Words) else piece for piece in self._run]
        above = list(self._headings.values())
        place = (self._part, *(heading.template for heading in above), *self._cell[0])
        paragraph, self._run = Sentence(pieces, place, self._cell[1] or self._part), []
        paragraph.section = above[-1].reading if above else ""
        for result in (piece for piece in pieces if isinstance(piece, Result)):
            result.paragraph = paragraph
            self.results.append(result)
        if paragraph.holes:
            paragraph.take_signs()
        self.paragraphs.append(paragraph)


def _spaced(words: Words) -> Words:
    text = words.text.replace("\n", " ").replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return words if text == words.text else words._replace(text=text)


def _described(node: nodes.Construct) -> list[Node]:
    """What a node says in its attributes: its description, with its values in their places."""
    rest = node.alt if isinstance(node, nodes.Figure) else node.attributes.get("alt", "")
    found: list[Node] = []
    for value in node.in_attributes:
        before, is_there, after = rest.partition(value.text()) if value.text() else ("", "", "")
        found += [Text(before if is_there else " "), value]
        rest = after if is_there else rest
    return [*found, Text(rest)] if found or rest else []


def _content(exhibit: nodes.Result) -> str:
    """Text that is the same for two exhibits only if they show the same."""
    if isinstance(exhibit, nodes.Figure):
        return exhibit.file
    if isinstance(exhibit, nodes.Printed):
        return "\n".join(printed.lines_of(exhibit))
    return tables.content(exhibit)
