"""What a probe lifted or switched off. It travels with the run, so that a test that never reported is noticed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.errors import StopgapError

PATH = ".stopgap/probe.json"
VERSION = 1
_KEY = "stopgap_probe"


@dataclass(frozen=True)
class Manifest:
    # By marker id: a skip's tests as the scan names them, or the filter that selects a workaround's reproducer.
    markers: Mapping[str, Sequence[str]] = field(default_factory=dict)


def write_manifest(manifest: Manifest) -> bytes:
    markers = {id: list(tests) for id, tests in sorted(manifest.markers.items())}
    return json.dumps({_KEY: VERSION, "markers": markers}, indent=2).encode() + b"\n"


def is_manifest(data: bytes) -> bool:
    return data.lstrip()[:1] == b"{" and f'"{_KEY}"'.encode() in data[:200]


def read_manifest(data: bytes, name: str = PATH) -> Manifest:
    try:
        parsed = json.loads(data)
        version, markers = parsed[_KEY], parsed["markers"]
        if version != VERSION:
            raise StopgapError(f"A newer Stopgap wrote the probe manifest {name}. Upgrade this one.")
        if all(isinstance(tests, list) and all(isinstance(t, str) for t in tests) for tests in markers.values()):
            return Manifest({id: tuple(tests) for id, tests in markers.items()})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise StopgapError(f"{name} is not a probe manifest. Write it again with `stopgap probe`.")
