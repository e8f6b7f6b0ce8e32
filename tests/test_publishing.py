"""What is in site/, and what never is."""

import hashlib
import io
import json
import os
import shutil
import zipfile
from unittest import mock
from xml.etree import ElementTree

import feedparser
import pytest
from PIL import Image

from tests.series import REPOSITORY, Series

URL = "https://example.org/notes/"
CHART = "plt.plot([1, 2]); report(x=0.88412, chart=plt.gcf())"
LISTED = "data: [{path: d.csv, credit: Someone, license: CC0}]"


def test_two_fresh_builds_in_different_places_give_the_same_bytes(series, tmp_path):
    series.write("analysis/a/d.csv", "v\n1\n")
    series.note(
        "{{ x }} {{ order }} {{ figure(chart) }}",
        CHART + "; report(order=''.join(set('abcdefgh')))",
        front=LISTED,
    )
    other = Series(tmp_path / "other")
    shutil.copytree(series.root, other.root, dirs_exist_ok=True)
    series.build("--url", URL)
    assert other.process("--url", URL, env=os.environ | {"TZ": "Asia/Tokyo"}).status == 0
    assert other.site() == series.site()


def test_only_our_own_files_are_removed(series):
    series.write("site/CNAME", "example.org")
    series.write("site/img/mine.txt", "mine")
    series.write("content/static/.well-known/x.txt", "static")
    series.write("content/img/p.png", "picture")
    series.shows("![A picture](img/p.png)")
    assert {"img/p.png", ".well-known/x.txt"} <= set(series.site())
    shutil.rmtree(series.root / ".onrecord")
    shutil.rmtree(series.root / "content/static")
    series.shows("None.")
    assert {"CNAME", "img/mine.txt"} <= set(series.site())
    assert not {"img/p.png", ".well-known/x.txt"} & set(series.site())


def test_nothing_private_is_published(series):
    series.write("analysis/a/d.csv", "v\n1\n")
    series.write("analysis/a/hush-patients.csv", "v\nhush\n")
    series.write("analysis/a/.env", "KEY=hush")
    series.write("analysis/hush_unused.py", "")
    series.write("analysis/used.py", "")
    series.write("content/hush.png", "hush")
    series.write("requirements.txt", "onrecord @ file:///hush/onrecord.whl\n-e /hush\npandas==1\n")
    series.series(front='literals: ["hush 3"]')
    script = """
        import analysis.used
        rows = [len(read_table(each)) for each in sorted(Path().glob("*.csv"))]
        report(x=sum(rows), unshown="hu" + "sh")
    """
    series.note("{{ x }}", script, front=LISTED)
    series.note(
        "hush {{ x }}", "report(x='hush')", slug="hush-draft", front="draft: true", title="hush"
    )
    assert "rests on unpublished data" in series.build("--url", URL).err
    assert "This note rests on unpublished data" in series.whole()
    for secret in ("hush", str(series.root), str(REPOSITORY)):
        assert secret.encode() not in series.published()
    archive = zipfile.ZipFile(series.root / "site/a/a.zip")
    names = zipfile.ZipFile(archive.open("onrecord.zip")).namelist()
    assert {name.split("/")[2] for name in names if name.startswith("onrecord/kit/")} == {
        *("build.py", "LICENSE", "requirements.txt", "templates"),
    }
    assert sorted(archive.namelist()) == [
        *("README.md", "analysis/a/d.csv", "analysis/a/run.py", "analysis/used.py", "build.py"),
        *("content/a.md", "content/a.record.yaml", "content/series.md", "onrecord.zip"),
        "requirements.txt",
    ]


def test_a_tools_files_in_static_are_not_published(series):
    public = [".well-known/security.txt", ".htaccess", "img/a.png"]
    private = [".netrc", "img/.git/config", ".well-known/.env", "a.txt~", "#a.txt#", "Thumbs.db"]
    for name in public + private:
        series.write(f"content/static/{name}", "hush" * (name in private))
    series.shows("Body.")
    assert set(public) <= set(series.site())
    assert b"hush" not in series.published()
    series.note("[x](static/.netrc)")
    assert "no file or page" in series.fail()


def test_a_published_page_cannot_quote_a_draft(series):
    series.note("{{ x }}", "report(x=1)", slug="b", front="draft: true")
    series.note('{{ notes["b"].x }}')
    assert "no published note 'b'" in series.fail()


def test_links_resolve_from_wherever_they_are_shown(series):
    series.write("content/my image.png", "picture")
    series.write("content/static/paper.pdf", "paper")
    series.note("## Part", slug="b")
    links = "[x](b.md#part) [x](../b/) [x](series.md) [x](/paper.pdf) [x](results.json) [x](#here) ![x](my%20image.png)"
    series.shows(f"## Here\n\n{links}", front="summary: See [this](#here) and [that](b.md).")
    paragraph = series.body().find("p")
    assert [each.get("href") or each.get("src") for each in paragraph] == [
        *(
            "../b/#part",
            "../b/",
            "../",
            "../paper.pdf",
            "results.json",
            "#here",
            "../my%20image.png",
        )
    ]
    assert [each.get("href") for each in series.page("").iterfind(".//li/p/a")] == ["a/#here", "b/"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("[x](bb.md)", "Did you mean 'b.md'?"),
        ("[x](b.md#prat)", "Did you mean 'part'?"),
        ("[x](#nowhere)", "leads to no heading"),
        ("[x](draft.md)", "is a draft"),
        ("![x](gone.png)", "no file or page gone.png"),
        ('<img alt="x" src="gone.png">', "no file or page gone.png"),
        ("[x](../analysis/a/run.py)", "no file or page"),
        ("[x](b.record.yaml)", "no file or page"),
        ("![x](https://example.org/p.png)", "another host"),
        ("[x](file:///home/me/x)", "cannot follow"),
        ("## In a [heading](gone.md)", "no note gone.md"),
        ("Word.[^n]\n[^n]: [x](gone.md)", "no note gone.md"),
        ('{{ table(t, caption="[x](gone.md)") }}', "no note gone.md"),
    ],
)
def test_a_bad_link_is_an_error_at_its_line(series, source, message):
    series.note("## Part", slug="b")
    series.note("Soon.", slug="draft", front="draft: true")
    series.build()
    series.note(f"Fine.\n\n{source}", "report(t={'k': 1})")
    error = series.fail()
    assert message in error
    assert f"content/a.md:{8 + source.count(chr(10))}:" in error


