"""What becomes of an `#if` when skips leave its branches."""

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence

from bot import rulebook
from bot.syntax.nesting import Nesting
from bot.syntax.skips.cuts import Cut, Unsafe, remaining
from bot.syntax.source import Range, Source

_DIRECTIVE = re.compile(r"^[ \t]*+(#)[ \t]*+(if|el|endif)", re.MULTILINE)


def with_directives(source: Source, cuts: Sequence[Cut]) -> list[Cut]:
    groups, nesting = source.once(_groups), source.once(_nesting)
    inside: dict[int, list[Cut]] = defaultdict(list)
    for cut in cuts:
        for index in nesting.around(cut.start):
            inside[index].append(cut)
    made = list(cuts)
    for index in sorted(inside, reverse=True):  # each comes before the one around it
        lines = groups[index]
        if any(cut.start == start for cut in inside[index] for start, _ in lines):
            continue
        for cut in _of_group(source, lines, inside[index]):
            made.append(cut)
            for outer in nesting.around(cut.start):
                inside[outer].append(cut)
    return made


def _of_group(source: Source, lines: list[Range], cuts: list[Cut]) -> list[Cut]:
    bodies = [(head[1], following[0]) for head, following in itertools.pairwise(lines)]
    empty = [not remaining(source, *body, cuts).strip() for body in bodies]
    if all(empty):
        return [Cut(lines[0][0], lines[-1][1], cuts[0].located)]
    for index, (start, end) in enumerate(bodies):
        own = [cut for cut in cuts if start <= cut.start < end]
        others = "".join(remaining(source, *body, cuts) for body in bodies)
        if not empty[index] or not any(cut.always for cut in own) or re.fullmatch(r"\s*\w*SKIP[^;]*;\s*", others):
            continue
        # The skip stood in for the other branch. Left empty, the test would pass without having run.
        has_else = re.match(r"#\s*else\b", source.code[slice(*lines[-2])])
        if len(bodies) > 2 or not has_else or not _names_only_defects(source.code[slice(*lines[0])]):
            raise Unsafe(own[0].located, "the test is in another branch of its `#if`, and may not compile in this one")
        emptied = (lines[index][0], lines[index + 1][1])
        return [Cut(*span, own[0].located, "piece") for span in (*lines, emptied)]
    return []


def _names_only_defects(directive: str) -> bool:
    """A workaround or a sanitizer does not decide what can be compiled, as a platform does."""
    defects = set(rulebook.load("markers")["gates"]["defect_in_code"]) | {"SANITIZE"}
    names = set(re.findall(r"[A-Za-z_]\w*", directive)[1:]) - {"defined", "__has_feature"}
    return all(defects.intersection(name.upper().split("_")) for name in names)


def check_whole(source: Source, cut: Cut) -> None:
    """Code that goes must not take half of an `#if`, nor any other directive."""
    if cut.shape == "exact" or source.code.startswith("#", cut.start):
        return
    nesting = source.once(_nesting)
    for index in {*nesting.around(cut.start), *nesting.around(cut.end - 1)}:
        lines = source.once(_groups)[index]
        if len({cut.start <= start < cut.end for start, _ in lines}) > 1:
            raise Unsafe(cut.located, "an `#if` runs through the statement around it")


def _groups(source: Source) -> list[list[Range]]:
    """The lines from each `#if` to its `#endif`, in the order of the `#if`s."""
    groups = []
    stack: list[list[Range]] = []
    for match in _DIRECTIVE.finditer(source.code):
        if match[2] == "if":
            stack.append([])
        if stack:
            end = source.statement(match.start())[1]
            stack[-1].append((match.start(1), match.start() + len(source.code[match.start() : end].rstrip())))
            if match[2] == "endif":
                groups.append(stack.pop())
    return sorted(groups)


def _nesting(source: Source) -> Nesting:
    return Nesting([(lines[0][0], lines[-1][1]) for lines in source.once(_groups)])
