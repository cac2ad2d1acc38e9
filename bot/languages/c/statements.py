"""Resolves a use in C or C++ code: the condition of an `if`, of a `?:`, or a part of one."""

import re

from bot.languages.c.logic import cpp_tokens, cpp_tree
from bot.syntax.edits import Edit
from bot.syntax.expressions import Choice, Expression, Group, Name
from bot.syntax.macros.blocks import blocks_of, directive_end
from bot.syntax.macros.folding import AS_VALUE, Folder, spaced
from bot.syntax.macros.lines import dedented, deleted, line_end, whole_lines
from bot.syntax.macros.logic import UNREADABLE, trimmed
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source

_KEYWORD = re.compile(r"\b(if(?:\s+constexpr)?|while)\s*$")
_HEAD = re.compile(r"(if(?:\s+constexpr)?|for|while|switch)\s*\(")
_NOT_A_GROUP = re.compile(r"(?:(?<!\breturn)(?<!\band)(?<!\bor)(?<!\bnot)(?<=[\w)\]>]))\s*\Z")
_DEFINE = re.compile(r"\s*#\s*define\s+\w+(?:\([^)]*\))?")
_ELSE = re.compile(r"\s*(else)\b\s*")
_DIRECTIVE = re.compile(r"(?m)^[ \t]*#.*$")
_LABEL = re.compile(r"(?m)(?:^|[;{}])\s*(?:case\b|(?!public|private|protected)\w+\s*:(?!:))")
# A statement that surely declares nothing: it is a jump, a block, an assignment or a call of what is no macro.
_DECLARES_NOTHING = re.compile(
    r"(?:if|for|while|switch|do|return|break|continue|throw|goto)\b|[{;]|\+\+|--"
    r"|(?![A-Z_0-9]+\b(?!\s*[.=]))[\w:]+(?:(?:\.|->)\w+|\[[^\]]*\])*\s*(?:[-+*/|&^]?=|\(|<<|\+\+|--)"
)
_HAS_A_VALUE = re.compile(r"return\b|[^(]*(?:=|<<)")  # so a bracket before a word is a cast
_MAY_BE_C = (".c", ".h", ".cl", ".m", ".inc")  # which may have no `true`
_TANGLED = "the extent of this `if` is not certain, since macros or `#if` cut across it"


def resolved_use(source: Source, at: int, switch: Switch) -> list[Edit]:
    first = source.statement(at)[0]
    define = _DEFINE.match(source.code, first, at)
    if not define and source.code[first:at].lstrip().startswith("#"):
        raise Unresolved("Stopgap cannot resolve it in this directive")
    floor, ceiling = 0, len(source.code)
    if define:
        floor, ceiling = define.end(), directive_end(source, at)
    levels = [at]
    while (opening := source.inside(levels[-1])) is not None and _is_group(source, opening, floor):
        levels.append(opening)
    # The widest expression simplifies best. Within arithmetic, only a bracket of its own can be taken apart.
    for level in reversed(levels[1:]):
        try:
            return _in_expression(source, level, (floor, ceiling), switch, in_macro=bool(define))
        except Unresolved as unresolved:
            if unresolved.why not in (UNREADABLE, AS_VALUE):
                raise
    return _in_expression(source, at, (floor, ceiling), switch, in_macro=bool(define))


