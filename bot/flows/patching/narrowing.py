"""Makes a skip apply only on the platforms where its tests have not been shown to pass."""

from collections.abc import Sequence
from dataclasses import replace

from bot.assess.narrowing import narrowing_of
from bot.languages import language_of_skip
from bot.model import Marker
from bot.render.words import listed
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import Obstacle
from bot.rewrite.skips import lifted_where_safe
from bot.rewrite.skips.located_skips import locate
from bot.runs import RunSummary
from bot.syntax.edits import Edit
from bot.syntax.macros.switch import Unresolved
from bot.verdicts import Assessment

_MOST_NAMED = 4  # platforms in a refusal


def runs_to_narrow_by(items: Sequence[Assessment]) -> dict[str, RunSummary]:
    """By id, the results of the markers that pass on some platforms and fail on others."""
    narrowable = (item for item in items if item.verdict == "narrowable" and item.tested)
    return {item.marker.id: item.runs.summary for item in narrowable if item.runs}


def narrow(draft: FileDraft, marker: Marker, runs: RunSummary, declared: Sequence[str]) -> list[Obstacle]:
    try:
        draft.apply(_edits(draft, marker, runs, declared))
    except Unresolved as unresolved:
        return [still_failing(marker, runs, unresolved.why)]
    return []


def still_failing(marker: Marker, runs: RunSummary, why: str) -> Obstacle:
    names = listed([one.platform for one in runs.unproven[:_MOST_NAMED]], len(runs.unproven))
    return Obstacle(marker.sites[0].path, marker.sites[0].line, f"it is still needed on {names}, and {why}")


def _edits(draft: FileDraft, marker: Marker, runs: RunSummary, declared: Sequence[str]) -> list[Edit]:
    site = marker.sites[0]
    moved = replace(marker, sites=(replace(site, line=draft.line_now(site.line) or 0),))
    located = locate(draft.source, [moved]).skips if moved.sites[0].line else []
    if not located:
        raise Unresolved("another edit has changed it")
    if left := lifted_where_safe(draft.source, [moved]).left:  # where it passes, it must be as if lifted
        raise Unresolved(left[marker.id].why)
    language = language_of_skip(marker.name, site.path)
    narrowing = narrowing_of(runs, declared, features=language.names.conditions_are_features)
    return language.rewriter.narrowed(draft.source, located[0].skip, narrowing)
