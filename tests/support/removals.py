"""One macro taken out of one text, with no repository around it."""

from textwrap import dedent

from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import CannotRewrite
from bot.rewrite.macros import resolve
from bot.scan.files import source_of
from bot.syntax.macros.switch import Switch


def without(text, path="a.cpp", *, keep=False, name="WA"):
    data = dedent(text).encode()
    draft = FileDraft(source_of(path, data), data)
    if obstacles := resolve(draft, Switch(name, keep, int(keep))):
        raise CannotRewrite(obstacles)
    return draft.data.decode()
