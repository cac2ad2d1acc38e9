"""Which declaration each name in a Python file refers to, by the language's rules of scope."""

import ast
import re
import warnings
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.languages.python.lines import logical_lines
from bot.syntax.bindings import Binding
from bot.syntax.change import Change
from bot.syntax.source import Range, Source

Function = ast.FunctionDef | ast.AsyncFunctionDef
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
# Their strings are evaluated, or name something of the module.
_READS_STRINGS = re.compile(r"skipif|xfail|eval|exec|cast|TypeVar|ForwardRef|NewType|TypeAliasType|timeit")


@dataclass(eq=False)
class Namespace:
    node: ast.AST
    parent: "Namespace | None" = None
    bindings: dict[str, Binding] = field(default_factory=dict)
    outer_names: set[str] = field(default_factory=set)  # by `global` and `nonlocal`
    is_inspected: bool = False  # by `locals()` or the like, which may read any of its names


class Declared(NamedTuple):
    node: ast.AST
    namespace: Namespace


class _Parsed(NamedTuple):
    tree: ast.Module | None
    error_line: int = 1


def syntax_error(source: Source) -> int | None:
    parsed = source.once(_parsed)
    return None if parsed.tree else source.bounds(parsed.error_line)[0]


def _parsed(source: Source) -> _Parsed:
    return _parse(source.text)


def _parse(text: str) -> _Parsed:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Parsed(ast.parse(text))
    except SyntaxError as error:
        return _Parsed(None, error.lineno or 1)
    except (ValueError, RecursionError, MemoryError):
        return _Parsed(None)


def modules_of(change: Change) -> tuple["Module", "Module"]:
    """Before and after, each read as far as the change can matter."""
    old, new = change.before.once(Module), change.after.once(Module)
    changed = {at for start, end in change.removed for at in old.functions_between(start, end)}
    old.read_functions(changed)
    new.read_functions(at for at in list(new.unread) if (was := change.was_at(at)) is None or was in changed)
    for name in change.removed_words:
        was_declared = old.top.bindings.get(name, Binding(name)).declarations
        if any(change.is_at(at) is None for at in was_declared):
            old.read_uses(name)
            new.read_uses(name)
        elif was_declared:
            new.read_uses(name, only_one=True)
    return old, new


