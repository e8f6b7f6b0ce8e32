"""The preview's web server. It answers only from the list of the site's files, never from disk."""

import mimetypes
import threading
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

from onrecord.cli.commands import pipeline
from onrecord.cli.preview.state import Preview
from onrecord.cli.preview.watching import watch
from onrecord.support.faults import Fault, SeriesError

PORTS = range(8000, 8020)
LOOPBACK = ("127.0.0.1", "localhost")
WAIT_SECONDS = 20


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, preview: Preview, host: str, *arguments: Any) -> None:
        self.preview, self.host = preview, host
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def log_message(self, *_: Any) -> None:
        pass

    def do_GET(self) -> None:
        address, preview = urlsplit(self.path), self.preview
        path = unquote(address.path).removeprefix("/")
        index = f"{path}index.html" if path == "" or path.endswith("/") else path
        # A site that points its own name at this machine must not get to read drafts.
        if self.host in LOOPBACK and self.headers.get("Host", "").partition(":")[0] not in LOOPBACK:
            self._send(403, "refusal.txt", b"This preview answers only at localhost.")
        elif path == "_preview.js":
            self._send(200, path, Path(__file__).with_name("reload.js").read_bytes())
        elif path == "_preview":
            seen = parse_qs(address.query).get("seen", [""])[0]
            with preview.changed:
                preview.changed.wait_for(lambda: preview.state.version != seen, WAIT_SECONDS)
            self._send(200, "version.txt", preview.state.version.encode())
        elif preview.has(index):
            self._send(200, index, preview.read(index))
        elif preview.has(f"{path}/index.html"):
            self._send(302, "moved.txt", b"", Location=f"/{quote(path)}/")
        else:
            self._send(404, "404.html", preview.read("404.html"))

    def _send(self, status: int, name: str, body: bytes, **headers: str) -> None:
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        self.send_response(status)
        headers["Content-Type"] = f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
        headers |= {"Content-Length": str(len(body)), "Cache-Control": "no-store"}
        for header, value in headers.items():
            self.send_header(header, value)
        self.end_headers()
        self.wfile.write(body)


def _listen(preview: Preview, host: str, port: int | None) -> ThreadingHTTPServer:
    for candidate in PORTS if port is None else [port]:
        try:
            return ThreadingHTTPServer((host, candidate), partial(_Handler, preview, host))
        except (OSError, OverflowError) as error:
            fault = Fault(
                f"{host}:{candidate}", f"cannot listen here: {error}", "Choose another with --port."
            )
    raise SeriesError(fault)


def serve(root: Path, program: str, host: str, port: int | None) -> None:
    """Preview the series until interrupted."""
    with pipeline(root, program, "preview") as steps:
        preview = Preview(steps)
        server = _listen(preview, host, port)

        def announce() -> None:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            print(f"Previewing at http://{host}:{server.server_port}/ (Ctrl-C to stop)", flush=True)

        try:
            watch(preview, announce)
        except KeyboardInterrupt:
            pass
        finally:
            preview.steps.runner.close()
