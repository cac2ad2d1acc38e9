"""The few lines that show what a marker does, and the reason that its author gave. Only posts ask for them.

No line number takes part in a choice, so an excerpt stays as it is when other code moves.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from bot.model import Excerpt, Marker, Showing, Site
from bot.scan.vocabulary import rule
from bot.syntax import comments
from bot.syntax.branches import Branches, branches_at, condition_of, holds_with, statement_at
from bot.syntax.source import Source

_MOST_LINES = 10
_UNDER_A_COMMENT = 5
_WIDEST = 140
_LONGEST_REASON = 400
_MOST_SITES = 30  # that are looked at, of one macro
_TO_ITS_TEST = 400  # lines
_GAP = "…"
_MOST_TELLING_FIRST: tuple[Showing, ...] = ("on", "off", "site", "comment")

Sources = Callable[[str], Source | None]


def excerpt_of(marker: Marker, sources: Sources, result: bool | None = None) -> Excerpt | None:
    """`result` is what its version test always comes to."""
    if marker.is_macro:
        return _of_macro(marker, sources)
    site = marker.sites[0]
    source = sources(site.path)
    if not source:
        return None
    if marker.kind == "skip":
        return _of_skip(marker, source)
    if marker.version_test:
        return _of_version_test(site, source, marker.version_test.condition.text, result)
    return _of_comment(site, source)


def _of_macro(marker: Marker, sources: Sources) -> Excerpt | None:
    homes = {site.path for site in marker.sites if site.role == "definition"}

    def nearness(site: Site) -> tuple[object, ...]:
        return site.role == "mention", "test" in site.path.lower(), site.path not in homes, site.path

    sites = sorted(marker.sites, key=nearness)[:_MOST_SITES]
    found = [_at_site(marker, site, source) for site in sites if (source := sources(site.path))]
    if not found:
        return None
    best = min(found, key=_rank)
    explaining = [*(one for one in found if one.site.role == "definition"), best, *found]
    reasons = [one.reason for one in explaining if one.reason]
    return replace(best, reason=next(filter(_is_a_sentence, reasons), reasons[0] if reasons else ""))


def _rank(excerpt: Excerpt) -> tuple[object, ...]:
    """Indented code does something. The rest tends to be what that needs, such as includes and helpers."""
    body = [line for line in excerpt.lines[1:] if not line.lstrip().startswith(("#", _GAP))]
    acts = bool(body) and body[0].startswith(" ")
    return _MOST_TELLING_FIRST.index(excerpt.showing), excerpt.site.role != "use", not acts, not body


def _is_a_sentence(reason: str) -> bool:
    """A link or a name alone says least."""
    return len(re.findall(r"(?<!\S)[A-Za-z]+[.,:]?(?!\S)", reason)) > 3


def _at_site(marker: Marker, site: Site, source: Source) -> Excerpt:
    if site.role == "mention":
        return _of_comment(site, source)
    statement = statement_at(source, site.line)
    branches = branches_at(source, site.line) if site.role == "use" else None
    if not branches:
        return Excerpt(site, "site", _shown(source, statement), _said_at(source, statement))
    reason = _said_at(source, branches.head)
    holds = holds_with(source, branches.head, marker.name)
    body = " ".join(map(source.code_on, branches.then[:3]))
    if re.search(rf"\b(?:define|undef|set)\W+{re.escape(marker.name)}\b", body):  # it only gives the default
        return Excerpt(replace(site, role="definition"), "site", _shown(source, branches.head, branches.then), reason)
    if holds is None or rule("workaround", "negated").fullmatch(marker.name):
        return Excerpt(site, "site", _shown(source, branches.head, branches.then), reason)
    on, off = (branches.then, branches.otherwise[1:]) if holds else (branches.otherwise[1:], branches.then)
    if _has_code(source, on):
        first = next(line for line in on if source.code_on(line).strip() not in ("", "{"))
        reason = reason or _said(source, comments.above(source, first))
        return Excerpt(site, "on", _side(source, branches, first=holds), reason)
    if _has_code(source, off):
        return Excerpt(site, "off", _side(source, branches, first=not holds), reason)
    return Excerpt(site, "site", _shown(source, branches.head), reason)


def _of_version_test(site: Site, source: Source, condition: str, result: bool | None) -> Excerpt:
    branches = branches_at(source, site.line)
    if not branches:
        statement = statement_at(source, site.line)
        return Excerpt(site, "site", _shown(source, statement), _said_at(source, statement))
    reason = _said_at(source, branches.head)
    if not reason and _is_a_sentence(inside := _said(source, comments.block(source, branches.then.start, 1))):
        reason = inside
    written = " ".join(source.without_comments(*source.bounds(line)) for line in branches.head)
    condition = _bare(condition)
    is_whole = len(_bare(condition_of(source, branches.head))) == len(condition) and condition in _bare(written)
    if result is None or not is_whole:
        return Excerpt(site, "site", _shown(source, branches.head, branches.then), reason)
    if result and not branches.otherwise:
        return Excerpt(site, "stays", _side(source, branches, first=True), reason)
    return Excerpt(site, "dead", _side(source, branches, first=not result), reason)


def _bare(condition: str) -> str:
    return re.sub(r"[\s(){:\\]", "", condition)


def _of_skip(marker: Marker, source: Source) -> Excerpt:
    site = marker.sites[0]
    skip = statement_at(source, site.line)
    head = _head_of_test(source, site, skip) if not marker.is_listed else range(0)
    if site.line in head or "{" in source.code_on(site.line):  # the test's body may follow, as an argument
        skip = skip[:1]
    start, end = source.bounds(skip[0])[0], source.bounds(skip[-1])[1]
    guard = range(0)
    floor = source.bounds(head[0])[0] if head and head[0] < site.line else start
    if floor < start and (found := source.reader.guard(source, start + source.indent_of(site.line), floor)):
        guard = statement_at(source, source.line_of(found.start))[:3]
    strings = [text for text in source.strings(start, end) if text not in (site.test or "")]
    said = _said_at(source, skip) or (_said_at(source, guard) if guard else "")
    # One word is more likely a platform's name, in a condition.
    reason = next((text for text in reversed(strings) if " " in text.strip()), "") or said or "".join(strings[-1:])
    return Excerpt(site, "test", _shown(source, head, guard, skip[:6]), _shortened(" ".join(reason.split())))


def _head_of_test(source: Source, site: Site, skip: range) -> range:
    """The nearest line that names the test: the skip's own, one below its decorators, or one that it is inside of."""
    name = re.split(r" > |::", site.test or "")[-1]
    if " " not in name:
        name = name.rpartition(".")[2]
    if not name or site.test == site.path:
        return range(0)
    naming = re.compile(rf"(?<![^\W_]){re.escape(name)}(?!\w)")
    indent = source.indent_of(site.line)
    below: Iterable[int] = ()
    if re.match(r"\s*(?:@|#?\[)", source.code_on(site.line)):
        below = (line for line in range(skip.stop, skip.stop + _TO_ITS_TEST) if source.indent_of(line) == indent)
    upwards = range(site.line - 1, max(site.line - _TO_ITS_TEST, 0), -1)
    above = (line for line in upwards if source.indent_of(line) < indent)
    for lines in (below, [site.line], above):
        for line in lines:
            if naming.search(source.text_on(line)) and not source.has_only_comments(line):
                return range(line, line + 1)
    return range(0)


