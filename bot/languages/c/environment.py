"""Environment variables in C and C++: read with `getenv`, or declared by a macro and read through helpers."""

import re
from typing import NamedTuple

from bot.syntax.edits import Edit
from bot.syntax.macros.environment import MIXED_READS, UNCLEAR_READ, means_on
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Range, Source

# In the patterns below, @ is the variable's name and a space is any white space.
_STD = r"(?:(?:::)?std::|::)?"
_GET = rf'{_STD}(?:secure_)?getenv \( "@" \)'
_NULL = r"(?:NULL|nullptr|0)\b"
_WORD = r'"(?P<word>\w*)"'
_SIGN = r"(?P<sign>[=!]=)"
_HANDLE = r'(?:@(?: \{ \})?|"@"|\w*ENV\w* \( @ \))'
_COMPARE = rf"{_STD}(?:strcmp|strcasecmp|_?stricmp) \( {_GET} , {_WORD} \)"
_NUMBER = rf"{_STD}(?:atoi|atol|stoi) \( {_GET} \)"
_DECLARES = r"[A-Z0-9_]*(?:DECLARE|DEFINE)_ENV[A-Z0-9_]*"
_SETTER = rf"(?:{_STD}setenv|_putenv_s|(?:\w+::)*(?:[sS]et_?[eE]nv\w*|[uU]pdateEnvVar|env::update))"

_IS_A_FLAG = re.compile(r"BOOL|FLAG|ENV_VAR$")
_OPERAND_STARTS = re.compile(r"(?:[(,?:{]|&&|\|\||(?<![=!<>])=|\b(?:return|and|or))\s*\Z")
_OPERAND_ENDS = re.compile(r"\s*(?:[),;?:}]|&&|\|\||(?:and|or)\b)")
_TESTS_BEFORE = re.compile(r"(?:\b(?:if|while)\s*\(|&&|\|\||!|\b(?:and|or|not))[\s(]*\Z|\bbool\s+\w+\s*=\s*\Z")
_TESTS_AFTER = re.compile(r"\s*(?:&&|\|\||\?|(?:and|or)\b)")
_NEGATIONS = re.compile(r"(?:!\s*|\bnot\s+)*\Z")


class _Form(NamedTuple):
    pattern: str
    holds_if_on: bool = True  # before any `==` and any word are taken into account
    is_presence: bool = False
    is_bool: bool = True


_FORMS = (
    _Form(rf"{_COMPARE} {_SIGN} 0\b"),
    _Form(_COMPARE, holds_if_on=False, is_bool=False),
    _Form(rf"{_NUMBER} {_SIGN} (?P<word>\d+)\b"),
    _Form(rf"{_NUMBER} > 0\b"),
    _Form(_NUMBER, is_bool=False),
    _Form(rf"{_STD}string(?:_view)? [({{] {_GET} [)}}] {_SIGN} {_WORD}"),
    _Form(rf"(?:{_GET} \[ 0 \]|\* {_GET}) {_SIGN} '(?P<word>\d)'"),
    _Form(rf"{_GET} {_SIGN} {_NULL}", holds_if_on=False, is_presence=True),
    _Form(rf"{_NULL} {_SIGN} {_GET}", holds_if_on=False, is_presence=True),
    _Form(_GET, is_presence=True, is_bool=False),
)


class _Read(NamedTuple):
    start: int
    end: int
    holds_if_on: bool
    is_presence: bool


def declares_variable(code: str) -> bool:
    return re.match(rf"{_DECLARES}\s*\(", code) is not None


def as_switch(source: Source, switch: Switch) -> list[Edit]:
    """Puts the plain name in the place of each read."""
    reads = _without_guards(source, _reads(source, switch))
    if not reads and not switch.is_variable:
        return []
    presence = [read for read in reads if read.is_presence]
    if presence and len(presence) < len(reads):
        raise Unresolved(MIXED_READS, presence[0].start)
    for start, end in switch.sites(source):
        is_known = any(read.start <= start < read.end for read in reads) or statement_at(source, start, end, switch)
        # Alone, the name of a declared variable asks whether it is set.
        if not is_known and not source.in_comment(start) and (switch.is_variable or source.span_at(start)):
            raise Unresolved(UNCLEAR_READ, start)
    for read in reads:
        if not read.holds_if_on and re.search(rf"\b{switch.name}\s*=[^;]*\Z", source.before(read.start)):
            raise Unresolved("the constant of this name is on when the variable is off", read.start)
    return [Edit(read.start, read.end, ("!!" if read.holds_if_on else "!") + switch.name) for read in reads]


