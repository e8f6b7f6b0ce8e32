"""Taking a secret out of one page's history: the sentences, rows and drawings that hold it."""

from collections.abc import Iterator
from html import unescape

from onrecord.compose.model import quoted_notes
from onrecord.document import grid, nodes
from onrecord.document.html import reader
from onrecord.document.html import record as record_html
from onrecord.record.history import notices
from onrecord.record.history.withholding import secret as secrets
from onrecord.record.history.withholding.secret import Secret
from onrecord.record.model import Change, Correction, Record
from onrecord.record.storage.stored_record import StoredRecord
from onrecord.record.verdict.sentences import SENTENCE_END
from onrecord.support import addresses, tree
from onrecord.support.tree import Element, Node, Text

WITHHELD, IN_WORDS = "Withheld.", "[withheld]"


class Redaction:
    """Redacts one page's records. `source` is the slug of the note whose secret it is."""

    def __init__(self, stored: StoredRecord, secret: Secret, source: str) -> None:
        self._stored, self._secret, self._source = stored, secret, source
        self._short = {text for _, text in secret.numbers}
        self._files: dict[str, str] = {}  # of the record that is being redacted
        self.removed: list[str] = []  # what has been taken out, for its author to see

    def words(self, text: str) -> str:
        """A title, a reason or a plan, without the secret."""
        return self._secret.in_any_case.sub(IN_WORDS, text)

    def correction(self, correction: Correction) -> Correction:
        """A correction without the lines that hold the secret."""
        lines = tuple(line for line in correction.changes if not self._is_in_line(line))
        title, reason = self.words(correction.title), self.words(correction.reason)
        self.removed += ["a line of its notice"] * (lines != correction.changes)
        self.removed += ["words of its reason"] * (reason != correction.reason)
        return correction._replace(title=title, reason=reason, changes=lines)

    def record(self, record: Record) -> Record:
        """A version without the secret. One that does not hold it is given back as it is."""
        document, count = reader.read(record.page), len(self.removed)
        self._files = dict(record.files)
        for part in document:
            self._redact(part)
            self._redact_marks(part)
        if len(self.removed) > count:
            shown = {
                target
                for part in document
                for node in part.find()
                for target, _ in addresses.of(node)
            }
            files = {address: name for address, name in record.files.items() if address in shown}
            record = record._replace(page=record_html.write(document), files=files)
        return record._replace(
            title=self.words(record.title),
            plan=self.words(record.plan),
            silent=tuple(name for name in record.silent if not self._secret.is_in(name)),
            data={path: sha for path, sha in record.data.items() if not self._secret.is_in(path)},
        )

    def is_in_mark(self, was: nodes.Was) -> bool:
        """Whether the mark of a correction gives the secret as what a result was."""
        return self._secret.is_in(was.text) or was.text in self._short

    def _is_in_line(self, line: Change) -> bool:
        facts = line.all_facts
        texts = (
            line.where,
            line.old,
            line.new,
            line.anchor,
            *(text for fact in facts for text in fact),
        )
        return any(map(self._secret.is_in, texts)) or any(
            self._is_number(fact.name, text, fact.name) for fact in facts for text in fact[1:]
        )

    def _is_number(self, name: str, text: str | None, sources: str) -> bool:
        """Whether it is one of the short numbers: under its own name, or where it is quoted."""
        if self._stored.slug == self._source:
            return (name, text) in self._secret.numbers
        return text in self._short and self._source in sources

    def _redact(self, element: Element) -> None:
        """Redact all that is in an element, and what it says itself."""
        if isinstance(element, nodes.Table):
            self._redact_table(element)
        children: list[Node] = []
        for run in _runs(element):
            first = run[0]
            if (
                isinstance(first, Element)
                and tree.is_block(first)
                and not self._must_go_whole(first)
            ):
                self._redact(first)
            elif self._must_go_whole(first) or self._is_in_run(run):
                self.removed.append(_described(run))
                is_block = tree.is_block(first)
                run = [
                    Element("p" if is_block else "span", {"class": "withheld"}, WITHHELD),
                    *_gap(run),
                ]
            children += run
        element.children = element.adopt(children)
        self._redact_beside(element)

    def _must_go_whole(self, node: Node) -> bool:
        if isinstance(node, nodes.Figure):
            return self._is_in_drawing(node)
        return isinstance(node, nodes.Code) and self._secret.is_in(f"{node.title} {node.words}")

    def _is_in_drawing(self, element: Element) -> bool:
        copies = [self._files.get(target, "") for target, _ in addresses.of(element)]
        stems, words = [name.partition(".")[0] for name in copies], []
        if isinstance(element, nodes.Drawn):
            stems.append(element.file)
            words += secrets.drawn_words(element, self._stored.file)
        for name in (name for name in copies if name.endswith(".svg")):
            words += secrets.svg_words(self._stored.data(name).decode(errors="replace"))
        return bool(self._secret.drawings & set(stems)) or any(map(self._secret.is_in, words))

    def _is_in_run(self, run: list[Node]) -> bool:
        """Whether a sentence holds the secret: in its words, its links, its maths or a picture."""
        nodes_in = [
            inner
            for node in run
            for inner in (node, *(node.walk() if isinstance(node, Element) else ()))
        ]
        elements = [node for node in nodes_in if isinstance(node, Element)]
        elements += [value for node in elements for value in getattr(node, "in_attributes", ())]
        texts = ["".join(node.words for node in nodes_in)]
        texts += [text for element in elements for text in secrets.said_beside(element)]
        texts += [unescape(node.html) for node in nodes_in if isinstance(node, Text) and node.html]
        return (
            any(map(self._secret.is_in, texts))
            or any(map(self._is_in_drawing, elements))
            or any(
                self._is_number(value.name, value.text(), " ".join(quoted_notes(value.sources)))
                for value in elements
                if isinstance(value, nodes.Value)
            )
        )

    def _redact_table(self, table: nodes.Table) -> None:
        """Blank each row that holds the secret, and each column whose heading does."""
        frames = (node for node in table.ancestors() if isinstance(node, nodes.Captioned))
        name, sources = next(((frame.name, frame.sources) for frame in frames), ("", ()))
        cells, long = grid.of(table), grid.long_rows(table)

        def holds(text: str) -> bool:
            return self._secret.is_in(text) or self._is_number(
                name, text, " ".join(quoted_notes(sources))
            )

        columns = {
            n for line in cells.head for n, place in enumerate(line.places) if holds(place.text)
        }
        self.removed += [f"the column {' '.join(cells.headings[n])}" for n in sorted(columns)]
        for row, line in enumerate((*cells.head, *cells.body), -len(cells.head)):
            if is_held := row >= 0 and any(holds(place.text) for place in line.places):
                self.removed.append(f"the row {', '.join(place.text for place in line.places)}")
            for column, place in enumerate(line.places):
                if not (is_held or column in columns):
                    continue
                if not place.cell and long and row >= 0:
                    long.columns[column].texts[row] = WITHHELD
                elif place.cell and (
                    holds(place.text) or not {"rowspan", "colspan"} & place.cell.attributes.keys()
                ):
                    place.cell.children, place.cell.was = place.cell.adopt([WITHHELD]), None

    def _redact_marks(self, part: Element) -> None:
        for marked in part.all(nodes.Construct):
            if (was := marked.was) and self.is_in_mark(was):
                marked.was = None
                self.removed.append(f"the mark “was {was.text}”")

    def _redact_beside(self, element: Element) -> None:
        """Redact a block's own attributes, such as the id that a heading takes from its words."""
        for name, text in element.attributes.items():
            if self._secret.is_in(text):
                element.attributes[name] = self._secret.in_any_case.sub("withheld", text)
                self.removed.append(f"the {name} “{text}”")
        for name in secrets.WORDED_FIELDS:
            if self._secret.is_in(text := getattr(element, name, "")):
                setattr(element, name, self.words(text))
                self.removed.append(f"“{text}”")
        if isinstance(element, nodes.Construct) and self._is_in_run(list(element.in_attributes)):
            self.removed.append(f"“{' '.join(value.text() for value in element.in_attributes)}”")
            element.in_attributes = ()


def _runs(element: Element) -> Iterator[list[Node]]:
    """Part an element's children into blocks and sentences, or in printed output, lines."""
    run: list[Node] = []
    for child in element.children:
        if isinstance(child, Element) and (
            tree.is_block(child) or isinstance(element, nodes.Printed)
        ):
            yield from filter(None, (run, [child]))
            run = []
        elif isinstance(child, Text) and child.html is None:
            start = 0
            for end in SENTENCE_END.finditer(child.words):
                yield [*run, Text(child.words[start : end.end()])]
                run, start = [], end.end()
            run += [Text(child.words[start:])] * bool(child.words[start:])
        else:
            run.append(child)
    yield from filter(None, [run])


def _gap(run: list[Node]) -> list[Node]:
    """The space that ended a sentence, which the next still needs."""
    return [Text(" ")] if isinstance(run[-1], Text) and run[-1].words.endswith(" ") else []


def _described(run: list[Node]) -> str:
    if isinstance(run[0], nodes.Figure):
        return notices.title_of(run[0])
    words = Element(tree.FRAGMENT, {}, *map(tree.copy, run)).text()
    return f"“{words}”" if words else "a picture"
