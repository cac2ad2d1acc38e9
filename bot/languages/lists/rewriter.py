"""Takes entries out of their lists, and a heading with the last entry below it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot.languages.lists.entry import Entry, Group
from bot.languages.lists.reader import entries
from bot.syntax.edits import Edit
from bot.syntax.positions import after
from bot.syntax.rewriter import Rewriter
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.source import Range, Source

_CONTINUED = re.compile(r"[ \t]+[\\`^]$|\\$")


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    going: list[Entry] = []
    for located in located_skips:
        assert isinstance(located.skip, Entry)
        if located.skip.refusal:
            raise Unsafe(located, located.skip.refusal)
        going.append(located.skip)
    by_group: dict[int, list[Entry]] = defaultdict(list)
    for one in going:
        by_group[id(one.group)].append(one)
    edits = [edit for own in by_group.values() for edit in _without(source, own)]
    deleted = _merged(source, [(edit.start, edit.end) for edit in edits if not edit.text])
    lines = _headings(source, going)
    made = [edit for edit in edits if edit.text]
    for start, end in deleted:
        if _fills_its_lines(source, start, end):
            lines.update(range(source.line_of(start), source.line_of(end - 1) + 1))
        else:
            made.append(_within_a_line(source, start, end))
    made += _without_lines(source, lines)
    return [Cut(edit.start, edit.end, located_skips[0], "exact", edit.text) for edit in made]


def _without(source: Source, own: list[Entry]) -> Iterator[Edit]:
    """Those of one group."""
    gone = {(one.start, one.end) for one in own}
    group = own[0].group or Group(tuple(gone), parting="lines")
    kept = [item for item in group.items if item not in gone]
    if not kept and group.whole:
        yield Edit(*group.whole, group.filler)
        if group.whole[0] < group.whole[1]:
            return
    if group.parting == "commas":
        yield from _with_commas(source, group, kept)
    elif group.parting == "lines":
        yield from (Edit(*item) for item in gone)
    else:
        yield from _with_separators(group.items, gone, kept[-1])


def _with_commas(source: Source, group: Group, kept: list[Range]) -> Iterator[Edit]:
    for start, end in set(group.items).difference(kept):
        comma = after(source, end)
        yield Edit(start, comma + 1 if source.code.startswith(",", comma) else end)
    if group.is_tuple and len(kept) == 1 and not source.code.startswith(",", after(source, kept[0][1])):
        yield Edit(kept[0][1], kept[0][1], ",")


def _with_separators(items: Sequence[Range], gone: set[Range], last_kept: Range) -> Iterator[Edit]:
    for item, following in pairwise(items):
        if item in gone and item < last_kept:
            yield Edit(item[0], following[0])
    if items[-1] in gone:
        yield Edit(last_kept[1], items[-1][1])


def _merged(source: Source, ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and not source.text[merged[-1][1] : start].strip(" \t"):
            start = merged.pop()[0]
        merged.append((start, end))
    return merged


def _headings(source: Source, going: Sequence[Entry]) -> set[int]:
    gone = {one.start for one in going}
    staying = {line for one in entries(source) if one.start not in gone for line in one.heading}
    return {line for one in going if staying.isdisjoint(one.own_heading) for line in one.own_heading}


def _fills_its_lines(source: Source, start: int, end: int) -> bool:
    lead = source.text[source.bounds(source.line_of(start))[0] : start]
    rest = source.text[end : source.bounds(source.line_of(end - 1))[1]]
    return not lead.strip() and re.fullmatch(r"\s*[\\`^]?|\s+(?:#|//).*", rest) is not None


def _within_a_line(source: Source, start: int, end: int) -> Edit:
    """It takes the space on one side."""
    lead = source.text[source.bounds(source.line_of(start))[0] : start]
    rest = source.text[end : source.bounds(source.line_of(end))[1]]
    if lead.strip() and lead[-1] in " \t" and rest[:1] in " \t)]}\"'":
        return Edit(start - (len(lead) - len(lead.rstrip())), end)
    if not lead.strip() or lead[-1] in "([{\"'":
        return Edit(start, end + len(rest) - len(rest.lstrip()))
    return Edit(start, end)


def _without_lines(source: Source, lines: set[int]) -> Iterator[Edit]:
    count = source.line_of(len(source.text) - 1)
    for first in sorted(line for line in lines if line - 1 not in lines):
        last = first
        while last + 1 in lines:
            last += 1
        start, end = source.bounds(first)[0], min(source.bounds(last)[1] + 1, len(source.text))
        continued = _CONTINUED.search(source.text_on(first - 1))
        if continued and not source.has_comment(first - 1) and not _CONTINUED.search(source.text_on(last)):
            yield Edit(start - 1 - len(continued[0]), start - 1)  # the command now ends a line sooner
        is_a_paragraph = not source.text_on(last + 1).strip() and not source.text_on(first - 1).strip()
        if is_a_paragraph and first > 1:  # it takes a blank line with it
            yield Edit(source.bounds(first - 1)[0], start)
        elif is_a_paragraph and last < count:
            yield Edit(end, source.bounds(last + 1)[1] + 1)
        yield Edit(start, end)


REWRITER = Rewriter(cuts=_cuts)
