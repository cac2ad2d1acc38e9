"""A condition on versions, in the same terms for every language. `bot.assess.settling` says what it comes to."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Below:
    """The version in use is lower than this one. Every comparison is made of these."""

    name: str  # in lower case, as under `versions` in the config: python, numpy, node, gcc
    version: str
    or_equal: bool = False


@dataclass(frozen=True)
class Preprocessed:
    """An expression of the C preprocessor. Its macros hold other values with each compiler."""

    text: str


@dataclass(frozen=True)
class Unknown:
    """Anything else. It may be true or false."""


@dataclass(frozen=True)
class Not:
    operand: "Formula"


@dataclass(frozen=True)
class AllOf:
    """With no operand, it is true."""

    operands: tuple["Formula", ...] = ()


@dataclass(frozen=True)
class AnyOf:
    """With no operand, it is false."""

    operands: tuple["Formula", ...] = ()


@dataclass(frozen=True)
class Part:
    """The whole of a condition, or an operand that a patch could drop from it."""

    text: str  # as it is written, on one line
    operand: "Formula"


Formula = Below | Preprocessed | Unknown | Not | AllOf | AnyOf | Part


@dataclass(frozen=True)
class VersionTest:
    condition: Part  # of a skip: when it applies, unless `skips_if` says otherwise
    ecosystem: str = ""  # whose manifests give its minimums
    given: Formula = AllOf()  # what holds wherever it is evaluated, by the branches around it
    stays: str = ""  # why it is meant to stay whatever it comes to, as a clause
    skips_if: bool | None = None  # the result that keeps a test from running, as False does in `runIf`


def operands_of(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, AllOf | AnyOf):
        return formula.operands
    if isinstance(formula, Not | Part):
        return (formula.operand,)
    return ()


def walk(formula: Formula) -> Iterator[Formula]:
    yield formula
    for operand in operands_of(formula):
        yield from walk(operand)
