"""The comments of a file in a language that has no reader here. Pygments knows their signs."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import TYPE_CHECKING

from bot.syntax.source import Source, Span

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_LONGEST = 300_000  # characters. Pygments is slow, and a longer file is data.
# To the script's reader, "#12" and "#include" open a comment too.
_PLAIN_COMMENT = re.compile(r"#(?!\d|include\b|pragma\b|e(?:lse|ndif)\b|undef\b)|\s*(?://|;|--)")
_OPENS_LIKE_C = re.compile(r'\s*(?:#[ \t]*(?:include[ \t]*[<"]|pragma |ifndef )|/[*/])')
_SIGNS = re.compile(r"\A(?:(?!#\d|\[\w)[^\w\s\"`@])+\s*|\A(?i:@?rem)\s|\s*(?:-->|-\}|\*\)|#[>}|]|\]\]|%>|=#)\Z")


class _Lexed(Source):
    """With comments that were found for it."""

    def __init__(self, source: Source, comments: Sequence[Span]) -> None:
        super().__init__(source.path, source.text, source.language)
        self._guessed, self._comments = source.spans, comments

    @cached_property
    def spans(self) -> list[Span]:
        """A lexer sees no comment in a script that is a string to it, so the plain ones still count."""
        plain = (span for span in self._guessed if not span.is_comment or _PLAIN_COMMENT.match(self.text, span.start))
        covered = bytearray(len(self.text))
        for start, end, _ in self._comments:
            covered[start:end] = b"\1" * (end - start)
        return sorted([*self._comments, *(span for span in plain if covered.find(1, span.start, span.end) < 0)])

    def comment_on(self, line: int) -> str:
        return _SIGNS.sub("", super().comment_on(line))


def with_every_comment(source: Source, offsets: Sequence[int]) -> Source:
    """Pygments is loaded only if one of the offsets is not plainly in a comment."""
    if source.text.lstrip()[:1] != "<" and all(_is_in_a_plain_comment(source, at) for at in offsets):
        return source
    lexer = _lexer(source)
    if not lexer and _OPENS_LIKE_C.match(source.text):  # as the headers of C++'s library do, which have no extension
        from bot.languages import c

        return _AsC(source.path, source.text, c.LANGUAGE)
    if not lexer or len(source.text) > _LONGEST:
        return _Lexed(source, [])
    return _Lexed(source, list(_comments(lexer, source.text)))


class _AsC(Source):
    def _check_closed(self, last: Span) -> None:
        """The language is only a guess, so an open comment is no fault of the file."""


def _is_in_a_plain_comment(source: Source, at: int) -> bool:
    span = source.span_at(at)
    return span is not None and span.is_comment and _PLAIN_COMMENT.match(source.text, span.start) is not None


def _lexer(source: Source) -> "Lexer | None":
    from pygments.lexers import find_lexer_class

    name = source.path.rpartition("/")[2].removesuffix(".in")
    names = _lexers_for(name)
    if re.match(r"\s*<(?:\?xml|!--|[A-Z]\w*[\s>])", source.text) and not names:
        names = ("XML",)
    classes = [found for found in map(find_lexer_class, names) if found]
    if not classes:
        return None
    best = max(classes, key=lambda found: found.analyse_text(source.text[:4000]) + found.priority)
    lexer: Lexer = best()
    return lexer


def _lexers_for(name: str) -> tuple[str, ...]:
    """Pygments' own look-up compiles a pattern for each of its thousand globs, which would slow a scan."""
    by_ending, by_glob = _catalogue()
    named = (lexer for glob, lexer in by_glob if glob[0] in (name[0], "*", "[") and fnmatchcase(name, glob))
    return by_ending.get("." + name.rpartition(".")[2], ()) or tuple(named)


@cache
def _catalogue() -> tuple[dict[str, tuple[str, ...]], list[tuple[str, str]]]:
    from pygments.lexers import get_all_lexers

    by_ending: dict[str, tuple[str, ...]] = {}
    by_glob = []
    for lexer, _, globs, _ in get_all_lexers(plugins=False):
        for glob in globs if "+" not in lexer else ():  # "XML+Django/Jinja" is for templates
            if re.fullmatch(r"\*\.[\w+-]+", glob):
                by_ending[glob[1:]] = (*by_ending.get(glob[1:], ()), lexer)
            elif not re.fullmatch(r"\*\.[\w.+-]+", glob):
                by_glob.append((glob, lexer))
    return by_ending, by_glob


def _comments(lexer: "Lexer", text: str) -> Iterator[Span]:
    """A lexer may give one comment in pieces."""
    from pygments.token import Comment

    start = end = position = 0
    for _, kind, value in lexer.get_tokens_unprocessed(text + "\n"):
        at = text.find(
            value.rstrip("\n"), position, position + len(value) + 100
        )  # a nested lexer's offsets are its own
        if at < 0:
            continue
        position = at + len(value.rstrip("\n"))
        if kind not in Comment or kind in Comment.Preproc or kind in Comment.PreprocFile or at == position:
            continue
        if at > end:
            if end:
                yield Span(start, end, True)
            start = at
        end = position
    if end:
        yield Span(start, end, True)
