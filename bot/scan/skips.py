"""The skips in one file, each with the comments that are its own."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from bot import languages, rulebook
from bot.model import Site
from bot.scan import gates, skip_macros
from bot.scan.macros import about
from bot.scan.occurrences import SkipOccurrence
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax import comments
from bot.syntax.findings import Guard, Skip
from bot.syntax.source import Source, without_leader

# Rust's #[cfg(...)] leaves the test out too, and has a comment of its own.
_DECORATOR = re.compile(r"\s*(?:@\w|#\[(?!cfg\())")
_DOCUMENTATION = re.compile(r"\s*(?:/\*\*|///)")
_BLOCK_END = re.compile(r"\s*(?:\}|#\s*e(?:ndif|lse)|endif\b)")
_LAYOUT = re.compile(r"""[\s"'`,;(){}\[\]\\]""")  # all that a formatter may change
_OF_SKIPPING = re.compile(
    r"(?i)\b(?:skip|disabled?\b|ignored?\b|xfail|(?:re-?)?enable\b|todo|fixme|flak|blocked|stopgap:)"
)


class _Comments(NamedTuple):
    own: list[int]
    background: list[int]
    guard: Guard | None = None


def find_skips(
    source: Source, vocabulary: Vocabulary, taken: set[int], only: Container[int] | None = None
) -> Iterator[SkipOccurrence]:
    """`only` narrows it to the skips on some lines."""
    calls, definitions = skip_macros.find(source, vocabulary, taken)
    yield from definitions
    skips = list(calls)
    for language in languages.languages_in(source.language):
        if any(needle in source.text for needle in language.skip_needles):
            skips += language.reader.skips(source)
    previous = -1
    for skip in sorted(skips, key=lambda skip: skip.start):
        is_new = skip.start > previous + 1 or previous < 0  # the language and a pattern may both find `@skip_it`
        if is_new and (only is None or source.line_of(skip.start) in only):
            yield from _sightings(source, skip, previous, taken)
        previous = skip.start


def _sightings(source: Source, skip: Skip, previous: int, taken: set[int]) -> Iterator[SkipOccurrence]:
    reason = ". ".join(source.strings(skip.start, skip.end)) if skip.reason is None else skip.reason
    if skip.comment is None:
        near = _comments(source, skip, reason, previous)
        lines = [source.comment_on(line) for line in near.own]
    else:
        near = _Comments(list(skip.comment), [])
        lines = [without_leader(source.text_on(line)) for line in near.own]
        own_line = near.own.index(source.line_of(skip.start))
        lines[own_line] = lines[own_line].partition(":")[2].partition(" #")[2]
    if skip.sure:
        taken.update(near.own)
    text = " . ".join(filter(None, [about(skip.name, lines), reason]))
    gate, why = gates.classify(
        skip, source.code[skip.start : skip.end][:400], text, reason, guarded=near.guard is not None
    )
    line, code = source.line_of(skip.start), skip.code(source)
    condition = source.folded(*near.guard, comments=False) if near.guard else ""
    test = source.path if skip.comment is not None else skip.scope.name if skip.scope.is_test else None
    seen = SkipOccurrence(
        "skip",
        skip.name,
        Site(source.path, line, "use", test or None, code),
        text,
        " ".join(source.text_on(line).split()),
        silenced=rule("comments", "silence").search(" ".join(lines)) is not None,
        scope=skip.scope.stable_name,
        # With no reason of its own, only its condition tells it from the next skip in its test.
        identity=_LAYOUT.sub("", code if reason else code + condition),
        detail=_LAYOUT.sub("", condition + _setting(source, skip) + text),
        background=comments.joined(source.comment_on(line) for line in near.background),
        gate=gate,
        why=why,
        intended=skip.nature == "intended",
        sure=skip.sure,
        defines=skip.defines,
    )
    yield seen
    if skip.defines:
        yield replace(seen, name=skip.defines, site=replace(seen.site, role="definition"), defines="")


