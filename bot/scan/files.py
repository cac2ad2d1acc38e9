"""One file's bytes to the occurrences of markers in it."""

from bot import languages
from bot.scan.macros import find_macros
from bot.scan.notes import find_notes
from bot.scan.occurrences import Occurrence
from bot.scan.skips import find_skips
from bot.scan.vocabulary import Vocabulary
from bot.syntax.limits import MAX_FILE_BYTES, PastLimit, check_size
from bot.syntax.source import Source
from bot.text import read_text


def source_of(path: str, data: bytes) -> Source | None:
    """None for data, docs and binary files. Raises PastLimit, as reading the source may."""
    language = languages.language_of(path)
    if not language:
        return None
    decoded = read_text(data)
    is_binary = b"\0" in data[:8000] and not decoded.is_wide
    if is_binary and (language.takes_any_file or len(data) > MAX_FILE_BYTES):
        return None
    check_size(data)
    if decoded.is_broken:
        raise PastLimit(f"its encoding is broken (it starts as {decoded.marked_as}); save it again")
    return Source(path, decoded.with_line_feeds, language)


def find_occurrences(path: str, data: bytes, vocabulary: Vocabulary) -> list[Occurrence]:
    source = source_of(path, data)
    if not source:
        return []
    taken: set[int] = set()  # the lines whose comments belong to a macro or a skip
    found = [*find_macros(source, vocabulary, taken), *find_skips(source, vocabulary, taken)]
    return [*found, *find_notes(source, vocabulary, taken)]
