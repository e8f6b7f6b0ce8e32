"""Pinned data, from a server of our own on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

DATA = b"v\n1\n2\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/absent" else 200)
        self.send_header("Content-Length", str(len(DATA)))
        self.end_headers()
        self.wfile.write({"/broken": DATA[:2], "/other": b"v\n9\n9\n"}.get(self.path, DATA))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def pin(series, server, path):
    url, sha = f"http://127.0.0.1:{server.server_port}/{path}", hashlib.sha256(DATA).hexdigest()
    front = f"data: [{{path: data/d.csv, url: '{url}', sha256: {sha}, credit: C, license: L}}]"
    series.note("{{ x }}", "report(x=read_table('data/d.csv').v.sum())", front=front)


def test_a_good_file_is_fetched_once_and_then_works_offline(series, server):
    pin(series, server, "good")
    series.build()
    server.shutdown()
    server.server_close()
    series.build("--fresh")
    assert series.text() == "3"
    series.write("analysis/a/data/d.csv", "v\n5\n")
    assert "does not match its sha256" in series.fail()


@pytest.mark.parametrize(
    ("path", "message"),
    [("other", "does not match its sha256"), ("absent", "404"), ("broken", "could not fetch")],
)
def test_a_bad_download_is_named_and_leaves_no_file(series, server, path, message):
    pin(series, server, path)
    error = series.fail()
    assert "content/a.md:4: error" in error
    assert message in error
    assert list((series.root / "analysis/a/data").iterdir()) == []
