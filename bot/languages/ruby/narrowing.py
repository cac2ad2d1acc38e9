"""Gives a skip that is a statement a trailing `if` on the platform."""

from functools import partial

from bot.languages.ruby.branches import branches_at
from bot.languages.ruby.reader import statement_at
from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.skips.narrowing import NO_FORM, TANGLED, Narrowing, own_lines, replaced
from bot.syntax.source import Source

_TESTS = {
    "windows": "Gem.win_platform?",
    "macos": 'RbConfig::CONFIG["host_os"].include?("darwin")',
    **{word: f'RbConfig::CONFIG["host_os"].include?("{word}")' for word in ("linux", "freebsd", "openbsd", "netbsd")},
}


def narrowed(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    call = statement_at(source, skip.start)
    if skip.decorates or not call or call.end_byte != skip.end or skip.name not in ("skip", "pending", "omit", "pend"):
        raise Unresolved(NO_FORM)
    condition = partial(narrowing.condition, _TESTS)
    branches = branches_at(source, skip.start, skip.scope.body)
    if not branches:
        own_lines(source, skip.start, skip.end)
        if call.next_named_sibling and call.next_named_sibling.type in ("return", "next"):
            raise Unresolved("the statement after it rests on its always skipping")
        return [Edit(skip.end, skip.end, f" if {condition('')}")]
    if len(branches) > 1 or branches[0].node.type != "if_modifier" or not branches[0].condition:
        raise Unresolved(TANGLED)
    return replaced(source, branches[0].condition.byte_range, condition)
