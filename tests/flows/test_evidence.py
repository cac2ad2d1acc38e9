"""From skips in the code, through reports, to the posted comment."""

import itertools
import shutil
from pathlib import Path

import pytest

from bot.results.manifest import Manifest, write_manifest
from tests.support.reports import case, ctest, gtest, junit
from tests.support.repos import macro

A, B = "gfx90a+asan", "gfx942+asan"
FOUR_SKIPS = """\
// https://github.com/acme/widget/issues/7
#define SKIP_IF_ASAN() GTEST_SKIP()
TEST(Conv, Fixed) { SKIP_IF_ASAN(); }
TEST(Conv, Hangs) { SKIP_IF_ASAN(); }
TEST(Conv, Flaky) { SKIP_IF_ASAN(); }
TEST(Conv, Twice) { SKIP_IF_ASAN(); }
"""
ONE = 'TEST(Conv, Fixed) {\n  if (arch == "gfx942") {\n    GTEST_SKIP() << "Fails, see #7";\n  }\n}\n'
RECORDED = Path(__file__).parents[1] / "results" / "runners"
JAVA = {"src/test/java/acme/A.java": 'class A {\n  @Disabled("flaky") @Test\n  void b() { run(); }\n}\n'}
GRADLES = """\
<testsuite name="acme.A" tests="1" skipped="0" timestamp="2030-01-06T10:00:0{}Z" hostname="ci">
<properties/><testcase name="b()" classname="acme.A"/><system-out/><system-err/></testsuite>"""


class Project:
    def __init__(self, stopgap, code, folder):
        self.stopgap, self.code, self.folder, self.serial = stopgap, code, folder, itertools.count()

    def file(self, text):
        path = self.folder / f"report{next(self.serial)}.xml"
        path.write_text(text)
        return path

    def send(self, platform, *args, expect=0):
        common = "--path", self.code.path, "--repo", "acme/widget", "--platform", platform
        result = self.stopgap("evidence", "add", *common, *args)
        assert result.code == expect, result.err
        return result

    def add(self, platform, report, *args, times=20):
        """As many different reports."""
        return self.send(platform, *(self.file(f"{report}<!-- {next(self.serial)} -->") for _ in range(times)), *args)

    def sweep(self, *args):
        result = self.stopgap("sweep", self.code.path, "--repo", "acme/widget", "--format", "json", *args)
        assert result.code == 0, result.err
        return result

    def markers(self):
        return {m["sites"][0]["test"] or id: m for id, m in self.sweep("--offline").markers.items()}

    def only(self):
        (marker,) = self.markers().values()
        return marker

    def counts(self):
        return {row["platform"]: (row["passes"], row["failures"]) for row in self.only()["evidence"]["platforms"]}


@pytest.fixture
def project(stopgap, code, tmp_path):
    return Project(stopgap, code, tmp_path)


def add_mixed_runs(project):
    green = {"Conv.Fixed": "pass", "Conv.Hangs": "pass", "Conv.Flaky": "pass", "Conv.Twice": "skip"}
    project.add(B, gtest(green), "--node", "n1", "--toolchain", "rocm-7.1")
    project.add(B, gtest(green | {"Conv.Flaky": "fail"}), "--node", "n1", times=1)
    project.add(A, gtest(green), "--node", "n2")
    project.add(A, gtest(green | {"Conv.Flaky": "fail", "Conv.Hangs": "fail"}), "--node", "@bad|node", times=1)


