from bot.syntax.braces import SYNTAX, guard, scope, skips, usage

__all__ = ["SYNTAX", "guard", "scope", "skips", "usage"]
