"""Methods that skip."""

import re

from tree_sitter import Node

from bot.languages.ruby.effects import only_asks
from bot.languages.ruby.frames import frames_at, scope
from bot.languages.ruby.reader import CALLS, extent, statement_at
from bot.languages.ruby.tree import arguments, field, parts, path_to, statements, text_of
from bot.syntax.findings import Helper, Skip
from bot.syntax.helpers import Definition, Helpers
from bot.syntax.source import Range, Source

_SAYS_SO = re.compile(r"(?:^|_)(?:skip|omit|pend|pending|flaky)(?:_|$)|^(?:requires?|needs?|only)_|_only$")
_HOLDS_STATEMENTS = ("if", "unless", "elsif", "else", "then", "if_modifier", "unless_modifier", "case", "when")
_OTHER_WORK = "its helper also does other work, which the test may need"


def _definition(source: Source, skip: Skip) -> Definition | None:
    frames = frames_at(source, skip.start)
    if not frames or frames[-1].kind != "helper" or frames[-1].node.type != "method":
        return None
    name, method = frames[-1].title.rstrip("?!"), frames[-1].node
    is_pure = all(_only_skips(source, statement) for statement in statements(method))
    if not name.isidentifier() or not (is_pure or _SAYS_SO.search(name)):
        return None
    parameters = parts(method.child_by_field_name("parameters"))
    names = tuple(field(source, one, "name") or text_of(source, one) for one in parameters)
    body = (frames[-1].body, method.end_byte - len("end"))
    refusal = "" if is_pure else _OTHER_WORK
    return Definition(name, method.start_byte, body, names, is_for_skipping=True, refusal=refusal)


def _only_skips(source: Source, statement: Node) -> bool:
    if statement.type in _HOLDS_STATEMENTS:
        conditions = (statement.child_by_field_name("condition"), statement.child_by_field_name("value"))
        return all(
            only_asks(source, part) if part in conditions or part.type == "pattern" else _only_skips(source, part)
            for part in parts(statement)
        )
    name = field(source, statement, "method") or text_of(source, statement)
    return not statement.child_by_field_name("block") and name in (*CALLS, "return")


def _call(source: Source, start: int, end: int) -> Skip | None:
    call, frames = statement_at(source, start), frames_at(source, start)
    if not call or field(source, call, "receiver") or not frames or frames[-1].holds_tests:
        return None
    return Skip(source.text[start:end], *extent(call), scope(source, start))


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    """A name that does not speak of skipping may be any class's."""
    if source.path == helper.path:
        return True
    is_shared = _SAYS_SO.search(helper.name) or re.search(r"helper|support", helper.path)
    return bool(is_shared) and not re.search(rf"\bdef {helper.name}\b", source.code)


def _arguments(source: Source, opening: int) -> list[Range]:
    calls = [node for node in path_to(source, opening) if node.type == "call"]
    return [node.byte_range for call in calls[-1:] for node in arguments(call)]


HELPERS = Helpers(_definition, call=_call, means=_means, arguments=_arguments)
