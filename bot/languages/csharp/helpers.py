"""Attributes that derive from xUnit's and set `Skip`, and methods that skip."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.languages.csharp.declarations import Declaration, attribute_at, declaration_at, declarations
from bot.languages.csharp.skips import said_in, scope_of
from bot.syntax.findings import Helper, Skip
from bot.syntax.helpers import Definition, Helpers, qualifier, statement_call, texts
from bot.syntax.source import Source

_DERIVES = re.compile(r":\s*[\w.]*(?:Fact|Theory)Attribute\b")
_SETS_SKIP = re.compile(r"(?:\b(?:this|base)\.|(?<![\w.]))Skip\s*=>?(?!=)\s*([^;]*)")
_OTHER_WORK = "its attribute may do more than skip, which a plain [Fact] or [Theory] would not"


def _inner_skips(source: Source) -> Iterator[Skip]:
    if not _DERIVES.search(source.text):
        return
    for owner in filter(_is_a_test_attribute, source.once(declarations)):
        for match in _SETS_SKIP.finditer(source.code, *owner.body):
            if match[1].strip() != "null":
                yield Skip(
                    "Skip",
                    *match.span(),
                    scope_of(declaration_at(source, match.start())),
                    has_condition=not re.fullmatch(r'[$@"+\s]+', match[1]),
                    reason=". ".join(said_in(source, *match.span(1))),
                )


def _is_a_test_attribute(declaration: Declaration) -> bool:
    return any(base.endswith(("FactAttribute", "TheoryAttribute")) for base in declaration.bases)


def _definition(source: Source, skip: Skip) -> Definition | None:
    member = declaration_at(source, skip.start)
    if skip.decorates or not member or not member.owner or member.is_test:
        return None
    owner = member.owner
    if _is_a_test_attribute(owner):
        name, refusal = owner.name.removesuffix("Attribute"), "" if _only_skips(owner) else _OTHER_WORK
        parameters = _parameters(source, member)
        return Definition(name, owner.start, member.body, parameters, is_for_skipping=True, refusal=refusal)
    if member.kind != "method" or member.is_hook:
        return None
    is_shared = not member.words.isdisjoint(("public", "internal", "protected")) or "partial" in owner.words
    return Definition(
        member.name,
        member.start,
        member.body,
        _parameters(source, member),
        reach="tree" if is_shared else "file",
        is_method="static" not in member.words,
    )


def _only_skips(owner: Declaration) -> bool:
    """As far as its shape shows. The scan reads its constructor."""
    base = "TheoryAttribute" if "Theory" in owner.name else "FactAttribute"
    others = (member for member in owner.members if member.name != owner.name and "const" not in member.words)
    attributes = {attribute.name for attribute in owner.attributes}
    return owner.bases == (base,) and not any(others) and attributes <= {"AttributeUsage"}


def _parameters(source: Source, member: Declaration) -> tuple[str, ...]:
    opening = source.code.find("(", *member.head)
    if opening < 0:
        return ()
    names = (re.findall(r"\w+", text.partition("=")[0]) for text in texts(source, opening))
    return tuple(words[-1] for words in names if words)


def _call(source: Source, start: int, end: int) -> Skip | None:
    declaration = declaration_at(source, start)
    scope = scope_of(declaration)
    if attribute := attribute_at(source, start):
        if attribute.opening is not None and start > attribute.opening:
            return None
        return Skip(attribute.name, attribute.start, attribute.end, scope._replace(is_test=True), decorates=True)
    if not declaration or start < declaration.body[0] or not (call := statement_call(source, start, end)):
        return None
    return replace(call, scope=scope)


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    """A static method by its class, after which its file is named."""
    if call.decorates or source.path == helper.path:
        return True
    if qualifier(call) not in ("", "this", "base"):
        return helper.is_method or qualifier(call) in re.findall(r"\w+", helper.path.rpartition("/")[2])
    return not any(one.kind == "method" and one.name == helper.name for one in source.once(declarations))


HELPERS = Helpers(_definition, _inner_skips, _call, _means)
