"""Finds the markers whose test a result is, at a cost that does not grow with the number of markers.

A result is joined to its test by: module, class and function in Python; suite and test in gtest; the name in CTest;
suite and path in lit; import path and function in Go; crate and module in Rust; class and method, or display name, on
the JVM and in C# and Minitest; and the whole title with its groups in Catch2, Ginkgo, bats, RSpec and JavaScript. A
Python module that cannot be imported fails all its tests, and a subtest that fails, fails its test.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from bot.assess.counting_runs import Match
from bot.results.records import Result
from bot.syntax.selectors import WORD, Selector

_REMEMBERED = 2**15  # results. Most reports repeat those of the one before.


@dataclass
class _Node:
    """The path to it is the words of its selectors, in alphabetical order."""

    selectors: list[Selector] = field(default_factory=list)
    below: dict[str, "_Node"] = field(default_factory=lambda: defaultdict(_Node))


class Index:
    """A result is tried only on the selectors of which it has every word."""

    def __init__(self, selectors: Mapping[str, Sequence[Selector]]) -> None:
        """By marker id. Markers may share a selector."""
        self._ids: dict[Selector, list[str]] = defaultdict(list)
        for id, own in selectors.items():
            for selector in own:
                self._ids[selector].append(id)
        self._root = _Node()
        for selector in self._ids:
            node = self._root
            for word in sorted(set(WORD.findall(selector.words))):
                node = node.below[word]
            node.selectors.append(selector)
        self._matches = lru_cache(_REMEMBERED)(self._match)

    def join(self, results: Iterable[Result]) -> dict[str, list[Match]]:
        """By marker id."""
        found = defaultdict(list)
        for result in results:
            for match in self._matches(result):
                for id in self._ids[match.selector]:
                    found[id].append(match)
        return dict(found)

    def _match(self, result: Result) -> list[Match]:
        found = []
        for selector in self._candidates(result):
            if hit := selector.match(result):
                found.append(Match(selector, hit, result, result.outcome))
        return found

    def _candidates(self, result: Result) -> Iterator[Selector]:
        words = set(WORD.findall(f"{result.suite} {result.name}"))
        pending = [self._root]
        while pending:
            node = pending.pop()
            yield from node.selectors
            pending += [node.below[word] for word in words if word in node.below]
