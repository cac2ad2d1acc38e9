"""The variants that `parametrize` gives a test, as far as the code spells them out."""

import ast
import re
from math import prod

from bot.languages.python.collection import Test
from bot.languages.python.imports import Imports, Place
from bot.languages.python.modules import Definition, Module, keyword, last_name, literal

_PLAIN_ID = re.compile(r"[\w.+-]+", re.ASCII)  # pytest escapes some other characters


def fewest_variants(imports: Imports, test: Test) -> int:
    places = dict.fromkeys((test.function, *test.classes))
    return prod(_rows(imports, module, call) for module, node in places for call in _parametrizations(node))


def parameter_names(definition: ast.AST) -> set[str]:
    """Less those that go through a fixture, which may give anything."""
    calls = [call for call in _parametrizations(definition) if call.args and not keyword(call, "indirect")]
    strings = [literal(node) for call in calls for node in ast.walk(call.args[0])]
    return {name for text in strings if isinstance(text, str) for name in re.findall(r"\w+", text)}


def id_of_marked(module: Module, mark: ast.AST) -> str:
    """That of the `pytest.param` that a mark is on. Empty if there is none, or pytest would make one up."""
    calls = [parent for _, parent in module.steps_up(mark) if isinstance(parent, ast.Call)]
    if not calls or last_name(calls[0]) != "param":
        return ""
    parts = calls[0].args
    if given := keyword(calls[0], "id"):
        parts = [given]
    elif len(calls) != 2 or last_name(calls[1]) != "parametrize" or keyword(calls[1], "ids") or calls[1].args[3:]:
        return ""
    if not all(isinstance(part, ast.Constant) and not isinstance(part.value, bytes | type(...)) for part in parts):
        return ""
    id = "-".join(str(literal(part)) for part in parts)
    if _PLAIN_ID.fullmatch(id):
        return id
    return ""


def _parametrizations(definition: ast.AST) -> list[ast.Call]:
    if not isinstance(definition, Definition):
        return []
    return [
        node for node in definition.decorator_list if isinstance(node, ast.Call) and last_name(node) == "parametrize"
    ]


def _rows(imports: Imports, module: Module, call: ast.Call) -> int:
    rows = keyword(call, "argvalues")
    if call.args[1:]:
        rows = call.args[1]
    meanings = imports.meanings(module, rows or call)
    if len(meanings) == 1 and isinstance(meanings[0], Place):
        rows = meanings[0].module.assigned(meanings[0].node)
    if not isinstance(rows, ast.List | ast.Tuple):
        return 1
    return max(sum(not isinstance(row, ast.Starred) for row in rows.elts), 1)
