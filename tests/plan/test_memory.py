"""What the posts remember for a run that has no history, no test results or no search."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.assess.facts import Unread
from bot.plan.blocks import InferredLink, InferredLinks
from bot.plan.inferred_links import with_matches
from tests.support.markers import cites, dangling, guess, named, run_summary, skip
from tests.support.story import keys

X = "WORKAROUND_X"


def undated(marker):
    return replace(marker, introduced=None, macro=replace(marker.macro, deleted=None))


def test_a_stale_comment_is_still_one_without_the_history(story):
    story.commit(marker := dangling(X, on="2029-01-01"))
    story.sweep(take_backlog=True)
    story.commit(undated(marker), dated=False)
    assert (story.verdicts, story.sweep()) == ({X: "removable"}, [])


def test_a_doubt_is_still_one_without_the_history(story):
    issue = story.issue(7, filed=datetime(2029, 1, 1, tzinfo=UTC))
    story.commit(marker := named(X, guess(7)))
    story.sweep()
    story.commit(undated(marker), dated=False)
    assert (story.verdicts, story.sweep(), issue.comments) == ({X: "untracked"}, [], [])


def test_without_the_test_results_an_issue_is_not_told_that_its_proof_is_gone(story):
    issue, marker = story.issue(7), skip(1, 7)
    story.commit(marker)
    story.sweep()
    story.runs[marker.id] = summary = run_summary(linux=(20, 0))
    story.sweep()
    assert keys(issue) == ["status", "notice:removable"]
    assert story.remembered.runs == {marker.id: summary}
    story.runs[marker.id] = Unread("there is no database")
    assert story.sweep() == []


@pytest.mark.parametrize(
    ("found", "roles"),
    [
        (InferredLink(tracks=7, trusted=(7,), others=(8,)), {"acme/widget#7": "tracks", "acme/widget#8": "related"}),
        (InferredLink(trusted=(7, 8)), {"acme/widget#7": "related", "acme/widget#8": "related"}),
        (InferredLink(around=("other/lib#3",)), {"other/lib#3": "tracks"}),
        (InferredLink(around=("#7", "#8")), {"acme/widget#7": "related", "acme/widget#8": "related"}),
        (InferredLink(around=("@someone",)), {}),
    ],
)
def test_the_links_that_a_search_found_outlast_the_run(story, found, roles):
    story.issue(7), story.issue(8)
    story.commit(named(X))
    story.inferred_links = InferredLinks({X: found})
    story.sweep()
    story.inferred_links = None
    (item,) = story.assessments
    assert {link.ref: link.role for link in item.marker.links} == roles


def test_a_macro_that_comes_to_cite_an_issue_needs_no_inferred_link(story):
    story.inferred_links = InferredLinks({X: InferredLink(tracks=7)})
    story.commit(named(X, *cites(8)))
    assert [item.marker.tracking for item in story.assessments] == [("acme/widget#8",)]


@pytest.mark.parametrize(
    ("before", "by_maintainer", "settled", "told", "tracks"),
    [
        (InferredLink(), {7: True, 8: False}, True, [], 7),
        (InferredLink(), {7: True}, False, [], 0),
        (InferredLink(), {7: False}, True, [], 0),
        (InferredLink(), {7: True, 8: True}, True, [], 0),
        (InferredLink(), {7: True, 8: True}, True, [8], 8),
        (InferredLink(crowded=True), {7: True}, True, [], 0),
        (InferredLink(tracks=7, trusted=(7,)), {8: True}, True, [], 7),
    ],
)
def test_only_a_maintainer_s_one_mention_tracks_and_a_link_once_made_stays(
    before, by_maintainer, settled, told, tracks
):
    assert with_matches(before, by_maintainer, settled=settled, told=told).tracks == tracks
