"""What one check of `stopgap doctor` says."""

from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    status: Literal["ok", "warn", "FAIL", "skip"]
    text: str
