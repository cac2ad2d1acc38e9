"""Markers to the rewrite that retires them: all of it, or a refusal that names every site in the way."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from bot.config import path_matcher
from bot.flows.patching.files import draft_of, obstacles_of, rewrite_of
from bot.languages import FALLBACK, language_of
from bot.model import Marker, Scan
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import CannotRewrite, Obstacle, Rewrite
from bot.rewrite.macros import resolve
from bot.rewrite.skips import lifted
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.occurrences import MacroOccurrence
from bot.scan.reading import read_tree
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax.expressions import Number, parse, yields_truth
from bot.syntax.limits import PastLimit
from bot.syntax.macros.rewriter import MacroRewriter
from bot.syntax.macros.switch import Switch

NEGATED = "by its name, 0 may be what turns the workaround on"


def removal(
    target: Target, scan: Scan, markers: Sequence[Marker], *, keep: bool = False, cache: Cache | None = None
) -> Rewrite:
    """`keep` makes a workaround plain code. Raises CannotRewrite."""
    macros = [marker for marker in markers if marker.is_macro]
    obstacles = [obstacle for marker in markers for obstacle in _not_mechanical(marker, keep)]
    if macros:
        why = "it was not scanned, and may use the macro"
        obstacles += [Obstacle(problem.path, 1, f"{why}: {problem.message}") for problem in scan.problems]
    if obstacles:
        raise CannotRewrite(obstacles)

    steps: dict[str, list[Callable[[FileDraft], list[Obstacle]]]] = defaultdict(list)
    skips: dict[str, list[Marker]] = defaultdict(list)
    for marker in markers:
        if marker.kind == "skip":
            skips[marker.sites[0].path].append(marker)
    for path, here in skips.items():  # first, since they are known by their lines
        steps[path].append(partial(_lift, markers=here))
    manual: list[Obstacle] = []
    everything = _sightings(target, cache or Cache()) if macros else []
    for marker in macros:
        seen = [one for one in everything if _is_about(one, marker)]
        obstacles += _out_of_reach(target, marker, seen, {m.area for m in macros if m.name == marker.name})
        switch = _switch(marker, seen, _in_area(target, marker.area, seen), keep)
        for path in dict.fromkeys(site.path for site in marker.sites):
            steps[path].append(partial(resolve, switch=switch))
        manual += _newly_on(marker, seen) if keep else []

    drafts = []
    for path, todo in sorted(steps.items()):
        try:
            drafts.append(draft := draft_of(target, path))
            obstacles += [obstacle for step in todo for obstacle in step(draft)]
        except (CannotRewrite, UnicodeError, PastLimit) as error:
            obstacles += obstacles_of(error, path)
    if obstacles:
        raise CannotRewrite(sorted(set(obstacles)))
    if all(draft.data == draft.before for draft in drafts) and (left := [n for draft in drafts for n in draft.manual]):
        raise CannotRewrite(sorted(set(left)))
    return rewrite_of(target, drafts, manual)


def _not_mechanical(marker: Marker, keep: bool) -> list[Obstacle]:
    if not marker.in_code:
        return [Obstacle(marker.id, 0, "it has no site in the code")]
    sites = marker.sites
    if marker.kind == "skip":
        why = "a skip has no code to keep; `/stopgap permanent` lets it stay" if keep else ""
    elif not marker.is_macro or (marker.state == "mentioned" and not marker.deleted):
        why = "only a comment marks this code, so taking it out is manual work"
    elif marker.state != "mentioned" and rule("workaround", "negated").fullmatch(marker.name):
        why, sites = NEGATED, sites[:1]
    else:
        why = ""
    return [Obstacle(site.path, site.line, why) for site in sites if why]


def _newly_on(marker: Marker, seen: list[MacroOccurrence]) -> list[Obstacle]:
    """Where `keep` changes what is built."""
    if marker.state in ("off", "conditional"):
        first = marker.sites[0]
        return [Obstacle(first.path, first.line, "it is not always on today; the patch turns it on for every build")]
    setting = {one.site.path for one in seen if one.usage.sets}
    if not all(_is_compiled_alone(path) for path in setting):
        return []
    apart = (site for site in marker.sites if _is_compiled_alone(site.path) and site.path not in setting)
    why = "this file may see no definition today; the patch turns it on here too"
    return [Obstacle(site.path, site.line, why) for site in apart if site.role == "use"]


def _lift(draft: FileDraft, markers: list[Marker]) -> list[Obstacle]:
    draft.apply(lifted(draft.source, markers))
    return []


def _sightings(target: Target, cache: Cache) -> list[MacroOccurrence]:
    """A marker has only the sites that are shown. A removal must know of the others too."""
    found, problems = read_tree(target.tree, target.project, Vocabulary.of(target.config), cache, None)
    excluded = path_matcher(target.config.exclude)
    if missed := [problem for problem in problems if not excluded(problem.path.removeprefix(target.project))]:
        raise CannotRewrite([Obstacle(problem.path, 1, problem.message) for problem in missed])
    return [one for one in found if isinstance(one, MacroOccurrence) and one.site.role != "mention"]


def _is_about(seen: MacroOccurrence, marker: Marker) -> bool:
    return marker.name.startswith(seen.name) if seen.is_stem else seen.name in Switch(marker.name).names


def _in_area(target: Target, area: str, seen: list[MacroOccurrence]) -> list[MacroOccurrence]:
    return [one for one in seen if target.config.area_of(one.site.path).strip("/") == area]


def _out_of_reach(target: Target, marker: Marker, seen: list[MacroOccurrence], areas: set[str]) -> Iterator[Obstacle]:
    """`areas` are those from which the name is being removed."""
    shown = {(site.path, site.line) for site in marker.sites}
    locate = [(one, target.config.area_of(one.site.path).strip("/")) for one in seen]
    defining = {area for one, area in locate if one.site.role == "definition"}
    sets_it = any(one.usage.sets for one, area in locate if area == marker.area)
    for one, area in locate:
        if area != marker.area:
            depends = sets_it and area not in defining | areas and not one.is_stem
            why = "this area uses the macro and does not define it; remove it here first" if depends else ""
        elif one.is_stem:
            why = "a name is put together here, and may be this macro's"
        elif (one.site.path, one.site.line) in shown:
            why = ""
        elif not one.site.path.startswith(target.folder):
            why = "this site is outside PATH; give the repository's root"
        else:
            why = "this site is silenced by a comment" if one.silenced else "the config excludes this site"
        if why:
            yield Obstacle(one.site.path, one.site.line, why)


def _switch(marker: Marker, everywhere: list[MacroOccurrence], here: list[MacroOccurrence], keep: bool) -> Switch:
    seen = here if any(one.site.role == "definition" for one in here) else everywhere
    setting = [one for one in seen if one.name == marker.name and one.usage.sets]
    values = {value for one in setting if (value := _number(one)) != 0} or {1}
    # CMake's own variables are no macros, and a flag is judged where it stands.
    zero = (one.site.path for one in setting if one.usage.sets != "on" and one.site.code.startswith("#"))
    return Switch(
        marker.name,
        on=keep,
        value=(next(iter(values)) if len(values) == 1 else None) if keep else 0,
        is_flag=values == {1},
        unchanged=marker.state == ("on" if keep else "off"),
        zero_in=frozenset(path if _is_compiled_alone(path) else "" for path in zero),
        read_by_compiler=any(
            not one.usage.sets and _macros_of(one.site.path).reads_compiler_flags for one in everywhere
        ),
        is_option=any(one.site.role == "definition" and _macros_of(one.site.path).defines_options for one in seen),
        stale=marker.state == "mentioned",
    )


def _number(seen: MacroOccurrence) -> int | None:
    """What a site sets it to when it turns it on, or 0 if it never does. None if that is not known."""
    if seen.usage.sets == "off":
        return 0
    if seen.usage.sets == "unknown":
        if not seen.usage.value:
            return 1 if not _macros_of(seen.site.path).defines_numbers or seen.site.role != "definition" else None
        node = parse(seen.usage.value)
        return 1 if node and yields_truth(node) else None
    literal = re.search(rf"{re.escape(seen.name)}[\s=,(]+(\d\w*)", seen.site.code)
    node = parse(literal[1]) if literal else None
    return node.value if isinstance(node, Number) else 1


def _macros_of(path: str) -> MacroRewriter:
    return (language_of(path) or FALLBACK).rewriter.macros


def _is_compiled_alone(path: str) -> bool:
    return path.endswith(_macros_of(path).compiled_alone)