def test_one_skip_can_go_one_can_be_narrowed_and_the_flaky_and_the_still_skipped_stay(project, code, repo):
    code.commit({"conv_test.cpp": FOUR_SKIPS})
    issue = repo.issue(7)
    project.sweep("--apply")
    add_mixed_runs(project)
    verdicts = {m["sites"][0]["test"]: m["verdict"] for m in project.sweep("--apply").markers.values()}
    assert verdicts == {
        "Conv.Fixed": "removable",
        "Conv.Hangs": "narrowable",
        "Conv.Flaky": "tracked",
        "Conv.Twice": "tracked",
    }
    _, notice = (comment.body for comment in issue.comments)
    assert "| `gfx90a+asan` | 20 | 1 | 0 | 2030-01-07 | Only the node `@bad∣node` failed. |" in notice  # noqa: RUF001
    assert "| `gfx942+asan` | 21 | 0 | 0 | 2030-01-07 | Built with `rocm-7.1`. |" in notice
    assert "`SKIP_IF_ASAN` in `Conv.Hangs`: keep it on `gfx90a+asan`, lift it on `gfx942+asan`." in notice
    assert notice.startswith("The skip in `Conv.Fixed` can go")
    assert notice.count("keep it on") == 1
    assert " @bad" not in notice
    assert {"stopgap:removable", "stopgap:narrowable"} <= set(issue.labels)
    assert project.sweep().actions == []
    assert "`Conv.Hangs` by hand, since no patch can" in notice


def test_a_sweep_with_no_evidence_takes_nothing_back_but_old_evidence_lapses(project, code, repo, hub, tmp_path):
    code.commit({"conv_test.cpp": FOUR_SKIPS})
    issue = repo.issue(7)
    add_mixed_runs(project)
    before = project.sweep("--apply", "--backlog").verdicts
    shutil.move(tmp_path / "data", tmp_path / "kept")
    blind = project.sweep()
    assert (blind.verdicts, blind.actions) == (before, [])
    hub.wait(days=1)
    project.add("other", gtest({"Other.Test": "pass"}), times=1)
    assert project.sweep().actions == []
    shutil.rmtree(tmp_path / "data")
    shutil.move(tmp_path / "kept", tmp_path / "data")
    hub.wait(days=31)
    assert set(project.sweep("--apply").verdicts.values()) == {"tracked"}
    assert set(issue.labels) == {"skipped-test"}


def test_what_the_dashboard_cannot_remember_is_left_alone(project, code, repo, sweep, monkeypatch):
    monkeypatch.setattr("bot.plan.run_summaries._ROOM", 0)
    code.commit({"conv_test.cpp": FOUR_SKIPS})
    issue = repo.issue(7)
    add_mixed_runs(project)
    project.sweep("--apply", "--backlog")
    assert 7 not in dict(map(reversed, sweep("--apply").actions))
    assert "stopgap:narrowable" in issue.labels


def test_passes_where_the_skip_never_applied_count_for_nothing(project, code, repo):
    code.commit({"conv_test.cpp": ONE})
    issue = repo.issue(7)
    project.add("gfx90a", gtest({"Conv.Fixed": "pass"}), times=200)
    assert list(project.sweep("--apply").verdicts.values()) == ["tracked"]
    (status,) = issue.comments
    assert "| `gfx942` | 0 | 0 | 0 | never |" in status.body
    assert "Passes on `gfx90a` count for nothing" in status.body
    project.add("gfx90a", gtest({"Conv.Fixed": "fail"}), times=1)
    project.add("gfx942", gtest({"Conv.Fixed": "pass"}), times=19)
    assert project.only()["verdict"] == "unknown"
    project.add("gfx942", gtest({"Conv.Fixed": "pass"}), times=1)
    assert project.only()["verdict"] == "removable"


@pytest.mark.parametrize("crash", ["no report", "missing file", "empty file", "another test's report", "one of two"])
def test_a_probe_that_never_reports_has_failed(project, code, repo, crash):
    code.commit({"conv_test.cpp": "TEST(Conv, Fixed) {\n  SKIP_IF_ASAN(); // #7\n}\n"})
    issue = repo.issue(7)
    for platform in (A, B):
        project.add(platform, gtest({"Conv.Fixed": "pass"}))
    manifest = project.file(write_manifest(Manifest({project.only()["id"]: ["Conv.Fixed"]})).decode())
    files = {
        "no report": [],
        "missing file": [project.folder / "never.xml"],
        "empty file": [project.file("")],
        "another test's report": [project.file(gtest({"Conv.Other": "pass"}))],
        "one of two": [project.file(gtest({"Conv.Fixed": "pass"})), project.folder / "never.xml"],
    }
    project.send(A, "--manifest", manifest, *files[crash])
    assert list(project.sweep("--apply", "--backlog").verdicts.values()) == ["narrowable"]
    assert "1 probe left no result for it." in issue.comments[0].body


