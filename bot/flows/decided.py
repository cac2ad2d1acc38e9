"""Maintainers' decisions, for the flows that read a repository and plan nothing for it."""

from bot.github.issues import Issues
from bot.github.observer import Observer
from bot.judge.decisions import with_decisions
from bot.model import Scan


def as_decided(scan: Scan, issues: Issues) -> Scan:
    """Raises GitHubError if the decisions cannot be read."""
    observer = Observer(issues)
    observer.find_own_issues(adopt_rivals=True)
    observer.read_decisions()
    return with_decisions(scan, observer.observed.decisions)
