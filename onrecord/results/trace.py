"""What a script's process tells the generator. Paths are absolute."""

from typing import NamedTuple

PROCESS, NETWORK = "starts another process", "uses the network"
# Every series has these, but they are slow to load and to install, and many scripts use neither.
HEAVY = ("scipy", "statsmodels")


class Trace(NamedTuple):
    """A script's results, and all that it was seen to do."""

    results: str
    seen: dict[tuple[str, str], str]  # (aspect, path) -> its state when the script first looked
    read: list[str]
    ran: list[str]
    wrote: list[str]
    touched: list[str]  # those, and the ones that it appended to
    arguments: list[str]  # that it only named to another program, which may read or write them
    found: list[str]  # whose presence it saw
    made: list[str]  # folders
    written_into: list[str]
    links: list[str]  # whose targets it asked for
    programs: list[str]
    escapes: list[str]  # how it may have read unseen, each finishing "The script …"
    changed_during_run: list[str]
    modules: list[str]  # the top-level names that it loaded, or asked for among the HEAVY
    borrows: bool  # it imported through PYTHONPATH or a .pth file, which a reader will not have
    is_empty: bool = False  # it reported nothing, and has no named cell


class Failure(NamedTuple):
    """A script that raised an error."""

    place: str
    cause: str
    traceback: str = ""
    fix: str = ""
    trace: Trace | None = None  # as far as it got
