"""Python's decorators, calls and marks. It edits the text, so any version of Python will do."""

import re
from collections import defaultdict
from collections.abc import Sequence

from bot.languages.python.bindings import syntax_error
from bot.languages.python.environment import MACROS
from bot.languages.python.leftovers import faults, leftovers
from bot.languages.python.lines import Line, heads_around, if_chains, line_at
from bot.languages.python.narrowing import narrowed
from bot.syntax.braces import dotted_start
from bot.syntax.findings import Skip
from bot.syntax.nesting import Nesting
from bot.syntax.positions import after, item_at, items
from bot.syntax.rewriter import Grammar, Rewriter
from bot.syntax.skips.chains import with_branches
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe, outermost, remaining, without_items
from bot.syntax.skips.effects import check_arguments, check_condition
from bot.syntax.source import Range, Source

_APPLIES = r"[\w.]+\.(?:applymarker|add_marker|append)\("
_MARKS = re.compile(r"\b(?:marks|pytestmark)\s*(?::[^=\n]+)?\+?=\s*$")
_RAISES = re.compile(r"(?:pytest|py\.test)\.(?:skip|xfail)|[\w.]+\.skipTest")
_NO_MARK = r"(?:\(\)|\[\])"


def _cuts(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    made: list[Cut] = []
    marks: dict[Range, LocatedSkip] = {}
    for located in located_skips:
        start, end = dotted_start(source, located.skip.start), located.skip.end
        line = line_at(source, start)
        _check_import(source, start, located)
        if located.skip.decorates and line.end == end:
            made.append(Cut(line.start, end, located, "piece"))
        elif statement := _statement(source, line, start, end, located):
            made.append(statement)
        elif name := _stored_as(source, line, start, end, located):
            made.append(Cut(line.start, end, located))
            decorators, others = _uses(source, name, line)
            made += [Cut(*decorator, located, "piece") for decorator in decorators]
            marks |= dict.fromkeys(others, located)
        else:
            marks[_with_choice(source, start, end, located)] = located
    made = with_branches(source, source.once(if_chains), made + _marks(source, marks))
    return _with_fillers(source, made)


def _check_import(source: Source, start: int, located: LocatedSkip) -> None:
    """Refuses to lift what the module needs in order to be imported."""
    is_a_call = re.search(r"(?<!mark)\.(?:skip|importorskip)$|^(?:skip|importorskip)$|SkipTest$", located.skip.name)
    if not is_a_call or located.skip.decorates or located.skip.name == "unittest.skip":
        return
    if located.marker.gate and all(head.keyword != "def" for head in heads_around(source, start)):
        raise Unsafe(located, "it is a gate for the whole module, so lifting it would change which tests are collected")
    submodule = re.compile(r"""[\w.]*importorskip\(\s*["'](\w+\.[\w.]+)""").match(source.text, start)
    if submodule and line_at(source, start).start == start:
        uses = re.findall(rf"(import |from )?\b{re.escape(submodule[1])}\b", source.code)
        if uses and not any(uses):
            raise Unsafe(located, "it is all that imports a submodule which the file uses")


def _statement(source: Source, line: Line, start: int, end: int, located: LocatedSkip) -> Cut | None:
    """None if the skip is only a part of its statement."""
    first = after(source, line.colon) if line.keyword else line.start
    lead = source.code[first:start].strip()
    rest = "".join(source.code[end : line.end].split())
    if start < first or ";" in lead:
        return None
    imports = located.skip.name.endswith("importorskip")
    following = _next_in_block(source, line)
    if lead == "return" and not _RAISES.fullmatch(located.skip.name):
        return None  # a mark, a decorator or a module, which the caller needs
    if lead in ("", "raise", "return") and (not rest or (lead == "raise" and rest.startswith("from"))):
        if not imports:
            check_arguments(source, located)
        # With the skip gone, a `return` after it would let the test pass without having run.
        if located.always and following and source.code[following.start : following.end] == "return":
            return Cut(first, following.end, located, always=True)
        return Cut(first, line.end, located, always=located.always)
    if re.fullmatch(_APPLIES, lead) and rest in (")", ",)"):
        return Cut(first, line.end, located)
    name = re.fullmatch(r"(\w+)\s*=", lead)
    if rest or not name:
        return None
    if imports and (plain := _plain_import(source, start, name[1])):
        return Cut(first, end, located, "piece", plain)
    if not imports and following and _is_only_applied(source, name[1], following):
        return Cut(first, following.end, located)
    return None


def _stored_as(source: Source, line: Line, start: int, end: int, located: LocatedSkip) -> str | None:
    """The variable that holds a mark for old versions. One condition settles it for every test that has the mark."""
    name = re.fullmatch(r"(\w+)\s*=\s*", source.code[line.start : start])
    if not name or name[1] == "pytestmark" or line.indent or line.end != end or not located.marker.version_test:
        return None
    check_arguments(source, located)
    return name[1]


def _uses(source: Source, name: str, definition: Line) -> tuple[list[Range], list[Range]]:
    """Those that are decorators, and the others."""
    decorators, others = [], []
    for use in re.finditer(rf"(?<![\w.]){name}\b", source.code):
        line = line_at(source, use.start())
        if source.code[line.start : line.end] == f"@{name}":
            decorators.append((line.start, line.end))
        elif line != definition:
            others.append(use.span())
    return decorators, others


def _next_in_block(source: Source, line: Line) -> Line | None:
    following = line_at(source, after(source, line.end))
    if following.start > line.start and following.indent == line.indent and not line.keyword:
        return following
    return None


def _plain_import(source: Source, start: int, name: str) -> str | None:
    """What takes the place of `name = pytest.importorskip("module")`."""
    module = re.compile(r"""[\w.]+\(\s*["']([\w.]+)["']\s*[,)]""").match(source.text, start)
    if not module:
        return None
    if module[1] == name:
        return f"import {name}"
    return f"import {module[1]} as {name}"


def _is_only_applied(source: Source, name: str, line: Line) -> bool:
    """Whether the line applies the mark of that name, and nothing reads the name afterwards."""
    if not re.fullmatch(rf"{_APPLIES}{name}\)", source.code[line.start : line.end]):
        return False
    later = re.compile(rf"(?<![\w.]){name}\b(\s*=(?!=))?").search(source.code, line.end)
    return not later or later[1] is not None


def _with_choice(source: Source, start: int, end: int, located: LocatedSkip) -> Range:
    """A mark with the rest of `mark if slow else ()`."""
    first, last = _item_around(source, start)
    if named := re.match(r"\w+\s*=\s*", source.code[first:start]):
        first += len(named[0])
    lead, rest = source.code[first:start], source.code[end:last]
    if not lead and re.fullmatch(rf"(?s)\s+if\b.*\belse\s*{_NO_MARK}", rest):
        check_condition(source, end, last, located)
        return first, last
    if not rest and re.fullmatch(rf"(?s){_NO_MARK}\s*if\b.*\belse\s+", lead):
        check_condition(source, first, start, located)
        return first, last
    return start, end


def _item_around(source: Source, offset: int) -> Range:
    """The item of a list that the offset is in, or else its statement."""
    opening = source.inside(offset)
    if opening is not None:
        return item_at(source, opening, offset)
    line = line_at(source, offset)
    return line.start, line.end


def _marks(source: Source, marks: dict[Range, LocatedSkip]) -> list[Cut]:
    """Marks among a parameter's or a module's. A list that loses them all goes too."""
    made: list[Cut] = []
    lists: dict[int, dict[Range, LocatedSkip]] = {}
    for (start, end), located in marks.items():
        opening = source.inside(start)
        named = _MARKS.search(source.before(start))
        item = _item_around(source, start)
        if named and item == (start - len(named[0]), end):
            if opening is not None:
                made += without_items(source, items(source, opening), {item: located})
            elif named[0].startswith("pytestmark") and len(re.findall(r"\bpytestmark\b(?!\s*=)", source.code)) == 0:
                made.append(Cut(*item, located))
            else:
                made.append(Cut(start, end, located, "piece", "[]"))
        elif opening is not None and item == (start, end) and not re.search(r"[\w)\]]$", source.before(opening)):
            lists.setdefault(opening, {})[item] = located
        else:
            raise Unsafe(located, "it is a value that other code uses")
    emptied = {}
    for opening, gone in lists.items():
        located, every = next(iter(gone.values())), items(source, opening)
        if len(gone) == len(every):
            emptied[_with_choice(source, opening, source.closing(opening), located)] = located
        elif _MARKS.search(source.before(opening)):
            made += without_items(source, every, gone)
        else:
            raise Unsafe(located, "it is a value that other code uses")
    if emptied:
        made += _marks(source, emptied)
    return made


def _with_fillers(source: Source, made: list[Cut]) -> list[Cut]:
    """`pass` for each block that stays with nothing in it."""
    blocks: dict[Line, list[Cut]] = defaultdict(list)
    for cut in made:
        for line in heads_around(source, cut.start):
            blocks[line].append(cut)
    gone = Nesting([(cut.start, cut.end) for cut in outermost(made)])
    fillers = {}
    for line, own in sorted(blocks.items()):
        if list(gone.around(line.colon - 1)):
            continue
        first = after(source, line.colon)
        depth = source.indent_of(source.line_of(first))
        ending = [cut for cut in outermost(own) if cut.always and source.indent_of(source.line_of(cut.start)) == depth]
        if ending and line.keyword in ("except", "case"):
            raise Unsafe(ending[0].located, f"without it, the `{line.keyword}` would let the test pass untried")
        if not remaining(source, line.colon, line.last, own).strip() and not any(cut.text for cut in own):
            if ending and _overrides(source, line):
                raise Unsafe(ending[0].located, "it is all of a method that may override a test; delete the method")
            whole = max((cut for cut in own if cut.start == first), key=lambda cut: cut.end)
            fillers[whole] = whole._replace(text="pass")
    return [fillers.get(cut, cut) for cut in made]


def _overrides(source: Source, line: Line) -> bool:
    """With `pass` in it, such a method would pass in place of the test."""
    around = heads_around(source, line.start)
    bases = around and re.match(r"class \w+\(([^)]+)\)", source.code[around[0].start : around[0].end])
    return line.keyword == "def" and bool(bases and not re.fullmatch(r"object|[\w.]*TestCase", bases[1]))


def _test_body(source: Source, skip: Skip) -> Range | None:
    body = skip.scope.body
    if body <= 0:
        return None
    return body, line_at(source, body - 1).last


REWRITER = Rewriter(
    cuts=_cuts,
    narrowed=narrowed,
    leftovers=leftovers,
    faults=faults,
    syntax_error=syntax_error,
    test_body=_test_body,
    grammar=Grammar(is_indented=True, has_named_arguments=True),
    macros=MACROS,
)
