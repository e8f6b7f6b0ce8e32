"""Finding what an author means to withhold: what has left the page."""

import re
from itertools import groupby

from onrecord.document import grid, nodes
from onrecord.document.html import reader
from onrecord.record.history import additions
from onrecord.record.history.page_review import PageReview
from onrecord.record.history.withholding import secret
from onrecord.record.history.withholding.secret import Secret, Shown
from onrecord.record.model import Record
from onrecord.record.verdict.reading import Reading
from onrecord.record.verdict.sentences import Result, Sentence, Words
from onrecord.support import addresses
from onrecord.support.faults import Fault, SeriesError

WORD = re.compile(r"\w(?:[\w@.'’-]*\w)?")
SHORTEST = 4  # letters, of typed words that show no sign of being a name
SAY_WHICH = 'Or say just what is private, with --text "…" for each text.'


def find(review: PageReview, given: tuple[str, ...]) -> Secret:
    """The texts that the author has given, or else all that has left the page."""
    stored = review.stored
    departed = _Departed(review)
    if given:
        return Secret(given, public=departed.public)
    for old in [found.old for found in review.comparisons]:
        departed.add(old)
    earlier = [correction for correction in stored.corrections if correction.kept]
    departed.add_earlier_values([stored.before(correction) for correction in earlier])
    # It may have left with an earlier correction, whose numbers are no secret.
    while earlier and not departed.secret():
        departed.add(stored.before(earlier.pop()), has_only_words=True)
    if not (found := departed.secret()):
        cause = "nothing has left the page, so there is nothing to withhold"
        fix = f"Take it out of the note first. {SAY_WHICH}"
        raise SeriesError(Fault(f"content/{review.slug}.md", cause, fix))
    return found


