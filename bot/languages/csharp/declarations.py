"""A file's types and their members, each with its attributes. No statement is parsed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.syntax.limits import REACH, check_nesting
from bot.syntax.positions import items
from bot.syntax.source import Range, Source

_DIRECTIVE = re.compile(r"(?m)^[ \t]*+#.*")
_SPACE = re.compile(r"[\s;]*+")
_SIGN = re.compile(r"[\[({;=]")
_ATTRIBUTE = re.compile(
    r"(?:(assembly|module|method|type|return)\s*:(?!:)\s*)?((?:\w++(?:\.|::))*+(\w++))(?:<[^()]*>)?\s*"
)
_NAMESPACE = re.compile(r"namespace\s+([\w.]+)")
_TYPE = re.compile(r"(?:\w++\s++)*?(?:record\s+)?(class|struct|interface|record|enum)\s+@?(\w+)")
_LAST_NAME = re.compile(r"(?<!\w)(\w++)\s*+(?:<[\w\s,]*+>\s*+)?\Z")
_GENERIC = re.compile(r"<[^<>]*+>|\([^()]*+\)")
_MODIFIER = re.compile(r"public|private|protected|internal|static|async|override|virtual|new|readonly|abstract|sealed")
_OF_A_TEST = re.compile(
    r"\w*(?:Fact|Theory|Test|TestMethod)(?:On\w+)?|TestCase(?:Source)?|InlineData|MemberData|DataRow"
)
_OF_A_HOOK = re.compile(r"\w*(?:SetUp|TearDown)|(?:Test|Class)(?:Initialize|Cleanup)")
_HOOK = re.compile(r"(?:Initialize|Dispose|SetUp|TearDown)(?:Async)?")


class Attribute(NamedTuple):
    name: str  # with no namespace, and no `Attribute` at its end
    start: int
    end: int
    opening: int | None  # of its arguments
    section: int  # the square bracket that it stands in


@dataclass(frozen=True, eq=False)
class Declaration:
    kind: Literal["type", "method", "other"]
    name: str
    namespace: str
    owner: "Declaration | None"
    attributes: tuple[Attribute, ...]
    start: int  # of its first attribute
    head: Range
    words: frozenset[str]  # those before its name, such as `abstract`
    body: Range  # inside its braces, or after its arrow
    end: int
    bases: tuple[str, ...] = ()
    members: list["Declaration"] = field(default_factory=list)

    @property
    def path(self) -> tuple[str, ...]:
        """Its name, after those of the types around it."""
        return (*self.owner.path, self.name) if self.owner else (self.name,)

    @property
    def is_hook(self) -> bool:
        """The runner calls it for each test of its class."""
        is_constructor = self.owner is not None and self.name == self.owner.name
        return is_constructor or bool(_HOOK.fullmatch(self.name)) or self._has(_OF_A_HOOK)

    @property
    def is_test(self) -> bool:
        """An override inherits the attribute that makes it one."""
        if self.kind != "method" or self.is_hook:
            return False
        inherits = {"public", "override"} <= self.words and self.owner and re.search("Test|Spec", self.owner.name)
        return bool(inherits) or self._has(_OF_A_TEST)

    def _has(self, name: re.Pattern[str]) -> bool:
        return any(name.fullmatch(attribute.name) for attribute in self.attributes)


def declarations(source: Source) -> list[Declaration]:
    """In the file's order. Ask with `source.once`."""
    code = _DIRECTIVE.sub(lambda match: " " * len(match[0]), source.code)
    return list(_Parser(source, code).between(0, len(code), "", None))


def declaration_at(source: Source, offset: int) -> Declaration | None:
    """The innermost."""
    every = source.once(declarations)
    index = bisect_right(every, offset, key=lambda declaration: declaration.start) - 1
    found = every[index] if index >= 0 else None
    while found and offset >= found.end:
        found = found.owner
    return found


def attribute_at(source: Source, offset: int) -> Attribute | None:
    declaration = declaration_at(source, offset)
    if not declaration:
        return None
    return next((attribute for attribute in declaration.attributes if attribute.start <= offset < attribute.end), None)