def statement_at(source: Source, start: int, end: int, switch: Switch) -> Range | None:
    """The declaration of the variable, or a call that gives it the value which it is to have for good."""
    opening = source.inside(start)
    if opening is None or not (callee := re.search(r"[\w:]+\s*\Z", source.before(opening))):
        return None
    first = opening - len(callee[0])
    if declared := _pattern(rf"({_DECLARES}) \( @ (?:, \w+ )?\)(?:[^\S\n]*;)?", switch).match(source.text, first):
        if not _IS_A_FLAG.search(declared[1]):
            raise Unresolved("the variable holds a number or a text, and is no plain switch", start)
        return declared.span()
    if not switch.is_variable:  # then it may be set for code outside the tree
        return None
    setting = _pattern(rf'{_SETTER} \( {_HANDLE} , "?(?P<word>\w+)"? (?:, \w+ )?\) ;', switch).match(source.text, first)
    if not setting or not re.sub(r"(?m)^[ \t]*#.*", "", source.before(first, 2000)).rstrip().endswith((";", "{", "}")):
        return None
    if means_on([setting["word"]], start) != switch.on:
        raise Unresolved("this code sets the variable to choose the side that would go", start)
    return setting.span()


def _pattern(form: str, switch: Switch) -> re.Pattern[str]:
    spaced = form.replace(" ", r"\s*")
    return re.compile(r"(?<![\w.>:])" + spaced.replace("@", re.escape(switch.name)))


def _reads(source: Source, switch: Switch) -> list[_Read]:
    reads: list[_Read] = []
    if not re.search(rf'[("]\s*{re.escape(switch.name)}', source.text):  # as in every form, and those are slow
        return reads
    for form in (*_helpers(switch), *_FORMS):
        for match in _pattern(form.pattern, switch).finditer(source.text):
            is_new = not any(read.start < match.end() and match.start() < read.end for read in reads)
            if is_new and not source.span_at(match.start()) and (read := _read(source, match, form)):
                reads.append(read)
    return sorted(reads)


def _helpers(switch: Switch) -> list[_Form]:
    """Such as `env::disabled(NAME)`. Unless the variable is declared, their own name must speak of the environment."""
    lead = r"(?=[\w:]*(?i:env))"
    if switch.is_variable:
        lead = ""
    name = rf"{lead}(?:::)?(?:\w+::)*(?i:(?:is_?)?(?:env_?)?(?:var_?)?"
    forms = [_Form(rf"{name}enabled) \( {_HANDLE} \)"), _Form(rf"{name}disabled) \( {_HANDLE} \)", holds_if_on=False)]
    if switch.is_variable:
        forms.append(_Form(r"(?:\w+::)*env::value \( @ \)"))
    return forms


def _read(source: Source, match: re.Match[str], form: _Form) -> _Read | None:
    """None unless it is a whole operand, of which only the truth is used."""
    start, end = match.span()
    lead, groups = source.before(start), match.groupdict()
    is_comparison = "sign" in groups or source.code[end - 1] != ")"
    holds = form.holds_if_on
    if not is_comparison and (negations := _NEGATIONS.search(lead)):
        start -= len(negations[0])
        holds ^= len(re.findall("!|not", negations[0])) % 2 == 1
    if not _OPERAND_STARTS.search(source.before(start)) or not _OPERAND_ENDS.match(source.code, end):
        return None
    if not form.is_bool and not _TESTS_AFTER.match(source.code, end) and not _is_tested(source, lead, end):
        return None
    if "word" in groups:
        holds ^= not means_on([groups["word"]], start)
    return _Read(start, end, holds ^ (groups.get("sign") == "!="), form.is_presence)


def _is_tested(source: Source, lead: str, end: int) -> bool:
    """Not so `if ((getenv("A"))[0])`."""
    closed = re.compile(r"\s*\)").match(source.code, end)
    is_bracketed = closed and lead.rstrip().endswith("(") and not re.search(r"\b(?:if|while)\s*\(\s*\Z", lead)
    if closed and is_bracketed and not _OPERAND_ENDS.match(source.code, closed.end()):
        return False
    return _TESTS_BEFORE.search(lead) is not None


def _without_guards(source: Source, reads: list[_Read]) -> list[_Read]:
    """In `getenv("A") && atoi(getenv("A"))`, the first only keeps a null pointer from the second."""
    joined: list[_Read] = []
    for read in reads:
        if joined and not read.is_presence and _guards(source, joined[-1], read):
            joined[-1] = read._replace(start=joined[-1].start)
        else:
            joined.append(read)
    return joined


def _guards(source: Source, guard: _Read, read: _Read) -> bool:
    operator = source.code[guard.end : read.start].strip()
    if not guard.is_presence:
        return False
    if guard.holds_if_on:
        return operator in ("&&", "and")
    return operator in ("||", "or") and not re.search(r"(?:&&|\band)\s*\Z", source.before(guard.start))
