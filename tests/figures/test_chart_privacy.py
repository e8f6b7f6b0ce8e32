"""A chart publishes only what its reader can see, and asks nothing of another host."""

import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from onrecord import public_rows
from onrecord.runtime.converters import altair_charts, plotly_charts
from onrecord.runtime.converters.dispatch import convert
from tests.series import cases

LIBRARIES = "import altair as alt, plotly.express as px, plotly.graph_objects as go"
# Zebra, who is paid 47123, is the one to keep private.
PEOPLE = {
    "who": ["Ox", "Yak", "Zebra", "Elk", "Gnu", "Emu", "Ape"],
    "pay": [40000, 50000, 47123, 41000, 42000, 48000, 49000],
    "g": list("aaaaaaa"),
    "h": list("uuuwwuw"),
    "x": [1, 2, 3, 4, 5, 6, 7],
    "ok": [True, True, False, True, True, True, True],
    "day": pd.date_range("2026-01-01", periods=7),
}
DOT = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
FAR = "https://example.invalid/a.png"


def made(code):
    """The figure for the last expression of some code."""
    names = {"d": pd.DataFrame(PEOPLE), "pd": pd, "np": np, "plt": plt, "DOT": DOT, "FAR": FAR}
    *steps, last = code.split("; ")
    exec("\n".join([LIBRARIES, "c = alt.Chart(d)", *steps]), names)
    try:
        return convert(eval(last, names | {"public_rows": public_rows}), "f")
    finally:
        plt.close("all")


def everything(code):
    return "\n".join(map(str, vars(made(code)).values()))


@cases(
    ("code", "shown"),
    {
        "mean": ("c.mark_bar().encode(x='h', y='mean(pay)')", "46280.75"),
        "bins": ("c.mark_bar().encode(alt.X('pay', bin=True), y='count()')", "47000"),
        "filter": ("c.mark_point().encode(x='who', y='pay').transform_filter('datum.ok')", "Yak"),
        "top few": ("c.mark_bar().encode(x='who', y='pay').transform_window(r='rank()', sort=[alt.SortField('pay', 'descending')]).transform_filter('datum.r < 3')", "Ape"),
        "regression": ("c.transform_regression('x', 'pay').mark_line().encode(x='x', y='pay')", "pay"),
        "density": ("c.transform_density('pay', steps=5).mark_area().encode(x='value:Q', y='density:Q')", "density"),
        "box": ("alt.Chart(d[1:]).mark_boxplot().encode(x='g', y='pay')", "47561.5"),
        "months": ("c.mark_bar().encode(x='yearmonth(day)', y='sum(pay)')", "317123"),
        "layers in panels": ("alt.layer(c.mark_bar().encode(y='mean(pay)'), c.mark_errorbar().encode(y='pay')).facet(column=alt.Column('h', sort=alt.EncodingSortField('pay', 'sum')))", "46280.75"),
        "an order by a hidden field": ("c.mark_bar().encode(alt.X('h', sort=alt.EncodingSortField('pay', 'sum')), y='count()')", "Count"),
        "a condition on a hidden field": ("c.mark_point().encode(x='x', color=alt.condition('datum.pay > 45000', alt.value('red'), alt.value('blue')))", "red"),
        "a calculation from one": ("c.transform_calculate(k='round(datum.pay / 1e4)').mark_point().encode(x='x', y='k:Q')", "k: 5"),
        "another layer's field": ("c.mark_point().encode(x='x') + alt.Chart(d[d.ok]).mark_text().encode(x='x', text='who')", "Yak"),
        "a filtered layer's field": ("c.mark_point().encode(x='x') + c.mark_text().encode(x='x', text='who').transform_filter('datum.ok')", "Yak"),
        "a lookup's other rows": ("alt.Chart(d[d.ok][['x']]).transform_lookup('x', alt.LookupData(d, 'x', ['who'])).mark_text().encode(x='x', text='who:N')", "Yak"),
        "a filter after a choice": ("p = alt.selection_point(fields=['h'], bind=alt.binding_select(options=['u', 'w'])); c.mark_point().encode(x='who').add_params(p).transform_filter(p).transform_filter('datum.ok')", "Yak"),
        "an axis with no labels": ("c.mark_bar().encode(alt.X('who', axis=alt.Axis(labels=False), sort='-y'), y='x')", "who: #7; x: 3"),
        "a line for each": ("c.mark_line().encode(x='h', y='x', detail='who')", "#7"),
        "a column called x, under a line": ("alt.Chart(d.assign(x=d.pay, n=d.x)).mark_line().encode(x='day', y='n')", "n: 1"),
        "rows written in the chart": ("alt.Chart(alt.Data(values=d[['who', 'x']].to_dict('records'))).mark_point().encode(x='x:Q')", "x: 3"),
        "a map's other properties": ("alt.Chart(alt.Data(values=[{'type': 'Feature', 'properties': {'a': 'Yak', 'b': 'Zebra'}, 'geometry': {'type': 'LineString', 'coordinates': [[0, 0], [1, 7.5]]}}])).mark_geoshape().encode(tooltip='properties.a:N')", "[1, 7.5]"),
        "a hover column that is off": ("px.scatter(d, x='x', y='x', hover_data={'who': False, 'h': True})", '"w"'),
        "one in an animation": ("px.scatter(d, x='x', y='x', hover_data={'who': False, 'ok': True}, animation_frame='h', animation_group='who')", "true"),
        "text with no hover": ("go.Figure(go.Scatter(y=d.x, text=d.who, hoverinfo='skip'))", "scatter"),
        "a trace that is off": ("go.Figure([go.Bar(y=[5]), go.Bar(x=d.who, y=d.pay, visible=False)])", "[5]"),
        "Plotly's histogram": ("px.histogram(d, x='pay', hover_data=['who'])", "45000 – 49999"),
        "its sums": ("px.histogram(d, x='h', y='pay')", "185123"),
        "its box": ("px.box(d, x='h', y='pay', hover_data=['who'])", "47561.5"),
        "its pie": ("px.pie(d, names='h', values='pay')", "185123"),
        "clear tick labels": ("f, ax = plt.subplots(); ax.bar(d.who, d.x); ax.tick_params(axis='x', labelcolor='none'); f", "7"),
        "tick labels of no size": ("f, ax = plt.subplots(); ax.bar(d.who, d.x); ax.tick_params(axis='x', labelsize=0); f", "7"),
        "tick labels that are off": ("f, ax = plt.subplots(); ax.bar(d.who, d.x); ax.tick_params(labelbottom=False); f", "7"),
        "cropped tick labels": ("f, ax = plt.subplots(); ax.bar(d.who, d.x); ax.set_xlim(-.5, 1.5); f", "Yak"),
        "clipped words": ("f, ax = plt.subplots(); ax.text(.5, .5, 'Yak'); ax.text(9, 9, d.who[2], clip_on=True); f", "Yak"),
        "a hidden legend": ("f, ax = plt.subplots(); ax.plot(d.x, label=d.who[2]); ax.legend().set_visible(False); f", "7"),
        "the label of an axis that is off": ("f, ax = plt.subplots(); ax.plot(d.x); ax.set(xlabel=d.who[2], title='Yak'); ax.axis('off'); f", "Yak"),
    },
)  # fmt: skip
def test_what_is_not_shown_is_not_published(code, shown):
    published = everything(code).replace("\\u2013", "–")
    assert ("Zebra" in published, "47123" in published, shown in published) == (False, False, True)


