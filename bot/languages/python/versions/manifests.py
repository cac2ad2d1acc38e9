"""The minimum versions in `pyproject.toml`, `setup.cfg` and `setup.py`. The last is read, and never run."""

import ast
import configparser
import re
import tomllib
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from packaging.utils import canonicalize_name

from bot.languages.python.versions.requirements import Written, from_poetry, minimums_of
from bot.syntax.versions import Minimum

_BUILD_TOOLS = re.compile(r"\b(?:setuptools|distutils|skbuild|cx_Freeze)\b")
_POETRY_CONDITIONS = ("optional", "markers", "python", "platform")
_DEEPEST = 10  # variables that stand for one another


def minimums(name: str, text: str) -> Sequence[Minimum] | None:
    """None if the file describes no package. Raises ValueError."""
    if name == "pyproject.toml":
        return _of_pyproject(text)
    if name == "setup.cfg":
        return _of_setup_cfg(text)
    return _of_setup_py(text)


def _of_pyproject(text: str) -> list[Minimum] | None:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML ({error})") from None
    project, poetry = _table(document, "project"), _table(document, "tool", "poetry")
    if not (project or poetry or "build-system" in document):
        return None
    of_poetry = {entry.name: entry for entry in _poetry_minimums(text, poetry)}
    start = _offset(text, r"^[ \t]*\[project\]")
    python = None
    if isinstance(allowed := project.get("requires-python"), str):
        python = Written(allowed, _line(text, r"^[^#\n]*\brequires-python\b", start))
    elif "python" in of_poetry:
        python = Written(f">={of_poetry['python'].version}", of_poetry["python"].line)
    listed = project.get("dependencies")
    if not isinstance(listed, list):  # with that list, Poetry's table only adds to what its lock file holds
        return minimums_of(python, []) + [entry for entry in of_poetry.values() if entry.name != "python"]
    start = _offset(text, r"^[ \t]*(?:project\.)?dependencies\s*=", start)
    return minimums_of(python, [_quoted(text, one, start) for one in listed if isinstance(one, str)])


def _poetry_minimums(text: str, poetry: dict[str, Any]) -> Iterator[Minimum]:
    start = _offset(text, r"^[ \t]*\[tool\.poetry\.dependencies\b")
    extras = [names for names in _table(poetry, "extras").values() if isinstance(names, list)]
    optional = {canonicalize_name(str(name)) for names in extras for name in names}
    for name, entry in _table(poetry, "dependencies").items():
        constraint = entry
        if isinstance(entry, dict) and not any(map(entry.get, _POETRY_CONDITIONS)):
            constraint = entry.get("version")
        if not isinstance(constraint, str) or canonicalize_name(name) in optional:
            continue
        line = _line(text, rf"""^(?:[ \t"']*|\[tool\.poetry\.dependencies\.){re.escape(name)}["' \t]*[=\].]""", start)
        if name == "python":
            yield from minimums_of(Written(from_poetry(constraint), line), [])
        else:
            yield from minimums_of(None, [Written(name + from_poetry(constraint), line)])


