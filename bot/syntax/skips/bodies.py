"""Whether a helper does nothing but skip, so that a test loses nothing with its call."""

import re
from collections.abc import Iterator, Sequence

from bot.syntax.findings import Skip
from bot.syntax.skips.effects import code_only_asks
from bot.syntax.source import Range, Source

_HEAD = re.compile(
    r"(?:#\s*|else\s+)?(?:if(?:n?def)?|elif|else(?:if)?|endif|switch|case"
    r"|unless|elsif|when|default|except|try|do|while)\b"
)
_ASSIGNED = re.compile(r"(?:(?:const|let|var|val|auto|bool|int)\s+)*\w+(?:\s*,\s*\w+)*\s*:?=(?!=)")
# What only prints, hands a mark or the test itself on, or is the frame of a decorator.
_IDLE = re.compile(
    r"""(?x) (?:return|raise|throw(?:\ new)?|pass|break|await|\.\.\.|[\s"()\[\]=>]|\w\.Helper\(\))*
    | (?:\w+\.)*(?:Logf?|log|e?print(?:ln)?!?|message|applymarker|add_marker)\s*\([^()]*\)
    | (?:from\ [\w.]+\ )?import\ [\w., ]+ | (?:async\ )?def\ \w+\(.*\).*: | @(?:\w+\.)?wraps\(\w+\)
    | return\ +\(?\w+\)? | return\ (?:await\ )?\w+\((?:self,?\ ?)?(?:\*\w+(?:,\ \*\*\w+)?)?\)
    | @(?:\w+\.)*(?:Target|Retention|Documented|Inherited|MustBeDocumented)\b.* | @""",
    re.DOTALL,
)
# A call that follows a condition on its line, with no braces.
_HAS_A_BODY = re.compile(r"[):]\s+(?!(?:and|or|in|not|is)\b)[\w.]+\s*\(")
_BRANCHES = re.compile(
    r"\b(?:if(?:n?def)?|unless|switch|case|match|when|except|catch|rescue|for|while(?!\s*\(\s*(?:0|false)))\b"
    r"|\?|&&|\|\|"
)


def only_skips(source: Source, body: Range, skips: Sequence[Skip]) -> bool:
    imports = any(skip.name.endswith("importorskip") for skip in skips)
    rest = _without(source, body, skips)
    defined = " ".join(re.findall(r"\bdef [^\n]*", source.code[source.bounds(source.line_of(body[0]))[0] : body[1]]))
    return not imports and all(_is_idle(statement, defined) for statement in _statements(rest))


def always_skips(source: Source, body: Range, skips: Sequence[Skip]) -> bool:
    is_conditional = any(skip.has_condition or skip.nature == "conditional" for skip in skips)
    return not is_conditional and not _BRANCHES.search(_without(source, body, skips))


def _without(source: Source, body: Range, skips: Sequence[Skip]) -> str:
    start, end = body
    code = source.code[start:end]
    for skip in skips:
        first, last = max(skip.start - start, 0), min(skip.end, end) - start
        code = code[:first] + " " * (last - first) + code[last:]
    return code.replace("\\\n", "  ")


def _statements(code: str) -> Iterator[str]:
    depth = start = 0
    for sign in re.finditer(r"[][(){};\n]", code):
        depth += (sign[0] in "([") - (sign[0] in ")]")
        if depth <= 0 and sign[0] in "{};\n":
            yield code[start : sign.start()].strip()
            start = sign.end()
    yield code[start:].strip()


def _is_idle(statement: str, defined: str) -> bool:
    """`defined` has the heads of the functions in it, one of which a decorator may call."""
    if (calls := re.match(r"return (?:await )?(\w+)\(", statement)) and not re.search(rf"\b{calls[1]}\b", defined):
        return False
    if _IDLE.fullmatch(statement):
        return True
    rest = statement
    if head := _HEAD.match(rest):
        rest = rest[head.end() :].strip()
        if _HAS_A_BODY.search(rest) or (head[0] in ("else", "try", "do") and "(" in rest):
            return False
    if assigned := _ASSIGNED.match(rest):
        rest = rest[assigned.end() :]
    if rest == statement:  # the second half of Go's `if a := b(); a {`
        return re.fullmatch(r"!?[\w.]+(?: [!=<>]=? [\w\"]+)?", rest) is not None and not rest.isupper()
    return code_only_asks(rest, has_named_arguments=True)
