"""Sightings to markers: one for each macro, one for each call of a skip, and one for each comment."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import filterfalse, islice

from bot import rulebook
from bot.config import Config
from bot.ends import is_a_condition
from bot.model import Introduced, Kind, Link, Macro, Marker, State
from bot.scan import gates
from bot.scan.ids import assign_ids, duplicate_id
from bot.scan.links import Home, cites, link, merged, only_pointer, related
from bot.scan.occurrences import MacroOccurrence, NoteOccurrence, Occurrence, Single, SkipOccurrence
from bot.scan.version_ends import version_end
from bot.scan.vocabulary import rule
from bot.syntax.findings import Usage

_ROLE_ORDER = {"definition": 0, "use": 1, "mention": 2}


@dataclass(frozen=True)
class MarkerDraft:
    """A marker before its history is known, which its links depend on."""

    id: str
    kind: Kind
    name: str
    area: str
    occurrences: tuple[Occurrence, ...]  # its sites; empty if all are excluded
    hidden: tuple[Occurrence, ...]  # excluded or silenced
    context: tuple[Occurrence, ...] = ()  # all that could switch a macro on, in any area; or a skip's definitions

    @property
    def only_mentioned(self) -> bool:
        return bool(self.context) and all(seen.site.role == "mention" for seen in self.context)

    @property
    def needs_an_end(self) -> bool:
        return any(isinstance(seen, NoteOccurrence) and seen.needs_its_date for seen in self.occurrences)


@dataclass(frozen=True)
class Past:
    """What history says of one marker."""

    introduced: Introduced | None = None
    message: str = ""
    imported: bool = False  # it came with its area's folder, so it is older than that commit
    deleted: Introduced | None = None
    ceiling: int | None = None  # above any number that the repository can have reached
    numbered: Introduced | None = None  # when its ticket was first cited, if it was renamed or reworded since


def draft_markers(
    occurrences: Sequence[Occurrence], config: Config, included: Callable[[str], bool]
) -> list[MarkerDraft]:
    def shown(seen: Occurrence) -> bool:
        return not seen.silenced and included(seen.site.path)

    ordered = sorted(occurrences, key=lambda seen: (_ROLE_ORDER[seen.site.role], seen.site.path, seen.site.line))
    macros = _macros([seen for seen in ordered if isinstance(seen, MacroOccurrence)], config, shown)
    singles = _singles([seen for seen in ordered if isinstance(seen, Single)], config, shown)
    return [*sorted(macros, key=lambda draft: draft.id), *singles]


def _macros(
    occurrences: list[MacroOccurrence], config: Config, shown: Callable[[Occurrence], bool]
) -> Iterator[MarkerDraft]:
    stems = {seen.name: seen for seen in occurrences if seen.is_stem}
    names = {seen.name for seen in occurrences}
    suffixes = rulebook.load("markers")["workaround"]["helper_suffixes"]
    by_name = defaultdict(list)
    for seen in occurrences:
        helped = (seen.name.removesuffix(suffix) for suffix in suffixes if seen.name.endswith(suffix))
        owner = next((name for name in helped if name in names), seen.name)
        if owner != seen.name and seen.site.role != "mention":
            seen = replace(seen, site=replace(seen.site, role="use"), usage=Usage())
        if not seen.is_stem:
            by_name[owner].append(seen)
    for name, group in by_name.items():
        group.sort(key=lambda seen: _ROLE_ORDER[seen.site.role])
        prefixes = (name[:end] for end in range(len(name) + 1))
        context = (*group, *(stems[prefix] for prefix in prefixes if prefix in stems))
        by_area = defaultdict(list)
        for seen in group:
            by_area[config.area_of(seen.site.path)].append(seen)
        for area, here in by_area.items():
            id = f"{area.strip('/')}:{name}" if area else name
            own, hidden = tuple(filter(shown, here)), tuple(filterfalse(shown, here))
            yield MarkerDraft(id, "workaround", name, area, own, hidden, context)


def _singles(occurrences: list[Single], config: Config, shown: Callable[[Occurrence], bool]) -> Iterator[MarkerDraft]:
    # Test files often each define a macro of one name. A call inherits from its own file's, or else its area's.
    definitions: dict[tuple[str, str], list[Single]] = defaultdict(list)
    called, wrappers = set(), set()
    for seen in occurrences:
        if seen.site.role == "definition":
            for place in (seen.site.path, config.area_of(seen.site.path) + "/"):
                definitions[seen.name, place].append(seen)
            if isinstance(seen, SkipOccurrence) and seen.sure:
                wrappers.add(seen.name)
        elif not (isinstance(seen, SkipOccurrence) and seen.helper):
            called.add(last_name(seen))

    def is_marker(seen: Single) -> bool:
        if isinstance(seen, SkipOccurrence):
            return seen.site.role == "use" and (seen.sure or seen.name in wrappers) and seen.defines not in called
        return True

    singles = sorted(filter(is_marker, occurrences), key=lambda seen: seen.kind != "skip")
    areas = [config.area_of(seen.site.path) for seen in singles]
    for seen, area, id in zip(singles, areas, assign_ids(singles, areas), strict=True):
        name = last_name(seen)
        defined = definitions.get((name, seen.site.path), [])
        if not defined and not rule("skip", "of_frameworks").fullmatch(name):
            defined = definitions.get((name, area + "/"), [])
        own, hidden = tuple(filter(shown, [seen])), tuple(filterfalse(shown, [seen]))
        yield MarkerDraft(id, seen.kind, seen.name, area, own, hidden, tuple(defined[:5]))


def last_name(seen: Single) -> str:
    """A decorator may be used by way of its module."""
    if seen.name.startswith(("pytest.", "unittest.")):
        return seen.name
    return seen.name.rpartition(".")[2]


def finish(
    draft: MarkerDraft, config: Config, repository: str | None, past: Past | None, hosts: tuple[str, ...]
) -> Marker:
    """`past` is None if the history was not read."""
    # Its definitions speak for a macro, excluded or not; failing those its uses, then its mentions.
    everywhere = draft.occurrences + draft.hidden
    role = min((seen.site.role for seen in everywhere), key=_ROLE_ORDER.__getitem__)
    leading = [seen for seen in everywhere if seen.site.role == role]
    first, home = leading[0], replace(_home(draft, leading, config, repository, past), hosts=hosts)
    past = past or Past()
    comments = [seen.comment for seen in leading]
    links = link(_name_to_link(draft, first), comments, [seen.comment for seen in draft.occurrences], home)
    sites = tuple(dict.fromkeys(seen.site for seen in draft.occurrences))
    marker = Marker(
        draft.id, draft.kind, draft.name, "on", sites, links, introduced=past.introduced, area=draft.area.strip("/")
    )
    if until := _until(comments, config, draft.area, first.site.path):
        marker = replace(marker, until=until)
    if isinstance(first, Single):
        marker = replace(marker, edition=first.edition)
    if isinstance(first, SkipOccurrence):
        marker = replace(marker, duplicate_id=duplicate_id(first, draft.area))
        marker = _skip(marker, first, draft.context, config, home)
    elif isinstance(first, NoteOccurrence):
        marker = _note(marker, first, home)
    else:
        overridable = any(usage.default for usage in usages_of(leading))
        marker = replace(marker, state=_state(draft), macro=Macro(overridable, past.deleted))
    if marker.edition == 1 and _has_only_new_spellings(marker, comments, home):
        marker = replace(marker, edition=2)
    if past.message:
        return replace(marker, links=merged(marker.links, related(past.message, "commit", home)))
    return marker


def _note(marker: Marker, seen: NoteOccurrence, home: Home) -> Marker:
    edition = 2 if seen.waits_for_a_version else seen.edition
    if not marker.tracking and (ticket := only_pointer(seen.comment, home)):
        marker, edition = replace(marker, links=merged([ticket], marker.links)), 2
    return replace(
        marker,
        sites=(*marker.sites, *seen.more),
        links=merged(marker.links, related(seen.background, "comment", home)),
        until=marker.until or _deadline(seen.comment, marker.introduced),
        edition=edition,
        from_prose=seen.from_prose,
    )


def _deadline(comment: str, introduced: Introduced | None) -> str:
    """A TODO's date, unless that only tells when it was written. With no history, it must lie ahead."""
    dated = rule("prose", "dated").search(comment) if "20" in comment else None
    written = introduced.date if introduced else datetime.now(UTC).date()
    if dated and dated["date"] > written.isoformat():
        return dated["date"]
    return ""


