"""Results in prose, tables and figures."""

import csv
import io
import re
from xml.etree import ElementTree

from tests.series import cases, words

RESULTS = """
    import statsmodels.formula.api as smf
    rates = pd.DataFrame(
        {"n": [10, 20], "win": [0.5, 0.25], "gap": [Estimate(.1272, .0953, .1591), Estimate(-.05, -.08, -.02)]},
        index=pd.Index(["gpt-4", "llama"], name="model"))
    line = pd.DataFrame({"x": [0, 1, 2, 3], "y": [1.0, 3.1, 4.9, 7.0]})
    report(n=np.int64(3), half=np.float64(0.5), small=np.float32(2.675), yes=np.bool_(True), name="Ada")
    report(gap=Estimate(.1272, .0953, .1591), rates=rates, wins=rates.win, fit=smf.ols("y ~ x", line).fit())
    report(day=datetime.date(2026, 7, 10), many=[3, 1, 2], d={"items": 4, "b": 5}, nothing=None, table=7)
    report(deep=pd.DataFrame({"v": [1, 2, 3]}, pd.MultiIndex.from_tuples([("a", "x"), ("a", "y"), ("b", "x")])))
    report(plain=rates.reset_index(), kinds=pd.Series(pd.Categorical(["u", "v"])), nan=np.nan, inf=np.inf)
"""


@cases(
    ("source", "text"),
    {
        "plain values": (
            "{{ n }} {{ half }} {{ yes }} {{ name }} {{ day }} {{ table }}",
            "3 0.5 True Ada 2026-07-10 7",
        ),
        "rounding": (
            "{{ small | fixed(2) }} {{ small | round(2) }} {{ small | round(1, 'floor') }}",
            "2.68 2.68 2.6",
        ),
        "estimate": ("{{ gap | signed(4) }}", "+0.1272 [+0.0953, +0.1591]"),
        "interval": (
            "{{ gap | interval(4) }} {{ gap | percent(0) | interval }}",
            "[0.0953, 0.1591] [10%, 16%]",
        ),
        "estimate's value": ("{{ gap.value | points(1) | signed }}", "+12.7"),
        "arithmetic": ("{{ (gap.high - gap.low) | fixed(2) }} {{ n * 2 }}", "0.06 6"),
        "scaled estimate": ("{{ (-gap * 100) | fixed(0) }}", "−13 [−16, −10]"),
        "table cell": ('{{ rates["gpt-4"].gap.low | fixed(2) }} {{ wins.llama }}', "0.10 0.25"),
        "loop over rows": (
            "{% for r in rates %}{{ r.model }}={{ r.n }} {% endfor %}",
            "gpt-4=10 llama=20",
        ),
        "loop over a Series": (
            "{% for k, v in wins.items() %}{{ k }}={{ v }} {% endfor %}",
            "gpt-4=0.5 llama=0.25",
        ),
        "max and sum": (
            '{{ (rates | max(attribute="n")).label }} {{ rates | sum(attribute="n") }}',
            "llama 30",
        ),
        "map and join": (
            '{{ rates | map(attribute="win") | map("percent", 0) | join(", ", last=" and ") }}',
            "50% and 25%",
        ),
        "sort": ('{{ (rates | sort(attribute="gap.value"))[0].label }}', "llama"),
        "fitted model": (
            "{{ fit.x.estimate | fixed(2) }} {{ fit.x.se | fixed(3) }} {{ fit.x.p | pvalue }}",
            "1.98 0.042 4.6 × 10⁻⁴",
        ),
        "dict and list": (
            "{{ d.items }} {{ d | length | words }} {{ many | sort | first }} {{ many[1] }}",
            "4 two 1 1",
        ),
        "index levels": ('{{ deep["a", "y"].v }} {{ deep["b"]["x"].v }} {{ kinds[1] }}', "2 3 v"),
        "unlabelled table": ('{{ plain[1].n }} {{ plain["llama"].n }}', "20 20"),
        "methods": ("{{ day.year }} {{ day.strftime('%B') }} {{ name | upper }}", "2026 July ADA"),
        "joined text": (
            '{{ "n is " ~ n ~ ", *half* is " ~ half | percent }}',
            "n is 3, half is 50%",
        ),
        "macro": ("{% macro pc(v) %}{{ v | percent(0) }}{% endmacro %}{{ pc(half) }}", "50%"),
        "tests": ("{{ 'no' if nothing is none else nothing }} {{ 'ok' if yes is true }}", "no ok"),
        "loop index": (
            "{% for v in many %}({{ loop.index }}) {{ v }} {% endfor %}",
            "(1) 3 (2) 1 (3) 2",
        ),
        "namespace": (
            "{% set ns = namespace(t=0) %}{% for v in many %}{% set ns.t = ns.t + v %}{% endfor %}{{ ns.t }}",
            "6",
        ),
    },
)
def test_prose_shows(series, source, text):
    assert series.shows(source, RESULTS) == text


