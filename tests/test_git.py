"""A failure of git is never read as an answer."""

import pytest


@pytest.fixture
def lost(series):
    """A series whose last commit has dropped a correction."""
    series.shows("{{ x }}")
    series.commit()
    series.correct()
    series.commit()
    series.git("revert", "--no-edit", "HEAD")
    return series


@pytest.mark.parametrize(
    "setting",
    ["log.follow=true", "color.ui=always", "i18n.logOutputEncoding=UTF-16", "diff.relative=true"],
)
def test_the_authors_settings_hide_no_history(lost, setting):
    lost.git("config", *setting.split("="))
    assert "lost or altered" in lost.fail("check")


def test_the_authors_environment_hides_no_history(lost, monkeypatch):
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert "lost or altered" in lost.fail("check")


@pytest.mark.parametrize("part", ["HEAD~", "HEAD~:content/a.record", "config", "branch"])
def test_a_damaged_repository_is_an_error(lost, part):
    if part.startswith("HEAD"):
        name = lost.git("rev-parse", part).strip()
        (lost.root / ".git/objects" / name[:2] / name[2:]).chmod(0o600)
        (lost.root / ".git/objects" / name[:2] / name[2:]).unlink()
    else:
        lost.write(".git/config" if part == "config" else ".git/refs/heads/main", "[damaged")
    assert "git could not read the series' history" in lost.fail("check")


def test_a_shallow_clone_says_what_went_unchecked(lost, tmp_path):
    clone = lost.clone(tmp_path / "clone", "--depth=1")
    assert "shallow clone, so these went unchecked" in clone.build("check").err
    clone.build()
    clone.git("fetch", "--deepen=1")
    assert "lost or altered" in clone.fail()


def test_a_repository_without_git_says_what_went_unchecked(lost, monkeypatch):
    monkeypatch.setenv("PATH", str(lost.root))
    assert "git is not installed, so these went unchecked" in lost.build("check").err


def test_a_repository_before_its_first_commit_is_no_fault(series):
    series.git("init")
    series.note("Essay.")
    assert "git" not in series.build().err