def _has_only_new_spellings(marker: Marker, comments: Sequence[str], home: Home) -> bool:
    """Of its tickets, so that the first edition knew of none."""
    if any(link.role == "tracks" and link.source != "comment" for link in marker.links):
        return False
    return {found.edition for found in home.citations(comments) if found.role != "related"} == {2}


def _name_to_link(draft: MarkerDraft, first: Occurrence) -> str:
    """The name that may hold a ticket. A comment has none."""
    if isinstance(first, NoteOccurrence):
        return ""
    if isinstance(first, MacroOccurrence) and first.spelling:
        return first.spelling
    return draft.name


def _until(comments: Sequence[str], config: Config, area: str, path: str) -> str:
    """In "until the driver is fixed; remove after 2031-03-31", the one that counts is the one that can be checked."""
    found = (match for comment in comments for match in rule("comments", "until").finditer(comment))
    texts = [
        match.string[match.end() : match.end() + 100]
        for match in islice(found, 10)
        if not rule("comments", "bygone").search(match.string[max(0, match.start() - 80) : match.start()])
    ]
    names = {name.lower() for name in (*config.versions, *config.settings_of(area).versions)}
    for text in texts:
        if is_a_condition(text, names):
            return text
    for comment in comments:
        if end := version_end(comment, path):
            return f"{end.name} {end.minimum}"
    # It may name a version that a manifest gives, which the scan does not read.
    return next((text for text in texts if is_a_condition(text, re.findall(r"[\w.+-]+", text.lower()))), "")


