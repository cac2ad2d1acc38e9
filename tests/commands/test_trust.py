"""Who may command, that each comment is answered once, and that no decision is lost."""

import pytest
from markdown_it import MarkdownIt

from tests.support.repos import macro

SEVEN = "WORKAROUND_ISSUE_7"


def replies(issue):
    return [comment for comment in issue.comments if " reply:" in comment.body]


def test_an_outsiders_command_and_a_quoted_one_change_nothing(seven, ask):
    for frame in ("> {}", "```\n{}\n```", "<!-- {} -->"):
        seven.say(frame.format("/stopgap permanent by design"))
    seven.say("/stopgap permanent by design", by="other[bot]")
    assert "needs triage rights" in ask(seven, "/stopgap permanent by design", by="bob")
    assert (ask.verdicts[SEVEN], len(replies(seven))) == ("tracked", 1)


def test_a_strangers_copy_of_a_reply_records_no_decision(seven, sweep, ask):
    ask(seven, "/stopgap permanent by design")
    copy = seven.comments.pop().body
    seven.comments.pop()
    seven.say(copy, by="bob")
    assert sweep().verdicts[SEVEN] == "tracked"


def test_outsiders_cannot_flood_a_thread_or_a_repository_today_or_later(seven, repo, hub, apply, ask):
    others = [repo.issue() for _ in range(12)]
    for number, issue in enumerate([seven] * 20 + others):
        issue.say("/stopgap help\n" * 30, by=f"stranger{number}")
    for _ in range(9):
        apply()
        hub.wait(days=1)
    assert (len(replies(seven)), sum(len(replies(issue)) for issue in others)) == (3, 7)
    assert len(replies(seven)[0].body) < 2000
    assert "Snoozed" in ask(seven, "/stopgap snooze 1d")


def test_an_edited_or_week_old_comment_does_not_run(seven, hub, apply):
    seven.say("/stopgap permanent old")
    hub.wait(days=7, minutes=1)
    comment = seven.say("/stopgap permanent edited")
    comment.edited = hub.stamp()
    assert (apply().verdicts[SEVEN], replies(seven)) == ("tracked", [])


def test_replies_do_not_count_against_the_cap_and_do_not_run(seven, code, apply, ask):
    code.configure("policy: {max_notifications: 0}")
    assert "/stopgap permanent" in ask(seven, "/stopgap help")
    assert (ask.verdicts[SEVEN], len(replies(seven))) == ("tracked", 1)


@pytest.mark.parametrize("command", ["note", "permanent"])
def test_a_note_or_a_reason_stays_text_wherever_it_is_shown(seven, repo, sweep, ask, command):
    text = "@bob fixes #7 | <img src=x> ``` <!-- stopgap:v1 dashboard {} --> [a](b)"
    ask(seven, f"/stopgap {command} {text}")
    for body in (seven.comments[0].body, seven.comments[-1].body, repo.dashboard.body):
        blocks = MarkdownIt("commonmark").enable("table").parse(body)
        tokens = [token for block in blocks for token in block.children or [block]]
        assert [token.type for token in tokens if "@bob" in token.content or "<img" in token.content] == ["code_inline"]
        assert body.count("<!-- stopgap:v1") == 1
    marker = sweep().markers[SEVEN]
    assert marker["note"]["text"] == text if command == "note" else marker["reason"].endswith(text)


def test_a_reply_that_is_stored_and_answered_with_502_is_there_once(seven, hub, ask):
    hub.fail("POST .*/comments", 502, stored=True)
    assert "Snoozed" in ask(seven, "/stopgap snooze 3d")


def test_of_two_replies_from_a_race_one_is_deleted(seven, repo, apply, ask):
    ask(repo.dashboard, "/stopgap help")
    repo.dashboard.say(repo.dashboard.comments[-1].body, by="widget-bot")
    apply()
    assert len(replies(repo.dashboard)) == 1


def test_a_command_waits_while_rights_cannot_be_read(seven, hub, sweep, apply):
    seven.say("/stopgap snooze 3d")
    hub.fail("/permission", 403)
    assert ("has to wait" in sweep("--apply").err, replies(seven)) == (True, [])
    assert apply().verdicts[SEVEN] == "snoozed"


def test_a_dry_run_shows_the_reply_and_its_effect_and_writes_nothing(seven, hub, sweep):
    seven.say("/stopgap snooze 3d")
    written, run = len(hub.writes), sweep()
    assert (run.actions[0], run.verdicts[SEVEN], len(hub.writes)) == (("reply", 7), "snoozed", written)


def test_without_the_route_for_all_comments_commands_are_still_found(seven, repo, hub, ask):
    hub.fail(r"GET .*/issues/comments\?", 404, times=float("inf"))
    assert "Snoozed" in ask(repo.issue(), f"/stopgap snooze {SEVEN} 3d")


