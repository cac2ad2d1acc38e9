"""Guesses what a tree's own macros for versions mean, from their definitions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bot.languages.c.branches import conditions_at, rest_of_directive
from bot.languages.c.version_macros import search
from bot.syntax.compilers import families, version_macros
from bot.syntax.expressions import names_in, parse
from bot.syntax.source import Source
from bot.syntax.versions import Files, Wrapper

_DEFINE = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+([A-Za-z_]\w*)(?:\(([\w \t,]*)\))?(?=[ \t\\])", re.ASCII)


class _Definition(NamedTuple):
    source: Source
    match: re.Match[str]
    body: str


def guess_wrappers(files: Files) -> Iterator[Wrapper]:
    """Those with one definition, apart from a 0 for other compilers."""
    by_name: dict[str, list[_Definition]] = defaultdict(list)
    for source in search(files).sources:
        for match in _DEFINE.finditer(source.code):
            by_name[match[1]].append(_Definition(source, match, rest_of_directive(source, match.end())))
    built_in = frozenset().union(*(family.macros for family in families()))
    for name in sorted(by_name.keys() - built_in):
        definitions = [one for one in by_name[name] if one.body not in ("0", "(0)")]
        if len({one.body for one in definitions}) == 1:
            yield from _wrapper(definitions[0], built_in)


def _wrapper(definition: _Definition, built_in: frozenset[str]) -> Iterator[Wrapper]:
    tree = parse(definition.body)
    if not tree:
        return
    versions = [version for version, macros in version_macros().items() if macros & names_in(tree)]
    if not versions:
        return
    name, listed = definition.match.groups()
    parameters = re.findall(r"\w+", listed or "")
    meaning = re.sub(r"\w+", lambda word: _as_parameter(word[0], parameters), definition.body)
    under = [one.expression for one in conditions_at(definition.source, definition.match.end())]
    if compilers := [f"({text})" for text in under if parse(text) and built_in.intersection(re.findall(r"\w+", text))]:
        meaning = f"{' && '.join(compilers)} ? {meaning} : 0"
    if listed is None:
        yield Wrapper(versions[0], name, meaning)
        if compilers and not _is_ever_zero(definition):
            yield Wrapper(versions[0], f"defined({name})", " && ".join(compilers))
    else:
        yield Wrapper(versions[0], f"{name}({', '.join(parameters).lower()})", meaning)


def _as_parameter(word: str, parameters: list[str]) -> str:
    if word in parameters:
        return word.lower()
    return word


def _is_ever_zero(definition: _Definition) -> bool:
    return re.search(rf"define[ \t]+{definition.match[1]}[ \t]+\(?0\b", definition.source.code) is not None
