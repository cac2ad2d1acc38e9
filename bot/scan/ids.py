"""Ids for skips and comments. No line and no folder goes into one, so it survives edits nearby and a moved file.

A skip's comes from the call, the name of the test or function around it, and its `if` where it gives no reason. A
comment's comes from what it cites, or else from its first words. Like skips in one file are told apart by their `if`,
parameter, subtest and comment, and then numbered in order. Like skips in several files get a suffix from the file's
name. So an id never passes to a skip that differs.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from bot.scan.occurrences import Single


def fingerprint(seen: Single) -> str:
    """A later edition's marker is never the twin of an earlier one's, which would change that one's id."""
    if seen.edition > 1:
        return _digest(f"{seen.edition}\n{seen.scope} {seen.identity}", 7)
    return _digest(f"{seen.scope} {seen.identity}", 7)


def duplicate_id(seen: Single, area: str) -> str:
    """Its id while its file has a look-alike, less any suffix."""
    if not seen.detail:
        return _plain_id(seen, area)
    return f"{seen.kind}-{_digest(area + fingerprint(seen) + seen.detail, 7)}"


def _plain_id(seen: Single, area: str) -> str:
    if not area:
        return f"{seen.kind}-{fingerprint(seen)}"
    return f"{seen.kind}-{_digest(area + fingerprint(seen), 7)}"


def assign_ids(singles: Sequence[Single], areas: Sequence[str]) -> list[str]:
    """Look-alikes go by their details, then by their file's name, then by order, so none takes over another's id."""
    paths = [seen.site.path for seen in singles]
    return _numbered(_apart_by_file(_apart_by_detail(singles, areas), paths))


def _apart_by_detail(singles: Sequence[Single], areas: Sequence[str]) -> list[str]:
    ids = [_plain_id(seen, area) for seen, area in zip(singles, areas, strict=True)]
    alike = Counter((id, seen.site.path) for id, seen in zip(ids, singles, strict=True))
    for index, seen in enumerate(singles):
        if alike[ids[index], seen.site.path] > 1:
            ids[index] = duplicate_id(seen, areas[index])
    return ids


def _apart_by_file(ids: list[str], paths: list[str]) -> list[str]:
    homes: dict[str, set[str]] = defaultdict(set)
    for id, path in zip(ids, paths, strict=True):
        homes[id].add(path)
    suffixes = {id: _suffixes(own) for id, own in homes.items()}
    return [id + suffixes[id][path] for id, path in zip(ids, paths, strict=True)]


def _numbered(ids: list[str]) -> list[str]:
    numbered, repeats = [], Counter[str]()
    for id in ids:
        repeats[id] += 1
        numbered.append(id if repeats[id] == 1 else f"{id}-{repeats[id]}")
    return numbered


def has_twins(id: str) -> bool:
    return id.count("-") > 1


def _suffixes(paths: set[str]) -> dict[str, str]:
    if len(paths) == 1:
        return dict.fromkeys(paths, "")
    by_name = {path: _digest(path.rpartition("/")[2], 4) for path in paths}
    shared = Counter(by_name.values())
    suffixes = {}
    for path, short in by_name.items():
        suffixes[path] = f"-{short}"
        if shared[short] > 1:
            suffixes[path] = f"-{_digest(path, 6)}"
    return suffixes


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]
