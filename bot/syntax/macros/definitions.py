"""Deletes what sets a macro: `#define`, `#undef`, a constant, a CMake option or a compiler flag."""

from bot.syntax.edits import Edit
from bot.syntax.findings import truth
from bot.syntax.macros.blocks import Block, block_around, blocks_of
from bot.syntax.macros.conditionals import vanished
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source


def definition_at(source: Source, start: int, end: int, switch: Switch) -> tuple[int, int] | None:
    """The offsets of the statement, if all that it does is to set the name that stands between these."""
    return source.language.rewriter.macros.definition_at(source, start, end, switch)


def without_definition(source: Source, start: int, end: int, switch: Switch) -> Edit:
    """With the chains around it that only choose among definitions."""
    while (block := block_around(source, start, end)) and only_defines(source, block, switch):
        start, end = block[0].start, block[-1].end
    return vanished(source, start, end, switch, defines=True)


def definitions_in(source: Source, start: int, end: int, switch: Switch) -> list[tuple[int, int]]:
    sites = (match.span() for match in switch.pattern.finditer(source.code, start, end))
    return [found for site in sites if (found := definition_at(source, *site, switch))]


def only_defines(source: Source, block: Block, switch: Switch) -> bool:
    start, end = block[0].start, block[-1].end
    if not (spans := definitions_in(source, start, end, switch)):
        return False
    spans += [(head.start, head.end) for inner in source.once(blocks_of) for head in inner if start <= head.start < end]
    for first, last in sorted(spans):
        if source.code[start:first].strip():
            return False
        start = last
    return True


def follows_flag(source: Source, start: int) -> bool:
    """Whether the name at the offset stands in `-DNAME`."""
    return source.text.endswith(("-D", "/D"), 0, start)


def check_is_read(switch: Switch, value: str, *, is_option: bool) -> None:
    """With no reader in the tree, dropping a flag can only mean to stop turning it on."""
    turns_on = not value or truth(value.partition("=")[2]) == "on"
    if not switch.read_by_compiler and not is_option and (switch.on or not turns_on):
        raise Unresolved("no source here reads this flag, so it may be meant for code outside the tree")
