"""RSpec and Minitest in a trial. A file that RUBYOPT loads picks the tests and reports on them."""

import re
from collections import Counter

from bot import rulebook
from bot.languages.ruby.naming import MINITEST, RSPEC
from bot.results.cases import FIRST_TRIES, Case, CaseOutcome, once_each, write_junit
from bot.syntax.driver import Command, Driver, Ended, Invocation, Reported, Request
from bot.syntax.runner import escaped
from bot.text import decode

_PLUGIN = "stopgap_trial"
_JOURNAL = "journal.txt"
_OUTCOMES: tuple[CaseOutcome, ...] = ("passed", "failed", "skipped")


def _is_rspec(command: Command) -> bool:
    return command.name == "rspec"


def _is_minitest(command: Command) -> bool:
    is_of_rails = command.name == "rails" and re.fullmatch(r"t|test(?::\w+)?", "".join(command.words[1:2]))
    return command.name == "minitest" or bool(is_of_rails)


def _may_be_either(command: Command) -> bool:
    """A task of rake must be named for tests, since it runs many times."""
    if command.name == "rake":
        tasks = [word for word in command.words[1:] if re.fullmatch(r"[\w:]+", word)]
        return bool(tasks) and all(re.search(r"test|spec", task) for task in tasks)
    return re.fullmatch(r"j?ruby[\d.]*", command.name) is not None


def _invocations(request: Request) -> list[Invocation]:
    plugins, theirs = request.scratch / "plugins", request.command.environment
    orders = [str(request.reports / _JOURNAL)]
    for test in request.tests:
        orders += [test.pattern] if test.program else map(_of_reproducer, test.pattern.split(","))
    environment = {
        "RUBYLIB": ":".join(filter(None, [theirs.get("RUBYLIB"), str(plugins)])),
        "RUBYOPT": f"{theirs.get('RUBYOPT', '')} -r{_PLUGIN}".strip(),
        "TRIAL_ORDERS_OF_STOPGAP": str(plugins / "orders.txt"),
        "DISABLE_SPRING": "1",  # it would keep the files from before the lift
    }
    files = {
        plugins / f"{_PLUGIN}.rb": rulebook.text("trial/ruby_plugin.rb"),
        plugins / "orders.txt": "\n".join(orders),
    }
    return [Invocation(request.command.words, environment, files)]


def _of_reproducer(glob: str) -> str:
    """It takes too many, as the results are joined by the filter itself."""
    return ".*".join(["", *map(escaped, re.findall(r"[^\W_]+", glob)), ""])


def _read(ended: Ended) -> Reported:
    lines = decode(ended.files.get(_JOURNAL, b"")).split("\n")[:-1]
    events = [fields for line in lines if len(fields := line.split("\t")) == 5]
    counts = Counter(event for event, *_ in events)
    cases = []
    running: Counter[tuple[str, str, str]] = Counter()
    for event, suite, name, file, message in events:
        if event == "start":
            running[suite, name, file] += 1
        for outcome in (outcome for outcome in _OUTCOMES if outcome == event):
            running[suite, name, file] -= 1
            cases.append(Case(suite, name, outcome, message, file))
    cases += (Case(suite, name, "failed", said, file) for event, suite, name, file, said in events if event == "try")
    unfinished = [Case(suite, name, "failed", file=file) for suite, name, file in +running]
    has_ended = 0 < counts["begin"] == counts["end"] and not (unfinished or counts["error"] or ended.timed_out)
    reports = [write_junit([*once_each(cases), FIRST_TRIES])] if cases else []
    return Reported(reports, unfinished, bool(cases or unfinished or has_ended), has_ended and ended.status >= 0)


DRIVERS = (
    Driver("RSpec", (RSPEC,), _is_rspec, _invocations, _read),
    Driver("Minitest", (MINITEST,), _is_minitest, _invocations, _read),
    Driver("ruby or rake", (RSPEC, MINITEST), _may_be_either, _invocations, _read),
)
