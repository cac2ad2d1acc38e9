"""Finds the commit in which a macro's sites or guarded code changed."""

from bisect import bisect_left
from collections.abc import Callable

from bot.model import Marker, Scan
from bot.plan.scope import scope_of
from bot.scan import Target


def changed_at(target: Target, scan_at: Callable[[str], Scan | None], marker: Marker, since: str) -> str | None:
    """By bisection, so it takes a few scans however many commits have come. None if one of them cannot be read."""
    commits = target.git.line_since(since, target.commit) if target.git and target.commit and since.isalnum() else []
    unread = []

    def is_as_today(commit: str) -> bool:
        then = scan_at(commit)
        unread.extend([] if then else [commit])
        return bool(then and any(old.id == marker.id and scope_of(old) == scope_of(marker) for old in then.markers))

    at = bisect_left(commits, True, key=is_as_today)
    return commits[at] if at < len(commits) and not unread else None
