"""GoogleTest's JSON."""

import json
import sys
from typing import Any

from bot.results import hooks
from bot.results.records import BadReport, Contents, NotAReport, Outcome, Result, read_time
from bot.text import read_text


def read_gtest_json(data: bytes, name: str) -> Contents:
    unknown = f"{name} is JSON, but no gtest report. Give what --gtest_output=json wrote, or JUnit XML."
    if b'"testsuites"' not in data and b'"tests"' not in data[:100]:
        raise NotAReport(unknown)
    try:
        root = json.loads(read_text(data).text, strict=False, object_hook=_shrunk)
    except (ValueError, RecursionError) as error:
        raise BadReport(f"{name} is truncated or not valid JSON ({error}). Give the whole file.") from None
    if not isinstance(root, dict) or "testsuites" not in root:
        raise NotAReport(unknown)
    try:
        results = _results(root["testsuites"])
    except (LookupError, TypeError, AttributeError):
        raise BadReport(unknown) from None
    return Contents(results, read_time(root.get("timestamp")))


def _shrunk(fields: dict[str, Any]) -> dict[str, Any] | Result:
    """A test becomes its result as soon as it is parsed, which takes a fraction of the memory."""
    if "testsuite" in fields or "testsuites" in fields or "name" not in fields:
        return fields
    if not {"status", "result", "failures"} & fields.keys():  # --gtest_list_tests runs nothing, and writes none
        return {}
    return Result("", str(fields["name"]), _outcome(fields), sys.intern(str(fields.get("file", ""))))


def _results(suites: list[dict[str, Any]]) -> list[Result]:
    results = []
    reaches = set()
    for suite in suites:
        name = str(suite["name"])
        own = [case._replace(suite=name) for case in suite.pop("testsuite") if case != {}]
        reaches |= {hooks.reach_of(result, name) for result in own if result.outcome == "failed"}
        results += own
    if "report" in reaches:
        hooks.fail_all(results)
    hooks.fail_groups(results, {reach for reach in reaches if isinstance(reach, hooks.Group)})
    return results


def _outcome(case: dict[str, Any]) -> Outcome:
    if case.get("failures"):
        return "failed"
    if case.get("status") == "NOTRUN":
        return "disabled"
    if case.get("result", "COMPLETED") != "COMPLETED":
        return "skipped"
    return "passed"
