"""Whether a comment near a skip says why it is skipped, and so goes with it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bot import rulebook
from bot.syntax.skips.cuts import LocatedSkip

_OF_SKIPPING = re.compile(
    r"(?i)\b(?:skip(?:s|ped|ping)?|disabl(?:ed?|ing)|ignored|xfail\w*|unsupported|re-?enabl\w+|flak\w+|known failure)\b"
    r"|\b(?:todo|fixme)\b.*\b(?:enable|remove|once|until|support|fix)"
)
_OF_THE_TEST = re.compile(
    r"(?i)(?:this |the following )?(?:tests?|checks?|verif(?:y|ies)|ensures?|make sure|expects?|should|must|covers)\b"
    r"(?! (?:is|are|was|fail|hang|crash|time|does|case))"
)
_HEADING = re.compile(r"(?i)gh[ #-]*\d")  # many Python tests open with the issue that they check
_LACKS = re.compile(r"(?i)(?:\bnot|n't) (?:\w+ )?(?:support|implement|work)")
_NEW_THOUGHT = re.compile(r"TODO|FIXME|XXX|NOTE")


def is_about(comment: str, located: LocatedSkip) -> bool:
    """Whether a comment near a skip says why it is skipped, and not what the test does."""
    return not _describes(comment, located) and (_gives_a_reason(comment) or _cites(comment, located, "tracks"))


def _gives_a_reason(comment: str) -> bool:
    defect = re.search(rulebook.load("markers")["gates"]["defect_in_text"], comment)
    return bool(defect or _OF_SKIPPING.search(comment) or _LACKS.search(comment))


def _describes(comment: str, located: LocatedSkip) -> bool:
    tested = _OF_THE_TEST.match(comment) or re.search(rulebook.load("references")["what_is_tested"], comment)
    if _HEADING.match(comment) and not located.skip.decorates and not _gives_a_reason(comment):
        return True
    return bool(tested or _cites(comment, located, "related")) and not _OF_SKIPPING.search(comment)


def _cites(comment: str, located: LocatedSkip, role: str) -> bool:
    numbers = (re.findall(r"\d+", link.ref)[-1:] for link in located.marker.links if link.role == role)
    return not {number for last in numbers for number in last}.isdisjoint(re.findall(r"\d+", comment))


def names_the_skip(comment: str, located: LocatedSkip) -> bool:
    return bool(_OF_SKIPPING.search(comment)) or _cites(comment, located, "tracks")


def own_part(said: Sequence[str], located: LocatedSkip, *, stands_alone: bool) -> int:
    """The index from which a comment's lines are the skip's. `stands_alone`: it heads no code that stays."""
    starts = [at for at in range(len(said)) if not at or _begins_a_thought(said[at], said[at - 1])]
    own = len(said)
    for at, end in reversed(list(pairwise([*starts, len(said)]))):
        thought = " ".join(said[at:end])
        if _describes(thought, located):
            if _gives_a_reason(" ".join(said[own:])):
                return own
            return len(said)  # a bare reference below it describes the test too
        if stands_alone or is_about(thought, located):
            own = at
        if own == at and at and not said[at - 1] and not stands_alone:
            break  # the paragraphs above are about something else
    return own


def _begins_a_thought(line: str, above: str) -> bool:
    if not above or _NEW_THOUGHT.match(line):
        return True
    return above.endswith(".") and line[:1].isupper()
