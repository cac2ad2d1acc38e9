"""A patch's last step on texts, with no repository around them."""

from textwrap import dedent

from bot.flows.patching.lifting import lift_what_builds
from bot.model import Marker
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import CannotRewrite
from bot.rewrite.finishing import finish
from bot.rewrite.skips import lifted
from bot.scan.files import find_occurrences, source_of
from bot.scan.occurrences import SkipOccurrence
from bot.scan.vocabulary import Vocabulary
from bot.syntax.edits import Edit


class FakeFiles:
    def __init__(self, texts=None):
        self._sources = {path: source_of(path, dedent(text).encode()) for path, text in (texts or {}).items()}

    def holding(self, word):
        return [source for source in self._sources.values() if word in source.text]

    def source(self, path):
        return self._sources.get(path)


def draft_of(path, text):
    return FileDraft(source_of(path, text.encode()), text.encode())


def finished(path, marked, others=None, *, is_probe=False):
    """Each line begins with a sign: the patch deletes those with `!`, and its last step should delete those with `-`.

    Lines with `+` should come. Returns the file as it is then, and as it should be.
    """
    lines = [line.ljust(2) for line in dedent(marked).strip("\n").split("\n")]
    text, edits = "", []
    for line in lines:
        if line[0] == "!":
            edits.append(Edit(len(text), len(text) + len(line) - 1))
        if line[0] != "+":
            text += line[2:] + "\n"
    draft = draft_of(path, text)
    draft.apply(edits)
    if obstacles := finish([draft], FakeFiles(others), is_probe=is_probe):
        raise CannotRewrite(obstacles)
    return draft.source.text, "".join(line[2:] + "\n" for line in lines if line[0] in " +")


def skips_of(path, text):
    seen = [one for one in find_occurrences(path, text.encode(), Vocabulary()) if isinstance(one, SkipOccurrence)]
    return [Marker(str(index), "skip", one.name, "on", (one.site,), gate=one.gate) for index, one in enumerate(seen)]


def without_skips(path, text):
    draft = draft_of(path, text)
    draft.apply(lifted(draft.source, skips_of(path, text)))
    if obstacles := finish([draft], FakeFiles()):
        raise CannotRewrite(obstacles)
    return draft.source.text


def probed(path, text):
    return lift_what_builds(draft_of(path, text), skips_of(path, text), FakeFiles())
