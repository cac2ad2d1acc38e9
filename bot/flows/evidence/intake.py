"""Takes in test reports, from the command line, an Actions artifact or an upload."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.assess.platforms import platform_key
from bot.config import MOST_EVIDENCE_DAYS
from bot.results.manifest import Manifest
from bot.results.reading import Reading, read_files
from bot.results.records import BadReport, Report, ReportEntry
from bot.settings import Settings
from bot.store.evidence import Arrival, evidence_of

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
class Added:
    new: tuple[Report, ...] = ()
    repeats: tuple[Report, ...] = ()
    lost: int = 0  # reports that a probe should have written. Each is a failure.
    ignored: tuple[str, ...] = ()  # files in an archive that are no reports
    probed: tuple[str, ...] = ()


def add_reports(files: Iterable[tuple[str, bytes]], run: Run, settings: Settings, now: datetime) -> Added:
    """`files` are reports, zip archives and manifests, by name. A probe with none, or with an empty one, has crashed.

    Raises BadReport, and then nothing is stored.
    """
    _check(run)
    reading = read_files(files)
    if run.manifest:
        reading.probed.update({id: tuple(tests) for id, tests in run.manifest.markers.items()})
    if run.cancelled:
        reading = Reading([failed for failed in map(_failures, reading.reports) if failed.results])
        if not reading.reports:
            return Added()
    lost = _lost(reading)
    base = _entry_of(run, reading, now)
    arrivals = [_arrival(report, base, run, now) for report in reading.reports]
    arrivals += [Arrival(_digest(base.run, name), base, None) for name in lost]
    with evidence_of(run.repository, settings.database_url) as store:
        fresh = store.add(arrivals, now - timedelta(MOST_EVIDENCE_DAYS + 1))
    stored = list(zip(reading.reports, fresh, strict=False))  # the rest of `fresh` is about the lost ones
    return Added(
        new=tuple(report for report, is_new in stored if is_new),
        repeats=tuple(report for report, is_new in stored if not is_new),
        lost=sum(fresh[len(stored) :]),
        ignored=tuple(reading.ignored),
        probed=tuple(reading.probed),
    )


def _lost(reading: Reading) -> list[str]:
    """The names of the reports that a probe owes. Without a probe, nothing says which tests they were about."""
    if reading.empty:
        names = reading.empty
        fault = f"{names[0]} is empty or missing"
    elif not reading.reports:
        names = [""]
        fault = "No JUnit XML or gtest JSON was given"
    else:
        return []
    if not reading.probed:
        raise BadReport(
            f"{fault}. If a probe crashed before it reported, say what it probed: give its manifest too "
            "(on the command line, --probed or --manifest)."
        )
    return names


def _entry_of(run: Run, reading: Reading, now: datetime) -> ReportEntry:
    """What all of the run's reports share."""
    commit = run.commit.lower()
    return ReportEntry(
        run=_digest(_batch(run, reading, now), sorted(platform_key(run.platform)), run.node, commit),
        platform=run.platform,
        node=run.node,
        commit=commit,
        toolchain=run.toolchain,
        at=now,
        added_at=now,
        results="",
        probed=reading.probed,
        lifted=run.lifted,
    )


def _batch(run: Run, reading: Reading, now: datetime) -> str:
    """What tells this run from others on its platform."""
    if run.id:
        return run.id
    if reading.reports:
        return _digest(sorted(report.digest for report in reading.reports))
    return _digest(now.isoformat())


def _arrival(report: Report, base: ReportEntry, run: Run, now: datetime) -> Arrival:
    node = run.node
    if not node and report.host.isprintable() and report.host != "localhost":
        node = report.host[:_MOST_CHARACTERS]
    key = _digest(report.digest, sorted(platform_key(run.platform)), node, run.id)
    entry = replace(base, node=node, at=min(report.at or now, now))
    # A report that has the time of its run cannot be of two, whatever has been checked out since.
    return Arrival(key, entry, report.results, any_commit=run.commit_assumed and report.at is not None)


def _failures(report: Report) -> Report:
    return replace(report, results=tuple(result for result in report.results if result.outcome == "failed"))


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
