"""Proof: with the marker lifted, its tests passed often enough on every platform where it applies.

One green run proves nothing, and one recent failure is enough to keep it on that platform.

- removable: Without it, its tests pass often enough on every platform where it applies. See docs/evidence.md.
- narrowable: Without it, its tests pass on some of those platforms and fail on others.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.model import Marker
from bot.render.words import listed
from bot.runs import PlatformRuns, RunSummary
from bot.verdicts import Basis, Proof, Reason, RunReport, Unproven

_NAMED = 4  # platforms in a sentence
_PLAIN_WORD = re.compile(r"[A-Za-z]*(?:'s)?|[0-9]{1,6}")


@dataclass(frozen=True)
class TestsPass(Proof):
    runs: RunReport

    @property
    def reason(self) -> Reason:
        return self.runs.words


def answer(decided: DecidedMarker, facts: Facts) -> Basis | None:
    runs = report(decided.marker, facts)
    if not runs or not runs.summary.is_conclusive:
        return None
    if runs.summary.unproven:
        return Unproven("narrowable", runs.words)
    return TestsPass(runs)


def report(marker: Marker, facts: Facts) -> RunReport | None:
    """What its test results say, whether or not that proves anything."""
    summary = facts.runs.get(marker.id)
    if not isinstance(summary, RunSummary) or marker.gate or marker.kind == "todo":
        return None
    shown = [name for runs in summary.tallies for name in (runs.platform, runs.node) if name]
    shown += [*summary.unfound, *summary.nearest, *summary.never_tried]
    shown += [piece for doubt in summary.doubts for piece in _not_plain_words(doubt)]
    if summary.placed:
        return RunReport(summary, Reason(" ".join([*_sentences(marker, summary), *_gaps(summary)]), tuple(shown)))
    line = f'evidence: {{applies: {{"{marker.id}": [PLATFORM, ...]}}}}'
    text = "It is not known which platforms it applies to, so its test results prove nothing yet."
    sentences = [text, *_gaps(summary), f"Declare the platforms in .github/stopgap.yml: {line}"]
    return RunReport(summary, Reason(" ".join(sentences), (*shown, line)))


def _not_plain_words(doubt: str) -> list[str]:
    """A doubt may name tests and files, which a post must keep as text."""
    pieces = [piece.rstrip(".,:;") for piece in doubt.split()]
    return [piece for piece in pieces if not _PLAIN_WORD.fullmatch(piece)]


def _sentences(marker: Marker, summary: RunSummary) -> Iterator[str]:
    tests = "its tests" if marker.kind == "skip" else "its reproducer"
    yield f"In the last {summary.days} days, {tests} {', and '.join(_outcomes(summary))}."
    if summary.proven and not summary.unproven and not summary.doubts:
        yield "It applies on no other known platform."
    for runs in [runs for runs in summary.failing if runs.node][:_NAMED]:
        yield f"On {runs.platform}, only the node {runs.node} failed."
    elsewhere = [runs for runs in summary.tallies if runs.passes and not runs.applies]
    if elsewhere and not summary.proven:
        yield f"Passes on {_names(elsewhere)} count for nothing, as the name does not show that it applies there."


def _gaps(summary: RunSummary) -> Iterator[str]:
    """What is not known, and what would settle it."""
    if summary.doubts:
        yield from ("That is no proof yet.", *summary.doubts)
    if summary.unfound:
        yield f"No result was found for {listed(summary.unfound)}."
        if summary.nearest:
            yield f"The nearest reported names are {listed(summary.nearest)}."
        yield "Run every test that it governs, and add all the reports of a run together."
    if summary.never_tried:
        yield f"Only skips were reported for {listed(summary.never_tried)}. Each test and variant must run and pass."
    if any(runs.masked for runs in summary.applying):
        yield "While it stands, the runner reports a failure as a pass, so only the passes of a probe count."


def _outcomes(summary: RunSummary) -> Iterator[str]:
    enough = f"{summary.needed} times"
    too_few = f"fewer than the {summary.needed} passes needed"
    if summary.needed == 1:
        enough = "once"
        too_few = "no pass"
    if summary.proven:
        yield f"passed {enough} or more with no failure on {_names(summary.proven)}"
    if summary.failing:
        yield f"failed on {_names(summary.failing)}"
    if lost := [runs for runs in summary.applying if runs.missing]:
        yield f"left no result in a probe on {_names(lost)}"
    if short := [runs for runs in summary.unproven if not runs.is_blocked]:
        yield f"had {too_few} on {_names(short)}"


def _names(platforms: Sequence[PlatformRuns]) -> str:
    return listed([runs.platform for runs in platforms[:_NAMED]], len(platforms))