def test_a_result_cannot_put_a_script_in_a_link(series):
    for address in ("javascript:alert(1)", " JAVA\tscript:alert(1)"):
        series.note("[x]({{ address }})", f"report(address={address!r})")
        assert "content/a.md" in series.fail()


def test_the_feed_and_metadata_carry_the_computed_title_and_whole_addresses(series):
    series.note("Essay.", slug="b", date="2026-01-01")
    body = '## Part\n\n[Other](b.md), [here](#part), @fig-c.\n\n{{ figure(chart, id="c", alt="A line") }}'
    series.note(body, CHART, title='"{{ x | percent(0) }} agree"')
    series.build("--url", URL.rstrip("/"))
    feed = feedparser.parse(series.read("site/feed.xml"))
    assert not feed.bozo
    assert [(each.title, each.link) for each in feed.entries] == [
        ("88% agree", f"{URL}a/"),
        ("A note", f"{URL}b/"),
    ]
    for address in ("b/", "a/#part", "a/#fig-c", "a/fig-c.svg"):
        assert f'"{URL}{address}"' in feed.entries[0].content[0].value
    meta = {
        each.get("property") or each.get("name"): each.get("content")
        for each in series.page().iter("meta")
    }
    assert meta["og:title"] == meta["citation_title"] == "88% agree"
    assert meta["og:image"] == f"{URL}a/card.png"
    assert series.page().find(".//link[@rel='canonical']").get("href") == f"{URL}a/"
    assert "title = {{88\\% agree}}" in series.whole()
    listed = [each[0].text for each in ElementTree.fromstring(series.site()["sitemap.xml"])]
    assert listed == [URL, f"{URL}corrections/", f"{URL}b/", f"{URL}a/"]
    assert 'href="/notes/assets/site.css"' in series.read("site/404.html")

    card = series.site()["a/card.png"]
    assert Image.open(io.BytesIO(card)).size == (1200, 630)
    series.script(CHART.replace("0.88412", "0.5"))
    series.correct("--url", URL)
    assert series.site()["a/card.png"] != card


def test_results_json_and_the_appendix_give_provenance(series):
    series.series(front="repository: https://example.org/repo")
    series.write("analysis/a/d.csv", "v\n1\n")
    series.shows(
        "{{ x | percent(0) }}",
        "import yaml, openpyxl; read_table('d.csv'); report(x=0.88412)",
        front=LISTED,
    )
    results = json.loads(series.read("site/a/results.json"))
    assert results["values"] == {"x": {"value": 0.88412, "shown": "88%"}}
    assert {"pandas", "pyyaml", "openpyxl"} <= set(results["packages"])
    sha = hashlib.sha256(b"v\n1\n").hexdigest()
    assert results["data"][0]["sha256"] == sha
    assert f"d.csv: Someone. Licence: CC0. Look inside. SHA-256 {sha}" in series.whole()
    assert "https://example.org/repo/blob/HEAD/content/a.md" in series.read("site/a/index.html")


def test_templates_are_overridden_file_by_file(series):
    series.shows("Body.")
    series.write("templates/parts/appendix.html", "<p>Mine: {{ article.note.slug }}</p>")
    series.write("templates/assets/custom.css", "p { color: red }")
    series.build()
    assert "Body. Mine: a" in series.whole()
    assert series.read("site/assets/custom.css") == "p { color: red }"
    series.write("templates/parts/appendix.html", "\n{{ oops }}")
    assert "templates/parts/appendix.html:2: error" in series.fail()


def test_a_large_site_made_on_two_cores_is_the_same_and_its_errors_are_told(series):
    for number in range(110):
        series.note("Words.", slug=f"n{number}")
    assert series.process().status == 0
    site = series.site()
    shutil.rmtree(series.root / "site")
    with mock.patch("onrecord.publish.site.MANY", 10**6):
        series.build()
    assert series.site() == site
    series.write("templates/note.html", "{{ 1 / (article.note.slug != 'n7') }}")
    series.replace("content/series.md", "Tests", "Others")
    assert "templates/note.html:1: error: ZeroDivisionError" in series.process().err


def test_the_feed_keeps_a_table_with_links_and_leaves_out_a_long_ones_rows(series):
    body = "| a |\n|---|\n| [kept](series.md) |\n\n{{ table(t) }}"
    series.shows(body, "report(t=pd.DataFrame({'v': ['dropped'] * 3000}))")
    feed = series.read("site/feed.xml")
    assert ("kept" in feed, "dropped" in feed, len(series.rows())) == (True, False, 3003)
