"""Other libraries' tables: what they show, their downloads, and what stays private."""

import csv
import json

import pytest

from onrecord.runtime.converters.markup.unrounded import is_shown_as
from tests.series import cases, words

GT = "from great_tables import GT, loc, md, style\n"
FRAME = """d = pd.DataFrame({"g": list("aab"), "k": list("xyx"), "v": [1.23456, 20.5, 3.0]})
d["pay"] = [47000 + 123, 2, 3]
"""
NANOPLOT = "GT(pd.DataFrame({'site': ['N'], 'trend': ['%s']})).fmt_nanoplot('trend')"


def table(series, code, body='{{ table(t, caption="T") }}'):
    return series.shows(body, f"{GT}{FRAME}report(t={code})")


def download(series, name="a/tbl-1.csv"):
    return list(csv.reader(series.read(f"site/{name}").lstrip("\ufeff").splitlines()))


def values(series):
    return json.loads(series.read("site/a/results.json"))["values"]


@cases(
    ("code", "rows"),
    {
        "a title, groups, a spanner, notes and a total": (
            """GT(d, rowname_col="k", groupname_col="g").cols_hide("pay").tab_header("Title", "Sub")
            .tab_spanner("Mean", "v").fmt_number("v", decimals=1).tab_source_note("Source")
            .tab_footnote("Guess", loc.body("v", [0])).tab_footnote("Of", loc.column_labels("v"))
            .grand_summary_rows(fns={"Most": lambda d: d[["v"]].max()})""",
            [["group", "", "Mean v"], ["a", "x", "1.23456"], ["a", "y", "20.5"], ["b", "x", "3.0"], ["", "Most", "20.5"]],
        ),
        "groups in another order than the rows": (
            "GT(d[['k', 'v']], groupname_col='k').fmt_percent('v')",
            [["group", "v"], ["x", "1.23456"], ["x", "3.0"], ["y", "20.5"]],
        ),
        "merged columns": (
            "GT(d[['v', 'pay']][1:2]).cols_merge(['v', 'pay'], pattern='{0} ({1})')",
            [["v"], ["20.5 (2)"]],
        ),
        "a power": ("GT(d[['v']][1:2]).fmt_scientific('v', decimals=0)", [["v"], ["20.5"]]),
        "a nanoplot": (NANOPLOT % "1 4 2 8", [["site", "trend"], ["N", "1 4 2 8"]]),
        "levels of labels": (
            "d.set_index(['g', 'k']).style.hide(['pay'], axis=1).format('{:.0f}')",
            [["g", "k", "v"], ["a", "x", "1.23456"], ["a", "y", "20.5"], ["b", "x", "3.0"]],
        ),
        "named columns": (
            "d.pivot(index='g', columns='k', values='v').rename_axis(None).style",
            [["", "x", "y"], ["a", "1.23456", "20.5"], ["b", "3.0", ""]],
        ),
        "a column that a style hides": (
            "d[['pay', 'v']][:1].style.hide().set_table_styles([{'selector': '.col0', 'props': 'display: none'}])",
            [["v"], ["1.23456"]],
        ),
        "a cell that a style hides": (
            "d[['pay', 'v']][:2].style.hide().map(lambda v: 'display: none' * (v > 999))",
            [["pay", "v"], ["", "1.23456"], ["2", "20.5"]],
        ),
        "data that is marked as HTML": (
            "pd.DataFrame({'v': ['<b>1</b>']}).style.hide().format(__import__('markupsafe').Markup)",
            [["v"], ["1"]],
        ),
        "a format that masks": (
            "d[['pay']][:2].style.hide().format(lambda v: '>1,000' if v > 999 else v)",
            [["pay"], [">1,000"], ["2"]],
        ),
        "a substitution that masks": (
            "GT(d[['pay']][:2]).sub_large_vals(threshold=1000)",
            [["pay"], ["≥1000"], ["2"]],
        ),
    },
)  # fmt: skip
def test_a_download_has_each_value_under_its_heading(series, code, rows):
    table(series, f"({code})")
    assert download(series) == rows
    assert b"47123" not in series.published() + b"".join(series.records().values())
    assert series.build().ran == []
    assert "may not reproduce" not in series.whole()


