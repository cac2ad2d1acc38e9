"""Version tests are quiet: nothing while they are needed, and one issue for all that a minimum has made dead."""

import re

import pytest

from bot.formulas import AnyOf, Below, Part, Unknown
from bot.model import Problem
from tests.support.markers import named, skip, version_test
from tests.support.story import visible

BEFORE_310 = [version_test(n, Below("python", "3.10"), f"widget/m{n}.py") for n in (1, 2, 3)]
PARTLY = version_test(4, AnyOf((Part("old", Below("python", "3.10")), Part("other", Unknown()))))
BEFORE_311 = version_test(5, Below("python", "3.11"))


@pytest.fixture
def running(story):
    """Stopgap has run for a month, and every version test is needed."""
    story.support("python", "3.9")
    story.commit(named("WORKAROUND_SLOW"), *BEFORE_310, PARTLY, BEFORE_311)
    story.sweep()
    story.wait(days=30)
    return story


def as_the_first_release_left_it(story):
    story.repo.dashboard.body = re.sub(r'"edition":\d+,', "", story.repo.dashboard.body)


def test_those_that_are_needed_open_nothing(story):
    story.support("python", "3.9")
    story.commit(*BEFORE_310)
    assert (story.sweep(), story.repo.issues) == ([], {})


def test_one_more_that_is_needed_edits_nothing(running):
    running.commit(named("WORKAROUND_SLOW"), *BEFORE_310, PARTLY, BEFORE_311, version_test(6, Below("python", "3.13")))
    assert running.plan().actions == ()
    assert "ersion test" not in visible(running.repo.dashboard)


def test_a_raised_minimum_opens_one_issue_which_closes_when_the_code_is_gone(running):
    running.support("python", "3.10")
    assert running.sweep() == [("open_follow_up", None)]
    (issue,) = running.repo.opened_with("follow-up:")
    assert issue.title == "Remove the code for versions before python 3.10"
    assert (visible(issue).count("**removable**"), visible(issue).count("**narrowable**")) == (3, 1)
    assert "`python 3.10` (`pyproject.toml:3`)" in issue.body
    assert "**4 tests** for versions that it no longer supports" in running.repo.dashboard.body

    assert "There is no proof" not in running.ask(issue, "/stopgap remove") + running.branches.proposals[0].section
    assert running.branches.asked == [marker.id for marker in (*BEFORE_310, PARTLY)]
    running.commit(named("WORKAROUND_SLOW"), BEFORE_311)
    running.sweep()
    assert not issue.open


def test_the_next_raise_gets_an_issue_for_what_it_newly_frees(running):
    running.support("python", "3.10")
    running.sweep()
    running.support("python", "3.11")
    running.sweep()
    first, second = running.repo.opened_with("follow-up:")
    assert [BEFORE_311.id in issue.body for issue in (first, second)] == [False, True]
    assert [BEFORE_310[0].id in issue.body for issue in (first, second)] == [True, False]


def test_what_was_dead_at_the_first_run_is_backlog(story):
    story.support("python", "3.10")
    story.commit(*(version_test(n, Below("python", "3.10")) for n in range(1, 400)))
    assert story.sweep() == [("open_dashboard", None)]
    story.wait(days=8)
    assert story.sweep() == [("open_follow_up", None)]


@pytest.mark.parametrize("first_is_incomplete", [False, True])
def test_what_an_upgrade_newly_proves_is_backlog_and_a_later_raise_is_news(story, first_is_incomplete):
    story.configure("{backlog_per_week: 0}")
    story.commit(named("WORKAROUND_SLOW"))
    story.sweep()
    as_the_first_release_left_it(story)
    story.wait(days=30)
    story.support("python", "3.10")
    if first_is_incomplete:
        story.commit(named("WORKAROUND_SLOW"), *BEFORE_310, problems=(Problem("lost.py", "it is missing"),))
        assert story.sweep() == []
    story.commit(named("WORKAROUND_SLOW"), *BEFORE_310, BEFORE_311)
    assert (story.sweep(), story.plan().backlog) == ([], 1)
    story.commit(named("WORKAROUND_SLOW"), BEFORE_311)
    story.support("python", "3.11")
    assert story.sweep() == [("open_follow_up", None)]


def test_an_upgrade_adds_no_notice_to_an_issue_that_has_had_one_until_its_turn(story):
    story.configure("{backlog_per_week: 0, reopen_after_days: never}")
    issue = story.issue(7)
    story.commit(skip(1, 7))
    story.sweep()
    issue.close()
    assert ("comment", 7) in story.sweep()
    as_the_first_release_left_it(story)
    story.wait(days=30)
    story.support("python", "3.10")
    story.commit(skip(1, 7, version_test=BEFORE_310[0].version_test))
    assert (story.sweep(), list(story.verdicts.values())) == ([("edit", 7)] * 2, ["removable"])
    story.configure("{backlog_per_week: 1, reopen_after_days: never}")
    assert ("comment", 7) in story.sweep()