class Module:
    """Most of a file is in functions that a patch leaves alone, so their bodies are read only when asked for.

    Of a file in a newer Python, or in Cython, only the imports are read, and every other word counts as a use.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.parents: dict[ast.AST, ast.AST] = {}
        self.declared: dict[int, Declared] = {}  # by the offset of the name
        self.parameters: set[str] = set()
        self.passes: list[ast.Pass] = []
        self._uses: list[tuple[str, int, Namespace]] = []
        self._declarations: list[tuple[str, int]] = []
        self.unread: dict[int, Namespace] = {}  # the outermost functions, by where they begin
        whole = source.once(_parsed).tree
        self.top = Namespace(whole or _parse(_only_imports(source)).tree or ast.Module([], []))
        self._namespaces = [self.top]
        self._walk([(self.top.node, self.top)])
        self._functions = sorted(self.span(one.node) for one in self.unread.values() if isinstance(one.node, Function))
        if not whole:
            words = _NAME.finditer(source.text)
            self._uses += [(word[0], word.start(), self.top) for word in words if self._may_be_a_use(word.start())]
        self._resolve()
        if "globals(" in source.code:
            self.read_functions(list(self.unread))

    def functions_between(self, start: int, end: int) -> list[int]:
        first = bisect_left(self._functions, start, key=lambda function: function[1])
        last = bisect_right(self._functions, end, key=lambda function: function[0])
        return [function[0] for function in self._functions[first:last]]

    def read_functions(self, starts: Iterable[int]) -> None:
        for start in starts:
            if (namespace := self.unread.pop(start, None)) and isinstance(namespace.node, Function):
                self.parents.update(dict.fromkeys(namespace.node.body, namespace.node))
                self._walk([(statement, namespace) for statement in namespace.node.body])
                self._resolve()

    def read_uses(self, name: str, *, only_one: bool = False) -> None:
        """Of a name of the top level."""
        binding = self.top.bindings.setdefault(name, Binding(name))
        if only_one and binding.uses:
            return
        for at in self.source.once(_words).get(name, ()):
            self.read_functions(self.functions_between(at, at))
            if only_one and binding.uses:
                return

    @property
    def bindings(self) -> list[Binding]:
        return [binding for namespace in self._namespaces for binding in namespace.bindings.values()]

    def span(self, node: ast.stmt | ast.expr | ast.alias | ast.arg | ast.excepthandler | ast.pattern) -> Range:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts a line's bytes."""
        start = self.source.bounds(line)[0]
        return start + len(self.source.text[start : start + column].encode()[:column].decode(errors="ignore"))

    def _may_be_a_use(self, offset: int) -> bool:
        return offset not in self.declared and not self.source.in_comment(offset)

    def _walk(self, waiting: list[tuple[ast.AST, Namespace]]) -> None:
        """Without recursion, since a long chain of operators is a deep tree."""
        while waiting:
            node, namespace = waiting.pop()
            self._note(node, namespace)
            inner = namespace
            if isinstance(node, Function | ast.Lambda | ast.ClassDef | _Comprehension):
                self._namespaces.append(inner := Namespace(node, namespace))
            if isinstance(node, ast.comprehension) and namespace.parent and _is_first(node, namespace.node):
                inner, namespace = namespace, namespace.parent
            outside = set(_evaluated_outside(node))
            children = ast.iter_child_nodes(node)
            if isinstance(node, Function) and not _is_in_a_function(namespace):
                self.unread[self.span(node)[0]] = inner
                children = filter(None, outside)
            for child in children:
                self.parents[child] = node
                waiting.append((child, namespace if child in outside else inner))
            if isinstance(node, Function | ast.Lambda):
                self._note_parameters(node.args, inner)

    def _note_parameters(self, arguments: ast.arguments, namespace: Namespace) -> None:
        for argument in ast.iter_child_nodes(arguments):
            if isinstance(argument, ast.arg):
                self.parameters.add(argument.arg)
                self._declare(argument.arg, self.span(argument)[0], argument, namespace)

    def _note(self, node: ast.AST, namespace: Namespace) -> None:
        match node:
            case ast.Name():
                self._note_name(node, namespace)
            case ast.alias():
                name = node.asname or node.name.partition(".")[0]
                start, end = self.span(node)
                self._declare(name, end - len(name) if node.asname else start, node, namespace)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._declare(node.name, self.span(node)[0], node, namespace)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                self._declare(name, self.span(node)[0], node, namespace)
            case ast.Global() | ast.Nonlocal():
                namespace.outer_names.update(node.names)
                if isinstance(node, ast.Nonlocal):
                    self._uses += [(name, self.span(node)[0], namespace) for name in node.names]
            case ast.Constant(value=str(text)) if self._is_read_as_code(node):
                self._uses += [(name, self.span(node)[0], namespace) for name in _NAME.findall(text)]
            case ast.Pass():
                self.passes.append(node)

    def _note_name(self, node: ast.Name, namespace: Namespace) -> None:
        at, parent = self.span(node)[0], self.parents[node]
        if not isinstance(node.ctx, ast.Store) or isinstance(parent, ast.AugAssign):
            self._uses.append((node.id, at, namespace))
            namespace.is_inspected |= node.id == "locals"
            self.top.is_inspected |= node.id == "globals"
            return
        while isinstance(parent, ast.NamedExpr) and isinstance(namespace.node, _Comprehension) and namespace.parent:
            namespace = namespace.parent
        self._declare(node.id, at, node, namespace)

    def _is_read_as_code(self, string: ast.Constant) -> bool:
        """In an annotation, in `__all__`, in a doctest, or as a condition that pytest evaluates."""
        node: ast.AST = string
        while isinstance(parent := self.parents[node], ast.expr | ast.keyword):
            if isinstance(parent, ast.Subscript):  # as in Optional["Model"]
                return not ast.unparse(parent.value).endswith(("Literal", "environ", "modules"))
            if isinstance(parent, ast.Call):
                is_a_reason = isinstance(node, ast.keyword) and node.arg == "reason"
                called = self.source.code[slice(*self.span(parent.func))]
                is_a_call_of_xfail = called.endswith("pytest.xfail")
                is_evaluated = _READS_STRINGS.fullmatch(called.rpartition(".")[2]) and not is_a_call_of_xfail
                return called.startswith("__all__.") or bool(is_evaluated and not is_a_reason)
            node = parent
        if isinstance(parent, ast.Assign | ast.AugAssign | ast.AnnAssign):
            head = self.source.code[self.span(parent)[0] : self.span(string)[0]][:100]
            if re.match(r"__all__\b|\w+: *(?:\w+\.)?TypeAlias\b", head):
                return True
        is_annotation = node in (getattr(parent, "annotation", None), getattr(parent, "returns", None))
        return is_annotation or ">>> " in str(string.value)

    def _declare(self, name: str, at: int, node: ast.AST, namespace: Namespace) -> None:
        self.declared[at] = Declared(node, namespace)
        self._declarations.append((name, at))

    def _resolve(self) -> None:
        for name, at in self._declarations:
            namespace = self.declared[at].namespace
            if name not in namespace.outer_names:
                namespace.bindings.setdefault(name, Binding(name)).declarations.append(at)
        for name, at in self._declarations:
            if name in (namespace := self.declared[at].namespace).outer_names:
                binding = self._look_up(name, namespace)[-1]
                binding.declarations.append(at)
                binding.uses.append(at)  # another function sets it, so it stays
        for name, at, namespace in self._uses:
            for binding in self._look_up(name, namespace):
                if not self._is_recursive(binding, namespace):
                    binding.uses.append(at)
        self._declarations, self._uses = [], []

    def _look_up(self, name: str, start: Namespace) -> list[Binding]:
        """A class's body may read a name from outside before it sets its own, so there may be two."""
        found = []
        namespace = start
        while namespace.parent:
            is_a_class = isinstance(namespace.node, ast.ClassDef)
            if name in namespace.bindings and (namespace is start or not is_a_class):
                found.append(namespace.bindings[name])
                if not is_a_class:
                    return found
            namespace = namespace.parent
        return [*found, namespace.bindings.setdefault(name, Binding(name))]

    def _is_recursive(self, binding: Binding, namespace: Namespace) -> bool:
        return len(binding.declarations) == 1 and self.declared[binding.declarations[0]].node is namespace.node


