"""What the GitHub workflows ask for."""

import yaml

from tests.series import REPOSITORY


def job(workflow, name):
    text = (REPOSITORY / ".github/workflows" / workflow).read_text("utf-8")
    return yaml.safe_load(text)["jobs"][name]


def pages_step(action):
    """The major version of an action that publishing uses, and its inputs."""
    steps = job("pages.yml", "build")["steps"]
    (step,) = [step for step in steps if step.get("uses", "").startswith(f"actions/{action}@v")]
    return int(step["uses"].partition("@v")[2]), step["with"]


def test_publishing_fetches_files_kept_in_git_lfs():
    assert pages_step("checkout")[1]["lfs"] is True


def test_publishing_uploads_folders_that_start_with_a_dot():
    version, inputs = pages_step("upload-pages-artifact")
    assert inputs["include-hidden-files"] is True
    assert version >= 5  # 4 leaves them out, and has no such input


def test_the_tests_run_on_three_systems_and_not_in_a_new_series(series, tmp_path):
    tests = job("tests.yml", "tests")
    systems = {runner.partition("-")[0] for runner in tests["strategy"]["matrix"]["os"]}
    assert systems == {"ubuntu", "macos", "windows"}
    assert tests["steps"][-1] == {"run": "tests/run"}
    series.build("init", str(tmp_path / "new"))
    assert {path.name for path in (tmp_path / "new").rglob("*.yml")} == {"pages.yml"}


def test_only_a_push_deploys_and_the_weekly_check_takes_no_cache():
    steps = job("pages.yml", "build")["steps"]
    conditions = {step.get("run") or step["uses"]: step.get("if", "") for step in steps}
    assert conditions["python build.py check"] == "github.event_name == 'schedule'"
    assert conditions["actions/cache@v6"] == "github.event_name != 'schedule'"
    assert conditions['python build.py --locked --url "$ADDRESS"'] == "env.DEPLOYS == 'true'"
    assert "'push'" in job("pages.yml", "deploy")["if"]


def test_a_pull_request_that_stops_has_its_summary_and_runs_each_script_once(series):
    steps = [
        step for step in job("pages.yml", "build")["steps"] if "pull_request" in step.get("if", "")
    ]
    build, diff = (step["run"].partition(" >>")[0].split()[2:] for step in steps)
    assert "!cancelled()" in steps[-1]["if"]
    series.shows("It is {{ x }}.", "report(x=1)")
    series.commit()
    series.script("report(x=2)")
    stopped, told = series.call(*build), series.build(*diff)
    assert (stopped.status, stopped.ran, told.ran) == (1, ["a"], [])
    assert "~~1~~ → **2**" in told.out
