"""One script's process: it runs the script as Python would, and writes down what came of it."""

import atexit
import gc
import io
import os
import pickle
import random
import sys
import threading
import traceback
import types
from dataclasses import replace
from typing import Any, NoReturn

import matplotlib as mpl
import matplotlib.style
import numpy as np

from onrecord.results.model import SCRIPT, encode
from onrecord.results.trace import Failure, Trace
from onrecord.runtime import reporting
from onrecord.runtime.cells.notebook import Notebook
from onrecord.runtime.converters.matplotlib_figures import figures
from onrecord.runtime.pictures import Pictures
from onrecord.runtime.tracing.hooks import Hooks
from onrecord.runtime.tracing.places import installed_folders
from onrecord.runtime.tracing.tracer import Tracer
from onrecord.support.files import lfs_fault
from onrecord.support.kit import PACKAGE

SEED = 0


def prepare() -> tuple[str, ...]:
    """Do the setup that is the same for every script, and give the installed folders.

    It resets matplotlib's style, since the user's own matplotlibrc is not part of a series.
    """
    mpl.rcdefaults()
    mpl.style.use(figures.STYLE)
    return installed_folders()


def run(job: dict[str, Any], installed: tuple[str, ...]) -> NoReturn:
    """Do one job, and end the process."""
    status = 1
    try:
        log = os.open(job["log"], os.O_WRONLY | os.O_APPEND)
        os.dup2(log, 1)
        os.dup2(log, 2)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        process = os.getpid()
        answer = _execute(job["root"], job["script"], job["outputs"], installed)
        if os.getpid() == process:  # not a copy that the script forked
            with open(job["answer"], "wb") as file:
                pickle.dump(answer, file)
        status = 0
    except OSError as error:
        print(error, file=sys.__stderr__)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)  # tearing down pandas takes longer than most scripts


def _execute(
    root: str, script: str, wanted: list[str] | None, installed: tuple[str, ...]
) -> Trace | Failure:
    folder = os.path.dirname(script)
    os.chdir(folder)
    sys.argv = [script]
    # The last is for worker processes that the script spawns, which import onrecord afresh.
    inherited = {*sys.path} - {folder, root}
    sys.path[:] = [folder, root, *sys.path, str(PACKAGE.parent)]
    _restore_a_plain_start(root, folder)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = script
    reporting.is_building = True
    pictures = Pictures(root)
    pictures.watch()
    tracer = Tracer(folder, installed)
    Hooks(tracer).install()
    failure = None
    try:
        if os.path.exists("matplotlibrc"):
            mpl.rc_file("matplotlibrc", use_default_template=False)
        reporting.results[SCRIPT] = Notebook(script, root, wanted).run(main.__dict__)
    except BaseException as error:
        failure = _describe(error, root, script)
    _wind_down(main, wait=failure is None)
    if pointer := tracer.pointer():  # whatever came of reading it, this is the cause
        name = os.path.relpath(pointer, root).replace(os.sep, "/")
        place, cause, fix, *_ = lfs_fault(os.path.relpath(script, root).replace(os.sep, "/"), name)
        return Failure(place, cause, fix=fix)
    if failure:
        return failure._replace(trace=tracer.finish("", inherited))
    reporting.results[SCRIPT] = replace(reporting.results[SCRIPT], pictures=pictures.noted())
    is_empty = len(reporting.results) == 1 and not reporting.results[SCRIPT].cells
    return tracer.finish(encode(reporting.results), inherited)._replace(is_empty=is_empty)


def _restore_a_plain_start(root: str, folder: str) -> None:
    _seed()
    atexit._clear()
    for name in os.listdir(folder):  # the note's statistics.py comes before the preloaded one
        if name.endswith(".py"):
            sys.modules.pop(name[:-3], None)
    if not os.path.exists(os.path.join(root, "analysis", "__init__.py")):
        # As a namespace package it would merge with the analysis/ beside this copy of onrecord.
        sys.modules["analysis"] = types.ModuleType("analysis")
        sys.modules["analysis"].__path__ = [os.path.join(root, "analysis")]


def _seed() -> None:
    """Seed the random generators.

    Unseeded, a library's own bootstrap or jitter would change a figure at every run.
    """
    random.seed(SEED)
    np.random.seed(SEED)
    entropy: Any = np.random.bit_generator  # from which an unseeded default_rng() draws its seed
    unseeded, entropy.randbits = entropy.randbits, random.Random(SEED).getrandbits
    if sys.platform != "win32":  # a script's forked workers must not all draw the same numbers
        os.register_at_fork(after_in_child=lambda: setattr(entropy, "randbits", unseeded))


def _wind_down(main: types.ModuleType, wait: bool) -> None:
    if wait:
        threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    for value in [*vars(main).values(), sys.__stdout__, sys.__stderr__]:
        if isinstance(value, io.IOBase) and not value.closed:
            value.flush()
    gc.disable()


def _describe(error: BaseException, root: str, script: str) -> Failure:
    """Turn a script's error into a Failure, with the script's own frames and none of ours."""
    described = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = described
    while link:
        link.stack[:] = [
            frame
            for frame in link.stack
            if not frame.filename.startswith((os.path.join(PACKAGE, ""), "<frozen importlib"))
        ]
        link = link.__cause__ or link.__context__
    inside = os.path.join(root, "")
    own = [
        frame
        for frame in described.stack
        if frame.filename.startswith(inside) and "-packages" not in frame.filename
    ]
    file, line = (own[-1].filename, own[-1].lineno) if own else (script, None)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(inside):
        file, line = str(error.filename), error.lineno
    place = file.removeprefix(inside).replace(os.sep, "/") + (f":{line}" if line else "")
    if isinstance(error, SystemExit):
        return Failure(place, f"the script exited early: {error.code}")
    cause = f"{type(error).__name__}: {str(error).strip()}".partition("\n")[0][:500]
    return Failure(place, cause, "".join(described.format()).replace(inside, ""))
