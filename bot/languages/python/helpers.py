"""Marks that have a name of their own, and functions that skip or give such a mark."""

import re
from dataclasses import replace

from bot.languages.python.reader import skip_at
from bot.languages.python.scopes import definitions_around, statement_start
from bot.syntax.braces import call_end, dotted_start
from bot.syntax.findings import Helper, Reach, Skip
from bot.syntax.helpers import Definition, Helpers, first_words, names_its_place, qualifier
from bot.syntax.source import Source

_ALIAS = re.compile(r"[ \t]*(?:\w+, )?(\w+)(?:: [\w.]+)? *=[\s(]*")
_MARKS = re.compile(r"(?:\b(?:marks|pytestmark) *\+?=|\.(?:applymarker|add_marker)\()\s*\Z")
_FROM = re.compile(r"(?m)^[ \t]*from +([\w.]+) +import +(\([^()]*\)|(?:\\\n|.)*)")
_PLAIN = re.compile(r"(?m)^[ \t]*import +([\w.]+)(?: +as +(\w+))?")


def _definition(source: Source, skip: Skip) -> Definition | None:
    around = definitions_around(source, skip.start)
    function = next((one for one in around if not one.is_class), None)
    if not function:
        return _alias(source, skip, is_in_a_class=bool(around))
    decorators = source.code[max(source.code.rfind("\n\n", 0, function.start), 0) : function.start]
    if function.name.startswith(("test", "pytest_")) or skip.start < function.start or "fixture" in decorators:
        return None
    opening = source.code.find("(", function.start)
    body = (source.code.find(":", source.closing(opening)) + 1, _end(source, function.end))
    names = tuple(name for name in first_words(source, opening) if name not in ("self", "cls"))
    return Definition(function.name, function.start, body, names, is_method=function.parent is not None)


def _end(source: Source, following: int) -> int:
    """The next definition may have decorators."""
    code = source.code[:following].rstrip()
    while (start := statement_start(source, len(code) - 1)) and code[start:].lstrip().startswith("@"):
        code = code[:start].rstrip()
    return len(code)


def _alias(source: Source, skip: Skip, *, is_in_a_class: bool) -> Definition | None:
    start = statement_start(source, skip.start)
    alias = _ALIAS.fullmatch(source.code, start, skip.start)
    if not alias or alias[1] == "pytestmark" or skip.name.endswith("pytest.importorskip"):
        return None
    last = source.statement(skip.end - 1)[1]
    if (opening := source.inside(skip.start)) is not None:
        last = source.closing(opening) - 1
    reach: Reach = "file" if is_in_a_class else "tree"
    return Definition(alias[1], start, (skip.start, last), reach=reach, is_for_skipping=True)


def _call(source: Source, start: int, end: int) -> Skip | None:
    first, last = dotted_start(source, start), call_end(source, end)
    if "\n" in source.code[end : source.code.find("(", end, last) + 1]:
        last = end
    name, lead = source.code[first:end], source.code[statement_start(source, first) : first]
    opening = source.inside(first)
    is_among_marks = opening is not None and source.code[opening] in "[(" and _MARKS.search(source.before(opening))
    is_a_mark = lead.strip() == "@" or is_among_marks or _MARKS.search(source.before(first))
    if source.code.startswith(".", last):
        return None
    if is_a_mark:
        return replace(skip_at(source, name, first, last), name=f"@{name}")
    is_a_statement = re.fullmatch(r"\s*(?:(?:if|else)\b.*:\s*)?(?:return )?", lead) is not None
    is_given_a_name = _ALIAS.fullmatch(lead) and not definitions_around(source, first)
    if last > end and (is_a_statement or is_given_a_name):
        return skip_at(source, name, first, last)
    return None


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    owner, imported = qualifier(call), source.once(_imports)
    defines_it = re.search(rf"(?m)^[ \t]*(?:def +{helper.name}\b|{helper.name} *=(?!=))", source.code)
    if source.path == helper.path:
        return bool(owner) == helper.is_method
    if helper.is_method:
        return owner in ("self", "cls") and not defines_it
    if owner:
        return owner in imported and names_its_place(imported[owner], helper)
    if helper.name in imported:
        return names_its_place(imported[helper.name].rpartition(".")[0], helper)
    starred = (module for module, names in _FROM.findall(source.code) if names.strip() == "*")
    return not defines_it and any(names_its_place(module, helper) for module in starred)


def _imports(source: Source) -> dict[str, str]:
    """By the name that each goes by, the whole of it."""
    found = {alias or module.rpartition(".")[2]: module for module, alias in _PLAIN.findall(source.code)}
    for module, names in _FROM.findall(source.code):
        found |= {alias or name: f"{module}.{name}" for name, alias in re.findall(r"(\w+)(?: +as +(\w+))?", names)}
    return {name: whole for name, whole in found.items() if whole.partition(".")[0] not in ("pytest", "unittest")}


HELPERS = Helpers(_definition, call=_call, means=_means)
