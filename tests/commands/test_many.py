"""One command for many markers: `--path`, `--ticket`, `--verdict`, `--owner` and `--kind`."""

import random
import re
from dataclasses import replace

import pytest

from bot.commands.catalogue import COMMANDS
from bot.model import Ticket
from bot.render.markdown import MAX_BODY
from tests.support.markers import cites, comment, named, skip
from tests.support.offered import ask_as_printed, slash_commands

A, B, C, D, SKIP, GATE, TODO = *(f"WORKAROUND_{x}" for x in "ABCD"), "skip-0000001", "skip-0000002", "todo-0000003"
MARKERS = (
    named(A, *cites("SWDEV-1"), path="src/legacy/a.cpp", owners=("@acme/gpu",)),
    named(B, *cites("SWDEV-2"), path="src/legacy/b.cpp", owners=("@acme/gpu", "@bob")),
    named(C, *cites(7), path="src/c.cpp"),
    named(D, path="old code/d.cpp", state="off"),
    skip(1, "SWDEV-1"),
    skip(2, gate=True),
    comment(3, name="TODO", path="docs/x.py"),
)


@pytest.fixture
def seven(story):
    """It tracks C. The two Jira keys cannot be read."""
    issue = story.issue(7)
    story.issue(9)
    story.tickets = {key: Ticket(key, "no-tracker", "its tracker is not set up") for key in ("SWDEV-1", "SWDEV-2")}
    story.support("rocm", "6.2")
    story.commit(*MARKERS)
    story.sweep()
    story.wait(days=2)
    return issue


def with_verdict(story, verdict):
    return [id for id, has in story.verdicts.items() if has == verdict and id != GATE]


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ("--path src/legacy", [A, B]),
        ("--path=src/legacy/", [A, B]),
        ("\N{EM DASH}path legacy", [A, B]),
        ("\N{EN DASH}Path ./src/legacy,", [A, B]),
        ("`--path src/legacy`", [A, B]),
        ("`--path` `src/legacy`", [A, B]),
        ("--path `src/legacy`", [A, B]),
        ('--path "old code"', [D]),
        ("--path=“old code”", [D]),
        ("--path '*.cpp'", [A, B, C, D]),
        ("--path .", [A, B, C, D, SKIP, TODO]),
        ("--path tests --path docs", [SKIP, TODO]),
        ("--ticket SWDEV-1", [A, SKIP]),
        ("--ticket swdev-1 --kind skip", [SKIP]),
        ("--ticket 7", [C]),
        ("--ticket #7", [C]),
        ("--ticket Acme/Widget#7", [C]),
        ("--verdict Unknown", [A, B, SKIP]),
        ("--owner @bob", [B]),
        ("`--owner acme/gpu --verdict unknown`", [A, B]),
        ("--kind todo", [TODO]),
    ],
)
@pytest.mark.parametrize(
    ("command", "verdict"),
    [("snooze 30d {}", "snoozed"), ("permanent {} so", "permanent")],
)
def test_options_choose_as_people_type_them(story, seven, options, ids, command, verdict):
    reply = story.ask(seven, f"/stopgap {command.format(options)}")
    assert with_verdict(story, verdict) == ids
    assert f"chose {len(ids)} marker" in reply
    assert all(f"`{id}`" in reply for id in ids)
    assert ("<details>" in reply) == (len(ids) > 3)


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("until --path legacy 2031-01-01", "waiting"),
        ("fixed-in --path legacy rocm 7.0", "waiting"),
        ("link --path legacy", "tracked"),
        ("link --path legacy to #9", "tracked"),
        ("track --path legacy", "tracked"),
        ("unlink --ticket SWDEV-1 --ticket SWDEV-2 --kind workaround", "untracked"),
    ],
)
def test_a_decision_takes_just_the_chosen_and_reset_takes_it_back(story, seven, command, verdict):
    before = story.verdicts
    ask_as_printed(story, seven, f"/stopgap {command}")
    assert story.verdicts == before | {A: verdict, B: verdict}
    assert "applies to 2 of them" in story.ask(seven, "/stopgap reset --path src")
    assert story.verdicts == before


def test_a_note_keeps_its_text(story, seven):
    story.ask(seven, "/stopgap note --owner bob \N{EM DASH} as slow as WORKAROUND_C, with `--path x`")
    notes = {item.marker.id: item.note.text for item in story.assessments if item.note}
    assert notes == {B: "as slow as WORKAROUND_C, with `--path x`"}


@pytest.mark.parametrize("command", ["adopt --path .", "adopt all --path ."])
def test_adopt_takes_what_has_lapsed_and_not_the_whole_backlog(story, seven, command):
    story.ask(seven, f"/stopgap {command}")
    assert [decision.ids for decision in story.observe().decisions] == [[D]]


def test_probe_leaves_out_gates_and_remove_what_has_no_proof(story, seven):
    assert "leaves out 1 gate" in ask_as_printed(story, seven, "/stopgap probe --kind skip")
    assert story.branches.asked == [SKIP]
    ask_as_printed(story, seven, "/stopgap probe --path legacy --tests Conv.* --path x")
    assert story.branches.asked == [A, B]
    ask_as_printed(story, seven, "/stopgap remove --kind workaround")
    assert story.branches.asked == [D]


