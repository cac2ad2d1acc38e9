"""Tickets that are cited with no keyword. One is a marker if it is the reason for the code, and not its history."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot import rulebook
from bot.scan import passages, references
from bot.scan.notes import identity_of
from bot.scan.occurrences import Ground, NoteOccurrence
from bot.scan.passages import Lines, Word, passage, text_of
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax.source import Source

_TICKET = "\N{SECTION SIGN}"  # stands for each one in the text that the rules read
_REACH = 5  # lines of a paragraph, above and below a ticket
_BULLET = re.compile(r"(?:[-*+]|\d\d?[.)]) ")


def find_reasons(
    source: Source, vocabulary: Vocabulary, tickets: Sequence[int], done: set[int]
) -> Iterator[NoteOccurrence]:
    """`tickets` are their offsets. What only the whole tree can settle is left to `guesses`."""
    words = {word.line: word for at in tickets if (word := _word_at(source, at))}
    for line, word in words.items():
        if line in done or not (lines := passage(source, word)).get(line):
            continue
        item = _paragraph(lines, line, words, done)
        text = text_of(lines, item)
        cited = references.in_text(text, vocabulary.references)
        masked = references.masked(text, vocabulary.references, _TICKET)
        is_a_reason = any(citation.role != "related" for citation in cited)
        ground = _ground(source, word, item, masked, is_a_reason=is_a_reason)
        if not is_a_reason and references.is_a_lone_pointer(text, vocabulary.references):
            ground = _ground_of_a_pointer(source, word, item, masked, ground)
        own_words = _own_words(masked) if is_a_reason and word.is_comment else ()
        if not cited or (ground == "own word" and not own_words):
            continue
        done.update(item)
        own = [words.get(at, word._replace(line=at)) for at in item if at in words or _opens_with(own_words, lines[at])]
        note = passages.occurrence(source, own, lines, text, identity_of(cited, text) or "")
        head = next((one for one in own_words if _stands_before_a_ticket(one, masked)), "")
        yield replace(
            note,
            from_prose=True,
            ground=ground,
            own_words=own_words,
            head=head,
            detail=passages.code_under(source, item),
        )


def _word_at(source: Source, at: int) -> Word | None:
    span = source.span_at(at)
    if not span:
        return None
    line = source.line_of(at)
    if not span.is_comment and not source.reader.is_docstring(source, span):
        key = source.text[max(source.bounds(line)[0], span.start - 80) : span.start]
        if not (source.language.takes_any_file and rule("prose", "key_of_a_reason").fullmatch(key)):
            return None
    return Word(at, line, "workaround", "workaround", leads=False, is_comment=span.is_comment)


def _paragraph(lines: Lines, line: int, tickets: dict[int, Word], done: set[int]) -> list[int]:
    """Less its other items: those of a list, and those that have a ticket and a word of their own."""

    def starts_an_item(at: int) -> bool:
        return bool(_BULLET.match(lines[at]) or (at in tickets and rule("prose", "own_word").match(lines[at])))

    top = last = line
    while line - top < _REACH and lines.get(top - 1) and top - 1 not in done and not starts_an_item(top):
        top -= 1
    while last - line < _REACH and lines.get(last + 1) and last + 1 not in done and not starts_an_item(last + 1):
        last += 1
    return list(range(top, last + 1))


def _ground(source: Source, word: Word, item: list[int], text: str, *, is_a_reason: bool) -> Ground:
    """The first that fits: a pin, a wait, history, a cause, and a fault that may be another project's."""
    code = passages.code_under(source, item) if word.is_comment else ""
    if rule("prose", "manifest").search(source.path) and rule("prose", "pin").search(code):
        return "sure"
    if not is_a_reason:
        return "own word"
    if rule("prose", "waits").search(text):
        return "sure"
    is_a_docstring = not word.is_comment and not source.language.takes_any_file
    if is_a_docstring or rule("prose", "history").search(text):
        return "own word"
    is_suppressed = rule("prose", "suppression").search(f"{code} {text}")
    if rule("prose", "test_file").search(source.path) and rule("prose", "heading").search(text) and not is_suppressed:
        return "own word"
    if rule("prose", "cause").search(text):
        return "sure"
    is_a_change = "/pull/" in source.text_on(word.line)
    if not is_a_change and rule("prose", "fault_and_colon").search(text):
        return "sure"
    if is_suppressed and rule("prose", "tool").search(text):
        return "sure"
    if rule("prose", "fault").search(text) or is_suppressed:
        return "outside ticket"
    # Nothing but a fault makes one cite another project's issue at the end of a line, or in a build.
    is_terse = not source.has_only_comments(word.line) or rule("prose", "build_file").search(source.path)
    if is_terse and not is_a_change and not rule("prose", "test_file").search(source.path):
        return "outside ticket"
    return "own word"


def _ground_of_a_pointer(source: Source, word: Word, item: list[int], text: str, ground: Ground) -> Ground:
    """After "see also", only another project's ticket can be the reason."""
    if ground == "own word" and _ground(source, word, item, text, is_a_reason=True) != "own word":
        return "outside ticket"
    return ground


def _own_words(text: str) -> tuple[str, ...]:
    """Those in capitals that stand as TODO does, and mean nothing else."""
    rules = rulebook.load("references")
    common = {*rulebook.load("markers")["prose"]["common_words"], *rules["not_keys"]}
    found = (match["word"] for match in rule("prose", "own_word").finditer(text))
    return tuple(word for word in found if word not in common and word.lower() not in rules["other_projects"])


def _stands_before_a_ticket(word: str, text: str) -> bool:
    return re.search(rf"\b{word}[,:( \[-]+(?:see )?{_TICKET}", text) is not None


def _opens_with(words: Sequence[str], line: str) -> bool:
    match = rule("prose", "own_word").match(line)
    return match is not None and match["word"] in words
