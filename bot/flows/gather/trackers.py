"""The trackers that a run may ask. Every door gets them here, so a new tracker is one module and one line."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from bot.errors import StopgapError
from bot.flows import clones
from bot.flows.scan import run_scan
from bot.flows.targets import Checkout, Options, cache_of, target_of
from bot.github.client import GitHubError
from bot.github.issues import Issues
from bot.github.observer import Observer
from bot.policy import resolve_policy
from bot.scan import Target
from bot.settings import Settings
from bot.trackers import LackingJira, Tracker
from bot.trackers.github.tracker import GitHubTracker
from bot.trackers.jira import JiraTracker


def trackers_for(
    issues: Issues,
    target: Target,
    options: Options,
    settings: Settings,
    *,
    default_tip: str | None = None,
    observer: Observer | None = None,
) -> list[Tracker]:
    """It takes a session's `issues`, so a run that is offline, or that does not know who may read it, has no Jira.

    `default_tip` is the default branch's commit, and `observer` one that finds the dashboard, if the caller has them.
    """
    github = GitHubTracker(issues, resolve_policy(target.config.policy).all_labels, options.progress)
    info = issues.repository

    @cache
    def public_keys() -> frozenset[str]:
        tip = default_tip or (target.git and clones.last_known_tip(target.git, info.default_branch, settings))
        return _cited_at(tip, target, options, settings) if tip else frozenset()

    if (access := settings.jira) and access.serves(info.name):
        return [github, JiraTracker(access, None if info.private else public_keys)]
    return [github] if settings.jira_is_off else [github, LackingJira(_had_jira(issues, observer))]


def _cited_at(commit: str, target: Target, options: Options, settings: Settings) -> frozenset[str]:
    """By that commit's own config: a change's `references` could turn any text into any key."""
    assert target.git
    checkout = Checkout(target.git.root, target.project, target.git, target.repository, cache_of(options, settings))
    options = replace(options, rev=commit, history=False)
    try:
        scan = run_scan(replace(target_of(checkout, options), parent=target.parent), options, settings)
    except StopgapError:  # a change that mends a broken config must still be checked
        return frozenset()
    return frozenset(link.ref for marker in scan.markers for link in marker.links)


def _had_jira(issues: Issues, observer: Observer | None) -> Callable[[], bool]:
    if observer:
        return lambda: observer.observed.dashboard_record.jira

    @cache
    def ask() -> bool:
        own = Observer(issues)
        try:
            own.find_own_issues(adopt_rivals=True)
        except GitHubError:
            return False
        return own.observed.dashboard_record.jira

    return ask
