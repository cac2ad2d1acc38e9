"""A test that is skipped again after its skip was removed."""

import itertools
import shutil
import sys

import pytest

from tests.support.hub_pulls import merge
from tests.support.reports import case, junit
from tests.support.repos import Code

PATH = "test_conv.py"
SEVEN = "https://github.com/acme/widget/issues/7"
PLAIN = "import pytest\n\n\n{}def test_conv():\n    assert pytest.approx(conv()) == 1\n"


def skipped(*reasons):
    return {PATH: PLAIN.format("".join(f'@pytest.mark.skip(reason="{reason}")\n' for reason in reasons))}


class Project:
    """Its data folder lasts, until a test loses it."""

    def __init__(self, code, hub, stopgap, folder):
        self.code, self._hub, self._stopgap, self._folder = code, hub, stopgap, folder
        self._numbers = itertools.count()

    def run(self, *args):
        result = self._stopgap(*args, "--repo", "acme/widget", "--format", "json")
        assert result.code == 0, result.err
        return result

    def passes(self, times, *options):
        for _ in range(times):
            self._hub.wait(minutes=5)
            report = self._folder / "report.xml"
            report.write_text(junit(case("test_conv", "test_conv", attributes=f'time="{next(self._numbers)}"')))
            self.run("evidence", "add", report, "--path", self.code.path, "--platform", "linux", *options)

    def sweep(self):
        done = self.run("sweep", self.code.path, "--apply")
        assert self.run("sweep", self.code.path).actions == []
        return done

    def lose_the_database(self):
        shutil.rmtree(self._folder / "data")

    @property
    def skip(self):
        (marker,) = self.run("sweep", self.code.path).markers.values()
        return marker


@pytest.fixture
def project(code, repo, hub, stopgap, tmp_path):
    code.configure("{evidence: {passes: 2}, policy: {pull_requests: by_folder}}")
    repo.git_dir = str(code.path)
    return Project(code, hub, stopgap, tmp_path)


def removed_by_pull_request(project, hub, reason):
    project.code.commit(skipped(reason))
    project.sweep()
    project.passes(2)
    project.sweep()
    (pull,) = hub.pulls.values()
    merge(project.code, hub, pull)
    return pull


def told(issue):
    return [comment.body for comment in issue.comments if " relapse:" in comment.body]


def test_it_is_said_once_and_only_twice_as_many_later_passes_prove_it_again(project, code, hub, repo):
    seven = repo.issue(7)
    pull = removed_by_pull_request(project, hub, f"Flaky, see {SEVEN}")
    project.sweep()
    project.passes(5)  # ordinary runs, with the skip gone
    back = code.commit(skipped(f"Flaky, see {SEVEN}"))
    project.sweep()
    (comment,) = told(seven)
    assert f"removed in #{pull.number}, and came back in {back[:12]}" in comment
    assert "proof takes 4 passes" in comment

    project.passes(3)
    assert (project.skip["verdict"], len(hub.pulls)) == ("tracked", 1)
    project.passes(1)
    project.sweep()
    assert [one.open for one in hub.pulls.values()] == [False, True]
    assert len(told(seven)) == 1

    merge(code, hub, list(hub.pulls.values())[1])
    code.commit(skipped(f"Still flaky: {SEVEN}"))
    project.sweep()
    assert "proof takes 8 passes" in told(seven)[1]


def test_with_no_database_the_remembered_passes_prove_nothing_and_a_closed_issue_is_told(project, code, hub, repo):
    seven = repo.issue(7)
    removed_by_pull_request(project, hub, SEVEN)
    seven.close()
    code.commit(skipped(SEVEN))  # before any sweep has seen it gone
    project.lose_the_database()
    project.sweep()
    assert (project.skip["verdict"], len(told(seven)), len(hub.pulls)) == ("outlived", 1, 1)


def test_with_no_issue_it_is_said_on_the_pull_request(project, code, hub, repo):
    pull = removed_by_pull_request(project, hub, "broken")
    code.commit(skipped("broken in another way"))
    project.sweep()
    project.lose_the_database()
    project.sweep()
    assert len(told(repo.issues[pull.number])) == 1


