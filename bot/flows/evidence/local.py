"""`stopgap evidence`, which has a checkout to tell it more than an upload can."""

import glob
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

from bot.assess import assess
from bot.assess.facts import Remembered
from bot.assess.platforms import platform_key
from bot.errors import StopgapError
from bot.evidence.runs import store_name
from bot.flows.evidence.intake import Added, Run, add_batch, read_batch
from bot.flows.gather import gather_facts
from bot.flows.gather.sources import Offline, sources_for
from bot.flows.scan import run_scan
from bot.flows.targets import Options, at_commit, locate, target_of
from bot.languages import masks_failures
from bot.matching import exact_matches, find_marker
from bot.model import Marker, Scan
from bot.render.words import count, listed
from bot.results import manifest
from bot.results.manifest import Manifest, read_manifest
from bot.results.reading import MOST_BYTES, File
from bot.scan import Target
from bot.settings import Settings
from bot.verdicts import Assessment

# Of a runner that reports an expected failure as a pass: Jest, or one that names a test or a suite like a file.
_MAY_MASK = re.compile(rb' name="(?:jest tests|[^"]{1,200}\.\w{1,10})"')


@dataclass(frozen=True)
class Given:
    reports: Sequence[Path]
    manifest: Path | None
    probed: Sequence[str]
    tests: str


@dataclass(frozen=True)
class Shown:
    scan: Scan
    assessments: list[Assessment]
    reports: dict[str, int]  # the recent ones, by platform
    days: int


@dataclass
class _Seen:
    """What is noted of the files as they go by."""

    absent: list[str] = field(default_factory=list)
    may_mask: bool = False

    def note(self, file: File) -> File:
        if not file.data:
            self.absent.append(file.name)
        if not self.may_mask:
            self.may_mask = file.data.startswith(b"PK") or _MAY_MASK.search(file.data) is not None
        return file


def add_local(
    given: Given, run: Run, path: str, options: Options, settings: Settings, now: datetime
) -> tuple[Added, list[str]]:
    """Also returns warnings."""
    target = target_of(locate(path, options, settings), options)
    commit = (target.git and run.commit and target.git.commit(run.commit)) or run.commit or target.commit or ""
    tested = target if commit == (target.commit or "") else at_commit(target, commit)

    @cache
    def scans() -> list[Scan]:
        return [run_scan(tree, options, settings) for tree in _with_bases(target, commit)]

    seen = _Seen()
    batch = read_batch(map(seen.note, _files(given.reports)), run)
    lifted: set[str] = set()
    if tested and seen.may_mask:
        lifted = _lifted_xfails(run_scan(tested, options, settings), scans())
    probed = dict(_manifest(given.manifest, tested).markers)
    if given.tests and not given.probed:
        raise StopgapError("--tests names the reproducer of a workaround. Say which with --probed MARKER.")
    for marker in (marker for wanted in given.probed for marker in _find(wanted, scans())):
        if marker.kind != "skip" and not given.tests:
            raise StopgapError(
                f"{marker.id} is no skip, so it has no tests of its own. Name its reproducer with --tests."
            )
        probed[marker.id] = [given.tests] if given.tests else []
    run = replace(run, repository=store_name(target), commit=commit, commit_assumed=not run.commit)
    added = add_batch(batch, replace(run, manifest=Manifest(probed), lifted=tuple(sorted(lifted))), settings, now)
    absent = [f"{name} is missing or empty." for name in seen.absent]
    return added, [*absent[:3], *_warnings(added, run, target, now)]


def _with_bases(target: Target, commit: str) -> list[Target]:
    """With a probe's patch applied or committed, the skips are only in the commits before it."""
    if not target.git:
        return [target]
    bases = dict.fromkeys([target.commit, target.git.commit("origin/HEAD"), target.git.commit(f"{commit}^")])
    return [target, *filter(None, (at_commit(target, base) for base in bases if base))]


