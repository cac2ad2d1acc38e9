from bot.languages.assembler.macros import MACROS
from bot.syntax.rewriter import Rewriter

REWRITER = Rewriter(macros=MACROS)
