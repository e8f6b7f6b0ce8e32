import functools
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.browser import chromium
from tests.series import REPOSITORY, Series

PREFIX = "/notes/"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not (path := chromium.find(playwright)):
            (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(
                "no Chromium was found"
            )
        yield playwright.chromium.launch(executable_path=path, args=chromium.QUIET)


@pytest.fixture
def visit(browser):
    """Opens an address in a new window, noting what the page asks for and what goes wrong."""
    contexts = []

    def visit(address, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.requested, page.errors = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and page.errors.append(said.text))
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()


class StaticHost(SimpleHTTPRequestHandler):
    """Serves a folder under a sub-path, with its 404 page, as GitHub Pages does."""

    def translate_path(self, path):
        return super().translate_path(
            path[len(PREFIX) - 1 :] if path.startswith(PREFIX) else "/outside"
        )

    def send_error(self, *_):
        self.send_response(404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        with open(os.path.join(self.directory, "404.html"), "rb") as page:
            self.wfile.write(page.read())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def host():
    servers = []

    def host(series):
        handler = functools.partial(StaticHost, directory=series.root / "site")
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}{PREFIX}"

    yield host
    for server in servers:
        server.shutdown()


@pytest.fixture(scope="session")
def sites(host, shipped, tmp_path_factory):
    """The shipped series, and one with every kind of correction."""
    corrected = Series(tmp_path_factory.mktemp("corrected"))
    shutil.copytree(REPOSITORY / "tests/fixtures/format-1", corrected.root, dirs_exist_ok=True)
    corrected.build()
    return {"shipped": host(shipped), "corrected": host(corrected)}