@cases(
    ("source", "message"),
    {
        "misspelt name": ("{{ gapp }}", "Did you mean 'gap'?"),
        "misspelt name, filtered": ("{{ gapp.low | fixed(2) }}", "Did you mean 'gap'?"),
        "misspelt field": ("{{ gap.lo }}", "Did you mean 'low'?"),
        "misspelt row": ('{{ rates["gpt4"].n }}', "Did you mean 'gpt-4'?"),
        "column before row": ("{{ rates.win }}", "read by row, then column"),
        "nan": ("{{ nan }}", "nan is nan"),
        "infinity": ("{{ inf | fixed(1) }}", "inf is inf"),
        "None": ("{{ nothing }}", "nothing is None"),
        "nan joined": ('{{ "about " ~ nan }}', "nan is nan"),
        "nan formatted": ('{{ "%.2f" | format(nan) }}', "format(nan) is nan"),
        "text as a number": ("{{ name | percent }}", "not a number"),
        "misspelt filter": ("{{ half | precent }}", "Did you mean 'percent'?"),
        "negative digits": ("{{ half | fixed(-1) }}", "digits"),
        "bare table": ("{{ rates }}", "table(…)"),
        "estimate compared": ("{% if gap > 0 %}a{% endif %}", "Name its .value"),
        "misspelt in a test": ("{% if gapp %}a{% endif %}", "Did you mean"),
        "division by zero": ("{{ n / 0 }}", "ZeroDivisionError"),
        "syntax": ("{{ n | }}", "expected token"),
        "misspelt column": ('{{ table(rates, columns=["wn"]) }}', "Did you mean 'win'?"),
        "number as a figure": ("{{ figure(n) }}", "needs a figure"),
        "table in a heading": ("## Head {{ table(rates) }}", "cannot stand in a heading"),
        "macro sliced": ("{% macro m() %}{{ n }}{% endmacro %}{{ m()[:2] }}", "cut up"),
        "unknown reference": ("See @tbl-none.", "refers to nothing"),
        "unknown note": ('{{ notes["b"].x }}', "no published note 'b'"),
    },
)
def test_a_mistake_is_an_error_at_its_line(series, source, message):
    series.note(f"Fine.\n\n{source}", RESULTS)
    error = series.fail()
    assert "content/a.md:8: error" in error
    assert message in error


def test_every_fault_is_reported_at_once(series):
    series.note("{{ one }}\n\n{{ two | fixed(1) }}\n\n[link](nowhere.md)", "report(x=1)")
    series.note("Typed: 42.\n{{ x }}", "raise KeyError('oops')", slug="b")
    series.note("Fine.", slug="c", front="darft: true")
    places = re.findall(r"^(\S+): error", series.fail(), re.M)
    assert sorted(places) == [
        *("analysis/b/run.py:2", "content/a.md:10", "content/a.md:6", "content/a.md:8"),
        *("content/b.md:6", "content/c.md:4"),
    ]


def test_a_table_takes_headings_formats_and_a_reference(series):
    text = series.shows(
        """
        See @tbl-rates.

        {{ table(rates, id="rates", caption="Wins of *all* {{ n }}", digits=3, highlight="llama",
                 columns={"win": "Won", "gap": {"heading": "Gap", "format": "signed(2)"}}) }}
        """,
        RESULTS,
    )
    assert text.startswith("See Table 1. Table 1. Wins of all 3")
    assert series.rows() == [
        ["model", "Won", "Gap"],
        ["gpt-4", "0.500", "+0.13 [+0.10, +0.16]"],
        ["llama", "0.250", "−0.05 [−0.08, −0.02]"],
    ]
    assert words(series.body().find(".//tr[@class='highlight']/th")) == "llama"


