"""The check of the stand-in's traffic finds each kind of violation, and fails the test that caused it."""

import subprocess
import sys
from pathlib import Path

import pytest
import requests
from flask import Flask

from bot.github.client import API_VERSION
from tests.support.contract import descriptions, rest

ISSUE = "/repos/acme/widget/issues/7"
CLOSER = """query($number: Int!) { repository(owner: "acme", name: "widget") { it: issue(number: $number) {
  state closedAt timelineItems(last: 1) { nodes { ... on ClosedEvent { closer { ... on Commit { oid } } } } }
} } }"""


pytestmark = pytest.mark.server  # they test the stand-in, with descriptions that npm installs


@pytest.fixture(autouse=True)
def _installed():
    descriptions.require()


@pytest.fixture
def check(contract):
    """What the checker says of one exchange."""

    def run(line, sent=None, status=200, answer=None, headers=None):
        app, (method, url) = Flask("exchange"), line.split()
        with app.test_request_context(url, method=method, json=sent, headers=headers):
            run.answer = contract(app.make_response(({} if answer is None else answer, status))).json
        return "\n".join(contract.take())

    return run


@pytest.mark.parametrize(
    ("line", "sent", "complaint"),
    [
        ("GET /repos/acme/widget/tickets/7", None, "no such route"),
        (f"PUT {ISSUE}", None, "no such route"),
        ("GET /repos/acme/widget/issues/seven", None, "path parameter `issue_number`"),
        ("GET /app/hook/deliveries?page=2", None, "unknown query parameter `page`"),
        ("GET /repos/acme/widget/issues?state=merged", None, "query parameter `state`"),
        ("GET /repos/acme/widget/issues?since=yesterday", None, "query parameter `since`"),
        ("GET /repos/acme/widget/issues?per_page=101", None, "over 100"),
        ("GET /search/issues", None, "`q` is missing"),
        (f"GET {ISSUE}", {"state": "open"}, "takes no JSON body"),
        (f"POST {ISSUE}/comments", None, "body is missing"),
        (f"POST {ISSUE}/comments", {}, '"body" is a required'),
        (f"POST {ISSUE}/comments", {"body": "Hello", "pinned": True}, "'pinned' was unexpected"),
        (f"PATCH {ISSUE}", {"state": "reopened"}, "body /state"),
        (f"POST {ISSUE}/labels", {"labels": []}, "body /labels"),
        ("PATCH /repos/a/b/check-runs/1", {"output": {"summary": "", "colour": "red"}}, "'colour' was unexpected"),
    ],
)
def test_a_wrong_request_is_found(check, line, sent, complaint):
    assert complaint in check(line, sent, 401)


@pytest.mark.parametrize(
    ("status", "answer", "complaint"),
    [
        (201, {}, "does not answer 201"),
        (500, {}, "does not answer 500"),
        (304, {}, "does not answer 304"),
        (200, {}, "answer /"),
        (200, "<html>", "not JSON"),
        (200, [{"id": "1"}], "answer /0/id"),
        (200, [{"created_at": "Monday"}], "answer /0/created_at"),
        (200, [{"html_url": None}], "answer /0/html_url"),
        (200, [{"user": {"login": "alice", "role": "admin"}}], "'role' was unexpected"),
        (404, {"reason": "gone"}, "'reason' was unexpected"),
    ],
)
def test_a_wrong_answer_is_found(check, status, answer, complaint):
    assert complaint in check(f"GET {ISSUE}/comments", None, status, answer)


def test_what_is_right_passes(check):
    assert check("DELETE /api/v3/repos/acme/widget/issues/7/labels/area%2Fgpu", answer=[]) == ""
    assert check("GET /repos/acme/widget/git/ref/heads/stopgap/probe/7") == ""
    assert check("GET /repos/acme/widget/issues/comments?since=2030-01-07T12:00:00Z&page=2", answer=[]) == ""
    assert check(f"GET {ISSUE}/comments", status=304, headers={"If-None-Match": '"1"'}) == ""


