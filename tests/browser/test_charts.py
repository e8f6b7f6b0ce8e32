"""Altair's and Plotly's charts as a reader has them: by touch, in the dark and on paper."""

import json

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
import plotly.offline
import pytest
from playwright.sync_api import expect

from onrecord.runtime.converters import plotly_charts
from tests.series import Series, cases

SCRIPT = """
    import altair as alt, plotly.express as px
    df = pd.DataFrame({"x": [1, 2, 3], "y": [3, 47, 20], "kind": ["The first kind", "Another", "A third"]})
    months = pd.DataFrame({"day": pd.to_datetime(["2026-03-01", "2026-03-02"]), "n": [1, 2]})
    report(
        a=alt.Chart(df, width=700).mark_circle().encode(x="x", y="y", color="kind"),
        p=px.scatter(df, x="x", y="y", color="kind", width=900),
        w=alt.Chart(months, width="container").mark_bar().encode(x="month(day):O", y="sum(n)"),
    )
"""
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
BOTH = cases("number", {"Altair": 0, "Plotly": 1})
MARKS = (".role-mark path", ".scatterlayer .point")
TOOLTIPS = ("#vg-tooltip-element.visible", ".hovertext")


@pytest.fixture(scope="module")
def address(host, tmp_path_factory):
    series = Series(tmp_path_factory.mktemp("charts"))
    figures = (f"{{{{ figure({name}, alt='Words for {name}') }}}}" for name in "apw")
    series.shows("\n\n".join(figures) + "\n\nMore." * 40, SCRIPT)
    return host(series) + "a/"


@pytest.fixture
def drawn(visit, address):
    def drawn(**options):
        page = visit(address, **options)
        expect(page.locator(".live.drawn")).to_have_count(3, timeout=30_000)
        return page

    return drawn


