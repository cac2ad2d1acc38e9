"""People, pushes, time and faults in a seeded random order. The rules that no policy overrides hold at every step."""

import random

import pytest

from tests.support.checks import busiest_day
from tests.support.repos import macro

REFS = ["#1", "#2", "#3", "#4", "other/lib#1", "SWDEV-123"]


def push(rng, code, number):
    comment = ", ".join(rng.sample(REFS, rng.choice([0, 1, 1, 2])))
    workaround = macro(f"WORKAROUND_M{number}", rng.choice([0, 1, 1]), comment)
    skip = f"TEST(A, B{number}) {{\n// {comment}\nSKIP_IF_ASAN();\n}}\n"
    code.commit({f"{number}.cpp": rng.choice([workaround, workaround, skip, ""])})


def meddle(rng, issue):
    if not issue.open:
        issue.reopen()
    elif rng.random() < 0.7:
        issue.close(rng.choice(["completed", "completed", "not_planned"]), rng.choice(["alice", "stale[bot]"]))
    else:
        issue.say("Any news?")


@pytest.mark.parametrize("seed", range(6))
def test_a_random_history(seed, code, repo, hub, stopgap):
    rng = random.Random(seed)
    upstream = hub.repo("other/lib").issue(1)
    for number in range(1, 5):
        repo.issue(number)
        code.commit({f"{number}.cpp": macro(f"WORKAROUND_M{number}", comment=f"#{number}")})
    code.configure(f"policy: {{reopen_after_days: {rng.choice([0, 7])}, max_notifications: 3}}")
    sweep = ("sweep", code.path, "--repo", "acme/widget", "--format", "json", "--no-history")

    for _ in range(15):
        meddle(rng, rng.choice([upstream, *repo.issues.values()]))
        if rng.random() < 0.4:
            push(rng, code, rng.randint(1, 5))
        hub.wait(days=rng.choice([0, 0, 0.5, 8, 200]))
        if rng.random() < 0.3:
            status = rng.choice([403, 429, 502])
            request = rng.choice(["POST", "PATCH", "DELETE", r"GET .*/issues/\d"])
            hub.fail(request, status, stored=status == 502, skip=rng.randint(0, 2), times=rng.randint(1, 4))
            stopgap(*sweep, "--apply")
            hub.faults.clear()
        else:
            assert stopgap(*sweep, "--apply").code == 0
            assert stopgap(*sweep).actions == []

    for issue in repo.issues.values():
        keys = [post.body.split("stopgap:v1 ")[1].split()[0] for post in issue.comments if post.author == "widget-bot"]
        assert len(keys) == len(set(keys))
        assert sum(event.name == "reopened" and event.actor == "widget-bot" for event in issue.events) <= 1
    assert 1 < busiest_day(repo) <= 3
    assert len(repo.opened_with("dashboard")) == 1
    assert all("/acme/widget/" in write for write in hub.writes)
