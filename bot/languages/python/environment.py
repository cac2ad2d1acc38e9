"""Takes out a workaround that `os.environ` or `os.getenv` switches. Each read first becomes `bool(NAME)`."""

import ast
import re
from typing import NamedTuple

from bot.languages.python.versions.conditions import Condition, conditions_in, may_act
from bot.languages.python.versions.rewriting import with_results
from bot.languages.python.versions.statements import Statement, all_statements, statement_at
from bot.syntax.edits import Edit
from bot.syntax.macros.environment import MIXED_READS, UNCLEAR_READ, means_on
from bot.syntax.macros.rewriter import MacroRewriter
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Range, Source

_ENVIRON = ("os.environ", "environ")
_GETTERS = ("os.getenv", "getenv", "os.environ.get", "environ.get")
_BY_HAND = "Stopgap cannot resolve this kind of use"


class _Read(NamedTuple):
    start: int
    end: int
    holds_if_on: bool
    is_presence: bool = False


def _as_switch(source: Source, switch: Switch) -> list[Edit]:
    sites = [start for start, _ in switch.sites(source) if not source.in_comment(start)]
    statements = dict.fromkeys(statement_at(source, start) for start in sites)
    reads = [read for one in statements if one.tree for read in _reads(one, one.tree, switch.name, is_tested=False)]
    if not reads:
        return []
    presence = [read for read in reads if read.is_presence]
    if presence and len(presence) < len(reads):
        raise Unresolved(MIXED_READS, presence[0].start)
    constant = _constant(source, reads, switch.name)
    if constant:
        reads += [read for one in statements for read in _uses_of_constant(one, switch.name)]
    for start in sites:
        if not any(read.start <= start < read.end for read in reads) and not (constant and start == constant.start):
            raise Unresolved(UNCLEAR_READ, start)
    plain = f"bool({switch.name})"
    return [Edit(read.start, read.end, plain if read.holds_if_on else f"not {plain}") for read in reads]


def _reads(statement: Statement, node: ast.AST, name: str, *, is_tested: bool) -> list[_Read]:
    if isinstance(node, ast.JoinedStr):
        return []
    if isinstance(node, ast.expr) and (read := _read(statement, node, name, is_tested)):
        return [read]
    return [
        read
        for child in ast.iter_child_nodes(node)
        for read in _reads(statement, child, name, is_tested=_tests(node, child, is_tested))
    ]


def _tests(node: ast.AST, child: ast.AST, is_tested: bool) -> bool:
    """Whether only the child's truth matters."""
    match node:
        case ast.If(test) | ast.IfExp(test):
            return child is test
        case ast.UnaryOp(ast.Not()):
            return True
    return is_tested and isinstance(node, ast.BoolOp)


def _read(statement: Statement, node: ast.expr, name: str, is_tested: bool) -> _Read | None:
    start, end = statement.span(node)
    match node:
        case ast.Compare(ast.Constant(key), [ast.In() | ast.NotIn() as sign], [mapping]):
            if key == name and ast.unparse(mapping) in _ENVIRON:
                return _Read(start, end, isinstance(sign, ast.In), is_presence=True)
        case ast.Compare(left, [ast.Is() | ast.IsNot() as sign], [ast.Constant(None)]):
            if _default_of(left, name) == "None":
                return _Read(start, end, isinstance(sign, ast.IsNot), is_presence=True)
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn() as sign], [right]):
            if (_is_text(left, name) or _is_number(left, name)) and (words := _words(right)):
                return _Read(start, end, means_on(words, start) == isinstance(sign, ast.Eq | ast.In))
        case ast.Call(ast.Name("bool"), [inner], []):
            if read := _read(statement, inner, name, True):
                return read._replace(start=start, end=end)
        case _ if is_tested and _is_number(node, name):
            return _Read(start, end, True)
        case _ if is_tested and _default_of(node, name) in ("None", "''", "False", "0"):
            return _Read(start, end, True, is_presence=True)
    return None


def _default_of(node: ast.expr, name: str) -> str | None:
    """What a call that gets the variable gives if that is not set. None for any other code."""
    match node:
        case ast.Call(getter, [ast.Constant(key), *rest], named) if key == name and ast.unparse(getter) in _GETTERS:
            defaults = [*rest, *(keyword.value for keyword in named), ast.Constant(None)]
            if isinstance(defaults[0], ast.Constant):
                return ast.unparse(defaults[0])
    return None


