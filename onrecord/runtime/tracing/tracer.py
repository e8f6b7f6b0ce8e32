"""What a script read, ran, wrote and looked for. hooks.py says when it does."""

import glob
import os
import sys
import threading
from collections.abc import Callable
from functools import wraps
from itertools import takewhile
from types import ModuleType
from typing import Concatenate, ParamSpec

from onrecord.results.trace import Trace
from onrecord.runtime.tracing import escapes
from onrecord.runtime.tracing.places import as_named, is_device
from onrecord.support.files import is_lfs_pointer, stamp
from onrecord.support.probes import ABSENT, expand, probe

P = ParamSpec("P")
# The modules listed after this one are those that the script loaded. Comparing two lists of all
# the names would touch each, and in a forked process that copies a thousand pages of memory.
START = "_onrecord_start"


def _unobserved[**P](
    method: Callable[Concatenate[Tracer, P], None],
) -> Callable[Concatenate[Tracer, P], None]:
    """Hide a method's own looking at files from the tracer."""

    @wraps(method)
    def guarded(tracer: Tracer, /, *arguments: P.args, **options: P.kwargs) -> None:
        if tracer.watching and not getattr(tracer.busy, "now", False):
            tracer.busy.now = True
            try:
                method(tracer, *arguments, **options)
            finally:
                tracer.busy.now = False

    return guarded


