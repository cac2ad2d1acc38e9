"""The JSON of a hidden block: how it is made small, and what can be saved of it after an edit by hand."""

import base64
import contextlib
import json
import re
import zlib
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, Literal

# `slight`: all of it was read, but it is not as it was written. `severe`: some of it is lost.
Damage = Literal["", "slight", "severe"]

_MOST_UNPACKED = 200  # entries of the index that hold nothing but their number
_MOST_PLAIN = 24_000  # characters of a block whose fields are all left as they are
_LONG_FIELD = 1_000
_ZIPPED = "_zipped"
_FIELD = re.compile(r'"(\w+)":')


def to_text(data: dict[str, Any]) -> str:
    index = data.get("index", {})
    if len(plain := [int(number) for number, entry in index.items() if not entry]) > _MOST_UNPACKED:
        data = data | {"packed": _packed(plain), "index": {key: entry for key, entry in index.items() if entry}}
    if "decisions" in data:
        data = data | {"decisions": list(map(_sealed, data["decisions"]))}
    if len(_json(data)) > _MOST_PLAIN:
        data = dict(_zipped(name, value) for name, value in data.items())
    text = _json(_sealed(data))
    return re.sub(r"[<>@#]|-(?=-)", lambda match: f"\\u{ord(match[0]):04x}", text)


def from_text(text: str) -> tuple[dict[str, Any], Damage]:
    stored, damage = _parsed(text)
    if not _is_as_sealed(stored):  # a wrong number among the receipts would pass for a loss
        stored = {name: value for name, value in stored.items() if not name.startswith("receipts")}
        damage = "severe"
    fields = {}
    for name, value in stored.items():
        try:
            if name.endswith(_ZIPPED):
                fields[name.removesuffix(_ZIPPED)] = json.loads(_unzip(value))
            else:
                fields[name] = value
        except (ValueError, TypeError, RecursionError, zlib.error):
            damage = "severe"
    try:
        if "packed" in fields:
            fields["index"] = {number: {} for number in _unpacked(fields.pop("packed"))} | fields.get("index", {})
    except (ValueError, TypeError, zlib.error):
        damage = "severe"
    try:
        decisions = fields.pop("decisions", [])
        spoilt = [decision.get("comment") for decision in decisions if not _is_as_sealed(decision)]
        fields["decisions"] = [decision for decision in decisions if decision.get("comment") not in spoilt]
    except (TypeError, AttributeError):
        return fields, "severe"
    return fields, "severe" if spoilt else damage


def _parsed(text: str) -> tuple[dict[str, Any], Damage]:
    joined = text.replace("\n", "").strip()  # JSON of ours has no line break
    for attempt in (text, joined, f"{joined}}}", f"{{{joined}"):
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(attempt), dict):
                return found, "" if attempt == text else "slight"
    return _whole_fields(joined), "severe"


def _whole_fields(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    decoder, at = json.JSONDecoder(), 0
    while match := _FIELD.search(text, at):
        at = match.end()
        with contextlib.suppress(ValueError, RecursionError):
            value, at = decoder.raw_decode(text, at)
            fields.setdefault(match[1], value)
    return fields


def _sealed(data: dict[str, Any]) -> dict[str, Any]:
    """A slip of the hand can leave good JSON that says something else. What the first release wrote has no seal."""
    if data.keys().isdisjoint(("home", "receipts", f"receipts{_ZIPPED}")):
        return data
    return data | {"seal": f"{zlib.crc32(_json(data).encode()):08x}"}


def _is_as_sealed(data: dict[str, Any]) -> bool:
    return _sealed({name: value for name, value in data.items() if name != "seal"}) == data


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


def _zipped(name: str, value: object) -> tuple[str, object]:
    if isinstance(value, str) or len(text := _json(value)) < _LONG_FIELD:
        return name, value
    return name + _ZIPPED, _zip(text)


def _packed(numbers: list[int]) -> str:
    """The gaps between them, compressed: ten thousand issues take about as many characters."""
    return _zip(" ".join(str(later - earlier) for earlier, later in pairwise([0, *sorted(numbers)])))


def _unpacked(text: str) -> Iterator[int]:
    return accumulate(map(int, _unzip(text).split()))


def _zip(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def _unzip(text: str) -> bytes:
    return zlib.decompressobj().decompress(base64.b64decode(text), 2**23)
