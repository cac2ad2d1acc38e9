"""Reads comments, constants and functions."""

from bot.syntax.braces import SYNTAX, guard, scope, usage
from bot.syntax.reader import Reader

READER = Reader(SYNTAX, usage=usage, scope=scope, guard=guard)
