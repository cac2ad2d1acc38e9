"""Works out what an expression has to do with Node's version, through constants and imports."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from bot.formulas import AnyOf, Below, Formula, Not
from bot.languages.javascript.node import values
from bot.languages.javascript.node.conditions import logic_of
from bot.languages.javascript.node.names import NAMES, Binding, bindings_of, exports_of, module_at, text_of
from bot.languages.javascript.node.values import Builtin, Module, Pieces, Regex, Truth, Value
from bot.syntax.source import Source
from bot.syntax.terms import Term, formula_of, names_a_version
from bot.syntax.trees import ancestor, is_field, items_of, type_of
from bot.syntax.versions import Files

_TRANSPARENT = ("parenthesized_expression", "as_expression", "non_null_expression", "satisfies_expression")
_GLOBALS = ("process", "Number", "parseInt", "parseFloat", "globalThis", "global")
_TO_NUMBER = re.compile(
    r"\(?(\w+)(?::\w+)?\)?=>(?:\+\1|Number\(\1\)|(?:Number\.)?parseInt\(\1(?:,10)?\))"
)  # with no spaces
_REARRANGES = r"\s*(?:\.\s*(?:shift|unshift|pop|splice|reverse|sort|fill|copyWithin)\b|\[[^]]*\]\s*[-+*/]?=(?!=))"
_FAKES_THE_VERSION = re.compile(
    r"process\.versions?(?:\.node)?\s*=(?!=)|\(\s*process(?:\.versions\s*,|\s*,\s*['\"`]versions?['\"`])"
)
_DEEPEST = 60  # expressions, one inside the other


class Evaluator:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._depth = 0
        self._constants: dict[tuple[str, int], Value] = {}

    def term(self, source: Source, node: Node, known: Sequence[int] = ()) -> Term:
        """`known` are the version's first numbers, where an operand before it has tested them."""
        operator, operands = logic_of(node)
        if not operator or self._depth > _DEEPEST:
            return Term(*node.byte_range, meaning=self._meaning(source, node, known))
        terms = []
        self._depth += 1
        for operand in operands:
            terms.append(self.term(source, operand, known))
            if operator == "and":
                known = max(known, values.exactly(formula_of(terms[-1])), key=len)
        self._depth -= 1
        term = Term(*node.byte_range, operator, tuple(terms))
        if operator == "or" and (implied := tuple(_implied(terms))):
            return replace(term, meaning=AnyOf(implied))
        return term

    def _meaning(self, source: Source, node: Node, known: Sequence[int]) -> Formula | None:
        if node.type != "binary_expression":
            value = self.value(source, node)
            if isinstance(value, Truth):
                return value.formula
            return None
        left = self.value(source, node.child_by_field_name("left"))
        right = self.value(source, node.child_by_field_name("right"))
        return values.compared(left, type_of(node.child_by_field_name("operator")), right, known)

    def value(self, source: Source, node: Node | None) -> Value:
        if not node or node.has_error or self._depth > _DEEPEST:
            return None
        self._depth += 1
        value = self._value(source, node)
        self._depth -= 1
        return value

    def _value(self, source: Source, node: Node) -> Value:
        if node.type in _TRANSPARENT:
            return self.value(source, items_of(node)[0])
        if node.type in NAMES:
            return self._named(source, node)
        if node.type in ("member_expression", "subscript_expression"):
            return self._member(self._owner(source, node), self._key(source, node))
        if node.type == "call_expression":
            return self._called(source, node)
        if node.type == "binary_expression" or logic_of(node).operator:
            formula = formula_of(self.term(source, node))
            return Truth(formula) if names_a_version(formula) else None
        if node.type == "unary_expression" and node.children[0].type == "+":
            return values.call(Builtin("Number"), [self.value(source, node.child_by_field_name("argument"))])
        return _literal(node.type, text_of(source, node))

    def _owner(self, source: Source, node: Node) -> Value:
        """`process.versions?.node` is written for where there is no Node."""
        owner = self.value(source, node.child_by_field_name("object"))
        if isinstance(owner, Builtin) and node.child_by_field_name("optional_chain"):
            return None
        return owner

    def _key(self, source: Source, node: Node) -> Value:
        if name := node.child_by_field_name("property"):
            return text_of(source, name)
        return self.value(source, node.child_by_field_name("index"))

    def _member(self, owner: Value, key: Value) -> Value:
        if isinstance(owner, Module) and isinstance(key, str):
            return self.exported(owner.source, key)
        return values.member(owner, key)

    def _called(self, source: Source, node: Node) -> Value:
        function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if not function or not listed or listed.type != "arguments":
            return None
        arguments = [self.value(source, argument) for argument in items_of(listed)]
        if function.type == "member_expression":
            return values.method(self._owner(source, function), str(self._key(source, function)), arguments)
        if text_of(source, function) == "require" and len(arguments) == 1:
            return self._module(source, arguments[0])
        return values.call(self.value(source, function), arguments)

    def _module(self, source: Source, specifier: Value) -> Value:
        if not isinstance(specifier, str):
            return None
        if specifier in ("process", "node:process"):
            return Builtin("process")
        if library := re.fullmatch(r"semver(?:/functions(/\w+)(?:\.js)?)?", specifier):
            return Builtin("semver" + (library[1] or "").replace("/", "."))
        module = module_at(specifier, source, self._files)
        if not module:
            return None
        return Module(module)

    def exported(self, source: Source, name: str) -> Value:
        exports = source.once(exports_of)
        found = []
        for value, origin in exports.get(name, exports.get("*", [])):
            if not origin:
                found.append(self.value(source, value))
            elif self._depth <= _DEEPEST:
                self._depth += 10  # modules may pass each other's exports on
                own_name = name if value.type == "*" else text_of(source, value)
                found.append(self._member(self._module(source, self.value(source, origin)), own_name))
                self._depth -= 10
        if name not in exports:
            found = [value for value in found if value is not None]
        if len(found) != 1:
            return None
        return found[0]

    def _named(self, source: Source, use: Node) -> Value:
        bindings = bindings_of(source, use)
        name = text_of(source, use)
        if name == "process" and source.once(_fakes_the_version):
            return None
        if not bindings and name in _GLOBALS:
            return Builtin(name)
        if len(bindings) != 1:
            return None
        (binding,) = bindings
        if statement := _import_of(binding.name):
            return self._imported(source, binding.name, statement)
        if not _is_set_before(binding, use):
            return None
        key = source.path, binding.name.start_byte
        if key not in self._constants:
            self._constants[key] = None  # while it is worked out
            self._constants[key] = self._bound(source, binding.name)
        if isinstance(self._constants[key], Pieces) and re.search(re.escape(name) + _REARRANGES, source.code):
            return None
        return self._constants[key]

    def _imported(self, source: Source, name: Node, statement: Node) -> Value:
        module = self._module(source, self.value(source, statement.child_by_field_name("source")))
        if name.parent and name.parent.type == "import_specifier":
            return self._member(module, text_of(source, name.parent.child_by_field_name("name")))
        if isinstance(module, Module) and type_of(name.parent) == "import_clause":
            return self._member(module, "default")
        return module

    def _bound(self, source: Source, target: Node) -> Value:
        """What a name, or a pattern around it, is given in its declaration."""
        parent = target.parent
        if not parent:
            return None
        if parent.type == "variable_declarator":
            return self.value(source, parent.child_by_field_name("value"))
        if parent.type == "array_pattern":
            index = sum(child.type == "," for child in parent.children if child.end_byte <= target.start_byte)
            return values.member(self._bound(source, parent), index)
        if parent.type == "object_pattern":
            key = text_of(source, target.child_by_field_name("key") or target)
            return self._member(self._bound(source, parent), key)
        if parent.type in ("pair_pattern", "assignment_pattern"):  # a value that is known needs no default
            return self._bound(source, parent)
        return None


