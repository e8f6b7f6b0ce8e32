import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from onrecord import read_table
from tests.series import cases

CLEAN = "model,score,n\nNA,0.5,1200\nNone,-1.25,3\nZoë,1234.5,4\n"
EXPECTED = pd.DataFrame(
    {"model": ["NA", "None", "Zoë"], "score": [0.5, -1.25, 1234.5], "n": [1200, 3, 4]}
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, name="t.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / name, **options)

    return read


@cases("columns", {"any columns": None, "named columns": ["model", "score", "n"]})
@cases(
    "text",
    {
        "clean": CLEAN,
        "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "CR": CLEAN.replace("\n", "\r"),
        "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
        "pipes": CLEAN.replace(",", "|"),
        "spaces around commas": CLEAN.replace(",", " , "),
        "trailing commas": CLEAN.replace("\n", ",\n") + ",,,\n",
        "blank lines": CLEAN.replace("\nNone", "\n\n   \nNone") + "\n\n",
        "minus signs and thousands": CLEAN.replace("-", "−")
        .replace("1234.5", '"1,234.5"')
        .replace("1200", '"1,200"'),
        "combining accent": CLEAN.replace("ë", "e\u0308"),
        "rule under the header": CLEAN.replace("n\n", "n\n,-,-\n"),
        "title": "Results, July\n\n" + CLEAN,
        "padded preamble": "Results,,\nExported,2026-07-10,\n,,\n" + CLEAN,
        "European": EUROPEAN,
        "European with a title": "Ergebnisse\n\n" + EUROPEAN,
        "stated separator": "sep=;\n"
        + EUROPEAN.replace("1234,5", "1.234,5").replace("1200", "1.200"),
        "no-break space in thousands": EUROPEAN.replace("1234,5", "1\xa0234,5"),
    },
)
def test_a_file_as_people_save_it_gives_the_clean_table(read, text, columns):
    pd.testing.assert_frame_equal(read(text, columns=columns), EXPECTED)


def test_columns_match_whatever_their_case_spacing_and_order(read):
    table = read(
        "Extra,N,Mean Score ,MODEL\nx,1,2,a\n", columns={"model": str, "mean_score": float}
    )
    assert table.to_dict("list") == {"model": ["a"], "mean_score": [2.0]}


def test_identifiers_stay_text_and_missing_numbers_are_missing(read):
    table = read("id,v,name,long\n007,NA,,12345678901234567890123\n12,1.5,x,1\n")
    assert table.id.tolist() == ["007", "12"]
    assert table.long[0] == "12345678901234567890123"
    assert np.isnan(table.v[0])
    assert pd.isna(table.name[0])
    assert read("v,w\n1.10,1\n", columns={"v": str}).v[0] == "1.10"
    assert read("v\n0.1234567890123456789\n").v[0] == 0.1234567890123456789


@cases(
    ("text", "options", "message"),
    {
        "misspelt column": (
            CLEAN,
            {"columns": ["model", "scor"]},
            "'scor' is missing. Did you mean 'score'?",
        ),
        "words for a number": (
            CLEAN.replace("-1.25", "about 2"),
            {"columns": ["score"]},
            ":3: in the column 'score', 'about 2' is not a number",
        ),
        "line after a two-line cell": (
            'a,b\n"x\ny",1\n\nz,#DIV/0!\n',
            {"columns": {"b": float}},
            ":5: in the column 'b'",
        ),
        "fraction for an int": (
            "a,b\nx,1.5\n",
            {"columns": {"b": int}},
            ":2: in the column 'b', '1.5' is not a whole number",
        ),
        "ambiguous point": ("a;b\nx;1.234\n", {}, "decimal mark or a thousands mark"),
        "ambiguous comma": ('a,b\nx,"1,234"\n', {}, "decimal mark or a thousands mark"),
        "mixed decimal marks": ("a;b\nx;1.5\ny;2,5\n", {}, "has a decimal comma"),
        "one long row": ("a,b\nx,1\ny,2,5\n", {}, ":3: this row has 3 fields"),
        "all rows long": (
            "a,b\nx,1,5\ny,2,5\n",
            {"columns": ["a", "b"]},
            ":2: this row has 3 fields",
        ),
        "short row": ("a,b,c\nx,1,2\ny,2\n", {}, ":3: this row has 2 fields"),
        "open quote": ('a,b\nx,1\ny,"2\nz,3\n', {}, ":3: a quote is never closed"),
        "total": ("a,b\nx,1\ny,2\nTotal,3\n", {}, ":4: this row is a total"),
        "column twice": ("a,a\n1,2\n", {}, "two columns are called 'a'"),
        "duplicate row": (
            "a,b\nx,1\ny,1\nx,2\n",
            {"unique": ["a"]},
            ":4: this row is a duplicate of row 2",
        ),
        "ambiguous date": (
            "d\n01/02/2024\n",
            {"columns": {"d": datetime.date}},
            "day or its month first",
        ),
        "cp1252": (
            CLEAN.encode("cp1252"),
            {},
            ':4: the file\'s encoding is not UTF-8. Save it as "CSV UTF-8"',
        ),
        "only a header": ("a,b\n", {}, "no rows"),
        "empty file": ("", {}, "empty"),
    },
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_row(read, text, options, message):
    with pytest.raises(ValueError, match=r"t\.csv") as refusal:
        read(text, **options)
    assert message in str(refusal.value)


def test_a_long_column_has_one_type_throughout(read):
    table = read("v,w\n" + "1.50,1\n" * 600_000 + "x,1\ny,1\n", columns={"v": str})
    assert (table.v[0], table.v.iloc[-1]) == ("1.50", "y")


def test_options_settle_what_is_ambiguous(read):
    assert read("a;b\nx;1.234\n", decimal=",").b[0] == 1234
    assert read("a;b\nx;1.234\n", decimal=".").b[0] == 1.234
    pd.testing.assert_frame_equal(read(CLEAN.encode("cp1252"), encoding="cp1252"), EXPECTED)
    days = read("d\n01/02/2024\n13/02/2024\n", columns={"d": datetime.date}).d
    assert days.dt.strftime("%Y-%m-%d").tolist() == ["2024-02-01", "2024-02-13"]


def test_other_formats(tmp_path, read):
    EXPECTED.to_parquet(tmp_path / "t.parquet")
    EXPECTED.to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    with pd.ExcelWriter(tmp_path / "t.XLSX", engine="openpyxl") as book:
        pd.DataFrame({"About": ["A sheet of notes"]}).to_excel(
            book, sheet_name="Notes", index=False
        )
        EXPECTED.rename(columns=str.title).to_excel(
            book, sheet_name="Data", index=False, startrow=2, startcol=1
        )
    for name in ("t.parquet", "t.jsonl", "t.XLSX"):
        pd.testing.assert_frame_equal(
            read_table(tmp_path / name, ["model", "score", "n"]), EXPECTED
        )
    with pytest.raises(ValueError, match="'Notes', 'Data'"):
        read_table(tmp_path / "t.XLSX")
    table = read('{"v": "0.5", "tags": ["x"]}\n{"v": "n/a", "tags": []}\n', "t.jsonl")
    assert (table.v[0], table.v.isna()[1], table.tags[0]) == ("0.5", False, ["x"])
    with pytest.raises(ValueError, match=":3: this line is not a JSON object"):
        read('{"a": 1}\n\n{"a":\n', "t.jsonl")


@cases(
    ("cell", "message"),
    {
        "error value": ("#DIV/0!", "is not a number"),
        "formula with no value": ("=1+1", "no saved value"),
    },
)
def test_a_spreadsheets_errors_are_not_taken_for_missing(tmp_path, cell, message):
    book = openpyxl.Workbook()
    for row in (["a", "v"], ["x", 1], ["y", cell]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match=f":3: .*{message}"):
        read_table(tmp_path / "t.xlsx", {"v": float})
