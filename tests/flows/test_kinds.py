"""What GitHub is told of skips, comments, TODOs and dangling comments, and of a marker that is renamed."""

import pytest

from tests.support.markers import cites, comment, dangling, named, skip
from tests.support.repos import macro

OLD = "WORKAROUND_OLD"


def titles(repo):
    return sorted(issue.title for issue in repo.opened_with("follow-up"))


def test_follow_ups_are_one_for_each_ticket_and_name_the_file_with_no_mention_or_reference(plant, repo, hub, apply):
    upstream = hub.repo("other/lib")
    for number in (1, 2, 3):
        upstream.issue(number).close()
    plant(
        skip(1, "other/lib#1"),
        skip(2, "other/lib#1"),
        skip(3, "other/lib#2", name="@Disabled", path="src/@bob fixes #1 GH-2.java"),
        comment(4, "other/lib#3"),
        skip(5),
    )
    apply("--backlog")
    assert titles(repo) == [
        "Check whether we still need the skip in _bob_fixes__1_GH_2.java",
        "Check whether we still need the skips in test_conv.py",
        "Check whether we still need the workaround in conv.cpp",
    ]
    assert "\nThe skips in `test_conv.py` are still in the code" in repo.opened_with("follow-up")[0].body


def test_a_workaround_comment_is_named_by_its_file_and_has_no_state(plant, repo, apply):
    plant(comment(4, 7))
    issue = repo.issue(7).close()
    apply("--backlog")
    assert "but the workaround in `conv.cpp` is still in the code" in issue.comments[0].body
    assert (
        "- `workaround` comment in `conv.cpp` (`workaround-0000004`, added 2024-03-05): **outlived**"
        in issue.comments[0].body
    )


def test_todos_are_only_listed_and_leave_the_dashboard_to_the_rest(plant, repo, hub, apply):
    todos = [comment(n, 7 if n == 400 else 8, name="TODO", path=f"f{n}.c") for n in range(1, 401)]
    plant(named(OLD), comment(500, "other/lib#1", name="FIXME"), *todos)
    closed, opened = repo.issue(7).close(), repo.issue(8)
    hub.repo("other/lib").issue(1).close()
    assert {action for action, _ in apply("--backlog").actions} <= {"open_dashboard", "update_dashboard"}
    assert (closed.comments, opened.comments, opened.labels) == ([], [], [])
    rest, listed = repo.dashboard.body.split("TODO comments (401)")
    assert ("**1 workaround**" in rest, "TODO" in rest, "Needs a decision" in rest) == (True, False, False)
    assert (listed.count("`todo-"), "f400.c" in listed) == (25, True)


def test_a_dangling_comment_is_stale_and_not_dead_code(plant, repo, hub, apply):
    plant(named(OLD))
    apply()
    plant(dangling(OLD, on="2030-01-02"))  # merged after the first run, whatever its date
    assert "deleted in ddddddddd on 2030-01-02" in apply().markers[OLD]["reason"]
    (follow_up,) = repo.opened_with("follow-up")
    assert follow_up.title == f"Remove the stale comments about {OLD}"
    assert f"remove or reword the comments that name `{OLD}`" in follow_up.body
    assert not [words for words in ("switched off", "dead code", "Delete the definition") if words in follow_up.body]


@pytest.mark.parametrize("there_at_first", [True, False])
def test_a_comment_whose_macro_went_before_the_first_run_is_backlog(plant, repo, hub, apply, there_at_first):
    stale = dangling(OLD, on="2025-01-01")
    plant(named("WORKAROUND_B"), *[stale] * there_at_first)
    apply()
    plant(named("WORKAROUND_B"), stale)
    assert (apply().json["held"]["backlog"], titles(repo)) == (1, [])
    hub.wait(days=8)
    apply()
    assert len(titles(repo)) == 1


@pytest.mark.parametrize("refs", [(), (7,)])
def test_a_run_without_history_does_not_take_back_a_stale_comment(plant, repo, sweep, apply, refs):
    plant(dangling(OLD, *cites(*refs), on="2025-01-01"))
    repo.issue(7).close()
    apply("--backlog")
    assert sweep("--no-history").actions == []
    repo.dashboard.deleted = True
    assert {action for action, _ in sweep("--apply", "--no-history").actions} <= {"open_dashboard", "update_dashboard"}


@pytest.mark.parametrize("outside", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        lambda name, url: macro(f"WORKAROUND_{name}", comment=url),
        "TEST(A, {}) {{\n  SKIP_IF_ASAN(); // {}\n}}\n".format,
    ],
    ids=["macro", "test"],
)
def test_a_marker_that_is_renamed_and_keeps_its_ticket_is_not_announced_as_removed(
    code, repo, hub, apply, text, outside
):
    home = hub.repo("other/lib") if outside else repo
    url, ticket = f"https://github.com/{home.name}/issues/7", home.issue(7).close()
    code.commit({"a.cpp": text("BEFORE", url), ".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    apply("--backlog")
    issue = repo.opened_with("follow-up")[0] if outside else ticket
    labels = list(issue.labels)

    code.commit({"a.cpp": text("AFTER", url)})
    assert {action for action, _ in apply().actions} <= {"edit", "update_dashboard"}
    (post,) = issue.comments or [issue]
    assert ("AFTER" in post.body, "**Update:**" in post.body) == (True, False)
    assert (issue.open, issue.labels, len(titles(repo))) == (True, labels, outside)
