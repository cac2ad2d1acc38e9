"""lit's XFAIL and UNSUPPORTED lines. A line is one skip, however many conditions it lists."""

import re
from collections.abc import Iterator, Sequence

from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.rewriter import Rewriter
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.skips.narrowing import Narrowing, without_spent
from bot.syntax.skips.reasons import own_part
from bot.syntax.source import Source, without_leader

_ANNOTATION = re.compile(r"\b(?:XFAIL|UNSUPPORTED)-[A-Z]+:")
_MUST_STAY = re.compile(r"(?i)copyright|licen[sc]e|/\*|\*/")
_CLOSER = re.compile(r"\s*\*[/)]\s*$")
_LINE_NUMBER = re.compile(r"(?:CHECK[\w-]*:|expected-\w+).*(?:(?:\.\w+|\}\}):\d+\b|\bline:? \d+|@\d+)")


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    lines = {source.line_of(located.skip.start) for located in located_skips}
    made = []
    for located in located_skips:
        line = source.line_of(located.skip.start)
        for upper, other in ((line - 1, line - 1), (line, line + 1)):
            text = source.text_on(upper)
            if text.rstrip().endswith("\\") and f"{located.skip.name}:" in text and other not in lines:
                raise Unsafe(located, "its condition is continued on a line that is not lifted with it")
        made += [_line(source, at, located) for at in (line, *_comment(source, located, line))]
    return made


def _comment(source: Source, located: LocatedSkip, line: int) -> Iterator[int]:
    """Of the prose around it, only what is about the skip: the rest may describe the test."""
    own = located.skip.comment or range(0)
    above, below = range(own.start, line), range(line + 1, own.stop)
    if any(_ANNOTATION.search(source.text_on(at)) for at in below):
        yield from below
        return
    alone = own.start > 1 and not (source.text_on(own.start - 1) + source.text_on(own.stop)).strip()
    for lines in (above, below):
        said = [without_leader(source.text_on(at)).removeprefix("COM:").strip() for at in lines]
        first = own_part(said, located, stands_alone=alone)
        touches_the_skip = lines is above or not first
        if touches_the_skip and not any(_MUST_STAY.search(source.text_on(at)) for at in lines[first:]):
            yield from lines[first:]


def _line(source: Source, line: int, located: LocatedSkip) -> Cut:
    start, end = source.bounds(line)
    text = source.text_on(line)
    closer, opens = _CLOSER.search(text), re.match(r"\s*[/(]\*", text)
    word = re.search(r"\s*\w", text)
    if word and closer and not opens:  # the end of a longer comment
        return Cut(start + word.start(), start + closer.start(), located, "exact")
    if word and opens and not closer:  # the start of one
        return Cut(start + word.start(), end, located, "exact")
    if source.once(_counts_lines):  # the line stays, empty
        return Cut(start, end, located, "exact")
    return Cut(start, end, located)


def _counts_lines(source: Source) -> bool:
    return _LINE_NUMBER.search(source.text) is not None


def _narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    """Which features there are is up to the suite's config, so none is added."""
    start = skip.start + len(f"{skip.name}:")
    listed = _CLOSER.sub("", source.text[start : skip.end])
    choices = [(start + one.start(), start + one.end()) for one in re.finditer(r"[^,\s](?:[^,]*[^,\s])?", listed)]
    if not re.search(r"\\|\{\{", listed) and (edits := without_spent(source, choices, narrowing)):
        return edits
    raise Unresolved("no feature in its list holds only where the test passes")


REWRITER = Rewriter(cuts=_cuts, narrowed=_narrowed)
