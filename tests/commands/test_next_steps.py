"""Every verdict leaves a next step, and every command that a reply offers runs as it is printed."""

from dataclasses import replace

import pytest

from bot.commands.catalogue import COMMANDS
from bot.model import VERDICTS, Ticket
from tests.support.markers import cites, comment, dangling, named, run_summary, skip
from tests.support.offered import ask_as_printed, slash_commands

MARKERS = (
    named("WORKAROUND_DEAD", state="off"),
    dangling("WORKAROUND_STALE", on="2025-01-01"),
    named("WORKAROUND_CLOSED", *cites(2)),
    named("WORKAROUND_DECLINED", *cites(3)),
    named("WORKAROUND_IDLE", *cites(4)),
    named("WORKAROUND_OPEN", *cites(7)),
    named("WORKAROUND_WAITS", until="2040-01-01"),
    named("WORKAROUND_SNOOZED"),
    named("WORKAROUND_BARE"),
    named("WORKAROUND_PRIVATE", *cites("SWDEV-1")),
    named("WORKAROUND_FAULT", *cites("SWDEV-2")),
    named("WORKAROUND_ENDS", *cites("SWDEV-1"), until='milestone "Q3"'),
    replace(named("WORKAROUND_AREA", *cites("SWDEV-1")), id="old code:WORKAROUND_AREA", area="old code"),
    skip(1, 2),
    skip(2, gate=True),
    skip(3),
    comment(4, 2),
    comment(5, 2, name="TODO"),
)


@pytest.fixture
def nine(story):
    story.issue(4)
    story.wait(days=400)
    story.issue(2).close(), story.issue(3).close("not_planned"), story.issue(7)
    story.tickets["SWDEV-1"] = Ticket("SWDEV-1", "no-tracker", "its tracker is not set up")
    story.runs = {"skip-0000003": run_summary(linux=(20, 0), windows=(0, 3))}
    story.support("rocm", "6.2")
    story.commit(*MARKERS)
    issue = story.issue(9)
    story.ask(issue, "/stopgap snooze WORKAROUND_SNOOZED 1y")
    return issue


def test_these_markers_have_every_verdict(story, nine):
    assert set(story.verdicts.values()) == set(VERDICTS)


@pytest.mark.parametrize("id", [marker.id for marker in MARKERS])
@pytest.mark.parametrize("command", ["status", "track", "probe", "remove"])
def test_what_a_reply_offers_works(story, nine, command, id):
    reply = story.ask(nine, f"/stopgap {command} {id}")
    offered = slash_commands(reply)
    if command == "status":
        assert offered or any(words in reply for words in ("Nothing is due", "delete the comment", "`stopgap remove"))
    for one in offered:
        ask_as_printed(story, nine, one)


def test_a_held_marker_is_told_how_to_go_on(story, nine):
    story.repo.issues[1001].body = "Wiped."
    story.ask(nine, "/stopgap status WORKAROUND_BARE")
    nine.comments[1].body = nine.comments[1].body.replace('"decisions"', '"decisions":7,"x"')
    story.repo.issues[1001].body = "Wiped."
    (offered,) = slash_commands(story.ask(nine, "/stopgap status WORKAROUND_SNOOZED"))
    assert "goes on" in ask_as_printed(story, nine, offered)


VALUES = {"REF": "#7", "REASON": "by design", "TEXT": "slow", "WHEN": "2040-01-01", "NAME": "rocm", "VERSION": "7.0"}


@pytest.mark.parametrize("row", range(len(COMMANDS) + 1))
def test_each_command_of_the_help_runs(story, nine, row):
    """The last is its example. In the table, a marker and the other words in capitals are filled in."""
    offered = slash_commands(story.ask(nine, "/stopgap help"))
    assert len(offered) == len(COMMANDS) + 1
    usage = offered[row].replace("[", "").replace("]", "").replace(" or all", "")
    marker = {"unlink": "WORKAROUND_OPEN", "track": "WORKAROUND_BARE"}.get(usage.split()[1], "WORKAROUND_CLOSED")
    ask_as_printed(story, nine, usage, VALUES | {"MARKER": marker, "FILTER": "Conv.*"})
