"""A probe: the rewrite that lets skipped tests run or switches a workaround off, and the tests to run with it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot.errors import Refused, StopgapError
from bot.evidence.governed_tests import Finder
from bot.flows.patching.files import TreeFiles, obstacles_of, rewrite_of
from bot.flows.patching.lifting import lift_what_builds
from bot.flows.patching.removing import chosen
from bot.flows.patching.rewriting import NEGATED
from bot.languages import language_of_skip
from bot.model import Marker, Scan
from bot.rewrite.dead_branches import broken_when_off
from bot.rewrite.draft import FileDraft
from bot.rewrite.edits import CannotRewrite, Obstacle, Rewrite
from bot.rewrite.finishing import finish
from bot.rewrite.skips.filters import filters, patterns
from bot.rewrite.skips.located_skips import locate
from bot.rewrite.switching import switched_off
from bot.scan import Target
from bot.scan.vocabulary import rule
from bot.syntax.change import Files
from bot.syntax.limits import PastLimit
from bot.syntax.runner import FilterPattern
from bot.syntax.source import Source


@dataclass(frozen=True)
class Probe:
    rewrite: Rewrite
    # By id, what was probed: a skip's test as the scan names it (none in a fixture), or a workaround's reproducer.
    tests: dict[str, tuple[str, ...]]
    filters: dict[str, str]  # by runner, for the skips
    left: dict[str, Obstacle]  # by id, the skips that stay


def to_probe(wanted: Sequence[str], scan: Scan) -> list[Marker]:
    """With nothing wanted, every skip that is debt. A name stands for its calls that are."""
    if not wanted:
        return [marker for marker in scan.markers if marker.kind == "skip" and not marker.gate]
    markers = []
    for word in wanted:
        found = chosen(word, scan)
        if found[0].kind == "version":
            raise Refused(f"{word} is a version test, which needs no trial. `stopgap explain` says whether it can go.")
        if all(marker.gate for marker in found):
            raise Refused(f"{word} is a gate, and gates stay. If it is debt, say so under `skips` in the config.")
        markers += [marker for marker in found if not marker.gate]
    return list({marker.id: marker for marker in markers}.values())


def probe(target: Target, scan: Scan, markers: Sequence[Marker], tests: str = "") -> Probe:
    """Goes on past a skip that needs a person. Raises CannotRewrite if that leaves nothing, or for a workaround."""
    macros = [marker for marker in markers if marker.kind != "skip"]
    if tests and not macros:
        raise StopgapError("--tests names a workaround's reproducer. Name the workaround too, or leave it out.")
    if obstacles := [obstacle for marker in macros for obstacle in _not_a_switch(marker, scan)]:
        raise CannotRewrite(obstacles)
    by_path: dict[str, list[Marker]] = defaultdict(list)
    for marker in markers:
        for path in dict.fromkeys(site.path for site in marker.sites if site.role != "mention" and not marker.gate):
            by_path[path].append(marker)

    drafts = []
    files = TreeFiles(target)
    found: list[FilterPattern] = []
    left: dict[str, Obstacle] = {}
    for path, here in sorted(by_path.items()):
        try:
            draft, staying = _rewritten(files.draft(path), here, files)
            found += _patterns(draft.original, [m for m in here if m.kind == "skip" and m.id not in staying])
            left |= staying
            drafts.append(draft)
        except (CannotRewrite, UnicodeError, PastLimit) as error:
            own = obstacles_of(error, path)
            if any(marker.is_macro for marker in here):
                obstacles += own
            left |= {marker.id: own[0] for marker in here}
    for marker in macros:
        obstacles += broken_when_off(marker.name, [path for path in by_path if marker in by_path[path]], files)
    probed = {m.id: _tests_of(m, tests) for m in markers if m.id not in left and not m.gate}
    if obstacles or (left and not probed):
        raise CannotRewrite(obstacles or sorted(left.values()))
    found += _of_other_tests(target, [marker for marker in markers if marker.kind == "skip" and marker.id in probed])
    return Probe(rewrite_of(target, drafts, left.values()), probed, filters(found), left)


def refused_alone(skips: Sequence[Marker], files: TreeFiles) -> dict[str, Obstacle]:
    """By id, the skips of one file that a probe would refuse if each were asked for by itself.

    One try lifts them all. Only a skip that it leaves gets a try of its own, since another may have been in its way.
    """
    path = skips[0].sites[0].path
    try:
        _, left = _rewritten(files.draft(path), skips, files)
    except (CannotRewrite, UnicodeError, PastLimit) as error:
        left = {skip.id: obstacles_of(error, path)[0] for skip in skips}
    if len(skips) == 1:
        return left
    again = (refused_alone([skip], files) for skip in skips if skip.id in left)
    return {id: obstacle for refused in again for id, obstacle in refused.items()}


def _rewritten(draft: FileDraft, markers: Sequence[Marker], files: Files) -> tuple[FileDraft, dict[str, Obstacle]]:
    """The skips go first, since they are known by their lines."""
    draft, staying, _ = lift_what_builds(draft, [marker for marker in markers if marker.kind == "skip"], files)
    macros = [marker for marker in markers if marker.is_macro]
    for marker in macros:
        draft.apply(switched_off(draft.source, marker.name))
    if macros and (broken := finish([draft], files, is_probe=True)):
        raise CannotRewrite(broken)
    return draft, staying


def _patterns(source: Source, lifted: Sequence[Marker]) -> list[FilterPattern]:
    return [pattern for located in locate(source, lifted).skips for pattern in patterns(source, located)]


def _of_other_tests(target: Target, lifted: Sequence[Marker]) -> list[FilterPattern]:
    """A proof needs the tests that inherit a skip or use it, too."""
    finder = Finder(target)
    found: list[FilterPattern] = []
    for marker in lifted:
        path = marker.sites[0].path
        if not (of_file := language_of_skip(marker.name, path).runner.of_file):
            continue
        files = [selector.file for selector in finder.selectors(marker, ()) if selector.required and selector.file]
        if files != [path]:
            found += map(of_file, files)
    return found


def _tests_of(marker: Marker, reproducer: str) -> tuple[str, ...]:
    if marker.kind == "skip" and marker.sites[0].test:
        return (marker.sites[0].test,)
    if marker.kind != "skip" and reproducer:
        return (reproducer,)
    return ()


def _not_a_switch(marker: Marker, scan: Scan) -> list[Obstacle]:
    if not marker.is_macro or marker.state == "mentioned":
        why = "only a comment marks this code, so there is nothing to switch off"
    elif rule("workaround", "negated").fullmatch(marker.name):
        why = NEGATED
    elif marker.id in scan.excluded:
        why = "it has another site that is excluded, silenced or outside PATH, and may stay on there"
    elif not scan.complete:
        why = "the scan is incomplete, and a file that it missed may switch the macro on"
    else:
        return []
    return [Obstacle(marker.sites[0].path, marker.sites[0].line, why)]