class _Departed:
    """Gathers what some records show, and the present page does not."""

    def __init__(self, review: PageReview) -> None:
        self._review, self._read = review, review.present.text_of
        self.public = secret.all_words(review.present.document, self._read)
        self._words = {word.casefold() for word in WORD.findall(self.public)}
        self._shown = {
            pair
            for result in Reading(review.present.document).results
            for pair in _shown_by(result)
        }
        self._results: set[Shown] = set()
        self._texts: set[str] = set()  # results' words, addresses, and what looks like a name
        self._typed: set[str] = set()  # other typed words, which count only if there are no such
        self._sentences: set[str] = set()
        self._drawings: set[str] = set()

    def secret(self) -> Secret:
        """All that has been gathered."""
        texts = self._texts | {text for _, text in self._results}
        texts = {text for text in texts if secret.can_be_searched_for(text) and self._is_gone(text)}
        if not any(map(secret.has_letters, texts)):
            texts |= set(filter(self._is_gone, self._typed))
        names = Secret(texts)
        texts |= {text for text in self._sentences if self._is_gone(text) and not names.is_in(text)}
        numbers = {pair for pair in self._results if not secret.can_be_searched_for(pair[1])}
        return Secret(texts, numbers, self._drawings, self.public)

    def _is_gone(self, text: str) -> bool:
        return not re.search(secret.pattern_for(text), self.public)

    def add(self, old: Record, has_only_words: bool = False) -> None:
        """Gather from one record."""
        review, document = self._review, reader.read(old.page)
        verdict, page = review.against(old).verdict, Reading(document)
        went = [found.old for found in verdict.differences if found.old]
        if review.loose:  # so this is done again after a merge, and the other changes have reasons
            names = {fact.name for found in review.untold for fact in found.change.all_facts}
            went = [result for result in went if result.node.name in names]
        for result in went if review.current else page.results:
            self._add_result(result, has_only_words)
        present = {sentence.template for sentence in Reading(review.present.document).sentences}
        for sentence in page.sentences:
            if sentence.template not in present:
                self._add_typed(sentence)
        for code in document.all(nodes.Code):
            lines = (line.strip() for line in code.words.split("\n") if secret.has_letters(line))
            for line in filter(self._is_gone, lines):
                self._sentences |= {line} if len(line.split()) > 1 else set()
                self._texts.update(filter(self._is_name, WORD.findall(line)))
        linked = (
            address for part in document for node in part.find() for address in addresses.of(node)
        )
        self._texts |= {target for target, _ in linked if re.match(r"https?:|mailto:", target)}
        if not (has_only_words or review.loose):
            copies = additions.pictures(old, review.present.copies(verdict))
            self._drawings |= {was.partition(".")[0] for _, was, _ in copies if was}

    def add_earlier_values(self, versions: list[Record]) -> None:
        """A result that has left the page altogether takes its earlier values with it."""
        names = {name for name, _ in self._results} - {name for name, _ in self._shown}
        for version in versions if names else ():
            for result in Reading(reader.read(version.page)).results:
                if result.node.name in names:
                    self._add_result(result, has_only_words=False)

    def _add_result(self, result: Result, has_only_words: bool) -> None:
        node = result.node
        if isinstance(node, nodes.Drawn):
            self._drawings |= set() if has_only_words else {node.file}
            for words in filter(secret.has_letters, secret.drawn_words(node, self._read)):
                self._add_words(words)
            return
        is_prose = isinstance(node, nodes.Value) and not node.is_number and not has_only_words
        is_own = not (result.loop and (node.name, result.text) in self._shown)  # as "yes" is not
        if (
            is_prose
            and is_own
            and secret.has_letters(result.text)
            and not self._is_gone(result.text)
        ):
            cause = f"“{result.text}” has left one place, and the page still shows it in another"
            fix = f"Take it out there too. {SAY_WHICH}"
            raise SeriesError(Fault(f"content/{self._review.slug}.md", cause, fix))
        for name, text in _shown_by(result) - self._shown:
            if secret.has_letters(text):
                self._add_words(text)
            if secret.has_letters(text) or not has_only_words:
                self._results.add((name, text))

    def _add_words(self, text: str) -> None:
        """Add some computed words, whole and by any name or code among them."""
        self._texts |= {text, *(word for word in WORD.findall(text) if self._is_name(word))}

    def _is_name(self, word: str) -> bool:
        is_marked = word != word.lower() or not word.replace("-", "").replace("’", "").isalpha()
        return is_marked and len(word) > 2 and word.casefold() not in self._words

    def _add_typed(self, sentence: Sentence) -> None:
        if len(sentence.reading.split()) > 1 and secret.has_letters(sentence.reading):
            self._sentences.add(sentence.reading)
        for position, piece in enumerate(sentence.pieces):
            if not isinstance(piece, Words) or piece.kind == "label":
                continue
            found = WORD.findall(piece.text)
            names = list(filter(self._is_name, found))
            # Any word has a capital at the start of a sentence.
            if position == 0 and names[:1] == found[:1] and names[1:2] != (found[1:2] or [""]):
                self._typed |= {word for word in names[:1] if len(word) >= SHORTEST}
                names = names[1:]
            self._texts.update(names)
            for is_gone, run in groupby(found, lambda word: word.casefold() not in self._words):
                if is_gone and len(words := " ".join(run)) >= SHORTEST:
                    self._typed.add(words)


def _shown_by(result: Result) -> set[Shown]:
    """What a value, a table's cells or some printed lines show, each with the result's name."""
    node = result.node
    if isinstance(node, nodes.Value):
        texts = [result.text]
    elif isinstance(node, nodes.Printed):
        texts = [line.text() for line in node.all(nodes.Value)]
    else:
        tables = node.all(nodes.Table) if result.kind == "exhibit" else []
        lines = (line for table in tables for part in grid.of(table) for line in part)
        texts = [place.text for line in lines for place in line.places]
    return {(node.name, text) for text in texts if any(map(str.isalnum, text))}
