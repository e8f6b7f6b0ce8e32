"""What is wrong with a series, said so that its author can put it right."""

from collections.abc import Iterable
from typing import NamedTuple

MOST_LISTED = 15


class Fault(NamedTuple):
    """One error or warning. Its `place` is a file, perhaps with a line."""

    place: str
    cause: str
    fix: str = ""
    detail: str = ""
    warning: bool = False

    def __str__(self) -> str:
        lines = [f"{self.place}: {'warning' if self.warning else 'error'}: {self.cause}"]
        lines += [f"    {line}" for line in self.detail.splitlines()]
        lines += [f"  {line}" for line in self.fix.splitlines()]
        return "\n".join(lines)


class SeriesError(Exception):
    """The work cannot go on until these faults are fixed."""

    def __init__(self, *faults: Fault, verdict: str = "") -> None:
        super().__init__("\n\n".join(map(str, faults)))
        self.faults, self.verdict = faults, verdict


class UsageError(Exception):
    """A name, filter or function is used wrongly. Whoever catches this knows the place."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.cause, self.fix = cause, fix


def stop_on_errors(faults: list[Fault]) -> None:
    """Raise all these faults, unless all are warnings."""
    if any(not fault.warning for fault in faults):
        raise SeriesError(*faults)


def nearest(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the closest known name, or else lists some."""
    import difflib

    names = [str(candidate) for candidate in known]
    if close := difflib.get_close_matches(str(name), names, 1):
        return f"Did you mean '{close[0]}'?"
    if not names:
        return "There are none."
    ending = ", …" if len(names) > MOST_LISTED else "."
    return f"Use one of: {', '.join(names[:MOST_LISTED])}{ending}"


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 note" or "2 notes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
