"""The uses of a name whose only declaration, or only definition, a change took out.

All `#if` branches are seen at once. Uses are looked for in the file, in those compiled with it, and for a definition in
every file that has its prototype. Another declaration will do if every build that has the use has it too. `#ifdef X`
only asks, and is no use. What stood under a dead version test is not looked for, since no supported compiler saw it. A
name in `std`, a keyword or a common name of the C library is taken to come from the toolchain.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.languages.c.branches import conditions_at
from bot.languages.c.declarations import Declaration, declaration_at
from bot.languages.c.mentions import (
    WORD,
    Use,
    always_reached,
    can_mean,
    context_at,
    is_within,
    local_meant,
    mentions,
    type_of_variable,
    uses_within,
    words_of,
)
from bot.languages.c.other_files import (
    INCLUDE,
    are_apart,
    is_compiled_alone,
    is_included,
    may_meet,
    namespace_openings,
    namespace_uses,
    naming,
    words_of_macros,
)
from bot.languages.c.overloads import arity, fits, uses_of_unnamed
from bot.languages.c.trees import code_of
from bot.syntax.change import Change, Fault
from bot.syntax.source import Range, Source

# A workaround that declares one of these stands in for the compiler or the standard library, which has its own.
_STANDARD = re.compile(
    r"""__(?:builtin|has|cpp|atomic|sync|u?int\d)\w* | _(?:Static_assert|Bool|Alignas|Alignof|Noreturn|Pragma|Atomic)
      | __(?:attribute|declspec|(?:force)?inline|restrict|device|host|global|func|FUNCTION|PRETTY_FUNCTION)(?:__)?
      | std | u?int(?:_least|_fast)?(?:\d+|ptr|max)_t | s?size_t | ptrdiff_t | nullptr_t
      | bool | true | false | const | constexpr | inline | restrict | noexcept | nullptr | override | final | NULL
      | static_assert | thread_local | align(?:as|of) | offsetof | assert | errno | va_\w+
      | M_[A-Z0-9_]+ | NAN | INFINITY
      | (?:U?INT\d*|U?L?LONG|SIZE|FLT|DBL|CHAR)_(?:MIN|MAX|EPSILON|BIT) | v?(?:f|s|sn)?printf | (?:m|c|re)alloc | free
      | mem(?:cpy|move|set|cmp) | strn?(?:len|cpy|cat|cmp|casecmp|dup) | strto(?:u?ll?|f|d) | is(?:nan|inf|finite)
      | (?:f?abs|fmin|fmax|fma|l?l?round|l?l?rint|trunc|floor|ceil|sqrt|pow)f?
      | (?:exp2?|log(?:2|10|1p)?|a?(?:sin|cos|tan)h?)f?""",
    re.VERBOSE,
)
_USING_NAMESPACE = re.compile(r"\busing\s+namespace\s+(?:\w*::)*(\w+)\s*;")
_OF_STD = re.compile(
    r"(?:w?string|string_view|vector|array|(?:unordered_)?(?:map|set)|list|deque|pair|tuple|optional|function|"
    r"(?:unique|shared)_ptr|make_\w+|cout|cerr|cin|endl|\w*stream|to_string|move|swap|min|max|sort|find|mutex|thread)"
)


class _Placed(NamedTuple):
    source: Source
    declared: Declaration


def faults(change: Change) -> Iterator[Fault]:
    """What stood under a dead version test is no loss, since no supported compiler ever saw it."""
    for lost in lost_declarations(change):
        if not change.was_supported(lost.at):
            continue
        if lost.is_local:
            yield from _uses_of_local(change, lost)
        elif _is_standard(lost) or _is_declared_again(change, lost):
            continue
        elif lost.kind == "namespace":
            yield from _uses_of_namespace(change, lost.name)
        elif _owner_stays(change, lost):
            yield from _LostName(change, lost).faults()
    yield from uses_of_unnamed(change)
    yield from _uses_of_directives(change)
    yield from _uses_of_headers(change)


def lost_declarations(change: Change) -> list[Declaration]:
    words = (word for extent in change.removed for word in WORD.finditer(change.before.code, *extent))
    found = (declaration_at(change.before, *word.span()) for word in words)
    return [declared for declared in found if declared]


def _is_lost(change: Change, offset: int) -> bool:
    return change.is_at(offset) is None and change.was_supported(offset)


def _still_used(source: Source, offset: int, name: str, what: str = "declaration") -> Fault:
    return Fault(source, offset, f"`{name}` is still used here, and the patch would take out its only {what}")


def _is_standard(declared: Declaration) -> bool:
    if declared.path:
        return "std" in declared.path
    return declared.kind != "variable" and _STANDARD.fullmatch(declared.name) is not None


def _is_declared_again(change: Change, lost: Declaration) -> bool:
    """By what takes the removed branch's place, with no code between. That spares a search of the tree."""
    now = _remains_of(change, (lost.at, len(change.before.code)))[0]
    declarations, uses = mentions(change.after, lost.name)
    alike = [one for one in declarations if (one.path, one.defines, one.is_local) == (lost.path, lost.defines, False)]
    alike = [one for one in alike if arity(change.after, one) == arity(change.before, lost)]
    if not alike or any(now <= use.at < alike[0].at for use in uses):
        return False
    is_as_before = all(one.is_qualified == lost.is_qualified for one in alike)
    return is_as_before and always_reached(change.after, max(now - 1, 0), [one.at for one in alike], lost.name)