def _in_expression(source: Source, at: int, reach: tuple[int, int], switch: Switch, *, in_macro: bool) -> list[Edit]:
    (floor, ceiling), opening = reach, source.inside(at)
    folder = Folder(source, switch, switch.on, runs=True, in_macro=in_macro)
    if opening is not None and opening >= floor:
        floor, ceiling = opening + 1, min(ceiling, source.closing(opening) - 1)
        keyword = _KEYWORD.search(source.before(opening))
        if keyword and source.code[opening] == "(" and _is_whole(source, opening):
            node = _tree(source, floor, ceiling, switch)
            if isinstance(outcome := folder.condition(node), str):
                return [Edit(node.start, node.end, outcome)]
            if keyword[1] == "while" or in_macro:
                raise Unresolved("this condition would be constant, and its statement needs rewriting by hand")
            return _resolved_if(source, opening - len(keyword[0]), outcome, switch)
    start, end = _expression_around(source, at, floor, ceiling)
    node = _tree(source, start, end, switch)
    is_bool = re.search(r"\bbool\s+\w+\s*=\s*$", source.before(node.start)) is not None
    core = node
    while isinstance(core, Group):
        core = core.inner
    folded = folder.fold(node, is_bool)
    if not isinstance(folded, int):
        text = str(folder.condition(node, tested=False))  # not all that `&&` takes converts to bool unasked
    elif not is_bool and isinstance(core, Name | Choice):
        raise Unresolved(AS_VALUE)
    elif not folded and re.search(r"(?i)assert\w*\s*$", source.before(floor - 1)):
        raise Unresolved("this assertion would always fail")
    elif not is_bool and (in_macro or source.path.endswith(_MAY_BE_C)):
        text = str(folded)
    else:
        text = str(bool(folded)).lower()
    return [Edit(node.start, node.end, spaced(source.text[node.start - 1], text)[1:])]


def _tree(source: Source, start: int, end: int, switch: Switch) -> Expression:
    if "#" in source.code[start:end]:
        raise Unresolved("a directive cuts across this expression")
    return cpp_tree(source, start, end, switch)


def _is_group(source: Source, opening: int, floor: int) -> bool:
    """Whether the bracket only groups, and belongs to no call, cast or statement."""
    if opening < floor or source.code[opening] != "(" or not _is_whole(source, opening):
        return False
    return not _NOT_A_GROUP.search(source.code[max(floor, opening - 200) : opening])


def _is_whole(source: Source, opening: int) -> bool:
    """Whether the bracket holds one expression."""
    return not any(token in ",;=" for token, _, _ in cpp_tokens(source, opening + 1, source.closing(opening) - 1))


def _expression_around(source: Source, at: int, floor: int, ceiling: int) -> tuple[int, int]:
    """One that follows `=`, `return`, a comma or a bracket."""
    start = at
    while start > floor and source.code[start - 1] != ";":
        if source.code[start - 1] not in ")]}" or (opening := source.opening(start - 1)) is None:
            start -= 1
        elif source.code[opening] == "{" and not re.match(r"\s*[-+*/&|?:,.=<>]", source.code[start:at]):
            break
        else:
            start = opening
    is_bounded = start == floor and source.code[floor - 1] != "{" and floor > 0
    statement, end = start, ceiling
    for token, first, last in cpp_tokens(source, start, ceiling):
        if token in ",;=" and first > at:
            if token == "=":
                raise Unresolved(UNREADABLE)
            end = first
            break
        if token in ",=":
            start, is_bounded = last, True
    for keyword in re.compile(r"\b(?:co_)?return\b").finditer(source.code, start, at):
        if source.inside(keyword.start()) == source.inside(at):
            start, is_bounded = keyword.end(), True
    lead = source.code[statement:start]
    in_template = lead.count("<") > lead.count(">") and re.search(r"(?<!-)>", source.code[start:end])
    if not is_bounded or in_template:
        raise Unresolved(UNREADABLE)
    return start, end


def _resolved_if(source: Source, start: int, outcome: bool, switch: Switch) -> list[Edit]:
    code = source.code
    opening = code.index("(", start)
    then = _statement(source, source.closing(opening))
    otherwise = _else_arm(source, then[1])
    end = (otherwise or then)[1]
    _check_extent(source, start, end)
    kept: tuple[int, int] | None = otherwise
    dropped: tuple[int, int] | None = then
    if outcome:
        kept, dropped = then, otherwise
    if dropped and _LABEL.search(code[slice(*dropped)]) and not re.search(r"\bswitch\b", code[slice(*dropped)]):
        raise Unresolved("a label leads into the code that would go")
    before = _DIRECTIVE.sub("", source.before(start, 2000)).rstrip()
    stands_alone = before.endswith((";", "{", "}"))
    if not stands_alone and "#" in source.before(start, 2000).rstrip().rpartition("\n")[2]:
        raise Unresolved(_TANGLED)
    if not kept:
        if stands_alone:
            return [deleted(source, start, end, switch)]
        if re.search(r"\belse$", before) and not _ELSE.match(code, end):
            previous = len(code[: code.rindex("else", 0, start)].rstrip())
            if "\n" in code[previous:start] and not code[end : line_end(source, end)].strip():
                return [Edit(line_end(source, previous), line_end(source, end))]
            return [Edit(previous, end)]
        return [Edit(start, end, "{}")]
    return _only(source, start, end, kept, unwrap=stands_alone)


