"""What stops a build, and what does not."""

import shutil

import pytest

TABLE = 'report(t=pd.DataFrame({{"m": {}, "v": {}, "w": {}}}){})'
ROWS = TABLE.format(["a", "b"], [0.51, 0.25], [1, 2], '.set_index("m")')
WORST = '{{ table(t) }}\n\nThe worst is {{ (t | max(attribute="v")).label }}.'
CLAIM = "{% claim x > 0 %}clear of zero{% endclaim %}"


def twice(series, before, after):
    series.note(*before)
    series.build()
    series.note(*after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("It is {{ x }}.", "report(x=1, y=2)"), ("Now {{ y }} and, as ever, {{ x }}.",)),
        (("{{ x }} {{ x }}", "report(x=1)"), ("{{ x }} " + CLAIM,)),
        (("{{ x | fixed(2) }}", "report(x=0.121)"), ("{{ x | fixed(2) }}", "report(x=0.124)")),
        (("{{ x | fixed(2) }}", "report(x=0.121)"), ("{{ x | percent(1) }}", "report(x=0.124)")),
        (("{{ x | round(2) }}", "report(x=0.121)"), ("{{ x | round(1) }}",)),
        (("{{ x | words }}", "report(x=4)"), ("{{ x | words | capitalize }}",)),
        (("{{ x | fixed(2) }}", "report(x=0.121)"), ("{{ y | fixed(3) }}", "report(y=0.121)")),
        (("{{ (x * 100) | fixed(1) }}", "report(x=0.121)"), ("{{ x | points(1) }}",)),
        (("{{ e }}", "report(e=Estimate(2, 1, 3))"), ("{{ e.value }}, {{ e | interval }}",)),
        (("{{ x }}", "report(x=1)"), ("{% set y = x %}{{ y }}",)),
        ((CLAIM, "report(x=1)"), (CLAIM.replace("clear of", "above"),)),
        ((CLAIM, "report(x=1)"), (CLAIM.replace("x >", "y >"), "report(y=2)")),
        (
            ("{{ table(t) }}", ROWS),
            ('{{ table(t, caption="New", digits=1, columns={"w": "W", "v": "V"}) }}',),
        ),
        (
            ("{{ table(t) }}", ROWS),
            (
                "{{ table(t) }}",
                TABLE.format(["c", "b", "a"], [9, 0.25, 0.51], [3, 2, 1], '.set_index("m")'),
            ),
        ),
        (
            ("{{ table(t) }}", ROWS),
            ("{{ table(u) }}", ROWS.replace("(t=", "(u=").replace('"v"', '"z"')),
        ),
        (
            ("{{ table(t) }}", TABLE.format(["a", "b"], [0.51, 0.25], [1, 2], "")),
            ("{{ table(t) }}", TABLE.format(["b", "a"], [0.25, 0.51], [2, 1], "")),
        ),
        (
            ("{% for r in t %}{{ r.v | abs }} {{ r.w + 1 }} {% endfor %}", ROWS),
            ("{% for r in t | reverse %}{{ r.v | abs }} {{ r.w + 1 }} {% endfor %}",),
        ),
        (("{{ x }}", "report(x=1, y=2)"), ("{{ x }}", "report(x=1, y=3)")),
    ],
)
def test_a_harmless_edit_builds_and_the_record_follows(series, before, after):
    twice(series, before, after)
    series.build()
    series.build("check")


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (("{{ x }}", "report(x=1)"), ("{{ x }}", "report(x=2)"), "x: 1 → 2"),
        (
            ("{{ x | fixed(2) }}", "report(x=0.12)"),
            ("{{ x | fixed(1) }}", "report(x=0.14)"),
            "0.12 → 0.14",
        ),
        (("{{ x }}", "report(x='Opus')"), ("{{ x }}", "report(x='GPT')"), "Opus → GPT"),
        (
            ("{{ e }}", "report(e=Estimate(2, 1, 3))"),
            ("{{ e }}", "report(e=Estimate(2, 0, 3))"),
            "e.low: 1 → 0",
        ),
        (("{{ x }}", "report(x=1)"), ("Nothing.",), "gone     x = 1"),
        (("{{ x }}", "report(x=1, y=2)"), ("{{ y }}",), "new      y = 2"),
        (("{{ x }} {{ y }}", "report(x=1, y=1, z=1)"), ("{{ z }}",), "gone"),
        (
            ("{{ x }} {{ y }}", "report(x=1, y=2)"),
            ("{{ x }} {{ y }}", "report(x=2, y=1)"),
            "x: 1 → 2",
        ),
        (
            ("{{ x | length }}", "report(x=[1])"),
            ("{{ x | length }}", "report(x=[1, 1])"),
            "x | length: 1 → 2",
        ),
        (('{{ "%d" % x }}', "report(x=1)"), ('{{ "%d" % x }}', "report(x=2)"), "1 → 2"),
        (
            ("[a](https://example.org/{{ x }})", "report(x=1)"),
            ("[a](https://example.org/{{ x }})", "report(x=2)"),
            "1 → 2",
        ),
        (
            ("{% if x > 1 %}high{% else %}low{% endif %}", "report(x=1)"),
            (None, "report(x=2)"),
            '"low" → "high"',
        ),
        (
            ('{{ "up" if x else "down" }}', "report(x=True)"),
            (None, "report(x=False)"),
            '"up" → "down"',
        ),
        ((CLAIM, "report(x=1)"), ("clear of zero",), 'gone     "clear of zero"'),
        (('{{ quoted("3.4", source="s") }}',), ('{{ quoted("3.5", source="s") }}',), "3.4"),
        (("{{ table(t) }}", ROWS), (None, ROWS.replace("0.25", "0.26")), 't["b"].v: 0.25 → 0.26'),
        (("{{ table(t) }}", ROWS), (None, ROWS.replace("0.25", "None")), "0.25 → –"),
        (("{{ table(t) }}", ROWS), (None, ROWS.replace("'b'", "'c'")), 't["b"].label = b'),
        (("{{ table(t) }}", ROWS), ('{{ table(t, columns=["v"]) }}',), 'gone     t["a"].w'),
        (
            (WORST, ROWS),
            (None, TABLE.format(["a", "b", "c"], [0.51, 0.25, 0.9], [1, 2, 3], '.set_index("m")')),
            "a → c",
        ),
        (
            ("{{ table(t) }}\n\n{{ t[who].v }}", ROWS + "; report(who='a')"),
            (None, ROWS + "; report(who='b')"),
            "t[who].v: 0.51 → 0.25",
        ),
        (
            (
                '{{ table(t, digits=1) }}\n\n{% for r in t | selectattr("v", "gt", 0.5) %}{{ r.label }}{% endfor %}',
                ROWS,
            ),
            (None, ROWS.replace("0.51", "0.49")),
            "gone",
        ),
    ],
)
def test_a_change_stops_until_it_is_corrected(series, before, after, message):
    twice(series, before, (after[0] or before[0], *after[1:]))
    error = series.fail()
    assert message in error
    assert 'onrecord correct a --reason "' in error
    assert "rm content/a.record.yaml" in error
    assert message in series.fail("check")
    series.correct()
    series.build("check")


