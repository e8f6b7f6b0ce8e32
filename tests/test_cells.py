"""A script's cells, their output, and other libraries' objects."""

import json

from tests.series import cases, words

FRAME = 'df = pd.DataFrame({"x": [1, 2, 3], "y": [2.5, 4, 3], "g": ["a<b>", "c", "c"], "email": "hu" + "sh"})\n'
FIT = "import statsmodels.formula.api as smf; fit = smf.ols('y ~ x', df).fit()\n"
ALTAIR = "import altair as alt; chart = alt.Chart(df).mark_point().encode(x='x', y='y')"
PLOTLY = "import plotly.express as px; chart = px.scatter(df, x='x', y='y')"


def output(series, code):
    return series.shows('{{ output("c") }}', f"{FRAME}# %% c\n{code}")


def test_code_shows_a_cell_as_it_ran(series):
    script = '# %% one\ns = """\n# %% not-a-cell\n"""\n\n# %% two tags=["a"]\nprint("{{ <b>")'
    text = series.shows('{{ code("one") }}\n\n{{ code("two", fold=true) }}', script)
    assert text == 's = """ # %% not-a-cell """ Codeprint("{{ <b>")'
    assert series.body().find("details").get("open") is None
    series.note('{{ code("tow") }}')
    assert "Did you mean 'two'?" in series.fail()
    assert "# %% two" in series.shows("{{ code() }}", None)


@cases(
    ("code", "shown"),
    {
        "print, display and last value": (
            "print('*a* <b>'); display(1 + 1)\n'last'",
            "*a* <b> 2 'last'",
        ),
        "semicolon": ("1 + 1;", ""),
        "warning and progress bar": (
            "import warnings; warnings.warn('w'); print('1%\\r99%'); print('done')",
            "done",
        ),
        "address and local path": (
            "object(), Path('x').resolve().as_posix()",
            "(<object object>, 'analysis/a/x')",
        ),
        "pandas frame": ("df[['g']].head(1)", "g 0 a<b> CSV"),
        "polars frame": ("import polars as pl; pl.DataFrame({'q': [7]})", "shape: (1, 1)qi647CSV"),
    },
)
def test_output_is_what_a_notebook_shows(series, code, shown):
    assert output(series, code).replace(" ", "") == shown.replace(" ", "")
    series.build("check")


def test_figures_come_in_their_place_and_once(series):
    output(series, "plt.plot([1]); plt.show(); print('between'); plt.plot([2]); plt.gcf()")
    assert [element.tag for element in series.body()] == ["figure", "pre", "figure"]
    series.note('@fig-f\n\n{{ output("c", id="f", caption="Lines") }}')
    assert series.build() and "Figure 1. Lines" in series.text()


@cases(
    "shown",
    {"shown": "fit.summary()", "printed": "print(fit.summary())", "summary2": "fit.summary2()"},
)
def test_a_summary_has_no_date_or_time(series, shown):
    text = output(series, FIT + shown)
    assert ("R-squared" in text, "Date:" in text, "Time:" in text) == (True, False, False)


def test_output_that_is_not_asked_for_is_nowhere(series):
    script = f"{FRAME}# %% secret\nprint(df)\n# %% c\nprint(1)"
    series.shows('{{ output("c") }}', script, front="freeze: true")
    assert b"hush" not in series.published() + series.read("analysis/a/frozen.json").encode()
    series.note('{{ output("c") }}{{ output("secret") }}', front="freeze: true")
    assert series.build().ran == ["a"]


@cases(
    ("before", "after", "stops"),
    {
        "printed number changed": ("print('mean', 1)", "print('mean', 2)", True),
        "lines swapped": ("print(1); print(2)", "print(2); print(1)", True),
        "line added": ("print('mean', 1)", "print('count', 2); print('mean', 1)", False),
        "float noise": ("0.1 + 0.2 + 1e-16", "0.1 + 0.2", False),
        "table changed": ("df[['y']]", "df[['y']] * 2", True),
        "plot changed": ("df.y.plot()", "df.x.plot()", True),
        "altair data changed": (f"{ALTAIR}; chart", f"df.y += 1; {ALTAIR}; chart", True),
        "altair restyled": (f"{ALTAIR}; chart", f"{ALTAIR}; chart.mark_circle().properties(width=99)", False),
        "altair aggregate changed": (f"{ALTAIR}; chart.encode(x='g', y='min(y)')", f"{ALTAIR}; chart.encode(x='g', y='max(y)')", True),
        "plotly data changed": (f"{PLOTLY}; chart.show()", f"df.y += 1; {PLOTLY}; chart.show()", True),
        "plotly restyled": (f"{PLOTLY}; chart", f"{PLOTLY}; chart.update_layout(width=99)", False),
    },
)  # fmt: skip
def test_output_is_on_the_record(series, before, after, stops):
    output(series, before)
    series.script(f"{FRAME}# %% c\n{after}")
    result = series.call()
    assert (result.status, "differ" in result.err) == (stops, stops)
    # A figure that was redrawn from the same data files may be an edit.
    assert ("--kind edit" in result.err) == ("A figure: " in result.err)