def _table(document: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        inner = document.get(key)
        if not isinstance(inner, dict):
            return {}
        document = inner
    return document


def _quoted(text: str, requirement: str, start: int) -> Written:
    """A marker's quotes may be escaped in the file, so only what is before them is sought."""
    head = re.split("[\"']", requirement)[0]
    return Written(requirement, _line(text, rf"""^[^#\n]*["']{re.escape(head)}""", start))


def _offset(text: str, pattern: str, start: int = 0) -> int:
    """Where the first match begins, or else `start`. The parsers keep no places."""
    match = re.compile(pattern, re.MULTILINE).search(text, start)
    if not match:
        return start
    return match.start()


def _line(text: str, pattern: str, start: int) -> int:
    return text.count("\n", 0, _offset(text, pattern, start)) + 1


def _of_setup_cfg(text: str) -> list[Minimum] | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(f"it is not a valid INI file ({str(error).splitlines()[0]})") from None
    if not (parser.has_section("options") or parser.has_option("metadata", "name")):
        return None
    start = _offset(text, r"^\[options\]")
    python = None
    if allowed := parser.get("options", "python_requires", fallback=""):
        python = Written(allowed.partition("#")[0], _line(text, r"^python_requires\b", start))
    start = _offset(text, r"^install_requires\b", start)
    listed = parser.get("options", "install_requires", fallback="").split("\n")
    # On one line, setuptools parts requirements at semicolons. Read as one, they are invalid or have a marker.
    return minimums_of(python, [Written(one, _line(text, rf"^[^#\n]*{re.escape(one)}", start)) for one in listed])


def _of_setup_py(text: str) -> list[Minimum] | None:
    if not _BUILD_TOOLS.search(text):  # any module may have this name
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            script = _Script(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError("it cannot be parsed as Python") from None
    if len(script.setups) != 1:
        return []
    arguments = script.arguments(script.setups[0])
    python = script.text(arguments.get("python_requires"))
    return minimums_of(python, script.texts(arguments.get("install_requires")))


class _Script:
    """A variable is followed only if it is set once, at the top level, and nothing could take from it afterwards."""

    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        self._parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        calls = (node for node in self._parents if isinstance(node, ast.Call))
        self.setups = [call for call in calls if _last_name(call.func) == "setup"]

    def arguments(self, call: ast.Call) -> dict[str, ast.expr]:
        found = {}
        for keyword in call.keywords:
            if keyword.arg:
                found[keyword.arg] = keyword.value
                continue
            match self._followed(keyword.value):
                case ast.Dict(keys, values):
                    if None not in keys:
                        pairs = zip(keys, values, strict=True)
                        found.update({str(key.value): value for key, value in pairs if isinstance(key, ast.Constant)})
                case ast.Call(ast.Name("dict"), [], keywords):
                    found.update({inner.arg: inner.value for inner in keywords if inner.arg})
        return found

    def text(self, node: ast.expr | None) -> Written | None:
        node = self._followed(node)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return Written(node.value, node.lineno)
        return None

    def texts(self, node: ast.expr | None, depth: int = 0) -> list[Written]:
        """The items that the list is sure to have."""
        match self._followed(node):
            case ast.List(items) | ast.Tuple(items):
                return [text for item in items if (text := self.text(item))]
            case ast.BinOp(left, ast.Add(), right) if depth < _DEEPEST:
                return self.texts(left, depth + 1) + self.texts(right, depth + 1)
        return []

    def _followed(self, node: ast.expr | None) -> ast.expr | None:
        for _ in range(_DEEPEST):
            if not isinstance(node, ast.Name):
                break
            node = self._value_of(node.id)
        return node

    def _value_of(self, name: str) -> ast.expr | None:
        if any(isinstance(node, ast.arg) and node.arg == name for node in self._parents):
            return None
        mentions = [node for node in self._parents if isinstance(node, ast.Name) and node.id == name]
        changes = [node for node in mentions if not self._only_reads_or_adds(node)]
        match [self._parents[node] for node in changes if not isinstance(node.ctx, ast.Load)]:
            case [ast.Assign([ast.Name()], value) | ast.AnnAssign(_, _, value) as only] if only in self._tree.body:
                if len(changes) == 1 or isinstance(value, ast.Constant):  # what reads a string cannot change it
                    return value
        return None

    def _only_reads_or_adds(self, name: ast.Name) -> bool:
        match self._parents[name]:
            case ast.keyword() as keyword:
                call = self._parents[keyword]
                return isinstance(call, ast.Call) and _last_name(call.func) in ("setup", "dict")
            case ast.BinOp() | ast.Dict() | ast.List() | ast.Attribute(_, "append" | "extend"):
                return True
            case ast.AugAssign(_, ast.Add(), ast.List()):
                return True
        return False


def _last_name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return ""
