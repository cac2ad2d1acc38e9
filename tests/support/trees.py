"""A tree in memory, as the readers of manifests and of version tests see it."""

from textwrap import dedent
from types import SimpleNamespace

from bot import languages
from bot.assess.floors import Floor, Floors
from bot.assess.settling import settle
from bot.config import Config
from bot.evidence.manifests import read_packages
from bot.syntax.source import Source


def floors_of(files):
    listed = [SimpleNamespace(path=path) for path in files]
    tree = SimpleNamespace(
        files=lambda: listed, contents=lambda some: [dedent(files[one.path]).encode() for one in some]
    )
    return Floors(packages=read_packages(SimpleNamespace(tree=tree, project="")))


class MemoryFiles:
    def __init__(self, files, language, config=None):
        self.config = config or Config()
        self.sources = {path: Source(path, dedent(text), languages.language_of(path)) for path, text in files.items()}
        self.paths = [path for path, source in self.sources.items() if source.language is language]

    def having(self, needles):
        needles = list(needles)
        return [self.sources[path] for path in self.paths if any(one in self.sources[path].text for one in needles)]

    def get(self, path):
        return self.sources.get(path)


def version_tests_in(files, path):
    language = languages.language_of(path)
    found = language.versions.tests(MemoryFiles(files, language))
    return sorted((one for one in found if one.source.path == path), key=lambda one: one.line)


def settled_at(found, **minimums):
    return settle(found.test, {name: Floor(name, minimum=minimum) for name, minimum in minimums.items()})


def outcome(found, **minimums):
    """True or False if the whole test is settled; otherwise the texts of its dead operands."""
    settled = settled_at(found, **minimums)
    return list(settled.parts) if settled.always is None else settled.always


def rewritten(found, **minimums):
    """The file's text without the dead side, or the dead operands, of one test."""
    source, text = found.source, found.source.text
    edits = source.language.versions.settled(source, found.line, found.test, settled_at(found, **minimums).parts)
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text
