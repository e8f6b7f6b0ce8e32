"""Files that invite a silent misreading, and the advice that each refusal gives."""

import ast
import datetime
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onrecord import read_table
from tests.series import cases
from tests.test_read_table import read  # noqa: F401

# ruff: noqa: F811

HEADER = "region,people,share\n"
BODY = "North,120,0.4\nSouth,85,0.7\nEast,47,0.2\nWest,310,0.9\n"
RIGHT = {
    "region": ["North", "South", "East", "West"],
    "people": [120, 85, 47, 310],
    "share": [0.4, 0.7, 0.2, 0.9],
}
IDS = [1234567890123456789, None, 1234567890123456788]


def workbook(rows, merged=()):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    book.save(saved)
    return saved.getvalue()


def advised(read, text, argument, **options):
    """The table read with the value that the refusal gives for `argument`."""
    with pytest.raises(ValueError, match=f"{argument}=") as refusal:
        read(text, **options)
    if span := re.search(rf"{argument}=range(\(.*?\))", str(refusal.value)):
        return read(text, **options, **{argument: range(*ast.literal_eval(span[1]))})
    value = re.search(rf"""{argument}=(\[.*?\]|".+?"|'.+?')""", str(refusal.value))[1]
    return read(text, **options, **{argument: ast.literal_eval(value)})


def cells(column):
    return [None if pd.isna(cell) else cell for cell in column]


def test_words_among_a_few_repeated_numbers_are_refused(read):
    text = "won\n" + "0\n1\n" * 100 + "timeout\nerror\n"
    with pytest.raises(ValueError, match=r":202: .*'timeout' is not a number.* type str"):
        read(text)
    assert (advised(read, text, "missing").won == 1).sum() == 100
    assert read(text, columns={"won": str}).won.iloc[-1] == "error"
    with pytest.raises(ValueError, match=r":3: .*'timeout'"):
        read('{"won": 1}\n{"won": 0}\n{"won": "timeout"}\n', "t.jsonl")


@pytest.mark.parametrize("mark", ["..", "...", ":", "x", "[c]", "n.a.", "#DIV/0!"])
def test_an_offices_mark_for_a_missing_value_is_named(read, mark):
    text = f"k,v\na,1.5\nb,{mark}\nc,2.5\nd,{mark}\ne,{mark}\n"
    with pytest.raises(ValueError, match=re.escape(f"missing={[mark]}")):
        read(text)
    assert cells(read(text, missing=[mark]).v) == [1.5, None, 2.5, None, None]


def test_a_number_can_mark_a_missing_value_in_any_format(read):
    parquet = pd.DataFrame({"v": [-99.0, 1.5]}).to_parquet()
    for text, name in [
        ("k,v\na,-99.0\nb,1.5\n", "t.csv"),
        ('{"v": -99}\n{"v": 1.5}\n', "t.jsonl"),
        (workbook([["k", "v"], ["a", -99], ["b", 1.5]]), "t.xlsx"),
        (parquet, "t.parquet"),
    ]:
        assert cells(read(text, name, missing=[-99]).v) == [None, 1.5]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"id,k\n{IDS[0]},a\n,b\n{IDS[2]},c\n", "t.csv"),
        (f"id,k\n{IDS[0]},a\nNA,b\n{IDS[2]},c\n", "t.csv"),
        (f'{{"id": {IDS[0]}}}\n{{"id": null}}\n{{"id": {IDS[2]}}}\n', "t.jsonl"),
        (pd.DataFrame({"id": pd.Series(IDS, dtype=object)}).to_parquet(), "t.parquet"),
    ],
    ids=["blank", "NA", "json", "parquet"],
)
def test_long_ids_with_a_gap_stay_distinct(read, text, name):
    assert cells(read(text, name).id) == IDS


def test_a_saved_value_is_as_the_file_has_it(read):
    book = workbook([["v", "w"], [2.3, 1.234], [4, "n/a"]])
    assert read(book, "t.xlsx", columns={"v": str}).v.tolist() == ["2.3", "4"]
    assert cells(read(book, "t.xlsx").w) == [1.234, None]
    with pytest.raises(ValueError, match=r":3: .*'1,5' has a decimal comma"):
        read(workbook([["v"], [1.234], ["1,5"]]), "t.xlsx")
    records = '{"v": "1.10"}\n{"v": "2"}\n'
    assert read(records, "t.jsonl").v.tolist() == ["1.10", "2"]
    assert read(records, "t.jsonl", columns={"v": float}).v.tolist() == [1.1, 2]


def test_parquet_keeps_its_types(read):
    frame = pd.DataFrame(
        {
            "kind": pd.Categorical(["a", "b", None]),
            "code": ["1", "2", None],
            "n": pd.array([1, None, 7], dtype="Int64"),
            "at": pd.to_datetime(["2024-01-01", None, "2024-01-03"], utc=True),
            "took": pd.to_timedelta([1, 2, 4], unit="D"),
        }
    )
    pd.testing.assert_frame_equal(read(frame.to_parquet(), "t.parquet"), frame)


