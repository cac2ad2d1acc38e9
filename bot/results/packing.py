"""A report's results as they are stored: sorted, as lines of JSON, through zlib."""

import hashlib
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from bot.results import hooks, repeats
from bot.results.records import Outcome, Result

_HEADER = b'{"version": 2}\n'
_ROWS_IN_A_LINE = 5000
_PYTESTS_NAME = re.compile(r"test\w*(?:\[.*\])?", re.DOTALL)


class Packed(NamedTuple):
    digest: str  # many reports have the same results, and so the same digest
    data: bytes


def pack(results: Iterable[Result]) -> Packed:
    digest, compressor = hashlib.sha256(), zlib.compressobj()
    parts = []
    for line in _lines(sorted(results)):
        digest.update(line)
        parts.append(compressor.compress(line))
    return Packed(digest.hexdigest(), b"".join([*parts, compressor.flush()]))


def _lines(results: list[Result]) -> Iterator[bytes]:
    """One JSON text for all would take several times the memory of the results, to write and to read."""
    yield _HEADER
    for start in range(0, len(results), _ROWS_IN_A_LINE):
        yield json.dumps(results[start : start + _ROWS_IN_A_LINE]).encode() + b"\n"


def unpack(data: bytes) -> list[Result]:
    text = zlib.decompress(data)
    lines = io.BytesIO(text)
    if lines.read(len(_HEADER)) != _HEADER:
        return _corrected(_results(text))
    return [result for line in lines for result in _results(line)]


def _results(line: bytes) -> list[Result]:
    found = []
    for suite, name, outcome, file, ctest in json.loads(line):
        found.append(Result(sys.intern(suite), name, cast("Outcome", sys.intern(outcome)), sys.intern(file), ctest))
    return found


def _corrected(results: list[Result]) -> list[Result]:
    """Version 0.1.0 stored a bare list, and took each test case at its word. Only the names are left to go by."""
    of_pytest = [result for result in results if _is_pytests(result)]
    repeats.fail_earlier_tries(of_pytest)
    results = sorted([*of_pytest, *(result for result in results if not _is_pytests(result))])
    failed = [result for result in results if result.outcome == "failed" and not result.ctest]
    reaches = {hooks.reach_of(result, _suite_of(result)) for result in failed}
    if reaches & {"suite", "report"}:  # which tests were in that suite is no longer known
        hooks.fail_all(results)
    hooks.fail_groups(results, {reach for reach in reaches if isinstance(reach, hooks.Group)})
    return results


def _is_pytests(result: Result) -> bool:
    return not result.ctest and _PYTESTS_NAME.fullmatch(result.name) is not None


def _suite_of(result: Result) -> str:
    """The class, unless it is a title: Jest gives each test's title as its class too."""
    if " " in result.suite and result.suite == result.name:
        return ""
    return result.suite
