"""Takes the dead side, or the dead operands, out of version tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot import languages
from bot.assess.facts import Facts
from bot.assess.rules import version_test
from bot.model import Marker
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import Obstacle
from bot.syntax.macros.switch import Unresolved
from bot.verdicts import Proof


@dataclass(frozen=True)
class Settling:
    marker: Marker
    parts: Mapping[str, bool]


def settling_of(marker: Marker, facts: Facts) -> Settling | None:
    """None if no side of it is dead, and for a skip that never applies, which is simply lifted."""
    dead = version_test.dead_side(marker, facts)
    if not dead or (marker.kind == "skip" and isinstance(dead, Proof)):
        return None
    return Settling(marker, version_test.settled_of(marker, facts).parts)


def still_needed(marker: Marker, facts: Facts) -> Obstacle:
    reason = version_test.why_it_stays(marker, facts)
    assert reason
    why = reason.text[0].lower() + reason.text[1:].removesuffix(".")
    return Obstacle(marker.sites[0].path, marker.sites[0].line, why)


def settle(draft: FileDraft, settlings: Sequence[Settling]) -> list[Obstacle]:
    """From the top down, so that a test in a side that has gone needs no edit."""
    obstacles = []
    for settling in sorted(settlings, key=lambda one: one.marker.sites[-1].line):
        marker = settling.marker
        site = marker.sites[-1]
        line = draft.line_now(site.line)
        if line is None or not marker.version_test:
            continue
        versions = languages.language_of_skip(marker.name, site.path).versions
        try:
            draft.drop_unsupported(versions.settled(draft.source, line, marker.version_test, settling.parts))
        except Unresolved as unresolved:
            obstacles.append(Obstacle(site.path, site.line, unresolved.why))
    return obstacles
