"""Someone edits or deletes a post of Stopgap's. What can be rebuilt is, and what cannot stops what it might forbid."""

import random
import re
from dataclasses import replace

import pytest

from bot.model import Decision
from bot.plan.blocks import IndexEntry, Record, read_record, with_record
from bot.render.markdown import MAX_BODY
from tests.support.accidents import EDITS
from tests.support.hub import APP_LOGIN
from tests.support.markers import cites, named
from tests.support.repos import macro
from tests.support.sizes import size
from tests.support.story import keys, visible

CONV, POOL = "WORKAROUND_CONV", "WORKAROUND_POOL"
RESUME = "/stopgap resume"
each_edit = pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)


@pytest.fixture
def seven(story):
    """Its marker was made permanent a month ago. #8 has another."""
    issue = story.issue(7)
    story.issue(8)
    story.commit(named(CONV, *cites(7)), named(POOL, *cites(8)))
    story.sweep()
    story.ask(issue, "/stopgap permanent by design")
    story.wait(days=30)
    return issue


def drop_copies(story):
    """As when later decisions have taken their room."""
    dashboard = story.repo.dashboard
    dashboard.body = with_record(dashboard.body, replace(read_record(dashboard.body), decisions=()))


@each_edit
def test_an_edited_reply_is_mended(story, seven, edit):
    seven.comments[-1].body = edit(seven.comments[-1].body)
    story.sweep()
    assert RESUME not in story.repo.dashboard.body
    story.repo.dashboard.deleted = True
    assert story.verdicts[CONV] == "permanent"


def test_a_reply_that_lacks_only_its_last_brace_needs_no_copy(story, seven):
    drop_copies(story)
    whole = seven.comments[-1].body
    seven.comments[-1].body = EDITS["the last brace is gone"](whole)
    story.sweep()
    assert seven.comments[-1].body == whole


def test_a_deleted_reply_is_posted_again_and_its_command_does_not_run_on_newer_markers(story, seven):
    eight = story.repo.issues[8]
    story.ask(eight, "/stopgap snooze 30d")
    eight.comments.pop()
    story.commit(named(POOL, *cites(8)), named("WORKAROUND_NEW", *cites(8)))
    story.sweep()
    assert story.verdicts == {POOL: "snoozed", "WORKAROUND_NEW": "tracked"}
    assert "/stopgap reset" in visible(eight.comments[-1])


def test_deleting_both_the_command_and_its_reply_takes_the_decision_back(story, seven):
    del seven.comments[-2:]
    story.sweep()
    assert (story.verdicts[CONV], RESUME in story.repo.dashboard.body) == ("tracked", False)


@pytest.mark.parametrize("accident", ["a value is changed", "the block is cut off", "deleted"])
def test_a_decision_that_is_really_lost_holds_its_markers_until_a_maintainer_resumes(story, seven, accident):
    drop_copies(story)
    if accident == "deleted":
        seven.comments.pop()
    else:
        seven.comments[-1].body = EDITS[accident](seven.comments[-1].body)
    eight = story.repo.issues[8].close()
    seven.close()
    for _ in range(2):
        story.sweep()
        story.wait(days=30)
    assert story.verdicts == {CONV: "unknown", POOL: "outlived"}
    assert ("notice:closed" in keys(seven), seven.open, "notice:closed" in keys(eight)) == (False, False, True)
    assert re.search(rf"(?s)decision in #7 .*{RESUME}.*Held.*{CONV}", visible(story.repo.dashboard))

    assert "needs triage rights" in story.ask(story.repo.dashboard, RESUME, by="bob")
    story.ask(story.repo.dashboard, RESUME)
    assert ("notice:closed" in keys(seven), RESUME in story.repo.dashboard.body) == (True, False)
    assert "Nothing is held" in story.ask(story.repo.dashboard, RESUME)


def test_undoing_the_edit_ends_the_hold(story, seven):
    drop_copies(story)
    whole = seven.comments[-1].body
    seven.comments[-1].body = EDITS["a value is changed"](whole)
    story.sweep()
    seven.comments[-1].body = whole
    story.sweep()
    assert (story.verdicts[CONV], RESUME in story.repo.dashboard.body) == ("permanent", False)


def test_the_dashboard_takes_in_the_decisions_of_a_deleted_thread(code, repo, apply):
    code.commit({"a.c": macro(POOL)})
    (thread := repo.issue()).say(f"/stopgap permanent {POOL} by design")
    apply()
    dashboard, thread.deleted = repo.dashboard, True
    apply()
    assert (len(dashboard.comments), RESUME in dashboard.body) == (1, False)
    dashboard.body = EDITS["all is replaced"](dashboard.body)
    assert apply().verdicts == {POOL: "permanent"}


def test_a_lost_thread_with_no_copy_holds_every_marker_that_has_no_decision(story, seven):
    thread = story.issue()
    story.ask(thread, f"/stopgap snooze {POOL} 1y")
    drop_copies(story)
    thread.deleted = True
    story.sweep()
    assert story.verdicts == {CONV: "permanent", POOL: "unknown"}


