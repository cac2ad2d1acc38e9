"""Only the default branch changes issues."""

import subprocess

import pytest

from tests.support.repos import Code, macro


@pytest.fixture
def issue(code, repo):
    code.commit({"src/a.cpp": macro("WORKAROUND_ISSUE_7")})
    return repo.issue(7)


def test_a_branch_that_deletes_a_macro_changes_no_issue(issue, code, hub, sweep, apply):
    apply()
    written = len(hub.writes)
    code.git("switch", "--create", "cleanup")
    code.commit({"src/a.cpp": None})
    assert "only the tip of main" in sweep("--apply", expect=1).err
    code.git("switch", "main")
    assert "only the tip of main" in sweep("--apply", "--rev", "cleanup", expect=1).err
    apply()
    assert len(hub.writes) == written


def test_apply_reads_the_commit_and_not_the_edits_on_disk(issue, code, sweep):
    code.write({"src/a.cpp": "", ".github/stopgap.yml": "exclude: [src]"})
    assert sweep("--apply").verdicts == {"WORKAROUND_ISSUE_7": "tracked"}


def test_apply_refuses_a_subfolder_a_plain_folder_and_an_archived_repository(issue, code, repo, hub, tmp_path, stopgap):
    (tmp_path / "plain").mkdir()
    repo.archived = True
    for path, cause in [(code.path / "src", "one folder"), (tmp_path / "plain", "not a git"), (code.path, "archived")]:
        run = stopgap("sweep", path, "--repo", "acme/widget", "--apply")
        assert (run.code, cause in run.err) == (1, True)
    assert hub.writes == []


def test_apply_refuses_a_clone_that_is_behind_or_ahead_of_its_origin(issue, code, hub, tmp_path, sweep):
    subprocess.run(["git", "clone", "--quiet", code.path, tmp_path / "origin"], check=True)
    code.git("remote", "add", "origin", "../origin")
    Code(tmp_path / "origin").commit({"src/a.cpp": None})
    assert "differs from origin" in sweep("--apply", expect=1).err
    code.git("pull", "--quiet", "origin", "main")
    code.commit({"src/a.cpp": macro("WORKAROUND_ISSUE_7")})
    assert "differs from origin" in sweep("--apply", expect=1).err
    assert hub.writes == []
    code.git("reset", "--hard", "HEAD~")
    assert sweep("--apply").markers == {}


def test_a_clone_of_github_takes_its_name_from_origin_and_is_compared_with_it(issue, code, repo, hub, stopgap):
    repo.git_dir, repo.private = str(code.path), True
    code.git("remote", "add", "origin", f"{hub.url}/acme/widget.git")
    assert stopgap("sweep", code.path, "--apply").code == 0
    assert issue.labels == ["workaround"]


def test_owner_and_name_are_cloned_with_a_token_that_is_not_kept(issue, code, repo, tmp_path, stopgap):
    repo.git_dir, repo.private = str(code.path), True
    assert stopgap("sweep", "acme/widget", "--apply").code == 0
    assert "added 2024-03-05" in issue.comments[0].body
    (config,) = (tmp_path / "data/clones").glob("*/config")
    assert "http" not in config.read_text()

    code.git("commit", "--amend", "--message=Rewritten")
    head = code.commit({"src/b.cpp": macro("WORKAROUND_NEW")})
    assert stopgap("sweep", "acme/widget", "--format", "json").json["commit"] == head
    assert "WORKAROUND_NEW" in stopgap("sweep", "acme/widget", "--offline").out
    for revision, exit_code, cause in [("nope", 2, "has no revision 'nope'"), ("HEAD~", 1, "only the tip of main")]:
        run = stopgap("sweep", "acme/widget", "--apply", "--rev", revision)
        assert (run.code, cause in run.err) == (exit_code, True)


def test_the_default_branch_is_the_one_that_github_names(issue, code, repo, monkeypatch, stopgap):
    code.git("switch", "--create", "develop")
    code.commit({"src/b.cpp": macro("WORKAROUND_ON_DEVELOP")})
    code.git("switch", "main")
    repo.default_branch = "develop"
    monkeypatch.setenv("STOPGAP_GIT_URL", code.path.as_uri())
    assert "WORKAROUND_ON_DEVELOP" in stopgap("sweep", "acme/widget").out


def test_a_mirror_that_lacks_a_data_blob_is_read_in_place_and_a_missing_one_is_an_error(
    issue, code, monkeypatch, stopgap
):
    code.commit({"kernels.db.bz2": "large"})
    code.lose("kernels.db.bz2")
    monkeypatch.setenv("STOPGAP_GIT_URL", code.path.as_uri())
    assert stopgap("sweep", "acme/widget", "--apply").code == 0
    assert issue.labels == ["workaround"]
    monkeypatch.setenv("STOPGAP_GIT_URL", (code.path / "src").as_uri())
    run = stopgap("sweep", "acme/widget")
    assert (run.code, "could not be fetched" in run.err) == (2, True)


def test_with_renumbered_issues_apply_reads_the_history_or_refuses(code, repo, tmp_path, stopgap, sweep):
    code.commit({"a.cpp": macro("WORKAROUND_ISSUE_7")}, date="2019-01-01")
    code.configure("renumbered: [{before: 2020-04-27, repo: old/home}]")
    unrelated = repo.issue(7)
    assert sweep("--apply", "--no-history").verdicts == {"WORKAROUND_ISSUE_7": "unknown"}
    code.git("clone", "--depth=1", code.path.as_uri(), str(tmp_path / "shallow"))
    run = stopgap("sweep", tmp_path / "shallow", "--repo", "acme/widget", "--apply")
    assert (run.code, "git fetch --unshallow" in run.err) == (1, True)
    assert (unrelated.comments, unrelated.labels) == ([], [])
