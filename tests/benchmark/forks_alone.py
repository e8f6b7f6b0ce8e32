"""The least that a generator can take if each script has a process: forking them, and no more.

python forks_alone.py FOLDER
"""

import gc
import os
import sys
from pathlib import Path


def wait_for_one():
    assert os.wait()[1] == 0


def main():
    gc.disable()
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    rehearsal, *scripts = (path.read_text() for path in sorted(Path(sys.argv[1]).iterdir()))
    exec(rehearsal, {})
    gc.freeze()
    cores = len(os.sched_getaffinity(0))
    for started, script in enumerate(scripts):
        if started >= cores:
            wait_for_one()
        if os.fork() == 0:
            gc.enable()
            exec(script, {})
            os._exit(0)
    for _ in scripts[:cores]:
        wait_for_one()
    os._exit(0)


if __name__ == "__main__":
    main()
