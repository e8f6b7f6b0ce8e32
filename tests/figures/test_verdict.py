"""What passes as style, what counts as an addition, and what readers are told of the rest."""

import json
import time

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from onrecord.publish.downloads import spreadsheets
from onrecord.record.verdict.plots import Difference, difference
from onrecord.results.plot import of_file
from onrecord.runtime.converters.dispatch import convert
from onrecord.runtime.converters.matplotlib_figures.figures import STYLE
from tests.series import cases

ALTAIR = "import altair as alt; base = alt.Chart(df).encode(x='x', y='y'); chart = base"
PLOTLY = "import plotly.express as px; chart = px"
PLOTNINE = "from plotnine import *; chart = ggplot(df, aes('x', 'y'))"


def marks(code):
    names = {"x": np.arange(1, 5), "y": np.array([1.0, 4, 2, 3]), "names": list("abcd")}
    names |= {"df": pd.DataFrame(names), "np": np, "pd": pd, "plt": plt}
    with mpl.style.context(["default", STYLE]):
        names["chart"], names["ax"] = plt.subplots()
        exec(code, names)
        try:
            return convert(names["chart"], "chart").marks
        finally:
            plt.close("all")


def first_form(text):
    return json.dumps(json.loads(text)[:2])


@cases(
    ("before", "after"),
    {
        "markers by another call": ("ax.plot(x, y, 'o')", "ax.scatter(x, y, s=90, marker='s', alpha=.5)"),
        "bars' width and colour": ("ax.bar(names, y)", "ax.bar(names, y, width=0.3, color='k', hatch='/')"),
        "caps": ("ax.errorbar(x, y, 0.5, capsize=3)", "ax.errorbar(x, y, 0.5)"),
        "a colour map": ("chart.colorbar(ax.imshow([x, y]))", "chart.colorbar(ax.imshow([x, y], cmap='gray'))"),
        "named lines": ("ax.plot(x, y, x, x, y, y); ax.legend(names[:3])", "ax.plot(x, y, 'r', x, x, 'g', y, y, 'k', lw=3); ax.legend(names[:3], loc=3, fontsize=6)"),
        "a title's place and type": ("ax.set_title('T')", "ax.set_title('T', loc='center', size=20, weight='bold')"),
        "tick labels turned": ("ax.bar(names, y)", "ax.bar(names, y); ax.tick_params(rotation=45, labelsize=6); chart.tight_layout()"),
        "thousands in ticks": ("ax.plot(y * 1000)", "ax.plot(y * 1000); ax.yaxis.set_major_formatter('{x:,.0f}')"),
        "limits of a currency axis": ("ax.plot(y); ax.yaxis.set_major_formatter('${x:.0f}')", "ax.plot(y); ax.yaxis.set_major_formatter('${x:.0f}'); ax.set_ylim(0, 9)"),
        "a point far out of view": ("ax.scatter(x, [1, 2, 3, 77]); ax.set_ylim(0, 4)", "ax.scatter(x, [1, 2, 3, 88]); ax.set_ylim(0, 4)"),
        "plotnine's theme": (f"{PLOTNINE} + geom_point()", f"{PLOTNINE} + geom_point(color='red') + theme_bw(14) + ylim(0, 9)"),
        "Altair's style": (f"{ALTAIR}.mark_line()", f"{ALTAIR}.mark_line(color='red', strokeWidth=4).properties(width=500).configure_axis(grid=False, labelFontSize=14)"),
        "Altair's made-up names": (f"{ALTAIR}.mark_point().interactive(name='param_1')", f"{ALTAIR}.mark_point().interactive(name='param_7')"),
        "Plotly's style": (f"{PLOTLY}.line(df, 'x', 'y')", f"{PLOTLY}.line(df, 'x', 'y', template='simple_white', width=400).update_traces(line_color='red', line_width=4).update_xaxes(showgrid=False).update_layout(font_size=9)"),
    },
)  # fmt: skip
def test_a_restyle_passes(before, after):
    assert difference(marks(before), marks(after))[:2] == ("", False)


def test_a_colour_that_the_data_chose_stops():
    red, green = (marks(f"ax.plot(x, y, color={colour!r})") for colour in ("red", "green"))
    assert difference(red, green, may_restyle=False).how == "its marks are drawn in another way"
    # The record takes the author's new colour, or the next new data would be blamed for it.
    assert difference(red, green) == Difference(keeps_old=False)


@cases(
    ("before", "more"),
    {
        "a rule": ("ax.plot(x, y)", "ax.axhline(2)"),
        "a title": ("ax.plot(x, y)", "ax.set(title='Now with 2', xlabel='x')"),
        "a legend": ("ax.plot(x, y, label='Ours')", "ax.legend()"),
        "a colour bar": ("image = ax.imshow([x, y])", "chart.colorbar(image)"),
        "Altair's title": (f"{ALTAIR}.mark_line()", "chart.title = 'T'"),
        "Plotly's title": (f"{PLOTLY}.line(df, 'x', 'y')", "chart.update_layout(title='T')"),
    },
)
def test_an_addition_passes_as_one(before, more):
    assert difference(marks(before), marks(f"{before}; {more}")) == Difference(has_more=True)


