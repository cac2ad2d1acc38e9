"""`/stopgap probe` and `/stopgap remove` against the pure core: which markers they take, and what they say."""

from dataclasses import replace

import pytest

from bot.plan.proposals import BranchChange, Delivery
from tests.support.markers import cites, comment, named, skip

DEAD, LIVE, SKIP, GATE = "WORKAROUND_DEAD", "WORKAROUND_LIVE", "skip-0000001", "skip-0000002"
MARKERS = named(DEAD, *cites(7), state="off"), named(LIVE, *cites(7)), skip(1, 7), skip(2, gate=True)


@pytest.fixture
def seven(story):
    issue = story.issue(7)
    story.commit(*MARKERS, comment(3, name="TODO"))
    story.sweep()
    return issue


def only_pull(story):
    (pull,) = story.branches.pulls.values()
    return pull


@pytest.mark.parametrize(
    ("command", "ids", "reply"),
    [
        ("probe", [SKIP], f"probes `{SKIP}`, on top of"),
        ("probe --tests Conv.*", [SKIP, DEAD, LIVE], "Run your CI on it"),
        (f"probe {LIVE}", [LIVE], "Name its reproducer with `--tests FILTER`."),
        ("remove", [DEAD], "Left in place, for want of proof:"),
        (f"remove {LIVE}", [LIVE], f"Opened the draft pull request #1002, which removes `{LIVE}`."),
        (f"remove {LIVE} \N{EM DASH}keep", [LIVE], f"makes the code behind `{LIVE}` permanent"),
    ],
)
def test_which_markers_a_command_takes(story, seven, command, ids, reply):
    assert reply in story.ask(seven, f"/stopgap {command}")
    assert (story.branches.asked, len(story.branches.proposals)) == (ids, 1)


@pytest.mark.parametrize(
    ("command", "change", "reply"),
    [
        ("probe --tests", None, "Give a test filter after `--tests`."),
        (f"remove {LIVE} --kep", None, "There is no option `--kep`."),
        (f"probe {GATE}", None, "a gate stays"),
        ("remove todo-0000003", None, "is no macro and no skip, so there is no code to remove."),
        ("remove", BranchChange(refused=[("a.c", 3, "it is pasted")]), "a.c#L3): `it is pasted`"),
        ("remove", BranchChange(refused=[("", 0, "no")] * 31), "- `no`\n- And 1 more."),
        ("probe", BranchChange(manual=[("a.c", 3, "by hand")]), "would change no file, so I made no branch."),
    ],
)
def test_a_refusal_writes_no_branch(story, seven, command, change, reply):
    story.branches.change = change or story.branches.change
    assert reply in story.ask(seven, f"/stopgap {command}")
    assert story.branches.proposals == []


@pytest.mark.parametrize(
    ("delivery", "reply"),
    [
        (Delivery("taken"), "has commits that are not mine"),
        (Delivery("differs"), "its copy of the files differs"),
        (Delivery("refused", refusal="Protected branch"), "A protection rule covers that name."),
        (Delivery("refused", refusal="No workflow scope"), "the **Workflows** permission"),
        (Delivery("refused", refusal="Forbidden"), "write access to **Contents**"),
        (Delivery("made", refusal="Forbidden"), "I could not open its pull request: `Forbidden`."),
        (Delivery("made", no_drafts=True), "so it is an ordinary one"),
        (Delivery("made", rebased=True), "starts from the tip of the default branch"),
    ],
)
def test_the_reply_says_what_github_made_of_it(story, seven, delivery, reply):
    story.branches.delivery = delivery
    assert reply in story.ask(seven, "/stopgap remove")


def test_with_no_proof_a_marker_must_be_named(story, seven):
    story.commit(named(LIVE, *cites(7)))
    assert story.ask(seven, "/stopgap remove").startswith("Nothing here is `removable`.")
    story.ask(seven, f"/stopgap remove {LIVE}")
    assert f"There is no proof that `{LIVE}` can go." in only_pull(story).body


@pytest.mark.parametrize(
    ("others", "command", "manual", "closes"),
    [
        ((), "remove", (), True),
        ((), "remove --keep", (), False),
        ((), "remove", [("a.c", 3, "a comment names it")], False),
        ((comment(3, 7, name="TODO"),), "remove", (), False),
    ],
)
def test_the_pull_request_closes_an_issue_only_if_nothing_is_left(story, seven, others, command, manual, closes):
    story.commit(MARKERS[0], *others)
    story.branches.change = replace(story.branches.change, manual=manual)
    story.ask(seven, f"/stopgap {command}")
    assert ("Closes #7." in only_pull(story).body) == closes


def test_an_open_pull_request_gains_what_is_proven_and_loses_what_no_longer_is(story, seven):
    story.ask(seven, "/stopgap remove")
    story.commit(MARKERS[0], named(LIVE, *cites(7), state="off"))
    assert story.ask(seven, "/stopgap remove").startswith("Brought #1002 up to date.")
    assert sorted(only_pull(story).record.removes) == [DEAD, LIVE]
    assert "without `--keep`. Close it first." in story.ask(seven, f"/stopgap remove {LIVE} --keep")

    story.commit(*MARKERS)
    story.ask(story.repo.issues[1002], "/stopgap remove")
    assert sorted(only_pull(story).record.removes) == [DEAD]


def test_markers_that_are_in_two_pull_requests_are_not_put_in_a_third(story, seven):
    story.commit(MARKERS[0], named(LIVE, *cites(7), state="off"))
    story.ask(seven, f"/stopgap remove {DEAD}")
    story.ask(seven, f"/stopgap remove {LIVE}")
    assert "#1002 and #1003 each remove some of these already." in story.ask(seven, "/stopgap remove")
