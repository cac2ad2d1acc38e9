"""What the languages share in making a skip apply on fewer platforms."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bot.syntax.edits import Edit
from bot.syntax.findings import Skip
from bot.syntax.macros.switch import Unresolved
from bot.syntax.positions import after, before
from bot.syntax.source import Range, Source

NO_FORM = "Stopgap cannot give this form of skip a condition"
TANGLED = "it shares its line or its branch with other code"


@dataclass(frozen=True)
class Narrowing:
    """Where a skip is to stay."""

    # Any of these, each with all its words, such as `linux` and `arm64`. Empty if none tell the platforms apart.
    choices: tuple[tuple[str, ...], ...]
    is_wider: Callable[[str], bool]  # whether a condition asks only for the platform, and holds for each choice
    is_spent: Callable[[str], bool]  # whether a condition holds only where the tests now pass

    def spelled(self, tests: Mapping[str, str]) -> list[list[str]]:
        """`tests` are how the language asks for each word."""
        if not self.choices:
            raise Unresolved("the names of the platforms differ in no system, processor or interpreter")
        if unknown := [word for words in self.choices for word in words if word not in tests]:
            raise Unresolved(f"Stopgap knows no sure test for {unknown[0]} in this language")
        return [[tests[word] for word in words] for words in self.choices]

    def condition(self, tests: Mapping[str, str], old: str = "", signs: tuple[str, str] = ("&&", "||")) -> str:
        """To take the place of `old`. It never holds where that did not."""
        both, either = (f" {sign} " for sign in signs)
        choices = [both.join(parts) for parts in self.spelled(tests)]
        if len(choices) > 1:
            choices = [f"({choice})" if both in choice else choice for choice in choices]
        if not old or self.is_wider(old):
            return either.join(choices)
        if not re.fullmatch(r"!?[\w.]+(?:\(\))?", old):
            old = f"({old})"
        if len(choices) > 1:
            return f"{old}{both}({either.join(choices)})"
        return f"{old}{both}{choices[0]}"


def without_spent(source: Source, choices: Sequence[Range], narrowing: Narrowing) -> list[Edit]:
    """Shortens a list of platforms. Empty if none can go."""
    kept = [one for one in choices if not narrowing.is_spent(source.text[slice(*one)])]
    if not kept or len(kept) == len(choices):
        return []
    start, end = choices[0][0], choices[-1][1]
    if any(span.is_comment and span.start > start for span in source.spans_in(start, end)):
        raise Unresolved("a comment inside its list of platforms would be lost")
    comma = source.text[choices[0][1] : choices[1][0]]
    return [Edit(start, end, comma.join(source.text[slice(*one)] for one in kept))]


def replaced(source: Source, extent: Range, condition: Callable[[str], str]) -> list[Edit]:
    """`condition` makes the new one from the old."""
    if source.without_comments(*extent).split() != source.text[slice(*extent)].split():
        raise Unresolved("a comment inside its condition would be lost")
    return [Edit(*extent, condition(source.text[slice(*extent)]))]


def own_lines(source: Source, start: int, end: int) -> Range:
    """Those of a statement that has them to itself."""
    first, last = source.bounds(source.line_of(start))[0], source.bounds(source.line_of(end))[1]
    if source.code[first:start].strip() or source.code[end:last].strip():
        raise Unresolved(TANGLED)
    return first, last


def under(source: Source, statement: Range, head: str, step: str, foot: str = "") -> list[Edit]:
    """Puts a statement into a new block. The lines of a string keep their indent."""
    first, last = own_lines(source, *statement)
    if re.compile(r"(?:return|else)\b").match(source.code, after(source, statement[1])):
        raise Unresolved("the statement after it rests on its always skipping")
    indent = source.text[first : statement[0]]
    edits = [Edit(statement[0], statement[0], f"{head}\n{indent}{step}")]
    for line in range(source.line_of(first) + 1, source.line_of(last) + 1):
        start = source.bounds(line)[0]
        if source.text_on(line).strip() and not source.span_at(start - 1):
            edits.append(Edit(start, start, step))
    if foot:
        edits.append(Edit(last, last, f"\n{indent}{foot}"))
    return edits


def indent_step(source: Source) -> str:
    """The smallest by which the file's code is indented."""
    indents = re.findall(r'(?m)^(\t| {2,})[^\s"]', source.code)
    if "\t" in indents:
        return "\t"
    return str(min(indents, key=len, default="    "))


def braced_statement(source: Source, skip: Skip, head: str, condition: Callable[[str], str]) -> list[Edit]:
    """In a language with braces. `head` is its `if`, with `{}` for the condition."""
    start, end = skip.start, skip.end + source.code.startswith(";", skip.end)
    if returned := re.search(r"\breturn +\Z", source.before(start)):
        start -= len(returned[0])
    if test := _test_of_own_if(source, start, end):
        return replaced(source, test, condition)
    if source.reader.guard(source, start, skip.scope.body):
        raise Unresolved(TANGLED)
    return under(source, (start, end), head.format(condition("")) + " {", indent_step(source), "}")


def _test_of_own_if(source: Source, start: int, end: int) -> Range | None:
    """The condition of an `if` that runs nothing but the statement."""
    last = before(source, start)
    if source.code[last - 1] == "{":
        if not re.compile(r"\s*(?:return\b;?\s*)?\}").match(source.code, end):
            return None
        last = before(source, last - 1)
    elif source.code[last - 1] != ")":
        return None
    opening = source.opening(last - 1) if source.code[last - 1] == ")" else None
    if opening is not None and re.search(r"\bif\s*\Z", source.before(opening)):
        return after(source, opening + 1), before(source, last - 1)
    if source.code[before(source, start) - 1] == "{" and (
        bare := re.search(r"\bif +([^;{}\n]+)\Z", source.before(last))
    ):
        return last - len(bare[1]), last
    return None
