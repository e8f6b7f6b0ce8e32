"""Pinned data, from a server of our own on loopback."""

import hashlib
import threading
import types
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.series import cases

DATA = b"v\n1\n2\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked = asked = getattr(self.server, "asked", 0) + 1
        self.send_response(
            {"/absent": 404, "/busy": 503 if asked == 1 else 200}.get(self.path, 200)
        )
        self.send_header("Content-Length", str(len(DATA)))
        self.end_headers()
        self.wfile.write({"/broken": DATA[:2], "/other": b"v\n9\n9\n"}.get(self.path, DATA))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", types.SimpleNamespace(sleep=lambda _: None))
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


@cases(
    ("path", "message"),
    {
        "other content": ("other", "does not match its sha256"),
        "absent": ("absent", "404"),
        "broken": ("broken", "could not fetch"),
    },
)
def test_a_bad_download_is_named_and_leaves_no_file(series, server, path, message):
    pin(series, server, path)
    error = series.fail()
    assert "content/a.md:4: error" in error
    assert message in error
    assert list((series.root / "analysis/a/data").iterdir()) == []


def test_a_server_that_is_busy_is_asked_again(series, server):
    pin(series, server, "busy")
    series.build()
    assert (series.text(), server.asked) == ("3", 2)


@cases("pinned", {"LF": DATA, "CRLF": DATA.replace(b"\n", b"\r\n")})
@cases("autocrlf", {"autocrlf": "true", "no autocrlf": "false"})
def test_a_pin_survives_gits_line_ends(series, tmp_path, pinned, autocrlf):
    series.write("analysis/a/d.csv", DATA)
    sha = hashlib.sha256(pinned).hexdigest()
    front = f"data: [{{path: d.csv, sha256: {sha}, credit: C, license: L}}]"
    series.note("{{ x }}", "report(x=read_table('d.csv').v.sum())", front=front)
    series.commit()
    clone = series.clone(tmp_path / "clone", "-c", f"core.autocrlf={autocrlf}")
    assert (b"\r" in (clone.root / "analysis/a/d.csv").read_bytes()) == (autocrlf == "true")
    clone.build()
    assert clone.text() == "3"


@cases(
    ("name", "script", "front", "body"),
    {
        "read_csv": ("analysis/a/d.csv", "report(x=len(pd.read_csv('d.csv')))", "", ""),
        "read_table": ("analysis/a/d.csv", "report(x=len(read_table('d.csv')))", "", ""),
        "read_parquet": (
            "analysis/a/d.parquet",
            "report(x=len(pd.read_parquet('d.parquet')))",
            "",
            "",
        ),
        "listed data": (
            "analysis/a/d.csv",
            "report(x=1)",
            "data: [{path: d.csv, credit: C, license: L}]",
            "",
        ),
        "named input": ("analysis/a/d.db", "report(x=1)", "inputs: [d.db]", ""),
        "picture": ("content/p.png", "report(x=1)", "", "![A picture](p.png)"),
    },
)
def test_a_git_lfs_pointer_is_named_as_one(series, name, script, front, body):
    series.write(
        name, f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
    )
    series.note("{{ x }} " + body, script, front=front)
    error = series.fail()
    assert "is a Git LFS pointer" in error
    assert name in error
