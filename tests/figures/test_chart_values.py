"""A figure's CSV has the plotted values, under the names of its axes and with its panels."""

from onrecord.publish.downloads import spreadsheets
from tests.figures.test_chart_privacy import made
from tests.series import cases

FEW = "d = pd.DataFrame({'k': ['p', 'q'], 'v': [1234.5678, 2.0], 'day': pd.to_datetime(['2026-01-31 23:00', '2026-03-01 00:00'])}); c = alt.Chart(d)"


@cases(
    ("code", "lines"),
    {
        "Altair's titles and formats": ("c.mark_bar().encode(alt.X('k', title='Kind'), alt.Y('v', axis=alt.Axis(title='Pay', format='$.0s')))", ["Kind,Pay", ",1,p,1234.5678", ",1,q,2"]),
        "its panels": ("c.mark_bar().encode(y='v', column='k')", ["v", "p,1,1234.5678", "q,1,2"]),
        "its stacks": ("c.mark_bar().encode(y='sum(v)', color='k')", ["Sum of v,k", ",1,1234.5678,p", ",1,2,q"]),
        "its marks with no description": ("c.mark_point(aria=False, tooltip=None).encode(x='day', y='v')", ["day,v", ",1,2026-01-31 23:00:00,1234.5678", ",1,2026-03-01,2"]),
        "its months": ("c.mark_bar().encode(x='month(day):O', y='count()')", ["day (month),Count of Records", ",1,Jan,1", ",1,Mar,1"]),
        "its views": ("c.mark_tick().encode(x='v').properties(title='A') | c.mark_tick().encode(x='k')", ["v,k", "A,1,1234.5678,", "A,1,2,", "2,1,,p", "2,1,,q"]),
        "Plotly's panels": ("px.bar(d, x='k', y='v', facet_col='k', labels={'v': 'Pay'})", ["k,Pay", "k=p,1,p,1234.5678", "k=q,1,q,2.0"]),
        "its shared axis": ("go.Figure(go.Scatter(y=[3, 4], name='Ours'), {'yaxis_title': 'Pay'})", ["x,Pay", ",Ours,0,3", ",Ours,1,4"]),
        "its bins": ("px.histogram(pd.DataFrame({'n': [1, 2, 2, 7]}), x='n').update_traces(xbins={'start': 0, 'size': 5})", ["n,count", ",1,0 – 4,3", ",1,5 – 9,1"]),
        "its grid": ("px.imshow([[5, 6]], x=['p', 'q'], labels={'x': 'Kind', 'color': 'Pay'})", ["Kind,y,Pay", ",0,p,0,5", ",0,q,0,6"]),
        "matplotlib's shared axes": ("f, (a, b) = plt.subplots(1, 2, sharey=True); a.plot([1], [2], 'o'); b.plot([1], [3], 'o'); a.set_ylabel('Pay'); f.supxlabel('Age'); f", ["Age,Pay", "1,1,1.0,2.0", "2,1,1.0,3.0"]),
        "its stacks of bars": ("f, ax = plt.subplots(); ax.bar(['p'], [2]); ax.bar(['p'], [3], bottom=2); f", ["x,y,y starts at", ",1,p,2.0,", ",2,p,3.0,2.0"]),
        "its colour bar": ("f, ax = plt.subplots(); f.colorbar(ax.imshow([[5, 6]]), label='Pay'); f", ["x,y,Pay", ",1,0.0,0.0,5.0", ",1,1.0,0.0,6.0"]),
        "its three dimensions": ("ax = plt.figure().add_subplot(projection='3d', zlabel='Pay'); ax.scatter([1], [2], [3]); ax", ["x,y,Pay", ",1,1.0,2.0,3.0"]),
        "its photograph": ("f, ax = plt.subplots(); ax.imshow(np.ones((2, 2, 3))); f", [""]),
        "seaborn's heat map": ("import seaborn as sns; sns.heatmap(pd.DataFrame({'p': [5, 6]}, index=['r', 's']))", ["x,y,Colour", ",1,p,r,5.0", ",1,p,s,6.0"]),
        "plotnine's columns": ("import plotnine as p; p.ggplot(d.assign(v=[3, 2]), p.aes('k', 'v')) + p.geom_col() + p.facet_wrap('k')", ["k,v", "p,1,p,3.0", "q,1,q,2.0"]),
    },
)  # fmt: skip
def test_the_csv_has_the_values(code, lines):
    heading, *rows = spreadsheets.plotted(made(f"{FEW}; {code}").marks).splitlines()
    assert [heading.removeprefix("\ufeffpanel,layer").removeprefix(","), *rows] == lines
