"""Proof: with the marker lifted, its tests passed often enough on every platform where it applies.

One green run proves nothing, and one recent failure is enough to keep it on that platform.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.assess.decisions import DecidedMarker
from bot.assess.facts import Facts
from bot.model import Marker, PlatformRuns, RunSummary
from bot.render.words import listed
from bot.verdicts import Basis, Proof, Reason, RunReport, Unproven

_NAMED = 4  # platforms in a sentence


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
    if not summary.placed:
        line = f'evidence: {{applies: {{"{marker.id}": [PLATFORM, ...]}}}}'
        text = "It is not known which platforms it applies to, so its test results prove nothing yet."
        return RunReport(summary, Reason(f"{text} Declare them in .github/stopgap.yml: {line}", (line,)))
    shown = tuple(name for runs in summary.tallies for name in (runs.platform, runs.node) if name)
    return RunReport(summary, Reason(" ".join(_sentences(marker, summary)), (*shown, *summary.doubts)))


def _sentences(marker: Marker, summary: RunSummary) -> Iterator[str]:
    tests = "its tests" if marker.kind == "skip" else "its reproducer"
    yield f"In the last {summary.days} days, {tests} {', and '.join(_outcomes(summary))}."
    if summary.doubts:
        yield from ("That is no proof yet.", *summary.doubts)
    elif summary.proven and not summary.unproven:
        yield "It applies on no other known platform."
    for runs in [runs for runs in summary.failing if runs.node][:_NAMED]:
        yield f"On {runs.platform}, only the node {runs.node} failed."
    elsewhere = [runs for runs in summary.tallies if runs.passes and not runs.applies]
    if elsewhere and not summary.proven:
        yield f"Passes on {_names(elsewhere)} count for nothing, as it does not apply there."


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
    if short := [runs for runs in summary.unproven if not runs.failures]:
        yield f"had {too_few} on {_names(short)}"


def _names(platforms: Sequence[PlatformRuns]) -> str:
    return listed([runs.platform for runs in platforms[:_NAMED]], len(platforms))
