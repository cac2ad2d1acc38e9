"""Version guards: whether a macro can be on with any supported version."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product

from bot.model import Marker, Ruling, Scan
from bot.render.words import listed
from bot.scan import Target
from bot.scan.markers import MarkerDraft, is_a_switch, usages_of
from bot.scan.minimums import Supported, supported
from bot.syntax.evaluation import truth_of
from bot.syntax.expressions import Binary, Expression, Number, Unary, names_in, parse
from bot.syntax.findings import Condition, Usage

_MOST_DEFINITIONS = 100  # that differ
_MOST_NAMES = 3  # of `versions` in one condition: each triples the work


def with_guards(scan: Scan, drafts: Sequence[MarkerDraft], target: Target) -> Scan:
    """`drafts` are those of the scan's markers, in their order."""
    config = target.config
    everywhere = _resolved("", target)
    by_area = {"": everywhere} | {area: everywhere | _resolved(area, target) for area in config.areas}

    def ruled(marker: Marker, draft: MarkerDraft) -> Marker:
        if not marker.is_macro or marker.state not in ("on", "conditional"):
            return marker
        # An area that uses it and does not define it gets it from here, and may support older versions.
        roles = {(config.area_of(seen.site.path), seen.site.role) for seen in draft.context}
        borrowers = sorted(area for area, role in roles if role == "use" and (area, "definition") not in roles)
        return _ruled(marker, draft, [list(by_area[area].values()) for area in (draft.area, *borrowers)], scan.complete)

    minimums = {area.strip("/"): {name: one.minimum for name, one in own.items()} for area, own in by_area.items()}
    faults = (one for own in by_area.values() for one in own.values() if one.fault)
    notes = dict.fromkeys(f"The oldest supported {one.name} is not known: {one.fault}." for one in faults)
    return replace(
        scan,
        markers=tuple(ruled(marker, draft) for marker, draft in zip(scan.markers, drafts, strict=True)),
        versions=minimums.pop(""),
        area_versions=minimums,
        notes=(*scan.notes, *notes),
    )


def _resolved(area: str, target: Target) -> dict[str, Supported]:
    versions = (target.config.areas[area] if area else target.config).versions
    return {name.lower(): supported(name, version, target) for name, version in versions.items()}


def _ruled(marker: Marker, draft: MarkerDraft, areas: list[list[Supported]], complete: bool) -> Marker:
    """`areas` has the supported versions of each area that the macro reaches, its own first."""
    usages = usages_of(draft.context)
    definitions = list(dict.fromkeys(usage for usage in usages if usage.guarded))
    own = [usage for usage in usages_of(draft.occurrences + draft.hidden) if usage.guarded]
    if not own or len(definitions) > _MOST_DEFINITIONS:
        return marker
    turns_on = [_all([*_reached(usage), _value(usage)]) for usage in definitions]
    cited = list({(one.name, one.minimum): one for area in areas for one in _cited(turns_on, area)}.values())
    if not cited:
        return marker
    if any(_always(usage, areas[0]) for usage in dict.fromkeys(own)):
        return replace(marker, always_guarded=True)
    if any(usage.sets not in (None, "off") and not usage.guarded for usage in usages) or not is_a_switch(draft):
        return marker
    if any(usage.by_presence for usage in usages):
        # `#ifdef` is true of a macro that is 0, so nothing at all may define it.
        if any(usage.sets and not usage.guarded for usage in usages):
            return marker
        turns_on = [_all(_reached(usage)) for usage in definitions]
    if all(_truth(condition, area) is False for condition in turns_on for area in areas):
        ruling = _proof(marker, cited, own) if complete else None
    else:
        ruling = next((_unread(one) for one in cited if one.fault), None)
    return marker.with_ruling(ruling)


def _tree(condition: Condition) -> Expression | None:
    tree = parse(condition.text)
    return tree if condition.holds or not tree else Unary("!", tree)


def _reached(usage: Usage) -> list[Expression]:
    """What cannot be read is taken to hold."""
    return [tree for condition in usage.under if (tree := _tree(condition))]


def _value(usage: Usage) -> Expression:
    return Number(0) if usage.sets == "off" else parse(usage.value) or Number(1)


def _all(conditions: Iterable[Expression]) -> Expression:
    nothing: Expression = Number(1)
    return reduce(lambda left, right: Binary("&&", left, right), conditions, nothing)


def _cited(conditions: Iterable[Expression], versions: list[Supported]) -> list[Supported]:
    names = {name for condition in conditions for name in names_in(condition)}
    return [one for one in versions if one.macros & names]


def _truth(condition: Expression, versions: list[Supported]) -> bool | None:
    known = [one for one in _cited([condition], versions) if not one.fault][:_MOST_NAMES]
    found = set()
    for releases in product(*(one.releases for one in known)):
        found.add(truth_of(condition, {macro: span for release in releases for macro, span in release.items()}))
        if None in found or len(found) > 1:
            return None
    return found.pop()


def _always(usage: Usage, versions: list[Supported]) -> bool:
    """As far as versions go: an include guard or a platform's `#ifdef` may stand around it too."""
    if usage.sets != "on" and not parse(usage.value):
        return False
    parts = [*(tree for tree in _reached(usage) if _cited([tree], versions)), _value(usage)]
    return bool(_cited(parts, versions)) and _truth(_all(parts), versions) is True


def _proof(marker: Marker, cited: list[Supported], own: list[Usage]) -> Ruling:
    minimums = [f"{one.name} {one.minimum}" for one in cited if not one.fault]
    texts = [text for usage in own for text in (usage.value, *(condition.text for condition in usage.under))]
    trees = {text: tree for text in texts if (tree := parse(text))}
    guards = [text for text, tree in trees.items() if _cited([tree], cited)]
    shown = guards if len(guards) == 1 and len(guards[0]) <= 80 else []
    guard = f"Its version guard, {shown[0]}, keeps" if shown else "Its version guard keeps"
    oldest = f" (from {listed(minimums)})" if minimums else ""
    caveat = ", though a build elsewhere could override the default" if marker.overridable else ""
    reason = f"{guard} it off on every supported version{oldest}, and nothing in the tree switches it on{caveat}."
    return Ruling("removable", reason, (*shown, *minimums), source="guard")


def _unread(one: Supported) -> Ruling:
    reason = f"Its version guard cannot be evaluated, as the oldest supported {one.name} is not known: {one.fault}."
    return Ruling("unknown", reason, (one.name, one.fault), source="guard")
