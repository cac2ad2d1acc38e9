"""`/stopgap remove` and `/stopgap probe`, against a stand-in whose branches are those of a real repository."""

import json
import subprocess

import pytest

from bot.changes.closings import Message, find_closings
from tests.support.hub_pulls import Pull, change_pull
from tests.support.repos import Code, macro

DEAD, LIVE = "WORKAROUND_ISSUE_7", "WORKAROUND_ISSUE_7_POOL"
BRANCH = f"stopgap/remove/{DEAD}"
SKIPPED = 'TEST(Conv, Large) {\n  GTEST_SKIP() << "https://github.com/acme/widget/issues/7";\n  run();\n}\n'


def source(name=DEAD, value=0):
    return f"#define {name} {value}\n#if {name}\nslow();\n#else\nfast();\n#endif\n"


@pytest.fixture
def seven(code, repo, hub, apply):
    """An open #7, whose one marker is dead code."""
    code.commit({"conv.cpp": source()})
    repo.git_dir = str(code.path)
    issue = repo.issue(7)
    apply()
    hub.wait(days=2)
    return issue


def only(hub):
    (pull,) = hub.pulls.values()
    return pull


def closed_by(pull):
    return [c.issue.number for c in find_closings([Message("", pull.body, markdown=True)], "acme/widget", "github.com")]


def commit_on(code, branch, files, *options):
    code.git("switch", "--quiet", branch)
    code.write(files)
    code.git("add", "--all")
    code.git("commit", "--quiet", *options or ["--message=By hand"])
    code.git("switch", "--quiet", "main")
    return code.git("rev-parse", branch)


def test_remove_opens_one_draft_pull_request_with_the_evidence(seven, code, hub, ask):
    reply, pull = ask(seven, "/stopgap remove"), only(hub)
    assert reply == f"Opened the draft pull request #{pull.number}, which removes `{DEAD}`."
    assert (pull.draft, pull.branch, pull.base, pull.title) == (True, BRANCH, "main", f"Remove {DEAD}")
    assert (code.git("show", f"{BRANCH}:conv.cpp"), closed_by(pull)) == ("fast();", [7])
    assert "**removable**" in pull.body
    assert code.git("rev-parse", f"{BRANCH}^") == code.git("rev-parse", "main")

    hub.requests.clear()
    assert f"#{pull.number} already removes" in ask(seven, f"/stopgap remove {DEAD}")
    assert [line for line in hub.writes if "/issues/" not in line] == []


def test_a_dry_run_only_shows_it(seven, hub, sweep):
    seven.say("/stopgap remove")
    hub.requests.clear()
    action, *others = sweep().json["actions"]
    assert (action["type"], action["title"], hub.writes) == ("open_pull", f"Remove {DEAD}", [])
    assert {other["type"] for other in others} <= {"edit", "update_dashboard"}  # they would say that it is in review


@pytest.mark.parametrize("command", ["remove", "probe"])
@pytest.mark.parametrize("by", ["tess", "bob"])
def test_triage_rights_are_not_enough(seven, code, ask, command, by):
    assert "needs write rights" in ask(seven, f"/stopgap {command} {DEAD}", by=by)
    assert code.git("branch", "--list", "stopgap/*") == ""


def test_with_no_marker_only_the_removable_go_and_the_issue_stays_open(seven, code, hub, ask):
    code.commit({"pool.cpp": source(LIVE, 1)})
    assert f"for want of proof:\n\n- `{LIVE}` is **tracked**" in ask(seven, "/stopgap remove")
    assert (code.git("diff", "--name-only", "main", BRANCH), closed_by(only(hub))) == ("conv.cpp", [])

    code.commit({"pool.cpp": source(LIVE, 0)})
    assert ask(seven, "/stopgap remove").startswith("Brought #")
    assert (code.git("diff", "--name-only", "main", BRANCH), closed_by(only(hub))) == ("conv.cpp\npool.cpp", [7])

    code.commit({"pool.cpp": source(LIVE, 1)})
    ask(seven, "/stopgap remove")
    assert (code.git("diff", "--name-only", "main", BRANCH), closed_by(only(hub))) == ("conv.cpp", [])