@cases(
    ("code", "first", "last"),
    {
        "merged cells": (
            "d.groupby(['g', 'k'])[['v']].agg(['min', 'max']) / 7",
            ["g", "k", "v min", "v max"],
            ["b", "x", str(3 / 7), str(3 / 7)],
        ),
        "only its two ends": ("pd.DataFrame({'v': np.arange(100) / 7})", ["", "v"], ["99", str(99 / 7)]),
        "polars": ("import polars as pl; pl.from_pandas(d[['g', 'v']]).with_columns(v=pl.col('v') / 7)", ["g", "v"], ["b", str(3 / 7)]),
    },
)  # fmt: skip
def test_a_displayed_frame_is_downloaded_unrounded(series, code, first, last):
    series.shows('{{ output("c", caption="T", id="own") }}', f"{FRAME}# %% c\n{code}")
    rows = download(series, "a/tbl-own.csv")
    assert (rows[0], rows[-1][:-1]) == (first, last[:-1])
    assert float(rows[-1][-1]) == pytest.approx(float(last[-1]), rel=1e-14)


def test_downloads_are_named_as_the_page_numbers_them_in_earlier_versions_too(series):
    fit = "import statsmodels.formula.api as smf\nreport(n=%s, fit=smf.ols('v ~ pay', d).fit().summary2())"
    body = "| a |\n|---|\n| b |\n\n{{ n }}\n\n{{ table(fit) }}"
    series.shows(body, FRAME + fit % 1)
    series.script(FRAME + fit % 2)
    series.correct()
    for folder in ("a", "a/v1"):
        names = {path.name for path in (series.root / "site" / folder).glob("*.csv")}
        assert names == {"table-1.csv", "tbl-1.csv", "tbl-1-2.csv", "tbl-1-3.csv"}
    slope = values(series)['fit["pay"]["Coef."]']
    assert (slope["shown"], slope["value"]) == ("-0.0002", pytest.approx(-2.2316e-4, rel=1e-3))


def test_numbers_have_names_and_marks_are_no_part_of_them(series):
    code = "GT(d[['k', 'v']][:2], rowname_col='k').fmt_number('v').tab_footnote('Guess', loc.body('v', [0]))"
    table(series, code)
    assert values(series) == {
        't["x"].v': {"value": 1.23456, "shown": "1.23"},
        't["y"].v': {"value": 20.5, "shown": "20.50"},
    }
    cell = next(series.body().iter("tbody")).find(".//td")
    assert [(part.tag, part.text.strip()) for part in cell] == [("sup", "1"), ("data", "1.23")]


def test_a_nanoplot_is_drawn_and_two_share_no_id(series):
    table(series, NANOPLOT % "1 4 2 8", "{{ table(t) }}\n\n{{ table(t) }}")
    found = [element for element in series.body().iter() if "svg" in element.tag]
    ids = [element.get("id") for element in found if element.get("id")]
    assert len([element for element in found if element.tag.endswith("circle")]) == 8
    assert len(ids) == len(set(ids)) == 2
    assert f"url(#{ids[0]})" in series.read("site/a/index.html")


@cases(
    ("before", "after", "said"),
    {
        "a nanoplot": (NANOPLOT % "1 4 2 8", NANOPLOT % "1 4 3 8", "a drawing in it changed"),
        "a mark": (*(f"GT(d).tab_footnote('Guess', loc.body('v', [{row}]))" for row in (0, 1)), "a footnote mark"),
        "a link": (*(f"GT(d).tab_source_note(md('[here](https://{host}.org)'))" for host in "ab"), "a link in it"),
        "an icon": (*(f"GT(pd.DataFrame({{'i': ['{name}']}})).fmt_icon('i')" for name in ("dog", "cat")), "a drawing"),
        "a title": (*(f"GT(d).tab_header('Up {n}%')" for n in (3, 4)), "its title or its notes"),
        "a row's colour": (*(f"d.style.set_table_styles([{{'selector': 'tbody tr:nth-child({n})', 'props': 'color: red'}}])" for n in (1, 2)), "its emphasis moved"),
    },
)  # fmt: skip
def test_all_that_a_table_shows_is_on_the_record(series, before, after, said):
    table(series, before)
    series.script(f"{GT}{FRAME}report(t={before})  # run again")
    assert series.build().ran == ["a"]
    series.script(f"{GT}{FRAME}report(t={after})")
    assert said in series.fail()
    series.correct()
    assert series.rows("a/v1")


