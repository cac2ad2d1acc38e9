"""Collects the conditions that a macro's definitions stand under. What they come to depends on the versions."""

from collections.abc import Iterable

from bot.config import Config
from bot.model import GuardedDefinition, Guards, Marker
from bot.scan.markers import MarkerDraft, is_a_switch, usages_of
from bot.syntax.findings import Usage

_MOST_DEFINITIONS = 100  # that differ


def guards_of(marker: Marker, draft: MarkerDraft, config: Config) -> Guards | None:
    if marker.state not in ("on", "conditional"):
        return None
    usages = usages_of(draft.context)
    own = _guarded(usages_of(draft.occurrences + draft.hidden))
    everywhere = _guarded(usages)
    if not own or len(everywhere) > _MOST_DEFINITIONS:
        return None
    by_presence = any(usage.by_presence for usage in usages)
    plain_values = {usage.sets for usage in usages if usage.sets and not usage.guarded}
    if not by_presence:  # `#ifdef` is true of a macro that is 0, so with one nothing at all may define it
        plain_values.discard("off")
    decisive = not plain_values and is_a_switch(draft)
    return Guards(own, everywhere, _borrowers(draft, config), decisive, by_presence)


def _guarded(usages: Iterable[Usage]) -> tuple[GuardedDefinition, ...]:
    found = (GuardedDefinition(usage.under, usage.value, usage.sets) for usage in usages if usage.guarded)
    return tuple(dict.fromkeys(found))


def _borrowers(draft: MarkerDraft, config: Config) -> tuple[str, ...]:
    roles = {(config.area_of(seen.site.path).strip("/"), seen.site.role) for seen in draft.context}
    return tuple(sorted(area for area, role in roles if role == "use" and (area, "definition") not in roles))
