"""Ids for skips and comments. No line and no folder goes into one, so it survives edits nearby and a moved file."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from bot.scan.occurrences import Single


def fingerprint(seen: Single) -> str:
    return _digest(f"{seen.scope} {seen.identity}", 7)


def duplicate_id(seen: Single, area: str) -> str:
    """Its id while its file has a twin of it, less any suffix."""
    return f"{seen.kind}-{_digest(area + fingerprint(seen) + seen.detail, 7)}" if seen.detail else _plain(seen, area)


def _plain(seen: Single, area: str) -> str:
    return f"{seen.kind}-{_digest(area + fingerprint(seen), 7) if area else fingerprint(seen)}"


def assign_ids(singles: Sequence[Single], areas: Sequence[str]) -> list[str]:
    """Twins go by their details, and in several files by their file's name, so that none takes over another's id."""
    plain = [_plain(seen, area) for seen, area in zip(singles, areas, strict=True)]
    alike = Counter((id, seen.site.path) for id, seen in zip(plain, singles, strict=True))
    plain = [
        duplicate_id(seen, area) if alike[id, seen.site.path] > 1 else id
        for id, seen, area in zip(plain, singles, areas, strict=True)
    ]
    homes: dict[str, set[str]] = defaultdict(set)
    for id, seen in zip(plain, singles, strict=True):
        homes[id].add(seen.site.path)
    suffixes = {id: _suffixes(paths) for id, paths in homes.items() if len(paths) > 1}
    ids, repeats = [], Counter[str]()
    for id, seen in zip(plain, singles, strict=True):
        id += suffixes[id][seen.site.path] if id in suffixes else ""
        repeats[id] += 1
        ids.append(id if repeats[id] == 1 else f"{id}-{repeats[id]}")
    return ids


def has_twins(id: str) -> bool:
    return id.count("-") > 1


def _suffixes(paths: set[str]) -> dict[str, str]:
    by_name = {path: _digest(path.rpartition("/")[2], 4) for path in paths}
    shared = Counter(by_name.values())
    return {path: "-" + (short if shared[short] == 1 else _digest(path, 6)) for path, short in by_name.items()}


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]
