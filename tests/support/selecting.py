"""From a project's files and a report's bytes to each skip's results, with no git and no database."""

from pathlib import PurePosixPath

from bot import languages
from bot.results.reading import File, Reading
from bot.syntax.names import SkippedTest
from bot.syntax.selectors import WORD


def results_in(*reports):
    files = (File("report", data) for data in reports)
    return [result for report in Reading().reports(files) for result in report.contents.results]


def selectors_of(files, path, test, skip="skip"):
    return languages.language_of(path).names.of_test(_skipped(files, path, test, skip))


def retries_of(files, path, test, skip="skip"):
    """The file that asks for retries which the report hides, if one does."""
    runner = languages.language_of_skip(skip, path).runner
    return str(runner.hidden_retries(_skipped(files, path, test, skip)) or "")


def _skipped(files, path, test, skip):
    return SkippedTest(PurePosixPath(path), test, skip, lambda file: files.get(str(file)))


def matched(selectors, results):
    """As the index would find them."""
    found = []
    for result in results:
        words = set(WORD.findall(f"{result.suite} {result.name}"))
        if any(words.issuperset(WORD.findall(one.words)) and one.match(result) for one in selectors):
            found.append(result)
    return found
