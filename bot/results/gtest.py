"""GoogleTest's JSON."""

import json
from typing import Any

from bot.results.records import BadReport, Contents, NotAReport, Outcome, Result, read_time
from bot.text import read_text


def read_gtest_json(data: bytes, name: str) -> Contents:
    unknown = f"{name} is JSON, but no gtest report. Give what --gtest_output=json wrote, or JUnit XML."
    if b'"testsuites"' not in data and b'"tests"' not in data[:100]:
        raise NotAReport(unknown)
    try:
        root = json.loads(read_text(data).text, strict=False)
    except (ValueError, RecursionError) as error:
        raise BadReport(f"{name} is truncated or not valid JSON ({error}). Give the whole file.") from None
    if "testsuites" not in root:
        raise NotAReport(unknown)
    try:
        results = [
            Result(str(suite["name"]), str(case["name"]), _outcome(case), str(case.get("file", "")))
            for suite in root["testsuites"]
            for case in suite["testsuite"]
            if {"status", "result", "failures"} & case.keys()  # --gtest_list_tests runs nothing, and writes none
        ]
    except (LookupError, TypeError, AttributeError):
        raise BadReport(unknown) from None
    return Contents(results, read_time(root.get("timestamp")))


def _outcome(case: dict[str, Any]) -> Outcome:
    if case.get("failures"):
        return "failed"
    if case.get("status") == "NOTRUN":
        return "disabled"
    if case.get("result", "COMPLETED") != "COMPLETED":
        return "skipped"
    return "passed"
