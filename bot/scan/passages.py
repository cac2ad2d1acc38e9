"""The words that may make a comment a marker, and the part of the comment that each one speaks for."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from bot import rulebook
from bot.model import Kind, Site
from bot.scan.occurrences import NoteOccurrence
from bot.scan.vocabulary import Vocabulary, fewest, rule
from bot.syntax import comments
from bot.syntax.limits import REACH, check_sites
from bot.syntax.source import Source, offsets_of

_NEAR = 12  # lines of a comment, in each direction, that may still speak of the same thing
_POINTS_ON = re.compile(r"(?i)\W*(?:(?:see|x?refs?|cf|more|for more|for details)\b|reference|https?:|issue|bug|track)")


class Keyword(NamedTuple):
    end: int
    kind: str


class Word(NamedTuple):
    """A keyword that stands in a comment or a docstring."""

    offset: int
    line: int
    kind: Kind
    name: str
    leads: bool  # it begins a new item of its comment
    is_comment: bool  # not a docstring


Keywords = dict[int, Keyword]  # by where they start, in comments or not
Lines = dict[int, str]  # the text of a comment, by line


@cache
def keyword_pattern() -> re.Pattern[str]:
    rules = rulebook.load("markers")["comments"]
    return re.compile(rf"(?<![\w/.-])(?:(?P<workaround>{rules['workaround']})|(?P<todo>{rules['todo']}))(?![\w/])")


def keywords_in(source: Source, vocabulary: Vocabulary) -> Keywords:
    offsets = offsets_of(_keyword_needles(), source.once(in_lower_case))
    found = {start: Keyword(end, "todo") for start, end, _ in vocabulary.names("todo", source.text)}
    return found | matches_at(source, offsets, keyword_pattern())


def matches_at(source: Source, offsets: Iterable[int], pattern: re.Pattern[str]) -> Keywords:
    """Those of a pattern that lie over one of the offsets."""
    found = {}
    for at in offsets:
        # `//TODO` has a slash before it and a path has too, so look at the text with the leader blanked.
        first = max(at - 10, 0)
        window = re.sub(r"//|/\*|--", "  ", source.text[first : at + 60])
        for match in pattern.finditer(window):
            if match.start() <= at - first < match.end() and (match.start() or not first):
                found[first + match.start()] = Keyword(first + match.end(), match.lastgroup or "")
                check_sites(len(found))
    return found


@cache
def _keyword_needles() -> list[str]:
    return fewest({needle.lower() for needle in rulebook.load("markers")["comments"]["needles"]})


def in_lower_case(source: Source) -> str:
    """With the same offsets, which `lower` alone does not keep."""
    return source.text.encode("ascii", "replace").lower().decode()


def words_at(source: Source, keywords: Keywords, *, edition: int) -> Iterator[Word]:
    text = source.text
    for start, (end, kind) in sorted(keywords.items()):
        span = source.span_at(start)
        if not span or not (span.is_comment or source.reader.is_docstring(source, span)):
            continue
        line = source.line_of(start)
        before = text[max(source.bounds(line)[0], span.start, start - 80) : start]
        is_first = not re.search(r"\w", before)
        if kind == "todo":
            name = re.sub(r"(?<=^TODO)_\w+|(?<=^FIXME)_\w+", "", text[start:end].upper())
            yield Word(start, line, "todo", name, is_first or text[end : end + 1] in "(:", span.is_comment)
        elif not _is_denied(text, before, end) or (edition > 1 and re.search(r"(?i)without th(?:is|e) $", before)):
            yield Word(start, line, "workaround", "workaround", is_first and text[start].isupper(), span.is_comment)


def _is_denied(text: str, before: str, end: int) -> bool:
    """As in "no workaround is needed"."""
    return bool(rule("comments", "denied_before").search(before) or rule("comments", "denied_after").match(text, end))


def by_line(words: Iterable[Word]) -> dict[int, Word]:
    """The first of each line. But "TODO: drop this workaround" is a workaround."""
    found: dict[int, Word] = {}
    for word in words:
        first = found.setdefault(word.line, word)
        if word.kind == "workaround" and first.kind != "workaround":
            found[word.line] = word._replace(leads=first.leads)
    return found


def passage(source: Source, word: Word) -> Lines:
    """The comment or the docstring around a word."""
    span = source.span_at(word.offset)
    if span and word.offset - source.bounds(word.line)[0] > REACH - 200:  # in minified code
        return {word.line: source.folded(word.offset, span.end).partition("*/")[0]}
    if span and not span.is_comment:
        first, last = source.line_of(span.start), source.line_of(span.end - 1)
        lines = range(max(first, word.line - _NEAR), min(last, word.line + _NEAR) + 1)
        return {line: source.text_on(line).strip(" \t\"'") for line in lines}
    near = (line for line in comments.passage(source, word.line) if abs(line - word.line) <= _NEAR)
    return {line: source.comment_on(line) for line in near}


def text_of(lines: Lines, item: Iterable[int]) -> str:
    return comments.joined(lines[at] for at in item)


def item_at(lines: Lines, line: int, words: dict[int, Word], done: set[int]) -> list[int]:
    """From a word to the end of its paragraph, or to the next item."""
    item = [line]
    while lines.get(below := item[-1] + 1) and below not in done and not _starts_an_item(words, below, line):
        item.append(below)
    return item


def _leads(words: dict[int, Word], line: int) -> bool:
    return line in words and words[line].leads


def _starts_an_item(words: dict[int, Word], line: int, first: int) -> bool:
    """A TODO under a workaround says when to remove it, so the two are one."""
    return _leads(words, line) and (words[line].kind, words[first].kind) != ("todo", "workaround")


def widened(lines: Lines, item: list[int], words: dict[int, Word], done: set[int]) -> list[int]:
    top = item[0]
    while lines.get(top - 1) and top - 1 not in done:
        top -= 1
    if top - 1 in done or any(_leads(words, at) for at in range(top, item[0])):
        top = item[0]  # that is another item's text
    last = item[-1]
    # What explains a workaround may take several paragraphs. Below a TODO, a new one must point to its ticket.
    explains = words[item[0]].kind == "workaround" and words[item[0]].is_comment
    goes_on = explains or _POINTS_ON.match(lines.get(last + 2, "")) or lines.get(last, "").endswith(":")
    if lines.get(last + 1) == "" and goes_on:
        last += 1
        while last + 1 in lines and (lines[last + 1] or explains) and not _leads(words, last + 1):
            last += 1
    return list(range(top, last + 1))


def occurrence(
    source: Source, words: list[Word], lines: Lines, text: str, identity: str, scope: str = ""
) -> NoteOccurrence:
    """Its id comes from what it cites and where, so that rewording it changes nothing."""
    main = next((word for word in words if word.kind == "workaround"), words[0])
    first, *more = [_site(source, word, lines[word.line]) for word in words]
    above = lines.get(first.line - 1, "")
    if keyword_pattern().search(above):
        above = ""  # what silences that line is for its own marker
    return NoteOccurrence(
        main.kind,
        main.name,
        first,
        text,
        " ".join(source.text_on(first.line).split()),
        silenced=rule("comments", "silence").search(f"{above} {text}") is not None,
        scope=scope,
        identity=identity,
        more=tuple(more),
    )


def code_under(source: Source, item: list[int]) -> str:
    """The line that a comment ends, or else the one below it, with white space folded."""
    line = item[0]
    if source.has_only_comments(line):
        line = item[-1] + 1
    start, end = source.bounds(line)
    return " ".join(source.without_comments(start, min(end, start + 300)).split())


def scope_of(source: Source, word: Word) -> str:
    return source.reader.scope(source, word.offset).stable_name


def _site(source: Source, word: Word, comment: str) -> Site:
    as_written = comment.replace(f"{word.name} TODO", word.name)
    return Site(source.path, word.line, "use", code=" ".join(as_written.split())[:400])
