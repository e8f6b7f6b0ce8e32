"""A figure is on record by its words and its marks, and not by its style."""

import pytest

START = "x, y, names = np.arange(1, 5), np.array([1.0, 4, 2, 3]), list('abcd'); chart, ax = plt.subplots()\n"


def twice(series, before, after):
    series.shows("{{ figure(chart) }}", f"{START}{before}; report(chart=chart)")
    series.script(f"{START}{after}; report(chart=chart)")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ax.plot(x, y)", "ax.plot(x, y, 'r--o', lw=4); ax.grid(); chart.set_size_inches(9, 2)"),
        ("ax.plot(x, y)", "ax.plot(x, y); ax.set(xlim=(0, 20), ylim=(0, 9), yticks=[0, 5])"),
        ("ax.plot(x, y, 'o')", "ax.plot(x, y, 'o'); ax.set_xlim(1.5, 4.5)"),
        ("ax.plot(x, y, 'o'); ax.set_xlim(1.5, 4.5)", "ax.plot(x, y, 'o')"),
        ("ax.plot(x, y)", "ax.semilogy(x, y)"),
        ("ax.plot(x, y, 'o')", "ax.scatter(x, y + 0.004, s=90)"),
        ("ax.plot(x, y)", "ax.plot(x, y); ax.axhline(2); ax.set_title('Now with 2 lines')"),
        ("ax.bar(names, y)", "ax.bar(names[::-1], y[::-1], width=0.3, color='k')"),
        ("ax.bar(names, y)", "ax.barh(names, y)"),
        ("ax.bar(names, y)", "ax.bar(['Ay', 'b', 'c', 'd'], y)"),
        ("ax.errorbar(x, y, 0.5, capsize=3)", "ax.errorbar(x, y, 0.5)"),
        ("ax.boxplot([y, x], tick_labels=['p', 'q'])", "ax.boxplot([y, x], tick_labels=['p', 'q'], widths=0.8)"),
        ("ax.imshow([x, y])", "chart.colorbar(ax.imshow([x, y], cmap='gray'))"),
        ("ax.plot(x, y, label='Ours'); ax.legend()", "ax.plot(x, y, label='Our model'); ax.legend(loc=3)"),
        ("ax.pie(y, labels=names)", "ax.pie(y, labels=names, startangle=90)"),
    ],
)  # fmt: skip
def test_a_restyled_figure_builds(series, before, after):
    twice(series, before, after)
    series.build()
    series.build("check")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ax.plot(x, y)", "y[2] += 0.1; ax.plot(x, y)"),
        ("ax.plot(x, y)", "ax.plot(x, y * 100)"),
        ("ax.scatter(x, y)", "ax.scatter(x[[0, 1, 3]], y[[0, 1, 3]])"),
        ("ax.scatter(x[:3], y[:3])", "ax.scatter(x, y)"),
        ("ax.scatter(x, y)", "ax.scatter(x[:3], y[:3])"),
        ("ax.scatter(x, y, c=x)", "ax.scatter(x, y, c=y)"),
        ("ax.bar(names, y)", "ax.bar(names[::-1], y)"),
        ("ax.barh(names, y)", "ax.barh(names, y + 1)"),
        ("ax.hist(y)", "ax.hist(y ** 2)"),
        ("ax.errorbar(x, y, 0.5)", "ax.errorbar(x, y, 0.7)"),
        ("ax.plot(x, y); ax.fill_between(x, y - 1, y + 1)", "ax.plot(x, y); ax.fill_between(x, y - 1, y + 0.5)"),
        ("ax.plot(x, y); ax.axhline(2)", "ax.plot(x, y); ax.axhline(3)"),
        ("ax.boxplot([y, x])", "ax.boxplot([y, x * 2])"),
        ("ax.imshow([x, y])", "ax.imshow([y, x])"),
        ("ax.pcolormesh([x, y])", "ax.pcolormesh([x, y[::-1]])"),
        ("ax.pie(y, labels=names)", "ax.pie(y, labels=names[::-1])"),
        ("ax.plot(x, y, x, x); ax.legend(['p', 'q'])", "ax.plot(x, y, x, x); ax.legend(['q', 'p'])"),
        ("ax.plot(x, y); ax.set_title('r = 0.42')", "ax.plot(x, y); ax.set_title('r = 0.24')"),
        ("ax.plot(x, y); ax.annotate('p', (1, 1)); ax.annotate('q', (2, 4))", "ax.plot(x, y); ax.annotate('q', (1, 1)); ax.annotate('p', (2, 4))"),
        ("ax.plot(pd.date_range('2026', periods=4), y)", "ax.plot(pd.date_range('2027', periods=4), y)"),
    ],
)  # fmt: skip
def test_a_redrawn_figure_stops_and_is_no_edit(series, before, after):
    twice(series, before, after)
    error = series.fail()
    assert ("Figure 1: " in error, "--kind edit" in error) == (True, False)
    series.correct()
    assert len(series.page("a/v2/changes").findall(".//{http://www.w3.org/2000/svg}svg")) == 2


def test_a_layer_that_is_only_removed_may_be_an_edit(series):
    twice(series, "ax.plot(x, y); ax.axhline(2)", "ax.plot(x, y)")
    assert "Figure 1: a layer was removed" in series.fail()
    series.correct("--kind", "edit")


def test_small_steps_do_not_add_up_unnoticed(series):
    for step in range(3):
        script = f"{START}y[2] += {step * 0.02}; ax.plot(x, y); report(chart=chart)"
        series.note("{{ figure(chart) }}", script)
        assert series.call().status == (step == 2)


def test_the_record_has_no_mark_that_is_out_of_view_or_finer_than_the_drawing(series):
    twice(series, "ax.plot([1.23456789, 2, 777], 'o'); ax.set_ylim(0, 3)", "")
    (marks,) = (data for name, data in series.records().items() if name.endswith(".json"))
    assert b"1.23]" in marks
    assert b"777" not in marks
