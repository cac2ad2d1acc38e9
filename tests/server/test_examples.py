"""Octokit's examples of GitHub's webhooks."""

import json
import logging
from collections import Counter

import pytest

from tests.support.contract import descriptions
from tests.support.hub_actions import WorkflowRun
from tests.support.hub_pulls import Pull

ACCEPTED = {  # no example comment has a command, and the check runs are another App's
    "check_suite": 2,
    "installation": 7,
    "installation_repositories": 3,
    "issues": 9,
    "pull_request": 7,
    "push": 2,
    "repository": 4,
    "workflow_run": 2,  # a third ran another repository's code
}


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/stopgap.db"


def furnish(hub, code, payload):
    """Gives the stand-in what the payload points at, so that its job gets further than a 404."""
    listed = (payload.get("repository"), *payload.get("repositories", ()), *payload.get("repositories_added", ()))
    for name in (one["full_name"] for one in listed if one):
        hub.owners.add(name.partition("/")[0].lower())
        repo = hub.repos.get(name.lower()) or hub.repo(name, git_dir=str(code.path))
        if 7 not in repo.issues:
            repo.issue(7)
    if pull := payload.get("pull_request"):
        hub.pulls[pull["number"]] = Pull(pull["number"], code.git("rev-parse", "HEAD"), home=name)
        code.git("update-ref", f"refs/pull/{pull['number']}/head", "HEAD")
    if run := payload.get("workflow_run"):
        hub.workflow_runs[run["id"]] = WorkflowRun(run["id"], code.git("rev-parse", "HEAD"), hub.now, home=name)


def test_every_example_is_ignored_or_accepted_and_worked_off(server, hub, code, caplog):
    descriptions.require()
    caplog.set_level(logging.INFO, "stopgap")
    examples, accepted = descriptions.example_payloads(), Counter()
    for number, (event, payload) in enumerate(examples):
        status = server.send(event, f"example-{number}", body=json.dumps(payload).encode())
        assert status in (200, 202), f"{event} {payload.get('action')}: {caplog.messages[-1]}"
        if status == 202:
            accepted[event] += 1
            furnish(hub, code, payload)
            server.work()  # at once, or a later example's uninstalling would erase it unread
            assert (server.due, server.inbox.due_checks(hub.now)) == ([], [])
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR] == []
    assert [message for message in caplog.messages if "trying" in message or "no longer watched" in message] == []
    assert (len(examples), accepted) == (329, ACCEPTED)
    assert any(": swept 1 marker" in message for message in caplog.messages)
    assert any(": checked, " in message for message in caplog.messages)
