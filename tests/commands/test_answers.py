"""Each command against the pure core: what it replies, and what becomes of the markers."""

import pytest

from bot.assess.following import Follower
from bot.model import Problem, Ticket
from tests.support.markers import cites, comment, named, skip
from tests.support.offered import ask_as_printed, slash_commands
from tests.support.story import keys

CONV, POOL, SKIP, TODO = "WORKAROUND_CONV", "WORKAROUND_POOL", "skip-0000001", "todo-0000005"
MARKERS = (
    named(CONV, *cites(7)),
    named(POOL, path="src/pool.cpp"),
    skip(1, 8),
    skip(2, name="pytest.skip"),
    skip(3, name="pytest.skip"),
    skip(4, name="pytest.skip", gate=True),
    comment(5, name="TODO"),
)


@pytest.fixture
def seven(story):
    """An open #7 with one marker, an open #8 with a skip, and a #9 with nothing."""
    issue = story.issue(7)
    story.issue(8), story.issue(9)
    story.support("rocm", "6.2")
    story.commit(*MARKERS)
    story.sweep()
    story.wait(days=2)
    return issue


@pytest.mark.parametrize(
    ("command", "reply", "changes"),
    [
        ("permanent The hardware needs it.", f"Recorded `{CONV}` as part of the design", {CONV: "permanent"}),
        (f"permanent `{POOL.lower()}`: by design", "`by design`", {POOL: "permanent"}),
        ("permanent src/pool.cpp:3 by design", f"Recorded `{POOL}`", {POOL: "permanent"}),
        ("permanent pytest.skip slow", "Recorded", {"skip-0000002": "permanent", "skip-0000003": "permanent"}),
        ("snooze 30d", f"Snoozed `{CONV}` until 2030-02-08.", {CONV: "snoozed"}),
        ("snooze for 1 month and 2 weeks", "until 2030-02-22.", {CONV: "snoozed"}),
        (f"snooze {POOL} until 2031-03-31", "until 2031-03-31.", {POOL: "snoozed"}),
        ("note It halves the speed.", f"Noted for `{CONV}`: `It halves the speed.`", {}),
        (f"link {POOL}", f"Linked `{POOL}` to #7.", {POOL: "tracked"}),
        (f"link {POOL} to 9", f"Linked `{POOL}` to #9.", {POOL: "tracked"}),
        (f"link {POOL} KEY-12", "to `KEY-12`.", {POOL: "unknown"}),
        (f"unlink {CONV}", "Cut the link", {CONV: "untracked"}),
        (f"unlink {SKIP} #8", "Cut the link", {SKIP: "untracked"}),
        ("until 2031-03-31", f"Recorded that `{CONV}` is to last until `2031-03-31`.", {CONV: "waiting"}),
        (f"until {POOL} rocm 6.1", "is **outlived**", {POOL: "outlived"}),
        ('until milestone "Q3, final"', "Q3, final", {CONV: "unknown"}),
        ("fixed-in rocm 6.3", f"Recorded `{CONV}` as fixed in `rocm 6.3`.", {CONV: "waiting"}),
        (f"fixed-in {POOL} ROCm >= 6.2", "is **removable**", {POOL: "removable"}),
        ("status", "Links: #7 (tracks, by comment).", {}),
        (f"status {POOL}", "Links: none.", {}),
        ("status please", f"`{CONV}`", {}),
        ("scan", "6 markers (2 tracked and 4 untracked). The dashboard is #1001.", {}),
        ("help", "`/stopgap snooze [MARKER] 30d`", {}),
        ("adopt", "Nothing here is in the backlog.", {}),
    ],
)
def test_a_command_is_answered_and_takes_effect(story, seven, command, reply, changes):
    before = story.verdicts
    assert reply in story.ask(seven, f"/stopgap {command}")
    assert story.verdicts == before | changes


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("snoze 30d", "There is no command `snoze`. Did you mean `/stopgap snooze 30d`?"),
        ("xyzzy", "`/stopgap help` lists them."),
        ("permanent", "Give the reason, on the same line."),
        ("permanent WORKAROUND_POLL by design", f"Did you mean `{POOL}"),
        (f"permanent as is {POOL}", f"I cannot tell whether this is for `{POOL}`"),
        (f"note {'x' * 501}", "The text has 501 characters. Shorten it to 500."),
        ("snooze", "Say for how long"),
        (f"snooze {CONV} forever", "I cannot read `forever` as a time"),
        ("snooze 2031-02-30", "There is no day `2031-02-30`."),
        ("snooze 2029-01-01", "must end in the future"),
        ("snooze 11y", "within ten years"),
        ("status zzz", "No marker on the default branch is called `zzz`. `/stopgap status --path .` lists"),
        ("link", "Name the marker."),
        (f"link {POOL} somewhere", "I cannot read `somewhere` as a ticket."),
        (f"link {POOL} #1001", "That is Stopgap's dashboard."),
        (f"unlink {CONV} #9", "Its tracking links: `acme/widget#7`."),
        (f"unlink {POOL}", "It has no tracking link."),
        (f"track {CONV}", "It has a tracking ticket already."),
        (f"track {TODO}", "A TODO is only listed"),
        ("until", "Give a date as `2031-03-31`"),
        ("until it is fixed", "or a version as `rocm 7.0`"),
        ("until 01/02/2031", "`01/02/2031`"),
        ("fixed-in rocm", "Give the dependency and the version"),
        (f"fixed-in {POOL} rocm", "Give the dependency and the version"),
        ("fixed-in cuda 12", "`cuda`"),
        ("fixed-in rocm next", "I cannot read `next` as a version."),
        ("fixed-in rocm 6.2 or 6.3", "Give one version"),
    ],
    ids=lambda text: text[:40],
)
def test_what_is_unclear_is_refused_and_what_is_offered_instead_works(story, seven, command, reply):
    said = story.ask(seven, f"/stopgap {command}")
    assert reply in said
    assert story.observe().decisions == []
    for offered in slash_commands(said):
        ask_as_printed(story, seven, offered)


