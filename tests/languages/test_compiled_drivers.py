"""What the drivers of compiled languages add to a command, and make of its output, with no runner installed."""

import json
from pathlib import PurePosixPath

import pytest

from bot.errors import StopgapError
from bot.languages.c.driver import GTEST
from bot.languages.cmake.driver import CTEST
from bot.languages.jvm.gradle import GRADLE
from bot.languages.jvm.maven import MAVEN
from bot.languages.lit.driver import LIT
from bot.languages.rust.driver import CARGO
from bot.languages.rust.nextest import NEXTEST
from bot.results.cases import Case, messages
from bot.syntax.driver import Built, Command, Ended, Request, Wanted
from bot.syntax.gtest_filters import may_share_a_test

ROOT = PurePosixPath("/widget")
DRIVERS = GTEST, CTEST, LIT, CARGO, NEXTEST, MAVEN, GRADLE


def command(typed):
    return Command((), tuple(typed.split()), ROOT, ROOT, {}, lambda path: None, lambda wanted: False)


def request(typed, *tests, listing=""):
    built = Built(lambda path: path.name != "old", lambda path, wanted: True)
    return Request(command(typed), tests, PurePosixPath("/reports"), PurePosixPath("/scratch"), 10, listing, built)


def read(driver, asked, status=0, output="", files=None, *, timed_out=False):
    return driver.read(Ended(asked, driver.invocations(asked)[0], status, timed_out, output, files or {}))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("valgrind build/checks --gtest_shuffle", "gtest"),
        ("build/bin/llvm-lit test", "lit"),
        ("cargo +nightly --color never test", "cargo"),
        ("cargo nextest run", "nextest"),
        ("./mvnw verify", "maven"),
        ("./gradlew :app:test", "gradle"),
        ("cargo build", None),
        ("cargo nextest list", None),
    ],
)
def test_a_command_has_one_driver(typed, name):
    assert [driver.name for driver in DRIVERS if driver.recognises(command(typed))] == ([name] if name else [])


@pytest.mark.parametrize(
    ("driver", "typed"),
    [
        (MAVEN, "mvn surefire:test"),
        (GRADLE, "gradle test -x compileTestJava"),
        (NEXTEST, "cargo nextest run --archive-file tests.tar.zst"),
        (CTEST, "ctest -S nightly.cmake"),
    ],
)
def test_a_command_that_would_not_run_the_lifted_code_is_refused(driver, typed):
    with pytest.raises(StopgapError):
        driver.listing(command(typed))


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("Conv.A", "Conv.*", True),
        ("Conv.A", "Conv.AB", False),
        ("Smoke/*-*Slow*", "*/Sizes.A/*", True),
        ("Smoke/*", "Full/*", False),
        ("", "Conv.A", True),
    ],
)
def test_gtest_filters_that_may_share_a_test(one, other, shared):
    assert may_share_a_test(one, other) is shared


def test_ctest_is_given_thousands_of_tests_in_batches_and_none_of_an_old_program():
    tests = [
        {"name": f"Sizes.A/({number})", "command": [program, f"--gtest_filter=Sizes.A/{number}"]}
        for number, program in enumerate(["old", *["new"] * 3000])
    ]
    asked = request("ctest -R Sizes", Wanted("gtest", "Sizes.A/*", "a.cpp"), listing=json.dumps({"tests": tests}))
    filters = [invocation.words[-1] for invocation in CTEST.invocations(asked)]
    assert max(map(len, filters)) < 30_000
    assert sum(filter.count("Sizes") for filter in filters) == 3000
    assert filters[0].startswith(r"^(Sizes\.A/\(1\)|")


def test_maven_gives_integration_tests_to_failsafe_and_keeps_the_users_exclusions():
    tests = Wanted("maven", "*ATest#a*", "src/ATest.java"), Wanted("maven", "*BIT#b*", "src/BIT.java")
    (invocation,) = MAVEN.invocations(request("mvn verify -Dtest=*,!Slow* -Dsurefire.rerunFailingTestsCount=3", *tests))
    chosen = [word for word in invocation.words if word.startswith(("-Dtest", "-Dit.test", "-Dsurefire.rerun"))]
    assert chosen == ["-Dsurefire.rerunFailingTestsCount=0", "-Dtest=*ATest#a*,!Slow*", "-Dit.test=*BIT#b*"]


def test_maven_succeeds_though_its_jvm_died():
    asked = request("mvn test", Wanted("maven", "*ATest#a*", "ATest.java"))
    output = "[ERROR] ExecutionException The forked VM terminated without properly saying goodbye."
    assert read(MAVEN, asked, output=output).is_whole is False


def test_gradles_journal_names_the_test_that_hung_and_keeps_the_failures_before_it():
    events = [["start", "ATest", "a()", ""], ["FAILURE", "ATest", "a()", "no"], ["start", "ATest", "b()", ""]]
    events.append(["SKIPPED", "ATest", "b()", ""])
    journal = "".join(json.dumps(event) + "\n" for event in events).encode()
    asked = request("gradle test", Wanted("gradle", "*ATest*", "ATest.java"))
    reported = read(GRADLE, asked, -15, files={"build/journal.txt": journal}, timed_out=True)
    assert (reported.unfinished, reported.is_whole) == ([Case("ATest", "b()", "failed")], False)
    assert messages(reported.reports[0]) == {("ATest", "a()"): "no"}


def test_gradles_late_report_of_an_earlier_run_is_not_read():
    files = {"own/journal.txt": b"", "own/task/TEST-A.xml": b"own", "earlier/task/TEST-A.xml": b"earlier"}
    asked = request("gradle test", Wanted("gradle", "*ATest*", "ATest.java"))
    assert read(GRADLE, asked, files=files).reports == [b"own"]


def test_nextest_keeps_the_users_filter_and_fails_no_test_that_the_trial_cut_short():
    asked = request("cargo nextest run -E package(a) --retries 3", Wanted("cargo", "tests::a", "src/lib.rs"))
    (invocation,) = NEXTEST.invocations(asked)
    assert "((package(a))) & (test(/(^|::)tests::a($|::)/))" in invocation.words
    assert "3" not in invocation.words
    assert not read(NEXTEST, asked, -15, files={"nextest.xml": b"<testsuites/>"}, timed_out=True).reports