@cases(
    ("before", "after", "how"),
    {
        "a tenth of a pixel": ("ax.plot(x, y)", "y[2] += .0014; ax.plot(x, y)", "it was redrawn"),
        "a point goes": ("ax.scatter(x, y)", "ax.scatter(x[:3], y[:3])", "points were removed"),
        "a bar comes": ("ax.bar(names[:3], y[:3])", "ax.bar(names, y)", "points were added"),
        "a loop draws one more": ("for i in (0, 1): ax.plot(i, i, 'o')", "for i in (0, 1, 2): ax.plot(i, i, 'o')", "points were added"),
        "a point comes and one moves": ("ax.plot(x[:3], y[:3])", "ax.plot(x, y[::-1])", "it was redrawn"),
        "the order along a line": ("ax.plot(x, y)", "ax.plot(x[[0, 2, 1, 3]], y[[0, 2, 1, 3]])", "it was redrawn"),
        "limits hide a point": ("ax.plot(x, y, 'o')", "ax.plot(x, y, 'o'); ax.set_xlim(1.5, 4.5)", "points were removed"),
        "a log scale": ("ax.plot(x, y)", "ax.semilogy(x, y)", "it was redrawn"),
        "a legend's words swap": ("ax.plot(x, y, x, x); ax.legend(['p', 'q'])", "ax.plot(x, y, x, x); ax.legend(['q', 'p'])", 'its words changed from "p" to "q"'),
        "a legend names the other line": ("ax.legend(ax.plot(x, y, x, x)[:1], ['p'])", "ax.legend(ax.plot(x, y, x, x)[1:], ['p'])", "it was redrawn"),
        "two series swap colours": ("ax.plot(x, y, 'r', x, x, 'k')", "ax.plot(x, y, 'k', x, x, 'r')", "it was redrawn"),
        "a count in a tick label": ("ax.bar(['n=12'], 1)", "ax.bar(['n=45'], 1)", 'its words changed from "n=12" to "n=45"'),
        "a title goes": ("ax.plot(x, y); ax.set_title('T')", "ax.plot(x, y)", 'the words "T" were removed'),
        "words come into view": ("ax.annotate('p', (5, 5))", "ax.annotate('q', (.5, .5))", "it was redrawn"),
        "a polar line's colour": ("chart.add_subplot(polar=True).plot(x, y)", "chart.add_subplot(polar=True).plot(x, y, 'r')", "it was redrawn"),
        "Altair gains a point": (f"df = df[:3]; {ALTAIR}.mark_point()", f"{ALTAIR}.mark_point()", "points were added"),
        "Altair's axis title": (f"{ALTAIR}.mark_point()", f"import altair as alt; {ALTAIR}.mark_point().encode(y=alt.Y('y', title='Pay'))", 'its words changed from "y" to "Pay"'),
        "a large count in a tooltip": (f"{PLOTLY}.bar(y=[1, 123456789])", f"{PLOTLY}.bar(y=[1, 123456790])", "it was redrawn"),
        "a tiny value on a log axis": (f"{PLOTLY}.line(y=[.5, 1e-20], log_y=True)", f"{PLOTLY}.line(y=[.5, 1e-30], log_y=True)", "it was redrawn"),
    },
)  # fmt: skip
def test_a_change_stops_with_words_that_are_true(before, after, how):
    assert difference(marks(before), marks(after)) == Difference(how)


def test_the_first_form_may_be_on_either_side():
    old, new = marks("ax.plot(x, y)"), marks("ax.plot(x, y[::-1])")
    assert difference(first_form(old), old) == Difference()
    assert difference(old, first_form(old)) == Difference(keeps_old=True)
    for sides in ((first_form(old), new), (old, first_form(new)), map(first_form, (old, new))):
        assert difference(*sides).how


def test_a_chart_recorded_without_its_sheets_passes_and_is_recorded_anew():
    new = marks(f"{PLOTLY}.histogram(df, 'y')")
    assert difference(json.dumps(json.loads(new)[:3]), new) == Difference(keeps_old=False)


def test_any_change_of_a_file_stops():
    assert difference(of_file(b"one"), of_file(b"one")) == Difference(keeps_old=True)
    for old, new in ((of_file(b"one"), of_file(b"two")), (marks("ax.plot(x)"), of_file(b"one"))):
        assert difference(old, new) == difference(new, old) == Difference("it was redrawn")


def test_ten_times_the_dates_cost_about_ten_times_as_much():
    def seconds(count):
        start = time.process_time()
        code = (
            PLOTLY
            + ".line(x=pd.date_range('2000', periods={0}) + pd.Timedelta(days={1}), y=np.sin(np.arange({0})))"
        )
        old, new = marks(code.format(count, 0)), marks(code.format(count, 9))
        assert difference(old, new).how and difference(first_form(old), new).how
        spreadsheets.plotted(new)
        return time.process_time() - start

    seconds(10)
    assert seconds(10_000) < 25 * seconds(1_000)
