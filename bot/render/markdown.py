"""Markdown building blocks. Text from code, configs and tickets reaches a post only through `code`."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from bot import rulebook
from bot.model import Decision, IssueRef, Link, Marker, Site
from bot.render.names import person
from bot.render.words import capital, count, printable
from bot.verdicts import Reason

if TYPE_CHECKING:
    from jinja2 import Environment

MAX_BODY = 65_536  # GitHub's limit
MAX_NOTE = 500  # characters of a note or a reason


@dataclass(frozen=True)
class Place:
    """The repository that the text will be shown in."""

    repository: str | None
    url: str | None = None
    enterprise: bool = False
    private: bool = False


def code(text: str, most: int = 200) -> str:
    """A code span, in which GitHub acts on no mention, reference or markup. It is one line, and safe in a table."""
    if len(text) > most:
        text = f"{text[: most // 2]}…{text[1 - most // 2 :]}"
    text = printable(text)
    # A backslash cannot protect a bar both in and out of tables, and no comment may open even in the raw text.
    text = text.replace("|", "\N{DIVIDES}").replace("<!--", "<!\N{ZERO WIDTH SPACE}--")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    if len(fence) > 1 or not text:
        text = f" {text} "
    return f"{fence}{text}{fence}"


def quoted(text: str, most: int = 200) -> str:
    """A code span for someone's sentences."""
    return _closing_nothing(code(text, most))


def code_block(lines: Iterable[str], path: str) -> list[str]:
    """Indent each line, so that none can pass for the start of a hidden block."""
    safe = [_closing_nothing(printable(line)).replace("<!--", "<!\N{ZERO WIDTH SPACE}--") for line in lines]
    fence = "`" * max(3, max(map(len, re.findall("`+", "\n".join(safe))), default=0) + 1)
    extension = re.search(r"\.([A-Za-z0-9]{1,10})\Z", path)
    return [fence + (extension[1] if extension else ""), *safe, fence]


def _closing_nothing(text: str) -> str:
    """A squashed pull request's description may become a commit's message, in which "fixes #7" acts even as code."""
    keyword = r"(?i)\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=:?\s+\S*(?:#|gh-|/issues/)\d)"
    return re.sub(keyword, "\\1\N{ZERO WIDTH SPACE}", text)


def reference(ref: str, place: Place) -> str:
    """A link to a ticket that leaves no backlink in another repository."""
    issue = IssueRef.parse(ref)
    if issue and place.url and issue.is_in(place.repository):
        return f"#{issue.number}"
    if issue and issue.repository and not place.enterprise:
        return f"[{code(ref)}](https://redirect.github.com/{issue.repository}/issues/{issue.number})"
    is_a_plain_url = re.fullmatch(r"https://(?![\w.]*github\.)[\w.-]+/[\w./+?=-]*", ref, re.ASCII)
    if is_a_plain_url and not place.enterprise:
        return f"[{code(ref)}]({ref})"
    return code(ref)


def cited(link: Link, place: Place) -> str:
    """A doubtful link may mean another ticket, so it is shown and not linked."""
    if link.role == "doubtful":
        return code(link.ref)
    return reference(link.ref, place)


def reason(said: Reason, place: Place) -> str:
    """With its tickets linked, and what is not Stopgap's own words kept as text."""
    if said.quote:
        return said.text.removesuffix(said.quote) + code(said.quote, MAX_NOTE)
    return with_shown(said.text, said.shown, {ref: reference(ref, place) for ref in said.refs})


def with_shown(text: str, shown: Iterable[str], links: Mapping[str, str], quote: Callable[[str], str] = code) -> str:
    """Stopgap's own words, with the pieces that came from elsewhere made safe."""
    safe = {piece: quote(piece) for piece in shown if piece} | dict(links)
    if not safe:
        return text
    pieces = "|".join(map(re.escape, sorted(safe, key=len, reverse=True)))
    return re.sub(rf"(?<![^\s(])(?:{pieces})(?!\w|\.\d)", lambda match: safe[match[0]], text)


def note(made: Decision | None) -> str:
    if not made:
        return ""
    return f"Note by {person(made.by)} on {made.at:%Y-%m-%d}: {code(made.text, MAX_NOTE)}"


def label(marker: Marker) -> str:
    """What a list calls it."""
    if not marker.in_code:
        return "A stopgap outside the code"
    if marker.kind == "version":
        return f"Version test in {code(marker.file_name)}"
    if marker.is_macro or marker.kind == "skip":
        return code(marker.name)
    return f"{code(marker.name)} comment in {code(marker.file_name)}"


def line_link(place: Place, commit: str | None, path: str, line: int, *, short: bool = False) -> str:
    """A `short` one shows the file without its folder."""
    shown = code(f"{path.rpartition('/')[2]}:{line}", 36) if short else code(f"{path}:{line}")
    return f"[{shown}]({place.url}/blob/{commit}/{quote(path, errors='surrogateescape')}#L{line})"


class Permalinks:
    """Links to sites. A site whose code has not changed keeps the commit and line that it was first linked at."""

    def __init__(self, place: Place, commit: str | None, pins: Mapping[str, Mapping[str, int]]) -> None:
        self.place = place
        self.used: dict[str, dict[str, int]] = {}
        self._commit = commit
        valid = (item for item in pins.items() if re.fullmatch("[0-9a-f]+", item[0]))
        self._pinned = {key: (commit, line) for commit, lines in valid for key, line in lines.items()}

    def link(self, marker: Marker, site: Site, *, short: bool = False) -> str:
        if not site.path:
            return f"#{marker.id.rpartition('-')[2]}"
        if not (self.place.url and self._commit):
            return code(f"{site.path}:{site.line}")
        duplicates = [other for other in marker.sites if (other.path, other.code) == (site.path, site.code)]
        identity = ascii((marker.id, site.path, site.code, duplicates.index(site), len(duplicates)))
        key = hashlib.sha256(identity.encode()).hexdigest()[:8]
        commit, line = self._pinned.get(key, (self._commit, site.line))
        self.used.setdefault(commit, {})[key] = line
        return line_link(self.place, commit, site.path, line, short=short)


def fit(compose: Callable[[int], str]) -> str:
    """The text with as many rows in each list as GitHub has room for."""
    for rows in (100, 60, 35, 20, 10, 5, 2):
        if len((text := compose(rows)).encode()) <= MAX_BODY:
            return text
    return compose(1)


def template(name: str, **values: Any) -> str:
    return re.sub(r"\n{3,}", "\n\n", _templates().get_template(f"{name}.md").render(values)).strip()


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(rulebook.RULES / "templates")
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"capital": capital, "code": code, "count": count, "day": lambda time: f"{time:%Y-%m-%d}"}
    return environment
