"""Finds the slash commands in a comment. What a reader sees as code, as a quotation or not at all is no command."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

_COMMAND = re.compile(r"(?i)(?<![^\s*])/stopgap(?=:?\s|[.!?*]*$)")
# It begins a line or a sentence, or follows a word of assent. Anywhere else, someone is talking about the command.
_BEGINS = re.compile(
    r"(?i)(?:[.!?] |^|@[\w-]+(?:\[bot\])?,? )"
    r"(?:(?:ok(?:ay)?|yes|sure|agreed|lgtm|thanks|thx|then|please|pls)\W{1,6}){0,2}\**$"
)
_SHIELD = re.compile(r"(?i)<(/?)(?:code|pre|blockquote|q|samp|kbd|tt|del|s|script|style|textarea)\b")
_MASK = "\ufffd"


class Typed(NamedTuple):
    name: str  # in lower case; "" if there is none
    rest: str  # of its line

    def __str__(self) -> str:
        return " ".join(filter(None, ["/stopgap", self.name, self.rest]))


@cache
def _markdown() -> MarkdownIt:
    # Emphasis, links and escapes stay as they were typed, since names have underscores and notes are plain text.
    blocks = ["code", "fence", "blockquote", "hr", "list", "html_block", "heading", "lheading", "reference"]
    return MarkdownIt("zero", {"html": True}).enable([*blocks, "backticks", "html_inline", "newline"])


def find_commands(body: str, taking_text: Collection[str] = ()) -> list[Typed]:
    """After a command that takes text, only a new sentence can begin another."""
    if "/stopgap" not in body.lower():
        return []
    found: list[Typed] = []
    for line, visible in _lines(body):
        starts: list[int] = []
        for match in _COMMAND.finditer(visible):
            follows_one = starts and _typed(line[starts[-1] : starts[-1] + 60]).name not in taking_text
            before = " ".join(visible[max(match.start() - 80, 0) : match.start() + 1].split())[:-1]
            if follows_one or _BEGINS.search(_MASK * (match.start() > 80 and bool(before)) + before):
                starts.append(match.start())
        for start, end in zip(starts, [*starts[1:], len(line)], strict=False):
            found.append(_typed(line[start:end].rstrip("* ") if line.endswith("*", 0, start) else line[start:end]))
    return found


def _typed(text: str) -> Typed:
    name, _, rest = " ".join(text[len("/stopgap") :].lstrip(":.!?").split()).partition(" ")
    # After "/stopgap status." a new sentence begins. A colon or a comma only leads on.
    return Typed(name.strip("`.!?,;:").lower(), "" if name.endswith((".", "!", "?")) else rest)


def _lines(body: str) -> Iterator[tuple[str, str]]:
    """Each line of running text, and the same with all that cannot hold a command masked."""
    quotes = shields = 0
    hidden = False
    for block in _markdown().parse(body):
        quotes += {"blockquote_open": 1, "blockquote_close": -1}.get(block.type, 0)
        line = visible = ""
        # Text on the line below an image or a closing tag is part of its HTML block, and is shown all the same.
        inline = _markdown().parseInline(block.content)[0] if block.type == "html_block" else block
        for token in [*(inline.children or [inline]), Token("softbreak", "", 0)]:
            if token.type in ("softbreak", "hardbreak"):
                yield line, re.sub(r"~~.*?~~", lambda struck: _MASK * len(struck[0]), visible)
                line = visible = ""
                continue
            text = f"{token.markup}{token.content}{token.markup}" if token.type == "code_inline" else token.content
            if token.type.startswith("html"):
                shields = max(shields + sum(-1 if closes else 1 for closes in _SHIELD.findall(text)), 0)
            shown = text if token.type == "text" and not (quotes or shields or hidden) else _MASK * len(text)
            if token.type == "text" or token.type.startswith("html"):
                # An HTML comment that opens within a line and goes on past its paragraph.
                if "<!--" in shown and ("-->" in body or block.type == "html_block"):
                    shown = shown[: shown.index("<!--")].ljust(len(text), _MASK)
                opened, closed = text.rfind("<!--"), text.rfind("-->")
                hidden = (opened > closed and ("-->" in body or block.type == "html_block")) or (hidden and closed < 0)
            line, visible = line + text, visible + shown
