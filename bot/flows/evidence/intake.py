"""Takes in test reports, from the command line, an Actions artifact or an upload."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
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
    probed = {**reading.probed, **(run.manifest.markers if run.manifest else {})}
    if run.cancelled:
        reading, probed = Reading([failed for report in reading.reports if (failed := _failures(report)).results]), {}
        if not reading.reports:
            return Added()
    if not probed and (reading.empty or not reading.reports):
        fault = f"{reading.empty[0]} is empty or missing" if reading.empty else "No JUnit XML or gtest JSON was given"
        raise BadReport(
            f"{fault}. If a probe crashed before it reported, say what it probed: give its manifest too "
            "(on the command line, --probed or --manifest)."
        )
    lost = reading.empty or ([] if reading.reports else [""])
    batch = run.id or _digest(sorted(report.digest for report in reading.reports) or now.isoformat())
    platform, commit = sorted(platform_key(run.platform)), run.commit.lower()
    base = ReportEntry(
        _digest(batch, platform, run.node, commit),
        run.platform,
        run.node,
        commit,
        run.toolchain,
        now,
        now,
        "",
        probed,
        run.lifted,
    )
    arrivals = []
    for report in reading.reports:
        host = report.host if report.host.isprintable() and report.host != "localhost" else ""
        entry = replace(base, node=run.node or host[:_MOST_CHARACTERS], at=min(report.at or now, now))
        # A report that has the time of its run cannot be of two, whatever has been checked out since.
        key, is_dated = _digest(report.digest, platform, entry.node, run.id), report.at is not None
        arrivals.append(Arrival(key, entry, report.results, any_commit=run.commit_assumed and is_dated))
    arrivals += [Arrival(_digest(base.run, name), base, None) for name in lost]
    with evidence_of(run.repository, settings.database_url) as store:
        fresh = store.add(arrivals, now - timedelta(MOST_EVIDENCE_DAYS + 1))
    new, repeats = _chosen(reading.reports, fresh, True), _chosen(reading.reports, fresh, False)
    return Added(new, repeats, sum(fresh[len(reading.reports) :]), tuple(reading.ignored), tuple(probed))


def _failures(report: Report) -> Report:
    return replace(report, results=tuple(result for result in report.results if result.outcome == "failed"))


def _check(run: Run) -> None:
    if not all(part.strip() for part in run.platform.split("+")) or run.platform != run.platform.strip():
        raise BadReport(f"The platform is {run.platform[:100]!r}. Name it with its build variant, as in gfx90a+asan.")
    for name, text in (("platform", run.platform), ("node", run.node), ("toolchain", run.toolchain), ("run", run.id)):
        if len(text) > _MOST_CHARACTERS * (3 if name == "run" else 1) or not text.isprintable():
            raise BadReport(f"The {name} is {text[:100]!r}. Give one line of at most {_MOST_CHARACTERS} characters.")
    if not re.fullmatch(r"(?:[0-9a-fA-F]{4,64})?", run.commit):
        raise BadReport(f"The commit is {run.commit[:100]!r}. Give its hash.")


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _chosen(reports: Sequence[Report], fresh: Sequence[bool], wanted: bool) -> tuple[Report, ...]:
    return tuple(report for report, is_new in zip(reports, fresh, strict=False) if is_new == wanted)