STOPS = {
    "a mean of what is selected": ("p = alt.selection_interval(); c.mark_point().encode(x='x').add_params(p) & c.mark_bar().encode(x='mean(pay)').transform_filter(p)", "aggregate has to be done in the browser"),
    "a list that lacks a choice": ("p = alt.selection_point(fields=['who'], bind=alt.binding_select(options=['Ox']), value='Ox'); c.mark_point().encode(x='pay').add_params(p).transform_filter(p)", "control for 'who'"),
    "a slider that stops short": ("p = alt.param(value=1, bind=alt.binding_range(min=0, max=3)); c.mark_point().encode(x='pay').add_params(p).transform_filter(alt.datum.x < p)", "none of its controls brings back"),
    "a selection by a hidden field": ("p = alt.selection_point(fields=['who']); c.mark_point().encode(x='x', opacity=alt.condition(p, alt.value(1), alt.value(.2))).add_params(p)", "'who' but does not show it"),
    "clipped marks": ("c.mark_point(clip=True).encode(alt.X('pay', scale=alt.Scale(domain=[0, 45000])))", "clips some of its marks"),
    "hidden labels in a set order": ("c.mark_bar().encode(alt.X('who', axis=None, sort=list(d.who)), y='x')", "hides the labels of 'who'"),
    "Plotly's hidden labels": ("px.bar(d, x='who', y='x', hover_data={'who': False}).update_xaxes(showticklabels=False)", "hides the labels along its x axis"),
    "a violin": ("px.violin(d, y='pay')", "violin trace"),
    "a 2D histogram": ("px.density_heatmap(d, x='x', y='pay')", "histogram2d trace"),
    "a histogram of dates": ("px.histogram(d, x='day', y='pay')", "histogram of dates"),
    "an animated histogram": ("px.histogram(d, x='pay', animation_frame='h')", "sums up or filters"),
}  # fmt: skip


