"""Named bytes to reports. A file is known by its content, and an archive is never unpacked to disk."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bot.errors import StopgapError
from bot.results.gtest import read_gtest_json
from bot.results.junit import read_junit
from bot.results.manifest import is_manifest, read_manifest
from bot.results.records import BadReport, Contents, NotAReport, Report
from bot.text import read_text

MOST_BYTES = 50 * 2**20  # of one report or archive
MOST_UNPACKED = 200 * 2**20  # of the reports in one archive
MOST_MEMBERS = 10_000


@dataclass(frozen=True)
class Reading:
    reports: list[Report] = field(default_factory=list)
    probed: dict[str, tuple[str, ...]] = field(default_factory=dict)  # what the manifests among them say
    empty: list[str] = field(default_factory=list)  # as a runner leaves its report when it crashes
    ignored: list[str] = field(default_factory=list)  # other XML and JSON in an archive


def read_files(files: Iterable[tuple[str, bytes]]) -> Reading:
    """Raises BadReport."""
    reading = Reading()
    for name, data in files:
        _check_size(name, len(data))
        if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            _read(name, data, reading)
            continue
        for member, content in _members(name, data):
            try:
                _read(member, content, reading)
            except NotAReport:
                reading.ignored.append(member)
    return reading


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise BadReport(f"{name} is too large: over {MOST_BYTES >> 20} MB. Split it, or leave out the tests' output.")


def _read(name: str, data: bytes, reading: Reading) -> None:
    data = _as_written(name, data)
    if not data:
        reading.empty.append(name)
    elif is_manifest(data):
        try:
            reading.probed.update({id: tuple(tests) for id, tests in read_manifest(data, name).markers.items()})
        except StopgapError as error:
            raise BadReport(str(error)) from None
    else:
        results, at, host = _contents(name, data)
        reading.reports.append(Report(name, hashlib.sha256(data).hexdigest(), tuple(results), at, host))


def _contents(name: str, data: bytes) -> Contents:
    if data.startswith(b"{"):
        return read_gtest_json(data, name)
    if data.startswith(b"<"):
        return read_junit(data, name)
    raise NotAReport(f"{name} is in an unknown format. Give JUnit XML, gtest JSON or a zip archive of those.")


def _as_written(name: str, data: bytes) -> bytes:
    """PowerShell saves what a runner printed as UTF-16, whatever encoding the text declares."""
    decoded = read_text(data)
    if decoded.is_broken:
        raise BadReport(f"{name} is truncated or not valid {decoded.marked_as}. Give the whole file.")
    if decoded.is_wide:
        return re.sub(r"\A\s*<\?xml[^>]{0,200}>", "", decoded.text).strip().encode()
    return data.removeprefix(decoded.mark).lstrip()  # an XML parser heeds the declaration


def _members(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if len(archive.infolist()) > MOST_MEMBERS:
                raise BadReport(f"{name} is too large: it has over {MOST_MEMBERS:,} files. Archive only the reports.")
            members = [info for info in archive.infolist() if info.filename.lower().endswith((".xml", ".json"))]
            for info in members:
                _check_size(f"{info.filename} in {name}", info.file_size)
                # The others unpack all that they are given at once, whatever size the archive declared.
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or info.flag_bits & 1:
                    raise BadReport(f"{name} is encrypted or not compressed with Deflate. Make it with plain `zip`.")
            if sum(info.file_size for info in members) > MOST_UNPACKED:
                raise BadReport(f"{name} is too large: it unpacks to over {MOST_UNPACKED >> 20} MB. Split it.")
            for info in members:
                with archive.open(info) as member:
                    yield f"{info.filename} in {name}", member.read(info.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError) as error:
        raise BadReport(f"{name} is a truncated or damaged zip archive ({error}). Give the whole file.") from None