def middle(element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@BOTH
def test_a_wheel_scrolls_the_page(drawn, number):
    page = drawn()
    page.mouse.move(*middle(page.locator(".live").nth(number)))
    before = page.evaluate("scrollY")
    page.mouse.wheel(0, 200)
    page.wait_for_function(f"scrollY == {before + 200}", timeout=5000)
    assert page.errors == []


@BOTH
def test_a_swipe_scrolls_and_a_tap_shows_the_tooltip(drawn, number):
    page = drawn(**PHONE)
    chart = page.locator(".live").nth(number)
    (x, y), before = middle(chart), page.evaluate("scrollY")
    finger = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        points = [{"x": x, "y": y - 15 * step}]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_timeout(30)
    page.wait_for_timeout(200)  # at rest, so that the page is not flung
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.evaluate("scrollY") > before + 60
    x, y = middle(chart.locator(MARKS[number]).nth(1))
    page.touchscreen.tap(x + 5, y + 5)
    page.wait_for_timeout(400)
    expect(page.locator(TOOLTIPS[number])).to_contain_text("47")
    assert page.errors == []


@BOTH
def test_a_chart_fits_a_dark_phone_with_its_legend_and_its_words(drawn, number):
    page = drawn(**PHONE, color_scheme="dark")
    figure = page.locator(".chart").nth(number)
    assert figure.evaluate("figure => figure.scrollWidth - figure.clientWidth") == 0
    label = figure.locator(".live text", has_text="The first kind")
    box = label.bounding_box()
    assert (box["x"] > 0, box["x"] + box["width"] < 360, box["height"] >= 10) == (True, True, True)
    expect(label).to_have_css("fill", "rgb(230, 228, 220)")
    expect(page.get_by_role("img", name=f"Words for {'ap'[number]}")).to_have_count(1)


def test_a_container_is_filled_and_a_month_is_the_same_further_west(drawn):
    chart = drawn(timezone_id="America/Los_Angeles").locator(".live").nth(2)
    assert chart.locator("svg").bounding_box()["width"] == chart.bounding_box()["width"] > 500
    expect(chart.locator(".role-axis-label text").first).to_have_text("Mar")


def test_plotly_prints_as_a_chart_in_dark_ink_and_offers_no_sharing(drawn):
    page = drawn(color_scheme="dark")
    titles = page.locator(".modebar-btn").evaluate_all("all => all.map(one => one.dataset.title)")
    assert ("Zoom" in titles, [title for title in titles if "Share" in title]) == (True, [])
    page.emulate_media(media="print")
    expect(page.locator(".live .xtitle")).to_have_css("fill", "rgb(42, 63, 95)")
    expect(page.locator(".scatterlayer .point:visible")).to_have_count(3)
    expect(page.locator("svg.listing")).to_be_hidden()


def test_without_javascript_plotly_says_what_it_is_and_links_its_data(visit, address):
    figure = visit(address, java_script_enabled=False).locator(".chart").nth(1)
    expect(figure.locator("svg")).to_contain_text("An interactive chart")
    expect(figure.locator("a[href$='.csv']")).to_be_visible()


def test_a_tap_near_a_line_gives_its_nearest_point(visit, series, host):
    script = """
        import altair as alt
        df = pd.DataFrame({"x": [0, 5, 10], "y": [0, 47, 100]})
        report(f=alt.Chart(df).mark_line().encode(x="x", y="y"))
    """
    series.shows("{{ figure(f) }}", script)
    page = visit(host(series) + "a/", **PHONE)
    x, y = middle(page.locator(".live.drawn .role-mark path"))
    page.touchscreen.tap(x - 12, y - 12)
    expect(page.locator(TOOLTIPS[0])).to_contain_text("47")


def test_a_click_and_a_list_still_work_on_the_rows_that_are_published(visit, series, host):
    script = """
        import altair as alt
        df = pd.DataFrame({"x": [1, 2, 3], "g": ["a", "a", "b"]})
        click = alt.selection_point(empty=False)
        pick = alt.selection_point(fields=["g"], bind=alt.binding_select(options=["a", "b"]), value="a")
        colour = alt.condition(click, alt.value("red"), alt.value("gray"))
        dots = alt.Chart(df).mark_circle(size=400).encode(x="x", color=colour)
        report(f=dots.add_params(click, pick).transform_filter(pick))
    """
    series.shows("{{ figure(f) }}", script)
    page = visit(host(series) + "a/")
    dots = page.locator(".live.drawn .role-mark path")
    dots.first.click()
    expect(page.locator(".live .role-mark path[fill=red]")).to_have_count(1)
    page.select_option(".live select", "b")
    expect(dots).to_have_count(1)


def summaries():
    """Histograms and boxes of seeded data, of many sizes and scales."""
    chance = np.random.RandomState(0)
    for turn in range(48):
        rows = chance.choice([1, 2, 5, 31, 200])
        values = chance.standard_t(3, rows) * 10.0 ** chance.randint(-2, 4) + chance.choice([0, 50])
        values = values.round(chance.choice([0, 1, 9]))
        df = pd.DataFrame(
            {"v": values, "w": chance.rand(rows), "g": chance.choice(["a", "b"], rows)}
        )
        yield [
            px.histogram(df, x="v", color="g", nbins=[None, 7][turn % 2]),
            px.histogram(df, y="v", x="w", orientation="h", histfunc=["avg", "max", "sum"][turn % 3]),
            px.histogram(df, x="v", histnorm=["percent", "probability density", "density"][turn % 3], cumulative=turn % 5 == 0),
            px.histogram(df, x="g", y="w"),
            px.box(df, x="g", y="v", notched=True),
            go.Figure(go.Box(x=df.v, name="n", boxmean="sd", quartilemethod=["exclusive", "inclusive"][turn // 6 % 2] if rows > 1 else None)),
        ][turn // 2 % 6]  # fmt: skip


def test_bins_and_boxes_are_those_that_plotly_would_work_out(visit):
    page = visit("about:blank")
    page.add_script_tag(content=plotly.offline.get_plotlyjs())
    worked_out = """async (spec) => {
        const { calcdata } = await Plotly.newPlot(document.body, spec);
        return calcdata.flat().flatMap(one => one.pts2
            ? [one.pos, one.lf, one.q1, one.med, one.q3, one.uf, ...one.pts2.map(point => point.v),
               ...(spec.data[0].notched ? [one.ln] : [one.mean, one.sd])]
            : one.s ? [one.p, one.s] : []);
    }"""
    for chart in summaries():
        given, ours = chart.to_json(), plotly_charts.convert(chart).spec
        theirs = page.evaluate(worked_out, json.loads(given))
        assert page.evaluate(worked_out, json.loads(ours)) == pytest.approx(theirs), given[:300]
