"""Long tables, row labels, and what is too wide for the page."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.series import Series, cases

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
SCRIPT = """
    from great_tables import GT
    d = pd.DataFrame({"g": ["north"] * 25 + ["south"] * 25, "k": [f"k{n}" for n in range(50)]})
    d["v"] = [(n * 7 % 50 - 10) * 1000.5 for n in range(50)]
    d.loc[3, "v"] = None
    levels = d.set_index(["g", "k"])
    wide = levels[23:27].assign(**{f"column{n}": n for n in range(20)})
    report(ours=levels, styler=levels.style, huge=pd.concat([levels] * 60), wide=wide, heat=wide.style.background_gradient())
    report(gt=GT(d, rowname_col="k", groupname_col="g").fmt_number("v", compact=True))
    # %% wide
    print("word " * 60)
"""
FORMULA = " + ".join(rf"\beta_{{{letter}}} x_{{{letter}}}" for letter in "abcdefghijklmnopqrstuv")
WIDE = f"""
{{{{ table(wide) }}}} {{{{ table(heat) }}}} {{{{ output("wide") }}}}

$${FORMULA}$$ {{#eq-long}}

```
{"code " * 60}
```
"""
LONG = ["ours", "styler", "gt"]
LABELS = "rows => rows.map(row => [...row.querySelectorAll('th')].pop()?.textContent.trim())"


@pytest.fixture(scope="module")
def site(host, tmp_path_factory):
    series = Series(tmp_path_factory.mktemp("tables"))
    series.note(WIDE, SCRIPT, slug="wide")
    for name in (*LONG, "huge"):
        series.note(f"{{{{ table(notes.wide.{name}) }}}}", slug=name)
    series.build()
    return host(series)


def labels(page):
    found = page.locator("tbody tr:visible").evaluate_all(LABELS)
    return [label for label in found if label.startswith("k")]


def opened(visit, address, **options):
    page = visit(address, **options)
    page.wait_for_selector(".table-tools")
    page.wait_for_load_state("networkidle")
    return page


@pytest.mark.parametrize("name", LONG)
def test_a_long_table_starts_folded_and_is_whole_in_print_and_without_scripts(visit, site, name):
    page = opened(visit, f"{site}{name}/", **PHONE)
    assert len(labels(page)) == 20
    page.get_by_role("button", name="Show all 50 rows").tap()
    assert len(labels(page)) == 50
    page.get_by_role("searchbox").fill("SOUTH k4")
    assert labels(page) == [f"k{n}" for n in range(40, 50)]
    assert page.get_by_role("status").inner_text() == "10 of 50 rows match"
    assert "south" in page.locator("tbody tr:visible").first.inner_text()
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()
    page.emulate_media(media="print")
    assert (len(labels(page)), page.get_by_role("searchbox").count(), page.errors) == (50, 0, [])
    assert len(labels(visit(f"{site}{name}/", java_script_enabled=False))) == 50


@cases(
    ("name", "up", "down"),
    {
        "ours": ("ours", ["k0", "k43", "k36"], ["k7", "k14", "k21"]),
        "merged labels": ("styler", ["k0", "k43", "k36"], ["k7", "k14", "k21"]),
        "within groups": ("gt", ["k0", "k22", "k15"], ["k7", "k14", "k21"]),
        "with no node for each cell": ("huge", ["k0"] * 3, ["k7"] * 3),
    },
)
def test_the_keyboard_sorts_by_value_and_back(visit, site, name, up, down):
    page = opened(visit, f"{site}{name}/")
    page.get_by_role("button", name="Sort by v").focus()
    for first, order in ((up, ["ascending"]), (down, ["descending"]), (["k0", "k1", "k2"], [])):
        page.keyboard.press("Enter")
        assert labels(page)[:3] == first
        assert (
            page.locator("[aria-sort]").evaluate_all("all => all.map(th => th.ariaSort)") == order
        )


def test_a_page_without_a_long_table_fetches_nothing_for_one(visit, site):
    page = visit(f"{site}wide/")
    page.wait_for_load_state("networkidle")
    assert not [address for address in page.requested if "/tables." in address]


@pytest.mark.parametrize("number", [0, 1], ids=["ours", "merged labels"])
def test_every_level_of_labels_stays_in_view(visit, site, number):
    box = visit(f"{site}wide/", **PHONE).locator(".scroll.measured").nth(number)
    box.scroll_into_view_if_needed()
    seen = box.evaluate("""box => {
        box.scrollLeft = 400;
        return [...box.querySelectorAll("tbody th")].map((cell) => {
            const { left, top, width } = cell.getBoundingClientRect();
            return document.elementFromPoint(left + width / 2, top + 9) === cell;
        });
    }""")
    assert len(seen) >= 6 and all(seen)


def test_a_librarys_number_opens_its_source(visit, site):
    page = opened(visit, f"{site}gt/", **PHONE)
    page.get_by_text("−3.00K").tap()
    assert "Unrounded\n-3001.5" in page.locator(".source").inner_text()


@pytest.mark.parametrize("selector", [".maths", ".output", "pre:not(.output)", ".scroll"])
def test_what_is_cut_off_shows_that_it_scrolls(visit, site, selector):
    page = visit(f"{site}wide/", **PHONE)
    page.add_style_tag(content=".text * { color: transparent !important }")
    box = page.locator(f".text {selector}").first
    box.scroll_into_view_if_needed()

    def right_edge():
        place = box.bounding_box()
        middle = {"x": place["x"] + place["width"] - 4, "y": place["y"] + place["height"] / 2}
        return page.screenshot(clip=middle | {"width": 2, "height": 2})

    with_more = right_edge()
    box.evaluate("box => box.scrollLeft = box.scrollWidth")
    assert right_edge() != with_more


@pytest.mark.parametrize("has_scripts", [True, False], ids=["shrunk", "without scripts"])
def test_print_keeps_colours_and_an_equation_clear_of_its_number(visit, site, has_scripts):
    page = visit(f"{site}wide/", java_script_enabled=has_scripts, viewport={"width": 640, "height": 900})  # fmt: skip
    page.wait_for_load_state("networkidle")
    page.emulate_media(media="print")
    maths, number = (
        page.locator(f".equation {part}").bounding_box() for part in ("math", ".label")
    )
    is_beside = maths["x"] + maths["width"] <= number["x"]
    assert is_beside if has_scripts else number["y"] >= maths["y"] + maths["height"]
    cell = page.locator(".styled td[style*=background]").first
    look = cell.evaluate("cell => [getComputedStyle(cell).backgroundColor, cell.style.backgroundColor, getComputedStyle(cell).printColorAdjust]")  # fmt: skip
    assert look == [look[1], look[1], "exact"]