def test_a_live_marker_goes_only_by_name_and_keep_keeps_its_code(seven, code, hub, ask):
    code.commit({"conv.cpp": source(value=1)})
    assert ask(seven, "/stopgap remove").startswith("Nothing here is `removable`.")
    for misspelt in ("--kep", "-keep", "keep"):
        assert "There is no option" in ask(seven, f"/stopgap remove {DEAD} {misspelt}")
    assert hub.pulls == {}
    ask(seven, f"/stopgap remove {DEAD}")
    assert "There is no proof" in only(hub).body
    ask(seven, f"/stopgap remove --keep {DEAD}")
    assert (code.git("show", f"{BRANCH}:conv.cpp"), closed_by(only(hub))) == ("slow();", [])
    assert only(hub).title.startswith("Make permanent")


def test_a_second_call_follows_the_default_branch_and_keeps_what_people_wrote(seven, code, repo, hub, ask):
    ask(seven, "/stopgap remove")
    pull, first = only(hub), code.git("rev-parse", BRANCH)
    pull.title, pull.body = "Tidy conv", f"Read this first.\r\n\r\n{pull.body}"
    tip = code.commit({"conv.cpp": source() + "more();\n"})
    assert ask(repo.issues[pull.number], f"/stopgap remove {DEAD}").startswith(f"Brought #{pull.number} up to date.")
    assert code.git("show", f"{BRANCH}:conv.cpp") == "fast();\nmore();"
    assert code.git("show", "--no-patch", "--format=%P", BRANCH) == f"{first} {tip}"
    assert (only(hub).title, pull.body.startswith("Read this first."), tip in pull.body) == ("Tidy conv", True, True)


def test_in_the_pull_request_itself_no_marker_means_its_own_as_they_were_asked_for(seven, code, repo, hub, ask):
    code.commit({"conv.cpp": source(value=1)})
    ask(seven, f"/stopgap remove {DEAD} --keep")
    code.commit({"conv.cpp": source(value=1) + "more();\n"})
    assert ask(repo.issues[only(hub).number], "/stopgap remove").startswith("Brought")
    assert code.git("show", f"{BRANCH}:conv.cpp") == "slow();\nmore();"


@pytest.mark.parametrize("options", [(), ("--amend", "--no-edit")])
def test_a_persons_commit_is_never_overwritten(seven, code, hub, ask, options):
    ask(seven, "/stopgap remove")
    theirs = commit_on(code, BRANCH, {"conv.cpp": "faster();\n"}, *options)
    code.commit({"other.txt": "moved"})
    assert f"not mine, so I left it and #{only(hub).number} alone" in ask(seven, "/stopgap remove")
    assert code.git("rev-parse", BRANCH) == theirs


def test_nor_is_one_that_arrives_just_before_the_update(seven, code, hub, ask):
    ask(seven, "/stopgap remove")
    code.commit({"other.txt": "moved"})
    hub.fail("PATCH .*/git/refs/", first=lambda: commit_on(code, BRANCH, {"conv.cpp": "faster();\n"}))
    assert "not mine" in ask(seven, "/stopgap remove")
    assert code.git("show", f"{BRANCH}:conv.cpp") == "faster();"


def test_nor_is_a_branch_that_someone_makes_just_before_stopgap(seven, code, hub, ask):
    hub.fail("POST .*/git/refs", first=lambda: code.git("branch", BRANCH))
    assert "not mine" in ask(seven, "/stopgap remove")
    assert (code.git("diff", "main", BRANCH), hub.pulls) == ("", {})


