"""The built site, under a sub-path, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PAGES = [
    *(("shipped", path) for path in ("", "mt-bench/", "self-preference/", "self-preference/plan/")),
    *(("shipped", path) for path in ("corrections/", "search/", "404.html")),
    *(("shipped", f"code/analysis/{name}.py.html") for name in ("mt-bench/run", "charts")),
    *(("corrected", path) for path in ("", "a/", "gone/", "corrections/")),
]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
LINKS = "links => links.map(each => each.href)"


@pytest.mark.parametrize(("site", "path"), PAGES)
def test_a_page_is_whole_accessible_and_self_contained(visit, sites, site, path):
    page = visit(sites[site] + path, viewport={"width": 1280, "height": 800})
    for scheme, width in (("light", 1280), ("dark", 1280), ("light", 960), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if width != 960:
            violations = Axe().run(page)
            assert violations.violations_count == 0, violations.generate_report()
    assert page.errors == []
    assert all(url.startswith(sites[site]) for url in page.requested)
    for link in set(page.locator("a[href]").evaluate_all(LINKS)):
        if link.startswith("http://127.0.0.1"):
            address, _, fragment = link.partition("#")
            response = page.request.get(address)
            assert response.ok, link
            assert not fragment or f'id="{fragment}"' in response.text(), link


@pytest.mark.parametrize("site", ["shipped", "corrected"])  # built with and without a url
def test_the_404_page_leads_home_from_any_depth(visit, sites, site):
    page = visit(sites[site] + "no/such/page/")
    page.wait_for_load_state("networkidle")
    page.click("#_home")
    expect(page).to_have_url(sites[site])


def test_an_old_address_redirects(visit, sites):
    expect(visit(sites["corrected"] + "old/#_history")).to_have_url(
        sites["corrected"] + "a/#_history"
    )


def test_a_note_reads_without_javascript(visit, sites):
    page = visit(sites["shipped"] + "mt-bench/", java_script_enabled=False)
    assert "in 953 of those, or 88.4% [86.4%, 90.2%]." in page.inner_text("main")
    for selector in ("math", ".chart svg", "table", ".aside", ".notice"):
        expect(page.locator(selector).first).to_be_visible()
    expect(page.locator(".reveal")).to_be_hidden()


def test_a_margin_note_unfolds_on_a_phone_and_in_print(visit, sites):
    page = visit(sites["shipped"] + "mt-bench/", **PHONE)
    first, second = page.locator(".aside").all()[:2]
    expect(first).to_be_hidden()
    page.locator(".footnote-ref").first.tap()
    expect(first).to_be_visible()
    page.emulate_media(media="print")
    expect(second).to_be_visible()


def test_figures_follow_the_dark_scheme(visit, sites):
    page = visit(sites["shipped"] + "mt-bench/", color_scheme="dark")
    ink = page.evaluate("getComputedStyle(document.body).color")
    expect(page.locator(".chart text").first).to_have_css("fill", ink)


@pytest.mark.parametrize("way", ["click", "tap"])
def test_a_number_shows_its_source_when_asked(visit, sites, way):
    page = visit(sites["shipped"] + "mt-bench/", **PHONE)
    number = page.locator("h1 data").first
    assert (
        page.get_by_role("heading", level=1).aria_snapshot()
        == '- heading "88% agreement, 13 points of error" [level=1]'
    )
    getattr(number, way)()
    panel = page.get_by_role("dialog")
    expect(panel).to_contain_text(f"{953 / 1078}")
    expect(panel).to_contain_text("agreement.accuracy.value")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    panel.get_by_role("link", name="run.py").click()
    line = page.locator("code > span:has(:target)")
    expect(line).to_have_text("agreement=judging.agreement(pairs),")
    expect(line).to_be_in_viewport()
    assert page.locator("td").first.inner_text() == "81"
    page.get_by_role("link", name="analysis/judging.py").click()
    assert "def agreement" in page.inner_text("main")


def test_a_number_shows_its_source_by_keyboard(visit, sites):
    page = visit(sites["shipped"])
    assert page.locator("[data-key][tabindex]").count() == 0
    page.locator(".reveal").press("Enter")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("analysis/mt-bench/run.py")
    violations = Axe().run(page)
    assert violations.violations_count == 0, violations.generate_report()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(":focus")).to_have_text("88%")


def test_search_loads_only_when_used(visit, sites):
    page = visit(sites["shipped"] + "search/")
    assert not any(url.endswith("/0.json") for url in page.requested)
    page.fill("input", "Cohen's LUCKY")
    expect(page.get_by_role("status")).to_have_text("1 page found")
    page.click("#_found a")
    expect(page).to_have_url(sites["shipped"] + "mt-bench/")


def test_a_source_stays_in_view_names_each_script_and_a_table_can_be_skipped(visit, series, host):
    series.note("{{ x }}", "report(x=1)", slug="b")
    series.shows(
        "{{ table(t) }}\n\n" + "Words.\n\n" * 30 + '{{ x + notes["b"].x }}',
        "report(x=1, t={'k': 2})",
    )
    page = visit(host(series) + "a/", **PHONE)
    page.locator(".reveal").press("Enter")
    page.get_by_role("button", name="Skip these numbers").press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("CSV")
    (number := page.locator("p > data")).evaluate("each => each.scrollIntoView(false)")
    number.click()
    expect(page.get_by_role("dialog")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="run.py")).to_have_count(2)
