"""Reading in Firefox, which Playwright cannot drive: a page tries the site and reports back."""

import queue
import shutil
import subprocess

import pytest

from tests.browser.conftest import StaticHost

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
READER = """<!doctype html><iframe width="360" height="740"></iframe><script type="module">
const frame = document.querySelector("iframe"), seen = [];
const open = (path) => new Promise((done) => { frame.onload = () => done(frame.contentDocument); frame.src = path; });
try {
  let page = await open("mt-bench/");
  await page.fonts.ready;
  page.querySelector("h1 data").click();
  seen.push(page.querySelector(".source").textContent.includes("agreement.accuracy.value"));
  page.querySelector(".citation").click();
  seen.push(page.querySelector(".source").textContent.includes("Zheng"));
  page.querySelector(".reveal").click();
  page.querySelector(".enlarge").click();
  seen.push(page.querySelector("dialog svg").getBoundingClientRect().width > 500);
  for (const path of ["./", "mt-bench/", "self-preference/", "corrections/", "code/analysis/judging.py.html"]) {
    seen.push((await open(path + "?")).documentElement.scrollWidth <= 360);
  }
  page = await open("search/?q=lucky");
  while (!page.querySelector("#_found mark")) await new Promise((done) => setTimeout(done, 50));
} catch (error) { seen.push(error.name); }
fetch("seen/" + seen.join());
</script>"""
QUIET = ("network.dns.disabled", "app.update.disabledForTesting")


@pytest.mark.skipif(not FIREFOX, reason="no Firefox was found")
def test_a_note_can_be_read_checked_and_searched(shipped, host, series, tmp_path, monkeypatch):
    shutil.copytree(shipped.root / "site", series.root / "site")
    series.write("site/reader.html", READER)
    (tmp_path / "user.js").write_text(
        "".join(f'user_pref("{setting}", true);\n' for setting in QUIET)
    )
    asked = queue.SimpleQueue()
    monkeypatch.setattr(
        StaticHost, "log_message", lambda self, *_: "/seen/" in self.path and asked.put(self.path)
    )
    command = [
        FIREFOX,
        "--headless",
        "--no-remote",
        "--profile",
        tmp_path,
        host(series) + "reader.html",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as firefox:
        try:
            assert asked.get(timeout=120).partition("/seen/")[2].split(",") == ["true"] * 8
        finally:
            firefox.terminate()
