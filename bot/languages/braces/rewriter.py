"""Takes out the skip macros that a project has in these languages."""

from bot.syntax.rewriter import Rewriter
from bot.syntax.skips import statements
from bot.syntax.skips.placeholders import braced_body

REWRITER = Rewriter(cuts=statements.cuts, test_body=braced_body)
