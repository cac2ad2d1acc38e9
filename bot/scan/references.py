"""Finds ticket references in a name or in text, by the spellings in `rules/references.yaml` and the config."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from bot import config, rulebook
from bot.config import Reference


@dataclass(frozen=True)
class Citation:
    """Either a whole `ref`, or a `number` in `project`, which is "" for a bare number."""

    ref: str = ""
    number: int = 0
    project: str = ""
    background: bool = False  # cited for context, not as the reason


@cache
def _patterns(group: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.ASCII) for pattern in rulebook.load("references")[group]]


def in_name(name: str) -> list[Citation]:
    return [citation for match in _matches("in_names", name, []) for citation in _cited(match, False)]


def in_text(text: str, custom: Iterable[Reference]) -> list[Citation]:
    found: list[tuple[int, Citation]] = []
    taken: list[tuple[int, int]] = []
    for reference in custom:
        for own in config.pattern(reference.pattern).finditer(text):
            if own.end() > own.start() and _claim(taken, own.span()):
                ref = re.sub(r"\\(\d)", lambda group, own=own: own[int(group[1])] or "", reference.ref)  # type: ignore[misc]
                bare = re.fullmatch(r"#([0-9]{1,10})", ref)
                background = _is_background(text, own.start())
                found.append((own.start(), Citation("" if bare else ref, int(bare[1]) if bare else 0, "", background)))
    for match in _matches("in_text", text, taken):
        start = match.start("number") if "after" in match.re.groupindex else match.start()
        found += [(start, citation) for citation in _cited(match, _is_background(text, start))]
    return [citation for _, citation in sorted(found, key=lambda item: item[0]) if citation.ref or citation.number]


def _matches(group: str, text: str, taken: list[tuple[int, int]]) -> Iterator[re.Match[str]]:
    for pattern in _patterns(group):
        for match in pattern.finditer(text):
            # The word before a number is only context, and may be part of another reference.
            start = match.end("after") if match.groupdict().get("after") else match.start()
            if _claim(taken, (start, match.end())):
                yield match


def _claim(taken: list[tuple[int, int]], span: tuple[int, int]) -> bool:
    if any(start < span[1] and span[0] < end for start, end in taken):
        return False
    taken.append(span)
    return True


def _cited(match: re.Match[str], background: bool) -> list[Citation]:
    parts = {key: value for key, value in match.groupdict().items() if value}
    if "url" in parts:
        return [Citation(parts["url"], background=background)]
    numbers = (parts.get("numbers") or parts.get("number") or "").split("_")
    if not 0 < len(numbers[0]) <= 10 or not int(numbers[0]):
        return []
    if "key" in parts:
        if parts["key"] in rulebook.load("references")["not_keys"] and "/browse/" not in match[0]:
            return []
        tickets = [number for number in numbers if len(number) == len(numbers[0])]  # in KEY_1234_16, 16 is a suffix
        return [Citation(f"{parts['key']}-{number}", background=background) for number in tickets]
    if "repo" in parts:
        return [Citation(f"{parts['repo']}#{int(numbers[0])}", background=background)]
    return [Citation("", int(numbers[0]), parts.get("project") or _project(parts.get("after", "")), background)]


def _project(word: str) -> str:
    """The word before a number, if it looks like a project's name."""
    rules = rulebook.load("references")
    inner_capital = word[1:] != word[1:].lower() and not re.search(r"_|-\d", word)
    is_name = word.lower() in rules["other_projects"] or (inner_capital and word.upper() not in rules["plain_words"])
    return word if is_name else ""


def _is_background(text: str, offset: int) -> bool:
    sentence = re.split(r"[.;!?]\s", text[max(offset - 300, 0) : offset])[-1]
    return re.search(rulebook.load("references")["background"], sentence) is not None
