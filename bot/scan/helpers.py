"""A project's own helpers that skip: those that one file defines, and its calls of those that the tree does.

In C#, Ruby and bats, and for an assumption, a gate inside a helper is counted only at its calls. An RSpec tag is a call
if `config.before(:each, :tag)` or `define_derived_metadata` skips for it, or `filter_run_excluding` names it. So is a
macro such as `*_BYPASS` that only reports GoogleTest's success, if its file also says `SKIP` or `DISABLED_`.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bot import languages
from bot.model import Site
from bot.scan.occurrences import HelperDefinition, SkipOccurrence
from bot.scan.skips import occurrence_of
from bot.scan.vocabulary import rule
from bot.syntax import comments
from bot.syntax.findings import Helper, Skip
from bot.syntax.source import Source, holds_any

if TYPE_CHECKING:
    from bot.syntax.helpers import Definition

_LONGEST = 3000  # characters. A longer function is there for something else.
_OTHER_WORK = "its helper also does other work, which the test may need"
_RETURNS = "a `return` follows it, so without it the test would pass untried"

Seen = tuple[Skip, SkipOccurrence]


def skips_and_helpers(
    source: Source, own: Sequence[Seen], helpers: Sequence[Helper], taken: set[int]
) -> list[SkipOccurrence | HelperDefinition]:
    """`own` are the skips that the file shows by itself. `taken` gets the lines of the other calls' comments."""
    if not (own or helpers or holds_any(("SKIP", *source.language.skip_needles), source.text)):
        return []
    found = {skip.start: (skip, seen) for skip, seen in own}
    starts = sorted(found)
    for call, helper in _calls(source, helpers):
        index = bisect_left(starts, call.start - 1)
        if index < len(starts) and starts[index] <= call.start + len(call.name):
            call, seen = found[starts[index]]
        else:
            seen = occurrence_of(source, call, starts[index - 1] if index else -1, taken)
            starts.insert(index, call.start)
        found[call.start] = call, _as_call_of(helper, source, call, seen)
    inner = [skip for skip in source.language.helpers.inner_skips(source) if skip.start not in found]
    every = [*found.values(), *((skip, occurrence_of(source, skip, -1, set())) for skip in inner)]
    definitions = list(_definitions(source, every))
    inside = {skip.start: definition.helper for definition, skips in definitions for skip in skips}
    calls = [seen for skip, seen in found.values() if not _is_told_by_calls(seen, inside.get(skip.start))]
    return [*calls, *(definition for definition, _ in definitions)]


def _is_told_by_calls(seen: SkipOccurrence, helper: Helper | None) -> bool:
    """Of those in the `helper`, debt stays a marker, so that it can go at its source. So does one with an older id."""
    if not helper:
        return False
    return bool(seen.helper) or (seen.edition > 1 and seen.gate and not helper.said)


def calls_on(source: Source, helpers: Sequence[Helper], lines: Container[int]) -> list[SkipOccurrence]:
    return [occurrence_of(source, call, -1, set()) for call, _ in _calls(source, helpers, lines)]


def _calls(
    source: Source, helpers: Sequence[Helper], only: Container[int] | None = None
) -> Iterator[tuple[Skip, Helper]]:
    by_name = defaultdict(list)
    for helper in helpers:
        is_in_reach = helper.reaches(source.path) and languages.share_one(helper.path, source.path)
        if is_in_reach and helper.name in source.text:
            by_name[helper.name].append(helper)
    if not by_name:
        return
    part = source.language.helpers
    meanings: dict[str, list[Helper]] = {}  # by the name as it is written
    for start, end in source.words(by_name):
        known = by_name.get(source.text[start:end], ())
        if only is not None and source.line_of(start) not in only:
            continue
        if not known or source.span_at(start) or not (call := part.call(source, start, end)):
            continue
        if call.name not in meanings:
            meanings[call.name] = [one for one in known if part.means(source, call, one)]
        if meant := meanings[call.name]:
            helper = _nearest(meant, source.path)
            call = replace(call, nature=helper.nature, has_condition=not helper.always, defines="")
            call = replace(call, edition=2, is_of_helper=True)
            yield replace(call, name=languages.name_of_call(call.name)), helper


def _nearest(helpers: list[Helper], path: str) -> Helper:
    """One that is defined twice, as for two platforms, is held to the less of the two."""

    def shared(helper: Helper) -> int:
        pairs = enumerate(zip(helper.path.split("/"), path.split("/"), strict=False))
        return next((at for at, (theirs, ours) in pairs if theirs != ours), len(path))

    first, *others = [helper for helper in helpers if shared(helper) == max(map(shared, helpers))]
    for other in others:
        first = replace(first, always=first.always and other.always, refusal=first.refusal or other.refusal)
    return first


