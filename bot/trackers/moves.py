"""Reads a comment for where a closed issue went: a duplicate or a migration, by the patterns in `rules/moves.yaml`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, lru_cache

from bot import rulebook
from bot.model import JIRA_KEY, REPOSITORY, IssueRef, host_of, linked_issue

_TICKET = rf"[<(]?(?P<ticket>https?://[^\s<>()]+|(?:{REPOSITORY})?#\d+\b|(?-i:{JIRA_KEY})\b)"
_NOT_SAID = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|<!--.*?(?:-->|\Z)|^ {0,3}>[^\n]*|`[^`\n]*`", re.M | re.S)
_LONGEST_COMMENT, _LONGEST_SENTENCE = 5000, 500  # anyone can comment, so the time that one takes is bounded


@dataclass(frozen=True)
class Move:
    migrated: bool  # or else a duplicate
    to: str | None = None


def unnamed_move_window() -> timedelta:
    return timedelta(rulebook.load("moves")["migrating_days"])


@lru_cache(maxsize=4096)
def read_move(body: str, issue: IssueRef, hosts: tuple[str, ...]) -> Move | None:
    """`issue` is where the comment stands, and `hosts` are that GitHub's."""
    sentences = list(_sentences(body))
    for kind in ("duplicate", "migrated"):
        for match in _matches(kind, sentences):
            ref = _ref(match["ticket"].rstrip(".,;:!"), issue, hosts)
            if not ref:
                continue
            if ref.lower() == str(issue).lower():
                return None  # an import may copy the old thread, and with it the comment that points here
            return Move(migrated=kind == "migrated", to=ref)
    if any(_matches("migrating", sentences)):
        return Move(migrated=True)
    return None


def _sentences(body: str) -> Iterator[str]:
    text = _NOT_SAID.sub("…", body[:_LONGEST_COMMENT]).replace("*", "")
    text = re.sub(r"\[[^\[\]\n]*\]\((https?://[^\s()]+)\)", r"\1", text)
    text = re.sub(r"(:|\bto)\s+", r"\1 ", text)  # a URL often has a line of its own
    for sentence in re.split(r"(?<=[.!?;])\s|\n", text):
        if not sentence.rstrip().endswith("?"):
            yield " ".join(sentence[:_LONGEST_SENTENCE].split())


def _matches(kind: str, sentences: list[str]) -> Iterator[re.Match[str]]:
    return (match for pattern in _patterns(kind) for sentence in sentences for match in pattern.finditer(sentence))


@cache
def _patterns(kind: str) -> list[re.Pattern[str]]:
    rules = rulebook.load("moves")
    filled = (pattern.replace("{it}", rules["subject"]).replace("{ticket}", _TICKET) for pattern in rules[kind])
    return [re.compile(pattern, re.IGNORECASE | re.ASCII) for pattern in filled]


def _ref(text: str, issue: IssueRef, hosts: tuple[str, ...]) -> str | None:
    """None for the URL of a repository or a page, which names no ticket."""
    if cited := IssueRef.parse(text):
        return str(IssueRef(cited.repository or issue.repository, cited.number))
    if re.fullmatch(JIRA_KEY, text):
        if text.partition("-")[0] in rulebook.load("references")["not_keys"]:
            return None
        return text
    if linked := linked_issue(text, hosts):
        return str(linked)
    if linked := linked_issue(text, ["github.com"]):  # seen from an Enterprise Server
        return f"https://github.com/{linked.repository}/issues/{linked.number}"
    if host_of(text.lower()).removeprefix("www.") in ("github.com", *hosts):
        return None
    if in_jira := re.search(rf"/(?:browse|issues?)/({JIRA_KEY})\b", text):
        return in_jira[1]
    if re.search(r"://[^/]+/.*(?<![\w.-])\d+(?:[/#?&]|$)", text):  # some other tracker's, by the number in it
        return text
    return None
