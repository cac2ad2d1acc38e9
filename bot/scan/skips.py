"""The skips in one file, each with the comments that are its own."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from bot import languages, rulebook
from bot.model import ON_ONE_ARCHITECTURE, Site
from bot.scan import gates, skip_macros
from bot.scan.macros import about
from bot.scan.occurrences import SkipOccurrence
from bot.scan.skipped_code import code_of_test, tests_under
from bot.scan.vocabulary import Vocabulary, rule
from bot.syntax import comments
from bot.syntax.findings import Guard, Skip
from bot.syntax.limits import REACH
from bot.syntax.source import Source, holds_any, without_leader

_DOCUMENTATION = re.compile(r"\s*(?:/\*\*|///)")
_ASSIGNED = re.compile(r"\w+(?:\.\w+)+\s*(?:\|\||\?\?|&&)?=(?![=>])")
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
    source: Source, vocabulary: Vocabulary, taken: set[int], later: set[int], only: Container[int] | None = None
) -> tuple[list[tuple[Skip, SkipOccurrence]], list[SkipOccurrence]]:
    """The skips, and the definitions of those that are known by name. `only` narrows it to some lines.

    `taken` gets the lines of the comments of the first edition's skips, and `later` those of the others.
    """
    calls, definitions = skip_macros.find(source, vocabulary, taken)
    found = []
    skips = list(calls)
    for language in languages.languages_in(source.language):
        if holds_any(language.skip_needles, source.text):
            skips += language.reader.skips(source)
    previous = -1
    annotated = {skip.scope for skip in skips if skip.edition == 1 and skip.name.startswith("@")}
    for skip in sorted(skips, key=lambda skip: skip.start):
        # The comment above a stack of annotations stays with the one that the first edition gave it to.
        gives_way = skip.edition > 1 and skip.name.startswith("@") and skip.scope in annotated
        is_new = skip.start > previous + 1 or previous < 0  # the language and a pattern may both find `@skip_it`
        if is_new and not _is_assigned_to(source, skip) and (only is None or source.line_of(skip.start) in only):
            seen = occurrence_of(
                source, skip, skip.start if gives_way else previous, taken if skip.edition == 1 else later
            )
            found.append((skip, seen))
            if skip.defines:
                site = replace(seen.site, role="definition")
                definitions.append(replace(seen, name=skip.defines, site=site, defines=""))
        if not gives_way:
            previous = skip.start
    return found, definitions


def _is_assigned_to(source: Source, skip: Skip) -> bool:
    """`it.skip = ...` defines a way to skip, or replaces one."""
    return "." in skip.name and _ASSIGNED.match(source.code, skip.start) is not None


def occurrence_of(source: Source, skip: Skip, previous: int, taken: set[int]) -> SkipOccurrence:
    """`previous` is where the skip before it starts."""
    reason = skip.reason
    if reason is None:
        reason = ". ".join(source.strings(skip.start, skip.end))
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
    in_ids = text
    if near.background:  # a branch may be found twice, and with it the comment that introduces the test
        lines = [source.comment_on(line) for line in near.own if line not in near.background]
        text = " . ".join(filter(None, [about(skip.name, lines), reason]))
    call, branches = source.code[skip.start : skip.end][:400], _branches(source, skip, near.guard)
    gate, why = gates.classify(skip, call, text, reason, branches, guarded=near.guard is not None)
    line, code = source.line_of(skip.start), skip.code(source)
    condition = source.folded(*near.guard, comments=False) if near.guard else ""
    if why == gates.UNEXPLAINED and gates.is_on_one_architecture(f"{condition} {code.replace(reason, '')}"):
        why = ON_ONE_ARCHITECTURE
    return SkipOccurrence(
        "skip",
        skip.name,
        Site(source.path, line, "use", _test_of(source, skip), code, extent=0 if gate else tests_under(source, skip)),
        text,
        " ".join(source.text_on(line).split()),
        silenced=rule("comments", "silence").search(" ".join(lines)) is not None,
        scope=skip.scope.stable_name,
        # With no reason of its own, only its condition tells it from the next skip in its test.
        identity=_LAYOUT.sub("", code if reason else code + condition),
        detail=_LAYOUT.sub("", condition + _setting(source, skip) + in_ids),
        background=comments.joined(source.comment_on(line) for line in near.background),
        gate=gate,
        why=why,
        intended=skip.nature == "intended",
        sure=skip.sure,
        defines=skip.defines,
        test_code=code_of_test(source, skip),
        edition=skip.edition,
    )


def _branches(source: Source, skip: Skip, guard: Guard | None) -> Iterator[str]:
    """The heads of the few around it, from the inside out."""
    for _ in range(3):
        if not guard:
            return
        yield source.folded(*guard, comments=False)
        guard = source.reader.guard(source, guard.start - 1, skip.scope.body)


def _test_of(source: Source, skip: Skip) -> str | None:
    if skip.is_directive:
        return source.path
    if skip.scope.is_test and skip.scope.name:
        return skip.scope.name
    return None


def _setting(source: Source, skip: Skip) -> str:
    """The parameter that a mark is on, or the head of the subtest or section that a call is in."""
    if skip.first < skip.start:
        return source.folded(skip.first, skip.start, comments=False)
    if skip.decorates or skip.is_directive:
        return ""
    opening = source.inside(skip.start)
    if opening is None or opening < skip.scope.body:
        return ""
    line = source.line_of(opening)
    if source.code_on(line).strip() == "{":
        line -= 1
    return source.folded(source.bounds(line)[0], opening, comments=False)


def _comments(source: Source, skip: Skip, reason: str, previous: int) -> _Comments:
    """Near is not the same as belonging. Of stacked skips, only the first has what stands above."""
    if skip.decorates:
        return _comments_of_decorator(source, skip, previous)
    lead = skip.first
    beside = comments.beside(source, lead, skip.end)
    below = comments.block(source, source.line_of(skip.end - 1) + 1, 1)
    if below and _BLOCK_END.match(source.code_on(below[-1] + 1)):
        beside += below
    blocks: list[list[int]] = [[]]  # above the skip, and above each branch around it
    if source.line_of(previous) < source.line_of(lead):
        blocks = [comments.above(source, source.line_of(lead))]
    guard = first_guard = source.reader.guard(source, lead, skip.scope.body)
    while guard and len(blocks) < 4 and previous < guard.start and _is_directly_around(source, guard, lead):
        if guard.start <= lead:  # or it follows the skip, as in `skip unless root?`
            blocks.append(comments.above(source, source.line_of(guard.start)))
        between = range(source.line_of(guard.end), source.line_of(lead))
        beside += comments.beside(source, *guard) + [at for at in between if comments.is_comment_line(source, at)]
        lead = guard.start
        guard = source.reader.guard(source, lead - 1, skip.scope.body)
    background = []
    if _introduces_the_test(source, skip, reason, blocks):
        background = blocks.pop()
    own = {*beside, *(line for block in blocks for line in block)}
    return _Comments(sorted(own), background, first_guard)


def _comments_of_decorator(source: Source, skip: Skip, previous: int) -> _Comments:
    line = source.line_of(skip.first)
    beside = comments.beside(source, skip.first, skip.end)
    above = _above_decorators(source, line, previous)
    if not above:
        return _Comments(beside, [])
    if skip.has_condition and _is_heading(source, above[0], source.reader.heading_above_test):
        return _Comments(above[1:] + beside, above[:1])
    is_direct = above[-1] == line - 1 and not _DOCUMENTATION.match(source.text_on(above[0]))
    if is_direct or _speaks_of_a_skip(source, skip, above):
        return _Comments(above + beside, [])
    return _Comments(beside, above)


def _above_decorators(source: Source, line: int, previous: int) -> list[int]:
    """The comment above a decorator, or above the others that it stands under."""
    for top in range(line, max(line - 10, source.line_of(previous)), -1):
        if (above := comments.above(source, top)) or not comments.is_decorator_line(source, top - 1):
            return above
    return []


def _is_directly_around(source: Source, guard: Guard, offset: int) -> bool:
    if offset - guard.end >= REACH:
        return False
    between = source.code[guard.end : offset]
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
    if not top:
        return False
    start = source.bounds(top[0])[0]
    if not 0 <= skip.scope.body <= start or source.code[skip.scope.body : start][:REACH].strip(' \t\n"'):
        return False
    checks_a_capability = skip.name.endswith("importorskip") or rule("gates", "capability_in_text").search(reason)
    is_a_heading = len(blocks) > 1 and _is_heading(source, top[0], source.reader.heading_in_test)
    return bool(checks_a_capability or is_a_heading) and not _speaks_of_a_skip(source, skip, top)


def _is_heading(source: Source, line: int, heading: re.Pattern[str] | None) -> bool:
    return heading is not None and heading.fullmatch(source.comment_on(line)) is not None
