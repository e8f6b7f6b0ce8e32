"""A figure is on record by what it was given to draw, and not by its style.

tests/figures/ tries the verdict on many more figures, without building a series for each.
"""

import json

from onrecord.results import model, plot
from tests.series import cases

START = "x, y, names = np.arange(1, 5), np.array([1.0, 4, 2, 3]), list('abcd'); chart, ax = plt.subplots()\n"


def twice(series, before, after):
    series.shows("{{ figure(chart) }}", f"{START}{before}; report(chart=chart)")
    series.script(f"{START}{after}; report(chart=chart)")


def stored_marks(series):
    (marks,) = (data for name, data in series.records().items() if name.endswith(".json"))
    return marks


@cases(
    ("before", "after"),
    {
        "grid and size": ("ax.plot(x, y)", "ax.plot(x, y); ax.grid(); chart.set_size_inches(9, 2)"),
        "limits and ticks": ("ax.plot(x, y)", "ax.plot(x, y); ax.set(xlim=(0, 20), ylim=(0, 9), yticks=[0, 5])"),
        "rounding": ("ax.plot(x, y)", "ax.plot(x, y + 1e-9)"),
    },
)  # fmt: skip
def test_a_restyled_figure_builds_and_keeps_its_recorded_marks(series, before, after):
    twice(series, before, after)
    marks = stored_marks(series)
    series.build()
    series.build("check")
    assert stored_marks(series) == marks


@cases(
    ("before", "after", "how"),
    {
        "a point moves": ("ax.plot(x, y)", "y[2] += 0.1; ax.plot(x, y)", "points moved"),
        "a point comes": ("ax.scatter(x[:3], y[:3])", "ax.scatter(x, y)", "points were added"),
        "a layer goes": ("ax.plot(x, y); ax.axhline(2)", "ax.plot(x, y)", "a layer was removed"),
        "bubbles change size": ("ax.scatter(x, y, s=x)", "ax.scatter(x, y, s=y)", "it was redrawn"),
        "a title's number": ("ax.set_title('r = 0.42')", "ax.set_title('r = 0.24')", 'its words changed from "r = 0.42" to "r = 0.24"'),
    },
)  # fmt: skip
def test_a_redrawn_figure_stops_and_is_shown_before_and_after(series, before, after, how):
    twice(series, before, after)
    assert f"Figure 1: {how}" in series.fail()
    series.correct()
    assert len(series.page("a/v2/changes").findall(".//{http://www.w3.org/2000/svg}svg")) == 2


def test_small_steps_do_not_add_up_unnoticed(series):
    statuses = []
    for step in range(6):
        script = f"{START}y[2] += {step * 2e-5}; ax.plot(x, y); report(chart=chart)"
        series.note("{{ figure(chart) }}", script)
        statuses.append(series.call().status)
    assert (statuses[:2], statuses[-1]) == ([0, 0], 1)


def test_the_record_has_nothing_that_is_out_of_view_or_finer_than_the_drawing(series):
    hidden = "ax.annotate('hush', (1, 9)); ax.set_xticks(range(4), [*'abc', 'hush']); ax.set_xlim(-1, 2.5)"
    twice(series, f"ax.plot([1.23456789, 2, 777], 'o'); ax.set_ylim(0, 3); {hidden}", "")
    marks = stored_marks(series)
    assert (b"1.23]" in marks, b"777" in marks, b"hush" in marks) == (True, False, False)


@cases(
    ("after", "status"),
    {"unchanged": ("ax.bar(names, y)", 0), "changed": ("ax.bar(names, y[::-1])", 1)},
)
def test_a_record_of_the_first_form_is_compared_and_then_takes_the_new(series, after, status):
    twice(series, "ax.bar(names, y)", after)
    (path,) = series.root.glob("content/a.record/*.json")
    name = path.stem
    path.write_text(json.dumps(json.loads(path.read_text())[:2]))
    for file in list(path.parent.iterdir()):
        file.rename(file.with_stem("0123456789ab"))
    series.replace("content/a.record.yaml", name, "0123456789ab")
    assert series.call().status == status
    assert bool(plot.decode(stored_marks(series).decode()).parts) == (not status)


def saved_pictures(series, code):
    series.note(
        "Text.",
        f"{START}ax.bar(names, y); ax.set_title('hu' + 'sh')\n{code}\nreport(n=1)",
        front="freeze: true",
    )
    series.build()
    results = json.loads(series.read("analysis/a/frozen.json"))["results"]
    assert "hush" not in json.dumps(results)
    return dict(model.decode(json.dumps(results))[model.SCRIPT].pictures)


@cases(
    ("code", "names"),
    {
        "by the figure": ("chart.savefig('../../content/p.png')", ["content/p.png"]),
        "by pyplot, with no suffix": ("plt.savefig(Path('../../content/p').resolve())", ["content/p.png"]),
        "to an open file": ("with open('../../content/p.svg', 'wb') as file: chart.savefig(file, format='svg')", ["content/p.svg"]),
        "by plotnine": ("import plotnine as p9; (p9.ggplot(pd.DataFrame({'x': x}), p9.aes('x', 'x')) + p9.geom_point()).save('../../content/p.png')", ["content/p.png"]),
        "outside content": ("chart.savefig('p.png')", []),
        "to memory": ("import io; chart.savefig(io.BytesIO())", []),
        "and then overwritten": ("chart.savefig(p := Path('../../content/p.png')); p.write_bytes(p.read_bytes() + b'x')", []),
    },
)  # fmt: skip
def test_a_saved_figure_is_noted_by_hashes_alone(series, code, names):
    pictures = saved_pictures(series, code)
    assert list(pictures) == names
    assert all(plot.decode(marks)[:2] == ((), ()) for marks in pictures.values())


def test_noting_a_figure_changes_neither_it_nor_its_file(series):
    code = """import seaborn as sns; sns.swarmplot(y=[1] * 9, ax=ax.inset_axes([0, 0, .5, .5]))
for path in ('before.png', '../../content/p.png', 'after.png'): chart.savefig(path)"""
    assert list(saved_pictures(series, code)) == ["content/p.png"]
    paths = ("analysis/a/before.png", "content/p.png", "analysis/a/after.png")
    assert len({(series.root / path).read_bytes() for path in paths}) == 1