def test_a_false_claim_shows_its_words_expression_and_values(series):
    series.note(
        "Fine.\n\nIt is {% claim gap.low > 0 and n > 1 %}clear of zero{% endclaim %}.",
        "report(n=3, gap=Estimate(1, -0.004, 2))",
    )
    error = series.fail()
    assert 'content/a.md:8: error: the claim "clear of zero" is false' in error
    assert "gap.low > 0 and n > 1" in error
    assert "gap.low = -0.004" in error
    assert "is false" in series.fail("correct", "a", "--reason", "No.")


@pytest.mark.parametrize(("test", "message"), [("1 < 2", "uses no result"), ("not x > 0", "NaN")])
def test_a_claim_that_cannot_fail_is_refused(series, test, message):
    series.note(f"{{% claim {test} %}}so{{% endclaim %}}", "report(x=np.nan)")
    assert message in series.fail()


@pytest.mark.parametrize("act", ["delete", "rename", "draft"])
def test_a_published_note_cannot_vanish(series, act):
    series.shows("An essay.", None)
    if act == "draft":
        series.note("An essay.", front="draft: true")
    else:
        (series.root / "content/a.md").rename(
            series.root / ("content/b.md" if act == "rename" else "away")
        )
    assert "correct a --kind retraction" in series.fail()
    series.correct("--kind", "retraction", reason="It was wrong.")
    first = series.page().find(".//article/*")
    assert first.get("class") == "notice retraction"
    assert "It was wrong. A note" in series.whole()
    assert "An essay" not in series.whole()
    assert "Retracted: A note" in series.whole("")
    series.build("check")


