"""What each command does. Every sweep here starts from an empty data folder, and the one after it plans nothing."""

import pytest

from bot.commands.catalogue import COMMANDS
from tests.support.repos import macro

SEVEN, POOL = "WORKAROUND_ISSUE_7", "WORKAROUND_SLOW_POOL"


def test_help_status_and_scan_answer_and_change_nothing(seven, code, repo, ask):
    dashboard = repo.dashboard.body
    listed = ask(seven, "/stopgap help", by="bob")
    assert [command.name for command in COMMANDS if command.usage not in listed] == []
    status = ask(seven, "/stopgap status")
    assert [
        part for part in ("**tracked**. #7 is open.", "src/conv.cpp#L2", "#7 (tracks, by name)") if part not in status
    ] == []
    assert POOL in ask(repo.dashboard, "/stopgap status src/pool.cpp:2")
    assert f"{code.git('rev-parse', 'HEAD')[:9]}: 2 markers (1 tracked and 1 untracked)" in ask(seven, "/stopgap scan")
    assert repo.dashboard.body == dashboard


def test_asking_for_the_status_does_not_change_it(seven, apply, ask):
    seven.close()
    apply()
    assert ("**outlived**" in ask(seven, "/stopgap status", by="bob"), "stopgap:outlived" in seven.labels) == (
        True,
        True,
    )


def test_a_reply_does_not_make_an_issue_stopgaps_own(seven, repo, ask):
    other = repo.issue(labels=["workaround"])
    ask(other, "/stopgap help")
    assert (other.labels, len(other.comments)) == (["workaround"], 2)


def test_link_and_unlink(seven, repo, ask):
    cause = repo.issue(20)
    assert ask(cause, f"/stopgap link {POOL}").startswith(f"Linked `{POOL}` to #20.")
    assert (ask.verdicts[POOL], cause.labels) == ("tracked", ["workaround"])
    ask(seven, f"/stopgap unlink `{SEVEN.lower()}`")
    assert (ask.verdicts[SEVEN], seven.labels) == ("untracked", [])
    ask(seven, "/stopgap reset")
    assert (ask.verdicts, seven.labels) == ({SEVEN: "tracked", POOL: "tracked"}, ["workaround"])


@pytest.mark.parametrize(
    ("typed", "ref"),
    [
        ("#7", "acme/widget#7"),
        ("to 7, thanks", "acme/widget#7"),
        ("<https://github.com/other/lib/issues/3>", "other/lib#3"),
        ("SWDEV-12.", "SWDEV-12"),
        ("-> (#7)", "acme/widget#7"),
        ("heremaps/harp#12", "heremaps/harp#12"),
    ],
)
def test_a_ticket_may_be_spelt_as_in_the_code_and_named_in_a_pull_request(seven, repo, sweep, ask, typed, ref):
    ask(repo.issue(pull="unmerged"), f"/stopgap link {POOL} {typed}")
    assert sweep().markers[POOL]["links"] == [{"ref": ref, "role": "tracks", "source": "command"}]


def test_a_link_leads_to_the_root_cause_and_the_symptom_is_never_reopened(code, repo, hub, apply, ask):
    files = {"CMakeLists.txt": f'option({SEVEN} "" ON)', "Jenkinsfile": f"// {SEVEN}: run serially\nsh 'ctest -j1'"}
    code.commit(files | {".github/stopgap.yml": "policy: {reopen_after_days: 0}"})
    symptom, cause = repo.issue(7), repo.issue(8)
    apply()
    ask(symptom, f"/stopgap link {SEVEN} #8")
    symptom.close()
    assert apply().verdicts == {SEVEN: "tracked"}
    assert "CMakeLists.txt#L1" in cause.comments[0].body
    cause.close()
    symptom.reopen()
    symptom.close()  # now the one closed last
    apply()
    assert (cause.open, symptom.open, len(symptom.comments)) == (True, False, 3)


