"""Having a chart tell time in UTC, so that a day or a month is the same wherever it is read.

Vega uses the reader's zone. A month's total that was worked out here would then fall, for readers
further west, in the month before.
"""

import json

from onrecord.runtime.converters.vega import expressions
from onrecord.runtime.converters.vega.engine import Spec

PARTS = "year quarter month week date day dayofyear hours minutes seconds milliseconds".split()
IN_UTC = {part: f"utc{part}" for part in PARTS}
IN_UTC |= {f"time{verb}": f"utc{verb}" for verb in ("Format", "Parse", "Offset", "Sequence")}
HAS_ZONE = r"regexp('Z$|:\\d\\d(\\.\\d+)? ?[+-]\\d\\d:?\\d\\d$|GMT|UTC|^\\d{4}(-\\d\\d){0,2}$')"
# A time with no zone keeps the hour that it was written with.
AS_WRITTEN = (
    "(isString({0}) && {0} && !test({1}, {0})"
    " ? time({0}) - timezoneoffset({0}) * 60000 : toDate({0}))"
)


def use_utc(spec: Spec) -> None:
    """Change each of a chart's scales, formats and expressions that would use the local zone."""
    for dataset in spec.get("data", ()):
        _parse_by_formula(dataset)
    for piece in expressions.objects(spec):
        for key in ("type", "formatType"):
            if piece.get(key) == "time":
                piece[key] = "utc"
        if piece.get("type") == "timeunit":
            piece["timezone"] = "utc"
        for key in expressions.EXPRESSION_KEYS:
            if isinstance(piece.get(key), str):
                piece[key] = _rewritten(expressions.TOKEN.findall(piece[key]))
        # The ends of a list of ticks or of a domain are expressions too.
        if "scale" in piece and isinstance(piece.get("values"), list):
            for tick in piece["values"]:
                if isinstance(tick, dict) and "signal" in tick:
                    tick["signal"] = _rewritten(expressions.TOKEN.findall(tick["signal"]))


def _parse_by_formula(dataset: Spec) -> None:
    kinds = dataset.get("format", {}).get("parse")
    for field, kind in list(kinds.items()) if isinstance(kinds, dict) else ():
        if kind == "date":
            del kinds[field]
            reading = f"toDate(datum[{json.dumps(field)}])"
            formula = {"type": "formula", "expr": reading, "as": field}
            dataset["transform"] = [formula, *dataset.get("transform", ())]
        elif str(kind).startswith("date:"):
            kinds[field] = kind.replace("date", "utc", 1)


def _rewritten(words: list[str]) -> str:
    written, at = [], 0
    while at < len(words):
        word, at = words[at], at + 1
        if words[at : at + 1] != ["("]:
            written.append(word)
        elif word in ("toDate", "datetime"):
            end, has_several = _closing(words, at)
            inner, at = _rewritten(words[at + 1 : end]), end + 1
            time = f"utc({inner})" if has_several else AS_WRITTEN.format(f"({inner})", HAS_ZONE)
            written.append(time if word == "toDate" else f"datetime({inner and time})")
        else:
            written.append(IN_UTC.get(word, word))
    return "".join(written)


def _closing(words: list[str], opening: int) -> tuple[int, bool]:
    """Where a call's brackets close, and whether it has more than one argument."""
    depth, has_several = 0, False
    for at in range(opening, len(words)):
        depth += (words[at] in ("(", "[", "{")) - (words[at] in (")", "]", "}"))
        has_several |= depth == 1 and words[at] == ","
        if not depth:
            break
    return at, has_several
