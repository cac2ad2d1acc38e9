import pytest

from tests.support.repos import macro


@pytest.fixture
def seven(code, repo, hub, apply):
    """An open #7 with a live marker, which Stopgap has seen. Lapsed issues are reopened at once."""
    files = {"src/conv.cpp": macro("WORKAROUND_ISSUE_7"), "src/pool.cpp": macro("WORKAROUND_SLOW_POOL")}
    code.commit(files | {".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    issue = repo.issue(7)
    apply()
    hub.wait(days=2)
    return issue


@pytest.fixture
def ask(apply):
    """Comments and sweeps. Gives the visible text of the one reply, and keeps the verdicts as `ask.verdicts`."""

    def run(issue, text, by="alice"):
        comment = issue.say(text, by)
        run.verdicts = apply().verdicts
        (reply,) = (other for other in issue.comments if f" reply:{comment.id} " in other.body)
        return reply.body.partition("\n\n<!-- stopgap:v1")[0]

    return run