def test_a_slow_run_does_not_take_the_branch_back_to_an_older_commit(seven, code, hub, ask, sweep, apply):
    ask(seven, "/stopgap remove")
    first = code.git("rev-parse", BRANCH)
    older, newer = code.commit({"a.txt": "1"}), code.commit({"b.txt": "2"})
    ask(seven, "/stopgap remove")
    refreshed = code.git("rev-parse", BRANCH)
    code.git("reset", "--hard", older)
    code.git("branch", "--force", BRANCH, first)

    def overtake():
        code.git("reset", "--hard", newer)
        code.git("branch", "--force", BRANCH, refreshed)

    hub.fail("PATCH .*/git/refs/", first=overtake)
    seven.say("/stopgap remove")
    assert "has moved on since the scan. Run it again" in sweep("--apply", expect=1).err
    apply()
    assert code.git("rev-parse", BRANCH) == refreshed


def test_commands_that_wait_together_share_a_pull_request(seven, code, hub, apply):
    code.commit({"pool.cpp": source(LIVE, 0)})
    for text in (f"/stopgap remove {DEAD}", "/stopgap remove", f"/stopgap remove {LIVE}"):
        seven.say(text)
    apply()
    assert code.git("diff", "--name-only", "main", only(hub).branch) == "conv.cpp\npool.cpp"


def test_a_closed_pull_request_or_a_forks_does_not_count(seven, hub, ask):
    ask(seven, "/stopgap remove")
    first = only(hub)
    first.open = False
    hub.pulls[5] = Pull(5, "5" * 40, first.body, branch=BRANCH, home="bob/widget", author=first.author)
    assert ask(seven, "/stopgap remove").startswith(f"Opened the draft pull request #{first.number + 1},")


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize("times", [1, 3])
@pytest.mark.parametrize("request_", ["POST .*/git/commits", "POST .*/git/refs", "POST .*/pulls", "POST .*/7/comments"])
def test_every_write_is_safe_to_repeat(seven, code, hub, stopgap, apply, request_, times, stored):
    asked = seven.say("/stopgap remove")
    hub.fail(request_, 502, stored=stored, times=times)
    stopgap("sweep", code.path, "--repo", "acme/widget", "--apply")
    hub.faults.clear()
    apply()
    (reply,) = (comment.body for comment in seven.comments if f" reply:{asked.id} " in comment.body)
    assert reply.startswith(f"Opened the draft pull request #{only(hub).number},")
    assert code.git("rev-list", "--count", f"main..{BRANCH}") == "1"


def test_one_that_is_closed_before_the_reply_is_not_opened_again(seven, hub, sweep, apply):
    seven.say("/stopgap remove")
    hub.fail("POST .*/7/comments", 502, times=2)
    sweep("--apply", expect=1)
    change_pull(hub, only(hub), open=False)
    apply()
    assert f"I opened #{only(hub).number} for this, and it has been closed since." in seven.comments[-1].body


def test_it_waits_while_the_pull_requests_cannot_be_listed(seven, hub, sweep, apply):
    seven.say("/stopgap remove")
    hub.fail("GET .*/pulls", 502, times=3)
    assert "has to wait: the pull requests could not be listed" in sweep("--apply").err
    apply()
    assert only(hub).draft


def test_a_refusal_lists_the_sites(seven, code, hub, ask):
    code.commit({"conv.cpp": f"#define {DEAD} 1\n#if !{DEAD}\n#error not yet\n#endif\n"})
    reply = ask(seven, f"/stopgap remove {DEAD}")
    assert ("changed nothing" in reply, "/conv.cpp#L" in reply, hub.pulls) == (True, True, {})


def test_a_repository_without_drafts_gets_an_ordinary_one_and_is_told(seven, hub, ask):
    hub.limits.drafts = False
    assert "no draft pull requests" in ask(seven, "/stopgap remove")
    assert not only(hub).draft


