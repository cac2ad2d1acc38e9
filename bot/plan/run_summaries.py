"""What test results last showed. The dashboard keeps it for runs that lack the database."""

import base64
import zlib
from collections.abc import Sequence
from functools import lru_cache

from pydantic import TypeAdapter

from bot.model import Scan
from bot.runs import RunSummary
from bot.verdicts import Assessment

_ROOM = 12_000  # characters
_ADAPTER = TypeAdapter(dict[str, RunSummary])


def to_keep(scan: Scan, assessments: Sequence[Assessment], before: str) -> str:
    """Those that make a verdict come first."""
    unseen = {id: summary for id, summary in kept(before).items() if id in scan.excluded or not scan.complete}
    now = {item.marker.id: item.runs and item.runs.summary for item in assessments}
    summaries = [(id, summary) for id, summary in (unseen | now).items() if summary]
    summaries.sort(key=lambda pair: (not pair[1].is_conclusive, pair[0]))
    while summaries:
        if dict(summaries) == kept(before):
            return before  # another zlib may pack the same in other bytes
        packed = base64.b64encode(zlib.compress(_ADAPTER.dump_json(dict(summaries), exclude_defaults=True), 9)).decode()
        if len(packed) <= _ROOM:
            return packed
        summaries = summaries[: len(summaries) * 9 // 10]
    return ""


@lru_cache(maxsize=4)
def kept(packed: str) -> dict[str, RunSummary]:
    try:
        return _ADAPTER.validate_json(zlib.decompressobj().decompress(base64.b64decode(packed), 2**23))
    except (ValueError, zlib.error):  # none, or a maintainer has edited it
        return {}
