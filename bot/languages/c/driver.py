"""A gtest program in a trial. It lists its tests first, so the user's own filter still narrows the run."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from bot.errors import StopgapError
from bot.results.cases import write_junit
from bot.results.gtest_output import PLAIN_RUN, SIGNATURES, read_printed, sanitizer_error
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request, written_reports
from bot.syntax.gtest_filters import takes
from bot.syntax.options import batches, without

_REPLACED = ("output", "repeat", "fail_fast", "also_run_disabled_tests", "brief", "color", "list_tests")


def _recognises(command: Command) -> bool:
    return any(word.startswith("--gtest_") for word in command.words) or any(map(command.program_holds, SIGNATURES))


def _plain(command: Command) -> list[str]:
    return without(command.words, [f"--gtest_{name}" for name in _REPLACED])


def _listing(command: Command) -> Invocation:
    return Invocation([*_plain(command), "--gtest_list_tests"], PLAIN_RUN | {"GTEST_OUTPUT": ""})


def _listed(listing: str) -> Iterator[str]:
    suite = ""
    for line in listing.splitlines():
        name = line.partition("  # ")[0]
        if re.fullmatch(r"[\w/]+\.", name):
            suite = name
        elif suite and re.fullmatch(r"  [\w/]+", name):
            yield suite + name.strip()


def _invocations(request: Request) -> list[Invocation]:
    words = _plain(request.command)
    # A launcher such as `valgrind` or `qemu-arm` has the program among its arguments.
    if not any(request.built.is_new(PurePath(word)) for word in words):
        raise StopgapError(
            f"{words[0]} was not rebuilt after the lift, so its results would prove nothing. "
            "Give --build a command that builds it, and name only markers that it is built from."
        )
    filters, listed = request.patterns, list(_listed(request.listing))
    if not listed:
        raise StopgapError(f"{words[0]} lists no tests with --gtest_list_tests. Check the program and its filter.")
    names = [name for name in listed if any(takes(filter, name) for filter in filters)]
    output = f"--gtest_output=xml:{request.reports / 'gtest.xml'}"
    return [Invocation([*words, f"--gtest_filter={':'.join(batch)}", output], PLAIN_RUN) for batch in batches(names)]


def _read(ended: Ended) -> Reported:
    printed = read_printed(ended.output)
    began = "[ RUN      ]" in ended.output
    reports = written_reports(ended).reports
    # The report is written before a sanitizer looks for leaks, and before the destructors of globals run.
    is_explained = ended.status == 1 and "[  FAILED  ]" in ended.output and not sanitizer_error(ended.output)
    if reports and not ended.timed_out and (ended.status == 0 or is_explained):
        return Reported(reports, began=True)
    unfinished = printed.unfinished
    if reports and not printed.failed and len({(case.suite, case.name.split("/")[0]) for case in printed.passed}) == 1:
        unfinished = [printed.passed[0]._replace(outcome="failed", message=sanitizer_error(ended.output))]
    return Reported([write_junit([*printed.passed, *printed.failed])], unfinished, began=began or None, is_whole=False)


GTEST = Driver("gtest", ("gtest",), _recognises, _invocations, _read, _listing)
