"""The Action's real steps, with real pytest, as `examples/trial.yml` runs them."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.hub_actions import annotations, storage
from tests.support.hub_http import Quiet
from tests.support.workflows import ROOT, TOKEN, Runner, load

pytestmark = pytest.mark.tool

TESTS = """\
import os

import pytest


@pytest.mark.skip(reason="https://github.com/acme/widget/issues/7")
def test_mended():
    assert True


@pytest.mark.skip(reason="https://github.com/acme/widget/issues/8")
def test_mended_on_linux():
    assert "macos" not in os.environ["ImageOS"], "::error::no | <b>fork</b>"
"""
SPY = """\
import json, os, sys
json.dump({"words": sys.argv[3:], "env": dict(os.environ)}, open(sys.argv[1], "w"))
open(sys.argv[2], "w").write('<testsuite><testcase classname="tests.test_pool" name="test_mended"/></testsuite>')
"""


@pytest.fixture
def runner(hub, repo, code, tmp_path):
    """The steps read the machine's clock, so the stand-in's nights lie just before it."""
    hub.now = datetime.now(UTC).replace(microsecond=0) - timedelta(days=4)
    repo.git_dir = str(code.path)
    repo.issue(7), repo.issue(8)
    config = re.findall(r"(?m)^#   (.*)", (ROOT / "examples/trial.yml").read_text())
    config[0] = config[0].replace("{", "{passes: 3, ")
    code.commit({"tests/test_pool.py": TESTS, "spy.py": SPY, ".github/stopgap.yml": "\n".join(config)})
    with storage(hub, Quiet):
        yield Runner(hub, code, tmp_path)


def example(**inputs):
    workflow = load("examples/trial.yml")
    (step,) = [step for step in workflow["jobs"]["trial"]["steps"] if step.get("id") == "stopgap"]
    step["with"] |= {"runs": 1, **inputs}
    return workflow


def trial(runner, run=None, **inputs):
    steps = example(**inputs)["jobs"]["trial"]["steps"]
    return runner.job(run or runner.start(), steps, {"platform": "linux"})


def test_three_nights_on_two_platforms_prove_one_skip_needless_and_another_too_wide(runner, hub, repo, code):
    for _ in range(3):
        assert ("stopgap:removable" in repo.issues[7].labels, hub.pulls) == (False, {})
        hub.wait(days=1)
        jobs = runner.workflow(example())
        assert [job.log for job in jobs.values() if job.status or any(annotations(job.log).values())] == []
    assert re.findall(r"(test_\w+)` \| (\w+) ", jobs["sweep"].summary) == [
        ("test_mended", "removable"),
        ("test_mended_on_linux", "narrowable"),
    ]
    assert ("stopgap:removable" in repo.issues[7].labels, "stopgap:narrowable" in repo.issues[8].labels) == (True, True)
    assert ("### Passed: 2" in jobs["linux"].summary, "### Still fails: 1" in jobs["macos"].summary) == (True, True)
    assert re.search(r"\| `[^`|]*<b>fork</b>[^`|]*` \|", jobs["macos"].summary)
    assert code.git("-C", str(jobs["macos"].folder), "diff") == ""
    (pull,) = hub.pulls.values()
    assert re.findall(r"issues/(\d)", code.git("show", f"{pull.branch}:tests/test_pool.py")) == ["8"]


def test_the_command_is_read_by_the_shell_once_and_gets_no_token(runner, hub, tmp_path):
    runner.env = {"GITHUB_TOKEN": TOKEN, "GH_TOKEN": TOKEN, "STOPGAP_JIRA_TOKEN": TOKEN, "TITLE": "a; $(touch made)"}
    seen = tmp_path / "seen.json"
    job = trial(runner, command=f"""python spy.py {seen} {{report}} "$TITLE" 'it'"'"'s $HOME' \\\n $(echo é) # why""")
    assert job.status == 0, job.log
    found = json.loads(seen.read_text())
    assert found["words"] == ["a; $(touch made)", "it's $HOME", "é"]
    assert (TOKEN in str(found["env"]), "GITHUB_OUTPUT" in found["env"]) == (False, False)
    assert (hub.requests, (job.folder / "made").exists()) == ([], False)


def test_a_script_with_placeholders_runs_whole(runner, tmp_path):
    script = f"cd ..\npython spy.py {tmp_path}/seen.json {{report}} | cat"
    job = trial(runner, command=script, markers="tests/test_pool.py:6", **{"working-directory": "tests"})
    assert (job.status, "### Passed: 1" in job.summary, "Not tried: 0" in job.summary) == (0, True, True), job.log


@pytest.mark.parametrize("fields", [{"event": "pull_request"}, {"event": "workflow_dispatch", "branch": "topic"}])
def test_a_trial_of_other_code_is_shown_and_not_uploaded(runner, fields):
    job = trial(runner, run := runner.start(**fields))
    assert (job.status, run.artifacts, "No results are kept" in job.summary) == (0, [], True)


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"command": "touch made && pytest"}, "not one plain command"),
        ({"command": "pytest --no-such-option"}, "unrecognized arguments"),
        ({"command": ""}, "`command` is empty"),
        ({"runs": "many"}, "whole number"),
        ({"working-directory": "nowhere"}, "no folder"),
    ],
)
def test_a_bad_input_fails_the_job_with_the_cause(runner, inputs, cause):
    job = trial(runner, run := runner.start(), **inputs)
    assert (job.status, cause in job.log, len(annotations(job.log)["error"])) == (2, True, 1), job.log
    assert (run.artifacts, (job.folder / "made").exists()) == ([], False)


def test_a_checkout_that_holds_the_token_is_refused(runner):
    steps = example()["jobs"]["trial"]["steps"]
    del steps[0]["with"]
    job = runner.job(runner.start(), steps)
    assert (job.status, "persist-credentials: false" in job.log) == (2, True)
