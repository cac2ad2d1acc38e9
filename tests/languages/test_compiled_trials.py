"""Trials with real gtest, CTest, lit and cargo; and with nextest, Maven and Gradle where they are set up."""

import os
import re
import subprocess
import sys
from pathlib import Path
from shutil import which

import pytest

from tests.support import compiled
from tests.support.tools import program

pytestmark = pytest.mark.tool

BUILD = "--build", "cmake -B build && cmake --build build"
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")  # a test has a home of its own
CTEST = "ctest", "--test-dir", "build"


@pytest.fixture
def trial(stopgap, code, tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTER", str(tmp_path / "counter"))
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    monkeypatch.setenv("BYSTANDER", str(tmp_path / "bystander"))

    def run(*args):
        monkeypatch.chdir(code.path)
        done = stopgap("trial", "--repo", "acme/widget", "--format", "json", *args)
        assert code.git("status", "--porcelain") == ""
        return done

    return run


@pytest.fixture
def sorts_the_five(trial, code, tmp_path):
    """Gives what it says of each test."""

    def run(files, *args):
        code.commit(files | compiled.THREE_PASSES)
        done = trial(*args)
        assert done.code == 0, done.err
        lines = [(group, line) for group in ("can_go", "still_fails", "flaky") for line in done.json[group]]
        by_test = {re.split(r"\W+", line["test"].removesuffix(".test"))[-1]: (group, line) for group, line in lines}
        assert {test.removeprefix("DISABLED_"): group for test, (group, _) in by_test.items()} == {
            "stale": "can_go",
            "broken": "still_fails",
            "crashing": "still_fails",
            "hanging": "still_fails",
            "flaky": "flaky",
        }, done.out
        assert not (tmp_path / "bystander").exists()
        said = {test: line["why"] for test, (_, line) in by_test.items()}
        print(said)
        return said

    return run


def set_up(name, variable=""):
    """CI installs none of these."""
    if not which(name) or (variable and variable not in os.environ):
        pytest.skip(f"needs {name} {variable}")
    return os.environ.get(variable)


def test_a_gtest_program_that_the_build_has_yet_to_make(sorts_the_five):
    program("cmake")
    command = "build/checks", "--gtest_repeat=5", "--gtest_fail_fast"
    said = sorts_the_five(compiled.GTEST, *BUILD, "--timeout", 4, "--", *command)
    assert said["broken"] == "checks.cpp:6: Expected equality of these values: 1 + 1 Which is: 2 3"
    assert "hung" in said["hanging"]


@pytest.mark.parametrize("added", ["gtest_discover_tests(checks)", "add_test(NAME all COMMAND checks)"])
def test_ctest(sorts_the_five, added):
    program("ctest")
    files = compiled.GTEST | {"CMakeLists.txt": f"{compiled.CMAKE_HEAD}{added}\n"}
    said = sorts_the_five(files, *BUILD, "--timeout", 5, "--", *CTEST, "--repeat", "until-pass:3", "--stop-on-failure")
    assert "Expected equality" in said["broken"]
    assert "aborted" in said["crashing"]


def test_lit(sorts_the_five):
    command = Path(sys.executable).with_name("lit"), "-sv", "-j2", "--max-retries-per-test=3", "test"
    said = sorts_the_five(compiled.LIT, "--timeout", 8, "--", *command)
    assert said["broken"] == "Exit Code: 1, from test 2 = 3"


def test_cargo(sorts_the_five):
    said = sorts_the_five(compiled.CARGO, "--timeout", 5, "--", program("cargo"), "test", "-q", "--offline")
    assert "not three" in said["broken"]
    assert "SIGABRT" in said["crashing"]


@pytest.mark.parametrize("report", ["", 'junit.path = "own.xml"'])
def test_nextest(sorts_the_five, report):
    set_up("cargo-nextest")
    files = compiled.CARGO | {".config/nextest.toml": f"[profile.ci]\nretries = 3\n{report}\n"}
    said = sorts_the_five(files, "--timeout", 8, "--", "cargo", "nextest", "run", "--offline", "-P", "ci")
    assert "not three" in said["broken"]
    assert "hung" in said["hanging"]


def test_maven(sorts_the_five):
    settings = set_up("mvn", "MAVEN_SETTINGS")
    said = sorts_the_five(compiled.MAVEN, "--timeout", 40, "--", "mvn", "--offline", "-q", "-s", settings, "test")
    assert "not three" in said["broken"]


def test_gradle(sorts_the_five, tmp_path, monkeypatch):
    set_up("gradle", "JARS")
    monkeypatch.setenv("GRADLE_USER_HOME", str(tmp_path / "gradle"))
    try:
        said = sorts_the_five(compiled.GRADLE, "--timeout", 60, "--", "gradle", "--offline", "test")
    finally:
        subprocess.run(["gradle", "--stop"], capture_output=True, check=False)  # the daemon of this home
    assert "not three" in said["broken"]


WORKAROUND = {
    ".gitignore": "build/\n",
    "CMakeLists.txt": f"{compiled.CMAKE_HEAD}gtest_discover_tests(checks)\n",
    "checks.cpp": """\
        #include <gtest/gtest.h>
        #define WORKAROUND_ISSUE_7 1

        TEST(Conv, Padded) { EXPECT_TRUE(WORKAROUND_ISSUE_7); }
    """,
}


def test_a_program_that_was_built_before_the_lift_proves_nothing(trial, code, tmp_path):
    program("ctest")
    code.commit(WORKAROUND | compiled.THREE_PASSES)
    subprocess.run(BUILD[1], shell=True, cwd=code.path, check=True, capture_output=True)
    binary = code.path / "build/checks"
    os.utime(binary, (2**32, 2**32))  # as a machine whose clock is ahead leaves it
    workaround = "WORKAROUND_ISSUE_7", "--tests", "Conv.Padded"
    for command in (CTEST, [binary]):
        for build, said in (((), "only after a build"), (("--build", "true"), "rebuilt after the lift")):
            done = trial(*workaround, *build, "--", *command)
            assert (done.code, said in done.err) == (2, True), done.err
    binary.unlink()
    (line,) = trial(*workaround, *BUILD, "--", *CTEST).json["still_fails"]
    assert "Actual: false" in line["failure"]


def test_an_old_program_that_ctest_runs_for_another_skip_proves_nothing_of_its_tests(trial, code):
    program("ctest")
    added = "add_test(NAME all COMMAND checks)\nadd_executable(other other.cpp)\nadd_test(NAME other COMMAND other)\n"
    test = "#include <gtest/gtest.h>\nTEST(Conv, Wrong) {\n%s}\n"
    code.commit({".gitignore": "build/\n", "other.cpp": "int main() {}\n", **compiled.THREE_PASSES})
    code.commit({"CMakeLists.txt": compiled.CMAKE_HEAD + added, "checks.cpp": test % ""})
    subprocess.run(f"{BUILD[1]} -t checks", shell=True, cwd=code.path, check=True, capture_output=True)
    disabled = "set_tests_properties(all PROPERTIES DISABLED TRUE)\n"
    skipped = test % 'GTEST_SKIP() << "fails";\nFAIL();\n'
    code.commit({"CMakeLists.txt": compiled.CMAKE_HEAD + added + disabled, "checks.cpp": skipped})
    done = trial("--build", f"{BUILD[1]} -t other", "--", *CTEST)
    assert [line["test"] for line in done.json["not_tried"]] == ["Conv.Wrong"]


@pytest.mark.parametrize("command", [["build/checks"], CTEST])
def test_a_failure_at_the_exit_is_laid_on_the_test_that_caused_it(trial, code, command):
    program("ctest")
    source = """\
        #include <gtest/gtest.h>
        TEST(Conv, DISABLED_Leaks) { atexit([] { _Exit(23); }); }
        TEST(Conv, DISABLED_Stale) {}
    """
    files = {"CMakeLists.txt": f"{compiled.CMAKE_HEAD}add_test(NAME all COMMAND checks)\n", "checks.cpp": source}
    code.commit(compiled.GTEST | files | compiled.THREE_PASSES)
    found = trial(*BUILD, "--", *command).json
    assert [[line["test"] for line in found[group]] for group in ("can_go", "still_fails")] == [
        ["Conv.DISABLED_Stale"],
        ["Conv.DISABLED_Leaks"],
    ]
