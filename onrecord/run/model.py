"""What running a script yields. Paths are from the series' root."""

from collections.abc import Mapping
from typing import NamedTuple

from onrecord.support.files import digest


class Needs(NamedTuple):
    """What a script needs besides its code and the data that it reads."""

    found: tuple[str, ...] = ()  # paths whose presence it saw, or that it may have read unseen
    folders: tuple[str, ...] = ()  # that must exist, even if empty
    obstacles: tuple[str, ...] = ()  # what no zip can hold, each finishing "The script …"


class Outcome(NamedTuple):
    """A script's results, and all that they depend on."""

    results: str = "{}"  # as onrecord.results.model encodes them
    digest: str = ""
    # (aspect, path) -> what was seen. onrecord.support.probes has the aspects.
    seen: Mapping[tuple[str, str], str] = {}
    code: tuple[str, ...] = ()  # the series' modules and styles that it used
    data: tuple[str, ...] = ()  # the other files that it read
    wrote: tuple[str, ...] = ()
    needs: Needs = Needs()
    unseen: str = ""  # why some reads may have gone unseen, if any may
    changed_during_run: str = ""  # such a file, if there is one
    packages: Mapping[str, str] = {}  # the scientific stack, and what its own code imports
    pins: Mapping[str, str] = {}  # those, and what they loaded for it
    setup: str = ""  # a hash of the note's `env` values and `inputs`
    date: str = ""
    root: str = ""  # where the series was, if the script spells that out
    outputs: tuple[str, ...] | None = ()  # the cells whose output was kept, or None for all

    def lacks(self, outputs: tuple[str, ...] | None) -> bool:
        """Whether it lacks the output of any of these cells."""
        if self.outputs is None:
            return outputs == ("*",)
        return outputs is None or not {*outputs} <= {*self.outputs}


class Run(NamedTuple):
    """A note's analysis, ready to be shown."""

    results: str
    digest: str
    code: dict[str, str]  # path -> SHA-256
    read: dict[str, str]  # its other files -> SHA-256
    wrote: tuple[str, ...]
    listed: dict[str, str]  # each file under `data` that is present -> SHA-256
    unpublished: tuple[str, ...]
    folders: tuple[str, ...]
    obstacles: tuple[str, ...]  # other reasons why its zip may not reproduce it
    unseen: str
    packages: dict[str, str]
    pins: dict[str, str]
    frozen: str  # the date of the frozen results, if that is what these are

    @property
    def key(self) -> str:
        """A hash that changes with anything in the run."""
        return digest(self._replace(results=""))  # for which its digest stands
