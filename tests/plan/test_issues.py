"""What a sweep does to one issue as the issue and its markers change."""

from dataclasses import replace

import pytest

from bot.model import Problem, Site, Ticket
from tests.support.hub import APP_LOGIN
from tests.support.markers import cites, comment, dangling, named, skip
from tests.support.story import keys, visible

X = "WORKAROUND_X"
LIVE, DEAD = named(X, *cites(7)), named(X, *cites(7), state="off")
UNREAD_FILE = (Problem("big.c", "it is too large"),)


@pytest.fixture
def seven(story):
    """An open #7 with a live marker, which Stopgap has seen."""
    issue = story.issue(7)
    story.commit(LIVE)
    assert story.sweep() == [("open_dashboard", None), ("comment", 7), ("add_label", 7)]
    story.wait(days=2)
    return issue


@pytest.fixture
def reopened(story, seven):
    story.configure("{reopen_after_days: 0}")
    seven.close()
    story.sweep()
    assert seven.open
    story.wait(days=2)
    return seven


def test_an_open_issue_gets_a_label_and_a_status_and_a_new_day_or_commit_edits_nothing(story, seven):
    assert (seven.labels, keys(seven)) == (["workaround"], ["status"])
    assert f"`{X}` (on, added 2024-03-05): **tracked**. #7 is open." in seven.comments[0].body
    story.commit(LIVE)
    story.wait(days=10)
    assert story.plan().actions == ()


@pytest.mark.parametrize(
    ("markers", "labels"),
    [
        ([skip(1, 7)], ["skipped-test"]),
        ([comment(1, 7)], ["workaround"]),
        ([LIVE, skip(1, 7)], ["workaround", "skipped-test"]),
        ([comment(1, 7, name="TODO")], []),
        ([skip(1, 7, gate=True)], []),
    ],
)
def test_each_kind_of_debt_has_its_label_and_todos_and_gates_have_none(story, markers, labels):
    issue = story.issue(7)
    story.commit(*markers)
    story.sweep()
    assert (issue.labels, len(issue.comments)) == (labels, min(len(labels), 1))


@pytest.mark.parametrize(
    ("reason", "by", "verdict", "said", "reopenings"),
    [
        ("completed", "alice", "outlived", "I will reopen this issue on 2030-01-16, once", 1),
        ("not_planned", "alice", "undecided", "I will not reopen this issue", 0),
        ("not_planned", "stale[bot]", "outlived", "This issue was closed, but", 1),
    ],
)
def test_a_closed_issue_gets_one_notice_and_is_reopened_a_week_later(
    story, seven, reason, by, verdict, said, reopenings
):
    seven.close(reason, by)
    story.sweep()
    assert (keys(seven), seven.labels) == (["status", "notice:closed"], ["workaround", f"stopgap:{verdict}"])
    assert said in seven.comments[1].body
    story.wait(days=6)
    assert story.sweep() == []
    story.wait(days=2)
    story.sweep()
    assert (seven.reopenings, len(seven.comments), story.verdicts) == (reopenings, 2, {X: verdict})


@pytest.mark.parametrize(
    ("policy", "posts", "reopenings"),
    [
        ("{reopen_after_days: 0}", 2, 1),
        ("{reopen_after_days: never}", 2, 0),
        ("{reopen_after_days: 0, verdicts: {outlived: {reopen: false}}}", 2, 0),
        ("{reopen_after_days: 0, kinds: {skip: {outlived: {reopen: false}}}}", 2, 1),
        ("{reopen_after_days: 0, verdicts: {outlived: {comment: false}}}", 1, 0),
    ],
)
def test_the_policy_says_whether_to_comment_and_to_reopen(story, seven, policy, posts, reopenings):
    story.configure(policy)
    seven.close()
    story.sweep()
    assert (len(seven.comments), seven.reopenings) == (posts, reopenings)


@pytest.mark.parametrize("deletes_the_notice", [False, True])
def test_closed_a_second_time_it_stays_closed(story, reopened, deletes_the_notice):
    if deletes_the_notice:
        reopened.comments.pop()
    posts = len(reopened.close().comments)
    story.wait(days=30)
    story.sweep()
    assert (reopened.open, len(reopened.comments)) == (False, posts)


@pytest.mark.parametrize(
    ("act", "verdict"),
    [
        (lambda issue: issue.say("I will look into it."), "tracked"),
        (lambda issue: issue.label("urgent"), "tracked"),
        (lambda issue: issue.say("/stopgap status"), "outlived"),
        (lambda issue: issue.say("Is this still wanted?", by="stale[bot]"), "outlived"),
    ],
    ids=["a comment", "a label", "a command", "a bot"],
)
def test_a_reopened_issue_keeps_its_verdict_until_a_person_acts(story, reopened, act, verdict):
    act(reopened)
    story.sweep()
    assert (story.verdicts, "stopgap:outlived" in reopened.labels) == ({X: verdict}, verdict == "outlived")


def test_an_issue_that_stopgap_reopened_is_closed_with_its_last_marker(story, reopened):
    story.commit()
    story.sweep()
    assert (reopened.open, reopened.labels) == (False, [])


def test_any_other_issue_only_hears_that_its_last_marker_is_gone(story, seven):
    story.commit()
    assert story.sweep() == [("edit", 7), ("remove_label", 7)]
    assert "the last marker for this issue is gone" in seven.comments[0].body


