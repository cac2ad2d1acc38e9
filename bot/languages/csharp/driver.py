"""`dotnet test` in a trial, as it runs tests by default: through VSTest."""

import re

from bot.errors import StopgapError
from bot.results.cases import Case, once_each, write_junit
from bot.results.records import BadReport
from bot.results.trx import read_run
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request
from bot.syntax.options import batches, split_at_dashes, values, without

_OWN_FLAGS = ("--no-build", "--list-tests", "-t")
_OWN_OPTIONS = ("--filter", "--logger", "-l", "--results-directory")
_WITH_A_COLON = re.compile(rf"^({'|'.join(_OWN_OPTIONS)}):")
# A build server would outlive the trial, and a report tells of a crash only in words.
_ENVIRONMENT = {"DOTNET_CLI_UI_LANGUAGE": "en", "MSBUILDDISABLENODEREUSE": "1", "UseSharedCompilation": "false"}
_NEWER_PLATFORM = re.compile(r'"runner"\s*:\s*"Microsoft\.Testing\.Platform"', re.IGNORECASE)


def _recognises(command: Command) -> bool:
    return command.name == "dotnet" and command.words[1:2] == ("test",)


def _build(command: Command) -> Invocation:
    """It builds once, so that no run has to."""
    if any(word.lower().endswith((".dll", ".exe")) and word[0] != "-" for word in command.words[2:3]):
        raise StopgapError("This command would not compile the lifted tests. Give it a project or a solution.")
    settings = (command.read(folder / "global.json") for folder in (command.folder, *command.folder.parents))
    if _NEWER_PLATFORM.search(next(filter(None, settings), "")):
        raise StopgapError(
            "global.json chooses Microsoft.Testing.Platform, where each framework has options of its own. "
            "Give --build, and put {report} where yours takes the path of its TRX or JUnit report."
        )
    return Invocation(_with(command, ["--list-tests"]), _ENVIRONMENT)


def _invocations(request: Request) -> list[Invocation]:
    theirs = [f"({text})" for text in values(_own_words(request.command), "--filter")]
    options = ["--no-build", "--logger", "trx", "--results-directory", str(request.reports), "--filter"]
    filters = ("&".join([f"({'|'.join(batch)})", *theirs]) for batch in batches(request.patterns))
    return [Invocation(_with(request.command, [*options, text]), _ENVIRONMENT) for text in filters]


def _own_words(command: Command) -> list[str]:
    return [_WITH_A_COLON.sub(r"\1=", word) for word in split_at_dashes(command.words)[0]]


def _with(command: Command, options: list[str]) -> list[str]:
    """What follows `--` is the run's settings."""
    words = [*without(_own_words(command), _OWN_FLAGS, _OWN_OPTIONS), *options]
    if settings := split_at_dashes(command.words)[1]:
        return [*words, "--", *settings]
    return words


def _read(ended: Ended) -> Reported:
    """There is a report for each project and each framework that it targets. Together they are one run."""
    cases: list[Case] = []
    reports = [data for path, data in sorted(ended.files.items()) if path.endswith(".trx")]
    is_whole = bool(reports) and not ended.timed_out
    for data in reports:
        try:
            run = read_run(data, "The report")
        except BadReport:
            is_whole = False
        else:
            cases += run.cases
            is_whole &= run.is_whole
    if ended.status and all(case.outcome != "failed" for case in cases):
        is_whole = False
    began: bool | None = bool(cases) or is_whole or "Test host process crashed" in ended.output
    if ended.timed_out and not began:
        began = "test files matched" in ended.output or None
    return Reported([write_junit(once_each(cases))], began=began, is_whole=is_whole)


DOTNET = Driver("dotnet test", ("dotnet",), _recognises, _invocations, _read, _build, builds=True)
