"""What becomes of an `if` when skips leave its branches. The languages differ only in how they find the branches."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.syntax.nesting import Nesting
from bot.syntax.positions import after, before
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe, outermost, remaining
from bot.syntax.skips.effects import check_condition
from bot.syntax.source import Range, Source

_LOG = re.compile(
    r"(?:std::)?c(?:out|err|log)\b|(?:\w+(?:\.|::))*(?:f?print(?:f|ln)?|puts|Print\w*|Logf?|\w*LOG(?:_\w+)?)\s*\("
    r"|(?:console|log|logger|logging)\.\w+\(|(?:\w+ )*(?:reason|message|msg) ?:?=(?!=)"
)
_LEAVES = re.compile(r"\s*(?:return\b|\w*SKIP\w*|[\w.]*\b(?:[Ss]kip\w*|xfail)\(|raise\b|throw\b)")
_DECLARES = re.compile(r":=|\b(?:auto|const|let|var|using)\b|[\w>*&] +[*&]?\w+\s*[=;({\[]")


class Branch(NamedTuple):
    start: int  # of `if` or `else`
    keyword: int  # where its `if` is
    condition: Range | None
    body: Range  # inside any braces
    end: int

    @property
    def is_braced(self) -> bool:
        return self.body[1] < self.end


Chain = Sequence[Branch]


class Chains:
    """Those of a file, in its order."""

    def __init__(self, chains: Sequence[Chain]) -> None:
        self.every = chains
        self.nesting = Nesting([(chain[0].start, chain[-1].end) for chain in chains])


def with_branches(source: Source, chains: Chains, cuts: Sequence[Cut]) -> list[Cut]:
    """A chain that has lost a branch already is passed over."""
    inside: dict[int, list[Cut]] = defaultdict(list)

    def add(new: Sequence[Cut]) -> None:
        for cut in new:
            for index in chains.nesting.around(cut.start):
                inside[index].append(cut)

    add(cuts)
    made, starts = list(cuts), {cut.start for cut in cuts}
    for index in sorted(inside, reverse=True):  # each comes before the one around it
        chain = chains.every[index]
        if starts.isdisjoint(branch.start for branch in chain):
            new = _of_chain(source, chain, inside[index])
            add(new)
            made += new
    return made


def _of_chain(source: Source, chain: Chain, cuts: list[Cut]) -> list[Cut]:
    emptied = {branch: cut for branch in chain if (cut := _emptied(source, branch, cuts))}
    gone = _going(chain, emptied)
    kept = [branch for branch in chain if branch not in gone]
    made = [
        _filler(source, branch, emptied[branch].located)
        for branch in kept
        if branch in emptied and _needs_filler(source, branch)
    ]
    if not gone:
        return made
    located = next(iter(gone.values()))
    for branch, own in gone.items():
        _check_head(source, branch, own, whole=not kept)
    last = chain[-1]
    if not kept:
        always = last.condition is None and all(cut.always for cut in emptied.values())
        return [Cut(chain[0].start, last.end, located, always=always)]
    made += [
        Cut(branch.start, branch.end, own, "piece" if branch is chain[0] else "statement")
        for branch, own in gone.items()
    ]
    if last.condition is None and last in gone and emptied[last].always:
        is_only = len(kept) == 1 and kept[0] not in emptied and all(emptied[branch].always for branch in gone)
        if not is_only or _LEAVES.match(source.code, kept[0].body[0]):
            raise Unsafe(gone[last], "it is the last `else`, and no one branch can run in its place")
        _check_head(source, kept[0], gone[last], whole=False)
        return made + _unwrapped(source, chain, kept[0], gone[last])
    if kept[0].condition is None:
        return made + _unwrapped(source, chain, kept[0], located)
    if last in gone and not _is_indented(source) and source.code.startswith("else", after(source, last.end)):
        raise Unsafe(located, "the `else` after it would pass to another `if`")
    if kept[0] is not chain[0]:  # its `else if` becomes the `if`
        made.append(Cut(kept[0].start, kept[0].keyword, located, "syntax"))
    return made


def _going(chain: Chain, emptied: dict[Branch, Cut]) -> dict[Branch, LocatedSkip]:
    """A branch that always skipped hands its case to those below. One that only might must still keep it from them."""
    gone = {branch: cut.located for branch, cut in emptied.items() if cut.always}
    for branch in reversed(chain):
        if branch not in emptied:
            break
        gone[branch] = emptied[branch].located
    return gone


def _is_indented(source: Source) -> bool:
    return source.language.rewriter.grammar.is_indented


def _emptied(source: Source, branch: Branch, cuts: list[Cut]) -> Cut | None:
    """The cut that leaves a branch with nothing to do."""
    start, end = branch.body
    own = [cut for cut in cuts if start <= cut.start < end and cut.deletes_a_statement]
    left = remaining(source, start, end, own)
    ending = [cut for cut in outermost(own) if cut.always and not left[cut.end - start :].strip(" \t\n;\\")]
    last = next((cut for cut in ending if _is_directly_in(source, branch, cut)), None)
    is_empty = not left.strip(" \t\n;\\")
    if is_empty and own and not last:
        return own[0]._replace(always=False)
    if last and not is_empty and not _only_logs(source, start, left):
        raise Unsafe(
            last.located, "its branch does other things first, which may be meant only for a test that ends there"
        )
    return last


def _is_directly_in(source: Source, branch: Branch, cut: Cut) -> bool:
    first = after(source, branch.body[0])
    if _is_indented(source):
        return source.indent_of(source.line_of(cut.start)) == source.indent_of(source.line_of(first))
    if not branch.is_braced:
        return cut.start == first
    follows_head = source.code.endswith((")", "else"), 0, before(source, cut.start))
    is_a_body = follows_head and source.language.rewriter.grammar.needs_semicolons
    return source.inside(cut.start) == branch.body[0] - 1 and not is_a_body


def _only_logs(source: Source, start: int, code: str) -> bool:
    depth = source.inside(start)
    ends = source.language.rewriter.grammar.log_statement_end
    breaks = [match.end() for match in re.finditer(ends, code) if source.inside(start + match.start()) == depth]
    statements = (code[a:b].strip(" \t\n;") for a, b in pairwise([0, *breaks, len(code)]))
    return all(_LOG.match(statement) for statement in statements if statement)


def _check_head(source: Source, branch: Branch, located: LocatedSkip, *, whole: bool) -> None:
    if not branch.condition:
        return
    start, end = branch.condition
    declared = re.compile(r"[\w\s,]+:=(?=[^;]*;)|\(\s*(?:const )?[\w:]+[ &*]+\w+\s*=(?!=)").match(
        source.code, start, end
    )
    if declared and whole and not _is_indented(source):
        start = declared.end()  # the variable ends with the `if`
    check_condition(source, start, end, located)


def _needs_filler(source: Source, branch: Branch) -> bool:
    """Braces may be empty, and an indented language fills its blocks itself."""
    return not branch.is_braced and not _is_indented(source)


def _filler(source: Source, branch: Branch, located: LocatedSkip) -> Cut:
    return Cut(after(source, branch.body[0]), branch.body[1], located, "syntax", "{}")


def _unwrapped(source: Source, chain: Chain, branch: Branch, located: LocatedSkip) -> list[Cut]:
    """The body takes the place of the whole `if`."""
    start, end = branch.body
    if branch.is_braced and not _can_lose_braces(source, chain, branch):
        return [Cut(branch.start, start - 1, located, "syntax")]
    cuts = [Cut(branch.start, start, located, "syntax")]
    if branch.is_braced:
        cuts.append(Cut(end, branch.end, located, "syntax"))
    head, first = source.line_of(start - 1), source.line_of(after(source, start))
    outer = source.indent_of(source.line_of(chain[0].start))
    depth = source.indent_of(first) - outer
    if first <= head or depth <= 0:
        return cuts
    for line in range(head + 1, source.line_of(before(source, end)) + 1):
        at = source.bounds(line)[0]
        in_string = (span := source.span_at(at - 1)) and not span.is_comment
        # From the end of the indent, where an `if` further in will not take the same columns.
        if not in_string and source.indent_of(line) >= outer + depth:
            cuts.append(Cut(at + outer, at + outer + depth, located, "exact"))
    return cuts


def _can_lose_braces(source: Source, chain: Chain, branch: Branch) -> bool:
    """Not if its names could clash with those around it, or if it is the one statement of something else."""
    previous, following = source.code[before(source, chain[0].start) - 1], after(source, chain[-1].end)
    if previous == "{" and source.code.startswith("}", following):
        return True
    is_a_body = previous not in ";{}" and not source.language.rewriter.grammar.bodies_need_braces
    return not is_a_body and not _DECLARES.search(source.code, *branch.body)
