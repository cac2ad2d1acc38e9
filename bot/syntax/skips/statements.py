"""Skips that are statements, in languages with braces."""

import re
from collections.abc import Sequence

from bot.syntax.skips.chains import Branch, Chain, with_branches
from bot.languages.c.directives import check_whole, is_directive, with_directives
from bot.syntax.skips.effects import check_arguments, check_condition
from bot.syntax.skips.leftovers import with_variables
from bot.syntax.skips.cuts import Cut, LocatedSkip, Unsafe, after, before, outermost, remaining
from bot.syntax.braces import dotted_start, head_start
from bot.syntax.source import Source

_IF = re.compile(r"if\b(?:\s+constexpr\b)?")
_ELSE = re.compile(r"else\b")
_LOOP = re.compile(r"(?:for|while|switch)\s*\(")
_RETURN = re.compile(r"return[ \t]*(?:;|(?=\n|\}))")
_GOES_ON = tuple("&|?=+-*/,(.<>!")
_DEEPEST = 50  # statements without braces, one inside the other


def cuts(source: Source, lifts: Sequence[LocatedSkip]) -> list[Cut]:
    if _name(source) in ("script", "assembler"):
        raise Unsafe(lifts[0], "Stopgap cannot tell where a statement ends in this language")
    found = [_statement(source, lift) for lift in lifts]
    chains = source.once(_chains)
    for _ in range(_DEEPEST):  # an `if`, an `#if` or a variable that goes may free another
        done = {cut.start for cut in found}
        made = with_branches(source, [chain for chain in chains if done.isdisjoint(b.start for b in chain)], found)
        made = with_variables(source, with_directives(source, made) if _name(source) == "c" else made)
        if set(made) == set(found):
            break
        found = list(dict.fromkeys(made))
    whole = [cut for cut in outermost(found) if cut.shape == "statement" and not cut.text]
    for cut in whole:
        _check_place(source, cut)
    for cut in found if _name(source) == "c" else ():
        check_whole(source, cut)
    cases = [case for cut in whole for case in _case(source, cut, found)]
    return with_variables(source, found + cases) if cases else found


def _statement(source: Source, lift: LocatedSkip) -> Cut:
    code, start, end = source.code, dotted_start(source, lift.skip.start), lift.skip.end
    if (opening := code.find("(", lift.skip.start, end)) >= 0:
        end = max(end, source.closing(opening))
    if source.inside(end) != source.inside(start):  # a lambda in its message has semicolons of its own
        end = before(source, _statement_end(source, start, 0) - 1)
    returns = re.search(r"\breturn[ \t]+$", source.before(start, 20))
    start -= len(returns[0]) if returns else 0
    previous, following = before(source, start), after(source, end)
    own_line = "\n" in code[previous:start] and not code.endswith(_GOES_ON, 0, previous)
    begins = not previous or own_line or code.endswith((";", "{", "}", ")", ":", "else"), 0, previous)
    # In JavaScript, a semicolon that opens a line belongs to that line.
    if code.startswith(";", following) and (following == end or _name(source) != "javascript"):
        end = following + 1
    elif _name(source) == "c" and is_directive(source, start):
        raise Unsafe(lift, "it is part of a macro's definition")
    elif code.startswith((*_GOES_ON, ")", "{", ":"), following) or not re.match(
        r"[ \t]*(?:\n|\}|$)", code[end : end + 200]
    ):
        begins = False
    if not (begins or is_directive(source, previous - 1)) or (returns and not lift.always):
        raise Unsafe(lift, "it is part of a larger expression")
    if (bracket := source.inside(start)) is not None and code[bracket] != "{":
        raise Unsafe(lift, "it is part of a larger expression")
    check_arguments(source, lift)
    # With the skip gone, a `return` after it would let the test pass without having run.
    if lift.always and not _is_a_body(source, start) and (leaves := _RETURN.match(code, after(source, end))):
        end = leaves.end()
    return Cut(start, end, lift, always=lift.always)


def _is_a_body(source: Source, start: int) -> bool:
    """Whether a statement is the only one of an `if`, an `else` or a loop without braces."""
    previous = before(source, start)
    while previous and _name(source) == "c" and is_directive(source, previous - 1) and not is_directive(source, start):
        previous = before(source, source.statement(previous - 1)[0])
    if source.code.endswith(")", 0, previous) and (opening := source.opening(previous - 1)) is not None:
        return re.search(r"\b(?:if|constexpr|for|while)\s*$", source.before(opening, 40)) is not None
    return re.search(r"\b(?:else|do)$", source.before(previous, 8)) is not None


