"""Tickets that are cited by URL, on the sites that the operator lists."""

import os
from types import SimpleNamespace

import pytest

from bot.errors import StopgapError
from bot.plan.blocks import Record
from bot.settings import Settings
from bot.trackers import look_up
from bot.trackers.bugzilla import entry as bugzilla_entry
from bot.trackers.gitlab import entry as gitlab_entry
from tests.support import bugzilla as bugzillas
from tests.support import gitlab as gitlabs
from tests.support.repos import macro

NAME = "WORKAROUND_DRIVER"


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("bot.trackers.http.pause", taken.append)
    return taken


@pytest.fixture
def gitlab(monkeypatch, pauses):
    with gitlabs.serve(gitlabs.GitLab()) as gitlab:
        monkeypatch.setenv("STOPGAP_GITLAB_URLS", gitlab.url + "/")
        yield gitlab


@pytest.fixture
def bugzilla(monkeypatch, pauses):
    with bugzillas.serve(bugzillas.Bugzilla()) as bugzilla:
        monkeypatch.setenv("STOPGAP_BUGZILLA_URLS", bugzilla.url)
        yield bugzilla


def read(*refs, private=False):
    repository = SimpleNamespace(name="acme/widget", private=private)
    context = SimpleNamespace(
        settings=Settings(os.environ),
        issues=SimpleNamespace(repository=repository),
        dashboard_record=lambda: Record("dashboard"),
    )
    found = look_up(refs, [gitlab_entry.open_tracker(context), bugzilla_entry.open_tracker(context)])
    return [found[ref] for ref in refs]


def sign_in(monkeypatch, tracker, token):
    monkeypatch.setenv(f"STOPGAP_{tracker}_TOKEN", token)
    monkeypatch.setenv(f"STOPGAP_{tracker}_REPOSITORIES", "acme/*")


def test_a_projects_issues_are_read_a_hundred_at_a_time(gitlab):
    items = [gitlab.add("gfx/drivers/mesa", n, state="closed" if n % 2 else "opened") for n in range(1, 151)]
    assert [ticket.state for ticket in read(*map(gitlab.link, items))] == ["closed", "open"] * 75
    assert len(gitlab.requests) == 4


def test_merge_requests_have_numbers_of_their_own(gitlab):
    states = ["opened", "locked", "merged", "closed"]
    items = [gitlab.add("gfx/mesa", n, kind="merge_requests", state=state) for n, state in enumerate(states, 1)]
    tickets = read(*map(gitlab.link, [*items, gitlab.add("gfx/mesa", 3)]))
    assert [(ticket.state, ticket.is_pull, bool(ticket.closed_at)) for ticket in tickets] == [
        ("open", True, False),
        ("open", True, False),
        ("merged", True, True),
        ("closed", True, True),
        ("open", False, False),
    ]


def test_every_spelling_of_an_issue_is_one_ticket(gitlab):
    link = gitlab.link(gitlab.add("gfx/mesa", 7))
    spellings = [link, link.replace("/-/", "/"), link.replace("issues", "work_items"), link.replace("http", "https")]
    assert {(ticket.ref, ticket.state) for ticket in read(*spellings)} == {(link, "open")}
    assert len(gitlab.requests) == 1


def test_a_moved_issue_and_a_duplicate_are_followed_with_no_token(gitlab):
    new, original = gitlab.add("gfx/drm", 50), gitlab.add("gfx/mesa", 3)
    moved = gitlab.add("gfx/mesa", 1, state="closed", moved_to=new)
    duplicate = gitlab.add("gfx/mesa", 2, state="closed", duplicate_of=original)
    tickets = read(gitlab.link(moved), gitlab.link(duplicate))
    assert [(ticket.ref, ticket.state) for ticket in tickets] == [
        (gitlab.link(new), "open"),
        (gitlab.link(original), "open"),
    ]


