"""Macros whose code cites no GitHub issue, and the issues that GitHub has for them."""

import pytest

from tests.support.hub_http import PAGE
from tests.support.repos import macro

NAME = "WORKAROUND_SWDEV_266868"
AT_ONCE = "policy: {reopen_after_days: 0}"


def links(run, id=NAME):
    found = run.markers[id]["links"]
    return {int(link["ref"].partition("#")[2]): link["role"] for link in found if link["source"] in ("thread", "pull")}


@pytest.fixture
def commit(code):
    return code.commit({"src/conv.cpp": macro(NAME)})


@pytest.fixture
def twin(commit, repo, hub):
    """Said too long ago for anything but the search to find it."""
    issue = repo.issue(670, title="Wrong results on gfx10", labels=["bug", "correctness"])
    issue.say(f"Disabled for now with `{NAME}`, at half the speed.", by="tess")
    hub.wait(days=30)
    return issue


def test_the_issue_whose_thread_names_the_macro_is_told_relabelled_and_reopened(twin, code, hub, apply):
    code.configure("policy: {reopen_after_days: 0, verdicts: {outlived: {remove: [bug, correctness]}}}")
    assert apply().verdicts == {NAME: "tracked"}
    hub.wait(days=2)
    twin.close()
    assert apply().verdicts == {NAME: "outlived"}
    notice = twin.comments[-1].body
    assert f"This issue was closed, but `{NAME}` is still in the code" in notice
    assert "The link to #670 is from a maintainer's mention" in notice
    assert "/stopgap permanent" in notice
    assert (twin.open, twin.labels) == (True, ["workaround", "stopgap:outlived"])


def test_the_title_carries_the_key_and_an_issue_with_no_marker_hears_nothing(commit, repo, apply):
    titled = repo.issue(1349, title="[swdev-266868] Slow convolutions")
    data_only = repo.issue(1350, title="[SWDEV-300000] Patch the tuning data as a stopgap").close()
    assert links(apply()) == {1349: "tracks"}
    assert f"`{NAME}` (on, added 2024-03-05): **tracked**. #1349 is open." in titled.comments[0].body
    assert (data_only.comments, data_only.labels, data_only.open) == ([], [], False)


def test_an_untracked_macro_is_found_by_its_name(code, repo, apply):
    code.commit({"a.c": macro("WORKAROUND_SLOW_LDS")})
    repo.issue(5, body="```\n-DWORKAROUND_SLOW_LDS=1\n```")
    assert apply().verdicts == {"WORKAROUND_SLOW_LDS": "tracked"}


@pytest.mark.parametrize(
    "text",
    [
        "SWDEV has 266868 tickets, and this is no workaround",
        "SWDEV-2668681 and XSWDEV-266868",
        f"> `{NAME}` is still in the code\nand so on\n\nThanks, bot.",
        f"/stopgap status {NAME}",
        f"<!-- {NAME} -->",
        f"{NAME} is still in the code.\n\nPosted by Stopgap, which watches this repository.",
        f"{NAME}\n\n<!-- stopgap:v1 status {{}} -->",
    ],
)
def test_what_only_looks_like_a_mention_links_nothing(text, commit, repo, sweep):
    repo.issue(5).say(text)
    assert links(sweep()) == {}


def test_pull_requests_bots_and_the_dashboard_are_no_twins(commit, repo, apply):
    repo.issue(5, title=f"Add {NAME}", pull="unmerged").say(NAME)
    repo.issue(6).say(NAME, by="ci[bot]")
    apply()
    repo.dashboard.say(f"What about {NAME}?")
    assert links(apply()) == {}


def test_an_outsider_can_neither_make_a_link_nor_spoil_one(commit, repo, apply):
    outsiders = repo.issue(5, by="bob", title=NAME)
    assert links(apply()) == {5: "related"}
    repo.issue(6).say("This is SWDEV-266868.")
    assert links(apply()) == {5: "related", 6: "tracks"}
    assert outsiders.comments == []


def test_of_two_matches_neither_tracks(twin, repo, apply):
    repo.issue(5, title="SWDEV-266868")
    assert links(apply()) == {5: "related", 670: "related"}
    assert twin.labels == ["bug", "correctness"]


def test_a_later_mention_and_a_lost_dashboard_leave_the_link(twin, repo, apply):
    apply()
    repo.issue(5).say(f"Like {NAME}, but on gfx11.")
    assert links(apply()) == {5: "related", 670: "tracks"}
    repo.dashboard.deleted = True
    assert links(apply()) == {5: "related", 670: "tracks"}


def test_unlink_cuts_it_for_good(twin, hub, apply):
    apply()
    twin.say(f"/stopgap unlink {NAME}")
    assert links(apply()) == {}
    hub.wait(days=30)
    assert links(apply()) == {}
    assert "workaround" not in twin.labels


@pytest.mark.parametrize("macro_is_new", [False, True])
def test_a_twin_closed_before_the_first_run_is_backlog(macro_is_new, code, repo, apply):
    code.configure(AT_ONCE)
    issue = repo.issue(670, title="SWDEV-266868").close()
    if macro_is_new:
        code.commit({"b.c": macro("WORKAROUND_OTHER")})
        apply()
    code.commit({"a.c": macro(NAME)})
    assert apply().verdicts[NAME] == "outlived"
    assert (issue.comments, issue.open) == ([], False)


