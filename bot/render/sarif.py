"""A check's findings as SARIF 2.1.0."""

from typing import Any
from urllib.parse import quote

from bot.changes.findings import Finding, Review
from bot.render.findings import TITLES, Voice, message, plain
from bot.render.words import printable

_LEVELS = {"note": "note", "warn": "warning", "fail": "error"}


def as_sarif(review: Review) -> dict[str, Any]:
    rules = [{"id": rule, "shortDescription": {"text": title}} for rule, title in TITLES.items()]
    notes = [{"level": "warning", "message": _message(printable(warning))} for warning in review.warnings]
    voice = plain(review.head.repository)
    run = {
        "tool": {"driver": {"name": "Stopgap", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(finding, voice) for finding in review.findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, voice: Voice) -> dict[str, Any]:
    file = {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    line = finding.line if finding.in_head else 1  # a line of the base would point at other code
    place = {"artifactLocation": file, "region": {"startLine": line}}
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(TITLES).index(finding.rule),
        "level": _LEVELS[finding.level],
        "message": _message(message(finding, voice)),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"marker/v1": finding.change.marker.id if finding.change else finding.path},
    }


def _message(text: str) -> dict[str, str]:
    """Even in SARIF's plain text, `[words](target)` is a link."""
    return {"text": text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")}
