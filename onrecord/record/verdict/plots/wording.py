"""What to tell readers of a figure that has changed. Where in doubt, only that it was redrawn."""

from collections.abc import Sequence

from onrecord.record.verdict.plots import nearness, parts
from onrecord.results.plot import Layer, Part, Plot

REDRAWN, LAYER_REMOVED = "it was redrawn", "a layer was removed"
LONGEST_QUOTE = 60
# The kinds of part that go with the marks, and are not marks themselves.
SETTING = ("panel", "axis", "legend", "legend entry", "specification")


def of_parts(old: Plot, new: Plot) -> str:
    """Say how a figure differs, given that it does."""
    before, now = parts.by_place(old.parts), parts.by_place(new.parts)
    changed: list[parts.Pair] = []
    went: list[Part] = []
    came: list[Part] = []
    for place in before | now:
        olds, news = before.get(place, []), now.get(place, [])
        if len(olds) == len(news):
            changed += [pair for pair in zip(olds, news, strict=True) if not parts.is_same(*pair)]
            continue
        shorter, longer = sorted((olds, news), key=len)
        _, unmatched, extra = parts.pair_off(shorter, longer)
        if unmatched:
            return REDRAWN
        (came if longer is news else went).extend(extra)
    if went and came:
        return REDRAWN
    marks = [pair for pair in changed if pair[0].kind not in SETTING and not pair[0].words]
    if went or came:
        return REDRAWN if marks else _of_whole_parts(went or came, "removed" if went else "added")
    if not marks:
        return _of_words(changed)
    if all(was.points or part.points for was, part in marks):
        gains = [part.points - was.points for was, part in marks]
        return of_layers(old.layers, new.layers, gains)
    return REDRAWN


def of_layers(olds: Sequence[Layer], news: Sequence[Layer], gains: list[int]) -> str:
    """Say what became of a figure's points. `gains` has how many more each changed layer has."""
    olds, news = ([layer for layer in side if layer.kind == "marks"] for side in (olds, news))
    if list(map(_frame, olds)) != list(map(_frame, news)):
        return REDRAWN
    are_kept = all(map(nearness.is_within, olds, news, strict=False))
    are_old = all(map(nearness.is_within, news, olds, strict=False))
    if are_kept and min(gains) >= 0 and any(gains):
        return "points were added"
    if are_old and max(gains) <= 0 and any(gains):
        return "points were removed"
    is_cropped = any(layer.is_cropped for layer in (*olds, *news))
    has_same_categories = all(map(_has_same_categories, olds, news, strict=False))
    has_moved = not (any(gains) or is_cropped or are_kept or are_old) and has_same_categories
    return "points moved" if has_moved else REDRAWN


def _frame(layer: Layer) -> tuple[object, ...]:
    return layer.panel, layer.label, [axis.is_log for axis in layer.axes]


def _has_same_categories(old: Layer, new: Layer) -> bool:
    return [axis.categories for axis in old.axes] == [axis.categories for axis in new.axes]


def _of_whole_parts(whole: list[Part], verb: str) -> str:
    marks = [part for part in whole if part.kind not in SETTING and not part.words]
    if any(part.kind == "panel" for part in whole):
        return REDRAWN
    if marks and all(part.is_one_mark and part.points == 1 for part in marks):
        return f"points were {verb}"
    if marks:
        # A picture's words are not stored, so one of its parts that has no points may be words.
        is_layer = all(part.kind not in ("text", "title") for part in marks)
        return f"a layer was {verb}" if is_layer else REDRAWN
    words = [text for part in whole for text in part.words]
    return f"the words {_quote(words[0])} were {verb}" if words else REDRAWN


def _of_words(changed: list[parts.Pair]) -> str:
    for old, new in changed:
        if len(old.words) == len(new.words):
            for was, now in zip(old.words, new.words, strict=True):
                if _quote(was) != _quote(now):
                    return f"its words changed from {_quote(was)} to {_quote(now)}"
    return REDRAWN


def _quote(words: str) -> str:
    line = " ".join(words.split())
    return f'"{line}"' if len(line) <= LONGEST_QUOTE else f'"{line[:LONGEST_QUOTE]}…"'
