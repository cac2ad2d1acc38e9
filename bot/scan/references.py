"""Finds ticket references in a name or in text, by the spellings in `rules/references.yaml` and the config."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from bot import config, rulebook
from bot.config import Reference
from bot.model import EDITION, LinkRole

_SENTENCE_END = re.compile(r"[.;!?]\s|\b(?:TODO|FIXME|XXX|See(?! also))\b")
_NEXT_IN_LIST = re.compile(r"(?:[\s,&/#]|and|or)+")


@dataclass(frozen=True)
class Citation:
    """Either a whole `ref`, or a `number` in `project`, which is "" for a bare number."""

    ref: str = ""
    number: int = 0
    project: str = ""
    role: LinkRole = "tracks"  # as far as the text around it shows
    guessed: bool = False  # `project` is only a word that may be a project's name
    edition: int = 1  # of its spelling
    on_github_com: bool = False  # `ref` is an issue there, whichever GitHub the repository is on


@cache
def _entries(group: str, edition: int) -> list[dict[str, Any]]:
    listed = rulebook.load("references")[group]
    entries: list[dict[str, Any]] = [{"pattern": entry} if isinstance(entry, str) else entry for entry in listed]
    return [entry for entry in entries if entry.get("edition", 1) <= edition]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


@lru_cache(maxsize=2048)
def in_name(name: str) -> tuple[Citation, ...]:
    """`=REF` stands for a name whose ticket a pattern of the config has already given."""
    if name == "=":
        return ()
    if name.startswith("="):
        return (_given(name[1:]),)
    matches = _matches("in_names", name, bytearray(len(name)), EDITION)
    return tuple(citation for match, _ in matches for citation in _cited(match))


def masked(text: str, custom: tuple[Reference, ...], sign: str) -> str:
    """With a sign in place of each ticket, and without other URLs."""
    for start, end, _ in reversed({found[0]: found for found in _located(text, custom, EDITION)}.values()):
        text = text[:start].removesuffix("#") + sign + text[end:]
    return re.sub(r"\S+://\S+", "", text)


@lru_cache(maxsize=2048)
def _located(text: str, custom: tuple[Reference, ...], edition: int) -> list[tuple[int, int, Citation]]:
    if not custom and not re.search(r"\d", text):
        return []
    taken = bytearray(len(text))
    found = [item for reference in custom for item in _custom(reference, text, taken)]
    for match, entry in _matches("in_text", text, taken, edition):
        start = match.start("number") if "after" in match.re.groupindex else match.start()
        cited = [_well_known(match.expand(entry["ref"]))] if "ref" in entry else _cited(match)
        found += [(start, match.end(), replace(citation, edition=entry.get("edition", 1))) for citation in cited]
    return sorted(found, key=lambda item: item[0])


@lru_cache(maxsize=2048)
def in_text(text: str, custom: tuple[Reference, ...], edition: int = EDITION) -> tuple[Citation, ...]:
    """By the spellings that `edition` knew."""
    rules = rulebook.load("references")
    citations: list[Citation] = []
    last_end = 0
    for start, end, citation in _located(text, custom, edition):
        before = text[max(start - 300, 0) : start]
        is_bare = citation.number and not citation.project
        if is_bare and citations and _NEXT_IN_LIST.fullmatch(text, last_end, start):
            citation = _like(citations[-1], citation.number)
        elif re.search(rules["background"], sentence := _SENTENCE_END.split(before)[-1]):
            is_a_compound = not re.search(rules["background"], sentence.replace("-related", ""))  # "a GPU-related hang"
            points_to_it = not is_bare and re.search(rules["points_to_the_fault"], before)
            if edition > 1 and (is_a_compound or points_to_it or re.search(rules["tells_where_it_fails"], before)):
                citation = replace(citation, edition=2)
            else:
                citation = replace(citation, role="related")
        elif edition > 1 and not start and _is_a_heading(text, end, custom):
            citation = replace(citation, role="related")
        elif is_bare and (_speaks_of_another_project(before) or _is_placed_elsewhere(text[end : end + 80])):
            citation = replace(citation, role="doubtful")
        citations.append(citation)
        last_end = end
    return tuple(citations)


def _is_a_heading(text: str, end: int, custom: tuple[Reference, ...]) -> bool:
    """A ticket opens the text, and then "Disabled because ..." gives another."""
    why = re.match(rulebook.load("references")["gives_its_own_reason"], text[end:])
    return why is not None and any(start > end for start, _, _ in _located(text, custom, EDITION))


def is_a_lone_pointer(text: str, custom: tuple[Reference, ...]) -> bool:
    """It cites one ticket, directly after "see also". With no other, that one is what the text is about."""
    return len(in_text(text, custom)) == 1 and re.search(rulebook.load("references")["points_on"], text) is not None


def _custom(reference: Reference, text: str, taken: bytearray) -> Iterator[tuple[int, int, Citation]]:
    for match in config.pattern(reference.pattern).finditer(text):
        ref = config.expand(reference.ref, match)
        if ref and match.end() > match.start() and _claim(taken, *match.span()):
            yield match.start(), match.end(), _given(ref)


def _well_known(ref: str) -> Citation:
    return Citation(ref, on_github_com="#" in ref)


def _given(ref: str) -> Citation:
    if bare := re.fullmatch(r"#([1-9][0-9]{0,9})", ref):
        return Citation(number=int(bare[1]))
    return Citation(ref)


def _matches(group: str, text: str, taken: bytearray, edition: int) -> Iterator[tuple[re.Match[str], dict[str, Any]]]:
    holds = text.lower().__contains__
    for entry in _entries(group, edition):
        if "holds" in entry and not any(map(holds, entry["holds"])):
            continue
        for match in _compiled(entry["pattern"]).finditer(text):
            # The word before a number is only context, and may be part of another reference.
            start = match.end("after") if match.groupdict().get("after") else match.start()
            if _claim(taken, start, match.end()):
                yield match, entry


def _claim(taken: bytearray, start: int, end: int) -> bool:
    if taken.find(1, start, end) >= 0:
        return False
    taken[start:end] = b"\1" * (end - start)
    return True


def _cited(match: re.Match[str]) -> list[Citation]:
    rules = rulebook.load("references")
    parts = {key: value for key, value in match.groupdict().items() if value}
    if url := parts.get("url"):
        return [Citation(url if "://" in url else f"https://{url}")]
    if "ref" in parts:
        return [Citation(parts["ref"])]
    numbers = (parts.get("numbers") or parts.get("number") or "").split("_")
    if not 0 < len(numbers[0]) <= 10 or not (number := int(numbers[0])):
        return []
    if "key" in parts:
        if parts["key"] in rules["not_keys"] and "://" not in match[0] and len(numbers[0]) < rules["ticket_digits"]:
            return []
        fewest_digits = min(len(numbers[0]), 5)  # in KEY_1234_16, 16 is a suffix
        tickets = [ticket for ticket in numbers if len(ticket) >= fewest_digits]
        return [Citation(f"{parts['key']}-{ticket}") for ticket in tickets]
    if repository := parts.get("repo") or rules["aliases"].get(parts.get("alias")):
        return [Citation(f"{repository}#{number}", on_github_com=not match[0].startswith(f"{repository}#"))]
    if "after" in parts:
        return _after_a_word(parts["after"], number, is_called_an_issue="noun" in parts)
    return [Citation(number=number, project=parts.get("project", ""))]


def _after_a_word(word: str, number: int, *, is_called_an_issue: bool) -> list[Citation]:
    rules, bare = rulebook.load("references"), Citation(number=number)
    if word.lower() in rules["plain_words"]:
        return [bare]
    if word.lower() in (*rules["other_projects"], *rules["other_trackers"]):
        return [replace(bare, project=word)]
    if not is_called_an_issue and number < 4:
        return []  # "pass #2"
    could_be_a_name = word[1:] != word[1:].lower() or (is_called_an_issue and word[0].isupper())
    is_no_name = word.lower() in rules["kinds_of_issue"] or re.search(r"_|-\d", word)  # a macro, a Jira key
    if could_be_a_name and not is_no_name:
        return [replace(bare, project=word, guessed=True)]
    return [bare]


def _like(previous: Citation, number: int) -> Citation:
    """The next number of a list lives where the one before it does. After a URL, that is not sure."""
    if previous.number:
        return replace(previous, number=number)
    if "/" in previous.ref and previous.role == "tracks":
        return Citation(number=number, role="doubtful")
    return Citation(number=number, role=previous.role)


def _speaks_of_another_project(before: str) -> bool:
    """Whether the clause that a bare number stands in names one, as "a bug in clang (#12)" does."""
    rules = rulebook.load("references")
    clause = re.split(r"(?i)[.,;!?]\s|\b(?:see|tracked|tracking|todo|fixme)\b", before)[-1]
    names_a_repository = re.search(r"(?i)(?<!\S)[\w.-]{2,}/[\w.-]{2,}:? \(?(?:(?:issue|bug|PR)s? )?#?$", clause)
    words = set(re.findall(r"[a-z]+", clause.lower()))
    return bool(names_a_repository or words.intersection(rules["other_projects"]))


def _is_placed_elsewhere(after: str) -> bool:
    """Whether what follows a bare number says whose it is, as in "#12 in the LLVM repo" and "#12 upstream"."""
    place = re.match(r"(?i) (?:(?:in|of|at|from) (?:the )?|\()?([\w-]+)(/[\w.-]{3}| (?:repo|project|tracker))?", after)
    if not place or place[1].lower() in ("this", "our", "main"):
        return False
    return place[1].lower() in rulebook.load("references")["other_projects"] or bool(place[2] and place.start(1) > 1)