@pytest.mark.parametrize(
    ("request_", "status", "message", "advice"),
    [
        ("POST .*/git/refs", 422, "Repository rule violations found", "A protection rule covers that name."),
        ("POST .*/git/refs", 409, "Protected branch update failed", "A protection rule covers that name."),
        ("POST .*/git/trees", 403, "Resource not accessible by integration", "write access to **Contents**"),
        ("POST .*/pulls", 403, "Resource not accessible by integration", "write access to **Pull requests**"),
    ],
)
def test_what_github_refuses_gets_a_reply_with_the_remedy(seven, hub, sweep, ask, request_, status, message, advice):
    seven.say("/stopgap remove")
    hub.fail(request_, status, json={"message": message}, times=9)
    assert "The reply to the command says" in sweep("--apply", expect=1).err
    assert (advice in seven.comments[-1].body, message in seven.comments[-1].body) == (True, True)
    hub.faults.clear()
    assert ask(seven, "/stopgap remove").startswith("Opened")


def test_a_workflow_file_needs_its_own_permission(seven, code, sweep):
    code.commit({".github/workflows/check.cpp": f"#if {DEAD}\nslow();\n#endif\nrest();\n"})
    seven.say(f"/stopgap remove {DEAD}")
    sweep("--apply", expect=1)
    assert any("**Workflows** permission" in comment.body for comment in seven.comments)


def test_bytes_and_modes_arrive_as_they_are(seven, code, ask):
    code.write({"conv.cpp": (source() + "caf\xe9();\n").replace("\n", "\r\n").encode("latin-1")})
    (code.path / "conv.cpp").chmod(0o755)
    code.commit({})
    ask(seven, "/stopgap remove")
    assert subprocess.check_output(["git", "show", f"{BRANCH}:conv.cpp"], cwd=code.path) == b"fast();\r\ncaf\xe9();\r\n"
    assert code.git("ls-tree", BRANCH).startswith("100755")


def test_a_mirror_with_a_history_of_its_own_serves_only_while_the_files_agree(seven, repo, hub, ask, tmp_path):
    there = Code(tmp_path / "github")
    there.commit({"conv.cpp": source() + "newer();\n"})
    repo.git_dir = str(there.path)
    assert ("its copy of the files differs" in ask(seven, "/stopgap remove"), hub.pulls) == (True, {})
    there.commit({"conv.cpp": source()})
    assert "starts from the tip of the default branch" in ask(seven, "/stopgap remove")
    assert there.git("show", f"{BRANCH}:conv.cpp") == "fast();"


def test_probe_lifts_the_skips_on_a_branch_that_says_what_was_probed(seven, code, hub, ask):
    code.commit({"conv_test.cpp": SKIPPED})
    reply = ask(seven, "/stopgap probe")
    branch = code.git("branch", "--list", "stopgap/probe/*")
    assert (f"`{branch}`" in reply, "Conv.Large" in reply, hub.pulls) == (True, True, {})
    assert code.git("diff", "--name-only", "main", branch) == ".stopgap/probe.json\nconv_test.cpp"
    assert "GTEST_SKIP" not in code.git("show", f"{branch}:conv_test.cpp")
    assert list(json.loads(code.git("show", f"{branch}:.stopgap/probe.json"))["markers"].values()) == [["Conv.Large"]]
    assert "already probes" in ask(seven, "/stopgap probe")


def test_the_probe_of_a_workaround_takes_its_reproducer(seven, code, ask):
    code.commit({"pool.cpp": macro(LIVE)})
    assert "Name its reproducer" in ask(seven, f"/stopgap probe {LIVE}")
    assert "Name its reproducer" not in ask(seven, f"/stopgap probe {LIVE} --tests `Pool.*`")
    assert json.loads(code.git("show", f"stopgap/probe/{LIVE}:.stopgap/probe.json"))["markers"] == {LIVE: ["Pool.*"]}
    assert f"#define {LIVE} 0" in code.git("show", f"stopgap/probe/{LIVE}:pool.cpp")