@dataclass(frozen=True)
class _Parser:
    source: Source
    code: str  # with no directives

    def between(self, at: int, limit: int, namespace: str, owner: Declaration | None) -> Iterator[Declaration]:
        while (at := self._next(at)) < limit:
            start = at
            attributes, at = self._attributes(at, limit)
            head, name_end, body, end = self._extent(at, limit, is_empty=self._is_global(start))
            if not owner and (named := _NAMESPACE.match(self.code, *head)):
                inner = f"{namespace}.{named[1]}".lstrip(".")
                if self.code[end - 1] == ";":
                    namespace = inner
                check_nesting(10 * inner.count("."))  # each level takes some of Python's own stack
                yield from self.between(*body, inner, None)
            else:
                kind, name, words, bases = self._head(head, name_end, owner)
                found = Declaration(kind, name, namespace, owner, attributes, start, head, words, body, end, bases)
                if owner:
                    owner.members.append(found)
                yield found
                if kind == "type" and len(found.path) < 20:
                    yield from self.between(*body, namespace, found)
            at = max(end, start + 1)

    def _next(self, at: int) -> int:
        space = _SPACE.match(self.code, at)
        return space.end() if space else at

    def _is_global(self, start: int) -> bool:
        """Such attributes are for no declaration."""
        return re.match(r"\[\s*(?:assembly|module)\s*:", self.code[start : start + 40]) is not None

    def _attributes(self, at: int, limit: int) -> tuple[tuple[Attribute, ...], int]:
        found = []
        is_global = self._is_global(at)
        while at < limit and self.code[at] == "[" and self._is_global(at) == is_global:
            for start, end in items(self.source, at):
                if match := _ATTRIBUTE.match(self.code, self._next(start), end):
                    opening = match.end() if self.code.startswith("(", match.end()) else None
                    last = self.source.closing(opening) if opening else match.end(2)
                    found.append(Attribute(match[3].removesuffix("Attribute"), match.start(2), last, opening, at))
            at = self._next(self.source.closing(at))
        return tuple(found), at

    def _extent(self, start: int, limit: int, *, is_empty: bool) -> tuple[Range, int | None, Range, int]:
        """Its head, where its parameters begin, its body and its end."""
        if is_empty:
            return (start, start), None, (start, start), start
        at, parameters = start, None
        while sign := _SIGN.search(self.code, at, limit):
            here = sign.start()
            if sign[0] == ";":
                return (start, here), parameters, (here, here), here + 1
            if sign[0] == "=":
                end = self._semicolon(here, limit)
                return (start, here), parameters, (here + 1 + self.code.startswith("=>", here), end), end + 1
            at = self.source.closing(here)
            if sign[0] == "{":
                return (start, here), parameters, (here + 1, at - 1), at
            if sign[0] == "(" and parameters is None and self._name_before(start, here):  # or it opens a tuple type
                parameters = here
        return (start, limit), None, (limit, limit), limit

    def _semicolon(self, at: int, limit: int) -> int:
        around = self.source.inside(at)
        while (at := self.code.find(";", at + 1, limit)) >= 0:
            if self.source.inside(at) == around:
                return at
        return limit

    def _name_before(self, start: int, end: int) -> str:
        name = _LAST_NAME.search(self.code, max(start, end - 500), end)
        return name[1] if name and not _MODIFIER.fullmatch(name[1]) else ""

    def _head(
        self, head: Range, parameters: int | None, owner: Declaration | None
    ) -> tuple[Literal["type", "method", "other"], str, frozenset[str], tuple[str, ...]]:
        start, end = head
        text = self.code[start : min(end, start + REACH)]
        if named := _TYPE.match(text):
            return "type", named[2], frozenset(text[: named.start(2)].split()), _bases(text[named.end() :])
        words = frozenset(self.code[start : min(parameters or end, start + REACH)].split())
        if parameters and owner:
            return "method", self._name_before(start, parameters), words, ()
        return "other", self._name_before(start, end), words, ()


def _bases(rest: str) -> tuple[str, ...]:
    """From what follows a type's name."""
    count = 1
    while count:
        rest, count = _GENERIC.subn("", rest)
    listed = re.split(r"\bwhere\b", rest)[0].partition(":")[2]
    return tuple(names[-1] for base in listed.split(",") if (names := re.findall(r"\w+", base)))
