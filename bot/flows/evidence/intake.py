"""Takes in test reports, from the command line, an Actions artifact or an upload."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.assess.platforms import platform_key
from bot.config import MOST_EVIDENCE_DAYS
from bot.results.manifest import Manifest
from bot.results.packing import Packed, pack, unpack
from bot.results.reading import File, Reading
from bot.results.records import BadReport, Outcome, Report, ReportEntry
from bot.settings import Settings
from bot.store.evidence import Arrival, EvidenceStore, evidence_of

_MOST_CHARACTERS = 100


@dataclass(frozen=True)
class Run:
    """What is known of the run that wrote some reports."""

    repository: str
    platform: str  # with its build variant: gfx90a+asan
    node: str = ""  # failing this, the host that a report names
    commit: str = ""
    toolchain: str = ""
    id: str = ""  # CI's name for it, with the attempt. Reports that are added apart are one run if they share it.
    manifest: Manifest | None = None  # besides any among the files
    lifted: tuple[str, ...] = ()  # ids of the XFAILs that the tested tree lacked
    commit_assumed: bool = False  # it is only what is checked out now
    cancelled: bool = False  # so only its failures count, and no test is owed


@dataclass(frozen=True)
class PackedReport:
    """A report at a small part of its size, so that many can wait to be stored together."""

    name: str
    digest: str  # of its bytes
    results: Packed
    outcomes: Counter[Outcome]
    at: datetime | None
    host: str
    cached: int
    may_be_restored: bool


@dataclass(frozen=True)
class Batch:
    """The files of one call."""

    reports: list[PackedReport]
    others: Reading


@dataclass(frozen=True)
class Added:
    new: tuple[PackedReport, ...] = ()
    repeats: tuple[PackedReport, ...] = ()
    lost: int = 0  # reports that a probe should have written. Each blocks the proof.
    ignored: tuple[str, ...] = ()  # files in a folder or an archive that are no reports
    probed: tuple[str, ...] = ()


def read_batch(files: Iterable[File], run: Run) -> Batch:
    """`files` are reports, zip archives and manifests. One is in memory at a time. Raises BadReport."""
    _check(run)
    reading = Reading()
    if run.cancelled:
        failed = map(_packed, map(_failures, reading.reports(files)))
        return Batch([report for report in failed if report.outcomes], Reading())
    return Batch(list(map(_packed, reading.reports(files))), reading)


def _packed(report: Report) -> PackedReport:
    contents = report.contents
    return PackedReport(
        name=report.name,
        digest=report.digest,
        results=pack(contents.results),
        outcomes=Counter(result.outcome for result in contents.results),
        at=contents.at,
        host=contents.host,
        cached=contents.cached,
        may_be_restored=contents.may_be_restored,
    )


def add_batch(batch: Batch, run: Run, settings: Settings, now: datetime) -> Added:
    """A probe with no report, or with an empty one, has crashed. Raises BadReport, and then nothing is stored."""
    if run.cancelled and not batch.reports:
        return Added()
    probed = dict(batch.others.probed)
    if run.manifest and not run.cancelled:
        probed |= {id: tuple(tests) for id, tests in run.manifest.markers.items()}
    lost = _lost(batch, is_probe=bool(probed))
    base = replace(_entry_of(run, batch, now), probed=probed)
    with evidence_of(run.repository, settings.database_url) as store:
        reports = [_unless_restored(report, run, store) for report in batch.reports]
        arrivals = [_arrival(report, base, run, now) for report in reports]
        arrivals += [Arrival(_digest(base.run, name), base, None) for name in lost]
        fresh = store.add(arrivals, now - timedelta(MOST_EVIDENCE_DAYS + 1))
    stored = list(zip(reports, fresh, strict=False))  # the rest of `fresh` is about the lost ones
    return Added(
        new=tuple(report for report, is_new in stored if is_new),
        repeats=tuple(report for report, is_new in stored if not is_new),
        lost=sum(fresh[len(stored) :]),
        ignored=tuple(batch.others.ignored),
        probed=tuple(probed),
    )


def _unless_restored(report: PackedReport, run: Run, store: EvidenceStore) -> PackedReport:
    """The report of an earlier run, with that run's time, shows only that its tests did not run again."""
    if not (report.may_be_restored and report.at):
        return report
    if platform_key(run.platform) not in map(platform_key, store.platforms_with(report.results.digest, report.at)):
        return report
    results = [result.skipped_if_passed() for result in unpack(report.results.data)]
    outcomes = Counter(result.outcome for result in results)
    return replace(report, results=pack(results), outcomes=outcomes, cached=report.outcomes["passed"])


def _lost(batch: Batch, *, is_probe: bool) -> list[str]:
    """The names of the reports that a probe owes. Without a probe, nothing says which tests they were about."""
    if batch.others.empty:
        names = batch.others.empty
        fault = f"{names[0]} is empty or missing"
    elif not batch.reports:
        names = [""]
        fault = "No JUnit XML or gtest JSON was given"
        if batch.others.ignored:
            fault += f": {batch.others.ignored[0]} is some other kind of file"
    else:
        return []
    if not is_probe:
        raise BadReport(
            f"{fault}. If a probe crashed before it reported, say what it probed: give its manifest too "
            "(on the command line, --probed or --manifest)."
        )
    return names


def _entry_of(run: Run, batch: Batch, now: datetime) -> ReportEntry:
    """What all of the run's reports share."""
    commit = run.commit.lower()
    return ReportEntry(
        run=_digest(_run_name(run, batch, now), sorted(platform_key(run.platform)), run.node, commit),
        platform=run.platform,
        node=run.node,
        commit=commit,
        toolchain=run.toolchain,
        at=now,
        added_at=now,
        results="",
        lifted=run.lifted,
    )


def _run_name(run: Run, batch: Batch, now: datetime) -> str:
    """What tells this run from others on its platform."""
    if run.id:
        return run.id
    if batch.reports:
        return _digest(sorted(report.digest for report in batch.reports))
    return _digest(now.isoformat())


def _arrival(report: PackedReport, base: ReportEntry, run: Run, now: datetime) -> Arrival:
    node = run.node
    if not node and report.host.isprintable() and report.host != "localhost":
        node = report.host[:_MOST_CHARACTERS]
    key = _digest(report.digest, sorted(platform_key(run.platform)), node, run.id)
    entry = replace(base, node=node, at=min(report.at or now, now))
    # A report that has the time of its run cannot be of two, whatever has been checked out since.
    return Arrival(key, entry, report.results, any_commit=run.commit_assumed and report.at is not None)


def _failures(report: Report) -> Report:
    failed = [result for result in report.contents.results if result.outcome == "failed"]
    return replace(report, contents=report.contents._replace(results=failed))


def _check(run: Run) -> None:
    if not all(part.strip() for part in run.platform.split("+")) or run.platform != run.platform.strip():
        raise BadReport(f"The platform is {run.platform[:100]!r}. Name it with its build variant, as in gfx90a+asan.")
    _check_line("platform", run.platform)
    _check_line("node", run.node)
    _check_line("toolchain", run.toolchain)
    _check_line("run", run.id, most=3 * _MOST_CHARACTERS)
    if not re.fullmatch(r"(?:[0-9a-fA-F]{4,64})?", run.commit):
        raise BadReport(f"The commit is {run.commit[:100]!r}. Give its hash.")


def _check_line(name: str, text: str, most: int = _MOST_CHARACTERS) -> None:
    if len(text) > most or not text.isprintable():
        raise BadReport(f"The {name} is {text[:100]!r}. Give one line of at most {_MOST_CHARACTERS} characters.")


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
