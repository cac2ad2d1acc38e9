"""The part of a language that `remove` and `probe` need. What a language leaves out is refused."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bot.syntax.balance import unbalanced
from bot.syntax.change import Change, Fault
from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.rewriter import MacroRewriter
from bot.syntax.macros.switch import Unresolved
from bot.syntax.skips import annotations
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe
from bot.syntax.skips.narrowing import NO_FORM, Narrowing
from bot.syntax.source import Range, Source


@dataclass(frozen=True)
class Grammar:
    """What the shared rewriting must know of a language's statements."""

    is_indented: bool = False  # its blocks have no braces
    has_named_arguments: bool = False  # `f(a=1)` assigns nothing
    needs_semicolons: bool = False  # a line's end ends no statement
    log_statement_end: str = "[;\n]"  # a pattern for what parts two statements that only log
    semicolon_may_open_line: bool = False  # and then belongs to that line
    conditions_need_brackets: bool = True
    bodies_need_braces: bool = False
    cases_fall_through: bool = True


def _only_annotations(source: Source, located_skips: Sequence[LocatedSkip]) -> list[Cut]:
    for located in located_skips:
        if not located.skip.decorates:
            raise Unsafe(located, "Stopgap cannot tell where a statement ends in this language")
    return [annotations.whole(source, located) for located in located_skips]


def _no_condition(source: Source, skip: Skip, narrowing: Narrowing) -> list[Edit]:
    raise Unresolved(NO_FORM)


def _no_body(source: Source, skip: Skip) -> Range | None:
    return None


def _no_leftovers(change: Change) -> Iterable[Edit]:
    return ()


def _no_faults(change: Change) -> Iterable[Fault]:
    return ()


@dataclass(frozen=True)
class Rewriter:
    # The code that goes with some skips of one file. Raises Unsafe.
    cuts: Callable[[Source, Sequence[LocatedSkip]], list[Cut]] = _only_annotations
    # Makes a skip apply on fewer platforms, with the imports for that. Raises Unresolved.
    narrowed: Callable[[Source, Skip, Narrowing], list[Edit]] = _no_condition
    # The body of the test that a skip decorates, or stands directly in.
    test_body: Callable[[Source, Skip], Range | None] = _no_body
    # Edits of `change.after` that take out what only the removed code used. It is asked until it has no more.
    leftovers: Callable[[Change], Iterable[Edit]] = _no_leftovers
    # The places that no longer build after that, such as the use of a name whose only declaration has gone.
    faults: Callable[[Change], Iterable[Fault]] = _no_faults
    # The leftovers in `change.after` that a person must judge. They refuse nothing.
    manual_work: Callable[[Change], Iterable[Fault]] = _no_faults
    # Where a file does not parse. That refuses a patch only if the file parsed before.
    syntax_error: Callable[[Source], int | None] = unbalanced
    grammar: Grammar = Grammar()
    macros: MacroRewriter = MacroRewriter()