def _check_place(source: Source, cut: Cut) -> None:
    if _is_a_body(source, cut.start) and not _ELSE.match(source.code, cut.start):
        raise Unsafe(cut.lift, "it is the whole body of a statement that stays")
    is_last = source.code.startswith("}", after(source, cut.end))
    if is_last and re.search(r"[;{}]\s*(?!default)\w+:\s*$", source.before(cut.start)):
        raise Unsafe(cut.lift, "it is the only statement after a label")
    brace = source.inside(cut.start)
    if cut.always and brace is not None and re.search(r"\bcatch\b", source.code[head_start(source, brace) : brace]):
        raise Unsafe(cut.lift, "without it, the `catch` would hide the failure")


def _case(source: Source, cut: Cut, found: Sequence[Cut]) -> list[Cut]:
    """A `case` that does nothing but skip goes too, so that `default` takes it."""
    brace = source.inside(cut.start)
    if brace is None or _ELSE.match(source.code, cut.start):
        return []
    closing = source.closing(brace) - 1
    labels = re.compile(r"\b(?:case\b(?:[^:;]|::)*+|default\s*):").finditer(source.code, brace, closing)
    own = [label for label in labels if source.inside(label.start()) == brace]
    at = sum(label.start() < cut.start for label in own) - 1
    if at < 0:
        return []
    limit = own[at + 1].start() if at + 1 < len(own) else closing
    left = remaining(source, own[at].end(), limit, found).strip()
    if not cut.always and (left or _name(source) == "go"):
        return []
    first = at
    while _name(source) != "go" and first and after(source, own[first - 1].end()) == own[first].start():
        first -= 1
    above = source.code[own[first - 1].end() : own[first].start()] if first else "break;"
    is_entered = "fallthrough" in above if _name(source) == "go" else not re.search(r"break;[\s}]*$", above)
    is_default = any(label[0].startswith("default") for label in own[first : at + 1])
    if not cut.always or left not in ("", "break;", "break") or is_default or is_entered:
        raise Unsafe(cut.lift, "it is in a `case` that cannot go with it")
    check_condition(source, own[first].start(), own[at].end(), cut.lift)
    return [Cut(own[first].start(), before(source, limit), cut.lift)]


def _chains(source: Source) -> list[Chain]:
    starts = (match.start() for match in re.finditer(r"(?<![\w.$])if\b", source.code))
    heads = (at for at in starts if not re.search(r"(?:\belse|#)$", source.before(before(source, at), 5)))
    return [chain for at in heads if (chain := _chain(source, at, 0))]


def _chain(source: Source, start: int, depth: int) -> list[Branch]:
    """Empty if it cannot be read."""
    code, chain, at = source.code, list[Branch](), start
    while True:
        keyword, condition = at, None
        if head := _IF.match(code, at):
            first = after(source, head.end())
            at = _condition_end(source, first)
            condition = (first, at)
            if at == first:
                return []
        else:
            at = start + len("else")
        body = after(source, at)
        end = _statement_end(source, body, depth + 1)
        if end <= body:
            return []
        chain.append(Branch(start, keyword, condition, (body + 1, end - 1) if code[body] == "{" else (at, end), end))
        start = after(source, end)
        if not condition or not _ELSE.match(code, start):
            hidden = code.startswith("#", start) and re.compile(r"(?:#.*\s+)+else\b").match(code, start)
            return [] if hidden else chain
        at = after(source, start + len("else"))


def _condition_end(source: Source, start: int) -> int:
    if _name(source) not in ("go", "rust"):
        return source.closing(start) if source.code.startswith("(", start) else start
    braces = (match.start() for match in re.compile(r"(?<![\w\]])\{").finditer(source.code, start, start + 2000))
    return next((at for at in braces if source.inside(at) == source.inside(start)), start)


def _statement_end(source: Source, start: int, depth: int) -> int:
    code = source.code
    if depth > _DEEPEST or code.startswith("#", start):
        return start
    if code.startswith("{", start):
        return source.closing(start)
    if _IF.match(code, start):
        chain = _chain(source, start, depth)
        return chain[-1].end if chain else start
    if loop := _LOOP.match(code, start):
        return _statement_end(source, after(source, source.closing(loop.end() - 1)), depth + 1)
    around = source.inside(start)
    for match in re.compile("[;}]" if _name(source) == "c" else "[;}\n]").finditer(code, start, start + 10_000):
        end = before(source, match.start())
        goes_on = match[0] == "\n" and (code.endswith(_GOES_ON, 0, end) or code.startswith(".", after(source, end)))
        if source.inside(match.start()) == around and not goes_on:
            return match.end() if match[0] == ";" else end
    return start


def _name(source: Source) -> str:
    return str(vars(source.language)["package"]).rpartition(".")[2]
