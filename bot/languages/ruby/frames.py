"""The classes, methods, groups, examples and hooks around a place, and the name that they give a test."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from bot.languages.ruby.tree import arguments, field, parts, path_to, text_of
from bot.syntax.findings import Scope
from bot.syntax.source import Source

# A `test` is a method of a class. An `example` is a block of RSpec, or of Minitest's specs.
Kind = Literal["class", "module", "group", "shared", "test", "example", "hook", "helper"]

ANY = "#{}"  # in a title, what is known only when it runs
_BLOCKS: dict[Kind, re.Pattern[str]] = {
    "group": re.compile(r"[xf]?(?:describe|context|feature)|example_group|sub_test_case"),
    "shared": re.compile(r"shared_(?:examples(?:_for)?|context)|it_(?:should_)?behaves?_like"),
    "example": re.compile(r"[xf]?(?:it|specify|example|scenario)|its|should"),
    "test": re.compile("test"),
    "hook": re.compile(r"(?:append_|prepend_)?(?:before|after)|around|setup|teardown|background"),
    "helper": re.compile(r"let!?|subject!?|define_method"),
}
_HOOKS = re.compile(r"(?:before_|after_)?(?:setup|teardown)")
_CONSTANTS = ("constant", "scope_resolution")


class Frame(NamedTuple):
    kind: Kind
    title: str
    node: Node

    @property
    def is_a_test(self) -> bool:
        return self.kind in ("test", "example")

    @property
    def holds_tests(self) -> bool:
        return self.kind in ("class", "module", "group", "shared")

    @property
    def body(self) -> int:
        """Where its head ends."""
        owner = self.node.child_by_field_name("block") or self.node
        heads = (owner.child_by_field_name(name) for name in ("parameters", "superclass", "name"))
        return next(filter(None, heads), owner.children[0] if owner.children else owner).end_byte


def frames_at(source: Source, offset: int) -> list[Frame]:
    """From the outside in. What is inside a test does not count."""
    found: list[Frame] = []
    for node in path_to(source, offset):
        if frame := frame_of(source, node, found):
            found.append(frame)
            if frame.is_a_test:
                break
    return found


def frame_of(source: Source, node: Node, around: Sequence[Frame]) -> Frame | None:
    if not node.is_named:
        return None
    if node.type in ("class", "module"):
        return Frame("class" if node.type == "class" else "module", field(source, node, "name").lstrip(":"), node)
    if node.type in ("method", "singleton_method"):
        return _method(field(source, node, "name"), node)
    if node.type != "call":
        return None
    name, receiver = field(source, node, "method"), field(source, node, "receiver")
    if receiver.lstrip(":") not in ("", "RSpec") and name not in ("before", "around"):
        return None
    if name in ("skip", "pending") and around and around[-1].kind in ("group", "shared") and arguments(node):
        return Frame("example", _title(source, node), node)
    kind = next((kind for kind, names in _BLOCKS.items() if names.fullmatch(name)), None)
    if not kind or not (node.child_by_field_name("block") or (kind == "example" and around and arguments(node))):
        return None
    if kind == "test":  # as Rails names it
        return Frame(kind, "test_" + re.sub(r"\s+", "_", _title(source, node)), node)
    return Frame(kind, name if kind in ("hook", "helper") else _title(source, node), node)


def _method(name: str, node: Node) -> Frame:
    if name.startswith("test_") and node.type == "method":
        return Frame("test", name, node)
    return Frame("hook" if _HOOKS.fullmatch(name) else "helper", name, node)


def _title(source: Source, call: Node) -> str:
    given = arguments(call)
    if not given or given[0].type in ("pair", "hash") or field(source, call, "method") == "its":
        return ANY
    title = _description(source, given[0])
    if len(given) > 1 and given[1].type == "string":
        return f"{title} {_description(source, given[1])}"
    return title


def _description(source: Source, node: Node) -> str:
    if node.type in (*_CONSTANTS, "simple_symbol"):
        return text_of(source, node).lstrip(":")
    if node.type == "chained_string":
        return "".join(_description(source, part) for part in parts(node))
    if node.type != "string":
        return ANY
    pieces = (text_of(source, part) if part.type != "interpolation" else ANY for part in parts(node))
    return re.sub(r"\\(.)|\n", lambda sign: sign[1] if sign[1] in ("'", '"', "\\") else ANY, "".join(pieces))


def names_a_constant(frame: Frame) -> bool:
    return frame.kind == "group" and any(first.type in _CONSTANTS for first in arguments(frame.node)[:1])


def name_of(frames: Sequence[Frame]) -> str:
    """`Store::CacheTest#test_expires`, or `Cache > when full > evicts`."""
    owner = "::".join(frame.title for frame in frames if frame.kind in ("class", "module"))
    titles = [frame.title for frame in frames if frame.kind not in ("class", "module")]
    if any(frame.kind in ("group", "shared") for frame in frames):
        return " > ".join(titles)
    return "#".join(filter(None, [owner, *titles]))


def scope(source: Source, offset: int) -> Scope:
    frames = frames_at(source, offset)
    if not frames:
        return Scope()
    own = frames[-1]
    return Scope(name_of(frames), own.is_a_test or own.kind == "group", own.body)


def tests_in(source: Source, frames: Sequence[Frame]) -> list[list[Frame]]:
    """The frames of each test that is written in the last of these, or in the file if there are none."""
    found = []
    waiting = [(node, list(frames)) for node in (frames[-1].node if frames else path_to(source, 0)[0]).named_children]
    while waiting:
        node, around = waiting.pop()
        frame = frame_of(source, node, around)
        if frame and frame.is_a_test:
            found.append([*around, frame])
        elif not frame or frame.holds_tests:
            inner = [*around, frame] if frame else around
            waiting += [(child, inner) for child in node.named_children]
    return found[::-1]
