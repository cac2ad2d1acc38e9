"""Cuts to edits: what goes with the code is its emptied lines, and the comment that is about the skip."""

import re
from collections.abc import Iterator, Sequence

from bot import rulebook
from bot.syntax.skips.cuts import Cut, LocatedSkip
from bot.syntax import comments
from bot.syntax.edits import Edit
from bot.syntax.source import Source

_OF_SKIPPING = re.compile(
    r"(?i)\b(?:skip(?:s|ped|ping)?|disabl(?:ed?|ing)|ignored|xfail\w*|unsupported|re-?enabl\w+|flak\w+|known failure)\b"
    r"|\b(?:todo|fixme)\b.*\b(?:enable|remove|once|until|support|fix)"
)
_OF_THE_TEST = re.compile(
    r"(?i)(?:this |the following )?(?:tests?|checks?|verif(?:y|ies)|ensures?|make sure|expects?|should|must|covers)\b"
    r"(?! (?:is|are|was|fail|hang|crash|time|does|case))"
)
_HEADING = re.compile(r"(?i)gh[ #-]*\d")  # many Python tests open with the issue that they check
_LACKS = re.compile(r"(?i)(?:\bnot|n't) (?:\w+ )?(?:support|implement|work)")
_NOT_OURS = re.compile(
    r"\s*(?:/\*\*|///|//!|#!|//go:)|.*(?i:copyright|licen[sc]e|spdx|clang-format|fmt: ?o|coding[:=])"
)
_PRAGMA = re.compile(r"noqa|NOLINT|nolint|eslint-|type: ignore|pragma:|pylint:|@ts-")
_NEW_THOUGHT = re.compile(r"TODO|FIXME|XXX|NOTE")
_CLOSES = re.compile(r"\s*(?:[})\]]|#\s*e(?:ndif|lse|lif)|end(?:if|foreach)\b)")


def edits_of(source: Source, cuts: Sequence[Cut]) -> list[Edit]:
    edits = [Edit(cut.start, cut.end, cut.text) for cut in cuts if cut.shape == "exact"]
    lines: set[int] = set()
    joined = _joined(source, [cut for cut in cuts if cut.shape != "exact"])
    for cut in joined:
        if _fills_its_lines(source, cut):
            last = source.line_of(cut.end - 1)
            lines.update(range(source.line_of(cut.start), last + 1), comments.continuation(source, last))
        else:
            edits += _within_lines(source, cut)
    emptied = frozenset(lines)
    for cut in joined:
        lines.update(_comment_above(source, cut, emptied) if cut.shape != "syntax" else ())
    lines.update(_spare_blanks(source, lines))
    edits += (Edit(start, min(end + 1, len(source.text))) for start, end in map(source.bounds, lines))
    deleted = [edit for edit in edits if not edit.text and edit.start < edit.end]
    written = [edit for edit in edits if edit.text and not _is_within(edit, deleted)]
    return sorted({*(edit for edit in deleted if not _is_within(edit, written)), *written})


def _is_within(edit: Edit, others: Sequence[Edit]) -> bool:
    return any(other.start <= edit.start and edit.end <= other.end for other in others)


def _joined(source: Source, cuts: Sequence[Cut]) -> list[Cut]:
    """Those that overlap or share a line become one."""
    joined: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end, not cut.text)):
        last = joined[-1] if joined else None
        if last and cut.start < cut.end <= last.end:
            continue
        if last and _is_deletion(last) and _is_deletion(cut) and not source.text[last.end : cut.start].strip(" \t"):
            joined[-1] = last._replace(end=cut.end, shape=cut.shape if last.shape == "syntax" else last.shape)
        else:
            joined.append(cut)
    return joined


def _is_deletion(cut: Cut) -> bool:
    return cut.start < cut.end and not cut.text


def _fills_its_lines(source: Source, cut: Cut) -> bool:
    first, last = source.bounds(source.line_of(cut.start))[0], source.bounds(source.line_of(cut.end - 1))[1]
    rest = (source.text if cut.shape == "syntax" else source.code)[cut.end : last]
    goes_on = source.in_comment(last) and not cut.lift.is_lit  # a comment that opens here and ends further down
    return _is_deletion(cut) and not (source.text[first : cut.start].strip() or rest.strip() or goes_on)


def _within_lines(source: Source, cut: Cut) -> Iterator[Edit]:
    start, end, text = cut.start, cut.end, source.text
    line = source.line_of(end)
    lead, rest = text[source.bounds(source.line_of(start))[0] : start], text[end : source.bounds(line)[1]]
    if _is_deletion(cut):
        if lead.strip() and lead[-1] in " \t" and (not rest or rest[0] in " \t)]},"):
            start -= len(lead) - len(lead.rstrip())
        elif not lead.strip() or lead[-1] in "([" or (lead[-1] == " " and rest):
            end += len(rest) - len(rest.lstrip())
    yield Edit(start, end, cut.text)
    code_end = source.bounds(line)[0] + len(source.code_on(line).rstrip())
    said = source.comment_on(line)
    is_whole = not source.in_comment(source.bounds(line)[1]) and not comments.continuation(source, line)
    is_own = cut.shape != "syntax" and is_about(said, cut.lift) and not _PRAGMA.search(said)
    if is_own and is_whole and code_end >= cut.end:
        yield Edit(code_end, source.bounds(line)[1])