def test_an_early_record_lacked_links_and_marks_and_asks_for_no_correction(series):
    code = """GT(d[['k']][:1]).tab_footnote('Guess', loc.body('k', [0])).tab_source_note(
        md('[Here](https://example.org)'))"""
    table(series, code)
    for old, new in (
        (' data-whole=""', ""),
        ('<a href="https://example.org">Here</a>', "Here"),
        ('<sup class="note-mark">1</sup>', "1"),
    ):
        series.replace("content/a.record.yaml", old, new)
    series.build("check")


@cases(
    ("formatter", "shown"),
    {
        "none": ("None", "<s>&amp;"),
        "a pattern": ("'“{}”'", "“<s>&amp;”"),
        "escaped already": ("'“{}”', escape='html'", "“<s>&amp;”"),
        "a function that changes it": ("str.upper", "<S>&AMP;"),
        "repr": ("repr", "'<s>&amp;'"),
        "tags of its own": ("lambda token: f'<b>{token}</b>'", "<s>&amp;"),
        "a look-up": ("lambda token: {'<s>&amp;': '<i>start</i>'}[token]", "start"),
    },
)
def test_a_token_stays_text_through_a_format(series, formatter, shown):
    frame = "pd.DataFrame({'<b>': ['<s>&amp;']}, index=pd.Index(['<i>'], name='<u>'))"
    table(series, f"{frame}.style.format({formatter})")
    assert series.rows() == [["", "<b>"], ["<u>", ""], ["<i>", shown]]


def test_text_on_a_dark_fill_is_light(series):
    table(series, "GT(d[['v']]).tab_style(style.fill('navy'), loc.body('v', [0]))")
    cell = next(cell for cell in series.body().iter("td") if words(cell) == "1.23456")
    assert {"background-color:navy", "color:#FFFFFF"} <= set(cell.get("style").split(";"))


def test_white_words_keep_the_dark_theme_behind_them(series):
    dark = "GT(d[['v']]).tab_options(table_background_color='black')"
    table(series, f"{dark}.tab_style(style.text(color='white'), loc.column_labels('v'))")
    assert "background-color:black" in next(series.body().iter("th")).get("style")


@cases(
    ("number", "text", "is_so"),
    {
        "rounded": (1234.56, "1,234.6", True),
        "with a decimal comma": (1234.56, "1.234,6 €", True),
        "a percentage": (-0.1234, "−12.3%", True),
        "in brackets": (-1234.2, "($1,234)", True),
        "compact": (1234567, "$1.2M", True),
        "a power": (0.00123, "1.2 × 10⁻³", True),
        "with stars": (0.512, "0.51**", True),
        "another number": (1234.56, "1,300", False),
        "the other sign": (-3, "3", False),
        "a bound": (4.9, "<5", False),
        "an open band": (65.2, "65+", False),
        "a band": (10.2, "10–19", False),
    },
)
def test_a_cell_has_its_value_only_if_it_shows_it(number, text, is_so):
    assert is_shown_as(number, text) == is_so


@cases(
    "code",
    {
        "parquet": """import decimal, io, pyarrow as pa, pyarrow.parquet as pq
pq.write_table(pa.table({"price": [decimal.Decimal("1.50")]}), file := io.BytesIO())
report(t=pd.read_parquet(file))""",
        "duckdb": "import duckdb; report(t=duckdb.sql('select sum(p) price from (values (1.25), (0.25)) t(p)'))",
    },
)
def test_a_decimal_column_is_read(series, code):
    series.shows("{{ table(t, digits=2) }}", code)
    assert series.rows() == [["price"], ["1.50"]]


def test_polars_still_reads_unseen_when_a_script_asks_for_it_through_narwhals(series):
    series.write("analysis/a/d.csv", "v\n1\n")
    script = f"{GT}import narwhals\nreport(n=len(narwhals.read_csv('d.csv', backend='polars')))"
    series.shows("{{ n }}", script)
    assert series.build().ran == ["a"]