@pytest.mark.parametrize("scan", [{"problems": UNREAD_FILE}, {"excluded": frozenset({X})}], ids=["unread", "excluded"])
def test_a_marker_that_cannot_be_seen_is_not_gone(story, reopened, scan):
    story.commit(**scan)
    assert story.sweep() == []


def test_a_marker_that_is_excluded_is_named_beside_those_that_stay(story, seven):
    story.commit(skip(1, 7), excluded=frozenset({X}))
    story.sweep()
    assert f"no longer watched: `{X}`" in seven.comments[0].body
    assert seven.labels == ["workaround", "skipped-test"]


def test_a_marker_that_moves_to_another_ticket_is_not_called_gone(story, seven):
    eight = story.issue(8)
    story.commit(named(X, *cites(8)))
    story.sweep()
    assert "it has another ticket now" in seven.comments[0].body
    assert (seven.labels, eight.labels) == ([], ["workaround"])


def test_an_issue_that_is_locked_or_unreadable_is_left_alone(story, seven):
    seven.close().locked = True
    assert (story.plan().locked, story.sweep()) == ((7,), [])
    assert "its issue is locked" in story.repo.dashboard.body
    story.unreadable = {7}
    assert (story.sweep(), story.verdicts) == ([], {X: "unknown"})


def test_proof_gets_a_notice_of_its_own_after_the_closing_s(story, seven):
    seven.close()
    story.sweep()
    story.commit(DEAD)
    story.sweep()
    assert keys(seven) == ["status", "notice:closed", "notice:removable"]
    assert seven.labels == ["workaround", "stopgap:removable"]


def test_one_notice_covers_every_marker(story, seven):
    story.commit(DEAD, skip(1, 7), dangling("WORKAROUND_OLD", *cites(7), on="2030-01-08"))
    seven.close()
    (notice,) = (action for action in story.plan().actions if action.type == "comment")
    assert notice.key == "notice:closed+removable"
    assert f"`{X}` can go: no build that this repository describes" in notice.body
    assert "Comments still name `WORKAROUND_OLD`" in notice.body
    assert "as dead code and stale comments. Add that the issue is closed" in notice.summary


def test_with_two_issues_a_marker_acts_on_the_one_closed_last(story, seven):
    eight = story.issue(8)
    story.commit(named(X, *cites(7, 8)))
    eight.close()
    story.sweep()
    assert story.verdicts == {X: "tracked"}
    seven.close()
    story.sweep()
    assert (keys(seven), keys(eight)) == (["status", "notice:closed"], [])


def test_an_idle_issue_gets_one_reminder_in_each_period(story, seven):
    for days, reminders in ((170, []), (10, ["reminder:1"]), (170, ["reminder:1"]), (11, ["reminder:1", "reminder:2"])):
        story.wait(days=days)
        story.sweep()
        assert keys(seven) == ["status", *reminders]
    assert "No one has touched this issue since 2030-01-07" in seven.comments[1].body


def test_a_label_that_a_person_puts_back_stays(story, seven):
    story.configure("{verdicts: {outlived: {remove: [bug]}}}")
    seven.label("bug")
    seven.close()
    story.sweep()
    assert "bug" not in seven.labels
    seven.label("bug")
    assert story.sweep() == []


def test_an_issue_that_a_migration_closed_is_told_and_never_reopened(story, seven):
    story.configure("{reopen_after_days: 0}")
    story.tickets["acme/widget#7"] = Ticket("acme/widget#7", "closed", closed_at=seven.close().closed_at, migrated=True)
    story.sweep()
    assert (seven.open, "closed by a migration" in seven.comments[1].body) == (False, True)


def test_an_end_that_passes_gets_its_own_notice(story, seven):
    story.commit(replace(LIVE, until="2030-02-01"))
    story.sweep()
    assert (story.verdicts, len(seven.comments)) == ({X: "waiting"}, 1)
    story.wait(days=30)
    assert f"Comment that the time is up for {X}." in [action.summary for action in story.plan().actions]
    story.sweep()
    assert f"`{X}` was meant to last only until now" in seven.comments[1].body


USE = Site("src/conv.cpp", 9, "use", code=f"#if {X}", digest=1, guarded=1)


@pytest.mark.parametrize(
    ("uses", "said"),
    [
        ((USE, replace(USE, line=20)), "It spread from 2 sites to 3"),
        ((), "It shrank from 2 sites to 1"),
        ((replace(USE, digest=2),), "Its definition or a condition changed"),
        ((replace(USE, guarded=2),), "The code that it guards changed"),
    ],
)
def test_the_status_tells_of_a_change_of_scope(story, uses, said):
    issue = story.issue(7)
    story.commit(replace(LIVE, sites=(*LIVE.sites, USE)))
    story.sweep()
    commit = story.commit(replace(LIVE, sites=(*LIVE.sites, *uses)))
    assert story.sweep() == [("edit", 7)]
    assert f"**Scope:** {said} at or before {commit[:12]}." in issue.comments[0].body


def test_of_two_posts_with_one_key_the_later_is_deleted_and_a_strangers_copy_is_ignored(story, seven):
    (status,) = seven.comments
    copy = seven.say(status.body, by="mallory")
    seven.say(status.body, by=APP_LOGIN)
    assert story.sweep() == [("retire", 7)]
    assert seven.comments == [status, copy]


def test_a_status_whose_bounds_were_cut_gets_them_again(story, seven):
    status = seven.comments[0]
    status.body = status.body.replace("<!-- /stopgap:status -->", "").replace("<!-- stopgap:status -->", "")
    assert story.sweep() == [("edit", 7)]
    assert visible(status).endswith("<!-- /stopgap:status -->")