def _of_comment(site: Site, source: Source) -> Excerpt:
    passage = comments.passage(source, site.line) or [site.line]
    if not source.has_only_comments(passage[0]):
        code: Sequence[int] = passage[:1]
    else:
        code = list(_paragraph(source, passage[-1] + 1))
    return Excerpt(site, "comment", _shown(source, code), _said(source, _around(source, passage, site.line)))


def _paragraph(source: Source, first: int) -> Iterator[int]:
    first += not source.text_on(first).strip()
    for line in range(first, first + _UNDER_A_COMMENT):
        if not source.text_on(line).strip() or source.indent_of(line) < source.indent_of(first):
            return
        yield line


def _around(source: Source, passage: list[int], line: int) -> list[int]:
    """A long comment is about more than the marker."""
    if sum(len(source.comment_on(at)) for at in passage) <= _LONGEST_REASON:
        return passage
    return [at for at in passage if at >= line - 1]


def _has_code(source: Source, lines: range) -> bool:
    """A cast to void only silences a warning."""
    return any(not re.fullmatch(r"[\s{}]*(?:\(void\)\s*\w+;\s*)?", source.code_on(line)) for line in lines)


def _side(source: Source, branches: Branches, *, first: bool) -> tuple[str, ...]:
    if first:
        return _shown(source, branches.head, branches.then)
    return _shown(source, branches.head, branches.otherwise)


def _shown(source: Source, *parts: Sequence[int]) -> tuple[str, ...]:
    """Comments are left out where they fill a line: the reason has them."""
    lines: list[str] = []
    last = 0
    for line in sorted({line for part in parts for line in part}):
        if last and any(source.code_on(skipped).strip(" \t{") for skipped in range(last + 1, line)):
            lines.append(" " * source.indent_of(line) + _GAP)
        last = line
        text = source.text_on(line).expandtabs(4).rstrip()
        if text and not (source.has_only_comments(line) and len(parts[-1]) > 1):
            lines.append(text)
        if len(lines) > _MOST_LINES:
            lines[-1] = " " * source.indent_of(line) + _GAP
            break
    dedented = textwrap.dedent("\n".join(lines)).split("\n") if lines else []
    return tuple(text if len(text) <= _WIDEST else text[: _WIDEST - 1] + _GAP for text in dedented)


def _said_at(source: Source, statement: range) -> str:
    first = statement[0]
    if re.match(r"\s*#\s*ifndef\b", source.code_on(first - 1)) and not source.has_comment(first - 1):
        first -= 1
    beside = comments.beside(source, source.bounds(statement[0])[0], source.bounds(statement[-1])[1])
    return _said(source, [*comments.above(source, first), *beside])


def _said(source: Source, lines: Iterable[int]) -> str:
    text = " ".join(" ".join(map(source.comment_on, lines)).split())
    if re.search(r"(?i)\bcopyright\b|SPDX-|\bAS IS\b.*\bWARRANT", text) or not re.search(r"\w", text):
        return ""
    return _shortened(text)


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_REASON:
        return text
    return text[: _LONGEST_REASON - 1] + _GAP
