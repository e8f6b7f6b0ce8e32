"""What stops a build, and what does not."""

import pytest

TABLE = 'report(t=pd.DataFrame({{"m": {}, "v": {}, "w": {}}}){})'
INDEXED = '.set_index("m")'
ROWS = TABLE.format(["a", "b"], [0.51, 0.25], [1, 2], INDEXED)
FLIPPED = TABLE.format(["a", "b"], [0.25, 0.51], [1, 2], INDEXED)
LONGER = TABLE.format(["c", "b", "a"], [0.1, 0.25, 0.51], [3, 2, 1], INDEXED)
T = "{{ table(t) }}"
LIST = "{% for r in t %}\n- {{ r.label }} scores {{ r.v }}\n{% endfor %}"
CLAIM = "It is {% claim x > 0 %}clear of zero{% endclaim %}."
TWO = "report(a=1, b=2)"
IF = "It is {% if x > 1 %}high{% else %}low{% endif %}."
LONG = "report(t=pd.DataFrame(np.arange(3000).reshape(-1, 3) / 7).rename('r{}'.format))"


def twice(series, before, after):
    """Each is a note and perhaps its script. None leaves the note as it was."""
    series.note(*before)
    series.build()
    series.note(after[0] or before[0], *after[1:])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("It is {{ x }}.", "report(x=1, y=2)"), ("Now {{ y }} and, as ever, {{ x }}.",)),
        (("It is {{ x }}. So {{ x }} it is.", "report(x=1)"), ("So it is {{ x }}. " + CLAIM,)),
        (("Men {{ a }}, women {{ b }}.", TWO), ("Women {{ b }}, men {{ a }}.",)),
        (("Men {{ a }}, women {{ b }}.", TWO), ("Men {{ b }}, women {{ a }}.", "report(a=2, b=1)")),
        (("Men {{ a }}, women {{ b }}.", TWO), ("Women had {{ b }}.\n\nMen had {{ a }}.",)),
        (("We saw {{ a }} cats there.", TWO), ("There were {{ c }} cats there.", "report(c=1)")),
        (("We saw {{ a }} cats.", TWO), ("Of cats we saw but {{ c }}.", "report(c=1)")),
        (("{{ x | fixed(2) }}", "report(x=0.121)"), (None, "report(x=0.124)")),
        (("{{ x | fixed(2) }}", "report(x=0.121)"), ("{{ x | percent(1) }}", "report(x=0.124)")),
        (("It is {{ (x * 100) | fixed(0) }}%.", "report(x=0.31)"), ("It is {{ x | percent }}.",)),
        (("{{ x | round(2) }}", "report(x=0.121)"), ("{{ x | round(1) }}",)),
        (("It is {{ x | words }}.", "report(x=4)"), ("{{ x | words | capitalize }} it is.",)),
        (("It is {{ x | words }}.", "report(x=1204)"), ("It is {{ x | commas }}.",)),
        (("{{ x | fixed(2) }}", "report(x=0.121)"), ("{{ y | fixed(3) }}", "report(y=0.121)")),
        (("{{ (x * 100) | fixed(1) }}", "report(x=0.121)"), ("{{ x | points(1) }}",)),
        (("{{ e }}", "report(e=Estimate(2, 1, 3))"), ("{{ e.value }}, within {{ e | interval }}",)),
        (("It is {{ x }}.", "report(x=1)"), ("{% macro m(v) %}It is {{ v }}.{% endmacro %}{{ m(x) }}",)),
        ((CLAIM, "report(x=1)"), (CLAIM.replace("x >", "y >"), "report(y=2)")),
        ((CLAIM, "report(x=1)"), (CLAIM.replace("It is", "The gap, we find, is"),)),
        ((IF, "report(x=1)"), (IF.replace("low", "rather small"),)),
        (("It is low.", "report(x=1)"), ("It is low.{% if x %} And more.{% endif %}",)),
        ((LIST, ROWS), (None, LONGER)),
        ((LIST, ROWS), (LIST.replace("scores", "has a score of"), LONGER)),
        (("{% for r in t %}{{ r.label }}{{ ', ' if not loop.last }}{% endfor %}", ROWS), (None, LONGER)),
        ((T, ROWS), ('{{ table(t, caption="New", digits=1, columns={"w": "W", "v": "V"}) }}',)),
        ((T, ROWS), (None, LONGER)),
        ((T, ROWS), (None, ROWS.replace("'b'", "'bee'"))),
        ((T, ROWS), ("{{ table(u) }}", ROWS.replace("(t=", "(u=").replace('"v"', '"z"'))),
        ((T, ROWS), ("{{ table(u) }}\n\n" + T, ROWS + "; report(u={'k': 9})")),
        ((T, ROWS), ('{{ table(t, highlight="a") }}',)),
        ((T, ROWS), ("| m | v | w |\n|-|-|-|\n{% for r in t %}\n| {{ r.m }} | {{ r.v }} | {{ r.w }} |\n{% endfor %}",)),
        ((T, TABLE.format(["a", "b"], [0.51, 0.25], [1, 2], "")), (None, TABLE.format(["b", "a"], [0.25, 0.51], [2, 1], ""))),
        ((T, LONG), ("Words.\n\n{{ table(t, digits=4) }}", LONG.replace("format)", "format)[::-1]"))),
        (("See @tbl-t.\n\n{{ table(t, id='t') }}", ROWS), ("See @tbl-t.\n\n{{ table(d) }}\n\n{{ table(t, id='t') }}", ROWS + "; report(d={'k': 9})")),
        (("{{ x }}", "report(x=1, y=2)"), (None, "report(x=1, y=3)")),
        (("Run `f(1)`.",), ("Run `f(2)`.",)),
    ],
)  # fmt: skip
def test_a_harmless_edit_builds_and_the_record_follows(series, before, after):
    twice(series, before, after)
    series.build()
    series.build("check")


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (("It is {{ x }}.", "report(x=1)"), (None, "report(x=2)"), "It is 1 → 2."),
        (("Men {{ a }}, women {{ b }}.", TWO), ("Men {{ b }}, women {{ a }}.",), "Men 1 → 2"),
        (("Men {{ a }}, wmoen {{ b }}.", TWO), ("Men {{ b }}, women {{ a }}.",), "Men 1 → 2"),
        (("It is {{ x }}%.", "report(x=0.31)"), ("It is {{ x | percent }}.",), "0.31 → 31%"),
        (("It is {{ x }}.", "report(x=0.31)"), ("It is {{ x }}%.",), "0.31 → 0.31%"),
        (("{{ x | fixed(2) }}", "report(x=0.12)"), ("{{ x | fixed(1) }}", "report(x=0.14)"), "0.12 → 0.1"),
        (("It is {{ x }}.", "report(x=1)"), ("We find {{ x }} of them.", "report(x=2)"), "1 → 2"),
        (("We saw {{ a }} cats there.", TWO), ("There were {{ b }} cats there.",), "1 → 2"),
        (("{{ x }}", "report(x='Opus')"), (None, "report(x='GPT')"), "Opus → GPT"),
        (("{{ e }}", "report(e=Estimate(2, 1, 3))"), (None, "report(e=Estimate(2, 0, 4))"), "1 published thing differs"),
        (("{{ x }}", "report(x=1, y=2)"), ("{{ y }}",), "1 → 2"),
        (('{{ "%d" % x }}', "report(x=1)"), (None, "report(x=2)"), "1 → 2"),
        (("[a](https://example.org/{{ x }})", "report(x=1)"), (None, "report(x=2)"), "1 → 2"),
        ((IF, "report(x=1)"), (None, "report(x=2)"), '"low" → "high"'),
        ((IF, "report(x=1)"), (IF.replace("x > 1", "x > 0"),), '"low" → "high"'),
        (('{{ "up" if x else "down" }}', "report(x=True)"), (None, "report(x=False)"), '"up" → "down"'),
        (("It is {% if x %}not {% endif %}so.", "report(x=0)"), (None, "report(x=1)"), '"(nothing)" → "not"'),
        (("It is {% if x %}not {% endif %}so.", "report(x=1)"), (None, "report(x=0)"), '"not" → "(nothing)"'),
        (("{% if x %}\nBeware.\n{% endif %}", "report(x=0)"), (None, "report(x=1)"), "Beware."),
        (("{% if x %}{% set w = 'up' %}{% else %}{% set w = 'down' %}{% endif %}It is {{ w }}.", "report(x=1)"), (None, "report(x=0)"), "up → down"),
        (("{{ {'a': 'Alpha', 'b': 'Beta'}[who] }} wins.", "report(who='a')"), (None, "report(who='b')"), "Alpha → Beta"),
        (("{% claim a > b %}A wins{% endclaim %}.", "report(a=2, b=1)"), ("{% claim b > a %}B wins{% endclaim %}.", TWO), 'Claim: "A wins" → "B wins"'),
        (("A {% claim a > b %}wins{% endclaim %}.", "report(a=2, b=1)"), ("B {% claim b > a %}wins{% endclaim %}.", TWO), "Claim"),
        ((T + "\n\n{% for r in t | sort(attribute='w') %}{% if loop.first %}{{ r.m }} wins.{% endif %}{% endfor %}", ROWS), (T + "\n\n{% for r in t | sort(attribute='v') %}{% if loop.first %}{{ r.m }} wins.{% endif %}{% endfor %}",), "a → b wins"),
        (("{% for r in t %}\n- {{ r.m }} is {{ 'up' if r.v > 0.5 else 'down' }}\n{% endfor %}", ROWS), (None, FLIPPED), '"up" → "down"'),
        (("{% for r in t | sort(attribute='v') %}\n{{ loop.index }}. {{ r.m }}\n{% endfor %}", ROWS), (None, FLIPPED), "1 → 2"),
        ((LIST, ROWS), (LIST.replace("scores", "has"), FLIPPED), "0.51 → 0.25"),
        (('{{ quoted("3.4", source="s") }}',), ('{{ quoted("3.5", source="s") }}',), "3.4 → 3.5"),
        ((T, ROWS), (None, ROWS.replace("0.25", "0.26")), "Table 1: 1 of 4 cells (b, v: 0.25 → 0.26)"),
        ((T, ROWS), (None, ROWS.replace("0.25", "None")), "0.25 → –"),
        ((T, ROWS), (None, FLIPPED), "2 of 4 cells"),
        ((T, ROWS), ('{{ table(t, columns={"v": "w", "w": "v"}) }}',), "Table 1: "),
        ((T, ROWS), (None, ROWS.replace("['a', 'b']", "['b', 'a']")), "4 of 4 cells"),
        ((T, ROWS.replace("'b'", "'GPT-4'")), (None, ROWS.replace("'b'", "'GPT-5'")), "2 cells replaced"),
        (('{{ table(t, highlight="a") }}', ROWS), ('{{ table(t, highlight="b") }}',), "its highlight moved"),
        (("<table><tr><th>Who<th>V<tr><td>A<td>{{ a }}<tr><td>B<td>{{ b }}</table>", TWO), ("<table><tr><th>Who<th>V<tr><td>A<td>{{ b }}<tr><td>B<td>{{ a }}</table>",), "2 of 2 cells"),
        ((T, LONG), (None, LONG.replace("/ 7", "/ 8")), "of 3,000 cells"),
    ],
)  # fmt: skip
def test_a_change_stops_until_it_is_corrected_and_is_no_edit(series, before, after, message):
    twice(series, before, after)
    error = series.fail()
    assert message in error
    assert error.index('onrecord correct a --reason "') < error.index("onrecord reset a")
    assert "--kind edit" not in error
    assert message in series.fail("check")
    assert "an edit cannot" in series.fail("correct", "a", "--kind", "edit", "--reason", "Tidy.")
    series.correct()
    series.build("check")


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (("It is {{ x }}.", "report(x=1)"), ("Nothing.",), "Removed: It is 1."),
        ((CLAIM, "report(x=1)"), ("Nothing.",), 'Claim withdrawn: It is "clear of zero"'),
        ((CLAIM, "report(x=1)"), (CLAIM.replace("clear of", "above"),), '"clear of zero" → "above zero"'),
        ((IF, "report(x=1)"), ("Nothing.",), '"low"'),
        ((T, ROWS), ('{{ table(t, columns=["v"]) }}',), "2 cells removed"),
        ((T, ROWS), ('{{ table(t, rows=["a"]) }}',), "2 cells removed"),
        ((T, ROWS), ("Nothing.",), "Table 1: removed"),
        (("We find $r = 0.42$.",), ("We find $r = 0.24$.",), "0.42 → 0.24"),
        (("It cost $5 in 2020.",), ("It cost $5 in 2021.",), "2020 → 2021"),
        (("We ran GPT-4.",), ("We ran GPT-5.",), "4 → 5"),
        (('With {{ literal("400") }} tokens.',), ('With {{ literal("500") }} tokens.',), "400 → 500"),
    ],
)  # fmt: skip
def test_a_removal_or_a_typed_numeral_stops_and_an_edit_will_do(series, before, after, message):
    twice(series, before, after)
    error = series.fail()
    assert message in error
    assert "--kind edit" in error
    series.correct("--kind", "edit")
    series.build("check")