@pytest.mark.parametrize("names_successors", [True, False])
def test_an_issue_that_moved_out_of_sight_is_not_taken_for_fixed(gitlab, names_successors):
    gitlab.names_successors, gitlab.private = names_successors, {"secret/nightjar"}
    moved = gitlab.add("gfx/mesa", 1, state="closed", moved_to=gitlab.add("secret/nightjar", 9))
    (ticket,) = read(gitlab.link(moved))
    assert (ticket.state, "migrated" in ticket.why, "nightjar" in repr(ticket)) == ("unreadable", True, False)


def test_a_renamed_project_is_followed_on_its_own_site_only(gitlab):
    item = gitlab.add("gfx/mesa", 1, state="closed", duplicate_of=gitlab.add("gfx/mesa", 2))
    gitlab.renamed["old/mesa"] = "gfx/mesa"
    old = gitlab.link(item).replace("gfx", "old")
    assert read(old)[0].ref == gitlab.link(item.duplicate_of)
    with gitlabs.serve(gitlabs.GitLab()) as other:
        gitlab.faults = [("", 301, {"Location": f"{other.url}/api/v4/projects/1/issues"})]
        assert ("redirect" in read(old)[0].why, other.requests) == (True, [])


def test_a_private_or_missing_issue_spoils_no_other(gitlab):
    gitlab.private = {"secret/fw"}
    items = [gitlab.add("secret/fw", 1), gitlab.add("gfx/mesa", 1, confidential=True), gitlab.add("gfx/mesa", 2)]
    tickets = read(*map(gitlab.link, [*items, gitlabs.Item("gfx/mesa", 3), gitlabs.Item("no/such", 1)]))
    assert [ticket.state for ticket in tickets] == ["unreadable", "unreadable", "open", "unreadable", "unreadable"]
    assert ("private" in tickets[0].why, "confidential" in tickets[1].why) == (True, True)


def test_the_token_is_sent_for_a_private_repository_and_to_its_own_site_only(gitlab, monkeypatch):
    link = gitlab.link(gitlab.add("gfx/mesa", 1, confidential=True))
    sign_in(monkeypatch, "GITLAB", gitlabs.TOKEN)
    assert (read(link)[0].state, gitlab.tokens) == ("unreadable", {None})
    with gitlabs.serve(gitlabs.GitLab()) as other:
        monkeypatch.setenv("STOPGAP_GITLAB_URLS", f"{gitlab.url}, {other.url}")
        tickets = read(link, other.link(other.add("gfx/mesa", 1)), private=True)
        assert ([ticket.state for ticket in tickets], other.tokens) == (["open", "open"], {None})
    sign_in(monkeypatch, "GITLAB", "expired-token")
    assert read(link, private=True)[0].why == "GitLab rejected the credentials (check STOPGAP_GITLAB_TOKEN)"


def test_bugs_are_judged_by_is_open_and_only_fixed_is_a_fix(bugzilla):
    for id, resolution in enumerate(["", "FIXED", "WONTFIX", "INVALID", "WORKSFORME"], 1):
        bugzilla.add(id, resolution=resolution)
    tickets = read(*map(bugzilla.link, range(1, 6)))
    assert [(ticket.state, ticket.declined) for ticket in tickets] == [
        ("open", False),
        ("closed", False),
        *[("closed", True)] * 3,
    ]
    assert f"{tickets[1].closed_at:%Y-%m-%d}" == "2029-03-01"


def test_open_bugs_are_read_a_hundred_at_a_time(bugzilla):
    links = [bugzilla.link(bugzilla.add(id).id) for id in range(1, 251)]
    assert ({ticket.state for ticket in read(*links)}, len(bugzilla.requests)) == ({"open"}, 3)


