"""What running a script yields."""

from typing import NamedTuple


class Outcome(NamedTuple):
    """A script's results, and all that they depend on. Paths are from the series' root."""

    results: str  # JSON, as onrecord.script.reporting describes it
    digest: str
    # (way of looking, path) -> what was seen. onrecord.run.probes has the ways.
    seen: dict[tuple[str, str], str]
    code: tuple[str, ...]  # the series' modules and styles that it used
    data: tuple[str, ...]  # the other files that it read
    wrote: tuple[str, ...]
    unseen: str  # why some reads may have gone unseen, if any may
    unsettled: str  # a file that changed under the running script, if any did
    packages: dict[str, str]
    setup: str  # a hash of the note's `env` values and `inputs`
    date: str


class Run(NamedTuple):
    """A note's analysis, ready to be shown."""

    results: str
    digest: str
    code: dict[str, str]  # path -> SHA-256
    read: tuple[str, ...]
    wrote: tuple[str, ...]
    listed: dict[str, str]  # each file under `data` that is present -> SHA-256
    unpublished: tuple[str, ...]
    unseen: str
    packages: dict[str, str]
    frozen: str  # the date of the frozen results, if that is what these are

    def __repr__(self) -> str:
        return f"Run{self[1:]!r}"
