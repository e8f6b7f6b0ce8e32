"""What a legend says, and which marks each of its entries names."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from matplotlib import offsetbox, text

from onrecord.results.plot import Part
from onrecord.runtime.converters.fingerprint import Fingerprint, short_hash
from onrecord.runtime.converters.matplotlib_figures.parts import shapes

KNOWN_BY = ("marker", "dash", "hatch")  # as well as by colour


class Labelled(NamedTuple):
    """A part, with the label that its script gave it or that a legend puts beside it."""

    part: Part
    label: str = ""


def parts_of(legend: Any, panel: str) -> Iterator[Labelled]:
    """A part for all of a legend's words, and one for each sample that it draws."""
    labels = (label for label in legend.findobj(text.Text) if label.get_visible())
    words = tuple(filter(None, (str(label.get_text()) for label in labels)))
    made = Fingerprint()
    made.facts(words)
    yield Labelled(made.part(panel, "legend", words=words))
    for row in legend.findobj(offsetbox.HPacker):
        boxes = {type(box): box for box in row.get_children()}
        if boxes.keys() == {offsetbox.DrawingArea, offsetbox.TextArea}:
            label = str(boxes[offsetbox.TextArea].get_text())
            for sample in boxes[offsetbox.DrawingArea].get_children():
                if sample.get_visible():
                    # A sample's outline follows the size of the type, so only its looks are kept.
                    looks = shapes.read(sample, None, Fingerprint()).looks
                    entry = Fingerprint().part(panel, "legend entry", looks, is_one_mark=True)
                    yield Labelled(entry, label)


def with_names(found: list[Labelled]) -> tuple[Part, ...]:
    """Note on each part which entries of a legend look like it."""
    by_colour, names = defaultdict(list), defaultdict(set)
    by_label = defaultdict(list)
    for number, (part, label) in enumerate(found):
        if part.kind not in ("legend entry", "text", "title", "axis", "panel"):
            by_colour[dict(part.looks).get("colour")].append(number)
            by_label[dict(part.looks).get("colour"), label].append(number)
    for number, (entry, label) in enumerate(found):
        if entry.kind == "legend entry" and (colour := dict(entry.looks).get("colour")):
            # What only happens to share a colour with the marks that have the label is not named.
            for others in (by_label[colour, label], by_colour[colour]):
                if alike := [other for other in others if _look_alike(entry, found[other].part)]:
                    for named in (number, *alike):
                        names[named].add(label)
                    break
    return tuple(_named(part, names[number]) for number, (part, _) in enumerate(found))


def _look_alike(entry: Part, part: Part) -> bool:
    ours, theirs = dict(entry.looks), dict(part.looks)
    return all(ours[name] == theirs[name] for name in KNOWN_BY if name in ours and name in theirs)


def _named(part: Part, names: set[str]) -> Part:
    if names:
        return part._replace(named=short_hash(ascii(sorted(names))))
    if part.kind == "legend entry":  # it is a key to looks that vary, so its own are not style
        keys = [look for look in part.looks if look[0] in ("colour", "size", *KNOWN_BY)]
        return part._replace(digest=short_hash(ascii(keys)))
    return part
