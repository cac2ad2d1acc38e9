"""However things change after a notice, no part of it says what is no longer so."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.model import Ticket
from bot.plan import blocks
from tests.support.markers import cites, named, run_summary, skip
from tests.support.story import visible

X = "WORKAROUND_X"
CLAIMS = ("was closed, but", "can go", "**Next step:**", "I will reopen", "I have reopened", "I will not reopen")


def claims(post):
    return [claim for claim in CLAIMS if claim in post.body]


def first_line(post):
    return next(line for line in visible(post).split("\n") if line and not line.startswith("<!--"))


@pytest.fixture
def seven(story):
    """A closed issue, whose notice is its status too."""
    issue = story.issue(7).close()
    story.commit(named(X, *cites(7)))
    story.sweep(take_backlog=True)
    assert claims(issue.comments[0]) == ["was closed, but", "**Next step:**", "I will reopen"]
    story.wait(days=1)
    return issue


@pytest.fixture
def reopened(story, seven):
    story.wait(days=7)
    assert ("reopen", 7) in story.sweep()
    story.wait(days=1)
    return seven


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("/stopgap snooze 30d", f"has put off `{X}`."),
        ("/stopgap permanent By design.", f"has made `{X}` part of the design."),
        (f"/stopgap link {X} #8", f"has linked `{X}` to the root cause, #8."),
        ("/stopgap until 2040-01-01", f"It is too early to remove `{X}`."),
    ],
)
def test_a_decision_takes_back_all_that_it_asked_and_a_reset_brings_it_back(story, seven, command, said):
    story.issue(8)
    before = visible(seven.comments[0])
    story.ask(seven, command)
    assert (claims(seven.comments[0]), first_line(seven.comments[0]).endswith(said)) == ([], True)
    story.ask(seven, f"/stopgap reset {X}")
    assert visible(seven.comments[0]) == before


def test_a_person_reopens_it_and_closes_it_again(story, seven):
    seven.reopen("alice")
    story.sweep()
    assert (claims(seven.comments[0]), "An open ticket tracks" in first_line(seven.comments[0])) == ([], True)
    story.wait(days=1)
    seven.close()
    story.sweep()
    assert claims(seven.comments[0]) == ["was closed, but", "**Next step:**", "I will not reopen"]


def test_proof_arrives_and_is_lost(story, seven):
    story.commit(named(X, *cites(7), state="off"))
    story.sweep()
    first, second = seven.comments
    assert first_line(first).startswith(f"`{X}` can go") and first_line(second) == first_line(first)
    story.commit(named(X, *cites(7)))
    story.sweep()
    assert "can go" not in first.body
    assert "out of date" in first_line(second)
    story.commit(named(X, *cites(7), state="off"))
    story.sweep()
    assert "out of date" not in second.body


def test_its_markers_are_removed(story, seven):
    story.commit(named("WORKAROUND_OTHER"))
    story.sweep()
    assert (claims(seven.comments[0]), "is gone from the code" in first_line(seven.comments[0])) == ([], True)


def test_the_day_of_the_reopening_passes(story, seven):
    story.configure("{max_notifications: 0}")
    story.wait(days=8)
    story.sweep()
    assert "as soon as the daily cap" in seven.comments[0].body
    story.wait(days=1)
    assert story.sweep() == []
    story.configure("{}")
    story.sweep()
    assert claims(seven.comments[0]) == ["was closed, but", "**Next step:**", "I have reopened"]
    assert "reopen this issue, or" not in seven.comments[0].body


def test_a_notice_in_the_first_wording_loses_its_fixed_words_and_keeps_a_persons(story, seven):
    notice = seven.comments[0]
    old = (
        f"This issue is closed, but `{X}` is still in the code, so it takes a person to decide.\n\nAlice: on it.\n\n"
        f"{blocks.section('- listed')}\n\n**Ways out**\n\n- **To decide later:** wait.\n\n"
        "If nothing changes, I will reopen this issue soon, once.\n\n<sub>Posted by Stopgap.</sub>\n\nMine too."
    )
    notice.body = blocks.with_record(old, blocks.read_record(notice.body))
    story.ask(seven, "/stopgap snooze 30d")
    assert (claims(notice), "is closed" in notice.body, "decide later" in notice.body) == ([], False, False)
    assert notice.body.startswith("Alice: on it.") and visible(notice).endswith("\n\nMine too.")


def test_the_symptom_that_stopgap_reopened_is_closed_again_once(story, reopened):
    story.issue(8)
    story.ask(reopened, f"The cause is in the driver.\n/stopgap link {X} #8")
    assert not reopened.open
    story.wait(days=1)
    reopened.reopen("alice")
    assert ("close", 7) not in story.sweep()


def test_one_that_a_person_reopened_stays_open(story, seven):
    story.issue(8), seven.reopen("alice")
    story.ask(seven, f"/stopgap link {X} #8")
    assert seven.open


@pytest.mark.parametrize("ticket", ["#7", "#404", "KEY-1"])
def test_it_stays_open_unless_another_ticket_that_can_be_read_takes_over(story, reopened, ticket):
    story.tickets["KEY-1"] = Ticket("KEY-1", "no-tracker", "its tracker is not set up")
    story.ask(reopened, f"/stopgap link {X} {ticket}")
    assert reopened.open


def test_it_stays_open_for_a_marker_that_was_not_moved(story, reopened):
    story.issue(8)
    story.commit(named(X, *cites(7)), skip(1, 7))
    story.ask(reopened, f"/stopgap link {X} #8")
    assert reopened.open


@pytest.mark.parametrize(("policy", "mentions"), [("{}", False), ("{mention_owners: true}", True)])
def test_owners_are_mentioned_only_if_the_policy_asks(story, policy, mentions):
    story.configure(policy)
    issue = story.issue(7).close()
    story.commit(named(X, *cites(7), owners=("@acme/conv", "a@example.com", "@all\n#1")))
    story.sweep(take_backlog=True)
    assert "**Owners:** `@acme/conv`, `a@example.com` and" in issue.comments[0].body
    assert ("owners: @acme/conv\n" in issue.comments[0].body) == mentions


def test_a_skip_whose_test_still_fails_is_not_sent_to_another_probe(story):
    issue, marker = story.issue(7).close(), skip(1, 7)
    story.runs[marker.id] = run_summary(linux=(0, 3))
    story.commit(marker)
    story.sweep(take_backlog=True)
    assert f"since the tests still fail. Comment `/stopgap snooze {marker.id} 90d`." in issue.comments[0].body


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"closed_by": "bob"}, "was closed as completed on 2030-01-08 by bob."),
        ({"closed_by": "bob", "declined": True}, "was closed as not planned on 2030-01-08 by bob."),
        ({"closed_by": "stale[bot]", "closed_by_bot": True}, "was closed by a bot on 2030-01-08 (`stale[bot]`)."),
        ({"state": "merged", "is_pull": True}, "was merged on 2030-01-08."),
        ({"is_pull": True}, "was closed without being merged on 2030-01-08."),
        (
            {"ref": "other/new#5"},
            "was closed as completed on 2030-01-08. The code cites `other/lib#3`, which was",
        ),
    ],
)
def test_a_follow_up_says_what_happened_to_the_ticket(story, fields, said):
    closed = Ticket("other/lib#3", "closed", closed_at=story.hub.now + timedelta(days=1), title="It hangs, @bob")
    story.tickets["other/lib#3"] = replace(closed, **fields)
    story.commit(named(X, *cites("other/lib#3")))
    story.sweep(take_backlog=True)
    (issue,) = story.repo.opened_with("follow-up")
    assert f"(`It hangs, @bob`) {said}" in issue.body