def _lifted_xfails(tested: Scan, scans: Sequence[Scan]) -> set[str]:
    """The ids of the expected failures that the tested tree lacks."""
    if not tested.complete:
        return set()
    # Not by id, which changes when a duplicate in another file is lifted.
    standing = {_directive(marker) for marker in tested.markers}
    xfails = [marker for scan in scans for marker in scan.markers if masks_failures(marker.name)]
    return {marker.id for marker in xfails if _directive(marker) not in standing} - tested.excluded


def _directive(marker: Marker) -> tuple[str, str]:
    return marker.sites[0].path, "".join(marker.sites[0].code.split())


def _manifest(given: Path | None, tested: Target | None) -> Manifest:
    if given:
        return read_manifest(_bytes(given), str(given))
    if tested and (data := tested.tree.read(manifest.PATH)) is not None:
        return read_manifest(data)
    return Manifest()


def _find(wanted: str, scans: Sequence[Scan]) -> list[Marker]:
    found = {marker.id: marker for scan in scans for marker in exact_matches(wanted, scan.markers)}
    return list(found.values()) or [find_marker(wanted, max(scans, key=lambda scan: len(scan.markers)))]


def _files(paths: Sequence[Path]) -> Iterator[File]:
    for path in paths:
        if path.is_dir():
            yield from _found(file for file in path.rglob("*") if file.suffix in (".xml", ".json", ".trx", ".zip"))
        elif str(path) == "-":
            yield File("standard input", sys.stdin.buffer.read(MOST_BYTES + 1))
        elif path.exists():
            yield File(str(path), _bytes(path))
        elif matches := list(map(Path, glob.glob(str(path), recursive=True))):  # noqa: PTH207 - no shell expanded it
            yield from _found(matches)
            yield from _files(sorted(match for match in matches if match.is_dir()))
        else:
            yield File(str(path), b"")


def _found(paths: Iterable[Path]) -> Iterator[File]:
    for path in sorted(paths):
        if path.is_file():
            yield File(str(path), _bytes(path), is_found=True)


def _bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def _warnings(added: Added, run: Run, target: Target, now: datetime) -> Iterator[str]:
    config = target.config.evidence
    if added.ignored:
        yield f"Left out, as no test reports: {listed(added.ignored[:3], len(added.ignored))}."
    if cached := sum(report.cached for report in added.new):
        yield (
            f"Not counted, as they came from a cache: {count(cached, 'passed test')}. "
            "Run `go test` with -count=1, and Gradle's task with --rerun."
        )
    if old := [report for report in added.new if report.at and report.at < now - timedelta(config.days)]:
        yield f"Too old to count: {count(len(old), 'report')} made over {config.days} days ago, such as {old[0].name}."
    if config.platforms and platform_key(run.platform) not in map(platform_key, config.platforms):
        yield f"{run.platform} is not among the config's evidence.platforms. Check its spelling."


def show_local(wanted: str, path: str, options: Options, settings: Settings, now: datetime) -> Shown:
    target = target_of(locate(path, options, settings), options)
    scan = run_scan(target, options, settings)
    sources = sources_for(target, settings, Offline("offline"))
    stored = sources.runs.read(scan, scan.markers, now, Remembered())
    if stored.warnings:
        raise StopgapError(stored.warnings[0])
    # While a probe's patch is applied, its skips are only in the commit.
    lifted = {id for entry in stored.entries for id in entry.probed} - {marker.id for marker in scan.markers}
    if lifted and target.commit and not options.rev and (committed := at_commit(target, target.commit)):
        before = run_scan(committed, options, settings)
        if any(marker.id in lifted for marker in before.markers):
            scan = replace(before, notes=(*before.notes, "Probed skips are lifted in the files, so this is of HEAD."))
            sources = sources_for(committed, settings, sources.github)
    assessments = assess(gather_facts(scan, sources, now))
    if wanted:
        ids = {marker.id for marker in _find(wanted, [scan])}
        chosen = [item for item in assessments if item.marker.id in ids]
    else:
        chosen = [item for item in assessments if item.runs]
    reports = dict(sorted(Counter(entry.platform for entry in stored.entries).items()))
    shown = replace(scan, markers=tuple(item.marker for item in chosen))
    return Shown(shown, chosen, reports, target.config.evidence.days)
