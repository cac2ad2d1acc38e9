"""The skips of xUnit, NUnit, MSTest and TUnit, and the attributes that .NET's own repositories add to xUnit."""

import re
from collections.abc import Iterator

from bot.languages.csharp.arguments import Argument, arguments
from bot.languages.csharp.declarations import Attribute, Declaration, declaration_at, declarations
from bot.syntax.braces import call_end, dotted_start
from bot.syntax.findings import Nature, Scope, Skip
from bot.syntax.positions import before
from bot.syntax.source import Source

# The properties of an attribute that skip, and those that say when.
REASONS = ("Skip", "AlwaysSkip", "Ignore", "IgnoreReason", "IgnoreMessage")
CONDITIONS = ("SkipWhen", "SkipUnless")
# These make a method a test, as well as skipping it.
CONDITIONAL_TESTS = ("ConditionalFact", "ConditionalTheory")
_ATTRIBUTES: dict[Nature, str] = {
    "plain": "Ignore|Skip",
    "defect": "ActiveIssue|QuarantinedTest",
    "conditional": (
        r"Skip(?:On|If|When|Unless|Non|For)[A-Z]\w*|\w+Condition|Conditional(?:Fact|Theory|Class|Assembly)"
        "|Explicit|Platform(?:Specific)?|M(?:in|ax)imumOSVersion"
    ),
}
_ANY_ATTRIBUTE = "|".join(_ATTRIBUTES.values())
_CALL = re.compile(
    r"\b(?:(?P<plain>Assert\.(?:Skip|Ignore|Inconclusive)|Skip\.Test)"
    r"|(?P<conditional>Assert\.Skip(?:When|Unless)|Skip\.(?:If|IfNot|When|Unless)|Assume\.That)"
    r"|throw\s+(?:new\s+)?(?:\w+\.)*?(?P<thrown>(?:SkipTest|Skip|Ignore)Exception)(?:\.ForSkip)?)(?=\s*\()"
)
_ON_A_ROW = re.compile(r'\.(Ignore|WithSkip)(?=\(\s*[$@]*")|\b(Skip)\s*=\s*[$@]*"+')
_ROW = re.compile(r"\b(?:TestCaseData|TestFixtureData|TheoryDataRow)\b")
# Most files that hold a needle have none of this, and need not be lexed.
_MAY_SKIP = re.compile(
    rf"[\[,:.]\s*+(?:{_ANY_ATTRIBUTE})(?:Attribute)?\s*+(?:[\],]|(?<!\.Skip)\()"
    rf"|(?:{'|'.join(REASONS)}|Explicit)\s*+="
    r"|Assert\.(?:Skip|Ignore|Inc)|Assume\.|Skip\.|(?:Skip|Ignore)\w*Exception|WithSkip"
)
_FRAMEWORK = re.compile(r"\b(?:Xunit|NUnit|TUnit|UnitTesting)\b")
_OF_TESTS = re.compile(r"Fact|Theory|Test|Data")
_NOTHING = ("null", "false", '""')


def skips(source: Source) -> Iterator[Skip]:
    if not _MAY_SKIP.search(source.text):
        return
    for declaration in source.once(declarations):
        if declaration.attributes and _may_be_skipped(source, declaration):
            for attribute in declaration.attributes:
                yield from _of_attribute(source, declaration, attribute)
    yield from _calls(source)
    if _ROW.search(source.code):
        yield from _of_rows(source)


def scope_of(declaration: Declaration | None) -> Scope:
    if not declaration or not declaration.name:
        return Scope()
    return Scope(".".join(declaration.path), declaration.is_test, declaration.body[0])


def _may_be_skipped(source: Source, declaration: Declaration) -> bool:
    """Libraries for databases and mapping have an [Ignore] too."""
    if declaration.kind == "other":
        return declaration.head[0] == declaration.head[1]  # the whole assembly
    if declaration.is_test or any(member.is_test for member in declaration.members):
        return True
    if declaration.kind == "method":  # a project's own attribute may make it a test
        is_beside_tests = declaration.owner is not None and re.search(r"Tests?(?![a-z])", declaration.owner.name)
        return "public" in declaration.words and bool(is_beside_tests) and source.once(_names_a_framework)
    is_marked = any(attribute.name in ("TestFixture", "TestClass") for attribute in declaration.attributes)
    return is_marked or re.search(r"(?:Test|Spec|Fixture|Fact)s?(?![a-z])", declaration.name) is not None


def _names_a_framework(source: Source) -> bool:
    return _FRAMEWORK.search(source.code) is not None