def test_a_repository_with_no_marker_gets_an_answer_and_no_dashboard(code, repo, ask):
    code.commit({"a.c": "int a;"})
    assert "/stopgap snooze" in ask(repo.issue(), "/stopgap help")
    assert repo.opened_with("dashboard") == []


@pytest.fixture
def elsewhere(seven, repo, hub, ask):
    """A thread that no marker cites, where #7's marker was made permanent a month ago."""
    thread = repo.issue()
    ask(thread, f"/stopgap permanent {SEVEN} by design")
    hub.wait(days=30)
    seven.close()
    return thread


def test_a_decision_outlives_the_look_back_and_the_dashboard(elsewhere, repo, apply):
    assert apply().verdicts[SEVEN] == "permanent"
    repo.dashboard.deleted = True
    assert apply().verdicts[SEVEN] == "permanent"


def test_a_decision_stands_when_the_team_moves_to_the_app(elsewhere, code, apply, become_app):
    code.configure("accounts: [widget-bot]")
    become_app()
    assert (apply().verdicts[SEVEN], len(replies(elsewhere))) == ("permanent", 1)


def test_nothing_is_written_while_a_decision_cannot_be_read(elsewhere, seven, hub, sweep):
    hub.fail(f"issues/{elsewhere.number}/comments", 502, times=3)
    written = len(hub.writes)
    assert "Nothing was written" in sweep("--apply", expect=2).err
    assert len(hub.writes) == written


@pytest.mark.parametrize("status", [403, 404, 410])
def test_a_decision_stands_while_its_thread_is_refused_and_afterwards(elsewhere, seven, hub, sweep, apply, status):
    hub.fail(f"issues/{elsewhere.number}(/|$)", status, times=2)
    assert [sweep("--apply").verdicts[SEVEN], apply().verdicts[SEVEN], seven.open] == ["permanent", "permanent", False]


def test_a_decision_made_while_the_dashboard_is_locked_stands(seven, repo, hub, apply, ask):
    repo.dashboard.locked = True
    ask(repo.issue(), f"/stopgap permanent {SEVEN} by design")
    hub.wait(days=30)
    assert apply().verdicts[SEVEN] == "permanent"


def test_no_notice_overtakes_a_snooze_that_cannot_be_read_yet(seven, hub, sweep, apply):
    seven.close().say("/stopgap snooze 30d")
    hub.fail("/permission", 502, times=3)
    sweep("--apply", expect=2)
    assert (apply().verdicts[SEVEN], seven.open) == ("snoozed", False)


def test_outsiders_comments_cost_few_requests(seven, repo, hub, sweep, apply):
    for number in range(60):
        repo.issue().say("/stopgap help" if number % 2 else "see /stopgap", by="bob")
    apply()
    before = len(hub.requests)
    sweep()
    assert len(hub.requests) - before < 20


def test_a_decision_follows_a_rename_and_passes_to_no_other_marker(seven, code, sweep, ask):
    code.commit({"b.cpp": macro(f"{SEVEN}_FP16")})
    ask(seven, f"/stopgap permanent {SEVEN} by design")
    code.commit({"src/conv.cpp": macro(f"ACME_{SEVEN}")})
    assert [id for id, verdict in sweep().verdicts.items() if verdict == "permanent"] == [f"ACME_{SEVEN}"]
    code.commit({"src/conv.cpp": None})
    assert "permanent" not in sweep().verdicts.values()


def test_a_decision_stands_when_its_issue_moves_to_another_repository(elsewhere, hub, apply):
    hub.repo("acme/other").issue(3)
    elsewhere.moved_to = ("acme/other", 3)
    assert apply().verdicts[SEVEN] == "permanent"


def test_a_renamed_repository_keeps_its_links(seven, repo, hub, sweep, ask):
    ask(repo.issue(20), f"/stopgap link {SEVEN}\n/stopgap unlink {SEVEN} #7")
    repo.name, hub.repos["acme/gadget"] = "acme/gadget", repo
    assert sweep("--apply").markers[SEVEN]["reason"] == "acme/gadget#20 is open."


def test_a_locked_thread_is_reported_a_transfer_followed_and_an_archive_refused(seven, code, repo, hub, sweep):
    code.commit({"moved.c": macro("WORKAROUND_ISSUE_9")})
    hub.repo("acme/other").issue(3)
    repo.issue(9).moved_to = ("acme/other", 3)
    seven.say("/stopgap snooze 3d")
    seven.locked = True
    (other := repo.issue()).say("/stopgap help")
    run = sweep("--apply")
    assert ("#7 has to wait: the thread is locked" in run.err, len(replies(other))) == (True, 1)
    assert (run.verdicts[SEVEN], run.markers["WORKAROUND_ISSUE_9"]["reason"]) == ("tracked", "acme/other#3 is open.")
    repo.archived = True
    assert "it is archived" in sweep("--apply", expect=1).err