def test_the_description_is_of_the_version_that_stopgap_asks_for(check):
    """A later one drops `merge_commit_sha`, by which a fix is found."""
    assert API_VERSION == rest.VERSION
    assert check("GET /repos/a/b/pulls/5", answer={"merge_commit_sha": "a" * 40}) == ""
    assert "API version" in check("GET /repos/a/b/pulls/5", headers={"X-GitHub-Api-Version": "2026-03-10"})


def test_an_answer_is_filled_in_and_keeps_what_it_had(hub, repo):
    repo.issue(7, title="Slow").close()
    issue, events = (requests.get(hub.url + ISSUE + more).json() for more in ("", "/events"))
    assert (issue["title"], issue["user"]["login"], issue["milestone"]) == ("Slow", "alice", None)
    assert issue["user"]["site_admin"] is False
    assert events[-1]["event"] == "closed" and "node_id" in events[-1] and "label" not in events[-1]


def test_an_injected_answer_is_exempt_but_its_request_is_not(hub, contract):
    hub.fail("/issues/7", 418, json=["tea"], times=2)
    assert (requests.get(hub.url + ISSUE).json(), contract.take()) == (["tea"], [])
    requests.get(f"{hub.url}{ISSUE}?milk=1")
    assert contract.take() == [f"GET {ISSUE}?milk=1: unknown query parameter `milk`"]


def closed(**changes):
    issue = {"state": "CLOSED", "closedAt": None, "timelineItems": {"nodes": [{}, {"closer": {"oid": "a" * 40}}]}}
    return {"data": {"repository": {"it": issue | changes}}}


@pytest.mark.parametrize(
    ("query", "variables", "answer", "complaint"),
    [
        (CLOSER, {"number": 7}, closed(), ""),
        (CLOSER, {"number": 7}, {"data": {"repository": None}, "errors": [{"message": "Not found"}]}, ""),
        ("{ viewer { login ", {}, {}, "Syntax Error"),
        ("{ viewer { nickname } }", {}, {}, "Cannot query field 'nickname'"),
        (CLOSER, {"number": "7"}, closed(), "$number"),
        (CLOSER, {}, closed(), "$number"),
        (CLOSER, {"number": 7, "page": 1}, closed(), "unknown variable `page`"),
        (CLOSER.replace("last: 1", "last: 101"), {"number": 7}, closed(), "from 1 to 100"),
        (CLOSER, {"number": 7}, {}, "neither `data` nor `errors`"),
        (CLOSER, {"number": 7}, closed(title="A bug"), "not what was asked"),
        (CLOSER, {"number": 7}, closed(timelineItems={}), "not what was asked"),
        (CLOSER, {"number": 7}, closed(state="closed"), "is not a IssueState"),
        (CLOSER, {"number": 7}, closed(state=None), "may not be null"),
        (CLOSER, {"number": 7}, closed(timelineItems={"nodes": [{"closer": {"oid": 5}}]}), "is not a GitObjectID"),
    ],
)
def test_graphql(check, query, variables, answer, complaint):
    found = check("POST /graphql", {"query": query, "variables": variables}, answer=answer)
    assert complaint in found if complaint else found == ""


def test_a_violation_fails_the_test_that_caused_it_and_no_other(tmp_path):
    (tmp_path / "test_two.py").write_text(
        "import requests\n"
        "def test_wrong(hub, repo): requests.get(hub.url + '/repos/acme/widget?colour=red')\n"
        "def test_right(hub, repo): requests.get(hub.url + '/repos/acme/widget')\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.conftest", "-p", "no:cacheprovider", tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert "1 failed, 1 passed in" in done.stdout, done.stdout + done.stderr
    assert "::test_wrong" in done.stdout and "unknown query parameter `colour`" in done.stdout