@pytest.mark.parametrize(
    ("number", "command", "reply"),
    [
        (9, "snooze 30d", "No marker is linked to this issue, so name one."),
        (1001, "status", "No marker belongs to this thread, so name one."),
        (1001, "until 2031-01-01", "No marker belongs to this thread, so name one."),
        (1001, f"link {POOL}", "Say which ticket"),
    ],
)
def test_a_thread_with_no_marker_needs_one_named(story, seven, number, command, reply):
    said = story.ask(story.repo.issues[number], f"/stopgap {command}")
    assert reply in said
    for offered in slash_commands(said):
        ask_as_printed(story, story.repo.issues[number], offered)


def test_a_name_that_fits_several_markers_is_refused(story, seven):
    story.commit(comment(1), comment(2))
    assert "`workaround` matches 2 markers" in story.ask(seven, "/stopgap status workaround")


def test_a_marker_that_is_not_found_may_be_in_the_file_that_was_not_read(story, seven):
    story.commit(*MARKERS, problems=(Problem("big.c", "it is too large"),))
    assert "`big.c` could not be read" in story.ask(seven, "/stopgap status WORKAROUND_IN_THE_BIG_FILE")


def test_a_version_must_be_in_the_config(story):
    issue = story.issue(7)
    story.commit(named(CONV, *cites(7)))
    assert "gives no oldest supported version of `rocm`" in story.ask(issue, "/stopgap fixed-in rocm 6.2")
    assert "a version needs `versions` in the config" in story.ask(issue, "/stopgap until rocm 6.2")


@pytest.mark.parametrize("reset", ["reset", f"reset {CONV}"])
@pytest.mark.parametrize("command", ["permanent by design", f"unlink {CONV}"])
def test_reset_takes_a_decision_back(story, seven, command, reset):
    story.ask(seven, f"/stopgap {command}")
    assert f"Took back every decision on `{CONV}`" in story.ask(seven, f"/stopgap {reset}")
    assert story.verdicts[CONV] == "tracked"


def test_a_snooze_holds_back_the_notice_until_it_ends(story, seven):
    seven.close()
    story.ask(seven, "/stopgap snooze 30d")
    assert "notice:closed" not in keys(seven)
    story.wait(days=31)
    story.sweep()
    assert keys(seven)[-1] == "notice:closed"


def test_a_decision_follows_a_rename_and_outlives_its_thread(story, seven):
    nine = story.repo.issues[9]
    story.ask(nine, f"/stopgap permanent {CONV} by design")
    story.commit(named("WORKAROUND_RENAMED", *cites(7)))
    nine.deleted = True
    assert story.verdicts == {"WORKAROUND_RENAMED": "permanent"}


def test_a_lapse_is_raised_at_the_ticket_that_a_command_named(story, seven):
    cause = story.repo.issues[9]
    story.ask(cause, f"/stopgap link {CONV}")
    cause.close(), seven.close()
    story.sweep()
    assert ("notice:closed" in keys(cause), "notice:closed" in keys(seven)) == (True, False)


