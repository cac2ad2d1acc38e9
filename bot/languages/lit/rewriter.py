"""lit's XFAIL and UNSUPPORTED lines. A line is one skip, however many conditions it lists."""

import re
from collections.abc import Iterator, Sequence

from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.rewrite.skips.tidy import own_part
from bot.syntax.source import Source, without_leader

_ANNOTATION = re.compile(r"\b(?:XFAIL|UNSUPPORTED)-[A-Z]+:")
_CLOSER = re.compile(r"\s*\*[/)]\s*$")
_LINE_NUMBER = re.compile(r"(?:CHECK[\w-]*:|expected-\w+).*(?:(?:\.\w+|\}\}):\d+\b|\bline:? \d+|@\d+)")


def cuts(source: Source, lifts: Sequence[LocatedSkip]) -> list[Cut]:
    lines = {source.line_of(lift.skip.start) for lift in lifts}
    made = []
    for lift in lifts:
        line = source.line_of(lift.skip.start)
        for upper, other in ((line - 1, line - 1), (line, line + 1)):
            text = source.text_on(upper)
            if text.rstrip().endswith("\\") and f"{lift.skip.name}:" in text and other not in lines:
                raise Unsafe(lift, "its condition is continued on a line that is not lifted with it")
        made += [_line(source, at, lift) for at in (line, *_comment(source, lift, line))]
    return made


def _comment(source: Source, lift: LocatedSkip, line: int) -> Iterator[int]:
    """Of the prose around it, only what is about the skip: the rest may describe the test."""
    own = lift.skip.comment or range(0)
    above, below = range(own.start, line), range(line + 1, own.stop)
    if any(_ANNOTATION.search(source.text_on(at)) for at in below):
        yield from below
        return
    alone = own.start > 1 and not (source.text_on(own.start - 1) + source.text_on(own.stop)).strip()
    for lines in (above, below):
        said = [without_leader(source.text_on(at)).removeprefix("COM:").strip() for at in lines]
        first = own_part(said, lift, stands_alone=alone)
        if not any(re.search(r"(?i)copyright|licen[sc]e|/\*|\*/", source.text_on(at)) for at in lines[first:]):
            yield from lines[first:] if lines is above or not first else ()


def _line(source: Source, line: int, lift: LocatedSkip) -> Cut:
    (start, end), text = source.bounds(line), source.text_on(line)
    closer, opens = _CLOSER.search(text), re.match(r"\s*[/(]\*", text)
    word = re.search(r"\s*\w", text)
    if word and bool(closer) != bool(opens):  # one end of a longer comment
        return Cut(start + word.start(), start + closer.start() if closer else end, lift, "exact")
    # Where the test checks line numbers, the line stays, empty.
    return Cut(start, end, lift, "exact" if source.once(_counts_lines) else "statement")


def _counts_lines(source: Source) -> bool:
    return _LINE_NUMBER.search(source.text) is not None
