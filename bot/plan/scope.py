"""Notices when a workaround spreads or shrinks: its sites, or the code that they guard."""

import zlib
from collections.abc import Callable

from bot.model import Marker
from bot.plan.blocks import MacroScope

# Given a marker and an earlier commit: the first commit since then from which it is as it is today, if that is known.
ChangedAt = Callable[[Marker, str], str | None]


def scope_of(marker: Marker) -> tuple[int, int, int]:
    """How many sites it has, and a digest each of them and of their guarded code. No path or line takes part."""
    sites = [site for site in marker.sites if site.role != "mention" or marker.state == "mentioned"]
    guarded = sorted(site.guarded for site in sites)
    return len(sites), _digest(sorted((site.role, site.digest) for site in sites)), _digest(guarded)


def renewed(marker: Marker, before: MacroScope | None, commit: str, changed_at: ChangedAt) -> MacroScope:
    now = scope_of(marker)
    if not before:
        return MacroScope(now, commit)
    if before.digests == now:
        return before
    had, old_sites, _ = before.digests
    has, new_sites, _ = now
    if has > had:
        change = "more"
    elif has < had:
        change = "fewer"
    elif new_sites != old_sites:
        change = "sites"
    else:
        change = "guarded"
    exact = changed_at(marker, before.commit)
    return MacroScope(now, exact or commit, change, had, exact is not None)


def _digest(items: object) -> int:
    return zlib.crc32(ascii(items).encode())
