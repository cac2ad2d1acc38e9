"""Reads the data under `rules/`."""

from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
# A wheel carries the folder inside the package; a checkout has it next to the package.
RULES = _PACKAGE / "rules" if (_PACKAGE / "rules").is_dir() else _PACKAGE.parent / "rules"


@cache
def load(name: str) -> dict[str, Any]:
    import yaml  # a cached scan reads no rule

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    data: dict[str, Any] = yaml.load((RULES / f"{name}.yaml").read_bytes(), loader)
    return data


@cache
def text(path: str) -> str:
    return (RULES / path).read_text(encoding="utf-8")