def test_a_marker_that_no_patch_can_take_out_does_not_hold_up_the_rest(story, seven):
    story.commit(named(A, state="off"), named(B, state="off"))
    story.branches.unsafe = {B}
    reply = story.ask(seven, "/stopgap remove --verdict removable")
    assert (story.branches.asked, slash_commands(reply)) == ([A], [f"/stopgap remove {B}"])


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("snooze --path src/legcy 30d", "is in `src/legcy`. A path starts at the repository's root. Did you mean"),
        ("permanent --path legcy by design", "Did you mean `--path legacy`?"),
        ("permanent --path nowhere by design", "If that was the start of your text, leave out the dash."),
        ("snooze 30d \N{EM DASH}owner nobody", "`CODEOWNERS` gives no marker to `nobody`."),
        ("permanent --path unused by design", "No marker on the default branch is in `unused`."),
        ("permanent --verdict bogus by design", "There is no verdict `bogus`."),
        ("snooze --path sr 30d", "Did you mean `--path src`?"),
        ("snooze --path zz/zz 30d", "The markers have `src/legacy`"),
        ("snooze --ticket SWDEV-9 30d", "No marker has `SWDEV-9` as its tracking ticket."),
        ("snooze --ticket 1.5 30d", "After `--ticket`, write"),
        ("snooze --verdict overdue 30d", "No marker has the verdict `overdue`."),
        ("snooze --verdict unknwn 30d", "There is no verdict `unknwn`."),
        ("snooze --kind skip,todo 30d", "For several, repeat `--kind`."),
        ("snooze --kind version 30d", "No marker is of the kind `version`."),
        ("snooze --owner @carol 30d", "`CODEOWNERS` gives no marker to `@carol`."),
        ("snooze --owner bob --kind skip 30d", "`--owner bob` has 1 and `--kind skip` has 2. Leave one out."),
        ("link --verdict permanent", "has only gates"),
        ("snooze --paths src/legacy 30d", "Did you mean `--path`?"),
        ("permanent --path src --folder legacy by design", "There is no option `--folder`."),
        ("permanent --path src by design --verdict unknown", "Put every option directly after"),
        ("snooze --path --kind skip 30d", "Give a value after `--path`."),
        (f"snooze {'--kind skip ' * 51} 30d", "A command takes 50 options."),
        (f"permanent --path src {C} by design", "or choose with options, not both"),
        (f"remove {C} --path src", "not both"),
        ("reset --path src tests", "I cannot tell what `tests` is for."),
        ("reset --path src", "No decision was made"),
        ("permanent --path src", "Give the reason"),
        ("track --ticket 7", "It has a tracking ticket already."),
        ("remove --path legacy", "Nothing here is `removable`."),
        ("remove --path src --keep", "`--keep` is for one workaround."),
    ],
    ids=lambda text: text[:40],
)
def test_an_unclear_or_empty_choice_is_refused_and_what_is_offered_instead_works(story, seven, command, reply):
    said = story.ask(seven, f"/stopgap {command}")
    assert reply in said
    assert (story.observe().decisions, story.branches.proposals) == ([], [])
    for offered in slash_commands(said):
        ask_as_printed(story, seven, offered)


def test_a_value_that_matches_nothing_beside_one_that_does_is_named(story, seven):
    assert "`--path tsets` matched nothing." in story.ask(seven, "/stopgap snooze --path src --path tsets 1w")


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("path lengths are limited", "path lengths are limited"),
        ("--path to the driver", "path to the driver"),
        ("\N{EM DASH}owner wants it", "owner wants it"),
        ("\N{EM DASH} path src is by design", "path src is by design"),
        ("--kind of needed", "kind of needed"),
        ("--ticket was declined", "ticket was declined"),
        ("--verdict is final", "verdict is final"),
        ("--patch 3 needs it", "patch 3 needs it"),
        ("--fast-math needs it", "fast-math needs it"),
        ("it makes --path src work", "it makes --path src work"),
        (f"{C} --path src needs it", "path src needs it"),
    ],
)
def test_a_reason_that_looks_like_an_option_is_still_a_reason(story, seven, rest, reason):
    story.ask(seven, f"/stopgap permanent {rest}")
    assert [(decision.ids, decision.text) for decision in story.observe().decisions] == [([C], reason)]


@pytest.mark.parametrize(
    ("command", "ids"),
    [
        ("snooze 30d \N{EM DASH}owner is away", [C]),
        (f"snooze {A} 30d --path tests", [A]),
        ("adopt all -owner agreed", []),
    ],
)
def test_a_remark_after_a_whole_command_changes_nothing(story, seven, command, ids):
    story.ask(seven, f"/stopgap {command}")
    assert [decision.ids for decision in story.observe().decisions] == [ids]


