"""Timing whole processes."""

import shutil
import statistics
import subprocess
import sys

from tests.series import BUILD

# A process inherits its parent's peak memory, so a small one stands between.
STOPWATCH = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", os.waitstatus_to_exitcode(status), time.perf_counter() - started, usage.ru_maxrss)
"""


def measure(command, cwd, **options):
    """Run a command. Give its seconds, and the peak megabytes of it or of its largest child.

    A child counts only if the command waited for it.
    """
    done = subprocess.run(
        [sys.executable, "-S", "-c", STOPWATCH, *command],
        cwd=cwd,
        capture_output=True,
        text=True,
        **options,
    )
    status, seconds, memory = done.stdout.split()[-3:]
    assert status == "0", done.stderr[-3000:]
    return float(seconds), int(memory) / (1e6 if sys.platform == "darwin" else 1e3)


def ours(series, *arguments):
    return measure([*BUILD, "--root", str(series.root), *arguments], series.root)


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
