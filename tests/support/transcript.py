"""Prints the demo's story in 80 columns."""

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bot.render.terminal import WIDTH, wrapped

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_GLUE = "\N{OPEN BOX}"  # stands for a space at which no line breaks, so that a command stays whole


def show(*lines):
    print(*lines, "", sep="\n", flush=True)


def chapter(title):
    show(f"== {title} ".ljust(WIDTH, "="))


def tell(text):
    show(wrapped(text))


def code(text):
    show(*(f"    {line}".rstrip() for line in text.splitlines()))


def post(heading, markdown):
    """As GitHub would show it: no hidden block, and a link's text without its address."""
    lines = _blocks(SyntaxTreeNode(_MARKDOWN.parse(markdown)).children, 4)
    show(f"  .-- {heading}", *(f"  | {line[4:]}".replace(_GLUE, " ").rstrip() for line in lines), "  '--")


def _blocks(nodes, indent, gap=("",)):
    blocks = [lines for node in nodes if (lines := _block(node, indent))]
    return [line for lines in blocks for line in (*gap, *lines)][len(gap) :]


def _block(node, indent):
    if node.type in ("bullet_list", "ordered_list", "tbody", "table"):
        return _blocks(node.children, indent, ())
    if node.type == "list_item":
        first, *rest = _blocks(node.children, indent + 2, ())
        return [f"{' ' * indent}- {first.lstrip()}", *rest]
    if node.type in ("fence", "code_block"):
        return [" " * (indent + 2) + line for line in node.content.splitlines()]
    if node.type == "tr":
        return wrapped(" | ".join(map(_text, node.children)), indent).splitlines()
    return [line for part in _text(node).splitlines() for line in wrapped(part, indent).splitlines()]


def _text(node):
    if node.type == "code_inline":
        return f"`{node.content}`".replace(" ", _GLUE) if " " in node.content else node.content
    if node.type in ("softbreak", "hardbreak"):
        return "\n"  # as in a comment on GitHub
    return node.content if node.type == "text" else "".join(map(_text, node.children))
