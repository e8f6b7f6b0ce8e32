"""`serve`, with a browser watching."""

import http.client
import os
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.processes import needs_posix, survivors, wait_until

pytestmark = needs_posix
expect.set_options(timeout=30_000)


@pytest.fixture
def served(series):
    series.shows("It is {{ x }}.")
    series.note("Soon.", slug="b", front="draft: true")
    before = series.site(), series.records()
    with series.start(
        "serve", "--port", "0", env=os.environ | {"TMPDIR": str(series.root.parent)}
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
            assert (
                "Traceback (most recent call last):\n  File"
                not in server.communicate(timeout=20)[1]
            )
    assert server.returncode == 0
    assert (series.site(), series.records()) == before
    wait_until(lambda: not survivors(series.root.parent))


def test_saves_reload_in_place_and_errors_come_and_go(series, served, visit, tmp_path):
    page = visit(served + "a/")
    text, faults = page.locator(".text"), page.locator("#_faults")
    page.evaluate("window.stayed = true")
    series.note("Now it is {{ x }}.")
    expect(text).to_have_text("Now it is 1.")

    series.note("Now it is {{ y }}.")
    expect(faults).to_contain_text("content/a.md:6: error: 'y' is not a result")
    expect(text).to_have_text("Now it is 1.")
    series.note("Again {{ x }}.")
    expect(faults).to_have_count(0)

    outside = tmp_path / "elsewhere/value"
    outside.parent.mkdir()
    outside.write_text("2")
    series.script(f"report(x=int(Path({str(outside)!r}).read_text()))")
    expect(text).to_have_text("Again 2.")
    expect(faults).to_contain_text("a correction is pending")
    outside.write_text("3")
    expect(text).to_have_text("Again 3.")
    assert page.evaluate("window.stayed")

    series.write("templates/assets/custom.css", ".text { color: rgb(1, 2, 3) }")
    expect(text).to_have_css("color", "rgb(1, 2, 3)")


def test_it_serves_drafts_and_nothing_outside_the_preview(series, served):
    def get(path, **headers):
        connection = http.client.HTTPConnection(served.split("/")[2])
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    assert (get("/b/"), get("/b")) == (200, 302)
    for path in (
        "/content/a.md",
        "/../content/a.md",
        "/%2e%2e/content/a.md",
        f"/{series.root}/content/a.md",
    ):
        assert get(path) == 404
    assert get("/b/", Host="other.example") == 403
