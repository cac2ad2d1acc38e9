"""The markers that a change frees, by moving a pin or by raising a minimum version."""

from collections.abc import Iterator, Sequence

from bot.changes.findings import Finding
from bot.changes.pairs import MarkerChange
from bot.config import Level
from bot.verdicts import Assessment, verdict_of


def freed(before: Sequence[Assessment], after: Sequence[Assessment], level: Level) -> Iterator[Finding]:
    """Both are of the head's markers: by the base's pins and minimums, and by the head's."""
    earlier = {item.marker.id: item for item in before}
    for new in after:
        old = earlier.get(new.marker.id, new)
        if new.by_signal and new.verdict in ("removable", "outlived") and old.verdict not in ("removable", new.verdict):
            rule = _just_arrived(old, new)
            site = new.marker.sites[0]
            change = MarkerChange(new.marker, new.marker)
            yield Finding("freed", level, site.path, site.line, change, basis=new.signals[rule], by_pin=rule == "pin")


def _just_arrived(old: Assessment, new: Assessment) -> str:
    """Of several fixes, the rule of the one to name."""
    for rule, basis in new.signals.items():
        if verdict_of(basis) == new.verdict and old.signals.get(rule) != basis:
            return rule
    return new.rule