def test_track_leaves_out_what_is_permanent(story, seven):
    story.ask(seven, "/stopgap permanent --path legacy by design")
    (undo,) = slash_commands(story.ask(seven, "/stopgap track --path legacy"))
    assert "applies to 2 of them" in story.ask(seven, "/stopgap track --path .")
    ask_as_printed(story, seven, undo)


def test_a_marker_that_comes_later_is_not_covered(story, seven):
    story.ask(seven, "/stopgap permanent --path src/legacy by design")
    story.commit(*MARKERS, named("WORKAROUND_NEW", path="src/legacy/a.cpp"))
    assert with_verdict(story, "permanent") == [A, B]


def test_a_choice_by_verdict_waits_while_a_ticket_fails_to_be_read(story, seven):
    story.unreadable = {7}
    story.repo.issues[9].say("/stopgap permanent --verdict unknown by design")
    story.sweep()
    story.unreadable = set()
    story.sweep()
    assert with_verdict(story, "permanent") == [A, B, SKIP]


def test_track_opens_one_issue_that_names_every_ticket(story, seven):
    reply = story.ask(seven, "/stopgap track --path .")
    (issue,) = story.repo.opened_with("tracking")
    assert ("applies to 4 of them" in reply, "`SWDEV-1` and `SWDEV-2`" in issue.body) == (True, True)


def test_two_tracks_that_overlap_leave_no_issue_empty(story, seven):
    seven.say("/stopgap track --ticket SWDEV-2\n/stopgap track --verdict unknown")
    seven.say(f"/stopgap track {SKIP}")
    story.sweep()
    first, second = story.repo.opened_with("tracking")
    assert ("SWDEV-1" in first.body, "SWDEV-2" in second.body, first.open, second.open) == (False, False, True, True)


def test_track_keeps_to_the_daily_cap_and_offers_a_way_on(story, seven):
    story.configure("{max_notifications: 1}")
    reply = story.ask(seven, "/stopgap track --ticket SWDEV-1\n/stopgap track --ticket SWDEV-2")
    assert len(story.repo.opened_with("tracking")) == 1
    (offered,) = slash_commands(reply.partition("daily cap of 1")[2])
    ask_as_printed(story, story.issue(10), offered)
    assert story.verdicts[B] == "tracked"


def crowd(size):
    """Their ids, statements and tests differ as real ones do, so their record compresses no better."""
    rng = random.Random(1)
    return [
        replace(
            skip(n, name=f"skip{rng.random()}", path=f"tests/part{n % 4}/test_{n % 100}.py", test=f"test_{n}"),
            id=f"skip-{rng.getrandbits(28):07x}",
            test_code=f"():\n    assert compute({rng.random()}, {rng.random()})",
        )
        for n in range(size)
    ]


@pytest.mark.parametrize("command", ["snooze {} 30d", "track {}"])
def test_two_thousand_are_refused_with_parts_that_fit(story, seven, command):
    story.commit(*crowd(2000))
    reply = story.ask(seven, f"/stopgap {command.format('--path tests')}")
    assert "That is 2,000 markers, and one reply can record about" in reply
    assert (story.observe().decisions, story.repo.opened_with("tracking")) == ([], [])
    part = re.search("`(--path [^`]+)` has 500", reply)[1]
    assert "chose 500 markers" in ask_as_printed(story, seven, f"/stopgap {command.format(part)}")


def test_a_decision_on_hundreds_names_them_and_outlives_a_rename_and_its_thread(story, seven):
    markers, nine = crowd(700), story.repo.issues[9]
    story.commit(*MARKERS, *markers)
    story.ask(nine, f"/stopgap permanent {A} by design")
    reply = story.ask(nine, "/stopgap permanent --path tests/part* by design")
    assert all(marker.id in reply for marker in markers)
    assert len(nine.comments[-1].body) <= MAX_BODY
    site = replace(markers[0].sites[0], test="test_renamed")
    story.commit(*MARKERS, replace(markers[0], id="skip-abcdef0", sites=(site,)), *markers[1:])
    story.sweep()
    nine.deleted = True
    story.sweep()
    assert with_verdict(story, "permanent") == [A, "skip-abcdef0", *(marker.id for marker in markers[1:])]


def test_a_lost_choice_holds_every_marker(story, seven):
    story.ask(seven, "/stopgap permanent --path legacy by design")
    reply = seven.comments[-1]
    reply.body = reply.body.replace('"decisions"', '"decisions":7,"x"')
    dashboard = story.repo.issues[1001]
    dashboard.body = dashboard.body.replace('"decisions"', '"decisions":7,"x"')
    assert {item.rule for item in story.assessments if item.marker.id in (A, B)} == {"lost_decision"}


def test_a_value_stays_text(story, seven):
    reply = story.ask(seven, "/stopgap snooze --owner @everyone<b>#12 30d")
    assert not re.search("[@<#]", re.sub("`[^`]*`", "", reply))


def test_every_command_that_takes_a_marker_takes_many():
    assert [command.name for command in COMMANDS if ("MARKER" in command.arguments) != command.takes_many] == []
