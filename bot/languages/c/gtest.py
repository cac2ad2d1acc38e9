"""GoogleTest's DISABLED_ names."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.syntax.positions import items
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.source import Range, Source

PREFIX = "DISABLED_"


class Declaration(NamedTuple):
    macro: str
    start: int
    end: int
    arguments: list[Range]
    words: list[str]

    @property
    def suite_index(self) -> int:
        """Which of its arguments names the suite. An instantiation begins with a prefix."""
        return 1 if "INSTANTIATE" in self.macro else 0


def declarations(source: Source) -> list[Declaration]:
    found = []
    for match in re.finditer(r"\b((?:\w+_)?TEST(?:_\w+)?)\s*\(", source.code):
        arguments = items(source, match.end() - 1)
        words = [source.code[start:end] for start, end in arguments]
        if len(words) > 1:
            found.append(Declaration(match[1], match.start(), source.closing(match.end() - 1), arguments, words))
    return found


def declaration_at(source: Source, offset: int) -> Declaration | None:
    every = source.once(declarations)
    index = bisect_right(every, offset, key=lambda found: found.start) - 1
    if index >= 0 and offset < every[index].end:
        return every[index]
    return None


def _by_word(source: Source) -> dict[str, list[Declaration]]:
    found = defaultdict(list)
    for declaration in source.once(declarations):
        for word in set(declaration.words):
            found[word].append(declaration)
    return found


def _with_both(source: Source, one: str, other: str) -> list[Declaration]:
    """Those that may have both words among their arguments. Thousands of tests may share either."""
    by_word = source.once(_by_word)
    return min(by_word.get(one, []), by_word.get(other, []), key=len)


def cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made = []
    lifted = {own.start for one in located_skips if (own := declaration_at(source, one.skip.start))}
    renamed: set[str] = set()
    for located in located_skips:
        if own := declaration_at(source, located.skip.start):
            starts, edges = list(_places(source, own, located)), [own.start, own.end]
            suite = own.words[own.suite_index]
            if suite.startswith(PREFIX) and own.macro != "TEST" and suite not in renamed:
                starts += _fixture(source, suite, located, lifted)
                renamed.add(suite)
        else:
            starts, edges = [located.skip.start], [located.skip.end]
        made += [Cut(start, start + len(PREFIX), located, "exact") for start in starts]
        # An empty piece at each end finds the comments above and beside it.
        made += [Cut(at, at, located, "piece") for at in edges]
    return made


def _places(source: Source, own: Declaration, located: LocatedSkip) -> Iterator[int]:
    plain = [word.removeprefix(PREFIX) for word in own.words[:2]]
    others = [other for other in _with_both(source, plain[0], plain[1]) if other is not own]
    if any(
        other.macro == own.macro and other.words[:2] == plain for other in others if _is_built_with(source, own, other)
    ):
        raise Unsafe(located, f"there is already a test of that name without {PREFIX}")
    for index, (word, (start, _)) in enumerate(zip(own.words, own.arguments, strict=True)):
        if not word.startswith(PREFIX):
            continue
        yield start
        if (
            index > own.suite_index
        ):  # a typed test is named again where it is registered, and a friend where it is let in
            for other in _with_both(source, own.words[0], word):
                if other.macro != own.macro and other.words[0] == own.words[0] and word in other.words:
                    yield other.arguments[other.words.index(word)][0]


def _is_built_with(source: Source, one: Declaration, other: Declaration) -> bool:
    between = source.code[min(one.start, other.start) : max(one.start, other.start)]
    return not re.search(r"#\s*el(?:se|if)", between)


def _fixture(source: Source, name: str, located: LocatedSkip, lifted: set[int]) -> list[int]:
    """The suite's name is a class's, so it changes everywhere or nowhere."""
    word, plain = re.escape(name), re.escape(name.removeprefix(PREFIX))
    if not re.search(rf"\b(?:class|struct|using)\s+{word}\b", source.code) or re.search(rf"\b{plain}\b", source.code):
        raise Unsafe(located, "its fixture is defined in another file, or the new name is taken")
    for other in source.once(_by_word)[name]:
        if other.start not in lifted:
            raise Unsafe(
                located, "its fixture's name disables other tests too, which must be lifted with it", needs_others=True
            )
    return [match.start() for match in re.finditer(rf"\b{word}\b", source.code)]
