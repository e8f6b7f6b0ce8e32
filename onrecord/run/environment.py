"""The small, fixed environment that a script sees."""

import os

from onrecord.read.model import Note
from onrecord.support.files import digest

FIXED = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "MPLBACKEND": "agg",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",  # a process with threads cannot fork safely
    # Notes run side by side, and a sum split over threads depends on how many there are.
    **dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
        "1",
    ),
}
# Where programs, scratch space and certificates are. These differ from one shell to the next.
PLUMBING = (
    *("PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "PATHEXT", "COMSPEC", "MPLCONFIGDIR"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"),
)
# These can change which code or data a script gets.
INHERITED = ("HOME", "USERPROFILE", "PYTHONPATH", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


def script_environment(named: tuple[str, ...]) -> dict[str, str]:
    """The environment variables for a script whose note names these under `env`."""
    passed = (*PLUMBING, *INHERITED, *named)
    return FIXED | {name: os.environ[name] for name in passed if name in os.environ}


def setup_digest(note: Note) -> str:
    """A hash of a note's `inputs`, and of every variable that can change its results."""
    return digest(note.inputs, [(name, os.environ.get(name)) for name in (*INHERITED, *note.env)])
