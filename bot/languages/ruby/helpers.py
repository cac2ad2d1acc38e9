"""Methods that skip, and the tags that RSpec's configuration skips."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from bot.languages.ruby.branches import branches_at
from bot.languages.ruby.effects import only_asks
from bot.languages.ruby.frames import Frame, frames_at, name_of, scope
from bot.languages.ruby.reader import CALLS, extent, metadata_at, statement_at
from bot.languages.ruby.tree import arguments, field, parts, path_to, statements, text_of
from bot.syntax.findings import Helper, Scope, Skip
from bot.syntax.helpers import Definition, Helpers
from bot.syntax.source import Range, Source

_SAYS_SO = re.compile(r"(?:^|_)(?:skip|omit|pend|pending|flaky)(?:_|$)|^(?:requires?|needs?|only)_|_only$")
_HOLDS_STATEMENTS = ("if", "unless", "elsif", "else", "then", "if_modifier", "unless_modifier", "case", "when")
_OTHER_WORK = "its helper also does other work, which the test may need"
_IS_A_TAG = "it is a tag, which other hooks and filters may read too"
_CONFIGURED = "a configured tag"
_SETS_SKIP = re.compile(r"\[:skip\] *(?:\|\|)?=(?![=~]| *(?:false|nil)\b)(?P<always> *true\b)?")
_HOOK_SCOPES = (":each", ":example", ":all", ":context", ":suite")


def _configured(source: Source) -> Iterator[Skip]:
    """The tags of `filter_run_excluding`, and that of a `define_derived_metadata` which sets `:skip`."""
    for start, end in source.words(["filter_run_excluding", "define_derived_metadata"]):
        if source.span_at(start) or not (call := statement_at(source, start)):
            continue
        tags = [item for item in arguments(call) if _tag(source, item)]
        if source.text[start:end] == "filter_run_excluding":
            for item in tags:  # `--tag` runs them all the same
                reason = _tag(source, item).replace("_", " ")
                yield Skip(_CONFIGURED, *item.byte_range, Scope(), has_condition=True, reason=reason, edition=2)
        elif tags and len(arguments(call)) == 1 and (sets := _SETS_SKIP.search(source.code, end, call.end_byte)):
            reason = ". ".join(source.strings(sets.end(), call.end_byte))
            has_condition = bool(branches_at(source, sets.start(), -1)) or not (reason or sets["always"])
            yield Skip(_CONFIGURED, *tags[0].byte_range, Scope(), has_condition=has_condition, reason=reason, edition=2)


def _definition(source: Source, skip: Skip) -> Definition | None:
    if skip.name == _CONFIGURED:
        name = re.findall(r"\w+", source.text[skip.start : skip.end])[0]
        return Definition(name, skip.start, (skip.start, skip.end), is_for_skipping=True, refusal=_IS_A_TAG)
    frames = frames_at(source, skip.start)
    if frames and frames[-1].kind == "hook":
        return _tagged_hook(source, frames[-1])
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


def _tagged_hook(source: Source, hook: Frame) -> Definition | None:
    """`config.before(:each, :tag)`. With several filters, no one tag makes it run."""
    filters = [one for one in arguments(hook.node) if text_of(source, one) not in _HOOK_SCOPES]
    if not field(source, hook.node, "receiver") or len(filters) != 1 or not (name := _tag(source, filters[0])):
        return None
    body = (hook.body, hook.node.end_byte)
    return Definition(name, hook.node.start_byte, body, is_for_skipping=True, refusal=_IS_A_TAG)


def _tag(source: Source, item: Node) -> str:
    """Of `:tag` or `tag: true`."""
    form = re.fullmatch(r":(\w+)(?:\s*=>\s*true)?|(\w+):\s*true", text_of(source, item))
    return (form[1] or form[2]) if form else ""


def _tagged(source: Source, start: int, frames: list[Frame]) -> Skip | None:
    if not frames or frames[-1].kind not in ("example", "group", "shared"):
        return None
    call = frames[-1].node
    item = metadata_at(call, start)
    if not item or not (name := _tag(source, item)):
        return None
    test = Scope(name_of(frames), is_test=True)
    return Skip(f":{name}", *item.byte_range, test, lead=call.start_byte, decorates=True, reason="")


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
    if tagged := _tagged(source, start, frames):
        return tagged
    if not call or field(source, call, "receiver") or not frames or frames[-1].holds_tests:
        return None
    return Skip(source.text[start:end], *extent(call), scope(source, start))


def _means(source: Source, call: Skip, helper: Helper) -> bool:
    """A name that does not speak of skipping may be any class's."""
    if call.decorates or helper.refusal == _IS_A_TAG:
        return call.decorates and helper.refusal == _IS_A_TAG
    if source.path == helper.path:
        return True
    is_shared = _SAYS_SO.search(helper.name) or re.search(r"helper|support", helper.path)
    return bool(is_shared) and not re.search(rf"\bdef {helper.name}\b", source.code)


def _arguments(source: Source, opening: int) -> list[Range]:
    calls = [node for node in path_to(source, opening) if node.type == "call"]
    return [node.byte_range for call in calls[-1:] for node in arguments(call)]


HELPERS = Helpers(_definition, _configured, call=_call, means=_means, arguments=_arguments)
