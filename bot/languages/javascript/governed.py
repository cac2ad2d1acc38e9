"""The conditions that choose a skip, the branches around its test, and the constants that those name."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from bot.syntax import conditions
from bot.syntax.conditions import UNKNOWN, Conditions
from bot.syntax.constants import spelled_out
from bot.syntax.governed import Governed, Project, SkipSite
from bot.syntax.source import Source

# What may stand before a skip in its expression: `windows ? it.skip : it`, `windows ? it : it.skip`, `windows && `.
_CHOICE = re.compile(r"([^?]+)(?:\?|&&|(?P<otherwise>\?\s*[\w.]+\s*:|\|\|))\s*")
_REACH = 400
# Where an expression begins. The end of a line is such a place unless an operator stands beside it.
_BOUNDARY = re.compile(r"(?<![?:&|\s])[ \t]*\n(?!\s*[?:&|])|;|=>|[^=!<>]=(?![=>])")
_IMPORT = re.compile(
    r"""\b(?:import|export|const|let|var)\s([^;=()'"]{1,500}?)(?:\bfrom\s*|=\s*require\()['"]([^'"]+)"""
)


def _conditions(site: SkipSite) -> Conditions:
    source, skip = site.source, site.skip
    needed = [*_own(site), *_choice(source, skip.first)]
    if not skip.decorates:
        needed += conditions.in_function(source, skip.start)
    around = [text for text in conditions.of_branches(source, skip.first, -1) if text not in needed]
    title = skip.scope.name.rpartition(" > ")[2]
    found = Conditions(tuple(needed)).around_test(around, has_namesake=source.once(_strings)[title] != 1)
    return spelled_out(found, source, partial(_imported, site.project))


def _own(site: SkipSite) -> list[str]:
    skip = site.skip
    if re.match(r"\w+\.[\w.]+\s*:", site.code):  # what follows is the other choice of a conditional expression
        return []
    if not skip.has_condition or skip.decorates:
        return conditions.of_skip(site.source, skip.name, site.code)
    given = conditions.given_arguments(site.code)  # `test.skip(windows)`, with or without a reason
    if not given or "=>" in given[0]:
        return [UNKNOWN]
    return given[:1]


def _choice(source: Source, start: int) -> list[str]:
    """The condition under which the expression around a skip chooses it."""
    begin = max(start - _REACH, 0)
    if (bracket := source.inside(start)) is not None:
        begin = max(begin, bracket + 1)
    for boundary in _BOUNDARY.finditer(source.code, begin, start + 1):
        begin = min(boundary.end(), start)
    if not re.search(r"\?(?!\.)|&&|\|\|", source.code[begin:start]) or re.match(r"\s*if\b", source.code[begin:start]):
        return []
    if not (chosen := _CHOICE.fullmatch(source.folded(begin, start, comments=False))):
        return [UNKNOWN]
    if chosen["otherwise"]:
        return [f"!({chosen[1]})"]
    return [chosen[1]]


def _strings(source: Source) -> Counter[str]:
    return Counter(source.folded(span.start, span.end)[1:-1] for span in source.spans if not span.is_comment)


def _imported(project: Project, source: Source, qualifier: str, name: str) -> Sequence[Source]:
    """The files that hold a name, and that its import may mean. An index may pass on what is beside it."""
    specifier = source.once(_specifiers).get(qualifier or name, "")
    if not specifier.startswith("."):
        return []
    target = posixpath.normpath(posixpath.join(posixpath.dirname(source.path), specifier))
    stem = re.sub(r"\.[cm]?[jt]sx?$", "", target)
    paths = [path for path in project.holding(name, source) if path.startswith((f"{stem}.", f"{stem}/"))]
    return list(filter(None, map(project.source, paths)))


def _specifiers(source: Source) -> dict[str, str]:
    """By name, what it is imported from."""
    return {name: target for names, target in _IMPORT.findall(source.text) for name in re.findall(r"[\w$]+", names)}


GOVERNED = Governed(_conditions)
