"""What stops a build, and what does not."""

from tests.series import cases

TABLE = 'report(t=pd.DataFrame({{"m": {}, "v": {}, "w": {}}}){})'
INDEXED = '.set_index("m")'
ROWS = TABLE.format(["a", "b"], [0.51, 0.25], [1, 2], INDEXED)
FLIPPED = TABLE.format(["a", "b"], [0.25, 0.51], [1, 2], INDEXED)
LONGER = TABLE.format(["c", "a", "d", "b"], [0.1, 0.51, 0.25, 0.25], [3, 1, 2, 2], INDEXED)
SORTED = TABLE.format(["b", "a"], [0.25, 0.51], [2, 1], INDEXED)
T = "{{ table(t) }}"
LIST = "{% for r in t %}\n- {{ r.label }} scores {{ r.v }}\n{% endfor %}"
SECTIONS = (
    "{% for name, n in d.items() %}\n## {{ name }}\n\nIt failed {{ n }} tests.\n\n{% endfor %}"
)
ARMS = "## Treated\n\nThere were {{ a }} deaths.\n\n## Control\n\nThere were {{ b }} deaths."
TWO_LISTS = "Passed:\n\n{% for m in p %}\n- {{ m }}\n{% endfor %}\n\nFailed:\n\n{% for m in f %}\n- {{ m }}\n{% endfor %}"
CLAIM = "It is {% claim x > 0 %}clear of zero{% endclaim %}."
TWO = "report(a=1, b=2)"
IF = "It is {% if x > 1 %}high{% else %}low{% endif %}."
LONG = "report(t=pd.DataFrame(np.arange(3000).reshape(-1, 3) / 7).rename('r{}'.format))"
OUTPUT = '{{ output("c") }}'
ERRORS = "report(t=pd.DataFrame({{'v': {}}}, index=['Age', '(s.e.)', 'Pay', '(s.e.)']))"
LEVELS = (
    "report(t=pd.DataFrame({{'v': {}}}, index=pd.MultiIndex.from_product([['m', 'f'], ['young']])))"
)


def twice(series, before, after):
    """Each is a note and perhaps its script. None leaves the note as it was."""
    series.note(*before)
    series.build()
    series.note(after[0] or before[0], *after[1:])


def printing(*lines):
    return "# %% c\n" + "\n".join(f"print({line!r})" for line in lines)


