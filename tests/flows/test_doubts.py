"""Doubtful links, where the number in a name belongs to something else."""

import math
from datetime import UTC, datetime

import pytest

from bot.model import Link
from tests.support.markers import guess, named
from tests.support.repos import macro

SEVEN = "WORKAROUND_ISSUE_7"
LATE = datetime(2024, 9, 1, tzinfo=UTC)
CITED = Link("acme/widget#7", "related", "commit")


def role(run):
    return run.markers[SEVEN]["links"][0]["role"]


def test_a_number_in_a_name_is_doubted_if_its_issue_came_much_later(code, repo, apply):
    code.commit({"a.c": macro(SEVEN)})
    issue = repo.issue(7, filed=LATE).close()
    assert (role(apply("--backlog")), issue.comments) == ("doubtful", [])


def test_an_issue_opened_months_after_the_marker_is_not_written_to_or_linked(plant, code, repo, apply, stopgap):
    plant(named(SEVEN, guess(7)))
    issue = repo.issue(7, filed=LATE).close()
    marker = apply("--backlog").markers[SEVEN]
    doubt = "it was opened on 2024-09-01, long after the marker was added on 2024-03-05"
    assert marker["links"] == [{"ref": "acme/widget#7", "role": "doubtful", "source": "name", "doubt": doubt}]
    assert (marker["verdict"], doubt in marker["reason"]) == ("untracked", True)
    assert (issue.comments, issue.labels, issue.open, repo.opened_with("follow-up")) == ([], [], False, [])
    assert doubt in " ".join(stopgap("sweep", code.path, "--repo", "acme/widget").out.split())


@pytest.mark.parametrize(
    ("link", "filed"),
    [
        (guess(7), datetime(2024, 5, 1, tzinfo=UTC)),
        (Link("acme/widget#7", "tracks", "name"), LATE),
        (Link("acme/widget#7", "tracks", "comment", assumed=True), LATE),
    ],
)
def test_an_issue_filed_soon_after_or_spelt_out_or_cited_in_a_comment_is_not_doubted(plant, repo, sweep, link, filed):
    plant(named(SEVEN, link))
    repo.issue(7, filed=filed)
    assert sweep().verdicts == {SEVEN: "tracked"}


@pytest.mark.parametrize(
    ("links", "words", "expected"),
    [
        ((), {}, "doubtful"),
        ((), {"body": f"Drops {SEVEN}0."}, "doubtful"),
        ((), {"title": f"Add {SEVEN}"}, "tracks"),
        ((), {"body": f"See `{SEVEN}`."}, "tracks"),
        ((CITED,), {}, "tracks"),
    ],
)
def test_a_pull_request_counts_only_if_something_ties_it_to_the_marker(plant, repo, apply, links, words, expected):
    plant(named(SEVEN, guess(7), *links))
    repo.issue(7, pull="merged", **words).close()
    assert role(apply("--backlog")) == expected
    assert len(repo.opened_with("follow-up")) == (expected == "tracks")


@pytest.mark.parametrize(("late", "expected"), [(7, "doubtful"), (8, "tracks")])
def test_of_a_duplicate_the_cited_issue_counts_and_not_its_original(plant, repo, apply, late, expected):
    plant(named(SEVEN, guess(7)))
    repo.issue(7).close("duplicate").duplicate_of = ("acme/widget", 8)
    original = repo.issue(8)
    repo.issues[late].filed = LATE
    assert role(apply()) == expected
    assert len(original.comments) == (expected == "tracks")


def test_dead_code_is_followed_up_by_its_name_with_no_mention_of_the_doubtful_issue(plant, repo, apply):
    plant(named(SEVEN, guess(7), state="off"))
    issue = repo.issue(7, filed=LATE).close()
    apply("--backlog")
    (follow_up,) = repo.opened_with("follow-up:workaround_issue_7")
    assert "the link to `acme/widget#7` is doubtful" in follow_up.body
    assert (" #7" in follow_up.body + repo.dashboard.body, issue.comments) == (False, [])


def test_apply_reads_the_history_that_a_doubt_needs(plant, repo, apply):
    plant(named(SEVEN, guess(7)))
    issue = repo.issue(7, filed=LATE)
    assert (role(apply("--no-history")), issue.comments) == ("doubtful", [])


def test_a_doubt_outlasts_a_failed_look_up_and_a_shallow_clone(plant, repo, hub, sweep, apply):
    plant(named(SEVEN, guess(7)))
    issue = repo.issue(7, filed=LATE)
    apply()
    hub.fail("GET .*/issues/7$", 403, times=math.inf)
    sweep("--apply")
    hub.faults.clear()
    plant.shallow = True
    assert (role(apply()), issue.comments, issue.labels) == ("doubtful", [], [])


def test_a_tie_that_only_the_history_shows_outlasts_a_shallow_clone(plant, repo, sweep, apply):
    plant(named(SEVEN, guess(7), CITED))
    repo.issue(7, pull="merged").close()
    apply("--backlog")
    plant.shallow = True
    assert sweep().actions == []
    repo.dashboard.deleted = True
    apply()
    assert repo.opened_with("follow-up")[0].open
