"""Variables that only the skips used. Some languages refuse to compile them, and many builds do too."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from bot.syntax.positions import before
from bot.syntax.skips.cuts import Cut, remaining
from bot.syntax.skips.effects import only_asks
from bot.syntax.source import Source

_NAME = re.compile(r"(?<![\w.])(?<!->)(?<!::)[A-Za-z_]\w*")
_DECLARATION = (
    r"^[ \t]*((?:const |constexpr )*(?:auto|bool|int|size_t|std::string|const|let|var)(?: const)?[ &*]+{} *=)"
)

# The cuts for the variable of a name that one cut reads, given all the cuts so far.
VariableCuts = Callable[[Source, str, Cut, Sequence[Cut]], list[Cut]]


def with_variables(source: Source, cuts: Sequence[Cut], variable: VariableCuts) -> list[Cut]:
    by_function: dict[int, list[Cut]] = defaultdict(list)
    for cut in cuts:
        by_function[cut.located.skip.scope.body].append(cut)
    for made in by_function.values():
        for cut in made:  # it grows: one variable may need another
            for name in dict.fromkeys(_NAME.findall(source.code, cut.start, cut.end)):
                made += variable(source, name, cut, made)
    return [cut for made in by_function.values() for cut in made]


def uses(name: str, code: str) -> int:
    return len(re.findall(rf"(?<!\w)(?<!(?<!\.)\.){name}\b", code))


def is_cut(offset: int, made: Sequence[Cut]) -> bool:
    return any(cut.start <= offset < cut.end for cut in made)


def local_variable(source: Source, name: str, cut: Cut, made: Sequence[Cut]) -> list[Cut]:
    """`auto name = ...;` or `const name = ...;`. One that may do more than hold a value stays."""
    scope = cut.located.skip.scope
    for brace in source.enclosing(cut.start, "{"):
        if brace < scope.body - 1 or not scope.name:
            break
        for match in re.compile(_DECLARATION.format(name), re.MULTILINE).finditer(source.code, brace, cut.start):
            start, end = match.start(1), source.bounds(source.line_of(match.end()))[1]
            if source.inside(start) != brace or not _is_one_value(source, match.end(), end, brace):
                continue
            is_used = uses(name, remaining(source, end, source.closing(brace), made))
            if not is_used and only_asks(source, match.end(), end) and not is_cut(start, made):
                return [Cut(start, before(source, end), cut.located)]
    return []


def _is_one_value(source: Source, start: int, end: int, brace: int) -> bool:
    """Whether the rest of a line is one value and its semicolon."""
    code = source.code[start:end]
    if not code.rstrip().endswith(";") or code.count(";") > 1 or source.inside(end) != brace:
        return False
    return not any(source.inside(at) == brace for at in range(start, end) if source.code[at] == ",")
