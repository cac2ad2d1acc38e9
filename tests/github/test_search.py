"""A search for several terms stays in the repository, whichever search the server has."""

import os

import pytest

from bot.github.issues import Issues
from bot.github.search import Search
from bot.github.session import sign_in
from bot.settings import Settings
from tests.support.hub_enterprise import become_enterprise


@pytest.mark.parametrize("version", [None, "3.17.4", "3.18.0", "4.0.1"])
def test_other_repositories_do_not_fill_the_page(hub, repo, monkeypatch, version):
    if version:
        become_enterprise(hub, monkeypatch, version)
    other = hub.repo("other/lib")
    for _ in range(101):
        other.issue(body="beta")
    wanted = [repo.issue(body=term).number for term in ("alpha", "beta")]
    search = Search(Issues(sign_in(Settings(os.environ), repo.name), frozenset()))
    hits = search.find(["alpha", "beta"])
    assert ([issue.ref.number for issue in hits.issues], hits.crowded) == (wanted, False)
