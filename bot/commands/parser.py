"""Finds the slash commands in a comment. What a reader sees as code, as a quotation or not at all is no command."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

# At the start of a line or of a sentence. In the middle of one, someone is talking about the command.
_COMMAND = re.compile(
    r"(?i)(?:^\s*|(?<=[.!?,;:])\s+|\b(?:please|pls)\s+|^\s*@[\w-]+(?:\[bot\])?\s+)(/stopgap)(?=:?\s|[.!?]?$)"
)
_SHIELD = re.compile(r"(?i)<(/?)(?:code|pre|blockquote|q|samp|kbd|tt)\b")
_MASK = "\ufffd"


class Typed(NamedTuple):
    name: str  # in lower case; "" if there is none
    rest: str  # of its line

    def __str__(self) -> str:
        return " ".join(filter(None, ["/stopgap", self.name, self.rest]))


@cache
def _markdown() -> MarkdownIt:
    # Emphasis, links and escapes stay as they were typed, since names have underscores and notes are plain text.
    blocks = ["code", "fence", "blockquote", "hr", "list", "html_block", "heading", "lheading"]
    return MarkdownIt("zero", {"html": True}).enable([*blocks, "backticks", "html_inline", "newline"])


def find_commands(body: str) -> list[Typed]:
    if "/stopgap" not in body.lower():
        return []
    found = []
    for line, visible in _lines(body):
        starts = [match.start(1) for match in _COMMAND.finditer(visible)]
        for start, end in zip(starts, [*starts[1:], len(line)], strict=False):
            name, _, rest = " ".join(line[start + len("/stopgap") : end].lstrip(":.!?").split()).partition(" ")
            # After "/stopgap status." a new sentence begins. A colon or a comma only leads on.
            found.append(Typed(name.strip("`.!?,;:").lower(), "" if name.endswith((".", "!", "?")) else rest))
    return found


def _lines(body: str) -> Iterator[tuple[str, str]]:
    """Each line of running text, and the same with all that cannot hold a command masked."""
    quotes = shields = 0
    hidden = False
    for block in _markdown().parse(body):
        quotes += {"blockquote_open": 1, "blockquote_close": -1}.get(block.type, 0)
        line = visible = ""
        for token in [*(block.children or [block]), Token("softbreak", "", 0)]:
            if token.type in ("softbreak", "hardbreak"):
                yield line, visible
                line = visible = ""
                continue
            text = f"{token.markup}{token.content}{token.markup}" if token.type == "code_inline" else token.content
            if token.type.startswith("html"):
                shields = max(shields + sum(-1 if closes else 1 for closes in _SHIELD.findall(text)), 0)
            shown = text if token.type == "text" and not (quotes or shields or hidden) else _MASK * len(text)
            if token.type == "text" or token.type.startswith("html"):
                # An HTML comment that opens within a line and goes on past its paragraph.
                if "<!--" in shown and "-->" in body:
                    shown = shown[: shown.index("<!--")].ljust(len(text), _MASK)
                opened, closed = text.rfind("<!--"), text.rfind("-->")
                hidden = (opened > closed and "-->" in body) or (hidden and closed < 0)
            line, visible = line + text, visible + shown
