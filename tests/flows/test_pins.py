"""Markers that wait for a fix in a pinned dependency."""

import json
import os
from pathlib import Path

import pytest

from bot.config import ConfigError
from bot.config.parse import parse_config
from tests.support.hub_fixes import merge
from tests.support.hub_pulls import Pull
from tests.support.repos import Code
from tests.support.server import Server

CONFIG = r"pins: [{repo: up/lib, file: cmake/lib.cmake, pattern: 'set\(LIB_TAG (\S+)\)'}]"
UNIFIED_RUNTIME = os.environ.get("UNIFIED_RUNTIME_CLONE")


def pin(revision):
    return {"cmake/lib.cmake": f"set(LIB_TAG {revision})\n"}


def xfail(*numbers, repository="up/lib"):
    urls = " ".join(f"https://github.com/{repository}/issues/{n}" if isinstance(n, int) else n for n in numbers)
    return f"// RUN: %run %s\n// XFAIL: level_zero\n// XFAIL-TRACKER: {urls}\nint main() {{}}\n"


@pytest.fixture
def lib(tmp_path):
    lib = Code(tmp_path / "lib")
    lib.git("config", "uploadpack.allowFilter", "true")
    lib.start = lib.commit({"usm.c": "broken"})
    lib.fix = lib.commit({"usm.c": "mended"}, message="Report errors (#5)")
    return lib


@pytest.fixture
def up(hub, lib, code):
    code.commit({".github/stopgap.yml": CONFIG, "test/usm.cpp": xfail(5), **pin(lib.start)})
    return hub.repo("up/lib", git_dir=str(lib.path))


@pytest.fixture
def at(code, sweep):
    """Moves the pin, and gives the one marker's verdict and reason."""

    def run(revision, files=()):
        code.commit(pin(revision) | dict(files))
        (marker,) = sweep().markers.values()
        return marker["verdict"], marker["reason"]

    return run


def revert(lib, commit):
    lib.git("revert", "--no-edit", commit)
    return lib.git("rev-parse", "HEAD")


def test_an_xfail_waits_through_a_merge_and_a_revert_and_a_mention_gets_no_comment(up, lib, code, repo, hub, apply):
    issue, chat = (
        repo.issue(7),
        repo.issue(8, title="XFAIL the USM tests?", body="Add `XFAIL: *` until up/lib#5 is in."),
    )
    chat.say("I would XFAIL them.")
    up.issue(5, pull="unmerged")
    code.commit({"test/usm.cpp": xfail(5, "https://github.com/acme/widget/issues/7")})
    assert list(apply().verdicts.values()) == ["tracked"]

    merge(up, 5, lib.fix)
    assert list(apply().verdicts.values()) == ["waiting"]
    (status,) = issue.comments
    assert f"merged as {lib.fix[:9]}, which the pin in `cmake/lib.cmake` does not contain" in status.body

    undone = revert(lib, lib.fix)
    code.commit(pin(undone))
    assert list(apply().verdicts.values()) == ["waiting"]
    assert (issue.comments, f"also contains its revert, {undone[:9]}" in status.body) == ([status], True)
    code.commit(pin(lib.commit({"other.c": "more"})))
    assert apply().actions == []

    again = revert(lib, undone)
    code.commit(pin(again))
    assert list(apply().verdicts.values()) == ["removable"]
    _, notice = issue.comments
    assert "can go" in notice.body and f"{again[:9]} reverted the revert" in notice.body
    assert "https://redirect.github.com/up/lib/issues/5" in notice.body and "//github.com/up" not in notice.body
    assert issue.labels == ["skipped-test", "stopgap:removable"]
    assert (len(chat.comments), chat.labels) == (1, [])
    assert all("/acme/widget/" in line for line in hub.writes)


def test_with_no_issue_here_a_follow_up_is_opened_only_once_the_pin_has_the_fix(up, lib, code, repo, apply, stopgap):
    merge(up, 5, lib.fix)
    assert apply("--backlog").actions == [("open_dashboard", 1001)]
    code.commit(pin(lib.fix))
    ((id, marker),) = apply().markers.items()
    assert "contains that and no revert of it" in repo.opened_with("follow-up")[0].body
    assert json.dumps(marker["reason"]) in stopgap("explain", id, code.path, "--repo=acme/widget", "--format=json").out


