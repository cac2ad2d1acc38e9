"""Python's decorators, calls and marks. Like the scan, it goes by indentation, so any version of Python will do."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from bot.syntax.skips.chains import Branch, Chain, with_branches
from bot.syntax.skips.effects import check_arguments, check_condition
from bot.syntax.skips.cuts import (
    Cut,
    LocatedSkip,
    Range,
    Unsafe,
    after,
    before,
    item_at,
    items,
    outermost,
    remaining,
    without_items,
)
from bot.syntax.braces import dotted_start
from bot.syntax.source import Source

_HEAD = re.compile(r"(?:async\s+)?(if|elif|else|for|while|try|except|finally|with|def|class|case(?=.*:$))\b")
_APPLIES = r"[\w.]+\.(?:applymarker|add_marker|append)\("
_MARKS = re.compile(r"\b(?:marks|pytestmark)\s*(?::[^=\n]+)?\+?=\s*$")
_NO_MARK = r"(?:\(\)|\[\])"


class Line(NamedTuple):
    """A logical line. If it opens a block, `colon` is where its head ends and `last` where the block does."""

    start: int
    end: int
    indent: int
    keyword: str = ""
    colon: int = 0
    last: int = 0


def cuts(source: Source, lifts: Sequence[LocatedSkip]) -> list[Cut]:
    made: list[Cut] = []
    marks: dict[Range, LocatedSkip] = {}
    for lift in lifts:
        start, end = dotted_start(source, lift.skip.start), lift.skip.end
        line = line_at(source, start)
        if lift.skip.decorates and line.end == end:
            made.append(Cut(line.start, end, lift, "piece"))
        elif statement := _statement(source, line, start, end, lift):
            made.append(statement)
        else:
            marks[_with_choice(source, start, end, lift)] = lift
    made = with_branches(source, source.once(_chains), made + _marks(source, marks))
    return made + _fillers(source, made)


def _statement(source: Source, line: Line, start: int, end: int, lift: LocatedSkip) -> Cut | None:
    first = after(source, line.colon) if line.keyword else line.start
    lead, rest = source.code[first:start].strip(), "".join(source.code[end : line.end].split())
    following = line_at(source, after(source, line.end))
    is_next = following.start > line.start and following.indent == line.indent and not line.keyword
    if start < first or ";" in lead:
        return None
    if lead in ("", "raise", "return") and (not rest or (lead == "raise" and rest.startswith("from"))):
        if not lift.skip.name.endswith("importorskip"):
            check_arguments(source, lift)
        # With the skip gone, a `return` after it would let the test pass without having run.
        returns = lift.always and is_next and source.code[following.start : following.end] == "return"
        return Cut(first, following.end if returns else line.end, lift, always=lift.always)
    if re.fullmatch(_APPLIES, lead) and rest in (")", ",)"):
        return Cut(first, line.end, lift)
    name = re.fullmatch(r"(\w+)\s*=", lead) if not rest else None
    if name and lift.skip.name.endswith("importorskip"):
        module = re.compile(r"""[\w.]+\(\s*["']([\w.]+)["']\s*[,)]""").match(source.text, start)
        alias = "" if module and module[1] == name[1] else f" as {name[1]}"
        return Cut(first, end, lift, "piece", f"import {module[1]}{alias}") if module else None
    if name and is_next and re.fullmatch(rf"{_APPLIES}{name[1]}\)", source.code[following.start : following.end]):
        later = re.compile(rf"(?<![\w.]){name[1]}\b(\s*=(?!=))?").search(source.code, following.end)
        return Cut(first, following.end, lift) if not later or later[1] else None
    return None


def _with_choice(source: Source, start: int, end: int, lift: LocatedSkip) -> Range:
    """A mark with the rest of `mark if slow else ()`."""
    opening = source.inside(start)
    first, last = item_at(source, opening, start) if opening is not None else line_at(source, start)[:2]
    first += len(named[0]) if (named := re.match(r"\w+\s*=\s*", source.code[first:start])) else 0
    lead, rest = source.code[first:start], source.code[end:last]
    if (not lead and re.fullmatch(rf"(?s)\s+if\b.*\belse\s*{_NO_MARK}", rest)) or (
        not rest and re.fullmatch(rf"(?s){_NO_MARK}\s*if\b.*\belse\s+", lead)
    ):
        check_condition(source, *((end, last) if rest else (first, start)), lift)
        return first, last
    return start, end


def _marks(source: Source, marks: dict[Range, LocatedSkip]) -> list[Cut]:
    """Marks among a parameter's or a module's. A list that loses them all goes too."""
    made: list[Cut] = []
    lists: dict[int, dict[Range, LocatedSkip]] = {}
    for (start, end), lift in marks.items():
        opening, line = source.inside(start), line_at(source, start)
        named = _MARKS.search(source.before(start))
        item = item_at(source, opening, start) if opening is not None else line[:2]
        if named and item == (start - len(named[0]), end):
            if opening is not None:
                made += without_items(source, items(source, opening), {item: lift})
            elif named[0].startswith("pytestmark") and len(re.findall(r"\bpytestmark\b(?!\s*=)", source.code)) == 0:
                made.append(Cut(*item, lift))
            else:
                made.append(Cut(start, end, lift, "piece", "[]"))
        elif opening is not None and item == (start, end) and not re.search(r"[\w)\]]$", source.before(opening)):
            lists.setdefault(opening, {})[item] = lift
        else:
            raise Unsafe(lift, "it is a value that other code uses")
    emptied = {}
    for opening, gone in lists.items():
        lift, every = next(iter(gone.values())), items(source, opening)
        if len(gone) == len(every):
            emptied[_with_choice(source, opening, source.closing(opening), lift)] = lift
        elif _MARKS.search(source.before(opening)):
            made += without_items(source, every, gone)
        else:
            raise Unsafe(lift, "it is a value that other code uses")
    return made + (_marks(source, emptied) if emptied else [])


def _fillers(source: Source, made: list[Cut]) -> list[Cut]:
    """`pass` for each block that stays with nothing in it."""
    fillers = []
    for line in source.once(_lines):
        own = [cut for cut in made if line.keyword and line.colon <= cut.start < line.last]
        if not own or any(cut.start <= line.colon - 1 < cut.end for cut in made):
            continue
        first = after(source, line.colon)
        depth = source.indent_of(source.line_of(first))
        ending = [cut for cut in outermost(own) if cut.always and source.indent_of(source.line_of(cut.start)) == depth]
        if ending and line.keyword in ("except", "case"):
            raise Unsafe(ending[0].lift, f"without it, the `{line.keyword}` would let the test pass untried")
        if not remaining(source, line.colon, line.last, own).strip() and not any(cut.text for cut in own):
            if ending and _overrides(source, line):
                raise Unsafe(ending[0].lift, "it is all of a method that may override a test; delete the method")
            whole = max((cut for cut in own if cut.start == first), key=lambda cut: cut.end)
            made.remove(whole)
            fillers.append(whole._replace(text="pass"))
    return fillers


def _overrides(source: Source, line: Line) -> bool:
    """With `pass` in it, such a method would pass in place of the test."""
    around = [head for head in source.once(_lines) if head.start < line.start < head.last]
    bases = around and re.match(r"class \w+\(([^)]+)\)", source.code[around[-1].start : around[-1].end])
    return line.keyword == "def" and bool(bases and not re.fullmatch(r"object|[\w.]*TestCase", bases[1]))


def line_at(source: Source, offset: int) -> Line:
    lines = source.once(_lines)
    return lines[max(bisect_right(lines, offset, key=lambda line: line.start) - 1, 0)]


def _lines(source: Source) -> list[Line]:
    lines, start, code = list[Line](), after(source, 0), source.code
    for match in re.finditer(r"(?<!\\)\n|\Z", code):
        at = match.start()
        if at > start and source.inside(at) is None and not source.span_at(at):
            lines.append(_line(source, start, before(source, at)))
            start = after(source, at)
    heads: list[int] = []
    for index, line in enumerate([*lines, Line(0, 0, -1)]):
        while heads and lines[heads[-1]].indent >= line.indent:
            head = heads.pop()
            lines[head] = lines[head]._replace(last=lines[index - 1].end)
        heads += [index] if line.keyword else []
    return lines


def _line(source: Source, start: int, end: int) -> Line:
    line = Line(start, end, source.indent_of(source.line_of(start)))
    head = _HEAD.match(source.code, start, end)
    colons = (match.end() for match in re.compile(":(?!=)").finditer(source.code, start, end if head else start))
    colon = next((at for at in colons if source.inside(at - 1) is None), 0)
    return line._replace(keyword=head[1], colon=colon) if head and colon else line


def _chains(source: Source) -> list[Chain]:
    chains: list[list[Branch]] = []
    current: dict[int, list[Branch]] = {}  # by indent
    for line in source.once(_lines):
        if line.keyword == "if":
            chains.append([])
            current[line.indent] = chains[-1]
        elif line.keyword not in ("elif", "else"):
            current.pop(line.indent, None)
        if line.indent in current:
            condition = None if line.keyword == "else" else (line.start + len(line.keyword), line.colon - 1)
            keyword = line.start + (len("el") if line.keyword == "elif" else 0)
            current[line.indent].append(Branch(line.start, keyword, condition, (line.colon, line.last), line.last))
    return list(chains)
