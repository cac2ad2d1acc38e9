"""The condition of an XFAIL or UNSUPPORTED line: features such as `gcc-7`, with `!`, `&&`, `||` and commas."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bot import rulebook
from bot.formulas import AllOf, AnyOf, Below, Formula, Not, Part, Unknown, VersionTest, walk
from bot.languages.lit import LANGUAGE
from bot.languages.lit.reader import skips
from bot.syntax.edits import Edit
from bot.syntax.expressions import Binary, Expression, Group, Unary, parse
from bot.syntax.macros.folding import SettledFolder
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source
from bot.syntax.versions import Files, FoundTest

_LINE = re.compile(r"(?:XFAIL|UNSUPPORTED):(.*?)(?:\*[/)])?\s*$")
_FEATURE = re.compile(r"(?:[-+=.\w*]|\{\{.*?\}\})+", re.ASCII)
_VERSIONED = re.compile(r"([a-z-]+)-(\d{1,9}(?:\.\d{1,9}){0,2})", re.ASCII)


def find_tests(files: Files) -> Iterator[FoundTest]:
    configured = {name.lower() for area in (files.config, *files.config.areas.values()) for name in area.versions}
    if not any(name in configured for name, _ in rulebook.load("compilers")["features"].values()):
        return
    for source in files.having(LANGUAGE.skip_needles):
        for skip in skips(source):
            line = source.line_of(skip.start)
            condition = _condition(source, _items(source, line))
            if any(isinstance(part, Below) for part in walk(condition)):
                yield FoundTest(source, line, VersionTest(condition, "lit"), skip_line=line)


def without_dead_features(source: Source, line: int, settled: Mapping[str, bool]) -> list[Edit]:
    items = _items(source, line)
    folder = _FeatureFolder(source, settled)
    outcomes = [folder.condition(item) for item in items]
    kept = [outcome for outcome in outcomes if isinstance(outcome, str)]
    if not kept or True in outcomes:
        raise Unresolved("nothing of its condition would be left")
    return [Edit(items[0].start, items[-1].end, ", ".join(kept))]


@dataclass(frozen=True)
class _FeatureFolder(SettledFolder):
    def _written(self, node: Expression) -> str:
        return self.source.folded(node.start, node.end)

    def _check_comments(self, node: Expression, text: str) -> None:
        """The whole line is a comment."""


def _items(source: Source, line: int) -> list[Expression]:
    """What stands between its commas. None at all if one cannot be read, or if another line is joined to it."""
    match = _LINE.search(source.text, *source.bounds(line))
    if not match or source.text_on(line - 1).rstrip().endswith("\\"):
        return []
    # With a name of the same length for each feature, it is an expression of C.
    masked = _FEATURE.sub(lambda feature: "f" * len(feature[0]), match[1])
    if re.search(r"[^f\s,!()&|]|f\s*\(", masked):
        return []
    pieces = [piece for piece in re.finditer(r"[^,]+", masked) if piece[0].strip()]
    items = [item for piece in pieces if (item := parse(piece[0], match.start(1) + piece.start()))]
    if len(items) != len(pieces):
        return []
    return items


def _condition(source: Source, items: list[Expression]) -> Part:
    if not items:
        return Part("", Unknown())
    return Part(source.folded(items[0].start, items[-1].end), AnyOf(tuple(_part(source, item) for item in items)))


def _part(source: Source, node: Expression) -> Part:
    return Part(source.folded(node.start, node.end), _formula(source, node))


def _formula(source: Source, node: Expression) -> Formula:
    match node:
        case Group(inner):
            return _formula(source, inner)
        case Unary("!", operand):
            return Not(_formula(source, operand))
        case Binary("&&", left, right):
            return AllOf((_part(source, left), _part(source, right)))
        case Binary("||", left, right):
            return AnyOf((_part(source, left), _part(source, right)))
    return _feature(source.text[node.start : node.end])


def _feature(text: str) -> Formula:
    """`gcc-9` is every 9.x, and so is over only at 10. A low enough version may still be of another compiler."""
    match = _VERSIONED.fullmatch(text)
    features = rulebook.load("compilers")["features"]
    if not match or match[1] not in features:
        return Unknown()
    name, most_parts = features[match[1]]
    *first, last = map(int, match[2].split(".")[:most_parts])
    return AllOf((Below(name, ".".join(map(str, [*first, last + 1]))), Unknown()))