class Tracer:
    """Notes what one script does with files, and makes a Trace of that.

    It is made in the script's folder, just before the script starts.
    """

    def __init__(self, folder: str, installed: tuple[str, ...]) -> None:
        self.installed = installed
        self.scratch: tuple[str, ...] = ()  # its temporary folders
        self.asked_for: set[str] = set()  # packages
        self.watching, self.busy = True, threading.local()
        self._folders = {os.getcwd(): folder}  # which differ if the folder is a link
        sys.modules[START] = ModuleType(START)
        self._seen: dict[tuple[str, str], str] = {}
        self._stamps: dict[str, tuple[int, ...]] = {}  # of the files that it read
        self._handed_over: dict[str, str] = {}
        self._ran: set[str] = set()
        self._wrote: set[str] = set()
        self._found: set[str] = set()
        self._made: set[str] = set()
        self._arguments: set[str] = set()
        self._touched: set[str] = set()
        self._written_into: set[str] = set()
        self._links: set[str] = set()
        self._programs: set[str] = set()
        self._escapes: list[str] = []

    def place(self, path: object) -> str | None:
        """A path in full, or None if it is nothing to watch."""
        if not isinstance(path, str | bytes | os.PathLike):
            return None
        here = os.getcwd()
        full, links = as_named(os.path.join(self._folders.get(here, here), os.fsdecode(path)))
        if os.path.join(full, "").startswith(self.installed + self.scratch) or is_device(full):
            return None
        for link in links:
            self._seen.setdefault(("link", link), probe("link", link))
        return full

    def _see(self, aspect: str, path: object) -> str | None:
        """Write down what is there, and give its place if anything is."""
        if (place := self.place(path)) is None or place in self._wrote:
            return None
        if (aspect, place) not in self._seen:
            if aspect == "content" and os.path.isfile(place):
                self._stamps[place] = stamp(place)
            self._seen[aspect, place] = probe(aspect, place)
        return None if self._seen[aspect, place] == ABSENT else place

    def _find(self, aspect: str, path: object) -> None:
        if place := self._see(aspect, path):
            self._found.add(place)

    @_unobserved
    def watch(self, aspect: str, path: object) -> None:
        """Note a path whose change could change the results, though the script may not use it."""
        self._see(aspect, path)

    @_unobserved
    def opens(self, path: object) -> None:
        """Note that the script opens a file to read it."""
        self._see("content", path)

    @_unobserved
    def looks(self, aspect: str, path: object) -> None:
        """Note that the script asks whether a path is there, or for its size or times."""
        self._find(aspect, path)

    @_unobserved
    def follows(self, path: object) -> None:
        """Note that the script asks where a link leads."""
        if place := self._see("link", path):
            self._links.add(place)

    @_unobserved
    def lists(self, path: object, aspect: str) -> None:
        """Note that the script lists a folder, and so learns this aspect of each entry."""
        if (folder := self.place(path)) and os.path.isdir(folder):
            self._found.add(folder)
            for name in set(os.listdir(folder)) - {"__pycache__", ".DS_Store", "frozen.json"}:
                self._find(aspect, os.path.join(folder, name))

    @_unobserved
    def globs(self, pattern: str, recursive: bool, hidden: bool) -> None:
        """Note that the script expands a pattern."""
        for match in glob.glob(pattern, recursive=recursive, include_hidden=hidden):
            self._find("kind", match)

    @_unobserved
    def hands_over(self, path: object, library: str) -> None:
        """Note that compiled code is given a file, a folder or a glob, to read or to write."""
        if (place := self.place(path)) is None or place in self._wrote:
            return
        if not os.path.isfile(place):
            self._see("names", place)
        if not (files := expand(place)):  # then it is to be written, or is on another machine
            self._escapes.append(f"reads through {library}")
            self._written_into.add(os.path.dirname(place))
        for file in files:
            self._handed_over[self._see("content", file) or ""] = library

    @_unobserved
    def writes(self, path: object, whole: bool = True) -> None:
        """Note that the script writes a file. Unless `whole`, what was there still matters."""
        if (place := self.place(path)) and not os.path.isdir(place):  # as for a nameless file
            self._written_into.add(os.path.dirname(place))
            self._touched.add(place)
            if whole:
                self._wrote.add(place)

    @_unobserved
    def makes(self, path: object) -> None:
        """Note that the script makes a folder."""
        if place := self.place(path):
            if place.startswith("/dev/shm/") and not os.path.exists(place):  # as joblib's is
                self.scratch += (os.path.join(place, ""),)
            self._made.add(place)
            self._written_into.add(os.path.dirname(place))

    @_unobserved
    def runs(self, path: object) -> None:
        """Note that the script runs a file as code."""
        if place := self.place(path):
            self._ran.add(place)

    @_unobserved
    def runs_text(self, hashes: set[str]) -> None:
        """Note that the script runs a string, which may be the text of a file that it read."""
        self._ran |= {path for path in self._stamps if self._seen["content", path] in hashes}

    @_unobserved
    def starts(self, command: list[str]) -> None:
        """Note that the script starts a program, which is taken to read the files it is given."""
        program, *arguments = command or [""]
        is_python = os.path.basename(program).startswith("python")
        if program != sys.executable:
            self._programs.add(os.path.basename(program))
        for word in filter(os.path.isfile, arguments):
            self._arguments |= {os.path.abspath(word)} - {*self._stamps}
            if (place := self._see("content", word)) and is_python and word == arguments[0]:
                self._ran.add(place)

    def escape(self, how: str) -> None:
        """Note that the script does something by which it may read unseen."""
        if how not in self._escapes:
            self._escapes.append(how)

    def pointer(self) -> str:
        """A Git LFS pointer that the script took for data, if there is one."""
        self.watching = False
        return next(filter(is_lfs_pointer, self._stamps), "")

    def finish(self, results: str, inherited: set[str]) -> Trace:
        """Stop watching, and give the Trace.

        `inherited` are the folders on the script's path that are not the series' own.
        """
        self.watching = False
        modules = sorted(takewhile(START.__ne__, reversed(sys.modules)))
        changed = {path for path, was in self._stamps.items() if stamp(path) != was}
        for path in changed & set(self._handed_over):  # it was handed over to be written
            self._escapes.append(f"reads through {self._handed_over[path]}")
            self._wrote.add(path)
            del self._stamps[path]
        self.escape(escapes.native_reader(modules, self.installed))
        files = {name: escapes.file_of(name) for name in modules}
        own = {
            name: file
            for name, file in files.items()
            if file and "." not in name and self.place(file)
        }
        homes = {
            os.path.dirname(file.removesuffix(f"{os.sep}__init__.py")) for file in own.values()
        }
        packages = {*map(escapes.package_of, files.values()), *self.asked_for}
        return Trace(
            results=results,
            seen=self._seen,
            read=sorted(self._stamps),
            ran=sorted(self._ran & set(self._stamps)),
            wrote=sorted(filter(os.path.exists, self._wrote)),
            touched=sorted(self._touched | self._wrote),
            arguments=sorted(self._arguments),
            found=sorted(self._found - self._wrote),
            made=sorted(self._made),
            written_into=sorted(self._written_into),
            links=sorted(self._links),
            programs=sorted(self._programs),
            escapes=list(filter(None, dict.fromkeys(self._escapes))),
            changed_during_run=sorted(changed & set(self._stamps)),
            modules=sorted({*own, *packages} - {""}),
            borrows=bool(homes & inherited),
        )
