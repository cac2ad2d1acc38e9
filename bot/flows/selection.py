"""Reads `--ticket` as the repository's own code would spell it."""

from functools import partial

from bot.scan import Target
from bot.scan.links import read_ref
from bot.selection import Selection
from bot.settings import Settings, own_hosts


def for_target(selection: Selection, target: Target | None, settings: Settings) -> Selection:
    if not selection.tickets or not target:
        return selection
    return selection.with_refs(partial(read_ref, target.repository, target.config, own_hosts(settings.api_url)))