def test_track_opens_one_issue_and_links_it(story, seven):
    reply = story.ask(seven, f"/stopgap track {POOL}")
    (issue,) = story.repo.opened_with("tracking")
    assert reply.startswith(f"Opened #{issue.number} to track `{POOL}`.")
    assert (issue.title, "**tracked**" in issue.body) == (f"Retire {POOL}", True)
    story.commit()
    story.sweep()
    assert not issue.open


def test_until_on_an_issue_with_no_marker_stands_for_one_until_the_issue_is_closed(story, seven):
    nine = story.repo.issues[9]
    assert "this issue's stopgap" in story.ask(nine, "/stopgap until 2030-02-01")
    story.wait(days=30)
    story.sweep()
    assert (story.verdicts["stopgap-9"], "It has no marker in the code." in nine.comments[-1].body) == (
        "outlived",
        True,
    )
    nine.close()
    assert "stopgap-9" not in story.verdicts


def test_the_commands_of_one_comment_run_in_order_and_share_a_reply(story, seven):
    reply = story.ask(seven, "/stopgap snooze 30d\n/stopgap status\n" + "/stopgap scan\n" * 20)
    assert reply.index("Snoozed") < reply.index("**snoozed**") < reply.index("The other 2 did not run.")


def test_a_name_can_stand_for_hundreds_of_markers(story, seven):
    story.commit(*(skip(number) for number in range(201)))
    assert "and 198 more until" in story.ask(seven, "/stopgap snooze pytest.mark.xfail 1w")
    assert "- And 191 more. Name one to see it." in story.ask(seven, "/stopgap status pytest.mark.xfail")


@pytest.mark.parametrize(
    ("by", "command", "reply"),
    [
        ("bob", "status", "**tracked**"),
        ("bob", "snooze 30d", "needs triage rights"),
        ("tess", "snooze 30d", "Snoozed"),
        ("tess", f"remove {CONV}", "needs write rights"),
    ],
)
def test_a_command_needs_its_rights(story, seven, by, command, reply):
    assert reply in story.ask(seven, f"/stopgap {command}", by=by)


def test_an_outsider_gets_three_replies_a_day_in_a_thread(story, seven):
    for _ in range(5):
        seven.say("/stopgap help", by="bob")
    assert story.sweep() == [("reply", 7)] * 3


def test_an_edited_an_old_and_a_bot_s_comment_do_not_run(story, seven):
    seven.say("/stopgap help")
    story.wait(days=8)
    edited = seven.say("/stopgap help")
    edited.edited = story.hub.stamp()
    seven.say("/stopgap help", by="other[bot]")
    assert story.sweep() == []


@pytest.mark.parametrize(
    ("hinder", "why"),
    [
        (lambda story: setattr(story.repo.issues[7], "locked", True), "the thread is locked"),
        (lambda story: story.unreadable.add(7), "the thread could not be read"),
        (lambda story: story.rights_unknown.add("alice"), "GitHub would not say what rights they have"),
    ],
)
def test_a_command_that_cannot_be_answered_now_waits(story, seven, hinder, why):
    seven.say("/stopgap snooze 30d")
    hinder(story)
    answers = story.answers(story.observe())
    assert (answers.actions, answers.unanswered) == ((), (f"A command by alice in #7 has to wait: {why}.",))


def test_a_command_that_may_rest_on_an_unread_ticket_waits_an_hour(story, seven):
    story.unreadable = {8}
    story.tickets["acme/widget#8"] = Ticket("acme/widget#8", "unreadable", "GitHub answered 502")
    story.repo.issues[9].say("/stopgap status")
    assert story.sweep() == []
    story.wait(hours=1)
    assert story.sweep() == [("reply", 9)]


@pytest.mark.parametrize("command", ["snooze 30d", f"link {CONV} #9", "note slow"])
def test_ten_times_the_commands_are_ten_times_the_work(story, seven, monkeypatch, command):
    followed, today = [], Follower.today
    monkeypatch.setattr(Follower, "today", lambda *args: followed.append(1) or today(*args))
    work = []
    for more in (10, 90):
        for _ in range(more):
            seven.say(f"/stopgap {command}")
        followed.clear()
        answers = story.answers(story.observe())
        work.append(len(followed))
    assert (len(answers.decisions), work[1] < 15 * work[0]) == (100, True)