def test_a_jira_macro_is_linked_relabelled_reopened_noted_and_made_permanent(code, repo, hub, apply, ask):
    name = "WORKAROUND_SWDEV_266868"
    policy = "policy: {reopen_after_days: 0, verdicts: {outlived: {remove: [bug, correctness]}}}"
    code.commit({"a.cpp": macro(name), ".github/stopgap.yml": policy})
    issue = repo.issue(670, labels=["bug", "correctness", "gpu"])
    apply()
    ask(issue.close(), f"/stopgap link {name}")
    assert (issue.open, issue.labels) == (True, ["gpu", "workaround", "stopgap:outlived"])
    assert "`/stopgap permanent " in issue.comments[-1].body
    ask(issue, "/stopgap note halves the speed on gfx10")
    note = "Note by alice on 2030-01-07: `halves the speed on gfx10`"
    assert [note in text for text in (ask(issue, "/stopgap status"), issue.comments[2].body, repo.dashboard.body)] == [
        True
    ] * 3
    ask(issue, "/stopgap permanent the hardware cannot do better", by="tess")
    assert (ask.verdicts, issue.open, issue.labels) == ({name: "permanent"}, False, ["gpu", "workaround"])
    assert "On 2030-01-07, tess declared it part of the design: `the hardware cannot do better`" in repo.dashboard.body


def test_a_reopened_issue_stays_open_until_all_its_markers_are_permanent(seven, code, apply, ask):
    code.commit({"b.cpp": macro(f"{SEVEN}_FP16")})
    seven.close()
    apply()
    ask(seven, f"/stopgap permanent {SEVEN} by design")
    assert seven.open
    ask(seven, f"/stopgap permanent {SEVEN}_FP16: likewise")
    assert not seven.open


def test_an_issue_that_a_person_opened_is_not_closed(seven, ask):
    ask(seven, "/stopgap permanent - by design")
    assert (ask.verdicts[SEVEN], seven.open) == ("permanent", True)


def test_a_snooze_survives_a_move_and_counts_from_its_comment(seven, code, hub, sweep, apply):
    seven.say("/stopgap snooze 30d")
    seven.close()
    hub.wait(days=5)
    assert apply().markers[SEVEN]["reason"] == "On 2030-01-09, alice put it off until 2030-02-08."
    code.commit({"src/conv.cpp": None, "new/a.cpp": macro(SEVEN), "new/b.cpp": macro(SEVEN)})
    hub.wait(days=24)
    marker = apply().markers[SEVEN]
    assert (marker["verdict"], [site["role"] for site in marker["sites"]].count("definition")) == ("snoozed", 2)
    assert (seven.open, len(seven.comments)) == (False, 3)
    hub.wait(days=1)
    assert (apply().verdicts[SEVEN], seven.open) == ("outlived", True)


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("1 week and 7 days", "2030-01-23"),
        (f"{SEVEN} for 1m, please", "2030-02-08"),
        ("until `2031-3-1`.", "2031-03-01"),
    ],
)
def test_spans_and_dates(seven, ask, typed, day):
    assert ask(seven, f"/stopgap snooze {typed}") == f"Snoozed `{SEVEN}` until {day}."


def test_a_decision_on_a_skip_survives_a_twin_in_another_file(seven, code, sweep, ask):
    source = "void SetUp() { SKIP_IF_ASAN(); }"
    code.commit({"a.cpp": source})
    ask(seven, "/stopgap snooze SKIP_IF_ASAN 30d")
    code.commit({"b.cpp": source})
    skips = [marker for marker in sweep().markers.values() if marker["kind"] == "skip"]
    assert [(skip["sites"][0]["path"], skip["verdict"]) for skip in skips] == [
        ("a.cpp", "snoozed"),
        ("b.cpp", "untracked"),
    ]


def test_a_decision_stays_with_its_own_skip_when_a_twin_in_its_file_goes(seven, code, sweep, ask):
    skips = [f'if({name}) GTEST_SKIP() << "Fails, see #7";\n' for name in "ab"]
    code.commit({"t.cpp": "TEST(A, B) {\n" + "".join(skips) + "}"})
    first = next(id for id, marker in sweep().markers.items() if marker["kind"] == "skip")
    ask(seven, f"/stopgap snooze {first} 30d")
    for skip, verdict in zip(skips, ["snoozed", "tracked"], strict=True):
        code.commit({"t.cpp": f"TEST(A, B) {{\n{skip}}}"})
        assert [m["verdict"] for m in sweep().markers.values() if m["kind"] == "skip"] == [verdict]


