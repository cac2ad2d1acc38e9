"""What one `<testcase>` says. What looks like a pass or a failure is not always one."""

import re
from xml.etree.ElementTree import Element

from bot.results.records import Outcome

# Surefire, nextest and Playwright report a test that passed only when it was tried again with the last four.
FAILURES = {"failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError"}
_UNEXPECTED = re.compile(r"\[XPASS\(strict\)\]|(?:Failed: )?Unexpected success\s*$")
_LIT_EXIT = re.compile(r"^Exit Code: (-?\d+)\n(Timeout)?", re.MULTILINE)
# What Playwright keeps of a try that failed, or of a second try.
_LEFT_BY_A_FAILURE = re.compile(r"(?m)^\[\[ATTACHMENT\|.*(?:error-context\.md|test-failed-\d|-retry\d+[/\\])")


def outcome_of(case: Element) -> Outcome:
    if failures := [child for child in case if child.tag in FAILURES]:
        if all(map(_is_unexpected_pass, failures)):
            return "xpassed"
        return "failed"
    status, skipped = case.get("status", "").lower(), case.find("skipped")
    if status == "disabled" or case.get("result") == "suppressed":
        return "disabled"
    if skipped is not None:
        return _outcome_of_skip(skipped)
    if status in ("fail", "failed", "failure", "error", "timeout") or _hides_a_failure(case):
        return "failed"
    if status in ("", "run", "pass", "passed", "success", "ok") and case.get("result") != "skipped":
        return "passed"
    return "skipped"


def _outcome_of_skip(skipped: Element) -> Outcome:
    message = skipped.get("message", "")
    if skipped.get("type") in ("pytest.xfail", "XFAIL") and "[NOTRUN]" not in message:  # it failed as expected
        return "failed"
    if message == "Unable to find executable":
        return "failed"
    return "skipped"


def _hides_a_failure(case: Element) -> bool:
    """Playwright writes a pass for a test that failed as expected, or that passed when it was tried again."""
    if not len(case):
        return False
    if any(annotation.get("name") == "fail" for annotation in case.iter("property")):
        return True
    return _LEFT_BY_A_FAILURE.search(case.findtext("system-out", "")) is not None


def _is_unexpected_pass(failure: Element) -> bool:
    """lit does not name it: all that shows is a failure whose commands succeeded."""
    if failure.get("type") == "UnexpectedSuccess":  # xmlrunner's
        return True
    text = failure.text or ""
    if failure.tag != "failure":
        return False
    if not failure.attrib and text.startswith(("Exit Code: ", "Script:\n")) and (exit := _LIT_EXIT.search(text)):
        return exit[1] == "0" and not exit[2]
    return bool(_UNEXPECTED.match(failure.get("message", "")) or _UNEXPECTED.match(text))