@pytest.mark.parametrize("missing", [None, "POST /graphql"])
def test_an_issue_is_judged_by_the_pull_request_that_closed_it(up, lib, hub, at, missing):
    if missing:
        hub.fail(missing, 404, times=99)
    bug = up.issue(3)
    assert at(lib.fix, {"test/usm.cpp": xfail(3)})[0] == "tracked"
    merge(up, 4, lib.start, body="See #3")
    merge(up, 5, lib.fix, body="Fixes #3", closes=bug)
    assert at(lib.start)[0] == "waiting"
    verdict, reason = at(lib.fix)
    assert (verdict, f"up/lib#3 was fixed by {lib.fix[:9]} (up/lib#5)" in reason) == ("removable", True)


def test_an_issue_closed_by_hand_proves_nothing_and_one_closed_by_a_commit_does(up, lib, hub, at):
    up.issue(3).close()
    assert at(lib.fix, {"test/usm.cpp": xfail(3)})[0] == "outlived"
    hub.fail("POST /graphql|/timeline", 404, times=99)
    hub.closers["up/lib", 3] = lib.fix
    assert at(lib.fix)[0] == "removable"


def test_every_upstream_ticket_has_to_be_fixed(up, lib, hub, at):
    merge(up, 5, lib.fix)
    up.issue(6, pull="unmerged")
    assert at(lib.fix, {"test/usm.cpp": xfail(5, 6)})[0] == "tracked"
    merge(up, 6, lib.commit({"b.c": "b"}))
    assert at(lib.fix)[0] == "waiting"


def test_a_fix_in_a_pin_and_one_in_a_version_are_both_needed(up, lib, repo, apply, at):
    def config(minimum):
        return {".github/stopgap.yml": f"{CONFIG}\nversions: {{rocm: {{minimum: '{minimum}'}}}}"}

    merge(up, 5, lib.fix)
    issue = repo.issue(7)
    at(lib.start, {"test/usm.cpp": xfail(5, "https://github.com/acme/widget/issues/7")} | config("6.0"))
    issue.say("/stopgap fixed-in rocm 6.2")
    apply()
    sides = [(lib.fix, "6.0"), (lib.start, "6.2"), ("main", "6.2"), (lib.fix, "6.2")]
    verdicts = [at(revision, config(minimum))[0] for revision, minimum in sides]
    assert verdicts == ["waiting", "waiting", "unknown", "removable"]


def test_an_issue_closed_by_migration_is_not_fixed(up, lib, at):
    merge(up, 5, lib.fix)
    up.issue(6).close().say("This repository is being migrated.")
    assert at(lib.fix, {"test/usm.cpp": xfail(5, 6)})[0] == "outlived"


def test_a_pin_may_be_a_tag_or_an_abbreviation_but_no_branch(up, lib, at):
    merge(up, 5, lib.fix)
    lib.git("tag", "--annotate", "--message=One", "v1.0", lib.start)
    lib.git("tag", "v1.1", lib.fix)
    wanted = {"v1.0": "waiting", "v1.1": "removable", lib.fix[:8]: "removable", "main": "unknown"}
    wanted |= dict.fromkeys(["f" * 40, "${TAG}", "--all", "v1.0..v1.1", ""], "unknown")
    assert {revision: at(revision)[0] for revision in wanted} == wanted


def test_a_submodule_is_a_pin(up, lib, code, sweep):
    merge(up, 5, lib.fix)
    code.configure("pins: [{repo: up/lib, submodule: deps/lib}]")
    assert list(sweep().verdicts.values()) == ["unknown"]
    for commit, verdict in ((lib.start, "waiting"), (lib.fix, "removable")):
        code.git("update-index", "--add", "--cacheinfo", f"160000,{commit},deps/lib")
        code.git("commit", "--message=Move")
        assert [*sweep().verdicts.values(), *sweep("--rev=HEAD").verdicts.values()] == [verdict] * 2


