"""What a name means, through the imports of a project's files. Nothing is executed."""

import ast
import re
import sys
from collections import defaultdict
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.languages.python.modules import Binding, Definition, Function, Module, last_name, literal, parsed
from bot.syntax.governed import Project

_IMPORTS = re.compile(
    r"(?m)^[ \t]*(?:from|import) (?:[^\n(\\]|\\\r?\n)*+(?:\([^)]*+)?|\bpytest_plugins\b[^])]{0,2000}|import_module\(.*"
)


class Place(NamedTuple):
    module: Module
    node: ast.AST


class Dotted(NamedTuple):
    """A module, or something in one that is not the project's. A relative import is spelt from the tree's root."""

    parts: tuple[str, ...]
    importer: PurePosixPath | None  # None if it is spelt from the root


Meaning = Place | Dotted


class Audience(NamedTuple):
    """The files whose tests can reach the code of one."""

    modules: list[Module]
    unparsed: list[str]


class Imports:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._pending: set[object] = set()  # imports and bases may go in a circle
        self.module = cache(self._parse)
        self.audience = cache(self._audience)
        self.lineage = cache(self._lineage)
        self._imported = cache(self._imported_by)
        self._find = cache(self._module_named)

    def _parse(self, path: str) -> Module | None:
        source = self._project.source(path)
        if source:
            return parsed(source)
        return None

    @cached_property
    def _files(self) -> dict[str, list[PurePosixPath]]:
        """By the last part of their modules' names."""
        found = defaultdict(list)
        for file in (PurePosixPath(path) for path in self._project.paths if path.endswith(".py")):
            found[_as_module(file).name].append(file)
        return found

    def _module_named(self, dotted: Dotted) -> Module | None:
        file = self._file_named(dotted)
        if file:
            return self.module(str(file))
        return None

    def _file_named(self, dotted: Dotted) -> PurePosixPath | None:
        parts, importer = dotted
        if not parts or (importer and parts[0] in sys.stdlib_module_names):
            return None
        files = [file for file in self._files.get(parts[-1], ()) if _as_module(file).parts[-len(parts) :] == parts]
        if not importer:
            files = [file for file in files if _as_module(file).parts == parts]
        return max(files, key=lambda file: self._nearness(file, dotted), default=None)

    def _nearness(self, file: PurePosixPath, dotted: Dotted) -> tuple[bool, int, bool]:
        """A package's folder is seldom on the path, and the importer's own folders often are."""
        root = _as_module(file).parents[len(dotted.parts) - 1]
        shared = set(file.parents).intersection((dotted.importer or file).parents)
        return str(root / "__init__.py") not in self._project.paths, len(shared), root in shared

    def meanings(self, module: Module, node: ast.AST) -> list[Meaning]:
        """All that a name or an attribute may stand for."""
        if isinstance(node, ast.Attribute):
            return [found for owner in self.meanings(module, node.value) for found in self.member(owner, node.attr)]
        if not isinstance(node, ast.Name):
            return []
        runs_later = False
        for inner, scope in module.steps_up(node):
            if not isinstance(scope, Definition | ast.Module) or not isinstance(inner, ast.stmt):
                continue
            if isinstance(scope, Function):
                runs_later = True
                if local := _local(module, scope, node.id):
                    return [found for binding in local for found in self._bound_to(module, binding)]
            elif runs_later and isinstance(scope, ast.Module):
                return self.named(module, scope, node.id)
            elif not runs_later and (known := self.named(module, scope, node.id, inner.lineno)):
                return known
        return []

    def named(self, module: Module, scope: ast.AST, name: str, before: int | None = None) -> list[Meaning]:
        """What a name stands for at the end of a module or a class, or before a line of it."""
        question = (scope, name, before)
        if question in self._pending:
            return []
        self._pending.add(question)
        found = [one for node in module.live(scope, name, before) for one in self._bound_to(module, node)]
        for other in self.star_imported(module, scope):
            if not found and _exports(other, name):
                found = self.named(other, other.tree, name)
        self._pending.remove(question)
        return found

    def star_imported(self, module: Module, scope: ast.AST) -> list[Module]:
        stars = module.bindings(scope).get("*", ())
        return list(filter(None, (self._find(_origin(module, module.parents[star])) for star in reversed(stars))))

    def member(self, owner: Meaning, name: str) -> list[Meaning]:
        if isinstance(owner, Dotted):
            module = self._find(owner)
            if module and (found := self.named(module, module.tree, name)):
                return found
            return [owner._replace(parts=(*owner.parts, name))]
        for place in self.lineage(owner):
            if isinstance(place, Place) and (found := self.named(*place, name)):
                return found
        return []

    def _bound_to(self, module: Module, node: Binding | ast.arg) -> list[Meaning]:
        statement = module.parents[node]
        if isinstance(node, ast.alias) and isinstance(statement, ast.ImportFrom):
            return self.member(_origin(module, statement), node.name)
        if isinstance(node, ast.alias):
            parts = tuple(node.name.split("."))
            return [Dotted(parts if node.asname else parts[:1], module.file)]
        value = module.assigned(node)
        if value and isinstance(module.parents[statement], ast.Module | ast.ClassDef):  # it may be another name for one
            others = self.meanings(module, value)
            if others and all(isinstance(other, Place) and isinstance(other.node, Definition) for other in others):
                return others
        return [Place(module, node)]

    def _lineage(self, place: Place) -> list[Meaning]:
        """A class and its bases, in the order in which they are searched."""
        if not isinstance(place.node, ast.ClassDef) or place in self._pending:
            return []
        self._pending.add(place)
        found: list[Meaning] = [place]
        for base in (node for written in place.node.bases for node in _names_in(written)):
            for meaning in self.meanings(place.module, base) or [Dotted(tuple(ast.unparse(base).split(".")), None)]:
                found += self.lineage(meaning) if isinstance(meaning, Place) else [meaning]
        self._pending.remove(place)
        return list(reversed(dict.fromkeys(reversed(found))))  # a shared base comes after all that derive from it

    def _audience(self, origin: Module) -> Audience:
        """Those that import it, in any number of steps, and all below a `conftest.py` or a package that does."""
        audience = Audience([], [])
        paths = [origin.source.path]
        seen = set(paths)
        for path in paths:
            if not (module := self.module(path)):
                audience.unparsed.append(path)
                continue
            audience.modules.append(module)
            fresh = [other for other in self._importers(module) if other not in seen and other.endswith(".py")]
            paths += dict.fromkeys(fresh)
            seen.update(fresh)
        return audience

    def _importers(self, module: Module) -> list[str]:
        candidates = self._project.holding(_as_module(module.file).name, module.source, _IMPORTS)
        found = [path for path in candidates if self._may_import(path, module.file)]
        if module.file.stem in ("conftest", "__init__"):
            folder = "".join(f"{part}/" for part in module.file.parent.parts)
            found += [path for path in self._project.paths if path.startswith(folder)]
        return found

    def _may_import(self, path: str, file: PurePosixPath) -> bool:
        importer = self.module(path)
        return not importer or file in self._imported(importer)

    def _imported_by(self, module: Module) -> set[PurePosixPath]:
        """With the packages that those are in."""
        names = [dotted for node in module.parents for dotted in _imported_at(module, node)]
        steps = {name._replace(parts=name.parts[: last + 1]) for name in names for last in range(len(name.parts))}
        return set(filter(None, map(self._file_named, steps)))


