"""Timing whole processes."""

import os
import shutil
import statistics
import subprocess
import sys
import time

from tests.series import BUILD


def measure(command, cwd, status=0, **options):
    """Seconds, and the peak megabytes of the process or of the largest that it waited for."""
    started = time.perf_counter()
    with subprocess.Popen(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    ) as process:
        output = process.stdout.read()
        _, ended, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    assert os.waitstatus_to_exitcode(ended) == status, output.decode()[-3000:]
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def ours(series, *arguments, status=0):
    return measure([*BUILD, "--root", str(series.root), *arguments], series.root, status)


def median(repeats, prepare, run):
    times = []
    for _ in range(repeats):
        prepare()
        times.append(run()[0])
    return statistics.median(times)


def remove(root, *names):
    for name in names:
        shutil.rmtree(root / name, ignore_errors=True)


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
