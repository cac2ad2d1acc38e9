"""Only macros can be taken out here: where a statement ends is not known."""

from bot.languages.assembler.macros import MACROS
from bot.languages.c.lost_names import faults
from bot.syntax.rewriter import Rewriter

REWRITER = Rewriter(faults=faults, macros=MACROS)