def _home(
    draft: MarkerDraft, leading: list[Occurrence], config: Config, repository: str | None, past: Past | None
) -> Home:
    settings = config.settings_of(draft.area)
    vendored = all(is_vendored(seen.site.path, draft.area) for seen in leading)
    if former := _former_repository(draft, config, past):
        return Home(repository, settings, former, vendored)
    if past:
        return Home(repository, settings, repository, vendored, past.ceiling)
    return Home(repository, settings, repository, vendored)


def is_vendored(path: str, area: str) -> bool:
    folders = path.removeprefix(area.strip("/")).lower().split("/")[:-1]
    return any(folder in rulebook.load("references")["vendored_folders"] for folder in folders)


def _former_repository(draft: MarkerDraft, config: Config, past: Past | None) -> str | None:
    """The one that the marker was written in, if the project has moved since."""
    moves = sorted(config.settings_of(draft.area).renumbered, key=lambda move: move.before)
    if past is None:
        # With no history to tell, a marker in an area that was imported most likely came with it.
        if draft.area and config.areas[draft.area].renumbered:
            return moves[-1].repo
        return None
    written = past.numbered or past.introduced
    for move in moves:
        if written and written.date < move.before:
            return move.repo
    if moves and past.imported:
        return moves[-1].repo
    return None


def _skip(
    marker: Marker, seen: SkipOccurrence, definitions: Sequence[Occurrence], config: Config, home: Home
) -> Marker:
    links = marker.links
    if not marker.tracking and definitions:
        inherited = link(marker.name, [other.comment for other in definitions], [], home)
        links = merged([replace(found, source="definition") for found in inherited], links)
    if seen.argued or (seen.inherited and not any(found.role == "tracks" for found in links)):
        marker, links = _with_links_of_helper(marker, links, seen, home)
    if seen.intended:
        links = tuple(replace(found, role="related", doubt="") for found in links)
    links = merged(links, related(seen.background, "comment", home))
    is_of_a_macro = rule("skip", "with_a_cause").fullmatch(seen.name) is not None
    marker = replace(marker, links=links, calls_a_macro=is_of_a_macro, is_listed=seen.is_listed)
    marker = replace(marker, helper=seen.helper, refusal=seen.refusal, test_code=seen.test_code)
    gate, why = gates.decide(seen, config, is_tracked=bool(marker.tracking) or cites(seen.comment, home))
    if gate and why == seen.why and not seen.intended:  # a decorator is what it was defined as
        for alias in definitions:
            if isinstance(alias, SkipOccurrence) and alias.why and not alias.gate:
                return replace(marker, gate=False, why=alias.why)
    if why in (gates.MISBEHAVES, gates.UNDER_A_DEFECT):
        marker = replace(marker, edition=max(marker.edition, 2))  # it was a gate to the first
    return replace(marker, gate=gate, why=why)


def _with_links_of_helper(
    marker: Marker, links: tuple[Link, ...], seen: SkipOccurrence, home: Home
) -> tuple[Marker, tuple[Link, ...]]:
    """Earlier releases saw some calls by their names, but not these tickets."""
    found = link("", [seen.argued or seen.inherited], [], home)
    if not seen.argued:
        found = tuple(replace(one, source="definition") for one in found)
    if {one.ref for one in found if one.role == "tracks"} - {one.ref for one in links if one.role == "tracks"}:
        marker = replace(marker, edition=max(marker.edition, 2))
    return marker, merged(links, found)


def usages_of(occurrences: Sequence[Occurrence]) -> list[Usage]:
    return [seen.usage for seen in occurrences if isinstance(seen, MacroOccurrence) and seen.site.role != "mention"]


def _state(draft: MarkerDraft) -> State:
    usages = usages_of(draft.occurrences)
    defined = {usage.sets for usage in usages if usage.role == "definition"}
    if not usages:
        return "mentioned"
    if defined == {"on"} and not any(usage.sets == "off" for usage in usages):
        return "on"
    if defined == {"off"} and _nothing_switches_on(draft):
        return "off"
    return "conditional"


def _nothing_switches_on(draft: MarkerDraft) -> bool:
    usages = usages_of(draft.context)
    return not any(usage.sets not in (None, "off") or usage.by_presence for usage in usages) and is_a_switch(draft)


def is_a_switch(draft: MarkerDraft) -> bool:
    """Whether 0 means that the workaround is off."""
    reads = [usage for usage in usages_of(draft.context) if usage.sets is None]
    only_a_number = bool(reads) and all(usage.as_value for usage in reads)
    return not only_a_number and not rule("workaround", "negated").fullmatch(draft.name)
