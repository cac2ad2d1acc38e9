"""`stopgap trial`: lifts skips, runs the user's command, stores the results, puts the files back, and assesses."""

import math
import platform
import sys
import tempfile
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from bot.assess import assess
from bot.assess.facts import Facts
from bot.assess.platform_names import canonical
from bot.assess.platforms import platform_key
from bot.errors import StopgapError
from bot.evidence.runs import store_name
from bot.flows import lifted_files
from bot.flows.evidence.intake import Run, read_batch
from bot.flows.gather import gather_facts
from bot.flows.gather.sources import Offline, sources_for
from bot.flows.patching.files import replace_files
from bot.flows.patching.probing import to_probe
from bot.flows.scan import run_scan
from bot.flows.targets import Checkout, Options, journal_in, locate, target_of
from bot.flows.trial import processes
from bot.flows.trial.attempts import Bench
from bot.flows.trial.commands import recognise
from bot.flows.trial.entrants import Entrant, Field, field_of, require_no_build
from bot.flows.trial.evidence import Evidence
from bot.flows.trial.groups import line_of
from bot.flows.trial.rounds import Rounds
from bot.model import Marker, Scan
from bot.render.trial import Outcome
from bot.render.words import count
from bot.rewrite.edits import Rewrite
from bot.scan import Target
from bot.scan.tree import DiskTree
from bot.settings import Settings
from bot.store.evidence import evidence_of


@dataclass(frozen=True)
class Order:
    """All of it is from the command line."""

    command: Sequence[str]
    wanted: Sequence[str]
    path: str
    runs: int | None
    platform: str | None
    timeout: float
    build: str
    tests: str
    save: Path | None


@dataclass(frozen=True)
class _Trial:
    order: Order
    checkout: Checkout
    options: Options
    settings: Settings
    clock: Callable[[], datetime]
    warn: Callable[[str], None]
    run: Run
    runs: int


def this_platform() -> str:
    return "+".join(canonical(word.lower()) for word in (sys.platform.rstrip("0123456789"), platform.machine()))


def run_trial(
    order: Order, options: Options, settings: Settings, clock: Callable[[], datetime], warn: Callable[[str], None]
) -> Outcome:
    checkout = locate(order.path, options, settings)
    with lifted_files.locked(checkout.root):
        target = target_of(checkout, options)
        if not isinstance(target.tree, DiskTree):
            raise StopgapError("A trial edits a work tree, and this is a bare repository. Run it in a clone.")
        name = this_platform() if order.platform is None else order.platform
        run = Run(store_name(target), name, commit=target.commit or "")
        runs = order.runs or target.config.evidence.passes
        trial = _Trial(order, checkout, options, settings, clock, warn, run, runs)
        folder = _folder_to_run_in(checkout)
        command, driver = recognise(order.command, checkout.root, folder, settings.env, has_build=bool(order.build))
        _check(trial, target)
        scan = run_scan(target, options, settings)
        markers = to_probe(order.wanted, scan)
        if not order.runs:
            trial = replace(trial, runs=_passes_needed(trial, target, scan, markers))
        fields = [field_of(target, scan, some, driver, name, tests) for some, tests in _apart(markers, order)]
        if not order.build:
            require_no_build([one.marker for field in fields for one in field.entrants], driver)
        for field in (field for field in fields if field.entrants):
            with processes.noting_signals() as signals, tempfile.TemporaryDirectory(prefix="stopgap-") as scratch:
                _try(trial, field, Bench(command, driver, Path(scratch), order.timeout), signals)
        return _outcome(trial, scan, markers, fields)


def _passes_needed(trial: _Trial, target: Target, scan: Scan, markers: Sequence[Marker]) -> int:
    """A skip that came back after its removal needs more."""
    facts = _facts_of({marker.id for marker in markers}, trial, target, scan)
    return max([trial.runs, *(relapse.needed for relapse in facts.relapses.values())])


def _facts_of(ids: Container[str], trial: _Trial, target: Target, scan: Scan) -> Facts:
    """Of those markers alone, since each that has passed is looked for in the history."""
    sources = sources_for(target, trial.settings, Offline("a trial reads no ticket"))
    return gather_facts(scan, sources, trial.clock(), lambda one: one.marker.id in ids)


def _folder_to_run_in(checkout: Checkout) -> Path:
    if Path.cwd().is_relative_to(checkout.root):
        return Path.cwd()
    return checkout.root / checkout.folder