def test_a_duplicate_bug_is_followed_and_a_moved_one_is_not_taken_for_fixed(bugzilla):
    bugzilla.add(1, resolution="DUPLICATE", dupe_of=2)
    bugzilla.add(2)
    bugzilla.add(3, resolution="MOVED")
    bugzilla.add(4, resolution="DUPLICATE", dupe_of=5)
    bugzilla.add(5, private=True)
    short = bugzilla.url.replace("/bugzilla", "/PR1")
    assert [(ticket.ref, ticket.state) for ticket in read(short, bugzilla.link(3), bugzilla.link(4))] == [
        (bugzilla.link(2), "open"),
        (bugzilla.link(3), "unreadable"),
        (bugzilla.link(4), "unreadable"),
    ]


def test_a_private_bug_and_a_missing_one_are_told_apart_and_spoil_no_other(bugzilla, monkeypatch):
    bugzilla.add(1, private=True)
    bugzilla.add(3)
    links = list(map(bugzilla.link, [1, 2, 3]))
    sign_in(monkeypatch, "BUGZILLA", bugzillas.KEY)
    assert [ticket.why for ticket in read(*links)] == [
        "Bugzilla does not show it, as it is private",
        "Bugzilla has no such bug",
        "",
    ]
    assert read(*links, private=True)[0].state == "open"
    assert not any(bugzillas.KEY in address for address in bugzilla.requests)
    sign_in(monkeypatch, "BUGZILLA", "revoked-key")
    assert "rejected the credentials" in read(*links, private=True)[2].why


@pytest.fixture(params=["gitlab", "bugzilla"])
def site(request, gitlab, bugzilla):
    """A stand-in, and the links of two open tickets."""
    if request.param == "gitlab":
        return gitlab, [gitlab.link(gitlab.add(project, 1)) for project in ("gfx/mesa", "gfx/drm")]
    return bugzilla, [bugzilla.link(bugzilla.add(id).id) for id in (1, 2)]


def test_a_429_is_waited_out_unless_the_wait_is_long(site, pauses):
    server, links = site
    server.faults = [("Retry later", 429, {"Retry-After": "7"})]
    assert ([ticket.state for ticket in read(*links)], pauses) == (["open", "open"], [7])
    server.faults, server.requests = [("Retry later", 429, {"Retry-After": "3600"})], []
    assert all(ticket.why.endswith("rate limit is used up") for ticket in read(*links))
    assert (len(server.requests), pauses) == (1, [7])


@pytest.mark.parametrize("answer", [("<html>Project Nightjar</html>", 200), ({"bugs": [None]}, 200), ("Nightjar", 503)])
def test_a_bad_answer_is_never_taken_for_closed(site, answer):
    server, links = site
    server.faults = [answer] * 3
    assert {(ticket.state, "Nightjar" in ticket.why) for ticket in read(*links)} == {("unreadable", False)}


@pytest.mark.parametrize(
    ("link", "line"),
    [
        ("https://gitlab.example.com/a/b/issues/1", "STOPGAP_GITLAB_URLS=https://gitlab.example.com "),
        ("https://git.example.com/a/b/c/-/merge_requests/1", "STOPGAP_GITLAB_URLS=https://git.example.com "),
        ("http://example.com/bugs/show_bug.cgi?id=1", "STOPGAP_BUGZILLA_URLS=https://example.com/bugs "),
        ("https://gcc.gnu.org/PR12345", "STOPGAP_BUGZILLA_URLS=https://gcc.gnu.org/bugzilla "),
        ("https://bugzilla.example.com/123", "STOPGAP_BUGZILLA_URLS=https://bugzilla.example.com "),
    ],
)
def test_the_reason_gives_the_line_to_add(link, line):
    (ticket,) = read(link)
    assert (ticket.state, line in ticket.why) == ("no-tracker", True)


def test_another_forges_url_gets_no_advice():
    assert read("https://forge.example.com/a/b/issues/1")[0].why == "its tracker is not set up"