def test_reports_of_one_run_that_are_added_apart_miss_nothing(project, code):
    code.commit({"t.cpp": ONE})
    for name in ("Other.Test", "Conv.Fixed"):
        project.add("gfx942", gtest({name: "pass"}), "--run", "7", "--probed", "GTEST_SKIP", times=1)
    assert project.counts() == {"gfx942": (1, 0)}


def test_the_same_report_counts_once_and_runs_that_look_alike_each_count(project, code):
    code.commit({"t.cpp": ONE})
    text = gtest({"Conv.Fixed": "pass"}, stamp='timestamp="2999-01-01T00:00:00"')
    project.send("gfx942", project.file(text), project.file(text))
    code.commit({})
    assert "Already stored" in project.send("GFX942", project.file(text)).out
    assert project.counts() == {"gfx942": (1, 0)}
    for facts in (("--node", "b"), ("--commit", "abc123"), ("--run", "2")) * 2:
        project.send("gfx942", project.file(text), *facts)
    assert project.counts() == {"gfx942": (4, 0)}


def test_an_execution_that_ctest_reports_too_counts_once(project, code):
    code.commit({"t.cpp": ONE})
    for outcome, status in (("pass", "run"), ("fail", "fail")):
        outer = ctest(case("Conv.Fixed", "Conv.Fixed", "", f'status="{status}"'))
        project.send("gfx942", project.file(gtest({"Conv.Fixed": outcome})), project.file(outer))
    assert project.counts() == {"gfx942": (1, 1)}


def test_old_passes_do_not_outweigh_a_failure_and_a_quiet_platform_is_still_owed(project, code, hub):
    code.commit({"t.cpp": "TEST(Conv, Fixed) { SKIP_IF_ASAN(); }"})
    project.add(A, gtest({"Conv.Fixed": "pass"}), times=100)
    project.add(A, gtest({"Conv.Fixed": "fail"}), times=1)
    assert project.only()["verdict"] == "untracked"
    hub.wait(days=31)
    project.add(B, gtest({"Conv.Fixed": "pass"}))
    assert "Too old" in project.add(A, gtest({"Conv.Fixed": "pass"}, stamp='timestamp="2029-01-01T00:00:00"')).err
    assert (project.only()["verdict"], project.counts()) == ("untracked", {A: (0, 0), B: (20, 0)})


def test_unknown_platforms_are_asked_for_and_the_config_answers(project, code):
    code.commit({"t.cpp": 'TEST(Conv, Fixed) {\n  if (old_driver()) GTEST_SKIP() << "Flaky";\n}\n'})
    project.add(A, gtest({"Conv.Fixed": "pass"}), times=5)
    marker = project.only()
    assert "It is not known which platforms it applies to" in marker["evidence"]["summary"]
    line = marker["evidence"]["summary"].partition("stopgap.yml: ")[2]
    code.configure(line.replace("PLATFORM, ...", A).replace("{applies", "{passes: 5, applies"))
    assert project.only()["verdict"] == "removable"


def test_every_declared_platform_must_report(project, code):
    code.commit({"t.cpp": "TEST(Conv, Fixed) { SKIP_IF_ASAN(); }"})
    code.configure(f"evidence: {{platforms: [{A}, {B}, gfx90a]}}")
    project.add(A, gtest({"Conv.Fixed": "pass"}))
    assert (project.only()["verdict"], project.counts()) == ("untracked", {A: (20, 0), B: (0, 0)})


