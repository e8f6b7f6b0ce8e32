"""Footnotes, numbered as they are called, and set in the margin beside the words that call them."""

from collections import Counter

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.document.nodes import Endnotes, Footnote, FootnoteCall
from onrecord.support import tree
from onrecord.support.tree import Element


def place(parsed: ParsedNote) -> None:
    """Put each footnote beside its call, or else at the foot."""
    notes: dict[str, Footnote] = {}
    for note in parsed.body.all(Footnote):
        if notes.setdefault(note.name, note) is not note:
            parsed.fault(note, f"the footnote [^{note.name}] is written twice", "Rename one.")
        note.replace()
    numbers: dict[str, int] = {}
    times: Counter[str] = Counter()
    foot, calls = Endnotes(), parsed.spans("footnote")
    for call in calls:  # to which those inside a footnote are added
        if (name := call.words[2:-1]) not in notes:
            parsed.fault(call, f"the footnote [^{name}] has no text", f"Add a line: [^{name}]: …")
            continue
        number, times[name] = numbers.setdefault(name, len(numbers) + 1), times[name] + 1
        note, again = notes[name], times[name] if times[name] > 1 else ""
        mark = FootnoteCall(attributes={"id": f"fnref{again}-{name}", "href": f"#fn-{name}"})
        call.replace(mark.holding(str(number)))
        if not again:
            calls += parsed.spans("footnote", within=note)
            note.number, note.attributes["id"] = number, f"fn-{name}"
            if _fits_the_margin(note, mark, parsed):
                note.tag = "small"
                mark.replace(mark, note)
            else:
                note.tag = "li"
                foot.append(note)
    for name in notes.keys() - numbers:
        parsed.fault(
            notes[name], f"the footnote [^{name}] is never called", "Call it, or delete it."
        )
    if foot.children:
        parsed.body.append(foot)


def _fits_the_margin(note: Element, mark: Element, parsed: ParsedNote) -> bool:
    blocks = {block.tag for block in note.find(*tree.BLOCKS)}
    above = {element.tag for element in mark.ancestors()}
    crowded = above & {*tree.HEADINGS, "table", "figure", "small", "a", "summary"}
    return blocks <= {"p"} and parsed.body in mark.ancestors() and not crowded