def _imported_at(module: Module, node: ast.AST) -> list[Dotted]:
    if isinstance(node, ast.Import):
        return [Dotted(tuple(alias.name.split(".")), module.file) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        origin = _origin(module, node)
        return [origin._replace(parts=(*origin.parts, alias.name)) for alias in node.names]
    names_plugins = isinstance(node, ast.Assign) and last_name(node.targets[0]) == "pytest_plugins"
    if names_plugins or (isinstance(node, ast.Call) and last_name(node) == "import_module"):
        texts = [text for text in map(literal, ast.walk(node)) if isinstance(text, str)]
        return [Dotted(tuple(text.strip(".").split(".")), module.file) for text in texts]
    return []


def _exports(module: Module, name: str) -> bool:
    """Whether `import *` takes the name."""
    lists = [module.assigned(node) for node in module.live(module.tree, "__all__")]
    if len(lists) == 1 and isinstance(lists[0], ast.List | ast.Tuple):
        return name in map(literal, lists[0].elts)
    return not name.startswith("_")


def _local(module: Module, function: Function, name: str) -> list[Binding | ast.arg]:
    arguments = [node for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg) and node.arg == name]
    return [*arguments, *module.bindings(function).get(name, ())]


def _as_module(file: PurePosixPath) -> PurePosixPath:
    if file.stem == "__init__":
        return file.parent
    return file.with_suffix("")


def _origin(module: Module, statement: ast.AST) -> Dotted:
    assert isinstance(statement, ast.ImportFrom)
    parts = tuple(filter(None, (statement.module or "").split(".")))
    if not statement.level:
        return Dotted(parts, module.file)
    return Dotted((*module.file.parts[: -statement.level], *parts), None)


def _names_in(base: ast.AST) -> list[ast.AST]:
    """`Base` of `Base[int]`, and both of `with_metaclass(Meta, Base)`."""
    if isinstance(base, ast.Name | ast.Attribute):
        return [base]
    if isinstance(base, ast.Subscript):
        return _names_in(base.value)
    return [name for child in ast.iter_child_nodes(base) for name in _names_in(child)]
