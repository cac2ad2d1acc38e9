"""Which results in Ginkgo's JUnit report are those of a spec: `[It] container spec [labels]`."""

import re
from collections.abc import Sequence
from functools import partial

from bot.languages.go import ginkgo
from bot.results.records import Result
from bot.syntax.governed import SkipSite, incomplete
from bot.syntax.runner import escaped
from bot.syntax.selectors import Hit, Selector, longest_word
from bot.syntax.source import Source


def pattern(nodes: Sequence[ginkgo.Node]) -> str:
    """Some versions put "when" before the title of a `When`."""
    return " (when )?".join(".*" if node.title == ginkgo.UNTITLED else escaped(node.title) for node in nodes)


def selectors(site: SkipSite, nodes: Sequence[ginkgo.Node]) -> list[Selector]:
    source, own = site.source, nodes[-1]
    inside = range(own.opening, source.closing(own.opening))
    specs = [node for node in source.once(ginkgo.nodes).values() if node.is_spec and node.opening in inside]
    paths = [ginkgo.nodes_around(source, spec.opening + 1) for spec in specs]
    found = [_selector(path, "", required=True) for path in paths]
    if not own.is_spec:  # a function may add more
        found.append(_selector(nodes, " .*", required=not specs))
    if source.reader.scope(source, nodes[0].start).name or any(node.title == ginkgo.UNTITLED for node in nodes):
        own_names = [] if site.has_named_tests else found
        return incomplete(site, own_names, "The full names of its specs are known only when they run.")
    if twin := _twin(site, nodes[0], {selector.name for selector in found}):
        return incomplete(site, found, f"{twin} has a spec of the same name.")
    return found


def _twin(site: SkipSite, outermost: ginkgo.Node, names: set[str]) -> str:
    """A report does not give a spec's file."""
    paths = site.project.holding(longest_word(outermost.title), site.source)
    for other in filter(None, map(site.project.source, paths)):
        if other.path != site.source.path and not names.isdisjoint(other.once(_names)):
            return other.path
    return ""


def _names(source: Source) -> set[str]:
    return {ginkgo.name_at(source, node.opening + 1) for node in source.once(ginkgo.nodes).values() if node.is_spec}


def _selector(nodes: Sequence[ginkgo.Node], rest: str, *, required: bool) -> Selector:
    name = ginkgo.SEPARATOR.join(node.title for node in nodes)
    reported = re.compile(rf"(?:\[It\] )?((?:when )?{pattern(nodes)}{rest})(?: \[[^][]*\])?")
    return Selector(name, partial(_match, reported), name, required)


def _match(reported: re.Pattern[str], result: Result) -> Hit | None:
    if match := reported.fullmatch(result.name):
        return Hit(match[1], result.suite)
    return None
