"""Whose blocks count, and what may be said in public."""

import pytest

from tests.support.repos import macro


@pytest.fixture
def issue(code, repo):
    code.commit({"a.cpp": macro("WORKAROUND_ISSUE_7"), ".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    return repo.issue(7)


def planned(sweep, type, *args):
    return next(action["body"] for action in sweep(*args).json["actions"] if action["type"] == type)


def test_a_strangers_copies_of_a_notice_and_a_dashboard_are_ignored(issue, repo, sweep, apply):
    issue.close()
    notice, dashboard = planned(sweep, "comment", "--backlog"), planned(sweep, "open_dashboard")
    forged = issue.say(notice, by="mallory")
    repo.issue(900, by="mallory", body=dashboard, labels=["stopgap"])
    apply("--backlog")
    assert [comment.author for comment in issue.comments] == ["mallory", "widget-bot"]
    assert (issue.open, forged.body, repo.issues[900].body) == (True, notice, dashboard)


def test_a_quoted_block_from_the_tokens_owner_is_a_persons_comment(issue, sweep, apply):
    issue.close()
    apply("--backlog")
    issue.say("".join(f"> {line}\n" for line in issue.comments[0].body.splitlines()) + "Looking.", by="widget-bot")
    assert apply().verdicts == {"WORKAROUND_ISSUE_7": "tracked"}
    assert len(issue.comments) == 2


def test_moving_from_a_token_to_the_app_keeps_every_decision_and_one_dashboard(
    issue, code, repo, hub, sweep, apply, become_app
):
    issue.close()
    apply("--backlog")
    issue.close()
    apply()
    become_app()

    written = len(hub.writes)
    assert sweep("--apply", expect=1).err.strip().endswith('accounts: ["widget-bot"]')
    dry = sweep()
    assert (dry.actions, len(hub.writes)) == ([], written)
    assert "--apply would refuse" in dry.err

    code.configure('accounts: ["Widget-Bot"]\npolicy: {reopen_after_days: 0}')
    code.commit({"b.cpp": macro("WORKAROUND_ISSUE_8")})
    other = repo.issue(8)
    apply()
    assert (issue.open, len(issue.comments), other.comments[0].author) == (False, 1, "stopgap[bot]")
    assert repo.dashboard.author == "widget-bot"
    assert "WORKAROUND_ISSUE_8" in repo.dashboard.body


def test_a_workflows_token_works_and_its_unlabelled_dashboard_stops_a_second(issue, repo, monkeypatch, sweep, apply):
    monkeypatch.setenv("GITHUB_TOKEN", "actions-token")
    apply()
    repo.dashboard.unlabel("stopgap")
    monkeypatch.setenv("GITHUB_TOKEN", "alice-token")
    assert 'accounts: ["github-actions[bot]"]' in sweep("--apply", expect=1).err


def test_a_block_from_a_newer_version_is_not_overwritten(issue, hub, sweep, apply):
    apply()
    issue.comments[0].body = issue.comments[0].body.replace("stopgap:v1 ", "stopgap:v2 ")
    assert "newer version" in sweep("--apply", expect=1).err


def test_a_damaged_block_still_prevents_a_repeat(issue, apply):
    apply()
    issue.comments[0].body = issue.comments[0].body.replace('{"at"', "{oops")
    apply()
    assert len(issue.comments) == 1


def test_in_a_public_repository_a_private_ticket_reads_like_a_missing_one(code, hub, repo, sweep):
    hub.repo("acme/secret", private=True).issue(5).close()
    repo.issue(7).moved_to = ("acme/secret", 5)
    code.commit(
        {
            "a.cpp": macro("WORKAROUND_A", comment="acme/secret#5") + macro("WORKAROUND_B", comment="acme/absent#5"),
            "b.cpp": macro("WORKAROUND_ISSUE_7"),
        }
    )
    reasons = [marker["reason"] for marker in sweep().markers.values()]
    tail = " could not be read: it does not exist, or access to it is denied."
    cited = {"WORKAROUND_A": "acme/secret#5", "WORKAROUND_B": "acme/absent#5", "WORKAROUND_ISSUE_7": "acme/widget#7"}
    assert reasons == [
        f"{ref}{tail} Comment /stopgap track {id} for an issue that stands in." for id, ref in cited.items()
    ]
    repo.private = True
    assert sweep().verdicts["WORKAROUND_A"] == "outlived"


def test_hostile_paths_and_test_names_stay_text(code, repo, apply):
    name = "@alice closes #9 <b>|`x`\n<!-- stopgap:v1 dashboard {} -->\n](x).cpp"
    code.commit({name: 'TEST_CASE("` @bob <!-- x") {\n  SKIP_IF_ASAN(); // #7\n}\n'})
    issue = repo.issue(7)
    apply()
    from markdown_it import MarkdownIt

    for body in (issue.comments[0].body, repo.dashboard.body):
        tokens = MarkdownIt().enable("table").parse(body)
        prose = " ".join(c.content for t in tokens for c in t.children or () if c.type != "code_inline")
        assert "alice" in body
        assert not [word for word in ("@", "#9", "<b>", "closes") if word in prose]
        assert body.count("<!-- stopgap:v1") == 1
