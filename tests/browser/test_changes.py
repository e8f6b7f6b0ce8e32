"""The page of changes, on a phone."""

from tests.series import Series

SCRIPT = """
    t = pd.DataFrame({{f'column_{{n}}': [1000.5 + n, 2000.5] for n in range(12)}}, index=['p', 'q'])
    t.loc['p', 'column_11'] = {}
    report(t={})
"""


def test_a_wide_table_opens_at_the_cell_that_changed(visit, host, tmp_path):
    series = Series(tmp_path)
    series.shows("{{ table(t) }}", SCRIPT.format(7, "t"))
    series.script(SCRIPT.format(8, "pd.concat([t, t.loc[['q']].rename({'q': 'r'})])"))
    series.correct()
    page = visit(host(series) + "a/v2/changes/", viewport={"width": 360, "height": 700})
    box = page.locator(".compared td del").bounding_box()
    assert 0 < box["x"] < box["x"] + box["width"] <= 360
    assert page.evaluate("document.documentElement.scrollWidth") == 360