def _setting(source: Source, skip: Skip) -> str:
    """The parameter that a mark is on, or the head of the subtest or section that a call is in."""
    if skip.lead is not None and skip.lead < skip.start:
        return source.folded(skip.lead, skip.start, comments=False)
    opening = None if skip.decorates or skip.comment is not None else source.inside(skip.start)
    if opening is None or opening < skip.scope.body:
        return ""
    line = source.line_of(opening)
    return source.folded(source.bounds(line - (source.code_on(line).strip() == "{"))[0], opening, comments=False)


def _comments(source: Source, skip: Skip, reason: str, previous: int) -> _Comments:
    """Near is not the same as belonging. Of stacked skips, only the first has what stands above."""
    lead = skip.start if skip.lead is None else skip.lead
    line, last = source.line_of(lead), source.line_of(skip.end - 1)
    beside = comments.beside(source, lead, skip.end)
    if skip.decorates:
        above, is_direct = _above_decorators(source, line, previous)
        is_direct = is_direct and not (above and _DOCUMENTATION.match(source.text_on(above[0])))
        if above and skip.has_condition and _is_heading(source, above[0], source.reader.heading_above_test):
            return _Comments(above[1:] + beside, above[:1])
        is_own = is_direct or _speaks_of_a_skip(source, skip, above)
        return _Comments(above + beside, []) if is_own else _Comments(beside, above)

    below = comments.block(source, last + 1, 1)
    if below and _BLOCK_END.match(source.code_on(below[-1] + 1)):
        beside += below
    blocks = [comments.above(source, line) if source.line_of(previous) < line else []]
    guard = first_guard = source.reader.guard(source, lead, skip.scope.body)
    while guard and len(blocks) < 4 and previous < guard.start and _is_directly_around(source, guard, lead):
        blocks.append(comments.above(source, source.line_of(guard.start)))
        between = range(source.line_of(guard.end), source.line_of(lead))
        beside += comments.beside(source, *guard) + [at for at in between if comments.is_comment_line(source, at)]
        lead = guard.start
        guard = source.reader.guard(source, lead - 1, skip.scope.body)
    background = blocks.pop() if _introduces_the_test(source, skip, reason, blocks) else []
    own = {*beside, *(line for block in blocks for line in block)}
    return _Comments(sorted(own), background, first_guard)


def _above_decorators(source: Source, line: int, previous: int) -> tuple[list[int], bool]:
    """The comment above a decorator, or above the others that it stands under; and whether it is directly above."""
    for top in range(line, max(line - 10, source.line_of(previous)), -1):
        if (above := comments.above(source, top)) or not _DECORATOR.match(source.code_on(top - 1)):
            return above, top == line
    return [], True


def _is_directly_around(source: Source, guard: Guard, offset: int) -> bool:
    between = source.code[guard.end : offset] if offset - guard.end < 2000 else "a\n" * 9
    return sum(bool(text.strip()) for text in between.split("\n")[:-1]) <= 2


def _speaks_of_a_skip(source: Source, skip: Skip, lines: list[int]) -> bool:
    """A test's own description may well speak of a crash, so such words count only above a skip that always applies."""
    text = re.sub(r"(?i)\S+/\S+|\b(?:issue|bug)s?\b", "", " ".join(source.comment_on(line) for line in lines))
    always = skip.nature != "conditional" and not skip.has_condition
    describes = re.search(rulebook.load("references")["what_is_tested"], text)
    return bool(
        _OF_SKIPPING.search(text) or (always and not describes and rule("gates", "defect_in_text").search(text))
    )


def _introduces_the_test(source: Source, skip: Skip, reason: str, blocks: list[list[int]]) -> bool:
    """Many tests open with the issue that they check. That is not why a check for a capability below it skips them."""
    top = blocks[-1]
    start = source.bounds(top[0])[0] if top else -1
    if not 0 <= skip.scope.body <= start or source.code[skip.scope.body : start][:2000].strip(' \t\n"'):
        return False
    checks_a_capability = skip.name.endswith("importorskip") or rule("gates", "capability_in_text").search(reason)
    is_a_heading = len(blocks) > 1 and _is_heading(source, top[0], source.reader.heading_in_test)
    return bool(checks_a_capability or is_a_heading) and not _speaks_of_a_skip(source, skip, top)


def _is_heading(source: Source, line: int, heading: re.Pattern[str] | None) -> bool:
    return heading is not None and heading.fullmatch(source.comment_on(line)) is not None
