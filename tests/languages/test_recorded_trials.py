"""What Go's and JavaScript's runners really left in a trial, and whole trials with those that are installed."""

import json
import re
import shlex
import tomllib
from functools import partial
from pathlib import Path, PurePosixPath
from shutil import which

import pytest

from bot.errors import StopgapError
from bot.evidence.joining import Index
from bot.languages import LANGUAGES, language_of_skip
from bot.results.cases import FIRST_TRIES, Case, messages, write_junit
from bot.results.junit import read_junit
from bot.syntax.driver import Command, Ended, Invocation, Request, Wanted
from bot.syntax.names import SkippedTest

RECORDED = Path(__file__).parent / "trials"
ROOT = PurePosixPath("/project")
JAVASCRIPT = ("jest", "vitest", "mocha", "playwright")


def project_of(runner):
    return tomllib.loads((RECORDED / f"{runner}.toml").read_text())


def text_of(files, path):
    return files.get(str(path).removeprefix(f"{ROOT}/"))


class Replay:
    """A recorded run, by the last titles of its tests, as the driver reads it. `changes` are to what it left."""

    def __init__(self, runner, *titles, **changes):
        project = project_of(runner)
        runs = json.loads((RECORDED / f"{runner}.json").read_text())
        (run,) = [run | changes for run in runs if tuple(test[1] for test in run["tests"]) == titles]
        self.tests = [Wanted(*test) for test in run["tests"]]
        self.read = partial(text_of, project["files"])
        command = Command((), tuple(shlex.split(project["command"])), ROOT, ROOT, {}, self.read, lambda _: False)
        (driver,) = [one for language in LANGUAGES for one in language.runner.drivers if one.recognises(command)]
        request = Request(command, self.tests, ROOT, ROOT, 20)
        files = {path: text.encode() for path, text in run["files"].items()}
        invocation = Invocation((), tests=self.tests)
        self.reported = driver.read(Ended(request, invocation, run["status"], run["timed_out"], run["output"], files))

    def outcomes(self):
        """By title: "passed", "skipped" or the message of a failure, for the results that join its skip."""
        found = {}
        for report in self.reported.reports:
            joined = Index({test.pattern: self._selectors(test) for test in self.tests})
            for title, matches in joined.join(read_junit(report, "report").results).items():
                worst = min(matches, key=lambda match: ("failed", "skipped", "passed").index(match.outcome)).result
                found[title] = messages(report).get((worst.suite, worst.name)) or worst.outcome
        return found

    def _selectors(self, test):
        skipped = SkippedTest(PurePosixPath(test.path), test.name, "skip", self.read)
        return language_of_skip("skip", test.path).names.of_test(skipped)

    def unfinished(self):
        assert self.reported.is_whole is False
        return {case.name: case.message for case in self.reported.unfinished}


def test_go_gives_each_failure_its_own_words():
    run = Replay("go", "TestStale", "TestBroken", "TestTable")

    assert run.reported.is_whole
    assert run.outcomes() == {"TestStale": "passed", "TestBroken": "got 1, want 2", "TestTable": "no second item"}


def test_a_go_test_that_panics_fails_and_the_others_run_again():
    run = Replay("go", "TestStale", "TestPanics")

    assert run.outcomes()["TestPanics"] == "panic: no cart"
    assert run.unfinished() == {}


def test_a_go_test_that_ends_its_program_has_not_passed_though_go_says_so():
    run = Replay("go", "TestStale", "TestExits")

    assert run.outcomes().get("TestExits") is None
    assert run.unfinished() == {"TestExits": ""}


def test_the_go_test_that_hangs_is_named():
    assert Replay("go", "TestStale", "TestHangs").unfinished() == {"TestHangs": ""}


def test_a_goroutine_that_panics_is_laid_to_the_test_that_started_it():
    assert Replay("go", "TestLeavesAGoroutine", "TestWaits").unfinished() == {"TestLeavesAGoroutine": "panic: too late"}


def test_a_testmain_that_fails_takes_back_the_passes_and_blames_a_test_only_if_it_ran_alone():
    together, alone = Replay("go", "TestLeaks", "TestTidy"), Replay("go", "TestLeaks")

    assert (together.outcomes(), together.reported.is_whole) == ({}, False)
    assert alone.outcomes()["TestLeaks"].endswith("a connection is still open")


@pytest.mark.parametrize(("test", "why"), [("TestUnbuilt", "not compile.*undefined: missing"), ("TestTagged", "-tags")])
def test_a_go_test_that_was_not_built_has_a_reason_and_no_result(test, why):
    run = Replay("go", test)

    assert (run.outcomes(), run.reported.began) == ({}, False)
    assert re.search(why, run.reported.unrun[run.tests[0]])


@pytest.mark.parametrize("runner", JAVASCRIPT)
def test_tests_and_groups_join_their_skips_and_a_longer_title_does_not_run(runner):
    run = Replay(runner, "adds", "is broken", "totals (net)")
    outcomes = run.outcomes()

    assert run.reported.is_whole
    assert outcomes.pop("is broken").endswith("got 1, want 2")
    assert outcomes == {"adds": "passed", "totals (net)": "passed"}


@pytest.mark.parametrize("runner", ["jest", "vitest", "mocha"])
def test_a_process_that_died_is_not_whole(runner):
    run = Replay(runner, "adds", "crashes")

    assert run.reported.is_whole is False
    assert run.outcomes().get("crashes") != "passed"


def test_playwright_outlives_its_worker():
    outcomes = Replay("playwright", "adds", "crashes").outcomes()

    assert outcomes["adds"] == "passed"
    assert "worker process exited" in outcomes["crashes"]