@cases(("code", "cause"), STOPS)
def test_what_cannot_be_left_out_stops_unless_the_rows_are_public(code, cause):
    with pytest.raises(ValueError, match=f"{cause}.*public_rows"):
        made(code)
    *steps, last = code.split("; ")
    assert made("; ".join([*steps, f"public_rows({last})"])).library in ("vega", "plotly")


@cases(
    "code",
    {
        "a slider that reaches all": "p = alt.param(value=1, bind=alt.binding_range(min=0, max=9)); c.mark_point().encode(x='pay').add_params(p).transform_filter(alt.datum.x < p)",
        "a tooltip of the whole row": "c.mark_point(tooltip={'content': 'data'}).encode(x='x')",
        "a violin with its points": "px.violin(d, y=list(d.pay), points='all', hover_data=['who'])",
    },
)  # fmt: skip
def test_what_a_reader_can_bring_into_view_is_kept(code):
    assert "47123" in everything(code)


def test_public_rows_still_leaves_out_unused_columns():
    assert "Zebra" not in everything("public_rows(c.mark_bar().encode(y='mean(pay)'))")
    with pytest.raises(TypeError, match="Altair or Plotly"):
        public_rows(pd.DataFrame(PEOPLE))


@cases(
    "code",
    {
        "a field": "alt.Chart(d.assign(u=FAR)).mark_image().encode(x='x', url='u')",
        "a calculation": "c.transform_calculate(u='\"//example\" + \".invalid/a\"').mark_image().encode(x='x', url='u:N')",
        "a value": "c.mark_image().encode(x='x', url=alt.value(FAR))",
        "the mark's own": "c.mark_image(url=FAR).encode(x='x')",
        "the settings": "c.mark_image().encode(x='x').configure_image(url=FAR)",
        "a parameter": "p = alt.param(value=DOT, bind=alt.binding_select(options=[DOT, FAR])); c.mark_image(url=p).encode(x='x').add_params(p)",
        "a condition": "p = alt.selection_point(empty=False); c.mark_image().encode(x='x', url=alt.condition(p, alt.value(FAR), alt.value(DOT))).add_params(p)",
        "a tooltip": "alt.Chart(d.assign(image=FAR)).mark_point().encode(x='x', tooltip=['image'])",
        "a tooltip of the whole row": "alt.Chart(d.assign(image=FAR)).mark_point(tooltip={'content': 'data'}).encode(x='x')",
        "public rows": "public_rows(alt.Chart(d.assign(u=FAR)).mark_image().encode(x='x', url='u'))",
        "data": "alt.Chart(FAR).mark_point().encode(x='x:Q')",
        "Plotly's image": "go.Figure().add_layout_image(source=FAR)",
        "Plotly's button": "go.Figure(layout={'updatemenus': [{'buttons': [{'method': 'relayout', 'args': [{'images[0].source': FAR}]}]}]})",
    },
)  # fmt: skip
def test_nothing_comes_from_another_host(code):
    with pytest.raises(ValueError, match="from another"):
        made(code)


def test_an_image_in_the_data_is_drawn():
    code = "alt.Chart(d.assign(u=DOT)).mark_image(width=9, height=9).encode(x='x', url='u')"
    assert made(code).svg.count(f'href="{DOT}"') == 7


def test_tex_is_refused_and_prices_are_not():
    with pytest.raises(ValueError, match=r"label \$\\alpha\$ is TeX"):
        made(r"px.line(y=[1, 2], title=r'$\alpha$')")
    assert "From $5 to $10" in made("px.line(y=[1, 2], title='From $5 to $10')").spec


def test_a_chart_that_arrives_as_json_has_the_same_rules():
    rows = [{"pay": 47123}, {"pay": 1}]
    total = {"y": {"field": "pay", "aggregate": "sum"}}
    vega = altair_charts.from_json({"data": {"values": rows}, "mark": "bar", "encoding": total})
    trace = {"type": "pie", "labels": ["a", "a"], "values": [47123, 1]}
    for figure in (vega, plotly_charts.from_json({"data": [trace], "config": {}})):
        published = json.dumps(vars(figure))
        assert ("47123" in published, "47124" in published) == (False, True)


def test_a_stop_gives_the_line_and_a_cell_can_show_public_rows(series):
    script = "import plotly.express as px\n# %% it\npx.violin(y=[1, 2, 3])"
    series.note('{{ output("it") }}', script)
    assert "public_rows" in series.fail()
    script = script.replace("px.violin(y=[1, 2, 3])", "from onrecord import public_rows\n")
    series.shows('{{ output("it") }}', script + "public_rows(px.violin(y=[1, 2, 3]))")
    assert b'"violin"' in series.published()
    series.note(
        "{{ figure(f) }}", "import plotly.express as px\nreport(f=px.violin(y=[1]))", slug="b"
    )
    assert "analysis/b/run.py:3" in series.fail()
