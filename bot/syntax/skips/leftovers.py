"""Variables and imports that only the skips used. Some languages refuse to compile them, and many builds do too."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.syntax.positions import before
from bot.syntax.skips.cuts import Cut, LocatedSkip, remaining, without_items
from bot.syntax.skips.effects import only_asks
from bot.syntax.source import Range, Source

_NAME = re.compile(r"(?<![\w.])(?<!->)(?<!::)[A-Za-z_]\w*")
_DECLARATION = (
    r"^[ \t]*((?:const |constexpr )*(?:auto|bool|int|size_t|std::string|const|let|var)(?: const)?[ &*]+{} *=)"
)

# The cuts for the variable of a name that one cut reads, given all the cuts so far.
VariableCuts = Callable[[Source, str, Cut, Sequence[Cut]], list[Cut]]


@dataclass(frozen=True)
class Removed:
    names: dict[str, LocatedSkip]  # those in the code that goes, each with a skip that takes it along
    left: str  # the code that stays, at its offsets, and then the code that is new

    @classmethod
    def by(cls, source: Source, cuts: Sequence[Cut]) -> "Removed":
        names = {name: cut.located for cut in cuts for name in _NAME.findall(source.code, cut.start, cut.end)}
        return cls(names, remaining(source, 0, len(source.code), cuts) + " ".join(cut.text for cut in cuts))


def with_variables(source: Source, cuts: Sequence[Cut], variable: VariableCuts) -> list[Cut]:
    made = list(cuts)
    for cut in made:  # it grows: one variable may need another
        for name in dict.fromkeys(_NAME.findall(source.code, cut.start, cut.end)):
            made += variable(source, name, cut, made)
    return made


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


def without_names(source: Source, statement: Range, every: list[Range], removed: Removed) -> list[Cut]:
    """Of an import that lists names: those that nothing else reads, or the whole statement if that is all of them."""
    gone = {}
    for start, end in every:
        name = source.code[start:end].split()[-1]
        if name in removed.names and uses(name, removed.left) == 1 and not _is_in_a_string(source, name, removed.left):
            gone[start, end] = removed.names[name]
    if gone and len(gone) == len(every):
        return [Cut(*statement, next(iter(gone.values())), "syntax")]
    return [cut._replace(shape="syntax") for cut in without_items(source, every, gone)]


def _is_in_a_string(source: Source, name: str, left: str) -> bool:
    """It may be read there: by an f-string, a template, or a condition that pytest evaluates."""
    return any(left[match.start()] == '"' for match in re.finditer(rf"\b{name}\b", source.text))
