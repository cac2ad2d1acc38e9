"""What the languages share in reading a condition as the tree of an `#if`. What has no place in that stays text."""

from bot.syntax.expressions import Expression, FunctionCall, parse
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

MOST_OPERATORS = 100  # in one expression
UNREADABLE = "this expression is more than Stopgap can take apart"


def trimmed(source: Source, start: int, end: int) -> tuple[int, int]:
    code = source.code[start:end].replace("\\\n", "  ")
    return start + len(code) - len(code.lstrip()), start + len(code.rstrip())


def directive_tree(source: Source, start: int, end: int) -> Expression | None:
    return parse(source.code[start:end].replace("\\\n", "  "), start)


def one_line(source: Source, start: int, end: int) -> str:
    """A directive's code, without its comments and line breaks."""
    return " ".join(source.code[start:end].replace("\\\n", " ").split())


def is_bracketed(source: Source, start: int, end: int) -> bool:
    return source.code.startswith("(", start) and source.closing(start) == end


def opaque(source: Source, start: int, end: int, switch: Switch) -> Expression:
    if switch.is_in(source.without_comments(start, end)):
        raise Unresolved(UNREADABLE)
    return FunctionCall("", source.code[start:end], start=start, end=end)
