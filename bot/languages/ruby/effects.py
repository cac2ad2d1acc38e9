"""Whether an expression only asks. A call needs no brackets in Ruby, so this goes by the tree."""

from tree_sitter import Node

from bot.languages.ruby.tree import arguments, descendants, field, text_of
from bot.syntax.skips.effects import code_only_asks
from bot.syntax.source import Source

_ACTS = ("assignment", "operator_assignment", "subshell", "yield", "super", "return", "next", "global_variable")


def only_asks(source: Source, expression: Node) -> bool:
    return all(_only_asks(source, node) for node in descendants(expression))


def _only_asks(source: Source, node: Node) -> bool:
    if node.type in _ACTS or (node.type == "binary" and field(source, node, "operator") == "<<"):
        return False
    if node.type not in ("call", "identifier"):
        return True
    name = field(source, node, "method") or text_of(source, node)
    if name.endswith(("?", "!")):
        return name.endswith("?")
    if field(source, node, "receiver") in ("ENV", "Gem::Version"):
        return name in ("fetch", "new", "create")
    return code_only_asks(f"{name}(x)" if arguments(node) else f"{name}()")
