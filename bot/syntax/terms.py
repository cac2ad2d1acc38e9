"""A condition's AND, OR and NOT with their offsets: their formula, and the edits that drop dead operands."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.formulas import AllOf, AnyOf, Below, Formula, Not, Part, Unknown, operands_of, walk
from bot.syntax.edits import Edit
from bot.syntax.macros.switch import Unresolved
from bot.syntax.source import Source

Operator = Literal["and", "or", "not", "brackets"]
UPGRADE = "it tells the user to upgrade"
MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}


@dataclass(frozen=True)
class Term:
    start: int
    end: int
    operator: Operator | None = None
    operands: tuple["Term", ...] = ()
    meaning: Formula | None = None  # of one with no operands; of an OR, what else makes it true

    def text(self, source: Source) -> str:
        return " ".join(source.without_comments(self.start, self.end).split())

    def walk(self) -> Iterator["Term"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


def comparison(name: str, sign: str, version: Sequence[int], length: int | None = None) -> Formula:
    """The version in use is on the left. With a length, only that many of its numbers are compared."""
    below = Below(name, ".".join(map(str, version)))
    up_to = Below(name, below.version, or_equal=True)
    if length:
        *leading, last = [*version, *[0] * length][:length]
        up_to = Below(name, ".".join(map(str, [*leading, last + 1])))
        if any(version[length:]):
            below = up_to
    equal = AllOf((Not(below), up_to))
    by_sign: dict[str, Formula] = {
        "<": below,
        "<=": up_to,
        "==": equal,
        "!=": Not(equal),
        ">=": Not(below),
        ">": Not(up_to),
    }
    return by_sign[sign]


def names_a_version(formula: Formula) -> bool:
    return any(isinstance(part, Below) for part in walk(formula))


def on_the_newest(formula: Formula) -> bool | None:
    """Its result on versions later than all that it names. The other side is the one that a minimum can make dead."""
    results = [on_the_newest(operand) for operand in operands_of(formula)]
    if isinstance(formula, Below):
        return False
    if isinstance(formula, AllOf) and False in results:
        return False
    if isinstance(formula, AnyOf) and True in results:
        return True
    if None in results or not isinstance(formula, AllOf | AnyOf | Not | Part):
        return None
    if isinstance(formula, Not):
        return not results[0]
    if isinstance(formula, Part):
        return results[0]
    return isinstance(formula, AllOf)


def formula_of(term: Term) -> Formula:
    return _joined(term, [formula_of(operand) for operand in term.operands])


def condition_of(source: Source, whole: Term) -> Part:
    """Operands are known by their text, so one whose text means something else nearby is no `Part`."""
    meanings: dict[str, set[Formula]] = defaultdict(set)
    for term in whole.walk():
        meanings[term.text(source)].add(formula_of(term))

    def with_parts(term: Term) -> Formula:
        formula = _joined(term, [with_parts(operand) for operand in term.operands])
        if term is whole or len(meanings[term.text(source)]) > 1:
            return formula
        return Part(term.text(source), formula)

    return Part(whole.text(source), with_parts(whole))


def _joined(term: Term, operands: list[Formula]) -> Formula:
    match term.operator:
        case "and":
            return AllOf(tuple(operands))
        case "or" if term.meaning:
            return AnyOf((*operands, term.meaning))
        case "or":
            return AnyOf(tuple(operands))
        case "not":
            return Not(operands[0])
        case "brackets":
            return operands[0]
    return term.meaning or Unknown()


def narrowed(source: Source, whole: Term, settled: Mapping[str, bool]) -> list[Edit]:
    """Drops the operands that have a result. Raises Unresolved."""
    edits = sorted(_narrowed(source, whole, settled))
    if not edits:
        raise Unresolved("its dead part is no operand that could be dropped")
    if any(span.is_comment for start, end, _ in edits for span in source.spans_in(start, end, end - start)):
        raise Unresolved("a comment inside this condition would be lost")
    return edits


def _narrowed(source: Source, term: Term, settled: Mapping[str, bool]) -> Iterator[Edit]:
    kept = _kept(source, term, settled)
    for index, operand in enumerate(term.operands):
        if operand in kept:
            yield from _narrowed(source, operand, settled)
            if term.operator in ("and", "or"):
                yield from _without_brackets(source, operand, settled)
        elif operand.start < kept[0].start:
            yield Edit(operand.start, term.operands[index + 1].start)
        else:
            yield Edit(term.operands[index - 1].end, operand.end)


def _kept(source: Source, term: Term, settled: Mapping[str, bool]) -> Sequence[Term]:
    if term.operator not in ("and", "or"):
        return term.operands
    changes_nothing = term.operator == "and"
    return [one for one in term.operands if settled.get(one.text(source)) is not changes_nothing] or term.operands


def _without_brackets(source: Source, term: Term, settled: Mapping[str, bool]) -> Iterator[Edit]:
    """If only one plain operand is left in them, and they keep no words apart."""
    if term.operator != "brackets":
        return
    (inner,) = term.operands
    kept = _kept(source, inner, settled)
    is_one_operand = len(kept) == 1 < len(inner.operands) and kept[0].operator not in ("and", "or")
    touches_a_word = source.text[term.start - 1].isalpha() or source.text[term.end : term.end + 1].isalpha()
    if is_one_operand and not touches_a_word:
        yield Edit(term.start, inner.start)
        yield Edit(inner.end, term.end)