def test_the_date_and_the_plan_are_on_record(series):
    plan = series.write("analysis/a/plan.md", "The plan.")
    series.shows("Words.")
    series.note("Words.", date="2026-07-01")
    plan.unlink()
    error = series.fail()
    assert "The note's date: 2026-07-10 → 2026-07-01" in error
    assert "The plan was removed" in error


def test_what_the_page_does_not_show_is_nowhere(series):
    script = """
        t = pd.DataFrame({"email": ["hu" + "sh@x", "hus" + "h@y"], "dose": [1, 2], "score": [0.5, 0.7 + N]})
        report(t=t, indexed=t.set_index("email"), d={"hu" + "sh": 1 + N}, heads={"score": "Score"})
    """
    body = """
        {{ table(t, columns=["dose", "score"]) }}

        {{ table(indexed, index=false) }}

        {% for r in indexed %}{{ r.score }}{% if r.label == "x" %}!{% endif %} {% endfor %}
        {{ (indexed | max(attribute="score")).score }} {{ d.values() | first }}
    """
    series.shows(body, script.replace("N", "0"))
    series.script(script.replace("N", "1"))
    assert "hush" not in series.fail()
    series.correct("--url", "https://example.org/")
    assert b"hush" not in series.published() + b"".join(series.records().values())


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


def test_unseeded_random_numbers_are_the_same_at_every_run(series):
    script = """
        import random
        draws = [random.random(), np.random.rand(), *(np.random.default_rng().random() for _ in "ab")]
        report(x=draws, distinct=len(set(draws)))
    """
    assert series.shows("{{ distinct }} {{ x | map('fixed', 9) | join(' ') }}", script)[0] == "4"
    series.build("check")


def test_check_catches_a_script_that_is_not_deterministic(series):
    series.shows("{{ x }}", "report(x=int.from_bytes(os.urandom(6)))")
    error = series.fail("check")
    assert "not be deterministic" in error
    assert "not reproduced" in error


def test_a_value_is_on_record_wherever_it_is_among_paragraphs_that_repeat(series):
    def body(*paragraphs):
        return "\n\n".join(paragraphs)

    same, value = "The same words.", "It is {{ x }} here."
    series.shows(body(same, value, same, value, same), "report(x=12, y=34)")
    series.note(body(value, same, "New words.", same, value))
    series.build()
    series.note(body(value, same, "New words.", same, "It is {{ y }} here."))
    assert "It is 12 → 34 here." in series.fail()
    series.note(body(same, "New words.", same))
    assert "Removed: It is 12 here." in series.fail()
