"""Named bytes to reports. A file is known by its content, and an archive is never unpacked to disk."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.errors import StopgapError
from bot.results.gtest import read_gtest_json
from bot.results.junit import read_junit
from bot.results.manifest import is_manifest, read_manifest
from bot.results.records import BadReport, Contents, NotAReport, Report
from bot.results.trx import is_trx, read_trx
from bot.text import read_text

MOST_BYTES = 50 * 2**20  # of one report or archive
MOST_UNPACKED = 200 * 2**20  # of the reports in one archive
MOST_MEMBERS = 10_000
_START = 4096  # bytes that tell what kind of file it is


class File(NamedTuple):
    name: str
    data: bytes  # of one that is too large, its start
    is_found: bool = False  # in a folder or an archive, where nobody said that it is a report


@dataclass(frozen=True)
class Reading:
    """It hands on each report as it is read, and keeps what the other files say."""

    probed: dict[str, tuple[str, ...]] = field(default_factory=dict)  # what the manifests say
    empty: list[str] = field(default_factory=list)  # as a runner leaves its report when it crashes
    ignored: list[str] = field(default_factory=list)  # other XML and JSON in a folder or an archive

    def reports(self, files: Iterable[File]) -> Iterator[Report]:
        """Raises BadReport."""
        return filter(None, map(self._read, _unzipped(files)))

    def _read(self, file: File) -> Report | None:
        try:
            return self._report(file.name, _as_written(file))
        except NotAReport:
            if not file.is_found:
                raise
            self.ignored.append(file.name)
            return None

    def _report(self, name: str, data: bytes) -> Report | None:
        if not data:
            self.empty.append(name)
            return None
        if not is_manifest(data):
            return Report(name, hashlib.sha256(data).hexdigest(), _contents(name, data))
        try:
            self.probed.update({id: tuple(tests) for id, tests in read_manifest(data, name).markers.items()})
        except StopgapError as error:
            raise BadReport(str(error)) from None
        return None


def _unzipped(files: Iterable[File]) -> Iterator[File]:
    for file in files:
        if file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            _check_size(file.name, len(file.data))
            yield from _members(file.name, file.data)
        else:
            yield file


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise BadReport(f"{name} is too large: over {MOST_BYTES >> 20} MB. Split it, or leave out the tests' output.")


def _contents(name: str, data: bytes) -> Contents:
    if data.startswith(b"{"):
        return read_gtest_json(data, name)
    if is_trx(data):
        return read_trx(data, name)
    if data.startswith(b"<"):
        return read_junit(data, name)
    raise NotAReport(f"{name} is in an unknown format. Give JUnit XML, TRX, gtest JSON or a zip archive of those.")


def _as_written(file: File) -> bytes:
    """PowerShell saves what a runner printed as UTF-16, whatever encoding the text declares."""
    start = read_text(file.data[:_START])
    if file.is_found and len(file.data) > MOST_BYTES and not re.search("testsuite|<TestRun", start.text):
        raise NotAReport(f"{file.name} is no report.")  # such as one of coverage
    _check_size(file.name, len(file.data))
    if not start.is_wide:
        return file.data.removeprefix(start.mark).lstrip()  # an XML parser heeds the declaration
    decoded = read_text(file.data)
    if decoded.is_broken:
        raise BadReport(f"{file.name} is truncated or not valid {decoded.marked_as}. Give the whole file.")
    return re.sub(r"\A\s*<\?xml[^>]{0,200}>", "", decoded.text).strip().encode()


def _members(name: str, data: bytes) -> Iterator[File]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if len(archive.infolist()) > MOST_MEMBERS:
                raise BadReport(f"{name} is too large: it has over {MOST_MEMBERS:,} files. Archive only the reports.")
            members = [info for info in archive.infolist() if info.filename.lower().endswith((".xml", ".json", ".trx"))]
            for info in members:
                _check_size(f"{info.filename} in {name}", info.file_size)
                # The others unpack all that they are given at once, whatever size the archive declared.
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or info.flag_bits & 1:
                    raise BadReport(f"{name} is encrypted or not compressed with Deflate. Make it with plain `zip`.")
            if sum(info.file_size for info in members) > MOST_UNPACKED:
                raise BadReport(f"{name} is too large: it unpacks to over {MOST_UNPACKED >> 20} MB. Split it.")
            for info in members:
                with archive.open(info) as member:
                    yield File(f"{info.filename} in {name}", member.read(info.file_size + 1), is_found=True)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError) as error:
        raise BadReport(f"{name} is a truncated or damaged zip archive ({error}). Give the whole file.") from None
