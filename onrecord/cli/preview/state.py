"""The latest preview, and the watcher that keeps it so."""

import os
import threading
from collections.abc import Callable, Iterator
from html import escape

import watchfiles

from onrecord.cli.commands import say
from onrecord.pipeline import CACHE, Pipeline
from onrecord.publish.model import Output
from onrecord.publish.outputs import content
from onrecord.read.model import SERIES
from onrecord.support import kit
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.probes import probe

SETTLE_MILLISECONDS = 10
LOOK_UP_MILLISECONDS = 200


class Preview:
    def __init__(self, steps: Pipeline) -> None:
        self.steps = steps
        self.changed = threading.Condition()
        self.version = f"{os.getpid()}-0"
        self._builds = 0
        self._outputs: dict[str, Output] = {}
        self._faults: list[Fault] = []
        self._read: set[str] = set()  # files outside the series
        self._outside: list[str] = []
        self._rendering = threading.Lock()

    def rebuild(self) -> None:
        steps, outputs = self.steps, self._outputs
        if kit.fingerprint() != steps.cache.salt:  # a package was installed
            steps.runner.close()
            steps = self.steps = Pipeline(steps.root, steps.program, say, "preview", False)
        try:
            composed, records, site, faults = steps.build(url="")
            faults += [
                fault._replace(cause=f"a correction is pending: {fault.cause}")
                for fault in records.pending
            ]
            # A note that is broken for now keeps its last good page, under the error.
            homes = tuple(f"{slug}/" for slug in composed.broken)
            outputs = site.outputs | {
                path: each
                for path, each in outputs.items()
                if path.startswith(homes) or (path == "index.html" and SERIES in composed.broken)
            }
            # Editors save by replacing a file, so it is the folder that has to be watched.
            self._read = {
                path
                for run in composed.runs.values()
                for path in run.unpublished + run.read
                if os.path.isabs(path)
            }
            folders = set(map(os.path.dirname, self._read))
            self._outside = sorted(each for each in folders if os.path.isdir(each))
        except SeriesError as error:
            faults = list(error.faults)
        except OSError as error:  # as when a file is moved just as it is read
            faults = [Fault(str(error.filename), str(error.strerror), "Save it again.")]
        for fault in faults:
            if fault not in self._faults:
                say(f"{fault}\n")
        with self.changed:
            self._builds += 1
            self._outputs, self._faults = outputs, faults
            self.version = f"{os.getpid()}-{self._builds}"
            self.changed.notify_all()

    def has(self, path: str) -> bool:
        return path in self._outputs

    def read(self, path: str) -> bytes:
        """A file of the site. A page also gets the faults, and the script that reloads it."""
        with self.changed:
            output, faults, version = self._outputs.get(path), self._faults, self.version
            style = "".join(
                each.key for name, each in self._outputs.items() if name.startswith("assets/")
            )
        data = b'<!doctype html><meta charset="utf-8"><title>Preview</title><body></body>'
        try:
            with self._rendering:
                data = content(output) if output else data
        except SeriesError as error:
            faults = [*error.faults, *faults]
        if not path.endswith(".html"):
            return data
        script = (
            f'<script src="/_preview.js" data-version="{version}" data-style="{hash(style)}">'
            "</script>"
        )
        return data.replace(b"</body>", f"{_panel(faults)}{script}</body>".encode(), 1)

    def watch(self, announce: Callable[[], None]) -> None:
        """Build, and build again after each save, until interrupted."""
        contents: dict[str, str] = {}
        while True:
            outside = self._outside
            for count, changes in enumerate(self._changes(outside)):
                # A script that rewrites its own output would otherwise set off builds for ever.
                now = {path: probe("content", path) for _, path in changes}
                # The first build comes once the watch is on, so that no save falls between the two.
                if count == 0 or now.items() - contents.items():
                    contents |= now
                    self.rebuild()
                    if self._builds == 1:
                        announce()
                if self._outside != outside:
                    break

    def _changes(self, outside: list[str]) -> Iterator[set[tuple[watchfiles.Change, str]]]:
        """Saves in the series, and of the files elsewhere that its scripts read."""
        root = str(self.steps.root)
        ignored = tuple(os.path.join(root, name, "") for name in ("site", CACHE))
        usual = watchfiles.DefaultFilter()

        def matters(change: watchfiles.Change, path: str) -> bool:
            if os.path.join(path, "").startswith(ignored):
                return False
            if not path.startswith(os.path.join(root, "")):
                return path in self._read
            return usual(change, path.removeprefix(root))

        return watchfiles.watch(
            *{root, *outside},
            watch_filter=matters,
            step=SETTLE_MILLISECONDS,
            rust_timeout=LOOK_UP_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )


def _panel(faults: list[Fault]) -> str:
    if not faults:
        return ""
    errors = sum(not fault.warning for fault in faults)
    text = "\n\n".join(str(fault) for fault in sorted(faults, key=lambda fault: fault.warning))
    return (
        f'<details id="_faults"{" open" * bool(errors)} '
        'style="position:fixed;inset:auto 0 0;z-index:9;max-height:45vh;overflow:auto;'
        "padding:.6rem 1rem;background:#2b1a10;color:#ffe9d6;border-top:3px solid #b84a00;"
        f'font:14px/1.45 ui-monospace,monospace"><summary>{errors} to fix before publishing, '
        f"{len(faults) - errors} to look at</summary>"
        f'<div style="white-space:pre-wrap">{escape(text)}</div></details>'
    )
