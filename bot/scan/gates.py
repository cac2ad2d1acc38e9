"""Tells a gate, which skips for a missing capability, from debt, which skips for a defect."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bot import rulebook
from bot.config import Config
from bot.scan.occurrences import SkipOccurrence
from bot.scan.vocabulary import rule
from bot.syntax.findings import Skip

UNEXPLAINED = "it depends on a condition, and nothing speaks of a defect"
UNDER_A_DEFECT = "its condition names a sanitizer or a defect"
MISBEHAVES = "its reason tells of something that goes wrong"
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class Classification(NamedTuple):
    is_gate: bool
    why: str


def classify(
    skip: Skip, code: str, text: str, reason: str, branches: Iterable[str], *, guarded: bool
) -> Classification:
    """Whether it is a gate as far as its own file shows, and why.

    `text` is its comment and its `reason`, and `branches` are the heads of those around it.
    """
    rules = rulebook.load("markers")["gates"]
    conditional = guarded or skip.has_condition or skip.nature == "conditional"
    if skip.nature == "intended":
        return Classification(True, "it is declared as intended")
    if skip.nature == "defect":
        return Classification(False, "its form marks a defect")
    # A reason that names a capability outweighs a comment, which often says what would fail without it.
    lacking = rule("gates", "capability_in_text").search(text)
    said = text
    if lacking and rule("gates", "capability_in_text").search(reason):
        said = reason.replace("no workaround", "")
    without_links = re.sub(r"\S+://\S+", "", said)
    says_defect = rule("gates", "defect_in_text").search(without_links) or re.search("TODO|FIXME", text)
    if says_defect and not skip.name.endswith("importorskip"):
        return Classification(False, "its reason speaks of a defect")
    if skip.nature == "expected" and lacking and conditional:
        return Classification(True, "its reason is a missing capability")
    if skip.nature == "expected":
        return Classification(False, "it expects a failure")
    is_a_key = skip.name.endswith(":")  # `unless: x` skips when x is there
    if not is_a_key and any(word.upper() in rules["absent"] for word in _WORD.findall(skip.name)):
        return Classification(True, "its name asks for something that is absent")
    if any(word.upper() in rules["defect_in_code"] for word in _WORD.findall(code)):
        return Classification(False, "it names a sanitizer or a defect")
    if lacking:
        return Classification(True, "its reason is a missing capability")
    if any(map(_names_a_defect, branches)):
        return Classification(False, UNDER_A_DEFECT)
    if conditional and rule("gates", "misbehaviour_in_text").search(without_links):
        return Classification(False, MISBEHAVES)
    if conditional:
        return Classification(True, UNEXPLAINED)
    return Classification(False, "it always skips, and names no missing capability")


def _names_a_defect(branch: str) -> bool:
    """A test that runs only under a sanitizer lacks a capability elsewhere, so what the branch denies is left out."""
    rules = rulebook.load("markers")["gates"]
    if not any(word in branch.upper() for word in rules["defect_in_branch"]):
        return False
    for name in re.findall(r"\w+", rule("gates", "denied_in_branch").sub(" ", branch)):
        words = {word.upper() for word in _WORD.findall(name)}
        if not words.isdisjoint(rules["defect_in_branch"]) and words.isdisjoint([*rules["absent"], "WORKAROUND"]):
            return True
    return False


def is_on_one_architecture(condition: str) -> bool:
    """A list of those that are supported is a gate, so a condition that denies anything is left alone."""
    if not rule("gates", "architectures").search(condition):
        return False
    return not re.search(r"!(?!=\s*[\w:]*npos)|==\s*[\w:]*npos|(?i:\b(?:not|ifndef|unless|else(?!\s*if))\b)", condition)


def decide(seen: SkipOccurrence, config: Config, *, is_tracked: bool) -> Classification:
    if seen.name in config.skips.gates:
        return Classification(True, "the config says so")
    if seen.name in config.skips.debt:
        return Classification(False, "the config says so")
    if is_tracked and not seen.intended:
        return Classification(False, "it cites a ticket")
    return Classification(seen.gate, seen.why)
