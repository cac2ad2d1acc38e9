"""What the whole tree shows of a macro that is to go: the value that it has, and the sites that stand in the way."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.config import path_matcher
from bot.languages import FALLBACK, language_of
from bot.model import Marker
from bot.rewrite.edits import CannotRewrite, Obstacle
from bot.scan import Target
from bot.scan.cache import Cache
from bot.scan.occurrences import MacroOccurrence
from bot.scan.reading import read_tree
from bot.scan.vocabulary import Vocabulary
from bot.syntax.expressions import Number, parse, yields_truth
from bot.syntax.macros.rewriter import MacroRewriter
from bot.syntax.macros.switch import Switch

_OTHER_AREA = "this area uses the macro and does not define it; remove it here first"


class Occurrences:
    """The sites of a tree's macros, by name."""

    def __init__(self, found: Sequence[MacroOccurrence]) -> None:
        self._paths: dict[str, set[str]] = defaultdict(set)
        for one in found:
            self._paths[one.name].add(one.site.path)
        self._found = found = [one for one in found if one.site.role != "mention"]
        self._stems = [index for index, one in enumerate(found) if one.is_stem]
        self._named: dict[str, list[int]] = defaultdict(list)
        for index, one in enumerate(found):
            if not one.is_stem:
                self._named[one.name].append(index)

    def files_naming(self, marker: Marker) -> set[str]:
        """In code or in a comment."""
        return {path for name in Switch(marker.name).names for path in self._paths.get(name, ())}

    def about(self, marker: Marker) -> list[MacroOccurrence]:
        indexes = [index for index in self._stems if marker.name.startswith(self._found[index].name)]
        indexes += [index for name in Switch(marker.name).names for index in self._named.get(name, ())]
        return [self._found[index] for index in sorted(indexes)]


def all_occurrences(target: Target, cache: Cache) -> Occurrences:
    """A marker has only the sites that are shown. A removal must know of the others too."""
    found, problems = read_tree(target.tree, target.project, Vocabulary.of(target.config), cache, None)
    excluded = path_matcher(target.config.exclude)
    if missed := [problem for problem in problems if not excluded(problem.path.removeprefix(target.project))]:
        raise CannotRewrite([Obstacle(problem.path, 1, problem.message) for problem in missed])
    return Occurrences([one for one in found if isinstance(one, MacroOccurrence)])


def out_of_reach(target: Target, marker: Marker, seen: list[MacroOccurrence], areas: set[str]) -> Iterator[Obstacle]:
    """`areas` are those from which the name is being removed."""
    shown = {(site.path, site.line) for site in marker.sites}
    defining = {_area_of(target, one) for one in seen if one.site.role == "definition"}
    sets_it = any(one.usage.sets for one in seen if _area_of(target, one) == marker.area)
    for one in seen:
        area, site = _area_of(target, one), one.site
        if area != marker.area:
            if sets_it and area not in defining | areas and not one.is_stem:
                yield Obstacle(site.path, site.line, _OTHER_AREA)
        elif one.is_stem:
            yield Obstacle(site.path, site.line, "a name is put together here, and may be this macro's")
        elif (site.path, site.line) not in shown:
            yield Obstacle(site.path, site.line, _why_hidden(target, one))


def _why_hidden(target: Target, seen: MacroOccurrence) -> str:
    if not seen.site.path.startswith(target.folder):
        return "this site is outside PATH; give the repository's root"
    if seen.silenced:
        return "this site is silenced by a comment"
    return "the config excludes this site"


def _area_of(target: Target, seen: MacroOccurrence) -> str:
    return target.config.area_of(seen.site.path).strip("/")


def newly_on(marker: Marker, seen: list[MacroOccurrence]) -> list[Obstacle]:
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


def switch_of(target: Target, marker: Marker, everywhere: list[MacroOccurrence], *, keep: bool) -> Switch:
    seen = [one for one in everywhere if _area_of(target, one) == marker.area]
    if not any(one.site.role == "definition" for one in seen):
        seen = everywhere
    setting = [one for one in seen if one.name == marker.name and one.usage.sets]
    values = {value for one in setting if (value := _number(one)) != 0} or {1}
    # A build tool's own variables are no macros, and a flag is judged where it stands.
    zero = (one.site.path for one in setting if one.usage.sets != "on" and one.site.code.startswith("#"))
    reading = (one.site.path for one in everywhere if not one.usage.sets)
    defining = (one.site.path for one in seen if one.site.role == "definition")
    return Switch(
        marker.name,
        on=keep,
        value=_lasting_value(values, keep=keep),
        is_flag=values == {1},
        unchanged=marker.state == ("on" if keep else "off"),
        zero_in=frozenset(path if _is_compiled_alone(path) else "" for path in zero),
        read_by_compiler=any(_macros_of(path).reads_compiler_flags for path in reading),
        is_option=any(_macros_of(path).defines_options for path in defining),
        is_variable=any(_macros_of(one.site.path).declares_variable(one.site.code) for one in everywhere),
        stale=marker.state == "mentioned",
    )


def _lasting_value(values: set[int | None], *, keep: bool) -> int | None:
    if not keep:
        return 0
    if len(values) > 1:
        return None
    return next(iter(values))


def _number(seen: MacroOccurrence) -> int | None:
    """What a site sets it to when it turns it on, or 0 if it never does. None if that is not known."""
    if seen.usage.sets == "off":
        return 0
    if seen.usage.sets == "on":
        literal = re.search(rf"{re.escape(seen.name)}[\s=,(]+(\d\w*)", seen.site.code)
        if literal and isinstance(number := parse(literal[1]), Number):
            return number.value
        return 1
    if seen.usage.value:
        node = parse(seen.usage.value)
        return 1 if node and yields_truth(node) else None
    if seen.site.role == "definition" and _macros_of(seen.site.path).defines_numbers:
        return None
    return 1


def _macros_of(path: str) -> MacroRewriter:
    return (language_of(path) or FALLBACK).rewriter.macros


def _is_compiled_alone(path: str) -> bool:
    return path.endswith(_macros_of(path).compiled_alone)
