"""The issues that Stopgap opens for a lapsed marker that has none in this repository."""

from dataclasses import replace

import pytest

from bot.model import Ticket
from tests.support.hub import APP_LOGIN
from tests.support.markers import cites, dangling, named, run_summary, skip

X, UPSTREAM = "WORKAROUND_X", "other/lib#3"


@pytest.fixture(autouse=True)
def after_the_first_run(story):
    story.tickets[UPSTREAM] = Ticket(UPSTREAM, "open", touched_at=story.hub.now)
    story.commit(named(X, *cites(UPSTREAM)), skip(1))
    story.sweep()
    story.wait(days=2)


def close_upstream(story):
    story.tickets[UPSTREAM] = Ticket(UPSTREAM, "closed", closed_at=story.hub.now)
    story.sweep()
    (issue,) = story.repo.opened_with("follow-up")
    return issue


@pytest.mark.parametrize(
    ("marker", "runs", "title"),
    [
        (named(X, state="off"), None, f"Remove the dead code behind {X}"),
        (dangling(X, on="2030-01-08"), None, f"Remove the stale comments about {X}"),
        (named(X, until="2030-01-08"), None, f"Check whether we still need {X}"),
        (skip(1), run_summary(linux=(20, 0)), "Remove the skip in test_conv.py"),
        (skip(1), run_summary(linux=(20, 0), mac=(19, 1)), "Narrow the skip in test_conv.py"),
    ],
)
def test_its_title_says_what_to_do(story, marker, runs, title):
    story.commit(marker)
    if runs:
        story.runs[marker.id] = runs
    assert story.sweep() == [("open_follow_up", None)]
    assert [issue.title for issue in story.repo.opened_with("follow-up")] == [title]


def test_the_markers_of_one_outside_ticket_share_one(story):
    story.commit(named(X, *cites(UPSTREAM)), skip(1, UPSTREAM))
    issue = close_upstream(story)
    assert sorted(issue.labels) == ["skipped-test", "stopgap", "stopgap:outlived", "workaround"]
    assert "https://redirect.github.com/other/lib/issues/3" in issue.body
    assert f"followed up in #{issue.number}" in story.repo.dashboard.body


def test_it_is_closed_with_its_last_marker(story):
    issue = close_upstream(story)
    story.commit()
    story.sweep()
    assert (issue.open, issue.labels) == (False, ["stopgap"])


@pytest.mark.parametrize("fate", [{"open": False}, {"deleted": True}], ids=["closed", "deleted"])
def test_closed_or_deleted_it_is_not_opened_again(story, fate):
    vars(close_upstream(story)).update(fate)
    story.wait(days=30)
    assert story.sweep() == []


def test_it_stays_with_a_marker_whose_ticket_has_moved(story):
    issue, moved = close_upstream(story), "other/new#5"
    story.tickets[moved] = replace(story.tickets[UPSTREAM], ref=moved)
    story.commit(named(X, *cites(moved)))
    assert story.sweep() == [("edit", issue.number)]


def test_dead_code_that_is_used_again_closes_it(story):
    story.commit(named(X, state="off"))
    story.sweep()
    story.commit(named(X))
    story.sweep()
    assert [issue.open for issue in story.repo.opened_with("follow-up")] == [False]


def test_the_policy_can_do_without_it(story):
    story.configure("{verdicts: {removable: {follow_up: false}}}")
    story.commit(named(X, state="off"))
    assert story.sweep() == []


def test_of_two_that_a_race_opened_the_later_is_closed(story):
    first = close_upstream(story)
    second = story.issue(by=APP_LOGIN, title=first.title, body=first.body)
    assert story.sweep() == [("retire", second.number)]
    assert (first.open, second.open, f"The one in use is #{first.number}." in second.body) == (True, False, True)


def call(number, name="SKIP_IF_ASAN", **fields):
    return skip(number, name=name, path=f"test/t{number}.cpp", **{"calls_a_macro": True} | fields)


def test_the_calls_of_a_skip_macro_share_one_follow_up_until_the_last_is_gone(story):
    calls = call(1), call(2), call(3)
    story.commit(*calls)
    story.sweep()
    story.runs = {one.id: run_summary(linux=(20, 0)) for one in calls[:2]}
    assert story.sweep() == [("open_follow_up", None)]
    (issue,) = story.repo.opened_with("follow-up")
    assert issue.title == "Remove the skips by SKIP_IF_ASAN"
    assert all(one.id in issue.body for one in calls)

    story.commit(calls[2])
    assert ("close", issue.number) not in story.sweep()
    story.runs = {calls[2].id: run_summary(linux=(20, 0))}
    assert not {"open_follow_up", "comment"} & {action for action, _ in story.sweep()}
    story.commit()
    assert ("close", issue.number) in story.sweep()


def test_other_macros_and_other_areas_have_follow_ups_of_their_own(story):
    calls = call(1), call(2, "SKIP_IF_TSAN"), call(3, area="projects/blas")
    story.commit(*calls)
    story.sweep()
    story.runs = {one.id: run_summary(linux=(20, 0)) for one in calls}
    assert story.sweep() == [("open_follow_up", None)] * 3


def test_a_call_keeps_the_follow_up_that_an_earlier_release_opened_for_it(story):
    story.commit(*(call(number, calls_a_macro=False) for number in (1, 2, 3)))
    story.sweep()
    story.runs = {call(1).id: run_summary(linux=(20, 0))}
    assert story.sweep() == [("open_follow_up", None)]
    story.commit(call(1), call(2), call(3))
    assert story.sweep() == []
    story.runs = {call(number).id: run_summary(linux=(20, 0)) for number in (1, 2, 3)}
    assert story.sweep() == [("open_follow_up", None)]
    assert [call(1).id in issue.body for issue in story.repo.opened_with("follow-up")] == [True, False]