def test_a_fixtures_skip_needs_every_test_and_every_variant(project, code):
    text = """\
    class Fix : public testing::Test {
      void SetUp() override { SKIP_IF_ASAN(); }
    };
    class Child : public Fix {};
    TEST_F(Fix, One) {}
    TEST_F(Fix, DISABLED_Off) {} // stopgap: ignore
    TEST_P(Child, Two) {}
    """
    code.commit({"t.cpp": text})
    project.add(A, gtest({"Fix.One": "pass", "Fix.DISABLED_Off": "disabled"}))
    assert project.counts() == {A: (0, 0)}
    project.add(A, gtest({f"In/Child.Two/{n}": "pass" if n else "skip" for n in range(30)}))
    assert project.counts() == {A: (0, 0)}
    project.add(A, gtest({"In/Child.Two/0": "pass"}))
    assert project.only()["verdict"] == "removable"


def test_lit_reports_an_expected_failure_as_a_pass(project, code):
    code.commit({"test/lit.cfg.py": "", "test/sub/a.ll": "; RUN: true\n; XFAIL: cuda, hip\n"})
    plain, xpass = (junit(case("s.sub", "a.ll", inside)) for inside in ("", "<failure>Exit Code: 0\n\n</failure>"))
    project.add("linux+cuda", xpass)
    project.add("linux+hip", plain)
    project.add("linux+cpu", plain)
    assert project.counts() == {"linux+cuda": (20, 0), "linux+hip": (0, 20), "linux+cpu": (20, 0)}
    code.write({"test/sub/a.ll": "; RUN: true\n"})
    project.add("win+hip", plain)
    code.git("checkout", ".")
    project.add("mac+hip", plain, "--probed", "XFAIL")
    assert project.counts()["win+hip"] == project.counts()["mac+hip"] == (20, 0)


def test_a_workaround_is_proven_only_by_its_reproducer_with_the_macro_off(project, code):
    code.commit({"a.c": macro("WORKAROUND_X")})
    code.configure("evidence: {applies: {WORKAROUND_X: [gfx90a]}}")
    report = gtest({"In/Conv.Wide/0": "pass", "Other.Test": "fail"})
    project.add("gfx90a", report)
    project.add("gfx90a", report, "--probed", "WORKAROUND_X", "--tests", "*Conv.*", times=19)
    assert project.counts() == {"gfx90a": (19, 0)}
    project.add("gfx90a", report, "--probed", "WORKAROUND_X", "--tests", "*Conv.*", times=1)
    assert project.only()["verdict"] == "removable"


def test_no_repository_reads_anothers_evidence(project, code, stopgap):
    code.commit({"t.cpp": ONE})
    project.add("gfx942", gtest({"Conv.Fixed": "pass"}))
    for name, verdict in (("ACME/Widget", "removable"), ("acme/other", "unknown")):
        for command in (["sweep"], ["explain", "GTEST_SKIP"]):
            found = stopgap(*command, code.path, "--offline", "--repo", name, "--format", "json")
            assert list(found.verdicts.values()) == [verdict]
        shown = stopgap("evidence", "show", code.path, "--repo", name).out
        assert ("gfx942          20         0" in shown) == (verdict == "removable"), shown


def test_one_bad_report_stores_none(project, code):
    code.commit({"t.cpp": ONE})
    good = gtest({"Conv.Fixed": "pass"})
    project.add("gfx942", good, times=1)
    for bad, cause in ((good[:-9], "is truncated"), ("", "is empty or missing")):
        assert cause in project.send("gfx942", project.file(good), project.file(bad), expect=2).err
    assert "one line" in project.send("gfx942", project.file(good), "--node", "a\nb", expect=2).err
    assert project.counts() == {"gfx942": (1, 0)}