@pytest.mark.parametrize("runner", JAVASCRIPT)
def test_a_hook_fails_the_tests_around_it_and_none_in_another_file(runner):
    outcomes = Replay(runner, "adds", "is in a leaking group", "is its last", "are read").outcomes()

    assert outcomes["adds"] == "passed"
    assert outcomes["is in a leaking group"].endswith("left open")
    assert outcomes["is its last"].endswith("left open")
    assert outcomes["are read"].endswith("no server")


@pytest.mark.parametrize("runner", JAVASCRIPT)
def test_a_pass_at_the_second_try_is_a_failure(runner):
    assert "tried again" in Replay(runner, "passes at the second try").outcomes()["passes at the second try"]


@pytest.mark.parametrize("runner", ["jest", "vitest", "playwright"])
def test_an_unhandled_rejection_fails_its_test(runner):
    assert Replay(runner, "leaves a rejection").outcomes()["leaves a rejection"].endswith("Error: late")


def test_vitest_does_not_say_whose_rejection_it_was_so_the_tests_run_apart():
    run = Replay("vitest", "adds", "leaves a rejection")

    assert run.reported.is_whole is False
    assert run.outcomes()["adds"] == "passed"


def test_mocha_stops_when_a_test_throws_after_its_end():
    run = Replay("mocha", "throws later")

    assert (run.outcomes(), run.reported.is_whole) == ({"throws later": "late"}, False)


@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_tables_and_expected_failures_join_and_a_missing_snapshot_fails(runner):
    outcomes = Replay(runner, "holds %i items", "has no snapshot", "is mended", "still throws").outcomes()

    assert (outcomes["holds %i items"], outcomes["is mended"]) == ("passed", "passed")
    assert "Snapshot" in outcomes["has no snapshot"]
    assert "SyntaxError" in outcomes["still throws"]


@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_a_file_that_does_not_load_has_a_reason_and_spoils_no_other(runner):
    run = Replay(runner, "adds", "is never loaded")

    assert (run.outcomes(), run.reported.is_whole) == ({"adds": "passed"}, True)
    assert "Cannot find module './missing'" in run.reported.unrun[run.tests[1]]


def test_an_exit_code_that_no_test_explains_fails_the_one_that_ran():
    report = json.loads(json.loads((RECORDED / "mocha.json").read_text())[-1]["files"]["report.json"])
    files = {"report.json": json.dumps(report | {"failures": []})}
    replay = partial(Replay, "mocha", "throws later", files=files)

    assert replay(status=0).outcomes() == {"throws later": "passed"}
    assert "exited with 7" in replay(status=7).outcomes()["throws later"]
    with pytest.raises(StopgapError, match="Leave out c8 or nyc"):
        replay(status=1, output="ERROR: Coverage for lines (4%) does not meet global threshold (90%)")


def test_a_pass_does_not_count_for_a_namesake_in_another_package():
    run = Replay("jest", "adds", "is broken", "totals (net)")
    run.tests = [test._replace(path=f"packages/old/{test.path}") for test in run.tests]

    assert run.outcomes() == {}


@pytest.mark.parametrize(("more", "verdict"), [([], "untracked"), ([FIRST_TRIES], "removable")])
def test_retries_in_the_config_hold_back_only_passes_that_may_hide_one(code, stopgap, tmp_path, more, verdict):
    code.configure("evidence: {passes: 1}")
    code.commit({"a.test.js": "it.skip('adds', () => { add(); });\n", ".mocharc.yml": "retries: 2\n"})
    report = tmp_path / "report.xml"
    report.write_bytes(write_junit([Case("a.test.js", "adds", "passed"), *more]))
    stopgap("evidence", "add", report, "--platform", "linux", "--path", code.path)

    (marker,) = stopgap("sweep", code.path, "--offline", "--format", "json").json["markers"]

    assert marker["verdict"] == verdict


@pytest.mark.tool
@pytest.mark.parametrize("command", ["go test ./...", "gotestsum --rerun-fails", *JAVASCRIPT])
def test_a_trial_sorts_a_stale_a_broken_a_flaky_a_crashing_and_a_hanging_test(
    command, code, stopgap, tmp_path, monkeypatch
):
    if not which(command.split()[0]):
        pytest.skip("its runner is not installed")
    five = ["adds", "is broken", "is flaky", "crashes", "hangs"]
    if command in JAVASCRIPT:
        project = project_of(command)
        command = project["command"]
    else:
        project, five = project_of("go"), ["TestStale", "TestBroken", "TestFlaky", "TestPanics", "TestHangs"]
    code.configure("evidence: {passes: 6}")
    code.commit(project["files"] | {".gitignore": "node_modules\n"})
    monkeypatch.chdir(code.path)
    monkeypatch.setenv("TRIED", str(tmp_path / "tried"))
    markers = stopgap("scan", "--format", "json").json["markers"]
    ids = {marker["sites"][0]["test"].rpartition(" > ")[2]: marker["id"] for marker in markers}
    stale, broken, flaky, crashing, hanging = map(ids.get, five)

    done = stopgap("trial", *map(ids.get, five), "--timeout", "30", "--format", "json", "--", *shlex.split(command))

    groups = {group: {line["id"] for line in done.json[group]} for group in ("can_go", "still_fails", "flaky")}
    assert groups == {"can_go": {stale}, "still_fails": {broken, crashing, hanging}, "flaky": {flaky}}
    assert code.git("status", "--porcelain") == ""
