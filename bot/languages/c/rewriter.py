from bot.languages.c.macros import MACROS
from bot.syntax.rewriter import Rewriter

REWRITER = Rewriter(macros=MACROS)