def test_a_passing_day_searches_for_nothing_and_edits_nothing(twin, hub, apply):
    apply()
    before = len(hub.writes), len(hub.searches)
    hub.wait(days=40)
    assert links(apply()) == {670: "tracks"}
    assert (len(hub.writes), len(hub.searches)) == before


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 503},
        {"status": 403, "headers": {"Retry-After": "60"}},
        {"status": 200, "json": {"total_count": 0, "incomplete_results": True, "items": []}},
        {"status": 200, "json": []},
    ],
)
def test_a_failed_search_takes_nothing_back_and_stops_nothing_else(fault, twin, code, repo, hub, apply):
    apply()
    code.commit({"b.c": macro("WORKAROUND_SWDEV_111111")})
    repo.issue(5, title="SWDEV-111111")
    twin.close()
    hub.fail("/search/", times=99, **fault)
    run = apply()
    assert "could not be searched" in run.err
    assert (links(run), links(run, "WORKAROUND_SWDEV_111111")) == ({670: "tracks"}, {})
    assert "stopgap:outlived" in twin.labels
    hub.faults.clear()
    assert links(apply(), "WORKAROUND_SWDEV_111111") == {5: "tracks"}


def test_rights_that_cannot_be_read_decide_nothing(twin, hub, sweep):
    hub.fail("/permission", 403, times=99)
    assert links(sweep("--apply")) == {}
    hub.faults.clear()
    assert links(sweep()) == {670: "tracks"}


def test_many_macros_are_searched_for_over_several_sweeps(code, repo, hub, apply):
    code.commit({"a.c": "".join(macro(f"WORKAROUND_SWDEV_{100000 + at}") for at in range(100))})
    repo.issue(5, title="SWDEV-100099")
    counts = []
    for _ in range(4):
        run = apply()
        counts.append(len(hub.searches) - sum(counts))
        hub.wait(hours=1)
    assert (max(counts), counts[-1]) == (15, 0)
    assert links(run, "WORKAROUND_SWDEV_100099") == {5: "tracks"}


def test_a_search_with_too_many_hits_shows_none_to_be_the_only_one(twin, repo, apply):
    for _ in range(100):
        repo.issue(by="bob", title="workaround: 266868 swdev")
    assert links(apply()) == {670: "related"}


def test_macros_that_cite_an_issue_cost_no_request(code, repo, hub, apply):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7") + macro(NAME, comment="See #7") + "// TODO: SWDEV-111111\n"})
    repo.issue(7)
    apply()
    assert not [line for line in hub.requests if "/search/" in line or "/pulls" in line]


def test_explain_finds_what_a_sweep_would(twin, code, stopgap):
    run = stopgap("explain", NAME, code.path, "--repo", "acme/widget")
    assert "acme/widget#670: tracks, from a mention" in run.out


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("Tune", "Works around #7, and fixes #8.", {7: "tracks"}),
        ("Tune", "Adds a W/A `X` for https://github.com/acme/widget/issues/7", {7: "tracks"}),
        ("Tune", "Fixes #7 with a simple workaround.", {7: "tracks"}),
        ("Workaround for #7", "", {7: "tracks"}),
        ("[Workaround] Disable a solver", "Resolves #7", {7: "tracks"}),
        ("Tune", "Workaround for #7 and #8.", {7: "related", 8: "related"}),
        ("Tune", "Fixes #7. Also adds a workaround.", {}),
        ("Tune", "Removes the workaround for #7.", {}),
        ("Tune", "<!-- Works around #7 -->\n\n> Works around #8", {}),
        ("Tune", "Works around #9 and #404", {}),
        ("Tune", "Workaround for #7 (follow-up in #8)", {7: "tracks"}),
        ("Tune", "- [ ] Workaround for #8\n- [x] Workaround for #7", {7: "tracks"}),
        ("Tune", "Workaround for a hang, unrelated to #7. It is a workaround like the one for #8.", {}),
        ("Tune", "The workaround is not for #7. Is it a workaround for #8?", {}),
        ("Tune", "Workaround for a hang that was found while testing #7, similar to #8", {}),
    ],
)
def test_the_pull_request_that_added_it(title, body, expected, commit, repo, hub, sweep):
    repo.issue(7), repo.issue(8)
    hub.merged[commit] = repo.issue(9, title=title, body=body, pull="merged").close()
    assert links(sweep()) == expected


@pytest.mark.parametrize("closed_by_merge", [True, False])
def test_the_notice_says_when_the_workarounds_own_pull_request_closed_it(closed_by_merge, commit, repo, hub, apply):
    issue = repo.issue(7)
    hub.merged[commit] = repo.issue(9, body="Works around #7. Closes #7.", pull="merged").close()
    hub.wait(days=0 if closed_by_merge else 3)
    issue.close()
    apply("--backlog")
    assert ("#7 was closed by pull request #9, which added this" in issue.comments[0].body) == closed_by_merge
    assert links(apply("--no-history")) == {7: "tracks"}
    assert sum("/commits/" in line for line in hub.requests) == 1


def test_the_search_is_made_again_once_the_latest_issues_no_longer_reach_back(commit, repo, hub, monkeypatch, apply):
    monkeypatch.setattr("bot.trackers.github.link_search._PAGE", PAGE)
    apply()
    repo.issue(5, title=NAME)
    hub.wait(days=1)
    for _ in range(PAGE):
        repo.issue()
    assert links(apply()) == {5: "tracks"}
    assert len(hub.searches) == 4


def test_a_change_that_would_close_the_twin_is_warned(twin, commit, code, stopgap, apply):
    apply()
    code.commit({"b.c": "int b;"}, message="Fixes #670")
    assert NAME in stopgap("check", code.path, "--repo", "acme/widget", "--base", commit).out
