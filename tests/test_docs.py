"""The manual's examples build, and its reference is true."""

import re

import pytest

from onrecord.compose.numbers import formats
from onrecord.compose.template.rewrite import FUNCTIONS
from onrecord.read import frontmatter
from onrecord.record.model import KINDS
from onrecord.record.storage import file_format
from onrecord.support import limits
from tests.series import REPOSITORY

PAGES = {path.name: path.read_text("utf-8") for path in (REPOSITORY / "docs").glob("*.md")}
FILTERS = PAGES["reference.md"].partition("## Filters")[2].partition("## ")[0]
EXAMPLES = re.findall(r"^\| `(.+)` \| (.+) \| (.+) \|$", FILTERS, re.M)
EXAMPLE_IDS = [f"{source} of {value}".replace("\\|", "|") for source, value, _ in EXAMPLES]


def test_the_examples_make_a_series_that_builds(series):
    for name, text in re.findall(
        r'^```\w+ title="(.+)"\n((?s:.*?))^```', "".join(PAGES.values()), re.M
    ):
        series.write(name, text)
    assert "warning" not in series.build().err
    assert "Food takes 49% of each extra franc" in series.whole("")
    assert "the poorer half spends 69%" in series.text("engel")
    assert series.text("scores") == "The mean is 0.875."
    assert "#a3003c" in series.read("site/assets/custom.css")


def test_every_filter_has_an_example():
    assert len(EXAMPLES) == FILTERS.count("\n| `")
    assert [name for name in formats.FILTERS if name not in str(EXAMPLES)] == []


@pytest.mark.parametrize(("source", "value", "text"), EXAMPLES, ids=EXAMPLE_IDS)
def test_each_filter_gives_what_the_reference_says(series, source, value, text):
    assert series.shows("{{ " + source.replace("\\|", "|") + " }}", f"report(x={value})") == text


def test_the_sample_record_opens():
    sample = re.search(r"```yaml\n(.*?)```", PAGES["record-format.md"], re.S)[1]
    assert file_format.load_record(sample, "sample").version == 2
    sample = re.findall(r"```yaml\n(.*?)```", PAGES["record-format.md"], re.S)[1]
    assert file_format.load_correction(sample, "sample").changes[0].facts[0].new == "87.1%"


def test_the_manual_names_everything(series):
    manual = "".join(PAGES.values())
    commands = re.findall(r"^    (\w+) ", series.build("--help").out, re.M)
    names = [
        *frontmatter.NOTE,
        *frontmatter.SETTINGS,
        *frontmatter.DATA,
        *formats.FILTERS,
        *FUNCTIONS,
        *KINDS,
        *commands,
    ]
    assert len(commands) == 14
    assert [name for name in names if not re.search(rf"(`|\| ){name}\b", manual)] == []
    megabytes = (limits.SCRIPT_OUTPUT_BYTES, limits.NOTE_BYTES, limits.FIGURE_BYTES)
    stated = [
        f"{limits.SCRIPT_SECONDS} s",
        f"{limits.TABLE_CELLS:,}",
        f"{limits.PARAGRAPH_CHARACTERS:,}",
        f"{limits.NESTING} deep",
        *(f"{size // 10**6} MB" for size in megabytes),
    ]
    assert [limit for limit in stated if f"| {limit} |" not in PAGES["reference.md"]] == []


@pytest.mark.parametrize(
    "path",
    [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))],
    ids=lambda path: path.name,
)
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`.*?`", "", path.read_text("utf-8"), flags=re.S)
    for target, fragment in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", prose):
        assert (path.parent / target).exists()
        assert (
            not fragment
            or f"# {fragment.replace('-', ' ')}\n"
            in (path.parent / target).read_text("utf-8").lower()
        )
