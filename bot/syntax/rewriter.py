"""The part of a language that `remove` and `probe` need. What a language leaves out is refused."""

from dataclasses import dataclass

from bot.syntax.macros.rewriter import MacroRewriter


@dataclass(frozen=True)
class Rewriter:
    macros: MacroRewriter = MacroRewriter()
