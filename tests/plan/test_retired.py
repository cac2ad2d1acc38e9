"""What the dashboard counts as retired."""

import re

import pytest

from bot.formulas import Below
from bot.model import Problem
from bot.plan.blocks import read_record
from tests.support.markers import cites, comment, named, skip, version_test
from tests.support.repos import macro

X, KEPT = named("WORKAROUND_X", *cites(7)), named("WORKAROUND_KEPT", path="kept.c")


def retired(dashboard):
    return "".join(re.findall(r"Retired so far: \*\*(.*)\*\*", dashboard.body))


def after(story, *markers, **scan):
    story.commit(KEPT, *markers, **scan)
    story.sweep()
    return retired(story.repo.dashboard)


def test_what_leaves_the_code_adds_up_and_what_comes_back_is_taken_off(story):
    assert after(story, X, skip(1), skip(2, test="test_pool")) == ""
    assert after(story, skip(1), skip(2, test="test_pool")) == "1 workaround"
    assert after(story) == "1 workaround and 2 skips"
    assert "| `test_pool` | 2030-01-07 |" in story.repo.dashboard.body
    assert after(story, X) == "2 skips"
    assert after(story) == "1 workaround and 2 skips"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (X, named("WORKAROUND_Y", *cites(7), path="moved.c")),
        (named("WORKAROUND_X"), named("WORKAROUND_Y")),
        (skip(1), skip(2, test="test_renamed")),
        (skip(1), skip(2, path="tests/moved.py")),
        (skip(1), skip(1, gate=True)),
        (comment(1, 7), comment(2, 7, text="In other words.")),
    ],
)
def test_a_marker_that_lives_on_under_another_id_is_not_retired(story, old, new):
    after(story, old)
    assert after(story, new) == ""


def test_one_that_goes_while_another_comes_elsewhere_is_retired(story):
    after(story, X)
    assert after(story, named("WORKAROUND_Y", path="other.c")) == "1 workaround"


def test_gates_todos_and_version_tests_that_were_still_needed_are_not_counted(story):
    story.support("python", "3.10")
    versions = version_test(1, Below("python", "3.8")), version_test(2, Below("python", "3.12"))
    after(story, skip(1, gate=True), comment(1, 7, name="TODO"), *versions)
    assert after(story) == "1 version test"


def test_an_incomplete_scan_retires_nothing_and_the_next_whole_one_catches_up(story):
    after(story, X, skip(1))
    assert after(story, problems=(Problem("src/conv.cpp", "it is too large"),)) == ""
    assert after(story, X) == "1 skip"


def test_a_shallow_run_retires_nothing_and_a_full_one_catches_up(story):
    after(story, X)
    scans, story.scans = story.scans, {"other": None}
    assert after(story, dated=False) == ""
    story.scans = scans | story.scans
    assert after(story) == "1 workaround"


def test_thousands_of_retirements_stay_small(story):
    after(story, *(skip(n, test=f"test_{n}") for n in range(3000)))
    assert after(story) == "3,000 skips"
    assert len(repr(read_record(story.repo.dashboard.body).retired)) < 4000


def test_with_no_database_a_removal_counts_and_an_exclusion_does_not(code, repo, apply):
    code.commit({f"{name}.c": macro(f"WORKAROUND_{name}") for name in "ABCD"})
    apply()
    silenced = macro("WORKAROUND_C", comment="stopgap: ignore")
    code.commit({"A.c": "", "C.c": silenced, ".github/stopgap.yml": "exclude: [B.c]"})
    apply()
    code.commit({"D.c": "\n" + macro("WORKAROUND_D")})
    assert (apply().actions, retired(repo.dashboard)) == ([], "1 workaround")
