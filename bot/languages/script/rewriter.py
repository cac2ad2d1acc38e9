"""Only macros can be taken out here: where a statement ends is not known."""

from bot.languages.script.macros import MACROS
from bot.syntax.rewriter import Rewriter

REWRITER = Rewriter(macros=MACROS)