def _uses_of_namespace(change: Change, name: str) -> Iterator[Fault]:
    if not namespace_openings(change.files, name):
        yield from (_still_used(source, at, name) for source, at in namespace_uses(change.files, name))


def _uses_of_local(change: Change, lost: Declaration) -> Iterator[Fault]:
    after, scope = change.after, _remains_of(change, lost.scope)
    if not after.code[slice(*scope)].strip():
        return
    declarations = mentions(after, lost.name).declarations
    uses = [use for use in uses_within(after, lost.name, scope) if can_mean(after, use, lost)]
    if not uses and lost.kind in ("variable", "parameter", "label"):
        uses = _through_macros(change, lost.name, scope)
    for use in uses:
        around = [one.at for one in declarations if one.is_local and is_within(use.at, one.scope)]
        if always_reached(after, use.at, around, lost.name) or _is_dead(change, use, after):
            continue
        if not _LostName(change, lost).is_declared_for(after, use):
            yield _still_used(after, use.at, lost.name)
            return


def _through_macros(change: Change, name: str, scope: Range) -> list[Use]:
    calls = re.compile(r"\b[A-Z][A-Z0-9_]{2,}\b").finditer(change.after.code, *scope)
    return [Use(call.start()) for call in calls if name in words_of_macros(change.files, change.after, call.span())]


def _remains_of(change: Change, extent: Range) -> Range:
    """Where what is left of a part of `before` stands in `after`."""
    start, end = extent
    low = bisect_right(change.kept, start, key=lambda one: one.before + one.length)
    high = bisect_left(change.kept, end, key=lambda one: one.before)
    if low >= high:
        return (0, 0)
    first, last = change.kept[low], change.kept[high - 1]
    return first.after + max(start - first.before, 0), last.after + min(end - last.before, last.length)


def _owner_stays(change: Change, lost: Declaration) -> bool:
    """The members of a class that has gone are not looked for: its own name shows what still needs it."""
    if not lost.is_member or not lost.statement or not lost.statement.parent:
        return True
    if change.is_at(lost.statement.parent.start_byte) is not None:
        return True
    return bool(lost.owner) and any(one.kind == "type" for one in mentions(change.after, lost.owner).declarations)


def _is_dead(change: Change, use: Use, source: Source) -> bool:
    """It stands under `#if 0`, or under an `#ifdef` of a macro that only the removed code defined."""
    for condition in conditions_at(source, use.at):
        tested = re.fullmatch(r"defined[\s(]+(\w+)[\s)]*(?:&&[^|]*)?", condition.text)
        if condition.holds and (condition.text == "0" or (tested and is_undefined_now(change, tested[1]))):
            return True
    return False


def is_undefined_now(change: Change, name: str) -> bool:
    """Whether the change took out all that defined a macro."""
    was_defined = any(one.kind == "macro" for one in mentions(change.before, name).declarations)
    return was_defined and not any(mentions(other, name).declarations for other in naming(change.files, name))