def test_a_deleted_dashboard_holds_what_a_status_shows_to_have_been_decided_there(story, seven):
    story.ask(story.repo.dashboard, f"/stopgap permanent {POOL} by design")
    story.repo.dashboard.deleted = True
    eight = story.repo.issues[8].close()
    story.sweep()
    assert (story.verdicts, keys(eight)) == ({CONV: "permanent", POOL: "unknown"}, ["status"])
    assert "#1001, is gone" in visible(story.repo.dashboard)


@each_edit
def test_an_edited_dashboard_is_mended_and_keeps_the_decisions_in_its_comments(code, repo, hub, sweep, edit):
    code.commit({"a.c": macro(POOL)})
    sweep("--apply")
    dashboard = repo.dashboard
    dashboard.say(f"/stopgap permanent {POOL} by design")
    sweep("--apply")
    hub.wait(days=30)
    dashboard.body = edit(dashboard.body)
    assert sweep("--apply").verdicts == {POOL: "permanent"}
    assert (list(repo.issues.values()), dashboard.body.count("<!-- stopgap")) == ([dashboard], 1)
    assert read_record(dashboard.body).decided == (dashboard.number,)


@pytest.mark.parametrize("labels", [["stopgap"], []])
def test_a_dashboard_that_is_retitled_and_wiped_is_known_by_its_first_title(code, repo, hub, sweep, apply, labels):
    code.commit({"a.c": macro(POOL)})
    apply()
    dashboard = repo.dashboard
    dashboard.say(f"/stopgap permanent {POOL} by design")
    apply()
    hub.wait(days=30)
    dashboard.retitle("Our debt")
    dashboard.retitle("Old")
    dashboard.body, dashboard.labels = "Nothing to see.", labels
    assert apply().verdicts == {POOL: "permanent"}
    assert (list(repo.issues.values()), repo.dashboard, dashboard.title) == ([dashboard], dashboard, "Old")


def test_another_issue_of_its_account_with_its_label_is_not_taken_for_the_dashboard(code, repo, apply):
    code.commit({"a.c": macro(POOL)})
    own = repo.issue(by="widget-bot", title="Try it", body="Our notes.", labels=["stopgap"])
    own.retitle("Set up Stopgap")
    apply()
    assert (own.body, repo.dashboard is own) == ("Our notes.", False)


def test_of_two_dashboards_the_whole_one_stays_and_has_the_decisions_of_both(story, seven):
    first = story.repo.dashboard
    story.ask(first, f"/stopgap snooze {POOL} 1y")
    second = story.issue(by=APP_LOGIN, title=first.title, body=first.body, labels=["stopgap"])
    first.body = EDITS["the block is cut off"](first.body)
    story.sweep()
    assert (story.repo.dashboard, first.open, story.verdicts[POOL]) == (second, False, "snoozed")


def test_a_record_that_is_too_large_drops_only_the_keys_that_their_issues_still_show(story, seven):
    rolls = random.Random(0)
    for number in range(100, 500):
        block = f"<!-- stopgap:v1 follow-up:{rolls.randbytes(100).hex()} {{}} -->"
        story.issue(number, by=APP_LOGIN, body=block).close()
    dashboard = story.repo.dashboard
    record = read_record(dashboard.body)
    deleted = IndexEntry(follow_up="follow-up:deleted")
    dashboard.body = with_record(dashboard.body, replace(record, index=record.index | {99: deleted}))
    story.sweep()
    after = read_record(dashboard.body)
    assert len(dashboard.body.encode()) <= MAX_BODY
    assert (len(after.index), after.index[99], after.decisions) == (403, deleted, record.decisions)


def test_the_dashboard_fits_however_many_follow_ups_there_are(story, seven):
    total = size(3000, quick=1000)
    for number in range(400_000, 400_000 + total):
        block = f"<!-- stopgap:v1 follow-up:workaround_swdev_{number}_slow_convolution {{}} -->"
        story.issue(number, by=APP_LOGIN, body=block).close()
    (body,) = (action.body for action in story.plan().actions if action.type == "update_dashboard")
    record = read_record(body)
    assert len(body.encode()) <= MAX_BODY
    assert (sum(bool(entry.follow_up) for entry in record.index.values()), record.decided) == (total, (7,))


def test_a_loss_is_noticed_among_more_decisions_than_the_dashboard_can_copy(story):
    numbers = range(1, size(2000, quick=500))
    story.commit(*(named(f"WORKAROUND_{number}") for number in numbers))
    for number in numbers:
        command = story.issue(number).say(f"/stopgap permanent WORKAROUND_{number} by design")
        fields = {"text": f"{hash((number, 0.5))}", "home": "acme/widget"}
        decision = Decision(
            "permanent", {f"WORKAROUND_{number}": ""}, "alice", command.at, command.id, number, **fields
        )
        story.repo.issues[number].say(with_record("", Record(f"reply:{command.id}", decisions=(decision,))), APP_LOGIN)
    story.wait(days=30)
    story.sweep()
    assert len(story.repo.dashboard.body.encode()) <= MAX_BODY
    story.repo.issues[1].comments.pop()
    story.repo.issues[numbers[-1]].comments.pop()
    assert {id: verdict for id, verdict in story.verdicts.items() if verdict != "permanent"} == {
        "WORKAROUND_1": "unknown"
    }
