"""What the real runners wrote of the projects in runners/, against what those tests are known to do."""

import tomllib
from pathlib import Path

import pytest

from tests.support.selecting import matched, results_in, retries_of, selectors_of

RECORDED = Path(__file__).parent / "runners"
PASS, FAIL, SKIP = "passed", "failed", "skipped"


def results(runner, reports):
    paths = sorted((RECORDED / runner).glob(reports))
    assert paths
    return results_in(*(path.read_bytes() for path in paths))


def outcomes(runner, reports, name):
    return [result.outcome for result in results(runner, reports) if result.name == name]


def files(runner):
    return tomllib.loads((RECORDED / f"{runner}.toml").read_text())["files"]


def selectors(runner, path, test):
    return selectors_of(files(runner), path, test)


def joined(runner, reports, path, test):
    return [result.outcome for result in matched(selectors(runner, path, test), results(runner, reports))]


@pytest.mark.parametrize("report", ["reruns.xml", "xdist.xml", "flaky-plugin.xml"])
def test_pytests_failed_tries_are_failures(report):
    assert outcomes("pytest", report, "test_third_try") == [FAIL, FAIL, PASS]
    assert outcomes("pytest", report, "test_steady") == [PASS]
    assert set(outcomes("pytest", report, "test_expected_to_fail")) == {FAIL}


def test_a_test_that_pytest_was_given_twice_has_passed_twice():
    assert outcomes("pytest", "twice.xml", "test_steady") == [PASS, PASS]


@pytest.mark.parametrize("report", ["plain.xml", "reruns.xml", "xdist.xml"])
def test_a_fixture_that_fails_at_its_end_fails_the_tests_of_its_scope(report):
    assert outcomes("pytest", report, "test_in_a_leaking_module") == [FAIL]
    assert set(outcomes("pytest", report, "test_leaks")) == {FAIL}
    assert outcomes("pytest", report, "test_beside_a_leak") == [PASS]


def test_with_a_short_traceback_a_fixture_may_be_the_modules():
    assert outcomes("pytest", "short.xml", "test_in_a_leaking_module") == [FAIL]
    assert outcomes("pytest", "short.xml", "test_beside_a_leak") == [FAIL]
    assert outcomes("pytest", "short.xml", "test_steady") == [PASS]


@pytest.mark.parametrize("report", ["xmlrunner.xml", "pytest.xml"])
def test_unittest(report):
    found = {result.name.partition("[")[0]: result.outcome for result in results("unittest", report) if result.suite}
    assert found == {
        "test_steady": PASS,
        "test_good_subtests": PASS,
        "test_bad_subtest": FAIL,
        "test_expected_to_fail": FAIL,
        "test_unexpected_success": "xpassed",
        "test_in_a_leaking_class": FAIL,
        "test_in_a_leaking_module": FAIL,
        "test_last": FAIL,
    }


@pytest.mark.parametrize("report", ["suite.xml", "suite.json", "ctest-until-pass.xml"])
def test_a_gtest_suite_that_fails_at_its_end_fails_its_own_tests(report):
    assert joined("gtest", report, "tests.cpp", "Leaking.DISABLED_InALeakingSuite") == [FAIL]
    assert joined("gtest", report, "tests.cpp", "Plain.DISABLED_Steady") == [PASS]
    assert joined("gtest", report, "tests.cpp", "Plain.DISABLED_SecondRound") == [FAIL]


def test_a_gtest_environment_that_fails_fails_every_test():
    assert joined("gtest", "environment.*", "tests.cpp", "Plain.DISABLED_Steady") == [FAIL, FAIL]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("plain", [PASS]),
        ("plain text", [FAIL]),
        ("reads a.txt", [PASS]),
        ("sections", [PASS, PASS, FAIL]),
        ("a cart fills", [PASS, PASS, PASS]),
        ("sizes", [PASS, PASS]),
        ("may fail", [FAIL]),
        ("should fail", [FAIL]),
        ("with a fixture", [PASS]),
    ],
)
def test_catch2_is_joined_by_whole_titles(title, expected):
    assert joined("catch2", "junit.xml", "tests.cpp", title) == expected


@pytest.mark.parametrize("prefix", ["", "report-"], ids=["gotestsum", "go-junit-report"])
def test_what_go_replays_is_no_run(prefix):
    assert joined("go", f"{prefix}fresh.xml", "quick/a_test.go", "TestQuick") == [PASS, PASS]
    assert joined("go", f"{prefix}cached.xml", "quick/a_test.go", "TestQuick") == [SKIP, SKIP]
    assert joined("go", f"{prefix}fresh.xml", "slow/a_test.go", "TestSlow") == [PASS]
    assert joined("go", f"{prefix}cached.xml", "slow/a_test.go", "TestSlow") == [SKIP]
    assert joined("go", f"{prefix}fresh.xml", "leak/a_test.go", "TestInALeakingPackage") == [FAIL]


