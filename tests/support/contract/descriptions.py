"""The descriptions that `script/fetch-octokit` installs. Run as a module, this writes their trimmed copies."""

import json
import os
from functools import cache
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("OCTOKIT_DIR") or Path(__file__).parents[3] / ".octokit")
_PACKAGES = FOLDER / "node_modules/@octokit"
_IN_CI = bool(os.environ.get("CI"))
_SOURCES = {"rest": "openapi/generated/api.github.com.json", "graphql": "graphql-schema/schema.json"}
_PROSE = {"description", "example", "examples", "externalDocs", "summary", "tags", "title", "deprecationReason"}


@cache
def installed():
    return all((FOLDER / f"{name}.json").exists() for name in _SOURCES)


def wanted():
    """In CI the checks run even without the descriptions, and so fail."""
    return installed() or _IN_CI


def require():
    if not installed():
        (pytest.fail if _IN_CI else pytest.skip)("GitHub's descriptions are not installed: run script/fetch-octokit")


@cache
def load(name):
    if not installed():
        raise FileNotFoundError("GitHub's descriptions are not installed: run script/fetch-octokit")
    return json.loads((FOLDER / f"{name}.json").read_bytes())


def example_payloads():
    """Pairs of an event's name and a payload."""
    events = json.loads((_PACKAGES / "webhooks-examples/api.github.com/index.json").read_bytes())
    return [(event["name"], payload) for event in events for payload in event["examples"]]


def _trim(node, names=False):
    """Under `properties` the keys are names of fields, and a field may well be called `title`."""
    if isinstance(node, list):
        return [_trim(item) for item in node]
    if not isinstance(node, dict):
        return node
    return {
        key: _trim(value, not names and key in ("properties", "schemas", "parameters", "responses", "headers"))
        for key, value in node.items()
        if names or not (key in _PROSE or (key.startswith("x-") and key != "x-multi-segment"))
    }


if __name__ == "__main__":
    for name, source in _SOURCES.items():
        whole = json.loads((_PACKAGES / source).read_bytes())
        if name == "rest":
            schemas = whole["components"]["schemas"]
            whole["components"]["schemas"] = {key: schemas[key] for key in schemas if not key.startswith("webhook-")}
            whole["components"]["schemas"] |= {key: schemas[key] for key in schemas if key.startswith("webhook-config")}
        (FOLDER / f"{name}.json").write_text(json.dumps(_trim(whole), separators=(",", ":")))
