"""The markers of the tests that `--quick` leaves out. A test gets them from its fixtures, or names them itself."""

import pytest

MARKERS = {
    "server": "starts a stand-in for GitHub or a tracker, Stopgap's own server, or Postgres",
    "browser": "drives Chromium",
    "tool": "starts a program other than git, such as a compiler, a test runner, a shell or `stopgap` itself",
}
_OF_FIXTURE = {
    "hub": "server",
    "site": "server",
    "jira": "server",
    "gitlab": "server",
    "bugzilla": "server",
    "postgres": "server",
    "database_url": "server",
    "new_reader": "server",
    "browser": "browser",
}


def mark_by_fixtures(item):
    for marker in {_OF_FIXTURE[name] for name in item.fixturenames if name in _OF_FIXTURE}:
        item.add_marker(marker)


def is_quick(item):
    return not any(item.get_closest_marker(marker) for marker in MARKERS)


def forbid_servers_and_tools(monkeypatch):
    """So that a marker cannot be forgotten."""
    monkeypatch.setattr("socketserver.TCPServer.server_bind", _refusal("server"))
    monkeypatch.setattr("tests.support.tools.which", _refusal("tool"))


def _refusal(marker):
    def refuse(*_):
        pytest.fail(f"This test needs a {marker}. Mark it with @pytest.mark.{marker}.")

    return refuse
