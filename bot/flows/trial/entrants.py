"""Which markers a trial lifts, and why it leaves each of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.errors import StopgapError
from bot.evidence.governed_tests import Finder
from bot.evidence.project import TreeProject
from bot.flows.patching.probing import probe
from bot.languages import language_of_skip
from bot.model import Marker, Scan
from bot.render.words import listed
from bot.results.records import Result
from bot.rewrite.edits import CannotRewrite, Rewrite
from bot.rewrite.skips.filters import patterns
from bot.rewrite.skips.located_skips import locate
from bot.scan import Target
from bot.syntax.driver import Driver, Wanted
from bot.syntax.runner import FilterPattern
from bot.syntax.selectors import Selector


@dataclass(eq=False)
class Entrant:
    """A lifted marker, and what the trial has seen of it so far."""

    marker: Marker
    selectors: Sequence[Selector]
    tests: Sequence[Wanted]
    named: tuple[str, ...]  # its entry in the manifest
    passes: int = 0  # runs in which its tests passed
    failure: str = ""  # the first line of the first one
    has_crashed: bool = False  # or hung, so that no report shows its failure
    untried: str = ""  # why the command ran none of its tests
    is_quick: bool = False  # its tests have run in half the time allowed
    present: set[Selector] = field(default_factory=set)
    sample: Result | None = None  # one of its results, for its name

    @property
    def is_running(self) -> bool:
        return not self.failure and not self.untried


@dataclass(frozen=True)
class Field:
    entrants: list[Entrant]
    rewrite: Rewrite
    left: dict[str, str]  # by id, why it is not tried


def field_of(target: Target, scan: Scan, markers: Sequence[Marker], driver: Driver, platform: str, tests: str) -> Field:
    """`tests` are those that the user named for all of these. Raises CannotRewrite for a workaround."""
    finder, project = Finder(target), TreeProject(target.tree)
    entrants, left = [], {}
    for marker in markers:
        entrant = _entrant(marker, finder, project, driver, tests)
        if why := _why_not(entrant, finder, driver, platform):
            left[marker.id] = why
        else:
            entrants.append(entrant)
    try:
        made = probe(target, scan, [entrant.marker for entrant in entrants])
    except CannotRewrite as refusal:
        if any(marker.kind != "skip" for marker in markers):
            raise
        whys = {(path, line): why for path, line, why in refusal.obstacles}
        for marker in (entrant.marker for entrant in entrants):
            site = marker.sites[0]
            left[marker.id] = _unliftable(whys.get((site.path, site.line), "its file would not be left whole"))
        return Field([], Rewrite(), left)
    left |= {id: _unliftable(obstacle.why) for id, obstacle in made.left.items()}
    return Field([entrant for entrant in entrants if entrant.marker.id not in left], made.rewrite, left)


def require_no_build(markers: Sequence[Marker], driver: Driver) -> None:
    """A program that was built before the lift still has the workaround, or may be older than the skip."""
    for marker in markers:
        for site in (site for site in marker.sites if site.role != "mention"):
            runner = language_of_skip(marker.name, site.path).runner
            if runner.is_compiled and not (driver.builds and driver in runner.drivers):
                raise StopgapError(
                    f"A change to {site.path} takes effect only after a build. "
                    "Give --build the command for that, or name other markers."
                )


def _unliftable(why: str) -> str:
    return f"It cannot be lifted: {why}."


def _entrant(marker: Marker, finder: Finder, project: TreeProject, driver: Driver, tests: str) -> Entrant:
    site = marker.sites[0]
    if tests:
        return Entrant(marker, finder.selectors(marker, [tests]), [Wanted("", tests, "")], (tests,))
    selectors = finder.selectors(marker, ())
    found = _of_selectors(marker, selectors)
    if not found and (source := project.source(site.path)):
        found = [(one, site.path) for located in locate(source, [marker]).skips for one in patterns(source, located)]
    wanted = [
        Wanted(one.program.name, one.text, path, site.test or "")
        for one, path in found
        if one.program.name in driver.programs
    ]
    return Entrant(marker, selectors, wanted, tuple(filter(None, [site.test])))


def _of_selectors(marker: Marker, selectors: Sequence[Selector]) -> list[tuple[FilterPattern, str]]:
    """Each with its file. They are exact, where the skip's own patterns may take a whole file or folder."""
    of_selector = language_of_skip(marker.name, marker.sites[0].path).runner.of_selector
    if not of_selector:
        return []
    return [(of_selector(selector), selector.file) for selector in selectors if selector.file]


def _why_not(entrant: Entrant, finder: Finder, driver: Driver, platform: str) -> str:
    if not entrant.tests:
        return f"Its tests are not of the kind that {driver.name} runs."
    where = finder.where(entrant.marker)
    if where and not where.may_hold_on(platform):
        return f"It applies on {listed(where.wanted([])[:4])}, and --platform is {platform}."
    if doubts := [selector.doubt for selector in entrant.selectors if selector.doubt]:
        return doubts[0].replace("stopgap evidence add --probed MARKER --tests", "stopgap trial MARKER --tests")
    if not entrant.selectors:
        return "Its tests cannot be told from the code. Name it, and name them with --tests FILTER."
    return ""
