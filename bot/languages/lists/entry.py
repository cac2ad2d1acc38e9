"""An entry of a list, the comment that heads it, and what goes when it does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot import rulebook
from bot.syntax.findings import ListedSkip, Nature, Scope
from bot.syntax.source import Range, Source

_MOST_LINES = 40  # of a comment
_RULE = re.compile(r"(?:[*=#~-]{3}.*[*=#~-]{3}|[*=#~/ -]{3,})$")  # a line across the page, or a section's title
_LEGAL = re.compile(r"(?i)copyright|licen[sc]e|spdx|^!/")
_OF_LEAVING_OUT = re.compile(r"(?i)\b(?:skip|disabl|ignor|exclu|deselect|xfail|(?:re-?)?enabl|block|filter)")


@dataclass(frozen=True)
class Group:
    """Items that something parts, such as the `|` of a pattern. Not all of them need be entries."""

    items: tuple[Range, ...]
    whole: Range | None = None  # what goes with the last of them
    filler: str = ""  # and what takes its place
    parting: Literal["lines", "commas", "signs"] = "signs"
    is_tuple: bool = False  # a lone item needs its comma


@dataclass(frozen=True)
class Entry(ListedSkip):
    group: Group | None = None
    own_heading: tuple[int, ...] = ()  # the lines of its heading that go with the last entry below them
    applies: tuple[str, ...] | None = None  # the conditions under which its list is in force, if the file shows them
    refusal: str = ""  # why a patch cannot take it out


def entry(name: str, span: Range, test: str, nature: Nature, *, remark: str = "", tags: str = "") -> Entry:
    scope = Scope(test, is_test=True)
    return Entry(name, *span, scope, nature, has_condition=bool(tags), reason=remark, tags=tags)


def comment_at(source: Source, line: int) -> str | None:
    """None unless the line is only a comment."""
    if source.path.endswith(".xml"):
        return source.once(_xml_comments).get(line)
    if source.has_only_comments(line):
        return source.comment_on(line)
    return None


def _xml_comments(source: Source) -> dict[int, str]:
    found: dict[int, str] = {}
    for comment in re.finditer(r"(?ms)^[ \t]*<!--((?:(?!-->).)*+)-->[ \t]*$", source.text):
        first = source.line_of(comment.start())
        found |= {first + at: text.strip() for at, text in enumerate(comment[1].split("\n"))}
    return found


def comment_above(source: Source, line: int) -> list[int]:
    top = line
    while top > line - _MOST_LINES and comment_at(source, top - 1) is not None:
        top -= 1
    lines = list(range(top, line))
    if any(_LEGAL.search(comment_at(source, at) or "") for at in lines):
        return []
    return lines


def with_headings(source: Source, entries: Sequence[Entry]) -> list[Entry]:
    """A comment heads the entries below it, up to a blank line, another comment, or a line that is no entry."""
    headed: list[Entry] = []
    for one in entries:
        line = source.line_of(one.start)
        if headed and line <= source.line_of(headed[-1].end - 1) + 1:
            above = headed[-1]
            headed.append(replace(one, heading=above.heading, said=above.said, own_heading=above.own_heading))
        else:
            headed.append(_under(source, one, comment_above(source, line)))
    return headed


def _under(source: Source, one: Entry, lines: Sequence[int]) -> Entry:
    said = [comment_at(source, line) or "" for line in lines]
    after_title = max((at + 1 for at, text in enumerate(said) if _RULE.match(text)), default=0)
    own = tuple(lines[after_title:])
    if 1 in lines and not re.search(r"\d", " ".join(said)):
        own = ()  # it tells what the file is for
    return replace(one, heading=tuple(lines), said=tuple(said), own_heading=own)


def with_comment_of_all(source: Source, entries: Sequence[Entry], lines: Sequence[int]) -> list[Entry]:
    """Gives those with no heading the comment above their command or table, as far as that is about them."""
    said = {line: comment_at(source, line) or "" for line in lines}
    naming = [[line for line in lines if _names(said[line], one)] for one in entries]
    named = sorted({line for own in naming for line in own})
    text = " ".join(said.values())
    is_a_reason = _OF_LEAVING_OUT.search(text) or re.search(rulebook.load("markers")["gates"]["defect_in_text"], text)
    found = []
    for one, own in zip(entries, naming, strict=True):
        if one.heading or not (own or (is_a_reason and not named)):
            found.append(one)
        elif len(named) < 2:
            found.append(replace(_under(source, one, lines), own_heading=tuple(lines) if own else ()))
        else:
            found.append(replace(_under(source, one, _part(said, own[0], named)), own_heading=()))
    return found


def _names(comment: str, one: Entry) -> bool:
    words = re.findall(r"\w{4,}", re.sub(r"\[.*|\.(?:py|java|class)\b", "", one.scope.name))
    return bool(words) and re.search(rf"\b{words[-1]}\b", comment) is not None


def _part(said: dict[int, str], line: int, named: list[int]) -> range:
    """From the line that names a test to the one that names the next. If tickets come first, only its own line."""
    if any(re.search(r"\d", text) for at, text in said.items() if at < named[0]):
        return range(line, line + 1)
    return range(line, next((at for at in named if at > line), max(said) + 1))
