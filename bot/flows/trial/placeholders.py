"""The driver of any command that says itself where its report and its filter go."""

import re
import shlex
from collections.abc import Sequence

from bot.errors import StopgapError
from bot.render.words import listed
from bot.rewrite.skips.filters import filters, programs
from bot.syntax.driver import Driver, Invocation, Request
from bot.syntax.runner import FilterPattern

_PLACEHOLDER = re.compile(r"(?<!\$)\{(report|filter)(?::(\w+))?\}")


def are_in(words: Sequence[str]) -> bool:
    return any(map(_PLACEHOLDER.search, words))


def driver_for(words: Sequence[str]) -> Driver:
    found = [match for word in words for match in _PLACEHOLDER.finditer(word)]
    if not any(match[1] == "report" for match in found):
        raise StopgapError("The command has no {report}. Put that where it takes the path of its JUnit report.")
    named = {match[2] for match in found if match[2]}
    if len(named) > 1 or not named <= programs().keys():
        raise StopgapError(f"{{filter:NAME}} takes one name for the whole command, out of {listed(list(programs()))}.")
    return Driver("the command", tuple(named or programs()), lambda _: True, _invocations)


def _invocations(request: Request) -> list[Invocation]:
    return [Invocation([filled for word in request.command.words for filled in _filled(word, request)])]


def _filled(word: str, request: Request) -> list[str]:
    """A word with a space in it is taken for a shell's script, in which a test's name must stay text."""
    if match := _PLACEHOLDER.fullmatch(word):
        return _values(match[1], request)
    join = shlex.join if re.search(r"\s", word) else " ".join
    return [_PLACEHOLDER.sub(lambda match: join(_values(match[1], request)), word)]


def _values(placeholder: str, request: Request) -> list[str]:
    if placeholder == "report":
        return [str(request.reports / "report.xml")]
    if reproducers := [test.pattern for test in request.tests if not test.program]:
        return reproducers[:1]  # a trial has only one
    by_program = filters(FilterPattern(programs()[test.program], test.pattern) for test in request.tests)
    if len(by_program) > 1:
        names = listed(list(by_program))
        raise StopgapError(f"The skips have filters for {names}. Say which the command takes, with {{filter:NAME}}.")
    ((name, text),) = by_program.items()
    if programs()[name].takes_arguments:
        return shlex.split(text)
    return [text]
