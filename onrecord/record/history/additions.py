"""Wording what came: the results and the pictures that a version has, and the one before lacks."""

from collections import Counter
from collections.abc import Iterator, Mapping
from html import unescape

from onrecord.document import nodes
from onrecord.record.history import notices
from onrecord.record.model import Change, Record
from onrecord.record.verdict.model import Difference, Verdict
from onrecord.record.verdict.reading import Reading
from onrecord.record.verdict.sentences import Result, Sentence
from onrecord.support.faults import counted

PICTURE = "picture"


def of_results(verdict: Verdict, old: nodes.Document) -> list[Change]:
    """Word the results that came. One more mention of a value that was there is only wording."""
    changes = [
        found.change for grown in _exhibits(verdict.grown) for found in notices.of_exhibit(grown)
    ]
    if verdict.came:
        changes += _of_sentences(verdict, Reading(old))
    for new in _exhibits([Difference(None, None, None, result) for result in verdict.came]):
        changes += of_new_exhibit(new)
    return [change._replace(is_addition=True) for change in changes]


def _exhibits(differences: list[Difference]) -> Iterator[Difference]:
    """Those that are of tables, figures and output. A picture is told of by its file."""
    for found in filter(notices.is_of_exhibit, differences):
        if found.new and not isinstance(found.new.node, nodes.Picture):
            yield found


def _of_sentences(verdict: Verdict, old: Reading) -> Iterator[Change]:
    shown = {_identity(result) for sentence in old.sentences for result in sentence.results}
    read_before = Counter(sentence.reading for sentence in old.sentences)
    told = {found.after for found in verdict.differences}
    earlier = {new.sentence: was.sentence for was, new in verdict.partners.items()}
    read_before -= Counter(sentence.reading for sentence in earlier)
    sentences: dict[Sentence, str] = {}
    for result in verdict.came:
        if result.kind != "exhibit" and (result.loop or _identity(result) not in shown):
            sentences.setdefault(result.sentence, result.node.name)
    for sentence, name in sentences.items():
        before = notices.quote(earlier[sentence]) if sentence in earlier else None
        now = notices.quote(sentence)
        if read_before[sentence.reading]:  # its words were typed, and now are computed
            read_before[sentence.reading] -= 1
        elif now and sentence not in told and now != before:
            yield Change("sentence", sentence.where, before, now, name)


def _identity(result: Result) -> tuple[str, str, str]:
    return result.kind, result.node.name, result.text


def of_new_exhibit(found: Difference) -> list[Change]:
    """Word a table, a figure or some output that came."""
    assert found.new
    node = found.new.node
    if isinstance(node, nodes.Printed):
        return notices.of_printed(
            [(None, line.text()) for line in node.all(nodes.Value)], node.name
        )
    kind = "figure" if isinstance(node, nodes.Figure) else "table"
    where = f"{notices.title_of(node)}: added"
    return [Change(kind, where, name=node.name, anchor=notices.anchor_of(found))]


def pictures(old: Record, files: Mapping[str, str]) -> list[tuple[str, str, str]]:
    """The address of each embedded file that differs, with its old copy and its new, if any."""
    if old.is_early:  # so only one that is at a new address is known to differ
        page = unescape(old.page) if old.is_copy else " ".join(files)
        return [(address, "", name) for address, name in files.items() if address not in page]
    were, are = set(old.files.values()), set(files.values())
    found = []
    for address in dict.fromkeys([*files, *old.files]):
        was, now = old.files.get(address, ""), files.get(address, "")
        if not (was and now):  # a file may have been moved
            was, now = "" if was in are else was, "" if now in were else now
        if was != now:
            found.append((address, was, now))
    return found


def of_picture(address: str, was: str, now: str) -> Change:
    """Word one of the differences that `pictures` gives."""
    verb = "replaced" if was and now else "added" if now else "removed"
    anchor = f"picture-{(now or was).partition('.')[0]}{'' if now else '-gone'}"
    return Change(PICTURE, f"A picture: {verb}", name=address, anchor=anchor, is_addition=True)


def reason_for(changes: list[Change]) -> str:
    """Say in a line what came, for a version to which its author has given no reason."""
    kinds = Counter(
        "printed line" if change.where == "Printed" else change.kind
        for change in changes
        if change.kind not in (PICTURE, "words")
    )
    places = [f"a {kind}" if count == 1 else counted(count, kind) for kind, count in kinds.items()]
    said = [f"New results, in {' and '.join(places)}."] * bool(places)
    done = dict.fromkeys(change.where.split()[-1] for change in changes if change.kind == PICTURE)
    return " ".join(said + [f"A picture was {verb}." for verb in done])
