"""A probe keeps a macro's `#if` branches in the file, but the compiler no longer sees them."""

from collections.abc import Iterable
from contextlib import suppress

from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import Obstacle
from bot.rewrite.finishing import faults_in
from bot.syntax.change import Files
from bot.syntax.edits import Edit
from bot.syntax.macros.blocks import blocks_of
from bot.syntax.macros.conditionals import resolved
from bot.syntax.macros.switch import Switch, Unresolved
from bot.syntax.source import Source


def broken_when_off(name: str, paths: Iterable[str], files: Files) -> list[Obstacle]:
    """The places that need what only the macro's branches declare. `paths` are the files that name it."""
    switch = Switch(name)
    drafts = [FileDraft(source, source.text.encode()) for path in paths if (source := files.source(path))]
    for draft in drafts:
        while edits := _without_one_branch(draft.source, switch):
            draft.apply(edits)
    # The macro's own default goes with its `#ifndef`, though a probe keeps both.
    return [obstacle for obstacle in faults_in(drafts, files) if not switch.is_in(obstacle.why)]


def _without_one_branch(source: Source, switch: Switch) -> list[Edit]:
    """A chain that cannot be resolved stays, with all its branches."""
    with suppress(Unresolved):
        for block in source.once(blocks_of):
            tests = (source.code[slice(*head.test)] for head in block if head.keyword not in ("else", "endif"))
            with suppress(Unresolved):
                if any(map(switch.is_in, tests)):
                    return resolved(source, block, switch)
    return []
