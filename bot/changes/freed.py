"""The markers that a change frees by moving a pin."""

from collections.abc import Iterator, Sequence

from bot.changes.findings import Finding
from bot.changes.pairs import Change
from bot.config import Level
from bot.model import Judged


def freed(before: Sequence[Judged], after: Sequence[Judged], level: Level) -> Iterator[Finding]:
    """Both have the head's markers in the same order, judged by the base's pins and by the head's."""
    for old, new in zip(before, after, strict=True):
        if new.verdict == "removable" and new.ruling and old.verdict != "removable":
            site = new.marker.sites[0]
            yield Finding("freed", level, site.path, site.line, Change(new.marker, new.marker), ruling=new.ruling)
