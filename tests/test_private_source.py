"""What an author types for themselves, in a note or a script, is not published."""

import zipfile

import pytest

from tests.series import cases

FRONT = """\
# Zebra asked for this.
summary: >  # says Zebra
  Issue #one, in
  full. # too
tags: [a]  # Zebra's
author: "Tests #two\""""
BODY = """
    First {{ x }}. <!-- Zebra --> Second. {# Zebra #}

    <!-- Zebra
    and Zebra -->

    - one
    {#- Zebra
    -#}

    [//]: # (Zebra)

    ## Part {#part}

    `<!-- code -->`

    ```
    {# fenced #}
    ```
"""


def test_comments_leave_the_zip_and_every_line_keeps_its_number(series, tmp_path):
    series.write("analysis/a/plan.md", "The plan. <!-- Zebra -->\n")
    series.note(BODY, "report(x=1)", front=FRONT)
    series.build()
    assert b"Zebra" not in series.published() + b"".join(series.records().values())
    zipped = zipfile.ZipFile(series.root / "site/a/a.zip").read("content/a.md").decode()
    assert zipped.split("\n").index("## Part {#part}") == series.read("content/a.md").split(
        "\n"
    ).index("## Part {#part}")
    reader = series.unpack(tmp_path / "reader")
    reader.build("check")
    reader.build()
    assert reader.text() == series.text()
    assert "Issue #one, in full. # too" in reader.whole()
    assert "Tests #two" in reader.whole()


MADE_UP = "aBcDeFgHiJkLmNoPq1" * 4


@cases(
    "key",
    {
        "Anthropic": "sk-" + f"ant-api03-{MADE_UP}",
        "OpenAI": "sk-" + f"proj-{MADE_UP}",
        "Hugging Face": "hf" + f"_{MADE_UP[:34]}",
        "GitHub": "gh" + f"p_{MADE_UP[:36]}",
        "Google": "AI" + f"za{MADE_UP[:35]}",
        "AWS": "AK" + f"IA{MADE_UP[:16].upper()}",
        "private key": "-----BEGIN RSA " + f"PRIVATE KEY-----\\n{MADE_UP}",
    },
)
@pytest.mark.parametrize("file", ["a/run.py", "shared.py"])
def test_a_key_in_code_stops_the_build_and_is_not_repeated(series, key, file):
    series.write("analysis/shared.py", "")
    series.note("{{ x }}", "import shared; report(x=1)")
    text = series.read(f"analysis/{file}") + f"TOKEN = '{key}'\n"
    series.write(f"analysis/{file}", text)
    error = series.fail()
    assert f"analysis/{file}:{text.count(chr(10))}: error" in error
    assert MADE_UP[:12].lower() not in error.lower()


def test_what_only_looks_a_little_like_a_key_passes(series):
    script = "hf_tokenizer = 'task-' + 'a' * 40; fake = 'hf_' + 'x' * 34  # sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\nreport(x=1)"
    assert series.shows("{{ x }}", script) == "1"
