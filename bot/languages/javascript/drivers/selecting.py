"""The expression for the lifted tests' whole titles. A test that crashes must not run for a likeness of names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from bot.languages.javascript.names import is_surely_a_test
from bot.syntax.driver import Command, Wanted
from bot.syntax.options import batches

_TAGS = "(?: @[^ ]+)*"  # Playwright puts them after each title
_VARIES = re.compile(r"%[a-z#$]|\$\{.*?\}|\$[\w.#]+|\\.")


def shares(tests: Sequence[Wanted]) -> Iterator[list[Wanted]]:
    """Each fits on a command line. A file's tests stay together where they can."""
    left = sorted(tests, key=lambda test: test.path)
    for batch in batches([f"{test.path} {test.name}" for test in left], most_characters=10_000):
        yield left[: len(batch)]
        del left[: len(batch)]


def titles(command: Command, tests: Sequence[Wanted], *, has_tags: bool = False) -> str:
    """In the dialect of both JavaScript and Python."""
    if not tests[0].program:
        return tests[0].pattern
    tags = _TAGS if has_tags else ""
    start = f"[.][cm]?[jt]sx?{tags} " if has_tags else "^ ?"
    return f"{start}(?:{'|'.join(dict.fromkeys(_title(command, test, tags) for test in tests))})"


def _title(command: Command, test: Wanted, tags: str) -> str:
    parts = test.name.split(" > ")
    whole = f"{tags} (?:> )?".join(".*".join(map(literal, _VARIES.split(part))) for part in parts)
    if is_surely_a_test(PurePosixPath(test.path), command.read(command.root / test.path) or "", parts[-1]):
        return f"{whole}{tags}$"
    return f"{whole}(?: |$)"


def literal(text: str) -> str:
    """An expression with no backslash, since pnpm doubles those in a script's arguments."""
    classes = {sign: f"[{sign}]" for sign in ".$*+?(){}|"} | dict.fromkeys("[]^\\", ".")
    return "".join(classes.get(character, character) for character in text)


def within(ours: str, theirs: Sequence[str], *, is_inverted: bool = False) -> str:
    """The user's own expression still narrows the run."""
    if not theirs:
        return ours
    return f"^(?{'!' if is_inverted else '='}.*(?:{theirs[-1]}))(?=.*(?:{ours}))"


def without_slashes(expression: str) -> str:
    """Mocha and Playwright take `/cart/i` too."""
    return re.sub(r"^/(.*)/[a-z]{0,4}$", r"\1", expression)