def test_the_revert_of_any_commit_of_a_rebased_pull_request_counts(up, lib, at):
    first, last = lib.commit({"a.c": "a"}, message="One half"), lib.commit({"b.c": "b"}, message="The other")
    merge(up, 9, last, commits=2)
    assert at(revert(lib, lib.fix), {"test/usm.cpp": xfail(9)})[0] == "removable"
    assert at(revert(lib, first))[0] == "waiting"


def test_a_cherry_pick_with_the_number_and_the_title_is_the_fix(up, lib, at):
    merge(up, 5, lib.fix, title="Report errors")
    lib.git("switch", "--quiet", "--create", "release", lib.start)
    assert at(lib.commit({"a.c": "a"}, message="Another repository's change (#5)"))[0] == "waiting"
    lib.git("cherry-pick", lib.fix)
    copy = lib.git("rev-parse", "HEAD")
    verdict, reason = at(copy)
    assert (verdict, f"copied as {copy[:9]}" in reason) == ("removable", True)
    assert at(lib.commit({}, message=f"Unbreak it\n\nThis reverts commit {lib.fix}."))[0] == "waiting"


@pytest.mark.parametrize(
    ("history", "verdict"),
    [
        ("before", "waiting"),
        ("after", "removable"),
        ("tagged", "removable"),
        ("reverted", "waiting"),
        ("long", "unknown"),
    ],
)
def test_where_nothing_can_be_cloned_the_api_is_asked(up, lib, hub, at, history, verdict):
    hub.fail(r"lib\.git/", 404, times=99)
    merge(up, 5, lib.fix)
    later = revert(lib, lib.fix) if history == "reverted" else lib.commit({"other.c": "more"})
    lib.git("tag", "--annotate", "--message=Release", "v2")
    if history == "long":
        hub.fail("/compare/", 200, json={"status": "ahead", "commits": [], "total_commits": 5000})
    assert at({"before": lib.start, "tagged": "v2"}.get(history, later))[0] == verdict
    assert any("/compare/" in line for line in hub.requests)


def test_a_second_run_asks_only_for_the_ticket_and_the_clone_has_no_files(up, lib, code, hub, stopgap, sweep, tmp_path):
    merge(up, 5, lib.fix)
    code.commit(pin(lib.fix))
    sweep()
    hub.requests.clear()
    again = stopgap("sweep", code.path, "--repo=acme/widget", "--format=json")
    assert list(again.verdicts.values()) == ["removable"]
    assert [line for line in hub.requests if "up/lib" in line or "graphql" in line] == ["POST /graphql"]
    (clone,) = (tmp_path / "data/upstreams").iterdir()
    kinds = lib.git(f"--git-dir={clone}", "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    assert (set(kinds.split()), hub.url in (clone / "config").read_text()) == ({"commit"}, False)


@pytest.mark.parametrize("fault", ["up/lib.git", "up/lib/pulls/5", "up/lib/issues/5"])
def test_a_failed_read_changes_nothing_on_the_issue(up, lib, code, repo, hub, apply, sweep, fault):
    issue = repo.issue(7)
    merge(up, 5, lib.fix)
    code.commit({"test/usm.cpp": xfail(5, "https://github.com/acme/widget/issues/7"), **pin(lib.fix)})
    apply("--backlog")
    hub.fail(fault, 502, times=99)
    failed = sweep()
    assert (list(failed.verdicts.values()), "could not be read" in failed.err) == (["unknown"], True)
    assert issue.number not in [number for _, number in failed.actions]


def test_a_private_upstream_reads_like_a_missing_one_in_a_public_repository(up, lib, repo, hub, at):
    missing = at(lib.fix)
    merge(up, 5, lib.fix)
    up.private = True
    assert at(lib.fix) == missing
    assert not [line for line in hub.requests if "lib.git" in line]
    repo.private = True
    assert at(lib.fix)[0] == "removable"


def test_a_link_does_not_lead_out_of_the_tree(up, lib, code, sweep, tmp_path):
    merge(up, 5, lib.fix)
    code.commit(pin(lib.fix))
    (code.path / "cmake").rename(tmp_path / "outside")
    (code.path / "cmake").symlink_to(tmp_path / "outside")
    assert list(sweep().verdicts.values()) == ["unknown"]


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("repo: 'https://example.invalid/a/b', submodule: a", "must be OWNER/NAME"),
        ("repo: a/b, submodule: ../a", "must be a path in the tree"),
        ("repo: a/b, file: /a, pattern: (a)", "must be a path in the tree"),
        ("repo: a/b, file: .git/config, pattern: (a)", "must be a path in the tree"),
        ("repo: a/b, file: a", "needs either"),
        ("repo: a/b, file: a, pattern: a", "needs parentheses"),
        ("repo: a/b, file: a, pattern: '(?=a)'", "not an RE2 pattern"),
    ],
)
def test_a_pin_names_no_host_and_nothing_outside_the_tree(entry, fault):
    with pytest.raises(ConfigError, match=fault):
        parse_config(f"pins:\n  - {{{entry}}}".encode(), "stopgap.yml")