def _as_call_of(helper: Helper, source: Source, skip: Skip, seen: SkipOccurrence) -> SkipOccurrence:
    """What the definition adds. A call that its name alone made a marker keeps its class, and how it is proven."""
    seen = replace(seen, argued=_ticket(helper, source, skip), inherited=helper.said, refusal=helper.refusal)
    if not skip.is_of_helper:
        return seen
    if not helper.always and not skip.decorates and re.compile(r"[\s;]*return\b").match(source.code, skip.end):
        seen = replace(seen, refusal=seen.refusal or _RETURNS)
    has_a_verdict_of_its_own = seen.why.startswith("its reason")
    if not has_a_verdict_of_its_own and (helper.is_explained or (seen.gate and not helper.gate and not helper.always)):
        seen = replace(seen, gate=helper.gate, why=helper.why)
    return replace(seen, helper="always" if helper.always else "sometimes")


def _ticket(helper: Helper, source: Source, skip: Skip) -> str:
    """The reference that the helper makes of a number among the arguments."""
    opening = source.code.find("(", skip.start, skip.end)
    if not helper.ticket_prefix or opening < 0:
        return ""
    for index, span in enumerate(source.language.helpers.arguments(source, opening)):
        given = re.fullmatch(r"""(?:(\w+)\s*[=:]\s*)?["']?(\d{1,10})["']?""", source.text[slice(*span)])
        if given and (given[1] == helper.ticket_name if given[1] else index == helper.ticket_index):
            return helper.ticket_prefix + given[2]
    return ""


def _definitions(source: Source, found: Sequence[Seen]) -> Iterator[tuple[HelperDefinition, list[Skip]]]:
    """Each with the skips in it."""
    inside: dict[Definition, list[Seen]] = defaultdict(list)
    for skip, seen in found:
        if definition := source.language.helpers.definition(source, skip):
            inside[definition].append((skip, seen))
    for definition, own in inside.items():
        if definition.body[1] - definition.body[0] < _LONGEST and (helper := _helper(source, definition, own)):
            site = Site(source.path, source.line_of(definition.start), "definition")
            yield HelperDefinition("skip", helper.name, site, "", helper=helper), [skip for skip, _ in own]


def _helper(source: Source, definition: "Definition", own: list[Seen]) -> Helper | None:
    """None for a function that is there for other work, and only may skip on the way."""
    from bot.syntax.skips.bodies import always_skips, only_skips

    name, skips, seen = definition.name, [skip for skip, _ in own], [seen for _, seen in own]
    says_so = rule("helpers", "names").search(name) or rule("helpers", "folders").search(source.path)
    ticket = next(filter(rule("helpers", "ticket_parameters").fullmatch, definition.parameters), "")
    if rule("helpers", "hooks").fullmatch(name) or (definition.is_method and not says_so):
        return None
    is_pure = only_skips(source, definition.body, skips)
    if not (is_pure or says_so or ticket or definition.is_for_skipping):
        return None
    prefix, parameter = _ticket_form(source, definition, ticket)
    said = ""
    if not prefix and not ticket:  # a ticket in the comment of one that takes them is an example
        above = comments.joined(map(source.comment_on, comments.above(source, source.line_of(definition.start))))
        texts = (text for one in seen for text in (one.argued, one.comment, one.inherited))
        said = " . ".join(dict.fromkeys(filter(None, [*texts, above])))
    worst = next((one for one in seen if not one.gate), seen[0])
    refusal = definition.refusal or next((one.refusal for one in seen if one.refusal), "")
    return Helper(
        name,
        source.path,
        definition.reach,
        definition.is_method,
        nature=next((skip.nature for skip in skips if skip.nature in ("defect", "expected")), "plain"),
        always=always_skips(source, definition.body, skips),
        said=said if re.search(r"\d", said) else "",
        gate=worst.gate,
        why=worst.why,
        is_explained=worst.why.startswith("its reason"),
        refusal=refusal or ("" if is_pure else _OTHER_WORK),
        ticket_prefix=prefix,
        ticket_name=parameter,
        ticket_index=definition.parameters.index(parameter) if parameter else -1,
    )


def _ticket_form(source: Source, definition: "Definition", named: str) -> tuple[str, str]:
    """What the helper puts before a ticket's number, and the parameter that holds that."""
    start, end = definition.body
    for form in rule("helpers", "ticket_forms").finditer(source.text, start, end):
        if source.in_comment(form.start()):
            continue
        rest = source.text[form.end(1) : min(source.bounds(source.line_of(form.end()))[1], end)]
        used = [one for one in definition.parameters if re.search(rf"(?<![%\w]){one}\b", rest)]
        if named or len(used) == 1:
            return form[1], named or used[0]
    if re.search(r"(?i)issue|github|^gh", named):
        return "#", named
    return "", ""