def test_a_site_that_is_not_listed_or_a_repository_that_is_not_gets_no_request(gitlab, monkeypatch):
    with gitlabs.serve(gitlabs.GitLab()) as other:
        (ticket,) = read(other.link(other.add("gfx/mesa", 1)))
        assert (ticket.why.endswith("to STOPGAP_GITLAB_URLS)"), other.requests) == (True, [])
    monkeypatch.setenv("STOPGAP_GITLAB_REPOSITORIES", "lab/*")
    (ticket,) = read(gitlab.link(gitlab.add("gfx/mesa", 1)))
    assert (ticket.why, gitlab.requests) == ("this repository is not in STOPGAP_GITLAB_REPOSITORIES", [])


@pytest.mark.parametrize(
    "values",
    [
        {"URLS": "gitlab.example.invalid"},
        {"URLS": f"https://me:{gitlabs.TOKEN}@gitlab.example.invalid"},
        {"URLS": "http://gitlab.example.invalid", "TOKEN": gitlabs.TOKEN, "REPOSITORIES": "acme/*"},
        {"URLS": "https://gitlab.example.invalid", "TOKEN": gitlabs.TOKEN},
        {"TOKEN": gitlabs.TOKEN},
    ],
)
def test_bad_settings_are_refused_without_being_repeated(values):
    with pytest.raises(StopgapError, match="STOPGAP_GITLAB_") as raised:
        gitlab_entry.check_settings(Settings({f"STOPGAP_GITLAB_{name}": value for name, value in values.items()}))
    assert gitlabs.TOKEN not in str(raised.value)


def test_the_doctor_tries_each_site(gitlab, bugzilla):
    def statuses():
        return [one.status for entry in (gitlab_entry, bugzilla_entry) for one in entry.diagnose(Settings(os.environ))]

    assert statuses() == ["ok", "ok"]
    gitlab.faults, bugzilla.faults = [("", 404)], [("<html>", 200)]
    assert statuses() == ["FAIL", "FAIL"]


def test_a_fixed_bug_gets_one_follow_up(bugzilla, code, repo, apply, sweep):
    bug = bugzilla.add(7)
    code.commit({"a.cpp": macro(NAME, comment=f"Miscompiled: {bugzilla.link(7)}#c3")})
    sweep("--offline")
    assert bugzilla.requests == []
    assert apply().verdicts == {NAME: "tracked"}
    bug.resolution = "FIXED"
    assert apply("--backlog").verdicts == {NAME: "outlived"}
    (follow_up,) = repo.opened_with("follow-up")
    assert "was closed on 2029-03-01" in follow_up.body
    assert follow_up.body.count(bugzillas.SECRET) == 1  # its title, which anyone can read


def test_a_run_that_lacks_the_site_leaves_alone_what_rests_on_it(gitlab, code, repo, apply, monkeypatch):
    link = gitlab.link(gitlab.add("gfx/mesa", 1))
    code.commit({"a.cpp": macro(NAME, comment=f"See #7 and {link}")})
    repo.issue(7).close()
    assert apply("--backlog").verdicts == {NAME: "tracked"}
    monkeypatch.delenv("STOPGAP_GITLAB_URLS")
    for _ in range(2):
        assert apply().verdicts == {NAME: "unknown"}
    monkeypatch.setenv("STOPGAP_GITLAB_URLS", "off")
    assert apply().verdicts == {NAME: "outlived"}


def test_the_dashboard_has_the_titles_that_anyone_can_read(gitlab, bugzilla, code, repo, apply):
    bugzilla.add(7)
    issue = gitlab.add("other/lib", 7)
    code.commit(
        {"a.cpp": macro(NAME, comment=bugzilla.link(7)), "b.cpp": macro(f"{NAME}_B", comment=gitlab.link(issue))}
    )
    apply()
    rows = [line for line in repo.dashboard.body.splitlines() if line.startswith(f"| `{NAME}")]
    assert (bugzillas.SECRET in rows[0], gitlabs.SECRET in rows[1]) == (True, True)