def _words(source: Source) -> dict[str, list[int]]:
    found = defaultdict(list)
    for word in _NAME.finditer(source.text):
        found[word[0]].append(word.start())
    return found


def _is_in_a_function(namespace: Namespace) -> bool:
    while namespace.parent and not isinstance(namespace.node, Function):
        namespace = namespace.parent
    return namespace.parent is not None


def _evaluated_outside(node: ast.AST) -> Iterable[ast.AST | None]:
    """The children of a node with a namespace of its own that belong to the one around it."""
    if isinstance(node, Function):
        return [*node.decorator_list, node.args, node.returns]
    if isinstance(node, ast.Lambda):
        return [node.args]
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases, *node.keywords]
    if isinstance(node, ast.comprehension):
        return [node.iter]
    return []


def _is_first(loop: ast.comprehension, around: ast.AST) -> bool:
    return isinstance(around, _Comprehension) and around.generators[0] is loop


def _only_imports(source: Source) -> str:
    """The text, with each line emptied that is not part of an import at the top level."""
    kept: set[int] = set()
    for line in source.once(logical_lines):
        if not line.indent and re.match(r"(?:from [\w.]+ )?import ", source.code[line.start : line.end]):
            kept.update(range(source.line_of(line.start), source.line_of(line.end) + 1))
    lines = enumerate(source.text.split("\n"), 1)
    return "\n".join(text if number in kept else "" for number, text in lines)