def test_cells_keep_their_form_and_a_meaningless_index_is_hidden(series):
    script = """
        frame = pd.DataFrame({"code": ["007", None], "share": [0.5, 0.25], "n": [1, 2], "x": [np.nan, 1.5]})
        report(t=frame.sort_values("share"))
    """
    series.shows("{{ table(t) }}", script)
    assert series.rows() == [
        ["code", "share", "n", "x"],
        ["–", "0.25", "2", "1.5"],
        ["007", "0.50", "1", "–"],
    ]


def test_a_missing_date_is_a_dash_and_a_count_among_floats_is_whole(series):
    script = """
        report(t=pd.DataFrame({"day": pd.to_datetime(["2026-01-02", None]), "v": [1, 2]}))
        report(d={"rows": 745, "mean": 1.25}, s=pd.Series([1.0, 2.5]).describe().head(2))
    """
    series.shows("{{ table(t) }}\n\n{{ table(d) }}\n\n{{ table(s, digits=2) }}", script)
    assert series.rows() == [
        *(["day", "v"], ["2026-01-02", "1"], ["–", "2"]),
        *(["", "value"], ["rows", "745"], ["mean", "1.25"]),
        *(["", "value"], ["count", "2"], ["mean", "1.75"]),
    ]


@cases(
    ("source", "value", "text"),
    {
        "commas": ("x | commas", "15000123456789.0", "15,000,123,456,789"),
        "fixed": ("x | fixed(2)", "123456789012.34", "123456789012.34"),
        "round": ("x | round(1)", "1234567890123.46", "1234567890123.5"),
        "14 places": ("x | fixed(14)", "0.12345678901234", "0.12345678901234"),
        "just below a half": ("x | fixed(0)", "1234567890.4996", "1234567890"),
        "float noise": ("x | fixed(2)", "1.005 * 1000 / 1000", "1.01"),
    },
)
def test_a_long_number_keeps_its_digits(series, source, value, text):
    assert series.shows("{{ " + source + " }}", f"report(x={value})") == text


@cases(
    "source",
    {
        "max": "[x, 0.93] | max",
        "rounded": "(x, 0.93) | max | round(2)",
        "sorted": "[x, 0.93] | sort | last | fixed(2)",
        "reversed": "([x, 0.93] | reverse | list)[0]",
        "lists added": "([x] + [0.93]) | max",
        "mapped filter": '[x, 0.93] | map("fixed", 2) | max',
        "abs": '[x, -0.93] | map("abs") | max',
        "as text": '[x | fixed(2), "0.93"] | max',
        "default of get": 'd.get("none", 0.93)',
        "dict values": '{"a": x, "b": 0.93}.values() | max',
        "nested": "[(x, x), (x + 1, 0.93)] | max | last",
    },
)
def test_a_typed_number_is_still_typed_when_it_is_picked_from_among_results(series, source):
    series.note("{{ " + source + " }}", "report(x=0.5, d={'k': 1})")
    assert 'a typed number: "0.93"' in series.fail()


def test_a_typed_number_may_take_part_in_a_computation(series):
    source = "{{ [x, 0.25] | max }} {{ [x, 1] | sum }} {{ [x, 2] | length }}"
    assert series.shows(source, "report(x=0.5)") == "0.5 1.5 2"


def test_a_share_called_p_is_not_a_p_value(series):
    series.shows(
        '{{ table(fit, columns=["p"], digits=2) }}\n\n{{ table(t) }}',
        RESULTS + "    report(t=pd.DataFrame({'p': [0.0, 0.5]}))",
    )
    assert series.rows()[2:] == [["x", "4.6 × 10⁻⁴"], ["p"], ["0.0"], ["0.5"]]


def test_no_small_value_is_shown_as_zero_unless_its_digits_are_given(series):
    script = "report(t=pd.DataFrame({name: [0.81, 3e-12] for name in ('p', 'p_value', 'other')}))"
    series.shows("{{ table(t) }}\n\n{{ table(t, digits=2) }}", script)
    assert series.rows()[2] == ["3.0 × 10⁻¹²", "3.0 × 10⁻¹²", "3.00 × 10⁻¹²"]
    assert series.rows()[5] == ["3.0 × 10⁻¹²", "3.0 × 10⁻¹²", "0.00"]


