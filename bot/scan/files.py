"""One file's bytes to the occurrences of markers in it."""

import re
from collections.abc import Sequence

from bot import languages, rulebook
from bot.scan.entries import find_entries
from bot.scan.helpers import skips_and_helpers
from bot.scan.macros import find_macros
from bot.scan.notes import find_notes
from bot.scan.occurrences import NoteOccurrence, Occurrence
from bot.scan.passages import keywords_in
from bot.scan.prose import find_prose
from bot.scan.skips import find_skips
from bot.scan.vocabulary import Vocabulary
from bot.syntax.findings import Helper
from bot.syntax.limits import MAX_FILE_BYTES, PastLimit, check_size
from bot.syntax.source import Source
from bot.text import read_text

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f\x7f]")


def source_of(path: str, data: bytes) -> Source | None:
    """None for data, docs and binary files. Raises PastLimit, as reading the source may."""
    return _source_in(languages.language_of(path), path, data)


def _source_in(language: languages.Language | None, path: str, data: bytes) -> Source | None:
    if not language:
        return None
    decoded = read_text(data)
    is_binary = b"\0" in data[:8000] and not decoded.is_wide
    if is_binary and (language.takes_any_file or len(data) > MAX_FILE_BYTES):
        return None
    check_size(data)
    if decoded.is_broken:
        raise PastLimit(f"its encoding is broken (it starts as {decoded.marked_as}); save it again")
    return Source(path, decoded.with_line_feeds.replace("\0", " "), language)  # as a compiler takes a stray zero


def find_occurrences(
    path: str, data: bytes, vocabulary: Vocabulary, helpers: Sequence[Helper] = ()
) -> list[Occurrence]:
    """Calls of the `helpers` are skips too."""
    if not languages.language_of(path):
        return [*_only_comments(path, data, vocabulary)]
    source = source_of(path, data)
    if b"\0" in data and _hides_a_macro(data, source, vocabulary):
        raise PastLimit("it names a workaround among zero bytes; save it as UTF-8, or with a byte-order mark")
    if not source:
        return []
    listed: set[int] = set()  # the lines whose comments belong to an entry, a helper's call or a newer form of skip
    entries = find_entries(source, vocabulary, listed)
    if languages.is_only_a_list(path):
        return [*entries, *find_prose(source, vocabulary, keywords_in(source, vocabulary), listed)]
    taken: set[int] = set()  # the lines whose comments belong to a marker
    macros = list(find_macros(source, vocabulary, taken))
    skips, definitions = find_skips(source, vocabulary, taken, listed)
    found = [*macros, *definitions, *skips_and_helpers(source, skips, helpers, listed)]
    keywords = keywords_in(source, vocabulary)
    # One that was a marker before those were read keeps its id.
    notes = find_notes(languages.as_first_read(source), vocabulary, keywords, taken)
    return [*found, *entries, *notes, *find_prose(source, vocabulary, keywords, taken | listed)]


def _only_comments(path: str, data: bytes, vocabulary: Vocabulary) -> list[NoteOccurrence]:
    source = _source_in(languages.language_for_comments(path), path, data)
    if not source:
        return []
    return find_prose(source, vocabulary, keywords_in(source, vocabulary), set())


def _hides_a_macro(data: bytes, source: Source | None, vocabulary: Vocabulary) -> bool:
    """In UTF-16 or UTF-32 with no mark, or on a line of text in a file that was taken for binary."""
    without_zeros = data.replace(b"\0", b"").decode("latin-1")
    count = _count_macros(without_zeros, vocabulary)
    if source:
        return count > _count_macros(source.text, vocabulary)
    if not count:
        return False
    plain_lines = "\n".join(line for line in without_zeros.split("\n") if not _CONTROL.search(line))
    return count > _count_macros(data.decode("latin-1"), vocabulary) or _count_macros(plain_lines, vocabulary) > 0


def _count_macros(text: str, vocabulary: Vocabulary) -> int:
    needles = rulebook.load("markers")["workaround"]["needles"]
    return sum(map(text.count, needles)) + len(list(vocabulary.names("workaround", text)))
