"""Issues that were closed because the work went elsewhere: migrations, and duplicates that only a comment names."""

import math

import pytest

from bot.model import IssueRef
from bot.trackers.moves import Move, read_move
from tests.support.repos import macro

NAME, NEW = "WORKAROUND_ISSUE_7", "https://github.com/acme/mono/issues/40"
TO_NEW, UNNAMED, DUPLICATE = Move(True, "acme/mono#40"), Move(True), Move(False, "acme/widget#8")


@pytest.fixture
def issue(code, repo):
    code.commit({"a.cpp": macro(NAME), ".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    return repo.issue(7)


@pytest.fixture
def successor(hub):
    return hub.repo("acme/mono").issue(40)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"This issue has been migrated to: {NEW}", TO_NEW),
        (f"Thanks! **Migrated to** [the monorepo]({NEW}).", TO_NEW),
        (f"Migrated to:\n\n<{NEW}>", TO_NEW),
        (f"This issue is being migrated to the new repository: {NEW}#issuecomment-1", TO_NEW),
        ("I have moved this to acme/mono#40.", TO_NEW),
        ("Moved to https://acme.atlassian.net/browse/SW-12", Move(True, "SW-12")),
        ("Migrated to https://gitlab.com/a/b/-/issues/3.", Move(True, "https://gitlab.com/a/b/-/issues/3")),
        ("Widget is being migrated, so we are closing its issues.", UNNAMED),
        ("This issue was migrated to https://github.com/acme/mono", UNNAMED),
        ("Closing due to the repository migration.", UNNAMED),
        ("Duplicate of #8", DUPLICATE),
        ("Closing as a duplicate of #8.", DUPLICATE),
        ("This is not a duplicate of #8", None),
        ("Possible duplicate of #8", None),
        ("Is this a duplicate of #8?", None),
        ("> Duplicate of #8\n\nNo.", None),
        ("```\nDuplicate of #8\n```\nWrite `Duplicate of #8`.", None),
        ("Fixed: the tests were migrated to gtest in #12.", None),
        ("The kernel was moved to #12", None),
        (f"Migrated from {NEW}", None),
        ("This issue has been migrated to acme/widget#7", None),
    ],
)
def test_what_a_comment_says(body, expected):
    assert read_move(body, IssueRef("acme/widget", 7), ("github.com",)) == expected


@pytest.mark.parametrize(("author", "closer"), [("tess", "alice"), ("rita", "rita"), ("mover[bot]", "alice")])
def test_the_issue_that_a_migration_names_is_judged(issue, successor, repo, apply, author, closer):
    apply()
    issue.say(f"This issue has been migrated to: {NEW}", by=author)
    issue.close(by=closer)
    assert apply().markers[NAME]["reason"] == "acme/mono#40 is open."
    assert "it has another ticket now" in issue.comments[0].body

    successor.close()
    assert apply().verdicts == {NAME: "outlived"}
    (follow_up,) = repo.opened_with("follow-up")
    assert (
        "(https://redirect.github.com/acme/mono/issues/40) (`A bug`) was closed as completed on 2030-01-07"
        in follow_up.body
    )
    assert (issue.reopenings, len(issue.comments), successor.comments) == (0, 2, [])


@pytest.mark.parametrize("reason", ["completed", "not_planned"])
def test_with_no_issue_named_it_is_closed_by_migration_and_never_reopened(issue, code, hub, apply, reason):
    apply()
    issue.say("This repository is being migrated, so its issues are closed.")
    issue.close(reason)
    assert apply().verdicts == {NAME: "outlived"}
    notice = issue.comments[-1].body
    assert "This issue was closed by a migration, not by a fix" in notice
    assert "This issue was closed by migration on 2030-01-07, not fixed" in notice
    assert "I will not reopen this issue." in notice
    assert "reopen this issue, or" not in notice

    hub.wait(days=60)
    code.commit({"a.cpp": macro(NAME, 0)})
    assert (apply().verdicts, issue.reopenings) == ({NAME: "removable"}, 0)


