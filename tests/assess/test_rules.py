"""Given this marker and these facts, exactly this verdict."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from bot.assess import assess
from bot.assess.facts import Facts, History, Reached, Remembered, Unread
from bot.assess.floors import Floor, Floors
from bot.assess.pins import Fix, PinStatus
from bot.assess.reverts import Landing, RevertStatus
from bot.ends import Until
from bot.model import (
    Condition,
    Decision,
    Filing,
    GuardedDefinition,
    Guards,
    Introduced,
    Link,
    Macro,
    Problem,
    Scan,
    Ticket,
)
from bot.runs import PlatformRuns, RunSummary
from bot.verdicts import Proof
from tests.support.markers import cites, dangling, guess, named, skip

NOW = datetime(2030, 1, 7, tzinfo=UTC)
THEN = datetime(2029, 3, 4, tzinfo=UTC)
X, SEVEN, EIGHT, UPSTREAM = "WORKAROUND_X", "acme/widget#7", "acme/widget#8", "other/lib#5"
ROCM = Floors({"rocm": Floor("rocm", frozenset({"HIP"}), "6.2", releases=({"HIP": (602, 10**9)},))})
NO_ROCM = Floors({"rocm": Floor("rocm", frozenset({"HIP"}), fault="versions.txt is not in the tree")})
FIX = Fix("other/lib", "f" * 40, 6)
REVERT = Landing("e" * 40, 9)


def all_of(*markers, complete=True, tickets=(), **facts):
    scan = Scan("acme/widget", "c" * 40, markers, () if complete else (Problem("lost.c", "it is missing"),))
    return assess(Facts(scan, NOW, timedelta(180), tickets={ticket.ref: ticket for ticket in tickets}, **facts))


def one(marker, **facts):
    (item,) = all_of(marker, **facts)
    assert isinstance(item.basis, Proof) == (item.verdict == "removable")
    return item


def opened(ref=SEVEN, **fields):
    return Ticket(ref, "open", **fields)


def closed(ref=SEVEN, **fields):
    return Ticket(ref, "closed", closed_at=THEN, **fields)


def decision(action, id=X, file="", **fields):
    return Decision(action, {id: file} if id else {}, "alice", THEN, 1, 7, **fields)


def guarded(value="", under=(), sets=None, **fields):
    own = (GuardedDefinition(tuple(under), value, sets),)
    guards = Guards(own, own, **({"borrowers": (), "decisive": True, "by_presence": False} | fields))
    return replace(named(X, state="conditional"), macro=Macro(guards=guards))


def runs(*platforms, placed=True, needed=20):
    return RunSummary(platforms, needed, 14, placed, THEN)


def pinned(reverts, fix=FIX, ticket=UPSTREAM):
    return {ticket: (PinStatus(ticket, "deps.txt", fix, reverts, "it could not be read"),)}


@pytest.mark.parametrize(
    ("tickets", "verdict", "reason"),
    [
        ([opened()], "tracked", f"{SEVEN} is open."),
        ([opened(), opened(EIGHT)], "tracked", f"{SEVEN} and {EIGHT} are open."),
        ([opened(), closed(EIGHT)], "tracked", f"{SEVEN} is open."),
        ([opened(touched_at=NOW - timedelta(179))], "tracked", "is open."),
        ([opened(touched_at=NOW - timedelta(180))], "overdue", "no activity by a person since 2029-07-11."),
        ([closed()], "outlived", f"{SEVEN} was closed on 2029-03-04."),
        ([closed(closed_by_bot=True)], "outlived", "closed by a bot"),
        ([closed(migrated=True)], "outlived", "closed by migration on 2029-03-04, not fixed"),
        ([closed(is_pull=True)], "outlived", "closed without being merged"),
        ([Ticket(SEVEN, "merged", is_pull=True)], "outlived", f"{SEVEN} was merged."),
        ([closed(declined=True), closed(EIGHT)], "undecided", "closed as not planned on 2029-03-04."),
        ([closed(), Ticket(EIGHT, "unreadable", "it timed out")], "unknown", "could not be read: it timed out."),
        ([Ticket("KEY-1", "no-tracker", "none is set up")], "unknown", "KEY-1 could not be read: none is set up."),
        ([closed(), Ticket("KEY-1", "no-tracker")], "outlived", f"{SEVEN} was closed"),
        ([], "untracked", "Neither its name nor its comment"),
    ],
)
def test_tickets_alone_never_prove_anything(tickets, verdict, reason):
    item = one(named(X, *cites(*(ticket.ref for ticket in tickets))), tickets=tickets)
    assert (item.verdict, reason in item.reason.text) == (verdict, True)


def test_a_ticket_that_was_not_looked_up_is_not_closed():
    assert one(named(X, *cites(7))).verdict == "unknown"


@pytest.mark.parametrize(
    ("marker", "verdict"),
    [(named(X, *cites(7)), "unknown"), (named(X, guess(7)), "outlived"), (skip(1, 7), "outlived")],
)
def test_in_an_incomplete_scan_only_a_macros_comments_may_cite_more(marker, verdict):
    assert one(marker, tickets=[closed()], complete=False).verdict == verdict


@pytest.mark.parametrize(
    ("marker", "facts", "rule", "reason"),
    [
        (named(X, state="off"), {}, "dead_code", "off at its only definition, and nothing in the tree switches it on."),
        (named(X, state="off", overridable=True), {}, "dead_code", "a build elsewhere could override the default"),
        (dangling(X, on="2025-02-03"), {}, "stale_comment", "deleted in ddddddddd on 2025-02-03."),
        (guarded("HIP < 602"), {"floors": ROCM}, "version_guard", "guard, HIP < 602, keeps it off on every"),
        (
            guarded(under=[Condition("HIP >= 600", holds=False)], sets="on", by_presence=True),
            {"floors": ROCM},
            "version_guard",
            "(from rocm 6.2)",
        ),
    ],
)
def test_the_code_proves_it_only_in_a_complete_scan(marker, facts, rule, reason):
    item = one(marker, **facts)
    assert (item.verdict, item.rule, reason in item.reason.text) == ("removable", rule, True)
    assert one(marker, complete=False, **facts).verdict == "untracked"


@pytest.mark.parametrize(
    ("marker", "floors", "verdict", "reason"),
    [
        (guarded("HIP < 603"), ROCM, "untracked", ""),
        (guarded("HIP < 602 || GFX"), ROCM, "untracked", ""),
        (guarded("CUDA < 12"), ROCM, "untracked", ""),
        (guarded("HIP < 602"), Floors(), "untracked", ""),
        (guarded("HIP < 602", decisive=False), ROCM, "untracked", ""),
        (guarded("HIP < 602", by_presence=True), ROCM, "untracked", ""),
        (guarded("HIP < 602", borrowers=("old",)), Floors(ROCM.everywhere, {"old": {}}), "untracked", ""),
        (guarded("HIP > 400"), ROCM, "untracked", "Its version guard holds on every supported version."),
        (guarded("HIP < 602"), NO_ROCM, "unknown", "rocm is not known: versions.txt is not in the tree."),
    ],
)
def test_a_guard_that_may_hold_is_no_proof(marker, floors, verdict, reason):
    item = one(marker, floors=floors)
    assert (item.verdict, reason in item.reason.text) == (verdict, True)


@pytest.mark.parametrize(
    ("fixes", "verdict", "reason"),
    [
        (["rocm 6.2"], "removable", "fixed in rocm 6.2, and the oldest supported version is rocm 6.2."),
        (["rocm 6.10"], "waiting", "but rocm 6.2 is still supported."),
        (["rocm 7.0", "rocm 6.1"], "removable", "fixed in rocm 6.1"),
        (["rocm 6.1", "cuda 12"], "unknown", "cuda 12, but the oldest supported version is not known."),
        (["rocm 7.0", "cuda 12"], "waiting", "rocm 7.0"),
    ],
)
def test_it_needs_the_last_recorded_fix_of_every_dependency(fixes, verdict, reason):
    item = one(named(X), floors=ROCM, decisions=tuple(decision("fixed-in", text=text) for text in fixes))
    assert (item.verdict, reason in item.reason.text) == (verdict, True)


@pytest.mark.parametrize(
    ("summary", "verdict", "words"),
    [
        (runs(PlatformRuns("a", True, 20)), "removable", "passed 20 times or more with no failure on a. It applies"),
        (runs(PlatformRuns("a", True, 1), needed=1), "removable", "passed once or more"),
        (runs(PlatformRuns("a", True, 20), PlatformRuns("b", False, 0, 3)), "removable", "no other known platform"),
        (runs(PlatformRuns("a", True, 19)), "untracked", "had fewer than the 20 passes needed on a."),
        (runs(PlatformRuns("a", True, 99, 1, node="n1")), "untracked", "failed on a. On a, only the node n1 failed."),
        (runs(PlatformRuns("a", True, 20), PlatformRuns("b", True)), "untracked", "on a, and had fewer"),
        (runs(PlatformRuns("a", True, 20), PlatformRuns("b", True, 0, 1)), "narrowable", "on a, and failed on b."),
        (runs(PlatformRuns("a", True), PlatformRuns("b", False, 20)), "untracked", "Passes on b count for nothing"),
        (runs(PlatformRuns("a", False, 20), placed=False), "untracked", "It is not known which platforms"),
        (replace(runs(PlatformRuns("a", True, 20)), doubts=("Who else?",)), "untracked", "no proof yet. Who else?"),
    ],
)
def test_tests_must_pass_wherever_the_skip_applies(summary, verdict, words):
    item = one(skip(1), runs={skip(1).id: summary})
    assert (item.verdict, words in item.runs.words.text, item.tested) == (verdict, True, verdict != "untracked")


def test_a_gate_stays_whatever_its_tests_or_a_snooze_say():
    gate = skip(1, gate=True)
    snooze = decision("snooze", gate.id, until=NOW + timedelta(1))
    item = one(gate, runs={gate.id: runs(PlatformRuns("a", True, 20))}, decisions=(snooze,))
    assert (item.verdict, item.rule, item.runs) == ("permanent", "gate", None)


def test_results_that_could_not_be_read_are_told_from_none():
    assert [one(skip(1), runs=runs).runs_unread for runs in ({skip(1).id: Unread("no database")}, {})] == [True, False]


@pytest.mark.parametrize(
    ("until", "reached", "verdict", "reason"),
    [
        ("2030-01-07", None, "outlived", "It was meant to last until 2030-01-07."),
        ("2030-01-08", None, "waiting", "It is meant to last until 2030-01-08."),
        ("rocm 6.2", None, "outlived", "the oldest supported version has reached that"),
        ("rocm 6.3", None, "waiting", "the oldest supported version is older"),
        ("milestone Q3", Reached(True, date(2029, 9, 30)), "outlived", "which was closed on 2029-09-30"),
        ("milestone Q3", Reached(True), "waiting", "which is not closed yet"),
        ("milestone Q3", Unread("offline"), "unknown", "which could not be read"),
        ("milestone Q3", Reached(False), "untracked", "Note that this repository has no milestone"),
        ("release 2.0", Reached(False), "waiting", "which is not published yet"),
        ("03/04/2031", None, "untracked", "Note that its date 03/04/2031 can be read in more than one way"),
        ("the driver is mended", None, "untracked", "Neither"),
    ],
)
def test_an_end_is_no_proof(until, reached, verdict, reason):
    schedule = {Until("milestone", "Q3"): reached, Until("release", "2.0"): reached}
    item = one(named(X, until=until), floors=ROCM, schedule=schedule)
    assert (item.verdict, reason in item.reason.text) == (verdict, True)


def test_an_end_at_a_version_is_unknown_without_the_minimum():
    assert one(named(X, until="rocm 6.2"), floors=NO_ROCM).verdict == "unknown"


@pytest.mark.parametrize(
    ("reverts", "verdict", "reason"),
    [
        (RevertStatus(True), "removable", "by fffffffff (other/lib#6), and the pin in deps.txt contains that and no"),
        (RevertStatus(True, copy="c" * 40), "removable", "and copied as ccccccccc"),
        (RevertStatus(True, REVERT, restored=Landing("b" * 40)), "removable", "and bbbbbbbbb reverted the revert"),
        (RevertStatus(False), "waiting", "which the pin in deps.txt does not contain."),
        (RevertStatus(True, REVERT), "waiting", "also contains its revert, eeeeeeeee (other/lib#9)."),
        (RevertStatus(True, REVERT, sure=False), "waiting", "what reads as its revert"),
        (RevertStatus(True, REVERT, again=Landing("a" * 40, 11)), "waiting", "If it is, cite that pull request."),
        (None, "unknown", "has a fix for other/lib#5 is not known: it could not be read."),
    ],
)
def test_the_pin_must_have_the_fix_and_no_revert(reverts, verdict, reason):
    item = one(named(X, *cites(UPSTREAM)), tickets=[closed(UPSTREAM)], pins=pinned(reverts))
    assert (item.verdict, reason in item.reason.text, item.reason.refs[0]) == (verdict, True, UPSTREAM)


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        (opened(), "removable"),
        (closed("third/lib#1"), "removable"),
        (opened("third/lib#1"), "tracked"),
        (Ticket("third/lib#1", "merged", is_pull=True), "outlived"),
        (Ticket("third/lib#1", "unreadable"), "unknown"),
    ],
)
def test_a_pin_proves_nothing_while_another_outside_ticket_is_unsettled(other, verdict):
    marker = named(X, *cites(UPSTREAM, other.ref))
    assert one(marker, tickets=[closed(UPSTREAM), other], pins=pinned(RevertStatus(True))).verdict == verdict


@pytest.mark.parametrize(("stand_in", "verdict"), [(opened(), "tracked"), (closed(), "outlived")])
def test_a_ticket_out_of_reach_neither_holds_up_the_issue_that_stands_in_nor_lets_a_pin_prove(stand_in, verdict):
    private = Ticket("third/lib#1", "unreadable", denied=True)
    item = one(
        named(X, *cites(UPSTREAM, private.ref)),
        tickets=[closed(UPSTREAM), private, stand_in],
        pins=pinned(RevertStatus(True)),
        decisions=(decision("link", ref="#7"),),
    )
    assert item.verdict == verdict


def test_citing_the_second_landing_of_a_reverted_fix_makes_that_the_fix():
    again = "other/lib#11"
    pins = pinned(RevertStatus(True, REVERT, again=Landing("a" * 40, 11)))
    pins |= pinned(RevertStatus(True), Fix("other/lib", "a" * 40, 11), again)
    item = one(named(X, *cites(UPSTREAM, again)), tickets=[closed(UPSTREAM), closed(again)], pins=pins)
    assert (item.verdict, item.reason.text.startswith(f"{again} was merged as")) == ("removable", True)


@pytest.mark.parametrize(
    ("fixed_in", "reverts", "until", "verdict"),
    [
        ("rocm 6.1", RevertStatus(True), "2031-01-01", "removable"),
        ("rocm 6.1", RevertStatus(False), "", "waiting"),
        ("rocm 7.0", RevertStatus(True), "2020-01-01", "waiting"),
        ("rocm 6.1", None, "2031-01-01", "unknown"),
    ],
)
def test_the_strongest_signal_wins_but_every_fix_is_needed(fixed_in, reverts, until, verdict):
    facts = {"floors": ROCM, "decisions": (decision("fixed-in", text=fixed_in),), "pins": pinned(reverts)}
    assert one(named(X, *cites(UPSTREAM), until=until), tickets=[closed(UPSTREAM)], **facts).verdict == verdict


@pytest.mark.parametrize(
    ("decisions", "verdict"),
    [
        ([decision("permanent", text="by design")], "permanent"),
        ([decision("snooze", until=NOW + timedelta(1))], "snoozed"),
        ([decision("snooze", until=NOW)], "removable"),
        ([decision("permanent", text="by design"), decision("reset")], "removable"),
        ([decision("permanent", "WORKAROUND_OTHER", text="by design")], "removable"),
        ([decision("permanent", "WORKAROUND_OLD_NAME", text="by design", tickets=(SEVEN,))], "permanent"),
        ([decision("permanent", "WORKAROUND_GONE", text="by design", tickets=(SEVEN,), siblings=(X,))], "removable"),
        ([decision("note", text="later"), decision("adopt"), decision("a newer action")], "removable"),
    ],
)
def test_a_maintainers_word_outranks_proof(decisions, verdict):
    assert one(named(X, *cites(7), state="off"), tickets=[opened()], decisions=tuple(decisions)).verdict == verdict


def test_a_link_makes_a_gate_debt_until_it_is_cut():
    gate = skip(1, gate=True)
    link, unlink = (decision(action, gate.id, ref="#7") for action in ("link", "unlink"))
    assert one(gate, tickets=[opened()], decisions=(link,)).verdict == "tracked"
    assert one(gate, tickets=[opened()], decisions=(link, unlink)).verdict == "permanent"


@pytest.mark.parametrize(("suffix", "verdict"), [("-ab12", "permanent"), ("-2", "untracked")])
def test_a_decision_follows_a_skip_whose_duplicate_in_another_file_has_gone(suffix, verdict):
    made = decision("permanent", skip(1).id + suffix, "test_conv.py", text="by design")
    assert one(skip(1), decisions=(made,)).verdict == verdict


@pytest.mark.parametrize(("announced", "left"), [({}, 1), ({7: THEN - timedelta(1)}, 1), ({7: NOW}, 0)])
def test_a_stopgap_outside_the_code_ends_when_its_issue_is_closed_after_the_notice(announced, left):
    made = decision("until", "", text="2029-06-01")
    found = all_of(tickets=[closed()], decisions=(made,), remembered=Remembered(ends_announced=announced))
    assert [(item.marker.id, item.verdict) for item in found] == [("stopgap-7", "outlived")] * left


@pytest.mark.parametrize(
    ("filing", "verdict", "reason"),
    [
        (Filing(datetime(2024, 4, 1, tzinfo=UTC)), "outlived", "was closed"),
        (Filing(THEN), "untracked", "it was opened on 2029-03-04, long after the marker was added"),
        (Filing(datetime(2024, 1, 1, tzinfo=UTC), True), "untracked", "a pull request that nothing ties"),
        (Filing(datetime(2024, 1, 1, tzinfo=UTC), True, f"Add {X}."), "outlived", "was closed"),
    ],
)
def test_a_ticket_can_show_that_a_number_in_a_name_meant_another(filing, verdict, reason):
    item = one(named(X, guess(7)), tickets=[closed(filing=filing)])
    assert (item.verdict, reason in item.reason.text) == (verdict, True)


def test_remembered_history_stands_in_for_a_scan_that_has_none():
    history = {X: History(deleted=Introduced("d" * 40, date(2025, 2, 3)))}
    assert one(named(X, state="mentioned"), remembered=Remembered(history)).rule == "stale_comment"
    assert one(named(X), remembered=Remembered(history)).verdict == "untracked"


@pytest.mark.parametrize(
    ("link", "remark"),
    [
        (Link(SEVEN, "tracks", "thread"), "is from a maintainer's mention"),
        (Link(SEVEN, "tracks", "pull"), "is from the pull request that added the macro."),
        (Link(SEVEN, "tracks", "pull", closer=(9, THEN)), "closed by pull request #9, which added this workaround"),
    ],
)
def test_a_reason_says_where_an_inferred_link_came_from_and_a_maintainer_can_cut_it(link, remark):
    facts = {"tickets": [closed()], "remembered": Remembered(inferred_links={X: (link,)})}
    assert remark in one(named(X), **facts).reason.text
    assert one(named(X), decisions=(decision("unlink", ref="#7"),), **facts).verdict == "untracked"


def test_only_the_markers_that_the_facts_were_read_for_get_a_verdict():
    assert [item.marker.id for item in all_of(named(X), skip(1), only=frozenset({X}))] == [X]
