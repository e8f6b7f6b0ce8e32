import gc
import os
import shutil
import signal

import hypothesis
import pytest

from onrecord.run.pool import Pool
from onrecord.run.runner import Runner
from tests.series import REPOSITORY, Series

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")
# A run started in the background ignores Ctrl-C, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def one_warm_parent():
    """Builds in this process share a warm parent, as the builds of a preview do."""
    pool = Pool()
    pool.warm(REPOSITORY, ["mt-bench", "self-preference"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runner, "pool", pool)
        patch.setattr(gc, "set_threshold", lambda *_: None)
        yield pool
    pool.close()


@pytest.fixture
def series(tmp_path):
    return Series(tmp_path / "series")


@pytest.fixture
def spawning(one_warm_parent, monkeypatch):
    """Start each script in a fresh interpreter, as on macOS and Windows."""
    monkeypatch.setattr(one_warm_parent, "forks", False)
    monkeypatch.setitem(os.environ, "ONRECORD_SPAWN", "1")


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """This repository's own series, built in a copy that has its history."""
    series = Series(tmp_path_factory.mktemp("shipped"))
    shutil.rmtree(series.root / "content")
    if (REPOSITORY / ".git").exists():
        series.git("clone", "--no-checkout", str(REPOSITORY), ".")
    for folder in ("content", "analysis"):
        shutil.copytree(REPOSITORY / folder, series.root / folder)
    series.build("--url", "https://example.org/notes/")
    return series