@cases(
    ("before", "after"),
    {
        "reworded, and one added": (("It is {{ x }}.", "report(x=1, y=2)"), ("Now {{ y }} and, as ever, {{ x }}.",)),
        "names swapped with their values": (("Men {{ a }}, women {{ b }}.", TWO), ("Men {{ b }}, women {{ a }}.", "report(a=2, b=1)")),
        "sentences swapped": (("Men had {{ a }}. Women had {{ b }}.", TWO), ("Women had {{ b }}.\n\nMen had {{ a }}.",)),
        "sentences reworded and swapped": (("The men had {{ a }}. All women got {{ b }}.", TWO), ("All the women got just {{ b }}. The men there had {{ a }}.",)),
        "sections swapped": ((ARMS, TWO), ("\n\n".join(ARMS.split("\n\n")[2:] + ARMS.split("\n\n")[:2]),)),
        "like sentences reworded": ((ARMS, TWO), (ARMS.replace("There were", "We saw"),)),
        "headings reworded": ((ARMS, TWO), (ARMS.replace("## ", "## The arm: "),)),
        "renamed": (("We saw {{ a }} cats there.", TWO), ("There were {{ c }} cats there.", "report(c=1)")),
        "moved below its digits": (("{{ x | fixed(2) }}", "report(x=0.121)"), (None, "report(x=0.124)")),
        "as a percentage": (("{{ x | fixed(2) }}", "report(x=0.121)"), ("{{ x | percent(1) }}", "report(x=0.124)")),
        "a typed percent sign": (("It is {{ (x * 100) | fixed(0) }}%.", "report(x=0.31)"), ("It is {{ x | percent }}.",)),
        "fewer digits": (("{{ x | round(2) }}", "report(x=0.121)"), ("{{ x | round(1) }}",)),
        "a capital": (("It is {{ x | words }}.", "report(x=4)"), ("{{ x | words | capitalize }} it is.",)),
        "words to digits": (("It is {{ x | words }}.", "report(x=1204)"), ("It is {{ x | commas }}.",)),
        "renamed, with more digits": (("{{ x | fixed(2) }}", "report(x=0.121)"), ("{{ y | fixed(3) }}", "report(y=0.121)")),
        "points": (("{{ (x * 100) | fixed(1) }}", "report(x=0.121)"), ("{{ x | points(1) }}",)),
        "an estimate taken apart": (("{{ e }}", "report(e=Estimate(2, 1, 3))"), ("{{ e.value }}, within {{ e | interval }}",)),
        "an estimate to other digits": (("{{ e }}", "report(e=Estimate(2.25, 1.5, 3))"), ("{{ e | fixed(1) }}",)),
        "put in a macro": (("It is {{ x }}.", "report(x=1)"), ("{% macro m(v) %}It is {{ v }}.{% endmacro %}{{ m(x) }}",)),
        "a claim's test": ((CLAIM, "report(x=1)"), (CLAIM.replace("x >", "y >"), "report(y=2)")),
        "the words around a claim": ((CLAIM, "report(x=1)"), (CLAIM.replace("It is", "The gap, we find, is"),)),
        "a branch's words": ((IF, "report(x=1)"), (IF.replace("low", "rather small"),)),
        "a branch added": (("It is low.", "report(x=1)"), ("It is low.{% if x %} And more.{% endif %}",)),
        "items added to a list": ((LIST, ROWS), (None, LONGER)),
        "a list reworded, and items added": ((LIST, ROWS), (LIST.replace("scores", "has a score of"), LONGER)),
        "a loop's result renamed": ((LIST, ROWS), (LIST.replace(" t ", " u "), ROWS.replace("(t=", "(u="))),
        "a section added by a loop": ((SECTIONS, "report(d={'A': 0, 'C': 4})"), (None, "report(d={'A': 0, 'B': 0, 'C': 4})")),
        "a table retitled": ((T, ROWS), ('{{ table(t, caption="New", digits=1, columns={"w": "W", "v": "V"}) }}',)),
        "rows added": ((T, ROWS), (None, LONGER)),
        "rows sorted by the script": ((T, ROWS), (None, SORTED)),
        "a table renamed": ((T, ROWS), ("{{ table(u) }}", ROWS.replace("(t=", "(u="))),
        "a table added": ((T, ROWS), ("{{ table(u) }}\n\n" + T, ROWS + "; report(u={'k': 9})")),
        "a highlight added": ((T, ROWS), ('{{ table(t, highlight="a") }}',)),
        "unlabelled rows sorted": ((T, ROWS.removesuffix(INDEXED + ")") + ")"), (None, SORTED.removesuffix(INDEXED + ")") + ")")),
        "a long table to other digits": ((T, LONG), ("Words.\n\n{{ table(t, digits=4) }}", LONG.replace("format)", "format)[::-1]"))),
        "a reference renumbered": (("See @tbl-t.\n\n{{ table(t, id='t') }}", ROWS), ("See @tbl-t.\n\n{{ table(d) }}\n\n{{ table(t, id='t') }}", ROWS + "; report(d={'k': 9})")),
        "a line printed above": ((OUTPUT, printing("1 2", "3 4")), (None, printing("Matrix", "1 2", "3 4"))),
        "a result that is not shown": (("{{ x }}", "report(x=1, y=2)"), (None, "report(x=1, y=3)")),
        "a numeral in code": (("Run `f(1)`.",), ("Run `f(2)`.",)),
    },
)  # fmt: skip
def test_a_harmless_edit_builds_and_the_record_follows(series, before, after):
    twice(series, before, after)
    series.build()
    series.build("check")