def _only(source: Source, start: int, end: int, kept: tuple[int, int], *, unwrap: bool) -> list[Edit]:
    """Reduces the `if` between two offsets to one of its arms."""
    (first, last), code = kept, source.code
    indent = source.indent_of(source.line_of(start))
    lead = len(code[:first].rstrip())  # the end of `if(...)` or of `else`
    if unwrap and code[first] == "{" and _declares_nothing(source, first + 1, last - 1):
        lead, (first, last) = first + 1, trimmed(source, first + 1, last - 1)
        inner = source.text[lead : kept[1] - 1]
        if not inner.strip():
            return [whole_lines(source, start, end)]
        last = lead + len(inner.rstrip())
    elif not code[last : line_end(source, last)].strip():
        last = min(line_end(source, last), end)
    first = lead + len(source.text[lead:last]) - len(source.text[lead:last].lstrip())
    edits = _without_tail(source, last, end)
    own_line = "\n" in source.text[lead:first]
    line_start = source.bounds(source.line_of(start))[0]
    if own_line and not source.text[line_start:start].strip():
        body = source.bounds(source.line_of(first))[0]
        return [Edit(line_start, body), *edits, *dedented(source, body, line_end(source, last) + 1, indent)]
    if (own_line and not unwrap) or code[first] == "#":  # after `else`, the arm keeps its line
        return [Edit(line_start + len(source.text[line_start:start].rstrip()), lead), *edits]
    return [Edit(start, first), *edits]


def _without_tail(source: Source, start: int, end: int) -> list[Edit]:
    if start >= end:
        return []
    if source.in_comment(start - 1) and source.code[end : line_end(source, end)].strip():
        return [Edit(start, end, "\n")]  # or the code after it would join the comment
    return [Edit(start, end)]


def _else_arm(source: Source, at: int) -> tuple[int, int] | None:
    if keyword := _ELSE.match(source.code, at):
        return _statement(source, keyword.end())
    return None


def _declares_nothing(source: Source, start: int, end: int) -> bool:
    """Braces end the life of what is declared in them."""
    if "#" in source.code[start:end]:
        return False
    try:
        while source.code[start:end].strip():
            first, start = _statement(source, start)
            if not _DECLARES_NOTHING.match(source.code, first):
                return False
    except Unresolved:
        return False
    return True


def _statement(source: Source, at: int) -> tuple[int, int]:
    """The offsets of the statement that follows."""
    code = source.code
    start = next((at for at in range(at, len(code)) if not code[at].isspace()), len(code))
    if code.startswith("{", start):
        return start, source.closing(start)
    if head := _HEAD.match(code, start):
        end = _statement(source, source.closing(head.end() - 1))[1]
        if head[1].startswith("if") and (otherwise := _else_arm(source, end)):
            return start, otherwise[1]
        return start, end
    at = start
    while (mark := re.compile(r"[;#(\[{}]").search(code, at)) and mark[0] not in "#}":
        if mark[0] == ";":
            return start, mark.end()
        at = source.closing(mark.start())
        if re.compile(r"\s*[\w{]").match(code, at) and not _HAS_A_VALUE.match(code, start, mark.start()):
            break  # a macro with no semicolon, `do`, `try` or an attribute
    raise Unresolved(_TANGLED)


def _check_extent(source: Source, start: int, end: int) -> None:
    for block in source.once(blocks_of):
        inside = [start < head.start < end for head in block]
        if any(inside) and not (all(inside) and len({source.inside(head.start) for head in block}) == 1):
            raise Unresolved(_TANGLED)
    # A directive is obeyed even in an arm that never runs, and an `else` may wait behind one.
    if re.search(r"#\s*(?:define|undef|include)", source.code[start:end]):
        raise Unresolved(_TANGLED)
    following = source.code[end : end + 2000]
    if following.lstrip().startswith("#") and re.match(r"\s*else\b", _DIRECTIVE.sub("", following)):
        raise Unresolved(_TANGLED)
