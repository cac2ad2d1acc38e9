"""Given this condition and these minimums, exactly this verdict."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.assess import assess
from bot.assess.facts import Facts
from bot.assess.floors import Floor, Floors, Package
from bot.assess.next_versions import floors_behind, higher_versions, names_lacking
from bot.formulas import AllOf, AnyOf, Below, Not, Part, Unknown
from bot.model import Decision, Problem, Scan
from tests.support.markers import named, skip, version_test

NOW = datetime(2030, 1, 7, tzinfo=UTC)
OLD, NEW = Below("python", "3.9"), Below("python", "3.12")


def package(folder, ecosystem="python", **minimums):
    path = f"{folder}/pyproject.toml".lstrip("/")
    floors = {name: Floor(name, minimum=minimum, path=path, line=3) for name, minimum in minimums.items()}
    return Package(ecosystem, folder, floors)


FLOORS = Floors(packages=(package("", python="3.10", numpy="1.26"),))


def facts_of(marker, floors=FLOORS, problems=(), **fields):
    return Facts(Scan("acme/widget", None, (marker,), problems), NOW, floors=floors, **fields)


def one(marker, **fields):
    (item,) = assess(facts_of(marker, **fields))
    return item


def skip_if(condition, **fields):
    return skip(1, version_test=version_test(1, condition).version_test, **fields)


@pytest.mark.parametrize(
    ("condition", "verdict", "reason"),
    [
        (OLD, "removable", "condition 1 is false, as the oldest is python 3.10 (pyproject.toml:3)."),
        (Not(OLD), "removable", "condition 1 is true"),
        (Below("python", "3.10"), "removable", "is false"),
        (Below("python", "3.10", or_equal=True), "waiting", "may still go either way"),
        (Below("python", "3.10.4"), "waiting", "as the oldest is python 3.10 (pyproject.toml:3)."),
        (AllOf((OLD, Unknown())), "removable", "is false"),
        (AnyOf((OLD, Below("numpy", "1.25"))), "removable", "are numpy 1.26 (pyproject.toml:3) and python 3.10"),
        (AnyOf((OLD, Unknown())), "waiting", "may still go either way"),
        (AnyOf((Part("old", OLD), Part("other", Unknown()))), "narrowable", "version, old is false, as the oldest"),
        (AllOf((Part("new", Not(OLD)), Part("newer", NEW))), "narrowable", "new is true"),
        (AnyOf((*(Part(f"p{n}", OLD) for n in range(5)), NEW)), "narrowable", "p2 is false and 2 more cannot change"),
        (Below("scipy", "1.0"), "waiting", "It tests the version of scipy, and no oldest supported one is known."),
        (AllOf((AnyOf(), OLD)), "waiting", "may still go either way"),
        (Unknown(), "waiting", "no minimum settles it"),
    ],
)
def test_only_what_a_minimum_settles_is_dead(condition, verdict, reason):
    item = one(version_test(1, condition))
    assert (item.verdict, reason in item.reason.text) == (verdict, True)
    assert item.marker.gate == (verdict == "waiting")


def test_one_that_is_meant_to_stay_says_why():
    item = one(version_test(1, OLD, stays="it tells the user to upgrade"))
    assert (item.verdict, item.reason.text.endswith("because it tells the user to upgrade.")) == ("permanent", True)


def test_one_inside_a_dead_branch_goes_with_that_branch():
    item = one(version_test(1, Below("python", "3.8"), given=OLD))
    assert (item.verdict, "goes with that branch" in item.reason.text) == ("waiting", True)


def test_an_incomplete_scan_proves_nothing():
    item = one(version_test(1, OLD), problems=(Problem("lost.py", "it is missing"),))
    assert (item.verdict, "the scan is incomplete" in item.reason.text) == ("waiting", True)


def test_a_maintainer_can_keep_a_dead_one():
    marker = version_test(1, OLD)
    keep = Decision("permanent", {marker.id: "compat.py"}, "alice", NOW, 1, 7, text="a downstream build needs it")
    assert one(marker, decisions=(keep,)).rule == "hold"


@pytest.mark.parametrize("gate", [True, False])
def test_a_skip_that_never_applies_can_go_and_one_that_always_does_never_runs(gate):
    dead = one(skip_if(OLD, gate=gate))
    always = one(skip_if(Not(OLD), gate=gate))
    assert (dead.verdict, dead.marker.gate, dead.never_runs) == ("removable", False, False)
    assert (always.verdict, always.never_runs) == ("permanent" if gate else "untracked", True)
    assert "Its test never runs." in always.reason.text


@pytest.mark.parametrize(
    ("floors", "verdict"),
    [
        (replace(FLOORS, packages=(*FLOORS.packages, package("widget", python="3.8"))), "waiting"),
        (replace(FLOORS, packages=(*FLOORS.packages, package("widget"))), "waiting"),
        (replace(FLOORS, packages=(*FLOORS.packages, package("other", python="3.8"))), "removable"),
        (replace(FLOORS, packages=(*FLOORS.packages, package("widget", "npm", python="3.8"))), "removable"),
        (Floors(packages=(package("", "npm", python="3.10"),)), "waiting"),
        (replace(FLOORS, everywhere={"python": Floor("python", minimum="3.8")}), "waiting"),
    ],
)
def test_the_nearest_package_of_its_own_ecosystem_counts_and_the_config_overrules(floors, verdict):
    assert one(version_test(1, OLD), floors=floors).verdict == verdict


def test_a_macro_in_two_packages_lasts_until_both_have_reached_the_version():
    here = named("WORKAROUND_X", until="python 3.10", path="a.c")
    both = replace(here, sites=(*here.sites, replace(here.sites[0], path="client/b.c")))
    floors = replace(FLOORS, packages=(*FLOORS.packages, package("client", python="3.8")))
    assert [one(marker, floors=floors).verdict for marker in (here, both)] == ["outlived", "waiting"]


def test_the_next_versions_to_try_are_those_that_the_code_names():
    marker = version_test(1, AnyOf((OLD, NEW, Below("python", "3.10", or_equal=True), Below("scipy", "1.0"))))
    marker = replace(marker, until="python 3.13")
    facts = facts_of(marker)
    (floor,) = floors_behind(marker, facts)
    assert higher_versions(floor, [marker], facts) == ["3.11", "3.12", "3.13"]
    assert names_lacking(marker, facts) == ["scipy"]