@cases(
    ("before", "after", "message"),
    {
        "a value": (("It is {{ x }}.", "report(x=1)"), (None, "report(x=2)"), "It is 1 → 2."),
        "a median": (("It is {{ x }}.", "report(x=3)"), (None, "report(x=3.4)"), "It is 3 → 3.4."),
        "names swapped": (("Men {{ a }}, women {{ b }}.", TWO), ("Men {{ b }}, women {{ a }}.",), "Men 1 → 2, women 2 → 1."),
        "values swapped under two headings": ((ARMS, TWO), (None, "report(a=2, b=1)"), "Treated: There were 1 → 2 deaths."),
        "headings swapped": ((ARMS, TWO), (ARMS.replace("Treated", "?").replace("Control", "Treated").replace("?", "Control"),), "There were 1 → 2"),
        "a share for a percentage": (("It is {{ x }}%.", "report(x=0.31)"), ("It is {{ x | percent }}.",), "0.31% → 31%"),
        "another format and value": (("{{ x | fixed(2) }}", "report(x=0.12)"), ("{{ x | fixed(1) }}", "report(x=0.14)"), "0.12 → 0.1"),
        "reworded": (("It is {{ x }}.", "report(x=1)"), ("We find {{ x }} of them.", "report(x=2)"), "It is 1 → We find 2 of them."),
        "one went and one came": (("We saw {{ a }} cats there.", TWO), ("There were {{ b }} cats there.",), "Removed: We saw 1 cats there.\n    Added: There were 2 cats there."),
        "a word": (("{{ x }}", "report(x='Opus')"), (None, "report(x='GPT')"), "Opus → GPT"),
        "an interval": (("{{ e }}", "report(e=Estimate(2, 1, 3))"), (None, "report(e=Estimate(2, 0, 4))"), "2 [1, 3 → 0, 4]"),
        "another name": (("{{ x }}", "report(x=1, y=2)"), ("{{ y }}",), "1 → 2"),
        "formatted text": (('{{ "%d" % x }}', "report(x=1)"), (None, "report(x=2)"), "1 → 2"),
        "an address": (("[a](https://example.org/{{ x }})", "report(x=1)"), (None, "report(x=2)"), "1 → 2"),
        "maths": ((r"We find $\alpha = {{ a }}$ here.", TWO), (None, "report(a=3)"), "We find α = 1 → 3 here."),
        "a branch": ((IF, "report(x=1)"), (None, "report(x=2)"), "It is low → high."),
        "a condition": ((IF, "report(x=1)"), (IF.replace("x > 1", "x > 0"),), "It is low → high."),
        "a symbol": (("Score: {{ '▲' if x else '▼' }} now.", "report(x=1)"), (None, "report(x=0)"), "▲ → ▼"),
        "a minus": (("It is {% if x < 0 %}−{% endif %}${{ x | abs }}.", "report(x=250)"), (None, "report(x=-250)"), "(nothing) → −"),
        "a branch in a description": (("![Going {{ 'up' if x else 'down' }}](data:,)", "report(x=1)"), (None, "report(x=0)"), "not (x)"),
        "a branch in a caption": (('{{ table(d, caption="Up" if x else "Down") }}', "report(x=1, d={'k': 1})"), (None, "report(x=0, d={'k': 1})"), "Up → Down"),
        "not came": (("It is {% if x %}not {% endif %}so.", "report(x=0)"), (None, "report(x=1)"), "It is (nothing) → not so."),
        "not went": (("It is {% if x %}not {% endif %}so.", "report(x=1)"), (None, "report(x=0)"), "It is not → (nothing) so."),
        "a warning came": (("{% if x %}\nBeware.\n{% endif %}", "report(x=0)"), (None, "report(x=1)"), "Added: Beware."),
        "a word that was set": (("{% if x %}{% set w = 'up' %}{% else %}{% set w = 'down' %}{% endif %}It is {{ w }}.", "report(x=1)"), (None, "report(x=0)"), "up → down"),
        "a lookup": (("{{ {'a': 'Alpha', 'b': 'Beta'}[who] }} wins.", "report(who='a')"), (None, "report(who='b')"), "Alpha → Beta"),
        "stars from a loop": (("Rated {% for _ in range(n) %}★{% endfor %} here.", "report(n=3)"), (None, "report(n=4)"), "★"),
        "a claim reversed": (("{% claim a > b %}A wins{% endclaim %}.", "report(a=2, b=1)"), ("{% claim b > a %}B wins{% endclaim %}.", TWO), "Claim: A → B wins."),
        "a claim's subject": (("A {% claim a > b %}wins{% endclaim %}.", "report(a=2, b=1)"), ("B {% claim b > a %}wins{% endclaim %}.", TWO), "Claim"),
        "a loop's first": (("{% for r in t | sort(attribute='v') %}{% if loop.first %}{{ r.m }} wins.{% endif %}{% endfor %}", ROWS), (None, FLIPPED), "b → a wins"),
        "branches in a loop": (("{% for r in t %}\n- {{ r.m }} is {{ 'up' if r.v > 0.5 else 'down' }}\n{% endfor %}", ROWS), (None, FLIPPED), "a is up → down"),
        "ranks": (("{% for r in t | sort(attribute='v') %}\n{{ loop.index }}. {{ r.m }}\n{% endfor %}", ROWS), (None, FLIPPED), "1. b → a"),
        "a list reordered": ((LIST, ROWS), (None, SORTED), "Moved: b scores 0.25"),
        "a list reworded": ((LIST, ROWS), (LIST.replace("scores", "has"), FLIPPED), "a scores 0.51 → has 0.25"),
        "hidden by a new section": ((SECTIONS, "report(d={'A': 0})"), (None, "report(d={'A': 7, 'B': 0})"), "It failed 0 → 7 tests."),
        "a joined list": (('Only {{ d | join(", ") }} failed.', "report(d=['A'])"), (None, "report(d=['A', 'B'])"), "Only A"),
        "from one list to the next": ((TWO_LISTS, "report(p=['A', 'B'], f=['C'])"), (TWO_LISTS + "\n\nMore.", "report(p=['A'], f=['B', 'C'])"), "Removed: B"),
        "a quotation": (('{{ quoted("3.4", source="s") }}',), ('{{ quoted("3.5", source="s") }}',), "3.4 → 3.5"),
        "a cell": ((T, ROWS), (None, ROWS.replace("0.25", "0.26")), "Table 1: 1 of 4 cells (b, v: 0.25 → 0.26)"),
        "a cell missing": ((T, ROWS), (None, ROWS.replace("0.25", "None")), "0.25 → –"),
        "a cell's stars": ((T, ROWS.replace("0.25", "'0.2**'")), (None, ROWS.replace("0.25", "'0.2'")), "0.2** → 0.2"),
        "cells swapped": ((T, ROWS), (None, FLIPPED), "2 of 4 cells"),
        "under equal labels": ((T, ERRORS.format([1.5, 0.2, 3.5, 0.9])), (None, ERRORS.format([1.5, 0.9, 3.5, 0.2])), "2 of 4 cells"),
        "under two levels": ((T, LEVELS.format([1, 2])), (None, LEVELS.format([2, 1])), "m, young, v: 1 → 2"),
        "columns' headings swapped": ((T, ROWS), ('{{ table(t, columns={"v": "w", "w": "v"}) }}',), "Table 1: "),
        "labels swapped": ((T, ROWS), (None, ROWS.replace("['a', 'b']", "['b', 'a']")), "4 of 4 cells"),
        "a row replaced": ((T, ROWS), (None, ROWS.replace("'b'", "'c'").replace("0.25", "0.7")), "2 cells removed, with “b”; “c” added"),
        "a highlight": (('{{ table(t, highlight="a") }}', ROWS), ('{{ table(t, highlight="b") }}',), "its highlight moved"),
        "a typed table": (("<table><tr><th>Who<th>V<tr><td>A<td>{{ a }}<tr><td>B<td>{{ b }}</table>", TWO), ("<table><tr><th>Who<th>V<tr><td>A<td>{{ b }}<tr><td>B<td>{{ a }}</table>",), "A, V: 1 → 2"),
        "a long table": ((T, LONG), (None, LONG.replace("/ 7", "/ 8")), "of 3,000 cells"),
        "a value in a TeX command": ((r"$\newcommand{\n}{ {{ a }} }$ So $x = \n$.", TWO), (None, "report(a=3)"), "1 → 3"),
        "words in maths": (("So $x = {{ 'up' if a else 'down' }}$.", TWO), (None, "report(a=0)"), "So x = up."),
        "an empty list gains a name": (("Failed: {{ d | join }}.", "report(d=[])"), (None, "report(d=['A'])"), "Failed"),
        "a new name with its old value": (("We have {{ a }} cats.", TWO), ("At {{ b }} homes we have {{ a }} cats.", "report(a=9, b=1)"), "1 → 9 cats"),
        "a retitled column": (('{{ table(t, columns={"v": "Treatd"}) }}', TABLE.format(["a"], [0], [0], INDEXED)), ('{{ table(t, columns={"v": "Treated", "w": "Control"}) }}', TABLE.format(["a"], [7], [0], INDEXED)), "0 → 7"),
        "a typed row's label": (("| Who | V |\n|-|-|\n| {{ w }} | {{ a }} |", "report(w='A', a=1)"), (None, "report(w='B', a=2)"), "A → B, V: 1 → 2"),
        "a loop moves on": (("{% for w, n in d %}\n- Week {{ w }}: {{ n }}\n{% endfor %}", "report(d=[[1, 50], [2, 60]])"), (None, "report(d=[[2, 60], [3, 70]])"), "Removed: Week 1: 50\n    Added: Week 3: 70"),
        "other printed lines": ((OUTPUT, printing("Accuracy 0.91", "Recall 0.85")), (None, printing("n 500", "Accuracy 0.93")), "Accuracy 0.91 → 0.93\n    Removed: Printed: Recall 0.85\n    Added: Printed: n 500"),
        "a printed number": ((OUTPUT, printing("Accuracy 0.91")), (None, printing("Accuracy 0.75")), "Printed: Accuracy 0.91 → 0.75"),
    },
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


@cases(
    ("before", "after", "message"),
    {
        "a value removed": (("It is {{ x }}.", "report(x=1)"), ("Nothing.",), "Removed: It is 1."),
        "one of two mentions removed": (("It is {{ x }}. So {{ x }} it is.", "report(x=1)"), ("It is {{ x }}.",), "Removed: So 1 it is."),
        "one value cut from a sentence": (("Men {{ a }}, women {{ b }}.", TWO), ("Men {{ a }}.",), "Men 1, women 2 → (nothing)."),
        "another order in a sentence": (("Men {{ a }}, women {{ b }}.", TWO), ("Women {{ b }}, men {{ a }}.",), "Women"),
        "a typed percent sign": (("It is {{ x }}.", "report(x=0.31)"), ("It is {{ x }}%.",), "0.31 → 0.31%"),
        "digits that the data picks": (("{{ x | fixed(d) }}", "report(x=0.12, d=2)"), (None, "report(x=0.12, d=1)"), "0.12 → 0.1"),
        "a typed minus": (("It is ${{ x }}.", "report(x=250)"), ("It is −${{ x }}.",), "−"),
        "a claim removed": ((CLAIM, "report(x=1)"), ("Nothing.",), "Removed: Claim: It is clear of zero."),
        "a claim reworded": ((CLAIM, "report(x=1)"), (CLAIM.replace("clear of", "above"),), "clear of → above zero"),
        "a branch removed": ((IF, "report(x=1)"), ("Nothing.",), "Removed: It is low."),
        "a column removed": ((T, ROWS), ('{{ table(t, columns=["v"]) }}',), "2 cells removed, with “w”"),
        "a row removed": ((T, ROWS), ('{{ table(t, rows=["a"]) }}',), "2 cells removed, with “b”"),
        "a label from the script": ((T, ROWS), (None, ROWS.replace("'b'", "'bee'")), "with “b”; “bee” added"),
        "a heading from the script": ((T, ROWS), (None, ROWS.replace('"v"', '"z"')), "with “v”; “z” added"),
        "a table transposed": ((T, ROWS), (None, ROWS.replace(INDEXED, INDEXED + ".T")), "4 cells removed"),
        "a row among others with no labels": ((T, "report(t=pd.DataFrame({'y': [2020], 'v': [1.5]}))"), (None, "report(t=pd.DataFrame({'y': [2019, 2020], 'v': [0.5, 1.5]}))"), "Table 1: rows that have no label of their own moved\n"),
        "a loop sorted": ((LIST, SORTED), (LIST.replace("in t", "in t | sort(attribute='label')"),), "scores"),
        "a table removed": ((T, ROWS), ("Nothing.",), "Table 1: removed"),
        "a printed label": ((OUTPUT, printing("Acuracy 0.91")), (None, printing("Accuracy 0.91")), "Acuracy → Accuracy 0.91"),
        "a numeral in maths": (("We find $r = 0.42$.",), ("We find $r = 0.24$.",), "0.42 → 0.24"),
        "a year": (("It cost $5 in 2020.",), ("It cost $5 in 2021.",), "2020 → 2021"),
        "a name's number": (("We ran GPT-4.",), ("We ran GPT-5.",), "GPT-4 → GPT-5"),
        "a literal": (('With {{ literal("400") }} tokens.',), ('With {{ literal("500") }} tokens.',), "400 → 500"),
    },
)  # fmt: skip
def test_what_may_be_harmless_stops_and_an_edit_will_do(series, before, after, message):
    twice(series, before, after)
    error = series.fail()
    assert message in error
    assert "--kind edit" in error
    series.correct("--kind", "edit")
    series.build("check")


@cases(
    ("body", "script", "message"),
    {
        "a styled cell": (T, "report(t=d[['v']].style.apply(lambda _: np.where(d.p < 0.05, 'color: red', '')))", "its emphasis moved"),
        "a styled label": (T, "report(t=d[['v']].style.map_index(lambda m: 'color: red' * int(d.p[m] < 0.05)))", "its emphasis moved"),
        "another highlight": ("{{ table(t, highlight=low) }}", "report(t=d[['v']], low=['a', *d.index[d.p < 0.05]])", "more of its rows"),
        "a rank": ("{% for m in ms %}\n1. {{ m }}\n{% endfor %}", "report(ms=['b'] * int(d.p.b < 0.05) + ['a'])", "Moved: a"),
        "a printed heading": (OUTPUT, "# %% c\nprint('Opus' + '\\nnone\\nGemini' * int(d.p.b < 0.05) + '\\nscore 3')", "Added: Printed: Gemini"),
        "a printed blank": (OUTPUT, "# %% c\nprint('A B\\n' + '  ' * int(d.p.b < 0.05) + '1')", "Moved: Printed: 1"),
        "a printed word": (OUTPUT, "# %% c\nprint('Significant:', d.p.a < 0.05)", "True → False"),
        "a line's colour": ("{{ figure(f, alt='A line') }}", "f, ax = plt.subplots()\nax.plot(d.v, color='rg'[int(d.p.b < 0.05)])\nreport(f=f)", "drawn in another way"),
    },
)  # fmt: skip
def test_what_an_author_may_restyle_or_add_the_data_may_not(series, body, script, message):
    series.write("analysis/a/d.csv", "m,v,p\na,1.5,0.01\nb,2.5,0.5\n")
    series.shows(body, f"d = pd.read_csv('d.csv', index_col=0)\n{script}")
    series.write("analysis/a/d.csv", "m,v,p\na,1.5,0.5\nb,2.5,0.01\n")
    error = series.fail()
    assert message in error
    assert "--kind edit" not in error


def test_a_stop_offers_an_update_where_only_data_files_changed(series):
    series.write("analysis/a/d.csv", "m,v,hidden\na,1,1\nb,2,2\n")
    series.shows('{{ table(t, columns=["v"]) }}', "report(t=read_table('d.csv').set_index('m').sort_values('hidden'))")  # fmt: skip
    series.write("analysis/a/d.csv", "m,v,hidden\na,1,3\nb,2,2\n")
    error = series.fail()
    assert ("its rows changed places" in error, "--kind update" in error) == (True, True)
    series.replace("analysis/a/run.py", "report(", "report(unused=1, ")
    series.write("analysis/a/d.csv", "m,v,hidden\na,5,1\nb,2,2\n")
    assert "--kind update" not in series.fail()


@cases("source", {"its script": "script", "its data": "data"})
def test_a_redrawn_figure_is_no_edit_if_the_data_changed_too(series, source):
    series.write("analysis/a/d.csv", "v\n1\n2\n")
    series.shows("{{ figure(f) }}", "plt.plot(read_table('d.csv').v * 1); report(f=plt.gcf())")
    if source == "script":
        series.replace("analysis/a/run.py", "* 1", "* 100")
    else:
        series.write("analysis/a/d.csv", "v\n2\n1\n")
    assert "Figure 1: " in series.fail()
    assert series.call("correct", "a", "--kind", "edit", "--reason", "Tidy.").status == (source == "data")  # fmt: skip


@cases(
    "saving",
    {
        "savefig as PNG": "plt.bar(['p', 'q'], {0}); plt.savefig('../../content/p.png')",
        "savefig as SVG": "plt.bar(['p', 'q'], {0}); plt.savefig('../../content/p.png', format='svg')",
        "any other file": "Path('../../content/p.png').write_bytes(bytes({0}))",
    },
)
def test_a_picture_that_a_script_wrote_is_on_record(series, saving):
    series.shows("![Scores](p.png){#fig-p}", saving.format([7, 2]) + "; report(n=1)")
    series.build("check")
    series.script(saving.format([2, 7]) + "; report(n=1)")
    assert "Figure 1: " in series.fail()
    series.correct()
    assert len(series.page("a/v2/changes").findall(".//img")) == 2
    series.build("check")


def test_a_stop_names_the_note_whose_results_changed(series):
    series.note("{% claim x < 50 %}Low{% endclaim %} at {{ x }}.", "report(x=41, y=1)")
    series.note('It was {{ notes["a"].x }}, or {{ notes["a"].y }}.', slug="q")
    series.build()
    for script in ("report(x=85, y=1)", "report(x=41, y=2)"):
        series.script(script)
        error = series.fail()
        assert ("correct a " in error, "correct q " in error) == (True, False)
    series.correct()
    series.note('It was {{ notes["a"].y }}, or {{ notes["a"].y }}.', slug="q")
    assert "correct q " in series.fail()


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


@cases(("test", "message"), {"constant": ("1 < 2", "uses no result"), "NaN": ("not x > 0", "NaN")})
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