def test_a_report_that_gradle_restores_is_no_new_run(project, code, hub):
    code.commit(JAVA)
    sent = [
        project.send("linux", project.file(GRADLES.format(second)), "--run", str(run), "--probed", "@Disabled")
        for run, second in enumerate([1, 1, 2])
    ]
    assert ["came from a cache" in one.err for one in sent] == [False, True, False]
    assert project.counts() == {"linux": (2, 0)}


def test_a_folder_may_hold_other_files_and_cached_results(project, code, tmp_path):
    code.commit(JAVA)
    (folder := tmp_path / "reports").mkdir()
    (folder / "failsafe-summary.xml").write_text("<failsafe-summary/>")
    assert "some other kind of file" in project.send("linux", folder, expect=2).err
    (folder / "TEST-acme.A.xml").write_text(junit(case("acme.A", "b")))
    (folder / "go.xml").write_bytes((RECORDED / "go" / "cached.xml").read_bytes())
    sent = project.send("linux", folder)
    assert "1 passed and 4 skipped" in sent.out
    assert ("failsafe-summary.xml" in sent.err, "-count=1" in sent.err) == (True, True)


def test_passes_prove_nothing_while_the_file_asks_for_retries(project, code, hub):
    test = "it.skip('adds', () => { add(); }); // flaky\n"
    code.commit({"a.test.js": f"jest.retryTimes(2);\n{test}"})
    project.add("linux", junit(case(" adds", " adds")))
    marker = project.only()
    assert (marker["verdict"], "Set the retries to 0" in marker["evidence"]["summary"]) == ("untracked", True)
    code.commit({"a.test.js": test})
    marker = project.only()
    assert (marker["verdict"], "had failed tests tried again" in marker["evidence"]["summary"]) == ("untracked", True)
    hub.wait(days=31)
    project.add("linux", junit(case(" adds", " adds")))
    assert project.only()["verdict"] == "removable"


def test_lifting_an_xfail_does_not_lift_its_twin_in_another_folder(project, code):
    code.commit({"lit.cfg.py": ""} | dict.fromkeys(["a/t.ll", "b/t.ll"], "; RUN: true\n; XFAIL: *\n"))
    code.write({"a/t.ll": "; RUN: true\n"})
    project.add("linux", junit(case("s.a", "t.ll"), case("s.b", "t.ll")))
    code.git("checkout", ".")
    assert [test for test, marker in project.markers().items() if marker["verdict"] == "removable"] == ["a/t.ll"]


def test_a_namesake_that_passes_says_nothing_of_a_test_that_was_skipped(project, code):
    code.commit({"a.test.js": 'it.skip("adds", () => { add(); }); // flaky\n'})
    project.add("linux", junit(case(" adds", " adds", "<skipped/>"), case(" adds", " adds")))
    assert "evidence" not in project.only()


def test_a_test_that_is_only_a_skip_proves_nothing_by_passing(project, code):
    code.commit({"t.cpp": 'TEST(Conv, Fixed) { GTEST_SKIP() << "Fails, see #7"; }\n'})
    project.add("linux", gtest({"Conv.Fixed": "pass"}))
    assert project.only()["verdict"] != "removable"


def test_a_glob_is_no_crash_and_show_sees_through_an_applied_probe(project, code, stopgap, tmp_path):
    code.commit({"t.cpp": ONE})
    patch, manifest = tmp_path / "probe.patch", tmp_path / "probe.json"
    assert stopgap("probe", code.path, "-o", patch, "--manifest", manifest, "--offline").out == ""
    code.git("apply", str(patch))
    project.file(gtest({"Conv.Fixed": "pass"}))
    assert "1 passed" in project.send("gfx942", tmp_path / "report*.xml", "--manifest", manifest).out
    assert "typo.xml is missing" in project.send("gfx90a", "typo.xml", "--manifest", manifest).err
    shown = stopgap("evidence", "show", code.path, "--repo", "acme/widget", "--offline")
    assert ("Conv.Fixed" in shown.out, "HEAD" in shown.err) == (True, True)
