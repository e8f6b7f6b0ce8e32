"""Figures, tables, formulas and citations, in each scheme, on a phone and in print."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from onrecord.runtime.converters.matplotlib_figures.legibility import contrast
from tests.series import Series

GALLERY = """
    import seaborn as sns, plotnine as p9
    r, figs = np.random.default_rng(0), {}
    def new(name, **options):
        figs[name], axes = plt.subplots(**options)
        return axes
    ax = new("heat"); m = r.random((3, 4)); figs["heat"].colorbar(ax.imshow(m))
    for (i, j), each in np.ndenumerate(m): ax.text(j, i, f"{each:.1f}", ha="center")
    ax = new("bar"); ax.plot([0, 1], "k"); figs["bar"].colorbar(ax.scatter([0, 1], [1, 0], c=[0, 1]))
    ax = new("inside"); ax.bar_label(ax.barh(["a very long label for a bar", "b"], [1, 2]), label_type="center")
    ax = new("pale"); ax.bar_label(ax.bar(["a"], [1], color="yellow"), label_type="center", color="white")
    new("pie").pie([1, 2, 3], autopct="%d", labels=list("abc"))
    new("crowd").scatter(*r.random((2, 3000)))
    for ax in new("wide", ncols=3, figsize=(12, 3)): ax.plot(r.random(9), "k")
    new("navy").plot([1, 2], color="navy", lw=4)
    for style in ("ggplot", "dark_background", "default"):
        with plt.style.context(style): new(style.replace("_", "")).plot([1, 2], lw=4)
    figs["nine"] = (p9.ggplot(pd.DataFrame({"a": [1, 2]}), p9.aes("a", "a")) + p9.geom_line(size=2)).draw()
    sns.set_theme(); sns.heatmap(m, annot=True, ax=new("sns"))
    labels = ["meta-llama/Llama-Instruct-Turbo-abcdefghijk", "b"]
    report(figs=figs, t=pd.DataFrame(r.random((2, 12)) * 1e4, labels, [f"measure_{n}" for n in "abcdefghijkl"]))
"""
NOTE = r"""
    As @k says, $a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q+r+s+t+u+v+w+x+y+z$ and
    $\frac{abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz}{x}$ are
    {{ quoted("somewhat more than one would have thought, given all that had gone before", source="s") }}.

    $$\left(\begin{matrix}a\\b\\c\end{matrix}\right)$$

    {{ table(t) }}

    {% for name, each in figs.items() %}
    {{ figure(each, id=name) }}
    {% endfor %}
"""
PHONE = {"viewport": {"width": 360, "height": 740}}
BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def gallery(tmp_path_factory, host):
    series = Series(tmp_path_factory.mktemp("gallery"))
    series.write("content/r.bib", "@book{k, author={Li}, title={The work}}")
    series.shows(NOTE, GALLERY)
    return host(series) + "a/"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_label_and_line_stands_out_from_what_is_behind_it(visit, gallery, scheme):
    page = visit(gallery, color_scheme=scheme, device_scale_factor=2)
    page.evaluate("document.fonts.ready")
    shot = np.array(Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")) / 255
    boxes = page.locator(".chart text, #fig-navy [style*='000080']").evaluate_all(BOXES)
    assert len(boxes) > 150
    for box in boxes:
        top, bottom, left, right = (
            int(box[side] * 2) for side in ("top", "bottom", "left", "right")
        )
        pixels = shot[top:bottom, left:right].reshape(-1, 3)
        behind = np.median(pixels, axis=0)
        assert contrast(pixels[np.abs(pixels - behind).sum(axis=1).argmax()], behind) >= 3, box


def test_on_a_phone_nothing_spills_or_is_too_small_and_row_labels_stay(visit, gallery):
    page = visit(gallery, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    sizes = "all => all.map(e => parseFloat(getComputedStyle(e).fontSize) * e.ownerSVGElement.getScreenCTM().a)"
    assert min(page.locator(".chart text").evaluate_all(sizes)) >= 7
    label, number = page.locator("tbody th").first, page.locator("tbody td").first
    assert sum(number.bounding_box()[side] for side in ("x", "width")) < 360
    page.locator(".scroll").evaluate("box => box.scrollLeft = 5000")
    assert label.bounding_box()["x"] == 16


def test_a_wide_figure_takes_the_margin_and_any_can_be_enlarged(visit, gallery):
    page = visit(gallery)
    assert page.locator("#fig-wide svg").bounding_box()["width"] > 800
    page.click("#fig-pie .enlarge")
    assert page.locator("dialog svg").bounding_box()["width"] > 1000
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)


def test_every_column_prints(visit, gallery):
    page = visit(gallery, viewport={"width": 642, "height": 900})  # A4, inside its margins
    page.emulate_media(media="print")
    assert (
        page.locator("table").bounding_box()["width"]
        <= 642 + 265 * page.locator(".landscape").count()
    )


def test_a_citation_shows_its_reference_in_place(visit, gallery):
    page = visit(gallery, **PHONE)
    page.click(".citation")
    expect(page.locator(".source")).to_have_text("Li (n.d.). The work.")
    assert page.evaluate("scrollY") == 0


def test_brackets_stretch_in_a_font_that_only_pages_with_maths_fetch(visit, gallery):
    for address, fetched in ((gallery + "../", False), (gallery, True)):
        (page := visit(address)).wait_for_load_state("networkidle")
        assert any("math.woff2" in url for url in page.requested) == fetched
    assert page.locator(".maths mo").first.bounding_box()["height"] > 50


def test_interactive_charts_have_tooltips_and_ask_nothing_of_other_hosts(visit, series, host):
    script = """
        import altair as alt, plotly.express as px
        df = pd.DataFrame({"x": [1, 2], "y": [3, 47]})
        report(a=alt.Chart(df).mark_circle(size=900).encode(x="x", y="y"), p=px.scatter(df, x="x", y="y"))
    """
    series.shows(
        "Only 12 typed.\n\n{{ figure(a) }}\n\n{{ figure(p) }}", script, front="numbers: typed"
    )
    page = visit((address := host(series)) + "a/")
    for mark, tip in (
        (".live .mark-symbol path", "#vg-tooltip-element"),
        (".live .point", ".hovertext"),
    ):
        page.locator(mark).last.hover(force=True)
        expect(page.locator(tip)).to_contain_text("47")
    expect(page.locator(".chart > svg:visible")).to_have_count(0)
    assert (page.errors, all(url.startswith(address) for url in page.requested)) == ([], True)
    page.click(".reveal")
    assert page.evaluate("CSS.highlights.get('typed').size") == 1
    page.emulate_media(media="print")
    expect(page.locator(".chart > svg:visible, .live.plotly:visible")).to_have_count(2)
    assert not any("plotly" in url for url in visit(address).requested)
