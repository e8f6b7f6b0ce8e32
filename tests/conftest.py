import gc
import os

import hypothesis
import pytest

from onrecord.run.pool import Pool
from onrecord.run.runner import Runner
from tests.series import Series

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_warm_parent():
    """Builds in this process share a warm parent, as the builds of a preview do."""
    pool = Pool()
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
