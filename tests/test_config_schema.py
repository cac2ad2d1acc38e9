"""An editor with the schema must find fault where the loader does, and nowhere else."""

import json
import re
from pathlib import Path

import jsonschema_rs
import pytest
import yaml

from bot.config import Config, ConfigError, schema
from bot.config.parse import parse_config

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCKS = [block for page in PAGES for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)]
EXAMPLES = [block for block in BLOCKS if not re.search(r"(?m)^\W*(?:jobs|repos|uses|services):", block)]


class Editor(yaml.SafeLoader):
    """YAML 1.2, in which `off` and a date are text."""


Editor.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)
Editor.add_constructor(
    "tag:yaml.org,2002:bool", lambda loader, node: {"true": True, "false": False}.get(node.value.lower(), node.value)
)


def accepted(text):
    """By the schema, and by the loader."""
    valid = jsonschema_rs.is_valid(json.loads(schema.FILE.read_text()), yaml.load(text, Editor))
    try:
        parse_config(text.encode(), "c.yml")
    except ConfigError:
        return valid, False
    return valid, True


def test_the_shipped_schema_is_current():
    assert schema.FILE.read_text() == schema.generate(), "Run `python -m bot.config.schema`."
    jsonschema_rs.meta.validate(json.loads(schema.generate()))


def test_both_accept_the_examples_in_the_docs():
    assert len(EXAMPLES) > 4
    assert [example for example in EXAMPLES if accepted(example) != (True, True)] == []
    assert all(parse_config(example.encode(), "docs") != Config() for example in EXAMPLES)


@pytest.mark.parametrize(
    "text",
    [
        "# nothing yet",
        "exclude:\nprojects:\npolicy:\n  labels:\n    skip:\n  verdicts:\n    outlived:",
        "versions: {sdk: {minimum: 6.10, macros: {V: 610}}}",
        "branches: [1.0, true]",
        "policy: {reopen_after_days: never, max_notifications: '5', verdicts: {outlived: {reopen: no}}}",
        "check: {<<: {added: off}, changed: fail}",
        "areas: {lib: {}}",
        "evidence: {days: 365, passes: 100000}",
    ],
)
def test_both_accept(text):
    assert accepted(text) == (True, True)


@pytest.mark.parametrize(
    "text",
    [
        "- a",
        "exlude: [a]",
        "exclude: build",
        "exclude: [[a]]",
        "projects: {CK: https://x/a/b}",
        "projects: {CK: a/..}",
        "projects: {CK: }",
        "renumbered: [{repo: a/b}]",
        "renumbered: [{before: 1/2/2020, repo: a/b}]",
        "markers: [{pattern: A, kind: hack}]",
        "versions: {sdk: 6.10}",
        "versions: {sdk: {macros: {V: 1}}}",
        "versions: {sdk: {minimum: 6.10, file: v.txt, pattern: (.*)}}",
        "pins: [{repo: a/b, file: deps.txt}]",
        "evidence: {days: 366}",
        "evidence: {passes: 0}",
        "policy: {max_notifications: 6.10}",
        "policy: {max_notifications: -1}",
        "policy: {remind_after_days: 0}",
        "policy: {reopen_after_days: soon}",
        "policy: {verdicts: {outlive: {}}}",
        "policy: {kinds: {skip: {outlived: {reopen: maybe}}}}",
        "check: {added: false}",
        "areas: {lib: {exclude: [a]}}",
    ],
)
def test_both_refuse(text):
    assert accepted(text) == (False, False)
