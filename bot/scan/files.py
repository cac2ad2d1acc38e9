"""One file's bytes to its sightings."""

from bot import languages
from bot.scan.macros import find_macros
from bot.scan.notes import find_notes
from bot.scan.occurrences import Occurrence
from bot.scan.skips import find_skips
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import MAX_FILE_BYTES, check_size
from bot.syntax.source import Source
from bot.text import UTF16_MARKS, decode


def source_of(path: str, data: bytes) -> Source | None:
    """None for data, docs and binary files. Raises PastLimit, as reading the source may."""
    language = languages.language_of(path)
    is_binary = b"\0" in data[:8000] and not data.startswith(UTF16_MARKS)
    if not language or (is_binary and (language.takes_any_file or len(data) > MAX_FILE_BYTES)):
        return None
    check_size(data)
    return Source(path, decode(data), language)


def find_sightings(path: str, data: bytes, vocabulary: Vocabulary) -> list[Occurrence]:
    source = source_of(path, data)
    if not source:
        return []
    taken: set[int] = set()  # the lines whose comments belong to a macro or a skip
    found = [*find_macros(source, vocabulary, taken), *find_skips(source, vocabulary, taken)]
    return [*found, *find_notes(source, vocabulary, taken)]
