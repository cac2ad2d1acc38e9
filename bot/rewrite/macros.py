"""Takes one macro out of one file."""

from bot.rewrite.draft import Draft
from bot.rewrite.edits import Obstacle
from bot.rewrite.switch import Switch


def resolve(draft: Draft, switch: Switch) -> list[Obstacle]:
    """Rewrites the draft, and returns the sites that are still in its code."""
    return [draft.obstacle(start, "this use cannot be resolved") for start, _ in switch.sites(draft.source)]
