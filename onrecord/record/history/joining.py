"""Making one correction of several that readers have not seen, since they make one version."""

from functools import reduce

from onrecord.record.model import ADDITION, Correction

GRAVEST_FIRST = ("retraction", "correction", "clarification", "update", "edit", ADDITION)


def joined(parts: list[Correction], follows: list[Correction]) -> Correction:
    """Give them the gravest kind and every reason. `follows` are the corrections that stay."""
    standing = {correction.id for correction in follows}
    # One that extended a correction which was published after all has only its additions to tell.
    said = {(one.kind, one.reason) for one in follows for part in parts if one.id in part.joins}
    reasoned = [
        part for part in parts if part.kind != ADDITION and (part.kind, part.reason) not in said
    ]
    ids = (name for part in parts for name in (*part.joins, part.id))
    return parts[-1]._replace(
        kind=min((part.kind for part in reasoned), key=GRAVEST_FIRST.index, default=ADDITION),
        reason=reduce(_with_reason, (part.reason for part in reasoned), ""),
        date=max(correction.date for correction in (*follows[-1:], *(reasoned or parts))),
        own=any(part.own for part in reasoned or parts),
        withheld=any(part.withheld for part in reasoned),
        joins=tuple(name for name in dict.fromkeys(ids) if name and name not in standing),
    )


def _with_reason(earlier: str, reason: str) -> str:
    is_given = f"\n\n{reason}\n\n" in f"\n\n{earlier}\n\n"
    return earlier if is_given else f"{earlier}\n\n{reason}".lstrip()
