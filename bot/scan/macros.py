"""The appearances of workaround macros in one file."""

import re
import zlib
from collections.abc import Iterator, Sequence

from bot import config, rulebook
from bot.config import Pattern
from bot.model import Site
from bot.scan.occurrences import MacroOccurrence
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax import comments
from bot.syntax.findings import Usage
from bot.syntax.guarded import digest_and_lines
from bot.syntax.limits import REACH
from bot.syntax.source import Source

_FILE_NAME = re.compile(r"\.(?:h|hh|hpp|hxx|c|cc|cpp|inc|inl|cmake|py|sh|md|rst|txt|patch)\b")
_WRAPPER = re.compile(r"\s*+(?:[#.]\s*if(?:n?def)?\b|(?:\}\s*else\s+|el)?if\b.*[{):]\s*+$)")
_FLAG_LETTER = re.compile(r"(?<![\w-])[-/][DU](?=[A-Z_])|\\[nt]")  # no part of the name: -DNAME, "\nNAME"


def names_in(source: Source, vocabulary: Vocabulary) -> Iterator[tuple[int, int, Pattern | None]]:
    """The identifiers that are macros' names, or their stems; with the repository's pattern, if that found them."""
    built_in = [(*word, None) for word in source.words(rulebook.load("markers")["workaround"]["needles"])]
    seen = set()
    for start, end, entry in (*vocabulary.names("workaround", source.text), *built_in):
        if start and _FLAG_LETTER.match(source.text, start - 1):
            start += 1
        if end not in seen and start < end:
            seen.add(end)
            yield start, end, entry


def find_macros(source: Source, vocabulary: Vocabulary, taken: set[int]) -> list[MacroOccurrence]:
    found = []
    for start, end, entry in sorted(names_in(source, vocabulary), key=lambda name: name[0]):
        name = source.text[start:end]
        if name.endswith("_") and not name.startswith("_") and not source.in_comment(start):
            site = Site(source.path, source.line_of(start), "use")
            found.append(MacroOccurrence("workaround", name, site, "", usage=Usage(sets="unknown"), is_stem=True))
        elif (entry or rule("workaround", "names").fullmatch(name)) and not _is_look_alike(source, start, end):
            found.append(_occurrence(source, start, end, entry, taken))
    is_guard = rule("workaround", "include_guards").fullmatch
    others = {seen.name for seen in found if seen.usage.include_guard and is_guard(seen.name)}
    only_named = {seen.name for seen in found if seen.site.role == "mention"}
    others |= {
        name for name in filter(rule("workaround", "version_tests").fullmatch, only_named) if f"{name}(" in source.text
    }
    return [seen for seen in found if seen.name not in others]


def _is_look_alike(source: Source, start: int, end: int) -> bool:
    name, following = source.text[start:end], source.text[end : end + 12]
    is_stem = name.endswith("_") and not name.startswith("_")  # as in WORKAROUND_ISSUE_*
    tests_a_version = rule("workaround", "version_tests").fullmatch(name) and following.lstrip()[:1] == "("
    return bool(is_stem or _FILE_NAME.match(following) or tests_a_version)


def _occurrence(source: Source, start: int, end: int, entry: Pattern | None, taken: set[int]) -> MacroOccurrence:
    name, line = source.text[start:end], source.line_of(start)
    first, last = source.statement(start)
    if source.in_comment(start):
        usage = _usage_in_comment(source, start)
        lines = comments.passage(source, line)
    else:
        usage = source.reader.usage(source, start, end)
        lines = own_comment(source, first, last)
    taken.update(lines)
    text = about(name, [source.comment_on(line) for line in lines])
    head_end, guarded, extent = last, 0, 0
    if usage.role == "use":
        guarded, extent = digest_and_lines(source, start)
        if (brace := source.code.find("{", end, min(last, end + REACH))) >= 0:
            head_end = brace  # what follows is guarded
    statement = source.folded(first, head_end, comments=False)
    digest = zlib.crc32(statement.replace(" ", "").encode(errors="replace"))
    site = Site(source.path, line, usage.role, None, source.folded(first, last), digest, guarded, extent)
    silenced = rule("comments", "silence").search(text) is not None
    return MacroOccurrence("workaround", name, site, text, "", silenced, usage, spelling=spelling(name, entry))


def _usage_in_comment(source: Source, start: int) -> Usage:
    if source.text.endswith('"-D', 0, start) and source.code_on(source.line_of(start)).strip():
        return Usage(sets="unknown")  # a quoted flag after code: that may be no comment after all
    return Usage("mention")


def spelling(name: str, entry: Pattern | None) -> str:
    """The rules read a ticket after WORKAROUND_. In a repository's own names, the first word stands for that."""
    if not entry or (not entry.ref and rule("workaround", "names").fullmatch(name)):
        return ""
    match = config.pattern(entry.pattern).search(name)
    if entry.ref and match:
        return f"={config.expand(entry.ref, match)}"
    if entry.ref:
        return "="
    if match:
        name = name[match.start() :]
    return "WORKAROUND_" + name.lstrip("_").partition("_")[2]


def own_comment(source: Source, start: int, end: int) -> list[int]:
    """The comment directly above a statement, or above the `#ifndef` or `if` directly around it, and those in it."""
    line = source.line_of(start)
    above = comments.above(source, line)
    if not above and _WRAPPER.match(source.code_on(line - 1)):
        above = comments.above(source, line - 1)
        if source.has_comment(line - 1):
            above.append(line - 1)
    return above + comments.beside(source, start, end)


def about(name: str, lines: Sequence[str]) -> str:
    """A comment, less the lines that speak of another marker: from its name until this one's."""
    kept = []
    ours = True
    for line in lines:
        if "WORKAROUND" in line:
            words = re.findall(r"\w+", _FLAG_LETTER.sub(" ", line), re.ASCII)
            named = {word for word in words if len(word) < 200 and rule("workaround", "names").fullmatch(word)}
            if named:
                ours = name in words
        if ours:
            kept.append(line)
    return comments.joined(kept)
