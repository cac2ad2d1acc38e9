"""What `explain` and `evidence show` say of a marker, in the terminal and as Markdown."""

import re
from dataclasses import replace

import pytest

from bot.model import Scan
from bot.render import explanation, runs
from tests.support.markers import cites, comment, dangling, guess, named, run_summary, skip
from tests.support.story import NAME, PLACE

X = "WORKAROUND_X"


def plain(lines):
    """Without what differs between the two forms."""
    return " ".join(re.sub(r"[`|]", " ", " ".join(lines)).split()).replace("( ", "(").replace(" )", ")")


@pytest.fixture(params=[explanation.as_text, explanation.as_markdown], ids=["text", "markdown"])
def explain(request, story):
    def run(undated=""):
        (item,) = story.assessments
        return plain(request.param(explanation.Explanation(Scan(NAME, "c" * 40, ()), item, PLACE, undated)))

    return run


@pytest.mark.parametrize(
    ("marker", "said"),
    [
        (named(X), "A workaround macro that is on at every definition."),
        (named(X), "None."),
        (named(X), "Introduced in aaaaaaaaa on 2024-03-05."),
        (named(X, *cites(7)), "tracks, from its comment."),
        (named(X, guess(7)), "The number is bare, so its repository is assumed."),
        (named(X, replace(guess(7), role="doubtful", doubt="it is too new")), "The doubt: it is too new."),
        (dangling(X, on="2029-01-01"), "Its last definition was deleted in ddddddddd on 2029-01-01."),
        (skip(1, why="it cites a bug"), "A skip (pytest.mark.xfail). It is debt, because it cites a bug."),
        (skip(1, gate=True), "It is a gate."),
        (skip(1), "(use, in test_conv)"),
        (comment(1), "A workaround that a comment describes."),
        (comment(1, name="TODO"), "it is only listed on the dashboard."),
    ],
)
def test_both_forms_say_what_it_is_and_what_it_cites(story, explain, marker, said):
    story.issue(7)
    story.commit(marker)
    assert said in explain()


def test_both_forms_give_its_note_its_test_results_and_its_branches(story, explain):
    marker = replace(skip(1, 7), introduced=None)
    story.commit(marker, branches={marker.id: ("release/1",)})
    story.issue(7).say("/stopgap note It hides a crash.")
    story.runs[marker.id] = run_summary(linux=(3, 1))
    said = explain("the clone is shallow")
    for part in ("It hides a crash.", "linux 3 1 0 2030-01-05", "have it too: release/1", ": the clone is shallow."):
        assert part in said


@pytest.mark.parametrize("markdown", [False, True])
@pytest.mark.parametrize(
    ("markers", "reports", "said"),
    [
        ([], {}, "No report of the last 30 days is stored."),
        ([], {"linux": 2}, "No skipped test ran in them."),
        ([skip(1)], {"linux": 20}, "skip-0000001: removable"),
        ([skip(1)], {"linux": 20}, "linux 20 0 0 2030-01-05"),
        ([skip(2)], {"linux": 20}, "skip-0000002: not proven"),
        ([skip(2)], {"linux": 20}, "No recent results."),
        ([named(X)], {"linux": 20}, "If its tests ran, name them"),
    ],
)
def test_the_overview_of_test_results(story, markers, reports, said, markdown):
    story.commit(*markers)
    story.runs["skip-0000001"] = run_summary(linux=(20, 0))
    assert said in plain(runs.overview(story.assessments, reports, 30, markdown=markdown)).replace(" :", ":")
