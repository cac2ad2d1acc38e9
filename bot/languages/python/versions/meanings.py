"""What a name or an expression stands for, through the constants and the imports of a project."""

import ast
import re
from collections.abc import Collection, Sequence
from itertools import islice, pairwise

from bot.formulas import AllOf, AnyOf, Below, Formula, Not, Part, Unknown, operands_of, walk
from bot.languages.python.versions import libraries
from bot.languages.python.versions.bindings import Assigned, Binding, Imported, star_imports, visible_bindings
from bot.languages.python.versions.conditions import link_texts, may_act
from bot.languages.python.versions.modules import Modules
from bot.languages.python.versions.statements import Statement
from bot.languages.python.versions.values import (
    PYTHON_2,
    External,
    Literal,
    Module,
    Number,
    Numbers,
    Pieces,
    Text,
    Truth,
    Value,
    compared,
    first_items,
    item,
)
from bot.syntax.source import Source

_LARGEST = 300  # nodes in a constant's formula. Constants that are made of one another could double it at each step.


def names_a_version(formula: Formula) -> bool:
    return any(isinstance(part, Below) for part in walk(formula))


class Meanings:
    def __init__(self, modules: Modules, changed: Collection[str] = ()) -> None:
        """`changed` has the constants that some code sets from outside their module."""
        self._modules = modules
        self._changed = changed
        self._known: dict[tuple[Source, str, Statement | None], Value] = {}

    def formula(self, node: ast.expr, place: Statement, *, in_python_3: bool = False) -> Formula:
        """Of an expression whose truth alone matters."""
        match node:
            case ast.BoolOp():
                return self._joined(node, place, in_python_3)
            case ast.UnaryOp(ast.Not(), operand):
                return Not(self.formula(operand, place, in_python_3=in_python_3))
            case ast.Compare():
                return self._comparison(node, place, in_python_3)
        value = self.value(node, place)
        return value.formula if isinstance(value, Truth) else Unknown()

    def _joined(self, node: ast.BoolOp, place: Statement, in_python_3: bool) -> Formula:
        majors = (PYTHON_2, Not(PYTHON_2), Not(Not(PYTHON_2)))
        has_minor = any(self._compares_the_minor(operand, place) for operand in node.values)
        if has_minor:
            comparisons = [one for one in node.values if not isinstance(one, ast.BoolOp)]
            in_python_3 = any(self.formula(one, place) in majors for one in comparisons)
        operands: list[Formula] = []
        for operand in node.values:
            formula = self.formula(operand, place, in_python_3=in_python_3)
            if has_minor and formula in majors:  # the minor number would make no sense without it
                operands.append(formula)
            else:
                operands.append(Part(place.text_of(operand), formula))
            # To settle the test by a later operand would take this one away.
            if may_act(operand, lambda call: self.value(call, place) is not None):
                operands.append(Unknown())
                break
        if isinstance(node.op, ast.And):
            return AllOf(tuple(operands))
        return AnyOf(tuple(operands))

    def _compares_the_minor(self, node: ast.expr, place: Statement) -> bool:
        if not isinstance(node, ast.Compare):
            return False
        return any(self.value(side, place) == Number("python", 1) for side in (node.left, *node.comparators))

    def _comparison(self, node: ast.Compare, place: Statement, in_python_3: bool) -> Formula:
        sides = [self.value(side, place) for side in (node.left, *node.comparators)]
        match node:
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.List(items) | ast.Set(items)]):
                sides[1] = _tuple([self.value(one, place) for one in items])
        if None in sides:
            return Unknown()
        links: list[Formula] = []
        for operator, (left, right) in zip(node.ops, pairwise(sides), strict=True):
            links.append(compared(left, operator, right, in_python_3=in_python_3) or Unknown())
        if len(links) == 1:
            return links[0]
        if texts := link_texts(node, place):
            return AllOf(tuple(map(Part, texts, links)))
        return AllOf(tuple(links))

    def value(self, node: ast.expr, place: Statement) -> Value:
        match node:
            case ast.Constant(int() | str() as constant):
                return Literal(constant)
            case ast.Name(name):
                return self.of_name(place.source, name, place)
            case ast.Attribute(outer, name):
                return self._attribute(self.value(outer, place), name, place.source)
            case ast.Tuple(items):
                return _tuple([self.value(one, place) for one in items])
            case ast.Subscript(outer, ast.Constant(int() as index)):
                return item(self.value(outer, place), index)
            case ast.Subscript(outer, ast.Slice(None | ast.Constant(0), ast.Constant(int() as count), None)):
                return first_items(self.value(outer, place), count)
            case ast.Call(function, arguments, []):
                return self._call(function, arguments, place)
            case ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Compare():
                return _truth(self.formula(node, place))
        return None

    def _call(self, function: ast.expr, arguments: Sequence[ast.expr], place: Statement) -> Value:
        match function, arguments:
            case ast.Attribute(outer, "split"), [ast.Constant(".")]:
                text = self.value(outer, place)
                return Pieces(text.name) if isinstance(text, Text) else None
            case ast.Name("tuple"), [
                ast.GeneratorExp(
                    ast.Call(ast.Name("int"), [ast.Name(used)], []), [ast.comprehension(ast.Name(each), pieces, [])]
                )
            ] if used == each:
                return libraries.numbers_of(self.value(pieces, place))
            case ast.Name("tuple"), [ast.Call(ast.Name("map"), [ast.Name("int"), pieces], [])]:
                return libraries.numbers_of(self.value(pieces, place))
        called = self.value(function, place)
        if not isinstance(called, External):
            return None
        return libraries.result(called.name, [self.value(argument, place) for argument in arguments])

    def of_name(self, source: Source, name: str, place: Statement | None) -> Value:
        """With no place, as another module sees it."""
        if place and place.keyword != "def":
            place = place.scope
        key = (source, name, place)
        if key not in self._known:
            self._known[key] = None  # for a name that is made of itself
            self._known[key] = self._agreed(source, name, place)
        return self._known[key]

    def _agreed(self, source: Source, name: str, place: Statement | None) -> Value:
        bindings = visible_bindings(source, name, place)
        values = {self._bound(binding, name) for binding in bindings}
        for star in source.once(star_imports):
            values |= self._by_star(star, name, bindings)
        if not values:
            return External(name) if name in libraries.UNBOUND else None
        if len(values) > 1:
            return None
        return values.pop()

    def _by_star(self, star: Binding, name: str, others: Sequence[Binding]) -> set[Value]:
        module = None
        if isinstance(star.how, Imported):
            module = self._modules.find(star.how.module, star.statement.source.path)
        source = self._modules.source_of(module) if isinstance(module, Module) else None
        if not source:  # it may bring any name, but hardly one that the file imports too
            is_assigned_above = any(
                isinstance(other.how, Assigned) and other.statement.start < star.statement.start for other in others
            )
            return {None} if is_assigned_above else set()
        is_left_out = "__all__" in source.code and not re.search(rf"""["']{name}["']""", source.text)
        if name.startswith("_") or is_left_out:
            return set()
        value = self.of_name(source, name, None)
        if value is None and not visible_bindings(source, name, None):
            return set()
        return {value}

    def _bound(self, binding: Binding, name: str) -> Value:
        source = binding.statement.source
        match binding.how:
            case Imported(module, ""):
                return self._modules.find(module, source.path)
            case Imported(module, taken):
                return self._attribute(self._modules.find(module, source.path), taken, source)
            case Assigned() if name in self._changed and not binding.scope:
                return None
            case Assigned(value, None):
                return self.value(value, binding.statement)
            case Assigned(value, int() as index):
                return item(self.value(value, binding.statement), index)
        return None

    def _attribute(self, outer: Value, name: str, user: Source) -> Value:
        if isinstance(outer, Module):
            inner = self._modules.inside(outer, name)
            source = self._modules.source_of(outer)
            if self._modules.path_of(inner) or not source:
                return inner
            return self.of_name(source, name, None)
        value = libraries.attribute(outer, name)
        if isinstance(value, External):  # a package of the project's own need have no `__init__.py`
            return self._modules.find(value.name, user.path)
        return value


def _tuple(items: Sequence[Value]) -> Value:
    match items:
        case [Number(name, 0), *_] if all(one == Number(name, index) for index, one in enumerate(items)):
            return Numbers(name, len(items), is_full=True)
    literals = [one.value for one in items if isinstance(one, Literal)]
    if len(literals) < len(items):
        return None
    return Literal(tuple(literals))


def _truth(formula: Formula) -> Value:
    is_too_large = any(islice(walk(formula), _LARGEST, None))
    if is_too_large or not names_a_version(formula):
        return None
    return Truth(_without_parts(formula))


def _without_parts(formula: Formula) -> Formula:
    """Where a constant is used, no operand of its own can be dropped."""
    operands = tuple(map(_without_parts, operands_of(formula)))
    match formula:
        case Part():
            return operands[0]
        case Not():
            return Not(operands[0])
        case AllOf() | AnyOf():
            return type(formula)(operands)
    return formula
