"""The markers that a change frees, by moving a pin or by raising a minimum version."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bot.changes.findings import Finding, Raise, level_for
from bot.changes.pairs import MarkerChange
from bot.config import CheckLevels, Level
from bot.model import Site
from bot.verdicts import Assessment, verdict_of


def freed(before: Sequence[Assessment], after: Sequence[Assessment], levels: CheckLevels) -> Iterator[Finding]:
    """Both are of the head's markers: by the base's pins and minimums, and by the head's."""
    earlier = {item.marker.id: item for item in before}
    for new in after:
        old = earlier.get(new.marker.id, new)
        if (
            new.by_signal
            and new.rule != "version_test"
            and new.verdict in ("removable", "outlived")
            and old.verdict not in ("removable", new.verdict)
        ):
            rule = _just_arrived(old, new)
            site = new.marker.sites[0]
            change = MarkerChange(new.marker, new.marker)
            own = level_for(new.marker, levels.freed, levels)
            yield Finding("freed", own, site.path, site.line, change, basis=new.signals[rule], by_pin=rule == "pin")


def freed_version_tests(
    before: Sequence[Assessment], after: Sequence[Assessment], raised: Mapping[str, Site], level: Level
) -> Iterator[Finding]:
    """One finding for each minimum. `raised` has where those that the change raises now stand."""
    earlier = {item.marker.id: item.verdict for item in before}
    verdicts: dict[str, list[str]] = defaultdict(list)
    for item in after:
        if item.rule == "version_test" and earlier.get(item.marker.id) not in (item.verdict, "removable"):
            # It may rest on several minimums, and is counted for one that has moved.
            minimum = next((piece for piece in item.reason.shown if piece in raised), item.basis.group)
            verdicts[minimum].append(item.verdict)
    for minimum, found in verdicts.items():
        if site := raised.get(minimum):
            total = Raise(minimum, found.count("removable"), found.count("narrowable"))
            yield Finding("freed", level, site.path, site.line, raised=total)


def _just_arrived(old: Assessment, new: Assessment) -> str:
    """Of several fixes, the rule of the one to name."""
    for rule, basis in new.signals.items():
        if verdict_of(basis) == new.verdict and old.signals.get(rule) != basis:
            return rule
    return new.rule