def _check(trial: _Trial, target: Target) -> None:
    """What would refuse the results is found before the tests have taken their time."""
    read_batch([], trial.run)
    with evidence_of(trial.run.repository, trial.settings.database_url):
        pass
    if save := trial.order.save:
        save.mkdir(parents=True, exist_ok=True)
        if any(save.iterdir()):
            raise StopgapError(f"{save} is not empty, and its files would pass for this trial's. Give a new folder.")
    known = target.config.evidence.platforms
    if known and platform_key(trial.run.platform) not in map(platform_key, known):
        trial.warn(f"{trial.run.platform} is not among the config's evidence.platforms. Name one with --platform.")


def _apart(markers: Sequence[Marker], order: Order) -> list[tuple[list[Marker], str]]:
    """Skips and workarounds, each with the tests named for it. Together, a failure would not say whose it is."""
    skips = [marker for marker in markers if marker.kind == "skip"]
    workarounds = [marker for marker in markers if marker.kind != "skip"]
    if order.tests and not order.wanted:
        raise StopgapError("--tests names a workaround's reproducer. Name the workaround too, or leave it out.")
    if not workarounds:
        return [(skips, order.tests)]
    if not order.tests:
        raise StopgapError(f"{workarounds[0].id} has no tests of its own. Name its reproducer with --tests FILTER.")
    if skips and order.save:
        raise StopgapError("--save holds one run, and a workaround is tried apart from skips. Give each its own trial.")
    return [(skips, ""), (workarounds, order.tests)]


def _try(trial: _Trial, field: Field, bench: Bench, signals: processes.Signals) -> None:
    def tick(stage: str) -> None:
        signals.check()
        if trial.options.progress:
            trial.options.progress(stage, 0, 0)

    def tick_run(number: int, markers: int) -> None:
        tick(f"Run {number:,} of {trial.runs:,}, trying {count(markers, 'marker')}")

    evidence = Evidence(bench.scratch / "evidence")
    rounds = None
    with suppress(processes.Interrupted), _lifted(trial, field.rewrite) as lifted_at:
        _build(trial.order.build, bench, lambda: tick("Building"))
        bench = bench.prepared(lifted_at, lambda: tick("Listing the tests"))
        rounds = Rounds(bench, field.entrants, evidence.keep, tick_run)
        rounds.run(trial.runs)
    is_stored = (
        rounds
        and rounds.has_begun
        and evidence.store(field.entrants, trial.run, trial.settings, trial.clock(), trial.order.save)
    )
    if signals.received:
        stored = "The runs that had ended are stored." if is_stored else "No evidence was stored."
        raise processes.Interrupted(signals.received, f"Its edits are undone. {stored}")


@contextmanager
def _lifted(trial: _Trial, rewrite: Rewrite) -> Iterator[int]:
    """Gives the time of the lift, by the clock of the files."""
    root, journal = trial.checkout.root, journal_in(trial.checkout, trial.settings)
    lifted_files.record(journal, {path: (change.before, change.after) for path, change in rewrite.files.items()})
    try:
        replace_files(root, rewrite)
        yield max(((root / path).stat().st_mtime_ns for path in rewrite.files), default=0)
    finally:
        for note in lifted_files.restore(root, journal)[1]:
            trial.warn(note)


def _build(script: str, bench: Bench, tick: Callable[[], None]) -> None:
    if not script:
        return
    command = bench.command
    exit = processes.run(["/bin/sh", "-c", script], command.folder, command.environment, math.inf, tick)
    if exit.status:
        raise processes.CommandFailed(
            f"The build exited with {exit.status}, so no test ran and no evidence was stored. "
            "Make it work by itself first. If it does, a lifted skip breaks it: name the others.",
            exit.output,
        )


def _outcome(trial: _Trial, before: Scan, markers: Sequence[Marker], fields: Sequence[Field]) -> Outcome:
    """Of the files as they are now, which is what `remove --all` will read."""
    target = target_of(trial.checkout, trial.options)
    scan = run_scan(target, replace(trial.options, progress=None), trial.settings)
    tried = {marker.id for marker in markers}
    facts = _facts_of(tried, trial, target, scan)
    for warning in facts.warnings:
        trial.warn(warning)
    assessed = {item.marker.id: item for item in assess(facts)}
    entrants: dict[str, Entrant] = {one.marker.id: one for field in fields for one in field.entrants}
    left = {id: why for field in fields for id, why in field.left.items()}
    lines = [
        line_of(marker, assessed.get(marker.id), entrants.get(marker.id), left.get(marker.id, ""), trial.run.platform)
        for marker in markers
    ]
    others = 0
    if any(line.group == "can_go" for line in lines):  # only then is a removal advised, which takes them too
        rest = _facts_of({marker.id for marker in scan.markers} - tried, trial, target, scan)
        others = sum(item.has_proven_patch for item in assess(rest))
    return Outcome(before, trial.run.platform, trial.runs, lines, others)
