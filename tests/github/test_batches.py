"""Tickets that are read in batches through GraphQL give what REST gives."""

import random

import pytest

from bot.github.issues import Issues
from bot.github.session import sign_in
from bot.model import IssueRef
from bot.settings import Settings
from tests.support.estate import CONFIG, populate
from tests.support.hub import Event
from tests.support.repos import macro

PEOPLE = ["alice", "tess", "stranger", "stale[bot]", "github-actions", "github-actions[bot]", "ghost"]


@pytest.fixture
def reader(hub, repo):
    def read(*numbers):
        session = sign_in(Settings({"GITHUB_API_URL": hub.url, "GITHUB_TOKEN": "bot-token"}), repo.name)
        issues = Issues(session, frozenset())
        issues.expect_here(numbers)
        hub.requests.clear()
        return issues

    return read


def meddle(dice, hub, issue):
    who, outside = dice.choice(PEOPLE), hub.repos["up/lib"]
    match dice.randrange(11):
        case 0 | 1 if issue.open:
            issue.close(dice.choice(["completed", "not_planned"]), who)
        case 0 | 1 | 2 if not issue.open and not issue.pull:
            issue.duplicate_of = None
            issue.reopen(who)
        case 3:
            issue.say(dice.choice(["Me too.\r\n", "/stopgap help", "/stopgap snooze 30d", "Duplicate of #2"]), who)
        case 4:
            issue.label("bug", who)
        case 5:
            issue.events.append(Event(dice.choice(["renamed", "subscribed", "pinned"]), who, hub.stamp()))
        case 6 if issue.comments:
            issue.comments.pop()
        case 7 if issue.pull:
            issue.close(by=who).pull = "merged"
        case 8 if not issue.pull and issue.number not in outside.issues:
            issue.moved_to = outside.name, outside.issue(issue.number).number
        case 9:
            issue.deleted = dice.random() < 0.5
        case 10:
            issue.locked = True


@pytest.mark.parametrize("seed", range(3))
def test_both_paths_give_the_same_plan(sweep, hub, repo, code, monkeypatch, seed):
    dice = random.Random(seed)
    monkeypatch.setenv("GITHUB_TOKEN", "actions-token")
    populate(repo, code, 10)
    hub.repo("up/secret", private=True).issue(1)
    hidden = [macro(f"WORKAROUND_{n}_X", comment=f"https://github.com/up/{n}/issues/1") for n in ("secret", "none")]
    code.commit({"b.c": "".join(hidden), ".github/stopgap.yml": CONFIG.replace("never", "1")})
    tickets = [*repo.issues.values(), *hub.repos["up/lib"].issues.values()]
    for _ in range(3):
        for issue in dice.choices(tickets, k=10):
            meddle(dice, hub, issue)
        hub.wait(days=dice.choice([2, 40]))
        hub.requests.clear()
        batched, cost = sweep().json, len(hub.requests)
        with monkeypatch.context() as patch:
            patch.setattr("bot.github.batches._SIZE", 0)
            assert sweep().json == batched
        assert batched["actions"]
        assert len(hub.requests) - cost > cost
        sweep("--apply")


def test_a_thread_is_the_same_either_way(reader, hub, repo):
    issue = repo.issue(7, by="renovate[bot]", body="Text.\r\n")
    for who in PEOPLE:
        issue.say("Hello.", who).edited = hub.stamp()
        issue.label(f"by {who}", who)
    issue.events += [Event(name, "alice", hub.stamp()) for name in ("subscribed", "converted_to_discussion")]
    issue.close("not_planned", "stale[bot]")
    issues = reader(7)
    thread = issues.thread(7)
    assert hub.requests == ["POST /graphql"]
    assert thread == issues.thread(7, fresh=True)
    assert [post.author.login for post in thread.comments[4:]] == ["github-actions", "github-actions[bot]", "ghost"]
    assert [event.name for event in thread.events[-2:]] == ["converted_to_discussion", "closed"]


def test_only_the_long_part_of_a_thread_is_left_to_rest(reader, hub, repo):
    talked, labelled = repo.issue(7), repo.issue(8)
    for _ in range(101):
        talked.say("Me too.")
        labelled.label("bug")
        labelled.unlabel("bug")
    issues = reader(7, 8)
    assert (len(issues.thread(7).comments), len(issues.thread(8).events)) == (101, 203)
    paths = {line.partition("?")[0].removeprefix("GET /repos/acme/widget/issues/") for line in hub.requests}
    assert paths == {"POST /graphql", "7/comments", "8/events"}


def test_a_renamed_repository_is_read_once(reader, hub, repo):
    hub.repos["acme/old"] = repo
    repo.issue(7).say("Hello.")
    issues = reader()
    assert issues.issue(IssueRef("acme/old", 7)).ref == IssueRef("acme/widget", 7)
    assert (len(issues.thread(7).comments), hub.requests) == (1, ["POST /graphql"])


@pytest.mark.parametrize("how", ["partial data", 502, 504, "an error in a 200"])
def test_a_query_that_is_too_heavy_is_split_at_once(reader, hub, repo, how):
    numbers = [repo.issue(number).number for number in range(1, 25)]
    if how == "partial data":
        hub.heaviest = 12
    elif how == "an error in a 200":
        hub.fail("POST /graphql", 200, json={"errors": [{"message": "This may be the result of a timeout"}]})
    else:
        hub.fail("POST /graphql", how)
    issues = reader(*numbers)
    assert all(issues.thread(number).issue.open for number in numbers)
    assert hub.requests == ["POST /graphql"] * 3


@pytest.mark.parametrize(
    ("status", "answer", "sent"),
    [
        (502, None, 3),
        (404, None, 1),
        (200, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}, 1),
        (200, {"data": {}}, 1),
        (200, [], 1),
        (200, {"data": {"r0": None}, "errors": [{"type": "FORBIDDEN", "path": ["r0"]}]}, 1),
    ],
)
def test_when_graphql_fails_rest_stands_in(reader, hub, repo, status, answer, sent):
    numbers = [repo.issue(number).close().number for number in (7, 8)]
    hub.fail("POST /graphql", status, json=answer, times=float("inf"))
    issues = reader(*numbers)
    assert not any(issues.thread(number).issue.open for number in numbers)
    assert hub.requests.count("POST /graphql") == sent


def test_a_missing_ticket_is_asked_for_only_now_and_then(sweep, hub, repo, code):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    sweep("--apply")
    repo.issue(7, moved_to=("up/lib", hub.repo("up/lib").issue(2).number))
    verdicts = []
    for _ in range(11):
        hub.wait(days=1)
        verdicts += sweep().verdicts.values()
    assert verdicts.count("tracked") == 1  # a dry run records nothing
    repo.issue(7)
    assert sweep().verdicts == {"WORKAROUND_ISSUE_7": "tracked"}
