"""Tells a gate, which skips for a missing capability, from debt, which skips for a defect."""

import re

from bot import rulebook
from bot.config import Config
from bot.scan.occurrences import SkipOccurrence
from bot.scan.vocabulary import rule
from bot.syntax.findings import Skip

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def classify(skip: Skip, code: str, text: str, reason: str, *, guarded: bool) -> tuple[bool, str]:
    """Whether it is a gate as far as its own file shows, and why. `text` is its comment and its `reason`."""
    rules = rulebook.load("markers")["gates"]
    conditional = guarded or skip.has_condition or skip.nature == "conditional"
    if skip.nature == "intended":
        return True, "it is declared as intended"
    if skip.nature == "defect":
        return False, "its form marks a defect"
    # A reason that names a capability outweighs a comment, which often says what would fail without it.
    lacking = rule("gates", "capability_in_text").search(text)
    said = reason if lacking and rule("gates", "capability_in_text").search(reason) else text
    says_defect = rule("gates", "defect_in_text").search(re.sub(r"\S+://\S+", "", said)) or re.search(
        "TODO|FIXME", text
    )
    if says_defect and not skip.name.endswith("importorskip"):
        return False, "its reason speaks of a defect"
    if skip.nature == "expected":
        return (
            (True, "its reason is a missing capability") if lacking and conditional else (False, "it expects a failure")
        )
    if any(word.upper() in rules["absent"] for word in _WORD.findall(skip.name)):
        return True, "its name asks for something that is absent"
    if any(word.upper() in rules["defect_in_code"] for word in _WORD.findall(code)):
        return False, "it names a sanitizer or a defect"
    if lacking:
        return True, "its reason is a missing capability"
    if conditional:
        return True, "it depends on a condition, and nothing speaks of a defect"
    return False, "it always skips, and names no missing capability"


def decide(seen: SkipOccurrence, config: Config, *, is_tracked: bool) -> tuple[bool, str]:
    for names, gate in ((config.skips.gates, True), (config.skips.debt, False)):
        if seen.name in names:
            return gate, "the config says so"
    if is_tracked and not seen.intended:
        return False, "it cites a ticket"
    return seen.gate, seen.why