def test_a_merged_cell_is_in_each_row_and_column_that_it_covers(read):
    rows = [["Title"], ["group", "x", "y"], ["a", 1, 5], [None, 7], ["b", 4, 9]]
    table = read(workbook(rows, ["A1:C1", "A3:A4", "B4:C4"]), "t.xlsx")
    assert table.to_dict("list") == {"group": ["a", "a", "b"], "x": [1, 7, 4], "y": [5, 7, 9]}


@cases(
    "cell",
    {
        "superscript": "12¹",
        "subscript": "12₁",
        "circled digit": "①2",
        "fraction": "1½",
        "star": "12*",
        "letter": "12 p",
        "less than": "<12",
    },
)
def test_a_marked_number_is_never_read_as_another(read, cell):
    with pytest.raises(ValueError, match=r":3: .* is not a number"):
        read(f"k,v\na,5\nb,{cell}\n")
    assert read(f"k,v\nb,{cell}\n").v[0] == cell


def test_percent_signs_are_on_all_numbers_or_none(read):
    with pytest.raises(ValueError, match=r":3: .*'62' has no % sign"):
        read("v\n50%\n62\n71%\n")
    assert read("v\n50%\n62%\n0\n").v.tolist() == [0.5, 0.62, 0]


@cases("columns", {"any columns": None, "named column": ["region"]})
@cases(
    "text",
    {
        "total": HEADER + BODY + "Total,562,0.6\n",
        "total by another name": HEADER + BODY + "Kingdom,562,0.6\n",
        "unlabelled total": HEADER + BODY + ",562,\n",
        "average": HEADER + BODY + "Average,140.5,0.55\n",
        "total first": HEADER + "Alle Länder,562,0.6\n" + BODY,
        "subtotals": HEADER + BODY.replace("East", "Subtotal,205,\nEast") + "Subtotal,357,\n",
        "word after a gap": HEADER + BODY + "\nProvisional,,\n",
        "starred note": HEADER + BODY + "* Provisional,,\n",
        "source across cells": HEADER + BODY + "Source:,the census,2021\n",
        "sentence": HEADER + BODY + "Figures are rounded to the nearest person,,\n",
        "note in the middle": HEADER + BODY.replace("East", "Note: revised,,\nEast"),
        "header again": HEADER + BODY.replace("East", HEADER + "East"),
        "survey headers": HEADER
        + "Where?,How many?,What part?\n"
        + '"{""ImportId"":1}",{},{}\n'
        + BODY,
        "row of units": HEADER + ",persons,\n" + BODY,
        "median": HEADER + BODY + "Median,102.5,0.55\n",
        "header again, altered": HEADER + BODY.replace("East", "region,people,part\nEast"),
    },
)
def test_a_row_that_is_not_data_is_refused_and_skip_leaves_it_out(read, text, columns):
    table = advised(read, text, "skip", columns=columns)
    assert table.to_dict("list") == {name: RIGHT[name] for name in columns or RIGHT}


def test_scattered_words_below_a_full_table_are_refused(read):
    text = "a,b,c,d\nx,1,2,3\ny,5,1,9\nSee,also,,\n,,overleaf,\n"
    assert advised(read, text, "skip", columns=["a"]).a.tolist() == ["x", "y"]


def test_a_survey_of_words_has_its_second_header_refused(read):
    text = "who,likes\n,Response\nann,yes\nbo,no\n"
    assert advised(read, text, "skip").likes.tolist() == ["yes", "no"]


@cases(
    "row",
    {
        "called Total": "Total,9,0.5",
        "sum of the others": "Kingdom,562,0.6",
        "like a sentence": "Isle of the Far North Sea,,",
        "after a gap": "\nIsle,,",
    },
)
def test_keep_says_that_a_doubtful_row_is_data(read, row):
    assert len(advised(read, f"{HEADER}{BODY}{row}\n", "keep")) == 5


@cases(
    "rows",
    {
        "last is the sum": "a,1\nb,2\nc,3\n",
        "first is the sum": "a,50\nb,30\nc,20\n",
        "called all": "all,7\nb,2\nc,3\n",
        "starts with Mean": "a,1\nMean Girls,2\nc,3\n",
        "empty last cell": "a,1\nb,5\nIsle of Man,\n",
    },
)
def test_a_chance_sum_or_an_empty_row_end_is_data(read, rows):
    assert len(read("k,v\n" + rows)) == 3


@cases(
    "text",
    {
        "source line": HEADER + BODY + "Source: the census\n",
        "notes": HEADER + BODY + ",,\nNotes:,,\n1 Rounded,,\n",
        "rule and copyright": HEADER + BODY + '__________\n"Two\nlines"\n© The office\n',
        "preamble": '"Data Source","Indicators",\n\n"Last Updated Date","2026-07-01",\n\n'
        + (HEADER + BODY).replace("\n", ",\n"),
        "space before a quote": (HEADER + BODY).replace(",", ', "', 1).replace("people", 'people"'),
    },
)
def test_what_is_plainly_around_the_table_is_left_out(read, text):
    assert read(text).to_dict("list") == RIGHT


