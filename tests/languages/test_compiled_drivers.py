"""What a trial asks of gtest, CTest and cargo, and what it makes of their output."""

import json
from pathlib import PurePath
from xml.etree.ElementTree import fromstring

import pytest

from bot.errors import StopgapError
from bot.languages.c.driver import GTEST
from bot.languages.cmake.driver import CTEST
from bot.languages.rust.driver import CARGO
from bot.syntax.driver import Built, Command, Ended, Invocation, Request, Wanted

ROOT = PurePath("/project")
CONV = [Wanted("gtest", "Conv.*", "conv_test.cpp")]


def request(line, tests, listing, new="new"):
    command = Command((), tuple(line.split()), ROOT, ROOT, {}, lambda path: None, lambda wanted: False)
    built = Built(lambda path: new in path.name, lambda path, wanted: True)
    return Request(command, tests, PurePath("/reports"), PurePath("/scratch"), 60, listing, built)


def read(driver, asked, output, status=0, *, timed_out=False, files=None):
    return driver.read(Ended(asked, Invocation([]), status, timed_out, output, files or {}))


def outcomes(report):
    """By name: `passed`, or the element that says otherwise with its message."""
    found = {}
    for case in fromstring(report).iter("testcase"):
        said = [(child.tag, child.get("message")) for child in case if child.tag != "system-out"]
        found[case.get("name")] = said[0] if said else "passed"
    return found


GTEST_LISTING = "Running main()\nConv.\n  Small\n  Large\nSizes/Conv.  # TypeParam = int\n  Any/0  # GetParam() = 1\n"
GTEST_CRASH = """\
[ RUN      ] Conv.Small
[       OK ] Conv.Small (0 ms)
[ RUN      ] Conv.Absent
[  SKIPPED ] Conv.Absent (0 ms)
[ RUN      ] Conv.Wrong
/project/conv_test.cpp:9: Failure
Expected equality of these values:
  1
  2
[  FAILED  ] Conv.Wrong (0 ms)
[ RUN      ] Conv.Large
SUMMARY: AddressSanitizer: heap-buffer-overflow conv.cpp:3
"""


def test_gtest_runs_only_the_listed_tests_that_are_wanted():
    (run,) = GTEST.invocations(request("./new_test --gtest_repeat=5", CONV, GTEST_LISTING))
    assert run.words == ["./new_test", "--gtest_filter=Conv.Small:Conv.Large", "--gtest_output=xml:/reports/gtest.xml"]


@pytest.mark.parametrize(
    ("line", "listing", "why"), [("./old_test", GTEST_LISTING, "not rebuilt"), ("./new_test", "", "lists no tests")]
)
def test_gtest_refuses_a_program_that_can_prove_nothing(line, listing, why):
    with pytest.raises(StopgapError, match=why):
        GTEST.invocations(request(line, CONV, listing))


def test_gtests_crash_is_put_down_to_the_test_that_was_running():
    reported = read(GTEST, request("./new_test", CONV, ""), GTEST_CRASH, 1)
    assert outcomes(reported.reports[0]) == {
        "Small": "passed",
        "Wrong": ("failure", "conv_test.cpp:9: Expected equality of these values: 1 2"),
    }
    (crashed,) = reported.unfinished
    assert (reported.is_whole, crashed.name, crashed.message[:16]) == (False, "Large", "AddressSanitizer")


@pytest.mark.parametrize(("after", "status", "blamed"), [("", 0, []), ("ERROR: LeakSanitizer: leaks", 1, ["Small"])])
def test_a_leak_after_gtests_report_spoils_its_pass(after, status, blamed):
    output = f"[ RUN      ] Conv.Small\n[       OK ] Conv.Small (0 ms)\n{after}"
    reported = read(GTEST, request("./new_test", CONV, ""), output, status, files={"gtest.xml": b"<testsuites/>"})
    assert [case.name for case in reported.unfinished] == blamed


def ctest_listing(**programs):
    return json.dumps({"tests": [{"name": name, "command": [path]} for name, path in programs.items()]})


CTEST_LISTING = ctest_listing(smoke="/build/new_smoke", conv="/build/new_conv", stale="/build/old_conv")
SMOKE = [Wanted("ctest", "smoke", "CMakeLists.txt")]


def ctest_output(number, name, printed, status=None):
    lines = [f"    Start {number}: {name}", f"{number}: Test command: /build/x"]
    lines += [f"{number}: {line}" for line in printed.splitlines()]
    if status:
        lines.append(f"1/1 Test #{number}: {name} ..........{status}    0.01 sec")
    return "\n".join(lines) + "\n"


def test_ctest_runs_a_named_test_whole_and_a_rebuilt_program_with_a_filter():
    whole, filtered = CTEST.invocations(request("ctest -R any --repeat until-pass:3", [*SMOKE, *CONV], CTEST_LISTING))
    assert (whole.words[-2:], "GTEST_FILTER" in whole.environment) == (["-R", "^(smoke)$"], False)
    assert (filtered.words[-2:], filtered.environment["GTEST_FILTER"]) == (["-R", "^(conv)$"], "Conv.*")
    assert {"any", "until-pass:3"}.isdisjoint(whole.words)


@pytest.mark.parametrize(("line", "new", "why"), [("ctest -S ci.cmake", "new", "-S"), ("ctest", "none", "rebuilt")])
def test_ctest_is_refused_where_it_can_prove_nothing(line, new, why):
    with pytest.raises(StopgapError, match=why):
        CTEST.invocations(request(line, CONV, CTEST_LISTING, new))


