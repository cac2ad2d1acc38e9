"""From the markers of two trees to a check run, with no repository."""

from dataclasses import replace

import pytest

from bot.changes.closings import Message, find_closings
from bot.changes.findings import Review, about_markers
from bot.changes.freed import freed
from bot.changes.pairs import MarkerChange
from bot.config import CheckLevels
from bot.model import Scan, Ticket
from bot.render.check_run import check_run
from bot.render.markdown import Place
from tests.support.markers import cites, comment, dangling, guess, named, skip
from tests.support.story import NAME, PLACE

X = "WORKAROUND_X"
BASE, HEAD = Scan(NAME, "b" * 40, ()), Scan(NAME, "c" * 40, ())


@pytest.fixture
def review(story):
    """Of a change that adds these markers. #7 is open, #8 closed and #9 declined."""
    story.issue(7), story.issue(8).close(), story.issue(9).close("not_planned")
    story.tickets["other/lib#3"] = Ticket("other/lib#3", "merged", is_pull=True)

    def run(*added, kept=(), says="", levels=None, **options):
        story.commit(*added, *kept)
        changes = [MarkerChange(None, marker) for marker in added]
        closings = list(find_closings([Message("the description", says, markdown=True)], NAME, "github.com"))
        findings = about_markers(changes, story.assessments, closings, levels or CheckLevels(), **options)
        return Review(BASE, HEAD, changes, findings)

    return run


@pytest.mark.parametrize(
    ("marker", "conclusion", "message"),
    [
        (named(X, *cites(7)), "success", f"Adds {X}, tracked by #7."),
        (named(X, until="2040-01-01"), "success", f"Adds {X}. It is meant to last until 2040-01-01."),
        (dangling(X, on="2029-01-01"), "success", f"Adds a comment that names {X}."),
        (comment(1, name="TODO"), "success", "Adds a TODO comment."),
        (named(X), "neutral", "with no ticket. Cite an open one in a comment above its definition."),
        (skip(1), "neutral", "Cite an open one in its reason, or in a comment above it."),
        (comment(1), "neutral", "Adds a workaround comment, with no ticket. Cite an open one in the comment."),
        (named(X, *cites(8)), "neutral", "but #8 was closed on 2030-01-07."),
        (named(X, *cites(9)), "neutral", "but #9 was closed as not planned"),
        (named(X, *cites("other/lib#3")), "neutral", "but other/lib#3 was merged."),
        (named(X, *cites(7, 8)), "success", "tracked by #7 and #8."),
        (named(X, replace(guess(7), role="doubtful", doubt="it is too new")), "neutral", "because it is too new"),
    ],
)
def test_what_is_said_of_a_new_marker(review, marker, conclusion, message):
    run = check_run(review(marker), PLACE)
    (annotation,) = run.annotations
    assert (run.conclusion, annotation.path) == (conclusion, marker.sites[0].path)
    assert message in annotation.message


@pytest.mark.parametrize(
    ("added", "kept", "message"),
    [
        ([named(X, *cites(7))], [], f"this change adds {X}, and #7 tracks it."),
        ([], [named(X, *cites(7))], f"{X} stays in the code, and #7 tracks it."),
        ([], [dangling(X, *cites(7), on="2029-01-01")], f"comments still name {X}"),
    ],
)
def test_a_change_that_would_close_a_marker_s_issue_is_warned(review, added, kept, message):
    (annotation,) = check_run(review(*added, kept=kept, says="Fixes #7"), PLACE).annotations
    assert (annotation.annotation_level, message in annotation.message) == ("warning", True)


def test_a_bare_number_proves_nothing_where_the_history_is_needed_and_lacking(review):
    kept = [named(X, guess(7))]
    assert len(review(kept=kept, says="Fixes #7").findings) == 1
    assert review(kept=kept, says="Fixes #7", undated=HEAD).findings == []


def test_the_config_makes_a_finding_fail_and_the_summary_links_to_it(review):
    found = review(named(X), skip(1, 7), levels=CheckLevels(untracked="fail"))
    run = check_run(found, PLACE)
    assert (run.conclusion, run.title) == ("failure", "1 error; 2 markers added")
    assert f"### Must be fixed\n\n- [`src/conv.cpp:3`]({PLACE.url}/blob/{HEAD.commit}/src/conv.cpp#L3)" in run.summary
    assert "### For the record" in run.summary
    assert "- `src/conv.cpp:3`: " in check_run(found, Place(NAME)).summary


@pytest.mark.parametrize(
    ("command", "old", "new", "message"),
    [
        ("fixed-in rocm 6.2", "6.1", "6.2", f"Raises a minimum version, and so frees {X}: it can be removed now."),
        ("until rocm 6.2", "6.1", "6.2", f"Raises a minimum version, and so ends the wait of {X}"),
        ("fixed-in rocm 6.2", "6.0", "6.1", ""),
        ("fixed-in rocm 6.2", "6.2", "6.3", ""),
    ],
)
def test_raising_a_minimum_frees_what_waited_for_it(story, command, old, new, message):
    story.commit(named(X, *cites(7)))
    story.support("rocm", old)
    story.ask(story.issue(7), f"/stopgap {command}")
    before = story.assessments
    story.support("rocm", new)
    run = check_run(Review(BASE, HEAD, (), list(freed(before, story.assessments, CheckLevels()))), PLACE)
    assert [one.message[: len(message)] for one in run.annotations] == ([message] if message else [])


def test_a_form_that_the_last_release_did_not_see_fails_no_check(review):
    strict = CheckLevels(untracked="fail", added="fail")
    assert review(comment(1), levels=strict).failed
    assert {finding.level for finding in review(replace(comment(1), edition=2), levels=strict).findings} == {"warn"}
