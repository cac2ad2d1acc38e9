"""The pull requests that the policy opens. Each sweep starts with no database, and the next must plan nothing."""

import pytest

from tests.support.hub_pulls import change_pull, merge


def dead(name, value=0):
    return f"int before;\n\n#define WORKAROUND_{name} {value}\n#if WORKAROUND_{name}\nslow();\n#endif\n\nint after;\n"


@pytest.fixture
def start(code, repo, hub, apply):
    """A first run with the policy, after which nothing is backlog."""

    def run(policy="pull_requests: by_folder", files=()):
        code.configure(f"policy: {{{policy}}}")
        code.commit({"old.cpp": dead("OLD", 1), **dict(files)})
        repo.git_dir = str(code.path)
        apply()
        hub.wait(days=2)

    return run


def changed(code, pull):
    return code.git("diff", "--name-only", f"main...{pull.branch}").split()


def open_pulls(hub):
    return [pull for pull in hub.pulls.values() if pull.open]


def commit_on(code, pull):
    code.git("switch", "--quiet", pull.branch)
    commit = code.commit({"by_hand.txt": "mine"})
    code.git("switch", "--quiet", "main")
    return commit


def writes_of(hub, apply):
    hub.requests.clear()
    apply()
    return hub.writes


def pull_writes(hub, apply):
    return [line for line in writes_of(hub, apply) if "/issues" not in line]


def test_three_are_open_at_once_and_a_merge_makes_room(start, code, hub, repo, sweep, apply):
    start()
    code.commit({f"{folder}/x.cpp": dead(folder.upper()) for folder in "abcd"} | {"d/y.cpp": dead("D2")})
    hub.requests.clear()
    dry = sweep()
    assert ([kind for kind, _ in dry.actions].count("open_pull"), hub.writes) == (3, [])
    assert dry.json["held"]["pull_requests"] == 1

    apply()
    assert [changed(code, pull) for pull in open_pulls(hub)] == [["d/x.cpp", "d/y.cpp"], ["a/x.cpp"], ["b/x.cpp"]]
    assert all(pull.draft and "**removable**" in pull.body for pull in open_pulls(hub))
    assert repo.opened_with("follow-up") == []

    merge(code, hub, open_pulls(hub)[0])
    apply()
    assert [changed(code, pull) for pull in open_pulls(hub)] == [["a/x.cpp"], ["b/x.cpp"], ["c/x.cpp"]]


def test_without_the_policy_no_pull_request_is_listed(start, code, hub, apply):
    start("pull_requests: never")
    code.commit({"a/x.cpp": dead("A")})
    apply()
    assert [line for line in hub.requests if "widget/pulls" in line] == []


