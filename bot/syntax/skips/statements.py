"""Skips that are statements, in languages with braces."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from bot.syntax.braces import dotted_start, head_start
from bot.syntax.findings import Skip
from bot.syntax.positions import after, before
from bot.syntax.skips import annotations
from bot.syntax.skips.chains import Branch, Chains, with_branches
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe, outermost, remaining
from bot.syntax.skips.effects import check_arguments, check_condition
from bot.syntax.source import Range, Source

_IF = re.compile(r"if\b(?:\s+constexpr\b)?")
_ELSE = re.compile(r"else\b")
_ELSE_BEHIND_DIRECTIVE = re.compile(r"(?:#.*\s+)+else\b")
_LABEL = re.compile(r"\b(?:case\b(?:[^:;]|::)*+|default\s*):")
_LOOP = re.compile(r"(?:for|while|switch)\s*\(")
_RETURN = re.compile(r"return[ \t]*(?:;|(?=\n|\}))")
_GOES_ON = tuple("&|?=+-*/,(.<>!")
_DEEPEST = 50  # statements without braces, one inside the other


Widen = Callable[[Source, Sequence[Cut]], list[Cut]]


def _as_they_are(source: Source, cuts: Sequence[Cut]) -> list[Cut]:
    return list(cuts)


def cuts(
    source: Source,
    located_skips: Sequence[LocatedSkip],
    *,
    with_directives: Widen = _as_they_are,
    with_variables: Widen = _as_they_are,
) -> list[Cut]:
    """A language gives the two functions if its emptied directives, or its unused variables, must go too."""
    found = [_statement(source, located) for located in located_skips if not located.skip.decorates]
    annotated = [annotations.whole(source, located) for located in located_skips if located.skip.decorates]
    if not found:
        return annotated
    for _ in range(_DEEPEST):  # an `if`, an `#if` or a variable that goes may free another
        made = with_branches(source, source.once(_chains), found)
        made = with_variables(source, with_directives(source, made))
        if set(made) == set(found):
            break
        found = list(dict.fromkeys(made))
    whole = [cut for cut in outermost(found) if cut.deletes_a_statement]
    for cut in whole:
        _check_place(source, cut)
    by_brace: dict[int | None, list[Cut]] = defaultdict(list)
    for cut in found:
        for brace in source.enclosing(cut.start, "{"):
            by_brace[brace].append(cut)
    if cases := [case for cut in whole for case in _case(source, cut, by_brace[source.inside(cut.start)])]:
        found = with_variables(source, found + cases)
    return annotated + found


def is_directive(source: Source, offset: int) -> bool:
    return source.reader.has_preprocessor and source.code.startswith("#", after(source, source.statement(offset)[0]))


def _statement(source: Source, located: LocatedSkip) -> Cut:
    start, end = _expression(source, located.skip)
    if returns := re.search(r"\breturn[ \t]+$", source.before(start, 20)):
        start -= len(returns[0])
    if semicolon := _own_semicolon(source, end):
        end = semicolon + 1
    elif is_directive(source, start):
        raise Unsafe(located, "it is part of a macro's definition")
    is_whole = _begins_a_statement(source, start) and (semicolon or _ends_a_statement(source, end))
    follows_directive = is_directive(source, before(source, start) - 1)
    bracket = source.inside(start)
    is_in_brackets = bracket is not None and source.code[bracket] != "{"
    if not (is_whole or follows_directive) or is_in_brackets or (returns and not located.always):
        raise Unsafe(located, "it is part of a larger expression")
    check_arguments(source, located)
    # With the skip gone, a `return` after it would let the test pass without having run.
    if located.always and not _is_a_body(source, start) and (leaves := _RETURN.match(source.code, after(source, end))):
        end = leaves.end()
    return Cut(start, end, located, always=located.always)


def _expression(source: Source, skip: Skip) -> Range:
    start, end = dotted_start(source, skip.start), skip.end
    if (opening := source.code.find("(", skip.start, end)) >= 0:
        end = max(end, source.closing(opening))
    if source.inside(end) != source.inside(start):  # a lambda in its message has semicolons of its own
        end = before(source, _statement_end(source, start, 0) - 1)
    return start, end


def _own_semicolon(source: Source, end: int) -> int | None:
    following = after(source, end)
    if not source.code.startswith(";", following):
        return None
    if following > end and source.language.rewriter.grammar.semicolon_may_open_line:
        return None
    return following


def _begins_a_statement(source: Source, start: int) -> bool:
    previous = before(source, start)
    if not previous or source.code.endswith((";", "{", "}", ")", ":", "else"), 0, previous):
        return True
    return "\n" in source.code[previous:start] and not source.code.endswith(_GOES_ON, 0, previous)


def _ends_a_statement(source: Source, end: int) -> bool:
    """With no semicolon."""
    if source.code.startswith((*_GOES_ON, ")", "{", ":"), after(source, end)):
        return False
    return re.match(r"[ \t]*(?:\n|\}|$)", source.code[end : end + 200]) is not None


def _is_a_body(source: Source, start: int) -> bool:
    """Whether a statement is the only one of an `if`, an `else` or a loop without braces."""
    previous = before(source, start)
    while previous and is_directive(source, previous - 1) and not is_directive(source, start):
        previous = before(source, source.statement(previous - 1)[0])
    if source.code.endswith(")", 0, previous) and (opening := source.opening(previous - 1)) is not None:
        return re.search(r"\b(?:if|constexpr|for|while)\s*$", source.before(opening, 40)) is not None
    return re.search(r"\b(?:else|do)$", source.before(previous, 8)) is not None


def _check_place(source: Source, cut: Cut) -> None:
    if _is_a_body(source, cut.start) and not _ELSE.match(source.code, cut.start):
        raise Unsafe(cut.located, "it is the whole body of a statement that stays")
    is_last = source.code.startswith("}", after(source, cut.end))
    if is_last and re.search(r"[;{}]\s*(?!default)\w+:\s*$", source.before(cut.start)):
        raise Unsafe(cut.located, "it is the only statement after a label")
    brace = source.inside(cut.start)
    if cut.always and brace is not None and re.search(r"\bcatch\b", source.code[head_start(source, brace) : brace]):
        raise Unsafe(cut.located, "without it, the `catch` would hide the failure")


def _case(source: Source, cut: Cut, found: Sequence[Cut]) -> list[Cut]:
    """A `case` that does nothing but skip goes too, so that `default` takes it."""
    brace = source.inside(cut.start)
    if brace is None or _ELSE.match(source.code, cut.start):
        return []
    closing = source.closing(brace) - 1
    labels = [label for label in _LABEL.finditer(source.code, brace, closing) if source.inside(label.start()) == brace]
    above = [label for label in labels if label.start() < cut.start]
    if not above:
        return []
    limit = next((label.start() for label in labels[len(above) :]), closing)
    left = remaining(source, above[-1].end(), limit, found).strip()
    falls_through = source.language.rewriter.grammar.cases_fall_through
    if not cut.always and (left or not falls_through):
        return []
    own = [above.pop()]
    while falls_through and above and after(source, above[-1].end()) == own[0].start():
        own.insert(0, above.pop())
    is_entered = bool(above) and _runs_on(source, above[-1].end(), own[0].start())
    is_default = any(label[0].startswith("default") for label in own)
    if not cut.always or left not in ("", "break;", "break") or is_default or is_entered:
        raise Unsafe(cut.located, "it is in a `case` that cannot go with it")
    check_condition(source, own[0].start(), own[-1].end(), cut.located)
    return [Cut(own[0].start(), before(source, limit), cut.located)]


def _runs_on(source: Source, start: int, end: int) -> bool:
    """Whether the body of a `case` may lead into the next one."""
    if source.language.rewriter.grammar.cases_fall_through:
        return not re.search(r"break;[\s}]*$", source.code[start:end])
    return "fallthrough" in source.code[start:end]


def _chains(source: Source) -> Chains:
    starts = (match.start() for match in re.finditer(r"(?<![\w.$])if\b", source.code))
    heads = (at for at in starts if not re.search(r"(?:\belse|#)$", source.before(before(source, at), 5)))
    return Chains([chain for at in heads if (chain := _chain(source, at, 0))])


def _chain(source: Source, start: int, depth: int) -> list[Branch]:
    """Empty if it cannot be read."""
    chain: list[Branch] = []
    keyword = start
    while branch := _branch(source, start, keyword, depth):
        chain.append(branch)
        start = after(source, branch.end)
        if _ELSE_BEHIND_DIRECTIVE.match(source.code, start):
            return []
        if not branch.condition or not _ELSE.match(source.code, start):
            return chain
        keyword = after(source, start + len("else"))
    return []


def _branch(source: Source, start: int, keyword: int, depth: int) -> Branch | None:
    condition = None
    head_end = start + len("else")
    if head := _IF.match(source.code, keyword):
        first = after(source, head.end())
        head_end = _condition_end(source, first)
        if head_end == first:
            return None
        condition = (first, head_end)
    body = after(source, head_end)
    end = _statement_end(source, body, depth + 1)
    if end <= body:
        return None
    if source.code[body] == "{":
        return Branch(start, keyword, condition, (body + 1, end - 1), end)
    return Branch(start, keyword, condition, (head_end, end), end)


def _condition_end(source: Source, start: int) -> int:
    """`start` if it cannot be told."""
    if source.language.rewriter.grammar.conditions_need_brackets:
        if source.code.startswith("(", start):
            return source.closing(start)
        return start
    braces = (match.start() for match in re.compile(r"(?<![\w\]])\{").finditer(source.code, start, start + 2000))
    return next((at for at in braces if source.inside(at) == source.inside(start)), start)


def _statement_end(source: Source, start: int, depth: int) -> int:
    code = source.code
    if depth > _DEEPEST or code.startswith("#", start):
        return start
    if code.startswith("{", start):
        return source.closing(start)
    if _IF.match(code, start):
        return max((branch.end for branch in _chain(source, start, depth)), default=start)
    if loop := _LOOP.match(code, start):
        return _statement_end(source, after(source, source.closing(loop.end() - 1)), depth + 1)
    around = source.inside(start)
    ends = "[;}]" if source.language.rewriter.grammar.needs_semicolons else "[;}\n]"
    for match in re.compile(ends).finditer(code, start, start + 10_000):
        end = before(source, match.start())
        goes_on = match[0] == "\n" and (code.endswith(_GOES_ON, 0, end) or code.startswith(".", after(source, end)))
        if source.inside(match.start()) != around or goes_on:
            continue
        if match[0] == ";":
            return match.end()
        return end
    return start