def test_a_check_names_the_markers_that_a_new_pin_frees(up, lib, code, repo, stopgap):
    def findings(files):
        code.commit(files)
        found = stopgap("check", code.path, "--base=HEAD^", "--repo=acme/widget", "--format=json").json
        return [(finding["rule"], finding["path"]) for finding in found["findings"]]

    merge(up, 5, lib.fix)
    merge(up, 6, later := lib.commit({"b.c": "b"}))
    assert findings({"test/later.cpp": xfail(6)}) == [("added", "test/later.cpp")]
    assert findings(pin(lib.fix)) == [("freed", "test/usm.cpp")]
    assert findings(pin(later)) == [("freed", "test/later.cpp")]
    assert findings(pin(lib.start)) == []


def test_the_apps_check_run_says_so_too(up, lib, code, repo, hub, become_app, tmp_path):
    become_app()
    repo.git_dir = str(code.path)
    merge(up, 5, lib.fix)
    code.git("switch", "--quiet", "--detach")
    hub.pulls[20] = Pull(20, code.commit(pin(lib.fix)))
    code.git("update-ref", "refs/pull/20/head", "HEAD")
    server = Server(hub, tmp_path / "inbox.db")
    server.send("pull_request", "1", action="opened", pull_request={"number": 20})
    server.work()
    (run,) = hub.runs
    assert (run.conclusion, run.title) == ("success", "1 marker freed")
    assert "frees the `XFAIL` in `test/usm.cpp`" in run.summary and "the pin in `cmake/lib.cmake`" in run.summary, (
        run.summary
    )


@pytest.mark.skipif(not UNIFIED_RUNTIME, reason="needs a clone of oneapi-src/unified-runtime in UNIFIED_RUNTIME_CLONE")
def test_the_real_history_of_unified_runtime(hub, code, at, monkeypatch):
    name = "oneapi-src/unified-runtime"
    monkeypatch.setenv("STOPGAP_GIT_URL", Path(UNIFIED_RUNTIME).absolute().as_uri())
    code.configure(CONFIG.replace("up/lib", name))
    upstream = hub.repo(name)
    merge(upstream, 906, "4954850f338241d72d506ebcb7162d61afef2924")
    merge(upstream, 1022, "ec7982bac6cb3a6b9ed610cd6b7cb41fcbc780dc", commits=6)
    for cited, revision, verdict, words in [
        ([906], "067729677", "waiting", "does not contain"),
        ([906], "4954850f3", "removable", "no revert of it"),
        ([906], "a76e3b185", "waiting", f"its revert, a76e3b185 ({name}#972)"),
        ([1022], "ec7982bac", "removable", "no revert of it"),
        ([906], "ec7982bac", "waiting", f"ec7982bac ({name}#1022) brought a change with the same title"),
        ([906, 1022], "ec7982bac", "removable", "merged as ec7982bac"),
        ([1022], "8a5933693", "waiting", "its revert, 8a5933693"),
    ]:
        found = at(revision, {"test/usm.cpp": xfail(*cited, repository=name)})
        assert (found[0], words in found[1]) == (verdict, True), found
