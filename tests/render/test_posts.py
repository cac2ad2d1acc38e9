"""What the dashboard and the posts show of each verdict, and of test results."""

import re
from dataclasses import replace

import pytest

from bot.model import Problem, Site, Ticket
from bot.render.markdown import Place, reference
from bot.runs import PlatformRuns
from tests.support.markers import cites, comment, named, run_summary, skip
from tests.support.story import PLACE

X = "WORKAROUND_X"


def dashboard_of(story, *markers, **scan):
    story.commit(*markers, **scan)
    story.sweep(take_backlog=True)
    return story.repo.dashboard.body


@pytest.mark.parametrize(
    ("marker", "section"),
    [
        (named(X, *cites(8)), "Needs a decision"),
        (named(X, state="off"), "Can be removed"),
        (named(X, *cites(7)), "Waiting"),
        (named(X, until="2040-01-01"), "Waiting"),
        (named(X, *cites("other/lib#3")), "Ticket not readable"),
        (named(X), "No ticket"),
        (comment(1, 8, name="TODO"), "TODO comments"),
    ],
)
def test_each_verdict_has_its_section_of_the_dashboard(story, marker, section):
    story.issue(7), story.issue(8).close()
    assert re.findall(r"(?:### |<b>)([\w ]+) \(1\)", dashboard_of(story, marker)) == [section]


def test_a_permanent_marker_is_listed_with_its_reason_its_note_and_its_ticket(story):
    story.issue(7).say("/stopgap permanent by design\n/stopgap note It costs a copy.")
    body = dashboard_of(story, named(X, *cites(7)))
    assert re.search(r"(?s)Permanent \(1\).*\| #7 .*`by design`.*`It costs a copy\.`", body)
    assert body.startswith("No workaround or skipped test is waiting for a fix.")


def test_calls_of_one_skip_share_a_row_and_gates_get_none(story):
    calls = [skip(n, name="SKIP_IF_ASAN", test=f"A.B{n}", calls_a_macro=True) for n in range(1, 8)]
    body = dashboard_of(story, *calls, skip(9, name="SKIP_IF_NO_GPU", gate=True))
    assert ("<br>and 2 more |" in body, "Not listed: 1 skip" in body, "SKIP_IF_NO_GPU" in body) == (True, True, False)


def test_gates_alone_get_no_dashboard(story):
    story.commit(skip(1, gate=True))
    assert story.plan().actions == ()


def test_the_dashboard_says_what_was_not_read_and_what_other_branches_have(story):
    branches = {X: ("release/1",), "WORKAROUND_GONE": ("release/1", "release/2")}
    body = dashboard_of(story, named(X), problems=(Problem("big.c", "it is too large"),), branches=branches)
    assert "Stopgap could not read `big.c`." in body
    assert "also on `release/1`" in body
    assert "| `WORKAROUND_GONE` | `release/1` and `release/2` |" in body
    assert "Also on `release/1`." in story.ask(story.repo.dashboard, f"/stopgap status {X}")


def test_a_status_shows_a_few_sites_of_each_role(story):
    issue, marker = story.issue(7), named(X, *cites(7))
    uses = (Site("src/use.cpp", line, "use", code=f"use({line})") for line in range(1, 7))
    dashboard_of(story, replace(marker, sites=(*marker.sites, *uses, Site("notes.c", 1, "mention"))))
    assert re.findall(r"\[`(\S+)`\]", issue.comments[0].body) == ["src/conv.cpp:3"] + [
        f"src/use.cpp:{line}" for line in range(1, 5)
    ]
    assert "and 2 more." in issue.comments[0].body


@pytest.mark.parametrize(
    ("runs", "said"),
    [
        (PlatformRuns("mac", True, 19, 1), "keep it on `mac`, lift it on `linux`."),
        (PlatformRuns("mac", True, 19, 1, node="@ci-7"), "Only the node `@ci-7` failed."),
        (PlatformRuns("mac", True, 0, 2, missing=2), "2 probes left no result for it."),
        (PlatformRuns("mac", True, 0, 1, masked=1), "1 expected failure, which the runner reports as it does a pass."),
        (
            PlatformRuns("mac", True, 3, toolchains=("clang-19",)),
            "| `mac` | 3 | 0 | 0 | never | Built with `clang-19`. |",
        ),
        (PlatformRuns("mac", False, 0, 5), "Not counted: it does not apply here."),
    ],
)
def test_a_post_shows_the_test_results_of_each_platform(story, runs, said):
    issue, marker, proven = story.issue(7), skip(1, 7), run_summary(linux=(20, 0))
    story.runs[marker.id] = replace(proven, tallies=(*proven.tallies, runs))
    dashboard_of(story, marker)
    assert "| `linux` | 20 | 0 | 0 | 2030-01-05 |" in issue.comments[0].body
    assert said in issue.comments[0].body


def test_a_post_shows_only_so_many_platforms(story):
    issue, marker = story.issue(7), skip(1, 7, test=None)
    story.runs[marker.id] = run_summary(**{f"gfx{number}": (20, 0) for number in range(15)})
    dashboard_of(story, marker)
    assert "| 3 more |" in issue.comments[0].body


@pytest.mark.parametrize(
    ("ref", "place", "shown"),
    [
        ("acme/widget#7", PLACE, "#7"),
        ("other/lib#3", PLACE, "[`other/lib#3`](https://redirect.github.com/other/lib/issues/3)"),
        ("other/lib#3", Place("acme/widget", "https://git.example.com/acme/widget", enterprise=True), "`other/lib#3`"),
        ("KEY-12", PLACE, "`KEY-12`"),
        ("https://bugs.example.com/1", PLACE, "[`https://bugs.example.com/1`](https://bugs.example.com/1)"),
        ("https://bugs.example.com/1)@all", PLACE, "`https://bugs.example.com/1)@all`"),
    ],
)
def test_a_ticket_is_linked_only_where_that_leaves_no_backlink(ref, place, shown):
    assert reference(ref, place) == shown


def test_a_follow_up_for_an_idle_outside_ticket_says_why_it_exists(story):
    story.configure("{verdicts: {overdue: {follow_up: true}}}")
    story.tickets["other/lib#3"] = Ticket("other/lib#3", "open", touched_at=story.hub.now)
    story.wait(days=200)
    dashboard_of(story, named(X, *cites("other/lib#3")))
    (issue,) = story.repo.opened_with("follow-up")
    assert "the ticket behind it has gone quiet" in issue.body