def test_a_shallow_clone_has_it_from_the_dashboard(project, code, hub, repo, tmp_path):
    repo.issue(7)
    removed_by_pull_request(project, hub, SEVEN)
    code.commit(skipped(SEVEN))
    project.sweep()
    code.git("clone", "--quiet", "--depth=1", f"file://{code.path}", str(tmp_path / "shallow"))
    project.code = Code(tmp_path / "shallow")
    assert "proof takes 4 passes" in project.skip["reason"]


def test_a_removal_that_the_user_committed_counts_too(project, code, stopgap):
    tried = code.commit(skipped("broken"))
    project.passes(2)
    project.run("remove", "--all", code.path, "--write", "--offline")
    code.commit({})
    assert project.run("scan", code.path).markers == {}

    code.write(skipped("broken"))
    assert project.run("remove", "--all", code.path, "--offline").json["files"] == []
    code.commit({})
    project.passes(4, "--commit", tried)  # reports that come late
    assert project.run("remove", "--all", code.path, "--offline").json["files"] == []
    project.passes(4)
    assert project.run("remove", "--all", code.path, "--offline").json["files"] == [PATH]


@pytest.mark.parametrize(
    "versions",
    [
        [skipped("reworded"), skipped("broken")],
        [{PATH: "import pytest\n"}, skipped("broken")],
        [{PATH: None}, skipped("broken")],
        [skipped("broken", "slow and broken"), skipped("broken")],
    ],
    ids=["reworded", "test deleted", "file deleted", "second skip removed"],
)
def test_what_is_no_relapse(project, code, versions):
    code.commit(skipped("broken"))
    project.passes(2)
    for files in versions:
        code.commit(files)
    assert project.skip["verdict"] == "removable"


def test_one_from_before_the_first_run_is_not_announced(project, code, repo):
    seven = repo.issue(7)
    code.commit(skipped(SEVEN))
    project.passes(2)
    code.commit(skipped())
    code.commit(skipped(SEVEN))
    project.sweep()
    assert ("skipped again" in project.skip["reason"], told(seven)) == (True, [])


def test_one_after_a_removal_by_hand_is_announced(project, code, repo):
    seven = repo.issue(7)
    code.commit(skipped(SEVEN))
    project.passes(2)
    project.sweep()
    removal = code.commit(skipped(), date="2030-02-01")
    code.commit(skipped(SEVEN), date="2030-02-02")
    project.sweep()
    (comment,) = told(seven)
    assert f"removed in {removal[:12]}" in comment


def test_a_snoozed_one_is_not_announced(project, code, hub, repo):
    seven = repo.issue(7)
    removed_by_pull_request(project, hub, SEVEN)
    code.commit(skipped(SEVEN))
    seven.say("/stopgap snooze 30d")
    project.sweep()
    assert told(seven) == []


def test_more_passes_leave_the_pull_request_alone_and_expired_ones_close_it(project, code, hub):
    code.commit(skipped("broken"))
    project.sweep()
    project.passes(2)
    project.sweep()
    (pull,) = hub.pulls.values()
    body = pull.body
    project.passes(1)
    project.sweep()
    assert pull.body == body

    hub.wait(days=31)
    project.sweep()
    assert not pull.open


@pytest.mark.tool
def test_a_trial_runs_as_often_as_the_relapse_asks(code, stopgap, monkeypatch):
    def trial():
        done = stopgap("trial", "--format", "json", "--", sys.executable, "-m", "pytest", "-p", "no:cacheprovider")
        assert done.code == 0, done.err
        return done.json["runs"], stopgap("remove", "--all", "--offline", "--write", "--format", "json").json["files"]

    files = {PATH: skipped("broken")[PATH].replace("conv())", "1)")}
    code.configure("evidence: {passes: 1}")
    code.commit({".gitignore": "__pycache__", **files})
    monkeypatch.chdir(code.path)
    assert trial() == (1, [PATH])
    code.commit({})
    code.commit(files)
    assert trial() == (2, [PATH])
