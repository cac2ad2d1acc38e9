"""How few issues hear from Stopgap at a time."""

import pytest

from bot.model import Ticket
from tests.support.markers import cites, dangling, named


def macros(*numbers, **fields):
    return [named(f"WORKAROUND_{number}", *cites(number), **fields) for number in numbers]


def commented(done):
    return [number for type, number in done if type == "comment"]


@pytest.fixture
def five_closed(story):
    """Before the first run. The last has proof."""
    story.configure("{reopen_after_days: never}")
    for number in range(1, 6):
        story.issue(number).close()
    story.commit(*macros(1, 2, 3, 4), *macros(5, state="off"))
    assert story.sweep() == [("open_dashboard", None)]


def test_the_backlog_waits_a_week_and_then_goes_three_a_week_with_the_proven_first(story, five_closed):
    assert (story.plan().backlog, "**Backlog (5):**" in story.repo.dashboard.body) == (5, True)
    for days, numbers in ((6, []), (2, [5, 1, 2]), (6, []), (2, [3, 4])):
        story.wait(days=days)
        assert commented(story.sweep()) == numbers


def test_once_released_the_backlog_stays_released(story, five_closed):
    story.configure("{reopen_after_days: never, max_notifications: 4}")
    assert commented(story.sweep(take_backlog=True)) == [5, 1, 2]  # the new dashboard counts as one
    story.wait(days=2)
    assert commented(story.sweep()) == [3, 4]


@pytest.mark.parametrize(("command", "numbers"), [("adopt WORKAROUND_2", [2]), ("adopt all", [5, 1, 2, 3, 4])])
def test_a_command_takes_up_one_or_all(story, five_closed, command, numbers):
    story.repo.dashboard.say(f"/stopgap {command}")
    assert commented(story.sweep()) == numbers


def test_a_new_marker_that_cites_a_closed_issue_is_no_backlog(story, five_closed):
    story.issue(6).close()
    story.commit(*macros(1, 2, 3, 4, 6), *macros(5, state="off"))
    assert commented(story.sweep()) == [6]


@pytest.mark.parametrize(
    ("first", "later", "is_backlog"),
    [
        (named("W", state="off"), named("W", state="off"), True),
        (named("W"), named("W", state="off"), False),
        (named("W", *cites(7), state="off"), named("RENAMED", *cites(7), state="off"), True),
        (named("W", state="off"), dangling("W", on="2030-01-09"), True),
        (named("W"), dangling("W", on="2030-01-01"), False),
        (named("OTHER"), dangling("W", on="2030-01-01"), True),
        (named("OTHER"), dangling("W", on="2030-01-09"), False),
        (named("W", until="2029-01-01"), named("W", until="2029-01-01"), True),
        (named("W", until="2030-01-08"), named("W", until="2030-01-08"), False),
    ],
)
def test_only_what_had_lapsed_at_the_first_run_is_backlog(story, first, later, is_backlog):
    story.issue(7)
    story.commit(first)
    story.sweep()
    story.wait(days=3)
    story.commit(later)
    assert (story.plan().backlog, story.sweep() == []) == (is_backlog, is_backlog)


def test_without_the_first_run_s_commit_dead_code_counts_as_backlog(story):
    first = story.commit(named("W"))
    story.sweep()
    story.commit(named("W", state="off"))
    del story.scans[first]
    assert (story.plan().backlog, story.sweep()) == (1, [])


def test_an_issue_that_was_idle_before_the_first_run_is_backlog(story):
    story.issue(7)
    story.wait(days=200)
    story.commit(*macros(7))
    assert (story.verdicts, story.plan().backlog) == ({"WORKAROUND_7": "overdue"}, 1)
    assert commented(story.sweep()) == []


@pytest.mark.parametrize(("at_first", "done"), [("open", [("open_follow_up", None)]), ("closed", [])])
def test_a_jira_key_with_no_dates_is_news_only_if_it_was_seen_open(story, at_first, done):
    story.commit(named("W", *cites("KEY-1")))
    story.tickets["KEY-1"] = Ticket("KEY-1", at_first)
    story.sweep()
    story.tickets["KEY-1"] = Ticket("KEY-1", "closed")
    assert story.sweep() == done


def test_the_cap_holds_for_a_day_and_notices_go_before_status_comments(story):
    story.configure("{max_notifications: 3}")
    issues = [story.issue(number) for number in range(1, 7)]
    story.commit(*macros(1, 2, 3, 4, 5, 6))
    assert commented(story.sweep()) == [1, 2]
    assert (story.plan().waiting, "**Held back: 4 issues.**" in story.repo.dashboard.body) == (4, True)
    story.wait(hours=23)
    issues[-1].close()
    assert commented(story.sweep()) == []
    story.wait(hours=2)
    assert commented(story.sweep()) == [6, 3, 4]


def test_an_issue_that_cannot_be_read_counts_against_the_cap(story):
    story.configure("{max_notifications: 2}")
    story.issue(1), story.issue(2)
    story.commit(*macros(1))
    story.sweep()
    story.wait(days=2)
    story.configure("{max_notifications: 1}")
    story.commit(*macros(1, 2))
    story.unreadable = {1}
    assert commented(story.sweep()) == []
    story.unreadable = set()
    assert commented(story.sweep()) == [2]
