"""Opens the trackers for a run, with what they may need to know of it."""

from dataclasses import replace
from functools import cache, partial

from bot.errors import StopgapError
from bot.flows import clones
from bot.flows.scan import run_scan
from bot.flows.targets import Checkout, Options, cache_of, target_of
from bot.github.issues import Issues
from bot.github.observer import Observer
from bot.policy import resolve_policy
from bot.scan import Target
from bot.settings import Settings
from bot.trackers.catalogue import open_trackers
from bot.trackers.protocol import Tracker, TrackerContext


def trackers_for(
    issues: Issues,
    target: Target,
    options: Options,
    settings: Settings,
    *,
    default_tip: str | None,
    observer: Observer,
) -> list[Tracker]:
    """It takes a session's `issues`, so a run that is offline, or that does not know who may read it, opens none.

    `default_tip` is the default branch's commit, if the caller has it.
    """
    context = TrackerContext(
        settings=settings,
        issues=issues,
        own_labels=resolve_policy(target.config.policy).all_labels,
        progress=options.progress,
        default_branch_refs=cache(partial(_default_branch_refs, default_tip, issues, target, options, settings)),
        dashboard_record=lambda: observer.observed.dashboard_record,  # the caller may find the dashboard later
    )
    return open_trackers(context)


def _default_branch_refs(
    tip: str | None, issues: Issues, target: Target, options: Options, settings: Settings
) -> frozenset[str]:
    """By that commit's own config: a change's `references` could turn any text into any key."""
    if not target.git:
        return frozenset()
    tip = tip or clones.last_known_tip(target.git, issues.repository.default_branch, settings)
    if not tip:
        return frozenset()
    checkout = Checkout(target.git.root, target.project, target.git, target.repository, cache_of(options, settings))
    options = replace(options, rev=tip, history=False)
    try:
        scan = run_scan(replace(target_of(checkout, options), parent=target.parent), options, settings)
    except StopgapError:  # a change that mends a broken config must still be checked
        return frozenset()
    return frozenset(link.ref for marker in scan.markers for link in marker.links)
