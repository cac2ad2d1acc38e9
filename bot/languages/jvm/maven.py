"""Maven in a trial, with Surefire and Failsafe."""

import re
from collections.abc import Sequence

from bot.errors import StopgapError
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request, Wanted, written_reports
from bot.syntax.options import values

_PROPERTIES = {
    "failIfNoTests": "false",
    "surefire.failIfNoSpecifiedTests": "false",
    "failsafe.failIfNoSpecifiedTests": "false",
    "it.failIfNoSpecifiedTests": "false",
    "surefire.rerunFailingTestsCount": "0",
    "failsafe.rerunFailingTestsCount": "0",
    "surefire.skipAfterFailureCount": "0",
    "failsafe.skipAfterFailureCount": "0",
    "maven.test.failure.ignore": "true",  # or the modules after one with a failure are left out
    "maven.main.skip": "false",
    "maven.build.cache.enabled": "false",
    "develocity.cache.local.enabled": "false",
    "develocity.cache.remote.enabled": "false",
}
_COMPILING = ("test-compile", "test", "package", "integration-test", "verify", "install")
_INTEGRATION_TEST = re.compile(r"(?:^|/)(?:IT[A-Z]\w*|\w*IT|\w*ITCase)\.\w+$")  # by Failsafe's default names
_NO_TEST = "NoneOfStopgapsTests"
_DIED = ("The forked VM terminated", "Crashed tests:", "There was a timeout")


def _recognises(command: Command) -> bool:
    return command.name in ("mvn", "mvnw", "mvnd")


def _build(command: Command) -> Invocation:
    """So that the time-out of a run need not cover it."""
    if not any(word in _COMPILING for word in command.words):
        raise StopgapError("This command would not compile the lifted tests. Give Maven the phase `test` or `verify`.")
    return Invocation([*command.words, "--batch-mode", "-DskipTests"])


def _invocations(request: Request) -> list[Invocation]:
    words = request.command.words
    integration: list[Wanted] = []
    if not {"integration-test", "verify", "install"}.isdisjoint(words):
        integration = [test for test in request.tests if _INTEGRATION_TEST.search(test.path)]
    unit = [test for test in request.tests if test not in integration]
    properties = _PROPERTIES | {
        "test": _filter(unit, values(words, "-Dtest")),
        "it.test": _filter(integration, values(words, "-Dit.test")),
    }
    kept = [word for word in words if word.partition("=")[0].removeprefix("-D") not in properties or word[:2] != "-D"]
    options = ["--batch-mode", *(f"-D{name}={value}" for name, value in properties.items())]
    return [Invocation([*kept, *options], collects=["**/TEST-*.xml"])]


def _filter(tests: Sequence[Wanted], theirs: Sequence[str]) -> str:
    """Surefire cannot be given two filters that must both hold, so only the user's exclusions stay."""
    excluded = [part for text in theirs for part in text.split(",") if part.strip().startswith("!")]
    return ",".join([*(dict.fromkeys(test.pattern for test in tests) or [_NO_TEST]), *excluded])


def _read(ended: Ended) -> Reported:
    reports = written_reports(ended).reports
    has_died = any(sign in ended.output for sign in _DIED)
    began = bool(reports) or has_died or " T E S T S" in ended.output or ended.status == 0
    if ended.timed_out:
        return Reported(reports, began=began or None, is_whole=False)
    return Reported(reports, began=began, is_whole=ended.status == 0 and not has_died)


MAVEN = Driver("maven", ("maven",), _recognises, _invocations, _read, _build, builds=True)
