"""A marker whose ticket Stopgap can never read can still be tracked and decided."""

import pytest

from bot.model import Ticket
from tests.support.markers import cites, named, run_summary, skip
from tests.support.offered import ask_as_printed, slash_commands
from tests.support.story import keys, visible

CONV = "WORKAROUND_CONV"
OUT_OF_REACH = [
    Ticket("SWDEV-1", "no-tracker", "its tracker is not set up"),
    Ticket("SWDEV-1", "unreadable", "Jira did not return it", denied=True),
    Ticket("other/private#4", "unreadable", "access to it is denied", denied=True),
    Ticket("acme/widget#4", "unreadable", "it does not exist", missing=True),
    Ticket("acme/widget#4", "unreadable", "it was deleted", deleted=True),
]


def citing(story, ticket, *others):
    story.tickets[ticket.ref] = ticket
    story.support("rocm", "6.2")
    story.commit(named(CONV, *cites(ticket.ref, *others)))
    story.sweep()
    story.wait(days=2)
    return story.issue(9)


@pytest.fixture(params=OUT_OF_REACH, ids=lambda ticket: ticket.why)
def ticket(request):
    return request.param


def test_the_reason_offers_an_issue_which_then_decides(story, ticket):
    nine = citing(story, ticket)
    (command,) = slash_commands(story.ask(nine, f"/stopgap status {CONV}"))
    ask_as_printed(story, nine, command)
    (issue,) = story.repo.opened_with("tracking")
    assert f"It cites `{ticket.ref}`, which Stopgap cannot read" in issue.body
    assert story.verdicts == {CONV: "tracked"}

    issue.close()
    story.sweep()
    assert (story.verdicts, keys(issue)) == ({CONV: "outlived"}, ["notice:closed"])
    assert "cannot be read, and may still be open" in story.assessments[0].reason.text
    assert "tracking ticket already" in story.ask(nine, command)


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        (f"permanent {CONV} by design", "permanent"),
        (f"snooze {CONV} 30d", "snoozed"),
        (f"until {CONV} 2031-01-01", "waiting"),
        (f"link {CONV}", "tracked"),
        (f"note {CONV} slow", "unknown"),
        (f"fixed-in {CONV} rocm 6.2", "removable"),
        (f"probe {CONV}", "unknown"),
        (f"remove {CONV}", "unknown"),
    ],
)
def test_it_can_be_decided(story, ticket, command, verdict):
    ask_as_printed(story, citing(story, ticket), f"/stopgap {command}")
    assert story.verdicts == {CONV: verdict}


def test_its_end_is_raised_in_an_issue_of_its_own(story, ticket):
    story.ask(citing(story, ticket), f"/stopgap until {CONV} 2030-02-01")
    story.wait(days=30)
    story.sweep()
    (issue,) = story.repo.opened_with("follow-up")
    assert CONV in visible(issue)


def test_a_closed_issue_in_the_code_does_not_decide_beside_a_deleted_one_until_a_maintainer_says_so(story):
    story.issue(7).close()
    nine = citing(story, OUT_OF_REACH[-1], 7)
    assert story.verdicts == {CONV: "unknown"}
    story.ask(nine, f"/stopgap link {CONV} #7")
    assert story.verdicts == {CONV: "outlived"}


def test_a_ticket_that_can_be_read_again_counts_again_and_so_does_a_passing_fault(story):
    story.ask(citing(story, OUT_OF_REACH[0]), f"/stopgap track {CONV}")
    story.repo.opened_with("tracking")[0].close()
    story.tickets["SWDEV-1"] = Ticket("SWDEV-1", "open")
    assert story.verdicts == {CONV: "tracked"}
    story.tickets["SWDEV-1"] = Ticket("SWDEV-1", "unreadable", "Jira answered 503")
    assert story.verdicts == {CONV: "unknown"}


def test_a_passing_fault_opens_no_issue_and_leaves_a_way_to_one(story):
    nine = citing(story, Ticket("SWDEV-1", "unreadable", "Jira answered 503"))
    reply = story.ask(nine, f"/stopgap track {CONV}")
    assert ("ask again later" in reply, story.repo.opened_with("tracking")) == (True, [])
    (unlink,) = slash_commands(reply)
    ask_as_printed(story, nine, unlink)
    assert "Opened" in story.ask(nine, f"/stopgap track {CONV}")


def test_a_tracking_issue_that_was_deleted_can_be_replaced(story):
    nine = citing(story, OUT_OF_REACH[0])
    story.ask(nine, f"/stopgap track {CONV}")
    (first,) = story.repo.opened_with("tracking")
    first.deleted = True
    ref = f"acme/widget#{first.number}"
    story.tickets[ref] = Ticket(ref, "unreadable", "it was deleted", deleted=True)
    story.ask(nine, f"/stopgap track {CONV}")
    assert story.verdicts == {CONV: "tracked"}


def test_passing_runs_prove_it_whatever_its_ticket(story, ticket):
    story.tickets[ticket.ref] = ticket
    story.commit(skip(1, ticket.ref))
    story.runs = {"skip-0000001": run_summary(linux=(20, 0))}
    assert story.verdicts == {"skip-0000001": "removable"}


@pytest.mark.parametrize("cited", ["SWDEV_123", "ISSUE_4"])
def test_a_real_sweep_tracks_a_jira_key_and_a_deleted_issue(code, repo, apply, ask, cited):
    name = f"WORKAROUND_{cited}"
    code.commit({"a.cpp": f"#define {name} 1\n#if {name}\nslow();\n#endif\n"})
    repo.issue(4).deleted = True
    assert apply().verdicts == {name: "unknown"}
    ask(repo.issue(9), "/stopgap track --verdict unknown")
    assert ask.verdicts == {name: "tracked"}
    repo.opened_with("tracking")[0].close()
    assert apply().verdicts == {name: "outlived"}
