"""A trial's outcome, in a terminal and on a job's page."""

from bot.model import Scan
from bot.render import job_summary
from bot.render.trial import Line, Outcome, as_json, as_text
from tests.support.markers import named, run_summary, skip
from tests.support.story import NAME, PLACE

REMOVE = "stopgap remove --all --write"
STALE = Line(skip(1, test="test_stale"), "removable", "can_go", "", passes=20)
BROKEN = Line(skip(2, test="test_broken"), "untracked", "still_fails", "assert 1 == 2", failure="assert 1 == 2")
EARLY = Line(skip(3, test="test_early"), "untracked", "unproven", "It needs 15 more passes.", passes=5)
ELSEWHERE = [Line(skip(n, test=f"test_{n}"), "untracked", "not_tried", "It applies on windows.") for n in (5, 4)]


def outcome(*lines, others=0):
    return Outcome(Scan(NAME, None, ()), "linux", 20, lines, others)


def text(*lines, **fields):
    return "\n".join(as_text(outcome(*lines, **fields), REMOVE))


def test_each_group_is_listed_and_then_the_next_command():
    assert text(*ELSEWHERE, BROKEN, STALE, others=2).splitlines() == [
        "Tried 2 of 4 markers on linux, in up to 20 runs.",
        "",
        "Can go: 1",
        "  tests/test_conv.py:1 test_stale",
        "",
        "Still fails: 1",
        "  tests/test_conv.py:2 test_broken",
        "    assert 1 == 2",
        "",
        "Flaky: 0",
        "",
        "Not tried: 2",
        "  It applies on windows.",
        "    tests/test_conv.py:4 test_4",
        "    tests/test_conv.py:5 test_5",
        "",
        "Next, to remove 1 marker, and 2 other proven markers:",
        f"  {REMOVE}",
    ]


def test_with_nothing_proven_it_offers_no_command():
    assert text() == "No skip here is debt, so there is nothing to try."
    assert text(BROKEN).endswith("\nNothing can go yet.")
    assert "Results add up" in text(EARLY)
    assert (as_json(outcome(BROKEN), REMOVE)["next"], as_json(outcome(STALE), REMOVE)["next"]) == (None, REMOVE)


def test_a_reason_that_differs_only_in_its_id_is_given_once():
    lines = [Line(skip(n), "untracked", "unproven", f"Declare skip-000000{n}.") for n in (1, 2)]
    assert "  Declare skip-0000001.\n" in text(lines[0])
    assert text(*lines).count("Declare") == 1
    assert "  Declare ID.\n    tests/test_conv.py:1 test_conv\n        ID: skip-0000001\n" in text(*lines)


def test_long_names_and_failures_fit_and_cannot_steer_the_terminal():
    failure = "\x1b[2J" + "wrong " * 100
    shown = text(Line(skip(1, test="test_" + "x" * 200), "untracked", "still_fails", failure, failure=failure))
    assert ("\x1b" in shown, max(map(len, shown.splitlines())) <= 80, len(shown) < 600) == (False, True, True)


def test_a_job_says_only_what_it_saw():
    blocked = Line(skip(6, test="test_blocked"), "untracked", "unproven", "", failure="A | B")
    unseen = Line(named("WORKAROUND_A"), "removable", "can_go", "")
    page = "\n".join(job_summary.of_trial(outcome(STALE, EARLY, BROKEN, blocked, unseen), ""))
    titles = [line for line in page.splitlines() if line.startswith("###")]
    assert titles == ["### Passed: 2", "### Still fails: 2", "### Flaky: 0", "### Not tried: 1"]
    assert ("Passed 20 times." in page, "A | B" in page, "a sweep adds them" in page) == (True, False, True)


def test_a_jobs_page_is_cut_short_and_says_why_nothing_is_kept():
    lines = [Line(skip(n), "untracked", "not_tried", "") for n in range(203)]
    page = "\n".join(job_summary.of_trial(outcome(*lines), "this is no default branch"))
    assert ("The log has the other 3." in page, "as this is no default branch." in page) == (True, True)


def test_a_sweeps_page_has_the_results_by_platform(story):
    story.commit(skip(1), skip(2))
    assert list(job_summary.of_results(story.assessments, PLACE, None)) == []
    story.runs = {"skip-0000001": run_summary(linux=(20, 0), windows=(3, 2))}
    (row,) = (line for line in job_summary.of_results(story.assessments, PLACE, None) if "test_conv" in line)
    assert "| narrowable | `linux`: 20 passed (20 needed)<br>`windows`: 3 passed (20 needed), 2 failed |" in row