@dataclass(frozen=True)
class _LostName:
    change: Change
    lost: Declaration

    def faults(self) -> Iterator[Fault]:
        """The first use in each file."""
        for source in self._users():
            for use in mentions(source, self.lost.name).uses:
                if what := self._lacking(source, use):
                    yield _still_used(source, use.at, self.lost.name, what)
                    break
        if self._has_linkage and self.lost.is_qualified and not self._is_defined:
            for source, declared in self._left:
                if declared.owner == self.lost.owner and _is_virtual(source, declared):
                    yield _still_used(source, declared.at, self.lost.name, "definition")
        if self.lost.is_member and "virtual" in code_of(self.change.before, self.lost.statement):
            yield from self._overrides()

    def _overrides(self) -> Iterator[Fault]:
        """If nothing is left for them to override."""
        virtual = [
            one for one in self._left if _is_virtual(*one) or "= 0" in code_of(one.source, one.declared.statement)
        ]
        if all("override" in code_of(source, declared.statement) for source, declared in virtual):
            for source, declared in virtual:
                if re.search(rf":[^;{{]*\b{self.lost.owner}\b[^;{{]*\{{", source.code):
                    yield _still_used(source, declared.at, self.lost.name)

    def is_declared_for(self, source: Source, use: Use) -> bool:
        """By something that is not local."""
        own = mentions(source, self.lost.name).declarations
        places = [
            one.at for one in own if self._serves(source, use, source, one) and (use.macro or one.scope[0] <= use.at)
        ]
        if places and always_reached(source, use.at, places, self.lost.name):
            return True
        headers = (one for one in self._left if one.source.path != source.path)
        return any(
            self._serves(source, use, other, declared) and self._is_in_reach(other, declared, source)
            for other, declared in headers
        )

    def _is_in_reach(self, other: Source, declared: Declaration, user: Source) -> bool:
        if is_compiled_alone(other) and (is_compiled_alone(user) or declared.kind not in ("macro", "symbol")):
            return is_included(self.change.files, other) and may_meet(self.change.files, other, user)
        return may_meet(self.change.files, other, user)

    def _users(self) -> Iterator[Source]:
        files, after = self.change.files, self.change.after
        yield after
        for source in naming(files, self.lost.name):
            if source.path == after.path or not mentions(source, self.lost.name).uses:
                continue
            if self._has_linkage or not are_apart(files, after, source):
                yield source

    def _lacking(self, source: Source, use: Use) -> str:
        """What the use would be left without, if anything."""
        change = self.change
        if not self._may_have_meant_it(source, use) or _is_dead(change, use, source):
            return ""
        if not self.lost.is_qualified and not self.is_declared_for(source, use) and self._saw_it(source, use):
            return "declaration"
        if self._has_linkage and not self._is_defined and self._has_prototype(source, use):
            return "definition"
        return ""

    def _may_have_meant_it(self, source: Source, use: Use) -> bool:
        lost = self.lost
        if use.form == "presence" or local_meant(source, lost.name, use):
            return False
        if use.form == "member" and (lost.is_member or lost.is_qualified):
            receiver = _type_of_receiver(source, use)
            return lost.owner in receiver or receiver[:1] != ["std"]
        # A call finds a function in the namespaces of its arguments too.
        is_call = lost.kind == "function" and use.form == "plain" and not (lost.is_member or lost.is_qualified)
        return can_mean(source, use, lost) or (is_call and source.code.startswith(f"{lost.name}(", use.at))

    def _saw_it(self, source: Source, use: Use) -> bool:
        after = self.change.after
        if source.path == after.path:
            return bool(use.macro) or use.at >= _remains_of(self.change, self.lost.scope)[0]
        if is_compiled_alone(after) and use.macro and use.macro not in after.once(words_of):
            return False
        return may_meet(self.change.files, after, source)

    def _serves(self, source: Source, use: Use, holder: Source, declared: Declaration) -> bool:
        if declared.is_local or declared.is_qualified:
            return False
        if fits(source, use, arity(self.change.before, self.lost)) and not fits(source, use, arity(holder, declared)):
            return False
        if self.lost.kind == "type" and self.lost.defines and not declared.defines:
            return re.compile(r"\w+\s*(?:const\s*)?[*&]").match(source.code, use.at) is not None
        if use.form == "member" and declared.is_member and self.lost.owner in _type_of_receiver(source, use):
            is_base = re.search(rf"\b{self.lost.owner}\b[^;{{]*:[^;{{]*\b{declared.owner}\b", self.change.after.code)
            return declared.owner == self.lost.owner or is_base is not None
        is_overload = declared.kind == self.lost.kind == "function" and declared.path == self.lost.path
        return is_overload or can_mean(source, use, declared)

    def _has_prototype(self, source: Source, use: Use) -> bool:
        """Whether the use leads to a declaration of what was defined, and not to a namesake of the file's own."""
        own = mentions(source, self.lost.name).declarations
        if any(one.defines and not one.is_local and can_mean(source, use, one) for one in own):
            return False
        return any(
            declared.owner == self.lost.owner and may_meet(self.change.files, other, source)
            for other, declared in self._left
        )

    @cached_property
    def _has_linkage(self) -> bool:
        return self.lost.defines and self.lost.kind in ("function", "variable") and not self.lost.is_member

    @cached_property
    def _left(self) -> list[_Placed]:
        """The name's declarations in all files."""
        name = self.lost.name
        found = (
            _Placed(one, declared) for one in naming(self.change.files, name) for declared in mentions(one, name)[0]
        )
        return [one for one in found if not one.declared.is_local]

    @cached_property
    def _is_defined(self) -> bool:
        for source, declared in self._left:
            is_seen = source.path == self.change.after.path or not is_compiled_alone(source)
            is_shared = is_seen or not code_of(source, declared.statement).startswith("static")
            if declared.defines and declared.owner == self.lost.owner and is_shared:
                return True
        return False


