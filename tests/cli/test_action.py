"""What the Action does with each event."""

import json
import re

import pytest

from bot.cli import action
from tests.support.hub_actions import annotations
from tests.support.hub_pulls import Pull
from tests.support.repos import macro


@pytest.fixture
def run(hub, repo, code, tmp_path, monkeypatch, capsys):
    repo.git_dir, repo.private = str(code.path), True
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7"), ".github/stopgap.yml": "check: {untracked: fail}"})
    repo.issue(7)

    def run(event, payload=None, apply="true"):
        (tmp_path / "event.json").write_text(json.dumps(payload or {}))
        env = {"ACTIONS": "true", "TOKEN": "actions-token", "REPOSITORY": "acme/widget", "EVENT_NAME": event}
        for name, value in (env | {"EVENT_PATH": tmp_path / "event.json", "STEP_SUMMARY": tmp_path / "sum"}).items():
            monkeypatch.setenv(f"GITHUB_{name}", str(value))
        monkeypatch.setenv("INPUT_APPLY", apply)
        return action.run(), capsys.readouterr().out

    return run


def test_one_sweep_answers_the_commands_of_the_runs_that_it_replaced(run, repo):
    issues = repo.issues[7], repo.issue(8)
    asked = [issue.say("/stopgap help") for issue in issues]
    status, out = run("push")
    assert (status, run("issue_comment")[0]) == (0, 0)
    for issue, comment in zip(issues, asked, strict=True):
        assert [one.author for one in issue.comments if f"reply:{comment.id} " in one.body] == ["github-actions[bot]"]
    assert re.fullmatch(r"::stop-commands::(\w+)\n.*WORKAROUND_ISSUE_7.*\n::\1::\n", out, re.S)


def test_only_true_writes(run, hub):
    assert (run("schedule", apply="false")[0], run("schedule", apply="no")[0], hub.writes) == (0, 2, [])


@pytest.mark.parametrize(("added", "last"), [(10, "WORKAROUND_SLOW_"), (13, "4 more errors. See the job's summary.")])
def test_findings_that_a_step_has_no_room_for_are_counted(run, hub, code, tmp_path, added, last):
    code.git("switch", "--quiet", "--detach")
    head = code.commit({f"{n}.c": macro(f"WORKAROUND_SLOW_{'X' * n}") for n in range(1, added + 1)})
    code.git("update-ref", "refs/pull/20/head", head)
    code.git("switch", "--quiet", "main")
    hub.pulls[20] = Pull(20, head)
    _, out = run("pull_request", {"pull_request": {"number": 20}})
    shown = annotations(out)["error"]
    assert (len(shown), last in shown[-1]) == (10, True)
    assert (tmp_path / "sum").read_text().count("WORKAROUND_SLOW_") >= added


def test_a_forks_pull_request_is_checked_with_no_write(run, hub, code, tmp_path):
    code.git("switch", "--quiet", "--detach")
    head = code.commit({"b.c": macro("WORKAROUND_SLOW_POOL")})
    code.git("update-ref", "refs/pull/20/head", head)
    code.git("switch", "--quiet", "main")
    hub.pulls[20] = Pull(20, head, "Fixes #7\n::error::forged", home="bob/widget")
    status, out = run("pull_request", {"pull_request": {"number": 20}})
    assert sorted(re.findall(r"(?m)^::(\w+) ?(?:file=([\w.]+))?", out)) == [("error", "b.c"), ("warning", "a.c")]
    assert (status, hub.writes, "SLOW" in (tmp_path / "sum").read_text()) == (1, [], True)

    hub.fail("GET .*/pulls/20", 403)
    status, out = run("pull_request", {"pull_request": {"number": 20}})
    assert (status, "pull-requests: read" in out) == (2, True)