def is_about(comment: str, lift: LocatedSkip) -> bool:
    """Whether a comment near a skip says why it is skipped, and not what the test does."""
    return not _describes(comment, lift) and (_gives_a_reason(comment) or _cites(comment, lift, "tracks"))


def _gives_a_reason(comment: str) -> bool:
    defect = re.search(rulebook.load("markers")["gates"]["defect_in_text"], comment)
    return bool(defect or _OF_SKIPPING.search(comment) or _LACKS.search(comment))


def _describes(comment: str, lift: LocatedSkip) -> bool:
    tested = _OF_THE_TEST.match(comment) or re.search(rulebook.load("references")["what_is_tested"], comment)
    if _HEADING.match(comment) and not lift.skip.decorates and not _gives_a_reason(comment):
        return True
    return bool(tested or _cites(comment, lift, "related")) and not _OF_SKIPPING.search(comment)


def _cites(comment: str, lift: LocatedSkip, role: str) -> bool:
    numbers = (re.findall(r"\d+", link.ref)[-1:] for link in lift.marker.links if link.role == role)
    return not {number for last in numbers for number in last}.isdisjoint(re.findall(r"\d+", comment))


def own_part(said: Sequence[str], lift: LocatedSkip, *, stands_alone: bool) -> int:
    """The index from which a comment's lines are the skip's. `stands_alone`: it heads no code that stays."""
    starts = [
        at
        for at, line in enumerate(said)
        if not at or _NEW_THOUGHT.match(line) or not said[at - 1] or (said[at - 1][-1] == "." and line[:1].isupper())
    ]
    thoughts = [(at, " ".join(said[at:end])) for at, end in zip(starts, [*starts[1:], len(said)], strict=False)]
    own = len(said)
    for at, thought in reversed(thoughts):
        if _describes(thought, lift):  # and so may a bare reference below it
            return own if _gives_a_reason(" ".join(said[own:])) else len(said)
        if stands_alone or is_about(thought, lift):
            own = at
        if own == at and at and not said[at - 1] and not stands_alone:
            break  # the paragraphs above are about something else
    return own


def _comment_above(source: Source, cut: Cut, emptied: frozenset[int]) -> list[int]:
    if cut.lift.is_lit:
        return []
    first, below = source.line_of(cut.start), source.line_of(cut.end - 1) + 1
    lines, lead = comments.above(source, first), cut.lift.skip.lead
    if not lines and cut.shape == "piece" and lead is not None and lead < cut.start:
        lines = comments.above(source, first := source.line_of(lead))
    while not lines and cut.shape == "piece" and re.match(r"\s*(?:@\w|#\[(?!cfg\())", source.code_on(first - 1)):
        first -= 1  # the comment may stand above the test's other decorators
        lines = comments.above(source, first)
        if lines and not _names_the_skip(source, lines, cut.lift):
            return []
    kept = [at for at, line in enumerate(lines) if _NOT_OURS.match(source.text_on(line))]
    lines = lines[kept[-1] + 1 :] if kept else lines
    if source.line_of(cut.start) not in emptied and any(_PRAGMA.search(source.text_on(line)) for line in lines):
        return []
    while below in emptied:
        below += 1
    ends_here = not source.code_on(below).strip() or bool(_CLOSES.match(source.code_on(below)))
    alone = cut.shape == "statement" and (source.line_of(cut.start) in emptied or bool(cut.text)) and ends_here
    own = lines[own_part([source.comment_on(line) for line in lines], cut.lift, stands_alone=alone) :]
    splits_a_comment = own and source.in_comment(source.bounds(own[0])[0] - 1)
    return [] if splits_a_comment else own


def _names_the_skip(source: Source, lines: Sequence[int], lift: LocatedSkip) -> bool:
    said = " ".join(source.comment_on(line) for line in lines)
    return bool(_OF_SKIPPING.search(said)) or _cites(said, lift, "tracks")


def _spare_blanks(source: Source, gone: set[int]) -> list[int]:
    """A paragraph that goes takes the blank lines on one side."""
    spare: list[int] = []
    count = source.line_of(len(source.text) - 1)

    def blanks(line: int, step: int) -> list[int]:
        found = []
        while 0 < line <= count and line not in gone and line not in spare and not source.text_on(line).strip():
            found.append(line)
            line += step
        return found

    for first in sorted(line for line in gone if line - 1 not in gone):
        last = first
        while last + 1 in gone:
            last += 1
        top = first - 1
        while top in gone or top in spare:
            top -= 1
        above, below = blanks(top, -1), blanks(last + 1, 1)
        if last >= count or _CLOSES.match(source.code_on(last + 1)):
            spare += above
        elif above:
            spare += above if len(above) < len(below) else below
        elif not top or source.code_on(top).rstrip().endswith(("{", "(", ":")):
            spare += below if len(below) == 1 or not top else []
    return spare
