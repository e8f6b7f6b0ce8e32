"""The latest preview: the site's files, its faults, and what is running."""

import threading
from html import escape
from typing import NamedTuple

from onrecord.cli.commands import say
from onrecord.pipeline import Built, Pipeline
from onrecord.publish.model import Output
from onrecord.publish.outputs import content
from onrecord.read.model import SERIES
from onrecord.run.background import Background
from onrecord.support import kit
from onrecord.support.faults import Fault, SeriesError
from onrecord.support.files import digest

EMPTY = b'<!doctype html><meta charset="utf-8"><title>Preview</title><body></body>'


class State(NamedTuple):
    """What one build of the preview gave."""

    outputs: dict[str, Output]
    faults: list[Fault]
    running: list[str]
    version: str = ""  # changes with any of those
    files: str = ""  # changes with the files that pages load


class Preview:
    """Builds the series, and answers for its files. `changed` is notified after each build."""

    def __init__(self, steps: Pipeline) -> None:
        self.steps, self.state = steps, State({}, [], [])
        self.changed, self.wake = threading.Condition(), threading.Event()
        self._installs = kit.installs()
        self._rendering = threading.Lock()
        self._last_good: dict[str, bytes] = {}
        self._trials: dict[str, tuple[str, tuple[Fault, ...]]] = {}

    @property
    def runner(self) -> Background:
        """The runner of the preview's scripts. It sets `wake` whenever a script ends."""
        runner = self.steps.runner
        assert isinstance(runner, Background)
        runner.wake = self.wake.set
        return runner

    def rebuild(self) -> None:
        """Build again. Whatever goes wrong becomes a fault on the page."""
        steps, outputs, files = self.steps, self.state.outputs, self.state.files
        if (installs := kit.installs()) != self._installs:
            self._installs = installs
            self.runner.close()
            steps = self.steps = Pipeline(steps.root, steps.program, say, "preview", False)
        runner = self.runner
        try:
            with self._rendering:
                built = steps.build(url="")
            outputs, faults = self._outputs(built), self._faults(built)
            files = digest([outputs[path].key for path in built.site.loaded if path in outputs])
        except SeriesError as error:
            faults = list(error.faults)
        except OSError as error:  # as when a file is moved just as it is read
            faults = [Fault(str(error.filename), str(error.strerror), "Save it again.")]
        for fault in faults:
            if fault not in self.state.faults:
                say(f"{fault}\n")
        running = sorted(runner.running)
        version = digest([(path, output.key) for path, output in outputs.items()], faults, running)
        with self.changed:
            self.state = State(outputs, faults, running, version, files)
            self.changed.notify_all()

    def _outputs(self, built: Built) -> dict[str, Output]:
        """The files to serve. A note that is broken for now keeps its last good page.

        That page is shown under the error.
        """
        broken = built.composed.broken
        homes = tuple(f"{slug}/" for slug in broken)
        return built.site.outputs | {
            path: output
            for path, output in self.state.outputs.items()
            if path.startswith(homes) or (path == "index.html" and SERIES in broken)
        }

    def _faults(self, built: Built) -> list[Fault]:
        """The faults to show, less those that a running script's results may answer."""
        pending = [
            fault._replace(cause=f"a correction is pending: {fault.cause}")
            for fault in built.records.pending
        ]
        waiting = tuple(f"content/{slug}.md" for slug in self.runner.running)
        faults = [fault for fault in built.faults + pending if not fault.place.startswith(waiting)]
        return faults + self._template_faults(built)

    def _template_faults(self, built: Built) -> list[Fault]:
        """Try the author's own templates on every page, and give their faults.

        The preview makes a page only when it is asked for, but a build would make them all.
        """
        own = (self.steps.root / "templates").glob("**/*.*ml")
        if self.steps.root == kit.HOME or not any(own):
            return []
        outputs = built.site.outputs
        pages = {path: outputs[path] for path in outputs if path.endswith((".html", ".xml"))}
        for path, output in pages.items():
            if self._trials.get(path, ("",))[0] != output.key:
                self._trials[path] = output.key, self._make(path, output)[1]
        return list(dict.fromkeys(fault for path in pages for fault in self._trials[path][1]))

    def _make(self, path: str, output: Output | None) -> tuple[bytes, tuple[Fault, ...]]:
        try:
            with self._rendering:
                data = content(output) if output else EMPTY
        except SeriesError as error:
            return self._last_good.get(path, EMPTY), error.faults
        if path.endswith(".html"):
            self._last_good[path] = data
        return data, ()

    def has(self, path: str) -> bool:
        """Whether the site has this file."""
        return path in self.state.outputs

    def read(self, path: str) -> bytes:
        """A file of the site. A page also gets the faults, and the script that reloads it."""
        state = self.state
        data, faults = self._make(path, state.outputs.get(path))
        if not path.endswith(".html"):
            return data
        panel = _panel(list(dict.fromkeys([*faults, *state.faults])), state.running)
        about = f'data-version="{state.version}" data-files="{state.files}"'
        script = f'<script src="/_preview.js" {about}></script>'
        return data.replace(b"</body>", f"{panel}{script}</body>".encode(), 1)


def _panel(faults: list[Fault], running: list[str]) -> str:
    """The HTML of the panel that lists the faults and the running scripts.

    It sticks to the window's foot, but has room of its own below the page's end.
    """
    if not faults and not running:
        return ""
    errors = sum(not fault.warning for fault in faults)
    text = "\n\n".join(str(fault) for fault in sorted(faults, key=lambda fault: fault.warning))
    summary = []
    if running:
        summary.append(f"Running {', '.join(running)}: any numbers shown are from the run before")
    if faults:
        summary.append(f"{errors} to fix before publishing, {len(faults) - errors} to look at")
    return (
        f'<details id="_faults"{" open" if errors else ""} '
        'style="position:sticky;bottom:0;z-index:9;max-height:45vh;overflow:auto;margin:0 -1rem;'
        "padding:.6rem 1rem;background:#2b1a10;color:#ffe9d6;border-top:3px solid #b84a00;"
        f'font:14px/1.45 ui-monospace,monospace"><summary>{escape(". ".join(summary))}</summary>'
        f'<div style="white-space:pre-wrap">{escape(text)}</div></details>'
    )