def _of_attribute(source: Source, declaration: Declaration, attribute: Attribute) -> Iterator[Skip]:
    given = arguments(source, attribute)
    if nature := _nature(attribute, given):
        reason = _reason(source, [one for one in given if one.name not in (*REASONS, "Until")], attribute)
        until = "".join(f" until {one.value[1:11]}" for one in given if one.name == "Until")
        yield _decorating(source, declaration, attribute, attribute.name, attribute[1:3], nature, reason + until)
    if not _OF_TESTS.search(attribute.name):
        return
    when: Nature = "conditional" if any(one.name in CONDITIONS for one in given) else "plain"
    for one in given:
        if one.name in REASONS and one.value not in _NOTHING:
            reason = _reason(source, [one, *(other for other in given if other.name == "Reason")], attribute)
            yield _decorating(source, declaration, attribute, one.name, one.extent, when, reason)
        elif (one.name, one.value) == ("Explicit", "true"):
            reason = _reason(source, [other for other in given if other.name == "Reason"], attribute)
            yield _decorating(source, declaration, attribute, one.name, one.extent, "conditional", reason)


def _nature(attribute: Attribute, given: list[Argument]) -> Nature | None:
    if attribute.name in CONDITIONAL_TESTS and all(one.name for one in given):
        return None  # with no condition of its own, it only lets other attributes skip
    return next((nature for nature, names in _ATTRIBUTES.items() if re.fullmatch(names, attribute.name)), None)


def _decorating(
    source: Source,
    declaration: Declaration,
    attribute: Attribute,
    name: str,
    extent: tuple[int, int],
    nature: Nature,
    reason: str,
) -> Skip:
    scope = scope_of(declaration)
    return Skip(
        name,
        *extent,
        scope._replace(is_test=bool(scope.name)),
        nature,
        lead=attribute.start,
        decorates=True,
        has_condition=is_under_its_own_directive(source, extent[0], declaration),
        reason=reason,
        edition=2,
    )


def is_under_its_own_directive(source: Source, offset: int, declaration: Declaration) -> bool:
    """An `#if` has the attribute, and not what it stands before."""
    depth = 0
    for keyword in re.findall(r"#[ \t]*(if|el|endif)", source.code[offset : declaration.head[0]]):
        if keyword != "if" and not depth:
            return True
        depth += (keyword == "if") - (keyword == "endif")
    return False


def _reason(source: Source, given: list[Argument], attribute: Attribute) -> str:
    """With the text of the file's own constants."""
    said = []
    for one in given:
        if attribute.name == "ActiveIssue" and one.value.isdecimal():  # its older form
            said.append(f"#{one.value}")
        said += said_in(source, *one.extent)
    return re.sub(r"\b(Issue)(?=\d+\b)", r"\1 #", ". ".join(said))  # as a test of it would be named


def said_in(source: Source, start: int, end: int) -> list[str]:
    names = re.findall(r"(?<![\w.])(?<!nameof\()\w++(?!\s*=)", source.code[start:end])
    constants = source.once(_constants)
    return [*source.strings(start, end), *(constants[name] for name in names if name in constants)]


def _constants(source: Source) -> dict[str, str]:
    found = (one for one in source.once(declarations) if {"const", "string"} <= one.words)
    return {one.name: ". ".join(source.strings(*one.body)) for one in found}


def _calls(source: Source) -> Iterator[Skip]:
    for call in _CALL.finditer(source.code):
        start, end = dotted_start(source, call.start()), call_end(source, call.end())
        is_a_branch = source.code.endswith(("?", ":"), 0, before(source, start)) and bool(call["thrown"])
        yield Skip(
            call["thrown"] or call[0],
            start,
            end,
            scope_of(declaration_at(source, start)),
            "conditional" if call["conditional"] else "plain",
            has_condition=bool(call["conditional"]) or is_a_branch,
            reason=". ".join(said_in(source, call.end(), end)),
            edition=2,
        )


def _of_rows(source: Source) -> Iterator[Skip]:
    """In the code that makes a test's data. Which test takes it is not followed."""
    for match in _ON_A_ROW.finditer(source.code):
        declaration = declaration_at(source, match.start())
        if not declaration or match.start() < declaration.head[0]:
            continue
        if _ROW.search(source.code, declaration.head[0], match.start()):
            scope = scope_of(declaration)._replace(is_test=False)
            end = call_end(source, match.end())
            yield Skip(match[1] or match[2], match.start(), end, scope, edition=2)
