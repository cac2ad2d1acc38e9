"""What a release sees for the first time is backlog, and a marker that is a guess reopens nothing."""

import re
from dataclasses import replace

import pytest

from bot.model import Introduced
from tests.support.markers import cites, comment, named, skip

OLD = named("WORKAROUND_SLOW")


def newly_seen(number, *refs, **fields):
    return replace(skip(number, *refs), edition=2, **fields)


def upgrade(story, *markers):
    """The last release knew of no editions, and did not see these markers."""
    body, count = re.subn(r',"upgrades":\{.*?\}\}', "", story.repo.dashboard.body)
    assert count == 1
    story.repo.dashboard.body = body
    story.commit(OLD, *markers)


@pytest.fixture
def running(story):
    story.commit(OLD)
    story.sweep(take_backlog=True)
    story.wait(days=30)
    return story


def test_issues_that_were_closed_since_the_first_run_are_taken_up_after_a_week_and_three_at_a_time(running):
    for number in range(11, 16):
        running.issue(number).close()
    running.wait(days=1)
    upgrade(running, *(newly_seen(number, number) for number in range(11, 16)))
    assert running.sweep() == []
    running.wait(days=7)
    assert [issue for action, issue in running.sweep() if action == "comment"] == [11, 12, 13]


def test_open_issues_get_their_status_and_labels_as_slowly(running):
    issues = [running.issue(number) for number in range(11, 16)]
    upgrade(running, *(newly_seen(number, number) for number in range(11, 16)))
    assert running.sweep() == []
    running.wait(days=7)
    running.sweep()
    assert [(len(issue.comments), len(issue.labels)) for issue in issues] == [(1, 1)] * 3 + [(0, 0)] * 2


def test_an_issue_that_is_closed_after_the_upgrade_is_news(running):
    issue = running.issue(11)
    upgrade(running, newly_seen(1, 11))
    running.sweep()
    running.wait(days=1)
    issue.close()
    assert ("comment", 11) in running.sweep()


def test_so_is_a_marker_that_is_added_after_it(running):
    running.issue(11).close()
    upgrade(running)
    running.sweep()
    running.wait(days=3)
    running.commit(OLD, newly_seen(1, 11, introduced=Introduced("e" * 40, running.hub.now.date())))
    assert ("comment", 11) in running.sweep()


def test_an_older_form_does_not_wait(running):
    running.issue(11).close()
    upgrade(running, skip(1, 11))
    assert ("comment", 11) in running.sweep()


def test_the_backlog_of_an_upgrade_can_be_released(running):
    running.issue(11).close()
    upgrade(running, newly_seen(1, 11))
    assert ("comment", 11) in running.sweep(take_backlog=True)


def test_a_notice_about_a_marker_that_is_gone_is_no_warning_of_a_reopening(running):
    issue = running.issue(11).close()
    running.commit(OLD, named("WORKAROUND_ISSUE_11", *cites(11)))
    running.sweep()
    running.commit(OLD)
    running.sweep()
    running.wait(days=30)
    upgrade(running, newly_seen(1, 11))
    for _ in range(3):
        running.sweep()
        running.wait(days=8)
    assert (issue.open, len(issue.comments)) == (False, 1)


def test_a_new_installation_treats_every_edition_alike(story):
    story.issue(11)
    story.commit(newly_seen(1, 11))
    assert ("comment", 11) in story.sweep()


@pytest.mark.parametrize("from_prose", [False, True])
def test_a_guess_gets_its_notice_and_reopens_nothing(running, from_prose):
    issue = running.issue(11).close()
    running.commit(OLD, replace(comment(1, 11), from_prose=from_prose))
    assert ("comment", 11) in running.sweep()
    running.wait(days=8)
    running.sweep()
    assert issue.open is not from_prose
