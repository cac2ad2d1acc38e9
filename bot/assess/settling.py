"""What a version test comes to on the supported versions. Every version from a minimum upwards is supported."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bot.assess.builds import Build, builds, floors_cited
from bot.assess.floors import Floor
from bot.formulas import AllOf, AnyOf, Below, Formula, Not, Part, Preprocessed, VersionTest, operands_of, walk


@dataclass(frozen=True)
class Settled:
    always: bool | None = None  # the result of the whole test, if it is the same on every supported version
    parts: Mapping[str, bool] = field(default_factory=dict)  # by text: the whole, or else the largest such operands
    floors: tuple[Floor, ...] = ()  # that those rest on; or with none, all that the test names
    is_reached: bool = True  # False if it stands in a branch that is dead itself


def settle(test: VersionTest, floors: Mapping[str, Floor]) -> Settled:
    """`floors` are those that hold for the test's file."""
    return _settle(test, tuple(floors.items()))


@lru_cache(maxsize=4096)  # each rule, remark and report asks again
def _settle(test: VersionTest, by_name: tuple[tuple[str, Floor], ...]) -> Settled:
    floors = dict(by_name)
    supported = _Versions.of(test, floors)
    if not supported.builds:
        return Settled(is_reached=False)
    parts = list(_settled_parts(test.condition, supported))
    if parts:  # what is so on any version at all is no work of a minimum
        any_version = _Versions.of(test, {name: replace(floor, minimum="", releases=()) for name, floor in by_name})
        parts = [part for part in parts if any_version.truth(part) is None]
    if not parts:
        return Settled(floors=floors_named([test.condition], floors))
    truths = {part.text: bool(supported.truth(part)) for part in parts}
    known = _with_minimum(parts, floors) or _with_minimum([test.condition, test.given], floors)
    if not known:
        return Settled()
    return Settled(supported.truth(test.condition), truths, known)


def names_in(test: VersionTest) -> list[str]:
    """Of the versions that it compares outside the preprocessor."""
    return sorted({part.name for part in walk(test.condition) if isinstance(part, Below)})


@dataclass(frozen=True)
class _Versions:
    floors: Mapping[str, Floor]
    builds: Sequence[Build]

    @classmethod
    def of(cls, test: VersionTest, floors: Mapping[str, Floor]) -> "_Versions":
        every = builds(_preprocessed([test.condition, test.given]), floors)
        return cls(floors, [build for build in every if _may_reach(test.given, floors, build)])

    def truth(self, formula: Formula) -> bool | None:
        truths = (_truth(formula, self.floors, build) for build in self.builds)
        first = next(truths, None)
        if first is None or any(truth is not first for truth in truths):
            return None
        return first


def _may_reach(given: Formula, floors: Mapping[str, Floor], build: Build) -> bool:
    conditions: tuple[Formula, ...] = (given,)
    if isinstance(given, AllOf):
        conditions = given.operands
    if not build.may_pass([one.text for one in conditions if isinstance(one, Preprocessed)]):
        return False
    return all(_truth(one, floors, build) is not False for one in conditions if not isinstance(one, Preprocessed))


def _with_minimum(formulas: Sequence[Formula], floors: Mapping[str, Floor]) -> tuple[Floor, ...]:
    return tuple(floor for floor in floors_named(formulas, floors) if floor.minimum)


def _settled_parts(formula: Formula, versions: _Versions) -> Iterator[Part]:
    if isinstance(formula, Part) and versions.truth(formula) is not None:
        yield formula
        return
    for operand in operands_of(formula):
        yield from _settled_parts(operand, versions)


def _truth(formula: Formula, floors: Mapping[str, Floor], build: Build) -> bool | None:
    match formula:
        case Below():
            return _below(formula, floors.get(formula.name))
        case Preprocessed(text):
            return build.truth(text)
        case Part(_, operand):
            return _truth(operand, floors, build)
        case Not(operand):
            inner = _truth(operand, floors, build)
            return None if inner is None else not inner
        case AllOf(operands):
            return _joined([_truth(operand, floors, build) for operand in operands], deciding=False)
        case AnyOf(operands):
            return _joined([_truth(operand, floors, build) for operand in operands], deciding=True)
    return None


def _below(test: Below, floor: Floor | None) -> bool | None:
    """Never true, since no supported version is the last."""
    if floor and floor.reaches(test.version, beyond=test.or_equal):
        return False
    return None


def _joined(truths: Sequence[bool | None], *, deciding: bool) -> bool | None:
    if deciding in truths:
        return deciding
    if None in truths:
        return None
    return not deciding


def _preprocessed(formulas: Sequence[Formula]) -> list[str]:
    return [part.text for formula in formulas for part in walk(formula) if isinstance(part, Preprocessed)]


def floors_named(formulas: Sequence[Formula], floors: Mapping[str, Floor]) -> tuple[Floor, ...]:
    names = {part.name for formula in formulas for part in walk(formula) if isinstance(part, Below)}
    names.update(floor.name.lower() for floor in floors_cited(_preprocessed(formulas), floors))
    return tuple(floors[name] for name in sorted(names) if name in floors)