def _is_virtual(source: Source, declared: Declaration) -> bool:
    return re.search(r"\b(?:virtual|override)\b(?!.*=\s*0)", code_of(source, declared.statement)) is not None


def _type_of_receiver(source: Source, use: Use) -> list[str]:
    return type_of_variable(source, use.before, use.at)


def _uses_of_directives(change: Change) -> Iterator[Fault]:
    """The names that only a removed `using namespace` brought into reach."""
    before, after = change.before, change.after
    staying = set(_USING_NAMESPACE.findall(after.code))
    for directive in _USING_NAMESPACE.finditer(before.code):
        if not _is_lost(change, directive.start()) or directive[1] in staying:
            continue
        opening = before.inside(directive.start())
        end = len(before.code)
        if opening is not None:
            end = before.closing(opening)
        scope = _remains_of(change, (directive.end(), end))
        holders = list(dict.fromkeys(namespace_openings(change.files, directive[1])))
        for name in dict.fromkeys(WORD.findall(after.code, *scope)):
            # The file's own declarations come first, since they spare parsing the others.
            fault = next(_unqualified(after, name, scope, directive[1]), None)
            if fault and _is_member(name, directive[1], holders):
                yield fault


def _is_member(name: str, namespace: str, holders: Sequence[Source]) -> bool:
    if namespace == "std" and _OF_STD.fullmatch(name):
        return True
    for source in holders:
        declarations = mentions(source, name).declarations if name in source.text else []
        if any(one.owner == namespace and not one.is_local for one in declarations):
            return True
    return False


def _unqualified(source: Source, name: str, scope: Range, namespace: str) -> Iterator[Fault]:
    declarations, uses = mentions(source, name)
    for use in uses:
        if use.form != "plain" or not is_within(use.at, scope) or namespace in context_at(source, use.at):
            continue
        if not any(is_within(use.at, one.scope) and can_mean(source, use, one) for one in declarations):
            yield Fault(
                source, use.at, f"`{name}` needs the `using namespace {namespace}` that the patch would take out"
            )
            return


def _uses_of_headers(change: Change) -> Iterator[Fault]:
    """The names that only a header declares, whose `#include` has gone."""
    after = change.after
    for include in INCLUDE.finditer(change.before.text):
        if not _is_lost(change, include.start(1)) or not (header := _header(change, include[1])):
            continue
        if may_meet(change.files, header, after):
            continue
        for name in sorted(after.once(words_of).keys() & header.once(words_of).keys()):
            offered = [one for one in mentions(header, name).declarations if _is_offered(one)]
            if offered and (use := _first_undeclared(change, offered)):
                yield Fault(after, use.at, f"`{name}` is declared in {header.path}, which would no longer be included")


def _is_offered(declared: Declaration) -> bool:
    return not (declared.is_local or declared.is_member or declared.kind == "namespace" or _is_standard(declared))


def _first_undeclared(change: Change, offered: Sequence[Declaration]) -> Use | None:
    after, name = change.after, _LostName(change, offered[0])
    for use in mentions(after, offered[0].name).uses:
        is_meant = use.form != "presence" and any(can_mean(after, use, one) for one in offered)
        if is_meant and not local_meant(after, offered[0].name, use) and not name.is_declared_for(after, use):
            return use
    return None


def _header(change: Change, spelled: str) -> Source | None:
    for folder in PurePosixPath(change.after.path).parents:
        for path in (folder / spelled, folder / "include" / spelled):
            if ".." not in path.parts and not path.is_absolute() and (found := change.files.source(str(path))):
                return found
    return None
