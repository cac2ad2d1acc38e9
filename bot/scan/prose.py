"""Comments that are markers in looser words: a workaround that cites nothing, a hack, or a ticket with no keyword."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from bot import config, rulebook
from bot.scan import passages, references
from bot.scan.notes import borrows_its_ticket, extent, identity_of
from bot.scan.occurrences import NoteOccurrence
from bot.scan.passages import Keyword, Keywords, Lines, Word, passage, text_of
from bot.scan.reasons import find_reasons
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax.limits import PastLimit, check_sites
from bot.syntax.source import Source, offsets_of

_EDITION = 2
_NAMING_WORDS = 12  # of a comment that cites nothing, those that its id is made from
_HEADER = 1500  # characters, with room for a licence
_SENTENCE = 240  # characters
_LONGEST_BRANCH = 300  # lines
_DIRECTIVE = re.compile(r"\s*#\s*(?:(?P<opens>if)|(?P<closes>endif)|else)")


def find_prose(source: Source, vocabulary: Vocabulary, keywords: Keywords, taken: set[int]) -> list[NoteOccurrence]:
    """`taken` are the lines that other markers have. A file past a limit has no prose, and is complete without."""
    try:
        return _find(source, vocabulary, keywords, taken)
    except PastLimit:
        return []


def _find(source: Source, vocabulary: Vocabulary, keywords: Keywords, taken: set[int]) -> list[NoteOccurrence]:
    tickets: list[int] = []
    if not source.language.is_bulky:
        keywords = keywords | _looser_keywords(source, vocabulary)
        tickets = _tickets(source, vocabulary)
    promising = [at for at in keywords if _is_promising(source, at, keywords[at])]
    if taken:
        promising, tickets = (_outside(source, offsets, taken) for offsets in (promising, tickets))
    if not (promising or tickets) or rule("prose", "generated").search(source.text, 0, _HEADER):
        return []
    source = source.reader.with_every_comment(source, [*promising, *tickets])
    done = set(taken)
    found = [*_by_keyword(source, vocabulary, keywords, done), *find_reasons(source, vocabulary, tickets, done)]
    return [replace(note, edition=_EDITION) for note in _without_echoes(source, found, taken)]


def _outside(source: Source, offsets: list[int], lines: set[int]) -> list[int]:
    return [at for at in offsets if source.line_of(at) not in lines]


def _is_promising(source: Source, at: int, keyword: Keyword) -> bool:
    """A plain TODO is none, unless it may stand in a comment that has not been read."""
    if keyword.kind != "todo":
        return True
    if _awaits_an_event(source, at):
        return True
    if source.language.takes_any_file:
        return re.search(r"\d", source.text[at : at + 200]) is not None
    return rule("prose", "dated").match(source.text, at) is not None


def _awaits_an_event(source: Source, at: int) -> bool:
    """As "TODO: remove once the driver is fixed" does. It reads the bare text, so that most files need no lexing."""
    text = source.text[at : at + _SENTENCE]
    if not rule("prose", "may_await").search(text):
        return False
    paragraph = re.split(r"\n(?![ \t]*(?:[/*;%!]+|#+(?![a-z])|--)(?![ \t/*#]*(?:\n|TODO|FIXME)))", text)[0]
    return rule("prose", "awaits").search(" ".join(re.sub(r"\n[\s#/*;%!-]*", " ", paragraph).split())) is not None


def _looser_keywords(source: Source, vocabulary: Vocabulary) -> Keywords:
    text, rules = source.text, rulebook.load("markers")["prose"]
    offsets = offsets_of(rules["stems"], source.once(passages.in_lower_case))
    found = passages.matches_at(source, offsets, rule("prose", "hack"))
    for match in _pattern(rules["acronym"]).finditer(text):
        around = text[max(match.start() - 200, 0) : match.end() + 200]
        if not rule("prose", "other_sense").search(around):
            found[match.start()] = Keyword(match.end(), "workaround")
    for word in vocabulary.words.add:
        for match in re.finditer(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text):
            found[match.start()] = Keyword(match.end(), "workaround")
    check_sites(len(found))
    refused = {word.lower() for word in vocabulary.words.refuse}
    return {at: keyword for at, keyword in found.items() if text[at : keyword.end].lower() not in refused}


def _tickets(source: Source, vocabulary: Vocabulary) -> list[int]:
    """Where one is cited, in a comment or not."""
    text = source.text
    starts, by_start, elsewhere = _ticket_hints()
    offsets = {at for at in offsets_of(starts, text) if by_start.match(text, at)}
    offsets.update(match.start() for hint in elsewhere for match in hint.finditer(text))
    for reference in vocabulary.searchable_references():
        offsets.update(match.start() for match in config.pattern(reference.pattern).finditer(text))
    found: list[int] = []
    line_end = -1
    for at in sorted(offsets):
        if at > line_end:
            line = text[max(at - 300, 0) : at].rpartition("\n")[2]
            rest = text[at : at + 300].partition("\n")[0]
            if references.in_text(line + rest, vocabulary.references):
                found.append(at)
            line_end = at + len(rest)
    return found


@cache
def _ticket_hints() -> tuple[list[str], re.Pattern[str], list[re.Pattern[str]]]:
    """Those that begin with a word are found by it, all in one pass: their words, their pattern, and the others."""
    hints = rulebook.load("markers")["prose"]["tickets"]
    starts = {hint: word[0] for hint in hints if (word := re.match(r"/?\w{2,}", hint))}
    return [*starts.values()], _pattern("|".join(starts)), [_pattern(hint) for hint in hints if hint not in starts]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII)


def _by_keyword(source: Source, vocabulary: Vocabulary, keywords: Keywords, done: set[int]) -> Iterator[NoteOccurrence]:
    found = passages.words_at(source, keywords, edition=_EDITION)
    words = passages.by_line(word for word in found if word.line not in done)
    for line, word in sorted(words.items()):
        if line in done or line not in (lines := passage(source, word)):
            continue
        item, cited = extent(lines, word, words, done, vocabulary, _EDITION)
        item = [at for at in item if at not in done]
        own = [words[at] for at in item if at in words]
        text = text_of(lines, item)
        claims = [one for one in own if one.kind == "workaround" and _is_of_this_code(one, keywords, source, lines)]
        if cited and word.kind == "todo" and not claims and borrows_its_ticket(lines, item, word, vocabulary):
            continue
        if not claims and not (own := [one for one in own if one.kind == "todo"]):
            continue
        identity = identity_of(cited, text)
        needs_its_date = identity is None and not claims and not _awaits_an_event(source, own[0].offset)
        if needs_its_date and not rule("prose", "dated").search(text):
            continue
        done.update(item)
        identity = identity or _first_words(lines, item, (claims or own)[0])
        note = passages.occurrence(source, own, lines, text, identity)
        yield replace(note, needs_its_date=needs_its_date, detail=passages.code_under(source, item))


def _is_of_this_code(word: Word, keywords: Keywords, source: Source, lines: Lines) -> bool:
    """It is no advice to users, and no talk of a workaround that stands elsewhere or nowhere."""
    first, last = source.bounds(word.line)
    before, end = source.text[max(first, word.offset - 200) : word.offset], keywords[word.offset].end
    before = re.sub(r"\A.*?(?://+|/\*+|#+|<!--)\s*|\A\W+", "", before)
    before = re.split(r"[.!?] ", f"{lines.get(word.line - 1, '')} {before}")[-1]
    after = f"{source.text[end : min(last, end + 200)]} {lines.get(word.line + 1, '')}"
    return not (rule("prose", "not_ours_before").search(before) or rule("prose", "not_ours_after").match(after))


def _first_words(lines: Lines, item: list[int], word: Word) -> str:
    """Of the paragraph, so that filling its lines anew changes nothing."""
    top = word.line
    while top - 1 in item and lines[top - 1]:
        top -= 1
    text = text_of(lines, (at for at in item if at >= top))
    return " ".join(re.findall(r"\w+", text.lower())[:_NAMING_WORDS])


def _without_echoes(source: Source, notes: list[NoteOccurrence], taken: set[int]) -> list[NoteOccurrence]:
    """`#else` and `#endif` often repeat the comment of their `#if`. That is one marker, which they mention."""
    kept: list[NoteOccurrence] = []
    by_branch: dict[int, int] = {}
    for note in sorted(notes, key=lambda note: note.site.line):
        branch = _opening_line(source, note.site.line)
        index = by_branch.get(branch)
        cites_nothing = not re.search(r"\d\d", note.comment)
        if branch in taken and cites_nothing:
            continue
        if index is not None and (cites_nothing or note.identity == kept[index].identity):
            first = kept[index]
            ground = "sure" if note.ground == "sure" else first.ground
            kept[index] = replace(first, more=(*first.more, replace(note.site, role="mention")), ground=ground)
            continue
        if branch:
            by_branch[branch] = len(kept)
        kept.append(note)
    return kept


def _opening_line(source: Source, line: int) -> int:
    """Of the `#if` that a line of the preprocessor belongs to. 0 for any other line."""
    depth = 0
    for at in range(line, max(line - _LONGEST_BRANCH, 0), -1):
        directive = _DIRECTIVE.match(source.text_on(at))
        if not directive or not source.reader.has_preprocessor:
            if at == line:
                return 0
        elif directive["opens"] and not depth:
            return at
        elif at != line:
            depth += bool(directive["closes"]) - bool(directive["opens"])
    return 0
