"""Other names for `it.skip`, and functions that choose it or skip the test that they are handed."""

import re
from collections.abc import Iterator

from bot.languages.javascript.reader import declared_skip
from bot.syntax.braces import call_end, dotted_start
from bot.syntax.findings import Helper, Scope, Skip
from bot.syntax.helpers import Definition, Helpers, first_words, names_its_place, qualifier, statement_call
from bot.syntax.source import Source

_HEAD = re.compile(
    r"(?m)^[ \t]*(?:export )?(?:(?:async )?function (?P<function>\w+)"
    r"|(?:(?:const|let|var) |(?:module\.)?exports\.)(?P<constant>\w+)(?:: [^=\n]+)? =(?: async)?(?: function \w*)?)"
    r"\s*(?:<[^\n(]*>)?"
)
_INNER = re.compile(
    r"\b(?:(?:this|t|ctx|context|test|testInfo)\.skip(?=\()"
    r"|(?:it|test|describe)\.(?:(?:skipIf|runIf)(?=\()|skip(?=[ \t]*[);:,\n])))"
)
# It is only compared, or a framework defines its own word.
_NO_HELPER = re.compile(r"(?:[=!]=|(?:\bx(?:it|test|describe|context|specify)|\.skip)\s*=)\s*$")
_END = re.compile(r";|\n(?!\s*[?:.&|])|\Z")
_IMPORT = re.compile(r"""\b(?:import|const|let|var)\s([^;=()'"]{1,1000}?)(?:\bfrom\s*|=\s*require\()['"]([^'"]+)""")
_LONGEST_CHOICE = 400  # characters, of a function that only chooses between `it` and `it.skip`
_DECLARES = "it also declares the test; write `it`, `test` or `describe` in its place"


def _inner_skips(source: Source) -> Iterator[Skip]:
    """Outside any test, where the reader takes none for a marker."""
    for match in _INNER.finditer(source.code):
        end = call_end(source, match.end())
        if source.reader.scope(source, match.start()).name or re.fullmatch(r"\(\d+\)", source.code[match.end() : end]):
            continue
        if _NO_HELPER.search(source.before(match.start(), 40)):
            continue
        takes_a_condition = re.compile(r'\(\s*+[^")]').match(source.code, match.end()) and "test." in match[0]
        is_chosen = "If" in match[0] or "?" in source.before(match.start(), 100).rpartition(";")[2]
        if not source.code.startswith("(", end):
            yield Skip(match[0], match.start(), end, Scope(), has_condition=bool(takes_a_condition or is_chosen))


def _definition(source: Source, skip: Skip) -> Definition | None:
    has_a_title = skip.decorates and '"' in source.code[skip.end - 1 : skip.end]
    heads = [head for head in source.once(_heads) if head.end() <= skip.start][-30:]
    head = next((head for head in reversed(heads) if _end(source, head) >= skip.end), None)
    if has_a_title or not head or source.reader.scope(source, head.end()) != source.reader.scope(source, skip.start):
        return None
    name, start, names = head["function"] or head["constant"], head.end(), tuple[str, ...]()
    arrow = re.compile(r"(?::[^={\n]+)?\s*(?:=>|(?=\{))").match(source.code, source.closing(start))
    if source.code.startswith("(", start) and arrow:
        start, names = arrow.end(), first_words(source, start)
    is_run = source.code[skip.end - 1] == ")" and not skip.decorates and "If" not in skip.name
    if is_run and "this." in skip.name and not re.search(r"(?i)skip", name):  # a tokeniser's
        return None
    is_exported = re.search(rf"\bexports?\b(?:[^;]{{0,2000}}?[\s{{,.])?{name}\b", source.code) is not None
    end = _end(source, head)
    found = Definition(name, head.start(), (start, end), names, "tree" if is_exported else "file")
    if is_run:
        return found
    return found._replace(is_for_skipping=end - start < _LONGEST_CHOICE, refusal=_DECLARES)


def _heads(source: Source) -> list[re.Match[str]]:
    return list(_HEAD.finditer(source.code))


def _end(source: Source, head: re.Match[str]) -> int:
    around = source.inside(head.start())
    for end in _END.finditer(source.code, head.end(), head.end() + 5000):
        if source.inside(end.start()) == around and not source.before(end.start()).rstrip().endswith(("=>", "?", ":")):
            return end.start()
    return head.end()


def _call(source: Source, start: int, end: int) -> Skip | None:
    first = dotted_start(source, start)
    call = statement_call(source, start, end)
    if not call and not source.code.startswith(".", end):
        return None
    declared = declared_skip(source, source.code[first:end], first, end)
    opening = source.inside(declared.end) if declared else None
    if (
        declared
        and opening
        and re.search(r"=>|\bfunction\b", source.code[declared.end : source.closing(opening)][:200])
    ):
        return declared if declared.decorates and opening > first else call
    return call


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    if source.path == helper.path:
        return not qualifier(call)
    name = qualifier(call) or helper.name
    modules = [module for names, module in _IMPORT.findall(source.text) if re.search(rf"\b{name}\b(?! as )", names)]
    return any(names_its_place(re.sub(r"(?:/index)?(?:\.[cm]?[jt]sx?)?$", "", module), helper) for module in modules)


HELPERS = Helpers(_definition, _inner_skips, _call, _means)
