"""The issues that a merge would close: GitHub's keywords, in a description or a commit message."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from bot.model import REPOSITORY, IssueRef

_KEYWORD = r"(?<![\w-])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?:\s{0,20}:\s{0,20}|\s{1,20})"
_REFERENCE = (
    rf"(?:(?P<short>{REPOSITORY})?#|GH-|https?://(?P<host>[\w.:-]+)/(?P<long>{REPOSITORY})/(?:issues|pull)/)"
    r"(?P<number>[0-9]{1,10})(?!\w)"
)
_CLOSING = re.compile(_KEYWORD + _REFERENCE, re.IGNORECASE)
_BREAK = " . "  # stands for what parts a keyword from a number


@dataclass(frozen=True)
class Message:
    where: str  # in Stopgap's own words, such as "the description"
    text: str
    markdown: bool = False


@dataclass(frozen=True)
class Closing:
    issue: IssueRef
    words: str  # as they were written
    where: str


def find_closings(messages: Iterable[Message], repository: str | None, hosts: Collection[str]) -> list[Closing]:
    """The first for each issue. `hosts` are this GitHub's, since another's URL closes nothing here."""
    found: dict[str, Closing] = {}
    for message in messages:
        text = message.text
        if message.markdown:
            text = "".join(_prose(text))
        for match in _CLOSING.finditer(text):
            if not match["host"] or match["host"].lower().removeprefix("www.") in hosts:
                issue = IssueRef(match["short"] or match["long"] or repository or "", int(match["number"]))
                found.setdefault(str(issue).lower(), Closing(issue, " ".join(match[0].split()), message.where))
    return list(found.values())


def _prose(markdown: str) -> Iterator[str]:
    """Less its code and HTML comments, where templates keep a "Fixes #123" that closes nothing."""
    from markdown_it import MarkdownIt

    for block in MarkdownIt().parse(markdown):
        if block.type == "html_block":
            yield re.sub(r"<[^<>]*>", " ", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", block.content))
        for token in block.children or ():
            if token.type == "text":
                yield token.content
            elif token.type == "link_open" and re.search(r"/(?:issues|pull)/\d", str(token.attrs["href"])):
                yield f"{token.attrs['href']} "
            elif token.type in ("softbreak", "hardbreak"):
                yield " "
            elif token.type in ("code_inline", "image"):
                yield _BREAK
        yield _BREAK
