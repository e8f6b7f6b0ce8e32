"""One script's process: it runs the script as Python would, and writes down what came of it."""

import atexit
import gc
import io
import json
import os
import sys
import threading
import traceback
import types
from typing import Any, NoReturn

import matplotlib as mpl
import matplotlib.style
import numpy as np

from onrecord.kit import PACKAGE
from onrecord.run.hooks import Hooks, compile_source
from onrecord.run.places import installed_folders
from onrecord.run.tracing import Tracer
from onrecord.script import figures, reporting


def prepare() -> tuple[str, ...]:
    """What is the same for every script. The user's own matplotlibrc is not part of a series."""
    mpl.rcdefaults()
    mpl.style.use(figures.STYLE)
    return installed_folders()


def run(job: dict[str, str], installed: tuple[str, ...]) -> NoReturn:
    status = 1
    try:
        log = os.open(job["log"], os.O_WRONLY | os.O_APPEND)
        os.dup2(log, 1)
        os.dup2(log, 2)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        process = os.getpid()
        answer = _execute(job["root"], job["script"], installed)
        if os.getpid() == process:  # not a copy that the script forked
            with open(job["answer"], "w", encoding="utf-8") as file:
                file.write(json.dumps(answer))
        status = 0
    except OSError as error:
        print(error, file=sys.__stderr__)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)  # tearing down pandas takes longer than most scripts


def _execute(root: str, script: str, installed: tuple[str, ...]) -> dict[str, Any]:
    folder = os.path.dirname(script)
    os.chdir(folder)
    sys.argv = [script]
    # The last is for worker processes that the script spawns, which import onrecord afresh.
    inherited = {*sys.path} - {folder, root}
    sys.path[:] = [folder, root, *sys.path, str(PACKAGE.parent)]
    _restore_a_plain_start(root, folder)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = script
    reporting.collected = {}
    tracer = Tracer(folder, installed)
    Hooks(tracer).install()
    failure = None
    try:
        if os.path.exists("matplotlibrc"):
            mpl.rc_file("matplotlibrc", use_default_template=False)
        exec(compile_source(script), main.__dict__)
    except BaseException as error:
        if not (isinstance(error, SystemExit) and error.code in (None, 0)):
            failure = _describe(error, root, script)
    _wind_down(main, wait=failure is None)
    if pointer := tracer.pointer():  # whatever came of reading it, this is the cause
        return {"results": "{}", "pointer": pointer}
    if failure:
        return failure
    trace = tracer.finish()
    # Found through PYTHONPATH or a .pth file, which a reader will not have.
    borrowed = any(
        os.path.dirname(file.removesuffix(f"{os.sep}__init__.py")) in inherited
        for file in trace["modules"].values()
    )
    return trace | {"results": json.dumps(reporting.collected), "pointer": "", "borrowed": borrowed}


def _restore_a_plain_start(root: str, folder: str) -> None:
    np.random.seed()
    atexit._clear()
    for name in os.listdir(folder):  # the note's statistics.py comes before the preloaded one
        if name.endswith(".py"):
            sys.modules.pop(name[:-3], None)
    if not os.path.exists(os.path.join(root, "analysis", "__init__.py")):
        # As a namespace package it would merge with the analysis/ beside this copy of onrecord.
        sys.modules["analysis"] = types.ModuleType("analysis")
        sys.modules["analysis"].__path__ = [os.path.join(root, "analysis")]


def _wind_down(main: types.ModuleType, wait: bool) -> None:
    if wait:
        threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    for each in [*vars(main).values(), sys.__stdout__, sys.__stderr__]:
        if isinstance(each, io.IOBase) and not each.closed:
            each.flush()
    gc.disable()


def _describe(error: BaseException, root: str, script: str) -> dict[str, Any]:
    """The failure with the script's own frames, and none of ours."""
    told = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = told
    while link:
        link.stack[:] = [
            frame
            for frame in link.stack
            if not frame.filename.startswith((os.path.join(PACKAGE, ""), "<frozen importlib"))
        ]
        link = link.__cause__ or link.__context__
    inside = os.path.join(root, "")
    own = [f for f in told.stack if f.filename.startswith(inside) and "-packages" not in f.filename]
    file, line = (own[-1].filename, own[-1].lineno) if own else (script, None)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(inside):
        file, line = str(error.filename), error.lineno
    place = file.removeprefix(inside).replace(os.sep, "/") + (f":{line}" if line else "")
    if isinstance(error, SystemExit):
        return {"place": place, "cause": f"the script exited early: {error.code}", "trace": ""}
    cause = f"{type(error).__name__}: {str(error).strip()}".partition("\n")[0][:500]
    return {"place": place, "cause": cause, "trace": "".join(told.format()).replace(inside, "")}
