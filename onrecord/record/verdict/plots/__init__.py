"""Whether a figure has changed, and how to say so."""

from typing import NamedTuple

from onrecord.record.verdict.plots import first_form, parts, wording
from onrecord.results import plot


class Difference(NamedTuple):
    """What became of a figure."""

    how: str = ""  # a phrase to follow "Figure 1: ", or nothing if the figure passes
    has_more: bool = False  # it passes, and something was added
    keeps_old: bool = False  # it passes, and the record should keep its old marks


def difference(old: str, new: str, may_restyle: bool = True) -> Difference:
    """Compare two figures, each given as the JSON of `onrecord.results.plot`.

    Without `may_restyle`, the script is as it was, so another colour or size is the data's doing.
    """
    if old.strip() == new.strip():
        return Difference(keeps_old=True)
    before, now = plot.decode(old), plot.decode(new)
    if before.parts and now.parts:
        if (added := parts.additions(before.parts, now.parts)) is None:
            return Difference(wording.of_parts(before, now))
        pairs, _, _ = parts.pair_off(before.parts, now.parts)
        is_restyled = any(was.looks != is_now.looks for was, is_now in pairs)
        if is_restyled and not may_restyle:
            return Difference("its marks are drawn in another way")
        # A chart's record from before it had sheets may list rows that it no longer publishes.
        is_outdated = is_restyled or (bool(now.sheets) and not before.sheets)
        return Difference(has_more=bool(added), keeps_old=not (added or is_outdated))
    how, has_more = first_form.compare(before, now)
    if how:
        return Difference(how)
    is_same = not has_more and before.words == now.words
    return Difference(has_more=has_more, keeps_old=is_same and not now.parts)