def test_an_index_of_numbers_is_shown_where_it_means_something(series):
    script = """
        report(years=pd.DataFrame({1: [5]}, index=[2020]), sizes=pd.Series({8: 5}), kept=pd.DataFrame({"v": [5]}, index=[8]))
    """
    text = series.shows(
        '{{ table(years) }} {{ table(sizes) }} {{ table(kept) }} {{ table(kept, index="Row") }} {{ years[2020][1] }}',
        script,
    )
    assert series.rows()[1::2] == [["2020", "5"], ["8", "5"], ["5"], ["8", "5"]]
    assert text.endswith("CSV 5")


def test_tables_of_other_results(series):
    source = '{{ table(wins) }}\n\n{{ table(d) }}\n\n{{ table(deep) }}\n\n{{ table(rates | selectattr("n", "gt", 15), columns=["n"]) }}'
    series.shows(source, RESULTS)
    assert series.rows() == [
        *(["model", "win"], ["gpt-4", "0.50"], ["llama", "0.25"]),
        *(["", "value"], ["items", "4"], ["b", "5"]),
        *(["", "", "v"], ["a", "x", "1"], ["a", "y", "2"], ["b", "x", "3"]),
        *(["model", "n"], ["llama", "20"]),
    ]


def test_the_csv_is_unrounded_and_runs_no_formula(series):
    script = """
        report(t=pd.DataFrame({"=who": ["=1+1", "@x", "-a"], "v": [-0.123456, 2, np.nan], "e": [Estimate(1, 0, 2)] * 3}))
    """
    series.shows("{{ table(t, id='t', digits=1) }}", script)
    rows = list(csv.reader(io.StringIO(series.site()["a/tbl-t.csv"].decode("utf-8-sig"))))
    assert rows[0] == ["'=who", "v", "e", "e low", "e high"]
    assert [row[:2] for row in rows[1:]] == [["'=1+1", "-0.123456"], ["'@x", "2.0"], ["'-a", ""]]


def test_two_figures_share_no_id_or_style_and_follow_the_scheme(series):
    script = """
        for name in ("one", "two"):
            figure, axes = plt.subplots()
            axes.plot([0, 1], [0, 1], "o-")
            axes.axhline(0.5, color="black")
            axes.set_yticks([0], ["a label that is far too long for the default margin"])
            report(**{name: figure})
    """
    text = series.shows(
        '{{ figure(one, alt="A line") }}\n\n{{ figure(two, id="b", caption="Two") }}\n\n@fig-b',
        script,
    )
    html = series.read("site/a/index.html")
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:url\(|xlink:href=")#([^)"]+)', html)) <= set(ids)
    assert "<style" not in html
    assert "stroke:var(--link," in html
    assert "stroke:var(--ink,#000000)" in html
    assert text.endswith("Figure 2. Two Figure 2")
    svg = ElementTree.fromstring(series.read("site/a/fig-b.svg"))
    assert float(svg.get("viewBox").split()[0]) < -150  # the label is inside the picture


def test_a_crowded_layer_becomes_pixels(series):
    script = (
        "plt.scatter(*np.random.default_rng(0).normal(size=(2, 20_000))); report(chart=plt.gcf())"
    )
    series.shows("{{ figure(chart) }}", script)
    svg = series.read("site/a/fig-1.svg")
    assert "<image" in svg
    assert len(svg) < 300_000


@cases(
    "source",
    {
        "by name": "{{ notes.b.y }}",
        "by a variable": "{{ notes[which].y }}",
        "in a loop": "{% for slug, each in notes.items() if slug == which %}{{ each.y }}{% endfor %}",
    },
)
def test_another_notes_results_can_be_reached_in_any_way(series, source):
    series.note("Body.", "report(y=5)", slug="b")
    assert series.shows(source, "report(which='b')") == "5"


def test_titles_and_the_series_page_read_results(series):
    series.note(
        "Body.",
        "report(x=0.884)",
        title='"{{ x | percent(0) }} agree"',
        front="summary: It is {{ x }}.",
    )
    series.note('Also {{ notes["a"].x | percent(1) }}.', slug="b")
    series.series('In all, {{ notes["a"].x | fixed(1) }}.')
    series.build()
    assert series.page().find(".//title").text == "88% agree · Series"
    assert series.text("b") == "Also 88.4%."
    assert series.text("") == "In all, 0.9."
    assert "88% agree It is 0.884." in series.whole("")
