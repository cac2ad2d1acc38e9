"""Reads the skips of Minitest, RSpec and test-unit."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from bot.languages.ruby import LANGUAGE
from bot.languages.ruby.branches import branches_at, guard
from bot.languages.ruby.frames import Frame, frames_at, name_of, scope
from bot.languages.ruby.tree import BODIES, arguments, descendants, field, parts, path_to, spans, text_of
from bot.languages.script.reader import SYNTAX, usage
from bot.syntax.findings import Nature, Scope, Skip
from bot.syntax.reader import Reader
from bot.syntax.source import Source

CALLS = ("skip", "pending", "omit", "pend", "omit_if", "omit_unless", "skip_until")
_TAKES_A_CONDITION = ("omit_if", "omit_unless", "skip_until")
_DECLARATIONS = re.compile(r"x(?:it|specify|example|scenario|describe|context|feature)")
_OF_TESTS = re.compile(r"(?i)(?<![a-z])(?:tests?|specs?|testing|minitest|rspec)(?![a-z])")
_NO_REASONS = ("integer", "regex", "pair", "simple_symbol", "array")


def skips(source: Source) -> Iterator[Skip]:
    for start, end in source.words(LANGUAGE.skip_needles):
        word = source.text[start:end]
        if word not in CALLS and not _DECLARATIONS.fullmatch(word):
            continue
        frames = frames_at(source, start)
        if found := _declared(source, start, word, frames) or _called(source, start, word, frames):
            yield found
    for key in re.finditer(r"(?<= )(?:if|unless)(?=: )", source.text):
        if not source.span_at(key.start()) and (found := _filtered(source, key.start(), key[0])):
            yield found


def _filtered(source: Source, start: int, word: str) -> Skip | None:
    """RSpec's `if:` and `unless:`."""
    frames = frames_at(source, start)
    if not frames or frames[-1].kind not in ("example", "group") or not _OF_TESTS.search(source.path):
        return None
    if not (item := metadata_at(frames[-1].node, start)):
        return None
    test, lead = Scope(name_of(frames), is_test=True), frames[-1].node.start_byte
    return Skip(f"{word}:", *item.byte_range, test, lead=lead, decorates=True, has_condition=True, reason="", edition=2)


def metadata_at(call: Node, start: int) -> Node | None:
    """The symbol or the pair after an example's title whose name begins there."""
    items = [pair for item in arguments(call)[1:] for pair in (parts(item) if item.type == "hash" else [item])]
    return next((item for item in items if 0 <= start - item.start_byte <= 1), None)


def _nature(word: str) -> Nature:
    """A pending test runs, and is expected to fail."""
    return "expected" if word.startswith("pend") else "plain"


def _declared(source: Source, start: int, word: str, frames: Sequence[Frame]) -> Skip | None:
    """`xit "title"`, `skip "title" do`, and metadata."""
    if not frames or frames[-1].kind not in ("example", "group", "shared", "test"):
        return None
    call, test = frames[-1].node, Scope(name_of(frames), is_test=True)
    method, given = call.child_by_field_name("method"), arguments(call)
    if method and method.start_byte == start:
        end = given[0].end_byte if given else method.end_byte
        return Skip(word, start, end, test, lead=call.start_byte, decorates=True, reason="", edition=2)
    item = metadata_at(call, start)
    if word not in ("skip", "pending") or not item or item.type not in ("pair", "simple_symbol"):
        return None
    value = item.child_by_field_name("value")
    if value and value.type in ("false", "nil"):
        return None
    is_conditional = value is not None and value.type not in ("true", "string", "chained_string", "heredoc_beginning")
    return Skip(
        f"{word}:",
        *item.byte_range,
        test,
        _nature(word),
        call.start_byte,
        decorates=True,
        has_condition=is_conditional,
        reason=reason_of(source, item),
        edition=2,
    )


def _called(source: Source, start: int, word: str, frames: Sequence[Frame]) -> Skip | None:
    call = statement_at(source, start) if word in CALLS else None
    if not call or not frames or frames[-1].holds_tests or field(source, call, "receiver") not in ("", "self"):
        return None
    # Parsers and cursors have a `skip` too.
    if any(first.type in _NO_REASONS for first in arguments(call)[:1]) and word not in _TAKES_A_CONDITION:
        return None
    if frames[-1].kind == "helper" and not _may_hold_tests(source, frames):
        return None
    if word in source.once(_defined) and not frames[-1].is_a_test:
        return None
    is_a_variable = re.search(rf"\b{word} *=(?![=~>])", source.code[frames[-1].body : start])
    if call.type == "identifier" and (is_a_variable or (frames[-1].kind == "helper" and word != "skip")):
        return None
    test = scope(source, start)
    is_conditional = word in _TAKES_A_CONDITION or bool(branches_at(source, start, test.body))
    reason = reason_of(source, call)
    only_stops = word == "pend" and not call.child_by_field_name("block")  # test-unit runs only what is in its block
    nature = "plain" if only_stops else _nature(word)
    return Skip(word, *extent(call), test, nature, has_condition=is_conditional, reason=reason, edition=2)


def _may_hold_tests(source: Source, frames: Sequence[Frame]) -> bool:
    return any(frame.kind in ("group", "shared") for frame in frames) or _OF_TESTS.search(source.path) is not None


def _defined(source: Source) -> set[str]:
    return set(
        re.findall(r"\b(?:def (?:self\.)?|(?:let!?|attr_reader|attr_accessor)[( ]:)(\w+)\b(?![?!=])", source.code)
    )


def statement_at(source: Source, offset: int) -> Node | None:
    """The call of the name at an offset, if nothing uses its value."""
    *around, node = path_to(source, offset)
    if node.type != "identifier" or not around:
        return None
    if around[-1].child_by_field_name("method") == node:
        node = around.pop()
    parent = around[-1]
    if parent.type == "argument_list":
        return node if around[-2].type in ("return", "next") and arguments(node) else None
    if parent.type == "binary" and field(source, parent, "operator") in ("and", "or", "&&", "||"):
        return node if node == parent.child_by_field_name("right") and around[-2].type in BODIES else None
    is_a_body = parent.type.endswith("_modifier") and node != parent.child_by_field_name("condition")
    return node if is_a_body or parent.type in BODIES else None


def extent(call: Node) -> tuple[int, int]:
    """Without its block."""
    last = call.child_by_field_name("arguments") or call.child_by_field_name("method") or call
    return call.start_byte, last.end_byte


def heredoc_of(source: Source, node: Node) -> Node | None:
    """The body of the first that begins in a call's arguments."""
    inside = descendants(node.child_by_field_name("arguments") or node)
    opening = next((one for one in inside if one.type == "heredoc_beginning"), None)
    if not opening:
        return None
    below = source.bounds(source.line_of(opening.start_byte) + 1)[0]
    return next((one for one in path_to(source, below) if one.type == "heredoc_body"), None)


def reason_of(source: Source, node: Node) -> str:
    if body := heredoc_of(source, node):
        return " ".join(text_of(source, body).split()[:-1])[:2000]
    start, end = extent(node)
    return re.sub(r"#\{[^{}]*\}", "", ". ".join(source.strings(start, end)))


def _scope(source: Source, offset: int) -> Scope:
    return scope(source, offset)._replace(name_in_ids="")


READER = Reader(
    SYNTAX,
    lexer=spans,
    usage=usage,
    skips=skips,
    scope=_scope,
    guard=guard,
    test_start=r"\n[ \t]*(?:it\b|specify\b|def test_)",
)
