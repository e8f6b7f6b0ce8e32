"""Jinja's output as lines, each of which knows its place in the source."""

import re

from onrecord.compose.stash import BRACE, MARK, MARKS, Line, Place, Stash

# A mark stands for a line's number, for a Region that starts, or for the end of the latest.
LEAVE = object()
# A mark among these would hide a list or a heading from Markdown.
BLOCK_SIGNS = re.compile(r"(?:[ \t>]|(?:[-*+]|\d+[.)]|#+|\[[ xX]\]|\[\^[^]]*\]:)(?=\s))*")


def to_lines(text: str, place: Place, stash: Stash) -> list[Line]:
    """Split Jinja's output into lines, each with the place in the source at which it starts.

    A line keeps a mark only where its words go on from another place.
    """
    lines = []
    for marked in text.replace(f"{BRACE}#", "{#").split("\n"):
        pieces = MARKS.split(marked)
        plain = "".join(pieces[::2])
        signs = BLOCK_SIGNS.match(plain).end()  # type: ignore[union-attr]
        start = written = place
        line = pieces[0]
        for number, piece in zip(pieces[1::2], pieces[2::2], strict=True):
            place = _moved(place, stash.thing(number))
            if len(line) <= signs:
                start = written = place
            elif place != written and piece.strip() and re.search(r"\w", plain):
                # A quotation mark opens only after a space.
                gap = " " if line.endswith(" ") and piece[0] in "\"'" else ""
                line += stash.token(written := place, MARK) + gap
            line += piece
        lines.append(Line(line, start))
    return lines


def _moved(place: Place, mark: object) -> Place:
    if isinstance(mark, int):
        return Place(mark, place.within)
    return Place(place.line, place.within[:-1] if mark is LEAVE else (*place.within, mark))