def _literal(kind: str, text: str) -> Value:
    if kind == "number" and re.fullmatch(r"0|[1-9]\d{0,8}", text):
        return int(text)
    if kind in ("string", "template_string") and not re.search(r"[\\$]", text):
        return text[1:-1]
    if kind == "regex":
        return Regex(text)
    if kind == "arrow_function" and _TO_NUMBER.fullmatch("".join(text.split())):
        return Builtin("Number")
    return None


def _fakes_the_version(source: Source) -> bool:
    return _FAKES_THE_VERSION.search(source.text) is not None


def _import_of(name: Node) -> Node | None:
    statement = ancestor(name, "import_statement")
    return statement if statement.parent else None


def _is_set_before(binding: Binding, use: Node) -> bool:
    """A `var` is undefined until its statement has run, and that may be under a condition."""
    declarator = ancestor(binding.name, "variable_declarator")
    statement = declarator.parent
    if not statement or not binding.scope.start_byte <= declarator.start_byte < binding.scope.end_byte:
        return False
    if statement.type == "lexical_declaration":
        return True
    around = statement.parent
    if around and around.type == "export_statement":
        around = around.parent
    is_unconditional = around is not None and (around == binding.scope or around.parent == binding.scope)
    is_in_a_body = around is not None and (not around.parent or is_field(around, "body", binding.scope.type))
    return is_unconditional and is_in_a_body and binding.name.start_byte <= use.start_byte


def _implied(alternatives: Sequence[Term]) -> Iterator[Formula]:
    """`major > 18 || (major === 18 && minor >= 17)` holds from 18.17 on, which neither of its halves shows."""
    formulas = [formula_of(one) for one in alternatives]
    for term in alternatives:
        while term.operator == "brackets":
            (term,) = term.operands
        if term.operator != "and" or len(term.operands) != 2:
            continue
        major, minor = values.exactly(formula_of(term.operands[0])), formula_of(term.operands[1])
        has_later_ones = len(major) == 1 and Not(Below(values.NODE, str(major[0] + 1))) in formulas
        if has_later_ones and isinstance(minor, Not) and isinstance(minor.operand, Below):
            yield minor