def test_adopt_takes_one_or_all_out_of_the_backlog(code, repo, apply, ask):
    code.commit({f"{n}.cpp": macro(f"WORKAROUND_ISSUE_{n}") for n in (1, 2, 3)})
    issues = [repo.issue(n).close() for n in (1, 2, 3)]
    apply()
    ask(repo.dashboard, "/stopgap adopt WORKAROUND_ISSUE_2")
    assert [len(issue.comments) for issue in issues] == [0, 1, 0]
    ask(repo.dashboard, "/stopgap adopt all")
    assert [len(issue.comments) for issue in issues] == [1, 1, 1]


def test_track_opens_one_issue_which_follows_the_marker_to_its_end(seven, code, repo, apply, ask):
    seven.say(f"/stopgap track {POOL}")
    assert "has a tracking ticket already" in ask(repo.dashboard, f"/stopgap track {POOL}")
    (tracking,) = repo.opened_with("tracking:")
    assert seven.comments[-1].body.startswith(f"Opened #{tracking.number} to track `{POOL}`.")
    assert (tracking.title, tracking.labels, tracking.comments) == (f"Retire {POOL}", ["stopgap", "workaround"], [])
    assert (ask.verdicts[POOL], "src/pool.cpp#L2" in tracking.body) == ("tracked", True)
    code.commit({"src/pool.cpp": None})
    apply()
    assert not tracking.open


def test_commands_apply_in_the_order_of_their_comments_and_share_a_reply_within_one(seven, repo, ask):
    seven.say("/stopgap permanent by design")
    repo.dashboard.say(f"/stopgap reset {SEVEN}")
    reply = ask(seven, "First this.\r\n/stopgap status\r\n/stopgap snooze 3d\r\n/stopgap status\r\nThanks")
    assert (reply.index("**tracked**") < reply.index("**snoozed**"), ask.verdicts[SEVEN]) == (True, "snoozed")


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("snoze 30d", "Did you mean `/stopgap snooze 30d`?"),
        ("frobnicate", "`/stopgap help` lists them"),
        ("permanent WORKAROUND_ISUE_7 by design", f"Did you mean `{SEVEN}`"),
        ("permanent WORKAROUND_ISSUE by design", f"Did you mean `{SEVEN}`"),
        ("reset pool", f"Did you mean `{POOL}`"),
        ("snooze WORKAROUND_TWIN 3d", "matches 2 markers: `a:WORKAROUND_TWIN` and `b:WORKAROUND_TWIN`"),
        ("permanent", "Give the reason"),
        ("note " + "x" * 501, "Shorten it to 500"),
        ("snooze", "Say for how long"),
        ("snooze 01/02/2031", "I cannot read `01/02/2031`"),
        ("snooze 2031-02-30", "There is no day"),
        ("snooze 2020-01-01", "must end in the future"),
        ("snooze 99999y", "within ten years"),
        (f"snooze 30d for {POOL}", "Give one marker directly after"),
        (f"permanent for {POOL}: by design", "Give one marker directly after"),
        (f"permanent {SEVEN} {POOL} by design", "Give one marker directly after"),
        (f"reset please {POOL}", "Give one marker directly after"),
        ("link", "Name the marker"),
        (f"link {POOL} soon", "I cannot read `soon` as a ticket"),
        (f"link {POOL} #1001", "Stopgap's dashboard"),
        (f"unlink {SEVEN} #9", "Its tracking links: `acme/widget#7`"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_gets_one_reply_that_says_what_to_type_and_changes_nothing(seven, code, sweep, ask, typed, hint):
    twins = {f"{area}/t.c": macro("WORKAROUND_TWIN") for area in "ab"}
    code.commit(twins | {".github/stopgap.yml": "areas: {a: {}, b: {}}"})
    before = sweep().markers
    assert hint in ask(seven, f"/stopgap {typed}")
    assert sweep().markers == before


def test_explain_knows_the_decisions(seven, code, stopgap, ask):
    ask(seven, "/stopgap note slow\n/stopgap snooze 30d")
    out = stopgap("explain", SEVEN, code.path, "--repo", "acme/widget").out
    assert ("VERDICT: snoozed" in out, "Note by alice on 2030-01-09: slow" in out) == (True, True)
