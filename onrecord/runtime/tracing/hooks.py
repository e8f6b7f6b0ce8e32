"""Telling a Tracer of all that a script does, from inside its process.

Audit hooks report opened files, listed folders and most ways out of the process. The rest is
covered by wrapping `os.stat` and its kin, and by a finder that sees each import.
"""

import builtins
import glob
import hashlib
import importlib
import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType
from typing import Any

from onrecord.results.trace import HEAVY, PROCESS
from onrecord.runtime.tracing.escapes import CARRIED, CARRIERS, CFFI, ESCAPES, package_of
from onrecord.runtime.tracing.tracer import Tracer

GLOBBING = ("glob", "pathlib")
# The audit events that `Hooks._audit` deals with.
EVENTS = {
    *("open", "os.listdir", "os.scandir", "os.mkdir", "os.rename", "tempfile.mkdtemp"),
    *("glob.glob/2", "pathlib.Path.glob", "pathlib.Path.rglob", "compile", "exec", *ESCAPES),
}


class Hooks:
    """The audit hook, the wrappers and the import finder of one script."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self._compiled: object = None

    def install(self) -> None:
        """Start watching. Nothing undoes this, since the process ends with its script."""
        audit = self._audit

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in EVENTS:  # few are, of thousands
                audit(event, arguments, _caller())

        sys.addaudithook(on_event)
        sys.meta_path.insert(0, self)
        for name in ("stat", "lstat", "access", "readlink"):
            _spy_on(os, name, self._looked)
        # These skip os.stat on Windows.
        for name in ("exists", "lexists", "isfile", "isdir", "islink"):
            _spy_on(os.path, name, self._looked)
        _spy_on(builtins, "__import__", self._imported)
        _spy_on(importlib, "import_module", self._imported)
        _spy_on(os.path, "expanduser", self._expanded)
        if sys.platform != "win32":  # how multiprocessing and joblib start their workers
            import _posixsubprocess

            _spy_on(_posixsubprocess, "fork_exec", lambda *_: self.tracer.escape(PROCESS))
        if pyarrow := sys.modules.get("pyarrow"):
            self._watch_arrow(pyarrow)
        cached = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if loader.path.startswith(self.tracer.installed):
                return cached(loader, name)
            return _compile_source(loader.path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """Find nothing, but note each place where a new file would change this import."""
        for folder in sys.path if path is None else path:
            stem = os.path.join(folder, name.rpartition(".")[2])
            for candidate in (f"{stem}.py", stem, os.path.join(stem, "__init__.py")):
                self.tracer.watch("kind", candidate)

    def _watch_arrow(self, pyarrow: Any) -> None:
        """Watch pyarrow's OSFile and memory_map, which open a path in C++.

        All of pyarrow's other readers expand `~` in it first.
        """
        tracer = self.tracer

        class OSFile(pyarrow.OSFile):  # type: ignore[misc]
            def __init__(self, path: object, mode: str = "r", memory_pool: object = None) -> None:
                if mode.startswith("r"):
                    tracer.opens(path)
                else:
                    tracer.writes(path, whole="w" in mode)

        pyarrow.OSFile = OSFile
        _spy_on(pyarrow, "memory_map", lambda _, path, __: tracer.opens(path))

    def _imported(self, _: str, name: object, caller: FrameType) -> None:
        if (wanted := str(name).partition(".")[0]) in HEAVY:  # which may be loaded already
            self.tracer.asked_for.add(wanted)
        elif wanted in CARRIED:
            if wanted == CFFI and caller.f_code.co_filename.startswith("<frozen importlib"):
                return  # a compiled module is starting, and that is judged itself
            package = _asking_package(caller)
            if package not in CARRIERS and not package.startswith(CARRIED):
                self.tracer.escape(f"reads through {wanted}")

    def _expanded(self, _: str, path: object, caller: FrameType) -> None:
        if (package := package_of(caller.f_code.co_filename)) in ("pyarrow", "polars"):
            self.tracer.hands_over(path, package)

    def _looked(self, function: str, path: object, caller: FrameType) -> None:
        if function == "readlink":
            self.tracer.follows(path)
        elif function.endswith("stat") and self._wants_times(caller):
            self.tracer.looks("times", path)
        else:
            self.tracer.looks("kind", path)
        if function in ("lstat", "islink"):
            self.tracer.watch("link", path)

    def _wants_times(self, caller: FrameType) -> bool:
        """Whether the script gets the whole status, and not just a size or a yes or no."""
        while caller.f_code.co_name in ("stat", "lstat") and caller.f_back:  # pathlib's
            caller = caller.f_back
        return self._is_own(caller) or caller.f_code.co_name in ("getmtime", "getctime", "getatime")

    def _is_own(self, frame: FrameType) -> bool:
        return not frame.f_code.co_filename.startswith(("<frozen", *self.tracer.installed))

    def _audit(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        tracer = self.tracer
        match event:
            case "open":
                self._opened(arguments[0], arguments[2], caller)
            case "os.listdir" | "os.scandir":
                self._listed(event, "." if arguments[0] is None else arguments[0], caller)
            case "glob.glob/2":
                pattern, recursive, folder, _ = arguments
                tracer.globs(os.path.join(folder or "", pattern), recursive, hidden=False)
            case "pathlib.Path.glob" | "pathlib.Path.rglob":
                below = "**" if event.endswith("rglob") else ""
                pattern = os.path.join(glob.escape(str(arguments[0])), below, arguments[1])
                tracer.globs(pattern, recursive=True, hidden=True)
            case "os.mkdir":
                tracer.makes(arguments[0])
            case "tempfile.mkdtemp":
                tracer.scratch += (os.path.join(os.path.abspath(os.fsdecode(arguments[0])), ""),)
            case "os.rename":
                tracer.opens(arguments[0])
                tracer.writes(arguments[1])
            case "compile":
                self._compiled = arguments[0]
            case "exec":
                self._executed(arguments[0])
            case _ if event in ESCAPES:
                self._escaped(event, arguments)

    def _opened(self, path: object, flags: int, caller: FrameType) -> None:
        if flags & (os.O_TRUNC | os.O_EXCL | os.O_WRONLY):
            self.tracer.writes(path, whole=bool(flags & (os.O_TRUNC | os.O_EXCL)))
            return
        self.tracer.opens(path)
        if caller.f_code.co_name == "_open_file_or_url":  # matplotlib is loading a style
            self.tracer.runs(path)

    def _listed(self, event: str, path: object, caller: FrameType) -> None:
        module, function = caller.f_globals.get("__name__", ""), caller.f_code.co_name
        if "importlib" in module:  # find_spec covers what an import looks for
            return
        self.tracer.watch("listing", path)
        if module.partition(".")[0] not in GLOBBING or function in ("iterdir", "walk"):
            # An entry's own stat() cannot be watched, so whoever gets one may have its times.
            standard = module.partition(".")[0] in sys.stdlib_module_names
            self.tracer.lists(path, "times" if event == "os.scandir" and not standard else "kind")

    def _executed(self, code: CodeType) -> None:
        source, self._compiled = self._compiled, None
        if not code.co_filename.startswith("<"):
            self.tracer.runs(code.co_filename)
        elif isinstance(source, bytes):  # exec(open(…).read())
            forms = source, source.replace(b"\n", b"\r\n")
            self.tracer.runs_text({hashlib.sha256(form).hexdigest() for form in forms})

    def _escaped(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_libc = arguments[:1] == ("libc.so.6",)
        if event == "ctypes.dlopen" and (is_libc or not self.tracer.place(arguments[0])):
            return
        if event == "sqlite3.connect":
            self.tracer.opens(arguments[0])
        if event in ("subprocess.Popen", "os.system"):
            command = arguments[event == "subprocess.Popen"]
            if isinstance(command, str | bytes):
                command = os.fsdecode(command).split()
            words = [os.fsdecode(word).strip("\"'") for word in command]
            # The platform module runs these to describe the machine.
            if words == ["uname", "-p"] or words[-1:] == ["ver"]:
                return
            self.tracer.starts(words)
        self.tracer.escape(ESCAPES[event])


def _asking_package(frame: FrameType) -> str:
    """The package that wants an import. narwhals imports a library only for whoever calls it."""
    package = package_of(file := frame.f_code.co_filename)
    if package == "narwhals":
        while frame.f_back and (package == "narwhals" or file.startswith(("<frozen", __file__))):
            frame = frame.f_back
            package = package_of(file := frame.f_code.co_filename)
    return package


def _caller() -> FrameType:
    """The frame that called a hook. A thread of compiled code has none, and gets the hook's."""
    hook = sys._getframe(1)
    return hook.f_back or hook


def _compile_source(path: str) -> CodeType:
    """Compile a module from its source.

    After an edit that keeps size and time, Python would trust an old .pyc.
    """
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


def _spy_on(module: object, name: str, tell: Callable[[str, object, FrameType], None]) -> None:
    """Have a function first tell its name, its first argument and its caller."""
    function = getattr(module, name)

    @wraps(function)
    def telling(*arguments: Any, **options: Any) -> Any:
        tell(name, arguments[0] if arguments else options.get("path"), _caller())
        return function(*arguments, **options)

    for supporters in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if function in supporters:
            supporters.add(telling)
    setattr(module, name, telling)
