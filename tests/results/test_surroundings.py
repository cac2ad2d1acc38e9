"""Retries, hooks and caches in shapes that the recorded reports lack, and results that an older version stored."""

import json
import zlib

import pytest

from bot.results import packing, reading
from bot.results.packing import pack, unpack
from bot.results.reading import File, Reading
from bot.results.records import BadReport, Result
from tests.support.reports import case, junit
from tests.support.selecting import results_in

PASS, FAIL, SKIP = "passed", "failed", "skipped"
A, B = case("tests.test_a", "test_a"), case("tests.test_a", "test_b")


def outcomes(text):
    return [result.outcome for result in results_in(text.encode())]


@pytest.mark.parametrize(
    ("attributes", "cases", "expected"),
    [
        ('name="pytest" tests="1"', A * 3, [FAIL, FAIL, PASS]),
        ('name="renamed" tests="1"', A * 2, [FAIL, PASS]),
        ('name="pytest"', A * 2, [FAIL, PASS]),
        ('name="pytest" tests="3"', A + A + B, [FAIL, PASS, PASS]),  # a subtest makes up the count
        ('name="pytest" tests="9"', A * 2, [FAIL, PASS]),
        ('name="pytest" tests="4"', (A + B) * 2, [PASS] * 4),
        ('name="pytest" tests="1"', A + case("tests.test_a", "test_a", "<skipped/>"), [FAIL, SKIP]),
        ('name="other" tests="x"', A * 2, [PASS, PASS]),
    ],
)
def test_which_repeats_are_retries(attributes, cases, expected):
    assert outcomes(f"<testsuite {attributes}>{cases}</testsuite>") == expected


@pytest.mark.parametrize(
    ("traceback", "expected"),
    [
        ("@pytest.fixture(autouse=True)\ndef a():", [PASS, PASS, PASS]),
        ("def tearDown(self):", [PASS, PASS, PASS]),
        ("test_a.py:3: in teardown_method", [PASS, PASS, PASS]),
        ("@fixture(scope='class')\ndef a():", [PASS, PASS, FAIL]),
        ("def teardown_module():", [PASS, FAIL, FAIL]),
        ('@pytest.fixture(\n  params=f(1),\n  scope="session",\n)\ndef a():', [FAIL, FAIL, FAIL]),
        ("@pytest.fixture(scope=decide)\ndef a():", [FAIL, FAIL, FAIL]),
        ("", [FAIL, FAIL, FAIL]),
    ],
)
def test_how_far_the_last_teardown_reaches(traceback, expected):
    error = case("test_a.TestC", "test_z", f'<error message="failed on teardown with x">{traceback}</error>')
    report = junit(case("test_ab", "test_a"), case("test_a", "test_a"), case("test_a.TestC", "test_a"), error)
    assert outcomes(report) == [*expected, FAIL]


@pytest.mark.parametrize(
    ("suite", "expected"),
    [
        (f"<testsuite>{A}<error/></testsuite>", [FAIL, PASS]),
        (f"<group><testsuite>{A}<failure/></testsuite></group>", [FAIL, PASS]),
        (f'<testsuite errors="1">{A}</testsuite>', [FAIL, PASS]),
        (f'<testsuite failures="1"><testsuite>{A}</testsuite></testsuite>', [FAIL, PASS]),
        (f'<testsuite failures="1">{A}{case("x", "y", "<failure/>")}</testsuite>', [PASS, FAIL, PASS]),
        (f'<testsuite name="vitest unhandled errors">{case("v", "Error", "<error/>")}</testsuite>', [FAIL, FAIL]),
        (f"<testsuite>{case('pytest', 'internal', '<error/>')}</testsuite>", [FAIL, FAIL]),
        ("<testsuite>" + case("", '"after all" hook in "{root}"', "<failure/>") + "</testsuite>", [FAIL, FAIL]),
    ],
)
def test_a_suite_that_fails_as_a_whole(suite, expected):
    assert outcomes(f'<testsuites errors="3">{suite}<testsuite>{B}</testsuite></testsuites>') == expected


def test_a_hook_that_xmlrunner_wrote_to_a_file_of_its_own_fails_the_module():
    hook = case("", "tearDownClass (tests.test_a.Pool)", "<error/>")
    assert Result("", "tests.test_a", FAIL) in results_in(f"<testsuite>{hook}</testsuite>".encode())


def test_a_slow_replay_is_still_quicker_than_its_tests():
    test = case("m/a", "TestA", attributes='time="0.30"')
    report = '<testsuite time="{}"><properties><property name="go.version"/></properties>' + test + "</testsuite>"
    assert [outcomes(report.format(seconds)) for seconds in ("0.02", "0.297")] == [[SKIP], [PASS]]


@pytest.mark.parametrize(
    "text",
    [
        "<failsafe-summary/>",
        "<testng-results/>",
        '<!DOCTYPE coverage [<!ENTITY a "b">]><coverage/>',
        '{"numTotalTestSuites": 1}',
        '{"Action": "run"}\n{"Action": "pass"}',
        '{"name": "a", "status": "testsuites"}',
        "[]",
        f"<coverage>{' ' * 200}</coverage>",
    ],
)
def test_another_kind_of_file_is_left_out_only_where_it_was_found(text, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 100)
    found = Reading()
    assert (list(found.reports([File("other", text.encode(), is_found=True)])), found.ignored) == ([], ["other"])
    with pytest.raises(BadReport):
        list(found.reports([File("other", text.encode())]))


def test_a_broken_report_is_refused_wherever_it_was_found():
    with pytest.raises(BadReport, match="truncated"):
        list(Reading().reports([File("report", junit(A)[:-3].encode(), is_found=True)]))


def test_results_are_stored_whole_and_alike_in_any_order(monkeypatch):
    monkeypatch.setattr(packing, "_ROWS_IN_A_LINE", 2)
    results = [Result("a", "test_a", PASS)] * 2 + [Result("b", f'"\u00e9{n}', FAIL, "b.py", True) for n in range(3)]
    assert (unpack(pack(results).data), unpack(pack([]).data)) == (results, [])
    assert pack(reversed(results)) == pack(results) != pack(results[1:])


JEST_HOOK = " Test execution failure: could be caused by test hooks like 'afterAll'."


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("m", "test_a[1]", PASS)] * 3 + [("m", "test_b", PASS)], [FAIL, FAIL, PASS, PASS]),
        ([("m", "TestA", PASS)] * 2, [PASS, PASS]),
        ([(JEST_HOOK, JEST_HOOK, FAIL), (" a", " a", PASS)], [FAIL, FAIL]),
        ([(" a", " a", FAIL), (" b", " b", PASS)], [FAIL, PASS]),
        ([("a.A", "executionError", FAIL), ("a.A", "x", PASS), ("a.B", "x", PASS)], [FAIL, FAIL, PASS]),
    ],
)
def test_what_the_first_version_stored_as_passes_is_read_again(rows, expected):
    stored = zlib.compress(json.dumps([[*row, "", False] for row in rows]).encode())
    assert [result.outcome for result in unpack(stored)] == expected
