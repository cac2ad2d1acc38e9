"""Comments that are markers: they say "workaround" or TODO, and give a reference or a condition on which they end.

These are the forms of the first edition, whose ids rest on the lines that each takes. `prose` reads what they leave.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.scan import passages, references
from bot.scan.occurrences import NoteOccurrence
from bot.scan.passages import Keywords, Lines, Word, item_at, passage, scope_of, text_of
from bot.scan.references import Citation
from bot.scan.version_ends import MAY_NAME_A_VERSION, version_end
from bot.scan.vocabulary import Vocabulary, prose_needles, rule
from bot.syntax.source import Source, offsets_of

_SENTENCE = 400  # characters
# Most files that say "remove" need not be lexed.
_WAITS = re.compile(r"(?s)(?:we drop|[^;(]{0,100}?\b(?:when|once|after|until|as soon as|if we)\b)[^;]{0,150}?\d")
_LINE_COMMENT = re.compile(r"(?:^|[;{},)])[ \t]*//")
_DIGIT_OR_END = re.compile(r"(?i)\d|until")


def find_notes(source: Source, vocabulary: Vocabulary, keywords: Keywords, taken: set[int]) -> list[NoteOccurrence]:
    """It adds their lines to `taken`."""
    if not vocabulary.references:
        keywords = {at: keyword for at, keyword in keywords.items() if not _says_no_more(source.text, at)}
    words = passages.by_line(word for word in passages.words_at(source, keywords, edition=1) if word.line not in taken)
    done: set[int] = set()
    found = []
    for line, word in sorted(words.items()):
        if line in done:
            continue
        lines = passage(source, word)
        if word.kind == "todo" and not passages.keyword_pattern().fullmatch(word.name) and line in lines:
            # The repository's own word
            lines[line] = re.sub(re.escape(word.name), r"\g<0> TODO", lines[line], count=1, flags=re.IGNORECASE)
        item, cited = extent(lines, word, words, done, vocabulary, edition=1)
        text = text_of(lines, item)
        if (identity := identity_of(cited, text)) is not None:
            own = [words[at] for at in item if at in words and at not in done]
            done.update(item)
            note = passages.occurrence(source, own, lines, text, identity, scope_of(source, own[0]))
            if note.kind == "todo" and borrows_its_ticket(lines, item, word, vocabulary):
                note = replace(note, comment=text_of(lines, range(line, item[-1] + 1)), background=text)
            found.append(note)
    taken.update(done)
    # These come last, so that they take no line from the markers above.
    return [*found, *_waiting_for_a_version(source, words, taken)]


def _says_no_more(text: str, at: int) -> bool:
    """Whether it stands in a run of `//` comments with no ticket and no end. Most files then need not be lexed."""
    start = max(at - 1500, 0)
    above, below = text[start:at].split("\n"), text[at : at + 1500].split("\n")
    if not _LINE_COMMENT.search(above[-1]) or text.rfind("/*", start, at) > text.rfind("*/", start, at):
        return False
    for lines in (reversed(above[1:]), ["//" + below[0], *below[1:-1]]):
        for line in lines:
            _, leader, comment = line.partition("//")
            if "/*" in line or "*/" in line or _DIGIT_OR_END.search(comment):
                return False
            if not leader and not line.lstrip().startswith(("# ", ";", "--")):
                break
            if not leader:
                return False
        else:
            return False
    return True


def extent(
    lines: Lines, word: Word, words: dict[int, Word], done: set[int], vocabulary: Vocabulary, edition: int
) -> tuple[list[int], Sequence[Citation]]:
    """The lines that a word speaks for, and what they cite."""
    item = item_at(lines, word.line, words, done)
    cited: Sequence[Citation] = references.in_text(text_of(lines, item), vocabulary.references, edition)
    if not cited:  # it may stand before the word, or in a paragraph of its own below
        wider = passages.widened(lines, item, words, done)
        cited = references.in_text(text_of(lines, wider), vocabulary.references, edition)
        cited = [found for found in cited if found.role != "related"]
        if cited or word.kind == "workaround":
            item = wider
    elif word.kind == "workaround" and not word.leads:  # the word may come late in what is said about it
        item = [at for at in passages.widened(lines, item, words, done) if at <= item[-1]]
    return item, cited


def borrows_its_ticket(lines: Lines, item: list[int], word: Word, vocabulary: Vocabulary) -> bool:
    """The ticket belongs to a sentence above the TODO, which tells of no fault and which the TODO does not take up."""
    above, own = text_of(lines, range(item[0], word.line)), text_of(lines, range(word.line, item[-1] + 1))
    if not above or not word.leads or references.in_text(own, vocabulary.references):
        return False
    sentence = re.sub(r"\S*[/\d]\S*", "", above)
    if len(sentence.split()) < 4:  # no more than "See URL"
        return False
    return not (rule("prose", "takes_up").search(own) or rule("prose", "fault").search(sentence))


def identity_of(cited: Sequence[Citation], text: str) -> str | None:
    """What it cites, or else the words for when it ends."""
    if cited:
        return " ".join(sorted({citation.ref or str(citation.number) for citation in cited}))
    if any(map(str.isdecimal, text)) or "until" in text.lower():
        expiry = rule("comments", "expiry").search(text)
        return expiry[0] if expiry else None
    return None


def _waiting_for_a_version(source: Source, keywords: dict[int, Word], done: set[int]) -> Iterator[NoteOccurrence]:
    words = {word.line: word for word in _words_of_waiting(source)} | keywords
    for line, word in sorted(words.items()):
        if line in done or not MAY_NAME_A_VERSION.search(source.text, word.offset, word.offset + _SENTENCE):
            continue
        lines = passage(source, word)
        if line not in lines:
            continue
        item = item_at(lines, line, words, done)
        if line not in keywords and lines.get(line - 1) and line - 1 not in done:
            item.insert(0, line - 1)  # its sentence may begin there
        text = text_of(lines, item)
        end = version_end(text, source.path)
        if end and end.is_certain:
            done.update(item)
            own = [keywords[at] for at in item if at in keywords] or [word]
            identity = f"ends with {end.name} {end.minimum}"
            note = passages.occurrence(source, own, lines, text, identity, scope_of(source, own[0]))
            yield replace(note, waits_for_a_version=True)


def _words_of_waiting(source: Source) -> Iterator[Word]:
    """As in "remove once numpy 2.0 is the oldest", which has no TODO."""
    if source.language.is_bulky:
        return
    for at in offsets_of(prose_needles(), source.text):
        if _WAITS.match(source.text, at) and source.in_comment(at):
            yield Word(at, source.line_of(at), "todo", "comment", leads=False, is_comment=True)