def test_a_crash_under_ctest_leaves_the_run_unfinished():
    output = ctest_output(2, "conv", GTEST_CRASH, "***Exception: SegFault")
    reported = read(CTEST, request("ctest", CONV, CTEST_LISTING), output, 8, files={"ctest.xml": b"<testsuite/>"})
    found = outcomes(reported.reports[0])
    assert (reported.is_whole, found["Small"], found["Large"][0]) == (False, "passed", "failure")


def test_a_hang_under_ctest_names_its_test():
    output = ctest_output(1, "smoke", "waiting for the device")
    reported = read(CTEST, request("ctest", SMOKE, CTEST_LISTING), output, -15, timed_out=True)
    assert [(case.name, case.message) for case in reported.unfinished] == [("smoke", "waiting for the device")]


def test_ctests_report_gains_why_a_test_failed():
    output = ctest_output(1, "smoke", "no device", "***Failed") + ctest_output(2, "conv", "", "***Skipped")
    reported = read(CTEST, request("ctest", SMOKE, CTEST_LISTING), output, 8, files={"ctest.xml": b"<testsuite/>"})
    assert outcomes(reported.reports[0]) == {"smoke": ("failure", "no device")}


def test_the_passes_of_a_program_that_was_not_rebuilt_are_taken_out_of_ctests_report():
    cases = (
        f'<testcase name="{name}"><system-out>[  OK ] Conv.{name}</system-out></testcase>' for name in ("conv", "stale")
    )
    output = ctest_output(2, "conv", "", "   Passed") + ctest_output(3, "stale", "", "   Passed")
    files = {"ctest.xml": f"<testsuite>{''.join(cases)}</testsuite>".encode()}
    (report,) = read(CTEST, request("ctest", CONV, CTEST_LISTING), output, files=files).reports
    assert (b"Conv.conv" in report, b"Conv.stale" in report) == (True, False)


def artifact(package, kind, executable):
    fields = {"package_id": package, "target": {"kind": [kind], "name": "io"}, "executable": executable}
    return json.dumps({"reason": "compiler-artifact"} | fields, separators=(",", ":"))


def cargo_listing(package="path+file:///project#shop@1.0.0", kind="lib"):
    artifacts = [artifact(package, kind, "/deps/new-1"), artifact(package, "lib", "/deps/old-2")]
    return "\n".join([*artifacts, "cart::adds: test", "cart::adds_twice: test", "pool::opens: test"])


ADDS = [Wanted("cargo", "adds", "src/cart.rs")]
CARGO_OUTPUT = """\
     Running unittests src/lib.rs (/deps/old-2)

running 1 test
test stale ... ok

test result: ok.
     Running unittests src/lib.rs (/deps/new-1)

running 4 tests
test cart::adds ... ok
test cart::slow ... ignored, too slow
test cart::wrong ... thread 'main' panicked at src/cart.rs:9:5:
one is not two
FAILED
test cart::last ... """


@pytest.mark.parametrize(
    ("line", "tests", "own", "names"),
    [
        ("cargo +nightly test -q", ADDS, ["+nightly", "test", "--tests"], ["cart::adds"]),
        (
            "cargo test --lib -- --ignored",
            [Wanted("", "adds", "")],
            ["test", "--lib"],
            ["cart::adds", "cart::adds_twice"],
        ),
    ],
)
def test_cargo_runs_the_wanted_tests_by_their_whole_names(line, tests, own, names):
    asked = request(line, tests, cargo_listing())
    (run,) = CARGO.invocations(asked)
    plain = ["--exact", "--color=never", "--test-threads=1", "--nocapture"]
    assert (CARGO.recognises(asked.command), run.words) == (
        True,
        ["cargo", *own, "--no-fail-fast", "--", *plain, *names],
    )


def test_cargos_crash_is_put_down_to_the_last_test_and_an_old_program_is_left_out():
    output = CARGO_OUTPUT + "\n  process didn't exit successfully: `new-1` (signal: 6, SIGABRT)\n"
    reported = read(CARGO, request("cargo test", ADDS, cargo_listing()), output, 101)
    assert outcomes(reported.reports[0]) == {
        "cart::adds": "passed",
        "cart::slow": ("skipped", "ignored, too slow"),
        "cart::wrong": ("failure", "src/cart.rs:9:5: one is not two"),
    }
    assert [(case.name, case.message) for case in reported.unfinished] == [("cart::last", "signal: 6, SIGABRT")]
    assert reported.is_whole is False


@pytest.mark.parametrize(
    ("package", "kind", "suite"),
    [
        ("path+file:///project#shop@1.0.0", "lib", "shop"),
        ("path+file:///project/shop#1.0.0", "test", "shop::io"),
        ("shop 1.0.0 (path+file:///project)", "bin", "shop::bin/io"),
    ],
)
def test_cargos_suites_are_named_as_nextest_names_them(package, kind, suite):
    asked = request("cargo test", ADDS, cargo_listing(package, kind))
    reported = read(CARGO, asked, CARGO_OUTPUT + "ok\n\ntest result: FAILED.\n", 101)
    suites = {case.get("classname") for case in fromstring(reported.reports[0]).iter("testcase")}
    assert (suites, reported.is_whole) == ({suite}, True)
