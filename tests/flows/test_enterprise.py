"""Enterprise Server has repositories of its own, and an organisation's IP allow list can refuse a token."""

import pytest

from bot.changes.closings import Message, find_closings
from bot.flows.targets import github_repository
from bot.settings import Settings, own_hosts
from tests.support.hub_enterprise import become_enterprise
from tests.support.repos import macro

NAME, PUBLIC = "WORKAROUND_SLOW_PATH", "https://github.com/acme/widget/issues/7"


def links(marker):
    return [link["ref"] for link in marker["links"]]


@pytest.fixture
def site(hub, monkeypatch):
    return become_enterprise(hub, monkeypatch)


def test_a_link_to_the_server_itself_is_its_issue(site, repo, code, apply):
    issue = repo.issue(7)
    code.commit({"a.c": macro(NAME, comment=f"See {site}/acme/widget/issues/7#issuecomment-1")})
    assert apply().verdicts == {NAME: "tracked"}
    assert issue.labels == ["workaround"]


@pytest.mark.parametrize(
    ("name", "comment"), [(NAME, f"See {PUBLIC}"), ("WORKAROUND_ISSUE_7", PUBLIC), (NAME, f"Issue 7: {PUBLIC}")]
)
def test_a_link_to_github_com_is_not_the_servers_issue_of_that_number(site, repo, code, apply, name, comment):
    issue = repo.issue(7)
    code.commit({"a.c": macro(name, comment=comment)})
    marker = apply().markers[name]
    assert (marker["verdict"], links(marker)) == ("unknown", [PUBLIC])
    assert (issue.labels, issue.comments) == ([], [])


def test_the_host_changes_links_and_no_id_and_the_cache_knows_it(scan, monkeypatch):
    own = "https://Git.acme.dev/acme/widget/pull/8"
    source = (
        f"// Workaround for {PUBLIC}\nint a;\n\n// Workaround for {own}\nint b;\n\n// HACK: go.dev/issue/9\nint c;\n"
    )
    before = scan({"a.c": source})
    monkeypatch.setenv("GITHUB_API_URL", "https://git.acme.dev/api/v3")
    after = scan({})
    assert list(map(links, before.values())) == [["acme/widget#7"], [own], ["golang/go#9"]]
    assert list(map(links, after.values())) == [[PUBLIC], ["acme/widget#8"], ["https://github.com/golang/go/issues/9"]]
    assert before.keys() == after.keys()


def test_a_migration_to_github_com_is_not_followed_on_the_server(site, hub, repo, code, sweep):
    code.commit({"a.c": macro("WORKAROUND_ISSUE_6")})
    repo.issue(7)
    moved = repo.issue(6).close()
    moved.say(f"Migrated to {PUBLIC}")
    assert sweep().verdicts == {"WORKAROUND_ISSUE_6": "unknown"}
    moved.say(f"Migrated to {site}/acme/widget/issues/7")
    assert sweep().verdicts == {"WORKAROUND_ISSUE_6": "tracked"}


@pytest.mark.parametrize(
    ("api", "closed"),
    [
        ("https://api.github.com", [7]),
        ("https://git.acme.dev/api/v3", [8]),
        ("https://api.acme.ghe.com", [9]),
    ],
)
def test_a_merge_closes_only_what_is_on_its_own_host(api, closed):
    text = f"Fixes {PUBLIC}, fixes https://git.acme.dev/a/b/issues/8, fixes https://acme.ghe.com/a/b/issues/9"
    assert [found.issue.number for found in find_closings([Message("it", text)], "a/b", own_hosts(api))] == closed


@pytest.mark.parametrize(
    ("origin", "name"),
    [
        ("https://github.com/acme/widget.git", None),
        ("ssh://git@ssh.github.com:443/acme/widget", None),
        ("git@github.com-work:acme/widget", None),
        ("https://github.other.dev/acme/widget", None),
        ("https://github.acme.dev:8443/acme/widget", "acme/widget"),
        ("git@ssh.github.acme.dev:acme/widget", "acme/widget"),
        ("git@github.acme.dev-work:acme/widget", "acme/widget"),
        ("github-work:acme/widget", "acme/widget"),
    ],
)
def test_only_an_origin_on_the_server_names_its_repository(origin, name):
    assert github_repository(origin, Settings({"GITHUB_API_URL": "https://github.acme.dev:8443/api/v3"})) == name


def test_a_clone_of_github_com_writes_to_the_servers_namesake_only_when_told_to(site, hub, repo, code, stopgap, sweep):
    issue, repo.git_dir = repo.issue(7), str(code.path)
    code.commit({"a.c": macro("WORKAROUND_ISSUE_7")})
    code.git("remote", "add", "origin", "https://github.com/acme/widget.git")
    code.git("config", "protocol.https.allow", "never")
    refused = stopgap("sweep", code.path, "--apply")
    assert (refused.code, hub.requests, "Add --repo OWNER/NAME" in refused.err) == (2, [], True)
    sweep("--apply")
    assert issue.labels == ["workaround"]


@pytest.fixture
def upstream(hub, code):
    hub.allow_listed.add("other")
    code.commit({"a.c": macro(NAME, comment="See other/lib#3")})
    return hub.repo("other/lib")


def test_a_public_ticket_behind_an_allow_list_is_read_without_the_token(upstream, sweep):
    issue = upstream.issue(3)
    assert sweep().verdicts == {NAME: "tracked"}
    issue.close()
    assert sweep().verdicts == {NAME: "outlived"}


def test_with_no_anonymous_requests_left_the_allow_list_is_named_and_the_sweep_goes_on(upstream, hub, repo, apply):
    upstream.issue(3)
    hub.anonymous_budget = 0
    marker = apply().markers[NAME]
    assert marker["verdict"] == "unknown"
    assert "IP allow list" in marker["reason"]
    assert repo.dashboard


@pytest.mark.parametrize("is_private", [True, False])
def test_only_a_private_repository_learns_that_a_private_ticket_is_behind_one(upstream, repo, sweep, is_private):
    upstream.issue(3)
    upstream.private, repo.private = True, is_private
    assert ("IP allow list" in sweep().markers[NAME]["reason"]) == is_private


def test_the_repositorys_own_allow_list_is_named_as_the_cause(upstream, hub, sweep):
    hub.allow_listed.add("acme")
    assert "Add this machine's address to that list" in sweep("--apply", expect=2).err
