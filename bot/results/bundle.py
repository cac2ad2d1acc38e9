"""Stored reports as one file, so that they can travel as a workflow's artifact.

A trial's job uploads its own. A sweep adds those of all the trials together, and uploads that for the next sweep.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field, StringConstraints, TypeAdapter

from bot.errors import StopgapError
from bot.results.packing import Packed, pack, unpack
from bot.results.reading import MOST_UNPACKED
from bot.results.records import BadReport, ReportEntry, Result

FILE = "stopgap-results.json"
VERSION = 1
_KEY = "stopgap_results"
_OLD_KEPT = 50  # reports of each platform, by which one that has gone quiet is still known

_Line = Annotated[str, StringConstraints(max_length=100, pattern=r"^\P{Cc}*$")]
_Time = Annotated[int, Field(ge=0, lt=2**35)]


@dataclass(frozen=True)
class Bundle:
    reports: Mapping[str, ReportEntry] = field(default_factory=dict)  # by a key that no other report has
    results: Mapping[str, Packed] = field(default_factory=dict)  # by digest
    # What a sweep need not ask for again. Both are by the id of a workflow run.
    taken: Mapping[int, Sequence[str]] = field(default_factory=dict)  # the names of the artifacts that were read
    finished: Mapping[int, int] = field(default_factory=dict)  # the last attempt that had ended, and was read whole


@dataclass(frozen=True)
class _Probe:
    probed: dict[str, tuple[str, ...]]
    lifted: tuple[str, ...]


@dataclass(frozen=True)
class _Report:
    run: _Line
    platform: _Line
    node: _Line
    commit: _Line
    toolchain: _Line
    at: _Time
    results: str  # a key of the file's `results`, or "" for a report that was lost
    probe: str  # a key of its `probes`


@dataclass(frozen=True)
class _File:
    reports: dict[_Line, _Report]
    probes: dict[str, _Probe]
    results: dict[str, list[Result]]
    taken: dict[int, list[str]]
    finished: dict[int, int]


def write_bundle(bundle: Bundle) -> bytes:
    reports, probes = {}, {}
    for key, entry in bundle.reports.items():
        probe = {"probed": entry.probed, "lifted": entry.lifted}
        name = _digest(probe)
        probes[name] = probe
        reports[key] = {
            "run": entry.run,
            "platform": entry.platform,
            "node": entry.node,
            "commit": entry.commit,
            "toolchain": entry.toolchain,
            "at": int(entry.at.timestamp()),
            "results": entry.results,
            "probe": name,
        }
    used = sorted({entry.results for entry in bundle.reports.values()} - {""})
    results = {digest: unpack(bundle.results[digest].data) for digest in used}
    fields = {"reports": reports, "probes": probes, "results": results}
    return json.dumps({_KEY: VERSION, **fields, "taken": bundle.taken, "finished": bundle.finished}).encode()


def read_bundle(archive: bytes) -> Bundle:
    """From an artifact's zip archive. Raises BadReport, or another StopgapError if a newer release wrote it."""
    try:
        parsed = json.loads(_unzipped(archive))
        if parsed[_KEY] > VERSION:
            raise StopgapError("A newer Stopgap wrote a trial's results. Upgrade this one.")
        return _bundle(TypeAdapter(_File).validate_python(parsed))
    except (ValueError, LookupError, TypeError, RecursionError, zipfile.BadZipFile, zlib.error, EOFError):
        raise BadReport(f"It has no whole {FILE}. Upload the Action's output `path` as it is.") from None


def _unzipped(archive: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        info = opened.getinfo(FILE)
        is_plain = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) and not info.flag_bits & 1
        if not is_plain or info.file_size > MOST_UNPACKED:
            raise BadReport(f"It is encrypted, not compressed with Deflate, or over {MOST_UNPACKED >> 20} MB.")
        with opened.open(info) as member:
            return member.read(info.file_size + 1)


def _bundle(file: _File) -> Bundle:
    packed = {name: pack(results) for name, results in file.results.items()}
    reports = {}
    for key, report in file.reports.items():
        at, probe = datetime.fromtimestamp(report.at, UTC), file.probes[report.probe]
        reports[key] = ReportEntry(
            run=report.run,
            platform=report.platform,
            node=report.node,
            commit=report.commit,
            toolchain=report.toolchain,
            at=at,
            added_at=at,
            results=report.results and packed[report.results].digest,
            probed=probe.probed,
            lifted=probe.lifted,
        )
    return Bundle(reports, {one.digest: one for one in packed.values()}, file.taken, file.finished)


def of_one_trial(trial: str, entries: Sequence[ReportEntry], results: Mapping[str, Packed]) -> Bundle:
    """`trial` is a name that no other has, since the reports of two trials can be alike in all else."""
    reports = {_digest(trial, n): replace(entry, run=_digest(trial, entry.run)) for n, entry in enumerate(entries)}
    return Bundle(reports, results)


def dated(bundle: Bundle, at: datetime) -> Bundle:
    return replace(bundle, reports={key: replace(entry, at=at, added_at=at) for key, entry in bundle.reports.items()})


def without_passes(bundle: Bundle) -> Bundle:
    new = {old: pack(map(Result.skipped_if_passed, unpack(one.data))) for old, one in bundle.results.items()}
    reports = {
        key: replace(entry, results=entry.results and new[entry.results].digest)
        for key, entry in bundle.reports.items()
    }
    return replace(bundle, reports=reports, results={one.digest: one for one in new.values()})


def joined(first: Bundle, second: Bundle) -> Bundle:
    """The first, with the reports that only the second has."""
    return replace(first, reports={**second.reports, **first.reports}, results={**first.results, **second.results})


def pruned(bundle: Bundle, since: datetime, forget_before: datetime) -> Bundle:
    """Of the reports before `since`, it keeps each platform's last few, and the first, which shows when they began."""
    remembered = [(key, entry) for key, entry in bundle.reports.items() if entry.at >= forget_before]
    remembered.sort(key=lambda item: (item[1].at, item[0]))
    kept = dict(remembered[:1])
    old: Counter[str] = Counter()
    for key, entry in reversed(remembered):
        old[entry.platform] += entry.at < since
        if old[entry.platform] <= _OLD_KEPT:
            kept[key] = entry
    return replace(bundle, reports=kept)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
