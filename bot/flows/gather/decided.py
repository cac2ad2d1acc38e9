"""Maintainers' decisions, for the flows that read a repository and plan nothing for it."""

from collections.abc import Callable

from bot.assess.decisions import with_decisions
from bot.github.issues import Issues
from bot.github.observer import Observer
from bot.model import Scan
from bot.plan.blocks import InferredLinks
from bot.plan.inferred_links import with_inferred_links


def decider(issues: Issues, seek: Callable[[Observer], InferredLinks] | None = None) -> Callable[[Scan], Scan]:
    """Puts them on any number of scans, with the twins that the dashboard has or that `seek` gives.

    Raises GitHubError if the decisions cannot be read.
    """
    observer = Observer(issues)
    observer.find_own_issues(adopt_rivals=True)
    observer.read_decisions()
    twins = seek(observer) if seek else observer.observed.dashboard_record.twins
    return lambda scan: with_decisions(with_inferred_links(scan, twins), observer.observed.decisions)