def test_a_day_or_a_push_that_leaves_its_code_alone_writes_nothing(start, code, hub, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    hub.wait(days=9)
    code.commit({"a/x.cpp": "int first;\n\n" + dead("A") + "int last;\n", "other.txt": "x"})
    assert writes_of(hub, apply) == []

    code.commit({"a/x.cpp": dead("A").replace("slow", "slower")})
    apply()
    (pull,) = hub.pulls.values()
    assert code.git("merge-base", "main", pull.branch) == code.git("rev-parse", "main")
    assert "slow" not in code.git("show", f"{pull.branch}:a/x.cpp")


def test_it_shrinks_and_closes_as_its_proof_falls_and_comes_again_with_it(start, code, hub, apply):
    start()
    code.commit({"a/x.cpp": dead("A"), "a/y.cpp": dead("B")})
    apply()
    (pull,) = hub.pulls.values()
    code.commit({"a/y.cpp": dead("B", 1)})
    apply()
    assert (changed(code, pull), pull.title, "WORKAROUND_B" in pull.body) == (["a/x.cpp"], "Remove WORKAROUND_A", False)

    code.commit({"a/x.cpp": dead("A", 1)})
    apply()
    assert not pull.open
    assert "no longer a case for removing `WORKAROUND_A`" in pull.body

    code.commit({"a/x.cpp": dead("A")})
    apply()
    assert [changed(code, pull) for pull in open_pulls(hub)] == [["a/x.cpp"]]


def test_one_that_a_person_reopens_is_theirs(start, code, hub, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    (pull,) = hub.pulls.values()
    code.commit({"a/x.cpp": dead("A", 1)})
    apply()
    change_pull(hub, pull, open=True)
    apply()
    assert pull.open

    change_pull(hub, pull, open=False)
    code.commit({"a/x.cpp": dead("A")})
    assert pull_writes(hub, apply) == []


def test_a_draft_grows_and_one_that_is_ready_for_review_does_not(start, code, hub, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    code.commit({"a/y.cpp": dead("B")})
    apply()
    (pull,) = hub.pulls.values()
    assert changed(code, pull) == ["a/x.cpp", "a/y.cpp"]

    change_pull(hub, pull, draft=False)
    code.commit({"a/z.cpp": dead("C")})
    assert pull_writes(hub, apply) == []


def test_what_a_person_closed_is_never_proposed_again_whatever_its_group_becomes(start, code, hub, repo, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    change_pull(hub, *hub.pulls.values(), open=False)
    hub.wait(days=40)
    repo.dashboard.deleted = True
    assert pull_writes(hub, apply) == []

    hub.wait(days=40)
    code.commit({"a/x.cpp": None, "b/x.cpp": dead("A"), "b/y.cpp": dead("B")})
    apply()
    assert [changed(code, pull) for pull in open_pulls(hub)] == [["b/y.cpp"]]


@pytest.mark.parametrize("body", [None, "Not now."])
def test_a_closed_one_that_the_listings_miss_is_not_opened_again(start, code, hub, repo, sweep, apply, body):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    (pull,) = hub.pulls.values()
    change_pull(hub, pull, open=False, body=body or pull.body)
    del repo.issues[pull.number]
    hub.fail("GET .*/pulls.*sort=updated", 200, json=[])
    sweep("--apply")
    assert list(hub.pulls.values()) == [pull]


def test_a_persons_commits_stay_and_the_description_warns_once_the_proof_is_gone(start, code, hub, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    (pull,) = hub.pulls.values()
    theirs = commit_on(code, pull)
    code.commit({"a/x.cpp": dead("A").replace("slow", "slower")})
    assert pull_writes(hub, apply) == []

    code.commit({"a/x.cpp": dead("A", 1)})
    apply()
    assert (pull.open, code.git("rev-parse", pull.branch), "Do not merge this" in pull.body) == (True, theirs, True)

    code.commit({"a/x.cpp": dead("A")})
    apply()
    assert (code.git("rev-parse", pull.branch), "Do not merge this" in pull.body) == (theirs, False)


def test_a_marker_that_outlives_the_merge_is_not_proposed_again(start, code, hub, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    change_pull(hub, *hub.pulls.values(), open=False, merged=True)
    assert pull_writes(hub, apply) == []


@pytest.mark.parametrize("hold", ["snooze WORKAROUND_A 30d", "permanent WORKAROUND_A It documents a quirk."])
def test_a_hold_takes_a_marker_out(start, code, hub, repo, apply, hold):
    start()
    code.commit({"a/x.cpp": dead("A"), "a/y.cpp": dead("B")})
    apply()
    repo.dashboard.say(f"/stopgap {hold}")
    apply()
    assert [changed(code, pull) for pull in open_pulls(hub)] == [["a/y.cpp"]]


def test_the_command_finds_the_open_one_and_leaves_it_to_the_sweeps(start, code, hub, repo, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    repo.dashboard.say("/stopgap remove WORKAROUND_A")
    apply()
    code.commit({"a/x.cpp": dead("A", 1)})
    apply()
    assert [pull.open for pull in hub.pulls.values()] == [False]


def test_the_backlog_waits_a_week_and_then_takes_its_share(start, hub, apply):
    start("pull_requests: by_folder, backlog_per_week: 1", {f"{name}/x.cpp": dead(name.upper()) for name in "abc"})
    counts = []
    for days in (0, 6, 1, 7):
        hub.wait(days=days)
        apply()
        counts.append(len(hub.pulls))
    assert counts == [0, 1, 1, 2]


def test_the_daily_cap_counts_them(start, code, hub, apply):
    start("pull_requests: by_folder, max_notifications: 2")
    code.commit({f"{name}/x.cpp": dead(name.upper()) for name in "abc"})
    apply()
    assert len(hub.pulls) == 2
    hub.wait(days=1, minutes=5)
    apply()
    assert len(hub.pulls) == 3


def test_what_a_patch_refuses_gets_its_follow_up_issue_and_the_rest_still_goes(start, code, hub, repo, apply):
    start()
    code.commit({"a/x.cpp": dead("A"), "a/y.cpp": dead("B") + "int value = f(WORKAROUND_B);\n"})
    apply()
    assert [changed(code, pull) for pull in open_pulls(hub)] == [["a/x.cpp"]]
    assert [issue.title for issue in repo.opened_with("follow-up")] == ["Remove the dead code behind WORKAROUND_B"]


def test_owners_make_the_groups_and_a_refused_reviewer_spoils_nothing(start, code, hub, apply):
    owners = "/a/ @alice @acme/gpu @gone docs@example.com @widget-bot @other/gpu\n/b/ @tess\n/c/ @Tess\n"
    hub.reviewers |= {"@gpu", "Tess"}
    start("pull_requests: by_owner", {".github/CODEOWNERS": owners})
    code.commit({f"{name}/x.cpp": dead(name.upper()) for name in "abcd"})
    summaries = [action["summary"] for action in apply().json["actions"]]
    assert [(changed(code, pull), pull.reviewers) for pull in open_pulls(hub)] == [
        (["b/x.cpp", "c/x.cpp"], ["Tess"]),
        (["d/x.cpp"], []),
        (["a/x.cpp"], ["alice", "@gpu"]),
    ]
    assert any("GitHub would not ask @gone and @other/gpu to review it." in summary for summary in summaries)


@pytest.mark.parametrize("policy", ["by_folder", "never"])
def test_an_issue_is_not_reopened_while_its_removal_is_in_review(start, code, hub, repo, apply, policy):
    seven = repo.issue(7)
    start(f"pull_requests: {policy}", {"a/x.cpp": dead("ISSUE_7", 1)})
    code.commit({"a/x.cpp": dead("ISSUE_7")})
    seven.close()
    if policy == "never":
        seven.say("/stopgap remove")
    apply()
    (pull,) = hub.pulls.values()
    assert f"the removal is in review in #{pull.number}." in seven.comments[-1].body
    hub.wait(days=30)
    apply()
    assert not seven.open

    change_pull(hub, pull, open=False)
    apply()
    assert seven.open


def test_a_merge_closes_the_loop_on_an_issue_that_stopgap_had_reopened(start, code, hub, repo, apply):
    seven = repo.issue(7)
    start("pull_requests: by_folder, reopen_after_days: 0", {"a/x.cpp": dead("ISSUE_7", 1)})
    seven.close()
    apply()
    code.commit({"a/x.cpp": dead("ISSUE_7")})
    apply()
    (pull,) = hub.pulls.values()
    assert (seven.open, "Closes #7." in pull.body) == (True, True)

    merge(code, hub, pull)
    apply()
    assert (seven.open, seven.labels) == (False, [])
    assert f"gone from the code, with the merge of #{pull.number}." in seven.comments[0].body


def test_an_incomplete_scan_closes_nothing(start, code, hub, sweep, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    apply()
    code.commit({"a/x.cpp": b"\xff\xfe" + dead("A").encode("utf-16-le")[:-1] + b"\xd8\x00"})
    assert [kind for kind, _ in sweep(expect=0).actions if "pull" in kind] == []


def test_a_fault_after_it_was_stored_opens_no_second(start, code, hub, apply):
    start()
    code.commit({"a/x.cpp": dead("A")})
    hub.fail("POST .*/pulls$", 502, stored=True)
    apply()
    assert len(hub.pulls) == 1


def test_missing_permissions_are_named(start, code, hub, stopgap):
    start()
    code.commit({"a/x.cpp": dead("A")})
    hub.fail("POST .*/pulls$", 403, json={"message": "GitHub Actions is not permitted to create pull requests."})
    result = stopgap("sweep", code.path, "--repo", "acme/widget", "--apply")
    assert result.code != 0
    assert "may write contents and pull requests" in " ".join(result.err.split())


OLD_PYTHON = "import sys\n\nif sys.version_info < (3, 8):\n    print(sys.argv)\nprint(sys.path)\n"
PROJECT = {"pyproject.toml": '[project]\nname = "widget"\nrequires-python = ">=3.10"\n'}


def test_a_marker_stays_in_its_pull_request_when_its_look_alike_is_merged(start, code, hub, apply):
    start(files=PROJECT)
    code.commit({"a/x.py": OLD_PYTHON, "b/y.py": OLD_PYTHON})
    apply()
    first, second = hub.pulls.values()
    change_pull(hub, second, draft=False)
    tip = code.git("rev-parse", second.branch)
    merge(code, hub, first)
    apply()
    assert (open_pulls(hub), code.git("rev-parse", second.branch)) == ([second], tip)


def test_closing_one_declines_its_own_marker_and_not_the_look_alikes(start, code, hub, apply):
    start(files=PROJECT)
    code.commit({"a/x.py": OLD_PYTHON})
    apply()
    change_pull(hub, *hub.pulls.values(), open=False)
    code.commit({f"a/{name}.py": OLD_PYTHON for name in "uvw"})
    apply()
    (pull,) = open_pulls(hub)
    assert (changed(code, pull), pull.title) == (["a/u.py", "a/v.py", "a/w.py"], "Remove 3 version tests in a")
