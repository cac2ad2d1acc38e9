"""The tests that lifted skips set free, in the words of the programs that run them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from bot.languages import LANGUAGES
from bot.rewrite.skips import language_of_located
from bot.syntax.runner import FilterPattern, Program
from bot.syntax.skips.cuts import LocatedSkip
from bot.syntax.source import Source


def patterns(source: Source, located: LocatedSkip) -> list[FilterPattern]:
    return language_of_located(source, located).runner.patterns(source, located)


def filters(found: Iterable[FilterPattern]) -> dict[str, str]:
    """By the program's name."""
    texts: dict[str, list[str]] = defaultdict(list)
    for program, text in dict.fromkeys(found):
        texts[program.name].append(text)
    return {name: _joined(program, texts[name]) for name, program in programs().items() if name in texts}


def takes_everything(program: str, filter: str) -> bool:
    return programs()[program].everything == filter


def command(program: str, filter: str) -> str:
    return programs()[program].command(filter)


def _joined(program: Program, texts: list[str]) -> str:
    if program.everything is not None and program.everything in texts:
        return program.joined([program.everything])
    return program.joined(texts)


@cache
def programs() -> dict[str, Program]:
    return {program.name: program for language in LANGUAGES for program in language.runner.programs}
