"""A skip among files that are only in memory: its tests, and where it applies."""

from textwrap import dedent

from bot.config import Config
from bot.evidence.governed_tests import Finder
from bot.model import Marker
from bot.scan import Target
from bot.scan.files import find_occurrences
from bot.scan.tree import File
from bot.scan.vocabulary import Vocabulary

HERE = "<-"  # in a comment, on the line of the skip that is meant


class MemoryTree:
    """A file whose text is None cannot be read."""

    def __init__(self, texts):
        self.texts = {path: text and dedent(text) for path, text in texts.items()}

    def files(self):
        return [File(path, None, fault="unreadable" if text is None else "") for path, text in self.texts.items()]

    def contents(self, files):
        return (self.read(file.path) for file in files)

    def read(self, path):
        text = self.texts.get(path)
        return None if text is None else text.encode()


class Skip:
    """The first skip of the first file, or the one that `HERE` points at."""

    def __init__(self, texts):
        tree = MemoryTree(texts)
        path, text = next(iter(tree.texts.items()))
        found = [seen for seen in find_occurrences(path, text.encode(), Vocabulary()) if seen.site.role == "use"]
        meant = [seen for seen in found if HERE in text.splitlines()[seen.site.line - 1]]
        seen = (meant or found)[0]
        self.marker = Marker("skip-1", "skip", seen.name, "on", (seen.site,))
        self.target = Target(tree, None, None, Config(), None)
        self.finder = Finder(self.target)

    @property
    def where(self):
        return self.finder.where(self.marker)

    @property
    def platforms(self):
        return self.where and ", ".join(str(term) for term in self.where.terms if term.is_owed)

    def selectors(self, *named):
        return self.finder.selectors(self.marker, named)

    @property
    def required(self):
        return sorted(selector.name for selector in self.selectors() if selector.required and not selector.doubt)

    def doubt(self, *named):
        return " ".join(selector.doubt for selector in self.selectors(*named) if selector.doubt)
