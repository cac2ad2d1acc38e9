"""Comments that are markers: they say "workaround" or TODO, and give a reference or a condition on which they end."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from bot import rulebook
from bot.model import Kind, Site
from bot.scan import references
from bot.scan.occurrences import NoteOccurrence
from bot.scan.version_ends import MAY_NAME_A_VERSION, version_end
from bot.scan.vocabulary import Vocabulary, fewest, prose_needles, rule
from bot.syntax import comments
from bot.syntax.limits import REACH, check_sites
from bot.syntax.source import Source, offsets_of

_NEAR = 12  # lines of a comment, in each direction, that may still speak of the same thing
_SENTENCE = 400  # characters
# Most files that say "remove" need not be lexed.
_WAITS = re.compile(r"(?s)(?:we drop|[^;(]{0,100}?\b(?:when|once|after|until|as soon as|if we)\b)[^;]{0,150}?\d")
_POINTS_ON = re.compile(r"(?i)\W*(?:(?:see|x?refs?|cf|more|for more|for details)\b|reference|https?:|issue|bug|track)")


class _Keyword(NamedTuple):
    end: int
    kind: str


class _Word(NamedTuple):
    offset: int
    line: int
    kind: Kind
    name: str
    leads: bool  # it begins a new item of its comment
    is_comment: bool  # not a docstring


def find_notes(source: Source, vocabulary: Vocabulary, taken: set[int]) -> Iterator[NoteOccurrence]:
    words = _by_line(word for word in _words(source, vocabulary) if word.line not in taken)
    done: set[int] = set()
    for line, word in sorted(words.items()):
        if line in done:
            continue
        lines = _passage(source, word)
        if word.kind == "todo" and not _keywords().fullmatch(word.name) and line in lines:  # the repository's own
            lines[line] = re.sub(re.escape(word.name), r"\g<0> TODO", lines[line], count=1, flags=re.IGNORECASE)
        item = _item(lines, line, words, done)
        cited = _cited_in(lines, item, vocabulary)
        if not cited:  # it may stand before the word, or in a paragraph of its own below
            wider = _widened(lines, item, words, done)
            cited = [found for found in _cited_in(lines, wider, vocabulary) if found.role != "related"]
            if cited or word.kind == "workaround":
                item = wider
        elif word.kind == "workaround" and not word.leads:  # the word may come late in what is said about it
            item = [at for at in _widened(lines, item, words, done) if at <= item[-1]]
        text = comments.joined(lines[at] for at in item)
        if (identity := _identity(cited, text)) is not None:
            own = [words[at] for at in item if at in words and at not in done]
            done.update(item)
            yield _occurrence(source, own, lines, text, identity)
    # These come last, so that they take no line from the markers above, whose ids rest on their lines.
    yield from _waiting_for_a_version(source, words, done | taken)


def _waiting_for_a_version(source: Source, keywords: dict[int, _Word], done: set[int]) -> Iterator[NoteOccurrence]:
    words = {word.line: word for word in _words_of_waiting(source)} | keywords
    for line, word in sorted(words.items()):
        if line in done or not MAY_NAME_A_VERSION.search(source.text, word.offset, word.offset + _SENTENCE):
            continue
        lines = _passage(source, word)
        if line not in lines:
            continue
        item = _item(lines, line, words, done)
        if line not in keywords and lines.get(line - 1) and line - 1 not in done:
            item.insert(0, line - 1)  # its sentence may begin there
        text = comments.joined(lines[at] for at in item)
        end = version_end(text, source.path)
        if end and end.is_certain:
            done.update(item)
            own = [keywords[at] for at in item if at in keywords] or [word]
            yield _occurrence(source, own, lines, text, f"ends with {end.name} {end.minimum}")


def _words_of_waiting(source: Source) -> Iterator[_Word]:
    """As in "remove once numpy 2.0 is the oldest", which has no TODO."""
    if source.language.is_bulky:
        return
    for at in offsets_of(prose_needles(), source.text):
        if _WAITS.match(source.text, at) and source.in_comment(at):
            yield _Word(at, source.line_of(at), "todo", "comment", leads=False, is_comment=True)


def _by_line(words: Iterable[_Word]) -> dict[int, _Word]:
    """The first of each line. But "TODO: drop this workaround" is a workaround."""
    found: dict[int, _Word] = {}
    for word in words:
        first = found.setdefault(word.line, word)
        if word.kind == "workaround" and first.kind != "workaround":
            found[word.line] = word._replace(leads=first.leads)
    return found


def _cited_in(lines: dict[int, str], item: list[int], vocabulary: Vocabulary) -> list[references.Citation]:
    return list(references.in_text(comments.joined(lines[at] for at in item), vocabulary.references))


def _identity(cited: list[references.Citation], text: str) -> str | None:
    """What it cites, or else the words for when it ends. With neither, it is no marker."""
    if cited:
        return " ".join(sorted({citation.ref or str(citation.number) for citation in cited}))
    if expiry := rule("comments", "expiry").search(text):
        return expiry[0]
    return None


@cache
def _keywords() -> re.Pattern[str]:
    rules = rulebook.load("markers")["comments"]
    return re.compile(rf"(?<![\w/.-])(?:(?P<workaround>{rules['workaround']})|(?P<todo>{rules['todo']}))(?![\w/])")


def _words(source: Source, vocabulary: Vocabulary) -> Iterator[_Word]:
    text = source.text
    for start, (end, kind) in sorted(_keywords_in(text, vocabulary).items()):
        span = source.span_at(start)
        if not span or not (span.is_comment or source.reader.is_docstring(source, span)):
            continue
        line = source.line_of(start)
        before = text[max(source.bounds(line)[0], span.start, start - 80) : start]
        is_first = not re.search(r"\w", before)
        if kind == "todo":
            name = re.sub(r"(?<=^TODO)_\w+|(?<=^FIXME)_\w+", "", text[start:end].upper())
            yield _Word(start, line, "todo", name, is_first or text[end : end + 1] in "(:", span.is_comment)
        elif not _is_denied(text, before, end):
            yield _Word(start, line, "workaround", "workaround", is_first and text[start].isupper(), span.is_comment)


def _keywords_in(text: str, vocabulary: Vocabulary) -> dict[int, _Keyword]:
    """By where they start, in comments or not."""
    found = {start: _Keyword(end, "todo") for start, end, _ in vocabulary.names("todo", text)}
    for at in offsets_of(_keyword_needles(), _in_lower_case(text)):
        # `//TODO` has a slash before it and a path has too, so look at the text with the leader blanked.
        first = max(at - 10, 0)
        window = re.sub(r"//|/\*|--", "  ", text[first : at + 60])
        for match in _keywords().finditer(window):
            if match.start() <= at - first < match.end() and (match.start() or not first):
                found[first + match.start()] = _Keyword(first + match.end(), match.lastgroup or "")
                check_sites(len(found))
    return found


@cache
def _keyword_needles() -> list[str]:
    return fewest({needle.lower() for needle in rulebook.load("markers")["comments"]["needles"]})


def _in_lower_case(text: str) -> str:
    """With the same offsets, which `lower` alone does not keep."""
    return text.encode("ascii", "replace").lower().decode()


def _is_denied(text: str, before: str, end: int) -> bool:
    """As in "no workaround is needed"."""
    return bool(rule("comments", "denied_before").search(before) or rule("comments", "denied_after").match(text, end))


def _passage(source: Source, word: _Word) -> dict[int, str]:
    """The comment or the docstring around a word, by line."""
    span = source.span_at(word.offset)
    if span and word.offset - source.bounds(word.line)[0] > REACH - 200:  # in minified code
        return {word.line: source.folded(word.offset, span.end).partition("*/")[0]}
    if span and not span.is_comment:
        first, last = source.line_of(span.start), source.line_of(span.end - 1)
        lines = range(max(first, word.line - _NEAR), min(last, word.line + _NEAR) + 1)
        return {line: source.text_on(line).strip(" \t\"'") for line in lines}
    near = (line for line in comments.passage(source, word.line) if abs(line - word.line) <= _NEAR)
    return {line: source.comment_on(line) for line in near}


def _item(lines: dict[int, str], line: int, words: dict[int, _Word], done: set[int]) -> list[int]:
    """From a word to the end of its paragraph, or to the next item."""
    item = [line]
    while lines.get(below := item[-1] + 1) and below not in done and not _starts_an_item(words, below, line):
        item.append(below)
    return item


def _leads(words: dict[int, _Word], line: int) -> bool:
    return line in words and words[line].leads


def _starts_an_item(words: dict[int, _Word], line: int, first: int) -> bool:
    """A TODO under a workaround says when to remove it, so the two are one."""
    return _leads(words, line) and (words[line].kind, words[first].kind) != ("todo", "workaround")


def _widened(lines: dict[int, str], item: list[int], words: dict[int, _Word], done: set[int]) -> list[int]:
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


def _occurrence(source: Source, words: list[_Word], lines: dict[int, str], text: str, identity: str) -> NoteOccurrence:
    """Its id comes from what it cites and where, so that rewording it changes nothing."""
    main = next((word for word in words if word.kind == "workaround"), words[0])
    first, *more = [_site(source, word, lines[word.line]) for word in words]
    above = lines.get(first.line - 1, "")
    if _keywords().search(above):
        above = ""  # what silences that line is for its own marker
    return NoteOccurrence(
        main.kind,
        main.name,
        first,
        text,
        " ".join(source.text_on(first.line).split()),
        silenced=rule("comments", "silence").search(f"{above} {text}") is not None,
        scope=source.reader.scope(source, words[0].offset).stable_name,
        identity=identity,
        more=tuple(more),
    )


def _site(source: Source, word: _Word, comment: str) -> Site:
    as_written = comment.replace(f"{word.name} TODO", word.name)
    return Site(source.path, word.line, "use", code=" ".join(as_written.split())[:400])
