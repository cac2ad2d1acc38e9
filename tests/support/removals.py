"""One macro taken out of one text, with no repository around it."""

import re
from textwrap import dedent

from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import CannotRewrite
from bot.rewrite.finishing import finish
from bot.rewrite.macros import resolve
from bot.scan.files import source_of
from bot.syntax.macros.switch import Switch


def without(text, path="a.cpp", *, keep=False, name="WA"):
    data = dedent(text).encode()
    draft = FileDraft(source_of(path, data), data)
    if obstacles := resolve(draft, Switch(name, keep, int(keep))):
        raise CannotRewrite(obstacles)
    return draft.data.decode()


class TextFiles:
    def __init__(self, texts):
        self._sources = {path: source_of(path, dedent(text).encode()) for path, text in texts.items()}

    def holding(self, word):
        return [source for source in self._sources.values() if word in source.text]

    def source(self, path):
        return self._sources.get(path)


def finished(texts, *, keep=False):
    """The drafts of the files that name WA, with the last step of every patch. Raises CannotRewrite."""
    drafts = {}
    for path, text in texts.items():
        if re.search(r"\bWA\b", text):
            data = dedent(text).encode()
            drafts[path] = FileDraft(source_of(path, data), data)
            assert not resolve(drafts[path], Switch("WA", keep, int(keep)))
    if obstacles := finish(list(drafts.values()), TextFiles(texts)):
        raise CannotRewrite(obstacles)
    return drafts


def spelled_out(text):
    """A case on one line: `«code»` stands under `#if WA`, `«a¦b»` has an `#else`, and `¶` ends a line."""
    for sign, words in (("«", "\n#if WA\n"), ("¦", "\n#else\n"), ("»", "\n#endif\n"), ("¶", "\n")):
        text = text.replace(sign, words)
    return text + "\n"
