"""The first search result among 1,000 simulated notes, on a slow phone.

python -m tests.benchmark.search
"""

import functools
import gzip
import random
import string
import tempfile
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmark.timing import row
from tests.browser import chromium
from tests.series import Series

# Lighthouse's profile of a phone.
NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 200_000,
    "uploadThroughput": 90_000,
}


class Compressing(SimpleHTTPRequestHandler):
    def do_GET(self):
        path = Path(self.translate_path(self.path))
        if path.suffix != ".json":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(gzip.compress(path.read_bytes(), 6))

    def log_message(self, *_):
        pass


def main(root):
    chance, series = random.Random(0), Series(root)
    words = [
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9)))
        for _ in range(30_000)
    ]
    zipf = [1 / rank for rank in range(1, len(words) + 1)]
    for n in range(1000):
        series.note(
            " ".join(chance.choices(words, zipf, k=1200)),
            slug=f"n{n}",
            title=" ".join(chance.sample(words, 6)),
        )
    series.build()
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Compressing, directory=root / "site")
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    queries = {
        "a rare word": words[5000],
        "the commonest word": words[0],
        "two common words": f"{words[20]} {words[50]}",
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium.find(playwright), args=chromium.QUIET
        )
        for name, query in queries.items():
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/search/", wait_until="networkidle")
            session = page.context.new_cdp_session(page)
            session.send("Network.emulateNetworkConditions", NETWORK)
            session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
            started = time.perf_counter()
            page.fill("input", query)
            page.wait_for_function("document.querySelector('#_found a')", polling=10)
            row(name, f"{time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
