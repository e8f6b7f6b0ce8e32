"""`serve`, with a browser watching."""

import http.client
import os
import random
import re
import signal
import time

import pytest
from playwright.sync_api import expect

from tests.processes import needs_posix, survivors, wait_until
from tests.series import cases

pytestmark = needs_posix
expect.set_options(timeout=20_000)


@pytest.fixture
def polling():
    return ""


@pytest.fixture
def served(series, polling):
    series.shows("It is {{ x }}.")
    series.note("Soon.", slug="b", front="draft: true")
    before = series.site(), series.records()
    with series.start(
        "serve",
        "--port",
        "0",
        env=os.environ | {"TMPDIR": str(series.root.parent), "WATCHFILES_FORCE_POLLING": polling},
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
    expect(text).to_contain_text("Again 2.")
    expect(page.locator(".notice")).to_contain_text("Now: Again 2.")
    expect(faults).to_contain_text("a correction is pending")
    outside.write_text("3")
    expect(text).to_contain_text("Again 3.")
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


SCRIPTS = [
    "report(x=int(Path('d').read_text()))",
    "import time; x = int(Path('d').read_text()); time.sleep(0.6); report(x=x + 10)",
    "Path('log').open('a').write('.'); raise ValueError(Path('d').read_text())",
    "os.system('date +%N > out'); report(x=int(Path('d').read_text()) + 20)",
    "while True: pass",
]


@cases(
    ("polling", "seed"),
    {
        "notices, seed 1": ("", 1),
        "notices, seed 2": ("", 2),
        "polling, seed 3": ("true", 3),
        "polling, seed 4": ("true", 4),
    },
)
def test_after_any_saves_it_ends_as_a_fresh_run_would(series, served, visit, seed):
    chance, page = random.Random(seed), visit(served + "b/")
    for _ in range(3):
        for script in [*chance.choices(SCRIPTS, k=3), chance.choice(SCRIPTS[:-1])]:
            series.note(
                f"Said {(word := chance.choice('pqr'))} {{{{ x }}}}.",
                script,
                slug="b",
                front="draft: true",
            )
            for value in chance.choices("123", k=2):
                time.sleep(chance.choice([0, 0.05, 0.4]))
                series.write("analysis/b/d", value)
        if "raise" in script:
            expect(page.locator("#_faults")).to_contain_text(f"ValueError: {value}")
        else:
            expect(page.locator(".text")).to_have_text(
                f"Said {word} {int(value) + [0, 10, 0, 20][SCRIPTS.index(script)]}."
            )
        expect(page.locator("#_faults", has_text="Running")).to_have_count(0)


@cases(
    "ending",
    {
        "then fails": "raise ValueError",
        "through another program": "os.system('date +%N > out'); report(x=1)",
    },
)
def test_a_script_that_writes_runs_once_for_a_save_and_never_for_prose(
    series, served, visit, ending
):
    page, log = visit(served + "b/"), series.root / "analysis/b/log"
    series.script(f"Path('log').open('a').write('.'); {ending}", slug="b")
    wait_until(log.exists)
    time.sleep(2)
    expect(page.locator("#_faults", has_text="Running")).to_have_count(0)
    runs = log.read_text()
    series.note("It is so: {{ x }}.")
    expect(visit(served + "a/").locator(".text")).to_have_text("It is so: 1.")
    time.sleep(1)
    assert (log.read_text(), len(runs) <= 2) == (runs, True)


def test_eight_tabs_follow_prose_while_a_script_runs_on(series, served, visit):
    first = visit(served + "a/")
    tabs = [first, *(first.context.new_page() for _ in range(7))]
    for tab in tabs[1:]:
        tab.goto(served + "a/")
    series.script("while True: pass")
    expect(first.locator("#_faults")).to_contain_text("Running a")
    series.note("Still {{ x }}.")
    for tab in tabs:
        expect(tab.locator(".text")).to_have_text("Still 1.")


def test_the_place_and_a_closed_panel_are_kept_through_styles_and_breakages(series, served, visit):
    series.note(
        "Words.\n\n" * 200 + "12 {{ x }}", slug="b", script="report(x=1)", front="draft: true"
    )
    page = visit(served + "b/")
    expect(page.locator(".text")).to_contain_text("12 1")
    page.evaluate("scrollTo(0, 3000)")
    series.write("templates/assets/custom.css", "@import 'more.css';")
    for red in (1, 2):
        series.write("templates/assets/more.css", f".text {{ color: rgb({red}, 0, 0) }}")
        expect(page.locator(".text")).to_have_css("color", f"rgb({red}, 0, 0)")
    for name, text in (("templates/feed.xml", "{{ no }}"), ("templates/note.html", "{% if")):
        broken = series.write(name, text)
        expect(page.locator("#_faults")).to_contain_text(name)
        if "feed" in name:
            page.click("#_faults summary")
        assert page.locator("#_faults").get_attribute("open") is None
        broken.unlink()
        expect(page.locator("#_faults")).not_to_contain_text(name)
    assert page.evaluate("scrollY") == 3000


def test_linked_data_and_links_to_drafts_are_as_a_build_has_them(series, served, visit, tmp_path):
    (outside := tmp_path / "value").write_text("no")
    series.note("{{ x }}", SCRIPTS[0], slug="b", front="draft: true")
    (series.root / "analysis/b/d").symlink_to(outside)
    series.note("It is {{ x }}: [b](b.md).")
    page = visit(served + "b/")
    expect(page.locator("#_faults")).to_contain_text("ValueError")
    outside.write_text("7")
    expect(page.locator(".text")).to_have_text("7")
    expect(page.locator("#_faults")).to_contain_text("b.md, which is a draft")


def test_a_save_replaces_only_the_paragraphs_that_changed(series, served, visit):
    page = visit(served + "a/")
    paragraphs = page.locator(".text > p")

    def save(*texts):
        series.note("\n\n".join(["It is {{ x }}.", *texts]))
        expect(paragraphs).to_have_text(["It is 1.", *texts])

    save("Second.", "Last.")
    paragraphs.evaluate_all("all => all.forEach((each) => (each.hasStayed = true))")
    save("Second.", "New.", "Newer.", "Last.")
    save("Second.", "Newer.", "Last.")
    assert paragraphs.evaluate_all("all => all.map((each) => !!each.hasStayed)") == [
        *(True, True, False, True)
    ]


def test_an_old_data_file_that_is_rewritten_with_its_times_kept_is_read_again(series, visit):
    data = series.write("analysis/a/n.txt", "12")
    series.shows("It is {{ x }}.", "report(x=int(Path('n.txt').read_text()))")
    time.sleep(2.1)  # past which the preview keeps a file's hash
    with series.start("serve", "--port", "0") as server:
        try:
            page = visit(re.search(r"http://\S+", server.stdout.readline())[0] + "a/")
            was = data.stat()
            data.write_text("34")
            os.utime(data, ns=(was.st_atime_ns, was.st_mtime_ns))
            expect(page.locator(".text")).to_contain_text("It is 34.")
        finally:
            server.terminate()