def test_a_stranger_moves_nothing_and_a_bot_names_no_duplicate(issue, successor, repo, sweep):
    repo.issue(8)
    for body in (f"Migrated to {NEW}", "It is being migrated.", "Duplicate of #8"):
        issue.say(body, by="mallory")
    issue.say("Duplicate of #8", by="triage[bot]")
    issue.close()
    assert sweep().markers[NAME]["reason"] == "acme/widget#7 was closed on 2030-01-07."


def test_a_reopening_or_time_voids_what_was_said(issue, successor, hub, sweep):
    issue.say(f"Migrated to {NEW}")
    issue.close().reopen()
    issue.say("The tests are being migrated.")
    hub.wait(days=90)
    issue.close()
    assert sweep().markers[NAME]["reason"] == "acme/widget#7 was closed on 2030-04-07."


@pytest.mark.parametrize("reason", ["completed", "not_planned", "duplicate"])
def test_a_maintainers_comment_names_the_original_where_github_does_not(issue, repo, hub, apply, reason):
    hub.fail("POST /graphql", 404, times=math.inf)
    original = repo.issue(8)
    issue.say("Duplicate of #8", by="tess")
    issue.close(reason)
    assert apply().verdicts == {NAME: "tracked"}
    assert NAME in original.comments[0].body
    assert (issue.reopenings, issue.labels) == (0, [])


def test_a_migration_a_transfer_and_a_duplicate_are_followed_and_a_loop_ends(issue, successor, hub, apply):
    issue.close().say(f"Migrated to {NEW}")
    successor.moved_to = ("other/lib", 3)
    lib = hub.repo("other/lib")
    lib.issue(3).close().say("Duplicate of #4")
    last = lib.issue(4)
    assert apply().markers[NAME]["reason"] == "other/lib#4 is open."
    last.close().say("Moved to acme/widget#7")
    assert "with no end" in apply("--backlog").markers[NAME]["reason"]
    assert issue.reopenings == 0


@pytest.mark.parametrize("fault", ["GET /repos/acme/mono", "GET .*/tess/permission"])
def test_a_migration_that_cannot_be_followed_is_unknown(issue, successor, hub, apply, fault):
    issue.close().say(f"Migrated to {NEW}", by="tess")
    hub.fail(fault, 502, times=math.inf)
    assert apply("--backlog").verdicts == {NAME: "unknown"}
    assert (issue.reopenings, len(issue.comments)) == (0, 1)


@pytest.mark.parametrize("to", [NEW, "acme/missing#3", "https://gitlab.com/a/b/-/issues/3"])
def test_dead_code_does_not_reopen_an_issue_that_moved(issue, successor, code, apply, to):
    apply()
    issue.say(f"Migrated to {to}")
    issue.close()
    assert apply().verdicts == {NAME: "tracked" if to == NEW else "unknown"}
    code.commit({"a.cpp": macro(NAME, 0)})
    assert (apply().verdicts, issue.reopenings) == ({NAME: "removable"}, 0)


def test_an_issue_that_became_a_discussion_is_not_fixed_and_never_reopened(issue, hub, code, apply):
    apply()
    issue.convert().locked = False  # as a maintainer may unlock it
    assert "closed by migration on 2030-01-07, not fixed" in apply().markers[NAME]["reason"]
    hub.wait(days=60)
    code.commit({"a.cpp": macro(NAME, 0)})
    assert (apply().verdicts, issue.reopenings) == ({NAME: "removable"}, 0)


def test_so_is_another_repositorys(successor, code, sweep):
    code.commit({"a.cpp": macro("WORKAROUND_SLOW", comment=NEW)})
    successor.convert()
    assert "not fixed" in sweep().markers["WORKAROUND_SLOW"]["reason"]
