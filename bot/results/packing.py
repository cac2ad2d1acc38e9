"""A report's results as they are stored: sorted, as JSON, through zlib."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.results import hooks, repeats
from bot.results.records import Result

_ROWS_AT_ONCE = 5000
_PYTESTS_NAME = re.compile(r"test\w*(?:\[.*\])?", re.DOTALL)


class Packed(NamedTuple):
    digest: str  # many reports have the same results, and so the same digest
    data: bytes


def pack(results: Iterable[Result]) -> Packed:
    digest, compressor = hashlib.sha256(), zlib.compressobj()
    parts = []
    for text in _as_json(sorted(results)):
        digest.update(text.encode())
        parts.append(compressor.compress(text.encode()))
    return Packed(digest.hexdigest(), b"".join([*parts, compressor.flush()]))


def _as_json(results: list[Result]) -> Iterator[str]:
    """In pieces, as the whole text would be as large as the report."""
    yield '{"results": ['
    for start in range(0, len(results), _ROWS_AT_ONCE):
        if start:
            yield ", "
        yield json.dumps(results[start : start + _ROWS_AT_ONCE])[1:-1]
    yield "]}"


def unpack(data: bytes) -> list[Result]:
    stored = json.loads(zlib.decompress(data))
    if isinstance(stored, list):
        return _corrected([Result(*row) for row in stored])
    return [Result(*row) for row in stored["results"]]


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
