"""What a language says about taking a workaround's macro out. By default, every use is left to a person."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.syntax.edits import Edit
from bot.syntax.expressions import Expression
from bot.syntax.findings import Usage
from bot.syntax.macros import switching
from bot.syntax.macros.blocks import Head
from bot.syntax.macros.logic import UNREADABLE
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Range, Source


def _no_heads(source: Source) -> Iterable[Head]:
    return ()


def _unreadable(source: Source, head: Head, switch: Switch) -> Expression:
    raise Unresolved(UNREADABLE)


def _no_operand(source: Source, start: int, end: int) -> bool:
    return False


def _nothing(source: Source, start: int, end: int, switch: Switch) -> None:
    return None


def _no_reads(source: Source, switch: Switch) -> list[Edit]:
    return []


def _declares_nothing(code: str) -> bool:
    return False


def _unresolved(source: Source, at: int, switch: Switch) -> list[Edit]:
    raise Unresolved("Stopgap cannot resolve this kind of use")


@dataclass(frozen=True)
class MacroRewriter:
    """Where a function takes two offsets, they are those of the macro's name."""

    # The lines that open, divide and close the branches that are chosen before the code runs, such as `#if`.
    heads: Callable[[Source], Iterable[Head]] = _no_heads
    # The condition of one of them.
    condition: Callable[[Source, Head, Switch], Expression] = _unreadable
    # Whether no operator around the code between two offsets could take it apart.
    is_operand: Callable[[Source, int, int], bool] = _no_operand
    # Makes each read of the environment variable of that name a plain use, which `resolved_use` knows.
    as_switch: Callable[[Source, Switch], list[Edit]] = _no_reads
    # Whether a statement declares a name that stands for an environment variable.
    declares_variable: Callable[[str], bool] = _declares_nothing
    # The offsets of the statement, if all that it does is to set the name.
    definition_at: Callable[[Source, int, int, Switch], Range | None] = _nothing
    # Deletes the name where it is a flag for a compiler.
    without_flag: Callable[[Source, int, int, Switch], Edit | None] = _nothing
    # Resolves a use at an offset in code that runs.
    resolved_use: Callable[[Source, int, Switch], list[Edit]] = _unresolved
    # Makes a site that may turn the macro on turn it off.
    switched_off: Callable[[Source, int, int, Usage], list[Edit]] = switching.switched_off

    computes_like_c: bool = True  # a comparison yields 0 or 1, and operators bind as in C
    reads_compiler_flags: bool = False  # `-DNAME` reaches its code
    defines_options: bool = False  # a definition here is one that `-DNAME` on the build tool's command line sets
    defines_values: bool = True  # its `#define` takes a value, so that 0 switches a macro off
    defines_numbers: bool = False  # a definition whose value is worked out may be any number, not only 0 or 1
    compiled_alone: tuple[str, ...] = ()  # the endings of files that no other file includes