def test_skipping_a_total_by_name_leaves_a_column_of_that_name(read):
    table = advised(read, "k,Total\na,4\nb,5\nTotal,9\n", "skip")
    assert table.to_dict("list") == {"k": ["a", "b"], "Total": [4, 5]}


def test_a_row_of_missing_marks_is_still_a_row(read):
    assert cells(read("v,w\n..,..\n1,2\n3,5\n", missing=[".."]).v) == [None, 1, 3]


def test_skip_counts_the_lines_of_the_file(read):
    text = '"a\nb",c,d\n' + HEADER + "x,y,z\n" + BODY
    assert read(text, skip=[1, 4]).to_dict("list") == RIGHT
    with pytest.raises(ValueError, match="take a list"):
        read(text, skip=2)


@cases(
    "rows",
    {
        "names and numbers": BODY,
        "three numbers": "1,2,3\n4,5,6\n",
        "two numbers": "1,2\n3,4\n",
        "years": "a,2020\nb,2021\n",
        "repeated words": "red,yes\nblue,no\nred,no\n",
    },
)
def test_a_first_row_of_data_is_not_taken_for_the_header(read, rows):
    with pytest.raises(ValueError, match=r":1: .*no header. Add a row of names"):
        read(rows)
    names = ",".join("abc"[: rows.partition("\n")[0].count(",") + 1]).upper()
    assert len(read(f"{names}\n{rows}")) == rows.count("\n")


def test_numbers_can_name_columns(read):
    assert list(read("k,2020,2021\na,1.5,7\n")) == ["k", "2020", "2021"]
    assert list(advised(read, "dose,1,2\na,15,7\n", "keep")) == ["dose", "1", "2"]


@cases(
    "rows",
    {
        "one mark": 'a,"big,1\nb,small,2\nc,wide,4\n',
        "two opening marks": 'a,"big,1\nb,small,2\nc,"wide,4\n',
        "marks that pair up": 'a,"big,1\nb,small,2\nc,wide",4\n',
        "ditto marks": 'a,",1\nb,",2\nc,wide,4\n',
    },
)
def test_a_stray_quotation_mark_loses_no_rows(read, rows):
    with pytest.raises(ValueError, match=r":2: a quote is never closed. Delete the mark"):
        read("k,size,n\n" + rows)
    assert read("k,size,n\n" + rows.replace('"', "")).n.tolist() == [1, 2, 4]


def test_quotation_marks_and_line_breaks_can_be_text(read):
    table = read('k,v\na,5" nail\nb,"Main St\nLeeds, UK"\n')
    assert table.v.tolist() == ['5" nail', "Main St\nLeeds, UK"]


def test_times_across_a_change_of_clocks_are_in_utc(read):
    text = "at\n2024-03-31T01:30:00+01:00\n2024-03-31T03:30:00+02:00\n"
    times = read(text, columns={"at": datetime.date})["at"]
    assert times.dt.strftime("%H:%M %Z").tolist() == ["00:30 UTC", "01:30 UTC"]
    with pytest.raises(ValueError, match=r":4: .*has no time zone"):
        read(text + "2024-04-01T10:00:00\n", columns={"at": datetime.date})


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.jsonl", "t.parquet"])
def test_a_git_lfs_pointer_is_named(read, name):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"
    with pytest.raises(ValueError, match=r"Git LFS pointer.*git lfs pull"):
        read(pointer, name)


def test_the_other_advice_works(read):
    assert advised(read, "a;b\nx;1.234\n", "decimal").b[0] == 1.234
    assert advised(read, "a\nZoë\n".encode("cp1252"), "encoding").a[0] == "Zoë"
    assert advised(read, "a,b\nx,1\ny,5\nx,2\n", "skip", unique=["a"]).b.tolist() == [1, 5]
    assert advised(read, "a,b\nx,1\ny,5,7\nz,2\n", "skip").b.tolist() == [1, 2]
    for header in ("a,,c\n", "a,c,c\n"):
        with pytest.raises(ValueError, match=r"columns=.*skip="):
            read(header + "x,y,z\nq,r,s\n")
        assert list(read(header + "x,y,z\nq,r,s\n", columns=["a"])) == ["a"]
        assert list(read(header + "x,y,z\nq,r,s\n", skip=[1])) == ["x", "y", "z"]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    rows=st.lists(
        st.tuples(st.text('xyë ,;|"', min_size=1).map("k{}k".format), st.floats(-1e9, 1e9)),
        min_size=1,
        max_size=2,
    ),
    separator=st.sampled_from(",;\t|"),
)
def test_what_pandas_writes_is_read_back(tmp_path_factory, rows, separator):
    frame, path = pd.DataFrame(rows, columns=["name", "v"]), tmp_path_factory.mktemp("t") / "t.csv"
    frame.to_csv(path, sep=separator, index=False, quoting=2)
    table = read_table(path, decimal=".")
    assert table.name.tolist() == frame.name.tolist()
    np.testing.assert_array_equal(table.v, frame.v)
