"""Sightings to markers: one for each macro, and one for each call of a skip."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from bot import rulebook
from bot.config import Config
from bot.languages.source import Usage
from bot.model import Introduced, Kind, Marker, State
from bot.scan.links import Home, link
from bot.scan.sightings import Sighting

_ROLE_ORDER = {"definition": 0, "use": 1, "mention": 2}


@dataclass(frozen=True)
class Draft:
    """A marker before its history is known, which its links depend on."""

    id: str
    kind: Kind
    name: str
    area: str
    sightings: tuple[Sighting, ...]  # its sites; empty if all are excluded
    hidden: tuple[Sighting, ...]  # in excluded files
    context: tuple[Sighting, ...]  # all that could switch a macro on, in any area; or a skip's definitions


def draft_markers(sightings: Sequence[Sighting], config: Config, included: Callable[[str], bool]) -> list[Draft]:
    ordered = sorted(sightings, key=lambda seen: (_ROLE_ORDER[seen.site.role], seen.site.path, seen.site.line))
    macros = _macros([seen for seen in ordered if seen.kind == "workaround"], config, included)
    skips = _skips([seen for seen in ordered if seen.kind == "skip"], config, included)
    return [*sorted(macros, key=lambda draft: draft.id), *skips]


def _macros(sightings: list[Sighting], config: Config, included: Callable[[str], bool]) -> Iterator[Draft]:
    stems = [seen for seen in sightings if seen.is_stem]
    names = {seen.name for seen in sightings}
    suffixes = rulebook.load("markers")["workaround"]["helper_suffixes"]
    by_name = defaultdict(list)
    for seen in sightings:
        helped = (seen.name.removesuffix(suffix) for suffix in suffixes if seen.name.endswith(suffix))
        owner = next((name for name in helped if name in names), seen.name)
        if owner != seen.name and seen.site.role != "mention":
            seen = replace(seen, site=replace(seen.site, role="use"), usage=Usage())
        if not seen.is_stem:
            by_name[owner].append(seen)
    for name, group in by_name.items():
        group.sort(key=lambda seen: _ROLE_ORDER[seen.site.role])
        context = (*group, *(stem for stem in stems if name.startswith(stem.name)))
        for area in sorted({config.area_of(seen.site.path) for seen in group}):
            here = [seen for seen in group if config.area_of(seen.site.path) == area]
            own = tuple(seen for seen in here if included(seen.site.path))
            hidden = tuple(seen for seen in here if not included(seen.site.path))
            yield Draft(f"{area.strip('/')}:{name}" if area else name, "workaround", name, area, own, hidden, context)


def _skips(sightings: list[Sighting], config: Config, included: Callable[[str], bool]) -> Iterator[Draft]:
    definitions = defaultdict(list)
    twins: Counter[str] = Counter()
    for seen in sightings:
        path = seen.site.path
        if seen.site.role == "definition":
            definitions[seen.name].append(seen)
            continue
        # No path and no line goes into the id, so it survives edits nearby and a move of the file.
        digest = hashlib.sha256(f"{seen.scope} {seen.site.code}".replace(" ", "").encode()).hexdigest()[:7]
        twins[digest] += 1
        id = f"skip-{digest}" + (f"-{twins[digest]}" if twins[digest] > 1 else "")
        # Test files often each define a macro of one name; a call inherits from its own file's.
        defined = [other for other in definitions[seen.name] if other.site.path == path] or definitions[seen.name]
        own, hidden = ((seen,), ()) if included(path) else ((), (seen,))
        yield Draft(id, "skip", seen.name, config.area_of(path), own, hidden, tuple(defined))


def finish(draft: Draft, config: Config, repository: str | None, introduced: Introduced | None) -> Marker:
    # Its definitions speak for a macro, excluded or not; failing those its uses, then its mentions.
    everywhere = draft.sightings + draft.hidden
    role = min((seen.site.role for seen in everywhere), key=_ROLE_ORDER.__getitem__)
    leading = [seen for seen in everywhere if seen.site.role == role]
    vendored = set(rulebook.load("references")["vendored_folders"])
    home = Home(
        repository,
        config.settings_of(draft.area),
        introduced,
        vendored=all(vendored.intersection(seen.site.path.lower().split("/")[:-1]) for seen in leading),
    )
    links = link(draft.name, [seen.comment for seen in leading], [seen.comment for seen in draft.sightings], home)
    sites = tuple(dict.fromkeys(seen.site for seen in draft.sightings))
    if draft.kind == "workaround":
        overridable = any(seen.usage.default for seen in leading)
        state = _state(draft)
        return Marker(draft.id, draft.kind, draft.name, state, sites, links, False, introduced, overridable, True)
    if not any(found.role == "tracks" for found in links) and draft.context:
        inherited = link(draft.name, [seen.comment for seen in draft.context], [], home)
        links = tuple(dict.fromkeys([*(replace(found, source="definition") for found in inherited), *links]))
    marker = Marker(draft.id, draft.kind, draft.name, "on", sites, links, introduced=introduced)
    return replace(marker, gate=_is_gate(marker, config))


def _state(draft: Draft) -> State:
    usages = [seen.usage for seen in draft.sightings if seen.site.role != "mention"]
    defined = {usage.sets for usage in usages if usage.role == "definition"}
    if not usages:
        return "mentioned"
    if defined == {"on"} and not any(usage.sets == "off" for usage in usages):
        return "on"
    return "off" if defined == {"off"} and _nothing_switches_on(draft) else "conditional"


def _nothing_switches_on(draft: Draft) -> bool:
    usages = [seen.usage for seen in draft.context if seen.site.role != "mention"]
    if any(usage.sets not in (None, "off") or usage.by_presence for usage in usages):
        return False
    reads = [usage for usage in usages if usage.sets is None]
    only_a_number = bool(reads) and all(usage.as_value for usage in reads)
    return not only_a_number and not re.fullmatch(rulebook.load("markers")["workaround"]["negated"], draft.name)


def _is_gate(skip: Marker, config: Config) -> bool:
    if skip.name in config.skips.gates or skip.name in config.skips.debt:
        return skip.name in config.skips.gates
    if skip.tracking:
        return False
    rules = rulebook.load("markers")["skip"]
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", skip.sites[0].code)
    is_debt = any(word.upper() in rules["debt_words"] for word in words)
    return not is_debt or any(word in rules["gate_words"] for word in skip.name.split("_"))
