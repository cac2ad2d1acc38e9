from bot.languages.script.macros import MACROS
from bot.syntax.rewriter import Rewriter

REWRITER = Rewriter(macros=MACROS)