def test_go_counts_each_repetition_and_each_failed_try():
    assert outcomes("go", "count.xml", "TestQuick") == [PASS, PASS, PASS]
    assert outcomes("go", "rerun.xml", "TestSecondTry") == [FAIL, PASS]


CART = "src/test/java/acme/CartTest.java"
POOL = "src/test/java/acme/PoolTest.java"


@pytest.mark.parametrize(
    ("runner", "reports", "path", "test", "expected"),
    [
        ("nextest", "*", "src/lib.rs", "tests::steady", [PASS]),
        ("nextest", "*", "src/lib.rs", "tests::second_try", [FAIL]),
        ("surefire", "*", CART, "CartTest.steady", [PASS]),
        ("surefire", "*", CART, "CartTest.secondTry", [FAIL]),
        ("surefire", "*", POOL, "PoolTest.inALeakingClass", [FAIL]),
        ("gradle", "*", CART, "CartTest.steady", [PASS]),
        ("gradle", "*", CART, "CartTest.titled", [PASS]),
        ("gradle", "*", CART, "CartTest.holds", [PASS, PASS]),
        ("gradle", "*", CART, "CartTest.weighs", [FAIL, PASS]),
        ("gradle", "*", CART, "CartTest.repeats", [PASS, PASS]),
        ("gradle", "*", CART, "Empty.inner", [PASS]),
        ("gradle", "*", POOL, "PoolTest.inALeakingClass", [FAIL]),
        ("jest", "*", "cart.test.js", "cart > is steady", [PASS, PASS]),
        ("jest", "plain.xml", "cart.test.js", "cart > holds %i", [PASS, PASS]),
        ("jest", "*", "pool.test.js", "is in a leaking file", [FAIL, FAIL]),
        ("jest", "*", "group.test.js", "group > is in a leaking group", [FAIL, FAIL]),
        ("vitest", "*", "cart.test.js", "cart > is steady", [PASS]),
        ("vitest", "*", "pool.test.js", "is in a leaking file", [FAIL]),
        ("vitest", "*", "group.test.js", "group > is in a leaking group", [FAIL]),
        ("vitest", "*", "group.test.js", "is beside a leaking group", [PASS]),
        ("mocha", "*", "test/cart.js", "cart > is steady", [PASS, PASS]),
        ("mocha", "*", "test/cart.js", "pool > inner > is in a leaking group", [FAIL, FAIL]),
        ("mocha", "*", "test/cart.js", "handle > leaks", [FAIL, FAIL]),
        ("mocha", "xunit.xml", "test/cart.js", "is steady", []),
        ("playwright", "plain.xml", "cart.spec.js", "cart > is steady", [PASS, PASS]),
        ("playwright", "projects.xml", "cart.spec.js", "cart > is steady", [PASS, PASS]),
        ("playwright", "plain.xml", "pool.spec.js", "is in a leaking file", [FAIL, FAIL]),
        ("playwright", "plain.xml", "known.spec.js", "is expected to fail", [FAIL, FAIL]),
        ("playwright", "plain.xml", "tries.spec.js", "passes at the second try", [FAIL, FAIL]),
        ("playwright", "retries.xml", "tries.spec.js", "passes at the second try", [FAIL]),
    ],
)
def test_each_test_gets_its_true_outcome(runner, reports, path, test, expected):
    assert joined(runner, reports, path, test) == expected
    assert "try" in test or not retries_of(files(runner), path, test)


@pytest.mark.parametrize("report", ["plain.xml", "projects.xml"])
def test_each_of_playwrights_projects_is_a_variant(report):
    (selector,) = selectors("playwright", "cart.spec.js", "cart > is steady")
    hits = filter(None, map(selector.match, results("playwright", report)))
    assert [hit.variant.strip() for hit in hits] == ["[wide]", "[narrow]"]


@pytest.mark.parametrize(
    ("runner", "path", "test"),
    [
        ("jest", "tries.test.js", "passes at the second try"),
        ("vitest", "tries.test.js", "passes at the second try"),
        ("mocha", "test/tries.js", "tries > passes at the second try"),
    ],
)
def test_a_retry_that_the_report_hides_is_seen_in_the_source(runner, path, test):
    assert set(joined(runner, "*", path, test)) == {PASS}
    assert retries_of(files(runner), path, test) == path


def test_lit_reports_a_flaky_pass_as_a_pass():
    assert outcomes("lit", "*", "second_try.test") == outcomes("lit", "*", "steady.test") == [PASS]
    found = [retries_of(files("lit"), path, path, "XFAIL") for path in ("second_try.test", "steady.test")]
    assert found == ["second_try.test", ""]