def _is_text(node: ast.expr, name: str) -> bool:
    match node:
        case ast.Call(ast.Attribute(inner, "lower" | "upper" | "strip" | "casefold"), [], []):
            return _is_text(inner, name)
        case ast.Subscript(mapping, ast.Constant(key)):
            return key == name and ast.unparse(mapping) in _ENVIRON
    return _default_of(node, name) is not None


def _is_number(node: ast.expr, name: str) -> bool:
    match node:
        case ast.Call(ast.Name("int"), [inner], []):
            return _is_text(inner, name)
    return False


def _words(node: ast.expr) -> list[str]:
    parts = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    words = [str(part.value) for part in parts if isinstance(part, ast.Constant)]
    return words if len(words) == len(parts) else []


def _constant(source: Source, reads: list[_Read], name: str) -> Statement | None:
    """`NAME = os.getenv("NAME") == "1"`, at the top level."""
    for statement in source.once(all_statements):
        if not statement.indent and (head := re.match(rf"{name}\s*(?::\s*bool\s*)?=\s*", statement.code)):
            whole = (statement.start + head.end(), statement.end, True)
            return statement if any(read[:3] == whole for read in reads) else None
    return None


def _uses_of_constant(statement: Statement, name: str) -> list[_Read]:
    names = (node for node in ast.walk(statement.tree or ast.Pass()) if isinstance(node, ast.Name))
    spans = [statement.span(node) for node in names if node.id == name and isinstance(node.ctx, ast.Load)]
    return [_Read(*span, True) for span in spans if not statement.source.span_at(span[0])]


def _definition_at(source: Source, start: int, end: int, switch: Switch) -> Range | None:
    statement = statement_at(source, start)
    if not statement.indent and re.fullmatch(rf"({switch.name})\s*(?::\s*bool\s*)?=\s*bool\(\1\)", statement.code):
        return statement.start, statement.end
    return None


def _resolved_use(source: Source, at: int, switch: Switch) -> list[Edit]:
    statement, plain = statement_at(source, at), f"bool({switch.name})"
    start = at - len("bool(")
    if not source.code.startswith(plain, start) or not statement.tree:
        raise Unresolved(_BY_HAND)
    around = [one for one in conditions_in(statement) if start in range(*statement.span(one.node))]
    if around:
        return _in_condition(around[-1], {plain: switch.on})
    lead = re.search(r"(?:(?<![=!<>])=|\breturn|\w\(|,)\s*(not )?\Z", source.before(start))
    end = start + len(plain)
    if not lead or (end < statement.end and not re.compile(r"\s*[,)]").match(source.code, end)):
        raise Unresolved(_BY_HAND)
    return [Edit(start - len(lead[1] or ""), end, str(switch.on != bool(lead[1])))]


def _in_condition(condition: Condition, results: dict[str, bool]) -> list[Edit]:
    if isinstance(condition.owner, ast.Call):
        raise Unresolved("a skip rests on it; remove or change that skip first")
    _work_out(condition.statement, condition.node, results)
    return with_results(condition, results)


def _work_out(statement: Statement, node: ast.expr, results: dict[str, bool]) -> bool | None:
    """Adds the result of each part that is known."""
    result = results.get(statement.text_of(node))
    match node:
        case ast.UnaryOp(ast.Not(), operand) if (inner := _work_out(statement, operand, results)) is not None:
            result = not inner
        case ast.BoolOp(operator, operands):
            deciding = isinstance(operator, ast.Or)
            known = [_work_out(statement, operand, results) for operand in operands]
            if deciding in known:
                earlier = operands[: known.index(deciding)]
                if any(may_act(one, lambda call: ast.unparse(call) in results) for one in earlier):
                    raise Unresolved("what is evaluated before it may have an effect, which would be lost")
                result = deciding
            elif None not in known:
                result = not deciding
    if result is not None:
        results[statement.text_of(node)] = result
    return result


MACROS = MacroRewriter(as_switch=_as_switch, definition_at=_definition_at, resolved_use=_resolved_use)
