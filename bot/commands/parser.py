"""Finds the slash commands in a comment. What a reader sees as code, as a quotation or not at all is no command."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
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
            if follows_one or _begins_a_command(visible, match.start()):
                starts.append(match.start())
        for start, end in zip(starts, [*starts[1:], len(line)], strict=False):
            text = line[start:end]
            if line.endswith("*", 0, start):  # it is in bold or italics
                text = text.rstrip("* ")
            found.append(_typed(text))
    return found


def _begins_a_command(visible: str, start: int) -> bool:
    before = " ".join(visible[max(start - 80, 0) : start + 1].split())[:-1]
    if start > 80 and before:
        before = _MASK + before  # the cut must not pass for the start of the line
    return bool(_BEGINS.search(before))


def _typed(text: str) -> Typed:
    name, _, rest = " ".join(text[len("/stopgap") :].lstrip(":.!?").split()).partition(" ")
    # After "/stopgap status." a new sentence begins. A colon or a comma only leads on.
    if name.endswith((".", "!", "?")):
        rest = ""
    return Typed(name.strip("`.!?,;:").lower(), rest)


@dataclass
class _Cover:
    """What is open, at some point of a comment, that keeps the text there from being a command."""

    quotes: int = 0
    shields: int = 0  # HTML elements such as `<code>`
    in_comment: bool = False  # an HTML comment that opens within a line and goes on past its paragraph

    def visible(self, token: Token, text: str, *, comments_hide: bool) -> str:
        """The token's text with all that cannot hold a command masked. Notes what the token opens and closes."""
        is_html = token.type.startswith("html")
        if is_html:
            slashes = _SHIELD.findall(text)
            self.shields = max(self.shields + slashes.count("") - slashes.count("/"), 0)
        shown = _MASK * len(text)
        if token.type == "text" and not (self.quotes or self.shields or self.in_comment):
            shown = text
        if token.type == "text" or is_html:
            if comments_hide and "<!--" in shown:
                shown = shown[: shown.index("<!--")].ljust(len(text), _MASK)
            if comments_hide and text.rfind("<!--") > text.rfind("-->"):
                self.in_comment = True
            elif "-->" in text:
                self.in_comment = False
        return shown


def _lines(body: str) -> Iterator[tuple[str, str]]:
    """Each line of running text, and the same with all that cannot hold a command masked."""
    cover = _Cover()
    for block in _markdown().parse(body):
        if block.type in ("blockquote_open", "blockquote_close"):
            cover.quotes += block.nesting
        comments_hide = "-->" in body or block.type == "html_block"
        line = visible = ""
        for token in [*_tokens(block), Token("softbreak", "", 0)]:
            if token.type in ("softbreak", "hardbreak"):
                yield line, re.sub(r"~~.*?~~", lambda struck: _MASK * len(struck[0]), visible)
                line = visible = ""
                continue
            text = token.content
            if token.type == "code_inline":
                text = f"{token.markup}{text}{token.markup}"
            line += text
            visible += cover.visible(token, text, comments_hide=comments_hide)


def _tokens(block: Token) -> list[Token]:
    # Text on the line below an image or a closing tag is part of its HTML block, and is shown all the same.
    if block.type == "html_block":
        block = _markdown().parseInline(block.content)[0]
    return block.children or [block]
