"""Settles the guesses from prose that one file cannot: which words are the project's own, and whose a ticket is."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from bot import rulebook
from bot.config import Config
from bot.model import IssueRef
from bot.scan import references
from bot.scan.markers import is_vendored
from bot.scan.occurrences import NoteOccurrence, Occurrence
from bot.scan.references import Citation

_FEWEST_TICKETS = 3  # before which a word must stand


def learn_words(occurrences: Iterable[Occurrence], config: Config) -> frozenset[str]:
    """Those that keep standing before a ticket, as TRANSITION does in "TRANSITION, GH-12"."""
    tickets = defaultdict(set)
    for seen in occurrences:
        if isinstance(seen, NoteOccurrence) and seen.head:
            tickets[seen.head].add(seen.identity)
    refused = {word.upper() for word in config.words.refuse}
    return frozenset(word for word in tickets.keys() - refused if len(tickets[word]) >= _FEWEST_TICKETS)


def settled(
    occurrences: Iterable[Occurrence], words: Collection[str], config: Config, repository: str | None
) -> Iterator[Occurrence]:
    """Less the guesses that do not hold. `words` are the project's own."""
    for seen in occurrences:
        if not isinstance(seen, NoteOccurrence):
            yield seen
        elif seen.edition > 1 and _is_copied(seen.site.path, config):
            continue
        elif word := next((word for word in seen.own_words if word in words), None):
            yield replace(seen, name=word)
        elif seen.ground == "sure" or (seen.ground == "outside ticket" and _cites_outside(seen, config, repository)):
            yield seen


def _is_copied(path: str, config: Config) -> bool:
    """Its workarounds are another project's to retire. A file directly in `third_party/` is the project's own glue."""
    return is_vendored(path.rpartition("/")[0], config.area_of(path))


def _cites_outside(seen: NoteOccurrence, config: Config, repository: str | None) -> bool:
    """A project's own ticket beside a fault mostly tells what was mended. Another project's tells what is avoided."""
    own = config.settings_of(config.area_of(seen.site.path)).references
    cited = references.in_text(seen.comment, own)
    if references.is_a_lone_pointer(seen.comment, own) and IssueRef.parse(cited[0].ref):
        cited = (replace(cited[0], role="tracks"),)
    return any(_is_outside(found, repository) for found in cited)


def _is_outside(citation: Citation, repository: str | None) -> bool:
    if citation.role == "related":
        return False
    owner, _, name = (repository or "").lower().partition("/")
    if issue := IssueRef.parse(citation.ref):
        return bool(repository) and issue.repository.lower().partition("/")[0] != owner
    if citation.project:
        return not citation.guessed and citation.project.lower() != name
    if any(word == name or owner.startswith(word) for word in re.findall(r"[a-z]{3,}", citation.ref.lower())):
        return False  # its own tracker
    return re.match(rulebook.load("references")["vendors_tickets"], citation.ref) is not None