def test_an_alias_redirects_and_carries_the_record(series):
    series.shows("{{ x }}")
    series.correct(reason="Early word.")
    series.commit()
    (series.root / "content/a.md").unlink()
    shutil.rmtree(series.root / "analysis/a")
    series.note("{{ x }}", "report(x=2)", slug="b", front="aliases: [a]")
    assert "x: 1 → 2" in series.fail()
    series.script("report(x=1)", "b")
    series.build()
    assert list(series.records()) == ["b.record.yaml"]
    assert "Early word." in series.text("b")
    assert series.page("a").find(".//meta[@http-equiv]").get("content") == "0; url=../b/"
    series.commit()
    series.note("{{ x }}", slug="b")
    assert "aliases: [a]" in series.fail()


@pytest.mark.parametrize("committed", [False, True])
def test_a_record_that_git_has_cannot_go_missing(series, committed):
    series.shows("{{ x }}")
    series.commit()
    (series.root / "content/a.record.yaml").unlink()
    if committed:
        series.commit()
    restore = series.fail().split("git ")[-1].split("\n")[0]
    series.git(*restore.split())
    series.build()


@pytest.mark.parametrize("committed", [False, True])
def test_a_correction_that_git_has_can_be_reworded_but_not_lost(series, committed):
    series.shows("{{ x }}")
    first = series.read("content/a.record.yaml")
    series.script("report(x=2)")
    series.correct("--date", "2026-08-01")
    series.commit()
    series.replace("content/a.record.yaml", "The data was wrong.", "Better *words*.")
    series.build()
    assert "Better words." in series.text()
    series.replace("content/a.record.yaml", "2026-08-01", "2026-08-02")
    assert "lost or altered its correction of 2026-08-01" in series.fail()
    series.write("content/a.record.yaml", first.replace('"1"', '"2"'))
    if committed:
        series.commit()
    assert "lost or altered" in series.fail()


def test_a_stop_says_how_to_go_back_to_the_committed_record(series):
    series.shows("{{ x }}", "report(x=1, y=2)")
    series.commit()
    series.shows("{{ x }} {{ y }}", None)
    series.note("{{ x }}")
    assert "git checkout HEAD -- content/a.record.yaml" in series.fail()
    series.git("checkout", "HEAD", "--", "content/a.record.yaml")
    series.build()


def test_a_checkout_with_crlf_asks_for_no_correction(series, tmp_path):
    series.write("analysis/a/d.csv", "v\n1\n2\n")
    series.shows("{{ x }}", "report(x=read_table('d.csv').v.sum())")
    series.commit()
    series.git("clone", "-c", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    series.root = tmp_path / "clone"
    assert b"\r\n" in series.records()["a.record.yaml"]
    series.build("check")
    assert "Updated" not in series.build().err


def test_check_changes_nothing_and_fails_on_a_missing_or_stale_record(series):
    series.note("{{ x }}", "report(x=1, y=2)")
    assert "has no record" in series.fail("check")
    assert sorted(path.name for path in series.root.iterdir()) == ["analysis", "content"]
    series.build()
    series.note("Reworded: {{ x }}")
    result = series.build("check")
    assert result.ran == ["a"]
    assert "Every published number came out the same" in result.out
    series.note("{{ x }} {{ y }}")
    assert "behind" in series.fail("check")


def test_check_catches_a_script_that_is_not_deterministic(series):
    series.shows("{{ x | fixed(9) }}", "report(x=np.random.rand())")
    error = series.fail("check")
    assert "not be deterministic" in error
    assert "not reproduced" in error
