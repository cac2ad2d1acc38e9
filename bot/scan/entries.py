"""The entries of the lists of tests in one file, each with the comment that heads it."""

import re

from bot import languages
from bot.model import Site
from bot.scan import gates, references
from bot.scan.occurrences import SkipOccurrence
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax import comments
from bot.syntax.findings import ListedSkip
from bot.syntax.source import Source


def find_entries(source: Source, vocabulary: Vocabulary, taken: set[int]) -> list[SkipOccurrence]:
    """Adds the lines of their comments to `taken`."""
    found = []
    for skip in languages.entries_in(source):
        taken.update(skip.heading, range(source.line_of(skip.start), source.line_of(skip.end) + 1))
        found.append(_occurrence(source, skip, vocabulary))
    return found


def _occurrence(source: Source, skip: ListedSkip, vocabulary: Vocabulary) -> SkipOccurrence:
    """Its id comes from its test and its file's name, so a new heading or another result leaves it as it is."""
    heading, own, background = comments.joined(skip.said), skip.reason or "", ""
    is_silenced = rule("comments", "silence").search(f"{heading} {own}") is not None
    if any(citation.role == "tracks" for citation in references.in_text(own, vocabulary.references)):
        heading, background = "", heading  # its own ticket outranks that of its neighbours
    text = " . ".join(filter(None, [heading, own]))
    gate, why = gates.classify(skip, "", text, own, [skip.tags], guarded=False)
    line = source.line_of(skip.start)
    return SkipOccurrence(
        "skip",
        skip.name,
        Site(source.path, line, "use", skip.scope.name, skip.code(source)),
        text,
        " ".join(source.text_on(line).split()),
        silenced=is_silenced,
        scope=skip.scope.name,
        identity=re.sub(r"\s", "", f"{source.path.rpartition('/')[2]}:{skip.tags}"),
        detail=re.sub(r"\W", "", text),
        background=background,
        gate=gate,
        why=why,
        intended=skip.nature == "intended",
        edition=2,
        is_listed=True,
    )