@cases(
    "code",
    {
        "polars": "import polars as pl; t = pl.from_pandas(df[['g', 'y']])",
        "lazy polars": "import polars as pl; t = pl.from_pandas(df[['g', 'y']]).lazy()",
        "duckdb": "import duckdb; t = duckdb.sql('select g, y from df')",
        "pyarrow": "import pyarrow as pa; t = pa.table(df[['g', 'y']])",
        "Styler": "t = df[['g', 'y']].style.format('{:.1f}', subset='y').hide()",
        "great_tables": "from great_tables import GT; t = GT(df[['g', 'y', 'email']]).cols_hide(['email']).fmt_number('y', decimals=1)",
    },
)  # fmt: skip
def test_other_libraries_tables(series, code):
    series.shows("{{ table(t) }}", f"{FRAME}{code}; report(t=t)")
    assert series.rows()[:2] == [["g", "y"], ["a<b>", "2.5"]]
    assert b"hush" not in series.published()


def test_a_styled_table_keeps_its_spanners_notes_and_colours(series):
    script = """from great_tables import GT
gt = GT(df[["x", "y"]]).tab_spanner("Both", ["x", "y"]).tab_source_note("A note").data_color("y")
report(gt=gt, styled=df[["y"]].style.highlight_max(color="yellow").format(lambda v: f"<i onclick=a>{v}</i><script>b</script>"))"""
    series.shows("{{ table(gt) }}\n\n{{ table(styled) }}", FRAME + script)
    cells = {
        words(element): element for element in series.body().iter() if element.tag in ("td", "th")
    }
    assert (cells["Both"].get("colspan"), "A note" in cells) == ("2", True)
    assert cells["4.0"].get("style") == "background-color:yellow"
    assert "onclick" not in series.read("site/a/index.html")


@cases(
    "code",
    {
        "seaborn": "import seaborn as sns; chart = sns.relplot(df, x='x', y='y')",
        "seaborn objects": "import seaborn.objects as so; chart = so.Plot(df, x='x', y='y').add(so.Dot())",
        "plotnine": "import plotnine as p9; chart = p9.ggplot(df, p9.aes('x', 'y')) + p9.geom_point()",
        "altair": ALTAIR,
        "plotly": PLOTLY,
    },
)
def test_other_libraries_charts_are_cached_leak_nothing_and_reproduce(
    series, code, tmp_path_factory
):
    series.shows("{{ figure(chart) }}", f"{FRAME}{code}; report(chart=chart)")
    assert b"hush" not in series.published()
    (marks,) = (data for name, data in series.records().items() if name.endswith(".json"))
    assert [1, 2.5] in [mark[:2] for layer in json.loads(marks)[1] for mark in layer[4]]
    assert series.build().ran == []
    series.unpack(tmp_path_factory.mktemp("zip")).build("check")


def test_fields_are_read_by_name_and_a_tuple_still_by_position(series):
    script = """
        from scipy import stats; import dataclasses
        Point = dataclasses.make_dataclass("Point", ["x"])
        report(t=stats.ttest_1samp([1, 2, 6], 0), b=stats.binomtest(3, 4), p=Point(5))
    """
    body = "{{ t.pvalue == t[1] }} {{ t | length }} {{ t.df }} {{ b.statistic }} {{ p.x }}"
    assert series.shows(body, script) == "True 2 2 0.75 5"


def test_models_stand_side_by_side(series):
    script = FRAME + FIT + "report(m={'Slope': fit, 'Mean': smf.ols('y ~ 1', df[:2]).fit()})"
    series.shows("{{ table(m, digits=1) }}", script)
    assert series.rows() == [
        ["term", "Slope", "Mean"],
        ["Intercept", "2.7 [−17.1, 22.5]", "3.3 [−6.3, 12.8]"],
        ["x", "0.3 [−8.9, 9.4]", "–"],
        ["N", "3", "2"],
    ]


def test_an_object_that_cannot_be_shown_names_its_library(series):
    series.note("{{ x }}", "import jinja2; report(x=jinja2.Environment())")
    assert "Environment from jinja2" in series.fail()


def test_a_script_with_cells_keeps_its_docstring_and_may_exit_early(series):
    series.note('{{ output("c") }}{{ output("d") }}')
    series.write(
        "analysis/a/run.py",
        '"""Doc."""\n# %% c\nprint(__doc__)\nraise SystemExit\n# %% d\nprint(1)',
    )
    series.build()
    assert (series.text(), series.build("run", "a").out.strip()) == ("Doc.", "")
